"""`certify`: read a model and its data, find a witness, and let the verifier say what the witness proves."""

from functools import partial
from itertools import chain, islice
from math import dist, isclose, nan, sqrt
from operator import mul
from typing import Any

from ..linalg.checks import check_count
from ..model.pca import PCA
from ..moments.names import arranged, labels_of
from ..moments.rows import weights_of
from . import verifier
from .models import analysis_of, claims_of, names_of
from .nulls import null_vectors
from .rows import noting_readings, rows_of
from .verifier import DEFAULT_DIGITS, FIELDS, FORMAT, MAX_DIGITS, VERSION, Certificate
from .witness import Goal, find_enclosure

_SINE_BITS = 116  # a squared sine is resolved to this, and so a sine to 4e-18, which no float's axis comes within
_IF_MISSING = {
    "drop": "",
    "impute": "a fit to imputed values cannot be certified. Certify a fit of the filled table, or use missing='drop'",
}


def _refuse_own_matrix(model: PCA, matrix: list[list[float]], ddof: float) -> None:
    """A square table is the model's covariance if its diagonal, and not its columns' spread, gives the model's."""
    size, spreads = len(matrix), list(map(mul, model.column_deviations_, model.scale_))
    as_matrix = [sqrt(abs(row[j])) for j, row in enumerate(matrix)]
    as_rows = [dist(row, [mean] * size) / sqrt(abs(size - ddof) or nan) for row, mean in zip(matrix, model.mean_)]
    if all(map(isclose, spreads, as_matrix)) and not all(map(isclose, spreads, as_rows)):
        raise ValueError(
            "X is the matrix that this model was fitted to, but certify takes rows of data; use "
            "certify_eigenpairs(X, model.explained_variance_, model.components_)"
            + ", with X as correlations"
            * any(scale != 1 for scale in model.scale_)
        )


def certify(model: Any, X: Any, digits: int = DEFAULT_DIGITS, sample_weight: Any = None) -> Certificate:
    """Prove how right a fitted model is, from the data itself. X is read once.

    The model needs `components_` and `explained_variance_`. Its `center`, `scale`, `ddof` and `missing` say which
    analysis it claims to be; one without them is taken for centred and unscaled, with ddof 1.

    >>> from types import SimpleNamespace
    >>> model = SimpleNamespace(components_=[[1, 0], [0.6, 0.8]], explained_variance_=[6, 0.6667])
    >>> certificate = certify(model, [[3, 0], [-3, 0], [0, 1], [0, -1]])
    >>> bool(certificate), certificate.correct_digits, round(certificate.angles[1], 2)
    (False, [15, 4], 0.6)
    """
    digits = check_count("digits", DEFAULT_DIGITS if digits is None else digits, MAX_DIGITS)
    claims, options = claims_of(model), analysis_of(model)
    width = len(claims["components"][0])
    labels, names = labels_of(X[0] if type(X) in (list, tuple) and X else X), names_of(model)
    facts: dict[str, Any] = {"columns": width, "names": arranged(labels, names, width)[0] if labels else names}
    missing = "drop" if getattr(model, "n_dropped_rows_", 0) else getattr(model, "missing", "error")
    advice = _IF_MISSING.get(missing, "fill it, or fit with missing='drop'")
    rows, weights = rows_of(X, facts["names"], width), weights_of(sample_weight)
    blocks = noting_readings(verifier.blocks_of(rows, weights, facts, advice), facts)
    first = list(islice(blocks, 2))
    if len(first) == 1 and len(first[0][0]) == width and sample_weight is None and isinstance(model, PCA):
        _refuse_own_matrix(model, [list(map(float, column)) for column in first[0][1:]], options["ddof"])
    covariance = verifier.exact_covariance(chain(first, blocks), facts, options)

    size, (rank, zeros) = len(covariance.right), null_vectors(covariance.matrix)
    floor = verifier.negligible(covariance) if rank + len(zeros) < size else None
    goal = Goal(size, width, rank, max(digits, DEFAULT_DIGITS), _SINE_BITS, floor)
    longest = max((x.bit_length() for v in zeros for x in v), default=0)
    enclosure = find_enclosure(partial(verifier.fixed_point, covariance), goal, longest)
    vectors, nulls = ([list(map(hex, v)) for v in rows] for rows in (enclosure.vectors, zeros))
    document = dict.fromkeys(FIELDS) | {"format": FORMAT, "version": VERSION, "data": facts, "options": options}
    document |= {"n_components": len(claims["components"]), "digits": digits, "model": claims}
    document["witness"] = {"bits": enclosure.bits, "vectors": vectors, "nulls": nulls}
    certificate = verifier.conclude(covariance, enclosure, zeros, document, claims)
    verifier.parse(certificate.to_json())  # never hand out one that is past the verifier's limits
    return certificate
