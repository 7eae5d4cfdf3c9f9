"""The English of hypotheses. A sentence is parsed to its last word, or not at all.

sentence     (clause | range) (joiner (clause | range) | aside)*
clause       [description] formula ((, | and) formula)* predicate*
predicate    [is | be] description | (has | with) possession | an unknown phrase
description  articles, then properties, sizes and roles: 'a symmetric n × n data matrix'
range        for i = 1, …, n | for all x ≠ 0
joiner       , | and | with | where | such that | and assume
aside        so … | which … | that is …

An unknown phrase and an aside assert nothing, and are handed on as what may constrain their subject. They never hold
a word such as *not*, *or* or *if*, so what is asserted beside them stands as it is written.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Callable, NamedTuple

from .phrases import FOR, Phrase, Scanner
from .properties import ADJECTIVES, POSSESSIONS, RANKS, RELATIVES
from .tokens import Formula, Token, joined, texts
from .vocabulary import ARTICLE, IDLE, LOGICAL, ROLE, VERB

_FORMULA = r"[EMQR]\d+"
_AND = "(?:, )?and|,"
_COPULA = (
    "is|are|be|to be|must be|will be|denotes?|stands? for|forms?|represents?|(?:hold|contain|store)s?(?= the| our)"
)
_SUCH_THAT = (
    "(?:(?:be|is|are|to be) )?(?:such that|st|chosen (?:so|such) that|subject to|given by|defined (?:by|as)"
    "|(?:a|the|any) solution (?:of|to))|(?:that |which |to )?(?:satisf(?:y|ies|ying)|solv(?:es?|ing))|where|with"
)
_FREE = (
    rf"(?!(?:{LOGICAL}|{_SUCH_THAT}|and|for|so|then|let|define|assume|suppose) )(?:[^\W\dA-Z][\w']*|\d+|'s|[EDS]\d+)"
)
_NAMING = rf"(?:{_FREE}|given by|defined (?:by|as)|:)(?: (?:{_FREE}|given by|defined (?:by|as)|:))*(?= Q\d)"
_BOUNDARY = rf"[.,;:()]|and|that|whose|holds?|so|then|{FOR}|{_SUCH_THAT}|{IDLE}"
ASIDE = (
    r"(?:[,;:] )?(?:and )?(?:so|then|hence|thus|therefore|consequently|ie|eg|that is|in other words|which|meaning"
    r"|since|because|as in|it|this|we|show|prove|check|verify|deduce|conclude|note|recall|observe|compute|expand)"
)
_COUNT = rf"E\d+(?= (?:{ROLE} )?(?:points|samples|observations|vectors|features|rows|columns|variables|numbers) )"
_RELATIVES = [pattern for pattern in RELATIVES if pattern not in ("rank", "columns", "rows")]
_COMPLEMENT = rf"[,(] (?:{ARTICLE}|one|{_COUNT})|(?:[,(] )?(?:with|whose|of|containing)|and {_COUNT}"
_UNKNOWN_AFTER = {  # how else an unknown phrase may open: after a name, a relation, an equation, or a predicate
    "E": f"{_COPULA}|has|have|commutes|{ARTICLE}",
    "R": f"(?:be|to be|denotes?|as|for) {ARTICLE}",
    "Q": f"(?:be|to be|denotes?|as|for) {ARTICLE}|the",
    "": rf"and(?! {_FORMULA}| {ARTICLE} | we | that | {VERB} )",
}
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
    is_named: bool = False  # whether unknown words lead into it, as they may only into a definition
    ranges: list[Formula] = field(default_factory=list)
    every: list[Formula] = field(default_factory=list)  # the x and the x ≠ 0 of 'for all x ≠ 0'


def parse(phrase: Phrase, verb: str) -> tuple[list[Clause], list[Phrase]]:
    """The clauses and the asides."""
    parser = _Parser(phrase, verb)
    parser.sentence()
    return parser.clauses, parser.asides


class _Parser(Scanner):
    def __init__(self, phrase: Phrase, verb: str) -> None:
        super().__init__(phrase)
        self.verb, self.formulas = verb, phrase.formulas
        self.clauses: list[Clause] = []
        self.asides: list[Phrase] = []
        self.leading: list[Formula] = []  # ranges that stand before what they govern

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

    def sentence(self) -> None:
        while True:
            self.skip(rf"that|:|{IDLE}(?: ,)?|(?:we|you) (?:have|are given|observe)")
            self.take(rf"(?:{FOR})(?= M\d+ (?:, )?(?:we )?define )")  # 'For x ∈ ℝⁿ, define f(x)' only declares x
            if self.take("there (?:is|are|exists?)|for some" + "|some" * (self.verb == "some")):
                self.verb = "some"
            if not self.range():
                self.clause()
            self.skip(rf"(?:, )?{IDLE}|holds?|\)")
            while self.aside():
                pass
            if self.sees(r"(?:(?:, )?and consider )?\."):
                return
            self.joiner()

    def joiner(self) -> None:
        start = self.at
        self.skip(rf"[,;(]|and|{IDLE}|we(?= {VERB})")
        if self.take(_SUCH_THAT):
            self.verb = "suppose" if self.verb in ("let", "define", "some") else self.verb
        elif self.verb != "then" and (found := self.take(VERB)):
            self.verb = found[0].strip() if found[0].strip() in ("let", "define", "assume") else "suppose"
        elif self.at == start and not self.sees(rf"{FOR}|G\d+"):
            raise self.stuck()

    def aside(self) -> bool:
        rest = rf"(?! {VERB} | we {VERB} )(?: (?!{LOGICAL} |(?:and |; )(?:we )?{VERB} )[^\s.]+)*"
        found = self.take(rf"\( ({ASIDE}(?: (?!{LOGICAL} )[^\s()]+)*) \)") or self.take(
            rf"(?!(?:, )?(?:which satisf|so long))({ASIDE}{rest})(?= \. | (?:and|;) (?:we )?{VERB} )"
        )
        if found:
            subject = re.findall(_FORMULA, self.text[: found.start()])[-1:]
            self.asides.append(
                self.phrase.part(re.sub(r"^\W*which(?= is| are| has)", "".join(subject), found[1]) + " ")
            )
        return bool(found)

    def range(self) -> bool:
        """It governs the clauses since the last range or, if it comes first, all of them."""
        governed = [clause for clause in self.clauses if not clause.ranges and not clause.every]
        if found := self.take(rf"(?:(?:{FOR}) )?G\d+(?: (?:{_AND}|with|such that)(?: (?:{FOR}))? G\d+)*"):
            for ranges in [clause.ranges for clause in governed] if self.clauses else [self.leading]:
                ranges += self.phrase.part(found[0]).tagged()
            return bool(governed) or not self.clauses
        pattern = rf"for(?: all| each| every| any)?( non ?zero)?(?: vectors?)? {_FORMULA}(?: (?:,|with) R\d+)?"
        if governed and (found := self.take(pattern)):
            every = self.phrase.part(found[0]).tagged()
            governed[-1].every = every + [_spelt("1 ≠ 0", every[0][:1])] * bool(found[1])
            return True
        return False

    def clause(self) -> None:
        clause, start = Clause(self.verb, ranges=list(self.leading)), self.at
        if self.sees("it") and len(self.clauses) == 1 and (tag := re.findall(r"M\d+", self.text[:start])):
            self.formulas[it := f"E{len(self.formulas)}"] = self.formulas[tag[0]][
                : texts(self.formulas[tag[0]]).index("∈")
            ]
            self.text = self.text[:start] + it + self.text[start + len("it") :]
        if not self.attempt(clause, self.lead):
            if not (naming := self.take(_NAMING)):
                raise self.stuck()
            clause.unknown, clause.is_named, clause.article = [naming[0]], True, "the"
        tags = self.subjects(clause, self.at > start)
        if found := self.take(r"[(,] G\d+ [),](?= (?:be|are|have) )"):
            clause.ranges += self.phrase.part(found[0]).tagged()
        first = self.at
        for rule in self.predicate, self.unknown:
            while self.attempt(clause, partial(rule, kind=tags[-1][0] * (self.at == first))):
                pass
        is_idle = tags[-1][0] == "E" and self.at == first and not (clause.qualities or clause.space)
        if is_idle and not self.sees(rf"(?:, )?(?:{_SUCH_THAT})") and self.verb not in ("if", "any", "some"):
            raise self.stuck()
        self.share(clause, tags, self.text[start:first], self.text[first : self.at])

    def lead(self, clause: Clause) -> bool:
        """Words before a formula: 'a unit vector u'."""
        self.description(clause)
        return bool(self.sees(_FORMULA)) and not self.sees(rf"E\d+ {_NAMING}")

    def subjects(self, clause: Clause, has_lead: bool) -> list[str]:
        """Formulas of one kind, or names that share the set after them."""
        tags = [self.text[self.at : self.text.index(" ", self.at)]]
        self.take(_FORMULA)
        while not (has_lead and (tags[-1][0] != "E" or clause.article in ("a", "an"))):
            kinds = {"E": "EM", "M": "M", "R": "R", "Q": "$"}[tags[-1][0]]
            if not (found := self.take(rf"(?:{_AND}) ([{kinds}]\d+)")):
                break
            tags.append(found[1])
        return tags

    def share(self, clause: Clause, tags: list[str], listing: str, predicates: str) -> None:
        """'x ∈ ℝⁿ and y ∈ ℝⁿ be unit vectors' speaks of both, and '… be a unit vector' of y alone."""
        formulas, waiting = list[Formula](), list[Formula]()
        for tag in tags:
            waiting.append(self.formulas[tag])
            if tag[0] != "E" or tag == tags[-1]:
                formulas, waiting = [*formulas, joined(waiting, ",")], []
        if re.match(r"(?:(?:be|to be|denote) )?(?:an? |the (?!(?:\w+ )*\w+s ))|is |has |denotes ", predicates):
            self.clauses += [Clause(clause.verb, [each], ranges=list(self.leading)) for each in formulas[:-1]]
            formulas = formulas[-1:]
        clause.subjects = formulas
        clause.is_plural = bool(re.match(f"{_COPULA}|have", predicates)) and (len(tags) > 2 or ", and" not in listing)
        self.clauses.append(clause)

    def predicate(self, clause: Clause, kind: str) -> bool:
        """`kind` is that of the formula just before, if this is its first predicate."""
        link = self.take(r"[,(]|that" if kind else r"(?:, )?and|[,(]|that")
        if (link or self.sees("with")) and self.sees_clause():
            return False
        if self.take(r"(?:to )?have|has|having|with|of"):
            is_read = self.word(clause, POSSESSIONS) or self.relative(clause, ["rank", "columns", "rows"])
        elif link and not kind and self.word(clause, POSSESSIONS):
            is_read = True
        else:
            is_read = bool(
                self.take(_COPULA) or link or kind not in ("Q", "R") or self.sees("an?")
            ) and self.description(clause)
        has_complement = self.text.endswith(("matrix ", "vector "), 0, self.at) and self.sees("of|containing")
        return is_read and bool(self.take(r"\)") or self.sees(_BOUNDARY) or has_complement)

    def sees_clause(self) -> bool:
        start = self.at
        self.take("with")
        self.description(Clause(""))
        found = (
            self.sees(_FORMULA) and not self.sees(_COUNT) and not self.text.endswith(("columns ", "rows "), 0, self.at)
        )
        self.at = start
        return bool(found)

    def unknown(self, clause: Clause, kind: str) -> bool:
        """A phrase that is about the subject, though it is not known what it says."""
        start, opening = self.at, _UNKNOWN_AFTER.get(kind, _UNKNOWN_AFTER["E"])
        if (self.take(rf"{_AND}|\(") or self.sees("with")) and self.sees_clause():
            return False
        self.at = start
        words = rf"{_FREE}(?: (?:{_FREE}|with(?= [a-z]+ )|and(?= (?:its|their|[a-z]+ing) )))*"
        if not (self.take(f"{opening}|{_COMPLEMENT}") and self.take(words) and self.sees(_BOUNDARY)):
            return False
        text = self.text[start : self.at]
        if self.sees("with") and not re.search(rf"\b{ARTICLE} ", text):
            return False  # 'is incompatible with a > 0'
        self.take(r"\)")
        clause.unknown.append(text)
        clause.article = clause.article or ("the" if re.match(r"(?:\S+ ){0,2}(?:the|its|their) ", text) else "a")
        if size := re.search(r"(D\d+)|in (S\d+)", text.split(" of ")[0]):
            clause.space = clause.space or _spelt("\\R ^ { 1 }" if size[1] else "1", self.formulas[size[1] or size[2]])
        return True

    def description(self, clause: Clause) -> bool:
        while found := self.take(f"{ARTICLE}|also"):
            clause.article = clause.article or found[0].strip()
        start, count = self.at, len(clause.qualities)
        known = "|".join([ROLE, *ADJECTIVES, *_SPACES])
        if clause.article and (found := self.take(rf"(?!(?:{known}) ){_FREE}(?= (?:matrix|vector|constant) (?!of ))")):
            clause.unknown.append(found[0])  # 'a sparse matrix' is still a matrix, and has what it is said to have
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
        if found := self.take(rf"{_COUNT}(?: {ROLE})+(?= {_FORMULA})"):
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
                clause.space = _spelt(
                    spelling, *(self.formulas[tag] for tag in found.groups() if tag), line=self.phrase.line
                )
                return True
        return False

    def objects(self, clause: Clause, is_plural: bool) -> Clause | None:
        """The formulas after a word. One that starts a clause of its own is not among them."""
        more = rf"(?: (?:{_AND}) E\d+(?! (?:{_COPULA}|has|have|{ARTICLE}) ))*" if is_plural else ""
        found = self.take(rf"{_FORMULA}{more}")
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
        if superlative := self.take("top|leading|largest|smallest|dominant|first|principal"):
            clause.unknown.append(superlative[0])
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


def _spelt(spelling: str, *formulas: Formula, line: int = 0) -> Formula:
    """Tokens, with the formulas in place of 1 and 2."""
    line = formulas[0][0].line if formulas else line
    return [t for text in spelling.split() for t in (formulas[int(text) - 1] if text in "12" else [Token(text, line)])]
