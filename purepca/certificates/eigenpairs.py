"""`certify_eigenpairs`: grading any solver's answer for a symmetric matrix, by the verifier's own bounds."""

from fractions import Fraction
from math import inf
from typing import Any, NamedTuple, Optional

from ..linalg.checks import as_row, check_count
from ..linalg.verified.rank import exact_rank
from ..linalg.verified.written import as_fraction, written_matrix
from .verifier import DEFAULT_DIGITS, MAX_DIGITS, Integers, Interval, check_size, digits_of, integers, shares, sine
from .witness import Goal, find_enclosure

_LEAST_SINE = 300  # a float cannot say less than 10 to minus this


class GradedPairs(NamedTuple):
    """Each list has one entry for each pair that was given, in the same order."""

    correct_digits: list[int]  # of the value, relative to itself
    angles: list[float]  # a bound on the sine of the angle from the vector to the true one, or to a tie's eigenspace
    values: list[Interval]  # around the true eigenvalue that the pair was held against
    groups: list[range]  # that one's place, from 0 for the largest, with those that it ties with

    def __repr__(self) -> str:
        return f"<GradedPairs: correct digits {self.correct_digits}, sines at most {self.angles}>"


def _exact(cells: Any, name: str) -> list[Optional[Fraction]]:
    """None for what is not finite, as from a solver that diverged."""
    try:
        return [as_fraction(x) if x == x and abs(x) != inf else None for x in cells]
    except (TypeError, ValueError, ArithmeticError):
        raise ValueError(f"{name} must be a list of real numbers") from None


def _paired(values: list[Optional[Fraction]], leanings: Integers, truths: list[Interval]) -> list[int]:
    """A different true eigenvalue for each value, the nearest first. Where floats cannot tell, the vector decides."""
    options = []
    for i, (value, leaning) in enumerate(zip(values, leanings)):
        for j, (low, _) in enumerate(truths):
            distance = inf if value is None else max(abs(value - low), abs(value) / 2**48)
            options.append((distance, -leaning[j], i, j))
    places: dict[int, int] = {}
    for *_, i, j in sorted(options):
        if i not in places and j not in places.values():
            places[i] = j
    return [places[i] for i in range(len(values))]


def certify_eigenpairs(A: Any, values: Any, vectors: Any, digits: int = DEFAULT_DIGITS) -> GradedPairs:
    """Prove how right some eigenpairs of a symmetric matrix are. They may come in any order; the vectors are rows.

    >>> certify_eigenpairs([[3, 4], [4, -3]], [-5, 5.001], [[1, -2.1], [2, 1.01]])
    <GradedPairs: correct digits [15, 3], sines at most [0.01923, 0.003992]>
    """
    digits = check_count("digits", digits, MAX_DIGITS)
    entries = written_matrix(A)
    size, (flat, common) = len(entries), integers([x for row in entries for x in row])
    check_size(size, size, 0)
    matrix, largest = [flat[i : i + size] for i in range(0, len(flat), size)], max(map(abs, flat))

    given = as_row(vectors.to_numpy() if hasattr(vectors, "to_numpy") else vectors) or ()
    claimed, rows = _exact(values, "values"), [_exact(v, "each vector") for v in given]
    if not 0 < len(claimed) == len(rows) <= size or any(len(v) != size for v in rows):
        raise ValueError(
            f"give from 1 to {size} values, and for each a vector of {size} numbers; the vectors are rows, so "
            "transpose those of numpy's eigh or mpmath's eigsy"
        )

    def fixed_point(bits: int) -> tuple[Integers, None]:
        return [[(x << bits) // (largest or 1) for x in row] for row in matrix], None

    enclosure = find_enclosure(fixed_point, Goal(size, size, exact_rank(matrix), digits, 7 * digits + 11, signed=True))
    unit, error = Fraction(largest, common << enclosure.bits), enclosure.error
    # All but the zeros have been told apart from 0.
    truths = [(unit * (x - error), unit * (x + error)) if abs(x) > error else (unit * 0,) * 2 for x in enclosure.values]

    groups = [group for group in enclosure.groups for _ in group]
    bounds = [shares(enclosure, [0] * size if None in vector else vector) for vector in rows]
    places = _paired(claimed, [[each[group][0] for group in groups] for each in bounds], truths)
    return GradedPairs(
        [digits_of(value, truths[j], digits) for value, j in zip(claimed, places)],
        [float(sine(each, [groups[j]], enclosure.bits, _LEAST_SINE)) for each, j in zip(bounds, places)],
        [truths[j] for j in places],
        [groups[j] for j in places],
    )
