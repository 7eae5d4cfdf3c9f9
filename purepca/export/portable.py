"""A core module's source, edited so that a board can run it. Comments, docstrings and layout stay as they are.

Boards have no `typing`, so annotations are cut out and named tuples are spelt with `namedtuple`. CircuitPython has no
`math.inf` or `math.nan`. A module that is imported only within a function is for large hosts, and is left out.

>>> print(portable("def half(x: float = math.inf) -> float:  # of anything\\n    return x / 2"))
def half(x=float("inf")):  # of anything
    return x / 2
"""

import ast
import re
from collections.abc import Iterator
from typing import Any, Optional

Place = tuple[int, int]  # the line, from 1, and the byte within it
Edit = tuple[Place, Place, str]  # what stands between two places is replaced by the text

_HOOKS_FOR_LARGE_HOSTS = ("_repr_html_", "__sklearn_", "__dir__")
_NEEDS_THE_PACKAGE = 'raise ImportError("this needs the purepca package, not the single file")'


def _start(node: Any) -> Place:
    return node.lineno, node.col_offset


def _end(node: Any) -> Place:
    return node.end_lineno, node.end_col_offset


def _removed(node: Any) -> Edit:
    return (node.lineno, 0), (node.end_lineno + 1, 0), ""


def _signature_edits(function: ast.FunctionDef, lines: list[bytes]) -> Iterator[Edit]:
    given = function.args
    positional = given.posonlyargs + given.args
    defaults: dict[ast.arg, Optional[ast.expr]] = dict(zip(positional[::-1], given.defaults[::-1]))
    defaults.update(zip(given.kwonlyargs, given.kw_defaults))
    for parameter in filter(None, [*positional, *given.kwonlyargs, given.vararg, given.kwarg]):
        after_name = parameter.lineno, parameter.col_offset + len(parameter.arg.encode())
        default = defaults.get(parameter)
        if parameter.annotation:
            line, column = _end(parameter)
            yield (after_name, (line, column + len(" = ")), "=") if default else (after_name, (line, column), "")
    if function.returns:
        line, column = _start(function.returns)
        yield (line, lines[line - 1].rindex(b" ->", 0, column)), _end(function.returns), ""


def _named_tuple_edits(record: ast.ClassDef) -> Iterator[Edit]:
    """One field a line, so that each keeps its comment."""
    yield _start(record), (record.lineno + 1, 0), f'{record.name} = namedtuple("{record.name}", (\n'
    for field in record.body:
        if isinstance(field, ast.AnnAssign) and not field.value:
            yield _start(field), _end(field), f'"{ast.unparse(field.target)}",'
        elif isinstance(field, ast.Expr):
            yield _start(field), _end(field), "# " + str(ast.get_docstring(record)).replace("\n", "\n    # ")
        else:
            raise ValueError(f"the named tuple {record.name} has a default or a method, which a board's cannot")
    after = _end(record)[0] + 1, 0
    yield after, after, "))\n"


def _is_own_import(node: ast.AST) -> bool:
    return isinstance(node, ast.ImportFrom) and node.level > 0


def _is_left_out(node: ast.AST) -> bool:
    if isinstance(node, ast.FunctionDef):  # without its own __str__, an object still prints
        return (
            node.name.startswith(_HOOKS_FOR_LARGE_HOSTS)
            or node.name == "__str__"
            and any(map(_is_own_import, node.body))
        )
    return _is_own_import(node) or isinstance(node, ast.ImportFrom) and node.module in ("typing", "collections.abc")


def _block_edits(block: list[ast.stmt], lines: list[bytes]) -> Iterator[Edit]:
    for node in block:
        if _is_own_import(node) and node.col_offset:
            yield _start(node), _end(block[-1]), _NEEDS_THE_PACKAGE
            return
        yield from _edits(node, lines)


def _edits(node: ast.AST, lines: list[bytes]) -> Iterator[Edit]:
    if isinstance(node, ast.ClassDef) and list(map(ast.unparse, node.bases)) == ["NamedTuple"]:
        yield from _named_tuple_edits(node)
    elif isinstance(node, ast.ClassDef) and all(isinstance(x, ast.AnnAssign) and not x.value for x in node.body):
        yield _start(node.body[0]), _end(node), "pass"
    elif _is_left_out(node):
        yield _removed(node)
    elif isinstance(node, ast.AnnAssign):
        yield (_end(node.target), _end(node.annotation), "") if node.value else _removed(node)
    else:
        if isinstance(node, ast.FunctionDef):
            yield from _signature_edits(node, lines)
        for block in "body", "handlers", "orelse", "finalbody":
            yield from _block_edits(getattr(node, block, []), lines)


def portable(source: str) -> str:
    """The source without annotations, or imports from the package: in the single file, those names are at hand."""
    lines = source.encode().splitlines(keepends=True) + [b""]
    for (first, left), (last, right), text in sorted(_edits(ast.parse(source), lines), reverse=True):
        joined = lines[first - 1][:left] + text.encode() + lines[last - 1][right:]
        lines[first - 1 : last] = [joined]
    edited = re.sub(r"\bmath\.(inf|nan)\b", r'float("\1")', b"".join(lines).decode())
    return re.sub(r"\n{3,}(?= )", "\n\n", edited)  # blank lines that stood around what was removed
