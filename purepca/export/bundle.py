"""The core as one readable file, made from the package's own source, for hosts that have no room for a package.

The modules are joined in the order of their imports, and a definition is kept only if the chosen names can reach it.
"""

import ast
import builtins
import dis
import functools
import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import groupby
from types import CodeType
from typing import NamedTuple, Optional

from .. import __version__
from .portable import portable

HOMES = {
    "PCA": "model/pca",
    "Monitor": "model/monitor",
    "Moments": "moments/accumulator",
    "ConvergenceError": "linalg/errors",
    "eigenpairs": "linalg/answer",
    "steps": "linalg/tracing/trace",
}
# Large parts of PCA that a stream never uses, and the functions that lead to them. They come only if they are named.
EXTRAS = {"impute": ["solve_imputed", "filled", "filler_of"], "fit_covariance": ["solve_covariance"]}
# Functions that only save a large host time, and may always decline. No chosen name needs them.
SHORTCUTS = [
    "filtered",
    "as_sums",
    "from_scatter",
    "in_floats",
    "few_of",
    "leading_spectrum",
    "_by_square_root",
    "_decimal_column",
]
_BUILT_IN_FUNCTIONS = {name for name in dir(builtins) if name.isalpha() and name.islower()} - {"super"}
_HEADER = '''\
# purepca {version}. Copyright (c) the purepca authors, under the MIT licence.
# SPDX-License-Identifier: MIT
"""Principal component analysis in one file: {names}.

Written by `purepca bundle`. For a board, precompile it with `mpy-cross`.
"""

{imports}

__version__ = "{version}"

# MicroPython looks for a built-in name only after searching this module's names in vain, which can double its time.
{builtins}
'''
_LINALG = """

# So that `from purepca.linalg import eigenpairs` works here as it does with the package.
linalg = sys.modules[__name__ + ".linalg"] = sys.modules.get(__name__)
"""


class Definition(NamedTuple):
    """A statement at the top of a module, with the comments above it."""

    heading: str  # of its module
    text: str
    defines: set[str]
    uses: set[str]


def _names(code: CodeType, *operations: str) -> set[str]:
    return {step.argval for step in dis.get_instructions(code) if step.opname in operations}


def _globals_read(code: CodeType) -> set[str]:
    inner = [_globals_read(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return _names(code, "LOAD_GLOBAL", "LOAD_NAME").union(*inner)


def _definition(heading: str, text: str) -> Definition:
    code = compile(text, "purepca.py", "exec")  # the compiler knows which names are global
    return Definition(heading, text, _names(code, "STORE_NAME"), _globals_read(code))


@functools.cache
def _read(module: str) -> tuple[list[str], list[Definition]]:
    """The modules that this one imports, and its own definitions. An import's heading is empty."""
    source = files("purepca").joinpath(module + ".py").read_text(encoding="utf-8")
    imported = [
        "/".join(module.split("/")[: -node.level] + str(node.module).split("."))
        for node in ast.parse(source).body
        if isinstance(node, ast.ImportFrom) and node.level
    ]
    source = portable(source)
    lines = source.splitlines(keepends=True)
    docstring, *statements = ast.parse(source).body
    heading = f"\n\n# {f' purepca/{module}.py ':=^118}\n" + "".join(lines[: docstring.end_lineno])
    own = []
    for above, node in zip([docstring, *statements], statements):
        text = "".join(lines[above.end_lineno : node.end_lineno])
        is_import = isinstance(node, (ast.Import, ast.ImportFrom))
        own.append(_definition("", text.strip()) if is_import else _definition(heading, text))
    return imported, own


def definitions(module: str, seen: set[str]) -> Iterator[Definition]:
    """A module's definitions, after those of the modules that it imports."""
    if module not in seen:
        seen.add(module)
        imported, own = _read(module)
        for other in imported:
            yield from definitions(other, seen)
        yield from own


def _with_stubs(candidates: list[Definition], names: list[str]) -> Iterator[Definition]:
    bodies = dict.fromkeys(SHORTCUTS, "return 0  # a shortcut, left out of this file")
    for extra in set(EXTRAS) - set(names):
        refusal = f'raise ImportError("this file was made without {extra}; add that to purepca bundle --only")'
        bodies.update(dict.fromkeys(EXTRAS[extra], refusal))
    for each in candidates:
        stubs = [f"\n\ndef {name}(*_):\n    {bodies[name]}\n" for name in each.defines if name in bodies]
        yield _definition(each.heading, stubs[0]) if stubs else each


def _reachable(candidates: list[Definition], needed: set[str]) -> list[Definition]:
    kept = [each for each in candidates if each.defines & needed]
    reached = needed.union(*(each.uses for each in kept))
    return kept if reached == needed else _reachable(candidates, reached)


def bundle(only: Optional[Iterable[str]] = None) -> str:
    """The source of the single file: with all of the core's public names, or with only these and what they need.

    >>> "class PCA" in bundle(), "class PCA" in bundle(["eigenpairs"])
    (True, False)
    """
    chosen = list(HOMES if only is None else dict.fromkeys(only))
    for name in chosen or [""]:
        if name not in HOMES and name not in EXTRAS:
            raise ValueError(f"the single file has no {name!r}; choose among {', '.join([*HOMES, *EXTRAS])}")
    names = list(dict.fromkeys("PCA" if name in EXTRAS else name for name in chosen))
    seen: set[str] = set()
    candidates = [_definition("", line) for line in ("import sys", "from collections import namedtuple")]
    candidates += [each for name in names for each in definitions(HOMES[name], seen)]
    if only is not None:
        candidates = list(_with_stubs(candidates, chosen))
    footer = _LINALG if {"eigenpairs", "steps"} & set(names) else ""
    kept = _reachable(candidates, {*names, *_definition("", footer).uses})
    imports = sorted({each.text for each in kept if not each.heading}, key=lambda line: (line[0] == "f", line))
    built_in = sorted(set().union(*(each.uses for each in kept)) & _BUILT_IN_FUNCTIONS)
    lines = {"imports": "\n".join(imports), "builtins": "\n".join(f"{name} = {name}" for name in built_in)}
    parts = [_HEADER.format(version=__version__, names=", ".join(names), **lines)]
    for heading, group in groupby((each for each in kept if each.heading), key=lambda each: each.heading):
        parts += [heading, *(each.text for each in group)]
    return re.sub(r"\n{4,}", "\n\n\n", "".join(parts) + footer)
