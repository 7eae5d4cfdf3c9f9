"""`eigenpairs(digits=)` beside `mpmath.eigsy`, which is given only the digits asked for and proves none of them."""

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

    jobs = [
        ("random, 40 × 40", exactly(40, "random"), 50),
        ("eigenvalues over 16 decades, 40 × 40", exactly(40, "geometric"), 50),
        ("Hilbert, 40 × 40", [[Fraction(1, i + j + 1) for j in range(40)] for i in range(40)], 50),
        ("random, 10 × 10", exactly(10, "random"), 1000),
    ]
    rows = []
    for name, matrix, digits in jobs:
        ours, theirs = best_times(partial(eigenpairs, matrix, digits=digits), partial(_eigsy, matrix, digits))
        rows.append([name, f"{digits:,}", duration(ours), duration(theirs), speedup(ours, theirs)])
    return markdown(["`eigenpairs`", "digits", "purepca", "`mpmath.eigsy`", "speed"], rows)
