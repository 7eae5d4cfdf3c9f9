"""A display as chains of steps, with the conditions that stand in it or around it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..kernel.terms import Fact, Term, inside
from . import prose
from .expressions import Reader
from .hypotheses import declared
from .names import Names
from .phrases import OPERATORS, Phrase, Scanner, worded
from .ranges import Ranges
from .relations import Link, chain
from .subjects import Remark
from .tokens import ARROWS, RELATIONS, Formula, ReadError, joined, nesting, outermost, relates, split, texts
from .vocabulary import LOGICAL, is_plain

_CONDITION = re.compile(
    r"(?<!\S)(?<!see )(?<!check )(?<!even )(if|when|whenever|where|for|provided|assuming|as long as|given)"
    r"(?: that)?( all| each| every| any)? |(?<!\S)(?=otherwise )"
)
_LEADS_IN = re.compile(r"(?:^|(?:[,;:(]|\b(?:and|but|that|then|so|now|hence|thus|therefore|holds|valid|true)) )$")
_MAIN_CLAUSE = re.compile(r"(?<!\S)(?:(?:, )?(?:then|we|this|it|one has|you|:)|, (?:the|\w+ing)) ")
_CONNECTIVE = r"(?:and )?(?:so|hence|thus|therefore|then|ie|which (?:gives|means|is))(?: that)?|and|[,;:)]"
_ARROWS = {"implies": "⇒", "iff": "⇔", "if and only if": "⇔"}
_UNCHECKED = re.compile(r"\\(approx|sim(eq)?|cong|propto|ll|gg|n(leq|geq|less|gtr|succ|prec)\w*|begin cases)")


class Chain(NamedTuple):
    links: list[Link]
    together: Fact | None  # from the first side to the last
    supposing: Sequence[Fact] = ()  # its conditions, and what stands before a ⇒
    remarks: Sequence[Remark] = ()  # on this chain alone
    induction: Term | None = None


@dataclass
class Conditions:
    """What holds for some steps alone. Its `names` have what it declares."""

    names: Names
    facts: list[Fact] = field(default_factory=list)
    ranges: list[Formula] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)

    def inner(self) -> Conditions:
        return Conditions(self.names.inner(), [*self.facts], [*self.ranges], [*self.remarks])

    def as_remarks(self, line: int) -> list[Remark]:
        return [*self.remarks, Remark(line, self.facts)] if self.facts else self.remarks

    def find(self, phrase: Phrase) -> Phrase:
        """Take in the conditions among the words beside a formula, and return the rest."""
        text, rest = phrase.text, ""
        while found := _CONDITION.search(text):
            end = main.start() if (main := _MAIN_CLAUSE.search(text, found.end())) else len(text)
            is_sure = _LEADS_IN.search(text[: found.start()]) and not re.search(rf"\b{LOGICAL} ", text[: found.start()])
            self.add(phrase.part(text[found.end() : end]), "any" if found[2] else "if", bool(is_sure))
            rest, text = f"{rest}{text[: found.start()]}; ", text[end:]
        return phrase.part(rest + text)

    def add(self, phrase: Phrase, verb: str, is_sure: bool = True) -> None:
        if not phrase.text.strip(" ,;:()"):
            return
        trial = self.names.inner()
        try:
            found, asides = declared(phrase, verb, trial)
        except ValueError:
            if not is_plain(phrase.text) or re.search(r"E\d+ (?:is|are|has) ", phrase.text):
                named = self.names.mentioned(*phrase.tagged())
                is_about_named = named and phrase.text.startswith("E") and not phrase.tagged("G")
                doubted = named if is_about_named else named | self.names.everything()
                self.remarks.append(Remark(phrase.line, (), doubted, f"the condition '{phrase}'"))
            return
        self.remarks += [*found.remarks, *(each for aside in asides for each in prose.remarks(aside, trial))]
        has_own_range = any(fact.free for fact in found.facts) and not phrase.text.startswith("G")
        is_for_all = has_own_range and (phrase.tagged("G") or any("…" in texts(each) for each in phrase.tagged()))
        self.ranges += [] if has_own_range else phrase.tagged("G")
        if is_sure and (is_for_all or not any(fact.free for fact in found.facts)):
            self.facts += found.facts
        else:  # 'if xᵢ > 0' may be meant of each i, or of all at once
            self.remarks += [Remark(phrase.line, found.facts)] * bool(found.facts)
            trial.diagonal = self.names.diagonal
        self.names.adopt(trial)


@dataclass
class _Statement:
    tokens: Formula
    conditions: Conditions


class Display:
    """`previous` is where the display before left off, for one that starts with a relation."""

    def __init__(self, tokens: Formula, around: Conditions, previous: Formula) -> None:
        if sum(map(nesting, tokens)) and not any(text.startswith('"') for text in texts(tokens)):
            raise ReadError(tokens[0].line, "cannot read this formula, whose brackets do not match")
        self.around, self.previous = around, previous
        self.statements: list[_Statement] = []
        self.reasons: list[Phrase] = []
        for row in filter(None, split(tokens, "\\\\")):
            self._row(worded([row], around.names, row[0].line, [tokens]), row[0].text in ("&", "\\quad"))

    def _row(self, phrase: Phrase, is_indented: bool) -> None:
        source, own = Scanner(phrase), list[_Statement]()
        while not source.sees(r"\."):
            if found := source.take(r"[CEQR]\d+" if own else r"[A-Z]\d+"):
                self._formula(phrase.formulas[found[0].strip()], own, is_indented, len(phrase.formulas) > 1)
            elif own and (found := source.take("|".join(_ARROWS))):
                own[-1].tokens += [own[-1].tokens[-1]._replace(text=_ARROWS[found[0].strip()])]
            elif source.take(_CONNECTIVE if own else rf"{_CONNECTIVE}|\("):
                continue
            elif source.sees(rf"(?!if |when|provided |as long ){LOGICAL}" if own else f"{LOGICAL}|for all"):
                raise ReadError(phrase.line, "words such as 'or' and 'not' are not read between or before relations")
            else:
                rest = r"\( [^()]* \)|\S+(?: (?![C.]|\( [a-z])\S+)*" if own else r"\S+(?: (?![A-Z.])\S+)*"
                self._words(phrase.part((source.take(rest) or [""])[0]), own or self.statements[-1:])

    def _formula(self, tokens: Formula, own: list[_Statement], is_indented: bool, has_company: bool) -> None:
        """It goes on from the formula before, or starts a statement. A label such as (1) does neither."""
        last = self.statements[-1] if self.statements else None
        if has_company and texts(tokens[:1] + tokens[-1:]) == ["(", ")"] and len(tokens) <= 4:
            return
        is_tail = tokens[0].text in OPERATORS and (is_indented or not relates(tokens))
        is_cut = last and not own and (is_tail or not relates(last.tokens))
        if last and (is_cut or tokens[0].text in (*RELATIONS, *ARROWS) or last.tokens[-1].text in OPERATORS):
            last.tokens += tokens
        else:
            last = _Statement(self.previous * (tokens[0].text in RELATIONS) + tokens, self.around.inner())
            self.statements.append(last)
        own += [last] * all(last is not each for each in own)

    def _words(self, phrase: Phrase, statements: Sequence[_Statement]) -> None:
        """A condition or a reason. With no word to say which, an equation is a reason."""
        is_bare = re.match(r"(?:\( )?(?:[GM]\d|R\d)", phrase.text) and "=" not in texts(joined(phrase.tagged("R"), ","))
        rest = phrase
        for each in statements:
            rest = each.conditions.find(phrase.part("if " + phrase.text.lstrip("( ")) if is_bare else phrase)
        self.reasons.append(rest)

    def chains(self, induction: str) -> Iterator[Chain]:
        if len({relates(each.tokens) for each in self.statements}) > 1:
            raise ValueError("a comma or a gap leaves a formula with no relation: write each one out")
        for each in self.statements:
            if any(map(_UNCHECKED.fullmatch, texts(each.tokens))):
                raise ValueError("only =, ≠, <, ≤ and ⪯, and their mirrors, are checked")
            self.previous = split(each.tokens, *RELATIONS)[-1]
            others = [x.conditions.as_remarks(x.tokens[0].line) for x in self.statements[-1:] if x is not each]
            remarks = [*each.conditions.remarks, *(remark for found in others for remark in found), *self._bound()]
            for found in _implications(each.tokens, each.conditions) if relates(each.tokens) else ():
                supposing = (*each.conditions.facts, *found.supposing)
                yield Chain(found.links, found.together, supposing, remarks, _counter(found, induction))

    def _bound(self) -> Iterator[Remark]:
        """The a ≥ 0 that ends `|a| = a, a ≥ 0` may be a step or a condition."""
        last = self.statements[-1]
        if self.statements[1:] and re.fullmatch(r"\w[≠<≤>≥≻⪰]\d+", "".join(texts(last.tokens))):
            yield from (Remark(x.links[0].line, x.links[0].facts) for x in _implications(last.tokens, last.conditions))


def _implications(tokens: Formula, conditions: Conditions) -> Iterator[Chain]:
    """In A ⇒ B, the steps of B are checked supposing A. In A ⇔ B, those of A are also checked supposing B."""
    arrows, parts = texts([tokens[k] for k in outermost(tokens, *ARROWS)]), split(tokens, *ARROWS)
    supposed, before = list[Fact](), None
    for arrow, part in zip(["", *arrows], parts):
        if not part:
            continue
        if not relates(part):
            raise ValueError("each side of an arrow must be a relation")
        scope = Reader(conditions.names)
        this = Chain(*chain(scope, part, Ranges(scope, joined(conditions.ranges, ",")).guard))
        facts = [fact for link in this.links for fact in link.facts]
        if arrows and any(fact.free for fact in facts):
            raise ValueError("an implication is read only between formulas without free subscripts")
        if arrow or not arrows:
            yield this._replace(supposing=tuple(supposed))
        if arrow == "⇔" and before:
            yield before._replace(supposing=facts)
        supposed, before = supposed + facts * bool(parts[0]), this


def _counter(found: Chain, name: str) -> Term | None:
    """The subscript or the size that an induction is on."""
    if not name:
        return None
    fact = found.links[0].facts[0]
    choices = [
        x for x in (*fact.free, *inside(*fact.terms)) if (x in fact.free or x.op == "size") and x.args[0] == name
    ]
    if not choices or len(found.links) != 1:
        raise ValueError(f"an induction on {name} needs a display with one relation, in which {name} is a whole number")
    return choices[0]
