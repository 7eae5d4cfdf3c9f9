"""Which signs a number can have, read from the way it is written and from the facts known so far.

This is the whole theory of inequalities: squares and roots are not negative, signs multiply, and a sum of terms with
one sign has that sign.
"""

from __future__ import annotations

import sympy

from .algebra import Algebra
from .coefficients import Expr
from .facts import ANY_SIGN, RELATIONS, Fact, Signs, product_signs, sum_signs
from .terms import SCALAR, Term, inside

NEGATIVE, POSITIVE, NOT_NEGATIVE = RELATIONS["<"], RELATIONS[">"], RELATIONS["≥"]


class KnownSigns:
    def __init__(self) -> None:
        self._algebra = Algebra()
        self._values: dict[Term, Expr] = {}
        self._stated: dict[Expr, Signs] = {}
        self._found: dict[Term, Signs] = {}
        self._defined: set[Term] = set()

    def learn(self, fact: Fact) -> None:
        if fact.left.shape == SCALAR:
            for x, signs in (fact.difference, fact.signs), (-fact.difference, product_signs(NEGATIVE, fact.signs)):
                value = self._up_to_a_factor(x)
                self._stated[value] = self._stated.get(value, ANY_SIGN) & signs
            self._found.clear()

    def undefined(self, x: Term) -> str:
        """Why the term may have no value, or "" if it has one."""
        for part in inside(x):
            if part not in self._defined:
                if part.op == "div" and 0 in self.of(part.args[1]):
                    return f"it divides by {part.args[1]}, which is not known to differ from zero"
                if part.op == "sqrt" and -1 in self.of(part.args[0]):
                    return f"it takes the square root of {part.args[0]}, which may be negative"
                if part.op == "size":
                    self.learn(part >= 1)
                self._defined.add(part)
        return ""

    def of(self, x: Term) -> Signs:
        if x not in self._found:
            signs = self._by_form(x)
            if len(signs) > 1:
                value = self._up_to_a_factor(x)
                for known, its_signs in [(0, RELATIONS["="]), *self._stated.items()]:
                    if (offset := value - known).is_Rational:  # so a > 1 shows that a > 0
                        signs &= sum_signs(its_signs, frozenset({int(sympy.sign(offset))}))
            self._found[x] = signs
        return self._found[x]

    def _up_to_a_factor(self, x: Term) -> Expr:
        """The value without its positive rational factor."""
        if x not in self._values:
            value = self._algebra.value(x)
            self._values[x] = value.as_content_primitive()[1] if value != 0 else value
        return self._values[x]

    def _by_form(self, x: Term) -> Signs:
        op, parts = x.op, x.parts
        if op == "size":
            return POSITIVE
        if op == "norm2" or (op == "mul" and parts[0] == parts[1].T):
            return NOT_NEGATIVE
        if not parts or any(part.shape != SCALAR for part in parts) or op == "function":
            return ANY_SIGN
        first, last = self.of(parts[0]), self.of(parts[-1])
        if op in ("named", "transpose", "trace", "entry", "table"):
            return first
        if op in ("sqrt", "abs"):
            return frozenset(map(abs, first))
        if op == "pow" or (op == "mul" and parts[0] == parts[1]):
            return frozenset(sign ** (x.args[1] if op == "pow" else 2) for sign in first)
        if op in ("mul", "div"):
            return product_signs(first, last)
        if op in ("add", "total"):
            return sum_signs(first, last)
        negated = product_signs(NEGATIVE, last)
        return {"neg": negated, "sub": sum_signs(first, negated)}[op]
