"""The verdict on one step: a proof, an exact counterexample, or what is left over."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import shorten
from typing import Callable

from .examples.evaluation import Example
from .examples.sampling import find
from .kernel.polynomials import Clock
from .kernel.rules import Needs
from .kernel.signs import FORMS
from .kernel.terms import Fact, Term, inside, term, unknowns
from .kernel.theory import Decider, Theory, Unproved
from .search.decision import QUICK, THOROUGH, Plan, counters, decide, left_over
from .search.lemmas import Library

SECONDS = 5.0  # of processor time, for one step
_TURNS = [  # attempts at a counterexample and their share of the time; then a plan for a proof, and its share
    (4, 0.003, QUICK, 0.2),
    (60, 0.06, THOROUGH, 0.55),
    (900, 0.15, (), 0),
]


@dataclass
class Verdict:
    """`verdict` is "proved", "false" or "undecided". `axioms` are those that a proof rests on."""

    line: int
    verdict: str
    step: str
    reason: str = ""
    counterexample: Example | None = None
    left_over: Term | None = None
    axioms: list[str] = field(default_factory=list)


class Judge:
    """With `vacuous`, hypotheses that contradict each other may prove a step, as on a branch that no input takes."""

    def __init__(self, library: Library, seconds: float = SECONDS, vacuous: bool = False) -> None:
        self.library, self.seconds, self.vacuous = library, seconds, vacuous
        self._consistent: dict[tuple[Fact, ...], bool] = {}

    def decider(self, plan: Plan, clock: Clock, hints: Sequence[Fact] = ()) -> Decider:
        return lambda facts, goal: decide(facts, [goal, *hints], self.library, plan, clock)

    def _afresh(self, theory: Theory, clock: Clock, hints: Sequence[Fact]) -> Decider:
        """From the hypotheses alone first, since what was proved above can lead the search astray."""

        def both(facts: Mapping[Fact, Needs], goal: Fact) -> Needs | None:
            given = {fact: needs for fact, needs in facts.items() if fact in theory.hypotheses}
            needs = self.decider(QUICK, clock.share(0.2), hints)(given, goal) if len(given) < len(facts) else None
            return self.decider(THOROUGH, clock, hints)(facts, goal) if needs is None else needs

        return both

    def verdict(self, theory: Theory, facts: Sequence[Fact], line: int, prove: Callable[[Decider], Needs]) -> Verdict:
        """Proof and refutation take turns, with growing effort. A few numbers go first, as a check on the kernel."""
        step, failure, is_late = str(facts[0]), None, False
        for attempts, share, plan, its_share in _TURNS:
            if refuted := self.refutation(theory, facts, line, attempts, share):
                return refuted
            if failure and failure.complaint:
                example = self.counterexample(failure.theory, failure.fact, attempts, Clock(self.seconds / 20))
                if example:
                    reason = f"{_complaint(failure, line)}, as for {example}; assume what rules that out"
                    return Verdict(line, "undecided", step, reason)
            if not plan:
                break
            clock = Clock((min(self.seconds, SECONDS) if plan is QUICK else self.seconds) * its_share)
            try:
                needs = prove(self.decider(plan, clock, facts) if plan is QUICK else self._afresh(theory, clock, facts))
            except Unproved as unproved:
                failure, is_late = unproved, clock.is_up
                continue
            if self.vacuous or self.consistent(theory):
                return Verdict(line, "proved", step, axioms=sorted(map(str, needs)))
            return Verdict(
                line, "undecided", step, "the hypotheses contradict each other, so they would prove anything"
            )
        assert failure
        return self._undecided(failure, facts, line, is_late)

    def _undecided(self, failure: Unproved, facts: Sequence[Fact], line: int, is_late: bool) -> Verdict:
        step, fact = str(facts[0]), failure.fact
        if failure.complaint:
            return Verdict(line, "undecided", step, f"{_complaint(failure, line)}; assume or prove that {fact}")
        rest = self._left_over(failure.theory, fact)
        reason = (
            f"no proof{f' of {fact}' * (fact not in facts)} was found{' in time' * is_late}, and no counterexample; "
        )
        reason += shorten(f"left over: {rest}", 400, placeholder=" …") + "; " if rest else ""
        return Verdict(line, "undecided", step, reason + _advice(fact), None, rest)

    def refutation(
        self, theory: Theory, facts: Sequence[Fact], line: int, attempts: int, share: float
    ) -> Verdict | None:
        for fact in facts:
            if example := self.counterexample(theory, fact, attempts, Clock(min(self.seconds, SECONDS) * share)):
                rest = self._left_over(theory, fact)
                return Verdict(line, "false", str(facts[0]), _sides(fact, example), example, rest)
        return None

    def _left_over(self, theory: Theory, fact: Fact) -> Term | None:
        return left_over(theory.facts, fact, Clock(self.seconds / 20))

    def counterexample(self, theory: Theory, fact: Fact, attempts: int, clock: Clock) -> Example | None:
        conditions = list(theory.hypotheses)
        for x in reversed(theory.obtained):
            conditions += theory.obtained[x] if x in unknowns(fact, *conditions) else []
        with contextlib.suppress(RecursionError):
            return find(conditions, [fact], attempts, clock)
        return None

    def consistent(self, theory: Theory) -> bool:
        """False only if the hypotheses are proved to contradict each other."""
        key = tuple(theory.hypotheses)
        if key not in self._consistent:
            met = not key or find(key, [], 30, Clock(self.seconds / 20))
            decider = self.decider([(0, 0), (0, 1), (1, 1)], Clock(self.seconds / 10))
            self._consistent[key] = bool(met) or decider(theory.facts, term(0) > 0) is None
        return self._consistent[key]


def scope(hypotheses: Sequence[Fact], conclusions: Sequence[Fact], example: Sequence[Fact] = ()) -> str:
    """Any size, only if every size is a symbol and the hypotheses can be met with all of them large."""
    terms = inside(*(x for fact in [*hypotheses, *conclusions] for x in fact.terms))
    sizes, guided = {x for x in terms if x.op == "size"}, [*example, *hypotheses]
    lengths = [term(n) for x in terms for n in (*x.shape, *filter(None, x.args[2:3] if x.op == "index" else ()))]
    is_general = sizes and not any(n.op == "number" and n != term(1) for n in lengths)
    on_sizes = [fact for fact in hypotheses if not fact.free and sizes.issuperset(fact.unknowns)]
    if (
        is_general
        and find(on_sizes, [], 60, Clock(SECONDS), least=10**6)
        and find(guided, [], 300, Clock(SECONDS), least=4)
    ):
        return "any size"
    return ("some sizes" if is_general else "fixed size") if find(guided, [], 600, Clock(SECONDS)) else "no witness"


def _sides(fact: Fact, example: Example) -> str:
    if fact.relation in FORMS:
        return f"the left side less the right is {example.text(example.difference(fact, example.subscripts))}"
    left, right = (example.text(example.value(side, example.subscripts)) for side in (fact.left, fact.right))
    return f"{fact.left} is {left}" + ("" if fact.right.op == "number" else f", but {fact.right} is {right}")


def _complaint(failure: Unproved, line: int) -> str:
    return f"line {failure.line or line} {failure.complaint}"


def _advice(fact: Fact) -> str:
    if found := counters(fact):
        return f"it may need a lemma of its own, with 'By induction on ${found[0]}$' before it"
    if fact.relation == "=":
        return "it would help to split the step, so that each part uses one hypothesis, or to cite a theorem"
    return (
        "it would help to write the difference of the sides as a sum of terms whose signs are plain, in a step before"
    )
