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
from functools import partial

from .descriptions import AND, COPULA, COUNT, FORMULA, FREE, SUCH_THAT, Clause, Descriptions, spelt
from .phrases import FOR, Phrase
from .properties import POSSESSIONS
from .tokens import Formula, joined, split
from .vocabulary import ARTICLE, IDLE, LOGICAL, VERB

_NAMING = rf"(?:{FREE}|given by|defined (?:by|as)|:)(?: (?:{FREE}|given by|defined (?:by|as)|:))*(?= Q\d)"
_BOUNDARY = rf"[.,;:()]|and|that|whose|holds?|respectively|so|then|{FOR}|{SUCH_THAT}|{IDLE}"
ASIDE = (
    r"(?:[,;:] )?(?:and )?(?:so|then|hence|thus|therefore|consequently|ie|eg|that is|in other words|which|meaning"
    r"|since|because|as in|it|this|we|show|prove|check|verify|deduce|conclude|note|recall|observe|compute|expand)"
)
_COMPLEMENT = rf"[,(] (?:{ARTICLE}|one|{COUNT})|(?:[,(] )?(?:with|whose|of|containing)|and {COUNT}"
_UNKNOWN_AFTER = {  # how else an unknown phrase may open: after a name, a relation, an equation, or a predicate
    "E": f"{COPULA}|has|have|commutes|{ARTICLE}",
    "R": f"(?:be|to be|denotes?|as|for) {ARTICLE}",
    "Q": f"(?:be|to be|denotes?|as|for) {ARTICLE}|the",
    "": rf"and(?! {FORMULA}| {ARTICLE} | we | that | {VERB} )",
}


def parse(phrase: Phrase, verb: str) -> tuple[list[Clause], list[Phrase]]:
    """The clauses and the asides."""
    parser = _SentenceParser(phrase, verb)
    parser.sentence()
    return parser.clauses, parser.asides


class _SentenceParser(Descriptions):
    def __init__(self, phrase: Phrase, verb: str) -> None:
        super().__init__(phrase)
        self.verb, self.formulas = verb, phrase.formulas
        self.clauses: list[Clause] = []
        self.asides: list[Phrase] = []
        self.leading: list[Formula] = []  # ranges that stand before what they govern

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
        if self.take(SUCH_THAT):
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
            subject = re.findall(FORMULA, self.text[: found.start()])[-1:]
            self.asides.append(
                self.phrase.part(re.sub(r"^\W*which(?= is| are| has)", "".join(subject), found[1]) + " ")
            )
        return bool(found)

    def range(self) -> bool:
        """It governs the clauses since the last range or, if it comes first, all of them."""
        governed = [clause for clause in self.clauses if not clause.ranges and not clause.every]
        if found := self.take(rf"(?:(?:{FOR}) )?G\d+(?: (?:{AND}|with|such that)(?: (?:{FOR}))? G\d+)*"):
            for ranges in [clause.ranges for clause in governed] if self.clauses else [self.leading]:
                ranges += self.phrase.part(found[0]).tagged()
            return bool(governed) or not self.clauses
        pattern = rf"for(?: all| each| every| any)?( non ?zero)?(?: vectors?)? {FORMULA}(?: (?:,|with) R\d+)?"
        if governed and (found := self.take(pattern)):
            every = self.phrase.part(found[0]).tagged()
            governed[-1].every = every + [spelt("1 ≠ 0", every[0][:1])] * bool(found[1])
            return True
        return False

    def clause(self) -> None:
        clause, start = Clause(self.verb, ranges=list(self.leading)), self.at
        if self.sees("it") and len(self.clauses) == 1 and (tag := re.findall(r"M\d+", self.text[:start])):
            it = f"E{len(self.formulas)}"
            self.formulas[it] = split(self.formulas[tag[0]], "∈")[0]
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
        if all(quality.partner for quality in clause.qualities[-1:]):  # 'symmetric and diagonal, respectively' is not
            self.take("(?:, )?respectively")
        is_idle = tags[-1][0] == "E" and self.at == first and not (clause.qualities or clause.space)
        if is_idle and not self.sees(rf"(?:, )?(?:{SUCH_THAT})") and self.verb not in ("if", "any", "some"):
            raise self.stuck()
        self.share(clause, tags, self.text[start:first], self.text[first : self.at])

    def lead(self, clause: Clause) -> bool:
        """Words before a formula: 'a unit vector u'."""
        self.description(clause)
        return bool(self.sees(FORMULA)) and not self.sees(rf"E\d+ {_NAMING}")

    def subjects(self, clause: Clause, has_lead: bool) -> list[str]:
        """Formulas of one kind, or names that share the set after them."""
        tags = [self.text[self.at : self.text.index(" ", self.at)]]
        self.take(FORMULA)
        while not (has_lead and (tags[-1][0] != "E" or clause.article in ("a", "an"))):
            kinds = {"E": "EM", "M": "M", "R": "R", "Q": "$"}[tags[-1][0]]
            if not (found := self.take(rf"(?:{AND}) ([{kinds}]\d+)")):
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
        clause.is_plural = bool(re.match(f"{COPULA}|have", predicates)) and (len(tags) > 2 or ", and" not in listing)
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
                self.take(COPULA) or link or kind not in ("Q", "R") or self.sees("an?")
            ) and self.description(clause)
        has_complement = self.text.endswith(("matrix ", "vector "), 0, self.at) and self.sees("of|containing")
        return is_read and bool(self.take(r"\)") or self.sees(_BOUNDARY) or has_complement)

    def sees_clause(self) -> bool:
        start = self.at
        self.take("with")
        self.description(Clause(""))
        found = (
            self.sees(FORMULA) and not self.sees(COUNT) and not self.text.endswith(("columns ", "rows "), 0, self.at)
        )
        self.at = start
        return bool(found)

    def unknown(self, clause: Clause, kind: str) -> bool:
        """A phrase that is about the subject, though it is not known what it says."""
        start, opening = self.at, _UNKNOWN_AFTER.get(kind, _UNKNOWN_AFTER["E"])
        if (self.take(rf"{AND}|\(") or self.sees("with")) and self.sees_clause():
            return False
        self.at = start
        words = rf"{FREE}(?: (?:{FREE}|with(?= [a-z]+ )|and(?= (?:its|their|[a-z]+ing) )))*"
        if not (self.take(f"{opening}|{_COMPLEMENT}") and self.take(words) and self.sees(_BOUNDARY)):
            return False
        text = self.text[start : self.at]
        if self.sees("with") and not re.search(rf"\b{ARTICLE} ", text):
            return False  # 'is incompatible with a > 0'
        self.take(r"\)")
        clause.unknown.append(text)
        clause.article = clause.article or ("the" if re.match(r"(?:\S+ ){0,2}(?:the|its|their) ", text) else "a")
        if size := re.search(r"(D\d+)|in (S\d+)", text.split(" of ")[0]):
            clause.space = clause.space or spelt("\\R ^ { 1 }" if size[1] else "1", self.formulas[size[1] or size[2]])
        return True
