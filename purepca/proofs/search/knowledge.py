"""What a search has learnt, and what follows from it by linear algebra alone."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from ..kernel.polynomials import Frozen, Poly, frozen, minus, ratio, scaled
from ..kernel.rules import Kernel, Known
from ..kernel.signs import FORMS, NEGATIVE, NOT_NEGATIVE, NOT_POSITIVE, NOT_ZERO, POSITIVE, ZERO, Signs
from ..kernel.terms import Fact, Term
from .equations import Equations
from .inequalities import Inequalities, distinct
from .matching import Matcher


class Knowledge:
    """`effort`, from 0 to 2, sets how far the linear algebra reaches."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self.algebra, self.matcher = kernel, kernel.algebra, Matcher(kernel)
        self.equations = Equations(self.matcher)
        self.inequalities = Inequalities(self.matcher, self.equations)
        self.effort = 0
        self.learnt: dict[Frozen, Known] = {}  # by `_direction`
        self.not_zero: list[Known] = []
        self.tried: dict[object, Known | None] = {}  # the goals since the last thing was learnt
        self.forms: dict[object, list[Known]] = {}  # likewise, the values of forms

    def learn(self, known: Known) -> None:
        stated = self.stated(known.poly)
        if stated.signs <= known.signs or not known.poly:
            return
        known = self.kernel.both(known, stated) if stated.signs & known.signs else known
        if known.signs in (NEGATIVE, NOT_POSITIVE):
            known = self.kernel.combination([(-1, known)])
        self.learnt[_direction(known.poly)], self.tried, self.forms = known, {}, {}
        if known.signs == ZERO:
            self.equations.learn(known)
        elif known.signs in (POSITIVE, NOT_NEGATIVE):
            self.inequalities.learn(known)
        if known.signs and 0 not in known.signs:
            self.not_zero.append(known)
        if known.signs == NOT_ZERO and len(known.poly) == 1:
            self.inequalities.learn(self.kernel.product(known, known))

    def stated(self, p: Poly) -> Known:
        """What was learnt of a multiple of p."""
        if p and (known := self.learnt.get(_direction(p))):
            return self.kernel.combination([(ratio(p[max(p)], known.poly[max(p)]), known)])
        return self.kernel.anything(p)

    def learn_shares(self) -> None:
        """Where an equation gives a sum of terms that are not negative, each term is at most the sum."""
        given = {m for known in self.learnt.values() if known.signs == ZERO for m in known.poly}
        for known in list(self.inequalities.facts):
            for v in self.matcher.free(known) if len(known.poly) == 1 else ():
                if self.algebra.order.ranges[v][1] and given.issuperset(self.algebra.total(known.poly, v)):
                    self.learn(self.kernel.others(known, v))

    def of_kind(self, p: Poly, *kinds: str) -> list[int]:
        """The factors that are such functions, outermost first. 1 / n is none of them, since it cancels by itself."""
        factors = sorted({f for m in p for f in m}.difference(self.algebra.reciprocals), reverse=True)
        return [f for f in factors if (head := self.algebra.lone(f)[0]) >= 0 and self.algebra.heads[head].kind in kinds]

    def vectors_in(self, p: Poly) -> list[Term]:
        """Its lone vectors. Of the kernel's probes it learns that they are not zero, nor are definite forms there."""
        names = (self.algebra.heads[head].name for head in sorted({h for m in p for h in self.matcher.flat(m).heads}))
        vectors = [x for x in names if isinstance(x, Term) and x.shape[1] == 1 and not x.args[1]]
        for x in vectors:
            if x in self.kernel.probes and 0 in self.stated(self.kernel.probes[x].poly).signs:
                self.learn(self.kernel.probes[x])
                for known in self.forms_at(x):
                    self.learn(known)
        return vectors

    def form(self, fact: Fact, x: Term, strict: bool = True) -> list[Known]:
        """xᵀM x, for a fact M ⪰ 0 or M ≻ 0. Whether x is zero is asked without forms, which would lead back here."""

        def not_zero(p: Poly, signs: Signs) -> Known | None:
            self.vectors_in(p)
            return self.inequalities.bound(p, signs == POSITIVE, 0, None)

        if (key := (fact, x, strict)) not in self.forms:
            self.forms[key] = self.kernel.form(fact, x, not_zero if strict else None)
        return self.forms[key]

    def forms_at(self, x: Term) -> list[Known]:
        forms = [fact for fact in self.kernel.facts if fact.relation in FORMS and not fact.free]
        return [known for fact in forms if x.shape == (fact.left.shape[0], 1) for known in self.form(fact, x)]

    def instances(self, known: Known, p: Poly) -> Iterator[Known]:
        """A fact at the variables of p."""
        ranges, free = self.algebra.order.ranges, self.matcher.free(known)
        for chosen in itertools.islice(itertools.permutations(self.algebra.variables(p), len(free)), 24):
            if all(ranges[v][1] == ranges[w][1] for v, w in zip(free, chosen)):
                yield self.kernel.instance(known, {v: (w, 0) for v, w in zip(free, chosen)})

    def multipliers(self, p: Poly) -> Iterator[Known]:
        """What is known not to be zero, at the subscripts of p. The newest comes first, and bare sizes never."""
        flat = self.matcher.flat(tuple(sorted({f for m in p for f in m if not self.algebra.factors[f].ranges})))
        for known in reversed(self.not_zero):
            if any(f not in self.algebra.reciprocals for m in known.poly for f in m) or len(known.poly) > 1:
                for values in self.matcher.completions(self.matcher.patterns(known)[0][1], {}, flat):
                    if (instance := self.kernel.instance(known, values)).poly.keys() - {()}:
                        yield instance

    def at_once(self, p: Poly, signs: Signs) -> Known | None:
        """From the facts as they stand, at the subscripts and vectors of p."""
        if (known := self.stated(p)).signs <= signs:
            return known
        facts = self.inequalities.facts
        for known in [each for each in self.learnt.values() if self.algebra.variables(each.poly)]:
            for instance in self.instances(known, p):
                if known.signs == ZERO:
                    self.equations.add(instance)
                elif known.signs != NOT_ZERO and instance.poly and instance not in facts:
                    facts.append(instance)
        if signs in (ZERO, NOT_ZERO):
            return self.equations.zero(p, 10, [False]) if signs == ZERO else None
        sign = 1 if 1 in signs else -1
        for known in [each for x in self.vectors_in(p) for each in self.forms_at(x)]:
            self.equations.zero(minus(scaled(sign, p), known.poly), 10, [False])
            facts.append(known)
        found = self.inequalities.combination(scaled(sign, p), 0 not in signs, facts)
        return found and self.kernel.combination([(sign, found)])

    def directly(self, p: Poly, signs: Signs) -> Known | None:
        """p = 0, p ≥ 0 or p > 0, from multiples of the facts; or p ≠ 0, as a multiple of one."""
        if signs == ZERO:
            return self.equations.zero(p, (25, 120, 600)[self.effort])
        if signs != NOT_ZERO:
            return self.inequalities.bound(p, signs == POSITIVE, self.effort, self.form)
        for known in self.multipliers(p) if p else ():
            if (m := max(p)) in known.poly:
                c = ratio(p[m], known.poly[m])
                if zero := self.equations.zero(minus(p, scaled(c, known.poly)), 10, [False]):
                    return self.kernel.combination([(1, zero), (c, known)])
        return None

    def products(self, p: Poly) -> list[Known]:
        """The newest inequalities that are linked to p by shared variables, and their products in pairs."""

        def heads(q: Poly) -> set[int]:
            return {head for m in q for head in self.matcher.flat(m).heads}

        facts = self.inequalities.facts[::-1]
        linked = heads(p).union(*(heads(known.poly) for known in facts if heads(known.poly) & heads(p)))
        facts = [known for known in facts if len(known.poly) < 12 and (not p or heads(known.poly) & linked)]
        facts = distinct(each for known in facts for each in self.instances(known, p))[: 6 + 4 * self.effort]
        return facts + [self.kernel.product(a, b) for a, b in itertools.combinations_with_replacement(facts, 2)]

    def absurd(self, candidates: list[Known]) -> Known | None:
        """A contradiction: some sum of the facts and candidates is both positive and zero."""
        known = self.inequalities.bound({}, True, self.effort, self.form, candidates)
        return known and self.kernel.both(known, self.kernel.anything({}))


def _direction(p: Poly) -> Frozen:
    """The same for all multiples of p."""
    return frozen(scaled(ratio(1, p[max(p)]), p))
