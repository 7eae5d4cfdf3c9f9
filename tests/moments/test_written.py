"""Cells that no float holds keep their value."""

from decimal import Decimal
from fractions import Fraction

import pytest

from purepca import PCA
from purepca.moments.written import written_column


@pytest.mark.parametrize(
    "cells",
    [["0", "16", "007", "3"], ["9007199254740993", "1"], ["2e-324", "1e-307"], [Decimal("2e-324"), Decimal("1e-307")]],
)
def test_cells_become_exact_ratios(cells):
    numerators, denominator, low, high, rounded = written_column(cells)
    assert [Fraction(p, denominator) for p in numerators] == list(map(Fraction, cells))
    assert (low, high, rounded) == (min(numerators), max(numerators), False)


@pytest.mark.parametrize("cell", ["1e-999999999", "1e-99999999999999999999999", "0e999999999", Decimal("1e-99999999")])
def test_a_cell_far_below_every_float_is_zero(cell):
    assert list(written_column([cell, "1"]).numerators) == [0, 1]


def test_fractions_with_no_short_common_denominator_keep_their_spread():
    parts = [Fraction(1, i) for i in range(1, 2001)]
    mean = sum(parts) / len(parts)
    variance = sum((x - mean) ** 2 for x in parts) / (len(parts) - 1)
    assert not written_column([10**18 + x for x in parts]).rounded
    found = PCA().fit([[10**18 + x] for x in parts]).explained_variance_
    assert found == pytest.approx([float(variance)], rel=1e-14, abs=0)
