"""What to try, in what order. Each tactic turns a goal into simpler ones, and their proofs into its own."""

from __future__ import annotations

import copy
import itertools
from collections import Counter
from collections.abc import Iterator
from functools import partial, reduce
from typing import Callable

from ..kernel.algebra import DELTA, ORDERED, VALUE, Atom
from ..kernel.order import FIRST
from ..kernel.polynomials import UNIT, Frozen, Monomial, Poly, Rational, combined, frozen, minus, ratio, scaled
from ..kernel.rules import Kernel, Known
from ..kernel.terms import (
    ANY_SIGN,
    FORMS,
    NEGATIVE,
    NOT_NEGATIVE,
    NOT_POSITIVE,
    NOT_ZERO,
    POSITIVE,
    ZERO,
    Fact,
    Signs,
    Term,
)
from .equations import Equations
from .inequalities import Inequalities, distinct
from .matching import Matcher


class Search:
    """`effort` sets how far the linear algebra reaches, and `depth` how many tactics may be nested."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self.algebra, self.matcher = kernel, kernel.algebra, Matcher(kernel)
        self.equations, self.inequalities = Equations(self.matcher), Inequalities(self.matcher)
        self.effort = 0
        self.consequences: Callable[[Search], None] = lambda search: None  # what to add after a supposition
        self.not_zero: list[Known] = []
        self.learnt: dict[Frozen, Known] = {}
        self._arguments: dict[Atom, Known] = {}  # the sign of each function's argument
        self._strict = frozenset[Atom]()
        self._tried: dict[object, Known | None] = {}
        for base in self.algebra.order.sizes:
            self._learn_number(base)

    def _learn_number(self, base: int) -> None:
        order, value = self.algebra.order, self.algebra.atom(VALUE, (base, 0))
        first, last = order.ranges.get(base) or ((0, order.least(order.sizes[base])), None)
        self.learn(low := self.kernel.in_order(first, (base, 0)))
        if last:
            self.learn(self.kernel.in_order((base, 0), last))
        if not first[0] and first[1] > 0:
            self.learn(self.kernel.combination([(1, low), (first[1], self.kernel.anything(UNIT))]))
            self.notice(self.algebra.function("reciprocal", value) if base in order.sizes else {})

    def learn(self, known: Known) -> None:
        stated = self._stated(known.poly)
        if stated.signs <= known.signs or not known.poly:
            return
        known = self.kernel.both(known, stated) if stated.signs & known.signs else known
        if known.signs in (NEGATIVE, NOT_POSITIVE):
            known = self._negated(known)
        self.learnt[_direction(known.poly)], self._tried = known, {}
        if known.signs == ZERO:
            self.equations.learn(known)
        elif known.signs in (POSITIVE, NOT_NEGATIVE):
            self.inequalities.learn(known)
        if known.signs and 0 not in known.signs:
            self.not_zero.append(known)
        if known.signs == NOT_ZERO and len(known.poly) == 1:
            self.inequalities.learn(self.kernel.product(known, known))

    def _stated(self, p: Poly) -> Known:
        """What was learnt of a multiple of p."""
        known = self.learnt.get(_direction(p)) if p else None
        return (
            self.kernel.combination([(ratio(p[max(p)], known.poly[max(p)]), known)])
            if known
            else self.kernel.anything(p)
        )

    def notice(self, p: Poly, strict: bool = False) -> None:
        """Learn what defines each reciprocal, root, absolute value and power in a polynomial, innermost first.

        With `strict`, also whether their arguments can be zero.
        """
        self._vectors_in(p)
        for m in p:
            for atom in self._functions(m):
                self._define(atom, strict)

    def _vectors_in(self, p: Poly) -> list[Term]:
        """Its lone vectors. Those that are probes are not zero."""
        names = (self.algebra.heads[head].name for head in sorted({h for m in p for h in self.matcher.flat(m).heads}))
        vectors = [x for x in names if isinstance(x, Term) and x.shape[1] == 1 and not x.args[1]]
        for x in self.kernel.probes.keys() & vectors:
            self.learn(self.kernel.probes[x])
        return vectors

    def _functions(self, m: Monomial) -> Iterator[Atom]:
        for f in set(m):
            flat = self.matcher.flat((f,))
            for head, at in flat.atoms:
                if head == VALUE and at[0][0] in self.algebra.order.ranges:
                    self._learn_number(at[0][0])
                if self.algebra.heads[head].kind in ("reciprocal", "abs", "sqrt", "power"):
                    names: dict[int, int] = {}
                    for b in dict.fromkeys(b for b, _ in at if b < 0):
                        names[b] = self.matcher.variable(flat.ranges[b], {*flat.uses, *names.values()})
                    if not self.algebra.heads[head].name:
                        yield head, tuple((names.get(b, b), by) for b, by in at)

    def _define(self, atom: Atom, strict: bool = False) -> Known:
        strict = strict or self.algebra.heads[atom[0]].kind == "reciprocal"
        if atom not in self._arguments or strict and atom not in self._strict:
            p = self.algebra.argument(atom)
            self._strict = self._strict | {atom} if strict else self._strict
            self.notice(p, strict)
            self._arguments[atom] = argument = self.sign(p, strict)
            definition = self.kernel.definition(atom, argument)
            for known in definition:
                self.learn(known)
            if self.algebra.heads[atom[0]].kind == "abs" and {1, -1} <= argument.signs:
                for side in NOT_NEGATIVE, NOT_POSITIVE:  # |p| ≥ ±p, since otherwise p would have that sign
                    self.learn(self._below_abs(atom, argument, side))
        return self._arguments[atom]

    def _below_abs(self, atom: Atom, argument: Known, side: Signs) -> Known:
        kernel, sign = self.kernel, sum(side)
        size = kernel.definition(atom, argument)[0]
        gap = minus(size.poly, scaled(sign, argument.poly))
        supposed = kernel.suppose(gap, NEGATIVE)
        same = kernel.definition(atom, kernel.combination([(sign, size), (-sign, supposed)]))[1]
        return kernel.refuted(gap, NEGATIVE, kernel.both(supposed, same))

    def clear_facts(self) -> None:
        """Learn each fact without its denominators too, and square those that bound a root: ‖u‖ = 1 gives uᵀu = 1."""
        kernel = self.kernel
        for known in [known for known in self.learnt.values() if known.signs and 1 < len(known.poly) < 40]:
            for f in self.of_kind(known.poly, "sqrt") if len(known.poly) == 2 else ():
                c = known.poly.get((f,), 0)
                if c and (known.signs == ZERO or c < 0 and known.signs != NOT_ZERO):
                    root = kernel.definition(self.algebra.lone(f), self._define(self.algebra.lone(f)))[0]
                    self.learn(self._rid_of(f, kernel.product(known, kernel.combination([(1, known), (-2 * c, root)]))))
            for f in self.of_kind(known.poly, "reciprocal"):
                known = self._rid_of(f, known)
            self.learn(known)

    def of_kind(self, p: Poly, *kinds: str) -> list[int]:
        """The factors that are such functions, outermost first. 1 / n is none of them, since it cancels by itself."""
        factors = sorted({f for m in p for f in m}.difference(self.algebra.reciprocals), reverse=True)
        return [f for f in factors if (head := self.algebra.lone(f)[0]) >= 0 and self.algebra.heads[head].kind in kinds]

    def _rid_of(self, f: int, known: Known) -> Known:
        found = self._without(f, known.poly, known.signs)
        return self.kernel.combination([(1, self.kernel.product(known, found[1])), (-1, found[2])]) if found else known

    def refine(self) -> None:
        """Look again at the arguments whose signs were open."""
        undecided = [atom for atom, argument in self._arguments.items() if len(argument.signs) > 1]
        self._arguments = {atom: known for atom, known in self._arguments.items() if atom not in undecided}
        for atom in undecided:
            self._define(atom, atom in self._strict)

    def sign(self, p: Poly, strict: bool = True) -> Known:
        """The most that a quick search can say of the sign of p."""
        effort, self.effort = self.effort, 0
        known = self._stated(p)
        if known.signs >= NOT_ZERO:
            known = self.kernel.both(known, self.prove(p, NOT_NEGATIVE, 0) or self.prove(p, NOT_POSITIVE, 0) or known)
        if strict and known.signs > ZERO:
            known = self.kernel.both(known, self.prove(p, known.signs - ZERO, 0) or self._divides(p) or known)
        self.effort = effort
        return known

    def _divides(self, p: Poly) -> Known | None:
        """What divides something that is not zero is not zero."""
        equations, supposed = self.equations.fork(), self.kernel.suppose(p, ZERO)
        equations.learn(supposed)
        for known in self.kernel.anything(UNIT), *self._multipliers(p):
            if zero := equations.zero(known.poly, 10, [known.poly == UNIT]):
                return self.kernel.refuted(p, ZERO, self.kernel.both(zero, known))
        return None

    def _negated(self, known: Known) -> Known:
        return self.kernel.combination([(-1, known)])

    def at_once(self, p: Poly, signs: Signs) -> Known | None:
        """From the facts as they stand."""
        if (known := self._stated(p)).signs <= signs:
            return known
        for known in list(self.learnt.values()):
            for instance in (
                self._instances(known, p) if known.signs != NOT_ZERO and self.algebra.variables(known.poly) else ()
            ):
                if known.signs == ZERO:
                    self.equations.add(instance)
                elif instance.poly and instance not in self.inequalities.facts:
                    self.inequalities.facts.append(instance)
        if signs == ZERO:
            return self.equations.zero(p, 10, [False])
        if signs == NOT_ZERO:
            return None
        sign = 1 if 1 in signs else -1
        for fact, x in itertools.product(self.kernel.facts, self._vectors_in(p)):
            if fact.relation in FORMS and not fact.free and x.shape[0] == fact.left.shape[0]:
                for known in self.form(fact, x):
                    self.equations.zero(minus(scaled(sign, p), known.poly), 10, [False])
                    self.inequalities.facts.append(known)
        found = self.inequalities.combination(scaled(sign, p), 0 not in signs, self.inequalities.facts, self.equations)
        return found and self.kernel.combination([(sign, found)])

    def _instances(self, known: Known, p: Poly) -> Iterator[Known]:
        """A fact at the variables of p."""
        ranges, free = (
            self.algebra.order.ranges,
            [v for v in self.algebra.variables(known.poly) if v not in known.fixed],
        )
        for chosen in itertools.islice(itertools.permutations(self.algebra.variables(p), len(free)), 24):
            if all(ranges[v][1] == ranges[w][1] for v, w in zip(free, chosen)):
                yield self.kernel.instance(known, {v: (w, 0) for v, w in zip(free, chosen)})

    def prove(self, p: Poly, signs: Signs, depth: int) -> Known | None:
        known = self._stated(p)
        if known.signs <= signs:
            return known
        if signs in (NEGATIVE, NOT_POSITIVE):
            mirrored = self.prove(scaled(-1, p), frozenset(-sign for sign in signs), depth)
            return mirrored and self._negated(mirrored)
        key = frozen(p), signs, depth, self.effort
        if key not in self._tried:
            self._tried[key] = None
            result = next(filter(None, self._attempts(p, signs, depth)), None)
            self._tried[key] = result
        return self._tried[key]

    def _attempts(self, p: Poly, signs: Signs, depth: int) -> Iterator[Known | None]:
        yield self._cleared(p, signs, 0)
        if signs in (POSITIVE, NOT_NEGATIVE):
            yield self._factored(p, signs) or self._above_abs(p, signs)
        yield self._directly(p, signs)
        if depth:
            yield self._cleared(p, signs, depth)
            yield self._by_indicator(p, signs, depth)
            yield self._by_ranges(p, signs, depth)
            yield from {ZERO: self._equation, NOT_ZERO: self._inequation}.get(signs, self._inequality)(
                p, signs, depth - 1
            )
            yield self._by_sign(p, signs, depth)

    def _directly(self, p: Poly, signs: Signs) -> Known | None:
        if signs == ZERO:
            return self.equations.zero(p, (25, 120, 600)[self.effort])
        if signs != NOT_ZERO:
            return self.inequalities.bound(p, signs == POSITIVE, self.equations, self.effort, self.form)
        if len(p) == 1 and len(m := max(p)) > 1:
            factors = [self.prove({(f,): 1}, NOT_ZERO, 0) for f in m]
            if all(factors):
                return reduce(self.kernel.product, filter(None, factors), self.kernel.anything({(): p[m]}))
        for known in self._multipliers(p) if p else ():
            if (m := max(p)) in known.poly:
                c = ratio(p[m], known.poly[m])
                if zero := self.equations.zero(minus(p, scaled(c, known.poly)), 10, [False]):
                    return self.kernel.combination([(1, zero), (c, known)])
        return self.prove(p, POSITIVE, 0) or self.prove(p, NEGATIVE, 0)

    def _factored(self, p: Poly, signs: Signs) -> Known | None:
        """Divide by something known not to be negative."""
        for fact in list(self.inequalities.facts) if len(p) > 2 else ():
            if (
                1 < len(fact.poly) < len(p)
                and fact.signs <= signs
                and (q := _quotient(p, fact.poly))
                and self.algebra.times(q, fact.poly) == p
                and (known := self.at_once(q, signs) or self.prove(q, signs, 0))
            ):
                return self.kernel.product(fact, known)
        return None

    def _above_abs(self, p: Poly, signs: Signs) -> Known | None:
        """a ≥ |b| if a ≥ b and a ≥ −b."""
        kernel = self.kernel
        for f in [f for f in self.of_kind(p, "abs") if p.get((f,), 0) < 0][:1]:
            atom, c, denied = self.algebra.lone(f), p[f,], kernel.suppose(p, ANY_SIGN - signs)
            b = self.algebra.argument(atom)
            negative = kernel.suppose(b, NEGATIVE)
            rule = kernel.definition(atom, negative)[1]
            if first := self.prove(minus(p, scaled(c, rule.poly)), signs, 0):
                other = kernel.refuted(b, NEGATIVE, kernel.both(kernel.combination([(1, first), (c, rule)]), denied))
                rule = kernel.definition(atom, other)[1]
                if second := self.prove(minus(p, scaled(c, rule.poly)), signs, 0):
                    return kernel.refuted(
                        p, denied.signs, kernel.both(kernel.combination([(1, second), (c, rule)]), denied)
                    )
        return None

    def form(self, fact: Fact, x: Term) -> list[Known]:
        return self.kernel.form(fact, x, self._evidently if fact.relation == "≻" else None)

    def _evidently(self, p: Poly, signs: Signs) -> Known | None:
        """A proof that uses quadratic forms only at probes, and so cannot lead back here."""
        values = [
            known
            for fact, x in itertools.product(self.kernel.facts, self._vectors_in(p))
            if fact.relation == "≻" and not fact.free and x in self.kernel.probes and x.shape[0] == fact.left.shape[0]
            for known in self.kernel.form(fact, x, lambda q, _: self._stated(q))
        ]
        return self.inequalities.bound(p, signs == POSITIVE, self.equations, 0, lambda fact, x: [], values)

    def _without(self, f: int, p: Poly, signs: Signs) -> tuple[Poly, Known, Known] | None:
        """q, a multiplier and a zero with p × multiplier = q + zero, where q has less of a reciprocal or a root."""
        kernel, times, atom = self.kernel, self.algebra.times, self.algebra.lone(f)
        argument, top = self._define(atom), max((m.count(f) for m in p), default=0)
        rule, multiplier = kernel.definition(atom, argument)[1], kernel.anything(UNIT)
        if self.algebra.heads[atom[0]].kind != "reciprocal":
            power = max(m.count(f) for m in rule.poly)
            cofactor = {m[: m.index(f)] + m[m.index(f) + power :]: c for m, c in p.items() if m.count(f) >= power}
        elif 0 in argument.signs or not top:
            return None
        else:  # with a r = 1 + rule, aⁿ rᵏ = aⁿ⁻ᵏ + aⁿ⁻ᵏ (1 + a r + … + (a r)ᵏ⁻¹) × rule
            top += top % 2 if signs not in (ZERO, NOT_ZERO) and argument.signs != POSITIVE else 0
            powers = list(itertools.accumulate([multiplier, *[argument] * top], kernel.product))
            multiplier = powers[top] if top % 2 else kernel.product(powers[top // 2], powers[top // 2])
            cofactor = combined(
                (c, times({tuple(g for g in m if g != f): 1}, {(f,) * j: 1}, powers[top - m.count(f) + j].poly))
                for m, c in p.items()
                for j in range(m.count(f))
            )
        zero = kernel.product(rule, kernel.anything(cofactor))
        return (minus(times(p, multiplier.poly), zero.poly), multiplier, zero) if cofactor else None

    def _cleared(self, p: Poly, signs: Signs, depth: int) -> Known | None:
        """Multiply away the outermost denominator, or square away the outermost root."""
        for f in self.of_kind(p, "reciprocal", "sqrt", "abs"):
            if found := self._without(f, p, signs):
                q, multiplier, zero = found
                self.notice(q)
                known = self.prove(q, signs, depth)
                return known and self.kernel.quotient(p, self.kernel.combination([(1, known), (1, zero)]), multiplier)
        factors, reciprocals = {f for m in p for f in m}, self.algebra.reciprocals
        for f in (
            sorted(f for f in factors if self.algebra.lone(f)[0] != VALUE) if factors <= reciprocals.keys() else ()
        ):
            size = self._stated({(reciprocals[f],): 1})
            known = self.prove(self.algebra.times(p, size.poly), signs, depth)
            return known and self.kernel.quotient(p, known, size)
        return None

    def _multipliers(self, p: Poly) -> Iterator[Known]:
        """What is known not to be zero, at the subscripts of p. The newest comes first, and bare sizes never."""
        flat = self.matcher.flat(tuple(sorted({f for m in p for f in m if not self.algebra.factors[f].ranges})))
        for known in reversed(self.not_zero):
            if any(f not in self.algebra.reciprocals for m in known.poly for f in m) or len(known.poly) > 1:
                for values in self.matcher.completions(self.matcher.patterns(known)[0][1], {}, flat):
                    if (instance := self.kernel.instance(known, values)).poly.keys() - {()}:
                        yield instance

    def _multiplied(self, p: Poly, signs: Signs, depth: int) -> Iterator[Known | None]:
        for known in itertools.islice(self._multipliers(p), 8):
            if signs == ZERO or known.signs == POSITIVE:
                product = self.prove(self.algebra.times(p, known.poly), signs, depth)
                yield product and self.kernel.quotient(p, product, known)

    def _equation(self, p: Poly, signs: Signs, depth: int) -> Iterator[Known | None]:
        yield from self._multiplied(p, ZERO, depth)
        variables = self.algebra.variables(p)
        if (
            len(p) < 12
            and all(self.algebra.order.ranges[v][1] for v in variables)
            and self.matcher.reserved.isdisjoint(variables)
        ):
            yield self._vanishing(p, variables, partial(self._no_length, p))
        below = self.prove(p, NOT_POSITIVE, depth + 1)
        above = below and self.prove(p, NOT_NEGATIVE, depth + 1)
        yield below and above and self.kernel.both(below, above)
        if not variables:
            yield self._refuted(p, NOT_ZERO, lambda search: search._contradiction(p, 0))

    def _no_length(self, p: Poly, length: Poly) -> Known | None:
        def absurd(search: Search) -> Known | None:
            values = []
            for fact, v in itertools.product(self.kernel.facts, self.algebra.variables(p)):
                if fact.relation == "≻" and not fact.free:
                    size = fact.left.shape[0]
                    x = self.matcher.as_matrix(p, v, 0, (size, 1))
                    if x and self.algebra.order.ranges[v] == (FIRST, self.kernel.meaning.position(size)):
                        values += search.form(fact, x)
            return search._absurd(values) if values else None

        found = self.prove(length, ZERO, 0) or self.prove(length, NOT_POSITIVE, 0)
        definite = any(fact.relation == "≻" for fact in self.kernel.facts)
        return found or (self._refuted(length, POSITIVE, absurd) if definite else None)

    def _vanishing(
        self, p: Poly, variables: list[int], no_length: Callable[[Poly], Known | None], weight: Monomial = ()
    ) -> Known | None:
        """p = 0 if Σ w p² ≤ 0, for a positive weight w."""
        kernel, positive = self.kernel, self.prove({weight: 1}, POSITIVE, 0)
        if not positive:
            return None
        square = self.inequalities.square(p, (), positive)
        parts = []
        for v in variables:
            parts.append((-1, kernel.others(square, v)))
            square = kernel.total(square, v)
        if not (known := no_length(square.poly)):
            return None
        supposed = kernel.suppose(p, NOT_ZERO)
        return kernel.refuted(
            p,
            NOT_ZERO,
            kernel.both(
                kernel.combination([(1, known), *parts]), kernel.product(positive, kernel.product(supposed, supposed))
            ),
        )

    def _inequation(self, p: Poly, signs: Signs, depth: int) -> Iterator[Known | None]:
        yield self._refuted(p, ZERO, lambda search: search._contradiction(p, depth))
        if signs == NOT_ZERO:
            yield self.prove(p, POSITIVE, depth) or self.prove(p, NEGATIVE, depth)

    def _contradiction(self, p: Poly, depth: int) -> Known | None:
        """Something known not to be zero is zero, or the inequalities cannot all hold."""
        nearby = self.equations.neighbours(min(p))[:6] if len(p) == 1 else []
        roots = [root for m in dict.fromkeys([*list(p)[:1], *nearby]) for root in self.inequalities.roots(m)]
        for weight, half, variables in self.inequalities.written + roots:
            if self.matcher.reserved.isdisjoint(variables):
                known = self._vanishing(half, list(variables), lambda q: self.equations.zero(q, 10, [False]), weight)
                self.learn(known or self.kernel.anything(UNIT))
        for fact in [fact for fact in self.kernel.facts if fact.relation == "≻" and not fact.free and len(p) == 1]:
            a = self.matcher.variable(self.kernel.meaning.position(fact.left.shape[0]), self.algebra.variables(p))
            for x, y, _, _ in itertools.islice(self.inequalities.vectors(fact, min(p), a), 4):
                if x == y and self.algebra.variables(x) == [a]:
                    self.learn(self._vanishing(x, [a], partial(self._no_length, x)) or self.kernel.anything(UNIT))
        for known in itertools.islice(self._multipliers(p), 8):
            if zero := self.prove(known.poly, ZERO, depth):
                return self.kernel.both(zero, known)
        return self._absurd([])

    def _inequality(self, p: Poly, signs: Signs, depth: int) -> Iterator[Known | None]:
        yield self._squared(p, signs, depth)
        yield from self._multiplied(p, signs, 0)
        if signs == POSITIVE and (weak := self.prove(p, NOT_NEGATIVE, depth)):
            strict = next(filter(None, self._inequation(p, signs, depth)), None)
            yield strict and self.kernel.both(weak, strict)
        yield self._refuted(p, ANY_SIGN - signs, lambda search: search._absurd(search._products(p)))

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

    def _products(self, p: Poly) -> list[Known]:
        """Products of two inequalities, the newest first."""
        heads, facts = self._heads(p), list[Known]()
        for known in reversed(self.inequalities.facts):
            if len(known.poly) < 12 and (not p or any(heads & self.matcher.flat(m).heads.keys() for m in known.poly)):
                facts += self._instances(known, p)
        facts = distinct(facts)[: 6 + 4 * self.effort]
        return facts + [self.kernel.product(a, b) for a, b in itertools.combinations_with_replacement(facts, 2)]

    def _heads(self, p: Poly) -> set[int]:
        """Its own, and those of the inequalities that share one with it."""
        own = {head for m in p for head in self.matcher.flat(m).heads}
        others = (
            {head for m in known.poly for head in self.matcher.flat(m).heads} for known in self.inequalities.facts
        )
        return own.union(*(heads for heads in others if heads & own))

    def _absurd(self, candidates: list[Known]) -> Known | None:
        known = self.inequalities.bound(
            {}, True, self.equations, self.effort, self.form, candidates or self._products({})
        )
        return known and self.kernel.both(known, self.kernel.anything({}))

    def supposing(self, known: Known) -> Search:
        other = copy.copy(self)
        other.equations, other.inequalities = self.equations.fork(), self.inequalities.fork()
        other.not_zero, other.learnt, other._arguments = list(self.not_zero), dict(self.learnt), dict(self._arguments)
        self.matcher.reserved |= known.fixed
        other.learn(known)
        other._tried = {}
        other.refine()
        self.consequences(other)
        return other

    def _refuted(self, p: Poly, signs: Signs, absurd: Callable[[Search], Known | None]) -> Known | None:
        reserved = set(self.matcher.reserved)
        known = absurd(self.supposing(self.kernel.suppose(p, signs)))
        self.matcher.reserved = reserved
        return known and self.kernel.refuted(p, signs, known)

    def _by_ranges(self, p: Poly, signs: Signs, depth: int) -> Known | None:
        """Where facts speak of parts of a range, prove each part: i ≤ k and i > k, or i < j, i = j and i > j."""
        kernel, algebra, ranges = self.kernel, self.algebra, self.algebra.order.ranges
        variables = [(v, 0) for v in algebra.variables(p)]
        stated = {f for known in self.learnt.values() for m in known.poly for f in m}
        splits: list[tuple[list[Poly], Known]] = []
        if any(head == ORDERED and at[1][0] in ranges for head, at in map(algebra.lone, stated)):
            for i, j in itertools.combinations(variables, 2):
                parts = [
                    algebra.atom(DELTA, i, j),
                    *(minus(UNIT, algebra.atom(ORDERED, *pair)) for pair in ((i, j), (j, i))),
                ]
                splits += [(parts, kernel.trichotomy(i, j))] * (ranges[i[0]] == ranges[j[0]])
        for i, v in itertools.product(variables, algebra.variables([tuple(stated)])):
            if (last := ranges[v][1]) and (inside := algebra.atom(ORDERED, i, last)).keys() - {()}:
                splits.append(([inside, minus(UNIT, inside)], kernel.anything({})))
        for parts, zero in splits[:3] if depth > 0 and signs != NOT_ZERO else ():
            proofs = [(1, kernel.product(zero, kernel.anything(p)))]
            for part in parts:
                guarded = algebra.times(part, p)
                if guarded == p or not (known := self.prove(guarded, signs | ZERO, depth - 1)):
                    break
                proofs.append((1, known))
            else:
                if signs != POSITIVE:
                    return kernel.combination(proofs)
            if signs == POSITIVE and len(parts) == 2 and (known := self._either(p, signs, depth - 1, parts[0], True)):
                return known
        return None

    def _by_indicator(self, p: Poly, signs: Signs, depth: int) -> Known | None:
        for f in self.of_kind(p, "delta", "ordered"):
            if not any(self.prove(q, ZERO, 0) for q in (minus({(f,): 1}, {}), minus({(f,): 1}, UNIT))):
                return self._either(p, signs, depth, {(f,): 1}, True)
        return None

    def _by_sign(self, p: Poly, signs: Signs, depth: int) -> Known | None:
        """Whether what is under an absolute value is negative."""
        for f in self.of_kind(p, "abs"):
            if self._define(self.algebra.lone(f)).signs >= NOT_ZERO:
                return self._either(p, signs, depth, self.algebra.argument(self.algebra.lone(f)), False)
        return None

    def _either(self, p: Poly, signs: Signs, depth: int, q: Poly, is_indicator: bool) -> Known | None:
        """Deny the goal. The first case then fails, so the second holds, and that fails too."""
        kernel, denied = self.kernel, self.kernel.suppose(p, ANY_SIGN - signs)

        def absurd(search: Search) -> Known | None:
            known = search.at_once(p, signs) or search.prove(p, signs, depth)
            return known and kernel.both(known, denied)

        second = self._refuted(q, ZERO if is_indicator else NEGATIVE, absurd)
        if second and is_indicator:  # q (q − 1) = 0
            second = kernel.quotient(minus(q, UNIT), kernel.anything({}), second)
        neither = second and self._refuted(second.poly, second.signs, absurd)
        return second and neither and kernel.refuted(p, denied.signs, kernel.both(neither, second))


def _direction(p: Poly) -> Frozen:
    """The same for all multiples of p."""
    return frozen(scaled(ratio(1, p[max(p)]), p))


def _quotient(p: Poly, divisor: Poly) -> Poly | None:
    """p / divisor, if that leaves nothing over."""

    def leading(q: Poly) -> Monomial:
        return max(q, key=lambda m: (len(m), m[::-1]))

    top, result = Counter(leading(divisor)), dict[Monomial, Rational]()
    while p and not top - Counter(leading(p)):
        m = tuple(sorted((Counter(leading(p)) - top).elements()))
        result[m] = ratio(p[leading(p)], divisor[leading(divisor)])
        p = minus(p, {tuple(sorted(m + n)): result[m] * c for n, c in divisor.items()})
    return None if p else result
