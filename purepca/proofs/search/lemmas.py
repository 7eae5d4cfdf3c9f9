"""Which axioms and lemmas a formula calls for: det(A B) calls for the product rule, and ‖u + v‖ for the triangle."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Callable, Optional

from ..kernel.algebra import DELTA
from ..kernel.order import FIRST
from ..kernel.polynomials import UNIT, Poly, ratio
from ..kernel.rules import Known, Prover, Theorem, congruence
from ..kernel.terms import (
    FORMS,
    NOT_ZERO,
    ONE,
    SCALAR,
    ZERO,
    Fact,
    Signs,
    Term,
    delta,
    det,
    entry,
    family,
    fresh,
    function,
    grid,
    identity,
    inside,
    inverse,
    invertible,
    norm,
    position,
    serials,
    term,
    whole,
)
from .inequalities import Root
from .tactics import Search

Library = Callable[[str], Optional[Theorem]]


def fitted(theorem: Theorem, given: Mapping[str, Term]) -> dict[Term, Term]:
    """Values for a theorem's parameters, by name. Sizes that are not given are read from the shapes of the rest."""
    values = {x: given[x.args[0]] for x in theorem.parameters if x.args[0] in given}
    for x, value in list(values.items()):
        if x.op == "variable":
            ends = (
                [i.args[2] for i in value.args[1:]]
                if value.op == "template"
                else [r[1] for r in value.args[1]]
                if x.args[1]
                else []
            )
            for wanted, actual in zip((*x.shape, *(last for _, last in x.args[1])), (*value.shape, *ends)):
                name, offset = wanted and position(term(wanted)) or (None, 0)
                if name and actual:
                    values.setdefault(name, whole(term(actual) - offset))
    return values


def plain(x: Term) -> Term:
    return plain(x.parts[0]) if x.op in ("named", "derivative") else x


class Lemmas:
    """Teaches a search the consequences that the formulas of a step call for."""

    def __init__(self, search: Search, library: Library, goals: Sequence[Fact]) -> None:
        self.search, self.kernel, self.library, self.goals = search, search.kernel, library, goals
        self.shown = inside(*(x for goal in goals for x in goal.terms))
        self.stated = inside(*(x for fact in self.kernel.facts for x in fact.terms))
        self._visited: list[Term] = []
        self._inverses: dict[Term, Term] = {}
        self._inverted: set[Term] = set()

    def use(self, name: str, **given: Term) -> bool:
        theorem = self.library(name)
        return theorem is not None and self._apply(theorem, fitted(theorem, given))

    def _apply(self, theorem: Theorem, values: Mapping[Term, Term], prove: Prover | None = None) -> bool:
        found = self.kernel.apply(theorem, values, prove or self._premise)
        for known in found:
            self.search.learn(known)
            self.search.notice(known.poly)
        return bool(found)

    def _premise(self, p: Poly, signs: Signs) -> Known | None:
        self.search.notice(p, 0 not in signs)
        return self.search.prove(p, signs, 0)

    def _by_rewriting(self, p: Poly, signs: Signs) -> Known | None:
        return self.search.equations.zero(p, 10, [False] * self.search.effort)

    def _same(self, a: Term, b: Term, f: Callable[[Term], Term], guess: bool = False) -> bool:
        """Learn f(a) = f(b) if a = b. A `guess` gets little time."""
        x = family("x", *a.shape, serial=next(serials))
        theorem = congruence(x, f(x))
        return a != b and self._apply(
            theorem, dict(zip(theorem.parameters, (a, b))), self._by_rewriting if guess else None
        )

    def teach(self, widely: bool) -> None:
        """From the formulas of the step and, `widely`, from those of the facts too."""
        self._one_sided_inverses()
        terms = list(dict.fromkeys([x for x in self.stated if widely or x.op == "inverse"] + self.shown))
        for x in terms:
            if x in self.shown or any(y.op == x.op in ("inverse", "function") for y in self.shown):
                self.visit(x)
        self._pairs(terms)
        self._pythagoras()
        self._sums_of_squares()
        self._projections()
        vectors = [x for x in self.shown if x.op in ("variable", "member", "named") and x.shape[1] == 1 != x.shape[0]]
        for fact, (x, y) in itertools.product(self.kernel.facts, itertools.combinations(vectors[:3], 2)):
            if (
                fact.relation in FORMS
                and fact.left.shape[0] == x.shape[0] == y.shape[0]
                and fact.left in self.shown
                and any(goal.relation != "=" for goal in self.goals)
                and any(z.op in ("pow", "sqrt") for z in self.shown)
            ):
                self.use("definite_cauchy_schwarz", A=fact.left - fact.right, x=x, y=y)
        for x in self._visited if any(0 not in goal.signs for goal in self.goals) else ():
            if x.op == "det":
                self.search.learn(self.search.sign(self.kernel.meaning.scalar(x)))
        self.search.refine()

    def invertibles(self) -> None:
        for x in self.shown:
            if x.op == "det" and self.use("det_invertible", A=x.args[0]):
                self._is_inverse(x.args[0], inverse(x.args[0]))

    def visit(self, x: Term) -> None:
        if x not in self._visited:
            self._visited.append(x)
            if x.op == "inverse":
                if self.invert(x.args[0]) and any(f.relation == "≻" and f.left == x.args[0] for f in self.kernel.facts):
                    self.use("definite_inverse", A=x.args[0])
                elif self._inverses.get(x.args[0]) == x and self._is_symmetric(x.args[0]):
                    self.use("symmetric_inverse", A=x.args[0])
            elif x.op == "det":
                self._det(x.args[0])
            elif x.op == "trace" and x.args[0].op == "mul":
                if {fact.left for fact in self.kernel.facts if fact.relation in FORMS} >= set(x.args[0].args):
                    self.use("definite_trace", A=x.args[0].args[0], B=x.args[0].args[1])
            elif x.op == "function":
                self._function(x.args[0], plain(x.args[1]))
            elif x.op == "norm2":
                self._norm(plain(x.args[0]))
            elif x.op == "pow" and x.args[1].op != "number" and x.shape != SCALAR:
                for m in x.args[1], x.args[1] - 1:
                    if not m.free:
                        self.use("powers_commute", A=x.args[0], m=whole(m))

    def _is_symmetric(self, x: Term) -> bool:
        return not any(self.kernel.meaning.differences(Fact(x, "=", x.T, ONE)))

    def _projections(self) -> None:
        """A matrix that is made with an inverse, and is to be bounded, may be a hat matrix."""
        goal = self.goals[0]
        matrices = [goal.left - goal.right] if goal.relation == "⪰" else []
        matrices += [x.args[0] for x in goal.terms if x.op == "entry" and x.args[1] == x.args[2]]
        for x in matrices if goal.relation != "=" else ():
            if x.shape[0] == x.shape[1] and not x.free and any(y.op == "inverse" for y in inside(x)):
                self.use("projection_form", P=x)

    def _pythagoras(self) -> None:
        """‖a‖ ≥ ‖b‖ if b is orthogonal to a − b, as a least-squares residual or a projection is."""
        halves = [x.args[0] for x in self.shown if x.op == "norm2" and not x.free]
        for a, b in itertools.permutations(halves, 2) if len(halves) == 2 and self.goals[0].relation != "=" else ():
            if a.shape == b.shape:
                self.use("projection_shorter", X=a, Y=b)

    def _sums_of_squares(self) -> None:
        """Σ aᵢ² and Σ bᵢ² are squared lengths, to which Cauchy and Schwarz's inequality applies."""
        summed = [x.args[1] for x in self.shown if x.op == "total" and x.args[1].args[1] == ONE]
        squares = [x.args[0] for x in self.shown if x.op == "pow" and x.shape == SCALAR and x.args[1] == term(2)]
        columns = [grid(x, i, fresh("j", 1)) for x in squares for i in summed if x.free == {i} and not i.args[2].free]
        for a, b in itertools.combinations(columns[:3], 2) if self.goals[0].relation != "=" else ():
            if a.shape == b.shape:
                self.use("cauchy_schwarz", X=a, Y=b)

    def _one_sided_inverses(self) -> None:
        """Σₖ Aᵢₖ Bₖⱼ = δᵢⱼ, with all three subscripts over one range, is A B = I."""
        matcher, algebra, order = self.search.matcher, self.kernel.algebra, self.kernel.algebra.order
        for known in list(self.search.learnt.values()):
            deltas = [m for m in known.poly if len(m) == 1 and algebra.lone(m[0])[0] == DELTA]
            variables = algebra.variables(known.poly)
            if known.signs != ZERO or len(known.poly) != 2 or len(deltas) != 1 or len(variables) != 2:
                continue
            (m,), (i, j) = known.poly.keys() - deltas, variables
            first, last = order.ranges[i]
            for b, end in matcher.flat(m).ranges.items():
                _, summand, (k,) = matcher.opened(m, [b])
                factors = min(summand)
                left, right = (tuple(f for f in factors if (j in algebra.bases[f]) == side) for side in (False, True))
                if (FIRST, end) == (first, last) == order.ranges[j] and i not in algebra.variables([right]):
                    n = whole(order.sizes[end[0]] + end[1]) if end[0] else end[1]
                    a = matcher.as_matrix({left: -ratio(known.poly[m], known.poly[deltas[0]])}, i, k, (n, n))
                    if a and (c := matcher.as_matrix({right: 1}, k, j, (n, n))):
                        self.use("inverse_two_sided", A=a, B=c)
        for fact in self.kernel.facts:
            for product, other in (fact.left, fact.right), (fact.right, fact.left):
                x = plain(product)
                if (
                    fact.relation == "="
                    and other.op == "identity"
                    and x.op == "mul"
                    and x.args[0].shape == x.args[1].shape
                ):
                    self.use("inverse_two_sided", A=x.args[0], B=x.args[1])

    def invert(self, x: Term) -> bool:
        """Learn the inverse of a matrix, or at least that it has one."""
        if x not in self._inverted:
            self._inverted.add(x)
            if invertible(x) in self.kernel.facts:
                self._inverses[x] = inverse(x)
            if not any(self._is_inverse(x, y) for y in self._candidates(x)) and (
                self.use("det_invertible", A=x) or (self._definite(x) and self.use("det_invertible", A=x))
            ):
                self._is_inverse(x, inverse(x))
        return x in self._inverses

    def _is_inverse(self, x: Term, y: Term) -> bool:
        found = self.use("inverse_two_sided", A=x, B=y)
        self._inverses.update({x: y} if found else {})
        if found and y != inverse(x):
            self.use("inverse_two_sided", A=x, B=inverse(x))
        return found

    def _definite(self, x: Term) -> bool:
        effort, self.search.effort = self.search.effort, 0
        found = self.use("det_positive", A=x)
        self.search.effort = effort
        return found

    def _candidates(self, whole: Term) -> Iterator[Term]:
        x, n = plain(whole), whole.shape[0]
        if x.op == "inverse" and self.invert(x.args[0]):
            yield x.args[0]
        if x.op == "transpose" and self.invert(x.args[0]):
            yield self._inverses[x.args[0]].T
        if (factors := _square_factors(x)) and all(y.shape == SCALAR or self.invert(y) for y in factors):
            yield reduce(Term.__mul__, (self._inverses.get(y) or inverse(y) for y in reversed(factors)))
        for fact in self.kernel.facts:
            for side, other in (fact.left, fact.right), (fact.right, fact.left):
                is_product = fact.relation == "=" and side == whole and _square_factors(plain(other))
                if is_product and self.invert(other):
                    yield self._inverses[other]
        for goal in self.goals:
            for side, other in (goal.left, goal.right), (goal.right, goal.left):
                if goal.relation == "=" and plain(side) == inverse(whole) and inverse(whole) not in inside(other):
                    for y in inside(other):
                        self.visit(y)
                    yield other
        if x.op == "mul" and x.args[0] == x.args[1].T and (half := plain(x.args[1])).op == "mul":
            c, a = half.args
            if c.shape == SCALAR and self.invert(gram := a.T * a):
                yield self._inverses[gram] / c**2
        i, j, lone = fresh("i", n), fresh("j", n), self.kernel.algebra.lone
        if all(any(lone(f)[0] == DELTA for f in m) for m in self.kernel.meaning.scalar(entry(x, i, j))):
            yield grid(delta(i, j) / entry(x, i, i), i, j)
        yield from (inverse(whole), x.T)
        if x.op == "mul" and x.args[0] == x.args[1].T:  # AᵀA is RᵀR if A = Q R
            yield from (y * y.T for y in self.stated if y.op == "inverse" and y.shape == x.shape)

    def _det(self, whole: Term) -> None:
        x, unit = plain(whole), identity(whole.shape[0])
        self.use("det_multiple", a=ONE, A=unit)
        parts = []
        if x.op == "neg":
            x = -1 * x.args[0]
        if x.op == "div":
            x = 1 / x.args[1] * x.args[0]
        if len(factors := _square_factors(x)) > 1:
            a, b = sorted([reduce(Term.__mul__, factors[:-1]), factors[-1]], key=lambda y: y.shape != SCALAR)
            self.use("det_multiple", a=a, A=b) if a.shape == SCALAR else self.use("det_product", A=a, B=b)
            parts += [a, b]
        if x.op == "transpose" or x.op == "inverse" and self.invert(x.args[0]):
            parts += [x.args[0]] + [x.args[0] * x] * (x.op == "inverse")
        if x.op in ("add", "sub"):
            for a, b in (
                (x.args[0], x.args[1] if x.op == "add" else -x.args[1]),
                x.args[::-1] * (x.op == "add") or (None, None),
            ):
                if a and b and (halves := _outer(b)) and (plain(a) == unit or self.invert(a)):
                    left = halves[0] if plain(a) == unit else inverse(a) * halves[0]
                    self.use("det_swap", U=left, V=halves[1])
                    parts += [] if plain(a) == unit else [a * (unit + left * halves[1])]
                    self._same(whole, a * (unit + left * halves[1]), det)
        self._same(whole, unit, det, True)
        for fact in self.kernel.facts:
            if (
                fact.relation == "="
                and fact.left.shape == whole.shape
                and not fact.free
                and (
                    whole in fact.terms
                    or (fact.right == unit or det(whole) in self.shown)
                    and whole in inside(fact.left)
                )
                and len(self._visited) < 300
            ):
                parts += [fact.left, fact.right] * self._same(fact.left, fact.right, det)
        for other in (
            y.args[0] for y in self.shown if y.op == "det" and y.args[0].shape == whole.shape and x.op in ("add", "sub")
        ):
            for a, b in (
                plain(f.left).args for f in self.kernel.facts if f.right == unit and plain(f.left).op == "mul"
            ):
                for similar in (
                    (a * other * b, b * other * a) if a.shape == b.shape == whole.shape and other != whole else ()
                ):
                    parts += [similar, a * b] * (self._same(whole, similar, det) and self._same(a * b, unit, det))
        for part in parts:
            if part.shape != SCALAR:
                self.visit(det(part))
        if det(whole) in self.shown and any(goal.relation != "=" for goal in self.goals):
            self.use("log_det_diagonal", A=whole) or self._definite(whole)

    def _function(self, name: str, x: Term) -> None:
        if name == "log":
            self.use("log_product", a=ONE, b=ONE)
            for a, b in ((x, ONE), (ONE, x)) if any(goal.relation != "=" for goal in self.goals) else ():
                self.use("log_tangent", a=a, b=b)
            for a, b in _as_product(x):
                if self.use("log_product", a=a, b=b):
                    for y in x, ONE, *(part for part in x.parts[:1] if part.shape == SCALAR):
                        self._same(a * b, y, lambda z: function("log", z))
                    for y in a, b, *x.parts[: x.op == "sqrt"]:
                        self.visit(function("log", y))
            if x.op == "det":
                self._det(x.args[0])
                for y in [
                    x,
                    *(y for y in self._visited if y.op == "det" and plain(y.args[0]).op in ("variable", "grid")),
                ]:
                    if self.use("log_det_diagonal", A=y.args[0]):
                        self._same(x, y, lambda z: function("log", z))
            if x.op == "pow" and x.args[1].op != "number" and not x.args[1].free:
                self.use("log_power", a=x.args[0], m=x.args[1])
            if x.op == "function" and x.args[0] == "exp":
                self.use("exp_log", a=x.args[1])
        elif name == "exp":
            self.use("exp_log", a=x)
            if x.op in ("add", "sub", "neg"):
                a, b = (x.args[0], x.args[1]) if x.op == "add" else (x, x.args[-1])
                self.use("exp_sum", a=a, b=b)
            if x.op == "function" and x.args[0] == "log":
                self.use("log_injective", a=function("exp", x), b=x.args[1])
            self.use("exp_log", a=term(0))
            self.use("log_product", a=ONE, b=ONE)
            self.use("log_injective", a=function("exp", 0), b=ONE)
        elif name in ("cos", "sin"):
            nought, halves = term(0), x.op in ("add", "sub") or x.op == "mul" and x.args[0] == term(2)
            a, b = (x.args[x.op == "mul"], x.args[1] if x.op == "sub" else -x.args[1]) if halves else (x, x)
            for pair in (nought, nought), (x, x), (a, b), (nought, -b):
                self.use("angle_sum", a=pair[0], b=pair[1])

    def _norm(self, x: Term) -> None:
        if x.shape[1] == 1 and any(y.op == "total" and y.args[0].op == "abs" for y in self.shown):
            self.use("one_norm", x=x)
        if (
            x.op == "mul"
            and SCALAR not in (x.args[0].shape, x.args[1].shape)
            and sum(y.op == "norm2" for y in self.shown) > 1
        ):
            self.use("product_norm", A=x.args[0], B=x.args[1])

    def _pairs(self, terms: list[Term]) -> None:
        """What relates two values of one function."""
        inequality = any(goal.relation != "=" for goal in self.goals)
        for x, y in itertools.combinations([x for x in terms if x.op in _PAIRED], 2):
            a, b = x.args[_PAIRED[x.op]], y.args[_PAIRED[y.op]]
            if (
                x.op != y.op
                or a.shape != b.shape
                or not (x in self.shown or y in self.shown)
                or len(x.free | y.free) > 2
            ):
                continue
            if x.op == "norm2":
                if (
                    inequality
                    and x in self.shown
                    and y in self.shown
                    and (norm(a) in self.shown or norm(b) in self.shown)
                ):
                    self.use("cauchy_schwarz", X=a, Y=b)
                    for c in (z.args[0] for z in self.shown if z.op == "norm2" and z.args[0].shape == a.shape):
                        if c not in (a, b):
                            self._triangle(a, b, c)
            elif x.op == "pow":
                if (
                    inequality
                    and x.args[1] == y.args[1]
                    and x.args[1].op != "number"
                    and x.shape == SCALAR
                    and not x.args[1].free
                ):
                    self.use("power_order", a=a, b=b, m=x.args[1]) or self.use("power_order", a=b, b=a, m=x.args[1])
            elif (x.op != "function" or x.args[0] == y.args[0] != "atan2") and (
                not self._same(a, b, _function_of(x), not {x, y} <= {*self.shown} or x.op == "sqrt")
                and inequality
                and x.op == "function"
                and x.args[0] == "log"
            ):
                self.use("log_tangent", a=a, b=b)
                self.use("log_tangent", a=b, b=a)
        for x, fact in itertools.product(self.shown, self.kernel.facts):
            if x.op in ("function", "div", "sqrt", "abs") and fact.relation == "=" and fact.guard == ONE:
                a = x.args[_PAIRED[x.op]]
                if a.shape == fact.left.shape and any(_letters(side) == _letters(a) for side in fact.terms[:2]):
                    self._same(fact.left, fact.right, _function_of(x))
        for x in self.shown if inequality else ():
            if x.op == "pow" and x.shape == SCALAR and x.args[1].op != "number" and not x.args[1].free:
                self.use("power_order", a=x.args[0], b=ONE, m=x.args[1]) or self.use(
                    "power_order", a=ONE, b=x.args[0], m=x.args[1]
                )

    def _triangle(self, a: Term, b: Term, c: Term) -> None:
        """‖c‖ ≤ ‖a‖ + ‖b‖ if c is ±a ± b."""
        square = self.kernel.meaning.scalar(norm(c).args[0])
        for other in b, -b:
            if self.kernel.meaning.scalar(norm(a + other).args[0]) == square:
                self.use("triangle_inequality", X=a, Y=other)

    def guarded_reciprocals(self) -> None:
        """Where a guard is 1 and p is known not to be zero, p × 1/p = 1."""
        kernel, divisors = self.kernel, [_letters(x.args[1]) for x in self.shown if x.op == "div"]
        for fact in kernel.facts:
            if fact.relation == "≠" and fact.right == term(0) and _letters(fact.left) in divisors:
                unit = Fact(fact.left / fact.left, "=", ONE, fact.guard)
                for known, p in zip(kernel.given(fact), kernel.meaning.differences(unit)):
                    if self.search.of_kind(known.poly, "delta", "ordered"):
                        self.search.notice(p)
                        if zero := self.search.equations.zero(kernel.algebra.times(p, known.poly), 15, [False]):
                            self.search.learn(kernel.quotient(p, zero, known))

    def norms(self) -> None:
        """What is under the root of a norm is a sum of squares."""
        for x in dict.fromkeys(self.stated + self.shown):
            if x.op == "sqrt" and x.args[0].op == "norm2":
                self.search.learn(self._square(x.args[0].args[0], x in self.shown))

    def _square(self, half: Term, note: bool = True) -> Known:
        at = [
            self.kernel.meaning.every(FIRST, self.kernel.meaning.position(n), ("written", k))
            for k, n in enumerate(half.shape)
        ]
        roots = [
            Root((), self.kernel.meaning.entry(half, i, j), tuple(filter(None, (i[0], j[0]))))
            for i in at[0]
            for j in at[1]
        ]
        self.search.inequalities.written += [
            root for root in roots if note and root.half and root not in self.search.inequalities.written
        ]
        squares = [self.search.inequalities.square(root.half, root.variables) for root in roots]
        for known in squares if note and len(squares) > 1 else ():
            self.search.learn(known)
        return self.kernel.combination((1, known) for known in squares)

    def signs_as_written(self, x: Term) -> Known:
        """The sign that a number's form shows. Multiplying out would hide that Σ (a − b)² w is not negative."""
        kernel, search, x = self.kernel, self.search, plain(x)
        p, parts = kernel.meaning.scalar(x), x.parts
        known = kernel.anything(p)
        scalar = all(part.shape == SCALAR for part in parts)
        if x.op == "norm2" or x.op == "mul" and parts[0] == parts[1].T or x.op == "pow" and parts[1] == term(2):
            known = self._square(parts[-1] if x.op == "mul" else parts[0])
        elif x.op == "mul" and parts[0].op == "mul" and parts[0].args[0] == parts[1].T and not scalar:
            forms = [
                f for f in kernel.facts if f.relation in FORMS and not f.free and f.left.shape == parts[0].args[1].shape
            ]
            known = next((k for f in forms for k in search.form(f, parts[1]) if k.poly == p), known)
        elif x.op in ("add", "sub", "neg") and scalar:
            signs = {"add": (1, 1), "sub": (1, -1), "neg": (-1,)}[x.op]
            known = kernel.combination(zip(signs, map(self.signs_as_written, parts)))
        elif x.op in ("mul", "div", "where") and scalar:
            a, b = (
                self._factor(part)
                for part in (parts[0], 1 / parts[1] if x.op == "div" and parts[0] != ONE else parts[1])
            )
            known = search.sign(p) if x.op == "div" and parts[0] == ONE else kernel.product(a, b)
        elif x.op == "total" and parts[0].shape == SCALAR:
            known = self._total(*parts)
        if known.poly != p:
            return kernel.anything(p)
        if len(p) > 1 and x.op not in ("add", "sub", "neg"):
            search.learn(known)
        return known

    def _total(self, body: Term, i: Term) -> Known:
        kernel, search, v = self.kernel, self.search, self.kernel.meaning.variable(i)
        guard, written = kernel.algebra.within((v, 0), *kernel.meaning.ends(i)), search.inequalities.written
        if guard != UNIT and body.op == "mul" and body.args[0].shape == SCALAR:
            a, b = (search.sign(kernel.algebra.times(guard, kernel.meaning.scalar(y)), False) for y in body.args)
            return kernel.total(kernel.product(a, b), v)
        search.learn(known := self._factor(body))
        summand = kernel.product(known, search.inequalities.square(guard))
        if plain(body).op in ("pow", "norm2") and written and v in kernel.algebra.variables(written[-1].half):
            written.append(written[-1]._replace(variables=(v, *written[-1].variables)))
        return kernel.total(summand, v)

    def _factor(self, x: Term) -> Known:
        known, strict = self.signs_as_written(x), 0 not in self.goals[0].signs
        self.search.notice(known.poly, strict)
        is_open = (
            known.signs >= NOT_ZERO
            and len(known.poly) <= 12
            and not (plain(x).op == "mul" and plain(x).args[0].shape == SCALAR)
        )
        return self.search.sign(known.poly, strict) if is_open else known


# The functions whose values are compared in pairs, and which argument they take.
_PAIRED = {"sqrt": 0, "abs": 0, "det": 0, "inverse": 0, "norm2": 0, "pow": 0, "div": 1, "function": 1}


def _function_of(x: Term) -> Callable[[Term], Term]:
    return lambda z: 1 / z if x.op == "div" else Term(x.op, *x.args[:-1], z, shape=x.shape)


def _letters(x: Term) -> list[object]:
    """What a formula is made of, but for its subscripts."""
    return [y if y.op == "variable" else y.op for y in inside(x) if not position(y)]


def _square_factors(x: Term) -> list[Term]:
    """The factors of a product of square matrices and numbers."""
    if x.op == "mul" and all(y.shape in (SCALAR, x.shape) for y in x.args):
        return list(x.args)
    if x.op == "pow" and x.args[1].op == "number" and x.args[1].args[0] > 1:
        return [x.args[0] ** int(x.args[1].args[0] - 1), x.args[0]]
    if x.op in ("neg", "div"):
        return [term(-1) if x.op == "neg" else 1 / x.args[1], x.args[0]]
    return []


def _outer(x: Term) -> tuple[Term, Term] | None:
    """x as a product of two matrices."""
    x = plain(x)
    if x.op == "mul" and SCALAR not in (x.args[0].shape, x.args[1].shape):
        return x.args[0], x.args[1]
    factors = sorted(_square_factors(x), key=lambda y: y.shape != SCALAR)
    halves = len(factors) == 2 and factors[0].shape == SCALAR and _outer(factors[1])
    return (factors[0] * halves[0], halves[1]) if halves else None


def _as_product(x: Term) -> list[tuple[Term, Term]]:
    """Pairs whose product, or one of which, is x."""
    if x.op == "mul" and x.args[0].shape == SCALAR:
        return [(x.args[0], x.args[1])]
    if x.op == "div":
        return [(x, x.args[1]), *([(x.args[0], ONE)])]
    if x.op == "pow" and (position(x.args[1]) or (None, 0))[1] > 0:
        return [(x.args[0] ** whole(x.args[1] - 1), x.args[0])]
    if x.op == "det" and len(factors := _square_factors(plain(x.args[0]))) == 2:
        a, b = (y ** x.args[0].shape[0] if y.shape == SCALAR else det(y) for y in factors)
        return [(a, b)]
    if x.op == "det" and plain(x.args[0]).op == "inverse":
        return [(x, det(plain(x.args[0]).args[0]))]
    return [(x, x)] if x.op == "sqrt" else []
