"""A derivation as plain text."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator

from . import outline
from .checker.proof import Proof, Step
from .claims import Verdict
from .notation import TEXT

WIDTH = 100


def wrapped(text: str, first: str = "") -> str:
    return textwrap.fill(
        text,
        WIDTH,
        break_on_hyphens=False,
        break_long_words=False,
        initial_indent=first,
        subsequent_indent=" " * len(first),
    )


def _section(heading: str, lines: list[str]) -> Iterator[str]:
    for at, line in enumerate(lines):
        yield wrapped(line, f"{'' if at else heading:9}")


def _noted(line: str, note: str, margin: int) -> Iterator[str]:
    """A formula is never broken. Its note stands beside it, or below."""
    if len(line) >= margin or not note:
        yield line
    if note:
        yield wrapped(note, (line if len(line) < margin else "").ljust(margin))


def _margin(lines: Iterable[str]) -> int:
    return max([len(line) for line in lines if len(line) <= WIDTH // 2] + [26]) + 4


def _line(step: Step) -> str:
    return f"{f'({step.number})':>5}  {step.link.relation} {step.link.right}"


def derivation(proof: Proof) -> Iterator[str]:
    yield from _section("For", outline.variables(proof, TEXT, str))
    yield from _section("Let", outline.definitions(proof, TEXT, str))
    given = [f"{'Given' * (not at):9}{proof.labels[h.fact]}: {h.fact}" for at, h in enumerate(proof.hypotheses)]
    margin = _margin([*given, *map(_line, proof.steps)])
    for line, hypothesis in zip(given, proof.hypotheses):
        yield from _noted(line, hypothesis.why, margin)
    if proof.witness:
        yield from _section("Then", list(map(str, proof.conclusions)))
    for chain in proof.chains:
        yield "\n" + (chain.title and wrapped(chain.title + ":") + "\n") + " " * 9 + str(chain.first)
        for step in chain.steps:
            yield from _noted(_line(step), outline.reason(proof, step), margin)
            if gap := outline.gap(step):
                yield " " * margin + f"gap: {gap}"
    if proof.witness:
        yield ""
        unbroken = [value.replace(" ", "\xa0") for value in TEXT.assignments(proof.witness)]
        if unbroken:
            yield wrapped(",  ".join(unbroken), "Witness  ").replace("\xa0", " ")
        yield from _section("Refused", list(map(str, proof.twins)))


def in_full(verdict: Verdict) -> Iterator[str]:
    yield f"{verdict.claim.name} ({verdict.scope})"
    for paragraph in [verdict.statement, *verdict.remarks]:
        yield "\n" + wrapped(paragraph)
    yield ""
    yield from _section("Trusts", verdict.trusts)
    yield from _section("Runs", verdict.proof.code)
    yield from derivation(verdict.proof)
    yield "\nHolds." if verdict.holds else f"\nFAILS: {verdict.failure}"


def in_brief(verdict: Verdict, name_width: int) -> str:
    line = f"  {verdict.claim.name:{name_width}}  {verdict.scope:14}  "
    return line + ("holds" if verdict.holds else "FAILS\n" + textwrap.indent(str(verdict.failure), " " * 4))
