"""What each name stands for, and the ranges and sizes that a writer leaves to be inferred."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import NamedTuple, Optional

from ..kernel.terms import (
    ONE,
    SCALAR,
    Size,
    Term,
    diagonal,
    entry,
    fresh,
    grid,
    inside,
    position,
    size,
    sqrt,
    substituted,
    term,
    whole,
)

Range = tuple[Term, Optional[Term]]
OPEN = size("?")  # the size of I or of a vector of ones, until something beside it says which


class Function(NamedTuple):
    parameters: tuple[Term, ...]
    body: Term


class Names:
    def __init__(self, wholes: frozenset[str]) -> None:
        self.wholes = wholes  # the letters that the file uses as sizes
        self.meanings: dict[str, Term] = {}  # a size, a variable, a definition, or a template for a family of them
        self.functions: dict[str, Function] = {}
        self.diagonal: frozenset[Term] = frozenset()  # the variables that are assumed so
        self.usual: dict[str, Range] = {}  # the range that a subscript was last given

    def inner(self) -> Names:
        other = copy.copy(self)
        other.meanings, other.functions, other.usual = dict(self.meanings), dict(self.functions), dict(self.usual)
        return other

    def settled(self, x: Term) -> Term:
        """An open size that nothing beside it fixes is the formula's only size, or else the file's."""
        if OPEN not in inside(x):
            return x
        declared = [y for y in self.meanings.values() if y.op != "size"]
        for terms in [x], declared:
            sizes = {n for y in inside(*terms) for n in y.shape} - {1, OPEN}
            if len(sizes) == 1:
                return closed(x, sizes.pop())
        raise ValueError(f"the size of I or of the ones in {x} is not clear: give it as a subscript, as in I_d")

    def root(self, x: Term) -> Term:
        """Of a number, or of a matrix that is plainly diagonal."""
        inner = x.args[1] if x.op == "named" else x
        if x.shape == SCALAR or not (
            x in self.diagonal
            or inner.op == "grid"
            and inner.args[0].parts[:1] == [Term("delta", *inner.args[1:])]
            and inner.args[0].op == "mul"
        ):
            return sqrt(x)
        i = fresh("i", x.shape[0])
        return diagonal(grid(sqrt(entry(x, i, i)), i, fresh("j", 1)))

    def range_of(self, i: Term, uses: Sequence[Range]) -> Range:
        """A subscript without a stated range runs over all that it indexes."""
        usual, found = self.usual.get(i.args[0]), list(dict.fromkeys(uses))
        if len(found) == 1:
            return found[0]
        if usual:
            return usual
        if not found and len(sizes := [x for x in self.meanings.values() if x.op == "size"]) == 1:
            return ONE, sizes[0]
        raise ValueError(rf"the range of {i} is not clear: say it, as in \sum_{{{i}=1}}^n or 'for {i} = 1, \dots, n'")


def closed(x: Term, n: Size) -> Term:
    return substituted(x, {OPEN: term(n)})


def fitted(a: Term, b: Term, pairs: Sequence[tuple[int, int]]) -> tuple[Term, Term]:
    """Two terms, with any open size taken from the other's. `pairs` says which of their dimensions must agree."""
    for i, j in pairs:
        if a.shape[i] == OPEN != b.shape[j] != 1:
            a = closed(a, b.shape[j])
        if b.shape[j] == OPEN != a.shape[i] != 1:
            b = closed(b, a.shape[i])
    return a, b


def uses(i: Term, *terms: Term) -> list[Range]:
    """The ranges of the places where a subscript stands alone."""
    found: list[Range] = []
    for x in inside(*terms):
        if x.op in ("member", "entry") and i in x.free:
            ranges = x.args[0].args[1] if x.op == "member" else [(ONE, term(n)) for n in x.args[0].shape]
            found += [ends for at, ends in zip(x.args[1:], ranges) if at == i and ends[1] != OPEN]
    return found


def elided(first: Term, last: Term) -> tuple[Term, Term]:
    """What the dots in x₁, …, xₙ stand for: a formula in a subscript, and that subscript."""
    ends = set()

    def general(a: Term, b: Term, i: Term) -> Term:
        if a == b:
            return a
        if position(a) and position(b):
            ends.add((whole(a), whole(b)))
            return i
        if (a.op, a.shape, len(a.args)) != (b.op, b.shape, len(b.args)) or a.op == "variable":
            raise ValueError(f"cannot tell what the dots between {first} and {last} stand for")
        return Term(
            a.op, *(general(p, q, i) if isinstance(p, Term) else p for p, q in zip(a.args, b.args)), shape=a.shape
        )

    general(first, last, ONE)
    if len(ends) != 1:
        raise ValueError(f"cannot tell what the dots between {first} and {last} stand for")
    start, stop = min(ends, key=str)
    i = fresh("i", stop, start)
    return general(first, last, i), i


def is_vector(x: Term) -> bool:
    return x.shape != SCALAR and 1 in x.shape
