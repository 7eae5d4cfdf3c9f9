"""`eigenpairs(digits=)` beside `mpmath.eigsy`, which proves nothing, and loses digits of small eigenvalues."""

from fractions import Fraction
from functools import partial

import mpmath

from purepca.linalg import eigenpairs
from tests.benchmarks.timing import best_times, duration, markdown, speedup
from tests.matrices import families


def _eigsy(matrix, digits):
    with mpmath.workdps(digits):
        mpmath.eigsy(mpmath.matrix([[mpmath.mpf(x.numerator) / x.denominator for x in row] for row in matrix]))


def any_digits():
    def exactly(size, name):
        return [[Fraction(x) for x in row] for row in families(size)[name]]

    hilbert = [[Fraction(1, i + j + 1) for j in range(40)] for i in range(40)]
    jobs = [
        ("random, 40 × 40", exactly(40, "random"), 50, 50),
        ("eigenvalues over 16 decades, 40 × 40", exactly(40, "geometric"), 50, 50),
        ("Hilbert, 40 × 40, whose least eigenvalues mpmath gets wrong", hilbert, 50, 50),
        ("the same, with the 110 digits that mpmath needs", hilbert, 50, 110),
        ("random, 10 × 10", exactly(10, "random"), 1000, 1000),
    ]
    rows = []
    for name, matrix, digits, working in jobs:
        ours, theirs = best_times(partial(eigenpairs, matrix, digits=digits), partial(_eigsy, matrix, working))
        rows.append([name, f"{digits:,}", duration(ours), duration(theirs), speedup(ours, theirs)])
    return markdown(["`eigenpairs`", "digits", "purepca", "`mpmath.eigsy`", "speed"], rows)
