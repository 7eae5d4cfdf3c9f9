"""A search for small numbers that meet hypotheses. It is seeded, so a file always gets the same counterexample.

Variables get their values one at a time, in an order that varies. A value is drawn from the kinds of matrix that
hypotheses ask for, and then corrected to meet the equations that are linear in it: A u = λ u is easy for A.
"""

from __future__ import annotations

import contextlib
import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from ..kernel.polynomials import Clock
from ..kernel.terms import Fact, Term, inside, unknowns
from .evaluation import Example, Matrix, Members, eliminated, identity, product, transposed
from .intervals import Interval, Undefined

POOLS: list[list[Any]] = [
    [0, 1],
    [-1, 0, 1, 2],
    [1, 2, 3],
    [-2, -1, 1, 2, 3],
    [0, 1, 4, 9],
    [Fraction(1, 2), Fraction(1, 3), Fraction(1, 4), Fraction(2, 3), 1],
    [-1, Fraction(-1, 2), Fraction(1, 10), Fraction(3, 5), Fraction(4, 5), 2, 5, 12],
]


class _Attempt:
    def __init__(self, example: Example, chance: random.Random, pool: Sequence[Any]) -> None:
        self.example, self.chance, self.pool = example, chance, pool
        self.frame = cache(self._frame)

    def _frame(self, n: int) -> Matrix:
        """A rational orthogonal matrix. One serves a whole attempt, so that different variables line up."""
        frame = [[sign * x for x in row] for row in identity(n) for sign in [self.chance.choice([1, 1, -1])]]
        for _ in range(self.chance.choice([0, 1, 1, 1, 2])):
            w = self.chance.sample([1, 2, 2, 0, *[-1] * n][:n], n)
            length = sum(x * x for x in w)
            frame = product(
                frame, [[(i == j) - Fraction(2 * x * y, length) for j, y in enumerate(w)] for i, x in enumerate(w)]
            )
        return self.chance.sample(frame, n)

    def _drawn(self, rows: int, columns: int, kind: int) -> Matrix:
        chance, pool = self.chance, self.pool if kind < 10 else self.chance.choice(POOLS)
        self.example.clock.tick(14 * rows * columns)
        a = [[chance.choice(pool) for _ in range(columns)] for _ in range(rows)]
        if kind == 1:
            axes = chance.sample(self.frame(max(rows, columns)), min(rows, columns))
            return transposed(axes) if rows >= columns else axes
        if kind in (2, 3) and columns == 1:
            return sorted(a, reverse=kind == 2)
        if kind == 4 and columns == 1:
            return [[a[0][0] * x] for x in chance.choice(self.frame(rows))]
        if kind in (2, 3, 4, 5, 6) and rows == columns:
            values = sorted(
                (row[0] % 2 if kind == 4 else abs(row[0]) + 1 if kind == 5 else row[0] for row in a), reverse=True
            )
            middle = [[values[i] * x for x in row] for i, row in enumerate(identity(rows))]
            if kind == 6:
                return product(a, transposed(a))
            return middle if kind == 2 else product(transposed(self.frame(rows)), product(middle, self.frame(rows)))
        if kind == 7:
            return [[a[0][0]] * columns for _ in a]
        return [[0] * columns for _ in a] if kind == 8 else a

    def _members(self, x: Term, kind: int) -> Members:
        """A family of numbers is drawn as a vector, and a family of vectors as a matrix."""
        rows, columns = (len(self.example.span(1, n)) for n in x.shape)
        keys = list(itertools.product(*(self.example.span(*ends) for ends in x.args[1])))
        if len(keys) > 1 and self.chance.random() < 0.25:
            return dict.fromkeys(keys, self._drawn(rows, columns, kind))
        if columns > 1 or not keys:
            return {key: self._drawn(rows, columns, kind) for key in keys}
        vectors = self._drawn(len(keys), 1, kind) if rows == 1 else transposed(self._drawn(rows, len(keys), kind))
        return {key: [[entry] for entry in vector] for key, vector in zip(keys, vectors)}

    def _corrected(self, x: Term, equations: Sequence[Fact]) -> None:
        """One step of Newton's method, with differences of 1: exact if the equations are linear in x."""
        example, start = self.example, self.example.values[x]
        places = [(key, i, j) for key, a in start.items() for i, row in enumerate(a) for j in range(len(row))]
        self.chance.shuffle(places)

        def residuals(steps: Mapping[Any, Any]) -> list[Any]:
            moved = {
                key: [[p + steps.get((key, i, j), 0) for j, p in enumerate(row)] for i, row in enumerate(a)]
                for key, a in start.items()
            }
            example.assign(x, moved)
            found = [
                p
                for fact in equations
                for at in example.cases(fact)
                for row in example.difference(fact, at)
                for p in row
            ]
            if any(isinstance(p, Interval) for p in found):
                raise Undefined
            return found

        if any(now := residuals({})):
            slopes = [[p - q for p, q in zip(residuals({place: 1}), now)] for place in places]
            example.clock.tick(len(now) * len(places) * min(len(now), len(places)) // 8)
            rows, pivots, _ = eliminated([row for row in transposed([*slopes, now]) if any(row)], len(places))
            residuals({places[j]: -row[-1] for j, row in zip(pivots, rows)})

    def placed(self, x: Term, ready: Sequence[Fact], wrong: Sequence[Fact]) -> bool:
        """Give x a value that meets the facts in `ready` and violates those in `wrong`."""
        example = self.example
        equations = [fact for fact in ready if fact.relation == "="]
        equations += [fact for fact in wrong if 0 not in fact.signs and self.chance.random() < 0.3]
        kinds = self.chance.sample(range(11), 11)
        for kind in [0] * self.chance.randrange(2) + kinds[: 11 if ready else 4]:
            with contextlib.suppress(Undefined):
                members = self._members(x, kind)
                for fact in (fact for fact in equations if _defined(fact) == x):
                    for at in example.cases(fact):
                        members[tuple(example.whole(i, at) for i in fact.left.parts[1:])] = example.value(
                            fact.right, at
                        )
                example.assign(x, members)
                for correct in range(1 + (bool(equations) and kind in kinds[:3])):
                    if correct:
                        self._corrected(x, equations)
                    if all(map(example.satisfies, ready)) and all(map(example.violates, wrong)):
                        return True
        return False


def _defined(fact: Fact) -> Term | None:
    """The variable that an equation gives a formula for."""
    x = fact.left.parts[0] if fact.left.op == "member" else fact.left
    return x if fact.relation == "=" and x.op == "variable" and x not in inside(fact.right) else None


def _groups(names: Mapping[Fact, set[Term]]) -> Iterator[set[Term]]:
    """The variables, in groups that no fact links."""
    groups: list[set[Term]] = []
    for linked in names.values():
        groups = [group for group in groups if not group & linked] + [linked.union(*(g for g in groups if g & linked))]
    return filter(None, reversed(groups))


def _sizes(
    example: Example,
    sizes: Sequence[Term],
    facts: Sequence[Fact],
    chance: random.Random,
    choices: Sequence[int],
    least: int,
) -> bool:
    """Choose the sizes that are still open, one at a time. A number that a fact names is tried when the rest fail."""
    named = [
        int(side.args[0]) + by for fact in facts for side in fact.terms[:2] if side.op == "number" for by in (0, 1, -1)
    ]
    for x in sizes:
        ready = [fact for fact in facts if set(unknowns(fact)) <= {x, *example.sizes}]
        usual = [chance.choice(choices) for _ in range(3)]
        for n in (*usual, max(choices) + 1, *named, x.args[1]):
            example.resize(x, n)
            if n >= max(x.args[1], least) and all(map(example.satisfies, ready)):
                break
        else:
            return False
    return True


def find(
    hypotheses: Sequence[Fact],
    wrong: Sequence[Fact],
    attempts: int,
    clock: Clock,
    given: Example | None = None,
    least: int = 0,
    also: Sequence[Fact] = (),
) -> Example | None:
    """Numbers that meet every hypothesis and violate each fact in `wrong`, with values for what is in `also`."""
    chance, everything = random.Random(0), [*hypotheses, *also, *wrong]
    order = unknowns(*everything)
    names = {fact: {x for x in unknowns(fact) if x.op == "variable"} for fact in everything}
    on_sizes = [fact for fact in hypotheses if not names[fact]]
    groups, solved = list(_groups(names)), dict[object, dict[Term, Members]]()
    lateness = {
        _defined(fact): 2 * (len(names[fact]) > 1) for fact in reversed(hypotheses)
    }  # constants, others, formulas
    with contextlib.suppress(TimeoutError):
        for turn in range(attempts):
            example = Example(clock)
            example.sizes, example.values = (dict(given.sizes), dict(given.values)) if given else ({}, {})
            choices = [least, least + 1] if least else [2] if turn < 4 else [0, 1, 2, 2, 2, 3, 3, *[4] * (turn > 40)]
            if not _sizes(
                example,
                [x for x in order if x.op == "size" and x not in example.sizes],
                on_sizes,
                chance,
                choices,
                least,
            ):
                continue
            attempt = _Attempt(example, chance, POOLS[turn % len(POOLS)])
            for count, group in enumerate(groups):
                key = count, *example.sizes.values()
                example.values.update(solved.get(key, {}))
                todo = [x for x in order if x in group and x not in example.values]
                todo = chance.sample(todo, len(todo)) if turn else todo
                todo.sort(key=lambda x: lateness.get(x, 1) if turn % 4 < 3 else 1)
                for at, x in enumerate(todo):
                    now = [f for f in everything if x in names[f] and names[f].isdisjoint(todo[at + 1 :])]
                    if not attempt.placed(x, [f for f in hypotheses if f in now], [f for f in wrong if f in now]):
                        break
                else:
                    solved[key] = {x: example.values[x] for x in group}
                    continue
                break
            else:
                if all(map(example.satisfies, hypotheses)) and all(map(example.violates, wrong)):
                    example.values = {x: example.values[x] for x in order if x in example.values}
                    return example
    return None
