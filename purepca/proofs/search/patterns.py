"""Matching a formula against a pattern, however its sums and products are bracketed.

>>> from purepca.proofs import matrix, size
>>> A, B, P, Q = (matrix(name, size("d"), size("d")) for name in "ABPQ")
>>> [(found[P], found[Q]) for found in matches(P * Q, (A * B).T * A, {})]
[(Bᵀ, AᵀA), (BᵀAᵀ, A)]
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any

from ..kernel.build import grid
from ..kernel.terms import ONE, SCALAR, Fact, Term, index, norm2, position, term, whole

Bindings = dict[Term, Any]  # what each variable and size of a pattern stands for
MOST_PARTS = (
    16  # a longer product or sum is one part, since nested powers and short names can double it again and again
)


def plain(x: Term) -> Term:
    """What a short name stands for."""
    return plain(x.parts[0]) if x.op in ("named", "derivative") else x


def usual(x: Term) -> Term:
    """x as the patterns spell it: Σᵢ aᵢ², uᵀAᵀA u and tr(AᵀA) are squared norms."""
    x = plain(x)
    if x.op == "trace" or x.op == "mul" and x.shape == SCALAR:
        parts = factors(x.parts[0] if x.op == "trace" else x)
        half = parts[len(parts) // 2 :]
        if parts[0].shape != SCALAR and parts == [*map(transposed, reversed(half)), *half]:
            return norm2(reduce(mul, half))
    if x.op == "total" and x.shape == SCALAR and x.parts[1].args[1] == ONE:
        body, i = x.parts
        if body.op == "pow" and body.parts[1] == term(2):
            return norm2(grid(body.parts[0], i, index("", 1)))
    return x


def sides(facts: Iterable[Fact]) -> list[tuple[Term, Term]]:
    """The sides of the equations among the facts, both ways round."""
    return [pair for f in facts if f.relation == "=" for pair in ((f.left, f.right), (f.right, f.left))]


def transposed(x: Term) -> Term:
    return x if x.shape == SCALAR else x.parts[0] if x.op == "transpose" else x.T


@lru_cache(1024)
def factors(x: Term) -> list[Term]:
    """Terms whose product is x, the numbers first. Among other factors, a dot product is one number."""

    def of_part(y: Term) -> list[Term]:
        return [y] if y.shape == SCALAR and any(z.shape != SCALAR for z in plain(y).parts) else factors(y)

    op, parts, found = plain(x).op, plain(x).parts, [x]
    if op == "mul":
        found = of_part(parts[0]) + of_part(parts[1])
    elif op == "neg":
        found = [term(-1), *of_part(parts[0])]
    elif op == "div" and parts[0] != ONE:
        found = [*of_part(parts[0]), 1 / parts[1]]
    elif op == "transpose":
        found = [transposed(y) for y in reversed(of_part(parts[0]))]
    elif op == "abs":
        found = [abs(y) for y in of_part(parts[0])]
    elif op == "pow" and (exponent := position(parts[1])) and 0 < exponent[1] <= MOST_PARTS:
        found = [parts[0] ** exponent[0]] if exponent[0] else []
        found += of_part(parts[0]) * exponent[1]
    return sorted(found, key=lambda y: y.shape != SCALAR) if len(found) <= MOST_PARTS else [x]


@lru_cache(1024)
def summands(x: Term) -> list[Term]:
    """Terms whose sum is x. Twice a number is the number and itself."""
    op, parts = plain(x).op, plain(x).parts
    if op in ("add", "sub"):
        found = summands(parts[0]) + [y if op == "add" else -y for y in summands(parts[1])]
        return found if len(found) <= MOST_PARTS else [x]
    return [parts[1]] * 2 if op == "mul" and parts[0] == whole(2) and x.shape == SCALAR else [x]


def halves(op: str, x: Term) -> Iterator[Sequence[Term]]:
    """The ways to see x as a product or as a sum of two terms. The last way to see a product is 1 × x."""
    parts = factors(x) if op == "mul" else summands(x)
    numbers = sum(y.shape == SCALAR for y in parts) if op == "mul" and parts[-1].shape != SCALAR else 0
    for at in range(max(numbers, 1), len(parts)):
        pair = [reduce(mul if op == "mul" else add, half) for half in (parts[:at], parts[at:])]
        yield from [pair] if op == "mul" else [pair, pair[::-1]]
    if op == "mul":
        yield ONE, x


def matches(pattern: Term, x: Term, found: Bindings) -> Iterator[Bindings]:
    """The ways to extend `found` so that the pattern becomes x. A matrix variable matches neither a number nor I."""
    found = dict(found)
    for wanted, length in zip(pattern.shape, x.shape):
        if (found.setdefault(wanted, length) if isinstance(wanted, Term) else wanted) != length:
            return
    if x.shape == SCALAR != pattern.shape:
        return
    if pattern.op == "variable":
        if plain(found.setdefault(pattern, x)) == plain(x) and plain(x).op != "identity":
            yield found
    elif pattern.op == "named":
        yield from matches(pattern.parts[0], x, {**found, pattern: x})
    elif (exponent := position(pattern)) and exponent[0]:  # m + 1 matches any exponent but a number
        if x.op != "number" and not x.free and found.setdefault(exponent[0], m := whole(x - exponent[1])) == m:
            yield found
    elif pattern.op == "transpose":
        yield from matches(pattern.parts[0], transposed(x), found)
    elif pattern.op in ("mul", "add"):
        for pair in halves(pattern.op, x):
            yield from _all_match(pattern.parts, pair, found)
    elif label(pattern) == label(usual(x)):
        yield from _all_match(pattern.parts, usual(x).parts, found)


def _all_match(patterns: Sequence[Term], xs: Sequence[Term], found: Bindings) -> Iterator[Bindings]:
    if not patterns:
        yield found
        return
    for more in matches(patterns[0], xs[0], found):
        yield from _all_match(patterns[1:], xs[1:], more)


def label(x: Term) -> tuple[object, ...]:
    """What tells two terms apart, other than their parts."""
    return x.op, *(arg for arg in x.args if not isinstance(arg, Term))
