"""Deciding one step: which facts matter, how hard to try and for how long, and what is left over if that fails."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import mul
from typing import Any

from ..kernel.algebra import DELTA, ORDERED, VALUE, Algebra, Atom
from ..kernel.order import Position
from ..kernel.polynomials import Clock, Poly
from ..kernel.rules import Kernel, Known, Needs
from ..kernel.terms import (
    FORMS,
    SCALAR,
    Fact,
    Signs,
    Term,
    index,
    inside,
    member,
    term,
    total,
    trace,
    whole,
)
from .lemmas import Lemmas, Library
from .tactics import Search

Plan = Sequence[tuple[int, int]]  # the efforts and depths to try, in turn
QUICK: Plan = [(0, 0), (0, 1), (1, 0)]
THOROUGH: Plan = [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (1, 2), (2, 2)]


def relevant(facts: Mapping[Fact, Needs], goal: Fact) -> dict[Fact, Needs]:
    """The facts that are linked to the goal by shared variables, and those that speak only of sizes."""
    names = {fact: {x for x in fact.unknowns if x.op == "variable"} for fact in [*facts, goal]}
    reached, count = set(names[goal]), -1
    while count != len(reached):
        count = len(reached)
        reached.update(*(names[fact] for fact in facts if names[fact] & reached))
    kept = (fact for fact in facts if names[fact] <= reached and (names[fact] or not fact.free) or not goal.unknowns)
    return {fact: facts[fact] for fact in kept}


def counters(fact: Fact) -> list[Term]:
    """The whole numbers on which an induction may prove a fact. No dimension is one."""
    terms = inside(*fact.terms)
    counts = [x.args[1] for x in terms if x.op == "pow"]
    counts += [
        x.args[1].args[2] for x in terms if x.op == "total" and not any(y.op in ("entry", "member") for y in inside(x))
    ]
    dimensions = inside(*(term(n) for x in terms for n in x.shape))
    return [m for m in inside(*counts) if m.op == "size" and m not in dimensions]


def _started(facts: Mapping[Fact, Needs], goals: Sequence[Fact], clock: Clock, unroll: bool) -> Search:
    search = Search(Kernel(facts, goals, clock, unroll))
    knowns = [known for fact in facts if fact.relation not in FORMS for known in search.kernel.given(fact)]
    for known in knowns:
        search.learn(known)
    return search


def _attempts(
    facts: Mapping[Fact, Needs], goals: Sequence[Fact], library: Library, plan: Plan, clock: Clock, unroll: bool
) -> Iterator[Known | None]:
    """One attempt at a time, so that two ways of reading fixed sizes can take turns."""
    search, goal = _started(facts, goals, clock, unroll), goals[0]
    kernel, proofs = search.kernel, dict[object, Known]()
    yield kernel.shown(goal, search.at_once)
    lemmas = Lemmas(search, library, goals)
    lemmas.norms()
    for p in kernel.meaning.differences(goal) if goal.relation not in FORMS else ():
        search.matcher.notice(p)
        search.notice(p, 0 not in goal.signs)
    for known in list(search.learnt.values()):
        search.notice(known.poly)
    search.clear_facts()
    lemmas.guarded_reciprocals()
    if goal.relation != "=" and goal.relation not in FORMS:
        lemmas.signs_as_written(goal.left - goal.right)
    for turn, (search.effort, depth) in enumerate([(0, 0), *plan]):

        def prove(p: Poly, signs: Signs, depth: int = depth) -> Known | None:
            search.matcher.notice(p)
            search.notice(p)
            known = proofs.get(key := tuple(p.items())) or search.prove(p, signs, depth)
            return known and proofs.setdefault(key, known)

        if turn in (1, 3):
            Lemmas(search, library, goals).teach(turn > 1)
        if any(x.op == "det" for x in lemmas.shown):
            search.consequences = lambda other: Lemmas(other, library, goals).invertibles()
        yield kernel.shown(goal, prove)


def decide(
    facts: Mapping[Fact, Needs], goals: Sequence[Fact], library: Library, plan: Plan, clock: Clock
) -> Needs | None:
    """What a proof of the first goal rests on, or None. The other goals are only hints."""
    facts = relevant(facts, goals[0])
    terms = inside(*(x for fact in [*facts, *goals] for x in fact.terms))
    lengths: list[Any] = [n for x in terms for n in (*x.shape, *(x.args[2:3] if x.op == "index" else ()))]
    fixed = any(n.op == "number" and n != term(1) for n in map(term, filter(None, lengths)))
    pinned = any(fact.relation == "=" and fact.left.op == "size" for fact in facts)
    modes = [True] if any(x.op == "table" for x in terms) else [False, True] if fixed or pinned else [False]
    near = {
        fact: needs
        for fact, needs in facts.items()
        if {x for x in fact.unknowns if x.op != "size"} <= {*goals[0].unknowns}
    }
    choices = [(near, clock.share(0.3))] * (len(facts) > len(near) + 3) + [(facts, clock)]  # fewer facts are faster
    runs = [_attempts(each, goals, library, plan, its_clock, unroll) for each, its_clock in choices for unroll in modes]
    for run in runs * 2 + runs[: -len(modes)] + runs * len(plan):
        with contextlib.suppress(TimeoutError, RecursionError):
            if known := next(run, None):
                return known.needs
    return None


def left_over(facts: Mapping[Fact, Needs], goal: Fact, clock: Clock) -> Term | None:
    """The difference of the two sides, once the equations at hand have been used."""
    with contextlib.suppress(TimeoutError, RecursionError):
        search = _started(relevant(facts, goal), [goal], clock, True)
        for p in search.kernel.meaning.differences(goal) if goal.relation not in FORMS else ():
            search.equations.explore(p, 25)
            if rest := search.equations.reduced(p)[0]:
                return _Writer(search.algebra).polynomial(rest)
    return None


class _Writer:
    """A normal form as a formula for people: with matrices where the subscripts line up, and with Σ elsewhere."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.names: dict[int, Term] = dict(algebra.order.sizes)

    def polynomial(self, p: Poly) -> Term:
        result = None
        for m, c in sorted(p.items(), key=lambda item: -len(item[0])):
            factors = [self._factor(f) ** m.count(f) if m.count(f) > 1 else self._factor(f) for f in dict.fromkeys(m)]
            product = reduce(
                mul, [term(max(c, -c))] * (abs(c) != 1 or not m) + sorted(factors, key=lambda x: x.op == "total")
            )
            result = (
                (product if c > 0 else -product) if result is None else result + product if c > 0 else result - product
            )
        return result or term(0)

    def _position(self, p: Position) -> Term:
        if p[0] and p[0] not in self.names:
            key = self.algebra.order.keys.get(p[0])
            taken = {x.args[0] for b, x in self.names.items() if b > 0 or b > p[0]}
            self.names[p[0]] = (
                key if isinstance(key, Term) else index(next((c for c in "ijklpst" if c not in taken), "r"), 1)
            )
        return whole(self.names[p[0]] + p[1]) if p[0] else term(p[1])

    def _factor(self, f: int) -> Term:
        ranges, atoms = self.algebra.factors[f]
        self.names = {b: x for b, x in self.names.items() if b > 0}
        for base in sorted(self.algebra.bases[f]):
            self._position((base, 0))
        if ranges and (chain := self._chain(list(atoms))):
            return chain
        bound = [self._position((-k, 0)) for k in range(1, len(ranges) + 1)]
        body = reduce(mul, map(self._atom, atoms))
        for i, last in zip(bound, ranges):
            body = total(body, index(i.args[0], self._position(last), serial=len(self.algebra.order.sizes) - 1))
        return body

    def _chain(self, atoms: list[Atom]) -> Term | None:
        """A product of matrices, or its trace."""
        xs = [self.algebra.heads[head].name for head, _ in atoms]
        bound = [p for _, at in atoms for p in at if p[0] < 0]
        if not all(isinstance(x, Term) and not x.args[1] for x in xs) or any(bound.count(p) != 2 for p in bound):
            return None
        links: list[Any] = [
            (x, *(next(slots) if n != 1 else None for n in x.shape))
            for x, slots in zip(xs, (iter(at) for _, at in atoms))
        ]
        links += [(x.T, b, a) for x, a, b in links]
        start = next((k for k, (_, a, _) in enumerate(links) if a not in bound), 0)
        product, first, end = links[start]
        used = {start % len(atoms)}
        while len(used) < len(atoms):
            k = next((k for k, link in enumerate(links) if link[1] == end and k % len(atoms) not in used), None)
            if k is None or product.shape[1] != links[k][0].shape[0]:
                return None
            product, end = product * links[k][0], links[k][2]
            used.add(k % len(atoms))
        if first in bound:
            return trace(product) if product.shape[0] == product.shape[1] else None
        at = [term(1) if p is None else self._position(p) for p in (first, end)]
        return Term("entry", product, *at) if product.shape != SCALAR else term(product)

    def _atom(self, atom: Atom) -> Term:
        head, at = self.algebra.heads[atom[0]], [self._position(p) for p in atom[1]]
        if atom[0] in (DELTA, ORDERED, VALUE):
            return at[0] if atom[0] == VALUE else Term(head.kind, *at)
        if head.kind == "variable":
            count = len(at) - len(head.name.args[1])
            x, slots = member(head.name, *at[count:]), iter(at[:count])
            return Term("entry", x, *(next(slots) if n != 1 else term(1) for n in x.shape)) if count else x
        inner = Term("…") if head.name or head.parameters else _Writer(self.algebra).polynomial(dict(head.argument))
        if head.kind in ("reciprocal", "power"):
            return 1 / inner if head.kind == "reciprocal" else Term("pow", inner, at[len(at) - head.parameters - 1])
        return Term(head.kind, inner) if head.kind in ("sqrt", "abs") else Term("function", head.kind, inner)
