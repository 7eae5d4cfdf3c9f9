"""The eigenpairs of any real symmetric matrix: in floats, or proved to any number of digits."""

from typing import Any, Optional

from .checks import check_choice, check_count, in_range, symmetric_matrix
from .solvers import SOLVERS, largest_pairs, oriented


def eigenpairs(
    A: Any, k: Optional[int] = None, solver: str = "auto", *, digits: Optional[int] = None
) -> tuple[list[Any], list[list[Any]]]:
    """The k largest eigenvalues of a real symmetric matrix, and their unit eigenvectors as rows.

    They are floats; or with `digits`, Decimals that are proved to that many digits for the entries as written.

    >>> values, vectors = eigenpairs([[3, 4], [4, -3]])
    >>> [round(value, 12) for value in values], [round(entry, 3) for entry in vectors[0]]
    ([5.0, -5.0], [0.894, 0.447])
    """
    check_choice("solver", solver, SOLVERS)
    if digits is not None:
        from .verified.digits import decimal_pairs

        return decimal_pairs(A, k, solver, digits)
    matrix, unit = symmetric_matrix(A)
    values, vectors = largest_pairs(matrix, check_count("k", k, len(matrix)), solver)
    return in_range([value * unit for value in values]), oriented(values, vectors)
