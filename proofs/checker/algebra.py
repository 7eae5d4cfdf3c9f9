"""Deciding that a term is exactly zero, for matrices and sums of any size.

A term is multiplied out into Σ coefficient × word. A word is a product of matrices, whose order matters; a coefficient
is a number. Each move here replaces something by an equal thing, so a zero is always a true zero. A true zero can be
missed, and then the derivation needs a smaller step.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import mul

import sympy

from .coefficients import Coefficients, Expr, joined
from .facts import Fact
from .terms import SCALAR, Index, Size, Term, identity, term, total, trace

Word = tuple[Term, ...]  # the empty word is the identity
Sum = dict[Word, Expr]
ONE = sympy.S.One


def _added(*parts: tuple[Expr, Sum]) -> Sum:
    """Σ factor × part."""
    result: Sum = {}
    for factor, part in parts:
        for word, coefficient in part.items():
            result[word] = result.get(word, 0) + factor * coefficient
    return {word: coefficient for word, coefficient in result.items() if coefficient != 0}


def _axes(rows: int, columns: int) -> Iterable[tuple[int, int, Word]]:
    """Each position in a matrix of fixed size, with the word e_row e_columnᵀ that has a 1 there."""
    for r in range(rows):
        for c in range(columns):
            word = (Term("axis", r, shape=(rows, 1)), Term("axis", c, shape=(columns, 1)).T)
            yield r, c, tuple(letter for letter in word if letter.shape != SCALAR)


def _find(part: Word, word: Word) -> int:
    return next((at for at in range(len(word)) if word[at : at + len(part)] == part), -1)


def _called_symmetric(fact: Fact) -> list[Term]:
    """The matrix C, if the fact is Cᵀ = C."""
    sides = {fact.left, fact.right}
    return [x for x in sides if x.op == "variable" and sides == {x, x.T}]


class Algebra:
    """Arithmetic in which the given equations hold. Every divisor must already be known not to be zero."""

    def __init__(self, equations: Sequence[Fact] = ()) -> None:
        self._numbers = Coefficients()
        self._symmetric = {x for fact in equations for x in _called_symmetric(fact)}
        self._rules: list[tuple[Word, Sum]] = []
        self._expanded: dict[Term, Sum] = {}
        for fact in sorted(equations, key=lambda fact: bool(fact.left.fixed)):
            if fact.left.fixed:
                self._numbers.assume_zero(self._entries(fact.difference))
            else:
                self._solve(fact.difference)
            self._expanded.clear()

    def _solve(self, zero: Term) -> None:
        """Turn an equation of matrices, and its transpose, into rules that replace its first word."""
        earlier: Sum = {}
        for words in self.expand(zero), self.expand(zero.T):
            first = next((word for word in words if word and self._numbers.never_zero(words[word])), None)
            # A rule that brings back what it replaces would never finish.
            if first and all(_find(first, other) < 0 for other in [*(words.keys() - {first}), *earlier]):
                self._rules.append((first, _added((-1 / words[first], words), (ONE, {first: ONE}))))
                earlier = words

    def left_over(self, x: Term, divisors: Sequence[Term] = ()) -> Term | None:
        """What remains of a term once the equations are used, or None if it is zero.

        The divisors are not zero, so it is enough that the term times their product is.
        """

        def rest(value: Expr) -> Expr:
            value = self._numbers.simplest(value)
            if value != 0 and divisors and self._numbers.simplest(reduce(mul, map(self.scalar, divisors), value)) == 0:
                return sympy.S.Zero
            return value

        if x.fixed:
            entries = [self._numbers.as_term(rest(value)) for value in self._entries(x)]
            if all(entry == term(0) for entry in entries):
                return None
            return entries[0] if x.shape == SCALAR else Term("table", *entries, shape=x.shape)
        words = {word: rest(value) for word, value in self.expand(x).items()}
        parts = [self._scaled(value, word or (identity(x.shape[0]),)) for word, value in words.items() if value != 0]
        return joined(parts) if parts else None

    def value(self, x: Term) -> Expr:
        """A number in its simplest form."""
        return self._numbers.simplest(self.scalar(x))

    def scalar(self, x: Term) -> Expr:
        return self.expand(x).get((), sympy.S.Zero)

    def _entries(self, x: Term) -> list[Expr]:
        return [self.scalar(x[r, c]) for r, c, _ in _axes(*x.fixed)]

    def expand(self, x: Term) -> Sum:
        if x not in self._expanded:
            self._expanded[x] = self._expand(x)
        return self._expanded[x]

    def _expand(self, x: Term) -> Sum:
        op, args = x.op, x.args
        if op == "named":
            return self.expand(args[1])
        if op == "number":
            return _added((sympy.Rational(args[0]), {(): ONE}))
        if op in ("add", "sub"):
            return _added((ONE, self.expand(args[0])), (ONE if op == "add" else -ONE, self.expand(args[1])))
        if op == "neg":
            return _added((-ONE, self.expand(args[0])))
        if op == "div":
            if self.scalar(args[1]) == 0:
                raise ZeroDivisionError
            return _added((1 / self.scalar(args[1]), self.expand(args[0])))
        if op == "mul":
            return self._product(self.expand(args[0]), self.expand(args[1]))
        if op == "pow":
            return reduce(self._product, [self.expand(args[0])] * args[1])
        if op == "transpose":
            return _added(*((c, self._word(self._flipped(word))) for word, c in self.expand(args[0]).items()))
        if op == "total":
            return self._total(self.expand(args[0]), args[1])
        if op == "table":
            return _added(*((self.scalar(entry), {word: ONE}) for entry, (_, _, word) in zip(args, _axes(*x.fixed))))
        if op == "identity":
            return {word: ONE for r, c, word in _axes(*x.fixed) if r == c} if x.fixed else {(): ONE}
        if x.shape == SCALAR:
            return {(): self._number(x)}
        if op == "variable" and x.fixed:
            return {word: self._numbers.unknown(x[r, c]) for r, c, word in _axes(*x.fixed)}
        return self._word((x,))

    def _number(self, x: Term) -> Expr:
        op, args = x.op, x.args
        if op == "entry":
            word = next(word for r, c, word in _axes(*args[0].fixed) if (r, c) == args[1:])
            return self._traced(self._product({self._flipped(word): ONE}, self.expand(args[0])), args[0].shape[1])
        if op == "trace":
            return self._traced(self.expand(args[0]), args[0].shape[0])
        if op == "norm2":
            return self.scalar(trace(args[0].T * args[0]))
        if op in ("sqrt", "abs"):
            return self._numbers.root(self.scalar(args[0]) ** (2 if op == "abs" else 1))
        if op == "function":
            return self._numbers.function(args[0], [self.scalar(argument) for argument in x.parts])
        return self._numbers.unknown(x)

    def _flipped(self, word: Word) -> Word:
        """(A B)ᵀ = Bᵀ Aᵀ."""
        return tuple(x.args[0] if x.op == "transpose" else x if x in self._symmetric else x.T for x in reversed(word))

    def _product(self, left: Sum, right: Sum) -> Sum:
        return _added(*((a * b, self._word(v + w)) for v, a in left.items() for w, b in right.items()))

    def _word(self, word: Word) -> Sum:
        """Apply the equations, and move each stretch that is a number, like the uᵀv in v uᵀv, to the coefficient."""
        for pattern, replacement in self._rules:
            at = _find(pattern, word)
            if at >= 0:
                before, after = word[:at], word[at + len(pattern) :]
                return _added(*((c, self._word(before + middle + after)) for middle, c in replacement.items()))
        start = next((at for at, letter in enumerate(word) if letter.shape[0] == 1), len(word))
        for end in range(start + 1, len(word) + 1):
            if word[end - 1].shape[1] == 1:
                return _added((self._closed(word[start:end]), self._word(word[:start] + word[end:])))
        return {word: ONE}

    def _traced(self, words: Sum, rows: Size) -> Expr:
        return sympy.Add(*(coefficient * self._trace(word, rows) for word, coefficient in words.items()))

    def _trace(self, word: Word, rows: Size) -> Expr:
        """tr I = rows, and tr(A B) = tr(B A), which may let an equation apply."""
        if not word:
            return self.scalar(term(rows))
        for at in range(len(word)):
            turned = word[at:] + word[:at]
            simpler = self._word(turned)
            if simpler != {turned: ONE}:
                return self._traced(simpler, turned[0].shape[0])
        return self._closed(word)

    def _closed(self, word: Word) -> Expr:
        """The trace of a word that no equation shortens. For a word such as uᵀC u, that is its value."""
        if [letter.op for letter in word] == ["transpose", "axis"] and word[0].args[0].op == "axis":
            return sympy.Integer(word[0] == word[1].T)
        for at, letter in enumerate(word):
            whole = letter.args[0] if letter.op == "transpose" else letter
            if whole.op == "total" and not any(whole.args[1] in other.free for other in word):  # uᵀ(Σ M)u = Σ uᵀM u
                summand = whole.args[0] if whole is letter else whole.args[0].T
                return self.scalar(total(trace(reduce(mul, word[:at] + (summand,) + word[at + 1 :])), whole.args[1]))
        turns = [w[at:] + w[:at] for w in (word, self._flipped(word)) for at in range(len(word))]
        product = reduce(mul, min(turns, key=lambda w: (w[0].shape[0] != 1, str(w))))
        return self._numbers.unknown(product if product.shape == SCALAR else trace(product))

    def _total(self, summand: Sum, i: Index) -> Sum:
        """Σ is linear: split it at each + and take out whatever does not depend on i."""
        parts = []
        for word, coefficient in summand.items():
            varying = [at for at, letter in enumerate(word) if i in letter.free]
            for outside, within in self._numbers.split(coefficient, i):
                if varying:
                    start, end = varying[0], varying[-1] + 1
                    letter = self._matrix_total(within, word[start:end], i)
                    parts.append((outside, self._word(word[:start] + (letter,) + word[end:])))
                else:
                    whole = term(i.size) if within == 1 else total(self._numbers.as_term(within), i)
                    count = self.scalar(whole) if within == 1 else self._numbers.unknown(whole)
                    parts.append((outside * count, {word: ONE}))
        return _added(*parts)

    def _matrix_total(self, weight: Expr, word: Word, i: Index) -> Term:
        """Σ weight × word as one letter, spelled so that Σ Mᵀ and (Σ M)ᵀ come out alike."""
        letter, flipped = (total(self._scaled(weight, w), i) for w in (word, self._flipped(word)))
        if letter == flipped:
            self._symmetric.add(letter)
        return letter if str(letter) <= str(flipped) else flipped.T

    def _scaled(self, value: Expr, word: Word) -> Term:
        if value.as_coeff_Mul()[0] < 0:
            return -self._scaled(-value, word)
        return reduce(mul, word if value == 1 else (self._numbers.as_term(value), *word))
