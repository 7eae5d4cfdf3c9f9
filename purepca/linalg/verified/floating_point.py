"""A matrix in floats, as the test and the refinement need it, where `dot` rounds only once.

Each entry of Y = V A is then off by at most u = ε / 2 of itself, however much cancelled in it, and so is each entry of
B = Y Vᵀ. An error in row i of Y enters B only against rows 1 to i of V, whose eigenvalues are no smaller. So it changes
that row of the scaled B by at most u ‖Yᵢ‖ / θᵢ, which is about u whatever the condition number.

Source of the bound on `dot`: Ogita, Rump and Oishi, Accurate sum and dot product (2005), proposition 5.11.
Proofs: congruence_code.
"""

import math
from collections.abc import Sequence
from typing import Optional

from ..primitives import EPSILON, PRECISION, bit_length, dot, hypot, mul, truediv
from ..shapes import Matrix, Rows, Vector
from ..vectors import mirrored, product
from .integers import Integers, shift, times_power


class FloatMatrix:
    """The matrix (high + low)ᵢⱼ factorᵢ factorⱼ * 2 ** exponent. Scaled to a unit diagonal, it is well conditioned."""

    passes, one = 4, 1.0
    divide = ratio = quotient = staticmethod(truediv)
    root = staticmethod(math.sqrt)
    combined = staticmethod(product)

    def __init__(self, high: Rows, low: Optional[Rows], factors: Optional[Vector], exponent: int = 0) -> None:
        self.high, self.factors, self.exponent = high, factors, exponent
        self.parts = [a + b for a, b in zip(high, low)] if low else high

    def _scaled(self, rows: Matrix) -> Matrix:
        return [list(map(mul, row, self.factors)) for row in rows] if self.factors else rows

    def rounded(self) -> Rows:
        if not self.factors:
            return [list(row) for row in self.high]
        return [[x * (a * b) for x, b in zip(row, self.factors)] for row, a in zip(self.high, self.factors)]

    def from_floats(self, rows: Rows) -> Rows:
        return rows

    def floats(self, rows: Rows) -> Rows:
        return rows

    def integers(self, rows: Matrix) -> Integers:
        """Vectors in fixed point, with bits for the smallest entry that matters."""
        unit = math.ldexp(1.0, PRECISION + 8) * max(self.factors or [1]) / min(self.factors or [1])
        return [[int(x * unit) for x in row] for row in rows]

    def deviation(self, value: float) -> float:
        return times_power(math.sqrt(value), self.exponent // 2)

    def congruence(self, vectors: Rows) -> tuple[Rows, Rows, Matrix]:
        """The lower triangles of V A Vᵀ and V Vᵀ; and V A."""
        scaled, parts = self._scaled(vectors), self.parts
        repeated = scaled if parts is self.high else [list(v) * 2 for v in scaled]
        images = [[dot(v, row) for row in parts] for v in repeated]
        b = [[dot(y, v) for v in scaled[: i + 1]] for i, y in enumerate(images)]
        return b, [[dot(w, v) for v in vectors[: i + 1]] for i, w in enumerate(vectors)], self._scaled(images)

    def rounding(self, sizes: Vector, images: Matrix) -> float:
        """What the test did not see: the rounding of Y; of V times the factors; and of θ, B, G and `low`."""
        least, magnified = sizes[0], []
        for size, y in zip(sizes, images):
            least = size if size < least else least
            magnified.append(hypot(*y) / least)
        return EPSILON * (hypot(*magnified) + 2 * math.sqrt(len(sizes)) + 4)

    def sharpened(self, sizes: Vector, vectors: Rows) -> tuple["FloatMatrix", Rows]:
        return self, vectors


def in_floats(entries: Sequence[Sequence[int]], exponent: int) -> Optional[FloatMatrix]:
    """A positive definite integer matrix to the length of two floats, unless its diagonal is too uneven for them."""
    halves = [bit_length(row[i]) // 2 for i, row in enumerate(entries)]
    top, kept = max(halves), 2 * PRECISION + 4
    if top - min(halves) > 3 * PRECISION:
        return None
    cut = [
        [shift(x, kept - a - b) for x, b in zip(row, halves[: i + 1])]
        for i, (row, a) in enumerate(zip(entries, halves))
    ]
    high = [list(map(float, row)) for row in cut]
    low = [[float(x - int(y)) for x, y in zip(*rows)] for rows in zip(cut, high)]
    factors = [math.ldexp(1.0, half - top - kept // 2) for half in halves]
    return FloatMatrix(mirrored(high), mirrored(low), factors, exponent + 2 * top)
