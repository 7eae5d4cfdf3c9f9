"""Principal component analysis in pure Python, with answers that can be proved right."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .linalg import ConvergenceError
from .model.pca import PCA
from .moments.accumulator import Moments

if TYPE_CHECKING:  # type checkers cannot see through __getattr__
    from .certificates import Certificate, CertificateError, certify, certify_eigenpairs, verify
    from .model.monitor import Monitor
    from .tables import read_matrix, read_table

__version__ = "0.2.0"
__all__ = [
    "PCA",
    "Certificate",
    "CertificateError",
    "ConvergenceError",
    "Moments",
    "Monitor",
    "certify",
    "certify_eigenpairs",
    "read_matrix",
    "read_table",
    "verify",
]


def __getattr__(name: str) -> Any:
    """Load the other names on first use, so that a program which only fits starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'purepca' has no attribute {name!r}")
    home = {"Monitor": ".model.monitor", "read_matrix": ".tables", "read_table": ".tables"}.get(name, ".certificates")
    return getattr(import_module(home, __name__), name)
