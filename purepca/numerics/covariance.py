"""A fit from a covariance or correlation matrix alone."""

import math
from typing import Any

from ..linalg.checks import as_row, is_whole, symmetric_matrix
from ..linalg.cholesky import is_positive_definite
from ..linalg.primitives import EPSILON, TINY
from ..linalg.vectors import diagonal_of, plus_diagonal, scaled
from ..moments.rows import Table
from ..moments.scaling import Profile, scaling_for
from ..moments.scatter import Scatter
from ..moments.sums import sums_from_scatter
from .exact_route import exact_factor, exact_spectrum
from .float_route import covariance_of, tall_spectrum
from .routes import Options, Solution
from .spectrum import Goal


def _checked_means(mean: Any, names: Any, width: int, options: Options) -> list[float]:
    if mean is None:
        return [0.0] * width
    if not options.center or len(as_row(mean) or ()) != width:
        raise ValueError(f"mean must hold one number for each of the {width} columns, and needs center=True")
    table = Table(mean.to_frame().T if hasattr(mean, "to_frame") else [mean], names=names)
    return [float(column[0]) for block in table for column in block.columns]


def solve_covariance(C: Any, names: Any, n_samples: Any, mean: Any, options: Options) -> Solution:
    """The matrix was rounded itself, so here a variance is null below a few ε of its columns' variances."""
    if options.scale == "minmax":
        raise ValueError("scale='minmax' needs the rows; with a covariance matrix use scale='standard' or None")
    if n_samples is not None and not (is_whole(n_samples) and n_samples > max(1, options.ddof)):
        raise ValueError(f"n_samples must be None, or a whole number above 1 and above ddof, not {n_samples!r}")
    matrix = scaled(*symmetric_matrix(C))
    width, diagonal = len(matrix), diagonal_of(matrix)
    rounding = 4 * EPSILON * math.sqrt(width)
    if not is_positive_definite(plus_diagonal(matrix, [8 * rounding * entry + TINY for entry in diagonal])):
        raise ValueError(
            "the matrix has a negative eigenvalue, so no data has it as its covariance; check its entries, or give "
            "them with more digits (purepca.linalg.eigenpairs takes any symmetric matrix)"
        )
    if max(diagonal) <= 0:
        raise ValueError("the matrix is zero, so there is no variance to analyse; check its entries")
    most = min(width, n_samples or width)
    if options.wanted and options.wanted > most:
        raise ValueError(f"n_components={options.wanted} is too many for this matrix; use 1 to {most}")
    zeros = [0.0] * width
    profile = Profile(
        1, _checked_means(mean, names, width, options), zeros, [math.sqrt(abs(x)) for x in diagonal], [], []
    )
    scaling = scaling_for(profile, options.center, options.scale, 1)
    goal = Goal(options.solver, options.wanted, [math.sqrt(rounding) * size for size in scaling.deviation])
    scatter = Scatter(1, zeros, zeros, [row[: i + 1] for i, row in enumerate(matrix)])
    spectrum = tall_spectrum(covariance_of(scatter, scaling, 1), scaling, goal)
    if not spectrum:
        factor, grid = exact_factor(sums_from_scatter(scatter), None, scaling, True, 1, goal.noise)
        spectrum = exact_spectrum(factor, grid, goal)
    return Solution(n_samples, most, scaling, spectrum)
