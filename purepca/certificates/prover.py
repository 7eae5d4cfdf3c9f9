"""`certify`: read a model, find a witness, and let the verifier say what the witness proves."""

import math
from typing import Any

from ..linalg.checks import as_number, as_row, check_choice, check_count
from ..moments.names import column_names
from ..moments.rows import Table
from .nulls import null_vectors
from .verifier import MAX_DIGITS, MAX_TEXT, Certificate, conclude, parse, read
from .witness import find_spectrum

_IF_MISSING = {
    "drop": "",
    "impute": "a fit to imputed values cannot be certified. Certify a fit of the filled table, or use missing='drop'",
}


def _claims(model: Any) -> dict[str, Any]:
    if not (hasattr(model, "components_") and hasattr(model, "explained_variance_")):
        raise ValueError(f"this {type(model).__name__} has no components_ or no explained_variance_; give a fitted PCA")
    try:
        blocks = list(Table(model.components_))
    except (TypeError, ValueError) as error:
        raise type(error)(f"components_ must be rows of finite numbers: {error}") from None
    components = [list(map(float, row)) for block in blocks for row in zip(*block.columns)]
    variances = [float(x) for x in as_row(model.explained_variance_) or ()]
    if not components or not len(variances) == len(components) <= len(components[0]):
        raise ValueError(
            f"the model has {len(components)} components and {len(variances)} variances; it needs one variance for "
            "each component, and from one component up to as many as there are columns, one in each row of components_"
        )
    if 24 * len(components) * len(components[0]) > MAX_TEXT:  # the characters in a float
        raise ValueError(f"the components would not fit in a certificate of {MAX_TEXT:,} characters; keep fewer")
    return {"variances": [x if math.isfinite(x) else None for x in variances], "components": components}


def _options(model: Any) -> dict[str, Any]:
    center, scale, ddof = getattr(model, "center", True), getattr(model, "scale", None), getattr(model, "ddof", 1)
    check_choice("center", center, (True, False))
    check_choice("scale", scale, (None, "standard", "minmax"))
    number = as_number(ddof)
    if not 0 <= number < 2**53:
        raise ValueError(f"ddof must be a number, 0 or more, not {ddof!r}")
    return {"center": bool(center), "scale": scale, "ddof": int(number) if number.is_integer() else number}


def certify(model: Any, X: Any, digits: int = 15, sample_weight: Any = None) -> Certificate:
    """Prove how right a fitted model is, from the data itself. X is read once.

    The model needs `components_` and `explained_variance_`. Its `center`, `scale`, `ddof` and `missing` say which
    analysis it claims to be; one without them is taken for centred and unscaled, with ddof 1.

    >>> from types import SimpleNamespace
    >>> model = SimpleNamespace(components_=[[1, 0], [0.6, 0.8]], explained_variance_=[6, 0.6667])
    >>> certificate = certify(model, [[3, 0], [-3, 0], [0, 1], [0, -1]])
    >>> certificate.correct_digits, round(certificate.angles[1], 2)
    ([15, 4], 0.6)
    """
    digits = check_count("digits", 15 if digits is None else digits, MAX_DIGITS)
    claims, options = _claims(model), _options(model)
    width, fitted = len(claims["components"][0]), as_row(getattr(model, "feature_names_in_", None))
    table = Table(X, None, "keep", width, fitted)
    names = column_names(X) or [str(name) for name in fitted or ()]
    if table.picks:
        names = [names[j] for j in table.picks]  # as the data spells them
    rows = (row for block in table for row in zip(*block.columns))
    missing = "drop" if getattr(model, "n_dropped_rows_", 0) else getattr(model, "missing", "error")
    if_missing = _IF_MISSING.get(missing, "fill it, or fit with missing='drop'")
    data = read(rows, sample_weight, names or None, width, options, if_missing)
    rank, nulls = null_vectors(data.matrix)
    spectrum = find_spectrum(data, rank, digits, max((x.bit_length() for v in nulls for x in v), default=0))
    certificate = conclude(data, spectrum, nulls, options, claims, digits)
    parse(certificate.to_json())  # never hand out one that is past the verifier's limits
    return certificate
