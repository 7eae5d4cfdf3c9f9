r"""Chains of relations, such as `a = b \le c`, with the words that say for which subscripts they hold."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..kernel.terms import (
    ANY_SIGN,
    FORMS,
    ONE,
    RELATIONS,
    SCALAR,
    Fact,
    Term,
    equal,
    fresh,
    ordered,
    related,
    substituted,
    term,
    whole,
)
from .formulas import Formulas, same_shape
from .tokens import ReadError, Token, split, texts

SYMBOLS = (*RELATIONS, *FORMS, "⪯", "≺", "⊥")
QUANTIFIER = re.compile(r'∀|"\(?(for|if|when|whenever|where)( (all|each|every|any))?$', re.IGNORECASE)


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


def resolved(reader: Formulas, facts: Sequence[Fact]) -> list[Fact]:
    """With a range for each provisional subscript, and a size for each I."""
    context = [x for fact in facts for x in fact.terms]
    used = frozenset().union(*(x.free for x in context))
    values = {i: fresh(i.args[0], *reader.range(i, *context)[::-1]) for i in reader.provisional if i in used}
    placed = (fact.substituted(values) if values else fact for fact in facts)
    return [
        Fact(
            left := reader.names.settled(fact.left),
            fact.relation,
            same_shape(left, reader.names.settled(fact.right))[1],
            fact.guard,
        )
        for fact in placed
    ]


def chain(reader: Formulas, tokens: Sequence[Token], guard: Term = ONE) -> tuple[list[Link], Fact | None]:
    """Each link, and what they say together. A guard on other subscripts is not theirs."""
    parts, relations, at = split(tokens, *SYMBOLS), [], -1
    for part in parts[:-1]:
        at += len(part) + 1
        relations.append(tokens[at])
    sides: list[Term | None] = []
    for part, token in zip(parts, [*relations, tokens[-1]]):
        try:
            sides.append(None if texts(part) == ["…"] else reader.read(part))
        except ValueError as error:
            raise ReadError(reader.source.line or token.line, str(error)) from None
    links = []
    for k, token in enumerate(relations):
        left, right = sides[k : k + 2]
        try:
            if left and right:
                left, right = same_shape(left, right) if term(0) not in (left, right) else (left, right)
                sides[k : k + 2] = left, right
                links.append(Link(token.line, facts_of(left, token.text, right)))
            elif left and k + 2 < len(sides) and (last := sides[k + 2]) and relations[k + 1].text == token.text:
                alike = 1 + next((n for n, other in enumerate(relations[:k][::-1]) if other.text != token.text), k)
                count, fact = _ordering(reader, list(filter(None, sides[: k + 1]))[-alike:], token.text, last)
                links[len(links) + 1 - count :] = [Link(token.line, (fact,))]
            elif not (right and k):
                raise ValueError(r"dots in a chain are read in the form a_1 \ge \dots \ge a_n")
        except ValueError as error:
            raise ReadError(token.line, str(error)) from None
    signs = frozenset({0})
    for token in relations:
        more = RELATIONS.get(token.text, ANY_SIGN)
        signs = (
            ANY_SIGN if any(a * b < 0 for a in signs for b in more) else frozenset(a or b for a in signs for b in more)
        )
    ends = [
        facts_of(sides[0], name, sides[-1])[0]
        for name, allowed in RELATIONS.items()
        if allowed == signs and len(relations) > 1 and None not in sides and sides[0] and sides[-1]
    ]
    guard = guard if guard.free <= frozenset().union(*(side.free for side in sides if side)) else ONE
    facts = iter(
        resolved(reader, [fact.provided(guard) for fact in (*(f for link in links for f in link.facts), *ends)])
    )
    return [Link(link.line, tuple(next(facts) for _ in link.facts)) for link in links], next(facts, None)


def _ordering(reader: Formulas, before: list[Term], relation: str, last: Term) -> tuple[int, Fact]:
    """λ₁ ≥ … ≥ λₙ says that λᵢ ≥ λⱼ wherever i ≤ j. Also returns how many terms before the dots it covers."""
    if relation not in "=≤≥<>":
        raise ValueError(f"dots are not read between two {relation}")
    count, body, i = reader.run(before, last)
    j = fresh("j", i.args[2], i.args[1])
    fact = related(body, relation, substituted(body, {i: j}))
    return count, fact if relation == "=" else fact.provided(ordered(whole(i + int(relation in "<>")), j))


def quantified(tokens: Sequence[Token]) -> tuple[list[Token], list[Token]]:
    r"""A formula, and what follows its `\forall` or `\text{for}`."""
    marks = [k for k, token in enumerate(tokens) if QUANTIFIER.match(token.text)]
    if not marks:
        return list(tokens), []
    formula, rest = list(tokens[: marks[0]]), [t for t in tokens[marks[0] + 1 :] if t.text not in ("\\quad", "&")]
    while texts(formula[-1:]) in (["("], [","], ["\\quad"], ["&"]):
        formula.pop()
    if texts(rest[-1:]) == [")"] and texts(rest).count(")") > texts(rest).count("("):
        rest.pop()
    return formula, [t._replace(text=",") if t.text[0] in '"∀' else t for t in rest]
