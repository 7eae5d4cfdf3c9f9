"""Checking a derivation from top to bottom. A step may use all that was assumed or proved above it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Callable

from .kernel.polynomials import Clock
from .kernel.rules import Needs, Theorem
from .kernel.terms import Fact, Term, equal, fresh, substituted, template, term
from .kernel.theory import Decider, Theory, Unproved
from .reader.document import Assumption, Chain, Citation, Heading, Item, Statement, read
from .reader.formulas import Formulas
from .reader.relations import Link
from .reader.remarks import Remark
from .reader.tokens import ReadError, Token, texts
from .search.decision import QUICK, counters
from .search.lemmas import fitted
from .verdicts import Judge, Verdict


@dataclass
class Section:
    """A theorem, an axiom or a mistake; or, with no name, all that stands outside them."""

    heading: Heading
    theory: Theory
    doubts: list[tuple[Fact, int]]  # hypotheses not yet known to have a meaning, with their lines
    unread: list[str]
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
    def __init__(self, judge: Judge, assumed: Callable[[Assumption], object] = id) -> None:
        self.judge, self.assumed = judge, assumed
        self.sections: dict[str, Section] = {}
        self.section = self.outermost = Section(Heading(0, "", ""), Theory(), [], [])

    def run(self, text: str) -> Iterator[Verdict]:
        for item in read(text):
            section = self.section
            try:
                for verdict in self._checked(item):
                    section.verdicts.append(verdict)
                    yield verdict
            except ReadError:
                raise
            except (ValueError, RecursionError) as error:
                line = item.links[0].line if isinstance(item, (Chain, Statement)) else item.line or section.heading.line
                raise ReadError(
                    line, str(error) if isinstance(error, ValueError) else "this formula is too long"
                ) from None

    def _checked(self, item: Item) -> Iterator[Verdict]:
        section = self.section
        if isinstance(item, Assumption) and item.is_example:
            section.example += item.facts
        elif isinstance(item, Assumption):
            self.assumed(item)
            for fact in item.facts:
                section.theory.assume(fact)
                section.doubts.append((fact, item.line))
            section.unread += [f"'{word}' on line {item.line}" for word in item.unread]
        elif isinstance(item, Remark):
            section.remarks.append(item)
        elif isinstance(item, Chain):
            yield from self._chain(item)
        elif isinstance(item, Statement):
            section.statements.append(item)
        elif isinstance(item, Citation):
            yield from self._citation(item)
        elif item.name:
            self.section = Section(
                item, Theory(section.theory), list(section.doubts), list(section.unread), list(section.remarks)
            )
        else:
            yield from self._conclude(section)
            self.sections[section.heading.name], self.section = section, self.outermost

    def _meaningful(self, decide: Decider, theory: Theory, doubts: list[tuple[Fact, int]]) -> None:
        """Each hypothesis must have a value, by the others. Only 'A is invertible' says so of itself."""
        for fact, line in list(doubts):
            others = Theory(theory)
            if not (
                fact.left.op == "mul"
                and fact.left.args[1].op == "inverse"
                and fact.left.args[1].parts == fact.left.parts[:1]
            ):
                others.facts.pop(fact, None)
            try:
                others.check_meaning(fact, decide)
            except Unproved as unproved:
                unproved.line = unproved.line or line
                raise
            theory.facts.update(others.facts)
            doubts.remove((fact, line))

    def _verdict(self, theory: Theory, facts: Sequence[Fact], line: int, prove: Callable[[Decider], Needs]) -> Verdict:
        """A step is false only at numbers that also meet what the prose has stated."""
        verdict, remarks = self.judge.verdict(theory, facts, line, prove), self.section.remarks
        stated = [each for each in remarks if each.facts is None or any(x not in theory.facts for x in each.facts)]
        if verdict.verdict != "false" or not stated:
            return verdict
        if not (unclear := [each for each in stated if each.facts is None]):
            narrower = Theory(theory)
            for fact in (fact for each in stated for fact in each.facts or ()):
                narrower.assume(fact)
            if again := self.judge.refutation(narrower, facts, line, 60, 0.1):
                return again
        lines = ", ".join(map(str, sorted({each.line for each in unclear or stated})))
        reason = (
            f"it is false for {verdict.counterexample}, unless the prose on line {lines} rules that out: "
            "if that is a hypothesis, start its sentence with Assume"
        )
        return Verdict(line, "undecided", verdict.step, reason)

    def _step(self, theory: Theory, link: Link, chain: Chain | None = None) -> Verdict:
        section, induction = self.section, chain and chain.induction
        supposed = [(fact, link.line) for fact in chain.supposing] if chain and theory is not section.theory else []
        unread = ", ".join(section.unread + [f"'{word}' on line {link.line}" for word in chain and chain.unread or ()])

        def prove(decide: Decider) -> Needs:
            self._meaningful(decide, section.theory, section.doubts)
            self._meaningful(decide, theory, list(supposed))
            each = (
                theory.induct(fact, induction, decide) if induction else _proof(theory, fact, decide)
                for fact in link.facts
            )
            return frozenset().union(*each)

        verdict = self._verdict(theory, link.facts, link.line, prove)
        verdict.step += ", given " * bool(supposed) + " and ".join(str(fact) for fact, _ in supposed)
        if verdict.verdict == "undecided" and unread:
            verdict.reason += f"; no use was made of {unread}: say it as a formula"
        if verdict.verdict == "false" and unread:
            reason = f"it is false for {verdict.counterexample}, unless {unread} rules that out: say it as a formula"
            return Verdict(link.line, "undecided", verdict.step, reason)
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
            if name not in self.sections and not citation.values and "_" not in name:
                return  # prose that happens to start like a citation
            if name not in self.sections:
                raise ValueError(f"no theorem above, or in the book, is called {name}")
            yield Verdict(line, "undecided", f"by {name}", f"{name} is not proved")
            return
        values, names = _values(theorem, citation)
        premises = theorem._replace(conclusions=(), obtained=()).instance(values)[0]
        obtained: list[Term] = []

        def prove(decide: Decider) -> Needs:
            self._meaningful(decide, theory, self.section.doubts)
            needs, obtained[:] = theory.cite(theorem, values, names, decide)
            return needs

        verdict = self._verdict(theory, premises or [equal(0, 0)], line, prove)
        verdict.step, verdict.reason = (
            f"by {name}",
            verdict.reason and f"a hypothesis of {name} fails: {verdict.reason}",
        )
        if verdict.verdict == "false" and self.section.unread:
            verdict.verdict = "undecided"
        citation.names.meanings.update(zip(names, obtained))
        yield verdict

    def _conclude(self, section: Section) -> Iterator[Verdict]:
        kind, name, theory = section.heading.kind, section.heading.name, section.theory
        links = [link for statement in section.statements for link in statement.links]
        facts, obtained = (
            [fact for link in links for fact in link.facts],
            [x for each in section.statements for x in each.obtained],
        )
        if kind == "Axiom":
            theory.postulate(name, facts, obtained)
        elif obtained:
            raise ValueError("only an axiom may say that something exists: a theorem obtains it by citing one")
        else:
            yield from (self._step(theory, link) for link in links)
        if section.holds and kind != "Mistake" and not section.unread:
            section.theorem = theory.theorem(facts or section.shown)


def _proof(theory: Theory, fact: Fact, decide: Decider) -> Needs:
    """A direct one, or else an induction on an exponent or on the length of a sum such as Σ k²."""
    try:
        return theory.prove(fact, decide)
    except Unproved as unproved:
        for m in () if unproved.complaint else counters(fact)[:1]:
            with contextlib.suppress(Unproved):
                return theory.induct(fact, m, decide)
        raise


def _values(theorem: Theorem, citation: Citation) -> tuple[dict[Term, Term], list[str]]:
    """A value for each parameter, and a name for each thing obtained. What is not given keeps its name."""
    given, reader, known = dict(citation.values), Formulas(citation.names), citation.names.meanings
    names = ["".join(texts(given.pop(x.args[0], []))) or x.args[0] for x in theorem.obtained]
    if taken := [name for name in names if name in known]:
        raise ValueError(
            f"{citation.name} brings in a new {taken[0]}: give it another name, as in 'with ${taken[0]} = Z$'"
        )
    values = {}
    for x in (x for x in theorem.parameters if x.op == "variable" or x.args[0] in given):
        name = x.args[0]
        key = next(
            (key for key in given if key == name or x.op == "variable" and x.args[1] and key.startswith(f"{name}_")),
            None,
        )
        if key is None and name not in known:
            raise ValueError(f"{citation.name} needs a value for {name}: add 'with ${name} = …$'")
        subscripts = [reader.subscript(letter) for letter in (key or name)[len(name) + 1 :]]
        tokens = given.pop(key) if key else [Token(name, citation.line)]
        whole_family = x.op == "variable" and x.args[1] and not subscripts
        values[name] = whole_family and known.get("".join(texts(tokens))) or reader.read(tokens), subscripts
    if given:
        raise ValueError(f"{citation.name} has no {min(given)}; it has {', '.join(map(str, theorem.parameters))}")
    context = [value for value, _ in values.values()]
    ranged = {i: fresh(i.args[0], *reader.range(i, *context)[::-1]) for i in reader.provisional}
    placed = {
        name: template(substituted(value, ranged), *map(ranged.__getitem__, subscripts))
        for name, (value, subscripts) in values.items()
    }
    found = fitted(theorem, {name: citation.names.settled(x) for name, x in placed.items()})
    for x in theorem.parameters:
        if x not in found and x.args[0] not in known:
            raise ValueError(f"{citation.name} needs a value for {x}: add 'with ${x} = …$'")
        found.setdefault(x, known.get(x.args[0], term(1)))
    return found, names
