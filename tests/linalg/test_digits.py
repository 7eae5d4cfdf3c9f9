"""`eigenpairs(digits=)` against mpmath, which is given many more digits."""

import decimal
import random
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purepca.linalg import eigenpairs
from purepca.linalg.verified.fixed_point import FixedMatrix
from purepca.linalg.verified.rank import SHORT_PRIME
from tests.matrices import families


def hilbert(size):
    return [[Fraction(1, i + j + 1) for j in range(size)] for i in range(size)]


def exactly(x):
    x = Fraction(x)
    return mpmath.mpf(x.numerator) / x.denominator


def check(matrix, digits, k=None, solver="auto", spare=100, name=""):
    """An eigenvalue more than `spare` decades below the largest is taken to be 0."""
    values, vectors = eigenpairs(matrix, k, solver, digits=digits)
    assert len(values) == len(vectors) == (k or len(matrix)), name
    assert {type(x) for row in [values, *vectors] for x in row} == {Decimal}, name
    with mpmath.workdps(2 * digits + spare + 20):
        expected, axes = mpmath.eigsy(mpmath.matrix([[*map(exactly, row)] for row in matrix]))
        floor, error = max(map(abs, expected)) * mpmath.mpf(10) ** -spare, mpmath.mpf(10) ** -digits
        expected = [x if abs(x) > floor else 0 for x in expected]
        found = mpmath.matrix([[*map(exactly, vector)] for vector in vectors])
        for value, truth, along in zip(values, expected[::-1], (found * axes).tolist()):
            assert abs(exactly(value) - truth) <= error * abs(truth), name
            astray = [x for x, other in zip(along, expected) if abs(other - truth) > error * abs(truth)]
            assert mpmath.norm(astray) <= error, name
        assert mpmath.norm(found * found.T - mpmath.eye(len(values)), mpmath.inf) <= error, name
    assert all(Fraction(max(vector)) + Fraction(min(vector)) >= -Fraction(1, 10**digits) for vector in vectors), name
    return values, vectors


@pytest.mark.parametrize(("size", "digits"), [(1, 5), (2, 1), (3, 1000), (12, 50), (20, 15)])
def test_hilbert(size, digits):
    check(hilbert(size), digits)


@pytest.mark.parametrize("solver", ["jacobi", "power", "rayleigh"])
def test_any_solver_may_propose(solver):
    check(hilbert(8), 30, 3, solver)


@pytest.mark.parametrize("size", [2, 6])
def test_families(size):
    for name, matrix in families(size).items():
        check(matrix, 30, name=name)


def test_close_values_get_vectors_of_full_accuracy():
    third, gap = Fraction(1, 3), Fraction(1, 10**25)
    check([[third + 2 * gap, gap, 0], [gap, third, 3 * gap], [0, 3 * gap, third - gap]], 30)
    check([[abs(i - 10) if i == j else int(abs(i - j) == 1) for j in range(21)] for i in range(21)], 20)  # Wilkinson's


@pytest.mark.parametrize("scale", [1, Fraction(3**9000, 2**14000)])
def test_ties_at_thousands_of_digits(scale):
    matrix = [[scale * ((i == j) + (i + 1) * (j + 1)) for j in range(3)] for i in range(3)]
    values, _ = eigenpairs(matrix, digits=4000)
    assert all(abs(Fraction(x) / (scale * y) - 1) * 10**4000 < 1 for x, y in zip(values, [15, 1, 1]))


def test_a_value_far_below_the_range_of_floats():
    check([[1, 1, 2], [1, 1 + Fraction(1, 10**700), 2], [2, 2, Decimal("-1e400")]], 20, spare=1200)


def test_repeated_rows_and_a_determinant_that_the_rank_tests_prime_divides():
    check([[2, 2, 0, 1], [2, 2, 0, 1], [0, 0, 0, 0], [1, 1, 0, -3]], 20)
    check([[1, 1], [1, 1 + SHORT_PRIME]], 20)


def test_decimals_count_as_written_and_floats_as_stored():
    assert eigenpairs([[Decimal("0.1"), Decimal("0.3")], [Decimal("0.3"), Decimal("0.9")]], digits=40)[0] == [1, 0]
    assert check([[0.1, 0.3], [0.3, 0.9]], 40)[0][1] != 0


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.fractions(-9, 9, max_denominator=7), min_size=12, max_size=12), st.integers(1, 40))
def test_singular_and_indefinite_matrices(entries, digits):
    rows = [entries[i : i + 3] for i in range(0, 12, 3)]
    check([[x[0] * y[0] + x[1] * y[1] - x[2] * y[2] for y in rows] for x in rows], digits)


def test_the_callers_decimal_context_does_not_matter():
    expected = eigenpairs(hilbert(3), digits=40)
    with decimal.localcontext(decimal.Context(3, decimal.ROUND_UP, traps=[decimal.Inexact])):
        assert eigenpairs(hilbert(3), digits=40) == expected


@pytest.mark.parametrize("digits", [0, -1, 2.5, "50", True, 10**6])
def test_bad_digits(digits):
    with pytest.raises(ValueError, match="digits must be a whole number from 1 to"):
        eigenpairs([[1]], digits=digits)


@pytest.mark.parametrize("decades", [9, 35, 70])
@pytest.mark.parametrize("signs", [(1, 1), (1, -1)])
def test_a_dense_matrix_whose_values_span_many_floats(decades, signs):
    """Orthogonal rows of one length give it tied values too."""
    axes = [[(-1) ** bin(i & j).count("1") for j in range(8)] for i in range(8)]
    values = [signs[i % 2] * Fraction(10) ** (-decades * power) for i, power in enumerate([0, 1, 1, 2, 3, 3, 4, 5])]
    matrix = [[sum(x * v[i] * v[j] for x, v in zip(values, axes)) for j in range(8)] for i in range(8)]
    check(matrix, 25, spare=6 * decades)


@pytest.mark.parametrize("seed", range(12))
def test_tiny_values_of_one_size_far_below_a_large_one(seed):
    rng = random.Random(seed)
    rows = [[rng.randint(1, 9) * Fraction(10) ** (-7 * j) for j in range(4)] for _ in range(4)]
    values = [-1, Fraction(-1, 10**90), Fraction(-1, 10**90), Fraction(1, 10**20)]
    check([[sum(x * v[i] * v[j] for x, v in zip(values, rows)) for j in range(4)] for i in range(4)], 5, spare=200)


def test_the_congruence_is_exact_however_many_last_bits_are_zero():
    rng = random.Random(0)
    rows = [[rng.randint(-99, 99) << 7 * (i * i % 11) for _ in range(20)] for i in range(19)] + [[0] * 20]
    entries = [[i * j - 50 for j in range(20)] for i in range(20)]
    matrix, v = FixedMatrix(entries, extra=100), np.array(rows, object)
    for found, whole in zip(matrix.congruence(rows), (v @ np.array(entries, object) @ v.T, v @ v.T >> matrix.bits)):
        assert found == [list(row[: i + 1]) for i, row in enumerate(whole)]


def test_a_long_double_keeps_its_digits():
    third = np.longdouble(1) / 3
    value = eigenpairs(np.array([[third]]), digits=30)[0][0]
    assert abs(Fraction(value) / Fraction(*third.as_integer_ratio()) - 1) < 1e-30
