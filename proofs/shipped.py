"""Running purepca's own functions on symbols.

The functions are the installed ones, not copies. They get numbers that record what is done to them, and for the length
of the run their modules see exact versions of the primitives. A comparison must follow from the hypotheses, so no
branch is taken by chance: `if x == 0` on a symbol is an error unless the proof says which it is.
"""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from functools import reduce
from types import SimpleNamespace
from typing import Any, Callable
from unittest import mock

from .checker import terms
from .checker.facts import RELATIONS, Signs
from .checker.proof import Proof, ProofError
from .checker.terms import SCALAR, Term


def _arithmetic(operation: Callable[[Any, Any], Any], reflected: bool = False) -> Callable[[Symbolic, Any], Symbolic]:
    def method(self: Symbolic, other: Any) -> Symbolic:
        a, b = self.term, formula(other)
        return Symbolic(self.proof, operation(b, a) if reflected else operation(a, b))

    return method


def _comparison(relation: str) -> Callable[[Symbolic, Any], bool]:
    def method(self: Symbolic, other: Any) -> bool:
        infinite = isinstance(other, float) and math.isinf(other)
        signs = RELATIONS["<" if other > 0 else ">"] if infinite else (self - other).signs()
        if signs <= RELATIONS[relation] or not signs & RELATIONS[relation]:
            return signs <= RELATIONS[relation]
        raise ProofError(f"the code asks whether {self.term} {relation} {formula(other)}; the hypotheses do not say")

    return method


class Symbolic:
    """Stands in for a float."""

    def __init__(self, proof: Proof, term: Term) -> None:
        if problem := proof.signs.undefined(term):
            raise ProofError(f"the code may fail: {problem}")
        self.proof, self.term = proof, term

    __add__, __radd__ = _arithmetic(operator.add), _arithmetic(operator.add, True)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, True)
    __mul__, __rmul__ = _arithmetic(operator.mul), _arithmetic(operator.mul, True)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv), _arithmetic(operator.truediv, True)
    __lt__, __le__, __gt__, __ge__ = map(_comparison, "<≤>≥")
    __eq__, __ne__ = map(_comparison, "=≠")

    def __bool__(self) -> bool:
        return self != 0

    def __neg__(self) -> Symbolic:
        return Symbolic(self.proof, -self.term)

    def __pow__(self, exponent: int) -> Symbolic:
        return Symbolic(self.proof, self.term**exponent)

    def __abs__(self) -> Symbolic:
        signs = self.signs()
        return self if -1 not in signs else -self if 1 not in signs else Symbolic(self.proof, abs(self.term))

    def signs(self) -> Signs:
        return self.proof.signs.of(self.term)


def formula(value: Any) -> Term:
    """What the code computed: a number, a list as a column, or rows as a matrix. A float counts at its exact value."""
    if isinstance(value, (list, tuple)):
        rows = [row if isinstance(row, (list, tuple)) else [row] for row in value]
        return terms.table([[formula(entry) for entry in row] for row in rows])
    if isinstance(value, Symbolic):
        return value.term
    return terms.term(Fraction(value) if isinstance(value, float) else value)


def computed(name: str, value: Any, source: str) -> Term:
    """Name a result. The reader sees where it came from in place of its long formula."""
    return terms.let(name, formula(value), source)


def _exact_primitives(proof: Proof) -> dict[str, Any]:
    def lifted(function: Callable[..., Term]) -> Callable[..., Symbolic]:
        return lambda *arguments: Symbolic(proof, function(*map(formula, arguments)))

    def dot(a: Sequence[Any], b: Sequence[Any]) -> Symbolic:
        if len(a) != len(b):
            raise ProofError("the code takes the dot product of vectors of different lengths")
        products = [formula(x) * formula(y) for x, y in zip(a, b)]
        return Symbolic(proof, reduce(operator.add, products) if products else terms.term(0))

    def hypot(*entries: Any) -> Symbolic:
        return lifted(terms.sqrt)(dot(entries, entries))

    def copysign(size: Any, like: Symbolic) -> Symbolic:
        """A float zero has either sign, so a proof covers zero on both sides."""
        positive = abs(Symbolic(proof, formula(size)))
        return -positive if 1 not in like.signs() else positive if like >= 0 else -positive

    functions = {name: lifted(getattr(terms, name)) for name in ("sqrt", "cos", "sin", "atan2")}
    return {
        "math": SimpleNamespace(**functions, copysign=copysign, isfinite=lambda x: True, inf=math.inf),
        "dot": dot,
        "integer_dot": dot,
        "hypot": hypot,
        "distance": lambda a, b: hypot(*(x - y for x, y in zip(a, b))),
        "EPSILON": 0,  # exact arithmetic neither rounds, underflows nor overflows
        "TINY": 0,
        "SAFE": math.inf,
    }


@contextmanager
def running(proof: Proof, *functions: Callable[..., Any]) -> Iterator[Callable[[Any], Any]]:
    """Put the functions on record, and give a converter from terms to what they take: numbers, lists and rows."""

    def symbolic(x: Any) -> Any:
        if isinstance(x, (list, tuple)):
            return [symbolic(entry) for entry in x]
        x = terms.term(x)
        if x.shape == SCALAR:
            return Symbolic(proof, x)
        rows, columns = x.fixed
        return symbolic([[x[r, c] for c in range(columns)] if columns > 1 else x[r, 0] for r in range(rows)])

    names = [f"{function.__module__}.{function.__qualname__}" for function in functions]
    proof.code += [name for name in names if name not in proof.code]
    primitives = _exact_primitives(proof)
    with ExitStack() as patches:
        for name, module in list(sys.modules.items()):
            if name.startswith(("purepca.linalg.", "purepca.moments.", "purepca.model.")):
                for primitive in primitives.keys() & vars(module).keys():
                    patches.enter_context(mock.patch.object(module, primitive, primitives[primitive]))
        yield symbolic
