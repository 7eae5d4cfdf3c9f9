"""What words such as *symmetric* and *orthonormal* say, as formulas."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Callable

from ..kernel import terms
from ..kernel.terms import ONE, SCALAR, Fact, Term, entry, equal, fresh, identity
from .relations import facts_of


def _triangular(x: Term, upper: bool) -> list[Fact]:
    i, j = fresh("i", x.shape[0]), fresh("j", x.shape[1])
    return [equal(entry(x, i, j), 0).provided(terms.ordered(j + 1, i) if upper else terms.ordered(i + 1, j))]


def _centred(x: Term) -> list[Fact]:
    i = min(x.free, key=str) if x.free else fresh("i", x.shape[0])
    return [equal(terms.total(x if x.free else entry(x, i, fresh("j", x.shape[1]) if x.shape[1] != 1 else 1), i), 0)]


def orthogonal(x: Term) -> list[Fact]:
    return [equal(terms.square(x).T * x, identity(x.shape[0])), equal(x * x.T, identity(x.shape[0]))]


def _full_rank(x: Term) -> list[Fact]:
    if x.shape[0] != x.shape[1]:
        raise ValueError(f"{x} is not square: say that it has full column rank, or full row rank")
    return [terms.invertible(x)]


def is_diagonal(x: Term) -> list[Fact]:
    return [equal(terms.square(x), terms.diagonal(x))]


PROPERTIES: dict[str, Callable[[Term], Sequence[Fact]]] = {
    r"(skew|anti)[- ]?symmetric": lambda x: [equal(x.T, -x)],
    r"symmetric": lambda x: [equal(x.T, x)],
    r"(positive[- ]semi[- ]?definite|non-?negative definite|psd)": lambda x: facts_of(x, "⪰", terms.term(0)),
    r"(positive[- ]definite|spd)": lambda x: facts_of(x, "≻", terms.term(0)),
    r"negative[- ]semi[- ]?definite": lambda x: facts_of(-x, "⪰", terms.term(0)),
    r"negative[- ]definite": lambda x: facts_of(-x, "≻", terms.term(0)),
    r"(orthogonal|symmetric) project(ion|or)s?": lambda x: [equal(x.T, x), equal(x * x, x)],
    r"idempotent": lambda x: [equal(x * x, x)],
    r"(orthonormal columns)": lambda x: [equal(x.T * x, identity(x.shape[1]))],
    r"(orthonormal rows)": lambda x: [equal(x * x.T, identity(x.shape[0]))],
    r"(full column rank|(linearly )?independent columns)": lambda x: facts_of(x.T * x, "≻", terms.term(0))[:1],
    r"(full row rank|(linearly )?independent rows)": lambda x: facts_of(x * x.T, "≻", terms.term(0))[:1],
    r"full[- ]rank": _full_rank,
    r"rotation": lambda x: [*orthogonal(x), equal(terms.det(x), 1)],
    r"(invertible|non-?singular)": lambda x: [terms.invertible(x) if x.shape != SCALAR else terms.unequal(x, 0)],
    r"singular(?! val| vec)": lambda x: [equal(terms.det(x), 0)],
    r"diagonal(?! entr| elem)": is_diagonal,
    r"upper[- ]triangular": lambda x: _triangular(x, True),
    r"lower[- ]triangular": lambda x: _triangular(x, False),
    r"(unit( length| norm)?|normali[sz]ed)(?! upper| lower)": lambda x: [equal(terms.number(x.T * x), 1)],
    r"non-?zero": lambda x: [terms.unequal(x, 0)],
    r"non-?negative": lambda x: [x >= 0],
    r"(strictly )?positive": lambda x: [x > 0],
    r"(strictly )?negative": lambda x: [x < 0],
    r"cent(e?red|red)": _centred,
}
JOINT = r"orthonormal|orthogonal|perpendicular|distinct|commute"
WHOLE = r"integers?|whole numbers?|natural numbers?|indices|index"
PROPERTY = re.compile(rf"\b({'|'.join([*PROPERTIES, JOINT, WHOLE])})\b")
PHRASE = re.compile(
    rf"\b({'|'.join([*PROPERTIES, JOINT, WHOLE, 'eigenvectors?|eigenvalues?|normal equations?'])})\b|[\w'.]+"
)


def jointly(word: str, subjects: Sequence[Term]) -> Iterator[Fact]:
    """What several things, or the members of a family, are to each other."""
    pairs = [(x, y, ONE) for x, y in itertools.combinations(subjects, 2)]
    for x in subjects:
        if len(x.free) == 1:
            (i,) = x.free
            j = fresh("j", i.args[2], i.args[1]) if i.args[2] else None
            if not j:
                raise ValueError(rf"say over what {i} runs, as in {x}_1, \dots")
            if word == "orthonormal":
                yield equal(x.T * terms.substituted(x, {i: j}), terms.delta(i, j))
            else:
                pairs.append((x, terms.substituted(x, {i: j}), 1 - terms.delta(i, j)))
        elif word == "orthonormal":
            yield equal(x.T * x, 1)
        elif len(subjects) == 1:
            raise ValueError(f"{x} alone cannot be {word}")
    for x, y, guard in pairs:
        fact = (
            terms.unequal(x, y)
            if word == "distinct"
            else equal(x * y, y * x)
            if word == "commute"
            else equal(x.T * y, 0)
        )
        yield fact.provided(guard)
