"""Where every fit ends: a solver proposes axes for a symmetric matrix, and the test accepts or refines them."""

import math
from typing import Any, NamedTuple, Optional

from ..linalg.primitives import EPSILON
from ..linalg.solvers import largest_pairs
from ..linalg.verified.acceptance import SLACK
from ..linalg.verified.leading import left_out
from ..linalg.verified.refinement import refined
from .options import Options, check_all_wanted, few_of

ACCURACY = max(1e-12, 64 * EPSILON)  # the promise
FAR_LARGER = 1024  # an axis is cleared of those whose deviations are so many times its own
TIE = EPSILON**0.6  # variances tie when they agree to this, 4e-10
# A scale takes at most five roundings of ε, and a deviation five more. Squaring doubles them, and rounds once.
# One more ε covers every cut of an integer that is made far below its last float bit.
LAST_ROUNDINGS = 22 * EPSILON


class Request(NamedTuple):
    solver: str
    wanted: Optional[int]
    goal: float  # for the test


def request_for(options: Options, spent: float) -> Request:
    """The test may have all the error that the sums leave. Errors multiply, and the slack lets them be added."""
    return Request(options.solver, options.wanted, ACCURACY / SLACK**2 - LAST_ROUNDINGS - spent)


class Spectrum:
    """The eigenvalues that are not 0, or the first few of them."""

    def __init__(self, deviations: list[float], axes: Any, error: float) -> None:
        self.deviations = deviations  # their roots, largest first; negative for a negative eigenvalue
        self.axes = axes  # as rows. If some are unsolved and some null, `rank` more rows follow, which span the data
        self.error = error  # proved, relative to each eigenvalue
        self.rank = len(deviations)
        self.rest = 0.0  # √(Σ λ) over those that were not solved for
        self.rest_norm = 0.0  # and the fourth root of Σ λ²


def _spectrum(found: Any, unit: float) -> Spectrum:
    roots = [found.matrix.deviation(value) * (unit if value > 0 else -unit) for value in found.values]
    return Spectrum([x for x in roots if x], [axis for axis, x in zip(found.vectors, roots) if x], found.error)


def leading_spectrum(matrix: Any, unit: float, request: Request, count: int, rank: int) -> Optional[Spectrum]:
    """The first few of the `rank` pairs that are not null, if they can be proved alone."""
    solver, _, goal = request
    found = refined(matrix, largest_pairs(matrix.rounded(), count, solver, True)[1], goal, solver)
    rest = found and left_out(matrix.rounded(), found.matrix.floats(found.vectors), goal)
    if not found or not rest or found.error + rest.error > goal or count < rank and not rest.trace:
        return None
    spectrum = _spectrum(found, unit)
    spectrum.error += rest.error
    if count < rank:
        least, spectrum.rank = spectrum.deviations[-1], rank
        spectrum.rest, spectrum.rest_norm = least * math.sqrt(rest.trace), least * math.sqrt(rest.norm)
    return spectrum


def proved_spectrum(matrix: Any, unit: float, request: Request, size: int, rank: int, zeros: int) -> Optional[Spectrum]:
    """Of a FloatMatrix or a FixedMatrix, times unit². None if its arithmetic cannot reach the goal.

    `rank` is how many components are not null, or 0 if that is not known. `zeros` of the eigenvalues are exactly 0.
    """
    solver, wanted, goal = request
    count = min(few_of(size, wanted, solver), rank)
    spectrum = leading_spectrum(matrix, unit, request, count, rank) if count else None
    if spectrum:
        return spectrum
    check_all_wanted(size, size)
    found = refined(matrix, largest_pairs(matrix.rounded(), size, solver)[1], goal, solver, zeros)
    return _spectrum(found, unit) if found else None
