"""Proofs that a fit is right: `certify` finds one, and verifier.py, which is all that has to be trusted, checks it."""

from .checking import verify
from .eigenpairs import GradedPairs, certify_eigenpairs
from .prover import certify
from .verifier import Certificate, CertificateError

__all__ = ["Certificate", "CertificateError", "GradedPairs", "certify", "certify_eigenpairs", "verify"]
