"""A matrix's entries as they were written: each at its exact value, however many digits it has."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..checks import asymmetry_error, at_each_entry, finite_number, square_rows, symmetric_matrix

MAX_POWER = 10_000  # of ten, in an entry: 1e999999999 is short to write, but not as an integer


def as_fraction(value: Any) -> Fraction:
    """An integer, fraction, Decimal, mpmath number or float of any width exactly; anything else as its float."""
    if isinstance(value, Fraction):
        return value
    if hasattr(value, "denominator"):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, Decimal) and value.is_finite():
        _check_power(value.adjusted() if value else 0)
        return Fraction(value) if value else Fraction(0)
    if hasattr(value, "man_exp") and value - value == 0:
        whole, exponent = map(int, value.man_exp)
        _check_power((exponent + whole.bit_length()) * 3 // 10)
        return (-1 if value < 0 else 1) * abs(whole) * Fraction(2) ** exponent
    nearest = finite_number(value)
    return Fraction(*(value if hasattr(value, "as_integer_ratio") else nearest).as_integer_ratio())


def _check_power(power: int) -> None:
    if abs(power) > MAX_POWER:
        raise ValueError(f"the value is beyond the limit of 1e±{MAX_POWER}; scale the matrix")


def written_matrix(given: Any) -> list[list[Fraction]]:
    """A checked copy of a symmetric matrix. Only floats may differ from their mirror image, by rounding."""
    rows = square_rows(given)
    matrix = [at_each_entry(as_fraction, row, i) for i, row in enumerate(rows)]
    unequal = [(i, j) for i, row in enumerate(matrix) for j in range(i) if row[j] != matrix[j][i]]
    for i, j in unequal:
        if not (isinstance(rows[i][j], float) and isinstance(rows[j][i], float)):
            raise asymmetry_error(i, j, rows[i][j], rows[j][i])
        matrix[i][j] = matrix[j][i] = (matrix[i][j] + matrix[j][i]) / 2
    if unequal:
        symmetric_matrix(rows)  # raises if they differ by more
    return matrix
