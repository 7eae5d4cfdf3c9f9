"""The rules of inference, in the style of LCF (Gordon, Milner and Wadsworth, 1979).

A `Known` says which signs a polynomial can have, at every value of its variables. Only the methods of `Kernel` make
one, so a search may try whatever it likes: what it gets is true.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Callable, NamedTuple, Optional, Union

from .algebra import DELTA, ORDERED, VALUE, Algebra, Atom
from .build import family, ordered
from .meaning import Meaning
from .order import Order, Position
from .polynomials import UNIT, Clock, Frozen, Poly, Rational, combined, frozen, minus, plus, scaled
from .signs import ANY_SIGN, FORMS, NOT_NEGATIVE, POSITIVE, ZERO, Signs, product_signs, sum_signs
from .terms import Fact, Term, dimension, equal, fresh, norm2, related, serials, substituted, term


class Supposition(NamedTuple):
    poly: Frozen
    signs: Signs
    variables: frozenset[int]  # which stay fixed for as long as it is in force


Needs = frozenset[Union[str, Supposition]]  # the names of axioms, and suppositions not yet discharged


class Known(NamedTuple):
    poly: Poly
    signs: Signs  # none at all is a contradiction
    needs: Needs

    @property
    def fixed(self) -> frozenset[int]:
        return frozenset().union(*(need.variables for need in self.needs if isinstance(need, Supposition)))


Prover = Callable[[Poly, Signs], Optional[Known]]


class Theorem(NamedTuple):
    """For all parameters that meet the premises, there are values of `obtained` that meet the conclusions."""

    parameters: tuple[Term, ...]
    premises: tuple[Fact, ...]
    conclusions: tuple[Fact, ...]
    needs: Needs = frozenset()
    obtained: tuple[Term, ...] = ()

    def instance(self, values: Mapping[Term, Term]) -> tuple[list[Fact], list[Fact]]:
        """The premises and conclusions, with a value for each parameter and a variable for each thing obtained."""
        bounds, guard = [], term(1)
        for x in self.parameters + self.obtained:
            value = values[x]
            if x.op == "size":
                require(not value.free, f"the size {x} cannot depend on a subscript")
                bounds.append(equal(ordered(x.args[1], value), 1))
                continue
            shape = tuple(dimension(substituted(term(n), values)) for n in x.shape)
            count = len(value.args[1] if value.op == "variable" else value.args[1:] if value.op == "template" else ())
            require(value.shape == shape, f"{x} must have shape {shape[0]} × {shape[1]}, and {value} has not")
            require(count == len(x.args[1]), f"{x} takes {len(x.args[1])} subscripts")
            for i in value.free:  # if its range is empty, the premises hold but say nothing
                guard = guard * ordered(i, i)

        def placed(fact: Fact) -> Fact:
            own = {i: fresh(i.args[0], i.args[2], i.args[1]) for i in fact.free}
            return fact.substituted(own).substituted(values)

        return [*bounds, *map(placed, self.premises)], [placed(fact).provided(guard) for fact in self.conclusions]


class Refusal(ValueError):
    """The kernel was asked for what does not follow."""


def require(condition: object, complaint: str = "this is no rule of inference") -> None:
    if not condition:
        raise Refusal(complaint)


def congruence(x: Term, formula: Term) -> Theorem:
    """Equal values of the variable x give equal values of a formula in it."""
    y = family("y", *x.shape, serial=next(serials))
    return Theorem((x, y), (equal(x, y),), (equal(formula, substituted(formula, {x: y})),))


class Kernel:
    """Reasons from `facts`, each with the axioms that it rests on, about the sizes that they and `goals` mention."""

    def __init__(self, facts: Mapping[Fact, Needs], goals: Sequence[Fact], clock: Clock, unroll: bool) -> None:
        self.facts = dict(facts)
        self.algebra = Algebra(Order(list(facts), goals), clock, unroll)
        self.meaning = Meaning(self.algebra, list(facts))
        self.probes: dict[Term, Known] = {}  # new vectors, of which nothing is known but that they are not zero
        built_in = [*self.meaning.structure.values(), *self.algebra.order.facts]
        self._needs: Needs = frozenset().union(*(facts[fact] for fact in built_in))

    def given(self, fact: Fact) -> list[Known]:
        return [Known(p, fact.signs, self.facts[fact]) for p in self.meaning.differences(fact)]

    def form(self, fact: Fact, x: Term, prove: Prover | None = None) -> list[Known]:
        """From the fact M ⪰ 0 follows xᵀM x ≥ 0. From M ≻ 0 and a proof that x ≠ 0 follows xᵀM x > 0."""
        require(fact.relation in FORMS and not fact.free and x.shape == (fact.left.shape[0], 1))
        strict = prove and fact.relation == "≻" and self.shown(norm2(x) > 0, prove)
        value = related(x.T * (fact.left - fact.right) * x, ">" if strict else "≥", 0).provided(fact.guard)
        needs = self.facts[fact] | (strict.needs if strict else frozenset())
        return [Known(p, value.signs, needs) for p in self.meaning.differences(value)]

    def shown(self, fact: Fact, prove: Prover) -> Known | None:
        """1 > 0, with all that the fact's proof needs, if `prove` can show each polynomial to have its sign."""
        needs = self._needs
        is_form = fact.relation in FORMS
        if is_form:
            x = family("x", fact.left.shape[0], 1, serial=next(serials))
            self.probes[x] = Known(self.meaning.scalar(norm2(x)), POSITIVE, frozenset())
            value = x.T * (fact.left - fact.right) * x
            fact = related(value, ">" if fact.relation == "≻" else "≥", 0).provided(fact.guard)
        for p in self.meaning.differences(fact):
            known = prove(p, fact.signs)
            if not known or known.fixed.intersection(self.algebra.variables(p)):
                return None
            require(known.poly == p and known.signs <= fact.signs)
            if is_form and any(isinstance(need, Supposition) for need in known.needs):
                return None
            needs |= known.needs
        return Known(UNIT, POSITIVE, needs)

    def apply(self, theorem: Theorem, values: Mapping[Term, Term], prove: Prover) -> list[Known] | None:
        """A theorem's conclusions, or None if a premise cannot be shown. Those on quadratic forms join `facts`."""
        require(not theorem.obtained)
        self.algebra.clock.tick(300)
        premises, conclusions = theorem.instance(values)
        needs = theorem.needs
        for premise in premises:
            if not (shown := self.shown(premise, prove)):
                return None
            needs |= shown.needs
        if all(isinstance(need, str) for need in needs):
            self.facts = {**{fact: needs for fact in conclusions if fact.relation in FORMS}, **self.facts}
        plain = [fact for fact in conclusions if fact.relation not in FORMS]
        return [Known(p, fact.signs, needs) for fact in plain for p in self.meaning.differences(fact)]

    def anything(self, p: Poly) -> Known:
        c = p.get((), 0)
        return Known(p, ANY_SIGN if p.keys() - {()} else frozenset({(c > 0) - (c < 0)}), frozenset())

    def combination(self, parts: Iterable[tuple[Rational, Known]]) -> Known:
        parts, signs = [(c, known) for c, known in parts if c], ZERO
        for c, known in parts:
            if known.signs != ZERO:
                signs = sum_signs(signs, frozenset(sign if c > 0 else -sign for sign in known.signs))
        needs: Needs = frozenset().union(*(known.needs for _, known in parts))
        return Known(combined((c, known.poly) for c, known in parts), signs, needs)

    def product(self, a: Known, b: Known) -> Known:
        signs = frozenset(s * s for s in a.signs & b.signs) if a.poly == b.poly else product_signs(a.signs, b.signs)
        self.algebra.clock.tick(5)
        return Known(self.algebra.times(a.poly, b.poly), signs, a.needs | b.needs)

    def quotient(self, p: Poly, product: Known, divisor: Known) -> Known:
        require(0 not in divisor.signs and self.algebra.times(p, divisor.poly) == product.poly)
        return Known(p, product_signs(product.signs, divisor.signs), product.needs | divisor.needs)

    def both(self, a: Known, b: Known) -> Known:
        require(a.poly == b.poly)
        return Known(a.poly, a.signs & b.signs, a.needs | b.needs)

    def instance(self, known: Known, values: Mapping[int, Position]) -> Known:
        """Values for variables. Where one is out of range, the polynomial gives way to a number of an allowed sign."""
        algebra = self.algebra
        require(known.signs and known.fixed.isdisjoint(values))
        guard = algebra.times(*(algebra.within(p, *algebra.order.ranges[v]) for v, p in values.items()))
        p = algebra.substituted(known.poly, values)
        if guard != UNIT:
            p = plus(algebra.times(guard, p), scaled(0 if 0 in known.signs else max(known.signs), minus(UNIT, guard)))
        return Known(p, known.signs, known.needs)

    def total(self, known: Known, i: int) -> Known:
        require(i not in known.fixed and self.algebra.order.ranges[i][1])
        return Known(self.algebra.total(known.poly, i), sum_signs(known.signs, known.signs), known.needs)

    def others(self, known: Known, i: int) -> Known:
        """A sum of terms that are not negative, less any one of them."""
        require(known.signs <= NOT_NEGATIVE)
        return Known(minus(self.total(known, i).poly, known.poly), NOT_NEGATIVE, known.needs)

    def in_order(self, p: Position, q: Position) -> Known:
        """Where p ≤ q, the number q − p is not negative."""
        atom = self.algebra.atom
        gap = self.algebra.times(atom(ORDERED, p, q), minus(atom(VALUE, q), atom(VALUE, p)))
        return Known(gap, NOT_NEGATIVE, frozenset())

    def trichotomy(self, p: Position, q: Position) -> Known:
        """[p ≤ q] + [q ≤ p] = 1 + [p = q]."""
        atom = self.algebra.atom
        return Known(
            minus(plus(atom(ORDERED, p, q), atom(ORDERED, q, p)), plus(UNIT, atom(DELTA, p, q))), ZERO, frozenset()
        )

    def definition(self, atom: Atom, argument: Known) -> list[Known]:
        """What defines r = 1/p, |p|, √p or pᵐ, given the signs that p can have: first r's signs, then its equation."""
        algebra, head, (p, signs, needs) = self.algebra, self.algebra.heads[atom[0]], argument
        require(not head.name and p == algebra.argument(atom))
        r, times = algebra.atom(atom[0], *atom[1]), algebra.times
        signed = [scaled(sign, p) for sign in (1, -1) if -sign not in signs]
        size = frozenset(map(abs, signs))
        square = minus(times(r, r), times(p, p)), ZERO
        above = [(minus(r, p), NOT_NEGATIVE), (plus(r, p), NOT_NEGATIVE)]
        facts = {
            "reciprocal": [(r, signs), (minus(times(p, p, r), p) if 0 in signs else minus(times(p, r), UNIT), ZERO)],
            "abs": [(r, size), (minus(r, signed[0]), ZERO), square] if signed else [(r, size), square, *above],
            "sqrt": [(r, size), (minus(times(r, r), signed[0] if signed else algebra.function("abs", p)), ZERO)],
            "power": [(r, signs | POSITIVE)],
        }.get(head.kind, [])
        return [Known(q, its_signs, needs) for q, its_signs in facts]

    def suppose(self, p: Poly, signs: Signs) -> Known:
        return Known(p, signs, frozenset([self._supposition(p, signs)]))

    def refuted(self, p: Poly, signs: Signs, absurd: Known) -> Known:
        """A supposition that leads to a contradiction is false."""
        require(not absurd.signs)
        return Known(p, ANY_SIGN - signs, absurd.needs - {self._supposition(p, signs)})

    def cases(self, p: Poly, signs: Signs, first: Known, second: Known) -> Known:
        """What follows if p has one of these signs, and also if it has not, is true."""
        require(first.poly == second.poly)
        inside, outside = self._supposition(p, signs), self._supposition(p, ANY_SIGN - signs)
        return Known(first.poly, first.signs | second.signs, (first.needs - {inside}) | (second.needs - {outside}))

    def _supposition(self, p: Poly, signs: Signs) -> Supposition:
        return Supposition(frozen(p), signs, frozenset(self.algebra.variables(p)))
