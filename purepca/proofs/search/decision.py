"""Deciding one step: which facts matter, how hard to try and for how long, and what is left over if that fails."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from ..kernel.polynomials import Clock, Frozen, Poly, frozen
from ..kernel.rules import Kernel, Known, Needs, Refusal
from ..kernel.signs import FORMS, Signs
from ..kernel.terms import Fact, Term, inside, term
from .leftover import Writer
from .lemmas import Lemmas, Library
from .tactics import Search
from .written import Written

Facts = Mapping[Fact, Needs]
Plan = Sequence[tuple[int, int]]  # the efforts and depths to try, in turn
QUICK: Plan = [(0, 0), (0, 1), (1, 0)]
THOROUGH: Plan = [*QUICK, (1, 1), (2, 0), (1, 2), (2, 2)]


def decide(facts: Facts, goals: Sequence[Fact], library: Library, plan: Plan, clock: Clock) -> Needs | None:
    """What a proof of the first goal rests on, or None. The other goals are only hints.

    Several searches may take turns: from few facts and from all, and with short sums written out and without.
    """
    facts = _linked(facts, goals[0])
    own = {fact: needs for fact, needs in facts.items() if _variables(fact) <= _variables(goals[0])}
    choices = [(own, clock.share(0.3)), (facts, clock)] if len(facts) > len(own) + 3 else [(facts, clock)]
    searches = [
        _attempts(each, goals, library, plan, its_clock, unroll)
        for each, its_clock in choices
        for unroll in _unrollings([*facts, *goals])
    ]
    for search in searches * (len(plan) + 3):
        with contextlib.suppress(TimeoutError, RecursionError, Refusal):
            if known := next(search, None):
                return known.needs
    return None


def left_over(facts: Facts, goal: Fact, clock: Clock) -> Term | None:
    """The difference of the two sides, once the equations at hand have been used."""
    with contextlib.suppress(TimeoutError, RecursionError):
        search = _started(_linked(facts, goal), [goal], clock, True)
        for p in search.kernel.meaning.differences(goal) if goal.relation not in FORMS else ():
            search.equations.explore(p, 25)
            if rest := search.equations.reduced(p)[0]:
                return Writer(search.kernel.meaning, inside(*goal.terms)).polynomial(rest)
    return None


def counters(fact: Fact) -> list[Term]:
    """The whole numbers on which an induction may prove a fact: exponents, and the lengths of sums such as Σ k²."""
    terms = inside(*fact.terms)
    sums = [x for x in terms if x.op == "total" and not any(y.op in ("entry", "member") for y in inside(x))]
    counts = [x.args[1] for x in terms if x.op == "pow"] + [x.args[1].args[2] for x in sums]
    dimensions = inside(*(term(n) for x in terms for n in x.shape))
    return [m for m in inside(*counts) if m.op == "size" and m not in dimensions]


def _variables(fact: Fact) -> set[Term]:
    return {x for x in fact.unknowns if x.op == "variable"}


def _linked(facts: Facts, goal: Fact) -> Facts:
    """The facts that a chain of shared variables links to the goal, and those that speak only of sizes."""
    if not _variables(goal) and goal.relation not in ("=", "≠"):  # k ≤ d can follow from a fact about a matrix
        return facts
    names, reached, count = {fact: _variables(fact) for fact in facts}, _variables(goal), -1
    while count != len(reached):
        count = len(reached)
        reached.update(*(each for each in names.values() if each & reached))
    return {fact: facts[fact] for fact, each in names.items() if each <= reached and (each or not fact.free)}


def _unrollings(facts: Sequence[Fact]) -> list[bool]:
    """Whether to write short sums out: always for a matrix that is written out, and in turn where a size is fixed."""
    terms = inside(*(x for fact in facts for x in fact.terms))
    if any(x.op == "table" for x in terms):
        return [True]
    lengths = [n for x in terms for n in x.shape] + [x.args[2] for x in terms if x.op == "index" and x.args[2]]
    is_fixed = any(n.op == "number" and n != term(1) for n in map(term, lengths))
    return [False, True] if is_fixed or any(f.relation == "=" and f.left.op == "size" for f in facts) else [False]


def _started(facts: Facts, goals: Sequence[Fact], clock: Clock, unroll: bool) -> Search:
    search = Search(Kernel(facts, goals, clock, unroll))
    for known in [known for fact in facts if fact.relation not in FORMS for known in search.kernel.given(fact)]:
        search.learn(known)
    return search


def _attempts(
    facts: Facts, goals: Sequence[Fact], library: Library, plan: Plan, clock: Clock, unroll: bool
) -> Iterator[Known | None]:
    """From the facts as they stand; then with what defines their functions; then by the plan, with lemmas."""
    search, goal = _started(facts, goals, clock, unroll), goals[0]
    proofs: dict[Frozen, Known] = {}  # a matrix may need many, and an attempt keeps those of the one before

    def prove(depth: int, p: Poly, signs: Signs) -> Known | None:
        search.matcher.notice(p)
        search.notice(p)
        known = proofs.get(frozen(p)) or search.prove(p, signs, depth)
        return known and proofs.setdefault(frozen(p), known)

    yield search.kernel.shown(goal, search.at_once)
    _prepare(search, goals)
    yield search.kernel.shown(goal, partial(prove, 0))
    if any(x.op == "det" for x in inside(*goal.terms)):
        search.consequences = lambda other: Lemmas(other, library, goals).invertibles()
    for turn, (search.effort, depth) in enumerate(plan):
        if turn == 0:
            Lemmas(search, library, goals).teach()
        yield search.kernel.shown(goal, partial(prove, depth))
        if turn == 2:  # if nothing new is learnt, the search remembers that it failed
            Lemmas(search, library, goals, widely=True).teach()
            yield search.kernel.shown(goal, partial(prove, depth))


def _prepare(search: Search, goals: Sequence[Fact]) -> None:
    """Learn what defines each function, and the signs that the formulas show."""
    goal, written = goals[0], Written(search, 0 not in goals[0].signs)
    written.norms(inside(*(x for each in goals for x in each.terms)), of_goal=True)
    written.norms(inside(*(x for each in search.kernel.facts for x in each.terms)), of_goal=False)
    for p in search.kernel.meaning.differences(goal) if goal.relation not in FORMS else ():
        search.matcher.notice(p)
        search.notice(p, 0 not in goal.signs)
    for known in list(search.learnt.values()):
        search.notice(known.poly)
    search.clear_facts()
    search.learn_shares()
    if goal.relation != "=" and goal.relation not in FORMS:
        written.sign(goal.left - goal.right)
