"""An inequality holds if it is a sum of squares and of products of known inequalities, give or take known equations.

That is a Positivstellensatz certificate (Stengle, 1974). The terms worth trying are those that share a monomial with
the goal, and linear programming finds their weights.
"""

from __future__ import annotations

import copy
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Callable, NamedTuple

from ..kernel.algebra import DELTA, ORDERED, VALUE
from ..kernel.order import FIRST
from ..kernel.polynomials import UNIT, Monomial, Poly, Rational, combined, frozen, minus, plus, ratio, scaled
from ..kernel.rules import Known
from ..kernel.terms import FORMS, POSITIVE, Fact, Term
from .equations import Equations
from .forms import occurrences
from .matching import Matcher, Pattern
from .simplex import Vector, weights

Form = Callable[[Fact, Term, bool], list[Known]]  # what a fact M ⪰ 0 or M ≻ 0 says at a vector, perhaps strictly


class Root(NamedTuple):
    """Σ weight × half², over the variables."""

    weight: Monomial
    half: Poly
    variables: tuple[int, ...]


class Inequalities:
    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self.kernel, self.algebra = matcher, matcher.kernel, matcher.algebra
        self.facts: list[Known] = []
        self.written: list[Root] = []  # the squares that the goal shows
        self._cached_roots = cache(self._roots)
        self._patterns: list[tuple[Known, Pattern]] = []
        self._supports: dict[tuple[Monomial, int], list[Known]] = {}

    def fork(self) -> Inequalities:
        other = copy.copy(self)
        other.facts, other._patterns, other._supports = list(self.facts), list(self._patterns), {}
        return other

    def learn(self, known: Known) -> None:
        self.facts.append(known)
        self._patterns += self.matcher.patterns(known)
        self._supports = {}

    def square(self, p: Poly, variables: Sequence[int] = (), weight: Known | None = None) -> Known:
        known = self.kernel.product(self.kernel.anything(p), self.kernel.anything(p))
        return self.matcher.summed(self.kernel.product(weight, known) if weight else known, variables)

    def roots(self, m: Monomial) -> list[Root]:
        """The ways to see a monomial as a sum of squares: uᵀAᵀA u is Σᵢ (A u)ᵢ²."""
        return self._cached_roots(m, self.matcher.reserved)

    def _roots(self, m: Monomial, reserved: frozenset[int]) -> list[Root]:
        flat, counts = self.matcher.flat(m), Counter(m)
        options = []
        for k, f in enumerate(m):
            if counts[f] % 2 and m.index(f) == k and 0 < len(self.algebra.factors[f].ranges) <= 10:
                bound = sorted(
                    {b for owner, (_, at) in zip(flat.owners, flat.atoms) if owner == k for b, _ in at if b < 0}
                )
                subsets = [*itertools.combinations(range(len(bound)), 1), *itertools.combinations(range(len(bound)), 2)]
                options.append(
                    [[bound[::-1][at] for at in subset] for subset in subsets if self._halves(f, subset)] or [[]]
                )
        roots = []
        for choice in itertools.islice(itertools.product(*options), 4):
            _, summand, variables = self.matcher.opened(m, itertools.chain(*choice), reserved)
            for counts in map(Counter, summand if len(summand) == 1 else ()):
                half = tuple(f for f, count in counts.items() for _ in range(count // 2))
                if half:
                    roots.append(
                        Root(tuple(f for f, count in counts.items() if count % 2), {half: 1}, tuple(variables))
                    )
        return roots

    def _halves(self, f: int, subset: tuple[int, ...]) -> bool:
        """Whether freeing these subscripts leaves pairs, and perhaps some weights that have no sum."""
        heads = self.matcher.flat((f,)).heads
        if sum(count % 2 for count in heads.values()) > 2 or max(heads.values()) < 2:
            return False
        counts = Counter(min(self.matcher.opened((f,), [-1 - at for at in subset]).cofactor, default=()))
        odd = [g for g, count in counts.items() if count % 2]
        return len(odd) < sum(counts.values()) and all(len(self.algebra.factors[g].atoms) == 1 for g in odd)

    def supports(self, m: Monomial, depth: int) -> list[Known]:
        """Things that are not negative and have this monomial, each using at most `depth` facts of several terms."""
        if (m, depth) not in self._supports:
            self._supports[m, depth] = []
            self._supports[m, depth] = distinct(itertools.islice(self._supporting(m, depth), 120))
        return self._supports[m, depth]

    def _supporting(self, m: Monomial, depth: int) -> Iterator[Known]:
        kernel = self.kernel
        if not m:
            yield kernel.anything(UNIT)
        for at, f in enumerate(m):
            if self.algebra.lone(f)[0] in (DELTA, ORDERED, VALUE):
                both = self.square({(f,): 1}), self.square({(): 1, (f,): -1})
                yield from (
                    kernel.product(side, k) for k in self.supports(m[:at] + m[at + 1 :], depth) for side in both
                )
                return
        for weight, half, variables in self.roots(m):
            for known in self.supports(weight, depth):
                yield from self._sums(self.square(half, (), known), variables)
        for fact, pattern in self._patterns:
            if (left := depth - (len(fact.poly) > 1)) >= 0:
                for values, cofactor, summed in self.matcher.matches(pattern, m):
                    if len(cofactor) == 1 and (others := self.supports(min(cofactor), left)):
                        instance = kernel.instance(fact, values)
                        for known in others if instance.poly else ():
                            yield from self._sums(kernel.product(instance, known), summed)

    def _sums(self, summand: Known, variables: Sequence[int]) -> Iterator[Known]:
        """The whole sum, the sum beyond some size, and the sum without one term."""
        matcher, order = self.matcher, self.algebra.order
        yield matcher.summed(summand, variables)
        for v in variables:
            rest, last = [w for w in variables if w != v], order.ranges[v][1]
            for place in matcher.places:
                if last and order.at_most(place, last) and order.at_most(FIRST, place):
                    if place in matcher.ends and place != last:
                        beyond = self.square(minus(UNIT, self.algebra.atom(ORDERED, (v, 0), place)))
                        yield matcher.summed(self.kernel.product(summand, beyond), variables)
                    if place in matcher.subscripts:
                        yield self.kernel.instance(self.kernel.others(matcher.summed(summand, rest), v), {v: place})

    def _aligned(self, root: Root, other: Root) -> Iterator[Poly]:
        """Another root's half, in this one's variables."""
        ranges = self.algebra.order.ranges
        for variables in itertools.permutations(other.variables):
            if [ranges[v] for v in variables] == [ranges[v] for v in root.variables] and root.weight == other.weight:
                yield self.algebra.substituted(other.half, {v: (w, 0) for v, w in zip(variables, root.variables)})

    def _partners(self, root: Root, p: Poly) -> Iterator[tuple[Rational, Poly]]:
        """Each term of p that is Σ weight × half × partner, as its coefficient and that partner."""
        (half,) = root.half
        pattern = self.matcher.pattern(tuple(sorted(root.weight + half)), root.variables)
        for m, c in p.items():
            found = {}
            for values, cofactor, summed in self.matcher.matches(pattern, m):
                if sorted(values.values()) == sorted((v, 0) for v in summed):
                    partner = self.algebra.substituted(cofactor, {at[0]: (v, 0) for v, at in values.items()})
                    found[frozen(partner)] = partner
            if frozen(root.half) not in found and not (c > 0 and any(not each.weight for each in self.roots(m))):
                yield from ((ratio(c, len(found)), partner) for partner in found.values())

    def _completed(self, p: Poly, turns: int) -> Iterator[Known]:
        """Complete the square, take it away, and go on: Lagrange's reduction of a quadratic form."""
        following = None
        for m in sorted(p, key=lambda m: -self.matcher.weight(m)) if turns else ():
            for root in self.roots(m) if p[m] > 0 else ():
                partners = list(self._partners(root, p))
                for weight in self.supports(root.weight, 0)[:1] if partners else ():
                    shift = combined((ratio(c, 2 * p[m]), partner) for c, partner in partners)
                    known = self.square(plus(root.half, shift), root.variables, weight)
                    following = following or minus(p, scaled(p[m], known.poly))
                    yield known
                    yield self.square(plus(root.half, scaled(2, shift)), root.variables, weight)
        if following:
            yield from self._completed(following, turns - 1)

    def _squares(self, goals: Sequence[Poly], nearby: Iterable[Monomial]) -> Iterator[Known]:
        """Squares of two terms, of which one is half of a monomial at hand."""
        for p in goals:
            yield from itertools.islice(self._completed(p, 4), 40)
        monomials = dict.fromkeys([*itertools.chain(*goals), *nearby])
        roots = [*self.written, *itertools.islice((root for m in monomials for root in self.roots(m)), 12)]
        for at, root in enumerate(roots):
            for weight in self.supports(root.weight, 0)[:1]:
                partners = [q for other in roots[:at] for q in self._aligned(root, other)]
                signed = [(sign, q) for q in partners + [UNIT] * (not root.variables) for sign in (1, -1)]
                if len(root.half) == 1:
                    signed += [(1 if c > 0 else -1, q) for p in goals for c, q in self._partners(root, p)]
                for sign, q in signed:
                    yield self.square(plus(root.half, scaled(sign, q)), root.variables, weight)
            yield from (
                self._cauchy_schwarz(root, self.written[:at]) if root.variables and not root.weight and at < 8 else ()
            )
        for m in goals[0]:  # 1 is Σⱼ δᵢⱼ², which gives Bessel's inequality for an axis
            for i in self.algebra.variables([m]):
                if last := self.algebra.order.ranges[i][1]:
                    j = self.matcher.variable(last, self.matcher.flat(m).uses)
                    pattern = Pattern((), UNIT, (i, j), (((i, 0), (j, 0)),))
                    for values, cofactor, summed in self.matcher.insertions(pattern, m):
                        if values[i] == (i, 0):
                            yield self.square(minus(self.algebra.atom(DELTA, *values.values()), cofactor), summed)

    def _cauchy_schwarz(self, root: Root, others: Sequence[Root]) -> Iterator[Known]:
        """Lagrange's identity, Σ (aᵢ bⱼ − aⱼ bᵢ)², where b is another half, all ones, or the identity matrix."""
        algebra, ranges, variables = self.algebra, self.algebra.order.ranges, root.variables
        last = ranges[variables[0]][1]
        partners = [q for other in others for q in self._aligned(root, other)]
        if last and len(variables) == 1 or len(variables) == 2 and ranges[variables[0]] == ranges[variables[1]]:
            partners.append(algebra.atom(DELTA, *((v, 0) for v in variables)) if variables[1:] else UNIT)
            yield from (self.square(combined([(1, root.half), (sign, partners[-1])]), variables) for sign in (1, -1))
        copies = {v: (algebra.order.variable(*ranges[v], ("copy", v)), 0) for v in variables}
        for b in (b for b in partners if len(b) * len(root.half) < 30):
            cross = minus(
                *(algebra.times(x, algebra.substituted(y, copies)) for x, y in ((root.half, b), (b, root.half)))
            )
            yield (known := self.square(cross, [*variables, *(v for v, _ in copies.values())]))
            for share in algebra.function("reciprocal", algebra.atom(VALUE, last or FIRST)):
                yield from (self.kernel.product(known, weight) for weight in self.supports(share, 0)[:1])

    def _forms(self, m: Monomial, value: Form | None, strict: bool) -> Iterator[Known]:
        """Values of the quadratic forms that are known not to be negative."""
        for fact in self.kernel.facts:
            if value and fact.relation in FORMS and not fact.free:
                size = fact.left.shape[0]
                a = self.algebra.order.variable(FIRST, self.kernel.meaning.position(size), "vector")
                for x, y, rest, summed in occurrences(self.matcher, fact, m, a):
                    far = self.algebra.times(y, {rest: 1})
                    choices = [
                        (z, known) for z in (x, y, plus(x, y), minus(x, y)) for known in self.supports(rest, 0)[:1]
                    ]
                    choices += [(z, self.kernel.anything(UNIT)) for z in (plus(x, far), minus(x, far)) if rest]
                    for z, weight in choices:
                        if z and (vector := self.matcher.as_matrix(z, a, 0, (size, 1))):
                            for known in value(fact, vector, strict):
                                yield self.matcher.summed(self.kernel.product(known, weight), summed)

    def bound(
        self,
        p: Poly,
        strict: bool,
        equations: Equations,
        effort: int,
        value: Form | None,
        extra: Sequence[Known] = (),
    ) -> Known | None:
        """p ≥ 0 or p > 0. The candidates grow in rounds, each from the monomials of the last."""
        seeds = {**dict.fromkeys((m for known in extra for m in known.poly), 1), **p}
        candidates = [*extra, *self.facts]
        if known := self.combination(p, strict, candidates, equations):
            return known
        equations.rewritten(p, 100)
        monomials = explored = equations.explore(seeds, (6, 30, 100)[effort], effort > 0)
        done: set[Monomial] = set()
        for turn in range(2 + min(effort, 1)):
            new = [m for m in dict.fromkeys(monomials) if m not in done][: len(seeds) + (12, 50, 150)[effort]]
            done.update(new)
            found = [
                known
                for m in new
                for known in (*self.supports(m, 1 + (effort > 0 == turn)), *self._forms(m, value, strict))
            ]
            if turn == 1 and effort:
                nearby = [*explored[:12], *(m for known in (*extra, *self.facts) for m in known.poly)]
                nearby += [pattern.core for _, pattern in equations.patterns]
                found += self._squares(_once([seeds, equations.reduced(seeds)[0]]), nearby)
            candidates = distinct(candidates + found)
            monomials = sorted({m for known in found for m in known.poly}, key=lambda m: (self.matcher.weight(m), m))
            if equations.patterns:
                for m in monomials[: (30, 200, 600)[effort]]:
                    equations.neighbours(m)
                rests = {m: 1 for known in found for m in equations.reduced(known.poly)[0]}
                equations.explore(dict(itertools.islice(rests.items(), (20, 150, 400)[effort])), (5, 40, 150)[effort])
            if known := self.combination(p, strict, candidates, equations):
                return known
        return None

    def combination(self, p: Poly, strict: bool, candidates: list[Known], equations: Equations) -> Known | None:
        """Solve Σ wⱼ candidateⱼ = (1 + t) p. For p > 0, the weights of the positive candidates must add up to 1 + s."""
        rest, candidates = equations.reduced(p)[0], [self.kernel.anything(UNIT), *candidates]
        vectors = [
            {**equations.reduced(k.poly)[0], **({None: 1} if strict and k.signs == POSITIVE else {})}
            for k in candidates
        ]
        more: list[Vector] = [scaled(-1, rest), {None: -1}] if strict else []
        found = weights([*vectors, *more], {**rest, **({None: 1} if strict else {})}, self.algebra.clock)
        if found is None:
            return None
        scale = 1 + found.get(len(vectors), 0)
        known = self.kernel.combination((ratio(w, scale), candidates[j]) for j, w in found.items() if j < len(vectors))
        return self.kernel.combination([(1, known), *equations.reduced(minus(p, known.poly))[1]])


def _once(polys: Iterable[Poly]) -> list[Poly]:
    return list({frozen(p): p for p in polys}.values())


def distinct(knowns: Iterable[Known]) -> list[Known]:
    return list({(frozen(known.poly), known.signs): known for known in reversed(list(knowns)) if known.poly}.values())[
        ::-1
    ]
