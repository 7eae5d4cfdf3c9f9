"""Exact numbers for every variable: a witness that hypotheses can hold, or a counterexample to a step.

Terms are evaluated here with plain sympy matrices and none of the algebra, so a witness also checks the checker.
"""

from __future__ import annotations

import itertools
import operator
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, Callable

import sympy

from .facts import ANY_SIGN, Fact, Signs
from .terms import SCALAR, Index, Size, Term, inside

_POOLS = (1, 2, 3, 4, 5), (-3, -2, -1, 1, 2, 3, 4), (-1, 0, 1), (-1, 0, 0, 1, 2), ("-1/2", "1/3", "1/2", "3/2")
_ATTEMPTS, _REDRAWS = 100, 40
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "neg": operator.neg,
    "pow": operator.pow,
    "div": lambda a, b: a / b[0],
    "transpose": lambda a: a.T,
    "named": lambda name, a, source: a,
    "trace": lambda a: a.trace(),
    "entry": lambda a, r, c: a[r, c],
    "norm2": lambda a: sum(x**2 for x in a),
    "sqrt": lambda a: sympy.sqrt(a[0]),
    "abs": lambda a: abs(a[0]),
    "function": lambda name, *arguments: getattr(sympy, name)(*(a[0] for a in arguments)),
}


def _exact(value: Any) -> Any:
    """An int, a Fraction, a fraction in quotes such as "3/5", or an exact real sympy number such as pi / 3."""
    if isinstance(value, (int, Fraction, str)):
        return sympy.Rational(Fraction(value))
    if isinstance(value, sympy.Expr) and value.is_number and value.is_real and not value.has(sympy.Float):
        return value
    raise TypeError(f'{value!r} is not an exact real number: use an int, a Fraction or a string such as "3/5"')


def _sign(value: Any) -> Signs:
    value = sympy.expand(value)
    if value.is_positive or value.is_negative:
        return frozenset({1 if value.is_positive else -1})
    return frozenset({0}) if value.is_zero or sympy.simplify(value) == 0 else ANY_SIGN


def unknowns(terms: Iterable[Term]) -> list[Term]:
    """The sizes, then the variables."""
    found = [x for x in inside(*terms) if x.op in ("size", "variable")]
    return sorted(found, key=lambda x: x.op != "size")


class Example:
    """`values` holds a list of matrices for each size and variable: one, or one for each value of its subscript."""

    def __init__(self) -> None:
        self.values: dict[Term, list[Any]] = {}

    def count(self, size: Size) -> int:
        return size if isinstance(size, int) else int(self.values[size][0][0])

    def layout(self, x: Term) -> tuple[int, int, int]:
        """How many matrices a variable stands for, and their shape."""
        return next((self.count(i.size) for i in x.free), 1), self.count(x.shape[0]), self.count(x.shape[1])

    def set(self, x: Term, given: Any) -> None:
        if x.op == "size" and not (type(given) is int and given > 0):
            raise ValueError(f"the size {x} must be a positive int, not {given!r}")
        copies, rows, columns = self.layout(x)
        entries = [_exact(entry) for entry in sympy.flatten([given], cls=None)]
        if len(entries) != copies * rows * columns:
            raise ValueError(f"{x} needs {copies * rows * columns} numbers with these sizes, not {len(entries)}")
        step = rows * columns
        self.values[x] = [sympy.Matrix(rows, columns, entries[at : at + step]) for at in range(0, len(entries), step)]

    def evaluate(self, x: Term, at: Mapping[Index, int], seen: dict[Any, Any]) -> Any:
        """The term's value as a matrix, with each subscript at the given position."""
        key = x, frozenset((i, at[i]) for i in x.free)
        if key not in seen:
            value = self._evaluate(x, at, seen)
            seen[key] = value if isinstance(value, sympy.MatrixBase) else sympy.Matrix([value])
        return seen[key]

    def _evaluate(self, x: Term, at: Mapping[Index, int], seen: dict[Any, Any]) -> Any:
        if x.op in ("size", "variable"):
            return self.values[x][next((at[i] for i in x.free), 0)]
        rows, columns = map(self.count, x.shape)
        if x.op in ("number", "identity"):
            return sympy.eye(rows, columns) * sympy.Rational(x.args[0] if x.args else 1)
        if x.op == "total":
            summand, i = x.args
            parts = (self.evaluate(summand, {**at, i: k}, seen) for k in range(self.count(i.size)))
            return sum(parts, sympy.zeros(rows, columns))
        args = [self.evaluate(arg, at, seen) if isinstance(arg, Term) else arg for arg in x.args]
        if x.op == "table":
            return sympy.Matrix(rows, columns, [entry[0] for entry in args])
        if x.op == "mul":
            a, b = (value[0] if part.shape == SCALAR else value for part, value in zip(x.parts, args))
            return a * b
        return _OPERATIONS[x.op](*args)

    def _signs(self, fact: Fact) -> Iterator[Signs]:
        subscripts, seen = list(fact.difference.free), {}  # type: ignore[var-annotated]
        for positions in itertools.product(*(range(self.count(i.size)) for i in subscripts)):
            yield from map(_sign, self.evaluate(fact.difference, dict(zip(subscripts, positions)), seen))

    def satisfies(self, fact: Fact) -> bool:
        return all(signs <= fact.signs for signs in self._signs(fact))

    def refutes(self, fact: Fact) -> bool:
        return any(not signs & fact.signs for signs in self._signs(fact))


def search(
    wanted: Sequence[Term], true: Sequence[Fact], false: Sequence[Fact], given: Mapping[str, Any]
) -> Example | None:
    """Complete the given values with small numbers, so that some facts are true and the others false."""
    draw = random.Random(0).random  # the one method whose sequence Python promises to keep

    def fill(example: Example, variables: Iterable[Term], pool: Sequence[int | str]) -> None:
        for x in variables:
            copies, rows, columns = example.layout(x)
            example.set(x, [pool[int(draw() * len(pool))] for _ in range(copies * rows * columns)])

    def meet(example: Example, fact: Fact, attempt: int) -> bool:
        """Redraw only the variables that this fact is the first to mention."""
        fresh = [x for x in unknowns([fact.difference]) if x not in example.values]
        for redraw in range(_REDRAWS if fresh else 1):
            fill(example, fresh, _POOLS[(attempt + redraw) % len(_POOLS)])
            if example.satisfies(fact):
                return True
        return False

    for attempt in range(1 if all(x.args[0] in given for x in wanted) else _ATTEMPTS):
        example = Example()
        for position, x in enumerate(wanted):
            if x.args[0] in given:
                example.set(x, given[x.args[0]])
            elif x.op == "size":
                example.set(x, 2 + position if attempt < len(_POOLS) else 1 + int(draw() * 3))
        if all(meet(example, fact, attempt) for fact in true):
            fill(example, [x for x in wanted if x not in example.values], _POOLS[attempt % len(_POOLS)])
            if all(map(example.refutes, false)):
                example.values = {x: example.values[x] for x in wanted}
                return example
    return None
