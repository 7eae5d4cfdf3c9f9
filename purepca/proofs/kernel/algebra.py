"""A normal form in index notation. It decides identities of products, transposes, traces, sums and entries at any size.

An atom is a head with subscripts, such as Aᵢⱼ or δᵢⱼ. A factor is a connected product of atoms, summed over its bound
subscripts: uᵀA v is the one factor Σᵢ Σⱼ uᵢ Aᵢⱼ vⱼ, and so is tr(A v uᵀ). A formula is a polynomial in factors. Each
move replaces something by an equal thing, so a zero is a true zero; a true zero can be missed.

Every function has a value everywhere: 1/0 is 0, √x is √|x|, and the inverse of a singular matrix is 0.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache, reduce
from typing import Any, NamedTuple

from .naming import canonical_order
from .order import FIRST, VARIABLES, Order, Position, shifted
from .polynomials import (
    UNIT,
    Clock,
    Frozen,
    Monomial,
    Poly,
    Rational,
    combined,
    constant,
    frozen,
    minus,
    plus,
    ratio,
    scaled,
)

Atom = tuple[int, tuple[Position, ...]]  # the number of a head, and its subscripts
ROW, COLUMN, PARAMETERS = VARIABLES, VARIABLES + 1, VARIABLES + 2  # placeholders in the argument of a function
DELTA, ORDERED, VALUE = range(3)  # the heads of [i = j], [i ≤ j] and the number i
MULTIPLICATIVE = ("reciprocal", "abs", "sqrt", "power")
WRITTEN_OUT = 8  # the longest sum of fixed length that is ever written out


class Head(NamedTuple):
    """A variable, or a function of `argument`. The last `parameters` subscripts fill the argument's placeholders."""

    kind: str
    name: Any = None  # a variable's Term, or the size of a matrix argument
    argument: Frozen = ()
    parameters: int = 0
    symmetric: bool = False  # in its first two subscripts


class Factor(NamedTuple):
    ranges: tuple[Position, ...]  # the bound subscript with base −k runs from 1 to ranges[k − 1]
    atoms: tuple[Atom, ...]


class Algebra:
    """With `unroll`, short sums of fixed length are written out."""

    def __init__(self, order: Order, clock: Clock, unroll: bool) -> None:
        self.order, self.clock, self.unroll = order, clock, unroll
        self.heads = [Head("delta"), Head("ordered"), Head("value")]
        self.factors: list[Factor] = []
        self.bases: list[frozenset[int]] = []  # of each factor's free subscripts
        self.reciprocals: dict[int, int] = {}  # a size and 1 / size, each with the other
        self._numbers: dict[Hashable, int] = {}
        self._special: set[int] = set()  # the factors that `_tidy` looks at
        for name in ("atom", "_tidy", "_moved", "_total", "_function"):  # remembered for as long as this algebra lives
            setattr(self, name, cache(getattr(self, name)))

    def head(self, head: Head) -> int:
        if head not in self._numbers:
            self._numbers[head] = len(self.heads)
            self.heads.append(head)
        return self._numbers[head]

    def _factor(self, ranges: Sequence[Position], atoms: Iterable[Atom]) -> Poly:
        ordered = ((h, (*sorted(at[:2]), *at[2:]) if self.heads[h].symmetric else at) for h, at in atoms)
        factor = Factor(tuple(ranges), tuple(sorted(ordered)))
        if factor not in self._numbers:
            self._numbers[factor] = len(self.factors)
            if not ranges and factor.atoms[0][0] in (DELTA, ORDERED):
                self._special.add(len(self.factors))
            self.factors.append(factor)
            self.bases.append(frozenset(base for _, at in factor.atoms for base, _ in at if base > 0))
        return {(self._numbers[factor],): 1}

    def lone(self, factor: int) -> Atom:
        """A factor's atom if it has no sum, and otherwise one that is equal to no other."""
        ranges, atoms = self.factors[factor]
        return (-1, ()) if ranges else atoms[0]

    def variables(self, p: Iterable[Monomial]) -> list[int]:
        return sorted({base for m in p for f in m for base in self.bases[f] if base >= VARIABLES})

    def times(self, *polys: Poly) -> Poly:
        return reduce(self._times, polys) if polys else UNIT

    def _times(self, p: Poly, q: Poly) -> Poly:
        if p == UNIT or q == UNIT:
            return q if p == UNIT else p
        result: Poly = {}
        for m, a in p.items():
            self.clock.tick(len(q) * (1 + len(m) // 8 + (a.numerator * a.denominator).bit_length() // 64))
            for n, b in q.items():
                both = tuple(sorted(m + n))
                if self._special.isdisjoint(both):
                    result[both] = result.get(both, 0) + a * b
                else:
                    for monomial, c in self._tidy(both).items():
                        result[monomial] = result.get(monomial, 0) + a * b * c
        return {m: c for m, c in result.items() if c}

    def _tidy(self, m: Monomial) -> Poly:
        """n × 1/n = 1, an indicator is its own square, and δᵢⱼ f(j) = δᵢⱼ f(i)."""
        for at, f in enumerate(m):
            rest = m[:at] + m[at + 1 :]
            head, subscripts = self.lone(f)
            if self.reciprocals.get(f) in rest:
                other = rest.index(self.reciprocals[f])
                return self._tidy(rest[:other] + rest[other + 1 :])
            if head in (DELTA, ORDERED) and f in rest:
                return self._tidy(rest)
            if head == DELTA and any(subscripts[1][0] in self.bases[g] for g in rest):
                return self._times({(f,): 1}, self.substituted({rest: 1}, {subscripts[1][0]: subscripts[0]}))
        return {m: 1}

    def atom(self, head: int, *at: Position) -> Poly:
        """An atom, simplified by what is known of its subscripts."""
        if head == VALUE:
            return combined([(at[0][1], UNIT), (1, self._factor((), [(VALUE, ((at[0][0], 0),))]) if at[0][0] else {})])
        if head in (DELTA, ORDERED):
            return self._indicator(head, *at)
        kind, size, argument, count, _ = self.heads[head]
        slots, parameters = at[: len(at) - count], at[len(at) - count :]
        plain = len({base for base, offset in parameters if base >= VARIABLES and not offset}) == count
        if kind == "variable" or size and any(base in (ROW, COLUMN) for base, _ in parameters):
            return self._factor((), [(head, at)])
        inner = self.substituted(dict(argument), dict(enumerate(parameters, PARAMETERS)))
        if not plain:
            return self.function(kind, inner, slots, size)
        if kind == "power" and self.order.at_most(slots[-1], (0, 0)):
            return self.atom(DELTA, *slots[:2]) if size else UNIT
        if kind == "power" and self.order.at_most(FIRST, slots[-1]):  # Aᵐ = A Aᵐ⁻¹
            if not size:
                return self.times(inner, self.atom(head, shifted(slots[0], -1), *parameters))
            k = self.spare(size, [base for base, _ in at])
            rest = self.atom(head, (k, 0), slots[1], shifted(slots[2], -1), *parameters)
            return self.total(self.times(self.substituted(inner, {ROW: slots[0], COLUMN: (k, 0)}), rest), k)
        return self._factor((), [(head, at)])

    def _indicator(self, head: int, p: Position, q: Position) -> Poly:
        at_most = self.order.at_most
        if at_most(p, q) and (head == ORDERED or at_most(q, p)):
            return UNIT
        if self.order.differ(p, q) if head == DELTA else at_most(shifted(q, 1), p):
            return {}
        if head == DELTA or at_most(q, p):
            p, q = sorted([p, q])
            return self._factor((), [(DELTA, (shifted(p, -q[1]), (q[0], 0)))])
        if q[1] < p[1] if min(p[0], q[0]) >= VARIABLES else p[0] < q[0]:
            return minus(UNIT, self.atom(ORDERED, shifted(q, 1), p))
        if q[0] and 0 < abs(q[1] - p[1]) <= WRITTEN_OUT:  # [p ≤ q] = [p ≤ q − 1] + [p = q]
            if q[1] > p[1]:
                return plus(self.atom(ORDERED, p, shifted(q, -1)), self.atom(DELTA, p, q))
            return minus(self.atom(ORDERED, p, shifted(q, 1)), self.atom(DELTA, p, shifted(q, 1)))
        return self._factor((), [(ORDERED, ((p[0], 0), shifted(q, -p[1])))])

    def within(self, p: Position, first: Position, last: Position | None) -> Poly:
        return self.times(self.atom(ORDERED, first, p), self.atom(ORDERED, p, last) if last else UNIT)

    def spare(self, last: Position, taken: Iterable[int]) -> int:
        """A variable from 1 to `last`, other than those taken."""
        taken = set(taken)
        return next(v for k in itertools.count() if (v := self.order.variable(FIRST, last, k)) not in taken)

    def substituted(self, p: Poly, values: Mapping[int, Position]) -> Poly:
        """Put positions in place of the bases of free subscripts, all at once."""

        def moved(f: int) -> Poly:
            changes = tuple((b, values[b]) for b in self.bases[f] if values.get(b, (b, 0)) != (b, 0))
            return self._moved(f, changes) if changes else {(f,): 1}

        self.clock.tick(2 * len(p))
        return combined((c, self.times(*map(moved, m))) for m, c in p.items()) if values else p

    def _moved(self, factor: int, changes: tuple[tuple[int, Position], ...]) -> Poly:
        ranges, atoms = self.factors[factor]
        self.clock.tick(28 * len(atoms))
        values, taken = dict(changes), {*self.bases[factor], *(base for _, (base, _) in changes)}
        for k, last in enumerate(ranges, 1):
            values[-k] = self.spare(last, taken), 0
            taken.add(values[-k][0])
        p = self.times(*(self.atom(h, *(shifted(values.get(b, (b, 0)), by) for b, by in at)) for h, at in atoms))
        for k, last in enumerate(ranges, 1):
            p = self.total(p, values[-k][0], FIRST, last)
        return p

    def total(self, p: Poly, i: int, first: Position | None = None, last: Position | None = None) -> Poly:
        """The sum over a variable's range, or over a part of that range."""
        first, last = first or self.order.ranges[i][0], last or self.order.ranges[i][1]
        assert last, "a sum has a last term"
        parts = []
        for m, c in p.items():
            self.clock.tick(10)
            varying, others = tuple(f for f in m if i in self.bases[f]), tuple(f for f in m if i not in self.bases[f])
            parts.append((c, self._times(self._total(varying, i, first, last), {others: 1})))
        return combined(parts)

    def _total(self, m: Monomial, i: int, first: Position, last: Position) -> Poly:
        for at, f in enumerate(m):
            rest, (head, subscripts) = m[:at] + m[at + 1 :], self.lone(f)
            if head == DELTA:
                mine, other = subscripts if subscripts[0][0] == i else subscripts[::-1]
                value = shifted(other, -mine[1])
                return self.times(self.within(value, first, last), self.substituted({rest: 1}, {i: value}))
            if head == ORDERED and subscripts[1][0] < VARIABLES and self.order.at_most(subscripts[1], last):
                return self._total(rest, i, first, subscripts[1])
        before = shifted(first, -1)
        between = minus(self._up_to(m, i, last, self.unroll or last == FIRST), self._up_to(m, i, before, True))
        return self.times(self.atom(ORDERED, before, last), between)

    def _up_to(self, m: Monomial, i: int, last: Position, write_out: bool) -> Poly:
        """The sum from 1, so extended below 1 that each step up still adds one term."""
        if not m:
            return self.atom(VALUE, last)
        base, offset = last
        if base or offset <= (WRITTEN_OUT if write_out else 0):
            self.clock.tick(abs(offset))
            ends = range(1, offset + 1) if offset > 0 else range(0, offset, -1)
            terms = [(1 if offset > 0 else -1, self.substituted({m: 1}, {i: (base, k)})) for k in ends]
            if offset or not base:
                return combined([*terms, (1, self._up_to(m, i, (base, 0), False) if base else {})])
        k = self.spare(last, set(self.variables([m])) - {i})
        if self.order.ranges[k] != self.order.ranges[i]:
            return self.total(self.substituted({m: 1}, {i: (k, 0)}), k, FIRST, last)
        return self._bound(m, i, last)

    def _bound(self, m: Monomial, i: int, last: Position) -> Poly:
        """The sum of a monomial over i, as one factor. The sums that it has already are numbered apart."""
        ranges, atoms = {i: last}, []
        for f in m:
            start = len(ranges)
            ranges.update({-k - start: end for k, end in enumerate(self.factors[f].ranges, 1)})
            for head, at in self.factors[f].atoms:
                atoms.append((head, [(b - start if b < 0 else b, by) for b, by in at], self.heads[head].symmetric))
        names = {b: -k for k, b in enumerate(canonical_order(ranges, atoms, self.clock), 1)}
        renamed = ((head, tuple((names.get(b, b), by) for b, by in at)) for head, at, _ in atoms)
        return self._factor([ranges[b] for b in names], renamed)

    def function(self, kind: str, p: Poly, slots: tuple[Position, ...] = (), size: Position | None = None) -> Poly:
        """A function of a number or, with a size, of a matrix in ROW and COLUMN. `slots` are its entry and exponent."""
        if size or kind not in MULTIPLICATIVE or (not p and kind == "power"):
            return self._function(kind, frozen(p), slots, size)
        if not p:
            return {}
        common = reduce(Counter.__and__, map(Counter, p))
        rest = {tuple(sorted((Counter(m) - common).elements())): c for m, c in p.items()}
        parts = [self._function(kind, frozen(rest), slots, None)] if rest != UNIT else []
        for f, count in common.items():
            one: Poly = {(f,): 1}
            inner = self.heads[self.lone(f)[0]].kind if self.lone(f)[0] >= 0 else ""
            if kind in ("sqrt", "abs") and count > 1:
                parts += [self.function("abs", one) if kind == "sqrt" else self.times(one, one)] * (count // 2)
                count %= 2
            if inner == "reciprocal":
                back = self.argument(self.lone(f))
                one = back if kind == inner else self.function(inner, self.function(kind, back, slots))
            elif not (kind == "abs" and inner in ("abs", "sqrt")):
                one = self._function(kind, frozen(one), slots, None)
            parts += [one] * count
        return self.times(*parts)

    def argument(self, atom: Atom) -> Poly:
        head, at = self.heads[atom[0]], atom[1]
        return self.substituted(dict(head.argument), dict(enumerate(at[len(at) - head.parameters :], PARAMETERS)))

    def _function(self, kind: str, argument: Frozen, slots: tuple[Position, ...], size: Position | None) -> Poly:
        """Placeholders replace the argument's variables, in the way that gives the least polynomial."""
        p, scales = dict(argument), kind in MULTIPLICATIVE and kind != "power"
        if scales and set(p) == {()}:
            return self._of_constant(kind, p[()])
        variables = [v for v in self.variables(p) if not (size and v in (ROW, COLUMN))]
        flips: list[dict[int, Position]] = [{}]
        if size and kind in ("inverse", "det", "power"):  # these commute with transposing
            flips.append({ROW: (COLUMN, 0), COLUMN: (ROW, 0)})
        choices = []
        for order in itertools.islice(itertools.permutations(variables), 6):
            placeholders = {v: (k, 0) for k, v in enumerate(order, PARAMETERS)}
            for flip in flips:
                q = self.substituted(p, {**placeholders, **flip})
                c = q[min(q)] if scales and q else 1
                choices.append((frozen(scaled(ratio(1, c), q)), order, bool(flip), c))
        least, order, flipped, c = min(choices)
        symmetric = len(slots) > 1 and (least, order, not flipped, c) in choices
        head = self.head(Head(kind, size, least, len(order), symmetric))
        result = self.atom(head, *(slots[1::-1] + slots[2:] if flipped else slots), *((v, 0) for v in order))
        if kind == "reciprocal" and len(p) == 1 == len(m := min(p)) and not order:
            inner, at = self.lone(m[0])
            if inner == VALUE and self.order.at_most(FIRST, at[0]):
                ((f,),) = result
                self.reciprocals.update({f: m[0], m[0]: f})
                self._special.add(f)
        return self.times(self._of_constant(kind, c), result) if scales else result

    def _of_constant(self, kind: str, c: Rational) -> Poly:
        if kind != "sqrt":
            return constant(ratio(1, c) if kind == "reciprocal" else max(c, -c))
        rest, parts = abs(c.numerator * c.denominator), [constant(ratio(1, c.denominator))]
        for divisor in range(2, 100):
            while rest % divisor**2 == 0:
                rest, parts = rest // divisor**2, [*parts, constant(divisor)]
            if rest % divisor == 0:
                rest, parts = rest // divisor, [*parts, self._root(divisor)]
        return self.times(*parts, constant(math.isqrt(rest)) if math.isqrt(rest) ** 2 == rest else self._root(rest))

    def _root(self, n: int) -> Poly:
        return self.atom(self.head(Head("sqrt", None, frozen(constant(n)))))
