"""Formulas and facts, kept exactly as they are written.

A Term simplifies nothing, so the checker meets every division. A number is a 1 × 1 matrix, so `u.T * x` is the dot
product and can multiply anything.
"""

from __future__ import annotations

import itertools
import numbers
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Union

from ..notation import text
from .signs import FORMS, RELATIONS, Signs

Size = Union[int, "Term"]
Value = Union[int, Fraction, "Term"]
SCALAR = (1, 1)
BINDERS = ("total", "grid", "template")  # their arguments are a body, and then what they bind in it

serials = itertools.count(1)  # tell apart things that share a name


class Term:
    """An operation and its arguments. `free` holds the subscripts that it depends on."""

    def __init__(self, op: str, *args: Any, shape: tuple[Size, Size] = SCALAR) -> None:
        self.op, self.args, self.shape = op, args, shape
        self._key = (op, args, shape)
        self._hash = hash(self._key)
        self.parts: list[Term] = [arg for arg in args if isinstance(arg, Term)]
        self.free: frozenset[Term] = frozenset([self] * (op == "index")).union(*(part.free for part in self.parts))
        if op in BINDERS:
            self.free -= set(args[1:])

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        """Whether two formulas are written alike. To say that their values agree, use `equal`."""
        return isinstance(other, Term) and self._hash == other._hash and self._key == other._key

    def __repr__(self) -> str:
        return text(self)

    def __add__(self, other: Value) -> Term:
        return Term("add", *alike(self, other), shape=self.shape)

    def __sub__(self, other: Value) -> Term:
        return Term("sub", *alike(self, other), shape=self.shape)

    def __neg__(self) -> Term:
        return Term("neg", self, shape=self.shape)

    def __mul__(self, other: Value) -> Term:
        right = term(other)
        if SCALAR in (self.shape, right.shape):
            return Term("mul", self, right, shape=right.shape if self.shape == SCALAR else self.shape)
        if self.shape[1] != right.shape[0]:
            raise ValueError(f"cannot multiply {described(self)}, by {described(right)}")
        return Term("mul", self, right, shape=(self.shape[0], right.shape[1]))

    def __truediv__(self, other: Value) -> Term:
        return Term("div", self, number(other), shape=self.shape)

    def __pow__(self, exponent: Size) -> Term:
        if not (type(exponent) is int and exponent >= 0 or isinstance(exponent, Term) and position(exponent)):
            raise ValueError(f"the exponent must be a whole number, not {exponent!r}: write a division or sqrt")
        return Term("pow", square(self), term(exponent), shape=self.shape)

    def __radd__(self, other: Value) -> Term:
        return term(other) + self

    def __rsub__(self, other: Value) -> Term:
        return term(other) - self

    def __rmul__(self, other: Value) -> Term:
        return term(other) * self

    def __rtruediv__(self, other: Value) -> Term:
        return term(other) / self

    __matmul__ = __mul__

    def __abs__(self) -> Term:
        return Term("abs", number(self))

    @property
    def T(self) -> Term:
        return Term("transpose", self, shape=(self.shape[1], self.shape[0]))

    def __getitem__(self, place: tuple[int, int]) -> Term:
        """An entry of a matrix of fixed size, counted from 0."""
        if not all(isinstance(length, int) and at in range(length) for at, length in zip(place, self.shape)):
            raise ValueError(f"{described(self)}, has no entry {place}")
        return entry(self, place[0] + 1, place[1] + 1)

    def __lt__(self, other: Value) -> Fact:
        return related(self, "<", other)

    def __le__(self, other: Value) -> Fact:
        return related(self, "≤", other)

    def __gt__(self, other: Value) -> Fact:
        return related(self, ">", other)

    def __ge__(self, other: Value) -> Fact:
        return related(self, "≥", other)


@dataclass(frozen=True, repr=False)
class Fact:
    """left = right, left < right and so on, for every value of its subscripts at which `guard` is 1 and not 0."""

    left: Term
    relation: str
    right: Term
    guard: Term

    @property
    def signs(self) -> Signs:
        return {**RELATIONS, **FORMS}[self.relation]

    @property
    def terms(self) -> tuple[Term, Term, Term]:
        return self.left, self.right, self.guard

    @property
    def free(self) -> list[Term]:
        return sorted(self.left.free | self.right.free | self.guard.free, key=lambda i: (i.args[0], i.args[3]))

    @cached_property
    def unknowns(self) -> list[Term]:
        return [x for x in inside(*self.terms) if x.op in ("size", "variable")]

    def provided(self, guard: Term) -> Fact:
        return self if guard == ONE else replace(self, guard=guard if self.guard == ONE else self.guard * guard)

    def substituted(self, values: Mapping[Term, Term]) -> Fact:
        left, right, guard = (substituted(x, values) for x in self.terms)
        return Fact(left, self.relation, right, guard)

    def __bool__(self) -> bool:
        raise TypeError(f"{self} has no truth value until it is proved; write a < b < c as two facts")

    def __repr__(self) -> str:
        return f"{self.left} {self.relation} {self.right}" + ("" if self.guard == ONE else f" where {self.guard}")


def related(left: Value, relation: str, right: Value) -> Fact:
    a, b = alike(left, right)
    if relation == "≠" and a.shape != SCALAR:
        return norm2(a if b == zero(b.shape) else a - b) > 0
    if relation != "=":
        (square if relation in FORMS else number)(a)
    return Fact(a, relation, b, ONE)


def equal(left: Value, right: Value) -> Fact:
    return related(left, "=", right)


def unequal(left: Value, right: Value) -> Fact:
    return related(left, "≠", right)


def term(value: Value) -> Term:
    """The only way in for numbers, so the only place that has to refuse floats."""
    if isinstance(value, Term):
        return value
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return Term("number", Fraction(int(value.numerator), int(value.denominator)))
    raise TypeError(f"{value!r} is a {type(value).__name__}: use an int, a Fraction or a formula, which are exact")


ONE = term(1)


def zero(shape: tuple[Size, Size]) -> Term:
    return Term("number", Fraction(0), shape=shape)


def described(x: Term) -> str:
    return f"{x}, of shape {x.shape[0]} × {x.shape[1]}"


def number(value: Value) -> Term:
    if term(value).shape != SCALAR:
        raise ValueError(f"a number is needed in place of {described(term(value))}")
    return term(value)


def square(x: Term) -> Term:
    if x.shape[0] != x.shape[1]:
        raise ValueError(f"a square matrix is needed in place of {described(x)}")
    return x


def alike(left: Value, right: Value) -> tuple[Term, Term]:
    """Two terms of one shape. On the right, 0 stands for a zero of any shape."""
    a, b = term(left), term(right)
    b = zero(a.shape) if b == term(0) else b
    if a.shape != b.shape:
        raise ValueError(f"{described(a)}, does not fit {described(b)}")
    return a, b


def position(x: Term) -> tuple[Term | None, int] | None:
    """A subscript, size or exponent as a name plus a whole number. None if it is not of that form."""
    if x.op in ("size", "index"):
        return x, 0
    if x.op == "number" and x.shape == SCALAR and x.args[0].denominator == 1:
        return None, int(x.args[0])
    if x.op in ("add", "sub") and (a := position(x.args[0])) and (b := position(x.args[1])):
        if b[0] is None:
            return a[0], a[1] + (b[1] if x.op == "add" else -b[1])
        if a[0] is None and x.op == "add":
            return b[0], a[1] + b[1]
    return None


def whole(value: Value) -> Term:
    """The one spelling of a position, so that equal sizes are written alike."""
    if not (found := position(term(value))):
        raise ValueError(f"{value} cannot be a size or a subscript, which is a whole number, a name, or their sum")
    name, offset = found
    return term(offset) if name is None else name if not offset else name + offset if offset > 0 else name - -offset


def dimension(value: Value) -> Size:
    x = whole(value)
    name, offset = position(x) or (None, 0)
    if x.free or offset + (name.args[1] if name else 0) < 1:
        raise ValueError(
            f"a dimension is a positive int, or a size that is declared to be at least 1, unlike {value!r}"
        )
    return int(x.args[0]) if x.op == "number" else x


def index(name: str, last: Value | None, first: Value = 1, serial: int = 0) -> Term:
    """A subscript that runs from `first` to `last`, or on for ever."""
    ends = [whole(first), None if last is None else whole(last)]
    if any(end.free for end in ends if end):
        raise ValueError(f"the range of {name} may not depend on another subscript")
    return Term("index", name, *ends, serial)


def fresh(name: str, last: Value | None, first: Value = 1) -> Term:
    return index(name, last, first, next(serials))


def member(of: Term, *subscripts: Term) -> Term:
    """One of a family, which may be given by a template: a formula and the things in it that stand for subscripts."""
    if of.op == "template":
        return substituted(of.args[0], dict(zip(of.args[1:], subscripts)))
    return Term("member", of, *map(whole, subscripts), shape=of.shape) if subscripts else of


def entry(x: Term, row: Value, column: Value) -> Term:
    """An entry, counted from 1."""
    return Term("entry", x, whole(row), whole(column))


def norm2(x: Term) -> Term:
    """‖x‖², the sum of the squares of all entries of a vector or matrix."""
    return Term("norm2", term(x))


def inside(*terms: Term) -> list[Term]:
    """Each of the terms and their parts and sizes, once, parts first."""
    seen: dict[Term, None] = {}

    def visit(here: Term) -> None:
        if here not in seen:
            ends = itertools.chain(*here.args[1]) if here.op == "variable" else ()
            for part in (*here.shape, *ends, *here.parts):
                if isinstance(part, Term):
                    visit(part)
            seen[here] = None

    for each in terms:
        visit(each)
    return list(seen)


def unknowns(*facts: Fact) -> list[Term]:
    return list(dict.fromkeys(x for fact in facts for x in fact.unknowns))


def substituted(x: Term, values: Mapping[Term, Term]) -> Term:
    """Put the values in, all at once. A bound subscript is renamed where a value could be captured."""
    done = dict(values)
    at_risk = set(values).union(*(value.free for value in values.values()))

    def visit(here: Any) -> Any:
        if not isinstance(here, Term) or here.op == "variable" and here not in done:
            return here
        if here not in done:
            done[here] = rebuilt(here)
        return done[here]

    def rebuilt(here: Term) -> Term:
        args = here.args
        if here.op in BINDERS and (clashing := [i for i in args[1:] if i.op == "index" and at_risk & {i, visit(i)}]):
            renamed = {i: fresh(i.args[0], i.args[2], i.args[1]) for i in clashing}
            args = tuple(substituted(arg, renamed) for arg in args)
        args = tuple(map(visit, args))
        if here.op == "member":
            return member(*args)
        if here.op == "index":
            return index(args[0], args[2], args[1], args[3])
        rows, columns = (length if isinstance(length, int) else dimension(visit(length)) for length in here.shape)
        return Term(here.op, *args, shape=(rows, columns))

    result: Term = visit(x)
    return result
