"""A Markdown file as a script: what is assumed, what is claimed, what is cited, and where theorems begin and end."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Union

from ..kernel.terms import ONE, Fact, Term, inside
from .formulas import Formulas
from .names import Names
from .relations import QUANTIFIER, SYMBOLS, Link, chain, quantified
from .sentences import Piece, Sentence
from .tokens import ReadError, Token, split, texts, tokenized

LONGEST = 1_000_000  # characters in a file


class Assumption(NamedTuple):
    line: int
    facts: list[Fact]
    unread: list[str]
    is_example: bool = False  # then it is no hypothesis, and only guides the search for a witness


class Chain(NamedTuple):
    links: list[Link]
    together: Fact | None  # from the first side to the last
    supposing: Sequence[Fact] = ()  # what stands before a ⇒
    induction: Term | None = None


class Statement(NamedTuple):
    """What a theorem concludes. Its links are checked when the theorem ends."""

    links: list[Link]
    obtained: list[Term]


class Citation(NamedTuple):
    line: int
    name: str
    values: dict[str, list[Token]]
    names: Names  # the checker adds to these what the theorem obtains


class Heading(NamedTuple):
    line: int
    kind: str  # "Theorem", "Axiom" or "Mistake"; "" ends the one before
    name: str


Item = Union[Assumption, Chain, Statement, Citation, Heading]

_HIDDEN = re.compile(
    r"\A---\n.*?\n---\n|<!--.*?-->|^[ >]*(```+|~~~+)(?!math\b)[^\n]*\n.*?(^[ >]*\1[^\n]*$|\Z)"
    r"|^[ >]*```math\b.*?^[ >]*```",
    re.DOTALL | re.MULTILINE,
)
_SPAN = re.compile(  # displays are the groups a to d, and formulas in a line e to g
    r"\$\$(?P<a>.*?)\$\$|\\\[(?P<b>.*?)\\\]|```math(?P<c>.*?)```"
    r"|(?P<d>\\begin\{(?P<layout>(?:align|alignat|equation|gather|eqnarray|multline)\*?)\}.*?\\end\{(?P=layout)\})"
    r"|\$`(?P<e>.*?)`\$|\\\((?P<f>.*?)\\\)|(?P<open>\$\$)|\\\$|`[^`\n]*`|\$\d[\d,.]*(?= [a-z]{2}|[.,] )"
    r"|\$(?P<g>(?:[^$\n\\]|\\.|\n(?![ \t]*\n))+?)\$(?!\d)",
    re.DOTALL,
)
_MACRO = re.compile(
    r"\\(?:(?:re)?newcommand|def|(DeclareMathOperator))\*?\s*\{?(\\[a-zA-Z]+)\}?(?:\[(\d)\])?\s*"
    r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
)
_THEOREM = re.compile(r"(#+) +(Theorem|Lemma|Corollary|Axiom|Mistake) +`(\w+)`")
_MARK = "\0"  # stands in the prose for a formula
_VERB = "Let|Define|Assume|Then|For example|By"
_BREAK = re.compile(
    r"(?<!\bi\.e)(?<!\be\.g)[.!?][*_)]*(?=\s|$)|\n[ >]*(?=\n|[-*+] |\d+[.)] |#)"
    rf"|(?<![*_\w])(?=[*_]*(?:{_VERB})\b)"  # in the middle of a sentence, these would have no capital
)


def _blank(found: re.Match[str]) -> str:
    return found[0] if re.match(r"[ >]*```math", found[0]) else "\n" * found[0].count("\n")


class _Reader:
    def __init__(self, text: str) -> None:
        self.macros: dict[str, tuple[int, str]] = {}
        text = _MACRO.sub(self._macro, _HIDDEN.sub(_blank, text))
        sized = re.findall(r"R\}?\^(?:\{([^{}]*)\}|(\w))|\\sum_\{[^{}]*\}\^\{?(\w)|dots *, *(\w)\b", text)
        self.scopes = [
            (0, Names(frozenset(re.findall(r"[a-zA-Z]", re.sub(r"\\[a-z]+", "", "".join(map("".join, sized)) + " ")))))
        ]
        self.formulas: list[tuple[str, int, bool]] = []  # its LaTeX, its line, and whether it is displayed
        self.tied: list[tuple[Term, Term]] = []
        self.induction: list[Token] | None = None
        self.previous: list[Token] = []
        self.text, self.seen, self.line = text, 0, 1
        self.prose = _SPAN.sub(self._formula, text)

    def _macro(self, found: re.Match[str]) -> str:
        self.macros[found[2]] = int(found[3] or 0), rf"\operatorname{{{found[4]}}}" if found[1] else found[4]
        return "\n" * found[0].count("\n")

    def _formula(self, found: re.Match[str]) -> str:
        self.line += self.text.count("\n", self.seen, found.start())
        self.seen = found.start()
        if found["open"]:
            raise ReadError(self.line, "this $$ is never closed")
        for group in "abcdefg":
            if found[group] is not None:
                latex = re.sub(r"(?m)^[ \t]*>", "", found[group]) if "\n>" in found[group] else found[group]
                self.formulas.append((latex, self.line, group < "e"))
                return _MARK + ("." if re.search(r"(?<!\.)\.\s*(\\end\{\w+\*?\}\s*)?$", latex) else "")
        return found[0]

    @property
    def names(self) -> Names:
        return self.scopes[-1][1]

    def items(self) -> Iterator[Item]:
        formulas, unfinished = iter(self.formulas), ""
        for sentence in filter(str.strip, _BREAK.split(re.sub(r"(?m)^(#+ .*)$", r"\1\n", self.prose))):
            sentence = re.sub(r"\A[\s>]*([-*+] |\d+[.)] )?\s*", "", sentence)
            if unfinished and sentence.startswith(_MARK):  # "Assume that", a blank line, and then a display
                sentence = f"{unfinished} {sentence}"
            verb = re.match(rf"[*_]*({_VERB})\b[*_]*(?!'s|’s| us\b| me\b)", sentence)
            unfinished = (
                sentence
                if verb
                and verb[1] in ("Let", "Define", "Assume")
                and re.search(r"(\b(that|by|as|and|Let|Define|Assume)|:)\s*$", sentence)
                else ""
            )
            if unfinished and _MARK not in sentence:
                continue
            unfinished = unfinished and verb[0] if verb else ""
            own = [next(formulas) for _ in range(sentence.count(_MARK))]
            try:
                yield from self._sentence(sentence, verb, own)
            except ReadError:
                raise
            except ValueError as error:
                raise ReadError(own[0][1] if own else self._line_of(sentence), str(error)) from None
            except RecursionError:
                raise ReadError(own[0][1], "this formula is too long, or nested too deeply") from None
        yield from self._close(0)

    def _line_of(self, sentence: str) -> int:
        return self.text.count("\n", 0, max(self.text.find(sentence.split(_MARK)[0]), 0)) + 1

    def _close(self, level: int) -> Iterator[Heading]:
        while len(self.scopes) > 1 and self.scopes[-1][0] >= level:
            self.scopes.pop()
            yield Heading(0, "", "")

    def _sentence(
        self, sentence: str, verb: re.Match[str] | None, formulas: list[tuple[str, int, bool]]
    ) -> Iterator[Item]:
        if heading := re.match(r"#+(?= )", sentence):
            theorem = _THEOREM.match(sentence)
            yield from self._close(0 if theorem else len(heading[0]))
            if theorem:
                self.scopes.append((len(heading[0]), self.names.inner()))
                yield Heading(
                    self._line_of(theorem[0]),
                    theorem[2] if theorem[2] in ("Axiom", "Mistake") else "Theorem",
                    theorem[3],
                )
        kind = verb[1] if verb and (verb[1] not in ("Then", "For example") or len(self.scopes) > 1) else ""
        words = sentence[verb.end() if verb else 0 :].split(_MARK)
        if kind not in ("", "By") and (formulas or kind == "Assume"):
            count = _declaring(kind, words, [displayed for _, _, displayed in formulas])
            pieces: list[Piece] = [words[0]]
            for (latex, line, _), after in zip(formulas[:count], words[1:]):
                pieces += [*self._pieces(tokenized(latex, line, self.macros)), after]
            line = formulas[0][1] if formulas else self._line_of(sentence)
            if count or kind == "Assume":
                yield self._declared(kind, pieces, line)
            formulas = formulas[count:]
        elif kind == "By" and re.match(r" induction (on|over) $", words[0]) and formulas:
            self.induction = tokenized(*formulas[0][:2], self.macros)
        elif kind == "By" and (cited := re.match(r" \[?`(\w+)`", words[0])):
            values = {}
            for (latex, line, displayed), before in zip(formulas, words) if re.search(r"\bwith\s*$", words[0]) else ():
                if displayed or before is not words[0] and before.strip(" ,\n") not in ("", "and"):
                    break
                for part in split(tokenized(latex, line, self.macros), ","):
                    name, *value = split(part, "=")
                    if len(value) != 1:
                        raise ValueError("a theorem is cited as in: By `name` with $A = X^T X$ and $u = v$")
                    values["".join(text.strip("{}") for text in texts(name))] = value[0]
            yield Citation(formulas[0][1] if values else self._line_of(sentence), cited[1], values, self.names)
        for latex, line, displayed in formulas:
            if displayed:
                yield from self._display(tokenized(latex, line, self.macros))

    def _pieces(self, tokens: list[Token]) -> Iterator[Piece]:
        r"""A formula in a sentence, cut at each `\text{and}`."""
        tokens = _trimmed(tokens)
        ands = [k for k, token in enumerate(tokens) if token.text in ('"and', '"with', '"where')]
        for start, end in zip([-1, *ands], [*ands, len(tokens)]):
            yield from [" and "] * (start >= 0) + [part for part in [_trimmed(tokens[start + 1 : end])] if part]

    def _declared(self, kind: str, pieces: list[Piece], line: int) -> Item:
        facts, unread, variables = Sentence(
            self.names, kind if kind in ("Let", "Define") else "Assume", pieces, line, self.tied
        ).result
        if kind == "For example":
            return Assumption(line, facts, [], True)
        if kind == "Then":
            if unread:
                raise ValueError(f"a theorem's conclusion may not have the word '{unread[0]}'")
            return Statement([Link(line, (fact,)) for fact in facts], variables)
        for fact in facts:
            if (
                kind != "Define"
                and fact.relation == "="
                and fact.left.op == "variable"
                and fact.left not in inside(fact.right)
            ):
                self.tied.append((fact.left, fact.right))
        return Assumption(line, facts, unread)

    def _display(self, tokens: list[Token]) -> Iterator[Chain]:
        rows: list[list[Token]] = []
        if len(split([*tokens, Token("end", 0)], "end")) != 2:
            raise ReadError(tokens[0].line, "cannot read this display, whose brackets do not match")
        for row in map(_without_remarks, split(tokens, "\\\\")):
            if (
                row
                and rows
                and (
                    row[0].text in (*SYMBOLS, *"+-·×⇒⇔")
                    or rows[-1][-1].text in (*SYMBOLS, *"+-·×⇒⇔")
                    or len(split(rows[-1], *SYMBOLS)) == 1
                )
            ):
                rows[-1] += row
            elif row:
                rows.append(row)
        for row in rows:
            formula, ranges = quantified(row)
            parts = [part for part in map(_trimmed, split(formula, ",", ";", '"and')) if part]
            cut = next(
                (
                    k
                    for k, part in enumerate(parts)
                    if k
                    and texts(part)[1:2] in (["="], ["∈"])
                    and any("…" in texts(p) for p in parts[k:])
                    and part[0].text not in self.names.meanings
                ),
                len(parts),
            )
            ranges = [token for part in parts[cut:] for token in (*part, part[0]._replace(text=","))] + ranges
            for part in parts[:cut]:
                yield from self._implications(self.previous + part if part[0].text in SYMBOLS else part, ranges)
        self.induction = None

    def _implications(self, tokens: list[Token], ranges: list[Token]) -> Iterator[Chain]:
        """In A ⇒ B, the steps of B are checked supposing A. In A ⇔ B, those of A are also checked supposing B."""
        arrows, supposed, before = [t.text for t in tokens if t.text in "⇒⇔"], list[Fact](), None
        parts = split(tokens, "⇒", "⇔")
        for arrow, part in zip(["", *arrows], parts):
            if part and len(split(part, *SYMBOLS)) == 1 and not arrows:
                self.previous = part
                if any(text in ("\\approx", "\\sim", "\\propto", "\\ll", "\\gg") for text in texts(part)):
                    raise ReadError(part[0].line, "only =, ≠, <, ≤ and ⪯, and their mirrors, are checked")
            elif part:
                this = self._chain(part, ranges)
                if before is not None or not arrows or not parts[0]:
                    yield this._replace(supposing=tuple(supposed))
                facts = [fact for link in this.links for fact in link.facts]
                if arrow == "⇔" and before:
                    yield before._replace(supposing=tuple(facts))
                if arrows and any(fact.free for fact in facts):
                    raise ValueError("an implication is read only between formulas without free subscripts")
                supposed, before = supposed + facts * bool(parts[0]), this

    def _chain(self, tokens: list[Token], ranges: list[Token]) -> Chain:
        reader = Formulas(self.names, self.tied)
        written = [t for t in ranges if t.text not in "()"]
        about_variables = any(
            (x := self.names.meanings.get(text)) and x.op == "variable" for text in texts(written[:1])
        )
        if about_variables and not set(SYMBOLS) & set(texts(written)):
            written = []  # "for all x" says nothing new of a declared x
        elif about_variables:
            supposing = [
                fact for part in split(written, ",") if part for link in chain(reader, part)[0] for fact in link.facts
            ]
            return Chain(*chain(reader, tokens), supposing)
        guard = reader.ranged(written, None, False)[1] if written else ONE
        links, together = chain(reader, tokens, guard)
        self.previous = split(tokens, *SYMBOLS)[-1]
        if not self.induction:
            return Chain(links, together)
        name, found = self.induction[0].text, inside(*(x for link in links for fact in link.facts for x in fact.terms))
        choices = [i for link in links for i in link.facts[0].free if i.args[0] == name] or [
            x for x in found if x.op == "size" and x.args[0] == name
        ]
        if not choices or len(links) != 1:
            raise ValueError(
                f"an induction on {name} needs a display with one relation, in which {name} is a whole number"
            )
        return Chain(links, together, (), choices[0])


def _declaring(kind: str, words: list[str], displayed: list[bool]) -> int:
    """How many of a sentence's formulas belong to it. A display does only if the words lead into it."""
    for k, before in enumerate(words[:-1]):
        leads = k == 0 or re.search(r"\b(that|by|as|and|with|where|satisfy|satisfies|satisfying)\W*$", before)
        if (
            displayed[k]
            and (not leads or re.search(r"\b(so that|then|get|gives|have)\W*$", before) and k)
            or k
            and re.search(r"[,;] *(then|so|hence|thus)\b", before)
        ):
            words[k] = re.split(r"\b(then|so|hence|thus)\b", before)[0]
            return k
    return len(displayed)


def _trimmed(tokens: list[Token]) -> list[Token]:
    kept = [k for k, token in enumerate(tokens) if token.text not in (".", ",", ";", "&", "\\quad", "\\\\")]
    return tokens[kept[0] : kept[-1] + 1] if kept else []


def _without_remarks(row: list[Token]) -> list[Token]:
    r"""A row without its alignment marks, and without a reason such as `&& \text{by symmetry}` at its end."""
    cells = split(row, "&")
    tokens = [
        t
        for k, cell in enumerate(cells)
        for t in [*(row[0]._replace(text="\\quad") for _ in range(k > 1 and not cells[k - 1])), *cell]
    ]
    at = 0
    for part in split(tokens, "\\quad")[:-1] + [[]]:
        at += len(part) + 1
        rest = [text for text in texts(tokens[at:]) if text != "\\quad"]
        remark = (
            rest[:1] in (["("], ["["])
            and (rest[-1] in (")", "]") and any(text[0] == '"' for text in rest) or len(rest) == 3)
            or rest[:1]
            and rest[0][0] == '"'
        )
        if (
            remark
            and _trimmed(tokens[:at])
            and not any(QUANTIFIER.match(text) for text in rest[:2])
            and rest[0] != '"and'
        ):
            tokens = tokens[: at - 1]
            break
    for k, token in enumerate(tokens):
        if k and re.match(r'"(\(|(by|since|because|using|as|from)\b)', token.text) and not QUANTIFIER.match(token.text):
            tokens = tokens[:k]
            break
    kept: list[Token] = []
    for k, token in enumerate(tokens := _trimmed(tokens)):
        if token.text != "\\quad":
            kept.append(token)
        elif kept[-1].text not in (*SYMBOLS, *"+-·⇒⇔,") and tokens[k + 1].text not in (*SYMBOLS, *"+-·⇒⇔", "\\quad"):
            kept.append(token._replace(text=","))
    return kept


def read(text: str) -> Iterator[Item]:
    """The items in order. Each must be dealt with before the next is read, since a citation may declare names."""
    if len(text) > LONGEST:
        raise ReadError(1, f"a derivation may have at most {LONGEST:,} characters")
    return _Reader(text.replace("\r\n", "\n").replace(_MARK, " ")).items()
