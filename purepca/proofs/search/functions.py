"""Reciprocals, roots, absolute values and powers: what defines each, and how to be rid of it."""

from __future__ import annotations

import abc
import contextlib
import itertools
from collections.abc import Iterator

from ..kernel.algebra import VALUE, Atom
from ..kernel.polynomials import UNIT, Monomial, Poly, combined, minus
from ..kernel.rules import Kernel, Known
from ..kernel.signs import NOT_NEGATIVE, NOT_POSITIVE, NOT_ZERO, POSITIVE, ZERO, Signs
from .knowledge import Knowledge

DEFINED = ("reciprocal", "abs", "sqrt", "power")


class Functions(Knowledge, abc.ABC):
    """What defines a function depends on the sign of its argument, which is a goal like any other."""

    def __init__(self, kernel: Kernel) -> None:
        super().__init__(kernel)
        self.arguments: dict[Atom, Known] = {}  # the sign of each function's argument
        self._strict = frozenset[Atom]()  # those of which it was asked whether the argument can be zero
        for base in self.algebra.order.sizes:
            self._learn_range(base)

    @abc.abstractmethod
    def prove(self, p: Poly, signs: Signs, depth: int) -> Known | None:
        """A proof that p has one of the signs, with tactics nested at most `depth` deep."""

    @contextlib.contextmanager
    def quickly(self) -> Iterator[None]:
        effort, self.effort = self.effort, 0
        try:
            yield
        finally:
            self.effort = effort

    def sign(self, p: Poly, strict: bool = True) -> Known:
        """The most that a quick search can say of the sign of p."""
        known, both = self.stated(p), self.kernel.both
        with self.quickly():
            if known.signs >= NOT_ZERO:
                known = both(known, self.prove(p, NOT_NEGATIVE, 0) or self.prove(p, NOT_POSITIVE, 0) or known)
            if strict and known.signs > ZERO:
                known = both(known, self.prove(p, known.signs - ZERO, 0) or known)
        return known

    def _learn_range(self, base: int) -> None:
        """The bounds on a size or a subscript that is used as a number."""
        order, value = self.algebra.order, self.algebra.atom(VALUE, (base, 0))
        first, last = order.ranges.get(base) or ((0, order.least(order.sizes[base])), None)
        self.learn(low := self.kernel.in_order(first, (base, 0)))
        if last:
            self.learn(self.kernel.in_order((base, 0), last))
        if not first[0] and first[1] > 0:
            self.learn(self.kernel.combination([(1, low), (first[1], self.kernel.anything(UNIT))]))
            self.notice(self.algebra.function("reciprocal", value) if base in order.sizes else {})

    def notice(self, p: Poly, strict: bool = False) -> None:
        """Learn what defines each function in p. With `strict`, ask also whether its argument can be zero."""
        self.vectors_in(p)
        for m in p:
            for atom in self._functions(m):
                self.define(atom, strict)

    def _functions(self, m: Monomial) -> Iterator[Atom]:
        """Those under a sum get variables in place of its subscripts."""
        for f in set(m):
            flat = self.matcher.flat((f,))
            for head, at in flat.atoms:
                if head == VALUE and at[0][0] in self.algebra.order.ranges:
                    self._learn_range(at[0][0])
                if self.algebra.heads[head].kind in DEFINED and not self.algebra.heads[head].name:
                    names: dict[int, int] = {}
                    for b in dict.fromkeys(b for b, _ in at if b < 0):
                        names[b] = self.matcher.variable(flat.ranges[b], {*flat.uses, *names.values()})
                    yield head, tuple((names.get(b, b), by) for b, by in at)

    def define(self, atom: Atom, strict: bool = False) -> Known:
        """Learn what defines one function, after those inside it. Returns the sign of its argument."""
        strict = strict or self.algebra.heads[atom[0]].kind == "reciprocal"
        if atom not in self.arguments or strict and atom not in self._strict:
            p = self.algebra.argument(atom)
            self._strict |= {atom} if strict else set()
            self.notice(p, strict)
            self.arguments[atom] = argument = self.sign(p, strict)
            for known in self.kernel.definition(atom, argument):
                self.learn(known)
            if self.algebra.heads[atom[0]].kind == "reciprocal" and len(p) == 1 and self.algebra.variables(p):
                self._learn_square(atom, p)
        return self.arguments[atom]

    def _learn_square(self, reciprocal: Atom, p: Poly) -> None:
        """(1 / √aᵢ)² = 1 / aᵢ, which under a sum could not be had by clearing denominators."""
        algebra, r = self.algebra, self.algebra.atom(reciprocal[0], *reciprocal[1])
        for f in self.of_kind(p, "sqrt"):
            self.notice(
                q := minus(algebra.times(r, r), algebra.function("reciprocal", algebra.argument(algebra.lone(f))))
            )
            self.learn(self.cleared(q, ZERO, 0) or self.kernel.anything(q))

    def refine(self) -> None:
        """Look again at the arguments whose signs were open."""
        undecided = [atom for atom, argument in self.arguments.items() if len(argument.signs) > 1]
        self.arguments = {atom: known for atom, known in self.arguments.items() if atom not in undecided}
        for atom in undecided:
            self.define(atom, atom in self._strict)

    def clear_facts(self) -> None:
        """Learn each fact without its denominators too, and square those that bound a root: ‖u‖ = 1 gives uᵀu = 1."""
        kernel = self.kernel
        for known in [known for known in self.learnt.values() if known.signs and 1 < len(known.poly) < 40]:
            for f in self.of_kind(known.poly, "sqrt") if len(known.poly) == 2 else ():
                c = known.poly.get((f,), 0)
                if c and (known.signs == ZERO or c < 0 and known.signs != NOT_ZERO):
                    root = kernel.definition(self.algebra.lone(f), self.define(self.algebra.lone(f)))[0]
                    conjugate = kernel.combination([(1, known), (-2 * c, root)])
                    self.learn(self._rid_of(f, kernel.product(known, conjugate)))
            for f in self.of_kind(known.poly, "reciprocal"):
                known = self._rid_of(f, known)
            self.learn(known)

    def _rid_of(self, f: int, known: Known) -> Known:
        found = self._clearing(f, known.poly, known.signs)
        return self.kernel.combination([(1, self.kernel.product(known, found[0])), (-1, found[1])]) if found else known

    def cleared(self, p: Poly, signs: Signs, depth: int) -> Known | None:
        """Prove a goal after multiplying away the outermost denominator, or squaring away the outermost root."""
        kernel, reciprocals = self.kernel, self.algebra.reciprocals
        found = next(filter(None, (self._clearing(f, p, signs) for f in self.of_kind(p, *DEFINED[:3]))), None)
        if not found and reciprocals.keys() >= (factors := {f for m in p for f in m}):  # only sizes are left
            divisors = [reciprocals[f] for f in sorted(factors) if self.algebra.lone(f)[0] != VALUE]
            found = (self.stated({(divisors[0],): 1}), kernel.anything({})) if divisors else None
        if not found:
            return None
        multiplier, zero = found
        self.notice(q := minus(self.algebra.times(p, multiplier.poly), zero.poly))
        known = self.prove(q, signs, depth)
        return known and kernel.quotient(p, kernel.combination([(1, known), (1, zero)]), multiplier)

    def _clearing(self, f: int, p: Poly, signs: Signs) -> tuple[Known, Known] | None:
        """A multiplier and a zero such that p × multiplier − zero has less of the function f, and the sign of p."""
        kernel, times, atom = self.kernel, self.algebra.times, self.algebra.lone(f)
        argument, top = self.define(atom), max((m.count(f) for m in p), default=0)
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
        return (multiplier, kernel.product(rule, kernel.anything(cofactor))) if cofactor else None
