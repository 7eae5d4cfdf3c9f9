import math

import pytest

from purepca.proofs.kernel.polynomials import Clock
from purepca.proofs.search import decision


@pytest.fixture(autouse=True)
def only_work_counts(monkeypatch):
    """However slow the machine, a step is stopped only by the work that it has done."""
    monkeypatch.setattr(Clock, "PATIENCE", math.inf)


@pytest.fixture(autouse=True)
def refusals_are_faults(monkeypatch):
    """For users, a search that asks the kernel for a wrong inference merely ends. Here it fails the test."""
    monkeypatch.setattr(decision, "Refusal", TimeoutError)
