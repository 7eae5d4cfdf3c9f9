"""Random formulas in LaTeX, each with its value in sympy, and the value of a normal form by its definition."""

import itertools
import math
from functools import cache

import sympy
from sympy import Matrix, Rational

from purepca.proofs.kernel.algebra import COLUMN, PARAMETERS, ROW

DECLARATIONS = r"""
Let $A, B \in \mathbb{R}^{d \times d}$, $X \in \mathbb{R}^{n \times d}$, $u, v \in \mathbb{R}^d$
and $a, b \in \mathbb{R}$.
Let $S \in \mathbb{R}^{d \times d}$ be symmetric. Let $D \in \mathbb{R}^{d \times d}$ be diagonal.
Let $x_i \in \mathbb{R}^d$ for $i = 1, \dots, n$. Let $k$ be an integer with $1 \le k \le d$.
"""


class Formulas:
    """`scalar`, `vector` and `square` return LaTeX in brackets, and a function from subscripts to its value."""

    def __init__(self, chance, smooth=False):
        self.chance, self.smooth = chance, smooth
        self.d, self.n = d, n = chance.randint(2, 3), chance.randint(1, 3)
        self.k = chance.randint(1, d)

        def draw(rows, columns):
            return Matrix(rows, columns, lambda *_: Rational(chance.randint(-4, 5), chance.choice([1, 1, 2])))

        self.values = {name: draw(d, d) for name in "AB"} | {name: draw(d, 1) for name in "uv"}
        self.values |= {"X": draw(n, d), "S": (s := draw(d, d)) + s.T, "D": sympy.diag(*draw(d, 1))}
        self.values |= {"a": draw(1, 1), "b": draw(1, 1), "x": [draw(d, 1) for _ in range(n)]}

    def _choose(self, leaves, branches, depth, free):
        """An option is a template, the kinds of its parts, and what it makes of the subscripts and their values."""
        text, kinds, combine = self.chance.choice(branches if depth and self.chance.random() < 0.9 else leaves)
        parts = [{"s": self.scalar, "v": self.vector, "m": self.square}[kind](depth - 1, free) for kind in kinds]
        for part, _ in parts:
            text = text.replace("@", part, 1)
        return rf"\left({text}\right)", lambda at: combine(at, *(value(at) for _, value in parts))

    def _names(self, names):
        return [(name, "", lambda at, name=name: self.values[name]) for name in names]

    def _sum(self, part, depth, free):
        i, d, k = next(letter for letter in "ijpqrs" if letter not in free), self.d, self.k
        options = [(f"{i}=1}}^{{d", lambda at: range(1, d + 1)), (f"{i}=1}}^{{k", lambda at: range(1, k + 1))]
        options += [(f"{i}=k+1}}^{{d", lambda at: range(k + 1, d + 1)), (f"{i}=2}}^{{d", lambda at: range(2, d + 1))]
        options += [(f"{i}=1}}^{{k-1", lambda at: range(1, k))]
        for j in free:
            options += [(rf"{i}=1, {i} \ne {j}}}^{{d", lambda at, j=j: set(range(1, d + 1)) - {at[j]})]
            options += [(rf"{i}=1, {i} < {j}}}^{{d", lambda at, j=j: range(1, at[j]))]
        limits, span = self.chance.choice(options)
        text, value = part(depth - 1, [*free, i])
        return rf"\left(\sum_{{{limits}}} {text}\right)", lambda at: sum(
            (value(at | {i: t}) for t in span(at)), 0 * value(at | {i: 1})
        )

    def scalar(self, depth, free):
        if depth and self.chance.random() < 0.25:
            return self._sum(self.scalar, depth, free)
        i, j = (self.chance.choice([*free, *free, "1", "k", "d"]) for _ in range(2))
        fixed = {"1": 1, "k": self.k, "d": self.d}

        def p(at, name):
            return (at | fixed)[name] - 1

        leaves = [
            *[(name, "", lambda at, name=name: self.values[name][0]) for name in "ab"],
            (r"\frac32", "", lambda at: Rational(3, 2)),
            (i, "", lambda at: sympy.Integer(p(at, i) + 1)),
            (rf"\delta_{{{i}{j}}}", "", lambda at: sympy.Integer(p(at, i) == p(at, j))),
            (f"u_{i}", "", lambda at: self.values["u"][p(at, i)]),
            (f"S_{{{i},{j}}}", "", lambda at: self.values["S"][p(at, i), p(at, j)]),
        ]
        branches = [
            ("@ - @", "ss", lambda at, s, t: s - t),
            (r"@ \cdot @", "ss", lambda at, s, t: s * t),
            (r"\frac{@}{@}", "ss", lambda at, s, t: s / t if t != 0 else 1 / 0),
            ("-@^2", "s", lambda at, s: -(s**2)),
            (r"@^\top @", "vv", lambda at, x, y: x.dot(y)),
            (r"\|@\|^2", "v", lambda at, x: x.dot(x)),
            (r"\operatorname{tr}(@ @)", "mm", lambda at, m, n: (m * n).trace()),
            (r"\det @", "m", lambda at, m: m.det()),
            (f"@_{i}", "v", lambda at, x: x[p(at, i)]),
            (f"@_{{{i}{j}}}", "m", lambda at, m: m[p(at, i), p(at, j)]),
        ]
        if not self.smooth:
            branches += [
                ("|@|", "s", lambda at, s: abs(s)),
                (r"\sqrt{@^2}", "s", lambda at, s: abs(s)),
                ("@^k", "s", lambda at, s: s**self.k),
            ]
        return self._choose(leaves, branches, depth, free)

    def vector(self, depth, free):
        if depth and self.chance.random() < 0.15:
            return self._sum(self.vector, depth, free)
        mean = (r"\frac1n \sum_t x_t", "", lambda at: sum(self.values["x"][1:], self.values["x"][0]) / self.n)
        branches = [
            ("@ + @", "vv", lambda at, x, y: x + y),
            ("@ @", "mv", lambda at, m, x: m * x),
            ("@ @", "sv", lambda at, s, x: s * x),
            ("@ @^T @", "vvv", lambda at, x, y, z: x * y.dot(z)),
        ]
        return self._choose([*self._names("uv"), mean], branches, depth, free)

    def square(self, depth, free):
        gram = ("X^T X", "", lambda at: self.values["X"].T * self.values["X"])
        branches = [
            ("@ - @", "mm", lambda at, m, n: m - n),
            ("@ @", "mm", lambda at, m, n: m * n),
            ("@^T", "m", lambda at, m: m.T),
            ("@^{-1}", "m", lambda at, m: m.inv() if m.det() != 0 else 1 / 0),
            ("@^2" if self.smooth else "@^{k+1}", "m", lambda at, m: m ** (2 if self.smooth else self.k + 1)),
            (r"@ @^\top", "vv", lambda at, x, y: x * y.T),
            (r"\operatorname{diag}(@)", "v", lambda at, x: sympy.diag(*x)),
        ]
        return self._choose(
            [*self._names("ABSD"), gram, ("I_d", "", lambda at: sympy.eye(self.d))], branches, depth, free
        )


def value_of(p, algebra, example, at):
    """A polynomial at an example, with `at` for its variables. Every function is total, as in the kernel."""

    def place(position, at):
        base, offset = position
        return offset + (at[base] if base in at else example.sizes[algebra.order.sizes[base]] if base else 0)

    def atom(head, slots):
        kind, name, argument, count, _ = algebra.heads[head]
        if kind in ("delta", "ordered", "value"):
            return sympy.Integer(
                {"delta": slots[0] == slots[-1], "ordered": slots[0] <= slots[-1], "value": slots[0]}[kind]
            )
        if kind == "variable":
            places = iter(slots)
            i, j = (next(places) if n != 1 else 1 for n in name.shape)
            rows = example.values[name].get(tuple(places), [])
            return Rational(rows[i - 1][j - 1]) if 0 < i <= len(rows) and 0 < j <= len(rows[0]) else Rational(7)
        inner = dict(enumerate(slots[len(slots) - count :], PARAMETERS))
        if not name:
            x = value_of(dict(argument), algebra, example, inner)
            if kind == "power":
                return x ** max(slots[0], 0)
            return {"reciprocal": 1 / x if x else x, "abs": abs(x), "sqrt": sympy.sqrt(abs(x))}[kind]
        size, m = place(name, {}), matrix(head, tuple(inner.items()), slots[2] if kind == "power" else 0)
        if kind == "det":
            return m
        return m[slots[0] - 1, slots[1] - 1] if 0 < min(slots[:2]) <= max(slots[:2]) <= size else Rational(7)

    @cache
    def matrix(head, parameters, exponent):
        kind, name, argument = algebra.heads[head][:3]
        size, at = place(name, {}), dict(parameters)
        m = Matrix(
            size, size, lambda i, j: value_of(dict(argument), algebra, example, at | {ROW: i + 1, COLUMN: j + 1})
        )
        return m.det() if kind == "det" else m ** max(exponent, 0) if kind == "power" else m.inv() if m.det() else 0 * m

    def factor(f):
        ranges, atoms = algebra.factors[f]
        total = 0
        for bound in itertools.product(*(range(1, place(last, {}) + 1) for last in ranges)):
            inner = at | {-k: i for k, i in enumerate(bound, 1)}
            total += math.prod(atom(head, [place(q, inner) for q in slots]) for head, slots in atoms)
        return total

    values = {f: factor(f) for m in p for f in m}
    return sympy.expand(sum(Rational(c) * math.prod(values[f] for f in m) for m, c in p.items()))
