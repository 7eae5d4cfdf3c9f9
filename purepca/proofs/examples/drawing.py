"""Random small matrices, of the kinds that hypotheses ask for."""

from __future__ import annotations

import itertools
import random
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from ..kernel.terms import Term
from .evaluation import Example, Members
from .matrices import Matrix, identity, product, scaled, transposed


class Kind(NamedTuple):
    """What to draw for a vector, for a square matrix and for any other."""

    vector: str = "any"
    square: str = "any"
    other: str = "any"


KINDS = [
    Kind(),
    Kind(*["orthonormal"] * 3),
    Kind("falling", "diagonal"),
    Kind("rising", "symmetric"),
    Kind("along an axis", "projection"),
    Kind(square="definite"),
    Kind(square="semidefinite"),
    Kind(*["constant"] * 3),
    Kind(*["zero"] * 3),
    Kind(),
    Kind(*["from another pool"] * 3),
]
POOLS: list[list[Any]] = [
    [0, 1],
    [-1, 0, 1, 2],
    [1, 2, 3],
    [-2, -1, 1, 2, 3],
    [0, 1, 4, 9],
    [Fraction(1, 2), Fraction(1, 3), Fraction(1, 4), Fraction(2, 3), 1],
    [-1, Fraction(-1, 2), Fraction(1, 10), Fraction(3, 5), Fraction(4, 5), 2, 5, 12],
]


class Draws:
    """Values for one example, with entries from one pool."""

    def __init__(self, example: Example, chance: random.Random, pool: Sequence[Any]) -> None:
        self.example, self.chance, self.pool = example, chance, pool
        self._frame = cache(self._new_frame)

    def members(self, x: Term, kind: Kind) -> Members:
        """A family of numbers is drawn as a vector, and a family of vectors as a matrix."""
        rows, columns = (len(self.example.span(1, n)) for n in x.shape)
        keys = list(itertools.product(*(self.example.span(*ends) for ends in x.args[1])))
        if len(keys) > 1 and self.chance.random() < 0.25:
            return dict.fromkeys(keys, self._matrix(rows, columns, kind))
        if columns > 1 or not keys:
            return {key: self._matrix(rows, columns, kind) for key in keys}
        vectors = self._matrix(len(keys), 1, kind) if rows == 1 else transposed(self._matrix(rows, len(keys), kind))
        return {key: [[entry] for entry in vector] for key, vector in zip(keys, vectors)}

    def _new_frame(self, n: int) -> Matrix:
        """A rational orthogonal matrix, from reflections. One serves a whole example, so that variables line up."""
        frame = [[sign * x for x in row] for row in identity(n) for sign in [self.chance.choice([1, 1, -1])]]
        for _ in range(self.chance.choice([0, 1, 1, 1, 2])):
            w = self.chance.sample([1, 2, 2, 0, *[-1] * n][:n], n)
            length = sum(x * x for x in w)
            reflection = [[(i == j) - Fraction(2 * x * y, length) for j, y in enumerate(w)] for i, x in enumerate(w)]
            frame = product(frame, reflection)
        return self.chance.sample(frame, n)

    def _matrix(self, rows: int, columns: int, kind: Kind) -> Matrix:
        self.example.clock.tick(14 * rows * columns)
        wanted = kind.vector if columns == 1 else kind.square if rows == columns else kind.other
        pool = self.chance.choice(POOLS) if wanted == "from another pool" else self.pool
        a = [[self.chance.choice(pool) for _ in range(columns)] for _ in range(rows)]
        if wanted in ("constant", "zero"):
            return [[a[0][0] if wanted == "constant" else 0] * columns for _ in a]
        if wanted == "orthonormal":
            axes = self.chance.sample(self._frame(max(rows, columns)), min(rows, columns))
            return transposed(axes) if rows >= columns else axes
        if wanted in ("falling", "rising"):
            return sorted(a, reverse=wanted == "falling")
        if wanted == "along an axis":
            return scaled(a[0][0], transposed([self.chance.choice(self._frame(rows))]))
        if wanted in ("diagonal", "symmetric", "projection", "definite"):
            return self._symmetric(a, wanted)
        return product(a, transposed(a)) if wanted == "semidefinite" else a

    def _symmetric(self, a: Matrix, kind: str) -> Matrix:
        """Its eigenvalues come from a's first column."""
        values = [
            row[0] % 2 if kind == "projection" else abs(row[0]) + 1 if kind == "definite" else row[0] for row in a
        ]
        middle = [[value * x for x in row] for value, row in zip(sorted(values, reverse=True), identity(len(a)))]
        if kind == "diagonal":
            return middle
        return product(transposed(self._frame(len(a))), product(middle, self._frame(len(a))))
