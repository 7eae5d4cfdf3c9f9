"""A derivation written in Python: hypotheses, then chains of steps, then a witness. Each step is checked at once.

>>> from purepca.proofs import scalars
>>> a, b = scalars("a b")
>>> p = Proof()
>>> _ = p.assume(a > 0)
>>> p.start(a**2 + b**2)
>>> p.above(2 * a * b - a, "a square is not negative")
a² + b² > 2 a b − a
>>> p.qed()
[a² + b² > 2 a b − a, given a > 0]
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .book import theorem
from .examples.evaluation import Example
from .examples.sampling import find
from .kernel.polynomials import Clock
from .kernel.rules import Needs
from .kernel.signs import RELATIONS, sum_signs
from .kernel.terms import Fact, Term, Value, equal, inside, related, term, unknowns
from .kernel.theory import Decider, Theory, Unproved
from .search.decision import QUICK
from .verdicts import SECONDS, Judge, Verdict, scope


class ProofError(Exception):
    """The checker refuses. For a step, `step` is its number, and `left_over` and `counterexample` may say why."""

    step: int | None = None
    left_over: Term | None = None
    counterexample: Example | None = None


@dataclass(frozen=True, repr=False)
class Conclusion(Fact):
    hypotheses: tuple[Fact, ...]
    axioms: tuple[str, ...]

    def __repr__(self) -> str:
        given = f", given {' and '.join(map(str, self.hypotheses))}" if self.hypotheses else ""
        return super().__repr__() + given + (f", by {' and '.join(self.axioms)}" if self.axioms else "")


class Proof:
    def __init__(self) -> None:
        self.witness: Example | None = None
        self._theory, self._judge = Theory(), Judge(theorem)
        self._chains: list[list[Fact]] = []  # what each step of each has shown so far, after its first line = itself
        self._twins: list[Fact] = []

    def assume(self, fact: Fact, why: str = "") -> Fact:
        """Add a hypothesis, which every later step may use."""
        if not isinstance(fact, Fact):
            raise TypeError(f"a hypothesis is equal(a, b), unequal(a, b) or an inequality, not {fact!r}")
        try:
            self._theory.check_meaning(fact, self._judge.decider(QUICK, Clock(SECONDS)))
        except Unproved as failure:
            label = f"H{len(self._theory.hypotheses) + 1}"
            raise ProofError(f"hypothesis {label} has no meaning: it {failure.complaint}") from None
        self._theory.assume(fact)
        self.witness = None
        return fact

    def start(self, first: Value, title: str = "") -> None:
        """Begin a chain."""
        self._chains.append([equal(first, first)])

    def equals(self, value: Value, reason: str, *cited: Fact) -> Fact:
        """Go on to an equal value. Every step returns what the chain now shows."""
        return self._step("=", value, reason, cited, None)

    def at_most(self, value: Value, reason: str, *cited: Fact, gap: Value | None = None) -> Fact:
        """Go on to a value that is no smaller. `gap` is a hint: larger − smaller, written so that its sign shows."""
        return self._step("≤", value, reason, cited, gap)

    def at_least(self, value: Value, reason: str, *cited: Fact, gap: Value | None = None) -> Fact:
        return self._step("≥", value, reason, cited, gap)

    def below(self, value: Value, reason: str, *cited: Fact, gap: Value | None = None) -> Fact:
        return self._step("<", value, reason, cited, gap)

    def above(self, value: Value, reason: str, *cited: Fact, gap: Value | None = None) -> Fact:
        return self._step(">", value, reason, cited, gap)

    def twin(self, wrong: Value) -> None:
        """A negative control: a wrong ending for the last chain, which must be false at the witness."""
        if not self._chains or len(self._chains[-1]) < 2:
            raise ProofError("a negative control needs a step to follow")
        self._twins.append(related(self._chains[-1][-1].left, self._chains[-1][-1].relation, wrong))

    def qed(self, **values: Any) -> list[Conclusion]:
        """End with a witness that the hypotheses can be met, and return what is proved, with them.

        Give values by name. Small numbers are tried for the rest.
        """
        if not self._chains or min(map(len, self._chains)) < 2:
            raise ProofError("nothing is proved: every start() needs at least one step after it")
        hypotheses, shown = self._theory.hypotheses, [chain[-1] for chain in self._chains]
        facts = [*hypotheses, *shown, *self._twins]
        names = [
            x.args[0]
            for x in inside(*(y for fact in facts for y in fact.terms))
            if x.op in ("size", "variable", "named")
        ]
        if twice := sorted({name for name in names if names.count(name) > 1}):
            raise ProofError(f"one name has two meanings: {', '.join(twice)}")
        self.witness = find(hypotheses, self._twins, 600, Clock(SECONDS), _given(unknowns(*facts), values), also=shown)
        if not self.witness:
            controls = " and makes every negative control false" * bool(self._twins)
            raise ProofError(
                f"no witness satisfies the hypotheses{controls}: they may contradict each other; if not, give qed() one"
            )
        axioms = [tuple(sorted(map(str, self._theory.facts[fact]))) for fact in shown]
        return [
            Conclusion(f.left, f.relation, f.right, f.guard, tuple(hypotheses), each) for f, each in zip(shown, axioms)
        ]

    @property
    def any_size(self) -> bool:
        """Whether every size is a symbol, and the hypotheses leave it free to be large."""
        return scope(self._theory.hypotheses, [chain[-1] for chain in self._chains]) == "any size"

    def _step(self, relation: str, value: Value, reason: str, cited: tuple[Fact, ...], gap: Value | None) -> Fact:
        if not isinstance(reason, str):
            raise TypeError(f"a step's second argument is its reason, in words, not {reason!r}")
        if not self._chains:
            raise ProofError("call start() before the first step")
        chain, count = self._chains[-1], sum(map(len, self._chains)) - len(self._chains) + 1
        for fact in cited:
            if not (isinstance(fact, Fact) and fact in self._theory.facts):
                raise ProofError(f"step {count} cites {fact}, which is neither a hypothesis nor an earlier step")
        link = related(chain[-1].right, relation, value)
        joined = [name for name, signs in RELATIONS.items() if signs == sum_signs(chain[-1].signs, link.signs)]
        if not joined:
            raise ProofError(f"step {count} turns back: {chain[-1].relation} and then {relation} prove nothing")
        so_far, goals = related(chain[0].left, joined[0], link.right), [link]
        if gap is not None:
            difference = link.right - link.left if -1 in link.signs else link.left - link.right
            goals[:0] = equal(difference, gap), term(gap) >= 0 if 0 in link.signs else term(gap) > 0

        def prove(decide: Decider) -> Needs:
            return frozenset().union(*(self._theory.prove(goal, decide) for goal in goals))

        verdict = self._judge.verdict(self._theory, goals[::-1], count, prove)
        if verdict.verdict != "proved":
            raise _refusal(verdict)
        if len(chain) > 1 and not self._theory.join(so_far, [chain[-1], link]):
            self._theory.prove(so_far, self._judge.decider(QUICK, Clock(SECONDS)))
        chain.append(so_far)
        self.witness = None
        return so_far


def _refusal(verdict: Verdict) -> ProofError:
    lines = [f"step {verdict.line} is not proved: {verdict.step}"]
    if verdict.counterexample:
        lines += [f"left over: {verdict.left_over}"] * bool(verdict.left_over)
        lines.append(f"it is false for {verdict.counterexample}" if str(verdict.counterexample) else verdict.reason)
    else:
        lines.append(verdict.reason.replace(f"line {verdict.line} ", "it "))
    error = ProofError("\n  ".join(lines))
    error.step, error.left_over, error.counterexample = verdict.line, verdict.left_over, verdict.counterexample
    return error


def _flattened(value: Any) -> list[Fraction]:
    if isinstance(value, (list, tuple)):
        return [x for part in value for x in _flattened(part)]
    return [Fraction(value) if isinstance(value, str) else term(value).args[0]]


def _given(wanted: list[Term], values: dict[str, Any]) -> Example:
    """The values of `qed`, where x_i names the family x. A size that is not given is read from a vector's length."""
    example, names = Example(Clock(SECONDS)), {x.args[0]: x for x in wanted}
    chosen = {
        names.get(name) or names.get(name.rpartition("_")[0]): _flattened(value) for name, value in values.items()
    }
    if None in chosen:
        raise ProofError(f"the witness gives a value to no variable of the proof, which has {', '.join(names)}")
    for x, numbers in sorted(((x, numbers) for x, numbers in chosen.items() if x), key=lambda item: item[0].op):
        if x.op == "size":
            if numbers[0] < 1 or numbers[0].denominator > 1:
                raise ValueError(f"the size {x} must be a positive int")
            example.resize(x, int(numbers[0]))
            continue
        lengths = [term(n) for n in (*x.shape, *(last for _, last in x.args[1])) if term(n) != term(1)]
        for n in lengths:
            if n.op == "size" and n not in example.sizes:
                if len(lengths) > 1:
                    raise ValueError(f"give qed() the size {n} along with {x}")
                example.resize(n, len(numbers))
        keys = list(itertools.product(*(example.span(*ends) for ends in x.args[1])))
        rows, columns = map(example.whole, x.shape)
        if len(numbers) != len(keys) * rows * columns:
            raise ValueError(f"{x} needs {len(keys) * rows * columns} numbers")
        entries = iter(numbers)
        example.assign(x, {key: [[next(entries) for _ in range(columns)] for _ in range(rows)] for key in keys})
    return example
