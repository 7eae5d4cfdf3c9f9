"""Eigenvalues and eigenvectors of real symmetric matrices. Nothing here knows about PCA."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .answer import eigenpairs
from .errors import ConvergenceError

if TYPE_CHECKING:  # type checkers cannot see through __getattr__
    from .tracing.records import Estimate, RitzEstimate, Rotation
    from .tracing.trace import Trace, steps

__all__ = ["ConvergenceError", "Estimate", "RitzEstimate", "Rotation", "Trace", "eigenpairs", "steps"]


def __getattr__(name: str) -> Any:
    """Load the tracing on first use, since a fit does not need it."""
    if name not in __all__:
        raise AttributeError(f"module 'purepca.linalg' has no attribute {name!r}")
    return getattr(
        import_module(".tracing.trace" if name in ("Trace", "steps") else ".tracing.records", __name__), name
    )


def __dir__() -> list[str]:
    return __all__
