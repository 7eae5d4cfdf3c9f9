"""An inequality holds if it is a sum of squares and of products of known inequalities, give or take known equations.

That is a Positivstellensatz certificate (Stengle, 1974). The terms worth trying are those that share a monomial with
the goal, and linear programming finds their weights.
"""

from __future__ import annotations

import copy
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Callable, NamedTuple

from ..kernel.algebra import DELTA, ORDERED, VALUE
from ..kernel.order import FIRST
from ..kernel.polynomials import UNIT, Monomial, Poly, frozen, minus, plus, ratio, scaled
from ..kernel.rules import Known
from ..kernel.signs import FORMS, POSITIVE
from ..kernel.terms import Fact, Term
from .equations import Equations
from .forms import occurrences
from .matching import Matcher, Pattern
from .simplex import Vector, weights
from .squares import Squares

Form = Callable[[Fact, Term, bool], list[Known]]  # what a fact M ⪰ 0 or M ≻ 0 says at a vector, perhaps strictly


class Reach(NamedTuple):
    """How many monomials each part of a search for terms looks at. These decide what is found, never what is true."""

    explored: int  # by the equations, starting from the goal
    supported: int  # for which terms are sought in one round
    linked: int  # of those terms, to which the equations are applied once
    followed: int  # of what is then left, from which they explore again
    further: int  # on that second exploration


REACH = [Reach(6, 12, 30, 20, 5), Reach(30, 50, 200, 150, 40), Reach(100, 150, 600, 400, 150)]  # by effort


class Inequalities:
    def __init__(self, matcher: Matcher, equations: Equations) -> None:
        self.matcher, self.kernel, self.algebra, self.equations = matcher, matcher.kernel, matcher.algebra, equations
        self.squares = Squares(matcher)
        self.facts: list[Known] = []
        self._patterns: list[tuple[Known, Pattern]] = []
        self._supports: dict[tuple[Monomial, int], list[Known]] = {}

    def fork(self, equations: Equations) -> Inequalities:
        other = copy.copy(self)
        other.facts, other._patterns, other._supports = list(self.facts), list(self._patterns), {}
        other.equations = equations
        return other

    def learn(self, known: Known) -> None:
        self.facts.append(known)
        self._patterns += self.matcher.patterns(known)
        self._supports = {}

    def square(self, p: Poly, variables: Sequence[int] = (), weight: Known | None = None) -> Known:
        known = self.kernel.product(self.kernel.anything(p), self.kernel.anything(p))
        return self.matcher.summed(self.kernel.product(weight, known) if weight else known, variables)

    def bound(self, p: Poly, strict: bool, effort: int, form: Form | None, extra: Sequence[Known] = ()) -> Known | None:
        """p ≥ 0 or p > 0. The candidates grow in rounds, each from the monomials of the last."""
        equations, reach, candidates = self.equations, REACH[effort], [*extra, *self.facts]
        if known := self.combination(p, strict, candidates):
            return known
        equations.rewrite(p, 100)
        seeds = {**dict.fromkeys(_monomials(extra), 1), **p}
        monomials = explored = equations.explore(seeds, reach.explored, effort > 0)
        done: set[Monomial] = set()
        for turn, depth in enumerate((2, 1, 1) if effort else (1, 1)):
            done.update(new := [m for m in monomials if m not in done][: len(seeds) + reach.supported])
            found = [known for m in new for known in (*self.supports(m, depth), *self._forms(m, form, strict))]
            if turn == 1 and effort:
                found += self._guessed(seeds, [*explored[:12], *_monomials([*extra, *self.facts])])
            candidates = distinct(candidates + found)
            monomials = sorted(set(_monomials(found)), key=self.matcher.rank)
            if equations.patterns:
                for m in monomials[: reach.linked]:
                    equations.neighbours(m)
                rests = {m: 1 for known in found for m in equations.reduced(known.poly)[0]}
                equations.explore(dict(itertools.islice(rests.items(), reach.followed)), reach.further)
            if known := self.combination(p, strict, candidates):
                return known
        return None

    def combination(self, p: Poly, strict: bool, candidates: Sequence[Known]) -> Known | None:
        """Solve Σ wⱼ candidateⱼ = (1 + t) p. For p > 0, the weights of the positive candidates must add up to 1 + s."""
        reduced, candidates = self.equations.reduced, [self.kernel.anything(UNIT), *candidates]
        rest, surplus = reduced(p)[0], {None: 1} if strict else {}
        vectors = [{**reduced(known.poly)[0], **(surplus if known.signs == POSITIVE else {})} for known in candidates]
        t_and_s: list[Vector] = [scaled(-1, rest), {None: -1}] if strict else []
        found = weights([*vectors, *t_and_s], {**rest, **surplus}, self.algebra.clock)
        if found is None:
            return None
        scale = 1 + found.get(len(vectors), 0)
        known = self.kernel.combination((ratio(w, scale), candidates[j]) for j, w in found.items() if j < len(vectors))
        return self.kernel.combination([(1, known), *reduced(minus(p, known.poly))[1]])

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
        for weight, half, variables in self.squares.seen_in(m):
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

    def _guessed(self, p: Poly, nearby: Sequence[Monomial]) -> Iterator[Known]:
        """Squares of sums, for the goal as it stands and as the equations leave it."""
        goals = [p] if (rest := self.equations.reduced(p)[0]) == p else [p, rest]
        stated = (pattern.core for _, pattern in self.equations.patterns)
        for weight, half, variables in self.squares.guesses(goals, [*nearby, *stated]):
            yield from (self.square(half, variables, known) for known in self.supports(weight, 0)[:1])

    def _forms(self, m: Monomial, form: Form | None, strict: bool) -> Iterator[Known]:
        """Where the monomial has xᵀM y, and M ⪰ 0 is known: the form at x, at y, and at their sum and difference."""
        for fact in self.kernel.facts:
            if form and fact.relation in FORMS and not fact.free:
                size = fact.left.shape[0]
                a = self.algebra.order.variable(FIRST, self.kernel.meaning.position(size), "vector")
                for x, y, rest, summed in occurrences(self.matcher, fact, m, a):
                    for z, weight in itertools.product((x, y, plus(x, y), minus(x, y)), self.supports(rest, 0)[:1]):
                        if z and (vector := self.matcher.as_matrix(z, a, 0, (size, 1))):
                            for known in form(fact, vector, strict):
                                yield from self._sums(self.kernel.product(known, weight), summed)


def _monomials(knowns: Iterable[Known]) -> Iterator[Monomial]:
    return (m for known in knowns for m in known.poly)


def distinct(knowns: Iterable[Known]) -> list[Known]:
    found: dict[object, Known] = {}
    for known in knowns:
        found.setdefault((frozen(known.poly), known.signs), known)
    return [known for known in found.values() if known.poly]
