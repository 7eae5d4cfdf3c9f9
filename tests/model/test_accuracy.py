"""The promise: twelve digits in every variance that is not null."""

import math
import random

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import decomposition

from purepca import PCA, Moments
from tests.datasets import CASES, correlated, hard_tables, kahan, sample
from tests.oracle import correct_digits, reference

HARD = hard_tables()
SOLVERS = ["auto", "jacobi", "power", "rayleigh"]


def assert_right(model, truth):
    assert 10 ** -correct_digits(model, truth) <= model.error_bound_ <= 1e-12
    axes = np.array(model.components_)
    assert np.linalg.norm(axes @ axes.T - np.eye(len(axes))) <= 50 * axes.shape[1] * 2.0**-52
    for deviation, axis in zip(model.standard_deviations_, axes):
        if deviation:
            gaps = sorted((abs(v / mpmath.mpf(deviation) ** 2 - 1), i) for i, v in enumerate(truth.variances))
            true_axis = np.array(truth.axes[gaps[0][1]], dtype=float)
            gap = min(1, gaps[1][0]) if len(gaps) > 1 else 1
            assert np.linalg.norm(axis - true_axis * (axis @ true_axis)) * gap <= 1e-12


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("case", CASES["tables"], ids=lambda case: case["name"])
def test_stored_cases(case, solver):
    for rows in case["rows"], case["rows"][::-1]:
        model = PCA(scale=case["scale"], solver=solver, whiten=True).fit(rows)
        deviations = [float(mpmath.sqrt(mpmath.mpf(variance))) for variance in case["variances"]]
        assert model.standard_deviations_ == pytest.approx(deviations, rel=5e-13, abs=0)
        assert model.explained_variance_ == pytest.approx(list(map(float, case["variances"])), rel=1e-12, abs=0)
        assert model.explained_variance_ratio_ == pytest.approx(case["shares"], rel=1e-12, abs=0)
        assert model.rank_ == np.count_nonzero(deviations)
        for found, expected in zip(model.components_, case["components"]):
            assert expected is None or found == pytest.approx(expected, abs=1e-10)
        whitened = np.var(model.transform(rows), axis=0, ddof=1)
        assert whitened == pytest.approx([float(x > 0) for x in deviations], rel=1e-6, abs=0)


@pytest.mark.parametrize(
    "options", [{}, {"scale": "standard"}, {"scale": "minmax", "center": False, "ddof": 0}], ids=str
)
@pytest.mark.parametrize("name", HARD)
def test_hard_tables(name, options):
    rows = HARD[name]
    truth = reference(rows, **options)
    for solver in SOLVERS:
        assert_right(PCA(solver=solver, **options).fit(rows), truth)
    assert_right(PCA(2, **options).fit(rows), truth)
    assert_right(PCA(**options).fit_moments(sum(Moments(rows[i::3]) for i in (2, 0, 1))), truth)


@st.composite
def awkward_tables(draw):
    n, d = draw(st.integers(2, 14)), draw(st.integers(1, 7))
    noise = 10.0 ** -draw(st.integers(0, 18))
    rows = correlated(n, d, draw(st.integers(0, 10**6)), noise, decades=0, factors=draw(st.integers(1, 4)))
    columns = []
    for column in zip(*rows):
        change = draw(
            st.sampled_from([float, float, float, round, lambda x: 0.1, lambda x: 10.0 ** -(x * x * 9 % 300)])
        )
        offset, unit = draw(st.sampled_from([0, 0, 1e3, 1e9])), 10.0 ** draw(st.integers(-12, 12))
        columns.append([(change(x) + offset) * unit for x in column])
    return list(zip(*columns))


@settings(max_examples=250)
@given(
    awkward_tables(),
    st.booleans(),
    st.sampled_from([None, "standard", "minmax"]),
    st.sampled_from(SOLVERS),
    st.booleans(),
)
def test_hunt_for_a_counterexample(rows, center, scale, solver, weighted):
    if len(set(rows)) > 1:
        weights = [1 + i % 3 / 7 for i in range(len(rows))] if weighted else None
        model = PCA(center=center, scale=scale, solver=solver).fit(rows, sample_weight=weights)
        assert_right(model, reference(rows, center, scale, weights=weights, digits=700))


def test_kahan_hidden_among_graded_columns():
    extra = correlated(60, 8, decades=0)
    rows = [row + [x * 0.1 ** (5 + j) for j, x in enumerate(more)] for row, more in zip(kahan(30), extra)]
    assert_right(PCA().fit(rows), reference(rows))


def test_columns_at_both_ends_of_the_float_range():
    rows = [[a * 1e250, b, c * 1e-250] for a, b, c in correlated(20, 3, decades=0)]
    model = PCA(whiten=True).fit(rows)
    assert_right(model, reference(rows, digits=1200))
    assert model.rank_ == 3 and "e+500" in model.summary()


@pytest.mark.parametrize("solver", ["auto", "power", "rayleigh"])
@pytest.mark.parametrize("shape", [(200, 40), (40, 200)])
@pytest.mark.parametrize("noise", [0.5, 1e-3, 1e-8, 0])
def test_a_few_components_of_many(shape, noise, solver):
    rows = [[7.0] + row for row in correlated(*shape, noise=noise, decades=0)]
    model, peer = PCA(3, solver=solver).fit(rows), decomposition.PCA(3, svd_solver="full").fit(rows)
    assert model.rank_ == (min(shape[0] - 1, shape[1]) if noise else 5)
    assert np.allclose(model.components_, peer.components_, rtol=0, atol=1e-11)
    for name in "explained_variance_", "explained_variance_ratio_", "noise_variance_":
        assert getattr(model, name) == pytest.approx(getattr(peer, name), rel=1e-12, abs=0)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("unit", [1e4, 1e9, 1e13])
def test_wide_with_huge_columns_in_proportion(unit, solver):
    rows = [[row[0] * unit, row[0] * unit * 3] + row[1:] for row in correlated(4, 9, decades=0)]
    assert_right(PCA(solver=solver).fit(rows), reference(rows))


@pytest.mark.parametrize("solver", SOLVERS)
def test_wide_with_repeated_columns(solver):
    rows = [row * 5 for row in correlated(12, 3)]
    assert_right(PCA(solver=solver).fit(rows), reference(rows))


def test_a_few_components_with_a_repeated_top_variance():
    half = correlated(40, 25, decades=0, factors=1)
    half += [[-x for x in row] for row in half]
    rows = [row + [0.0] * 25 for row in half] + [[0.0] * 25 + row for row in half]
    expected = decomposition.PCA(3, svd_solver="full").fit(rows).explained_variance_
    assert PCA(3).fit(rows).explained_variance_ == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize("solver", SOLVERS)
def test_wide_with_variances_far_apart(solver):
    rows, weights = [[10**25 + 10, 10672941.9], [10**25 - 2, 113631583.1]], [5e-27, 5.0]
    model = PCA(center=False, solver=solver).fit(rows, sample_weight=weights)
    assert_right(model, reference(rows, center=False, weights=weights))


def test_a_tiny_variance_beside_huge_columns_that_depend_exactly():
    rng = random.Random(0)
    for _ in range(12):
        draws = [(rng.gauss(0, 1), rng.gauss(0, 1), rng.gauss(0, 1)) for _ in range(9)]
        cells = [(round(a * 99) + 0.5, round(b * 99) + 0.5, c) for a, b, c in draws]
        rows = [[a * 2.0**400, (3 * a + b) * 2.0**200, b * 2.0**300, c * 1e-100] for a, b, c in cells]
        assert_right(PCA().fit(rows), reference(rows, digits=700))


def test_a_long_collinear_table():
    rows = correlated(2300, 4, noise=1e-9, factors=2)
    assert_right(PCA().fit(rows), reference(rows))


def test_scores_are_uncorrelated_across_units():
    scores = PCA(whiten=True).fit_transform(correlated(200, 14, decades=12))
    assert np.allclose(np.cov(scores, rowvar=False), np.eye(14), rtol=0, atol=1e-11)


@pytest.mark.parametrize("name", ["iris", "wine", "digits"])
def test_agrees_with_scikit_learn(name):
    rows = sample(name)
    model, peer = PCA().fit(rows), decomposition.PCA(svd_solver="full").fit(rows)
    k = model.rank_
    assert k == np.linalg.matrix_rank(rows - peer.mean_)
    for attribute in "explained_variance_", "explained_variance_ratio_", "singular_values_", "mean_":
        assert getattr(model, attribute)[:k] == pytest.approx(getattr(peer, attribute)[:k], rel=1e-11, abs=0)
    assert np.allclose(model.components_[:k], peer.components_[:k], rtol=0, atol=1e-10)
    assert np.allclose(model.transform(rows), peer.transform(rows), rtol=0, atol=1e-9)


@pytest.mark.parametrize("solver", SOLVERS)
def test_worked_example(solver):
    example = CASES["worked_example"]
    rows = list(zip(*example["X"]))
    model = PCA(center=False, ddof=0, solver=solver).fit(rows)
    assert model.explained_variance_ == pytest.approx(example["C_Y_diagonal"], abs=2e-6)
    assert np.allclose(model.get_covariance(), example["C_X"], rtol=0, atol=2e-6)
    for found, expected in zip(np.transpose(model.transform(rows)), example["Y"]):
        assert found * math.copysign(1, found @ expected) == pytest.approx(expected, abs=2e-6)


def test_what_not_centring_does_to_the_worked_example():
    rows = np.transpose(CASES["worked_example"]["X"])
    uncentred, centred = PCA(center=False).fit(rows), PCA().fit(rows)
    others = [centred.mean_ / np.linalg.norm(centred.mean_), centred.components_[0]]
    assert np.degrees(np.arccos(abs(np.dot(others, uncentred.components_[0])))) == pytest.approx([3.5, 43.9], abs=0.05)
    assert abs(np.corrcoef(uncentred.transform(rows), rowvar=False)[0, 1]) == pytest.approx(0.77, abs=0.005)


@pytest.mark.parametrize("solver", SOLVERS)
def test_agrees_with_r(solver):
    arrests = CASES["usarrests"]
    model = PCA(scale="standard", solver=solver).fit(arrests["rows"])
    assert model.standard_deviations_ == pytest.approx(arrests["standard_deviations"], rel=1e-13, abs=0)
    for found, expected in zip(np.array(model.components_), arrests["components"]):
        assert found * math.copysign(1, found @ expected) == pytest.approx(expected, abs=1e-12)
    uncentred = PCA(scale="standard", center=False, solver=solver).fit(arrests["rows"])
    assert uncentred.standard_deviations_ == pytest.approx(
        [1.93722071868987, 0.390977528140624, 0.240677538943572, 0.190753196082889], rel=1e-13
    )  # prcomp(center=FALSE, scale.=TRUE)
