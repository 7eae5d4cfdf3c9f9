"""What holds of the book's sections and of the claims about shipped code, as plain records."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from . import book
from .shipped import CLAIMS
from .verdicts import Verdict, scope


class Result(NamedTuple):
    name: str
    statement: str
    scope: str
    assumes: list[str]
    axioms: list[str]
    code: list[str]
    holds: bool
    steps: list[Verdict]


def names() -> list[str]:
    return [*book.names(), *CLAIMS]


def result(name: str) -> Result:
    """Check one of them. The scope is read from the formulas, and their author cannot choose it."""
    if name in CLAIMS:
        claim = CLAIMS[name]
        steps, code = list(claim.verdicts()), [f"{f.__module__}.{f.__qualname__}" for f in claim.code]
        holds = {step.verdict for step in steps} == {"proved"}
        assumes = ["exact arithmetic in place of floats"] if code else []
        return Result(
            name, claim.statement, "fixed size" if code else "example", assumes, _axioms(steps), code, holds, steps
        )
    section, statement = book.checked(name), re.sub(r"\s+", " ", book.section(name).split("\n\n")[0])
    reach = {"Axiom": "axiom", "Mistake": "counterexample"}.get(section.heading.kind)
    if not reach:
        reach = (
            scope(section.theorem.premises, section.theorem.conclusions, section.example)
            if section.theorem
            else "not proved"
        )
    holds = section.holds and reach not in ("not proved", "no witness")
    axioms = sorted(map(str, section.theorem.needs)) if section.theorem else _axioms(section.verdicts)
    return Result(
        name, statement, reach, list(map(str, section.theory.hypotheses)), axioms, [], holds, section.verdicts
    )


def _axioms(steps: list[Verdict]) -> list[str]:
    return sorted({axiom for step in steps for axiom in step.axioms})


def record(step: Verdict) -> dict[str, Any]:
    """A verdict in JSON's types."""
    return {
        **vars(step),
        "counterexample": step.counterexample and step.counterexample.assignments(),
        "left_over": step.left_over and str(step.left_over),
    }
