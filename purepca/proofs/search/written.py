"""Signs that a formula shows as it is written. Multiplying out would hide that Σ (a − b)² w is not negative."""

from __future__ import annotations

from collections.abc import Iterable

from ..kernel.order import FIRST
from ..kernel.rules import Known
from ..kernel.signs import NOT_ZERO
from ..kernel.terms import ONE, SCALAR, Term, term
from .patterns import plain, usual
from .squares import Square
from .tactics import Search

LINEAR = {"add": (1, 1), "sub": (1, -1), "neg": (-1,)}


class Written:
    """Teaches a search those signs. With `strict`, it is worth asking whether a factor can be zero."""

    def __init__(self, search: Search, strict: bool) -> None:
        self.search, self.kernel, self.meaning, self.strict = search, search.kernel, search.kernel.meaning, strict

    def norms(self, terms: Iterable[Term], of_goal: bool) -> None:
        """What is under the root of a norm is a sum of squares."""
        for x in terms:
            if x.op == "sqrt" and x.parts[0].op == "norm2":
                self.search.learn(self._square(x.parts[0].parts[0], of_goal))

    def sign(self, x: Term) -> Known:
        x = plain(x)
        p, known = self.meaning.scalar(x), self._by_form(x)
        if not known or known.poly != p:
            return self.kernel.anything(p)
        if len(p) > 1 and x.op not in LINEAR:
            self.search.learn(known)
        return known

    def _by_form(self, x: Term) -> Known | None:
        op, parts, search = x.op, x.parts, self.search
        if usual(x).op == "norm2" or op == "pow" and parts[1] == term(2):
            return self._square(usual(x).parts[0])
        if op == "mul" and parts[0].op == "mul" and parts[0].parts[0] == parts[1].T:
            return next((known for known in search.forms_at(parts[1]) if known.poly == self.meaning.scalar(x)), None)
        if any(part.shape != SCALAR for part in parts):
            return None
        if op in LINEAR:
            return self.kernel.combination(zip(LINEAR[op], map(self.sign, parts)))
        if op == "div" and parts[0] == ONE:
            search.notice(self.meaning.scalar(x))
            return search.sign(self.meaning.scalar(x))
        if op in ("mul", "div", "where"):
            return self.kernel.product(self._factor(parts[0]), self._factor(1 / parts[1] if op == "div" else parts[1]))
        return self._total(*parts) if op == "total" else None

    def _square(self, half: Term, of_goal: bool = True) -> Known:
        """‖half‖² ≥ 0. The goal's own squares are kept as hints for the search."""
        meaning, inequalities = self.meaning, self.search.inequalities
        rows, columns = (meaning.every(FIRST, meaning.position(n), ("written", k)) for k, n in enumerate(half.shape))
        squares = [
            Square((), meaning.entry(half, i, j), tuple(filter(None, (i[0], j[0])))) for i in rows for j in columns
        ]
        knowns, written = (
            [inequalities.square(each.half, each.variables) for each in squares],
            inequalities.squares.written,
        )
        if of_goal:
            written += [each for each in squares if each.half and each not in written]
            for known in knowns if len(knowns) > 1 else ():
                self.search.learn(known)
        return self.kernel.combination((1, known) for known in knowns)

    def _total(self, body: Term, i: Term) -> Known:
        self.search.learn(summand := self._factor(body))
        v = self.meaning.variable(i)
        guard = self.search.inequalities.square(self.kernel.algebra.within((v, 0), *self.meaning.ends(i)))
        return self.kernel.total(self.kernel.product(summand, guard), v)

    def _factor(self, x: Term) -> Known:
        """By its form or, if it is short and no product, by a quick search."""
        known = self.sign(x)
        self.search.notice(known.poly, self.strict)
        is_product = plain(x).op == "mul" and plain(x).parts[0].shape == SCALAR
        if known.signs >= NOT_ZERO and len(known.poly) <= 12 and not is_product:
            return self.search.sign(known.poly, self.strict)
        return known
