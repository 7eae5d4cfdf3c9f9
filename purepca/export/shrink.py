"""Making Python source smaller without changing what it does: short names for variables, and no spare spaces."""

import ast
import builtins
import keyword
import re
import string
from collections import Counter
from collections.abc import Iterable
from itertools import product

_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# A string, which stays; or a space beside punctuation, or the last 0 of a float such as 1.0, which go.
_STRING_OR_SPARE = re.compile(rf"({_STRING})|(?<=\W) | (?=\W)|(?<=\d\.)0(?![\w ])")
_WORTH_AN_ALIAS = (
    "math",
    "namedtuple",
    "ValueError",
    "TypeError",
    "enumerate",
    "isinstance",
    "hasattr",
    "range",
    "list",
)
_NAME_FIELD = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name"}


def shorten_names(tree: ast.Module, keep: Iterable[str]) -> None:
    """Rename variables and functions in place. A name changes alike everywhere, so every scope means what it meant."""
    kept = set(keep) | set(dir(builtins)) - set(_WORTH_AN_ALIAS) | set(keyword.kwlist)
    members = [child for node in ast.walk(tree) if isinstance(node, ast.ClassDef) for child in node.body]
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword):
            kept.add(str(node.arg))
        elif isinstance(node, (ast.ClassDef, ast.alias, ast.ExceptHandler)):
            kept.add(str(node.name))
        elif isinstance(node, ast.Assign) and (node in members or ast.unparse(node.value).startswith("namedtuple")):
            kept.update(map(ast.unparse, node.targets))  # found by name: as attributes, or by pickle
    named = [
        (node, _NAME_FIELD[type(node)]) for node in ast.walk(tree) if type(node) in _NAME_FIELD and node not in members
    ]
    uses = Counter(getattr(node, field) for node, field in named)
    spellings = ("".join(letters) for length in (1, 2) for letters in product(string.ascii_letters, repeat=length))
    old = [name for name, _ in uses.most_common() if name not in kept]
    short = dict(zip(old, (name for name in spellings if name not in kept)))
    for node, field in named:
        setattr(node, field, short.get(getattr(node, field), getattr(node, field)))
    tree.body[:0] = [ast.parse(f"{short[name]} = {name}").body[0] for name in _WORTH_AN_ALIAS if name in short]


def compact(tree: ast.Module) -> str:
    """The source, indented by tabs, with simple statements sharing lines. It must have no docstrings."""
    lines = []
    for line in filter(None, ast.unparse(tree).split("\n")):
        code = line.lstrip(" ")
        lines.append("\t" * ((len(line) - len(code)) // 4) + _STRING_OR_SPARE.sub(lambda found: found[1] or "", code))
    source, joins = "\n".join(lines) + "\n", 1
    while joins:  # neighbours in a block, neither of which opens a block or decorates one
        source, joins = re.subn(r"(?m)^(\t+)([^\t@].*[^:\n])\n\1([^\t@].*[^:\n])$", r"\1\2;\3", source)
    return re.sub(r"(?m):\n(\t+)([^\t@].*[^:\n])\n(?!\1)", r":\2\n", source)  # a block of one line
