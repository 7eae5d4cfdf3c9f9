"""`verify`: hand the verifier any kind of table and any kind of model, as plain numbers."""

from typing import Any

from ..moments.rows import weights_of
from . import verifier
from .models import analysis_of, claims_of, names_of
from .rows import rows_of
from .verifier import Certificate, require


def verify(text: str, X: Any, sample_weight: Any = None, *, model: Any = None) -> Certificate:
    """Check a certificate against the data and, if one is given, that it is about this very model.

    Raises CertificateError unless all that the text claims is proved. The result is true only if the model is right.

    >>> from purepca import PCA, certify
    >>> rows = [[1, 2], [3, 5], [4, 4]]
    >>> pca = PCA().fit(rows)
    >>> bool(verify(certify(pca, rows).to_json(), rows, model=pca))
    True
    """
    claimed, claims = verifier.parse(text), None
    names, width = claimed["data"]["names"], claimed["data"]["columns"]
    if model is not None:
        claims = claims_of(model)
        require(claimed["options"] == analysis_of(model), "the certificate is about another model: the options differ")
        spellings = {tuple(name.strip().lower() for name in each) for each in (names_of(model), names) if each}
        require(len(spellings) < 2, "the certificate is about another model: the columns' names differ")
        names = names_of(model)  # the verdict must be about the columns that this model takes from X
    return verifier.verify(text, rows_of(X, names, width), weights_of(sample_weight), claims)
