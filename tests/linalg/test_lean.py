"""The solver for boards, on this host's floats. tests/embedding runs it on theirs."""

import random

import mpmath
import pytest

from purepca.linalg.compact import PackedRows
from purepca.linalg.verified.lean import lean_pairs


def gram(count, size, bits):
    """Of some random rows, whose column j is j × bits longer than the first."""
    noise = random.Random(size)
    columns = [[noise.randint(-999, 999) << bits * j for _ in range(count)] for j in range(size)]
    return [[sum(x * y for x, y in zip(a, b)) for b in columns] for a in columns]


MATRICES = {
    "one entry": (1, [[7]]),
    "plain": (7, gram(9, 7, 0)),
    "graded": (6, gram(9, 6, 30)),
    "singular": (3, gram(3, 7, 0)),
    "graded and singular": (3, gram(3, 5, 20)),
    "nearly singular": (5, [[(x << 90) + (i == j) for j, x in enumerate(row)] for i, row in enumerate(gram(2, 5, 0))]),
    "tied": (6, [[3 + (i == j) for j in range(6)] for i in range(6)]),
    "singular modulo the first prime": (2, [[32749, 0], [0, 1 << 90]]),
}


@pytest.mark.parametrize("name", MATRICES)
def test_every_variance_is_within_the_proved_error(name):
    rank, matrix = MATRICES[name]
    deviations, vectors, error = lean_pairs(PackedRows(row[: i + 1] for i, row in enumerate(matrix)), 3, 1e-14)
    assert len(deviations) == rank and error <= 1e-14
    with mpmath.workdps(200):
        a = mpmath.matrix(matrix) / 3
        values = sorted(mpmath.eigsy(a, eigvals_only=True), reverse=True)
        for deviation, value, vector in zip(deviations, values, map(mpmath.matrix, vectors)):
            assert abs(mpmath.mpf(deviation) ** 2 / value - 1) <= error + 4 * 2**-52
            assert mpmath.norm(a * vector - value * vector) <= 1e-13 * values[0] * mpmath.norm(vector)


def test_it_declines_what_floats_cannot_span():
    assert lean_pairs([[1], [1, 2], [1, 1, 1 << 5000]], 1, 1e-14) is None


def test_packed_rows_keep_every_size_and_sign():
    rows = [[0], [-128, 127], [128, -129], [-(1 << 3000), 5, 1 << 63]]
    assert list(PackedRows(rows)) == rows and PackedRows(rows)[2] == rows[2]
