"""A fitted model's `transform` as source code with no dependencies, in C, JavaScript, Python or SQL."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .programs import to_c, to_javascript, to_python
from .sql import to_sql

if TYPE_CHECKING:
    from ..model.pca import PCA

__all__ = ["LANGUAGES", "export"]

LANGUAGES = {"c": to_c, "js": to_javascript, "python": to_python, "sql": to_sql}


def export(model: PCA, to: str) -> str:
    """The source of a function, or for SQL a query, that gives the model's scores. docs/export.md has examples.

    >>> from purepca import PCA
    >>> "void pca_transform(const double *row, double *scores)" in export(PCA(1).fit([[1, 2], [3, 5]]), "c")
    True
    """
    if not isinstance(to, str) or to not in LANGUAGES:
        raise ValueError(f"to must be one of {', '.join(map(repr, LANGUAGES))}, not {to!r}")
    if not hasattr(model, "to_json"):
        raise TypeError(f"export takes a fitted PCA, not a {type(model).__name__}; PCA.from_json loads a saved one")
    # Saving checks that the model is fitted and holds only finite numbers and names.
    return LANGUAGES[to](type(model).from_json(model.to_json()))
