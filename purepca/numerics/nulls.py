"""Null components: those whose spread the rounding of the cells could cause. Cells that are exact cause none."""

from ..linalg.primitives import dot, hypot
from ..linalg.shapes import Vector
from ..linalg.vectors import plus_multiple, unit
from .spectrum import Spectrum


def without_nulls(spectrum: Spectrum, rounding: Vector) -> Spectrum:
    """A component is null if its deviation is at most ‖axis ∘ rounding‖.

    The same errors cannot explain two components, so what a null one accounts for is taken out before the next.
    """
    deviations, axes, loudest = spectrum.deviations, spectrum.axes, max(rounding)
    if deviations[-1] > loudest:
        return spectrum
    suspects = {i: [x * r for x, r in zip(axes[i], rounding)] for i, size in enumerate(deviations) if size <= loudest}
    nulls = set()
    while suspects:
        excess, i = max([(hypot(*noise) / deviations[i], i) for i, noise in suspects.items()])
        if excess < 1:
            break
        nulls.add(i)
        explained = unit(suspects.pop(i))
        suspects = {j: plus_multiple(v, -dot(v, explained), explained) for j, v in suspects.items()}
    kept = [i for i in range(len(axes)) if i not in nulls]
    return Spectrum([deviations[i] for i in kept], [axes[i] for i in kept], spectrum.error)
