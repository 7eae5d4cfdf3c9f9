"""The proofs run the code that ships: spoil that code, and they fail."""

import pydoc

import pytest

from proofs.checker import proof
from tests.proofs.mutants import mutants
from tests.proofs.verdicts import CLAIMS, verdict

# Expressions that no claim speaks of, and why.
UNSEEN = {
    "per_sample * hypot(s, m)": "an estimate of rounding error",
    "(0.0,) * n": "the branch for a constant column",
    "0 * root": "zero either way",
}
KERNELS = [
    "purepca.linalg.jacobi.tangent",
    "purepca.linalg.jacobi.rotate",
    "purepca.linalg.deflation.deflate",
    "purepca.linalg.rayleigh.rayleigh_step",
    "purepca.moments.scatter.block_scatter",
    "purepca.moments.scatter.merge",
    "purepca.moments.scaling.standardized",
    "purepca.moments.scaling.unscaled",
]
RUN_CODE = [name for name in CLAIMS if name.endswith("_code")]


def test_the_kernels_are_run():
    assert [name for name in CLAIMS if verdict(name).proof.code] == RUN_CODE
    assert set(KERNELS) <= {function for name in RUN_CODE for function in verdict(name).proof.code}


@pytest.mark.parametrize("name", RUN_CODE)
def test_every_mutant_fails_the_proof(name, monkeypatch):
    assert verdict(name).holds
    monkeypatch.setattr(proof.Proof, "_explained", lambda self, refusal, *step: refusal)  # no hunt for an example
    for function in map(pydoc.locate, verdict(name).proof.code):
        spoilt = [(place, code) for place, code in mutants(function) if place not in UNSEEN]
        assert spoilt
        for place, code in spoilt:
            with monkeypatch.context() as patch:
                patch.setattr(function, "__code__", code)
                assert not CLAIMS[name].check().holds, f"{name} does not notice a fault in `{place}`"
