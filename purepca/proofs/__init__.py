r"""A checker for derivations in linear algebra, written in Markdown and LaTeX or in Python. See docs/proofs.md.

>>> check(r"Let $A \in \mathbb{R}^{d \times d}$. $$ \operatorname{tr}(A^T A) \ge 0 $$")[0].verdict
'proved'
"""

from .book import check
from .kernel.build import (
    atan2,
    column,
    cos,
    det,
    identity,
    inverse,
    let,
    matrix,
    norm,
    scalars,
    sin,
    size,
    sqrt,
    table,
    total,
    trace,
    vectors,
)
from .kernel.terms import Fact, Term, equal, index, norm2, unequal
from .proof import Proof, ProofError
from .reader.tokens import ReadError
from .verdicts import Verdict

__all__ = [
    "Fact",
    "Proof",
    "ProofError",
    "ReadError",
    "Term",
    "Verdict",
    "atan2",
    "check",
    "column",
    "cos",
    "det",
    "equal",
    "identity",
    "index",
    "inverse",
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
