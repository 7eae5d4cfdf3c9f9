"""Machine-checked derivations of PCA, and the checker, which takes your own derivations too. See docs/proofs.md."""

import importlib.util
import sys

if importlib.util.find_spec("sympy") is None:
    _CURE = 'the proofs need sympy: pip install "purepca[proofs]", or in a checkout pip install ".[proofs]"'
    if sys.argv[:1] == ["-m"]:  # `python -m proofs` gets here before __main__ can catch anything
        print(_CURE, file=sys.stderr)
        sys.exit(2)
    raise ModuleNotFoundError(_CURE, name="sympy")

from .checker.facts import Fact, equal, unequal
from .checker.proof import Proof, ProofError
from .checker.terms import (
    Term,
    atan2,
    column,
    cos,
    identity,
    index,
    let,
    matrix,
    norm,
    norm2,
    scalars,
    sin,
    size,
    sqrt,
    table,
    total,
    trace,
    vectors,
)

__all__ = [
    "Fact",
    "Proof",
    "ProofError",
    "Term",
    "atan2",
    "column",
    "cos",
    "equal",
    "identity",
    "index",
    "let",
    "matrix",
    "norm",
    "norm2",
    "scalars",
    "sin",
    "size",
    "sqrt",
    "table",
    "total",
    "trace",
    "unequal",
    "vectors",
]
