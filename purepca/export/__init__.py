"""A fitted model as source code with no dependencies, in C, JavaScript, Python or SQL."""

from typing import Optional

from ..linalg.checks import check_choice
from ..model.pca import PCA
from .c import to_c
from .constants import constants_of
from .javascript import JAVASCRIPT
from .programs import program
from .python import PYTHON
from .sql import to_sql

__all__ = ["LANGUAGES", "export"]

LANGUAGES = ("c", "js", "python", "sql")


def export(model: PCA, to: str, *, level: Optional[float] = None, float32: bool = False, prefix: str = "pca") -> str:
    """The source of `transform`, `inverse` and `check`, or for SQL a query for the scores. docs/export.md has examples.

    `level` is the share of normal rows that raise no alarm by each limit, 0.99 unless it is given.

    >>> "void pca_transform(const double *row, double *scores)" in export(PCA(1).fit([[1, 2], [3, 5]]), "c")
    True
    """
    check_choice("to", to, LANGUAGES)
    if not isinstance(model, PCA):
        raise TypeError(f"export takes a fitted PCA, not a {type(model).__name__}; PCA.from_json loads a saved one")
    if to != "c" and (float32 or prefix != "pca"):
        raise ValueError(f"float32 and prefix are for C alone; leave them out for {to}")
    if to == "sql" and level is not None:
        raise ValueError("the query gives scores but no alarm, so it has no level; leave that out")
    model = PCA.from_json(model.to_json())  # saving checks that it is fitted, and holds only finite numbers and names
    if to == "sql":
        return to_sql(model)
    constants = constants_of(model, level)
    if to == "c":
        return to_c(constants, float32, prefix)
    return program(JAVASCRIPT if to == "js" else PYTHON, constants)
