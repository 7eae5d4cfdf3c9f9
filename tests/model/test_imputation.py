import json
import math
import warnings
from decimal import Decimal

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import datasets
from threadpoolctl import threadpool_limits

from purepca import PCA, ConvergenceError
from purepca.analysis import outliers
from purepca.numerics import em
from tests.datasets import ROOT, correlated, sample

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # scikit-learn needs the first import only before 1.10
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer

WINE, CANCER = np.array(sample("wine")), datasets.load_breast_cancer().data
WIDE = np.array(correlated(15, 60, factors=3))
REAL = {"wine": WINE, "cancer": CANCER, "diabetes": datasets.load_diabetes().data, "few rows": CANCER[::20]}


def with_holes(table, share=0.1, seed=0):
    return np.where(np.random.default_rng(seed).random(np.shape(table)) < share, np.nan, table)


def fills(holed, weights=None):
    """With every component kept, the scores go back to the filled rows."""
    model = PCA(scale="standard", missing="impute")
    return model.inverse_transform(model.fit_transform(holed, sample_weight=weights))


def error(filled, whole, holed):
    return math.sqrt(np.mean(((filled - whole) / whole.std(axis=0))[np.isnan(holed)] ** 2))


def variances(table):
    return np.linalg.eigvalsh(np.cov(table.T))[::-1]


def test_one_far_row_does_not_run_away():
    holed = CANCER.copy()
    holed[461, 23] = np.nan
    assert_allclose(fills(holed)[461, 23], 4254, rtol=0.05)
    assert_allclose(PCA(2, missing="impute").fit(holed).explained_variance_, variances(CANCER)[:2], rtol=0.03)


@pytest.mark.parametrize("seed", range(4))
def test_a_few_holes_leave_the_top_variances(seed):
    model = PCA(2, missing="impute").fit(with_holes(CANCER, 0.05, seed))
    assert_allclose(model.explained_variance_, variances(CANCER)[:2], rtol=0.1)


def test_holes_do_not_shrink_the_variances():
    found = [PCA(missing="impute").fit(with_holes(WINE, 0.2, seed)).explained_variance_ for seed in range(12)]
    assert_allclose(np.mean(found, axis=0), variances(WINE), rtol=0.08)  # the filled rows' own are up to 30% less


@pytest.mark.parametrize("options", [{}, {"center": False}, {"scale": "minmax"}], ids=str)
def test_the_variances_are_those_of_the_normal_estimate(options):
    """With holes in one column only, that estimate has a closed form (Anderson, 1957)."""
    x, noise = np.random.default_rng(0).normal(size=(2, 3000))
    y = 5 + x / 2 + noise
    line = np.polyfit(x[:2000], y[:2000], 1)
    rows = np.c_[x, np.r_[y[:2000], np.polyval(line, x[2000:])]]
    z = rows - rows.mean(axis=0) * options.get("center", True)
    scatter = z.T @ z + np.diag([0, 1000 * np.var(y[:2000] - np.polyval(line, x[:2000]))])
    scale = np.ptp(rows, axis=0) if "scale" in options else np.ones(2)
    model = PCA(missing="impute", **options).fit(np.c_[x, np.r_[y[:2000], [np.nan] * 1000]])
    assert_allclose(model.explained_variance_, np.linalg.eigvalsh(scatter / np.outer(scale, scale))[::-1] / 2999, 3e-3)


def test_empty_rows_do_not_shrink_the_variances():
    model = PCA(missing="impute", ddof=0).fit(np.vstack([WINE, WINE * np.nan]))
    assert_allclose(model.explained_variance_, variances(WINE) * 177 / 178, rtol=1e-8)


def test_holes_in_the_fit_raise_no_false_alarms():
    rows = np.array(correlated(1300, 10, decades=0, factors=3))
    assert len(outliers(PCA(missing="impute").fit(with_holes(rows[:300], 0.3)), rows[300:], 0.99)) < 30


@pytest.mark.parametrize("name", REAL)
def test_fills_are_as_good_as_the_peers(name):
    whole, ratios = REAL[name], []
    for share in 0.05, 0.3:
        holed = with_holes(whole, share)
        with warnings.catch_warnings(), threadpool_limits(1):
            warnings.simplefilter("ignore")
            peer = IterativeImputer().fit_transform(holed)
        ratios.append(error(fills(holed), whole, holed) / error(peer, whole, holed))
    assert ratios[0] < 1.03 and ratios[1] < 1  # with few holes, both are nearly the same regression


def test_a_small_table_settles():
    rows = [[20, 12, 2, 4, 6], [136, 78, 12, 4, 4], [123, 80, 9, 6, 5], [None, 85, 19, 4, 6], [96, 42, 9, 5, 5]]
    rows += [[70, 45, 7, 5, 5], [30, 25, 3, 4, 6], [98, 61, 12, 6, 4]]
    assert 100 < fills(rows)[3][0] < 200


def test_a_relation_that_rests_on_a_few_heavy_rows_settles():
    for seed in range(3):
        whole = np.array(correlated(14, 9, seed, noise=0, decades=0, factors=6))
        holed, weights = with_holes(whole, 0.3, seed), 100 ** np.random.default_rng(seed).normal(size=14) + 1
        assert error(fills(holed, weights), whole, holed) < 3


@pytest.mark.parametrize("table", [WINE, WIDE], ids=["tall", "wide"])
def test_units_offsets_and_order_do_not_matter(table):
    holed, units = with_holes(table), (-1e5) ** np.linspace(-30, 30, table.shape[1]).round()
    changed = fills(((holed + 100) * units)[::-1, ::-1])[::-1, ::-1] / units - 100
    assert error(changed, fills(holed), holed) < 1e-8


@pytest.mark.parametrize("table", [WINE[:40], WIDE], ids=["tall", "wide"])
def test_weights_count_as_repeats(table):
    holed, weights = with_holes(table), np.arange(len(table)) % 4
    weighted, repeated = (PCA(3, missing="impute") for _ in range(2))
    weighted.fit(holed, sample_weight=weights)
    repeated.fit(holed.repeat(weights, axis=0))
    assert_allclose(weighted.explained_variance_, repeated.explained_variance_, rtol=1e-9)


def test_a_row_of_tiny_weight_has_no_say():
    holed = with_holes(WINE)
    spoilt = fills(np.vstack([holed, WINE[0, ::-1]]), [1] * len(WINE) + [1e-30])
    assert error(spoilt[:-1], fills(holed), holed) < 0.01


@pytest.mark.parametrize("scale", [None, "standard", "minmax"])
@pytest.mark.parametrize(("n", "d", "rank"), [(60, 9, 2), (30, 25, 4), (12, 40, 2), (6, 10, 1)])
def test_data_of_low_rank_is_restored(scale, n, d, rank):
    whole = np.array(correlated(n + 5, d, noise=0, decades=0, factors=rank))
    holed = with_holes(whole)
    model = PCA(rank, scale=scale, missing="impute").fit(holed[:n])
    assert_allclose(model.inverse_transform(model.transform(holed)), whole, rtol=0, atol=1e-8)
    assert f"Imputed {np.isnan(holed[:n]).sum()} missing values" in model.summary() and model.rank_ == rank


@pytest.mark.parametrize(("n", "d", "parts"), [(12, 3, 2), (100, 10, 9), (100, 20, 9), (60, 30, 2)])
def test_a_total_and_its_parts_fill_each_other(n, d, parts):
    whole = np.random.default_rng(0).normal(size=(n, d))
    whole[:, 0] = whole[:, 1 : parts + 1].sum(axis=1)
    holed = with_holes(whole)
    determined = np.isnan(holed[:, : parts + 1]).sum(axis=1) == 1
    assert_allclose(fills(holed)[determined, : parts + 1], whole[determined, : parts + 1], rtol=0, atol=1e-11)


def test_one_complete_row_more_than_columns_shows_a_relation():
    whole = np.random.default_rng(0).normal(size=(17, 8))
    whole[:, 0] = whole[:, 1:].sum(axis=1)
    holed = np.where(np.eye(17, 8), np.nan, whole)
    assert_allclose(fills(holed), whole, rtol=0, atol=1e-11)


@pytest.mark.parametrize("k", [None, 1])
def test_a_filled_row_does_not_leave_the_span(k):
    whole = np.array([[a, b, a + b, 7] for a, b in correlated(60, 2, decades=0)])
    holed = with_holes(whole, 0.2)
    for fitted in whole, holed[:40]:
        model = PCA(k, missing="impute").fit(fitted)
        assert model.rank_ == 2
        assert [found.row for found in outliers(model, [*holed, [1, 1, 2.001, None]], 1 - 1e-9)] == [60]


@pytest.mark.parametrize("n_components", [None, 3, 0.7, "kaiser"])
@pytest.mark.parametrize("table", [WINE, WIDE], ids=["tall", "wide"])
def test_transform_fills_as_the_fit_did_also_after_saving(table, n_components):
    rows, model = with_holes(table).tolist(), PCA(n_components, scale="standard", missing="impute")
    scores = model.fit_transform(rows)
    unseen = np.reshape(model.filler_.unseen, (-1, len(rows[0]))) / model.scale_ @ np.transpose(model.components_)
    expected = np.var(scores, axis=0, ddof=1) + np.sum(unseen**2, axis=0) / (len(rows) - 1)
    assert_allclose(model.explained_variance_, expected, rtol=1e-11, atol=1e-25)
    assert PCA.from_json(model.to_json()).transform(rows) == scores


def test_the_summary_says_that_the_proof_rests_on_the_estimates():
    assert "Proved: given the estimates" in PCA(missing="impute").fit(with_holes(WINE)).summary()
    assert "Proved: the relative" in PCA(missing="impute").fit(WINE).summary()


def test_constant_columns_and_empty_rows():
    assert_allclose(fills([[1, 5, None], [2, None, 0.1], [None] * 3, [6, 5, None]])[2], [3, 5, 0.1], rtol=1e-12)


@pytest.mark.parametrize("kind", [int, Decimal])
def test_known_cells_count_as_written(kind):
    rows = [[kind(2**62 + 3 * i), None if i == 5 else i] for i in range(20)] + [[None, 20]]
    assert_allclose(PCA(1, missing="impute").fit(rows).explained_variance_, [10 * 21 * 22 / 12], rtol=1e-9)


@pytest.mark.parametrize("k", [2, 3])
def test_any_other_model_fills_from_its_own_covariance(k):
    model = PCA(k).fit(np.array(correlated(50, 5, decades=0))).set_params(missing="impute")
    covariance, mean, known = model.get_covariance(), model.mean_, np.array([1.0, -2.0, 3.0])
    expected = mean[:2] + covariance[:2, 2:] @ np.linalg.solve(covariance[2:, 2:], known - mean[2:])
    assert_allclose(model.transform([[None, None, *known]]), model.transform([[*expected, *known]]), rtol=1e-8)


def test_a_model_of_version_1_fills_as_it_did():
    case = json.loads((ROOT / "tests/data/model-v1-imputed.json").read_text(encoding="utf-8"))
    model = PCA.from_json(json.dumps(case["model"]))
    for loaded in model, PCA.from_json(model.to_json()):
        assert_allclose(loaded.transform(case["rows"]), case["scores"], rtol=0, atol=1e-8)


def test_each_round_is_reported():
    class Watched(list):
        imputation_progress = staticmethod(lambda *report: reports.append(report))

    reports = []
    PCA(missing="impute").fit(Watched(with_holes(WINE)))
    assert [count for count, _ in reports] == list(range(1, len(reports) + 1)) and reports[0][1] > reports[-1][1]


def test_imputation_refuses_what_it_cannot_do(monkeypatch):
    for rows, message in ([[1, None], [2, None]], "column 1 has no values"), ([], "empty"), ([[1], [None]], "alike"):
        with pytest.raises(ValueError, match=message):
            PCA(missing="impute").fit(rows)
    with pytest.raises(ValueError, match="all rows at once"):
        PCA(missing="impute").partial_fit(WINE)
    monkeypatch.setattr(em, "MAX_ROUNDS", 2)
    with pytest.raises(ConvergenceError):
        PCA(2, missing="impute").fit(with_holes(WINE))
