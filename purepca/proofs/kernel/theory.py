"""Hypotheses and what has been proved from them: by the rules, by citing a theorem, or by induction."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Callable, Optional

from .build import family, size
from .conditions import conditions
from .order import Order
from .rules import Needs, Theorem, require
from .signs import RELATIONS, sum_signs
from .terms import Fact, Term, index, inside, serials, substituted, term, unknowns, whole

# Given the facts at hand and a goal, what `Kernel.shown` says that the goal needs; None if no proof is found.
Decider = Callable[[Mapping[Fact, Needs], Fact], Optional[Needs]]


class Unproved(Exception):
    """No proof was found of `fact` in `theory`. With a `complaint`, a formula has no value unless the fact holds."""

    def __init__(self, theory: Theory, fact: Fact, complaint: str = "", line: int = 0) -> None:
        self.theory, self.fact, self.complaint, self.line = theory, fact, complaint, line


class Theory:
    def __init__(self, outer: Theory | None = None) -> None:
        self.hypotheses: list[Fact] = list(outer.hypotheses) if outer else []
        self.facts: dict[Fact, Needs] = dict(outer.facts) if outer else {}
        self.obtained: dict[Term, list[Fact]] = dict(outer.obtained) if outer else {}  # each with what it satisfies

    def assume(self, fact: Fact) -> None:
        self.hypotheses.append(fact)
        self.facts[fact] = frozenset()

    def check_meaning(self, fact: Fact, decide: Decider) -> None:
        """Prove that both sides have a value."""
        for side in fact.left, fact.right:
            for condition, complaint, line in conditions(side, fact.guard):
                self.derive(condition, decide, complaint, line)

    def prove(self, fact: Fact, decide: Decider) -> Needs:
        if fact not in self.hypotheses:
            self.check_meaning(fact, decide)
        return self.derive(fact, decide)

    def derive(self, fact: Fact, decide: Decider, complaint: str = "", line: int = 0) -> Needs:
        if fact not in self.facts:
            attempts = (decide(self.facts, each) for each in [*self._at_any_vector(fact), fact])
            needs = next((needs for needs in attempts if needs is not None), None)
            if needs is None:
                raise Unproved(self, fact, complaint, line)
            require(all(isinstance(need, str) for need in needs), "a supposition was never discharged")
            self.facts[fact] = needs
        return self.facts[fact]

    def _at_any_vector(self, fact: Fact) -> list[Fact]:
        """M ⪰ 0 follows from yᵀM y ≥ 0, if nothing is assumed of y."""
        if fact.relation != "⪰":
            return []
        bound = unknowns(fact, *self.hypotheses, *(each for facts in self.obtained.values() for each in facts))
        free = [y for y in unknowns(*self.facts) if y not in bound and y.op == "variable" and not y.args[1]]
        form = fact.left - fact.right
        return [(y.T * form * y >= 0).provided(fact.guard) for y in free[-1:] if y.shape == (form.shape[0], 1)]

    def join(self, ends: Fact, links: Sequence[Fact]) -> bool:
        """Learn a < c from the proved links a < b and b = c. Says whether they do join up so."""
        sides = [ends.left, *(link.right for link in links)]
        if sides == [*(link.left for link in links), ends.right] and {link.guard for link in links} == {ends.guard}:
            subscripts = {i for link in links for i in link.free}
            if (
                reduce(sum_signs, (link.signs for link in links)) <= ends.signs
                and subscripts == set(ends.free)
                and all(link.relation in RELATIONS for link in links)
            ):
                self.facts[ends] = frozenset().union(*(self.facts[link] for link in links))
        return ends in self.facts

    def postulate(self, name: str, facts: Sequence[Fact], obtained: Sequence[Term]) -> None:
        self.facts.update(dict.fromkeys(facts, frozenset({name})))
        self.obtained.update(dict.fromkeys(obtained, list(facts)))

    def cite(
        self, theorem: Theorem, values: Mapping[Term, Term], names: Sequence[str], decide: Decider
    ) -> tuple[Needs, list[Term]]:
        """Prove the premises and learn the conclusions. Also returns new variables, so named, for what is obtained."""
        require(
            not theorem.obtained or not any(x.free for x in values.values()), "it cannot be cited for each subscript"
        )
        new = {}
        for x, name in zip(theorem.obtained, names):
            rows, columns = (substituted(term(n), values) for n in x.shape)
            over = [substituted(index("i", last, first), values) for first, last in x.args[1]]
            new[x] = family(name, rows, columns, over, next(serials))
        premises, conclusions = theorem.instance({**values, **new})
        needs = theorem.needs.union(*(self.prove(premise, decide) for premise in premises))
        self.facts.update({fact: needs for fact in conclusions if fact not in self.facts})
        self.obtained.update(dict.fromkeys(new.values(), conclusions))
        return needs, list(new.values())

    def induct(self, fact: Fact, m: Term, decide: Decider) -> Needs:
        """Prove a fact for the least m, and for s + 1 from s. It then holds for m, be that a size or a subscript."""
        shapes = [term(n) for x in inside(*fact.terms) for n in x.shape]
        require(m.op in ("size", "index") and m not in inside(*shapes), f"induction cannot change the dimension {m}")
        first, last = m.args[1:3] if m.op == "index" else (term(Order(list(self.facts), [m >= 0]).least(m)), m)
        self.check_meaning(fact, decide)
        if m.op == "index":
            self.derive(first >= 0, decide)
        base, step, s = Theory(self), Theory(self), size(m.args[0], 0, next(serials))
        for theory, at in (base, first), (step, s + 1):
            if last:
                theory.assume(at <= last)
        step.assume(s >= first)
        step.assume(fact.substituted({m: s}))
        needs = base.prove(fact.substituted({m: first}), decide) | step.prove(
            fact.substituted({m: whole(s + 1)}), decide
        )
        self.facts[fact] = needs
        return needs

    def theorem(self, conclusions: Sequence[Fact]) -> Theorem:
        """All that is assumed becomes a premise, and all that is obtained keeps the facts that describe it."""
        about = [x for x in unknowns(*self.hypotheses) if x in self.obtained]
        require(not about, f"a theorem cannot assume something of {about}, which it obtains")
        facts = list(conclusions)
        for x in reversed(self.obtained):
            if x in unknowns(*facts):
                facts = list(dict.fromkeys([*self.obtained[x], *facts]))
        names = unknowns(*self.hypotheses, *facts)
        needs: Needs = frozenset().union(*(self.facts[fact] for fact in facts))
        parameters, obtained = (tuple(x for x in names if (x in self.obtained) == side) for side in (False, True))
        return Theorem(parameters, tuple(self.hypotheses), tuple(facts), needs, obtained)
