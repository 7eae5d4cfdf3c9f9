"""A search for small numbers that meet hypotheses. It is seeded, so a file always gets the same counterexample.

Variables get their values one at a time, in an order that varies. A value is drawn from the kinds of matrix that
hypotheses ask for, and then corrected to meet the equations that are linear in it: A u = λ u is easy for A.
"""

from __future__ import annotations

import contextlib
import random
from collections.abc import Mapping, Sequence
from typing import Any

from ..kernel.polynomials import Clock
from ..kernel.terms import Fact, Term, inside, unknowns
from .drawing import KINDS, POOLS, Draws
from .evaluation import Example, Members
from .intervals import Interval, Undefined
from .matrices import eliminated, transposed


def find(
    hypotheses: Sequence[Fact],
    wrong: Sequence[Fact],
    attempts: int,
    clock: Clock,
    given: Example | None = None,
    least: int = 0,
    also: Sequence[Fact] = (),
) -> Example | None:
    """Numbers that meet every hypothesis and violate each fact in `wrong`, with values for what is in `also`.

    They extend those that are `given`, and no size that is chosen is below `least`.
    """
    sampler = _Sampler(hypotheses, wrong, also)
    with contextlib.suppress(TimeoutError):
        for turn in range(attempts):
            example = Example(clock)
            example.sizes, example.values = (dict(given.sizes), dict(given.values)) if given else ({}, {})
            is_filled = sampler.choose_sizes(example, turn, least) and sampler.choose_values(example, turn)
            if is_filled and all(map(example.satisfies, hypotheses)) and all(map(example.violates, wrong)):
                example.values = {x: example.values[x] for x in sampler.unknowns if x in example.values}
                return example
    return None


class _Sampler:
    def __init__(self, hypotheses: Sequence[Fact], wrong: Sequence[Fact], also: Sequence[Fact]) -> None:
        self.hypotheses, self.wrong, self.chance = hypotheses, wrong, random.Random(0)
        self.unknowns = unknowns(*hypotheses, *also, *wrong)
        self.names = {fact: {x for x in fact.unknowns if x.op == "variable"} for fact in (*hypotheses, *also, *wrong)}
        self.groups: list[set[Term]] = []  # of variables, such that no fact links two groups
        for linked in filter(None, self.names.values()):
            joined = linked.union(*(group for group in self.groups if group & linked))
            self.groups = [joined, *(group for group in self.groups if not group & linked)]
        self.solved: dict[object, dict[Term, Members]] = {}  # a group's values, by its number and the sizes
        # A variable that is set to a constant goes first, and one that has a formula goes last.
        self.lateness = {_defined(fact): 2 * (len(self.names[fact]) > 1) for fact in reversed(hypotheses)}

    def choose_sizes(self, example: Example, turn: int, least: int) -> bool:
        """One at a time. A number that a hypothesis names is tried when the usual ones fail."""
        facts = [fact for fact in self.hypotheses if not self.names[fact]]
        numbers = [int(side.args[0]) for fact in facts for side in fact.terms[:2] if side.op == "number"]
        named = [n + by for n in numbers for by in (0, 1, -1)]
        usual = [least, least + 1] if least else [2] if turn < 4 else [0, 1, 2, 2, 2, 3, 3, *[4] * (turn > 40)]
        for x in [x for x in self.unknowns if x.op == "size" and x not in example.sizes]:
            ready = [fact for fact in facts if set(fact.unknowns) <= {x, *example.sizes}]
            for n in *(self.chance.choice(usual) for _ in range(3)), max(usual) + 1, *named, x.args[1]:
                example.resize(x, n)
                if n >= max(x.args[1], least) and all(map(example.satisfies, ready)):
                    break
            else:
                return False
        return True

    def choose_values(self, example: Example, turn: int) -> bool:
        draws = Draws(example, self.chance, POOLS[turn % len(POOLS)])
        for count, group in enumerate(self.groups):
            key = count, *example.sizes.values()
            example.values.update(self.solved.get(key, {}))
            todo = [x for x in self.unknowns if x in group and x not in example.values]
            todo = self.chance.sample(todo, len(todo)) if turn else todo
            todo.sort(key=lambda x: self.lateness.get(x, 1) if turn % 4 < 3 else 1)
            if not all(self._place(draws, x, todo[at + 1 :]) for at, x in enumerate(todo)):
                return False
            self.solved[key] = {x: example.values[x] for x in group}
        return True

    def _place(self, draws: Draws, x: Term, later: Sequence[Term]) -> bool:
        """Give x a value that suits each fact in which it is the last variable to get one."""
        example, chance = draws.example, self.chance
        ready, wrong = (
            [fact for fact in facts if x in self.names[fact] and self.names[fact].isdisjoint(later)]
            for facts in (self.hypotheses, self.wrong)
        )
        equations = [fact for fact in ready if fact.relation == "="]
        equations += [fact for fact in wrong if 0 not in fact.signs and chance.random() < 0.3]  # a < b fails at a = b

        def suits() -> bool:
            return all(map(example.satisfies, ready)) and all(map(example.violates, wrong))

        kinds = chance.sample(KINDS, len(KINDS))
        for kind in KINDS[: chance.randrange(2)] + kinds[: None if ready else 4]:
            with contextlib.suppress(Undefined):
                members = draws.members(x, kind)
                for fact in (fact for fact in equations if _defined(fact) == x):
                    for at in example.cases(fact):
                        members[tuple(example.whole(i, at) for i in fact.left.parts[1:])] = example.value(
                            fact.right, at
                        )
                example.assign(x, members)
                if suits():
                    return True
                if equations and kind in kinds[:3]:
                    self._correct(example, x, equations)
                    if suits():
                        return True
        return False

    def _correct(self, example: Example, x: Term, equations: Sequence[Fact]) -> None:
        """One step of Newton's method, with differences of 1: exact if the equations are linear in x."""
        start = example.values[x]
        places = [(key, i, j) for key, a in start.items() for i, row in enumerate(a) for j in range(len(row))]
        self.chance.shuffle(places)

        def residuals(steps: Mapping[Any, Any]) -> list[Any]:
            moved = {
                key: [[p + steps.get((key, i, j), 0) for j, p in enumerate(row)] for i, row in enumerate(a)]
                for key, a in start.items()
            }
            example.assign(x, moved)
            gaps = [example.difference(fact, at) for fact in equations for at in example.cases(fact)]
            found = [p for gap in gaps for row in gap for p in row]
            if any(isinstance(p, Interval) for p in found):
                raise Undefined
            return found

        if any(now := residuals({})):
            slopes = [[p - q for p, q in zip(residuals({place: 1}), now)] for place in places]
            example.clock.tick(len(now) * len(places) * min(len(now), len(places)) // 8)
            rows, pivots, _ = eliminated([row for row in transposed([*slopes, now]) if any(row)], len(places))
            residuals({places[j]: -row[-1] for j, row in zip(pivots, rows)})


def _defined(fact: Fact) -> Term | None:
    """The variable that an equation gives a formula for."""
    x = fact.left.parts[0] if fact.left.op == "member" else fact.left
    return x if fact.relation == "=" and x.op == "variable" and x not in inside(fact.right) else None
