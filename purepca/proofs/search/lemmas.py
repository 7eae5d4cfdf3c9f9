"""Teaching a search what the book says of the formulas in a step, and of the formulas that this brings in."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Callable, Optional

from ..kernel.build import family, total
from ..kernel.polynomials import Poly, frozen
from ..kernel.rules import Known, Theorem, congruence
from ..kernel.signs import ZERO, Signs
from ..kernel.terms import SCALAR, Fact, Term, equal, inside, norm2, position, serials, term, whole
from .inverses import Inverses
from .patterns import Bindings, label, matches, plain, sides, usual
from .tactics import Search
from .triggers import BOUNDS, GRAM, IDENTITIES

Library = Callable[[str], Optional[Theorem]]
FUNCTIONS = ("det", "inverse", "function", "sqrt", "abs", "div")  # of their last part; the algebra cannot see into them
CONSTANTS = ("number", "identity")
MOST_VISITS, MOST_MATCHES = 300, 6  # of formulas in a step, and of a trigger at one formula


def fitted(theorem: Theorem, given: Mapping[str, Term]) -> dict[Term, Term]:
    """Values for a theorem's parameters, by name. Sizes that are not given are read from the shapes of the rest."""
    values = {x: given[x.args[0]] for x in theorem.parameters if x.args[0] in given}
    for x, value in list(values.items()):
        for wanted, actual in zip(_lengths(x), _lengths(value)) if x.op == "variable" else ():
            name, offset = wanted and position(term(wanted)) or (None, 0)
            if name and actual:
                values.setdefault(name, whole(term(actual) - offset))
    return values


def _lengths(x: Term) -> list[int | Term | None]:
    """Its shape and, for a family, the last value of each subscript."""
    ranges = x.args[1] if x.op == "variable" else [i.args[1:3] for i in x.args[1:]] if x.op == "template" else ()
    return [*x.shape, *(last for _, last in ranges)]


class Lemmas:
    def __init__(self, search: Search, library: Library, goals: Sequence[Fact], widely: bool = False) -> None:
        """`widely`, the facts' formulas call for lemmas too, and a bound may speak of a norm that the step has not."""
        self.search, self.kernel, self.library, self.widely = search, search.kernel, library, widely
        self.shown, self.stated = _formulas(goals), _formulas(search.kernel.facts)
        self._normal = cache(self._normal_form)
        self.inverses = Inverses(search, goals, lambda name, **given: self.use(name, given, True), self.visit)
        self._bounds = BOUNDS if any(goal.relation != "=" for goal in goals) else []
        self._has_roots = any(x.op == "sqrt" for x in (*self.shown, *self.stated))
        self._given = [(side, other) for side, other in sides(self.kernel.facts) if side not in inside(other)]
        self._equations = list(self._given)  # each to be read from left to right
        self._visited: set[Term] = set()
        self._met: dict[Term, None] = dict.fromkeys(self.shown)  # those, and all that lemmas have brought in

    def teach(self) -> None:
        self.inverses.from_facts()
        if self._bounds and not any(x.op == "variable" for x in self.shown):  # the step compares sizes
            for given in [each for x in self.stated for each in self._matches([GRAM], x)]:
                self.use("independent_columns", given)
        wanted = {label(x) for x in self.shown if x.op in FUNCTIONS}
        stated = [x for x in self.stated if label(x) in wanted and (self.widely or x.op == "inverse")]
        self.visit(*(x for x in stated if x.op in ("inverse", "function")), *self.shown)
        self._met.update(dict.fromkeys(stated))
        self._compare()
        self.search.refine()

    def _compare(self) -> None:
        """A function has equal values at equal arguments. Its values in the step, and at 1 or I, meet all others."""
        shown = [x for x in self.shown if x.op in FUNCTIONS]
        constants = [x for x in self._met if x.op in ("det", "function") and x.parts[0].op in CONSTANTS]
        for x, y in itertools.product(shown + constants, list(self._met)):
            if label(x) == label(y) and len(x.free | y.free) <= 2:
                is_likely = x in shown and y in shown and x.op not in ("sqrt", "inverse")
                is_same = self._same(x, x.parts[-1], y.parts[-1], is_likely)
                if not is_same and x.op == "det" and y in shown:
                    self._similar(x, y)

    def invertibles(self) -> None:
        """After a supposition, a determinant may be known not to be zero."""
        for x in self.shown:
            if x.op == "det":
                self.inverses.by_determinant(x.parts[0])

    def visit(self, *formulas: Term) -> None:
        """Try the lemmas that the formulas and their parts call for, parts first."""
        for x in map(usual, inside(*formulas)):
            if x not in self._visited and len(self._visited) < MOST_VISITS:
                self._visited.add(x)
                self._met[x] = None
                if x.op == "inverse":
                    self._invert(x.parts[0])
                elif x.op in FUNCTIONS:
                    self._through_equations(x)
                if x.op == "det" and (other := self.inverses.known.get(x.parts[0])):
                    self._follow("det_not_zero", {"A": x.parts[0], "B": other})
                for name, patterns in IDENTITIES:
                    any(self._follow(name, given) for given in self._matches(patterns, x))
                for name, patterns in self._bounds:
                    for given in self._matches(patterns, x):
                        self._follow(name, given, new_norms=self.widely and len(patterns) == 1)

    def _invert(self, x: Term) -> None:
        """A new definite form slows a search, so at first only one that the facts speak of is inverted."""
        is_stated = any(fact.relation == "≻" and fact.left == x for fact in self.kernel.facts)
        if self.inverses.find(x) and self._bounds and (is_stated or self.widely):
            self.use("definite_inverse", {"A": x})

    def _matches(self, patterns: Sequence[Term], x: Term) -> Iterator[dict[str, Term]]:
        """The first pattern must match x. A second must match another formula, and both must be the step's own."""
        found: Iterable[Bindings] = matches(patterns[0], x, {}) if x.op == plain(patterns[0]).op else ()
        for second in patterns[1:]:
            others = [y for y in self.shown if y.op == second.op and y != x] if x in self.shown else []
            found = [more for each in found for y in others for more in matches(second, y, each)]
        for each in itertools.islice(found, MOST_MATCHES):
            yield {name.args[0]: value for name, value in each.items() if isinstance(value, Term)}

    def _follow(self, name: str, given: Mapping[str, Term], new_norms: int = 2) -> bool:
        """Use a lemma, unless it brings in too many norms, and go on to what it says of the pieces that matched.

        Going on to every formula that it brings in would never end: exp(a) brings in exp(−a).
        """
        if not (theorem := self.library(name)):
            return False
        premises, conclusions = theorem.instance(fitted(theorem, given))
        brought = inside(*(x for fact in conclusions for x in fact.terms))
        if len(self._norms(brought) - self._norms(self._met)) > new_norms:
            return False
        self.visit(*(x for x in _formulas(premises) if x.op == "inverse"))
        if not self.use(name, given):
            return False
        self._equations += [(fact.left, fact.right) for fact in conclusions if fact.relation == "="]
        self._met.update(dict.fromkeys(brought))
        pieces = [y for x in given.values() for y in (x, norm2(x))]
        self.visit(*(x for x in brought if x.op in FUNCTIONS and x.parts[-1] in pieces))
        return True

    def _norms(self, formulas: Iterable[Term]) -> set[object]:
        return {self._normal(x) for x in formulas if x.op == "norm2"}

    def _normal_form(self, x: Term) -> object:
        return x.shape, *map(frozen, self.kernel.meaning.differences(equal(x, 0)))

    def _through_equations(self, x: Term) -> None:
        """Apply x's function to both sides of the equations that speak of its argument."""
        argument, is_shown = x.parts[-1], x in self.shown
        for side, other in [] if argument.op in CONSTANTS else list(self._equations):
            if side.shape == argument.shape:
                is_near = is_shown and (side, other) in self._given and _resembles(side, other, argument)
                if (is_near or self._normal(side) == self._normal(argument)) and self._same(x, side, other):
                    self._equations += [(_applied(x, side), _applied(x, other))] * is_shown
                    self.visit(_applied(x, side), _applied(x, other))

    def _similar(self, x: Term, y: Term) -> None:
        """Two determinants, such as det(A − λ I) and det(B − λ I), may be those of similar matrices."""
        (a,), (b,) = x.parts, y.parts
        for p, q in list(self.inverses.known.items()) if plain(a).op in ("add", "sub") else ():
            if p.shape == a.shape == b.shape and a != b:
                self.use("det_similar", {"A": a, "B": b, "P": p, "Q": q}, self.widely)

    def _same(self, x: Term, a: Term, b: Term, thoroughly: bool = True) -> bool:
        """Learn f(a) = f(b) for x's function f, if a = b and the algebra does not see it."""
        if a.shape != b.shape or self._normal(a) == self._normal(b):
            return False
        variable = family("x", *a.shape, serial=next(serials))
        theorem = congruence(variable, _applied(x, variable))
        return self._apply(theorem, dict(zip(theorem.parameters, (a, b))), thoroughly)

    def use(self, name: str, given: Mapping[str, Term], thoroughly: bool = False) -> bool:
        theorem = self.library(name)
        return theorem is not None and self._apply(theorem, fitted(theorem, given), thoroughly)

    def _apply(self, theorem: Theorem, values: Mapping[Term, Term], thoroughly: bool) -> bool:
        """Learn the conclusions, if the premises can be shown. Most are false, so an equation gets little time."""

        def prove(p: Poly, signs: Signs) -> Known | None:
            if signs == ZERO and not thoroughly:
                return self.search.equations.zero(p, 10, [False] * self.widely)
            self.search.notice(p, 0 not in signs)
            return self.search.prove(p, signs, 0)

        found = self.kernel.apply(theorem, values, prove)
        for known in found or ():
            if self._has_roots or not self.search.of_kind(known.poly, "sqrt"):
                self.search.learn(known)
                self.search.notice(known.poly)
        return found is not None


def _formulas(facts: Iterable[Fact]) -> list[Term]:
    """All that the facts contain, as the patterns spell it. Σᵢ (aᵢ b) contains Σᵢ aᵢ, since b may stand outside."""
    found = inside(*(x for fact in facts for x in fact.terms))
    products = [(*x.parts[0].parts, x.parts[1]) for x in found if x.op == "total" and x.parts[0].op == "mul"]
    return list(dict.fromkeys(map(usual, found + [total(a, i) for a, b, i in products if i not in b.free])))


def _applied(x: Term, argument: Term) -> Term:
    """The function that x applies, at another argument."""
    return 1 / argument if x.op == "div" else Term(x.op, *x.args[:-1], argument, shape=x.shape)


def _resembles(side: Term, other: Term, argument: Term) -> bool:
    """Whether a side of an equation contains a matrix, or is written like a number but for its subscripts."""
    if argument.shape != SCALAR:
        return argument in inside(side) and other.op != "identity"  # which `Inverses` has dealt with
    a, b = ([y if y.op == "variable" else y.op for y in inside(x) if not position(y)] for x in (side, argument))
    return a == b
