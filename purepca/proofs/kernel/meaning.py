"""From a formula to its normal form, one entry at a time: (A B)ᵢⱼ = Σₖ Aᵢₖ Bₖⱼ, and so on."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Sequence
from functools import cache
from typing import Callable, NamedTuple

from .algebra import COLUMN, DELTA, ORDERED, ROW, VALUE, WRITTEN_OUT, Algebra, Head
from .order import FIRST, Position
from .polynomials import UNIT, Poly, combined, constant, minus, plus, scaled
from .signs import FORMS
from .terms import ONE, SCALAR, Fact, Size, Term, position, term


class Loose(NamedTuple):
    """The key of a variable that belongs to the search. No formula binds it."""

    number: int


class Meaning:
    """Variables that the facts call symmetric or diagonal get a normal form that shows it."""

    def __init__(self, algebra: Algebra, facts: Sequence[Fact]) -> None:
        self.algebra, self.order = algebra, algebra.order
        self.structure: dict[tuple[Term, str], Fact] = {}
        for fact in facts:
            for x, other in (fact.left, fact.right), (fact.right, fact.left):
                if fact.relation == "=" and fact.guard == ONE and (variable := _whole_family(x)):
                    if other == x.T:
                        self.structure[variable, "symmetric"] = fact
                    if _is_diagonal_part(other, x):
                        self.structure[variable, "diagonal"] = fact
        self.at = cache(self._at)

    def position(self, x: Size) -> Position:
        name, offset = position(term(x)) or (None, None)
        if offset is None:
            raise ValueError(f"{x} is not a subscript")
        return (self.variable(name), offset) if name and name.op == "index" else self.order.fixed(name, offset)

    def ends(self, i: Term) -> tuple[Position, Position | None]:
        return self.position(i.args[1]), i.args[2] and self.position(i.args[2])

    def variable(self, i: Term) -> int:
        return self.order.variable(*self.ends(i), i)

    def every(self, first: Position, last: Position | None, key: Hashable) -> list[Position]:
        """Positions that together stand for a whole range: each number of a short one, or else one variable."""
        if last and first[0] == last[0] == 0 and last[1] - first[1] < (WRITTEN_OUT if self.algebra.unroll else 1):
            return [(0, k) for k in range(first[1], last[1] + 1)]
        return [(self.order.variable(first, last, key), 0)]

    def scalar(self, x: Term) -> Poly:
        return self.at(x, FIRST, FIRST)

    def differences(self, fact: Fact) -> list[Poly]:
        """Polynomials whose signs say what the fact says. Where it says nothing, they have a sign that it allows."""
        assert fact.relation not in FORMS
        algebra, x, results = self.algebra, fact.left - fact.right, []
        rows, columns = (self.every(FIRST, self.position(n), key) for n, key in zip(x.shape, ("row", "column")))
        guard = algebra.times(
            self.scalar(fact.guard), *(algebra.within((self.variable(i), 0), *self.ends(i)) for i in fact.free)
        )
        filler = scaled(0 if 0 in fact.signs else max(fact.signs), minus(UNIT, guard))
        for row, column in itertools.product(rows, columns):
            p = plus(algebra.times(guard, self.entry(x, row, column)), filler)
            for values in itertools.product(*(self.every(*self.ends(i), i) for i in fact.free)):
                results.append(algebra.substituted(p, dict(zip(map(self.variable, fact.free), values))))
        return results

    def _own(self, size: Size, *taken: Position) -> list[Position]:
        """Positions for a dimension. Their variables occur in no formula, so they capture nothing."""
        choices = (self.every(FIRST, self.position(size), ("own", k)) for k in range(3))
        return next(each for each in choices if not each[0][0] or each[0] not in taken)

    def _summed(self, size: Size, summand: Callable[[Position], Poly], *taken: Position) -> Poly:
        return combined(
            (1, self.algebra.total(summand(k), k[0]) if k[0] else summand(k)) for k in self._own(size, *taken)
        )

    def entry(self, x: Term, *at: Position) -> Poly:
        """An entry at positions that may have any variables."""
        own = [
            p if not p[0] else (self.order.variable(FIRST, self.position(n), ("own", k)), 0)
            for k, (p, n) in enumerate(zip(at, x.shape))
        ]
        return self.algebra.substituted(self.at(x, *own), {mine[0]: p for mine, p in zip(own, at) if mine[0]})

    def _at(self, x: Term, i: Position, j: Position) -> Poly:
        op, args, algebra, at = x.op, x.args, self.algebra, self.at
        algebra.clock.tick(25)
        if op == "number":
            return constant(args[0])
        if op in ("size", "index"):
            return algebra.atom(VALUE, self.position(x))
        if op in ("variable", "member"):
            return self._unknown(x.parts[0] if x.parts else x, i, j, [self.position(k) for k in x.parts[1:]])
        if op in ("named", "derivative"):
            return at(x.parts[0], i, j)
        if op in ("add", "sub"):
            return (plus if op == "add" else minus)(at(args[0], i, j), at(args[1], i, j))
        if op == "neg":
            return scaled(-1, at(args[0], i, j))
        if op == "transpose":
            return at(args[0], j, i)
        if op in ("mul", "where") and SCALAR in (args[0].shape, args[1].shape):
            return algebra.times(*(self.scalar(y) if y.shape == SCALAR else at(y, i, j) for y in args))
        if op == "mul":
            return self._summed(args[0].shape[1], lambda k: algebra.times(at(args[0], i, k), at(args[1], k, j)), i, j)
        if op == "div":
            return algebra.times(at(args[0], i, j), self._reciprocal(args[1]))
        if op == "trace":
            return self._summed(args[0].shape[0], lambda k: at(args[0], k, k))
        if op == "norm2":
            return self.scalar(Term("trace", args[0].T * args[0]))
        if op in ("sqrt", "abs"):
            return algebra.function(op, self.scalar(args[0]))
        if op == "total":
            return algebra.total(at(args[0], i, j), self.variable(args[1]), *self.ends(args[1]))
        if op == "entry":
            return self.entry(args[0], self.position(args[1]), self.position(args[2]))
        if op == "grid":
            return algebra.substituted(self.scalar(args[0]), {self.variable(args[1]): i, self.variable(args[2]): j})
        if op == "normal":  # a polynomial that the search offers as a matrix, with the bases of its row and column
            keys = [self.order.keys[v] for v in algebra.variables(dict(args[0])) if v not in args[1:3]]
            if not all(key in x.free or isinstance(key, Loose) for key in keys):
                raise ValueError("a variable of this polynomial could be captured")
            return algebra.substituted(dict(args[0]), {base: p for base, p in zip(args[1:3], (i, j)) if base})
        if op == "table":
            places = itertools.product(*(range(1, self.position(n)[1] + 1) for n in x.shape))
            picks = (algebra.times(algebra.atom(DELTA, i, (0, r)), algebra.atom(DELTA, j, (0, c))) for r, c in places)
            return combined((1, algebra.times(pick, self.scalar(y))) for pick, y in zip(picks, args) if pick)
        if op == "identity":
            return algebra.atom(DELTA, i, j)
        if op in ("delta", "ordered"):
            return algebra.atom(DELTA if op == "delta" else ORDERED, *map(self.position, args))
        if op == "pow":
            return self._power(args[0], self.position(args[1]), i, j)
        if op in ("det", "inverse") and len(short := self._own(args[0].shape[0])) < 6 and not short[0][0]:
            whole = self._minor(args[0], short, short)
            return (
                whole
                if op == "det"
                else algebra.times(self._adjugate(args[0], short, i, j), algebra.function("reciprocal", whole))
            )
        if op in ("det", "inverse"):
            return self._function(op, args[0], (i, j) if op == "inverse" else ())
        if op == "function":
            return self._function(args[0], args[1], ())
        raise ValueError(f"{x} has no value of its own")

    def _unknown(self, x: Term, i: Position, j: Position, subscripts: list[Position]) -> Poly:
        algebra, slots = self.algebra, [p for p, n in zip((i, j), x.shape) if n != 1]
        if len(slots) == 2 and (x, "diagonal") in self.structure:
            return algebra.times(
                algebra.atom(DELTA, i, j), algebra.atom(algebra.head(Head("variable", x)), i, i, *subscripts)
            )
        symmetric = len(slots) == 2 and (x, "symmetric") in self.structure
        return algebra.atom(algebra.head(Head("variable", x, symmetric=symmetric)), *slots, *subscripts)

    def _reciprocal(self, x: Term) -> Poly:
        """Factor by factor, so that 1/(a + b)² is a square."""
        if x.op == "named":
            return self._reciprocal(x.args[1])
        if x.op == "mul" and x.args[0].shape == x.args[1].shape == SCALAR:
            return self.algebra.times(*map(self._reciprocal, x.args))
        if x.op == "pow" and x.args[1].op == "number":
            return self.scalar((1 / x.args[0]) ** x.args[1])
        return self.algebra.function("reciprocal", self.scalar(x))

    def _power(self, x: Term, exponent: Position, i: Position, j: Position) -> Poly:
        if exponent[0]:
            return self._function("power", x, (exponent,) if x.shape == SCALAR else (i, j, exponent))
        if exponent[1] < 2:
            return self.at(x, i, j) if exponent[1] == 1 else self.algebra.atom(DELTA, i, j)
        return self.at(x ** (exponent[1] // 2) * x ** (exponent[1] - exponent[1] // 2), i, j)

    def _function(self, kind: str, x: Term, slots: tuple[Position, ...]) -> Poly:
        if x.shape == SCALAR:
            return self.algebra.function(kind, self.scalar(x), slots)
        entries = self.entry(x, (ROW, 0), (COLUMN, 0) if x.shape[1] != 1 else FIRST)
        return self.algebra.function(kind, entries, slots, self.position(x.shape[0]))

    def _minor(self, x: Term, rows: list[Position], columns: list[Position]) -> Poly:
        """Laplace's expansion along the first row."""
        minors = (self._minor(x, rows[1:], [c for c in columns if c != k]) for k in columns)
        products = (self.algebra.times(self.at(x, rows[0], k), minor) for k, minor in zip(columns, minors))
        return combined(zip(itertools.cycle([1, -1]), products)) if rows else UNIT

    def _adjugate(self, x: Term, short: list[Position], i: Position, j: Position) -> Poly:
        parts = []
        for r, c in itertools.product(short, short):
            if pick := self.algebra.times(self.algebra.atom(DELTA, i, c), self.algebra.atom(DELTA, j, r)):
                minor = self._minor(x, [k for k in short if k != r], [k for k in short if k != c])
                parts.append(((-1) ** (r[1] + c[1]), self.algebra.times(pick, minor)))
        return combined(parts)


def _whole_family(x: Term) -> Term | None:
    """The variable, if x is one, or stands for every member of one."""
    if x.op == "member" and len(x.free) == len(x.args) - 1 and all(i.op == "index" for i in x.args[1:]):
        return x.parts[0] if tuple(i.args[1:3] for i in x.args[1:]) == x.args[0].args[1] else None
    return x if x.op == "variable" else None


def _is_diagonal_part(y: Term, x: Term) -> bool:
    if y.op != "grid" or not x.free.isdisjoint(y.args[1:]):
        return False
    body, i, j = y.parts
    return body == Term("delta", i, j) * Term("entry", x, i, i)
