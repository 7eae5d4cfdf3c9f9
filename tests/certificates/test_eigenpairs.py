"""`certify_eigenpairs` grades any symmetric matrix's pairs, each on its own."""

import math
import random
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purepca import PCA, certify, certify_eigenpairs
from tests.certificates.truth import real

PLUS_MINUS = [[3, 4], [4, -3]]
HILBERT = [[Fraction(1, i + j + 1) for j in range(9)] for i in range(9)]


def solved(matrix):
    values, vectors = mpmath.eigsy(mpmath.matrix([[real(x) for x in row] for row in matrix]))
    return list(values)[::-1], vectors.T.tolist()[::-1]


@settings(max_examples=100)
@given(st.integers(1, 5), st.sampled_from([1, 99]), st.sampled_from([0, 1e-9, 1e-3, 2]), st.integers(0, 9999))
def test_the_bounds_are_true_and_tight(size, most, blur, seed):
    rng, unit = random.Random(seed), [1, 2.0**-700, Fraction(10**200, 3)][seed % 3]
    lower = [[rng.randint(-most, most) * unit for _ in range(size)] for _ in range(size)]
    matrix = [[lower[max(i, j)][min(i, j)] for j in range(size)] for i in range(size)]
    with mpmath.workdps(90):
        values, axes = solved(matrix)
        kept, zero = rng.sample(range(size), rng.randint(1, size)), real(unit) / 10**70
        claimed = [float(values[i]) * (1 + blur * rng.random()) if abs(values[i]) > zero else 0 for i in kept]
        vectors = [[float(x) + blur * rng.uniform(-1, 1) for x in axes[i]] for i in kept]
        for value, vector, i, *graded in zip(claimed, vectors, kept, *certify_eigenpairs(matrix, claimed, vectors)):
            digits, angle, (low, high), group = graded
            truth = values[group[0]]
            assert real(low) - zero <= truth <= real(high) + zero and (high - low) * 10**15 <= abs(low)
            assert i in group or blur > 1e-9
            error = abs(value / truth - 1) if abs(truth) > zero else float(value != 0)
            assert (digits == 0 or error <= 10**-digits) and (digits == 15 or error > 10**-digits / 11)
            outside = [mpmath.fdot(axis, vector) for j, axis in enumerate(axes) if j not in group]
            sine = mpmath.norm(outside) / mpmath.norm(vector)
            assert min(sine - 1e-60, 1) <= angle <= 1.01 * sine + 1e-16


def test_a_wrong_pair_does_not_spoil_a_right_one():
    graded = certify_eigenpairs(PLUS_MINUS, [999, 5], [[1, -2], [2, 1]])
    assert graded.correct_digits == [0, 15] and max(graded.angles) < 1e-16
    graded = certify_eigenpairs(PLUS_MINUS, [math.nan, -5], [[math.inf, 0], [1, -2]])
    assert graded.correct_digits == [0, 15] and graded.angles[0] == 1 and graded.angles[1] < 1e-16


def test_swapped_vectors_and_a_pair_found_twice():
    swapped = certify_eigenpairs(PLUS_MINUS, [5, -5], [[1, -2], [2, 1]])
    assert swapped.correct_digits == [15, 15] and swapped.angles == [1, 1]
    assert certify_eigenpairs(PLUS_MINUS, [5, 5], [[2, 1]] * 2).correct_digits == [15, 0]


@pytest.mark.parametrize("step", [1, -1])
def test_values_that_round_to_the_same_float_are_told_apart_by_their_vectors(step):
    matrix = [[1, Fraction(1, 10**30)], [Fraction(1, 10**30), 1]]
    graded = certify_eigenpairs(matrix, [1.0, 1.0], [[1, 1], [1, -1]][::step])
    assert graded.correct_digits == [15, 15] and max(graded.angles) < 1e-16


def test_numpy_loses_the_small_eigenvalues_of_a_hilbert_matrix():
    values, vectors = np.linalg.eigh(np.array(HILBERT, float))
    graded = certify_eigenpairs(HILBERT, values, vectors.T)
    assert graded.correct_digits[0] < 9 < 14 <= graded.correct_digits[-1] and graded.groups[0] == range(8, 9)


@pytest.mark.parametrize("kind", [lambda x: x, lambda x: Decimal(str(x))], ids=["mpf", "Decimal"])
def test_more_digits_than_a_float_has(kind):
    matrix = [[-x for x in row] for row in HILBERT]
    with mpmath.workdps(80):
        values, vectors = solved(matrix)
        graded = certify_eigenpairs(matrix, list(map(kind, values)), [list(map(kind, v)) for v in vectors], digits=60)
    assert graded.correct_digits == [60] * 9 and max(graded.angles) < 1e-60


def test_the_zeros_of_a_product_of_long_numbers():
    rng = random.Random(0)
    factor = np.array([[rng.getrandbits(60) for _ in range(20)] for _ in range(30)], dtype=object)
    assert certify_eigenpairs((factor @ factor.T).tolist(), [0], [[1] * 30]).values == [(0, 0)]


def test_zeros_and_ties():
    graded = certify_eigenpairs([[0, 1, 0], [1, 0, 0], [0, 0, 0]], [0, 1], [[0, 0, 1], [1, 1, 0]])
    assert graded.correct_digits == [15, 15] and graded.values[0] == (0, 0)
    for value in 0, -2:
        graded = certify_eigenpairs(pd.DataFrame(value * np.eye(3)), [value], [[1, 2, 3]])
        assert graded.correct_digits == [15] and graded.groups == [range(3)] and graded.angles[0] < 1e-16


@pytest.mark.parametrize(
    "arguments, message",
    [
        (([[1, 2], [3, 4]], [1], [[1, 0]]), "not symmetric"),
        (([[1, 2]], [1], [[1, 0]]), "square"),
        ((PLUS_MINUS, [5], [[2], [1]]), "transpose"),
        ((PLUS_MINUS, [], []), "from 1 to 2 values"),
        ((PLUS_MINUS, 5, [[2, 1]]), "values must be a list"),
        ((PLUS_MINUS, [5], [2, 1]), "each vector must be a list"),
        ((PLUS_MINUS, [5j], [[2, 1]]), "real numbers"),
        ((PLUS_MINUS, [5], [[2, 1]], 0), "digits must be"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        certify_eigenpairs(*arguments)


@pytest.mark.parametrize("matrix", [[[4, 1], [1, 3]], [[1, 1], [1, 1]], [[2]]])
@pytest.mark.parametrize("n_samples", [None, 2, 50])
@pytest.mark.parametrize("scale", [None, "standard"])
def test_a_covariance_fit_given_its_matrix_is_sent_here(matrix, n_samples, scale):
    model = PCA(scale=scale).fit_covariance(matrix, n_samples)
    for same in model, PCA.from_json(model.to_json()):
        with pytest.raises(ValueError, match="certify_eigenpairs"):
            certify(same, np.array(matrix))


def test_rows_are_not_taken_for_a_matrix():
    for rows in [[4, 1], [1, 3]], [[1, -1], [-1, 1]], [[1], [3]]:
        assert certify(PCA(ddof=0).fit(rows), rows)
    assert certify(PCA(center=False).fit([[2]], sample_weight=[2]), [[2]], sample_weight=[2])


def test_mpmaths_matrices_and_frames_are_taken_as_they_come():
    matrix = [[4, 1], [1, 3]]
    with mpmath.workdps(40):
        values, columns = mpmath.eigsy(mpmath.matrix(matrix))
    assert certify_eigenpairs(mpmath.matrix(matrix), values, columns.T, 30).correct_digits == [30, 30]
    values, columns = np.linalg.eigh(matrix)
    assert max(certify_eigenpairs(pd.DataFrame(matrix), pd.Series(values), pd.DataFrame(columns.T)).angles) < 1e-15
