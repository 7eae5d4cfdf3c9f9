"""Inverses, by guessing: a guess B is the inverse of A once A B = I is proved. Failing that, det A ≠ 0 will do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import mul
from typing import Callable

from ..kernel.algebra import DELTA
from ..kernel.build import delta, grid, inverse
from ..kernel.order import FIRST
from ..kernel.polynomials import Poly, ratio
from ..kernel.signs import ZERO
from ..kernel.terms import SCALAR, Fact, Term, entry, fresh, inside, whole
from .patterns import factors, halves, plain, sides
from .tactics import Search


class Inverses:
    """`use` applies one of the book's lemmas, and `visit` tries all that some formulas call for."""

    def __init__(
        self, search: Search, goals: Sequence[Fact], use: Callable[..., bool], visit: Callable[..., None]
    ) -> None:
        self.search, self.kernel, self.goals, self.use, self.visit = search, search.kernel, goals, use, visit
        self.known: dict[Term, Term] = {}  # each matrix that is shown to be invertible, with its inverse
        self._sought: set[Term] = set()

    def from_facts(self) -> None:
        """A square matrix with an inverse on one side has it on both."""
        for known in list(self.search.learnt.values()):
            for a, b in self._by_entries(known.poly) if known.signs == ZERO else ():
                self.use("inverse_two_sided", A=a, B=b)
        for product, other in sides(self.kernel.facts):
            for a, b in halves("mul", product) if other.op == "identity" else ():
                if a.shape == b.shape and self.use("inverse_two_sided", A=a, B=b):
                    self.known.update({a: b, b: a})
        for fact in list(self.kernel.facts):
            if fact.left.op == "det" and 0 not in fact.signs:
                self.by_determinant(fact.left.parts[0])

    def _by_entries(self, p: Poly) -> Iterator[tuple[Term, Term]]:
        """The A and B with which p is a multiple of Σₖ Aᵢₖ Bₖⱼ − δᵢⱼ, with all three subscripts over one range."""
        matcher, algebra, order = self.search.matcher, self.kernel.algebra, self.kernel.algebra.order
        deltas, variables = [m for m in p if len(m) == 1 and algebra.lone(m[0])[0] == DELTA], algebra.variables(p)
        if (len(p), len(deltas), len(variables)) != (2, 1, 2):
            return
        (m,), (i, j) = p.keys() - deltas, variables
        for bound, end in matcher.flat(m).ranges.items():
            _, summand, (k,) = matcher.opened(m, [bound])
            left, right = (tuple(f for f in min(summand) if (j in algebra.bases[f]) == side) for side in (False, True))
            if (FIRST, end) == order.ranges[i] == order.ranges[j] and i not in algebra.variables([right]):
                n = whole(order.sizes[end[0]] + end[1]) if end[0] else end[1]
                a = matcher.as_matrix({left: -ratio(p[m], p[deltas[0]])}, i, k, (n, n))
                if a and (b := matcher.as_matrix({right: 1}, k, j, (n, n))):
                    yield a, b

    def find(self, x: Term) -> bool:
        """Learn a formula for the inverse of x, or at least that it has one."""
        if x not in self._sought:
            self._sought.add(x)
            if not any(self._confirm(x, guess) for guess in self._guesses(x)) and not self.by_determinant(x):
                with self.search.quickly():
                    is_definite = self.use("det_positive", A=x)
                if is_definite:
                    self.by_determinant(x)
        return x in self.known

    def by_determinant(self, x: Term) -> bool:
        return self.use("det_invertible", A=x) and self._confirm(x, inverse(x))

    def _confirm(self, x: Term, guess: Term) -> bool:
        if not self.use("inverse_two_sided", A=x, B=guess):
            return False
        self.known[x] = guess
        return self.use("inverse_two_sided", A=x, B=inverse(x))

    def _guesses(self, x: Term) -> Iterator[Term]:
        op, parts = plain(x).op, plain(x).parts
        if op == "inverse" and self.find(parts[0]):
            yield parts[0]
        if len(blocks := _square_factors(x)) > 1 and all(y.shape == SCALAR or self.find(y) for y in blocks):
            yield reduce(mul, (self.known.get(y) or inverse(y) for y in reversed(blocks)))
        for side, other in sides(self.kernel.facts):
            if side == x and len(_square_factors(other)) > 1 and self.find(other):
                yield self.known[other]
        for side, other in sides(self.goals):
            if plain(side) == inverse(x) and inverse(x) not in inside(other):
                self.visit(other)
                yield other
        i, j, lone = fresh("i", x.shape[0]), fresh("j", x.shape[0]), self.kernel.algebra.lone
        if all(any(lone(f)[0] == DELTA for f in m) for m in self.kernel.meaning.scalar(entry(x, i, j))):
            yield grid(delta(i, j) / entry(x, i, i), i, j)
        yield from (self.known.get(x, inverse(x)), x.T)
        if op == "mul" and parts[0] == parts[1].T:  # AᵀA is RᵀR if A = Q R
            yield from [y * y.T for y in self.known.values() if y.shape == x.shape]


def _square_factors(x: Term) -> list[Term]:
    """The factors of a square matrix, joined just until each is a number or square: Rᵀ, QᵀQ and R for (Q R)ᵀQ R."""
    blocks: list[Term] = []
    for y in factors(x):
        if blocks and blocks[-1].shape not in (SCALAR, x.shape):
            y = blocks.pop() * y
        blocks.append(y)
    return blocks
