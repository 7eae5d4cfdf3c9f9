"""Markdown as a list of sentences, without its code and its comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from .tokens import Macros, ReadError

LONGEST = 1_000_000  # characters in a file
INLINE, DISPLAY = "\0", "\1"  # these stand in the prose for a formula
_NEWLINE = "\2"  # one that ends no sentence
_HIDDEN = re.compile(
    r"\A---\n.*?\n---\n|<!--.*?(?:-->|\Z)|^[ >]*(```+|~~~+)(?!math\b)[^\n]*\n.*?(^[ >]*\1[^\n]*$|\Z)"
    r"|(?P<math>^[ >]*```math\b.*?^[ >]*```)",
    re.DOTALL | re.MULTILINE,
)
_SPAN = re.compile(  # displays are the groups a to d, and formulas in a line e to g
    r"\$\$(?P<a>.*?)\$\$|\\\[(?P<b>.*?)\\\]|```math(?P<c>.*?)```"
    r"|(?P<d>\\begin\{(?P<layout>(?:align|alignat|equation|gather|eqnarray|multline)\*?)\}.*?\\end\{(?P=layout)\})"
    r"|\$`(?P<e>.*?)`\$|\\\((?P<f>.*?)\\\)"
    r"|(?P<open>\$\$|\\[\[(]|\\begin\{(?:align|equation|gather|eqnarray|multline)(?:at)?\*?\})"
    r"|\\[$\\]|`[^`\n]*`|\$\d[\d,.]*(?= [a-z]{2}|[.,] )"
    r"|\$(?P<g>(?:[^$\n\\]|\\.|\n(?![ \t]*\n))+?)\$(?!\d)",
    re.DOTALL,
)
_MACRO = re.compile(
    r"\\(?:(?:re)?newcommand|def|(DeclareMathOperator))\*?\s*\{?(\\[a-zA-Z]+)\}?(?:\[(\d)\])?\s*"
    r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
)
_BULLET = r"(?:[-*+]|\d+[.)]) "
_VERB = "Let|Define|Assume|Suppose|Then|For example|By"
_GOES_ON = r"(?!(?:and )?(?:let|define|assume|suppose)\b)[a-z(,]"
_AROUND_DISPLAY = re.compile(  # blank lines do not part a display from its 'If …, then' or its 'where …'
    rf"(?<![\s>])[\s>]+(?={DISPLAY})|(?<={DISPLAY})[{_NEWLINE}\s>]*(?={_GOES_ON})"
)
_BREAK = re.compile(
    r"(?<!\bi\.e)(?<!\be\.g)(?<!\bs\.t)(?<!\.r\.t)(?<!\.o\.g)[.!?][*_)]*(?=[\s\2]|$)"
    rf"|\n[ >]*(?=\n|{_BULLET}|#)|(?<={DISPLAY})(?![{_NEWLINE} ]*{_GOES_ON})"
    rf"|(?<![*_\w])(?=[*_]*(?:{_VERB})\b)"  # in the middle of a sentence, these would have no capital
)


class Span(NamedTuple):
    latex: str
    line: int
    is_display: bool


class Sentence(NamedTuple):
    line: int
    words: list[str]  # before, between and after the formulas
    spans: list[Span]
    is_item: bool  # of a list

    @property
    def text(self) -> str:
        return INLINE.join(self.words)


class Markdown:
    def __init__(self, text: str) -> None:
        if len(text) > LONGEST:
            raise ReadError(1, f"a derivation may have at most {LONGEST:,} characters")
        self.macros: Macros = {}
        self._spans: list[Span] = []
        text = _HIDDEN.sub(lambda found: found["math"] or _blank(found[0]), re.sub("[\0-\2\r]", "", text))
        self.text, self._seen, self._line = _MACRO.sub(self._macro, text), 0, 1
        prose = re.sub(r"(?m)^(#+ .*)$", r"\1 .", _SPAN.sub(self._formula, self.text))
        self._prose = _AROUND_DISPLAY.sub(lambda found: " " + _NEWLINE * _lines(found[0]), prose)

    def _macro(self, found: re.Match[str]) -> str:
        self.macros[found[2]] = int(found[3] or 0), rf"\operatorname{{{found[4]}}}" if found[1] else found[4]
        return _blank(found[0])

    def _formula(self, found: re.Match[str]) -> str:
        self._line += self.text.count("\n", self._seen, found.start())
        self._seen = found.start()
        if found["open"]:
            raise ReadError(self._line, f"this {found['open']} is never closed")
        group = next((group for group in "abcdefg" if found[group] is not None), None)
        if not group:
            return found[0]
        latex = re.sub(r"(?m)^[ \t]*>", "", found[group]) if "\n>" in found[group] else found[group]
        self._spans.append(Span(latex, self._line, group < "e"))
        has_stop = group >= "e" and re.search(r"(?<!\.)\.\s*$", latex)
        return (DISPLAY if group < "e" else INLINE) + _NEWLINE * _lines(found[0]) + "." * bool(has_stop)

    def sentences(self) -> Iterator[Sentence]:
        prose, spans, line, start, is_item = self._prose, iter(self._spans), 1, 0, False
        for end, following in [*(found.span() for found in _BREAK.finditer(prose)), (len(prose), len(prose))]:
            piece = prose[start:end]
            text = piece.lstrip(f" \t\n>{_NEWLINE}")
            if bullet := re.match(rf"{_BULLET}\s*|\d*$", text):
                text, is_item = text[bullet.end() :], is_item or bool(bullet[0])
            if text:
                words = re.split(f"[{INLINE}{DISPLAY}]", text.replace(_NEWLINE, " ").replace("\n", " "))
                yield Sentence(line + _lines(piece) - _lines(text), words, [next(spans) for _ in words[1:]], is_item)
                is_item = False
            line, start = line + _lines(prose[start:following]), following


def _blank(text: str) -> str:
    return "\n" * text.count("\n")


def _lines(text: str) -> int:
    return text.count("\n") + text.count(_NEWLINE)
