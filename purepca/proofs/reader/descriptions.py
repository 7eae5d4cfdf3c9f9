"""Noun phrases: what 'a symmetric n × n data matrix' or 'a unit eigenvector of A with eigenvalue λ' says."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Callable, NamedTuple

from .phrases import Scanner
from .properties import ADJECTIVES, RANKS, RELATIVES
from .tokens import Formula, Token, joined, texts
from .vocabulary import ARTICLE, LOGICAL, ROLE

FORMULA = r"[EMQR]\d+"
AND = "(?:, )?and|,"
COPULA = "is|are|be|to be|must be|will be|denotes?|stands? for|forms?|represents?|(?:hold|contain|store)s?(?= the| our)"
SUCH_THAT = (
    "(?:(?:be|is|are|to be) )?(?:such that|st|chosen (?:so|such) that|subject to|given by|defined (?:by|as)"
    "|(?:a|the|any) solution (?:of|to))|(?:that |which |to )?(?:satisf(?:y|ies|ying)|solv(?:es?|ing))|where|with"
)
FREE = rf"(?!(?:{LOGICAL}|{SUCH_THAT}|and|for|so|then|let|define|assume|suppose) )(?:[^\W\dA-Z][\w']*|\d+|'s|[EDS]\d+)"
COUNT = rf"E\d+(?= (?:{ROLE} )?(?:points|samples|observations|vectors|features|rows|columns|variables|numbers) )"
_RELATIVES = [pattern for pattern in RELATIVES if pattern not in ("rank", "columns", "rows")]
_SPACES = {  # what a noun says of the set that its subject is in
    r"(?:of (?:size|shape|dimensions?) )?(D\d+)": "\\R ^ { 1 }",
    r"(E\d+) by (E\d+)|matri\w+ with (E\d+) rows and (E\d+) columns": "\\R ^ { 1 × 2 }",
    r"matri\w+ of (?:order|size) (E\d+)": "\\R ^ { 1 × 1 }",
    r"(E\d+) (?:dimensional|vectors?)|of dimension (E\d+)": "\\R ^ { 1 }",
    r"(?:in|from|of|for) (S\d+)": "1",
    r"(?:natural numbers?|index|indices|number of (?:\w+ )?\w+s)": "\\N",
    r"whole numbers?": "\\N _ 0",
    r"integers?": "\\Z",
    r"real(?: valued)?(?= (?:measurement|observation|value|weight|coefficient|parameter|variable)s? )": "\\R",
    r"scalars?|numbers?(?! of)|reals|constants?(?! vec| matri)": "\\R",
}


class Unread(ValueError):
    """A sentence is not wholly in the grammar, so nothing in it is assumed."""


class Quality(NamedTuple):
    word: str  # a key of one of the tables of properties
    text: str = ""  # as it is written
    other: Clause | None = None  # the B of 'commutes with B'
    partner: Clause | None = None  # the eigenvalues that go with some eigenvectors, or the reverse


@dataclass
class Clause:
    verb: str  # let, define, assume, suppose, then; if or any in a condition; some for what is said to exist
    subjects: list[Formula] = field(default_factory=list)
    space: Formula = field(default_factory=list)
    qualities: list[Quality] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)  # phrases that may say something more of the subjects
    article: str = ""
    is_plural: bool = False  # whether the qualities surely belong to every subject
    is_general: bool = False  # whether it says 'arbitrary', which may free a name from earlier hypotheses
    is_named: bool = False  # whether unknown words lead into it, as they may only into a definition
    ranges: list[Formula] = field(default_factory=list)
    every: list[Formula] = field(default_factory=list)  # the x and the x ≠ 0 of 'for all x ≠ 0'


class Descriptions(Scanner):
    """Each rule takes what it can, and writes what that says into a clause."""

    def stuck(self) -> Unread:
        rest = self.text[self.at :].split()[:-1] or self.text.split()[:-1]
        return Unread(f"'{self.phrase.part(' '.join(rest[:8]))}{' …' * (len(rest) > 8)}'")

    def attempt(self, clause: Clause, rule: Callable[[Clause], object]) -> bool:
        """Apply a rule, or else leave all as it was."""
        start, trial = self.at, replace(clause, qualities=[*clause.qualities], unknown=[*clause.unknown])
        if rule(trial):
            vars(clause).update(vars(trial))
            return True
        self.at = start
        return False

    def description(self, clause: Clause) -> bool:
        clause.is_general |= bool(self.sees(r"any|(?:an? )?(?:arbitrary|general|generic)"))
        while found := self.take(f"{ARTICLE}|also"):
            clause.article = clause.article or found[0].strip()
        start, count = self.at, len(clause.qualities)
        known = "|".join([ROLE, *ADJECTIVES, *_SPACES])
        if clause.article and (found := self.take(rf"(?!(?:{known}) ){FREE}(?= (?:matrix|vector|constant) (?!of ))")):
            clause.unknown.append(found[0])  # 'a sparse matrix' is still a matrix, and has what it is said to have
        if found := self.take(r"(?:top|leading|largest|smallest|dominant|first|principal)(?= (?:\w+ )?eigen)"):
            clause.unknown.append(found[0])
        while not any(quality.other for quality in clause.qualities[count:]) and (
            self.attempt(clause, partial(self.relative, patterns=_RELATIVES))
            or self.attempt(clause, self.eigen)
            or self.word(clause, [*ADJECTIVES, *RANKS])
            or self.space(clause)
            or self.take(
                rf"(?!(?:row|column|entry|element|value) matri){ROLE}|(?:,|and)(?= (?:{'|'.join(ADJECTIVES)}) matri)"
            )
        ):
            pass
        if found := self.take(rf"{COUNT}(?: {ROLE})+(?= {FORMULA})"):
            clause.unknown.append(found[0])
        return self.at > start

    def word(self, clause: Clause, table: Iterable[str]) -> bool:
        for pattern in table:
            if found := self.take(pattern):
                clause.qualities.append(Quality(pattern, found[0]))
                return True
        return False

    def space(self, clause: Clause) -> bool:
        for pattern, spelling in _SPACES.items():
            if found := self.take(pattern):
                if "×" in texts(clause.space) and "D" in found[0]:
                    raise self.stuck()  # which shape is whose?
                clause.space = spelt(
                    spelling, *(self.phrase.formulas[tag] for tag in found.groups() if tag), line=self.phrase.line
                )
                return True
        return False

    def objects(self, clause: Clause, is_plural: bool) -> Clause | None:
        """The formulas after a word. One that starts a clause of its own is not among them."""
        more = rf"(?: (?:{AND}) E\d+(?! (?:{COPULA}|has|have|{ARTICLE}) ))*" if is_plural else ""
        found = self.take(rf"{FORMULA}{more}")
        clause.subjects = [joined(self.phrase.part(found[0]).tagged(), ",")] if found else []
        return clause if found else None

    def relative(self, clause: Clause, patterns: list[str]) -> bool:
        start = self.at
        for pattern in patterns:
            if self.take(pattern):
                self.skip("the|matrix|vectors?|samples")
                other = self.objects(Clause("if"), " to" in pattern or pattern in ("columns", "rows"))
                clause.qualities.append(Quality(pattern, self.text[start : self.at], other))
                return bool(other) and not self.sees(r"(?:, )?(?:with|and) (?:\w+ )*eigenvectors?")
        return False

    def eigen(self, clause: Clause) -> bool:
        """'eigenvectors of A with distinct eigenvalues a and b', or 'eigenvalue of A with unit eigenvector u'."""
        start, partner = self.at, Clause("if")
        self.word(clause, ADJECTIVES)
        kind = self.take("(eigenvector|eigenvalue)s? (?:of|for)(?: the matrix)?")
        matrix = kind and self.objects(Clause("if"), False)
        if not (kind and matrix and self.take("(?:, )?(?:with|for|corresponding to|associated with|belonging to)")):
            return False
        while self.take(f"{ARTICLE}|corresponding|associated|real") or self.word(partner, ADJECTIVES):
            pass
        noun = self.take("eigenvalues?" if kind[1] == "eigenvector" else "eigenvectors?")
        if not (noun and self.objects(partner, noun[0].endswith("s "))):
            return False
        clause.qualities.append(Quality(kind[1], self.text[start : self.at], matrix, partner))
        return True


def spelt(spelling: str, *formulas: Formula, line: int = 0) -> Formula:
    """Tokens, with the formulas in place of 1 and 2."""
    line = formulas[0][0].line if formulas else line
    return [t for text in spelling.split() for t in (formulas[int(text) - 1] if text in "12" else [Token(text, line)])]
