"""A formula in a declaring sentence: the names that it brings in, what it assumes, and what words would describe."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..kernel import terms
from ..kernel.terms import ONE, Fact, Term, equal, term
from . import dots
from .declarations import Space, declare, define, existing, least_of, lists, space_of
from .descriptions import Clause, Unread
from .expressions import Reader
from .names import OPEN, Name, Names, arity, as_name
from .phrases import Phrase
from .relations import chain, facts_of, resolved
from .tokens import ARROWS, RELATIONS, Formula, outermost, split, texts


class Remark(NamedTuple):
    """What may be a hypothesis. No proof uses it, and no counterexample goes against it."""

    line: int
    facts: Sequence[Fact] = ()  # what it says, so far as that is known
    doubted: frozenset[Term] = frozenset()  # the variables of which it may say anything at all
    words: str = ""


@dataclass
class Declared:
    facts: list[Fact] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    variables: list[Term] = field(default_factory=list)


class Subjects:
    """Reads the formulas of one clause into `result`."""

    def __init__(self, names: Names, phrase: Phrase) -> None:
        self.names, self.phrase, self.scope = names, phrase, Reader(names)
        self.guard, self.result = ONE, Declared()
        self.is_definition = False  # or else the name of something fixed, such as I

    def resolved(self, facts: Sequence[Fact]) -> list[Fact]:
        return [each for fact in facts for each in resolved(self.scope, [fact], self.guard)]

    def read(self, clause: Clause, formula: Formula, implied: Space | None) -> list[Term]:
        """Returns the things that it speaks of. A new name with no set of its own is in the `implied` one."""
        head, *own = split(formula, "∈")
        left, *right = split(head, *RELATIONS)
        is_equation = bool(left and right) and head[len(left)].text == "="
        if is_equation and (facts := define(self.scope, left, right[0], clause.verb)) is not None:
            self.is_definition = True
            self.result.facts += facts
            self.result.remarks += [Remark(self.phrase.line, self._related(head))] if right[1:] else []
            return list(filter(None, [existing(self.scope, left)]))
        parts, said = split(head, ",", *RELATIONS), own[0] if own else clause.space
        space = space_of(self.scope, said) if said else None
        if right and not is_equation and clause.verb not in ("assume", "then"):
            implied = implied or Space()  # 'Let λ > 0'
        new = [members for members in lists(parts) if self._declares(clause, members, space, implied, bool(right))]
        if right:
            self.result.facts += self._related(head)
            parts = [part for part in parts if as_name(part) or texts(part) == ["…"]]
            parts = parts if "…" in texts(head) else [members[0] for members in new] or [left] * (left in parts)
        elif not all(texts(part) == ["…"] or existing(self.scope, part) for part in parts):
            raise Unread(f"'{''.join(texts(head))}' (it is given no size)")
        return self._within(self._list(parts), space)

    def _list(self, parts: Sequence[Formula]) -> list[Term]:
        return dots.gathered([None if texts(part) == ["…"] else self.scope.read(part) for part in parts])

    def _within(self, things: list[Term], space: Space | None) -> list[Term]:
        for x in things:
            if OPEN in x.shape:
                self.is_definition = True
                if space and x.op == "grid" and x.args[0] == ONE:
                    self.names.usual["1"] = ONE, term(space.shape[0])
            elif space and (x.shape != space.shape or space.least is not None and not terms.position(x)):
                raise Unread(f"'{x}' (it is declared as something else)")
            elif space:
                self.result.facts += self.resolved([f for sign, end in space.bounds for f in facts_of(x, sign, end)])
        return things

    def _related(self, formula: Formula) -> list[Fact]:
        """In a, b > 0 and in a₁, …, aₙ > 0, each of the list is meant."""
        if outermost(formula, *ARROWS):
            raise Unread("an arrow in a hypothesis")
        if not outermost(formula, ","):
            return [fact for link in chain(self.scope, formula, self.guard)[0] for fact in link.facts]
        sides = [self._list(split(side, ",")) for side in split(formula, *RELATIONS)]
        links = zip(outermost(formula, *RELATIONS), sides, sides[1:])
        triples = [(x, formula[k].text, y) for k, xs, ys in links for x, y in itertools.product(xs, ys)]
        return self.resolved([fact for triple in triples for fact in facts_of(*triple)])

    def _declares(
        self, clause: Clause, members: list[Formula], space: Space | None, implied: Space | None, is_bound: bool
    ) -> bool:
        old, name = existing(self.scope, members[0]), as_name(members[0]) or Name("", [])
        if old and clause.verb == "some":
            raise Unread(f"'some {name.spelt}' (that name is taken)")
        if old and not self._replaces(clause, name, old, None if is_bound and space == Space() else space):
            self._twin(clause, members, old, space)
            return False
        if not (chosen := space or implied):
            return False
        if chosen.least is not None or not space and is_bound and self._looks_whole(name.spelt, clause):
            chosen = chosen._replace(least=self._least(name.spelt, clause, chosen.least))
        self.result.variables.append(declare(self.scope, members, chosen))
        return True

    def _replaces(self, clause: Clause, name: Name, old: Term, space: Space | None) -> bool:
        """Let with a set makes a name new, and so does another shape. But I, an entry and a dimension stay."""
        if not space or any(old in map(term, x.shape) for x in self.names.meanings.values()):
            return False
        is_own = self.names.knows(name.spelt) or arity(self.names.meanings.get(name.stem, ONE))
        return bool(is_own and clause.verb == "let" or (is_own or name.below) and space.shape != old.shape)

    def _twin(self, clause: Clause, members: list[Formula], old: Term, space: Space | None) -> None:
        """'For all x', 'a general x' and 'Assume x ∈ ℝⁿ' may mean the x of earlier hypotheses, or a new one."""
        is_again = clause.verb in ("assume", "suppose") and space and not space.bounds
        is_general = clause.verb == "any" or clause.is_general
        if (is_again or is_general) and old.op == "variable" and old in terms.unknowns(*self.names.assumed):
            twin = declare(self.scope, members, Space(old.shape))
            self.result.remarks.append(Remark(self.phrase.line, [equal(twin, old)]))

    def _looks_whole(self, name: str, clause: Clause) -> bool:
        """As the k of 'Let k ≤ d' does."""
        is_beside_size = any(self.names.is_size(text) for formula in clause.subjects for text in texts(formula))
        return name in self.names.wholes or name in "ijkm" and is_beside_size

    def _least(self, name: str, clause: Clause, least: int | None) -> int:
        said = "".join(quality.text for quality in clause.qualities)
        if re.search("no[nt] ?negative", said):
            least = 0
        elif least is None or "positive" in said or least < 0 and name in self.names.wholes:
            least = 1
        return least_of(name, self.phrase.tagged("R"), least)
