"""A step is called false only if nothing that was written, but not assumed, could make it true."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from .kernel.terms import Fact, Term, unknowns
from .kernel.theory import Theory
from .reader.subjects import Remark
from .verdicts import Judge, Verdict

_CURE = "if that is a hypothesis, write it as a formula in a sentence that starts with Assume"


def reserved(
    verdict: Verdict, remarks: Sequence[Remark], judge: Judge, theory: Theory, step: Sequence[Fact]
) -> Verdict:
    """The verdict, once the remarks that bear on the step are allowed for."""
    if verdict.verdict == "proved":
        return verdict
    stated = [each for each in remarks if any(fact not in theory.facts for fact in each.facts)]
    reach = _reach(step, [*theory.facts, *(fact for each in stated for fact in each.facts)])
    stated = [each for each in stated if any(_bears(fact.unknowns, reach) for fact in each.facts)]
    doubts = [each for each in remarks if _bears(list(each.doubted), reach)]
    if not stated and not doubts:
        return verdict
    source = f"{doubts[0].words} on line {doubts[0].line}" if doubts else f"the prose on line {_lines(stated)}"
    if verdict.verdict == "undecided":
        return replace(verdict, reason=f"{verdict.reason}; no use was made of {source}: {_CURE}")
    narrower = Theory(theory)
    for fact in (fact for each in stated for fact in each.facts):
        narrower.assume(fact)
    if not doubts and (again := judge.refutation(narrower, step, verdict.line, 200, 0.15)):
        return again
    where = f" for {verdict.counterexample}" if str(verdict.counterexample) else ""
    reason = f"it is false{where}, unless {source} rules that out: {_CURE}"
    return Verdict(verdict.line, "undecided", verdict.step, reason)


def _reach(step: Sequence[Fact], facts: Sequence[Fact]) -> set[Term]:
    """The unknowns of a step, and those that the facts tie to them."""
    reach, count = set(unknowns(*step)), -1
    while count < len(reach):
        count = len(reach)
        reach.update(*[fact.unknowns for fact in facts if _bears(fact.unknowns, reach)])
    return reach


def _bears(subjects: Sequence[Term], reach: set[Term]) -> bool:
    """Two variables are not tied by having one size. But any may bear on a step that is about sizes alone."""
    variables = [x for x in subjects if x.op == "variable"]
    return bool(reach.intersection(variables or subjects) or variables and all(x.op == "size" for x in reach))


def _lines(remarks: Sequence[Remark]) -> str:
    return ", ".join(map(str, sorted({each.line for each in remarks})))
