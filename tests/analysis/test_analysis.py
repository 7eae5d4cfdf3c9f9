import json
from decimal import Decimal
from functools import partial

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from purepca import PCA
from purepca.analysis import contributions, control_limits, correlations, outliers, varimax
from purepca.analysis.limits import judged
from purepca.numerics.limits import beta_tail, q_tail, quantile
from tests.datasets import ROOT, correlated, hard_tables, sample

WINE = sample("wine")
TABLES = hard_tables()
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
    assert np.allclose(np.array(result.rotation) @ model.loadings_, result.loadings, rtol=0, atol=1e-13)
    assert sum(result.variances) == pytest.approx(sum(model.explained_variance_))


def test_varimax_leaves_a_minimum_and_bears_constant_columns():
    model = PCA(scale="standard").fit([row[:2] + [1.0] for row in WINE])
    assert np.sort(np.abs(varimax(model).loadings)[:2])[:, -1] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("level", [1e-3, 0.5, 0.95, 0.999999])
def test_quantiles(level):
    for h in 1, 1.7, 30, 2400:
        assert_allclose(quantile(partial(q_tail, left_out=h, freedom=h), level), stats.chi2.ppf(level, h), rtol=1e-9)
    for a, b in (0.5, 0.5), (0.5, 0.1), (1, 20), (30, 0.5), (2.5, 5e5), (1000, 1000), (12, 5e8 + 0.25):
        odds = quantile(partial(beta_tail, a=a, b=b), min(level, 0.9))
        with mpmath.workdps(40):
            x = mpmath.mpf(odds) / (1 + mpmath.mpf(odds))
            assert abs(mpmath.betainc(a, b, 0, x, regularized=True) / min(level, 0.9) - 1) < 1e-8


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


@pytest.mark.parametrize(("n", "d", "k"), [(20, 50, 10), (40, 100, 0.9), (50, 20, 10), (100, 80, 40)])
def test_a_fit_to_few_rows_does_not_take_every_new_row_for_an_outlier(n, d, k):
    rows = correlated(n + 300, d, decades=0, factors=3)
    model = PCA(k).fit(rows[:n])
    q, limit = model.reconstruction_error(rows[n:]), control_limits(model, 0.99).q
    assert np.quantile(q, 0.95) < limit < 6 * np.mean(q)


def flagged(model, rows):
    return [found.row for found in outliers(model, rows, 1 - 1e-9)]


@pytest.mark.parametrize("options", [{}, {"n_components": 2}, {"scale": "standard"}, {"whiten": True}], ids=str)
@pytest.mark.parametrize("unit", [1, 1e15, 1e-200])
def test_a_constant_channel_that_moves_is_an_outlier(options, unit):
    model = PCA(**options).fit([[i % 7 * unit, i % 3 * unit, 0] for i in range(100)])
    rows = [[3 * unit, unit, move] for move in (0, 1e6, -1e-9, 1e-200)]
    assert flagged(model, rows) == [1, 2, 3]
    assert_allclose(model.reconstruction_error(rows), [0, 1e12, 1e-18, 0], rtol=1e-12)


@pytest.mark.parametrize("solver", ["auto", "jacobi", "power", "rayleigh"])
@pytest.mark.parametrize("n_components", [None, 3, 2, 1])
@pytest.mark.parametrize(("offset", "error"), [(0, 1e-9), (1e6, 1e-6), (1e9, 1e-4)])
def test_rounding_is_no_outlier_but_a_broken_total_is(solver, n_components, offset, error):
    rows = [[a + offset, b, a + offset + b, 1e12 * c] for a, b, c in correlated(400, 3, decades=0)]
    broken = [x + error * (j == 2) for j, x in enumerate(rows[0])]
    assert flagged(PCA(n_components, solver=solver).fit(rows[:200]), [*rows, broken]) == [400]


@pytest.mark.parametrize("scale", [None, "standard"])
@pytest.mark.parametrize(("n", "d", "rank"), [(60, 6, 4), (100, 40, 37), (50, 60, 20)], ids=["all", "top", "wide"])
def test_a_truncated_model_sees_any_cell_leave_the_span(n, d, rank, scale):
    rows = np.array(correlated(n + 50, d, noise=0, decades=0, factors=rank)) * np.logspace(-4, 4, d)
    rows[:, 1] = 0.1
    moved = rows[-1] + np.diag(1e-6 * (rows.std(axis=0) + 1e-6))
    model = PCA(2, scale=scale).fit(rows[:n])
    for fitted in model, PCA.from_json(model.to_json()):
        assert flagged(fitted, np.vstack([moved, rows])) == list(range(d))


@pytest.mark.parametrize("n_components", [None, 1])
@pytest.mark.parametrize("cell", [int, lambda nanoseconds: Decimal(nanoseconds).scaleb(-9)], ids=["int", "Decimal"])
def test_exact_timestamps_leave_the_span_by_their_last_digit(n_components, cell):
    def row(start, duration, slip=0, boot=0):
        epoch = 1_700_000_000_123_456_789
        return list(map(cell, [epoch + start, epoch + start + duration + slip, duration, epoch + boot]))

    rows = [row(10**6 * i, i * i % 500) for i in range(300)]
    model, wrong = PCA(n_components).fit(rows), [row(10**8, 250, slip=1), row(10**8, 250, boot=1)]
    assert flagged(model, wrong + rows) == [0, 1]
    assert not flagged(model, [list(map(float, each)) for each in rows])
    if not n_components:
        assert model.reconstruction_error(wrong) == pytest.approx(
            [float(cell(1)) ** 2 / x for x in (3, 1)], rel=1e-6, abs=0
        )


def test_a_totals_rounding_is_no_outlier_beside_far_smaller_columns():
    a, b, c, d = np.random.default_rng(0).normal(size=(4, 400))
    rows = np.c_[a + 1000, b, a + 1000 + b, c / 1e18, d / 1e18]
    model = PCA(3).fit(rows[:200])
    tiny = rows[:, 3:] - rows[:200, 3:].mean(axis=0)
    design = np.c_[np.ones(200), a[:200], b[:200]]
    unexplained = tiny[:200] - design @ np.linalg.lstsq(design, tiny[:200], rcond=None)[0]
    least = np.linalg.eigvalsh(np.cov(unexplained.T * 1e18))[0]
    assert model.reconstruction_error(rows[:200]).sum() * 1e36 / 199 == pytest.approx(least, rel=0.05)
    assert len(outliers(model, rows[200:])) < 35  # about 20 at this level


def test_a_span_that_is_only_a_lack_of_rows_is_not_enforced():
    rows = correlated(40, 60, decades=0, factors=3)
    assert not flagged(PCA(3).fit(rows[:20] + rows[:2]), rows)


def test_fills_from_the_components_do_not_count_as_leaving_the_span():
    rows = [[a, b, c, a + b] for a, b, c in correlated(60, 3, decades=0)]
    assert not flagged(PCA(1).fit(rows).set_params(missing="impute"), [[None, *row[1:]] for row in rows])


@pytest.mark.parametrize("scale", [None, "standard"])
@pytest.mark.parametrize("name", TABLES)
def test_no_fitted_row_leaves_the_span(name, scale):
    assert not any(PCA(scale=scale).fit(TABLES[name]).reconstruction_error(TABLES[name]))
    assert not any(has_left for *_, has_left in judged(PCA(1, scale=scale).fit(TABLES[name]), TABLES[name]))


def test_no_row_of_a_wide_table_in_mixed_units_leaves_the_span():
    for seed in range(60):
        rng = np.random.default_rng(seed)
        n = rng.integers(3, 12)
        rows = rng.normal(size=(n, n + 3)) * np.r_[rng.uniform(50, 500, 2), np.ones(n + 1)]
        assert not PCA().fit(rows).reconstruction_error(rows).any()


def test_limits_refuse_what_has_none():
    for model, level in (PCA(2).fit(WINE), 95), (PCA().fit(WINE[:4]), 0.9), (PCA().fit_covariance([[1]]), 0.9):
        with pytest.raises(ValueError, match="level|rows"):
            control_limits(model, level)
