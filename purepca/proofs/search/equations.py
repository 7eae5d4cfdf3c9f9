"""An equation follows from others if it is a linear combination of their multiples.

The multiples worth trying are those that share a monomial with the goal, or with a multiple already tried. They are
kept in echelon form. This is the symbolic preprocessing of Faugère's F4 (1999), nearest monomials first.
"""

from __future__ import annotations

import copy
import heapq
from collections import Counter
from collections.abc import Iterable

from ..kernel.polynomials import Monomial, Poly, Rational, combined, ratio
from ..kernel.rules import Known
from .matching import Match, Matcher, Pattern


class Equations:
    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self.kernel = matcher, matcher.kernel
        self.patterns: list[tuple[Known, Pattern]] = []
        self._shortening: list[tuple[Known, Pattern]] = []  # each fact's longest monomial
        self._solving: list[tuple[Known, Pattern]] = []  # or the lone variable that it gives a formula for
        self._pivots: dict[Monomial, Known] = {}
        self._tried: dict[tuple[Monomial, bool], tuple[int, list[Monomial]]] = {}  # patterns so far, and where they led

    def fork(self) -> Equations:
        other = copy.copy(self)
        other.patterns, other._pivots, other._tried = list(self.patterns), dict(self._pivots), dict(self._tried)
        return other

    def learn(self, known: Known) -> None:
        self.patterns += self.matcher.patterns(known)
        self.add(known)
        variables, flat = self.kernel.algebra.variables(known.poly), self.matcher.flat
        longest, heads = (
            max(known.poly, key=self.matcher.rank),
            Counter(head for m in known.poly for head in flat(m).heads),
        )

        def is_solved_for(m: Monomial) -> bool:
            (head, at), *more = flat(m).atoms or [(0, ())]
            is_variable = self.kernel.algebra.heads[head].kind == "variable"
            return is_variable and not more and heads[head] == 1 and 0 < len(variables) <= len(at)

        solved = (
            max(filter(is_solved_for, known.poly), default=longest) if self.matcher.weight(longest) > 2 else longest
        )
        free = self.matcher.free(known)
        self._shortening = [*self._shortening, (known, self.matcher.pattern(longest, free))]
        self._solving = [*self._solving, (known, self.matcher.pattern(solved, free))]

    def rewritten(self, p: Poly, budget: int) -> None:
        """Replace one monomial after another as a person would, which tries far fewer multiples than `explore`."""
        for rules in [self._shortening] + [self._solving] * (self._solving != self._shortening):
            rest, taken, stuck = p, list[tuple[Rational, Known]](), set[Monomial]()
            rules = sorted(rules, key=lambda rule: len(rule[0].poly))
            while len(taken) < budget and (todo := rest.keys() - stuck):
                m = max(todo, key=self.matcher.rank)
                rows = (
                    self._multiple(known, match)
                    for known, pattern in rules
                    for match in self.matcher.matches(pattern, m)
                )
                if row := next((row for row in rows if m in row.poly), None):
                    taken.append((ratio(rest[m], row.poly[m]), row))
                    rest = combined([(1, rest), (-taken[-1][0], row.poly)])
                else:
                    stuck.add(m)
            if len(taken) < budget:
                self.add(self.kernel.combination(taken))
            if not rest:
                return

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
        rest, taken = self.reduced(row.poly)
        if rest:
            parts = [(1, row), *((-c, known) for c, known in taken)]
            self._pivots[max(rest, key=self.matcher.rank)] = self.kernel.combination(parts) if taken else row

    def _multiple(self, known: Known, match: Match) -> Known:
        product = self.kernel.product(self.kernel.instance(known, match.values), self.kernel.anything(match.cofactor))
        return self.matcher.summed(product, match.summed)

    def neighbours(self, m: Monomial, inserting: bool = False) -> list[Monomial]:
        """Add every multiple of a fact that has this monomial, and return their monomials."""
        count, found = self._tried.get((m, inserting), (0, []))
        for known, pattern in self.patterns[count:]:
            if inserting != bool(pattern.core):
                for match in (self.matcher.insertions if inserting else self.matcher.matches)(pattern, m):
                    row = self._multiple(known, match)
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
        if self.reduced(p)[0]:
            self.rewritten(p, 8 * budget + 4 * len(p))
        for each in inserting:
            if self.reduced(p)[0]:
                self.explore(p, budget, each)
        rest, taken = self.reduced(p)
        return None if rest else self.kernel.combination(taken)
