"""Choosing k, missing values, fitting from a matrix, and the summary."""

import math
import random

import numpy as np
import pandas as pd
import pytest
from scipy import linalg
from sklearn import decomposition

from purepca import PCA
from purepca.numerics import selection
from tests.datasets import CASES, correlated, sample

WINE = sample("wine")
TABLES = {case["name"]: case["rows"] for case in CASES["tables"]}


@pytest.mark.parametrize("share", [0.1, 0.5, 0.8, 0.95, 0.999])
def test_a_share_keeps_the_fewest_that_reach_it(share):
    reached = np.cumsum(np.linalg.eigvalsh(np.corrcoef(WINE, rowvar=False))[::-1]) / 13
    assert PCA(share, scale="standard").fit(WINE).n_components_ == np.argmax(reached >= share) + 1


def test_a_share_that_is_met_exactly():
    assert [PCA(share).fit(TABLES["exact_share"]).n_components_ for share in (0.9, 0.9000001)] == [1, 2]


def test_kaiser():
    rows = [row + [1.0] * 9 for row in WINE]
    above_one = sum(np.linalg.eigvalsh(np.corrcoef(WINE, rowvar=False)) > 1)
    assert PCA("kaiser", scale="standard").fit(rows).n_components_ == above_one


@pytest.mark.parametrize("shape", [(300, 30), (25, 60)])
@pytest.mark.parametrize("factors", [2, 4])
def test_parallel_analysis_finds_the_factors(shape, factors):
    assert PCA("parallel", scale="standard").fit(correlated(*shape, factors=factors)).n_components_ == factors


@pytest.mark.parametrize(("n", "d"), [(150, 5), (6, 9)])
def test_parallel_analysis_draws_what_whole_tables_would_give(n, d):
    normal, rng = selection._normal_numbers(), np.random.default_rng(0)
    ours = [selection._shares_by_chance([1.0] * d, n - 1, normal) for _ in range(1500)]
    whole = [np.linalg.eigvalsh(np.corrcoef(rng.normal(size=(d, n))))[::-1][:5] for _ in range(1500)]
    assert np.quantile(ours, 0.95, axis=0) == pytest.approx(np.quantile(whole, 0.95, axis=0), rel=0.04)


@pytest.mark.parametrize("seed", range(12))
def test_mle_agrees_with_scikit_learn(seed):
    rows = correlated(30 + 5 * seed, 10, seed, noise=0.3 * (1 + seed), decades=0, factors=1 + seed % 5)
    assert PCA("mle").fit(rows).n_components_ == decomposition.PCA("mle").fit(rows).n_components_


@pytest.mark.parametrize("jitter", [0, 1e-12, 1e-6, 1e-2])
@pytest.mark.parametrize("deviations", [(9, 5, 1, 1, 1, 1), (9, 9, 1, 1, 1, 1, 1)], ids=str)
def test_mle_leaves_out_noise_that_ties(deviations, jitter):
    rows = linalg.hadamard(16)[:, 1 : 1 + len(deviations)] * deviations
    assert PCA("mle").fit(rows + jitter * np.random.default_rng(0).normal(size=rows.shape)).n_components_ == 2


def with_holes(rows, share=0.1):
    rng = random.Random(1)
    return [[None if rng.random() < share else x for x in row] for row in rows]


def test_dropping_rows():
    rows = with_holes(WINE, 0.02)
    whole = [row for row in rows if None not in row]
    model = PCA(3, missing="drop").fit(rows)
    assert model.explained_variance_ == pytest.approx(
        decomposition.PCA(3, svd_solver="full").fit(whole).explained_variance_
    )
    assert f"Dropped {len(rows) - len(whole)} rows" in model.summary()
    assert [math.isnan(scores[0]) for scores in model.transform(rows)] == [None in row for row in rows]


@pytest.mark.parametrize("solver", ["auto", "jacobi", "power", "rayleigh"])
def test_fitting_from_a_matrix(solver):
    covariance = pd.DataFrame(WINE, columns=list("abcdefghijklm")).cov()
    model, peer = PCA(4, solver=solver), decomposition.PCA(4, svd_solver="full").fit(WINE)
    model.fit_covariance(covariance, n_samples=178, mean=peer.mean_)
    assert np.allclose(model.transform(WINE), peer.transform(WINE), rtol=0, atol=1e-9)
    assert model.singular_values_ == pytest.approx(peer.singular_values_) and model.feature_names_in_[0] == "a"
    values = np.linalg.eigvalsh(np.corrcoef(WINE, rowvar=False))[::-1]
    assert PCA(scale="standard", solver=solver).fit_covariance(covariance).explained_variance_ == pytest.approx(values)


@pytest.mark.parametrize("rows", [TABLES["sum_column"], correlated(6, 30), sample("digits")[:200]])
def test_a_singular_matrix_has_null_components(rows):
    model = PCA().fit_covariance(np.cov(rows, rowvar=False))
    assert model.rank_ == np.linalg.matrix_rank(rows - np.mean(rows, axis=0))
    assert PCA.from_json(model.to_json()).summary() == model.summary()


@pytest.mark.parametrize(
    ("options", "matrix", "message"),
    [
        ({}, [[1, 2], [2, 1]], "negative eigenvalue"),
        ({}, [[1, 0.5], [0.2, 1]], "not symmetric"),
        ({}, [[0, 0], [0, 0]], "no variance"),
        ({"scale": "minmax"}, [[1]], "needs the rows"),
        ({"n_components": "mle"}, [[1]], "n_samples"),
        ({"n_components": 2}, [[1]], "too many"),
    ],
)
def test_bad_matrices(options, matrix, message):
    with pytest.raises(ValueError, match=message):
        PCA(**options).fit_covariance(matrix)


def test_the_summary_points_out_ties_and_a_dominant_column():
    assert "PC1 and PC2 tie" in PCA().fit(TABLES["tied"]).summary()
    assert "PC1 and PC2 tie" in PCA(1).fit(TABLES["tied"]).summary()
    assert "x12 dominates" in PCA().fit(WINE).summary()
    plain = PCA(scale="standard").fit(WINE).summary()
    assert " tie" not in plain and "dominates" not in plain and "36.2%" in plain


def test_names_stay_text():
    model = PCA().fit(pd.DataFrame(TABLES["offset"], columns=["<b>x</b>", "\x1b[2J"]))
    assert "\x1b" not in model.summary()
    assert "&lt;b&gt;x" in model._repr_html_() and "<b>" not in model._repr_html_()
    assert PCA()._repr_html_() is None
