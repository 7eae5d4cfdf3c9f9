"""How fast each step of a trace converged, beside what the theory predicts from the eigenvalues.

A rate is the factor by which a step multiplied the residual, or for Jacobi the off-diagonal norm. Each prediction is
for the long run, and for a start with some of every eigenvector in it.

Source: Golub and Van Loan, Matrix Computations (4th ed., 2013), sections 8.2, 8.5 and 10.1; for the ascent, Knyazev and
Skorokhodov, Linear Algebra Appl. 154 (1991).

>>> from purepca.linalg import steps
>>> _, measured, predicted = list(with_rates(steps([[2, 1], [1, 2]], "power", 1)))[10]
>>> round(measured, 6), round(predicted, 6)
(0.333333, 0.333333)
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, Optional

from ..answer import eigenpairs
from ..jacobi import off_diagonal_norm
from ..primitives import EPSILON
from .records import Estimate, Record, Rotation

_TIE = 1000 * EPSILON  # eigenvalues this close, as a share of the largest, are one to the residual


def power_rate(values: Sequence[float], shift: float, stride: int) -> float:
    """|λ₂ - σ| / |λ₁ - σ|, with the eigenvalues numbered by their distance from the shift σ, farthest first."""
    first, second = sorted((abs(value - shift) for value in values), reverse=True)[:2]
    return (second / first) ** stride


def inverse_rate(values: Sequence[float], shift: float) -> float:
    """The same with the nearest first, and upside down."""
    first, second = sorted(abs(value - shift) for value in values)[:2]
    return first / second


def cubic_rate(values: Sequence[float], shift: float, residual: float) -> float:
    """(r / gap)²: the inverse rate, since the shift ρ is about r² / gap from its eigenvalue."""
    first, second = sorted(values, key=lambda value: abs(value - shift))[:2]
    return (residual / (first - second)) ** 2


def ascent_rate(gap: float) -> float:
    """At worst, where the top gap is this share of the spread. Lanczos does as well as if the gap were its root."""
    return (1 - gap) / (1 + gap)


def jacobi_rate(size: int) -> float:
    """For an entry of average size. The largest entry does at least as well."""
    return math.sqrt(1 - 2 / (size * (size - 1)))


def _distinct(values: Sequence[float]) -> list[float]:
    tie = _TIE * max(map(abs, values))
    return [value for value, above in zip(values, [math.inf] + list(values)) if above - value > tie]


def _predicted(step: Record, values: Sequence[float], residual: float, unit: Any) -> Optional[float]:
    shift = float(step.shift / unit)
    if len(values) < 2:
        return None
    gap = (values[0] - values[1]) / (values[0] - values[-1])
    if not isinstance(step, Estimate):
        return ascent_rate(math.sqrt(gap))
    if step.phase == "ascent":
        return ascent_rate(gap)
    if step.phase == "rqi":
        return cubic_rate(values, shift, residual)
    return inverse_rate(values, shift) if step.phase == "inverse" else power_rate(values, shift, step.stride)


def with_rates(trace: Any) -> Iterator[tuple[Record, Optional[float], Optional[float]]]:
    """Each record of a fresh run, with its measured and predicted rate. Either is None where it has no meaning."""
    unit = max(abs(x) for row in trace.matrix for x in row) or 1  # the run's type may have a range that floats lack
    matrix = [[float(x / unit) for x in row] for row in trace.matrix]
    left = [] if trace.solver == "jacobi" else eigenpairs(matrix, solver="jacobi" if len(matrix) < 30 else "auto")[0]
    before: Any = None
    start = off_diagonal_norm(matrix) or math.inf
    for step in trace.records():
        if isinstance(step, Rotation):
            measured = float(step.off_norm / before) if before else float(step.off_norm / unit) / start
            yield step, measured, jacobi_rate(len(matrix))
        elif before:
            yield step, float(step.residual / before), _predicted(step, _distinct(left), float(before / unit), unit)
        else:
            yield step, None, None
        before = step.off_norm if isinstance(step, Rotation) else step.residual
        if isinstance(step, Estimate) and step.converged:
            before, found = None, float(step.value / unit)
            left.remove(min(left, key=lambda value: abs(value - found)))
