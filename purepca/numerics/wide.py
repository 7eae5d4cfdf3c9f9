"""A table with no more rows than columns. Its covariance YᵀY has the eigenvalues of the far smaller Y Yᵀ, and zeros.

The rows of Y are Helmert's contrasts: each row less the mean of those before it, weighted so that their outer products
add up to the scatter. There is one fewer than there are rows, so centring leaves no zero to be split off.
An eigenvector u of Y Yᵀ gives the axis Yᵀu. It costs 1.5 n²d multiplications.

Source: West, Updating mean and variance estimates: an improved method (1979), for the weights.

Proofs: gram_eigenpairs.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from ..linalg.primitives import PRECISION, bit_length, dot, gcd, isqrt, mul
from ..linalg.shapes import Vector
from ..linalg.vectors import mirrored
from ..linalg.verified.integers import Integers, as_ratio, shift
from ..linalg.verified.products import products
from ..moments.accumulator import Moments
from ..moments.exact import float_column
from ..moments.scaling import Scaling, exact_profile, multipliers, scaling_for
from .integer_matrix import exact_spectrum, with_axes
from .options import Options, divisor_for, origins_for
from .spectrum import Spectrum, request_for


def contrasts(rows: Iterable[Sequence[int]], weights: Sequence[int], center: bool, bits: int) -> Integers:
    """M X, in units of 2 ** -bits. Only each row's factor is rounded, which changes a variance as little as itself."""
    result: Integers = []
    before, totals = 0, [0]
    for row, w in zip(rows, weights):
        if not center:
            factor = isqrt(w << 2 * bits)
            result.append([factor * x for x in row])
        elif before:
            factor = isqrt((w << 2 * bits) // (before * (before + w)))
            result.append([factor * (before * x - total) for x, total in zip(row, totals)])
        totals = [total + w * x for total, x in zip(totals if before else [0] * len(row), row)]
        before += w
    return result


def _row_products(columns: Integers, factors: list[int]) -> Any:
    """X Xᵀ, each column times its factor. Like factors go together, so that one tiny cell lengthens no other column."""
    groups: dict[int, list[int]] = {}
    for j, factor in enumerate(factors):
        groups.setdefault(bit_length(factor) // 64, []).append(j)
    lower: Any = [[0] * (i + 1) for i in range(len(columns[0]))]
    for group in groups.values():
        shared = 0
        for j in group:
            shared = gcd(shared, factors[j])
        own = [factors[j] // shared for j in group]
        rows = list(zip(*[[x * factor for x in columns[j]] for j, factor in zip(group, own)]))
        square = shared * shared
        lower = [[x + square * y for x, y in zip(*pair)] for pair in zip(lower, products(rows, rows, True))]
    return mirrored(lower)


def _axes(mixtures: Integers, gram: Integers, columns: Integers, factors: list[int]) -> Integers:
    """Xᵀu for each mixture u of the rows. This is most of the work, so u keeps only the bits that can reach it.

    Cutting its entries by 2 ** cut moves Xᵀu by at most 2 ** cut √n ‖X‖, which is kept to ε / 4 of ‖Xᵀu‖.
    """
    reach = bit_length(len(gram) * sum([row[i] for i, row in enumerate(gram)]))
    short = []
    for u, image in zip(mixtures, products(mixtures, gram)):
        cut = (bit_length(dot(u, image)) - reach) // 2 - PRECISION - 2
        short.append([shift(x, -cut) for x in u])
    return [list(map(mul, row, factors)) for row in zip(*products(columns, short))]


def _audible(matrix: Integers, denominator: int, noise: Vector) -> list[int]:
    """The rows of Y that are above ε of the least rounding. The others cannot move a variance that is not null."""
    p, q = as_ratio(min(noise))
    floor = p * p * denominator // (q * q * len(matrix)) >> 2 * PRECISION
    return [i for i, row in enumerate(matrix) if row[i] > floor]


def from_rows(moments: Moments, options: Options) -> tuple[Scaling, Spectrum]:
    n, (columns, given) = moments.rows, moments.waiting_columns()
    weights, unit = float_column(given or [1] * n)[:2]
    weight, divisor = sum(weights), divisor_for(sum(weights), unit, n, options)
    lefts = [[w * x for w, x in zip(weights, c.numerators)] if given else c.numerators for c in columns]
    totals = list(map(sum, lefts))
    origins = origins_for(weight, totals, [c.low for c in columns], options)
    profiles = [
        exact_profile((weight, s, dot(left, c.numerators)), origin, c.high - c.low, c.denominator, c.rounded, divisor)
        for c, left, s, origin in zip(columns, lefts, totals, origins)
    ]
    crowding = len([each for each in profiles if each.spread and each.rounding]) / n
    scaling = scaling_for(profiles, options.scale, max(1.0, crowding))
    varying = [j for j, size in enumerate(scaling.deviation) if size]
    factors, common = multipliers([columns[j].denominator for j in varying], [scaling.scale[j] for j in varying])
    nears = [(origins[j] or 0) // weight for j in varying]  # the origin itself, unless it is the mean
    moved = [[x - near for x in columns[j].numerators] for j, near in zip(varying, nears)]

    bits = PRECISION + 4 + (bit_length(weight) if options.center else 0)

    def mixed(rows: Iterable[Sequence[int]]) -> Integers:
        return contrasts(rows, weights, options.center, bits)

    gram, noise = _row_products(moved, factors), [scaling.rounding[j] for j in varying]
    whole = [[x * divisor[1] for x in row] for row in mixed(zip(*mixed(gram)))]
    denominator = divisor[0] * common * common << 2 * bits
    kept = _audible(whole, denominator, noise)
    matrix = [[whole[i][j] for j in kept] for i in kept]
    spectrum = exact_spectrum(matrix, denominator, [max(noise)] * len(kept), request_for(options, 0.0), True)
    mixer = mixed([[int(i == j) for j in range(n)] for i in range(n)])
    mixtures = products(spectrum.axes, list(zip(*[mixer[i] for i in kept])))
    return scaling, with_axes(spectrum, _axes(mixtures, gram, moved, factors))
