"""Running purepca's own functions on symbols, along every branch (symbolic execution; King, 1976).

The code is the installed code. Its numbers record what is done to them, and a comparison that the hypotheses do not
settle is taken both ways, in separate runs. Nothing is patched: a function that calls a primitive such as `isqrt` runs
in a copy of its module, where that name has its exact meaning.
"""

from __future__ import annotations

import inspect
import operator
import types
from collections.abc import Iterator
from fractions import Fraction
from functools import partial, partialmethod, reduce
from typing import Any, Callable, NamedTuple

from ..linalg.arithmetic import Arithmetic
from .book import theorem
from .kernel import build, terms
from .kernel.polynomials import Clock
from .kernel.signs import ANY_SIGN, RELATIONS
from .kernel.terms import SCALAR, Fact, Term, related
from .kernel.theory import Theory, Unproved
from .search.decision import QUICK
from .verdicts import SECONDS, Judge, Verdict

MOST_RUNS = 64


class Symbol:
    """Stands in for a float or an int."""

    def __init__(self, run: Run, term: Term) -> None:
        self.run, self.term = run, term

    def _arithmetic(self, operation: Callable[[Any, Any], Any], reflected: bool, other: Any) -> Symbol:
        a, b = self.term, formula(other)
        return Symbol(self.run, operation(b, a) if reflected else operation(a, b))

    def _compared(self, relation: str, other: Any) -> bool:
        return self.run.holds(related(self.term, relation, formula(other)))

    __add__, __radd__ = partialmethod(_arithmetic, operator.add, False), partialmethod(_arithmetic, operator.add, True)
    __sub__, __rsub__ = partialmethod(_arithmetic, operator.sub, False), partialmethod(_arithmetic, operator.sub, True)
    __mul__, __rmul__ = partialmethod(_arithmetic, operator.mul, False), partialmethod(_arithmetic, operator.mul, True)
    __truediv__ = partialmethod(_arithmetic, operator.truediv, False)
    __rtruediv__ = partialmethod(_arithmetic, operator.truediv, True)
    __lt__, __le__ = partialmethod(_compared, "<"), partialmethod(_compared, "≤")
    __gt__, __ge__ = partialmethod(_compared, ">"), partialmethod(_compared, "≥")

    def __eq__(self, other: object) -> bool:
        return self._compared("=", other)

    def __bool__(self) -> bool:
        return self != 0

    def __neg__(self) -> Symbol:
        return Symbol(self.run, -self.term)

    def __abs__(self) -> Symbol:
        return Symbol(self.run, abs(self.term))

    def __pow__(self, exponent: int) -> Symbol:
        return Symbol(self.run, self.term**exponent)

    def __format__(self, specification: str) -> str:
        return str(self.term)

    def __rshift__(self, bits: int) -> Symbol:
        return self.run.floor(self.term / 2**bits) if bits else self

    def __lshift__(self, bits: int) -> Symbol:
        return Symbol(self.run, self.term * 2**bits)


def formula(value: Any) -> Term:
    """What the code computed: a number, a list as a column, or rows as a matrix. A float counts at its exact value."""
    if isinstance(value, (list, tuple)):
        return build.table([list(map(formula, row if isinstance(row, (list, tuple)) else [row])) for row in value])
    return (
        value.term if isinstance(value, Symbol) else terms.term(Fraction(value) if isinstance(value, float) else value)
    )


class Run:
    """One way through the code. `choices` settles the first open comparisons, and the rest are taken as true."""

    def __init__(self, judge: Judge, choices: list[bool]) -> None:
        self.judge, self.choices, self.theory = judge, choices, Theory()
        self._asked = 0
        self._floors: dict[Term, Term] = {}
        self._modules: dict[str, dict[str, Any]] = {}
        self.arithmetic: Any = Arithmetic(self.symbols, self.sqrt, self.hypot, self.hypot, 0, 0, 0)

    def assume(self, *facts: Fact) -> None:
        for fact in facts:
            self.theory.assume(fact)

    def holds(self, fact: Fact) -> bool:
        opposite = related(
            fact.left, next(name for name, signs in RELATIONS.items() if signs == ANY_SIGN - fact.signs), fact.right
        )
        for answer, each in (True, fact), (False, opposite):
            try:
                self.theory.derive(each, self.judge.decider(QUICK[:1], Clock(self.judge.seconds)))
            except Unproved:
                continue
            return answer
        self._asked += 1
        self.choices += [True] * (self._asked - len(self.choices))
        self.assume(fact if self.choices[self._asked - 1] else opposite)
        return self.choices[self._asked - 1]

    def symbols(self, x: Any) -> Any:
        """A formula as what the code takes: a number, a list or rows."""
        x = formula(x)
        if x.shape == SCALAR:
            return Symbol(self, x)
        rows, columns = x.shape
        entries = [
            [Symbol(self, x.parts[i * columns + j] if x.op == "table" else x[i, j]) for j in range(columns)]
            for i in range(rows)
        ]
        return entries if columns > 1 else [row[0] for row in entries]

    def sqrt(self, x: Any) -> Any:
        return Symbol(self, build.sqrt(formula(x)))

    def hypot(self, *entries: Any) -> Any:
        return Symbol(self, build.norm(formula(entries)) if entries else terms.term(0))

    def floor(self, x: Term) -> Symbol:
        """A new number, of which it is known only that it is less than 1 below x."""
        if x not in self._floors:
            (self._floors[x],) = build.scalars(f"z_{len(self._floors)}")
            self.assume(self._floors[x] <= x, x < self._floors[x] + 1)
        return Symbol(self, self._floors[x])

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return self._exact(function)(*(self.symbols(x) if isinstance(x, Term) else x for x in arguments))

    def _exact(self, x: Any) -> Any:
        if not (isinstance(x, types.FunctionType) and x.__module__.startswith("purepca.")):
            return x
        if x.__module__ not in self._modules:
            names = self._modules[x.__module__] = {}
            primitives = {
                "math": types.SimpleNamespace(sqrt=self.sqrt),
                "hypot": self.hypot,
                "isqrt": lambda n: self.floor(build.sqrt(formula(n))),
                "dot": lambda a, b: reduce(operator.add, map(operator.mul, a, b), 0),
                "largest_bits": lambda row: 0,  # these two only choose among ways to one product
                "_trailing_zeros": lambda row: 0,
            }
            names.update({name: primitives.get(name) or self._exact(value) for name, value in x.__globals__.items()})
        return types.FunctionType(x.__code__, self._modules[x.__module__], x.__name__, x.__defaults__, x.__closure__)


def _runs(judge: Judge) -> Iterator[Run]:
    """Every way through the code, depth first. Each must be finished before the next is asked for."""
    choices: list[bool] = []
    for _ in range(MOST_RUNS):
        yield Run(judge, choices)
        while choices and not choices[-1]:
            choices.pop()
        if not choices:
            return
        choices[-1] = False
    raise ValueError(f"the code has more than {MOST_RUNS} branches")


Facts = Iterator[Fact]


class Claim(NamedTuple):
    """`derive` calls the functions in `code`, and yields what must be true of their results."""

    derive: Callable[[Run], Facts]
    code: tuple[Callable[..., Any], ...]

    @property
    def statement(self) -> str:
        return " ".join((inspect.getdoc(self.derive) or "").split())

    def verdicts(self, seconds: float = 4 * SECONDS) -> Iterator[Verdict]:
        """For each branch in turn, up to the first failure. Code that breaks on symbols fails its claim."""
        judge = Judge(theorem, seconds, vacuous=True)
        try:
            for run in _runs(judge):
                for fact in self.derive(run):
                    verdict = judge.verdict(run.theory, [fact], 0, partial(run.theory.prove, fact))
                    yield verdict
                    if verdict.verdict != "proved":
                        return
        except Exception as error:
            yield Verdict(0, "undecided", "the code runs", f"{type(error).__name__}: {error}")
