"""Seeing a quadratic form in a monomial: if M ⪰ 0 is known, uᵀAᵀM A v has the sides A u and A v."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..kernel.algebra import DELTA
from ..kernel.order import FIRST
from ..kernel.polynomials import Monomial, Poly
from ..kernel.terms import Fact
from .matching import Match, Matcher


class Occurrence(NamedTuple):
    """Σ leftᵀM right × rest, over the variables in `summed`."""

    left: Poly
    right: Poly
    rest: Monomial
    summed: list[int]


def occurrences(matcher: Matcher, fact: Fact, m: Monomial, a: int) -> Iterator[Occurrence]:
    """The ways to see the fact's matrix in a monomial. The variable `a` counts the entries of the two vectors."""
    order = matcher.order
    i, j = (order.variable(FIRST, order.ranges[a][1], ("form", k)) for k in range(2))
    for entry in matcher.kernel.meaning.entry(fact.left - fact.right, (i, 0), (j, 0)):
        for match in matcher.matches(matcher.pattern(entry, (i, j)), m):
            for monomial in match.cofactor:
                if found := _parted(matcher, match, monomial, (i, j), a):
                    yield found


def _parted(matcher: Matcher, match: Match, m: Monomial, slots: tuple[int, int], a: int) -> Occurrence | None:
    """Part the cofactor m into what meets each of the matrix's subscripts, opening one of its sums if need be."""
    algebra, ends = matcher.algebra, [match.values[slot] for slot in slots]
    own = [base for base, _ in ends if base in match.summed and ends[0] != ends[1]]
    for bound in [], *([b] for b in matcher.flat(m).ranges):
        _, summand, opened = matcher.opened(m, bound, match.summed)
        factors = min(summand, default=())
        left, right = (tuple(f for f in factors if base in own and base in algebra.bases[f]) for base, _ in ends)
        if set(left).isdisjoint(right):
            x, y = (
                algebra.substituted({side: 1}, {end[0]: (a, 0)}) if end[0] in own else algebra.atom(DELTA, end, (a, 0))
                for side, end in zip((left, right), ends)
            )
            rest = tuple(f for f in factors if f not in left + right)
            return Occurrence(x, y, rest, [v for v in match.summed if v not in own] + opened)
    return None
