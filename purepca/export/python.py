"""The model as a module that imports nothing, for Python 2.7 and 3."""

from .programs import Language

_MODULE = '''\
$preamble
# Runs on Python 2.7 and 3.


def _parsed(text):
    # Jython cannot compile thousands of float literals in one module.
    return [float(word) for word in text.split()]


COLUMNS = [
$names
]
WHITEN = $whiten
$constants
COMPONENTS = [
$components
]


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
@if check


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
@if span
    # The alarm is also for a constant column that has moved, or a relation that is broken, by more than rounding.
    slack = sum(abs(u) * stay + give * abs(x) for x, u, stay, give in zip(z, RELATION, STAY, GIVE))
    if abs(_dot(RELATION, z)) > slack or any(not give and abs(x) > stay for x, stay, give in zip(z, STAY, GIVE)):
        return t2, q, True
@end span
    return t2, q, not (t2 <= T2_LIMIT and q <= Q_LIMIT)
@end check
'''
PYTHON = Language(
    _MODULE,
    comment="#",
    text=ascii,
    column="    u{name},",
    number="{!r}",
    scalar="{NAME} = {!r}",
    array='{NAME} = _parsed("""\n{items}\n""")',
    row='    _parsed("""\n{items}\n    """),',
)
