"""Labelled columns and cells go by their labels, not by their places."""

import pandas as pd
import pytest

from purepca import PCA

ROWS = [[1.0, 20.0], [2.0, 10.0], [4.0, 60.0], [7.0, 50.0]]
SCORES = PCA().fit_transform(ROWS)


def shuffled_series(labels):
    return [pd.Series(row, labels).iloc[:: 1 - 2 * (i % 2)] for i, row in enumerate(ROWS)]


@pytest.mark.parametrize("labels", [[0, 1], [1, 0], ["a", "b"], [5, 0], [0.0, 1.0]], ids=str)
def test_columns_in_another_order(labels):
    frame = pd.DataFrame(ROWS, columns=labels)
    turned, model = frame[labels[::-1]], PCA().fit(frame)
    for fitted in model, PCA.from_json(model.to_json()):
        assert fitted.transform(turned).tolist() == fitted.transform(shuffled_series(labels)) == SCORES
    assert PCA().partial_fit(frame[:2]).partial_fit(turned[2:]).mean_.tolist() == [3.5, 35]


@pytest.mark.parametrize("labels", [[0, 1], [1, 0], ["a", "b"]], ids=str)
@pytest.mark.parametrize("container", [list, iter])
def test_series_as_rows(labels, container):
    model = PCA()
    assert model.fit_transform(container(shuffled_series(labels))) == SCORES
    assert model.transform(pd.DataFrame(ROWS, columns=labels)[labels[::-1]]).tolist() == SCORES


def test_labels_that_do_not_match_are_refused():
    with pytest.raises(ValueError, match="lacks 1 .*'b'"):
        PCA().fit([pd.Series({"a": 1, "b": 2}), pd.Series({"a": 1, "c": 3})])
    with pytest.raises(ValueError, match="row 1 has 3 columns"):
        PCA().fit([pd.Series({"a": 1, "b": 2}), pd.Series({"a": 1, "b": 3, "c": 3})])
    with pytest.raises(ValueError, match="lacks 1 .*'2'"):
        PCA().fit(pd.DataFrame(ROWS, columns=[1, 2])).transform(pd.DataFrame(ROWS))
    with pytest.raises(ValueError, match="not equal to feature_names_in_"):
        PCA().fit(pd.DataFrame(ROWS, columns=["a", "b"])).get_feature_names_out(["b", "a"])


def test_scores_go_back_by_label():
    model = PCA().set_output(transform="pandas").fit(ROWS)
    assert model.inverse_transform(model.transform(ROWS)[["pca1", "pca0"]]).round(9).tolist() == ROWS
