"""What each name stands for, and the ranges and sizes that a writer leaves to be inferred."""

from __future__ import annotations

import copy
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Optional

from ..kernel import build, terms
from ..kernel.terms import ONE, Term, fresh, inside, substituted, term, whole
from .tokens import Cursor, Formula, Token, is_letter, texts

Range = tuple[Term, Optional[Term]]
OPEN = build.size("?")  # the size of I or of a vector of ones, until something beside it says which
_MARKS = ("*", "'", "+", "†")


class Function(NamedTuple):
    parameters: tuple[Term, ...]
    body: Term


class Names:
    def __init__(self, wholes: frozenset[str]) -> None:
        self.wholes = wholes  # the letters that the file uses as sizes
        self.meanings: dict[str, Term] = {}  # a size, a variable, a definition, or a template for a family of them
        self.functions: dict[str, Function] = {}
        self.usual: dict[str, Range] = {}  # the range that a subscript was last given; under "1", that of the ones
        self.assumed: list[terms.Fact] = []
        self.diagonal: set[Term] = set()  # the variables that are assumed so
        self.lost: dict[str, str] = {}  # why the sentence that seemed to declare a name was not read

    def inner(self) -> Names:
        other = copy.copy(self)
        vars(other).update({name: copy.copy(value) for name, value in vars(self).items()})
        return other

    def adopt(self, inner: Names) -> None:
        vars(self).update(vars(inner))

    def knows(self, name: str) -> bool:
        return name in self.meanings or name in self.functions

    def is_size(self, name: str) -> bool:
        return name in self.meanings and terms.position(self.meanings[name]) is not None

    def is_defined(self, name: str) -> bool:
        return name in self.meanings and self.meanings[name].op in ("named", "template")

    def mentioned(self, *formulas: Formula) -> frozenset[Term]:
        """The variables that these formulas may depend on, even if they cannot be read; or else their sizes."""
        letters = {text.lstrip('"') for formula in formulas for text in texts(formula)}
        named = {**self.meanings, **{name: f.body for name, f in self.functions.items()}}
        found = inside(*(x for name, x in named.items() if re.split(r"[_^*'+†]", name)[0] in letters))
        return frozenset([x for x in found if x.op == "variable"] or [x for x in found if x.op == "size"])

    def everything(self) -> frozenset[Term]:
        return frozenset(x for x in self.meanings.values() if x.op == "variable")

    def settled(self, x: Term) -> Term:
        """An open size that nothing beside it fixes is the formula's only size, or else the file's."""
        if OPEN not in inside(x):
            return x
        for context in [x], [y for y in self.meanings.values() if y.op != "size"]:
            sizes = {n for y in inside(*context) for n in y.shape} - {1, OPEN}
            if len(sizes) == 1:
                return substituted(x, {OPEN: term(sizes.pop())})
        raise ValueError(f"the size of I or of the ones in {x} is not clear: give it as a subscript, as in I_d")


class Scope(ABC):
    """The subscripts of one statement. One that is not declared is provisional until its range is known."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.local: dict[str, Term] = {}  # subscripts and parameters in force
        self.provisional: list[Term] = []
        self.guessed: set[str] = set()  # a sum over i ≠ j was taken to run over these too

    @abstractmethod
    def read(self, tokens: Sequence[Token]) -> Term:
        """An expression."""

    def meaning(self, name: str) -> Term | None:
        return self.local.get(name) or self.names.meanings.get(name)

    def subscript(self, name: str) -> Term:
        self.local[name] = fresh(name, None)
        self.provisional.append(self.local[name])
        return self.local[name]

    def position(self, tokens: Sequence[Token]) -> Term:
        """A subscript or a size. A letter that means nothing yet is a new subscript."""
        for name in filter(is_letter, texts(tokens)):
            known = self.meaning(name)
            if not known or not terms.position(known) and name in "ijkl":
                if name in self.guessed:
                    raise ValueError(f"it is not clear whether the sum runs over {name}: give the range of {name}")
                self.subscript(name)
        return whole(self.read(tokens))

    def size(self, tokens: Sequence[Token]) -> Term:
        """A letter that means nothing yet is a new size."""
        for name in filter(is_letter, texts(tokens)):
            if not self.meaning(name):
                self.names.meanings[name] = build.size(name, 1, next(terms.serials))
        return whole(self.read(tokens))

    def ranges(self, subscripts: Sequence[Term], *context: Term) -> dict[Term, Term]:
        """For each that is provisional, a subscript that runs over all that it indexes in these formulas."""
        found = {i: self._range(i, context) for i in subscripts if i in self.provisional}
        return {i: fresh(i.args[0], last, first) for i, (first, last) in found.items()}

    def _range(self, i: Term, context: Sequence[Term]) -> Range:
        compared = [j for x in inside(*context) if x.op in ("delta", "ordered") and i in x.free for j in x.free - {i}]
        found = _uses(i, context) or {r for j in compared for r in ([j.args[1:3]] if j.args[2] else _uses(j, context))}
        if len(found) == 1:
            return found.pop()
        if i.args[0] in self.names.usual:
            return self.names.usual[i.args[0]]
        if not found and len(sizes := [x for x in self.names.meanings.values() if x.op == "size"]) == 1:
            return ONE, sizes[0]
        raise ValueError(rf"the range of {i} is not clear: say it, as in \sum_{{{i}=1}}^n or 'for {i} = 1, \dots, n'")


def _uses(i: Term, context: Sequence[Term]) -> set[Range]:
    """The ranges of the places where a subscript stands alone."""
    found: set[Range] = set()
    for x in inside(*context):
        if x.op in ("member", "entry") and i in x.free:
            ranges = x.args[0].args[1] if x.op == "member" else [(ONE, term(n)) for n in x.args[0].shape]
            found |= {ends for at, ends in zip(x.args[1:], ranges) if at == i and ends[1] != OPEN}
    return found


def arity(x: Term) -> int:
    """How many subscripts it takes."""
    return len(x.args[1]) if x.op == "variable" else len(x.args) - 1 if x.op == "template" else 0


class Name(NamedTuple):
    stem: str  # a letter or a word, with its primes or its star
    below: Formula  # its subscript, or the i of x^{(i)}

    @property
    def spelt(self) -> str:
        return self.stem + "_" * bool(self.below) + "".join(text.strip('"\\{}') for text in texts(self.below))


def mark(source: Cursor) -> str:
    """Take a prime, a star or a raised word, which may be part of a name."""
    start = source.at
    written = source.accept("'") or "".join(texts(source.script("^")))
    if written.startswith('"') or written in _MARKS:
        return written.replace('"', "^")
    source.at = start
    return ""


def as_name(tokens: Sequence[Token]) -> Name | None:
    source = Cursor(tokens)
    if not (is_letter(source.peek()) or source.peek().startswith('"')):
        return None
    stem, below = source.take().lstrip('"'), Formula()
    while source.peek():
        if found := mark(source):
            stem += found
        elif not below and source.peek() == "_":
            below = source.script("_")
        elif not below and texts((above := source.script("^"))[:1] + above[-1:]) == ["(", ")"]:
            below = above[1:-1]
        else:
            return None
    return Name(stem, below)
