"""What the dots stand for in x₁ + … + xₙ, in λ₁ ≥ … ≥ λₙ and in a list."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..kernel.terms import ONE, Term, fresh, position, substituted, whole


class Progression(NamedTuple):
    written: int  # how many of the terms before the dots belong to it
    body: Term
    subscript: Term


def run(before: Sequence[Term], last: Term) -> Progression:
    """The general term is what the two beside the dots have in common."""
    if not before:
        raise ValueError("dots need a term before them")
    ends: set[tuple[Term, Term]] = set()
    unclear = ValueError(f"cannot tell what the dots between {before[-1]} and {last} stand for")

    def general(a: Term, b: Term, i: Term) -> Term:
        if a == b:
            return a
        if position(a) and position(b):
            ends.add((whole(a), whole(b)))
            return i
        if (a.op, a.shape, len(a.args)) != (b.op, b.shape, len(b.args)) or a.op == "variable":
            raise unclear
        args = (general(p, q, i) if isinstance(p, Term) else p for p, q in zip(a.args, b.args))
        return Term(a.op, *args, shape=a.shape)

    body = general(before[-1], last, i := fresh("i", None, ONE))
    if len(ends) != 1:
        raise unclear
    (first, stop), written = ends.pop(), 1
    while written < len(before) and before[-written - 1] == substituted(body, {i: whole(first - 1)}):
        written, first = written + 1, whole(first - 1)
    if written < len(before) and before[-written - 1] == substituted(body, {i: whole(first - 2)}):
        raise ValueError(r"the dots skip terms: write the sum with \sum")
    j = fresh("i", stop, first)
    return Progression(written, substituted(body, {i: j}), j)


def gathered(items: Sequence[Term | None]) -> list[Term]:
    """A list, with None for dots, in which each run is replaced by its general term."""
    result: list[Term] = []
    for k, x in enumerate(items):
        if x and k and not items[k - 1]:
            found = run(result, x)
            result[-found.written :] = [found.body]
        elif x:
            result.append(x)
        elif k + 1 == len(items):
            raise ValueError(r"a list with dots is read in the form x_1, \dots, x_n")
    return result
