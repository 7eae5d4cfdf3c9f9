"""The fit, from end to end: rows, sums, a matrix, a proved spectrum. docs/accuracy.md follows it."""

import math
from typing import NamedTuple, Optional

from ..linalg.compact import tidily
from ..linalg.primitives import DOT_ROUNDS_ONCE, SMALLEST, hypot
from ..linalg.verified.acceptance import SLACK
from ..moments.accumulator import Moments, in_integers
from ..moments.cells import Block
from ..moments.filter import Scatter, filtered
from ..moments.rows import Table
from ..moments.scaling import Scaling
from .nulls import without_nulls
from .options import Options, check_all_wanted, few_of
from .spectrum import ACCURACY, LAST_ROUNDINGS, Spectrum
from .tall import from_scatter, from_sums
from .wide import from_rows

# These affect only speed.
_FILTER_ROWS = 2048  # the filter is judged a block at a time, and a longer block costs less for each row
_FILTER_ERROR = 0.72 * ACCURACY  # the most that it may take; the test needs the rest


class Solution(NamedTuple):
    n: Optional[float]
    rows: int
    most: int  # how many components the table has
    scaling: Scaling
    spectrum: Spectrum


def finished(scaling: Scaling, spectrum: Spectrum, spent: float) -> Spectrum:
    """With the constant columns put back, the null components left out, and every source of error added up."""
    for j, size in enumerate(scaling.deviation):
        for axis in () if size else spectrum.axes:
            axis.insert(j, 0.0)
    if not spectrum.rest:
        spectrum = without_nulls(spectrum, scaling.rounding)
    if not spectrum.deviations:
        raise ValueError("the rows differ only by rounding, so there is no variance to analyse; check the data")
    if spectrum.deviations[-1] < SMALLEST:
        raise ValueError("a component's spread is too near the smallest float; multiply the data by a power of ten")
    if spectrum.deviations[0] == math.inf:
        raise ValueError("a component's spread is too near the largest float; divide the data by a power of ten")
    spectrum.error = SLACK * (spent + spectrum.error + LAST_ROUNDINGS)
    return spectrum


@tidily
def solve_moments(moments: Moments, options: Options) -> Solution:
    if not moments.rows:
        cause = "every row has a missing value" if moments.dropped else "the data is empty, or every weight is zero"
        raise ValueError(cause + "; PCA needs at least 2 rows")
    rows, width, sums, n = moments.rows, moments.width or 0, moments.folded().sums, moments.n_samples
    most = min(max(rows, int(n)), width) if n < math.inf else width
    if options.wanted and options.wanted > most:
        raise ValueError(f"n_components={options.wanted} is too many for a {rows} × {width} table; use 1 to {most}")
    if not few_of(min(rows - 1, width), options.wanted, options.solver):
        check_all_wanted(rows, width)
    quick = from_scatter(sums, options) if DOT_ROUNDS_ONCE and options.center and isinstance(sums, Scatter) else None
    scaling, spectrum = quick or (from_sums(in_integers(sums), rows, options) if sums else from_rows(moments, options))
    return Solution(n, rows, most, scaling, finished(scaling, spectrum, sums.error if sums else 0.0))


def _summed(table: Table, options: Options, may_doubt: bool) -> Moments:
    def quick(block: Block) -> Optional[Scatter]:
        few = may_doubt and few_of(len(block.columns), options.wanted, options.solver) > 0
        return filtered(block, _FILTER_ERROR, options.scale == "minmax", few)

    can_filter = DOT_ROUNDS_ONCE and options.center and table.weights is None
    return Moments().read(table, _FILTER_ROWS, quick) if can_filter else Moments().read(table)


def solve_table(table: Table, options: Options) -> tuple[Solution, Moments]:
    """If only a few variances are wanted, the filter may leave the others in doubt.

    Its error is then at most doubt × the trace, and moves no eigenvalue by more (Weyl). Unscaled, more rows can only
    raise the wanted ones, so that bound lasts. If it is too large, the rows are read again.
    """
    moments = _summed(table, options, table.rereadable and not options.scale)
    solution, sums = solve_moments(moments, options), moments.sums
    if not (sums and sums.doubt):
        return solution, moments
    least = solution.spectrum.deviations[: options.wanted][-1]
    error = SLACK * sums.doubt * (hypot(*solution.scaling.deviation) / least) ** 2
    if error + max(solution.spectrum.error, sums.error + ACCURACY / 8) > ACCURACY:  # a later test needs room too
        moments = _summed(table, options, False)
        return solve_moments(moments, options), moments
    solution.spectrum.error += error
    moments.sums = sums._replace(error=sums.error + error)
    return solution, moments


def check_sums_suit(moments: Moments, wanted_before: Optional[int], options: Options) -> None:
    """The filter's sums may have been good only for the options of their own fit."""
    sums = moments.sums
    if sums and options.scale == "minmax" and not sums.ends:
        raise ValueError("scale='minmax' needs each column's ends, which the fit did not note; fit all rows afresh")
    if sums and sums.doubt and (options.scale or not options.wanted or options.wanted > (wanted_before or 0)):
        raise ValueError(f"the fit's sums are proved only for {wanted_before} unscaled components; fit all rows afresh")
