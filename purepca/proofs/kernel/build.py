"""The variables and functions from which formulas are made. Each checks the shapes of what it is given.

>>> u, x = vectors("u x", size("d"))
>>> x - (u.T * x) * u
x − (uᵀx) u
"""

from __future__ import annotations

from collections.abc import Sequence

from .terms import (
    ONE,
    SCALAR,
    Fact,
    Size,
    Term,
    Value,
    dimension,
    entry,
    equal,
    fresh,
    member,
    norm2,
    number,
    square,
    term,
    whole,
)


def size(name: str, least: int = 1, serial: int = 0) -> Term:
    """A whole number from `least` up, such as a dimension."""
    return Term("size", name, max(least, 0), serial)


def family(name: str, rows: Size, columns: Size, over: Sequence[Term] = (), serial: int = 0) -> Term:
    """Any real matrix, or one for each value of some subscripts."""
    ranges = tuple(i.args[1:3] for i in over)
    return Term("variable", name, ranges, serial, shape=(dimension(rows), dimension(columns)))


def template(body: Term, *parameters: Term) -> Term:
    return Term("template", body, *parameters, shape=body.shape) if parameters else body


def matrix(name: str, rows: Size, columns: Size, over: Term | None = None) -> Term:
    """Any real matrix; with `over=i`, one for each i."""
    subscripts = [over] if over else []
    return member(family(name, rows, columns, subscripts), *subscripts)


def vectors(names: str, length: Size, over: Term | None = None) -> list[Term]:
    """Any real column vectors."""
    return [matrix(name, length, 1, over) for name in names.split()]


def scalars(names: str, over: Term | None = None) -> list[Term]:
    """Any real numbers."""
    return vectors(names, 1, over)


def let(name: str, value: Value, line: int = 0) -> Term:
    """A short name for a formula. The checker always sees through it."""
    return Term("named", name, term(value), line, shape=term(value).shape)


def table(rows: Sequence[Sequence[Value]]) -> Term:
    """A matrix of fixed size, written out."""
    if len({len(row) for row in rows}) != 1:
        raise ValueError("a table needs at least one row, and rows of equal length")
    return Term("table", *(number(x) for row in rows for x in row), shape=(len(rows), dimension(len(rows[0]))))


def column(*entries: Value) -> Term:
    return table([[x] for x in entries])


def grid(body: Value, i: Term, j: Term) -> Term:
    """The matrix with `body` in row i and column j."""
    if i == j or any(each.args[1] != ONE or each.args[2] is None for each in (i, j)):
        raise ValueError("the rows and the columns of a matrix are counted from 1")
    return Term("grid", number(body), i, j, shape=(dimension(i.args[2]), dimension(j.args[2])))


def identity(rows: Size) -> Term:
    return Term("identity", shape=(dimension(rows), dimension(rows)))


def diagonal(x: Term) -> Term:
    """A vector laid along a diagonal, or a square matrix with all but its diagonal set to zero."""
    i, j = fresh("i", x.shape[0]), fresh("j", x.shape[0])
    return grid(delta(i, j) * (entry(x, i, 1) if x.shape[1] == 1 else entry(square(x), i, i)), i, j)


def delta(i: Value, j: Value) -> Term:
    """1 if i = j, and 0 if not."""
    return Term("delta", whole(i), whole(j))


def ordered(i: Value, j: Value) -> Term:
    """1 if i ≤ j, and 0 if not."""
    return Term("ordered", whole(i), whole(j))


def where(guard: Term, body: Term) -> Term:
    """`body` where the guard is 1, and zero elsewhere, even if `body` has no value there."""
    return body if guard == ONE else Term("where", guard, body, shape=body.shape)


def total(summand: Value, over: Term) -> Term:
    """Σ over every value of the subscript."""
    if over.op != "index" or over.args[2] is None:
        raise ValueError(f"a sum needs a subscript with a last value, unlike {over}")
    return Term("total", term(summand), over, shape=term(summand).shape)


def inverse(x: Term) -> Term:
    return 1 / x if x.shape == SCALAR else Term("inverse", square(x), shape=x.shape)


def invertible(x: Term) -> Fact:
    """In the kernel every formula has a value: 1/0 and the inverse of a singular matrix are zero."""
    return equal(x * inverse(x), identity(x.shape[0]))


def trace(x: Term) -> Term:
    return Term("trace", square(x))


def det(x: Term) -> Term:
    return Term("det", square(x))


def norm(x: Term) -> Term:
    return sqrt(norm2(x))


def sqrt(x: Value) -> Term:
    return Term("sqrt", number(x))


def function(name: str, x: Value) -> Term:
    """A function that the algebra knows nothing of: only axioms and hypotheses speak of it."""
    return Term("function", name, number(x))


def cos(x: Value) -> Term:
    return function("cos", x)


def sin(x: Value) -> Term:
    return function("sin", x)


def atan2(y: Value, x: Value) -> Term:
    return Term("function", "atan2", column(y, x))
