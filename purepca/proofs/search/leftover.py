"""A normal form as a formula for people: with matrices where the subscripts line up, and with Σ elsewhere."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import mul

from ..kernel.algebra import COLUMN, DELTA, ORDERED, PARAMETERS, ROW, VALUE, Atom
from ..kernel.build import total, trace
from ..kernel.meaning import Meaning
from ..kernel.order import Position
from ..kernel.polynomials import Poly
from ..kernel.terms import SCALAR, Term, index, member, term, whole


class Writer:
    """An inverse or a determinant is written as it is among the `formulas`."""

    def __init__(self, meaning: Meaning, formulas: Iterable[Term]) -> None:
        self.algebra = algebra = meaning.algebra
        self.names: dict[int, Term] = dict(algebra.order.sizes)  # of the bases of positions
        self.spellings = {k: head.name for k, head in enumerate(algebra.heads) if head.kind == "variable"}
        for x in formulas:
            if x.op in ("inverse", "det") and not x.free:
                p = meaning.entry(x, (ROW, 0), (COLUMN, 0))
                if len(p) == 1 == len(m := min(p)) and (atom := algebra.lone(m[0]))[0] > VALUE:
                    self.spellings.setdefault(atom[0], x.T if atom[1][:1] == ((COLUMN, 0),) else x)

    def polynomial(self, p: Poly) -> Term:
        result = None
        for m, c in sorted(p.items(), key=lambda item: -len(item[0])):
            powers = [self._factor(f) ** count if count > 1 else self._factor(f) for f, count in Counter(m).items()]
            coefficient = [term(max(c, -c))] if abs(c) != 1 or not m else []
            product = reduce(mul, coefficient + sorted(powers, key=lambda x: x.op == "total"))
            if result is None:
                result = product if c > 0 else -product
            else:
                result = result + product if c > 0 else result - product
        return result or term(0)

    def _position(self, p: Position) -> Term:
        """A subscript that the step does not name gets a letter that is not in use."""
        base, offset = p
        if base and base not in self.names:
            key, taken = self.algebra.order.keys.get(base), set(map(str, self.names.values()))
            letter = next((letter for letter in "ijklpst" if letter not in taken), "r")
            self.names[base] = key if isinstance(key, Term) else index(letter, 1)
        return whole(self.names[base] + offset) if base else term(offset)

    def _factor(self, f: int) -> Term:
        ranges, atoms = self.algebra.factors[f]
        self.names = {base: x for base, x in self.names.items() if base > 0}
        for base in sorted(self.algebra.bases[f]):
            self._position((base, 0))
        if ranges and (product := self._product(atoms)):
            return product
        bound = [self._position((-k, 0)) for k in range(1, len(ranges) + 1)]
        body = reduce(mul, map(self._atom, atoms))
        for i, last in zip(bound, ranges):  # a subscript with a serial number is written with its range
            body = total(body, index(i.args[0], self._position(last), serial=len(self.algebra.order.sizes) - 1))
        return body

    def _product(self, atoms: Sequence[Atom]) -> Term | None:
        """An entry or the trace of a product of matrices, if each bound subscript links two of them."""
        matrices = [self.spellings[head] for head, _ in atoms if head in self.spellings]
        bound = [p for _, at in atoms for p in at if p[0] < 0]
        if len(matrices) < len(atoms) or any(map(_ranges, matrices)) or set(Counter(bound).values()) != {2}:
            return None
        links = [(k, x, *_row_and_column(x, at)) for k, (x, (_, at)) in enumerate(zip(matrices, atoms))]
        links += [(k, x.T, column, row) for k, x, row, column in links]
        k, product, first, end = next((link for link in links if link[2] not in bound), links[0])
        while links := [link for link in links if link[0] != k]:
            following = [link for link in links if link[2] == end and link[1].shape[0] == product.shape[1]]
            if not following:
                return None
            k, x, _, end = following[0]
            product = product * x
        if first in bound:
            return trace(product) if product.shape[0] == product.shape[1] else None
        return Term("entry", product, *map(self._position, (first, end))) if product.shape != SCALAR else term(product)

    def _atom(self, atom: Atom) -> Term:
        head, at = self.algebra.heads[atom[0]], [self._position(p) for p in atom[1]]
        if atom[0] in (DELTA, ORDERED, VALUE):
            return at[0] if atom[0] == VALUE else Term(head.kind, *at)
        if x := self.spellings.get(atom[0]):
            slots = len(at) - len(_ranges(x))
            x = member(x, *at[slots:])
            return Term("entry", x, *map(self._position, _row_and_column(x, atom[1]))) if slots else x
        within = copy.copy(self)
        within.names = {**self.names, **dict(enumerate(at[len(at) - head.parameters :], PARAMETERS))}
        inner = Term("…") if head.name else within.polynomial(dict(head.argument))
        if head.kind in ("reciprocal", "power"):
            return 1 / inner if head.kind == "reciprocal" else Term("pow", inner, at[len(at) - head.parameters - 1])
        return Term(head.kind, inner) if head.kind in ("sqrt", "abs") else Term("function", head.kind, inner)


def _ranges(x: Term) -> Sequence[object]:
    """Those of a family's subscripts."""
    return x.args[1] if x.op == "variable" else ()


def _row_and_column(x: Term, at: Sequence[Position]) -> tuple[Position, Position]:
    """An atom has no subscript for a dimension of 1."""
    return at[0] if x.shape[0] != 1 else (0, 1), at[x.shape[0] != 1] if x.shape[1] != 1 else (0, 1)
