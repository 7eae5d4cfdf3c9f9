"""The value of a formula and the truth of a fact, at given numbers, straight from the definitions."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Callable

from ..kernel.polynomials import Clock
from ..kernel.signs import FORMS
from ..kernel.terms import SCALAR, Fact, Size, Term
from ..notation import matrix_text, subscripted
from . import intervals
from .intervals import Undefined, reciprocal, signs
from .matrices import Matrix, added, eliminated, form_signs, identity, inverse, product, scaled, subtracted, transposed

Members = dict[tuple[int, ...], Matrix]  # by their subscripts; a lone variable has the one key ()
Subscripts = Mapping[Term, int]
LONGEST = 200  # of a dimension or a sum
MOST_BITS = 20_000  # of a power, and of whatever else can be nested to square a number again and again

# The operations whose value follows from those of their parts alone. A number is a 1 × 1 matrix.
_OPERATIONS: dict[str, Callable[..., Matrix]] = {
    "named": lambda a: a,
    "derivative": lambda value, *_: value,
    "add": added,
    "sub": subtracted,
    "neg": lambda a: scaled(-1, a),
    "div": lambda a, b: scaled(reciprocal(b[0][0]), a),
    "transpose": transposed,
    "inverse": inverse,
    "trace": lambda a: [[sum(row[i] for i, row in enumerate(a))]],
    "norm2": lambda a: [[sum(abs(x) * abs(x) for row in a for x in row)]],
    "det": lambda a: [[eliminated(a, len(a))[2]]],
    "delta": lambda i, j: [[int(i == j)]],
    "ordered": lambda i, j: [[int(i <= j)]],
    "abs": lambda a: [[abs(a[0][0])]],
    "sqrt": lambda a: [[intervals.sqrt(a[0][0])]],
}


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
        return subtracted(self.value(fact.left, at), self.value(fact.right, at))

    def _signs(self, fact: Fact, at: Subscripts) -> list[set[int]]:
        gap = self.difference(fact, at)
        return [form_signs(gap)] if fact.relation in FORMS else [signs(x) for row in gap for x in row]

    def satisfies(self, fact: Fact) -> bool:
        """Whether the fact is certainly true here."""
        try:
            return all(each <= fact.signs for at in self.cases(fact) for each in self._signs(fact, at))
        except Undefined:
            return False

    def violates(self, fact: Fact) -> bool:
        """Whether the fact has a meaning here and is certainly false."""
        try:
            wrong = [at for at in self.cases(fact, True) if any(map(fact.signs.isdisjoint, self._signs(fact, at)))]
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
        if op == "identity":
            return identity(len(rows))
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
        values = [self.value(part, at) for part in x.parts]
        if any(part.op in ("named", "norm2", "det") and _bits(a) > MOST_BITS for part, a in zip(x.parts, values)):
            raise Undefined
        return _OPERATIONS[op](*values) if op in _OPERATIONS else self._by_form(x, values, len(columns))

    def _by_form(self, x: Term, values: Sequence[Matrix], width: int) -> Matrix:
        """The operations that also look at how x is written."""
        a, b = values[0], values[-1]
        if x.op == "mul" and SCALAR in (x.parts[0].shape, x.parts[1].shape):
            return scaled(a[0][0], b) if x.parts[0].shape == SCALAR else scaled(b[0][0], a)
        if x.op == "mul":
            return product(a, b)
        if x.op == "pow":
            return self._power(a, int(b[0][0]))
        if x.op == "table":
            return [[value[0][0] for value in values[at : at + width]] for at in range(0, len(values), width)]
        if x.op == "function":
            return [[intervals.function(x.args[0], *(row[0] for row in a))]]
        i, j = (int(value[0][0]) for value in values[1:])  # an entry
        if not (1 <= i <= len(a) and 1 <= j <= len(a[0])):
            raise Undefined
        return [[a[i - 1][j - 1]]]

    def _power(self, a: Matrix, exponent: int) -> Matrix:
        if not 0 <= exponent * _bits(a) < MOST_BITS:
            raise Undefined
        result = identity(len(a))
        for _ in range(exponent):
            self.clock.tick(len(a) ** 3)
            result = product(result, a)
        return result


def _bits(a: Matrix) -> int:
    """The length of its longest entry."""
    entries = (intervals.ends(x)[0] for row in a for x in row)
    return max((x.numerator.bit_length() + x.denominator.bit_length() for x in entries), default=0)
