"""An equation follows from others if it is a linear combination of their multiples.

The multiples worth trying are those that share a monomial with the goal, or with a multiple already tried. They are
kept in echelon form. This is the symbolic preprocessing of Faugère's F4 (1999), nearest monomials first.
"""

from __future__ import annotations

import copy
import heapq
from collections.abc import Iterable, Iterator

from ..kernel.polynomials import Monomial, Poly, Rational, combined, ratio
from ..kernel.rules import Known
from .matching import Matcher, Pattern


class Equations:
    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self.kernel = matcher, matcher.kernel
        self.patterns: list[tuple[Known, Pattern]] = []
        self._rules: list[tuple[Known, Pattern]] = []  # each fact with its longest monomial, the short facts first
        self._pivots: dict[Monomial, Known] = {}
        self._tried: dict[tuple[Monomial, bool], tuple[int, list[Monomial]]] = {}  # patterns so far, and where they led

    def fork(self) -> Equations:
        other = copy.copy(self)
        other.patterns, other._pivots, other._tried = list(self.patterns), dict(self._pivots), dict(self._tried)
        return other

    def learn(self, known: Known) -> None:
        self.patterns += self.matcher.patterns(known)
        self.add(known)
        longest = self.matcher.pattern(max(known.poly, key=self.matcher.rank), self.matcher.free(known))
        if longest.core:
            self._rules = sorted([*self._rules, (known, longest)], key=lambda rule: len(rule[0].poly))

    def rewrite(self, p: Poly, budget: int) -> None:
        """Replace one monomial after another as a person would, which tries far fewer multiples than `explore`."""
        taken, stuck = list[tuple[Rational, Known]](), set[Monomial]()
        while todo := p.keys() - stuck:
            m = max(todo, key=self.matcher.rank)
            if not (row := next((row for row in self._multiples(self._rules, m) if m in row.poly), None)):
                stuck.add(m)
                continue
            taken.append((c := ratio(p[m], row.poly[m]), row))
            p = combined([(1, p), (-c, row.poly)])
            if len(taken) >= budget:
                return
        self.add(self.kernel.combination(taken))

    def reduced(self, p: Poly) -> tuple[Poly, list[tuple[Rational, Known]]]:
        """What is left of p, and the multiples that were taken from it."""
        p, taken = dict(p), []
        self.kernel.algebra.clock.tick(len(p) // 2)
        while reducible := [m for m in p if m in self._pivots]:
            m = max(reducible, key=self.matcher.rank)
            row = self._pivots[m]
            c = ratio(p[m], row.poly[m])
            taken.append((c, row))
            self.kernel.algebra.clock.tick(len(row.poly))
            for n, a in row.poly.items():
                if value := p.pop(n, 0) - c * a:
                    p[n] = value
        return p, taken

    def add(self, row: Known) -> None:
        """Put an equation into the echelon form, as it stands: `learn` would use its multiples too."""
        rest, taken = self.reduced(row.poly)
        if rest:
            parts = [(1, row), *((-c, known) for c, known in taken)]
            self._pivots[max(rest, key=self.matcher.rank)] = self.kernel.combination(parts) if taken else row

    def _multiples(self, patterns: Iterable[tuple[Known, Pattern]], m: Monomial) -> Iterator[Known]:
        """Those in which a fact's pattern becomes this monomial."""
        kernel, matcher = self.kernel, self.matcher
        for known, pattern in patterns:
            for values, cofactor, summed in (matcher.matches if pattern.core else matcher.insertions)(pattern, m):
                yield matcher.summed(kernel.product(kernel.instance(known, values), kernel.anything(cofactor)), summed)

    def neighbours(self, m: Monomial, inserting: bool = False) -> list[Monomial]:
        """Add every multiple of a fact that has this monomial, and return their monomials.

        `inserting`, it is the fact's 1 or δᵢⱼ that becomes the monomial, and otherwise one of its other terms.
        """
        count, found = self._tried.get((m, inserting), (0, []))
        for row in self._multiples([each for each in self.patterns[count:] if inserting != bool(each[1].core)], m):
            self.add(row)
            found = [*found, *row.poly]
        self._tried[m, inserting] = len(self.patterns), list(dict.fromkeys(found))
        return self._tried[m, inserting][1]

    def explore(self, p: Poly, budget: int, inserting: bool = False) -> list[Monomial]:
        """Visit up to `budget` monomials beyond those of p, until nothing is left of it. Growth costs more."""
        weight, visited = self.matcher.weight, dict[Monomial, None]()
        queue = [(0.0, m) for m in p]
        if inserting:
            queue += [(0.5, n) for m in sorted(p, key=self.matcher.rank)[:6] for n in self.neighbours(m, True)]
        budget, most = budget + len(queue), len(self._pivots) + 10 * (budget + len(queue))
        longest_fact = max((weight(pattern.core) for _, pattern in self.patterns), default=0)
        heaviest = max((weight(m) for _, m in queue), default=0) + 3 * longest_fact  # or P = P² would lead on for ever
        heapq.heapify(queue)
        while queue and p and len(visited) < budget and len(self._pivots) < most:
            cost, m = heapq.heappop(queue)
            if m not in visited and weight(m) <= heaviest:
                visited[m] = None
                for n in self.neighbours(m):
                    heapq.heappush(queue, (max(cost + 0.1, cost + 1 + (weight(n) - weight(m)) / 2), n))
                p = self.reduced(p)[0]
                for n in p.keys() - visited.keys():
                    heapq.heappush(queue, (0.0, n))
        return list(visited)

    def zero(self, p: Poly, budget: int, inserting: Iterable[bool] = (False, True)) -> Known | None:
        """p = 0, by rewriting and then by exploring once for each item of `inserting`."""
        if self.reduced(p)[0]:
            self.rewrite(p, 8 * budget + 4 * len(p))
        for each in inserting:
            if self.reduced(p)[0]:
                self.explore(p, budget, each)
        rest, taken = self.reduced(p)
        return None if rest else self.kernel.combination(taken)
