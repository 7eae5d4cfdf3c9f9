"""A derivation: hypotheses, then chains of steps, then a witness. Each step is checked as it is written.

>>> from .terms import scalars
>>> a, b = scalars("a b")
>>> p = Proof()
>>> p.start(a**2 + b**2)
>>> p.at_least(2 * a * b, "a square is not negative", gap=(a - b) ** 2)
a² + b² ≥ 2 a b
>>> p.qed()
[a² + b² ≥ 2 a b]

There is no statement to get wrong: what a chain proves is its first line, related to its last.
"""

from __future__ import annotations

import itertools
from textwrap import shorten
from typing import Any, NamedTuple

from .algebra import Algebra
from .examples import Example, search, unknowns
from .facts import ANY_SIGN, RELATIONS, Fact, product_signs, sum_signs
from .signs import NEGATIVE, KnownSigns
from .terms import SCALAR, Index, Term, Value, inside, number, term


class ProofError(Exception):
    """The checker refuses. For a step, `step` is its number, and `left_over` and `counterexample` may say why."""

    step: int | None = None
    left_over: Term | None = None
    counterexample: Example | None = None


class Hypothesis(NamedTuple):
    fact: Fact
    why: str


class Step(NamedTuple):
    number: int
    link: Fact  # from the line before to this one
    reason: str
    cited: tuple[Fact, ...]
    gap: Term | None  # for an inequality, the difference in a form that shows its sign
    so_far: Fact  # from the chain's first line to this one


class Chain(NamedTuple):
    title: str
    first: Term
    steps: list[Step]


class Proof:
    def __init__(self) -> None:
        self.hypotheses: list[Hypothesis] = []
        self.chains: list[Chain] = []
        self.labels: dict[Fact, str] = {}  # all that may be cited
        self.twins: list[Fact] = []
        self.code: list[str] = []
        self.witness: Example | None = None
        self.signs = KnownSigns()

    def assume(self, fact: Fact, why: str = "") -> Fact:
        """Add a hypothesis. Equations are used where a step cites them; inequalities are at hand in every step."""
        if not isinstance(fact, Fact):
            raise TypeError(f"a hypothesis is equal(a, b), unequal(a, b) or an inequality, not {fact!r}")
        label = f"H{len(self.hypotheses) + 1}"
        if problem := self.signs.undefined(fact.difference):
            raise ProofError(f"hypothesis {label} has no meaning: {problem}")
        self._learn(fact, label)
        self.signs.learn(fact)
        self.hypotheses.append(Hypothesis(fact, why))
        return fact

    def start(self, first: Value, title: str = "") -> None:
        """Begin a chain."""
        self.witness = None
        self.chains.append(Chain(title, term(first), []))

    def equals(self, value: Value, reason: str, *cited: Fact) -> Fact:
        """Go on to an equal value, by algebra and the cited equations. Every step returns what the chain now shows."""
        return self._step("=", value, reason, cited, None)

    def at_most(self, value: Value, reason: str, *cited: Fact, gap: Value | None = None) -> Fact:
        """Go on to a value that is no smaller. `gap` is larger − smaller, written so that its sign can be seen."""
        return self._step("≤", value, reason, cited, gap)

    def at_least(self, value: Value, reason: str, *cited: Fact, gap: Value | None = None) -> Fact:
        return self._step("≥", value, reason, cited, gap)

    def below(self, value: Value, reason: str, *cited: Fact, gap: Value | None = None) -> Fact:
        return self._step("<", value, reason, cited, gap)

    def above(self, value: Value, reason: str, *cited: Fact, gap: Value | None = None) -> Fact:
        return self._step(">", value, reason, cited, gap)

    def twin(self, wrong: Value) -> None:
        """A wrong ending for the last step. The checker must refuse it, and the witness must show that it is false."""
        if not self.chains or not self.chains[-1].steps:
            raise ProofError("a wrong twin needs a step to follow")
        step = self.chains[-1].steps[-1]
        link = Fact(step.link.left, step.link.relation, wrong)
        try:
            self._check(link, step.cited, step.gap)
        except ProofError:
            self.witness = None
            self.twins.append(Fact(step.so_far.left, step.so_far.relation, wrong))
        else:
            raise ProofError(f"the wrong twin of step {step.number} passes too: {link}")

    def qed(self, **values: Any) -> list[Fact]:
        """End with a witness, without which the hypotheses might contradict each other. Returns what is proved.

        Give values by name. Small numbers are tried for the rest.
        """
        if not self.chains or not all(chain.steps for chain in self.chains):
            raise ProofError("nothing is proved: every start() needs at least one step after it")
        _check_names(self.terms)
        wanted = unknowns(self.terms)
        if strangers := sorted(set(values) - {x.args[0] for x in wanted}):
            raise ProofError(f"the witness gives a value to {', '.join(strangers)}, which is no variable of the proof")
        hypotheses = [hypothesis.fact for hypothesis in self.hypotheses]
        witness = search(wanted, hypotheses, self.twins, values)
        if witness is None:
            raise ProofError(self._why_no_witness(wanted, hypotheses, values))
        for step in self.steps:
            if not witness.satisfies(step.link):
                raise ProofError(f"step {step.number} cannot be confirmed at the witness")
        self.witness = witness
        return self.conclusions

    @property
    def steps(self) -> list[Step]:
        return [step for chain in self.chains for step in chain.steps]

    @property
    def conclusions(self) -> list[Fact]:
        return [chain.steps[-1].so_far for chain in self.chains if chain.steps]

    @property
    def terms(self) -> list[Term]:
        facts = [hypothesis.fact for hypothesis in self.hypotheses] + [step.link for step in self.steps] + self.twins
        return [fact.difference for fact in facts] + [step.gap for step in self.steps if step.gap]

    @property
    def any_size(self) -> bool:
        """Whether the steps speak of sizes that are symbols, and no size anywhere is a fixed number."""
        sizes = [size for x in inside(*self.terms) for size in x.shape] + [i.size for i in _subscripts(self.terms)]
        general = any(x.op == "size" for x in inside(*(step.link.difference for step in self.steps)))
        return general and not self.code and all(size == 1 or isinstance(size, Term) for size in sizes)

    def _learn(self, fact: Fact, label: str) -> None:
        self.witness = None
        self.labels[fact] = label

    def _step(self, relation: str, value: Value, reason: str, cited: tuple[Fact, ...], gap: Value | None) -> Fact:
        if not isinstance(reason, str):
            raise TypeError(f"a step's second argument is its reason, in words, not {reason!r}")
        if not self.chains:
            raise ProofError("call start() before the first step")
        chain, count = self.chains[-1], len(self.steps) + 1
        last = chain.steps[-1].so_far if chain.steps else Fact(chain.first, "=", chain.first)
        link = Fact(last.right, relation, value)
        signs = sum_signs(last.signs, link.signs)
        if signs == ANY_SIGN:
            raise ProofError(f"step {count} turns back: {last.relation} and then {relation} prove nothing")
        try:
            shown = self._check(link, cited, None if gap is None else number(gap))
        except ProofError as refusal:
            raise self._explained(refusal, count, link) from None
        so_far = Fact(chain.first, next(name for name, allowed in RELATIONS.items() if allowed == signs), link.right)
        chain.steps.append(Step(count, link, reason, cited, shown, so_far))
        self._learn(so_far, f"step {count}")
        if so_far.relation != "=":
            self.signs.learn(so_far)
        return so_far

    def _check(self, link: Fact, cited: tuple[Fact, ...], gap: Term | None) -> Term | None:
        """Raise unless the sides differ by exactly zero, or by exactly a gap of the right sign. Returns that gap."""
        for fact in cited:
            if not (isinstance(fact, Fact) and fact in self.labels):
                raise ProofError(f"it cites {fact}, which is neither a hypothesis nor an earlier step")
        rising = -1 in link.signs
        difference = link.right - link.left if rising else link.difference
        rest = difference if gap is None else difference - gap
        if problem := self.signs.undefined(rest):
            raise ProofError(problem)
        left_over = self._left_over(rest, cited)
        if left_over and link.relation == "=" and self._may_square(link):
            left_over = self._left_over(link.left**2 - link.right**2, cited) and left_over
        if link.relation != "=":
            allowed = product_signs(NEGATIVE, link.signs) if rising else link.signs
            if gap is None:
                simplified = left_over or term(0)
                plain = self.signs.of(difference) <= allowed or self.signs.undefined(simplified)
                gap, left_over = difference if plain else simplified, None
            if not left_over and not self.signs.of(gap) <= allowed:
                wanted = "non-negative" if 0 in allowed else "positive"
                raise ProofError(f"the gap {gap} is not visibly {wanted}; write it as a sum of such terms, with gap=")
        if left_over:
            refusal = ProofError(shorten(f"left over: {left_over}", 400, placeholder=" …"))
            refusal.left_over = left_over
            raise refusal
        return gap

    def _left_over(self, x: Term, cited: tuple[Fact, ...]) -> Term | None:
        divisors = dict.fromkeys(part.args[1] for part in inside(x) if part.op == "div" and cited)
        try:
            return Algebra([fact for fact in cited if fact.relation == "="]).left_over(x, list(divisors))
        except RecursionError:
            raise ProofError("the cited equations rewrite each other without end; cite them one at a time") from None
        except ZeroDivisionError:
            raise ProofError("the cited equations make a divisor zero, so the hypotheses are contradictory") from None

    def _may_square(self, link: Fact) -> bool:
        """Two numbers that are not negative are equal if their squares are. That helps only where there is a root."""
        rooted = link.left.shape == SCALAR and any(x.op in ("sqrt", "abs") for x in inside(link.difference))
        return rooted and -1 not in self.signs.of(link.left) | self.signs.of(link.right)

    def _explained(self, refusal: ProofError, count: int, link: Fact) -> ProofError:
        from ..notation import TEXT

        lines = [f"step {count} is not proved: {link}", str(refusal)]
        if not self.signs.undefined(link.difference):
            hypotheses = [hypothesis.fact for hypothesis in self.hypotheses]
            wanted = unknowns(fact.difference for fact in [link, *hypotheses])
            refusal.counterexample = search(wanted, hypotheses, [link], {})
            if refusal.counterexample and wanted:
                lines.append(f"it is false for {', '.join(TEXT.assignments(refusal.counterexample))}")
        refusal.step, refusal.args = count, ("\n  ".join(lines),)
        return refusal

    def _why_no_witness(self, wanted: list[Term], hypotheses: list[Fact], values: dict[str, Any]) -> str:
        for count, fact in enumerate(hypotheses, 1):
            if not search(wanted, hypotheses[:count], [], values):
                return (
                    f"no witness satisfies the hypotheses up to H{count}, {fact}: "
                    "they may contradict each other; if they do not, give qed() values that meet them"
                )
        return "no witness was found that meets the hypotheses and makes every wrong twin false: give qed() one"


def _check_names(terms: list[Term]) -> None:
    """What is printed must mean what was checked."""
    named, subscripts = [x for x in inside(*terms) if x.op in ("size", "variable", "named")], _subscripts(terms)
    names = [x.args[0] for x in named] + [i.name for i in subscripts]
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise ProofError(f"one name has two meanings: {', '.join(twice)}")
    for x, i in itertools.product(named, subscripts):
        if x.args[0].endswith(f"_{i.name}") and i not in x.free:
            raise ProofError(f"{x.args[0]} looks as if it depended on {i.name}, but does not; declare it with over=")


def _subscripts(terms: list[Term]) -> set[Index]:
    return {i for x in inside(*terms) for i in (*x.free, *x.args) if isinstance(i, Index)}
