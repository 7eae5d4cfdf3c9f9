"""Seeing a monomial as a sum of squares, and guessing which squares of longer sums a proof needs."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from typing import NamedTuple

from ..kernel.algebra import DELTA, VALUE
from ..kernel.order import FIRST
from ..kernel.polynomials import UNIT, Monomial, Poly, Rational, combined, frozen, minus, plus, ratio, scaled
from .matching import Matcher, Pattern


class Square(NamedTuple):
    """Σ weight × half², over the variables. It is not negative if the weight is not."""

    weight: Monomial
    half: Poly
    variables: tuple[int, ...]


class Squares:
    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self.algebra = matcher, matcher.algebra
        self.written: list[Square] = []  # those that the goal shows
        self._seen = cache(self._see)

    def seen_in(self, m: Monomial) -> list[Square]:
        """The ways to see a monomial as one: uᵀAᵀA u is Σᵢ (A u)ᵢ²."""
        return self._seen(m, self.matcher.reserved)

    def _see(self, m: Monomial, reserved: frozenset[int]) -> list[Square]:
        options, start = [], 0  # for each factor without a twin, the sets of subscripts at which to cut it in two
        for k, f in enumerate(m):
            count = len(self.algebra.factors[f].ranges)
            if m.count(f) % 2 and m.index(f) == k and 0 < count <= 10:
                cuts = (cut for size in (1, 2) for cut in itertools.combinations(range(-1, -count - 1, -1), size))
                options.append([[b - start for b in cut] for cut in cuts if self._halves(f, cut)] or [[]])
            start += count
        found = []
        for choice in itertools.islice(itertools.product(*options), 4):
            _, summand, variables = self.matcher.opened(m, itertools.chain(*choice), reserved)
            for counts in map(Counter, summand if len(summand) == 1 else ()):
                if half := tuple(f for f, count in counts.items() for _ in range(count // 2)):
                    found.append(Square(tuple(f for f in counts if counts[f] % 2), {half: 1}, tuple(variables)))
        return found

    def _halves(self, f: int, cut: Sequence[int]) -> bool:
        """Whether freeing these subscripts leaves pairs, and perhaps some weights that have no sum."""
        heads = self.matcher.flat((f,)).heads
        if sum(count % 2 for count in heads.values()) > 2 or max(heads.values()) < 2:
            return False
        counts = Counter(min(self.matcher.opened((f,), cut).cofactor, default=()))
        odd = [g for g, count in counts.items() if count % 2]
        return len(odd) < sum(counts.values()) and all(len(self.algebra.factors[g].atoms) == 1 for g in odd)

    def guesses(self, goals: Sequence[Poly], nearby: Iterable[Monomial]) -> Iterator[Square]:
        """Squares of sums, in which one term is half of a monomial at hand."""
        for p in goals:
            yield from itertools.islice(self._completed(p, 4), 40)
        seen = (square for m in dict.fromkeys(itertools.chain(*goals, nearby)) for square in self.seen_in(m))
        squares = [*self.written, *itertools.islice(seen, 12)]
        for at, square in enumerate(squares):
            yield from self._binomials(square, squares[:at], goals)
            if square.variables and not square.weight and at < 8:
                yield from self._lagrange(square, self.written[:at])
        for m in goals[0]:
            yield from self._from_an_axis(m)

    def _aligned(self, square: Square, others: Iterable[Square]) -> Iterator[Poly]:
        """The halves of other squares, in this one's variables."""
        ranges = self.algebra.order.ranges
        for other in others:
            for variables in itertools.permutations(other.variables) if other.weight == square.weight else ():
                if [ranges[v] for v in variables] == [ranges[v] for v in square.variables]:
                    yield self.algebra.substituted(other.half, {v: (w, 0) for v, w in zip(variables, square.variables)})

    def _partners(self, square: Square, p: Poly) -> Iterator[tuple[Rational, Poly]]:
        """Each term of p that is Σ weight × half × partner, as its coefficient and that partner."""
        (half,) = square.half
        pattern = self.matcher.pattern(tuple(sorted(square.weight + half)), square.variables)
        for m, c in p.items():
            found = {}
            for values, cofactor, summed in self.matcher.matches(pattern, m):
                if sorted(values.values()) == sorted((v, 0) for v in summed):
                    partner = self.algebra.substituted(cofactor, {at[0]: (v, 0) for v, at in values.items()})
                    found[frozen(partner)] = partner
            if frozen(square.half) not in found and not (c > 0 and any(not each.weight for each in self.seen_in(m))):
                yield from ((ratio(c, len(found)), partner) for partner in found.values())

    def _completed(self, p: Poly, turns: int) -> Iterator[Square]:
        """Complete the square, take it away, and go on: Lagrange's reduction of a quadratic form."""
        rest = None
        for m in sorted(p, key=lambda m: -self.matcher.weight(m)) if turns else ():
            for square in self.seen_in(m) if p[m] > 0 else ():
                if shift := combined((ratio(c, 2 * p[m]), partner) for c, partner in self._partners(square, p)):
                    yield (whole := square._replace(half=plus(square.half, shift)))
                    yield square._replace(half=plus(whole.half, shift))
                    rest = rest or minus(p, scaled(p[m], self._expanded(whole)))
        if rest:
            yield from self._completed(rest, turns - 1)

    def _expanded(self, square: Square) -> Poly:
        summand = self.algebra.times({square.weight: 1}, square.half, square.half)
        return reduce(self.algebra.total, square.variables, summand)

    def _binomials(self, square: Square, others: Sequence[Square], goals: Sequence[Poly]) -> Iterator[Square]:
        """(a ± b)², where b is another half or 1, or where the goal has the term a b."""
        partners = [*self._aligned(square, others), *([] if square.variables else [UNIT])]
        signed = list(itertools.product((1, -1), partners))
        if len(square.half) == 1:
            signed += [(1 if c > 0 else -1, b) for p in goals for c, b in self._partners(square, p)]
        return (square._replace(half=plus(square.half, scaled(sign, b))) for sign, b in signed)

    def _lagrange(self, square: Square, others: Sequence[Square]) -> Iterator[Square]:
        """Lagrange's identity, Σ (aᵢ bⱼ − aⱼ bᵢ)², where b is another half, all ones, or the identity matrix."""
        algebra, ranges, (_, a, variables) = self.algebra, self.algebra.order.ranges, square
        last, partners = ranges[variables[0]][1], list(self._aligned(square, others))
        if last and len(variables) == 1 or len(variables) == 2 and ranges[variables[0]] == ranges[variables[1]]:
            partners.append(algebra.atom(DELTA, *((v, 0) for v in variables)) if variables[1:] else UNIT)
            yield from (square._replace(half=both(a, partners[-1])) for both in (plus, minus))
        copies = {v: (algebra.order.variable(*ranges[v], ("copy", v)), 0) for v in variables}
        share = min(algebra.function("reciprocal", algebra.atom(VALUE, last or FIRST)))
        for b in partners:
            if len(a) * len(b) < 30:
                cross = minus(*(algebra.times(x, algebra.substituted(y, copies)) for x, y in ((a, b), (b, a))))
                yield from (Square(w, cross, (*variables, *(v for v, _ in copies.values()))) for w in ((), share))

    def _from_an_axis(self, m: Monomial) -> Iterator[Square]:
        """Σⱼ (δᵢⱼ − mᵢⱼ)², for an entry mᵢᵢ. This gives Bessel's inequality for the i-th axis."""
        for i in self.algebra.variables([m]):
            if last := self.algebra.order.ranges[i][1]:
                j = self.matcher.variable(last, self.matcher.flat(m).uses)
                for values, entry, summed in self.matcher.insertions(Pattern((), UNIT, (i, j), (((i, 0), (j, 0)),)), m):
                    if values[i] == (i, 0):
                        yield Square((), minus(self.algebra.atom(DELTA, *values.values()), entry), tuple(summed))
