"""Proofs that a fit is right: `certify` finds one, and `verify`, which is all that has to be trusted, checks it."""

from .prover import certify
from .verifier import Certificate, CertificateError, verify

__all__ = ["Certificate", "CertificateError", "certify", "verify"]
