"""PCA by the textbook, in exact fractions and mpmath. It shares no code with the library."""

from fractions import Fraction
from types import SimpleNamespace

import mpmath


def reference(rows, center=True, scale=None, ddof=1, weights=None, digits=130):
    """All d variances, largest first, with their axes, and the spread that one ulp of the inputs has along each."""
    weights = [Fraction(w) for w in weights or [1] * len(rows)]
    cells = [[x for x, w in zip(column, weights) if w] for column in zip(*rows)]
    columns = [list(map(Fraction, column)) for column in cells]
    rounded = [any(isinstance(x, float) and (x % 1 or abs(x) > 2**53) for x in column) for column in cells]
    weights = [w for w in weights if w]
    total = sum(weights)

    def moment(a, b):
        return sum(w * x * y for w, x, y in zip(weights, a, b)) / (total - Fraction(ddof))

    origins = [
        sum(w * x for w, x in zip(weights, column)) / total if center else min(column) if scale == "minmax" else 0
        for column in columns
    ]
    moved = [[x - origin for x in column] for column, origin in zip(columns, origins)]
    for j, column in enumerate(columns):  # constant up to rounding
        mean = sum(w * x for w, x in zip(weights, column)) / total
        centred = [x - mean for x in column]
        if (center or scale == "minmax") and rounded[j] and moment(centred, centred) * 4**51 <= moment(column, column):
            moved[j] = [0] * len(column)
    span = range(len(columns))
    with mpmath.workdps(digits):

        def real(x):
            return mpmath.mpf(x.numerator) / x.denominator

        widths = {
            None: lambda column: 1,
            "standard": lambda column: mpmath.sqrt(real(moment(column, column))),
            "minmax": lambda column: real(max(column) - min(column)),
        }
        scales = [widths[scale](column) or 1 for column in moved]
        covariance = mpmath.matrix(len(columns))
        for i in span:
            for j in range(i + 1):
                covariance[i, j] = covariance[j, i] = real(moment(moved[i], moved[j])) / scales[i] / scales[j]
        values, vectors = mpmath.eigsy(covariance)
        order = sorted(span, key=lambda i: -values[i])
        axes = [[vectors[j, i] for j in span] for i in order]
        ulps = [
            mpmath.sqrt(real(moment(c, c))) * 2**-52 / s if any(m) and r else 0
            for c, m, s, r in zip(columns, moved, scales, rounded)
        ]
        return SimpleNamespace(
            variances=[values[i] for i in order],
            axes=axes,
            ulps=[mpmath.norm([x * ulp for x, ulp in zip(axis, ulps)]) for axis in axes],
            origins=[real(Fraction(origin)) for origin in origins],
            scales=scales,
            zero=values[order[0]] * mpmath.mpf(10) ** (15 - digits),
        )


def correct_digits(model, truth):
    """The digits in the worst variance. Only a true variance within 10 ulps of rounding may be reported as null."""
    reported = [mpmath.mpf(x) ** 2 for x in model.standard_deviations_ if x]
    worst = mpmath.mpf(10) ** -16
    for variance, ulp in zip(truth.variances, truth.ulps):
        error = abs(reported[0] / variance - 1) if reported and variance > truth.zero else 1
        if error < 1e-3:
            reported.pop(0)
            worst = max(worst, error)
        elif variance > truth.zero and variance > (10 * ulp) ** 2 and (reported or not all(model.standard_deviations_)):
            return 0.0
    return 0.0 if reported else float(-mpmath.log10(worst))
