"""Derivatives, by the calculus of differentials (Magnus and Neudecker, Matrix Differential Calculus, 1988).

They are taken of the formula as written, before any hypothesis is used: ∇ uᵀu is 2u even where uᵀu = 1.
"""

from __future__ import annotations

from functools import cache, reduce
from operator import add, mul

from .build import cos, delta, grid, inverse, sin, trace
from .terms import SCALAR, Term, entry, fresh, inside, substituted, whole, zero


def derivative(f: Term, x: Term) -> Term:
    """The gradient of a number, shaped like x; the derivative by a number; or the Jacobian, one row per entry of f."""
    if x.op == "entry" and (f.shape == SCALAR or x.shape == SCALAR):
        value = _differential(f, x.args[0], _unit(x.args[0], *x.args[1:]))
    elif x.shape == SCALAR:
        value = _differential(f, x, whole(1))
    elif f.shape == SCALAR:
        i, j = fresh("i", x.shape[0]), fresh("j", x.shape[1])
        value = grid(_differential(f, x, _unit(x, i, j)), i, j)
    elif f.shape[1] == x.shape[1] == 1:
        i, j = fresh("i", f.shape[0]), fresh("j", x.shape[0])
        value = grid(entry(_differential(f, x, _unit(x, j, whole(1))), i, 1), i, j)
    else:
        raise ValueError(f"the derivative of {f} by {x} is not a matrix")
    return Term("derivative", value, f, x, shape=value.shape)


def _unit(x: Term, row: Term, column: Term) -> Term:
    i, j = fresh("a", x.shape[0]), fresh("b", x.shape[1])
    return grid(delta(i, row) * delta(j, column), i, j)


def _differential(f: Term, x: Term, step: Term) -> Term:
    """The rate at which f changes as x moves along `step`."""
    variable = x.args[0] if x.op == "member" else x
    if variable.op != "variable":
        raise ValueError(f"a derivative is taken by a variable or one of its entries, which {x} is not")

    @cache
    def d(y: Term) -> Term:
        op, a, b = y.op, y.args[0] if y.args else y, y.args[-1] if y.args else y
        if variable not in inside(y):
            return zero(y.shape)
        if op in ("variable", "member"):
            return reduce(mul, map(delta, y.parts[1:], x.parts[1:]), step)
        if op in ("named", "derivative"):
            return d(y.parts[0])
        if op in ("total", "grid"):  # renamed, since the step may have the same subscripts
            renamed = {i: fresh(i.args[0], i.args[2], i.args[1]) for i in y.args[1:]}
            return Term(op, d(substituted(a, renamed)), *renamed.values(), shape=y.shape)
        if op in ("add", "sub", "neg", "transpose", "trace", "table"):
            return Term(op, *map(d, y.args), shape=y.shape)
        if op == "entry":
            return entry(d(a), *y.args[1:])
        if op == "where":
            return Term(op, a, d(b), shape=y.shape)
        if op == "mul":
            return d(a) * b + a * d(b)
        if op == "div":
            return d(a) / b - y * d(b) / b
        if op == "pow" and b.op == "number":
            m = int(b.args[0])
            return reduce(add, (a**k * d(a) * a ** (m - 1 - k) for k in range(m)), zero(y.shape))
        if op == "pow" and y.shape == SCALAR:
            return b * a ** whole(b - 1) * d(a)
        if op == "inverse":
            return -y * d(a) * y
        if op == "det":
            return y * trace(inverse(a) * d(a))
        if op == "norm2":
            return 2 * trace(a.T * d(a))
        if op in ("sqrt", "abs"):
            return d(a) / (2 * y) if op == "sqrt" else a * d(a) / y
        if op == "function" and a != "atan2":
            return {"log": 1 / b, "exp": y, "cos": -sin(b), "sin": cos(b)}[y.args[0]] * d(b)
        raise ValueError(f"there is no rule for the derivative of {y}")

    return d(f)
