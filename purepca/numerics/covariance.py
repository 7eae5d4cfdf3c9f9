"""A fit from a covariance or correlation matrix alone. Its entries count as written."""

import math
from collections.abc import Sequence
from typing import Any

from ..linalg.checks import as_row, is_whole, square_rows, symmetric_matrix
from ..linalg.primitives import EPSILON, dot, hypot
from ..linalg.shapes import Matrix, Rows
from ..linalg.vectors import times
from ..linalg.verified.integers import root_of
from ..moments.exact import float_column
from ..moments.rows import Table
from ..moments.scaling import Profile, Scaling, multipliers, scaling_for
from ..moments.written import exact_offsets, written_column
from .fit import Solution, finished
from .integer_matrix import exact_spectrum, with_axes
from .options import Options
from .spectrum import Spectrum, request_for


def _checked_means(mean: Any, names: Any, width: int, options: Options) -> list[tuple[float, float]]:
    """Each as a float, and what rounding it left out."""
    if mean is None:
        return [(0.0, 0.0)] * width
    if not options.center or len(as_row(mean) or ()) != width:
        raise ValueError(f"mean must hold one number for each of the {width} columns, and needs center=True")
    (block,) = Table(mean.to_frame().T if hasattr(mean, "to_frame") else [mean], names=names)
    pairs = zip(block.written or block.columns, [float(x) for (x,) in block.columns])
    return [(x, 0.0 if cells[0] == x else exact_offsets(cells, [x], x)[0]) for cells, x in pairs]


def _places(cell: Any) -> tuple[int, int]:
    """The powers of ten of a number's first and last printed digits.

    >>> _places(-0.501), _places(120.0), _places(1.5e-07)
    ((-1, -3), (2, 0), (-7, -8))
    """
    number, _, power = str(cell).lower().lstrip("-").partition("e")
    whole, _, decimals = (number[:-2] if isinstance(cell, float) and number[-2:] == ".0" else number).partition(".")
    last = int(power or 0) - len(decimals)
    return last + len((whole + decimals).lstrip("0")) - 1, last


def printing_errors(rows: Sequence[Sequence[Any]]) -> Rows:
    """How far printing can have moved each entry: to as many decimals, or figures, as any entry shows.

    Whole numbers are taken to be good to three figures at least, and fractions to be exact.
    """
    if any("/" in str(cell) for row in rows for cell in row):
        return [[0.0] * len(rows) for _ in rows]
    places = [[_places(cell) for cell in row] for row in rows]
    finest = min([last for row in places for _, last in row])
    figures = max([first - last + 1 for row in places for first, last in row] + [3 * (finest >= 0)])
    powers = [[first + 1 - figures if first >= last else -999 for first, last in row] for row in places]
    return [[10.0 ** (max(power, finest) if finest < 0 else power) / 2 for power in row] for row in powers]


def _without_negatives(spectrum: Spectrum, rows: Matrix, varying: list[int], scaling: Scaling) -> Spectrum:
    """A negative eigenvalue is null if the entries' rounding explains it, as floats or in print."""
    count = len([x for x in spectrum.deviations if x > 0])
    if count == len(spectrum.deviations):
        return spectrum
    errors = printing_errors([[rows[i][j] for j in varying] for i in varying])
    for i, j in enumerate(varying):
        errors[i][i] *= rows[j][j] != 1  # a correlation's diagonal is exact
    for deviation, axis in zip(spectrum.deviations[count:], spectrum.axes[count:]):
        sizes = [abs(x) / scaling.scale[j] for x, j in zip(axis, varying)]
        as_floats = math.sqrt(8) * hypot(*[x * scaling.rounding[j] for x, j in zip(axis, varying)])
        explained = hypot(as_floats, math.sqrt(dot(sizes, times(errors, sizes))))
        if not -deviation < 0.99 * explained < math.inf:
            raise ValueError(
                f"the matrix has the negative eigenvalue {-deviation * deviation:.3g}, of which rounding its entries "
                f"explains at most {explained * explained:.3g}, so no data has it as its covariance; check its entries "
                "(purepca.linalg.eigenpairs takes any symmetric matrix)"
            )
    return Spectrum(spectrum.deviations[:count], spectrum.axes[:count], spectrum.error)


def solve_covariance(C: Any, names: Any, n_samples: Any, mean: Any, options: Options) -> Solution:
    """Rounding a matrix to floats moves a variance by up to ε √d of its columns' variances; four times that is null."""
    if options.scale == "minmax":
        raise ValueError("scale='minmax' needs the rows; with a covariance matrix use scale='standard' or None")
    if n_samples is not None and not (is_whole(n_samples) and n_samples > max(1, options.ddof)):
        raise ValueError(f"n_samples must be None, or a whole number above 1 and above ddof, not {n_samples!r}")
    rows = square_rows(C)
    symmetric_matrix(rows)
    width, most = len(rows), min(len(rows), n_samples or len(rows))
    if options.wanted and options.wanted > most:
        raise ValueError(f"n_components={options.wanted} is too many for this matrix; use 1 to {most}")
    block = next(Table(rows).blocks(width))
    rows = list(block.written or block.columns)
    # A Decimal goes as text, since it may be a printed float.
    cells: list[Any] = [str(x) if hasattr(x, "adjusted") else x for row in rows for x in row]
    numerators, denominator, _, _, rounded = written_column(cells) if block.written else float_column(cells)
    doubled = [[numerators[i * width + j] + numerators[j * width + i] for j in range(width)] for i in range(width)]
    varying = [j for j, row in enumerate(doubled) if any(row)]
    if not varying:
        raise ValueError("the matrix is zero, so there is no variance to analyse; check its entries")
    for j in varying:
        if doubled[j][j] <= 0:
            raise ValueError(
                f"the matrix has a negative eigenvalue, since column {j} has the variance {rows[j][j]} and is not all "
                "zeros, so no data has it as its covariance; check its entries, or give them with more digits"
            )
    noise = math.sqrt(4 * EPSILON * math.sqrt(width)) * rounded
    spreads = [root_of(row[j], 2 * denominator) for j, row in enumerate(doubled)]
    means = _checked_means(mean, names, width, options)
    scaling = scaling_for([Profile(m, e, x, 0.0, noise * x) for (m, e), x in zip(means, spreads)], options.scale)
    factors, common = multipliers([1] * len(varying), [scaling.scale[j] for j in varying])
    matrix = [[doubled[i][j] * (a * b) for j, b in zip(varying, factors)] for i, a in zip(varying, factors)]
    floors = [scaling.rounding[j] for j in varying]
    spectrum = exact_spectrum(matrix, 2 * denominator * common * common, floors, request_for(options, 0.0), False)
    spectrum = _without_negatives(with_axes(spectrum, spectrum.axes), rows, varying, scaling)
    return Solution(n_samples, most, most, scaling, finished(scaling, spectrum, 0.0))
