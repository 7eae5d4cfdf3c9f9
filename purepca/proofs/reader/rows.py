"""A row of a display, parted from its alignment marks, its reason and its condition."""

from __future__ import annotations

import itertools
import re

from .relations import QUANTIFIER, SYMBOLS
from .sentences import Piece
from .tokens import ReadError, Token, split, texts

CONDITION = r"(?:if|when|whenever|where|for|provided|assuming|as long as)\b(?: that| all| each| every| any)?"
_SO = re.compile(r'"(and )?(so|hence|thus|therefore|then|i\.e\.),?', re.IGNORECASE)
_REASON = re.compile(r'"(\(|(by|since|because|using|as|from)\b)')


def balanced(tokens: list[Token]) -> list[Token]:
    if len(split([*tokens, Token("end", 0)], "end")) != 2:
        raise ReadError(tokens[0].line, "cannot read this formula, whose brackets do not match")
    return tokens


def relates(tokens: list[Token]) -> bool:
    return len(split(tokens, *SYMBOLS, "⇒", "⇔")) > 1


def worded_condition(row: list[Token]) -> tuple[list[Token], list[Piece]]:
    r"""A row, and a condition in words at its end, such as `\text{if $A$ is symmetric}`."""
    for k, token in enumerate(row):
        found = re.match(rf'"\(?{CONDITION}', token.text)
        words = [t.text for t in row[k:] if t.text[0] == '"' and t.text not in ('"and', '"with', '")')]
        if k and found and not all(map(QUANTIFIER.match, words)):
            return row[:k], [token.text[found.end() :], *_mixed(row[k + 1 :])]
    return row, []


def reason(row: list[Token]) -> list[Piece]:
    r"""The reason at the end of a row, such as `\text{since $A$ is symmetric}`."""
    rest = row[next((k for k, token in enumerate(row) if k and _REASON.match(token.text)), len(row)) :]
    return [piece for piece in _mixed(rest) if isinstance(piece, str) or piece[0].text not in SYMBOLS]


def _mixed(tokens: list[Token]) -> list[Piece]:
    pieces: list[Piece] = []
    for is_text, group in itertools.groupby(tokens, lambda t: t.text[0] == '"'):
        run = trimmed(list(group))
        pieces += [" " + " ".join(t.text[1:] for t in run) + " "] if is_text else [run] * bool(run)
    return pieces


def trimmed(tokens: list[Token]) -> list[Token]:
    kept = [k for k, token in enumerate(tokens) if token.text not in (".", ",", ";", "&", "\\quad", "\\\\")]
    return tokens[kept[0] : kept[-1] + 1] if kept else []


def without_remarks(row: list[Token]) -> list[Token]:
    r"""A row without its alignment marks, and without a reason such as `&& \text{by symmetry}` at its end."""
    kept = [t for t in row if t.text not in ("&", "\\quad")]
    inner = [t for t, after in zip(kept, kept[1:]) if _REASON.match(t.text) and after.text in SYMBOLS]
    row = [t._replace(text='"and') if _SO.fullmatch(t.text) else t for t in row if t not in inner]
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
            and trimmed(tokens[:at])
            and not any(QUANTIFIER.match(text) for text in rest[:2])
            and rest[0] != '"and'
        ):
            tokens = tokens[: at - 1]
            break
    for k, token in enumerate(tokens):
        if k and _REASON.match(token.text) and not QUANTIFIER.match(token.text):
            tokens = tokens[:k]
            break
    kept = []
    for k, token in enumerate(tokens := trimmed(tokens)):
        if token.text != "\\quad":
            kept.append(token)
        elif kept[-1].text not in (*SYMBOLS, *"+-·⇒⇔,") and tokens[k + 1].text not in (*SYMBOLS, *"+-·⇒⇔", "\\quad"):
            kept.append(token._replace(text=","))
    return kept
