"""What notation means, given the shapes of its operands: u · v is a dot product, and |A| a determinant."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from operator import add

from ..kernel import build, terms
from ..kernel.build import delta, grid
from ..kernel.calculus import derivative
from ..kernel.terms import SCALAR, Term, entry, fresh, inside, substituted, term, whole
from .dots import gathered
from .names import OPEN, Names


def is_vector(x: Term) -> bool:
    return x.shape != SCALAR and 1 in x.shape


def component(x: Term, i: Term) -> Term:
    return entry(x, i, 1) if x.shape[1] == 1 else entry(x, 1, i)


def vector(body: Term | int, i: Term) -> Term:
    return grid(body, i, fresh("j", 1))


def _fitted(a: Term, b: Term, *pairs: tuple[int, int]) -> tuple[Term, Term]:
    """Two terms, with any open size taken from the other's. `pairs` says which of their dimensions must agree."""
    for i, j in pairs:
        if a.shape[i] == OPEN != b.shape[j] != 1:
            a = substituted(a, {OPEN: term(b.shape[j])})
        if b.shape[j] == OPEN != a.shape[i] != 1:
            b = substituted(b, {OPEN: term(a.shape[i])})
    return a, b


def same_shape(a: Term, b: Term) -> tuple[Term, Term]:
    a, b = _fitted(a, b, (0, 0), (1, 1))
    return terms.alike(terms.zero(b.shape) if a == term(0) else a, b)


def plus(a: Term, sign: str, b: Term) -> Term:
    a, b = same_shape(a, b)
    return a + b if sign == "+" else a - b


def product(factors: Sequence[Term]) -> Term:
    """From the left, but in A uᵀv the run uᵀv, which is a number, goes first."""
    result, *rest = factors
    while rest:
        a, b = _fitted(result, rest[0], (1, 0))
        end = next((k for k, x in enumerate(rest, 1) if x.shape[1] == 1 != x.shape[0]), 0)
        if end and SCALAR not in (a.shape, b.shape) and a.shape[1] != 1 == b.shape[0]:
            rest[:end] = [product(rest[:end])]
        else:
            result, rest = a * b, rest[1:]
    return result


def product_over(body: Term, i: Term) -> Term:
    if i.args[1] != terms.ONE:
        raise ValueError("a product is read only from 1 to a size")
    return build.det(build.diagonal(vector(body, i)))


def inner(a: Term, b: Term) -> Term:
    a, b = same_shape(a, b)
    return a.T * b if a.shape[1] == 1 else build.trace(a.T * b)


def entrywise(a: Term, b: Term) -> Term:
    a, b = same_shape(a, b)
    i, j = fresh("i", a.shape[0]), fresh("j", a.shape[1])
    return grid(entry(a, i, j) * entry(b, i, j), i, j)


def constant(x: Term) -> Fraction | None:
    if x.op == "number":
        return Fraction(x.args[0])
    values = [constant(part) for part in x.parts] if x.op in ("neg", "div") else [None]
    if values[0] is None or not values[-1]:
        return None
    return -values[0] if x.op == "neg" else values[0] / values[-1]


def root(names: Names, x: Term) -> Term:
    """Of a number, or of a matrix that is plainly diagonal."""
    y = x.args[1] if x.op == "named" else x
    is_diag = y.op == "grid" and y.args[0].op == "mul" and y.args[0].args[0] == Term("delta", *y.args[1:])
    if x.shape == SCALAR or not (is_diag or x in names.diagonal):
        return build.sqrt(x)
    i = fresh("i", x.shape[0])
    return build.diagonal(vector(build.sqrt(entry(x, i, i)), i))


def power(names: Names, x: Term, e: Term) -> Term:
    """The kernel knows whole exponents alone, so the others are taken apart."""
    if (c := constant(e)) is not None:
        if c.denominator > 2 or abs(c) > 1000:
            raise ValueError(f"the exponent {e} is not read: it must be a whole number or a half, up to 1000")
        base = root(names, x) if c.denominator == 2 else x
        return _whole_power(build.inverse(base) if c < 0 else base, abs(c.numerator))
    if terms.position(e):
        return x ** whole(e)
    if e.op == "neg":
        return power(names, build.inverse(x), e.args[0])
    if e.op in ("add", "sub"):
        return power(names, x, e.args[0]) * power(names, x, e.args[1] if e.op == "add" else -e.args[1])
    if e.op == "mul" and all(terms.position(part) or part.op == "neg" for part in e.args):
        a, b = sorted(e.args, key=lambda part: constant(part) is not None)
        return power(names, power(names, x, a), b)
    if e.op == "div" and e.args[1] == term(2):
        return power(names, build.sqrt(x), e.args[0])
    raise ValueError(f"the exponent {e} is not read: it must be made of whole numbers")


def _whole_power(x: Term, k: int) -> Term:
    """An even power of a norm needs no root."""
    y = x.args[1] if x.op == "named" else x
    if k and k % 2 == 0 and y.op == "sqrt" and y.args[0].op == "norm2":
        x, k = y.args[0], k // 2
    return x if k == 1 else x**k


def bars(x: Term) -> Term:
    return abs(x) if x.shape == SCALAR else build.norm(x) if is_vector(x) else build.det(x)


def norm(x: Term, kind: str) -> Term:
    if kind == "1" and is_vector(x):
        i = fresh("i", x.shape[x.shape[0] == 1])
        return build.total(abs(component(x, i)), i)
    if kind in ("F", "Fro", "fro") or kind in ("", "2") and 1 in x.shape:
        return build.norm(x)
    raise ValueError(rf"this norm of {x} is not read: those that are, are \|u\|, \|u\|_1 and \|A\|_F")


def beside(items: Sequence[Term | None]) -> Term:
    """[a, b] is a row, and [q₁, …, qₖ] has those columns. None stands for dots."""
    given = gathered(items)
    if None in items:
        if len(given) != 1:
            raise ValueError(r"a list with dots is read in the form x_1, \dots, x_n")
        (j,) = given[0].free - frozenset().union(*(x.free for x in items if x))
        body = given[0]
    elif len(given) == 1:
        return given[0]
    elif all(x.shape == SCALAR for x in given):
        return build.table([given])
    else:
        j = fresh("j", len(given))
        body = reduce(add, (delta(j, k) * x for k, x in enumerate(given, 1)))
    if body.shape[1] != 1:
        raise ValueError("matrices made of blocks are not read")
    i = fresh("i", body.shape[0])
    return grid(entry(body, i, 1), i, j)


def matrix(rows: Sequence[Sequence[Term | None]]) -> Term:
    if len(rows) == 1:
        return beside(rows[0])
    if all(len(row) == 1 for row in rows):
        return beside([x and (x if x.shape == SCALAR else x.T) for (x,) in rows]).T
    if all(x and x.shape == SCALAR for row in rows for x in row):
        return build.table([list(filter(None, row)) for row in rows])
    raise ValueError("matrices made of blocks or with dots are not read")


def applied(names: Names, function: str, items: Sequence[Term | None]) -> Term:
    if function in ("max", "min"):
        if len(items) != 2 or not items[0] or not items[1]:
            raise ValueError(f"{function} is read only of two numbers")
        return plus(items[0] + items[1], "+" if function == "max" else "-", abs(items[0] - items[1])) / 2
    x = beside(items)
    if function == "diag" and 1 in x.shape:
        return build.diagonal(x.T if x.shape[0] == 1 else x)
    if function == "diag":
        i = fresh("i", x.shape[0])
        return vector(entry(terms.square(x), i, i), i)
    x = names.settled(x) if OPEN in x.shape else x
    return build.trace(x) if function == "tr" else build.det(x) if function == "det" else build.function(function, x)


def differentiated(names: Names, value: Term, x: Term) -> Term:
    """Only definitions vary with x. So a variable that is assumed equal to a formula in x could mean two things."""
    own = {y for y in inside(x) if y.op == "variable"}
    for fact in names.assumed:
        y, formula = fact.left, inside(fact.right)
        is_tied = fact.relation == "=" and y.op == "variable" and y not in formula and own.intersection(formula)
        if is_tied and y not in own and y in inside(value):
            raise ValueError(f"it is not clear whether {y} varies with {x}: if it does, say Define {y} = {fact.right}")
    return derivative(value, x)
