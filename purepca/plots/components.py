"""A fit's components, principal or rotated, as figures show them. Null ones are left out."""

import copy
from typing import NamedTuple, Optional

from ..analysis import varimax
from ..explain.shown_fit import ShownFit
from ..linalg.primitives import hypot
from ..linalg.shapes import Matrix, Vector


class Component(NamedTuple):
    name: str
    share: float
    loadings: Vector
    correlations: Vector
    deviation: Optional[float]  # of its scores, in the fit's unit; None if they are whitened


def _component(fit: ShownFit, name: str, loadings: Vector, deviation: Optional[float]) -> Component:
    sizes = fit.model.column_deviations_
    correlations = [x / size if size else 0.0 for x, size in zip(loadings, sizes)]
    return Component(name, (hypot(*loadings) / hypot(*sizes)) ** 2, loadings, correlations, deviation)


def _loadings(fit: ShownFit) -> Matrix:
    """From the axes themselves, whose signs a caller may have flipped."""
    return [[x * s for x in axis] for axis, s in zip(fit.model.components_[: fit.rank], fit.model.standard_deviations_)]


def principal_components(fit: ShownFit) -> list[Component]:
    deviations = [None if fit.options["whiten"] else deviation for deviation in fit.deviations]
    return [_component(fit, f"PC{i + 1}", row, deviations[i]) for i, row in enumerate(_loadings(fit))]


def rotated_components(fit: ShownFit) -> tuple[list[Component], Matrix]:
    """After varimax, and the rotation that takes whitened scores to them."""
    model = copy.copy(fit.model)
    model.loadings_ = _loadings(fit)
    rotated = varimax(model)
    return [_component(fit, f"RC{i + 1}", row, None) for i, row in enumerate(rotated.loadings)], rotated.rotation
