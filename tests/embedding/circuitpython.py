"""A stand-in for CircuitPython, which is a fork of MicroPython with 22-bit floats."""

import math
import sys

ON_EVERY_BOARD = (
    "acos asin atan atan2 ceil copysign cos e exp fabs floor fmod frexp isfinite isinf isnan ldexp log modf pi pow "
    "sin sqrt tan trunc"
)


class Namespace:
    def __init__(self, **names):
        for name, value in names.items():
            setattr(self, name, value)


def pretend():
    """Give whatever is imported from now on CircuitPython's name and its smaller `math`."""
    sys.modules["math"] = Namespace(**{name: getattr(math, name) for name in ON_EVERY_BOARD.split()})
    sys.modules["sys"] = Namespace(implementation=Namespace(name="circuitpython"), modules=sys.modules)
    assert not hasattr(__import__("math"), "inf") and __import__("sys").implementation.name == "circuitpython"
