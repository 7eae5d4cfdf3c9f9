"""What words such as *symmetric* and *orthonormal* say, as formulas. One that does not fit its subject raises."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Callable

from ..kernel import build, terms
from ..kernel.build import identity
from ..kernel.terms import ONE, SCALAR, Fact, Term, entry, equal, fresh, substituted, term, unequal
from .operations import is_vector, vector
from .relations import facts_of

Meaning = Callable[[Sequence[Term]], Sequence[Fact]]


def _each(meaning: Callable[[Term], Sequence[Fact]]) -> Meaning:
    return lambda subjects: [fact for x in subjects for fact in meaning(x)]


def _of_matrices(meaning: Callable[[Term], Sequence[Fact]]) -> Meaning:
    return _each(lambda x: meaning(_matrix(x)))


def _matrix(x: Term) -> Term:
    if 1 in x.shape:
        raise ValueError(f"{x} is no matrix")
    return x


def _definite(x: Term, relation: str) -> Sequence[Fact]:
    return facts_of(x, relation, term(0))


def _triangular(x: Term, upper: bool) -> list[Fact]:
    i, j = fresh("i", x.shape[0]), fresh("j", x.shape[1])
    return [equal(entry(x, i, j), 0).provided(build.ordered(j + 1, i) if upper else build.ordered(i + 1, j))]


def _entries(x: Term) -> Term:
    return entry(x, *(1 if n == 1 else fresh(name, n) for name, n in zip("ij", x.shape)))


def _centred_columns(x: Term) -> list[Fact]:
    i = fresh("i", x.shape[0])
    return [equal(build.total(entry(x, i, 1 if x.shape[1] == 1 else fresh("j", x.shape[1])), i), 0)]


def _centred(x: Term) -> list[Fact]:
    if x.free:
        return [equal(build.total(x, min(x.free, key=str)), 0)]
    if x.shape[0] == 1 or str(x.shape[1]) in ("n", "N"):
        raise ValueError(f"it is not clear whether the samples are the rows of {x}")
    return _centred_columns(x)


def _orthogonal(x: Term) -> list[Fact]:
    return [equal(terms.square(x).T * x, identity(x.shape[0])), equal(x * x.T, identity(x.shape[0]))]


def _gram(x: Term) -> Term:
    return (x.args[0] if x.op == "transpose" else x.T) * x


def _independent_columns(x: Term) -> Sequence[Fact]:
    return _definite(_gram(x), "≻")[:1]


def _full_rank(x: Term) -> list[Fact]:
    if x.shape[0] != x.shape[1]:
        raise ValueError(f"{x} is not square: say that it has full column rank, or full row rank")
    return [build.invertible(x)]


def _unit(x: Term) -> list[Fact]:
    return [equal(terms.number(x.T * x), 1)]


def _pairwise(meaning: Callable[[Term, Term], Fact]) -> Meaning:
    """What several things, or the members of a family, are to each other."""

    def pairs(subjects: Sequence[Term]) -> Iterator[tuple[Term, Term, Term]]:
        if len(subjects) == 1 and not subjects[0].free or len(subjects) > 1 and any(x.free for x in subjects):
            raise ValueError("it is read of several things, or of one family")
        yield from ((x, y, ONE) for x, y in itertools.combinations(subjects, 2))
        for i in subjects[0].free:
            j = fresh("j", i.args[2], i.args[1])
            yield subjects[0], substituted(subjects[0], {i: j}), 1 - build.delta(i, j)

    return lambda subjects: [meaning(x, y).provided(guard) for x, y, guard in pairs(subjects)]


_perpendicular = _pairwise(lambda x, y: equal(terms.number(x.T * y), 0))


def _orthonormal(subjects: Sequence[Term]) -> Sequence[Fact]:
    x = subjects[0]
    if 1 not in x.shape:
        return _each(lambda y: _orthogonal(y) if y.shape[0] == y.shape[1] else _tall(y))(subjects)
    if len({y.shape for y in subjects}) == len(subjects) > 1:  # families in different spaces
        return _each(lambda y: _orthonormal([y]))(subjects)
    if len(subjects) == 1 == len(x.free):
        (i,) = x.free
        j = fresh("j", i.args[2], i.args[1])
        return [equal(x.T * substituted(x, {i: j}), build.delta(i, j))]
    return [*_each(_unit)(subjects), *_perpendicular(subjects)]


def _tall(x: Term) -> list[Fact]:
    return [equal(_gram(x), identity(x.shape[1]))]


def _basis(subjects: Sequence[Term]) -> Sequence[Fact]:
    counts = [i.args[1:3] for x in subjects for i in x.free] or [(ONE, term(len(subjects)))]
    if not is_vector(subjects[0]) or counts != [(ONE, term(subjects[0].shape[0]))]:
        raise ValueError("it is read of as many vectors as each has entries")
    return _orthonormal(subjects)


def _diagonal(x: Term) -> list[Fact]:
    return [equal(terms.square(x), build.diagonal(x))]


def _diagonal_entries(x: Term) -> Term:
    return entry(terms.square(x), i := fresh("i", x.shape[0]), i)


# What stands after 'is' or before a noun. A longer phrase comes before any that it starts with.
ADJECTIVES: dict[str, Meaning] = {
    "(?:skew|anti) ?symmetric": _each(lambda x: [equal(x.T, -x)]),
    "(?:non ?|not )symmetric": _of_matrices(lambda x: [unequal(x.T, x)]),
    "(?:orthogonal|symmetric) project(?:ion|or)s?": _of_matrices(lambda x: [equal(x.T, x), equal(x * x, x)]),
    "symmetric": _each(lambda x: [equal(x.T, x)]),
    "positive semi ?definite|non ?negative definite|psd": _each(lambda x: _definite(x, "⪰")),
    "(?:covariance|gram|scatter)(?= matri)": _of_matrices(lambda x: _definite(x, "⪰")),
    "positive definite|spd": _each(lambda x: _definite(x, "≻")),
    "negative semi ?definite": _each(lambda x: _definite(-x, "⪰")),
    "negative definite": _each(lambda x: _definite(-x, "≻")),
    "idempotent": _each(lambda x: [equal(x * x, x)]),
    "tall": _of_matrices(lambda x: [term(x.shape[0]) >= x.shape[1]]),
    "rotations?": _of_matrices(lambda x: [*_orthogonal(x), equal(build.det(x), 1)]),
    "invertible|(?:non ?|not )singular": _each(lambda x: [unequal(x, 0) if x.shape == SCALAR else build.invertible(x)]),
    "singular(?! val| vec)|(?:non ?|not )invertible": _of_matrices(lambda x: [equal(build.det(x), 0)]),
    "square": _of_matrices(lambda x: [equal(x.shape[0], x.shape[1])] * (x.shape[0] != x.shape[1])),
    r"identity(?! [QR]\d)": _of_matrices(lambda x: [equal(x, identity(x.shape[0]))]),
    "diagonal": _of_matrices(_diagonal),
    "upper triangular": _of_matrices(lambda x: _triangular(x, True)),
    "lower triangular": _of_matrices(lambda x: _triangular(x, False)),
    "orthonormal basis": _basis,
    "orthonormal": _orthonormal,
    "(?:mutually |pairwise )?(?:orthogonal|perpendicular)(?: to each other)?": lambda xs: (
        _perpendicular(xs) if is_vector(xs[0]) else _of_matrices(_orthogonal)(xs)
    ),
    "(?:pairwise )?distinct|different": _pairwise(unequal),
    "commut(?:e|ing)(?! with)": _pairwise(lambda x, y: equal(x * y, y * x)),
    "unit(?: length| norm)?|normali[sz]ed(?! data| weight| feature)": _each(_unit),
    "non ?zero|not zero": _each(lambda x: [unequal(x, 0)]),
    "zero(?! (?!matri|vector|and|for|with|where)[a-z])": _each(lambda x: [equal(x, 0)]),
    "non ?negative|not negative": _each(lambda x: [x >= 0]),
    "(?:strictly )?positive": _each(lambda x: [x > 0]),
    "(?:strictly )?negative": _each(lambda x: [x < 0]),
    "column cent(?:e?red|red)": _each(_centred_columns),
    "(?:mean )?cent(?:e?red|red)|zero mean": _each(_centred),
}
# What stands after 'has' or 'with'. A rank may also stand as an adjective.
RANKS: dict[str, Meaning] = {
    "full column rank": _each(_independent_columns),
    "full row rank": _each(lambda x: _independent_columns(x.T)),
    "full rank": _each(_full_rank),
}
_DIAGONAL = "(?:diagonal(?: entries| elements)?|(?:entries|elements|numbers) on (?:the|its) diagonal)"
POSSESSIONS: dict[str, Meaning] = {
    **RANKS,
    "(?:linearly )?independent columns": RANKS["full column rank"],
    "(?:linearly )?independent rows": RANKS["full row rank"],
    "orthonormal columns": _each(_tall),
    "orthonormal rows": _each(lambda x: _tall(x.T)),
    "(?:mutually |pairwise )?orthogonal columns": _of_matrices(lambda x: _diagonal(x.T * x)),
    "(?:(?:mean )?cent(?:e?red|red)|zero mean) columns|zero column (?:mean|sum)s": _each(_centred_columns),
    "zero mean|mean zero": _each(_centred),
    "unit (?:length|norm)|(?:length|norm) (?:one|1)": _each(_unit),
    f"(?:strictly )?positive {_DIAGONAL}": _each(lambda x: [_diagonal_entries(x) > 0]),
    f"non ?negative {_DIAGONAL}": _each(lambda x: [_diagonal_entries(x) >= 0]),
    "(?:strictly )?positive (?:entries|components)": _each(lambda x: [_entries(x) > 0]),
    "non ?negative (?:entries|components)": _each(lambda x: [_entries(x) >= 0]),
    "real entries": lambda _: [],
}


def _rank(x: Term, k: Term) -> Sequence[Fact]:
    if k not in map(term, x.shape):
        raise ValueError("only a full rank is read")
    return _independent_columns(x if k == term(x.shape[1]) else x.T)


def _columns(columns: Sequence[Term], matrix: Term) -> list[Fact]:
    """A list of vectors, of either orientation, is all the columns of a matrix."""
    places = [i for x in columns for i in x.free] or [term(k + 1) for k in range(len(columns))]
    ends = places[0].args[1:3] if columns[0].free else (ONE, places[-1])
    if len(places) != len(columns) or ends != (ONE, term(matrix.shape[1])):
        raise ValueError(f"they are not as many as {matrix} has")
    i = fresh("i", matrix.shape[0])
    return [equal(x.T if x.shape[0] == 1 else x, vector(entry(matrix, i, j), i)) for x, j in zip(columns, places)]


def eigenpairs(vectors: Sequence[Term], matrix: Term, values: Sequence[Term]) -> Iterator[Fact]:
    if len(vectors) != len(values):
        raise ValueError("each eigenvector needs its eigenvalue")
    for u, value in zip(vectors, values):
        subscripts = {j: i for i in u.free for j in value.free}
        if any(i.args[1:3] != j.args[1:3] for j, i in subscripts.items()) or len(value.free) > len(u.free):
            raise ValueError("each eigenvector needs its eigenvalue")
        yield from (equal(matrix * u, terms.number(substituted(value, subscripts)) * u), unequal(u, 0))


def _eigenvalues(values: Sequence[Term], matrix: Term) -> list[Fact]:
    return [equal(build.det(matrix - x * identity(matrix.shape[0])), 0) for x in values]


def _spectrum(values: Sequence[Term], matrix: Term) -> list[Fact]:
    """As many as the matrix has rows are all of them, each as often as it occurs."""
    places = [i for x in values for i in x.free]
    if [i.args[1:3] for i in places] != [(ONE, term(matrix.shape[0]))] or values[1:]:
        return []
    diagonal = build.diagonal(vector(values[0], places[0]))
    return [equal(f(matrix), f(diagonal)) for f in (build.trace, lambda x: build.trace(x * x), build.det)]


# What relates its subjects to the list after it.
RELATIVES: dict[str, Callable[[Sequence[Term], Sequence[Term]], Sequence[Fact]]] = {
    "(?:orthogonal|perpendicular) to(?: both)?": lambda xs, ys: [
        equal(terms.number(x.T * y), 0) for x in xs for y in ys
    ],
    "commutes? with": lambda xs, ys: [equal(x * y, y * x) for x in xs for y in ys],
    "equals?(?: to)?": lambda xs, ys: [fact for x in xs for y in ys for fact in facts_of(x, "=", y)],
    "transpose of": lambda xs, ys: [equal(x, y.T) for x in xs for y in ys],
    "inverse of": lambda xs, ys: [equal(x * terms.square(y), identity(y.shape[0])) for x in xs for y in ys],
    "rank": lambda xs, ys: [fact for x in xs for k in ys for fact in _rank(x, k)],
    "columns of": lambda xs, ys: [fact for y in ys for fact in _columns(xs, y)],
    "rows of": lambda xs, ys: [fact for y in ys for fact in _columns(xs, y.T)],
    "columns": lambda xs, ys: [fact for x in xs for fact in _columns(ys, x)],
    "rows": lambda xs, ys: [fact for x in xs for fact in _columns(ys, x.T)],
    "(?<=the )eigenvalues of": lambda xs, ys: [fact for y in ys for fact in _eigenvalues(xs, y) + _spectrum(xs, y)],
    "eigenvalues? of": lambda xs, ys: [fact for y in ys for fact in _eigenvalues(xs, y)],
}
