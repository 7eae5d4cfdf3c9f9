"""Scores keep the spread of cells that no float holds."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from purepca import PCA, read_table

NOW = 1_700_000_000_123_456_789
TICKS = [0, 1, 2, 3, 9]
CENTRED = [-3, -2, -1, 0, 6]


@pytest.mark.parametrize(
    "table",
    [
        [[NOW + t, 0.5] for t in TICKS],
        [[-NOW + t, 0.5] for t in TICKS],
        np.array([[NOW + t, 7] for t in TICKS]),
        pd.DataFrame({"at": [NOW + t for t in TICKS], "level": 0.5}),
        [[Fraction(3 * (NOW + t) + 1, 3), 0.5] for t in TICKS],
        [[Decimal(NOW + t) + Decimal("0.1"), 0.5] for t in TICKS],
    ],
    ids=["ints", "negative", "array", "mixed frame", "fractions", "decimals"],
)
@pytest.mark.parametrize("scale", [None, "minmax"])
def test_long_numbers(table, scale):
    model = PCA(1, scale=scale).fit(table)
    for fitted in model, PCA.from_json(model.to_json()):
        assert_allclose(np.ravel(fitted.transform(table)) * (9 if scale else 1), CENTRED, rtol=0, atol=1e-13)
        assert_allclose(fitted.hotelling_t2(table), np.square(CENTRED) / 12.5, rtol=0, atol=1e-13)


@pytest.mark.parametrize("kind", [Fraction, Decimal, np.float32, np.int8, bool])
def test_any_kind_of_number_scores_as_its_float(kind):
    model = PCA().fit([[0.1, 0.7], [0.9, 0.3], [2.3, 1.9]])
    assert model.transform([[0.3, kind(1)], [kind(1), 0.7]]) == model.transform([[0.3, 1.0], [1.0, 0.7]])


@pytest.mark.parametrize("cell", ["1", 1j, [1.0], np.ones(2), None, 10**400, float("inf")], ids=lambda x: str(x)[:9])
def test_a_cell_that_cannot_be_scored_is_named(cell):
    with pytest.raises((TypeError, ValueError), match="row 1, column 0"):
        PCA().fit([[0.1, 0.7], [0.9, 0.3], [2.3, 1.9]]).transform([[1.0, 1.0], [cell, 1.0]])


@pytest.mark.parametrize("missing", ["drop", "impute"])
def test_a_files_decimals(tmp_path, missing):
    path = tmp_path / "decimals.csv"
    path.write_text("y\n10000000.2\n10000000.1\nNA\n10000000.3\n", encoding="utf-8")
    scores = PCA(missing=missing).fit_transform(read_table(path, missing="keep"))
    assert_allclose(np.ravel(scores)[[0, 1, 3]], [0, -0.1, 0.1], rtol=0, atol=1e-15 if missing == "drop" else 1e-9)
    assert_allclose(scores[3][0] - scores[1][0], 0.2, rtol=1e-15)
