"""Numbers count as they were written, and only rounding that can have happened makes a component null."""

import io
import sys
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from purepca import PCA, Moments, read_table
from purepca.moments.written import written_column
from tests.datasets import correlated
from tests.oracle import correct_digits, reference

NANOSECONDS = [[1_700_000_000_123_456_789 + i * i % 7, i % 3 / 2] for i in range(30)]
TOTAL = "sand,silt,total\n12.2,17.1,100.0\n18.9,60.8,100.00000000000001\n40.6,35.4,99.99999999999999\n20.0,40.7,100.0\n"


def table(text):
    return read_table(io.BytesIO(text.encode()))


@pytest.mark.parametrize("offset", [1234567890123457.0, 2.0**53 - 4, 10**40, Fraction(10**20, 3), Decimal("1e20")])
def test_a_small_spread_on_a_large_offset(offset):
    rows = [[offset + i % 3] for i in range(1000)]
    for model in PCA().fit(rows), PCA().fit_moments(sum(Moments([row]) for row in rows)):
        assert abs(Fraction(model.explained_variance_[0]) / Fraction(666999, 999000) - 1) <= model.error_bound_


@pytest.mark.parametrize("kind", [list, iter, pd.DataFrame, lambda rows: np.array(rows, dtype=object)])
def test_nanosecond_timestamps(kind):
    model = PCA()
    scores = np.array(model.fit_transform(kind(NANOSECONDS)))
    assert correct_digits(model, reference(NANOSECONDS)) >= 12
    assert scores.var(axis=0, ddof=1) == pytest.approx(model.explained_variance_, rel=1e-12, abs=0)


def test_one_fraction_among_floats():
    rows = [[1e9 + i % 4] for i in range(20)] + [[10**9 + Fraction(1, 3)]]
    assert correct_digits(PCA().fit(rows), reference(rows)) >= 12


def test_a_files_decimals():
    text = "y\n10000000.2\n" + "10000000.1\n10000000.3\n" * 2
    model = PCA()
    scores = model.fit_transform(table(text))
    assert model.explained_variance_ == pytest.approx([0.01], rel=1e-14, abs=0)
    assert [t for (t,) in scores] == pytest.approx([0, -0.1, 0.1, -0.1, 0.1], abs=1e-15)


def texts_of(digits, exponents):
    figures = st.text("0123456789", max_size=digits)
    parts = st.tuples(st.sampled_from(["", "-", "+"]), figures, st.sampled_from(["0", ".0", "1."]), figures, exponents)
    return st.lists(parts.map("".join), min_size=1, max_size=5)


@given(texts_of(4, st.just("")) | texts_of(18, st.just("")) | texts_of(9, st.sampled_from(["", "e5", "E-07", "e+30"])))
def test_texts_become_their_exact_values(texts):
    column = written_column(texts)
    assert [Fraction(x, column.denominator) for x in column.numerators] == [Fraction(Decimal(x)) for x in texts]
    assert (column.low, column.high) == (min(column.numerators), max(column.numerators))


def test_cells_that_are_short_to_write_but_not_to_hold():
    assert PCA().fit(table("x\n1e-999999999\n0e999999999\n3\n")).explained_variance_ == pytest.approx([3])
    rows = [[Fraction(i % 5, 10**9 + i)] for i in range(300)]
    assert correct_digits(PCA().fit(rows), reference(rows)) >= 12
    with pytest.raises(ValueError, match="row 0, column 0.*too large"):
        PCA().fit([[10**400], [-(10**400)]])


@pytest.mark.parametrize("options", [{}, {"scale": "standard"}, {"scale": "minmax", "center": False}], ids=str)
def test_a_column_that_is_constant_up_to_rounding(options):
    truth = reference([list(map(Decimal, line.split(",")[:2])) for line in TOTAL.split()[1:]], **options)
    for rows in table(TOTAL), list(table(TOTAL)):
        model = PCA(**options).fit(rows)
        assert correct_digits(model, truth) >= 12 and model.rank_ == 2
        assert model.scale_[2] == 1 and model.column_deviations_[2] == model.components_[0][2] == 0


def test_exact_cells_have_no_null_component_but_a_true_zero():
    rows = [[10**30 * i, 10**30 * i + i % 2, 2 * 10**30 * i + i % 2] for i in range(8)]
    model = PCA().fit(rows)
    assert model.rank_ == 2 and correct_digits(model, reference(rows)) >= 12
    rows = [[float(x) for x in (a, b, a + b)] for a, b in correlated(8, 2)]
    assert PCA().fit(rows).rank_ == 2 and PCA().fit([list(map(Fraction, row)) for row in rows]).rank_ == 3


def test_a_covariance_in_fractions():
    hilbert = [[Fraction(1, i + j + 1) for j in range(25)] for i in range(25)]
    with mpmath.workdps(80):
        values = mpmath.eigsy(mpmath.hilbert(25), eigvals_only=True)
    expected = sorted(map(float, values), reverse=True)
    assert PCA().fit_covariance(hilbert).explained_variance_ == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize("kind", [float, Decimal])
def test_a_singular_matrix_that_was_rounded_for_print(kind):
    printed = [list(map(kind, row.split())) for row in ("1 -0.5 -0.5", "-0.5 1 -0.501", "-0.5 -0.501 1")]
    expected = np.linalg.eigvalsh(np.array(printed, dtype=float))[::-1]
    assert PCA().fit_covariance(printed).explained_variance_ == pytest.approx([*expected[:2], 0], rel=1e-12, abs=0)
    printed[1][2] = printed[2][1] = kind("-0.503")
    with pytest.raises(ValueError, match=r"negative eigenvalue -0\.002,"):
        PCA().fit_covariance(printed)


@pytest.mark.parametrize(
    "matrix", [[[1, 2], [2, 1]], [[1, 1, 0], [1, 1, 1], [0, 1, 1]], [[0, 1], [1, 5]], [[1, 1.2], [1.2, 1]]]
)
def test_a_matrix_that_no_rounding_explains(matrix):
    with pytest.raises(ValueError, match="negative eigenvalue"):
        PCA().fit_covariance(matrix)


def test_a_rounded_covariance_of_many_collinear_columns():
    matrix = np.cov(correlated(40, 12, noise=0, decades=1), rowvar=False)
    assert PCA().fit_covariance(matrix).rank_ == 5
    assert PCA().fit_covariance([[float(f"{x:.4g}") for x in row] for row in (matrix + matrix.T) / 2]).rank_ < 12


def test_constant_columns_add_no_rounding_to_a_wide_table():
    assert PCA().fit([[1.7e9 + i * 4e-6, i % 2] + [0] * 4000 for i in range(10)]).rank_ == 2


@pytest.mark.parametrize("scale", [None, "standard"])
def test_one_tiny_cell_in_a_wide_table(scale):
    rows = correlated(5, 12)
    rows[0][3] = 1e-300
    assert correct_digits(PCA(scale=scale).fit(rows), reference(rows, scale=scale)) >= 12


def test_the_ends_of_the_float_range():
    assert PCA().fit([[10**308], [0], [1]]).standard_deviations_ == pytest.approx([1e308 / 3**0.5], rel=1e-12, abs=0)
    with pytest.raises(ValueError, match="negative eigenvalue"):
        PCA(scale="standard").fit_covariance([[1e-300, 1e300], [1e300, 1e-300]])
    with pytest.raises(ValueError, match="ddof"):
        PCA(ddof=float("inf")).fit([[1], [2]])


def test_a_covariances_mean_counts_as_written():
    mean = 17 * 10**17 + 1
    assert PCA().fit_covariance([[1]], mean=[mean]).transform([[mean + 2]]) == [[2.0]]


def test_another_librarys_fractions_count_exactly():
    rows = [[10**20 + Fraction(i * i % 7, 3), i] for i in range(9)]
    theirs = [[sympy.Rational(x.numerator, x.denominator), i] for x, i in rows]
    assert correct_digits(PCA().fit(theirs), reference(rows)) >= 12


def test_a_spread_at_the_largest_float_is_finite_or_refused():
    rows = [[0.5, 1.5], [1.5, 0.25], [2.5, 3.5], [3.5, 1.25], [sys.float_info.max] * 2, [-sys.float_info.max] * 2]
    with pytest.raises(ValueError, match="largest float"):
        PCA().fit(rows)
    assert PCA().fit(np.divide(rows, 4)).standard_deviations_[0] == pytest.approx(
        sys.float_info.max / 20**0.5, rel=1e-12
    )
