"""Prose that states something of a declared name, such as 'Recall that $A$ is symmetric'.

It may be a hypothesis or a claim. So no proof may use it, and no counterexample may go against it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..kernel.terms import Fact
from .names import Names
from .properties import PROPERTY
from .relations import SYMBOLS
from .sentences import Piece, Sentence
from .tokens import texts
from .wording import CONSEQUENCE

GROUNDS = r"\b(?:since|because|using|use[ds]?|by|recall|given|(?<!such )as(?! long| well))\b"
_CLAIM = re.compile(
    rf"{CONSEQUENCE.pattern}|\b(if|whether|claim|goal|need not|not (necessarily|assum\w+))\b",
    re.IGNORECASE,
)
_OPENER = re.compile(
    r"^(\W|\b(note|notice|recall|remember|know|observe|take|choose|pick|where|that|the fact|we|now|have)\b)*",
    re.IGNORECASE,
)
_QUALITY = re.compile(
    rf"{PROPERTY.pattern}|\b(symmetry|ortho\w+ity|\w*definiteness|invertibility|idempoten\w+|eigenv\w+|mean|sums? to"
    r"|commutes|denotes?|equals|solves|minimi[sz]es|maximi[sz]es|(normal|standard)i[sz]e[ds]?|cent(er|re))\b"
)
_UNNAMED = re.compile(
    r"\W*(it|its|they|their|all|both|each|these|(only )?(consider|require|restrict|work)|throughout"
    r"|(the|our|this) (data|matri\w+|vectors?|columns|rows|samples|features))\b"
)
_VERB = r"\s*(is|are|has|have|(to|must|will) be)\b"


class Remark(NamedTuple):
    line: int
    facts: list[Fact] | None  # None if it is not clear what it says


def remarks(pieces: Sequence[Piece], names: Names, line: int) -> Iterator[Remark]:
    known = {name.partition("_")[0] for name in names.meanings} | set(names.functions)
    for clause in _stated(pieces):
        words = " ".join(piece for piece in clause if isinstance(piece, str))
        named = [k for k, piece in enumerate(clause) if not isinstance(piece, str) and known & set(texts(piece))]
        if any(_relates(clause[k]) or re.match(_VERB, str([*clause, ""][k + 1])) for k in named) or (
            named and _QUALITY.search(words)
        ):
            yield Remark(line, _facts(clause, names, line))
        elif _QUALITY.search(words) and (
            _UNNAMED.match(words.lower()) or any(name in known for name, *_ in re.findall(rf"\b(\w) {_VERB}", words))
        ):
            yield Remark(line, None)


def _relates(formula: Piece) -> bool:
    written = set() if isinstance(formula, str) else set(texts(formula))
    is_range = "…" in written and "_" not in written
    return not is_range and bool(written & set(SYMBOLS) or "∈" in written and "\\R" not in written)


def _stated(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """The clauses, without what follows 'hence' or 'whether'. 'Since' and 'because' start a new one."""
    clause: list[Piece] = []
    is_claim = False
    for piece in pieces:
        if not isinstance(piece, str):
            clause += [] if is_claim else [piece]
            continue
        for k, words in enumerate(re.split(GROUNDS, piece, flags=re.IGNORECASE)):
            if k:
                yield clause
                clause, is_claim = [], False
            if not is_claim:
                claim = _CLAIM.search(words)
                words, is_claim = words[: claim.start()] if claim else words, bool(claim)
                words = re.sub(r"\bwe (now )?have\W*$", "", words)
                clause.append(words if clause else _OPENER.sub("", words))
    yield clause


def _facts(clause: list[Piece], names: Names, line: int) -> list[Fact] | None:
    try:
        facts, unread, declared = Sentence(names.inner(), "Assume", clause, line, []).result
    except (ValueError, RecursionError):
        return None
    return None if unread or declared else facts
