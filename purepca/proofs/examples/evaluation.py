"""The value of a formula and the truth of a fact, at given numbers, straight from the definitions."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..kernel.polynomials import Clock
from ..kernel.terms import FORMS, SCALAR, Fact, Size, Term
from ..notation import matrix_text, subscripted
from . import intervals
from .intervals import Undefined, reciprocal, signs

Matrix = list[list[Any]]
Members = dict[tuple[int, ...], Matrix]  # by their subscripts; a lone variable has the one key ()
Subscripts = Mapping[Term, int]
LONGEST = 200  # of a dimension or a sum


def transposed(a: Matrix) -> Matrix:
    return [list(column) for column in zip(*a)]


def product(a: Matrix, b: Matrix) -> Matrix:
    return [[sum(x * y for x, y in zip(row, column)) for column in zip(*b)] for row in a]


def identity(n: int) -> Matrix:
    return [[int(i == j) for j in range(n)] for i in range(n)]


def eliminated(rows: Matrix, width: int) -> tuple[Matrix, list[int], Any]:
    """Gauss–Jordan elimination in the first columns: the rows, the columns with a pivot, and the pivots' product."""
    rows, pivots, det = list(rows), list[int](), 1
    for j in range(width):
        k = len(pivots)
        found = next((i for i in range(k, len(rows)) if rows[i][j] != 0), None)
        if found is not None:
            rows[k], rows[found] = rows[found], rows[k]
            det, scale = det * rows[k][j] * (1 if found == k else -1), reciprocal(rows[k][j])
            top = [x * scale for x in rows[k]]
            rows = [
                top if i == k else [x - row[j] * y for x, y in zip(row, top)] if row[j] else row
                for i, row in enumerate(rows)
            ]
            pivots.append(j)
    return rows, pivots, det


def _form_signs(a: Matrix) -> set[int]:
    """The least sign of xᵀA x for x ≠ 0, by completing squares; several, if it cannot be told."""
    s, least = [[x + y for x, y in zip(row, column)] for row, column in zip(a, zip(*a))], 1
    while s:
        (pivot, *top), rest = s[0], s[1:]
        if any(len(signs(x)) > 1 for x in s[0]):
            return {-1, 0, 1}
        if signs(pivot) == {-1} or pivot == 0 and any(top):
            return {-1}
        least, scale = min(least, *signs(pivot)), reciprocal(pivot) if pivot else 0
        s = [[x - row[0] * scale * y for x, y in zip(row[1:], top)] for row in rest]
    return {least}


class Example:
    """A value for each size and variable. If it refutes a fact, `subscripts` says where."""

    def __init__(self, clock: Clock) -> None:
        self.sizes: dict[Term, int] = {}
        self.values: dict[Term, Members] = {}
        self.subscripts: Subscripts = {}
        self.clock = clock
        self._memo: dict[object, Matrix] = {}

    def assign(self, x: Term, members: Members) -> None:
        self.values[x], self._memo = members, {}

    def resize(self, x: Term, n: int) -> None:
        self.sizes[x], self._memo = n, {}

    def assignments(self) -> dict[str, str]:
        found = {str(x): str(n) for x, n in self.sizes.items()}
        for x, members in self.values.items():
            if (1,) in members and (0,) not in members and x.shape == SCALAR:
                found[subscripted(str(x), "i")] = f"({', '.join(map(self.text, members.values()))})"
            else:
                found.update({subscripted(str(x), at): self.text(a) for at, a in members.items()})
        return {**found, **{str(i): str(n) for i, n in self.subscripts.items()}}

    @staticmethod
    def text(a: Matrix) -> str:
        return matrix_text(a)[1:-1] if len(a) == len(a[0]) == 1 else matrix_text(a)

    def __str__(self) -> str:
        return ", ".join(f"{name} = {value}" for name, value in self.assignments().items())

    def whole(self, x: Size, at: Subscripts | None = None) -> int:
        return x if isinstance(x, int) else self.sizes[x] if x.op == "size" else int(self.value(x, at or {})[0][0])

    def span(self, first: Size, last: Size | None) -> range:
        if last is None or len(span := range(self.whole(first), self.whole(last) + 1)) > LONGEST:
            raise Undefined
        return span

    def cases(self, fact: Fact, some: bool = False) -> Iterator[Subscripts]:
        """The subscripts that a fact speaks of. With `some`, the first few stand for an endless range."""
        free = fact.free
        spans = (self.span(i.args[1], i.args[2] or (i.args[1] + 3 if some else None)) for i in free)
        for values in itertools.product(*spans):
            if self.value(fact.guard, at := dict(zip(free, values)))[0][0]:
                yield at

    def difference(self, fact: Fact, at: Subscripts) -> Matrix:
        return [[x - y for x, y in zip(*rows)] for rows in zip(self.value(fact.left, at), self.value(fact.right, at))]

    def _signs(self, fact: Fact, at: Subscripts) -> list[set[int]]:
        gap = self.difference(fact, at)
        return [_form_signs(gap)] if fact.relation in FORMS else [signs(x) for row in gap for x in row]

    def satisfies(self, fact: Fact) -> bool:
        """Whether the fact is certainly true here."""
        try:
            return all(each <= fact.signs for at in self.cases(fact) for each in self._signs(fact, at))
        except Undefined:
            return False

    def violates(self, fact: Fact) -> bool:
        """Whether the fact has a meaning here and is certainly false."""
        try:
            wrong = [
                at
                for at in self.cases(fact, True)
                if any(each.isdisjoint(fact.signs) for each in self._signs(fact, at))
            ]
        except Undefined:
            return False
        self.subscripts = wrong[0] if wrong else {}
        return bool(wrong)

    def value(self, x: Term, at: Subscripts) -> Matrix:
        key = (x, *(at[i] for i in x.free)) if x.free else x
        if x.op == "size":
            return [[self.sizes[x]]]
        if key not in self._memo:
            self._memo[key] = self._value(x, at)
            self.clock.tick(4 + len(self._memo[key]) ** 2 * len(self._memo[key][0]) // 3)
        return self._memo[key]

    def _value(self, x: Term, at: Subscripts) -> Matrix:
        op, args = x.op, x.args
        rows, columns = (range(1, 2) if n == 1 else self.span(1, n) for n in x.shape)
        if op in ("number", "index"):
            n = at[x] if op == "index" else args[0]
            return [[n.numerator if n.denominator == 1 else n for _ in columns] for _ in rows]
        if op in ("variable", "member"):
            members = self.values[x.parts[0] if x.parts else x]
            if (key := tuple(self.whole(i, at) for i in x.parts[1:])) not in members:
                raise Undefined
            return members[key]
        if op == "grid":
            return [[self.value(args[0], {**at, args[1]: i, args[2]: j})[0][0] for j in columns] for i in rows]
        if op == "total":
            terms = [self.value(args[0], {**at, args[1]: k}) for k in self.span(*args[1].args[1:3])]
            return [[sum(a[i - 1][j - 1] for a in terms) for j in columns] for i in rows]
        if op == "where":
            return self.value(args[1], at) if self.value(args[0], at)[0][0] else [[0 for _ in columns] for _ in rows]
        if op == "identity":
            return identity(len(rows))
        values = [self.value(part, at) for part in x.parts]
        a, b = values[0], values[-1]
        if op in ("named", "derivative"):
            return a
        if op in ("add", "sub"):
            return [[p + q if op == "add" else p - q for p, q in zip(*pair)] for pair in zip(a, b)]
        if op == "mul" and SCALAR not in (args[0].shape, args[1].shape):
            return product(a, b)
        if op in ("neg", "div", "mul"):
            first = op == "mul" and args[0].shape == SCALAR
            scale = -1 if op == "neg" else reciprocal(b[0][0]) if op == "div" else (a if first else b)[0][0]
            return [[scale * p for p in row] for row in (b if first else a)]
        if op == "transpose":
            return transposed(a)
        if op == "table":
            return [[values[(i - 1) * len(columns) + j - 1][0][0] for j in columns] for i in rows]
        if op == "pow":
            return self._power(a, b[0][0])
        if op == "inverse":
            reduced, pivots, _ = eliminated([row + unit for row, unit in zip(a, identity(len(a)))], len(a))
            if len(pivots) < len(a):
                raise Undefined
            return [row[len(a) :] for row in reduced]
        return [[self._number(op, args, a, [value[0][0] for value in values])]]

    def _power(self, a: Matrix, exponent: Any) -> Matrix:
        if (
            not 0
            <= exponent
            * max(
                intervals.ends(p)[0].numerator.bit_length() + intervals.ends(p)[0].denominator.bit_length()
                for row in a
                for p in row
            )
            < 20_000
        ):
            raise Undefined
        result = identity(len(a))
        for _ in range(int(exponent)):
            self.clock.tick(len(a) ** 3)
            result = product(result, a)
        return result

    def _number(self, op: str, args: Sequence[Any], a: Matrix, numbers: Sequence[Any]) -> Any:
        if op == "entry":
            if not (1 <= numbers[1] <= len(a) and 1 <= numbers[2] <= len(a[0])):
                raise Undefined
            return a[int(numbers[1]) - 1][int(numbers[2]) - 1]
        if op == "trace":
            return sum(row[i] for i, row in enumerate(a))
        if op == "norm2":
            return sum(abs(p) * abs(p) for row in a for p in row)
        if op == "det":
            _, pivots, det = eliminated(a, len(a))
            return det if len(pivots) == len(a) else 0
        if op in ("delta", "ordered"):
            return int(numbers[0] == numbers[1] if op == "delta" else numbers[0] <= numbers[1])
        if op == "function":
            return intervals.function(args[0], *(row[0] for row in a))
        return abs(numbers[0]) if op == "abs" else intervals.sqrt(numbers[0])
