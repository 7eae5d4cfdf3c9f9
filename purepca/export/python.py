"""The model as a module that imports nothing, for Python 2.7 and 3."""

from ..linalg.shapes import Vector
from .constants import Constants, comment, wrapped

_PARSER = """

def _parsed(text):
    # Jython cannot compile thousands of float literals in one module.
    return [float(word) for word in text.split()]

"""
_FUNCTIONS = '''

def _numbers(values, count, what):
    numbers = [float(x) for x in values]
    if len(numbers) != count:
        raise ValueError("%s needs %d values, not %d" % (what, count, len(numbers)))
    return numbers


def _dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def _analysed(row):
    row = _numbers(row, len(MEAN), "a row")
    return [(x - mean - remainder) / scale for x, mean, remainder, scale in zip(row, MEAN, REMAINDER, SCALE)]


def _whitened(t):
    return [score / deviation if deviation else score - score for score, deviation in zip(t, DEVIATION)]


def transform(row):
    """The scores of one row: numbers in the order of COLUMNS."""
    z = _analysed(row)
    t = [_dot(component, z) for component in COMPONENTS]
    return _whitened(t) if WHITEN else t


def inverse(scores):
    """The row that has these scores and lies in the components' span."""
    t = _numbers(scores, len(COMPONENTS), "a row of scores")
    if WHITEN:
        t = [score * deviation for score, deviation in zip(t, DEVIATION)]
    z = [_dot(entries, t) for entries in zip(*COMPONENTS)]
    return [x * scale + remainder + mean for x, mean, remainder, scale in zip(z, MEAN, REMAINDER, SCALE)]
'''
_CHECK = '''

def check(row):
    """The row's (t2, q, alarm). NaN raises the alarm."""
    z = _analysed(row)
    # What lies along a null component counts in Q.
    t = [_dot(component, z) if deviation else 0.0 for component, deviation in zip(COMPONENTS, DEVIATION)]
    inside = _whitened(t)
    t2 = _dot(inside, inside)
    residuals = [x - _dot(entries, t) for x, entries in zip(z, zip(*COMPONENTS))]
    # Up to its floor, a residual is only rounding.
    q = sum((r * r for r, floor, slope in zip(residuals, FLOOR, SLOPE) if not abs(r) <= floor + slope * t2**0.5), 0.0)
    return t2, q, not (t2 <= T2_LIMIT and q <= Q_LIMIT)
'''
_SPAN = """

def _has_left(z):
    # Whether a constant column has moved, or a relation among the others is broken, by more than rounding.
    slack = sum(abs(u) * stay + give * abs(x) for x, u, stay, give in zip(z, RELATION, STAY, GIVE))
    return abs(_dot(RELATION, z)) > slack or any(not give and abs(x) > stay for x, stay, give in zip(z, STAY, GIVE))
"""


def _listed(numbers: Vector, indent: int) -> str:
    return f'_parsed("""\n{wrapped((repr(float(x)) for x in numbers), indent + 4)}\n{" " * indent}""")'


def to_python(constants: Constants) -> str:
    names = "".join(f"    u{name!a},\n" for name in constants.names)
    rows = "".join(f"    {_listed(component, 4)},\n" for component in constants.components)
    lines = [
        comment(constants.preamble + " Runs on Python 2.7 and 3.", "#"),
        _PARSER,
        f"COLUMNS = [\n{names}]",
        *(f"{name.upper()} = {x!r}" for name, x in constants.limits.items()),
        f"WHITEN = {bool(constants.whiten)}",
        *(f"{name.upper()} = {_listed(x, 0)}" for name, x in constants.vectors.items()),
        f"COMPONENTS = [\n{rows}]",
        _FUNCTIONS,
    ]
    check = _SPAN + _CHECK.replace("Q_LIMIT)", "Q_LIMIT) or _has_left(z)") if "give" in constants.vectors else _CHECK
    return "\n".join(lines) + (check if constants.limits else "")
