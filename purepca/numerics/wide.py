"""A table with no more rows than columns. Its covariance YᵀY has the eigenvalues of the far smaller Y Yᵀ, and zeros.

The rows of Y are Helmert's contrasts: each row less the mean of those before it, weighted so that their outer products
add up to the scatter. There is one fewer than there are rows, so centring leaves no zero to be split off.
An eigenvector u of Y Yᵀ gives the axis Yᵀu. It costs 1.5 n²d multiplications.

Source: West, Updating mean and variance estimates: an improved method (1979), for the weights.

Proofs: gram_eigenpairs.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from ..linalg.integers import Integers, shift
from ..linalg.primitives import PRECISION, bit_length, dot, isqrt
from ..linalg.products import products
from ..linalg.vectors import mirrored
from .spectrum import Request, Spectrum, exact_spectrum, with_axes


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


def wide_spectrum(
    columns: Integers, weights: Sequence[int], center: bool, divisor: Sequence[int], noise: float, request: Request
) -> Spectrum:
    """Of Σ w z zᵀ over a ratio, where z is a row of the columns, less their mean if they are to be centred."""
    n, rows = len(weights), list(zip(*columns))
    bits = PRECISION + 4 + (bit_length(sum(weights)) if center else 0)
    lower: Any = products(rows, rows, True)
    gram: Any = mirrored(lower)
    matrix = contrasts(zip(*contrasts(gram, weights, center, bits)), weights, center, bits)
    matrix = [[x * divisor[1] for x in row] for row in matrix]
    spectrum = exact_spectrum(matrix, divisor[0] << 2 * bits, [noise] * len(matrix), request, True)
    mixer = contrasts([[int(i == j) for j in range(n)] for i in range(n)], weights, center, bits)
    mixtures = products(spectrum.axes, list(zip(*mixer)))
    # The last product is most of the work, so each mixture of rows keeps only the bits that can reach its axis.
    reach = bit_length(n * sum([row[i] for i, row in enumerate(gram)]))
    cuts = [
        (bit_length(dot(u, image)) - reach) // 2 - PRECISION - 2 for u, image in zip(mixtures, products(mixtures, gram))
    ]
    return with_axes(spectrum, products([[shift(x, -cut) for x in u] for u, cut in zip(mixtures, cuts)], columns))
