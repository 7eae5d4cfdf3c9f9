"""A derivation as a script: what is assumed, what is claimed, what is cited, and where theorems begin and end."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Union

from ..kernel.terms import Fact, Term
from . import prose
from .citations import Citation, cited
from .descriptions import Unread
from .displays import Chain, Conditions, Display
from .grammar import ASIDE
from .hypotheses import declared, salvage
from .markdown import INLINE, Markdown, Sentence, Span
from .names import Names, as_name
from .phrases import Phrase, Piece, worded
from .relations import Link
from .subjects import Remark
from .tokens import RELATIONS, Formula, ReadError, Token, nesting, on_line, split, texts, tokenized
from .vocabulary import LOGICAL, VERB, is_plain

LONGEST_SENTENCE = 3_000  # characters of prose, where it declares or holds a formula


class Assumption(NamedTuple):
    line: int
    facts: list[Fact]
    remarks: Sequence[Remark] = ()  # what the sentence says beside them
    is_example: bool = False  # then it is no hypothesis, and only guides the search for a witness


class Statement(NamedTuple):
    """What a theorem concludes. Its links are checked when the theorem ends."""

    line: int
    links: list[Link]
    obtained: list[Term]


class Heading(NamedTuple):
    line: int
    kind: str  # "Theorem", "Axiom" or "Mistake"; "" ends the one before
    name: str


Item = Union[Assumption, Chain, Statement, Citation, Heading, Remark]

_THEOREM = re.compile(r"(#+) +(Theorem|Lemma|Corollary|Axiom|Mistake) +`(\w+)`")
_OPENING = re.compile(
    rf"[*_]*(?:(?P<intro>[^,:{INLINE}]{{1,40}})[,:][*_]* +)??"
    r"(?:(?:and|now|next|also|further|furthermore|moreover|finally|first|here|throughout|we|will|let us|let['’]s) +)*"
    r"(?:(?P<firm>let(?! us| me|['’]s)|define|assume|suppose(?! (?:that )?(?:we|you) (?!have|are given|observe)))"
    r"|(?P<weak>consider|given|take|fix|set|put|write|choose|pick|denote))\b[*_]*",
    re.IGNORECASE,
)
_AFTER_RANGE = re.compile(rf"For (?:each |all |every |any )?{INLINE},? (?:we )?(let|define|assume)\b")
_IN_THEOREM = re.compile(r"[*_]*(Then|For example)\b[*_]*,?")
_LEADS_INTO = re.compile(r"\b(?:that|define|assume|by|as|and|with|where|be|satisf\w+)\W*$")
_WITHDRAWAL = re.compile(
    r"^\W*(?:(?:now|next|we|will|let us),? )*(?:(?:drop|remove|relax) (?:\w+ ){1,3}(?:assumption|hypothes)"
    r"|no longer (?:assume|require)|(?:let|assume|suppose) .*instead(?! of)|instead,? (?:let|assume|suppose))",
    re.IGNORECASE,
)
_LOOKS_BACK = re.compile(r"(?:This|That|Here|The last)\b")  # a display's reason may come after it
_GOES_ON = re.compile(rf"(?:$|{prose.CONSEQUENCE}|and|this|in th(?:is|at) case|\w+ing)\b(?!.*general)|$", re.IGNORECASE)
_SIZES = re.compile(  # the letters in ℝ^{n × d}, at the top of a sum, after dots, or in the exponents k, m and n
    r"[Rℝ]\}?\^(?:\{([^{}]*)\}|(\w))|\\sum_\{[^{}]*\}\^\{?(\w)|dots *, *(\w)\b"
    r"|(?<!e)\^\{?([kmn])\b|\$(\w *\\times *\w)\$"
)


def read(text: str) -> Iterator[Item]:
    """The items in order. Each must be dealt with before the next is read, since a citation may declare names."""
    return _Document(Markdown(text)).items()


class _Document:
    def __init__(self, markdown: Markdown) -> None:
        self.markdown = markdown
        sizes = re.sub(r"\\[a-z]+", "", " ".join(itertools.chain(*_SIZES.findall(markdown.text))))
        self.scopes = [(0, Names(frozenset(re.findall("[a-zA-Z]", sizes))))]  # each with the level of its heading
        self.induction = ""  # the letter that the next display is proved by
        self.imposed = 0  # the line of words such as 'set the gradient to zero', which make the next display a remark
        self.lingering: list[Remark] = []  # the last display's conditions, which may still be meant
        self.previous: Formula = []
        self.listing = ""  # the verb of 'Assume the following:', which goes for each item of the list

    @property
    def names(self) -> Names:
        return self.scopes[-1][1]

    def items(self) -> Iterator[Item]:
        sentences = list(self.markdown.sentences())
        for sentence, following in zip(sentences, [*sentences[1:], None]):
            with on_line(sentence.line):
                looks_back = following and _LOOKS_BACK.match(following.text) and not _OPENING.match(following.text)
                yield from self._heading(sentence)
                yield from self._sentence(sentence, following if looks_back else None)
        yield from self._close(0)

    def _close(self, level: int) -> Iterator[Heading]:
        while len(self.scopes) > 1 and self.scopes[-1][0] >= level:
            self.scopes.pop()
            yield Heading(0, "", "")

    def _heading(self, sentence: Sentence) -> Iterator[Heading]:
        if heading := re.match(r"#+(?= )", sentence.text):
            theorem, self.imposed = _THEOREM.match(sentence.text), 0
            yield from self._close(0 if theorem else len(heading[0]))
            if theorem:
                self.scopes.append((len(heading[0]), self.names.inner()))
                yield Heading(
                    sentence.line, theorem[2] if theorem[2] in ("Axiom", "Mistake") else "Theorem", theorem[3]
                )

    def _tokens(self, span: Span) -> Formula:
        return tokenized(span.latex, span.line, self.markdown.macros)

    def _phrase(self, sentence: Sentence, start: int, end: int, is_prose: bool = True) -> Phrase:
        """The words from `start` to `end`, with the formulas between. Those in prose need not be well formed."""
        pieces: list[Piece] = [sentence.words[start]]
        for span, words in zip(sentence.spans[start:end], sentence.words[start + 1 :]):
            try:
                pieces += [self._tokens(span), words]
            except ReadError:
                if not is_prose:
                    raise
                pieces += [[Token(text, span.line) for text in re.findall(r"\\?\w+|=", span.latex)], words]
        displays = [self._tokens(span) for span in sentence.spans[max(start - 1, 0) : end + 1] if span.is_display]
        line = sentence.spans[start - 1].line if start else sentence.line
        return worded(pieces, self.names, sentence.spans[start].line if start and start < end else line, displays)

    def _sentence(self, sentence: Sentence, afterthought: Sentence | None) -> Iterator[Item]:
        if len(sentence.text) > LONGEST_SENTENCE and (sentence.spans or _OPENING.match(sentence.text)):
            raise ValueError(f"a sentence may have at most {LONGEST_SENTENCE:,} characters")
        if self.names.assumed and _WITHDRAWAL.match(sentence.text):
            raise ValueError("words cannot withdraw a hypothesis: in their place, declare its names again with Let")
        if not _GOES_ON.match(sentence.words[0].strip()):
            self.lingering = []
        verb, words = self._verb(sentence)
        if verb:
            rest = sentence._replace(words=[words, *sentence.words[1:]])
            count = _belonging(rest)
            items = self._declaration(verb, rest, count)
            if items is not None:
                yield from items
                sentence = rest._replace(words=["", *rest.words[count + 1 :]], spans=rest.spans[count:])
        elif re.match(r"By induction (?:on|over) $", words) and sentence.spans:
            self.induction = self._tokens(sentence.spans[0])[0].text
        elif found := cited(sentence, self.markdown.macros, self.names):
            yield found[0]
            sentence = found[1]
        yield from self._steps(sentence, afterthought)

    def _verb(self, sentence: Sentence) -> tuple[str, str]:
        """What kind of sentence this is, if it declares, and its first words without the verb."""
        words, listing, self.listing = sentence.words[0], self.listing if sentence.is_item else "", ""
        if len(self.scopes) > 1 and (found := _IN_THEOREM.match(words)):
            return found[1].lower(), words[found.end() :]
        if found := _AFTER_RANGE.match(sentence.text):
            return found[1], words
        found = _OPENING.match(words)
        if not found or re.search(rf"\b(?!without loss){LOGICAL}\b", (found["intro"] or "").lower()):
            self.listing = listing
            return listing if sentence.spans else "", words
        verb = (found["firm"] or "").lower()
        self.listing = verb if sentence.text.rstrip(" *_").endswith(":") else listing
        return (verb or "take", words[found.end() :]) if verb or self._brings_in(sentence) else ("", words)

    def _brings_in(self, sentence: Sentence) -> bool:
        """Whether 'Take' or 'Consider' declares. 'Take a = b' and 'Set the gradient to zero' may last for one step."""
        if not sentence.spans or sentence.spans[0].is_display:
            return False
        formula = next(iter(self._phrase(sentence, 0, 1).tagged()), [])
        left = split(formula, ",", "∈", *RELATIONS)[0]
        name = as_name(left[: [*texts(left), "("].index("(")]) or as_name(left)
        is_new = name and not self.names.knows(name.spelt) and not self.names.knows(name.stem)
        return bool(is_new or "∈" in texts(formula) or re.search(r"\bto be\b", sentence.text))

    def _declaration(self, verb: str, sentence: Sentence, count: int) -> list[Item] | None:
        """None if the sentence turns out to be prose."""
        phrase, names = self._phrase(sentence, 0, count, is_prose=False), self.names
        if verb in ("then", "for example"):
            return [self._conclusion(verb, phrase)] if count else None
        for formula in phrase.tagged():
            if sum(map(nesting, formula)):
                raise ReadError(formula[0].line, "cannot read this formula, whose brackets do not match")
        try:
            found, asides = declared(phrase, "suppose" if verb == "take" else verb, names)
        except ValueError as error:
            if verb == "take" and not phrase.tagged("M"):
                return None
            if not isinstance(error, Unread):
                raise
            if any(span.is_display for span in sentence.spans[:count]):
                raise ValueError(f"cannot read {error}, so it is not clear whether the display is assumed") from None
            return self._unread(verb, phrase, str(error))
        remarks = [remark for aside in asides for remark in prose.remarks(aside, names)]
        return [Assumption(phrase.line, found.facts, found.remarks), *remarks]

    def _unread(self, verb: str, phrase: Phrase, words: str) -> list[Item]:
        """Nothing is assumed, and all that the sentence may speak of is in doubt."""
        salvage(phrase, verb, self.names, f"cannot read {words} on line {phrase.line}")
        doubted = self.names.mentioned(*phrase.tagged())
        if all(x.op == "size" for x in doubted) and is_plain(phrase.text):
            return []
        if not doubted and verb in ("assume", "suppose"):
            doubted = self.names.everything()
        return [Assumption(phrase.line, [], [Remark(phrase.line, (), doubted, words)])]

    def _conclusion(self, verb: str, phrase: Phrase) -> Item:
        try:
            found, _ = declared(phrase, "then", self.names.inner())
        except Unread as error:
            raise ValueError(f"cannot read {error}") from None
        if verb == "for example":
            return Assumption(phrase.line, found.facts, is_example=True)
        if found.remarks:
            raise ValueError(f"cannot read {found.remarks[0].words or 'what is said of which'} in a conclusion")
        return Statement(phrase.line, [Link(phrase.line, (fact,)) for fact in found.facts], found.variables)

    def _steps(self, sentence: Sentence, afterthought: Sentence | None) -> Iterator[Item]:
        """Each display, after the remarks in the words on both sides of it."""
        cuts = [k for k, span in enumerate(sentence.spans) if span.is_display]
        bounds = list(zip([0, *(k + 1 for k in cuts)], [*cuts, len(sentence.spans)]))
        before, conditions = self._phrase(sentence, *bounds[0]), Conditions(self.names.inner())
        for k, (start, end) in zip(cuts, bounds[1:]):
            after = self._phrase(sentence, start, end)
            if before.text.strip(" ,") != "and":
                conditions = Conditions(self.names.inner(), remarks=self.lingering)
            conditions = conditions.inner()
            self.imposed = before.line if prose.imposes(before) else self.imposed
            words = [conditions.find(before)]
            if k == cuts[-1] or not re.search(r"\bthen ", after.text):
                words, after = [*words, conditions.find(after)], after.part("and " * after.text.endswith("and "))
            if k == cuts[-1] and afterthought and not any(span.is_display for span in afterthought.spans):
                words.append(self._phrase(afterthought, 0, len(afterthought.spans)))
            with on_line(sentence.spans[k].line):
                yield from self._display(sentence.spans[k], conditions, words)
            before = after
        if not cuts:
            self.imposed = before.line if prose.imposes(before) else self.imposed
            yield from prose.remarks(before, self.names)

    def _display(self, span: Span, conditions: Conditions, words: list[Phrase]) -> Iterator[Item]:
        display = Display(tokens := self._tokens(span), conditions, self.previous)
        words = [*words, *display.reasons]
        for table in "meanings", "functions":  # what 'where' brings in stays
            vars(self.names)[table] = {**vars(conditions.names)[table], **vars(self.names)[table]}
        for phrase in words:
            yield from prose.remarks(phrase, self.names)
        chains = list(display.chains(self.induction))
        is_not_always = "≠" in texts(tokens) and any("in general " in phrase.text for phrase in words)
        for each in chains:
            if self.imposed or is_not_always or any(map(prose.imposes, words)):
                yield Remark(self.imposed or span.line, each.links[-1].facts)
            yield each
        self.lingering = conditions.as_remarks(span.line) if chains else []
        self.previous, self.induction, self.imposed = display.previous, "", 0


def _belonging(sentence: Sentence) -> int:
    """How many of a declaring sentence's formulas belong to it. A display does only if the words lead into it."""
    for k, span in enumerate(sentence.spans):
        since_verb = re.split(rf"\b{VERB}\b", " ".join(sentence.words[1 : k + 1]))[-1]
        is_step = re.search(rf"\b{ASIDE}\b", since_verb) or not _LEADS_INTO.search(sentence.words[k])
        if span.is_display and k and is_step:
            return k
    return len(sentence.spans)
