"""What to try, in what order. Each tactic turns a goal into simpler ones, and their proofs into its own.

A goal is a polynomial p and the signs that it is to have.
"""

from __future__ import annotations

import contextlib
import copy
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import Callable

from ..kernel.algebra import ORDERED, VALUE
from ..kernel.order import FIRST
from ..kernel.polynomials import UNIT, Monomial, Poly, Rational, combined, frozen, minus, ratio, scaled
from ..kernel.rules import Known
from ..kernel.signs import ANY_SIGN, NEGATIVE, NOT_NEGATIVE, NOT_POSITIVE, NOT_ZERO, POSITIVE, ZERO, Signs
from .forms import occurrences
from .functions import Functions

Attempts = Iterator["Known | None"]


class Search(Functions):
    consequences: Callable[[Search], None] | None = None  # what else to learn after a supposition

    def prove(self, p: Poly, signs: Signs, depth: int) -> Known | None:
        if (known := self.stated(p)).signs <= signs:
            return known
        if signs in (NEGATIVE, NOT_POSITIVE):
            mirrored = self.prove(scaled(-1, p), frozenset(-sign for sign in signs), depth)
            return mirrored and self.kernel.combination([(-1, mirrored)])
        key = frozen(p), signs, depth, self.effort
        if key not in self.tried:
            self.tried[key] = None  # so that no goal is its own subgoal
            result = next(filter(None, self._attempts(p, signs, depth)), None)
            self.tried[key] = result
        return self.tried[key]

    def _attempts(self, p: Poly, signs: Signs, depth: int) -> Attempts:
        yield self.cleared(p, signs, 0)
        if signs in (POSITIVE, NOT_NEGATIVE):
            yield self._factored(p, signs) or self._above_abs(p, signs)
        if signs == NOT_ZERO:
            yield self._each_factor(p) or self.directly(p, signs)
        yield self._either_side(p, 0) if signs == NOT_ZERO else self.directly(p, signs)
        if depth:
            yield self.cleared(p, signs, depth)
            yield self._by_indicator(p, signs, depth)
            if signs == NOT_ZERO:
                yield self._not_zero(p, depth - 1) or self._either_side(p, depth - 1)
            else:
                yield from self._equation(p, depth - 1) if signs == ZERO else self._inequality(p, signs, depth - 1)
            yield self._by_sign(p, signs, depth)

    @contextlib.contextmanager
    def _supposing(self, known: Known) -> Iterator[Search]:
        """A copy of this search that knows one more thing."""
        other, reserved = copy.copy(self), self.matcher.reserved
        other.equations = self.equations.fork()
        other.inequalities = self.inequalities.fork(other.equations)
        other.not_zero, other.learnt, other.arguments = list(self.not_zero), dict(self.learnt), dict(self.arguments)
        other.tried, other.forms, self.matcher.reserved = {}, {}, reserved | known.fixed
        other.learn(known)
        other.refine()
        if self.consequences:
            self.consequences(other)
        yield other
        self.matcher.reserved = reserved

    def _refuted(self, p: Poly, signs: Signs, absurd: Callable[[Search], Known | None]) -> Known | None:
        with self._supposing(self.kernel.suppose(p, signs)) as search:
            known = absurd(search)
        return known and self.kernel.refuted(p, signs, known)

    def _multiplied(self, p: Poly, signs: Signs, depth: int) -> Attempts:
        """Multiply by something that is not zero, or that is positive."""
        for known in itertools.islice(self.multipliers(p), 8):
            if signs == ZERO or known.signs == POSITIVE:
                product = self.prove(self.algebra.times(p, known.poly), signs, depth)
                yield product and self.kernel.quotient(p, product, known)

    # p = 0

    def _equation(self, p: Poly, depth: int) -> Attempts:
        yield from self._multiplied(p, ZERO, depth)
        variables = self.algebra.variables(p)
        if len(p) < 12 and all(self.algebra.order.ranges[v][1] for v in variables):
            yield self._vanishing(p, variables, partial(self._no_length, p))
        below = self.prove(p, NOT_POSITIVE, depth + 1)
        above = below and self.prove(p, NOT_NEGATIVE, depth + 1)
        yield below and above and self.kernel.both(below, above)
        if not variables:
            yield self._refuted(p, NOT_ZERO, lambda search: search._contradiction(p, 0))

    def _vanishing(
        self, p: Poly, variables: Sequence[int], no_length: Callable[[Poly], Known | None], weight: Monomial = ()
    ) -> Known | None:
        """p = 0 if `no_length` shows Σ w p² ≤ 0, for a positive weight w."""
        kernel = self.kernel
        if self.matcher.reserved.intersection(variables) or not (positive := self.prove({weight: 1}, POSITIVE, 0)):
            return None
        length, others = self.inequalities.square(p, (), positive), []
        for v in variables:
            others.append((-1, kernel.others(length, v)))
            length = kernel.total(length, v)
        if not (known := no_length(length.poly)):
            return None
        supposed = kernel.suppose(p, NOT_ZERO)
        term = kernel.product(positive, kernel.product(supposed, supposed))
        return kernel.refuted(p, NOT_ZERO, kernel.both(kernel.combination([(1, known), *others]), term))

    def _no_length(self, p: Poly, length: Poly) -> Known | None:
        """The vector p has no length, perhaps because a definite form would otherwise be positive there."""
        found = self.prove(length, ZERO, 0) or self.prove(length, NOT_POSITIVE, 0)
        vectors = [
            self.matcher.as_matrix(p, v, 0, (fact.left.shape[0], 1))
            for fact, v in itertools.product(self.kernel.facts, self.algebra.variables(p))
            if fact.relation == "≻"
            and self.algebra.order.ranges[v] == (FIRST, self.kernel.meaning.position(fact.left.shape[0]))
        ]
        if found or not any(vectors):
            return found
        return self._refuted(
            length, POSITIVE, lambda search: search.absurd([k for x in vectors if x for k in search.forms_at(x)])
        )

    # p ≠ 0

    def _each_factor(self, p: Poly) -> Known | None:
        if len(p) != 1 or len(m := max(p)) < 2:
            return None
        factors = [known for f in m if (known := self.prove({(f,): 1}, NOT_ZERO, 0))]
        return (
            reduce(self.kernel.product, factors, self.kernel.anything({(): p[m]})) if len(factors) == len(m) else None
        )

    def _either_side(self, p: Poly, depth: int) -> Known | None:
        return self.prove(p, POSITIVE, depth) or self.prove(p, NEGATIVE, depth)

    def _not_zero(self, p: Poly, depth: int) -> Known | None:
        return self._refuted(p, ZERO, lambda search: search._contradiction(p, depth))

    def _contradiction(self, p: Poly, depth: int) -> Known | None:
        """After a supposition on p, something known not to be zero is zero, or the inequalities cannot all hold."""
        for zero in self._vanished(p):
            self.learn(zero or self.kernel.anything(UNIT))
        valued = [known for known in self.learnt.values() if known.signs == ZERO and len(known.poly) == 2]
        constants = [(known, self.kernel.anything({(): c})) for known in valued if (c := known.poly.get(()))]
        units = [self.kernel.combination([(1, known), (-1, c)]) for known, c in constants]  # uᵀu = 1 gives uᵀu > 0
        for known in *itertools.islice(self.multipliers(p), 8), *units[:4]:
            if zero := self.prove(known.poly, ZERO, depth):
                return self.kernel.both(zero, known)
        return self.absurd(self.products({}))

    def _vanished(self, p: Poly) -> Attempts:
        """Where a sum of squares or a definite form is zero, so is what it squares."""
        nearby = self.equations.neighbours(min(p))[:6] if len(p) == 1 else []
        squares = self.inequalities.squares
        seen = [square for m in dict.fromkeys([*list(p)[:1], *nearby]) for square in squares.seen_in(m)]
        for weight, half, variables in squares.written + seen:
            yield self._vanishing(half, variables, lambda q: self.equations.zero(q, 10, [False]), weight)
        for fact in [fact for fact in self.kernel.facts if fact.relation == "≻" and not fact.free and len(p) == 1]:
            a = self.matcher.variable(self.kernel.meaning.position(fact.left.shape[0]), self.algebra.variables(p))
            for x, y, _, _ in itertools.islice(occurrences(self.matcher, fact, min(p), a), 4):
                if x == y and self.algebra.variables(x) == [a]:
                    yield self._vanishing(x, [a], partial(self._no_length, x))

    # p ≥ 0 and p > 0

    def _inequality(self, p: Poly, signs: Signs, depth: int) -> Attempts:
        yield self._squared(p, signs, depth)
        yield from self._multiplied(p, signs, 0)
        if signs == POSITIVE and (weak := self.prove(p, NOT_NEGATIVE, depth)):
            strict = self._not_zero(p, depth)
            yield strict and self.kernel.both(weak, strict)
        yield self._refuted(p, ANY_SIGN - signs, lambda search: search.absurd(search.products(p)))
        yield self._term_by_term(p, signs, depth + 1)

    def _factored(self, p: Poly, signs: Signs) -> Known | None:
        """Divide by something that is known to have the sign."""
        for fact in [fact for fact in self.inequalities.facts if 1 < len(fact.poly) < len(p) and fact.signs <= signs]:
            q = _quotient(p, fact.poly)
            if (
                q
                and self.algebra.times(q, fact.poly) == p
                and (known := self.at_once(q, signs) or self.prove(q, signs, 0))
            ):
                return self.kernel.product(fact, known)
        return None

    def _squared(self, p: Poly, signs: Signs, depth: int) -> Known | None:
        """a ≥ b if a ≥ 0 and a² ≥ b². The roots go on one side, where they can be squared away."""
        kernel, roots = self.kernel, set(self.of_kind(p, "sqrt", "abs"))
        rooted = {m: c for m, c in p.items() if roots.intersection(m)}
        larger = {m: c for m, c in rooted.items() if c > 0} or {m: c for m, c in p.items() if c > 0 or m not in rooted}
        if rooted and (positive := self.prove(larger, NOT_NEGATIVE, 0)):
            supposed = kernel.suppose(p, ANY_SIGN - signs)
            product = kernel.product(supposed, kernel.combination([(2, positive), (-1, supposed)]))
            if known := self.prove(product.poly, signs, depth):
                return kernel.refuted(p, supposed.signs, kernel.both(known, product))
        return None

    def _term_by_term(self, p: Poly, signs: Signs, depth: int) -> Known | None:
        """Sums over one range are compared term by term. What stands outside them is shared out evenly."""
        algebra, ranges = self.algebra, [self.matcher.flat(m).ranges for m in p]
        ends = {last for each in ranges for last in each.values()}
        if len(ends) != 1 or max(map(len, ranges)) > 2 or self.of_kind(p, "abs", "sqrt"):
            return None
        i = self.matcher.variable(last := min(ends), {*algebra.variables(p), *self.matcher.reserved})
        share, terms = algebra.function("reciprocal", algebra.atom(VALUE, last)), []
        for m, bound in zip(p, ranges):
            _, term, own = self.matcher.opened(m, list(bound)[:1])
            terms.append((p[m], algebra.substituted(term, {own[0]: (i, 0)}) if own else algebra.times(term, share)))
        self.matcher.notice(summand := combined(terms))
        self.notice(summand)
        known = self.prove(summand, signs, depth)
        return total if known and i not in known.fixed and (total := self.kernel.total(known, i)).poly == p else None

    # Cases

    def _above_abs(self, p: Poly, signs: Signs) -> Known | None:
        """a ≥ |b| if a ≥ −b and a ≥ b."""
        kernel, cases = self.kernel, []
        f = next((f for f in self.of_kind(p, "abs") if p.get((f,), 0) < 0), None)
        if f is None:
            return None
        b = self.algebra.argument(self.algebra.lone(f))
        for side in NEGATIVE, NOT_NEGATIVE:
            rule = kernel.definition(self.algebra.lone(f), kernel.suppose(b, side))[1]
            if not (known := self.prove(minus(p, scaled(p[f,], rule.poly)), signs, 0)):
                return None
            cases.append(kernel.combination([(1, known), (p[f,], rule)]))
        return kernel.cases(b, NEGATIVE, *cases)

    def _by_sign(self, p: Poly, signs: Signs, depth: int) -> Known | None:
        """Whether what is under an absolute value is negative."""
        for atom in map(self.algebra.lone, self.of_kind(p, "abs")):
            if (argument := self.define(atom)).signs >= NOT_ZERO:
                return self._by_cases(p, signs, depth, argument.poly, NEGATIVE)
        return None

    def _by_indicator(self, p: Poly, signs: Signs, depth: int) -> Known | None:
        """Whether i = j, or whether i ≤ j."""
        for q in self._indicators(p):
            if q.keys() - {()} and not any(self.prove(each, ZERO, 0) for each in (q, minus(q, UNIT))):
                return self._by_cases(p, signs, depth, q, ZERO)
        return None

    def _indicators(self, p: Poly) -> Iterator[Poly]:
        """Those of p. Then those that say whether its subscripts are in the ranges of which facts speak."""
        algebra, ranges = self.algebra, self.algebra.order.ranges
        for f in self.of_kind(p, "delta", "ordered"):
            yield {(f,): 1}
        variables = algebra.variables(p)
        stated = {f for known in self.learnt.values() for m in known.poly for f in m}
        if any(head == ORDERED and at[1][0] in ranges for head, at in map(algebra.lone, stated)):
            for i, j in itertools.combinations(variables, 2):
                if ranges[i] == ranges[j]:
                    self.learn(self.kernel.trichotomy((i, 0), (j, 0)))
                    yield algebra.atom(ORDERED, (i, 0), (j, 0))
        for i, v in itertools.product(variables, algebra.variables([tuple(stated)])):
            if last := ranges[v][1]:
                yield algebra.atom(ORDERED, (i, 0), last)

    def _by_cases(self, p: Poly, signs: Signs, depth: int, q: Poly, first: Signs) -> Known | None:
        """Whether q has one of the `first` signs. If those are ZERO, q is an indicator, and otherwise 1."""
        kernel, cases = self.kernel, []
        second = kernel.suppose(q, ANY_SIGN - first)
        if first == ZERO:  # q (q − 1) = 0
            second = kernel.quotient(minus(q, UNIT), kernel.anything({}), second)
        for supposed in kernel.suppose(q, first), second:
            with self._supposing(supposed) as search:
                known = search.at_once(p, signs) or search.prove(p, signs, depth)
            if not known:
                return None
            cases.append(known)
        return kernel.cases(q, first, *cases)


def _quotient(p: Poly, divisor: Poly) -> Poly | None:
    """p / divisor by long division, if that leaves nothing over."""

    def leading(q: Poly) -> Monomial:
        return max(q, key=lambda m: (len(m), m[::-1]))

    top, result = Counter(leading(divisor)), dict[Monomial, Rational]()
    while p and not top - Counter(leading(p)):
        m = tuple(sorted((Counter(leading(p)) - top).elements()))
        result[m] = ratio(p[leading(p)], divisor[leading(divisor)])
        p = minus(p, {tuple(sorted(m + n)): result[m] * c for n, c in divisor.items()})
    return None if p else result
