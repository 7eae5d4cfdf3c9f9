r"""Chains of relations, such as `a = b \le c`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..kernel.build import ordered
from ..kernel.signs import FORMS
from ..kernel.terms import SCALAR, Fact, Term, equal, fresh, related, substituted, term, whole
from . import dots
from .names import Scope
from .operations import same_shape
from .tokens import RELATIONS, Formula, Token, on_line, outermost, split, texts


class Link(NamedTuple):
    """One relation as written. Some say two things: A ⪰ 0 also says that A is symmetric."""

    line: int
    facts: tuple[Fact, ...]


def facts_of(left: Term, relation: str, right: Term) -> tuple[Fact, ...]:
    if relation in "⪯≺":
        return facts_of(right, "⪰" if relation == "⪯" else "≻", left)
    a, b = same_shape(left, right)
    if relation == "⊥":
        return (equal(a.T * b, 0),)
    if relation in FORMS and a.shape != SCALAR:
        difference = a if b.op == "number" else a - b
        return related(a, relation, b), equal(difference.T, difference)
    return (related(a, {"⪰": "≥", "≻": ">"}.get(relation, relation), b),)


def resolved(scope: Scope, facts: Sequence[Fact], guard: Term) -> list[Fact]:
    """With a range for each provisional subscript, and a size for each I.

    A guard on other subscripts is not theirs, and nor is 'i ≠ j' where there is only an i.
    """
    used = frozenset(i for fact in facts for i in fact.free)
    is_distinct = guard.op == "sub" and guard.args[1].op == "delta"
    if guard.free <= used or guard.free & used and not is_distinct:
        facts, used = [fact.provided(guard) for fact in facts], used | guard.free
    values = scope.ranges([i for i in scope.provisional if i in used], *(x for fact in facts for x in fact.terms))
    result = []
    for fact in (fact.substituted(values) if values else fact for fact in facts):
        left = scope.names.settled(fact.left)
        result.append(Fact(left, fact.relation, same_shape(left, scope.names.settled(fact.right))[1], fact.guard))
    return result


def chain(scope: Scope, tokens: Formula, guard: Term) -> tuple[list[Link], Fact | None]:
    """Each link, and what they say together."""
    relations, sides = [tokens[k] for k in outermost(tokens, *RELATIONS)], list["Term | None"]()
    for part, token in zip(split(tokens, *RELATIONS), [*relations, tokens[-1]]):
        with on_line((part or [token])[0].line):
            sides.append(None if texts(part) == ["…"] else scope.read(part))
    links = []
    for k, token in enumerate(relations):
        left, right = sides[k : k + 2]
        with on_line(token.line):
            if left and right:
                sides[k : k + 2] = pair = (left, right) if term(0) in (left, right) else same_shape(left, right)
                links.append(Link(token.line, facts_of(pair[0], token.text, pair[1])))
            elif not (right and k):
                written, fact = _ordering(sides, relations, k)
                links[len(links) + 1 - written :] = [Link(token.line, (fact,))]
    ends = _together(sides, texts(relations))
    facts = iter(resolved(scope, [*(fact for link in links for fact in link.facts), *ends], guard))
    return [Link(link.line, tuple(next(facts) for _ in link.facts)) for link in links], next(facts, None)


def _together(sides: Sequence[Term | None], relations: Sequence[str]) -> tuple[Fact, ...]:
    """a = b < c ≤ d says that a < d."""
    first, last, kinds = sides[0], sides[-1], set(relations) - {"="}
    strongest = [each[0] for each in ("=", "≤", "<≤", "≥", ">≥") if kinds <= set(each)]
    is_one_gap = kinds == {"≠"} and relations.count("≠") == 1
    if not (first and last and len(relations) > 1 and all(sides) and (strongest or is_one_gap)):
        return ()
    return facts_of(first, "≠" if is_one_gap else strongest[0], last)[:1]


def _ordering(sides: Sequence[Term | None], relations: Sequence[Token], k: int) -> tuple[int, Fact]:
    """λ₁ ≥ … ≥ λₙ says that λᵢ ≥ λⱼ wherever i ≤ j. Also returns how many terms before the dots it covers."""
    relation, last = relations[k].text, [*sides, None][k + 2]
    if not (sides[k] and last and relations[k + 1].text == relation and relation in "=≤≥<>"):
        raise ValueError(r"dots in a chain are read in the form a_1 \ge \dots \ge a_n")
    start = max((n + 1 for n in range(k) if relations[n].text != relation), default=0)
    written, body, i = dots.run(list(filter(None, sides[start : k + 1])), last)
    j = fresh("j", i.args[2], i.args[1])
    fact = related(body, relation, substituted(body, {i: j}))
    return written, fact if relation == "=" else fact.provided(ordered(whole(i + int(relation in "<>")), j))
