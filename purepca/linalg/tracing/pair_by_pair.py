"""Driving the methods that find one pair at a time: where each search starts, and when it stops."""

from collections.abc import Iterator
from typing import Any, Callable, Optional

from ..deflation import Hotelling, Householder, Remainder, deflating, rounding_error, step_limit
from ..errors import ConvergenceError
from ..iterates import Iterate, Search, converging, measure
from ..primitives import EPSILON, bit_length
from ..rqi import rqi_iterates
from ..shapes import Matrix, Vector
from ..solvers import METHODS
from ..vectors import generic_start, identity, unit
from .reading import Reading, Steering
from .records import Estimate

PLAIN_STEPS = 1000
MAX_FRACTION_BITS = 14_000  # about 4,200 digits, as many as Python will print


def _remainder(read: Reading, given: Steering) -> Remainder:
    if given.deflation == "householder":
        return Householder(read.matrix, read.arithmetic)
    sunk = 0 if given.plain else -2 * read.norm  # the safeguard is to move each value found below all the others
    return Hotelling(read.matrix, read.arithmetic, sunk if given.shift is None else given.shift, given.plain)


def _start_in(rest: Remainder, matrix: Matrix, start: Optional[Vector]) -> Vector:
    """The start's part in what is left of A. If deflation has taken all but rounding, some other vector's."""
    arithmetic = rest.arithmetic
    if start is None and isinstance(rest, Householder):
        return generic_start(rest.matrix, arithmetic)
    others = [generic_start(matrix, arithmetic)] + identity(len(matrix), arithmetic)
    for x in [list(start)] + others if start else others:
        part = rest.restricted(x)
        if arithmetic.hypot(*part) > arithmetic.sqrt(arithmetic.epsilon) * arithmetic.hypot(*x):
            break
    return unit(part, arithmetic)


def _cleared(rest: Remainder, here: Iterate) -> Iterate:
    """An iterate without its part along the vectors found. That grows where an eigenvalue lies close to the shift."""
    arithmetic, x = rest.arithmetic, rest.restricted(here.vector)
    if not any(x):
        return Iterate(here.vector, here.value, here.gradient, rest.norm, *here[4:])
    x, value, gradient = measure(rest.matrix, unit(x, arithmetic), arithmetic)[:3]
    return Iterate(x, value, gradient, arithmetic.hypot(*rest.restricted(gradient)) / arithmetic.hypot(*x), *here[4:])


def _stopping_rule(rest: Remainder, tol: Any) -> Callable[[float], bool]:
    """Whether a residual is small enough. In a few digits, that is only once it has also stopped falling."""
    epsilon, residuals = rest.arithmetic.epsilon, [rest.norm]
    if tol is not None:
        return lambda residual: residual <= tol * rest.norm

    def is_small(residual: float) -> bool:
        is_falling = 10**6 * epsilon > 1 and epsilon * rest.norm / 8 < residual < residuals[0]
        residuals[0] = residual
        return residual <= rounding_error(rest) and not is_falling

    return is_small


def estimate_records(read: Reading, given: Steering) -> Iterator[Estimate]:
    rest, plain, tol = _remainder(read, given), given.plain, given.tol
    iterates, name = (rqi_iterates, "Rayleigh quotient iteration") if given.solver == "rqi" else METHODS[given.solver]
    options = (plain,) if given.shift is None else (plain, given.shift)
    if read.exact and tol is None and not plain:  # with no rounding to stop at, stop where floats would
        tol = read.option("tol", EPSILON)

    def search() -> Search:
        run = iterates(rest.matrix, _start_in(rest, read.matrix, given.start), read.arithmetic, *options)
        if isinstance(rest, Hotelling) and rest.found and given.shift is not None:
            run = (_cleared(rest, here) for here in run)
        limit = given.max_steps or (PLAIN_STEPS if plain else step_limit(rest))
        return converging(run, _stopping_rule(rest, tol), limit, name)

    number = component = 0
    for here, converged in deflating(rest, search, given.k, plain):
        if bit_length(getattr(here.value, "denominator", 1)) > MAX_FRACTION_BITS:
            cure = "its fractions have over 4,000 digits, so use a larger tol, or arithmetic=Decimal"
            raise ConvergenceError(name, number, here.residual, cure)
        pair = read.value(here.value), read.vector(rest.lifted(here.vector)), read.value(here.residual)
        stride = here.stride if number else 0
        yield Estimate(number, component, *pair, stride, converged, read.value(here.shift), here.phase)
        number, component = (0, component + 1) if converged else (number + 1, component)
