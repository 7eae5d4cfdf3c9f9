"""Principal component analysis in pure Python, with answers that can be proved right."""

from typing import TYPE_CHECKING, Any

from .linalg import ConvergenceError
from .model.pca import PCA
from .moments.accumulator import Moments

if TYPE_CHECKING:
    from .certificates import Certificate, CertificateError, certify, verify
    from .tables import read_table

__version__ = "0.1.0"
__all__ = ["PCA", "Certificate", "CertificateError", "ConvergenceError", "Moments", "certify", "read_table", "verify"]


def __getattr__(name: str) -> Any:
    """Load the reader and the certificates on first use, so that a program which only fits starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'purepca' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(".tables" if name == "read_table" else ".certificates", __name__), name)
