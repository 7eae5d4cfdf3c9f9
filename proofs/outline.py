"""The parts of a written derivation that the terminal and the pages share. `show` sets a formula inside a sentence."""

from __future__ import annotations

from typing import Callable

from .checker.examples import unknowns
from .checker.proof import Proof, Step
from .checker.terms import SCALAR, Term, inside, term
from .notation import Text

Show = Callable[[str], str]


def _kind(x: Term, notation: Text, show: Show, many: bool) -> str:
    rows, columns = (show(notation.term(term(size))) for size in x.shape)
    s = "s" * many
    if x.op == "size":
        return f"any size{s}"
    if x.shape == SCALAR:
        kind = f"number{s}"
    elif x.shape[1] == 1:
        kind = f"vector{s} with {rows} entries"
    else:
        kind = f"{rows} × {columns} {'matrices' if many else 'matrix'}"
    return "any " + kind + "".join(f", for {show(i.name)} = 1, …, {show(notation.term(term(i.size)))}" for i in x.free)


def variables(proof: Proof, notation: Text, show: Show) -> list[str]:
    groups: dict[object, list[Term]] = {}
    for x in sorted(unknowns(proof.terms), key=lambda x: (x.op != "size", x.args[0])):
        groups.setdefault((x.op, x.shape, x.free), []).append(x)
    return [
        f"{show(', '.join(map(notation.term, group)))}: {_kind(group[0], notation, show, len(group) > 1)}"
        for group in groups.values()
    ]


def definitions(proof: Proof, notation: Text, show: Show) -> list[str]:
    """Each after those that it is made of, and a result of code as late as may be."""

    def level(x: Term) -> int:
        return max((level(part) + 1 for part in inside(x.args[1]) if part.op == "named"), default=0)

    named = [x for x in inside(*proof.terms) if x.op == "named"]
    plain = sorted((x for x in named if not x.args[2]), key=lambda x: (level(x), x.args[0]))
    lines = [show(f"{notation.term(x)} = {notation.term(x.args[1])}") for x in plain]
    results = [(x, f"{show(notation.term(x))}: {x.args[2]}") for x in named if x.args[2]]
    early = {part for x in plain for part in inside(x)}
    return [line for x, line in results if x in early] + lines + [line for x, line in results if x not in early]


def reason(proof: Proof, step: Step) -> str:
    labels = [label for fact, label in proof.labels.items() if fact in step.cited]
    return step.reason + (f" ({', '.join(labels)})" if labels else "")


def gap(step: Step) -> Term | None:
    """An inequality's gap, unless it is plain to see."""
    left, right = step.link.left, step.link.right
    return None if step.gap in (left, right, left - right, right - left) else step.gap
