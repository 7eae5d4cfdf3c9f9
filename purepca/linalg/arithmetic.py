"""What the solvers need to know of a number type, beyond + - * / and comparison.

The solvers write only integer literals, and take their roots and tolerances from an `Arithmetic`. So the same code runs
on floats, on the types in tracing/number_types.py, and on the symbols of the proofs.
"""

import math
from typing import Any, Callable, NamedTuple

from .primitives import EPSILON, PRECISION, TINY, hypot


class Arithmetic(NamedTuple):
    number: Callable[[Any], float]  # an integer, as a number of this type
    sqrt: Callable[[float], float]
    hypot: Callable[..., float]  # the root of the sum of its arguments' squares
    length: Callable[..., float]  # what a vector is divided by: hypot, or its largest entry in a type with no roots
    epsilon: float  # the gap between 1 and the next number
    tiny: float  # anything smaller counts as zero
    bits: int  # of precision


FLOAT = Arithmetic(float, math.sqrt, hypot, hypot, EPSILON, TINY, PRECISION)
