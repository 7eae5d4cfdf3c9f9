"""A claim is a function that writes a derivation. Its name is the claim's, and its docstring says it in words."""

from __future__ import annotations

import inspect
from typing import Callable, NamedTuple

from .checker.examples import unknowns
from .checker.proof import Proof, ProofError

Derivation = Callable[[Proof], None]


def paragraphs(documented: object) -> list[str]:
    return [" ".join(paragraph.split()) for paragraph in (inspect.getdoc(documented) or "").split("\n\n")]


class Claim(NamedTuple):
    derive: Derivation
    trusts: tuple[str, ...]  # what the words need beyond the checked steps
    is_counterexample: bool

    @property
    def name(self) -> str:
        return self.derive.__name__

    def check(self) -> Verdict:
        proof = Proof()
        try:
            self.derive(proof)
            if not proof.witness:
                raise ProofError("the derivation does not end with qed()")
            if not proof.twins:
                raise ProofError("the derivation has no wrong twin")
            if self.is_counterexample and unknowns(proof.terms):
                raise ProofError("a counterexample is made of numbers, but this one has variables")
        except ProofError as refusal:
            return Verdict(self, proof, str(refusal))
        except Exception as error:  # shipped code that breaks on symbols fails its claim, and the others still run
            return Verdict(self, proof, f"{type(error).__name__}: {error}")
        return Verdict(self, proof, None)


class Verdict(NamedTuple):
    claim: Claim
    proof: Proof
    failure: str | None

    @property
    def holds(self) -> bool:
        return self.failure is None

    @property
    def statement(self) -> str:
        return paragraphs(self.claim.derive)[0]

    @property
    def remarks(self) -> list[str]:
        return paragraphs(self.claim.derive)[1:]

    @property
    def scope(self) -> str:
        """Read from the derivation, so that an example cannot be passed off as a general proof."""
        if self.claim.is_counterexample:
            return "counterexample"
        return "any size" if self.proof.any_size else "fixed size"

    @property
    def trusts(self) -> list[str]:
        return [*self.claim.trusts, *["exact arithmetic in place of floats"] * bool(self.proof.code)]


def claim(*trusts: str) -> Callable[[Derivation], Claim]:
    """Mark a derivation as a claim, naming each theorem that it takes on trust."""
    return lambda derive: Claim(derive, trusts, False)


def counterexample(derive: Derivation) -> Claim:
    return Claim(derive, (), True)
