"""What may go in, and what is said when it may not."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from purepca import PCA, certify, verify
from tests.oracle import correct_digits, reference

ROWS = [[1.0, 2.0, 0.5], [3.0, 1.0, 0.25], [4.0, 6.0, 2.0], [7.0, 5.0, 1.0], [9.0, 9.0, 8.0]]
FRAME = pd.DataFrame(ROWS, columns=["a", "b", "c"])


def one_list_refilled():
    row = []
    for values in ROWS:
        row[:] = values
        yield row


@pytest.mark.parametrize(
    "make",
    [
        lambda: tuple(map(tuple, ROWS)),
        lambda: (iter(row) for row in ROWS),
        one_list_refilled,
        lambda: np.array(ROWS, dtype=np.float32),
        lambda: list(np.array(ROWS)),
        lambda: FRAME,
        lambda: FRAME.convert_dtypes(),
        *[lambda kind=kind: [list(map(kind, row)) for row in ROWS] for kind in (Decimal, Fraction, np.float32)],
    ],
)
def test_kinds_of_table(make):
    model = PCA()
    scores = model.fit_transform(make())
    assert correct_digits(model, reference(ROWS)) >= 12
    assert np.allclose(scores, (ROWS - np.mean(ROWS, axis=0)) @ np.transpose(model.components_), rtol=0, atol=1e-13)


def test_huge_integers_count_as_written():
    rows = [[2**60 + 100001 * i * i, i % 3 == 0] for i in range(9)]
    assert correct_digits(PCA().fit(rows), reference(rows)) >= 12
    assert correct_digits(PCA().partial_fit(rows), reference(rows)) >= 12


def test_results_come_in_the_inputs_container():
    model = PCA(2).fit(ROWS)
    for method in model.transform, model.hotelling_t2, model.reconstruction_error, model.score_samples:
        assert type(method(ROWS)) is list and type(method(np.array(ROWS))) is type(method(FRAME)) is np.ndarray


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "empty"),
        ([[], []], "empty"),
        ([[1, 2]], "at least 2 rows"),
        ([1, 2, 3], "row 0 is .*not a row"),
        (["12", "34"], "row 0 is .*not a row"),
        ([{0: 1, 1: 2}, {0: 3, 1: 5}], "not a row"),
        ([[1, 2], [3]], "row 1 has 1 columns"),
        ([[1, 2]] * 1500 + [[3, 4, 5]], "row 1500 has 3 columns"),
        ([[1, 2], [3, math.nan]], "row 1, column 1.*missing='drop'"),
        ([[1, 2], [None, 4]], "row 1, column 0.*missing"),
        ([[1, math.inf], [3, -math.inf]], "row 0, column 1.*infinite"),
        ([[1, 10**400], [3, 4]], "row 0, column 1.*too large"),
        ([[1, 2], [3, "4"]], "row 1, column 1.*text"),
        ([[1, 2], [3, 4j]], "row 1, column 1.*Complex"),
        ([[1, 2], [3, [4]]], "row 1, column 1.*not a number"),
        (FRAME.assign(b="x"), r"row 0, column 1 \('b'\).*text"),
        ([[0.1, 2]] * 7, "all rows are alike"),
        ([[1.7e308, 1], [-1.7e308, 2]], "too near the largest float"),
        ("data.csv", "read_table"),
        (None, "must be a table"),
        ([[0.0] * 5000] * 5000, "too large.*2,500"),
    ],
)
def test_bad_data_leaves_the_model_as_it_was(rows, message):
    model = PCA().fit(ROWS)
    before = model.to_json()
    with pytest.raises((ValueError, TypeError), match=message):
        model.fit(rows)
    assert model.to_json() == before


@pytest.mark.parametrize(
    "option",
    [{"n_components": k} for k in (0, -1, 4, 1.0, 0.0, 2.5, True, "all", math.nan, [1])]
    + [{"scale": "max"}, {"scale": True}, {"solver": "svd"}, {"missing": None}, {"center": "no"}, {"whiten": None}]
    + [{"ddof": ddof} for ddof in (-1, 5, "1", math.nan)],
    ids=str,
)
def test_impossible_options(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        PCA(**option).fit(ROWS)


@pytest.mark.parametrize(
    "weights", [[1] * 4, [1] * 6, [1, 1, -1, 1, 1], [0] * 5, [0.1] * 5, [1, None, 1, 1, 1], "abcde", 2]
)
def test_bad_weights(weights):
    with pytest.raises((ValueError, TypeError), match="weight"):
        PCA().fit(ROWS, sample_weight=weights)


def test_a_spread_that_underflows_cannot_be_scaled():
    with pytest.raises(ValueError, match="smallest float"):
        PCA(scale="standard").fit([[1, 0], [2, 5e-324], [4, 0]])


def test_weights_that_round_to_just_over_one_are_refused_too():
    for weights in [0.2, 0.2, 0.2, 0.2, 0.2 + 1e-15], [0.2001] * 5, dict.fromkeys(range(5), 1):
        with pytest.raises((ValueError, TypeError), match="weight"):
            PCA().fit(ROWS, sample_weight=weights)
    with pytest.raises(ValueError, match="scale the weights"):
        PCA("parallel", ddof=0).fit(ROWS, sample_weight=[0.2] * 5)


def test_options_from_numpy_give_a_plain_model():
    model = PCA(np.int64(2), ddof=np.float64(1), whiten=np.True_).fit(ROWS, sample_weight=np.ones(5))
    assert PCA.from_json(model.to_json()).transform(ROWS) == model.transform(ROWS)


def test_numbers_as_names_are_matched_too():
    years = pd.DataFrame(ROWS, columns=[1990, 2000, 2010])
    model, turned = PCA().fit(years), years[[2010, 1990, 2000]]
    assert model.transform(turned).tolist() == model.transform(pd.DataFrame(ROWS)).tolist() == model.transform(ROWS)
    assert min(verify(certify(model, turned).to_json(), turned).correct_digits) >= 12
    assert PCA().fit_covariance(years.cov(), mean=turned.mean()).mean_.tolist() == years.mean().tolist()


def test_wrong_widths_and_no_fit():
    model = PCA(2).fit(ROWS)
    with pytest.raises(ValueError, match="has 2 features, but PCA is expecting 3"):
        model.transform([[1, 2]])
    with pytest.raises(ValueError, match="3 .* 2"):
        model.inverse_transform([[1, 2, 3]])
    for use in PCA().summary, PCA().to_json, lambda: PCA().transform(ROWS), lambda: PCA().components_:
        with pytest.raises(ValueError, match="not fitted"):
            use()


def test_columns_are_matched_by_name():
    model = PCA().fit(FRAME)
    other = FRAME[["c", "a", "b"]].rename(columns=str.upper).assign(label="x")
    assert model.feature_names_in_.tolist() == ["a", "b", "c"]
    assert model.transform(other).tolist() == model.transform(ROWS)
    with pytest.raises(ValueError, match="lacks.*'b'"):
        model.transform(FRAME.rename(columns={"b": "z"}))
    with pytest.raises(ValueError, match="more than one column"):
        model.transform(other.assign(**{"B ": 0}))
    assert not hasattr(model.fit(ROWS), "feature_names_in_")
