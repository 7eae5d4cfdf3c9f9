"""The derivations, one topic a file, in the order in which they build on each other."""

from __future__ import annotations

import importlib
from types import ModuleType

from ..claims import Claim

ORDER = (
    "geometry",
    "scaling",
    "covariance",
    "diagonalisation",
    "optimisation",
    "mistakes",
    "jacobi",
    "power",
    "deflation",
    "rayleigh",
    "moments",
    "fast_paths",
    "certificates",
)


def catalogue() -> dict[ModuleType, list[Claim]]:
    topics = [importlib.import_module(f".{name}", __name__) for name in ORDER]
    return {topic: [x for x in vars(topic).values() if isinstance(x, Claim)] for topic in topics}


def all_claims() -> dict[str, Claim]:
    return {claim.name: claim for claims in catalogue().values() for claim in claims}
