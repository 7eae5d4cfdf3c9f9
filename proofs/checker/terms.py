"""Formulas, kept exactly as they are written.

sympy would turn x / x into 1 and 0.1 - 0.1 into 0 before anyone could object. A Term simplifies nothing, so the
checker meets every division and every float, and the reader sees the formula that was checked.

A number is a 1 × 1 matrix, so `u.T * x` is the dot product and can multiply anything.

>>> d = size("d")
>>> u, x = vectors("u x", d)
>>> x - (u.T * x) * u
x − (uᵀx) u
"""

from __future__ import annotations

import numbers
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, Union

if TYPE_CHECKING:
    from .facts import Fact

Size = Union[int, "Term"]
Value = Union[int, Fraction, "Term"]
SCALAR = (1, 1)


class Index(NamedTuple):
    """A subscript that runs from 1 to `size`."""

    name: str
    size: Size


class Term:
    """An operation and its arguments. `free` holds the subscripts that it depends on."""

    def __init__(self, op: str, *args: Any, shape: tuple[Size, Size] = SCALAR, free: Sequence[Index] = ()) -> None:
        self.op, self.args, self.shape = op, args, shape
        self.parts = [arg for arg in args if isinstance(arg, Term)]
        self.free: frozenset[Index] = frozenset(free).union(*(part.free for part in self.parts))
        if op == "total":
            self.free -= {args[1]}
        self._key = (op, args, shape, self.free)
        self._hash = hash(self._key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        """Whether two formulas are written alike. To say that their values agree, use `equal`."""
        return isinstance(other, Term) and self._hash == other._hash and self._key == other._key

    def __repr__(self) -> str:
        from ..notation import TEXT

        return TEXT.term(self)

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
            raise ValueError(f"cannot multiply {self}, of shape {self.shape}, by {right}, of shape {right.shape}")
        return Term("mul", self, right, shape=(self.shape[0], right.shape[1]))

    def __truediv__(self, other: Value) -> Term:
        return Term("div", self, number(other), shape=self.shape)

    def __pow__(self, exponent: int) -> Term:
        if type(exponent) is not int or exponent < 1:
            raise ValueError(f"the exponent must be a positive int, not {exponent!r}: write a division or sqrt")
        return Term("pow", _square(self), exponent, shape=self.shape)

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

    def __getitem__(self, position: tuple[int, int]) -> Term:
        """An entry of a matrix of fixed size, counted from 0."""
        if not (self.fixed and all(at in range(length) for at, length in zip(position, self.fixed))):
            raise ValueError(f"{self}, of shape {self.shape}, has no entry {position}")
        if self.op == "table":
            return self.parts[position[0] * self.fixed[1] + position[1]]
        return Term("entry", self, *position)

    @property
    def fixed(self) -> tuple[int, ...]:
        """The shape if both sizes are numbers, otherwise empty."""
        rows, columns = self.shape
        return (rows, columns) if isinstance(rows, int) and isinstance(columns, int) else ()

    def __lt__(self, other: Value) -> Fact:
        return self._compared("<", other)

    def __le__(self, other: Value) -> Fact:
        return self._compared("≤", other)

    def __gt__(self, other: Value) -> Fact:
        return self._compared(">", other)

    def __ge__(self, other: Value) -> Fact:
        return self._compared("≥", other)

    def _compared(self, relation: str, other: Value) -> Fact:
        from .facts import Fact

        return Fact(self, relation, other)


def term(value: Value) -> Term:
    """The only way in for numbers, so the only place that has to refuse floats."""
    if isinstance(value, Term):
        return value
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return Term("number", Fraction(int(value.numerator), int(value.denominator)))
    raise TypeError(f"{value!r} is a {type(value).__name__}: use an int, a Fraction or a formula, which are exact")


def number(value: Value) -> Term:
    result = term(value)
    if result.shape != SCALAR:
        raise ValueError(f"a number is needed here, but {result} has shape {result.shape}")
    return result


def alike(left: Value, right: Value) -> tuple[Term, Term]:
    """Two terms of one shape. On the right, 0 stands for a zero of any shape."""
    a, b = term(left), term(right)
    if b == term(0):
        b = Term("number", Fraction(0), shape=a.shape)
    if a.shape != b.shape:
        raise ValueError(f"{a} has shape {a.shape}, but {b} has shape {b.shape}")
    return a, b


def _square(matrix: Term) -> Term:
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"a square matrix is needed here, but {matrix} has shape {matrix.shape}")
    return matrix


def _size(value: Size) -> Size:
    if value.op == "size" if isinstance(value, Term) else type(value) is int and value > 0:
        return value
    raise ValueError(f"a size is a positive int or comes from size(), unlike {value!r}")


def inside(*terms: Term) -> Iterator[Term]:
    """Each of the terms and their parts and sizes, once, parts first."""
    seen = set()

    def visit(here: Term) -> Iterator[Term]:
        if here not in seen:
            seen.add(here)
            indices = [*here.free, *(arg for arg in here.args if isinstance(arg, Index))]
            for part in [*here.shape, *(i.size for i in sorted(indices, key=str)), *here.parts]:
                if isinstance(part, Term):
                    yield from visit(part)
            yield here

    for each in terms:
        yield from visit(each)


def size(name: str) -> Term:
    """A dimension that may be any whole number from 1 up."""
    return Term("size", name)


def index(name: str, count: Size) -> Index:
    return Index(name, _size(count))


def matrix(name: str, rows: Size, columns: Size, over: Index | None = None) -> Term:
    """Any real matrix; with `over=i`, one for each i, called name_i."""
    shape = _size(rows), _size(columns)
    if over is None:
        return Term("variable", name, shape=shape)
    return Term("variable", f"{name}_{over.name}", shape=shape, free=[over])


def vectors(names: str, length: Size, over: Index | None = None) -> list[Term]:
    """Any real column vectors."""
    return [matrix(name, length, 1, over) for name in names.split()]


def scalars(names: str, over: Index | None = None) -> list[Term]:
    """Any real numbers."""
    return vectors(names, 1, over)


def let(name: str, value: Value, source: str = "") -> Term:
    """A short name for a formula. The checker always sees through it; the reader sees `source`, if there is one."""
    return Term("named", name, term(value), source, shape=term(value).shape)


def table(rows: Sequence[Sequence[Value]]) -> Term:
    """A matrix of fixed size, written out."""
    if len({len(row) for row in rows}) != 1:
        raise ValueError("a table needs at least one row, and rows of equal length")
    return Term("table", *(number(x) for row in rows for x in row), shape=(len(rows), _size(len(rows[0]))))


def column(*entries: Value) -> Term:
    return table([[entry] for entry in entries])


def identity(rows: Size) -> Term:
    return Term("identity", shape=(_size(rows), rows))


def total(summand: Value, over: Index) -> Term:
    """Σ over every value of the subscript."""
    return Term("total", term(summand), index(*over), shape=term(summand).shape)


def trace(square: Term) -> Term:
    return Term("trace", _square(square))


def norm2(x: Term) -> Term:
    """‖x‖², the sum of the squares of all entries of a vector or matrix."""
    return Term("norm2", term(x))


def norm(x: Term) -> Term:
    return sqrt(norm2(x))


def sqrt(x: Value) -> Term:
    return Term("sqrt", number(x))


def cos(x: Value) -> Term:
    return Term("function", "cos", number(x))


def sin(x: Value) -> Term:
    return Term("function", "sin", number(x))


def atan2(y: Value, x: Value) -> Term:
    return Term("function", "atan2", number(y), number(x))
