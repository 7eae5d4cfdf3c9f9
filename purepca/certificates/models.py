"""Reading a fitted model, ours or another library's, as the plain numbers that a certificate holds."""

import json
from hashlib import sha256
from math import isfinite
from typing import Any, Optional

from ..linalg.checks import as_number, as_row, check_choice
from ..model.estimator import as_plain
from ..model.pca import PCA
from ..model.storage import options_of
from ..moments.rows import Table
from .verifier import BY_COLUMN, BY_COMPONENT, MAX_TEXT, OVERALL, check_model

# The rest of a saved model. It is recorded, so that a later change shows, but it is not judged.
_OTHERS = (
    "missing",
    "filler_",
    "imputation_rank_",
    "n_imputed_cells_",
    "n_dropped_rows_",
    "error_bound_",
    "ties_",
    "column_rounding_",
)


def _numbers(model: Any, key: str) -> list[float]:
    """An attribute as a list, which is empty if the model lacks it. One that cannot be read must not go unjudged."""
    name = "explained_variance_" if key == "variances" else key + "_"
    if (value := getattr(model, name, None)) is None:
        return []
    try:
        numbers = list(map(float, as_row([value] if key in OVERALL else value) or [None]))
    except (TypeError, ValueError, OverflowError):
        form = "a real number" if key in OVERALL else "a flat list of real numbers"
        raise ValueError(f"the model's {name} must be {form}, or None if it has none") from None
    if key == "relation":  # as the test for outliers applies it, to the analysed rows
        return [size and x / size for x, size in zip(numbers, _numbers(model, "column_deviations"))]
    return numbers


def claims_of(model: Any) -> dict[str, Any]:
    """The components, and whichever other attributes the model has. JSON has only null for what is not finite."""
    try:
        given, _ = model.components_, model.explained_variance_
    except AttributeError as error:
        raise ValueError(f"give a fitted PCA, with components_ and explained_variance_: {error}") from None
    try:
        components = [list(map(float, row)) for block in Table(given) for row in zip(*block.columns)]
    except (TypeError, ValueError) as error:
        raise type(error)(f"components_ must be rows of finite numbers: {error}") from None
    stated = {key: _numbers(model, key) for key in BY_COMPONENT + BY_COLUMN + OVERALL}
    claims: dict[str, Any] = {key: [x if isfinite(x) else None for x in row] for key, row in stated.items() if row}
    count = len(claims.get("variances", ()))
    if not components or not count == len(components) <= len(components[0]):
        raise ValueError(
            f"the model has {len(components)} components and {count} variances; it needs one variance for each "
            "component, and from one component up to as many as there are columns, one in each row of components_"
        )
    if 24 * count * len(components[0]) > MAX_TEXT:  # the characters in a float
        raise ValueError(f"the components would not fit in a certificate of {MAX_TEXT:,} characters; keep fewer")
    claims.update(components=components, whiten=bool(getattr(model, "whiten", False)))
    if isinstance(model, PCA):
        others = [as_plain(getattr(model, name, None)) for name in _OTHERS]
        claims["others"] = sha256(json.dumps(others).encode()).hexdigest()
    check_model(claims, count, len(components[0]))
    return claims


def analysis_of(model: Any) -> dict[str, Any]:
    """The options that the model was fitted with. One that names none is taken for scikit-learn's."""
    named = options_of(model) if isinstance(model, PCA) else {}
    defaults = {"center": True, "scale": None, "ddof": 1}
    center, scale, ddof = (named.get(name, getattr(model, name, default)) for name, default in defaults.items())
    check_choice("center", center, (True, False))
    check_choice("scale", scale, (None, "standard", "minmax"))
    number = as_number(ddof)
    if not 0 <= number < 2**53:
        raise ValueError(f"ddof must be a number, 0 or more, not {ddof!r}")
    return {"center": bool(center), "scale": scale, "ddof": int(number) if number.is_integer() else number}


def names_of(model: Any) -> Optional[list[str]]:
    return list(map(str, as_row(getattr(model, "feature_names_in_", None)) or ())) or None
