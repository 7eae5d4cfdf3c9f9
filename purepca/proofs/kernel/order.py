"""What is known of the order of whole numbers: sizes, subscripts and exponents.

A position is (base, offset). The base is 0 for a constant, a small number for a size, and a large one for a variable,
which stands for every value of a range that is never empty. Bounds of the form a ≤ b + c are closed under
transitivity by the algorithm of Floyd and Warshall.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Sequence
from typing import Optional

from .signs import RELATIONS
from .terms import ONE, Fact, Term, position, unknowns

Position = tuple[int, int]
Range = tuple[Position, Optional[Position]]
FIRST: Position = (0, 1)
VARIABLES = 1 << 20  # the least base of a variable


def shifted(p: Position, by: int) -> Position:
    return p[0], p[1] + by


class Order:
    def __init__(self, facts: Sequence[Fact], goals: Sequence[Fact] = ()) -> None:
        self.sizes = dict(enumerate((x for x in unknowns(*facts, *goals) if x.op == "size"), 1))
        self.ranges: dict[int, Range] = {}
        self.keys: dict[int, Hashable] = {}
        self._bases: dict[Hashable, int] = {None: 0, **{x: base for base, x in self.sizes.items()}}
        self.facts: list[Fact] = []  # those that bound a size
        self._unequal: set[tuple[int, int, int]] = set()
        bases = range(len(self._bases))
        self._slack = slack = [[0 if a == b else math.inf for b in bases] for a in bases]  # a ≤ b + slack[a][b]
        for base, x in self.sizes.items():
            slack[0][base] = -x.args[1]
        for fact in facts:
            left, right = position(fact.left), position(fact.right)
            if left and right and not fact.free and fact.guard == ONE and fact.relation in RELATIONS:
                a, b, gap = self._bases[left[0]], self._bases[right[0]], right[1] - left[1]
                strict = 0 not in fact.signs
                self.facts.append(fact)
                if 1 not in fact.signs:
                    slack[a][b] = min(slack[a][b], gap - strict)
                if -1 not in fact.signs:
                    slack[b][a] = min(slack[b][a], -gap - strict)
                if strict:
                    self._unequal |= {(a, b, gap), (b, a, -gap)}
        for via, a, b in itertools.product(bases, repeat=3):
            slack[a][b] = min(slack[a][b], slack[a][via] + slack[via][b])

    def fixed(self, name: Term | None, offset: int) -> Position:
        """The position of a size. Sizes that are known to be equal get the same one."""
        a = self._bases[name]
        b = next((b for b in range(a) if self._slack[a][b] + self._slack[b][a] == 0), a)
        return b, offset + (0 if a == b else int(self._slack[a][b]))

    def least(self, size: Term) -> int:
        return -int(self._slack[0][self._bases[size]])

    def variable(self, first: Position, last: Position | None, key: Hashable) -> int:
        """The variable with this key and range. A range that might be empty is widened downwards."""
        if last and not self.at_most(first, last):
            first = 0, min(p[1] - int(self._slack[0][p[0]]) for p in (first, last))
        base = self._bases.setdefault((first, last, key), 2 * VARIABLES + len(self._bases))
        self.ranges[base], self.keys[base] = (first, last), key
        return base

    def at_most(self, p: Position, q: Position) -> bool:
        """Whether p ≤ q is known."""
        if p[0] == q[0]:
            return p[1] <= q[1]
        if p[0] >= VARIABLES:
            last = self.ranges[p[0]][1] if p[0] in self.ranges else None
            return last is not None and self.at_most(shifted(last, p[1]), q)
        if q[0] >= VARIABLES:
            return q[0] in self.ranges and self.at_most(p, shifted(self.ranges[q[0]][0], q[1]))
        return self._slack[p[0]][q[0]] <= q[1] - p[1]

    def differ(self, p: Position, q: Position) -> bool:
        """Whether p ≠ q is known."""
        apart = self.at_most(shifted(p, 1), q) or self.at_most(shifted(q, 1), p)
        return apart or (p[0], q[0], q[1] - p[1]) in self._unequal
