"""How each column relates to each component. Results are shaped like `components_`: one row a component."""

from ..linalg.shapes import Rows
from ..model.estimator import plain
from ..model.pca import PCA


def correlations(model: PCA) -> Rows:
    """Each column's correlation with each component's scores: its loading over its deviation. 0 for a constant one.

    Without centring it is the cosine about the origin.

    >>> [round(r, 12) for r in correlations(PCA(1).fit([[1, 9], [2, 7], [3, 5]]))[0]]
    [-1.0, 1.0]
    """
    model = plain(model)
    sizes = model.column_deviations_
    return [[max(-1.0, min(x / size, 1.0)) if size else 0.0 for x, size in zip(row, sizes)] for row in model.loadings_]


def contributions(model: PCA) -> Rows:
    """Each column's share in each component. A component's shares add up to 1."""
    return [[x * x for x in component] for component in plain(model).components_]
