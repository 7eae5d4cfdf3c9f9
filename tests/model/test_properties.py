"""What the mathematics says must happen when the data is changed."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purepca import PCA
from tests.datasets import correlated

tables = st.builds(correlated, st.integers(3, 25), st.integers(1, 7), st.integers(0, 10**6), decades=st.integers(0, 1))
scales = st.sampled_from([None, "standard", "minmax"])
solvers = st.sampled_from(["auto", "jacobi", "power", "rayleigh"])


def assert_alike(a, b, factor=1):
    assert np.multiply(a.explained_variance_, factor) == pytest.approx(b.explained_variance_, rel=1e-9, abs=0)
    assert np.allclose(a.components_[: a.rank_], b.components_[: b.rank_], rtol=0, atol=1e-8)


@given(tables, scales, solvers)
def test_a_shift_changes_only_the_mean(rows, scale, solver):
    assert_alike(PCA(scale=scale, solver=solver).fit(rows), PCA(scale=scale, solver=solver).fit(np.add(rows, 100)))


@given(tables, st.floats(1e-100, 1e100), solvers)
def test_a_common_unit_scales_the_variances(rows, unit, solver):
    assert_alike(PCA(solver=solver).fit(rows), PCA(solver=solver).fit(np.multiply(rows, unit)), unit * unit)


@given(tables, st.sampled_from(["standard", "minmax"]))
def test_scaling_removes_each_columns_unit(rows, scale):
    assert_alike(PCA(scale=scale).fit(rows), PCA(scale=scale).fit(rows * 1e7 ** np.arange(len(rows[0]))))


@given(tables, solvers)
def test_a_rotation_turns_the_axes_and_keeps_the_variances(rows, solver):
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(len(rows[0]),) * 2))[0]
    before, after = PCA(solver=solver).fit(rows), PCA(solver=solver).fit(rows @ turn)
    assert after.explained_variance_ == pytest.approx(before.explained_variance_, rel=1e-9, abs=0)
    assert abs(np.sum(before.components_ @ turn * after.components_, axis=1))[: before.rank_] == pytest.approx(1)


@given(tables, scales, solvers)
def test_row_order_changes_nothing(rows, scale, solver):
    shuffled = random.Random(0).sample(rows, len(rows))
    assert_alike(PCA(scale=scale, solver=solver).fit(rows), PCA(scale=scale, solver=solver).fit(shuffled))


@pytest.mark.parametrize("link", [1e-6, 1e-3, 0.5])
def test_row_order_changes_no_sign_when_entries_tie(link):
    pairs = [(a, b) for a, b in correlated(10, 2, decades=0) for a, b in ((a, b), (a, -b))]
    rows = [(a, b - link * a) for a, b in pairs]
    for seed in range(20):
        model = PCA(scale="standard").fit(random.Random(seed).sample(rows, len(rows)))
        assert np.sign(model.components_).tolist() == [[1, -1], [1, 1]]


@given(tables)
def test_column_order_reorders_the_entries(rows):
    before, after = PCA().fit(rows), PCA().fit(np.fliplr(rows))
    assert np.allclose(np.fliplr(before.components_)[: before.rank_], after.components_[: before.rank_], atol=1e-8)


@given(tables, scales, st.booleans(), st.booleans(), solvers)
def test_round_trip(rows, scale, center, whiten, solver):
    model = PCA(scale=scale, center=center, whiten=whiten, solver=solver)
    assert np.allclose(
        model.inverse_transform(model.fit_transform(rows)), rows, rtol=0, atol=1e-12 * np.abs(rows).max()
    )


@given(tables, scales, st.sampled_from([0, 1, 1.5]), solvers)
def test_scores_are_uncorrelated_and_conserve_the_variance(rows, scale, ddof, solver):
    model = PCA(scale=scale, ddof=ddof, solver=solver).fit(rows)
    scores, total = np.array(model.transform(rows)), sum(model.explained_variance_)
    assert np.allclose(scores.T @ scores / (len(rows) - ddof), np.diag(model.explained_variance_), atol=1e-12 * total)
    widths = {None: 1, "standard": np.std(rows, axis=0, ddof=ddof), "minmax": np.ptp(rows, axis=0)}[scale]
    assert total == pytest.approx(np.var(np.divide(rows, widths), axis=0, ddof=ddof).sum(), rel=1e-12, abs=0)


@given(tables, scales, st.booleans(), st.lists(st.integers(0, 3), min_size=25, max_size=25))
def test_a_weight_counts_repeats(rows, scale, center, counts):
    counts = [1, 2] + counts[: len(rows) - 2]
    weighted = PCA(scale=scale, center=center).fit(rows, sample_weight=counts)
    repeated = PCA(scale=scale, center=center).fit(np.repeat(rows, counts, axis=0))
    assert_alike(weighted, repeated)
    assert weighted.n_samples_ == sum(counts) and weighted.mean_ == pytest.approx(repeated.mean_)
