"""The book: the derivations behind purepca, in Markdown. A theorem is checked when it is first cited."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .checker import Checker, Section
from .kernel.rules import Theorem
from .verdicts import SECONDS, Judge, Verdict

_HERE = Path(__file__).parent
FOLDER = _HERE / "chapters" if (_HERE / "chapters").is_dir() else _HERE.parents[1] / "proofs"  # a wheel, or a checkout


class Entry(NamedTuple):
    chapter: Path
    line: int
    text: str  # with its heading; it needs nothing that stands above it


@cache
def entries() -> dict[str, Entry]:
    found = {}
    for chapter in sorted(FOLDER.glob("[0-9]*.md")):
        text = chapter.read_text(encoding="utf-8")
        for each in re.finditer(r"(?ms)^## \w+ `(\w+)`.*?(?=^##? |\Z)", text):
            found[each[1]] = Entry(chapter, text.count("\n", 0, each.start()) + 1, each[0].strip())
    return found


def names() -> list[str]:
    """Every axiom, theorem and mistake, in the book's order."""
    return list(entries())


def section(name: str) -> str:
    """The Markdown of one of them, without its heading."""
    return entries()[name].text.partition("\n")[2].strip()


@cache
def checked(name: str) -> Section:
    """A section may cite only those before it, so no proof can rest on itself."""
    earlier, entry = names()[: names().index(name)], entries()[name]
    checker = Checker(Judge(lambda cited: theorem(cited) if cited in earlier else None, 4 * SECONDS, vacuous=True))
    list(checker.run("\n" * (entry.line - 1) + entry.text))
    return checker.sections[name]


def theorem(name: str) -> Theorem | None:
    return checked(name).theorem if name in entries() else None


def check(text: str, seconds: float = SECONDS) -> list[Verdict]:
    r"""The verdict on each step of a derivation in Markdown and LaTeX. `seconds` limits the time for one step.

    >>> [step.verdict for step in check(r"Let $a, b \in \mathbb{R}$. $$ (a + b)^2 = a^2 + b^2 \ge 2ab $$")]
    ['false', 'proved']

    Raises `ReadError`, a ValueError that names its line, if the text cannot be read or its shapes do not fit.
    """
    return list(Checker(Judge(theorem, seconds)).run(text))
