"""Checking a derivation from top to bottom. A step may use all that was assumed or proved above it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Callable

from .kernel.polynomials import Clock
from .kernel.rules import Needs, Theorem
from .kernel.terms import Fact, Term, equal, term
from .kernel.theory import Decider, Theory, Unproved
from .reader.citations import Citation
from .reader.displays import Chain
from .reader.document import Assumption, Heading, Item, Statement, read
from .reader.relations import Link
from .reader.subjects import Remark
from .reader.tokens import on_line
from .reservations import reserved
from .search.decision import QUICK, counters
from .search.lemmas import fitted
from .verdicts import Judge, Verdict


@dataclass
class Section:
    """A theorem, an axiom or a mistake; or, with no name, all that stands outside them."""

    heading: Heading
    theory: Theory
    unchecked: list[tuple[Fact, int]]  # hypotheses not yet known to have a meaning, with their lines
    remarks: list[Remark] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    shown: list[Fact] = field(default_factory=list)
    example: list[Fact] = field(default_factory=list)
    theorem: Theorem | None = None

    @property
    def holds(self) -> bool:
        """A mistake holds if its last step is refuted, and all before it are proved."""
        last = "false" if self.heading.kind == "Mistake" else "proved"
        found = [each.verdict for each in self.verdicts]
        return found == ["proved"] * (len(found) - 1) + [last] or self.heading.kind == "Axiom"


class Checker:
    def __init__(self, judge: Judge, show: Callable[[Assumption], None] | None = None) -> None:
        self.judge, self.show = judge, show
        self.verdicts: list[Verdict] = []
        self.sections: dict[str, Section] = {}
        self.section = self.outermost = Section(Heading(0, "", ""), Theory(), [])

    @property
    def holds(self) -> bool:
        outside = all(each.verdict == "proved" for each in self.outermost.verdicts)
        return outside and all(section.holds for section in self.sections.values())

    def run(self, text: str) -> Iterator[Verdict]:
        for item in read(text):
            section = self.section
            with on_line(item.links[0].line if isinstance(item, Chain) else item.line or section.heading.line):
                for verdict in self._checked(item):
                    section.verdicts.append(verdict)
                    self.verdicts.append(verdict)
                    yield verdict

    def _checked(self, item: Item) -> Iterator[Verdict]:
        section = self.section
        if isinstance(item, Assumption):
            self._assume(item)
        elif isinstance(item, Remark):
            section.remarks.append(item)
        elif isinstance(item, Chain):
            yield from self._chain(item)
        elif isinstance(item, Statement):
            section.statements.append(item)
        elif isinstance(item, Citation):
            yield from self._citation(item)
        elif item.name:
            self.section = Section(item, Theory(section.theory), list(section.unchecked), list(section.remarks))
        else:
            yield from self._conclude(section)
            self.sections[section.heading.name], self.section = section, self.outermost

    def _assume(self, assumption: Assumption) -> None:
        section = self.section
        if assumption.is_example:
            section.example += assumption.facts
            return
        if assumption.remarks and section.heading.kind == "Axiom":
            raise ValueError("an axiom's hypotheses must be read in full: write them as formulas")
        if self.show:
            self.show(assumption)
        section.remarks += assumption.remarks
        for fact in assumption.facts:
            section.theory.assume(fact)
            section.unchecked.append((fact, assumption.line))

    def _step(self, theory: Theory, link: Link, chain: Chain) -> Verdict:
        section = self.section
        supposed = list(chain.supposing) if theory is not section.theory else []

        def prove(decide: Decider) -> Needs:
            _check_meanings(section.theory, section.unchecked, decide)
            _check_meanings(theory, [(fact, link.line) for fact in supposed], decide)
            return frozenset().union(*(_proof(theory, fact, chain.induction, decide) for fact in link.facts))

        verdict = self.judge.verdict(theory, link.facts, link.line, prove)
        verdict = reserved(verdict, [*section.remarks, *chain.remarks], self.judge, theory, link.facts)
        verdict.step += ", given " * bool(supposed) + " and ".join(map(str, supposed))
        return verdict

    def _chain(self, chain: Chain) -> Iterator[Verdict]:
        outer = self.section.theory
        theory = outer if all(self._follows(outer, fact) for fact in chain.supposing) else Theory(outer)
        for fact in chain.supposing if theory is not outer else ():
            theory.assume(fact)
        verdicts = [self._step(theory, link, chain) for link in chain.links]
        yield from verdicts
        if theory is outer and all(each.verdict == "proved" for each in verdicts):
            if chain.together is not None and theory.join(chain.together, [link.facts[0] for link in chain.links]):
                self.section.shown.append(chain.together)
            else:
                self.section.shown += [fact for link in chain.links for fact in link.facts]

    def _follows(self, theory: Theory, fact: Fact) -> bool:
        try:
            theory.prove(fact, self.judge.decider(QUICK[:1], Clock(self.judge.seconds / 5)))
        except Unproved:
            return False
        return True

    def _citation(self, citation: Citation) -> Iterator[Verdict]:
        line, name, theory = citation.line, citation.name, self.section.theory
        theorem = self.sections[name].theorem if name in self.sections else self.judge.library(name)
        if not theorem:
            if name not in self.sections and not citation.given and "_" not in name:
                return  # prose that happens to start like a citation
            if name not in self.sections:
                raise ValueError(f"no theorem above, or in the book, is called {name}")
            yield Verdict(line, "undecided", f"by {name}", f"{name} is not proved")
            return
        names, values = citation.obtained(theorem), fitted(theorem, citation.values(theorem))
        for x in theorem.parameters:
            if x not in values and not citation.names.knows(x.args[0]):
                raise citation.lacks(x)
            values.setdefault(x, citation.names.meanings.get(x.args[0], term(1)))
        premises = theorem._replace(conclusions=(), obtained=()).instance(values)[0] or [equal(0, 0)]
        obtained: list[Term] = []

        def prove(decide: Decider) -> Needs:
            _check_meanings(theory, self.section.unchecked, decide)
            needs, obtained[:] = theory.cite(theorem, values, names, decide)
            return needs

        verdict = self.judge.verdict(theory, premises, line, prove)
        verdict = reserved(verdict, self.section.remarks, self.judge, theory, premises)
        verdict.step = f"by {name}"
        verdict.reason = verdict.reason and f"a hypothesis of {name} fails: {verdict.reason}"
        citation.names.meanings.update(zip(names, obtained))
        yield verdict

    def _conclude(self, section: Section) -> Iterator[Verdict]:
        kind, name, theory = section.heading.kind, section.heading.name, section.theory
        links = [link for statement in section.statements for link in statement.links]
        facts = [fact for link in links for fact in link.facts]
        obtained = [x for statement in section.statements for x in statement.obtained]
        if kind == "Axiom":
            theory.postulate(name, facts, obtained)
        elif obtained:
            raise ValueError("only an axiom may say that something exists: a theorem obtains it by citing one")
        else:
            yield from (self._step(theory, link, Chain(links, None)) for link in links)
        if section.holds and kind != "Mistake":
            section.theorem = theory.theorem(facts or section.shown)


def _check_meanings(theory: Theory, unchecked: list[tuple[Fact, int]], decide: Decider) -> None:
    """Each hypothesis must have a value, by the others. Only 'A is invertible' says so of itself."""
    for fact, line in list(unchecked):
        others, parts = Theory(theory), fact.left.parts
        if not (fact.left.op == "mul" and parts[1].op == "inverse" and parts[1].parts == parts[:1]):
            others.facts.pop(fact, None)
        try:
            others.check_meaning(fact, decide)
        except Unproved as unproved:
            unproved.line = unproved.line or line
            raise
        theory.facts.update(others.facts)
        unchecked.remove((fact, line))


def _proof(theory: Theory, fact: Fact, induction: Term | None, decide: Decider) -> Needs:
    """By the induction asked for; or directly, or else by one on an exponent or on the length of a sum such as Σ k²."""
    if induction:
        return theory.induct(fact, induction, decide)
    try:
        return theory.prove(fact, decide)
    except Unproved as unproved:
        for m in () if unproved.complaint else counters(fact)[:1]:
            with contextlib.suppress(Unproved):
                return theory.induct(fact, m, decide)
        raise
