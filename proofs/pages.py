"""The derivations as Markdown with LaTeX. `python -m proofs.pages docs/derivations` writes them."""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType

from . import outline
from .checker.proof import Chain, Proof, Step
from .claims import Verdict, paragraphs
from .notation import LATEX
from .topics import catalogue

NOTICE = "<!-- Generated from proofs/topics by `python -m proofs.pages docs/derivations`. -->"
INTRODUCTION = """\
# Derivations

The mathematics of PCA, from the cosine rule to the lemmas under the certificates. Read the pages in order. Every
formula on them is the one that the checker saw, and `purepca prove NAME` checks it again.
[Proofs](../proofs.md) explains the scopes, what is trusted, and how to check a derivation of your own.

All numbers are real and vectors are columns. For a vector or a matrix, ‖x‖² is the sum of the squares of all entries.
A statement with a subscript holds for every value of it. A claim's *witness* is a set of numbers that meets its
hypotheses, so the claim is not empty. Its *wrong twin* is a plausible slip that the checker refuses, and that is false
at the witness."""


def _math(formula: str) -> str:
    return "$`" + formula.replace(r"\frac", r"\dfrac") + "`$"


def _file(topic: ModuleType) -> str:
    return topic.__name__.rpartition(".")[2]


def _title(topic: ModuleType) -> str:
    return paragraphs(topic)[0].rstrip(".")


def _listed(heading: str, items: list[str]) -> Iterator[str]:
    if items:
        yield f"**{heading}** {items[0]}" if len(items) == 1 else f"**{heading}**\n\n- " + "\n- ".join(items)


def _gap(step: Step) -> str:
    gap = outline.gap(step)
    return f"; the gap is {_math(LATEX.term(gap))}" if gap else ""


def _chain(proof: Proof, chain: Chain) -> Iterator[str]:
    if chain.title:
        yield f"*{chain.title}.*"
    lines = [
        rf"&{LATEX.relation(step.link.relation)} {LATEX.term(step.link.right)} && \text{{({step.number})}}"
        for step in chain.steps
    ]
    first = LATEX.term(chain.first)
    opening = first + " " if len(str(chain.first)) < 24 else f"&{first} \\\\\n"
    yield "```math\n\\begin{aligned}\n" + opening + " \\\\\n".join(lines) + "\n\\end{aligned}\n```"
    yield "\n".join(f"{step.number}. {outline.reason(proof, step)}{_gap(step)}" for step in chain.steps)


def _section(verdict: Verdict) -> Iterator[str]:
    proof = verdict.proof
    if not (verdict.holds and proof.witness):
        raise SystemExit(f"{verdict.claim.name} fails, so no page is written: {verdict.failure}")
    yield f"## {verdict.claim.name}"
    yield f"> {verdict.statement}"
    yield from verdict.remarks
    facts = [f"**Scope:** {verdict.scope}."]
    if verdict.trusts:
        facts.append(f"**Taken on trust:** {'; '.join(verdict.trusts)}.")
    if proof.code:
        links = [f"[`{name}`](../../{'/'.join(name.split('.')[:-1])}.py)" for name in proof.code]
        facts.append(f"**Runs:** {', '.join(links)}.")
    yield " ".join(facts)
    if variables := outline.variables(proof, LATEX, _math):
        yield f"**For** {'; '.join(variables)}."
    yield from _listed("Let", outline.definitions(proof, LATEX, _math))
    given = [f"{proof.labels[fact]}: {_math(LATEX.fact(fact))}, {why}".rstrip(", ") for fact, why in proof.hypotheses]
    yield from _listed("Given", given)
    yield from _listed("Then", [_math(LATEX.fact(fact)) for fact in proof.conclusions])
    yield "**Proof**"
    for chain in proof.chains:
        yield from _chain(proof, chain)
    yield "<details><summary>Witness and wrong twin</summary>"
    if proof.witness.values:
        yield "```math\n\\begin{gathered}\n" + _in_rows(LATEX.assignments(proof.witness)) + "\n\\end{gathered}\n```"
    yield from _listed("Refused", [_math(LATEX.fact(twin)) for twin in proof.twins])
    yield "</details>"


def _in_rows(assignments: list[str]) -> str:
    return " \\\\\n".join(r", \quad ".join(assignments[at : at + 4]) for at in range(0, len(assignments), 4))


def pages(verdicts: Mapping[str, Verdict]) -> dict[str, str]:
    """Each file's name and text."""
    topics = catalogue()
    links = {c.name: f"[{c.name}]({_file(topic)}.md#{c.name})" for topic, claims in topics.items() for c in claims}
    index, blocks = [INTRODUCTION], {}
    for count, (topic, following) in enumerate(zip(topics, [*list(topics)[1:], None]), 1):
        checked = [verdicts[claim.name] for claim in topics[topic]]
        rows = [f"| `{v.claim.name}` | {v.statement.replace('|', '&#124;')} | {v.scope} |" for v in checked]
        index += [f"## {count}. [{_title(topic)}]({_file(topic)}.md)"]
        index += ["\n".join(["| Claim | Statement | Scope |", "|---|---|---|", *rows])]
        footer = f"[All derivations](README.md) · [Source](../../proofs/topics/{_file(topic)}.py)"
        footer += f" · Next: [{_title(following)}]({_file(following)}.md)" if following else ""
        sections = [block for verdict in checked for block in _section(verdict)]
        blocks[f"{_file(topic)}.md"] = [f"# {_title(topic)}", *paragraphs(topic)[1:], *sections, "---", footer]
    texts = {name: "\n\n".join([NOTICE, *parts]) + "\n" for name, parts in {"README.md": index, **blocks}.items()}
    return {name: re.sub(r"(?<![$\[])`(\w+)`", lambda m: links.get(m[1], m[0]), text) for name, text in texts.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Check every claim, and write the derivations as Markdown.")
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    written = pages({claim.name: claim.check() for claims in catalogue().values() for claim in claims})
    folder.mkdir(parents=True, exist_ok=True)
    for file, page in written.items():
        (folder / file).write_bytes(page.encode())
