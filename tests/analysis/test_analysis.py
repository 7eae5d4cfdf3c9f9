import json

import numpy as np
import pytest
from scipy import stats

from purepca import PCA
from purepca.analysis import contributions, control_limits, correlations, outliers, varimax
from purepca.analysis.distributions import beta_quantile, chi_squared_quantile
from tests.datasets import ROOT, correlated, sample

WINE = sample("wine")
VARIMAX = json.loads((ROOT / "tests/data/varimax.json").read_text(encoding="utf-8"))["cases"]


@pytest.mark.parametrize("scale", [None, "standard", "minmax"])
def test_correlations_and_contributions(scale):
    model = PCA(3, scale=scale).fit(WINE)
    expected = np.corrcoef(model.transform(WINE), WINE, rowvar=False)[:3, 3:]
    assert np.allclose(correlations(model), expected, rtol=0, atol=1e-12)
    squares = np.square(expected * np.std(WINE, axis=0) / model.scale_)
    assert np.allclose(contributions(model), squares / squares.sum(axis=1, keepdims=True), rtol=0, atol=1e-12)


@pytest.mark.parametrize("case", VARIMAX, ids=lambda case: f"{case['data']}-{case['normalize']}")
def test_varimax_agrees_with_r(case):
    model = PCA(len(case["loadings"]), scale="standard").fit(sample(case["data"]))
    result = varimax(model, case["normalize"])
    expected = sorted(np.array(case["loadings"]), key=lambda row: -row @ row)
    assert np.allclose(result.loadings, [row * np.sign(max(row, key=abs)) for row in expected], rtol=0, atol=1e-6)
    assert np.allclose(np.array(result.rotation) @ model.loadings_, result.loadings)
    assert sum(result.variances) == pytest.approx(sum(model.explained_variance_))


def test_varimax_leaves_a_minimum_and_bears_constant_columns():
    model = PCA(scale="standard").fit([row[:2] + [1.0] for row in WINE])
    assert np.sort(np.abs(varimax(model).loadings)[:2])[:, -1] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("level", [1e-3, 0.5, 0.95, 0.999999])
def test_quantiles(level):
    for freedom in 1, 1.7, 30, 2400:
        assert chi_squared_quantile(level, freedom) == pytest.approx(stats.chi2.ppf(level, freedom), rel=1e-6)
    for a, b in (0.5, 0.5), (1, 20), (30, 0.5), (2.5, 5e5), (1000, 1000):
        assert beta_quantile(level, a, b) == pytest.approx(stats.beta.ppf(level, a, b), rel=1e-3 if b > 1e5 else 1e-6)


def test_the_two_statistics():
    model = PCA(4, scale="standard", whiten=True).fit(WINE)
    z = stats.zscore(WINE, ddof=1)
    u, s, _ = np.linalg.svd(z, full_matrices=False)
    assert model.hotelling_t2(WINE) == pytest.approx(177 * np.sum(u[:, :4] ** 2, axis=1))
    assert model.reconstruction_error(WINE) == pytest.approx(np.sum((u * s)[:, 4:] ** 2, axis=1))


@pytest.mark.parametrize("rows", [WINE, correlated(100, 40, decades=0)], ids=["all solved", "only the top solved"])
def test_limits_follow_their_definitions(rows):
    n, k = len(rows), 3
    model, rest = PCA(k).fit(rows), np.linalg.eigvalsh(np.cov(rows, rowvar=False))[:-k]
    h = rest.sum() ** 2 / (rest @ rest)
    t2 = k * (n * n - 1) / (n * (n - k)) * stats.f.ppf(0.99, k, n - k)
    assert control_limits(model, 0.99) == pytest.approx((t2, rest.sum() / h * stats.chi2.ppf(0.99, h)))
    fitted = (n - 1) ** 2 / n * stats.beta.ppf(0.99, k / 2, (n - k - 1) / 2)
    assert control_limits(model, 0.99, fitted_rows=True).t2 == pytest.approx(fitted)


def test_limits_are_passed_as_often_as_they_say():
    rows = correlated(8000, 8, decades=0, factors=3)
    model = PCA(3).fit(rows[:4000])
    limits = control_limits(model, 0.95)
    assert np.mean(np.array(model.hotelling_t2(rows[4000:])) > limits.t2) == pytest.approx(0.05, abs=0.015)
    assert np.mean(np.array(model.reconstruction_error(rows[4000:])) > limits.q) == pytest.approx(0.05, abs=0.015)


def test_rounding_is_no_outlier_but_a_broken_total_is():
    rows = [[a + 1e6, b, a + 1e6 + b] for a, b in correlated(50, 2, decades=0)]
    model = PCA(2).fit(rows)
    assert [found.row for found in outliers(model, rows + [[rows[0][0], rows[0][1], rows[0][2] + 1e-3]], 0.99999)] == [
        50
    ]


def test_limits_refuse_what_has_none():
    for model, level in (PCA(2).fit(WINE), 95), (PCA().fit(WINE[:4]), 0.9), (PCA().fit_covariance([[1]]), 0.9):
        with pytest.raises(ValueError, match="level|rows"):
            control_limits(model, level)
