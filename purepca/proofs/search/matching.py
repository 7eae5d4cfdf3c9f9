"""Finding one product of atoms inside another, as Q Qᵀ lies inside tr(Qᵀ A Q): subgraph matching, by backtracking."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, Optional

from ..kernel.algebra import DELTA, ORDERED, VALUE, Atom
from ..kernel.meaning import Loose
from ..kernel.order import FIRST, Position, shifted
from ..kernel.polynomials import Monomial, Poly, frozen
from ..kernel.rules import Kernel, Known
from ..kernel.terms import Size, Term

Values = dict[int, Position]
Changes = tuple[tuple[int, Optional[Atom]], ...]  # the places of atoms, and what replaces each
Ranges = tuple[tuple[int, Position], ...]  # bound subscripts, and where each ends
MOST_MATCHES, MOST_COMPLETIONS = 24, 12  # of one pattern in one monomial, and of one match


class Flat(NamedTuple):
    """A monomial's atoms, with its bound subscripts numbered apart. `owners` gives the factor of each atom."""

    atoms: list[Atom]
    owners: list[int]
    ranges: dict[int, Position]
    uses: Counter[int]
    heads: Counter[int]


class Pattern(NamedTuple):
    """A fact's monomial, in which `variables` may take any value."""

    core: Monomial  # without indicators and sizes, which can be had for nothing
    units: Poly  # the reciprocal of those sizes
    variables: tuple[int, ...]
    tied: tuple[tuple[Position, ...], ...]  # subscripts that a δ makes equal


class Match(NamedTuple):
    """The monomial is Σ pattern(values) × cofactor, over the variables in `summed`."""

    values: Values
    cofactor: Poly
    summed: list[int]


class Matcher:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self.algebra, self.order = kernel, kernel.algebra, kernel.algebra.order
        self.subscripts: set[Position] = set()  # those that the goals speak of
        self.ends: set[Position] = set()  # of the goals' sums
        self.reserved = frozenset[int]()  # variables that a supposition has fixed
        self.flat, self.weight, self._opened = cache(self._flat), cache(self._weight), cache(self._open)

    def _flat(self, m: Monomial) -> Flat:
        self.algebra.clock.tick(len(m))
        flat = Flat([], [], {}, Counter(), Counter())
        for owner, f in enumerate(m):
            (ranges, atoms), start = self.algebra.factors[f], len(flat.ranges)
            flat.ranges.update({-k - start: last for k, last in enumerate(ranges, 1)})
            flat.atoms.extend((head, tuple((b - start if b < 0 else b, by) for b, by in at)) for head, at in atoms)
            flat.owners.extend([owner] * len(atoms))
        flat.uses.update(b for _, at in flat.atoms for b, _ in at)
        flat.heads.update(head for head, _ in flat.atoms)
        return flat

    def _weight(self, m: Monomial) -> float:
        """Roughly its length. A root outweighs half its argument, so that √p² reduces to p."""
        heads = [self.algebra.heads[head] for head, _ in self.flat(m).atoms]
        inner = (max((self.weight(n) for n, _ in head.argument), default=0) for head in heads if not head.name)
        return len(heads) + 0.6 * sum(inner) - 0.9 * sum(f in self.algebra.reciprocals for f in m)

    def rank(self, m: Monomial) -> tuple[float, Monomial]:
        return self.weight(m), m

    def notice(self, p: Poly) -> None:
        """Keep a goal's subscripts, as values for the variables that a match leaves open."""
        for flat in map(self.flat, p):
            self.subscripts.update(at for head, slots in flat.atoms for at in slots if at[0] >= 0 and head != VALUE)
            self.ends.update(flat.ranges.values())

    @property
    def places(self) -> list[Position]:
        return sorted(self.subscripts | self.ends | {shifted(last, 1) for last in self.ends}, reverse=True)

    def variable(
        self,
        last: Position | None,
        taken: Collection[int],
    ) -> int:
        """One of the search's own, from 1 to `last`."""
        return next(v for k in itertools.count() if (v := self.order.variable(FIRST, last, Loose(k))) not in taken)

    def pattern(self, m: Monomial, variables: Sequence[int]) -> Pattern:
        lone, reciprocals = self.algebra.lone, self.algebra.reciprocals
        rest = tuple(f for f in m if lone(f)[0] not in (DELTA, ORDERED)) or (() if variables else m)
        core = tuple(f for f in rest if f not in reciprocals) or rest
        units = tuple(sorted(reciprocals[f] for f in rest if f not in core))
        return Pattern(core, {units: 1}, tuple(variables), tuple(lone(f)[1] for f in m if lone(f)[0] == DELTA))

    def free(self, known: Known) -> list[int]:
        """The variables to which a fact may be given values."""
        return [v for v in self.algebra.variables(known.poly) if v not in known.fixed]

    def patterns(self, known: Known) -> list[tuple[Known, Pattern]]:
        variables = self.free(known)
        found = (self.pattern(m, variables) for m in known.poly)
        return [(known, each) for each in {(each.core, *each.units, each.tied): each for each in found}.values()]

    def matches(self, pattern: Pattern, m: Monomial) -> Iterator[Match]:
        self.algebra.clock.tick(2)
        small, large = self.flat(pattern.core), self.flat(m)
        if small.atoms and all(large.heads[head] >= count for head, count in small.heads.items()):
            found = itertools.islice(self._embeddings(pattern, small, large, {}, ()), MOST_MATCHES)
            for values, used in found:
                consumed = {values.pop(b)[0] for b in small.ranges}
                if len(consumed) == len(small.ranges) and consumed.isdisjoint(b for b, _ in values.values()):
                    for completed in self.completions(pattern, values, large, consumed):
                        yield self._match(pattern, m, completed, tuple((k, None) for k in sorted(used)))

    def _embeddings(
        self, pattern: Pattern, small: Flat, large: Flat, values: Values, used: tuple[int, ...]
    ) -> Iterator[tuple[Values, tuple[int, ...]]]:
        """The ways to lay the small monomial's atoms on the large one's, of which `used` are taken so far."""
        if len(used) == len(small.atoms):
            yield dict(values), used
            return
        self.algebra.clock.tick(1)
        (head, slots), tried = small.atoms[len(used)], set()
        for k, (other, at) in enumerate(large.atoms):
            if other == head and k not in used:
                for turned in (at, at[1::-1] + at[2:]) if self.algebra.heads[head].symmetric else (at,):
                    more = None if turned in tried else _unified(pattern, small, large, values, slots, turned)
                    if more is not None:
                        tried.add(turned)
                        yield from self._embeddings(pattern, small, large, more, (*used, k))

    def completions(
        self, pattern: Pattern, values: Values, large: Flat, consumed: Collection[int] = ()
    ) -> Iterator[Values]:
        """Values for the variables that the match left open, from the subscripts at hand."""
        for p, q in (*pattern.tied, *(pair[::-1] for pair in pattern.tied)):
            if p[0] in values and q[0] in pattern.variables:
                values.setdefault(q[0], shifted(values[p[0]], p[1] - q[1]))
        missing = [v for v in pattern.variables if v not in values]
        near = [*((b, 0) for b in large.uses if b and b not in consumed), *self.places] if missing else []

        def fits(v: int, p: Position) -> bool:
            last = self.order.ranges[v][1]
            return not last or self.order.at_most(shifted(large.ranges.get(p[0], p), -1), last)

        options = ([p for p in dict.fromkeys(near) if fits(v, p)] for v in missing)
        for choice in itertools.islice(itertools.product(*options), MOST_COMPLETIONS):
            yield {**values, **dict(zip(missing, choice))}

    def insertions(self, pattern: Pattern, m: Monomial) -> Iterator[Match]:
        """A pattern that is only 1 or δᵢⱼ lies in every monomial: a fact such as Q Qᵀ = I can be put in anywhere."""
        large = self.flat(m)
        if not pattern.tied:
            for values in self.completions(pattern, {}, large):
                yield self._match(pattern, m, values)
            return
        ((i, _), (j, _)), new = pattern.tied[0], -len(large.ranges) - 1
        if {i, j} == set(pattern.variables) and (last := self.order.ranges[i][1]):
            for k, (head, at) in enumerate(large.atoms):
                for slot, p in enumerate(at):
                    if large.ranges.get(p[0], self.order.ranges.get(p[0], (p, p))[1]) == last or not p[0]:
                        if p[0] > 0:
                            yield self._match(pattern, m, {i: p, j: p})
                        changed = k, (head, (*at[:slot], (new, 0), *at[slot + 1 :]))
                        for values in {i: p, j: (new, 0)}, {j: p, i: (new, 0)}:
                            yield self._match(pattern, m, values, (changed,), ((new, last),))

    def _match(self, pattern: Pattern, m: Monomial, values: Values, changed: Changes = (), added: Ranges = ()) -> Match:
        shared = frozenset(b for b, _ in values.values() if b < 0)
        names, rest = self._opened(m, shared, changed, added, self.reserved)
        values = {v: (names.get(b, b), by) for v, (b, by) in values.items()}
        return Match(values, self.algebra.times(rest, pattern.units), [names[b] for b in shared])

    def opened(self, m: Monomial, bound: Iterable[int], taken: Iterable[int] = ()) -> Match:
        """The summand of a monomial, with some of its bound subscripts set free, as variables that are not taken."""
        names, summand = self._opened(m, shared := frozenset(bound), (), (), self.reserved.union(taken))
        return Match({b: (names[b], 0) for b in shared}, summand, [names[b] for b in shared])

    def _open(
        self, m: Monomial, shared: frozenset[int], changed: Changes, added: Ranges, reserved: frozenset[int]
    ) -> tuple[dict[int, int], Poly]:
        """Open the factors that are touched, take out or change some atoms, and close the sums that are not shared.

        Returns the variable that each opened subscript became, and the product.
        """
        algebra, large, new = self.algebra, self.flat(m), dict(changed)
        algebra.clock.tick(5 * len(large.atoms))
        touched = {
            owner
            for k, (owner, (_, at)) in enumerate(zip(large.owners, large.atoms))
            if k in new or any(b in shared for b, _ in at)
        }
        atoms = [atom for k, old in enumerate(large.atoms) if large.owners[k] in touched and (atom := new.get(k, old))]
        ranges, names = {**large.ranges, **dict(added)}, dict[int, int]()
        for b in sorted(shared.union(b for _, at in atoms for b, _ in at if b < 0), reverse=True):
            names[b] = self.variable(ranges[b], {*large.uses, *reserved, *names.values()})
        p = algebra.times(*(algebra.atom(head, *((names.get(b, b), by) for b, by in at)) for head, at in atoms))
        for b in names.keys() - shared:
            p = algebra.total(p, names[b], FIRST, ranges[b])
        return names, algebra.times(p, {tuple(f for k, f in enumerate(m) if k not in touched): 1})

    def summed(self, known: Known, variables: Sequence[int]) -> Known:
        for v in variables:
            known = self.kernel.total(known, v)
        return known

    def as_matrix(self, p: Poly, row: int, column: int, shape: tuple[Size, Size]) -> Term | None:
        """A polynomial in the variables `row` and `column` as a formula, for a theorem to be applied to."""
        keys = [self.order.keys[v] for v in self.algebra.variables(p) if v not in (row, column)]
        if all(isinstance(key, (Term, Loose)) for key in keys):
            return Term("normal", frozen(p), row, column, *(key for key in keys if isinstance(key, Term)), shape=shape)
        return None


def _unified(
    pattern: Pattern, small: Flat, large: Flat, values: Values, slots: Sequence[Position], at: Sequence[Position]
) -> Values | None:
    """`values`, extended so that the slots become `at`. A bound subscript must meet one that is used just as often."""
    values = dict(values)
    for (b, by), p in zip(slots, at):
        value = shifted(p, -by)
        if b < 0 and (value[1] or large.ranges.get(p[0]) != small.ranges[b] or large.uses[p[0]] != small.uses[b]):
            return None
        if (values.setdefault(b, value) if b < 0 or b in pattern.variables else (b, 0)) != value:
            return None
    return values
