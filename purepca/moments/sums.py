"""Sums of products in integers: the definition of a table's moments.

    W = Σ w,   s = Σ w x,   T = Σ w x xᵀ,   and the scatter about the mean is (W T - s sᵀ) / W

In floats that subtraction is the classic way to lose every digit. In integers it loses none, and sums about zero have
the simplest merge there is: they add, in any order. With a 1 put before each row, W, s and T are one matrix.

Source: Chan, Golub and LeVeque, Algorithms for computing the sample variance (1983), for why floats will not do.
Proofs: centring_integer_sums, exact_sums_code, merge_code.

>>> from .exact import float_column
>>> sums_of([float_column([1, 3]), float_column([0, 4])], None).lower
[[2], [4, 10], [4, 12, 16]]
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Optional

from ..linalg.compact import ON_A_BOARD, integer_rows
from ..linalg.primitives import bit_length, dot, gcd
from ..linalg.shapes import Vector
from ..linalg.verified.integers import Integers
from ..linalg.verified.products import products
from .exact import Column, float_column


class Sums(NamedTuple):
    """Entry (i, j) is lower[i][j] / (denominators[i] * denominators[j] * weight_denominator). Column 0 is the ones."""

    lower: Integers
    denominators: list[int]
    weight_denominator: int
    ends: list[tuple[int, int]]  # each column's least and greatest numerator; empty if they were not noted
    rounded: list[bool]
    error: float  # the filter's bounds, if it summed some of the rows
    doubt: float


def centred(weight: int, product: int, total_i: int, total_j: int) -> int:
    """W times an entry of the scatter, from W, Tᵢⱼ, sᵢ and sⱼ."""
    return weight * product - total_i * total_j


def _block_sums(columns: Sequence[Column], weights: Optional[Column]) -> Sums:
    n = len(columns[0].numerators)
    columns = [Column([1] * n, 1, 1, 1, False)] + list(columns)
    plain = [column.numerators for column in columns]
    weighted = [[w * x for w, x in zip(weights.numerators, column)] for column in plain] if weights else plain
    sizes = [bit_length(max(column.high, -column.low)) for column in columns]
    reach = max(sizes) + bit_length(n * weights.high if weights else n)
    if ON_A_BOARD:  # a row at a time
        lower = integer_rows([dot(x, y) for y in plain[: i + 1]] for i, x in enumerate(weighted))
    else:
        lower = products(weighted, plain, True, [size + reach for size in sizes])
    _, denominators, low, high, rounded = zip(*columns)
    unit = weights.denominator if weights else 1
    return Sums(lower, list(denominators), unit, list(zip(low, high)), list(rounded), 0.0, 0.0)


def sums_of(columns: Sequence[Column], weights: Optional[Vector]) -> Sums:
    """Weights far apart in size are summed apart, so that one tiny weight does not lengthen all the others."""
    if not weights:
        return _block_sums(columns, None)
    floor = math.ldexp(max(weights), -32)
    if min(weights) >= floor:
        return _block_sums(columns, float_column(weights))
    parts = []
    for rows in [i for i, w in enumerate(weights) if w >= floor], [i for i, w in enumerate(weights) if w < floor]:
        cells = [Column([column.numerators[i] for i in rows], *column[1:]) for column in columns]
        parts.append(sums_of(cells, [weights[i] for i in rows]))
    return add_sums(parts[0], parts[1])


def _over(sums: Sums, denominators: list[int], weight_denominator: int) -> Sums:
    """The same sums over larger denominators, to be read once."""
    if sums.denominators == denominators and sums.weight_denominator == weight_denominator:
        return sums
    w, up = weight_denominator // sums.weight_denominator, [a // b for a, b in zip(denominators, sums.denominators)]
    lower: Any = ([t * (a * b) for t, b in zip(row, up)] for row, a in zip(sums.lower, [w * a for a in up]))
    ends = [(low * a, high * a) for (low, high), a in zip(sums.ends, up)]
    return Sums(lower, denominators, weight_denominator, ends, *sums[4:])


def lcm(a: int, b: int) -> int:
    return a // gcd(a, b) * b


def add_sums(a: Sums, b: Sums) -> Sums:
    denominators, weight = (
        list(map(lcm, a.denominators, b.denominators)),
        lcm(a.weight_denominator, b.weight_denominator),
    )
    a, b = _over(a, denominators, weight), _over(b, denominators, weight)
    lower = integer_rows([s + t for s, t in zip(p, q)] for p, q in zip(a.lower, b.lower))
    ends = [(min(p[0], q[0]), max(p[1], q[1])) for p, q in zip(a.ends, b.ends)]
    rounded = list(map(max, a.rounded, b.rounded))
    return Sums(lower, denominators, weight, ends, rounded, max(a.error, b.error), max(a.doubt, b.doubt))
