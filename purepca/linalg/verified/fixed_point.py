"""A matrix in integers, as the test and the refinement need it. This is the definition: floating_point.py is quicker.

A vector's entries count in units of 2 ** -bits. Rounding one perturbs the scaled B by 2 ** -bits times the root of A's
condition number, so the bits follow that number as it comes to light. All products are exact.
Proofs: congruence_code.
"""

from collections.abc import Sequence
from typing import Optional

from ..primitives import PRECISION, SMALL_HEAP, bit_length, dot, isqrt
from ..shapes import Matrix, Rows
from .integers import Integers, largest_bits, root_of, shift, to_float, to_floats, to_integer
from .products import products


def _trailing_zeros(row: Sequence[int]) -> int:
    """How many last bits are 0 in every entry. Until the last pass there are many, and the products can do without."""
    return bit_length(min([x & -x for x in row if x] or [1])) - 1


def _shifted(lower: Integers, zeros: list[int]) -> Integers:
    return [[x << own + other for x, other in zip(row, zeros)] for row, own in zip(lower, zeros)]


class FixedMatrix:
    """The symmetric matrix entries * 2 ** exponent, whose eigenvalues are thought to span `span` bits.

    Errors are measured in units of 2 ** -extra, so that a goal may be finer than the smallest float. A pass can
    only double the correct bits, so it works with no more than it can `reach`.
    """

    passes = 200

    def __init__(
        self,
        entries: Integers,
        exponent: int = 0,
        extra: int = 0,
        span: Optional[int] = None,
        reach: int = 2 * PRECISION,
    ) -> None:
        self.entries, self.exponent, self.extra = entries, exponent, extra
        self.reach = min(reach, PRECISION + extra)
        self.top = max(map(largest_bits, entries))
        if span is None:
            span = self.top - min(bit_length(row[i]) or self.top for i, row in enumerate(entries))
        self.bits = self.reach + span // 2 + bit_length(len(entries)) + 4
        self.one = 1 << self.bits
        self.dropped = max(0, self.top - self.bits - span // 2)  # A's last bits cannot reach the least eigenvalue
        self.unit = exponent + self.dropped - 2 * self.bits  # B counts in units of 2 ** unit

    def divide(self, x: int, y: int) -> int:
        return x // y

    def root(self, x: int) -> int:
        return isqrt(x) or 1

    def ratio(self, x: int, y: int) -> float:
        if SMALL_HEAP or bit_length(x) + self.extra - bit_length(y) > 1000:  # where / would overflow
            return to_float(x, y, self.extra)
        return (x << self.extra) / y

    def quotient(self, x: int, y: int) -> float:
        return to_float(x, y)

    def rounded(self) -> Rows:
        """The matrix in floats, divided by 2 ** (exponent + top)."""
        return [to_floats(row, -self.top) for row in self.entries]

    def from_floats(self, rows: Matrix) -> Integers:
        return [[to_integer(x, self.bits) for x in row] for row in rows]

    def floats(self, rows: Integers) -> Rows:
        return [to_floats(row, -self.bits) for row in rows]

    def integers(self, rows: Integers) -> Integers:
        return rows

    def deviation(self, value: int) -> float:
        """The square root of an eigenvalue's size."""
        return root_of(abs(value), 1, self.unit)

    def combined(self, weights: Integers, rows: Integers) -> Integers:
        """W V, to the last unit or so. Small weights need only the first bits of V."""
        cut = max(0, self.bits - max(map(largest_bits, weights)) - 8)
        columns = [[x >> cut for x in column] for column in zip(*rows)]
        return [[x >> self.bits - cut for x in row] for row in products(weights, columns)]

    def congruence(self, vectors: Integers) -> tuple[Integers, Integers, None]:
        """The lower triangles of V A Vᵀ and V Vᵀ."""
        entries = [[x >> self.dropped for x in row] for row in self.entries] if self.dropped else self.entries
        zeros = list(map(_trailing_zeros, vectors)) if len(vectors) * self.bits > 2000 else []  # where looking pays
        short = [[x >> cut for x in v] for v, cut in zip(vectors, zeros)] or vectors
        images = list(zip(*products(entries, short)))  # quicker with the shorter integers first
        b, g = products(short, images, True), products(short, short, True)
        if zeros:
            b, g = _shifted(b, zeros), _shifted(g, zeros)
        return b, [[x >> self.bits for x in row] for row in g], None

    def rounding(self, sizes: Sequence[int], _: None) -> float:
        """What the test did not see. Cutting every entry of a d × d matrix changes it by less than d last units."""
        size = len(self.entries)
        cut_from_a = size << 2 * self.bits if self.dropped else 0
        return 2 * (self.ratio(cut_from_a + 1, min(sizes) or 1) + self.ratio(size, self.one))

    def sharpened(self, sizes: Sequence[int], vectors: Integers) -> tuple["FixedMatrix", Integers]:
        """The same with enough bits for eigenvalues of these sizes, and for the next pass on these vectors."""
        span = self.top - self.dropped + 2 * self.bits - bit_length(min(sizes))
        correct = 2 * self.bits - max(bit_length(dot(v, v) - self.one**2) for v in vectors)  # as their lengths show
        reach = max(2 * correct, self.reach * 9 // 8)
        finer = type(self)(self.entries, self.exponent, self.extra, max(span, 0), reach)
        return finer, [[shift(x, finer.bits - self.bits) for x in row] for row in vectors]
