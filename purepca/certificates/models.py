"""Reading a fitted model, ours or another library's, as the plain numbers that a certificate holds."""

from math import isfinite
from typing import Any, Optional

from ..linalg.checks import as_number, as_row, check_choice
from ..model.pca import PCA
from ..model.storage import options_of
from ..moments.rows import Table
from . import verifier
from .verifier import MAX_TEXT, Certificate, check_model, require

_ATTRIBUTES = {
    "variances": "explained_variance_",
    "deviations": "standard_deviations_",
    "ratios": "explained_variance_ratio_",
    "mean": "mean_",
    "mean_remainder": "mean_remainder_",
    "scale": "scale_",
}


def claims_of(model: Any) -> dict[str, Any]:
    """The components, and whichever other attributes the model has. JSON has only null for what is not finite."""
    if not (hasattr(model, "components_") and hasattr(model, "explained_variance_")):
        raise ValueError(f"this {type(model).__name__} has no components_ or no explained_variance_; give a fitted PCA")
    try:
        components = [list(map(float, row)) for block in Table(model.components_) for row in zip(*block.columns)]
    except (TypeError, ValueError) as error:
        raise type(error)(f"components_ must be rows of finite numbers: {error}") from None
    stated = {key: as_row(getattr(model, name, None)) for key, name in _ATTRIBUTES.items()}
    claims = {key: [x if isfinite(x) else None for x in map(float, row)] for key, row in stated.items() if row}
    count = len(claims.get("variances", ()))
    if not components or not count == len(components) <= len(components[0]):
        raise ValueError(
            f"the model has {len(components)} components and {count} variances; it needs one variance for each "
            "component, and from one component up to as many as there are columns, one in each row of components_"
        )
    if 24 * count * len(components[0]) > MAX_TEXT:  # the characters in a float
        raise ValueError(f"the components would not fit in a certificate of {MAX_TEXT:,} characters; keep fewer")
    check_model({**claims, "components": components}, count, len(components[0]))
    return {**claims, "components": components}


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


def verify(text: str, X: Any, sample_weight: Any = None, *, model: Any = None) -> Certificate:
    """Check a certificate against the data and, if one is given, that it is about this very model.

    Raises CertificateError unless all that the text claims is proved. The result is true only if the model is right.

    >>> from purepca import PCA, certify
    >>> rows = [[1, 2], [3, 5], [4, 4]]
    >>> pca = PCA().fit(rows)
    >>> bool(verify(certify(pca, rows).to_json(), rows, model=pca))
    True
    """
    if model is None:
        return verifier.verify(text, X, sample_weight)
    claims, claimed = claims_of(model), verifier.parse(text)
    require(claimed["options"] == analysis_of(model), "the certificate is about another model: the options differ")
    spellings = filter(None, (names_of(model), claimed["data"]["names"]))
    names = {tuple(name.strip().lower() for name in names) for names in spellings}
    require(len(names) < 2, "the certificate is about another model: the columns' names differ")
    return verifier.verify(text, X, sample_weight, claims)
