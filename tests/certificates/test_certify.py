"""`certify` gives true and tight bounds, on hard data and for wrong models."""

import math
import random
import tracemalloc
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA as Foreign

from purepca import PCA, certify, verify
from tests.certificates.truth import checked
from tests.datasets import CASES, correlated, hard_tables, sample

HARD = hard_tables()
TALL, WIDE = correlated(30, 4), correlated(4, 7)
CROSS = [[s * x * (i == j) for j in range(4)] for i, x in enumerate([3, 2, 2, 1]) for s in (1, -1)]


def model_of(components, variances, **options):
    return SimpleNamespace(components_=components, explained_variance_=variances, **options)


@pytest.mark.parametrize("case", CASES["tables"], ids=lambda case: case["name"])
def test_stored_cases(case):
    proved = checked(PCA(scale=case["scale"]).fit(case["rows"]), case["rows"])
    for (low, _), expected in zip(proved.variances, map(Fraction, case["variances"])):
        assert not expected or abs(low / expected - 1) < 1e-15


@pytest.mark.parametrize("name", HARD)
def test_hard_tables(name):
    checked(PCA().fit(HARD[name]), HARD[name], precision=200)


@pytest.mark.parametrize("rows", [TALL, WIDE], ids=["tall", "wide"])
@pytest.mark.parametrize("scale", [None, "standard", "minmax"])
@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize("ddof, weighted", [(1, False), (0, False), (1.5, True)])
def test_every_option(rows, scale, center, ddof, weighted):
    rows = [row + [0.1] for row in rows]
    weights = [(0, 3, 0.1, 2.7)[i % 4] for i in range(len(rows))] if weighted else None
    model = PCA(center=center, scale=scale, ddof=ddof).fit(rows, sample_weight=weights)
    proved = checked(model, rows, weights=weights)
    assert min(proved.correct_digits) >= 12 and proved.weighted is weighted


@pytest.mark.parametrize("digits", [1, 100, 300])
@pytest.mark.parametrize("rows", [TALL, WIDE, CROSS], ids=["tall", "wide", "tied"])
def test_any_number_of_digits(rows, digits):
    checked(PCA().fit(rows), rows, digits, precision=digits + 150)


def test_a_column_of_tiny_p_values():
    rng = random.Random(1)
    rows = [row + [10 ** -rng.uniform(0, 300), 10 ** -rng.uniform(290, 300)] for row in TALL]
    assert checked(PCA().fit(rows), rows, precision=800).variances[-1][0] > 0


def test_columns_at_both_ends_of_the_floats():
    rows = [[a * 1e300, b, c * 1e-300] for a, b, c, _ in TALL]
    checked(model_of([[1, 0, 0], [0, 1, 0], [0, 0, 1]], [math.inf, 1.0, 0.0]), rows, precision=1400)


def test_a_tie_that_truncation_cuts():
    proved = checked(model_of([[1, 0, 0, 0], [0, 0.6, 0.8, 0]], [18 / 7, 8 / 7]), CROSS)
    assert proved.groups == [range(1), range(1, 3)] and max(proved.angles) < 1e-17


@pytest.mark.parametrize("nudge", [2**-20, 2**-50, 1e-25])
def test_near_ties_are_told_apart(nudge):
    rows = CROSS + [[0, nudge, 0, 0]]
    proved = checked(model_of([[1, 0, 0, 0], [0, 0.6, 0.8, 0]], [2.25, 1.0]), rows, precision=200)
    assert proved.groups[1] == range(1, 2) and proved.angles[1] == pytest.approx(0.8, rel=0.01)


def test_ties_in_a_rotated_and_a_wide_table():
    hadamard = [[(-1) ** bin(i & j).count("1") for j in range(16)] for i in range(16)]
    rows = [[x * size for x in row] for row, size in zip(hadamard, [5] * 3 + [2] * 7 + [1] * 6)]
    for table in rows, rows[:11]:
        proved = checked(PCA(center=False).fit(table), table)
        assert proved.groups[0] == range(3) and proved.groups[3] == range(3, 10) and max(proved.angles) < 1e-13


@pytest.mark.parametrize("name", ["one-hot", "wide", "wide, repeated rows"])
def test_true_zeros_are_exact(name):
    proved = certify(PCA().fit(HARD[name]), HARD[name])
    assert proved.variances[-1] == (0, 0) and proved.correct_digits[-1] == 15


def test_a_zero_with_no_short_null_vector_gets_an_interval_from_zero():
    rows = correlated(15, 25) * 2
    proved = checked(PCA().fit(rows), rows)
    assert proved.variances[-1][0] == 0 < proved.variances[-1][1] and proved.groups[-1] == range(14, 25)
    assert proved and proved.nulls == list(range(14, 25))


def test_more_components_than_rows():
    model = PCA(center=False).fit(WIDE, sample_weight=[2, 2, 1, 1])
    assert checked(model, WIDE, weights=[2, 2, 1, 1]).variances[4:] == [(0, 0)] * 2


@pytest.mark.parametrize("rows", [TALL, WIDE], ids=["tall", "wide"])
def test_wrong_models_are_shown_up(rows):
    good = PCA(3).fit(rows)
    (a, b, c), (x, y, z) = good.components_, good.explained_variance_
    swapped = checked(model_of([b, a, c], [y, x, z]), rows)
    assert swapped.correct_digits[:2] == [0, 0] and min(swapped.angles[:2]) > 0.99 and swapped.angles[2] < 1e-12
    not_largest = checked(model_of([b, c], [y, z]), rows)
    assert not_largest.correct_digits == [0, 0] and min(not_largest.angles) > 0.99
    skewed = [[7 * p for p in a], [q + 1e-6 * p for p, q in zip(a, b)], [0.0] * len(c)]
    proved = checked(model_of(skewed, [x * (1 + 3e-8), -y, math.nan]), rows)
    assert proved.correct_digits == [7, 0, 0] and proved.angles[1:] == [pytest.approx(1e-6, rel=0.01), 1]


def test_scikit_learn_is_audited():
    wine = np.array(sample("wine"))
    assert min(checked(Foreign(5, svd_solver="full").fit(wine), wine.tolist()).correct_digits) >= 12
    rows = HARD["offset 1e9"]
    assert min(checked(Foreign(svd_solver="covariance_eigh").fit(rows), rows).correct_digits) < 3


def test_the_digits_data():
    rows = sample("digits")
    proved = certify(PCA().fit(rows), rows)
    expected = np.linalg.svd(rows - np.mean(rows, axis=0), compute_uv=False) ** 2 / (len(rows) - 1)
    assert [float(low) for low, _ in proved.variances[:61]] == pytest.approx(expected[:61], rel=1e-11, abs=0)
    assert proved.variances[61:] == [(0, 0)] * 3 and min(proved.correct_digits) >= 12 and max(proved.angles) < 1e-11


def test_a_very_wide_table():
    rows = correlated(6, 4000)
    proved = verify(certify(PCA(scale="minmax").fit(rows), rows).to_json(), rows)
    assert min(proved.correct_digits) >= 12 and max(proved.angles) < 1e-11
    assert len(proved.document["witness"]["vectors"]) == 6


def test_every_kind_of_table_gives_the_same_certificate():
    model = PCA().fit(TALL)
    text = certify(model, TALL).to_json()
    for make in (
        np.array,
        lambda rows: np.array(rows).view(np.matrix),
        pd.DataFrame,
        iter,
        lambda rows: map(iter, rows),
    ):
        assert certify(model, make(TALL)).to_json() == verify(text, make(TALL)).to_json() == text


def test_columns_are_matched_by_name():
    frame = pd.DataFrame(TALL, columns=list("abcd"))
    model, shuffled = PCA().fit(frame), frame[list("dbac")].assign(label="x")
    certificate = certify(model, shuffled)
    assert certificate.names == list("abcd") and min(certificate.correct_digits) >= 12
    for table in frame, shuffled, TALL:
        assert verify(certificate.to_json(), table).variances == certificate.variances
    assert certify(model, TALL).to_json() == certificate.to_json()
    assert verify(certificate.to_json(), shuffled.rename(columns=str.upper))


def test_numbered_columns_and_series_are_matched_by_label():
    frame, named = pd.DataFrame(TALL), pd.DataFrame(TALL, columns=list("abcd"))
    for fitted, other in (frame, frame[[1, 0, 3, 2]]), (named, [row[::-1] for _, row in named.iterrows()]):
        text = certify(PCA().fit(fitted), other).to_json()
        assert verify(text, other) and verify(text, fitted)


def test_incomplete_rows_are_dropped_and_counted():
    rows = TALL[:5] + [[1, None, 2, 3], [math.nan, 0, 0, 0]] + TALL[5:]
    certificate = certify(PCA(missing="drop").fit(rows), rows)
    assert (certificate.rows, certificate.dropped) == (32, 2)
    assert certificate.variances == checked(PCA().fit(TALL), TALL).variances
    assert verify(certificate.to_json(), pd.DataFrame(rows).astype("Float64")).dropped == 2


def test_memory_does_not_grow_with_the_rows():
    model = model_of([[1, 0]], [1])

    def peak(n):
        tracemalloc.start()
        text = certify(model, ((i / 7, i % 5) for i in range(n))).to_json()
        verify(text, ((i / 7, i % 5) for i in range(n)))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(16_000) < 1.5 * peak(4000)


GOOD = {"components": [[1, 0]], "variances": [1]}


@pytest.mark.parametrize(
    "model, arguments, message",
    [
        (PCA(), {}, "give a fitted PCA"),
        (PCA().partial_fit([[1, 2]] * 2), {}, "give a fitted PCA.*all rows are alike"),
        (model_of([[1, math.nan]], [1]), {}, "components_ must be rows of finite numbers"),
        (model_of([[1, 0]], [1, 2]), {}, "1 components and 2 variances"),
        (model_of([[1, 0]] * 3, [1] * 3), {}, "as many as there are columns"),
        (model_of([[1, 0, 0]], [1]), {}, "3"),
        (model_of(**GOOD, scale="robust"), {}, "scale must be one of"),
        (model_of(**GOOD, ddof=-1), {}, "ddof must be"),
        (model_of(**GOOD, ddof=3), {}, "more than ddof=3"),
        (model_of(**GOOD, missing="impute"), {"X": [[1, 2], [None, 3]]}, "row 1 .* imputed"),
        (model_of(**GOOD), {"X": [[1, 2], [None, 3]]}, "row 1 has a missing value"),
        (model_of(**GOOD), {"X": [[1, 2], [math.inf, 3]]}, "row 1, column 0"),
        (model_of(**GOOD), {"X": [[1, 2]] * 3}, "all rows are alike"),
        (model_of(**GOOD), {"X": []}, "no complete row"),
        (model_of(**GOOD), {"digits": 0}, "digits must be"),
        (model_of(**GOOD), {"digits": 10**9}, "digits must be"),
        (model_of(**GOOD), {"sample_weight": [1, 1]}, "one weight for each row"),
        (model_of(**GOOD), {"sample_weight": [1] * 4}, "one weight for each row"),
        (model_of(**GOOD), {"sample_weight": [1, -1, 1]}, "row 1 .* weight"),
        (model_of([[1] * 1001], [1]), {"X": [[0] * 1001] * 1001}, "too large"),
    ],
)
def test_bad_input(model, arguments, message):
    with pytest.raises(ValueError, match=message):
        certify(model, **{"X": [[1, 2], [3, 5], [4, 4]], **arguments})


@pytest.mark.parametrize("weights", [2, dict.fromkeys(range(30), 1), set(range(30))])
def test_weights_must_come_in_the_order_of_the_rows(weights):
    model = PCA().fit(TALL, sample_weight=range(30))
    text = certify(model, TALL, sample_weight=range(30)).to_json()
    for check in lambda: certify(model, TALL, sample_weight=weights), lambda: verify(text, TALL, weights):
        with pytest.raises(TypeError, match="one number for each row"):
            check()
