"""Expressions, by recursive descent. What could mean two things with different values is refused, with the cure.

sum      [±] term (± term)*
term     run ((· | / | ⊙) run)*
run      factor+
factor   primary (^ group | _ group | ')*
primary  a number, a name, brackets, bars, or a command with its arguments
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Callable

from ..kernel import build, terms
from ..kernel.calculus import derivative
from ..kernel.terms import ONE, SCALAR, Term, fresh, substituted, term
from . import dots, operations
from .names import OPEN, Function, Names, Scope
from .operations import constant, is_vector, product, vector
from .ranges import Ranges
from .symbols import indexed, symbol
from .tokens import FUNCTIONS, Cursor, Formula, Token, is_letter, on_line, split, texts

_OPERATORS = ("\\sum", "\\prod", "\\nabla", *FUNCTIONS)
_BRACKETS = {"(": ")", "[": "]", "\\{": "\\}", "{": "}"}
_MATRICES = ("pmatrix", "bmatrix", "vmatrix", "matrix", "smallmatrix", "array")


class Reader(Scope):
    """Reads the expressions of one statement."""

    def read(self, tokens: Sequence[Token]) -> Term:
        if not tokens:
            raise ValueError("cannot read a formula with a part left empty")
        parser = _FormulaParser(self, tokens)
        return parser.finished(parser.sum())


class _FormulaParser(Cursor):
    def __init__(self, scope: Scope, tokens: Sequence[Token]) -> None:
        super().__init__(tokens)
        self.scope = scope
        self.names: Names = scope.names
        self.closing = [""]  # the bars and brackets that are open
        self.summed: dict[int, set[str]] = {}  # the subscripts of the sums that end at each place

    def finished(self, x: Term) -> Term:
        if self.peek():
            raise self.surprise()
        return x

    def sum(self) -> Term:
        parts = [(self.accept("+", "-") or "+", self.term())]
        summed = set[str]()
        while sign := self.accept("+", "-"):
            summed |= self.summed.get(self.at - 1, set())
            if not self.accept("…"):
                parts.append((sign, x := self.term()))
                if any(i.args[0] in summed for i in x.free):
                    raise ValueError(f"it is not clear whether {x} is inside the sum before it: add brackets")
                continue
            self.expect(sign)
            alike = [x for _, x in itertools.takewhile(lambda part: part[0] == sign, reversed(parts))]
            if not alike:
                raise ValueError("the terms around the dots must have one sign")
            run = dots.run(alike[::-1], self.term())
            parts[-run.written :] = [(sign, build.total(run.body, run.subscript))]
        (sign, first), *rest = parts
        return reduce(lambda x, part: operations.plus(x, *part), rest, first if sign == "+" else -first)

    def term(self) -> Term:
        factors = self.run()
        while sign := self.accept("·", "×", "*", "/", "⊙"):
            left = product(factors)
            right = [] if sign == "/" else [term(-1)] * bool(self.accept("-")) + self.run()
            if sign == "/":
                factors = self._quotient(left)
            elif sign == "⊙":
                factors = [operations.entrywise(left, product(right))]
            elif sign == "·" and is_vector(left) and left.shape[1] == 1 and product(right).shape == left.shape:
                factors = [operations.inner(left, product(right))]
            else:
                factors += right
        return product(factors)

    def _quotient(self, top: Term) -> list[Term]:
        """In a/b c, the c is below the line only if b alone is no number."""
        below = [self.factor()]
        while product(below).shape != SCALAR and self._sees_factor():
            below.append(self.factor())
        if not self._sees_factor():
            return [top / product(below)]
        is_clear = self.peek() == "\\sum" or top.op == below[0].op == "number" and self.rest[0].spaced
        rest = self.run()
        if not is_clear and product(rest).shape == SCALAR:
            raise ValueError(rf"it is not clear whether {product(rest)} is below the line: use \frac or brackets")
        return [top / product(below), *rest]

    def _sees_factor(self) -> bool:
        closes = self.closing[-1] in (self.peek(), self.peek() + self.peek(1))
        return not closes and _rule_for(self.peek()) is not None

    def run(self, stops: Sequence[str] = ()) -> list[Term]:
        factors = [self.factor()]
        while self._sees_factor() and self.peek() not in stops or self.peek() == "…" and _rule_for(self.peek(1)):
            if self.accept("…"):
                run = dots.run(factors, self.factor())
                factors[-run.written :] = [operations.product_over(run.body, run.subscript)]
                continue
            if self.peek()[0].isdigit() and factors[-1].op == "number":
                raise self.surprise(r"just after another number: write \cdot between them")
            factors.append(self.factor())
            if factors[-2].op == "number" and factors[-1].op == "div" and constant(factors[-1]) is not None:
                raise ValueError(rf"it is not clear whether {factors[-1]} is added to {factors[-2]}: write + or \cdot")
        return factors

    def factor(self) -> Term:
        if not (rule := _rule_for(self.peek())):
            raise self.surprise()
        with on_line(self.tokens[self.at].line):
            x = rule(self)
        while self.peek() in ("^", "_", "'") or self.peek() + self.peek(1) == "{}":
            if self.accept("{"):
                self.take()
            elif not self.accept("'"):
                x = (
                    indexed(self.scope, x, self.script("_"))
                    if self.peek() == "_"
                    else self._raised(x, self.script("^"))
                )
            elif x.shape == SCALAR and x.op in ("variable", "named", "member"):
                raise ValueError(f"{x}' is not declared")
            else:
                x = x.T
        return x

    def _raised(self, x: Term, exponent: Formula) -> Term:
        *sign, last = [text for text in texts(exponent) if text not in "{}"] or [""]
        is_number = self.scope.meaning(last) and (last == "t" or all(y.shape == SCALAR for y in terms.inside(x)))
        if last in ("T", "⊤", "t", "'") and sign in ([], ["-"]) and not is_number:
            return (build.inverse(x) if sign else x).T
        for name in filter(is_letter, texts(exponent)):
            if not self.scope.meaning(name) and name in self.names.usual:
                self.scope.subscript(name)
        return operations.power(self.names, x, self.scope.read(exponent)) if exponent else x

    def _list(self, closing: str) -> list[Term | None]:
        """Items up to a closing bracket, with None for dots."""
        self.closing.append(closing)
        items: list[Term | None] = []
        while not items or self.accept(",") or self.peek() == "…" or not items[-1] and self.peek() != closing:
            items.append(None if self.accept("…") else self.sum())
        self.expect(self.closing.pop())
        return items

    def number(self) -> Term:
        if self.peek() == "\\ones" or self.peek() + self.peek(1) == "1_":
            self.take()
            size, usual = self.script("_"), self.names.usual.get("1", (ONE, OPEN))
            return vector(1, fresh("i", self.scope.size(size) if size else usual[1]))
        value = term(Fraction(self.take()))
        if value == term(0):
            self.script("_")  # 0 takes the shape of what is beside it
        return value

    def name(self) -> Term:
        meaning, exponent = symbol(self.scope, self)
        return self._raised(self._called(meaning) if isinstance(meaning, Function) else meaning, exponent)

    def _called(self, f: Function) -> Term:
        values = self._list(")") if self.accept("(") else f.parameters
        if len(values) != len(f.parameters) or None in values:
            raise ValueError(f"this function takes {len(f.parameters)} arguments")
        pairs = ((x, y) for x, y in zip(f.parameters, values) if y and x != y)
        return substituted(f.body, {x: operations.same_shape(x, y)[1] for x, y in pairs})

    def brackets(self) -> Term:
        return operations.beside(self._list(_BRACKETS[self.take()]))

    def angles(self) -> Term:
        self.take()
        items = self._list("⟩")
        if len(items) != 2 or not items[0] or not items[1] or texts(self.script("_")) not in ([], ["F"]):
            raise ValueError(r"an inner product is read in the form \langle u, v \rangle")
        return operations.inner(items[0], items[1])

    def bars(self) -> Term:
        bar, ahead = self.take(), texts(self.rest[1:])
        if bar == "|" == self.peek() and "|" in ahead and ahead[ahead.index("|") :][:2] == ["|", "|"]:
            bar += self.take()  # || opens a norm, but for in ||a| - |b||
        self.closing.append(bar)
        x = self.sum()
        for each in self.closing.pop():
            self.expect(each)
        if bar == "|":
            return operations.bars(x)
        exponent = self.script("^")
        return self._raised(operations.norm(x, "".join(texts(self.script("_"))).strip('"')), exponent)

    def root(self) -> Term:
        self.take()
        if self.peek() == "[":
            raise ValueError("only square roots are read")
        return operations.root(self.names, self.scope.read(self.argument()))

    def matrix(self) -> Term:
        kind = self.take().partition(" ")[2]
        if kind not in _MATRICES or f"\\end {kind}" not in texts(self.rest):
            raise ValueError(f"cannot read the environment {kind}")
        inside = self.rest[: texts(self.rest).index(f"\\end {kind}")]
        self.at += len(inside) + 1
        cells = [[cell for cell in split(row, "&") if texts(cell) != ["|"]] for row in split(inside, "\\\\") if row]
        rows = [[None if texts(x) in (["…"], ["\\vdots"]) else self.scope.read(x) for x in row] for row in cells if row]
        return build.det(operations.matrix(rows)) if kind == "vmatrix" else operations.matrix(rows)

    def function(self) -> Term:
        name, exponent = self.take()[1:], self.script("^")
        if self.peek() == "_" or texts(exponent[:1]) == ["-"]:
            raise ValueError(f"{name} is not read with a subscript or a negative exponent")
        if opening := self.accept("(", "[", "\\{"):
            return self._raised(operations.applied(self.names, name, self._list(_BRACKETS[opening])), exponent)
        start, run = self.at, self.run(_OPERATORS)
        if name in ("cos", "sin", "log", "exp") and run[0].shape == SCALAR != product(run).shape:  # cos θ u
            self.at = start
            run = [self.factor() for _ in itertools.takewhile(lambda x: x.shape == SCALAR, run)]
        return self._raised(operations.applied(self.names, name, [product(run)]), exponent)

    def total(self) -> Term:
        scope, kind, saved = self.scope, self.take(), dict(self.scope.local)
        above, below = self.script("^"), self.script("_")
        ranges = Ranges(scope, below or self._unsaid_subscript(), above or self.script("^"), is_sum=True)
        body = build.where(ranges.guard, product([term(-1)] * bool(self.accept("-")) + [self.term()]))
        for i in reversed(ranges.bound.values()):
            if found := scope.ranges([i], body, ranges.guard):
                scope.provisional.remove(i)
                body, i = substituted(body, found), found[i]
            if kind == "\\prod" and ranges.guard != ONE:
                raise ValueError("a product is read only from 1 to a size")
            body = build.total(body, i) if kind == "\\sum" else operations.product_over(body, i)
        self.summed.setdefault(self.at, set()).update(ranges.bound)
        scope.local = {**{name: i for name, i in scope.local.items() if i in scope.provisional}, **saved}
        return body

    def _unsaid_subscript(self) -> Formula:
        """In Σ xᵢ yᵢ, the only subscript that there is."""
        found = {t.text: t for t in self.tokens if t.text in "ijk" and not self.names.is_size(t.text)}
        if len(found) != 1:
            raise ValueError(r"a sum needs its subscript, as in \sum_i or \sum_{i=1}^n")
        return list(found.values())

    def fraction(self) -> Term:
        self.take()
        top, bottom = self.argument(), self.argument()
        marks = texts([*top[:1], *bottom[:1]])
        is_d = marks == ["d", "d"] and len(bottom) > 1 and is_letter(bottom[1].text)
        is_d = is_d and (len(top) == 1 or not self.names.knows("d") or top[1].text in ("^", *self.names.functions))
        if marks != ["\\partial"] * 2 and not is_d:
            return self.scope.read(top) / self.scope.read(bottom)
        variables, above = split(bottom, marks[0])[:0:-1], _FormulaParser(self.scope, top[1:])
        order = "".join(texts(above.script("^"))) or "1"
        if order == "2" and len({"".join(texts(split(each, "^")[0])) for each in variables}) == 1:  # ∂x² or ∂x ∂xᵀ
            variables = [split(variables[0], "^")[0]] * 2
        if order not in ("1", "2") or len(variables) != int(order):
            raise ValueError("only first and second derivatives are read")
        return above.finished(above.derivative(variables)) if above.peek() else self.derivative(variables)

    def gradient(self) -> Term:
        self.take()
        above, variable = self.script("^"), self.script("_")
        if (order := texts(above or self.script("^"))) not in ([], ["2"]):
            raise ValueError("only first and second derivatives are read")
        return self.derivative([variable] * (1 + len(order)), is_gradient=not order)

    def derivative(self, variables: Sequence[Formula], is_gradient: bool = False) -> Term:
        """In ∇f(y), the derivative is taken first, by f's own variable, and y is then put in."""
        scope, opening = self.scope, self.peek()
        f = self.names.functions.get(opening.lstrip('"'))
        if not all(variables):
            if not f or len(f.parameters) != 1:
                raise ValueError(r"say by which variable the gradient is taken, as in \nabla_x")
            self.take()
            return self._called(f._replace(body=reduce(derivative, f.parameters * len(variables), f.body)))
        scope.local.update({x.args[0]: x for x in f.parameters if not self.names.knows(x.args[0])} if f else {})
        xs, run = [scope.read(tokens) for tokens in variables], [self.factor()]
        if opening in _BRACKETS and run[0].shape == SCALAR and self._sees_factor() and self.peek() not in _BRACKETS:
            raise ValueError(f"it is not clear whether the derivative ends after {run[0]}: add brackets, or a \\cdot")
        value = self.names.settled(product(run + (self.run() if self._sees_factor() else [])))
        if is_gradient and value.shape != SCALAR:
            raise ValueError(f"a gradient is taken of a number, and not of {terms.described(value)}")
        return reduce(lambda y, x: operations.differentiated(self.names, y, x), xs, value)


_RULES: dict[str, Callable[[_FormulaParser], Term]] = {
    **dict.fromkeys(_BRACKETS, _FormulaParser.brackets),
    **dict.fromkeys(FUNCTIONS, _FormulaParser.function),
    **dict.fromkeys(["|", "‖"], _FormulaParser.bars),
    **dict.fromkeys(["\\sum", "\\prod"], _FormulaParser.total),
    "⟨": _FormulaParser.angles,
    "\\begin": _FormulaParser.matrix,
    "\\frac": _FormulaParser.fraction,
    "\\nabla": _FormulaParser.gradient,
    "\\ones": _FormulaParser.number,
    "\\sqrt": _FormulaParser.root,
}


def _rule_for(text: str) -> Callable[[_FormulaParser], Term] | None:
    """How to read the primary that starts so."""
    if is_letter(text) or text.startswith('"'):
        return _FormulaParser.name
    return _FormulaParser.number if text[:1].isdecimal() else _RULES.get(text.partition(" ")[0])
