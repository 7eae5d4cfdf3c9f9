import csv
import io

import pytest

from purepca.cli.scores import heading_line, score_lines
from purepca.tables import read_table


@pytest.mark.parametrize("label", ["=1+1", "+A1", "-2+3", "-1e1+A1", "-inf", "@SUM(A1)", '=HYPERLINK("a","b")', "\t=1"])
def test_formulas_stay_text(label):
    text = heading_line([label, "PC1"]) + score_lines([[label]], [[-0.5]])
    assert list(csv.reader(io.StringIO(text))) == [["'" + label, "PC1"], ["'" + label, "-0.5"]]


def test_a_negative_number_is_no_formula():
    assert score_lines([["-2", "-0.5e-3", "+7"]], [[1.5]] * 3) == "-2,1.5\n-0.5e-3,1.5\n+7,1.5\n"


def test_scores_read_back():
    labels, rows = ["# one", 'a "b", c', "two\nlines"], [(0.1, 1e-300), (1 / 3, -2.5e17), (-0.0, 7.0)]
    table = read_table(io.StringIO(heading_line(["name", "PC1", "PC2"]) + score_lines([labels], rows)))
    assert (table.labels(), list(table)) == ({"name": labels}, rows)
