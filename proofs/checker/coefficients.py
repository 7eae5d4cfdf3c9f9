"""Numbers as ratios of polynomials, which sympy decides exactly.

The unknowns are the numbers that cannot be broken down further: x, uᵀC u, tr(A B), Σ x_i², cos θ, √q. Nothing is known
about them but the cited equations, and that (√q)² = q.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from operator import add, mul, or_
from typing import Any

import sympy
from sympy.polys.groebnertools import groebner

from .terms import Index, Term, sqrt, term

Expr = Any  # a sympy expression


def _fraction(value: Expr) -> tuple[Expr, Expr]:
    """The numerator multiplied out, and the denominator in factors, in lowest terms.

    sympy's `cancel` does the same with greatest common divisors, which take seconds in a dozen unknowns.
    """
    ring = sympy.ring(sorted(value.free_symbols, key=str), sympy.QQ)[0]

    def product(factors: Counter[Any]) -> Any:
        return reduce(mul, factors.elements(), ring.one)

    @cache
    def split(x: Expr) -> tuple[Any, Counter[Any]]:
        bottom: Counter[Any] = Counter()
        if x.is_Pow:
            top, bottom = split(x.base)
            if x.exp < 0:
                constant, factors = top.factor_list()
                top, bottom = product(bottom).quo_ground(constant), Counter(dict(factors))
            return top ** abs(int(x.exp)), Counter({f: count * abs(int(x.exp)) for f, count in bottom.items()})
        if not x.args:
            return ring(x), bottom
        parts = list(map(split, x.args))
        bottom = reduce(add if x.is_Mul else or_, (below for _, below in parts), bottom)
        if x.is_Mul:
            top = reduce(mul, (above for above, _ in parts))
        else:
            top = reduce(add, (above * product(bottom - below) for above, below in parts))
        for factor in list(bottom.elements()):
            quotient, remainder = top.div(factor)
            if not remainder:
                top, bottom = quotient, bottom - Counter([factor])
        return top, bottom

    top, bottom = split(value)
    return top.as_expr(), sympy.Mul(*(factor.as_expr() ** count for factor, count in bottom.items()))


def joined(parts: Sequence[Term]) -> Term:
    """The sum of the parts, written with the subtractions last."""
    if len(parts) > 50:  # in halves, or a long sum would nest too deep to print
        return joined(parts[: len(parts) // 2]) + joined(parts[len(parts) // 2 :])
    ordered = sorted(parts, key=lambda x: (x.op == "neg", x.op == "number", str(x)))
    return reduce(lambda a, b: a - b.args[0] if b.op == "neg" else a + b, ordered)


class Coefficients:
    def __init__(self) -> None:
        self._unknowns: dict[Term, Expr] = {}
        self._meanings: dict[Expr, Term] = {}
        self._squares: dict[Expr, Expr] = {}  # the square of each root, oldest first
        self._calls: dict[Expr, tuple[str, Sequence[Expr]]] = {}
        self._zeros: list[Expr] = []
        self._constants: dict[Expr, Expr] = {}
        self._bases: dict[frozenset[Expr], Any] = {}

    def assume_zero(self, values: Sequence[Expr]) -> None:
        for zero, _ in map(self._without_squares, values):
            constant, varying = zero.as_coeff_Add()
            factor, symbol = varying.as_coeff_Mul()
            if symbol.is_Symbol:  # such as uᵀu = 1: putting it in at once keeps the products small
                self._constants[symbol] = -constant / factor
            if zero != 0:
                self._zeros.append(zero)
        self._bases.clear()

    def unknown(self, meaning: Term) -> Expr:
        symbol = self._symbol(meaning)
        return self._constants.get(symbol, symbol)

    def _symbol(self, meaning: Term) -> Expr:
        if meaning not in self._unknowns:
            self._unknowns[meaning] = symbol = sympy.Symbol(f"x{len(self._unknowns):03}")
            self._meanings[symbol] = meaning
        return self._unknowns[meaning]

    def never_zero(self, value: Expr) -> bool:
        """Whether it is a product of sizes, their reciprocals and a rational number other than 0."""
        bases = [factor.as_base_exp()[0] for factor in sympy.Mul.make_args(value)]
        return all(x != 0 if x.is_Rational else x.is_Symbol and self._meanings[x].op == "size" for x in bases)

    def root(self, square: Expr) -> Expr:
        """The square root that is not negative."""
        simplest = self.simplest(square)
        if simplest.is_Rational and sympy.sqrt(simplest).is_Rational:
            return sympy.sqrt(simplest)
        for root, other in self._squares.items():
            if self.simplest(square - other) == 0:
                return root
        top, bottom = self._without_squares(square)
        root = self._symbol(sqrt(self.as_term(top / bottom)))
        self._squares[root] = top / bottom
        return root

    def function(self, name: str, arguments: Sequence[Expr]) -> Expr:
        """The value of a function, of which we know only that equal arguments give equal values."""
        for symbol, (other_name, others) in self._calls.items():
            if name == other_name and all(self.simplest(a - b) == 0 for a, b in zip(arguments, others)):
                return symbol
        symbol = self._symbol(Term("function", name, *(self.as_term(self.simplest(a)) for a in arguments)))
        self._calls[symbol] = name, arguments
        return symbol

    def simplest(self, value: Expr) -> Expr:
        """An equal expression: the numerator's remainder on division by the equations, over the denominator."""
        top, bottom = self._without_squares(value)
        if self._zeros and top.free_symbols:
            names = frozenset(top.free_symbols).union(*(zero.free_symbols for zero in self._zeros))
            if names not in self._bases:
                self._bases[names] = self._basis(names)
            ring, basis = self._bases[names]
            top = ring(top).rem(basis).as_expr()
        return top / bottom

    def _basis(self, names: frozenset[Expr]) -> tuple[Any, list[Any]]:
        """A Gröbner basis: division by it leaves zero for any sum of multiples of the equations."""
        roots = [_fraction(root**2 - square)[0] for root, square in self._squares.items() if root in names]
        order = sorted(names.union(*(root.free_symbols for root in roots)), key=str, reverse=True)
        ring = sympy.ring(order, sympy.QQ, "grevlex")[0]
        return ring, groebner([ring(zero) for zero in self._zeros + roots if zero != 0], ring)

    def _without_squares(self, value: Expr) -> tuple[Expr, Expr]:
        top, bottom = _fraction(value)
        for root, square in reversed(self._squares.items()):
            found = [x for x in top.atoms(sympy.Pow) | bottom.atoms(sympy.Pow) if x.base == root]
            if found:
                powers = {x: root ** (x.exp % 2) * square ** (x.exp // 2) for x in found}
                top, bottom = _fraction(top.xreplace(powers) / bottom.xreplace(powers))
        return top, bottom

    def split(self, value: Expr, i: Index) -> Iterator[tuple[Expr, Expr]]:
        """Write a number as Σ outside × within, where only `within` depends on the subscript."""
        top, bottom = _fraction(self.simplest(value))
        varying = [symbol for symbol, meaning in self._meanings.items() if i in meaning.free]
        for monomial in sympy.Add.make_args(top):
            factors = sympy.Mul.make_args(monomial) + tuple(1 / x for x in sympy.Mul.make_args(bottom))
            outside = sympy.Mul(*(x for x in factors if not x.has(*varying)))
            yield outside, sympy.Mul(*(x for x in factors if x.has(*varying)))

    def as_term(self, value: Expr) -> Term:
        """The same number, written as a formula again."""
        if value.as_coeff_Mul()[0] < 0:
            return -self.as_term(-value)
        if value.is_Rational:
            return term(value)
        if value.is_Symbol:
            return self._meanings[value]
        if value.is_Add:
            return joined([self.as_term(part) for part in value.args])
        top, bottom = sympy.fraction(value)
        if bottom != 1:
            return self.as_term(top) / self.as_term(bottom)
        if value.is_Pow:
            return self.as_term(value.base) ** int(value.exp)
        return reduce(mul, sorted(map(self.as_term, value.args), key=lambda x: (x.op != "number", str(x))))
