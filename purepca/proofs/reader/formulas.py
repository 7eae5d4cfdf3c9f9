"""Expressions. Where LaTeX could mean two things with different values, the reader refuses and says what to write."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from operator import add
from typing import Callable

from ..kernel import terms
from ..kernel.calculus import derivative
from ..kernel.terms import ONE, SCALAR, Term, delta, entry, fresh, grid, inside, ordered, substituted, term, whole
from .names import OPEN, Names, Range, elided, fitted, is_vector, uses
from .tokens import FUNCTIONS, Cursor, Token, group_end, is_letter, split, texts

_OPERATORS = ("\\sum", "\\prod", "\\nabla", *FUNCTIONS)
_BRACKETS = {"(": ")", "[": "]", "\\{": "\\}", "{": "}"}
_STARTS = ("\\frac", "\\sqrt", "\\ones", "⟨", "|", "‖", *_BRACKETS, *_OPERATORS)
GUARDS: dict[str, Callable[[Term, Term], Term]] = {
    "=": delta,
    "≠": lambda a, b: 1 - delta(a, b),
    "≤": ordered,
    "≥": lambda a, b: ordered(b, a),
    "<": lambda a, b: ordered(a + 1, b),
    ">": lambda a, b: ordered(b + 1, a),
}


def plus(a: Term, b: Term, sign: str = "+") -> Term:
    a, b = same_shape(a, b)
    return a + b if sign == "+" else a - b


def same_shape(a: Term, b: Term) -> tuple[Term, Term]:
    a, b = fitted(a, b, [(0, 0), (1, 1)])
    return terms.alike(terms.zero(b.shape) if a == term(0) else a, b)


def _times(a: Term, b: Term) -> Term:
    a, b = fitted(a, b, [(1, 0)])
    return a * b


def _product(factors: Sequence[Term]) -> Term:
    """From the left, but in A uᵀv the run uᵀv, which is a number, goes first."""
    result, rest = factors[0], list(factors[1:])
    while rest:
        try:
            result = _times(result, rest[0])
            del rest[0]
        except ValueError:
            end = next((k for k, x in enumerate(rest, 1) if x.shape[1] == 1 != x.shape[0]), 0)
            if rest[0].shape[0] != 1 or not end:
                raise
            rest[:end] = [_product(rest[:end])]
    return result


def _inner(a: Term, b: Term) -> Term:
    a, b = same_shape(a, b)
    return a.T * b if a.shape[1] == 1 else terms.trace(a.T * b)


class Formulas:
    """Reads one statement. A subscript that is not declared is provisional until its range is known."""

    def __init__(self, names: Names, tied: Sequence[tuple[Term, Term]] = ()) -> None:
        self.names, self.tied = names, tied
        self.local: dict[str, Term] = {}  # subscripts and parameters in force
        self.provisional: list[Term] = []
        self.source = Cursor([])
        self._bars: list[str] = []

    @contextlib.contextmanager
    def reading(self, tokens: Sequence[Token]) -> Iterator[Cursor]:
        outer = self.source, self._bars
        self.source, self._bars = Cursor(tokens), []
        yield self.source
        if self.source.peek():
            raise self.source.surprise()
        self.source, self._bars = outer

    def read(self, tokens: Sequence[Token]) -> Term:
        with self.reading(
            [t for t in tokens if t.text != "&"] if not any(t.text.startswith("\\begin") for t in tokens) else tokens
        ):
            return self._sum()

    def subscript(self, name: str) -> Term:
        self.local[name] = fresh(name, None)
        self.provisional.append(self.local[name])
        return self.local[name]

    def position(self, tokens: Sequence[Token]) -> Term:
        """A subscript or a size. A letter that means nothing yet is a new subscript."""
        for name in filter(is_letter, texts(tokens)):
            known = self.local.get(name) or self.names.meanings.get(name)
            if not known or known.op not in ("size", "index") and name in "ijkl":
                self.subscript(name)
        return whole(self.read(tokens))

    def size(self, tokens: Sequence[Token]) -> Term:
        """A letter that means nothing yet is a new size."""
        for name in filter(is_letter, texts(tokens)):
            if name not in self.local and name not in self.names.meanings:
                self.names.meanings[name] = terms.size(name, 1, next(terms.serials))
        return whole(self.read(tokens))

    def _sum(self) -> Term:
        source = self.source
        parts = [(source.accept("+", "-") or "+", self._term())]
        while sign := source.accept("+", "-"):
            if source.accept("…"):
                source.expect(sign)
                parts = self._elided_sum(parts, sign, self._term())
            else:
                parts.append((sign, self._term()))
        result = parts[0][1] if parts[0][0] == "+" else -parts[0][1]
        for sign, part in parts[1:]:
            result = plus(result, part, sign)
        return result

    def _elided_sum(self, parts: list[tuple[str, Term]], sign: str, last: Term) -> list[tuple[str, Term]]:
        if parts[-1][0] != sign:
            raise ValueError("the terms around the dots must have one sign")
        count, body, i = self.run([x for each, x in parts if each == sign], last)
        if any(each != sign for each, _ in parts[-count:]):
            raise ValueError("the terms around the dots must have one sign")
        return [*parts[:-count], (sign, terms.total(body, i))]

    def run(self, before: Sequence[Term], last: Term) -> tuple[int, Term, Term]:
        """How many of the terms before some dots belong to them, the general term, and its subscript."""
        if not before:
            raise ValueError("dots need a term before them")
        body, i = elided(before[-1], last)
        count, first = 1, i.args[1]
        while count < len(before) and before[-count - 1] == substituted(body, {i: whole(first - 1)}):
            count, first = count + 1, whole(first - 1)
        if count < len(before) and before[-count - 1] == substituted(body, {i: whole(first - 2)}):
            raise ValueError(r"the dots skip terms: write the sum with \sum")
        j = fresh("i", i.args[2], first)
        return count, substituted(body, {i: j}), j

    def _starts_factor(self, stops: Sequence[str] = ()) -> bool:
        text = self.source.peek()
        if text in stops or text in self._bars[-1:] or self._bars[-1:] == ["||"] and text == "|" == self.source.peek(1):
            return False
        return text[:1].isalnum() or text in _STARTS or text.startswith(("\\begin", '"'))

    def _run(self, stops: Sequence[str] = ()) -> list[Term]:
        """Factors that stand side by side."""
        factors = [self._factor()]
        while self._starts_factor(stops):
            if self.source.peek()[0].isdigit() and factors[-1].op == "number":
                raise self.source.surprise(r"just after another number: write \cdot between them")
            factors.append(self._factor())
            if factors[-2].op == "number" and factors[-1].op == "div" and _constant(factors[-1]) is not None:
                raise ValueError(rf"it is not clear whether {factors[-1]} is added to {factors[-2]}: write + or \cdot")
        return factors

    def _term(self) -> Term:
        source, factors = self.source, self._run()
        while sign := source.accept("·", "×", "*", "/", "⊙"):
            left = _product(factors)
            if sign == "/":
                factors = self._quotient(left)
                continue
            right = [term(-1)] * bool(source.accept("-")) + self._run()
            if (
                left.shape[1] == 1 != left.shape[0] == (other := _product(right)).shape[0]
                and other.shape[1] == 1
                and sign == "·"
            ):
                factors = [_inner(left, other)]
            elif sign == "⊙":
                a, b = same_shape(left, _product(right))
                i, j = fresh("i", a.shape[0]), fresh("j", a.shape[1])
                factors = [grid(entry(a, i, j) * entry(b, i, j), i, j)]
            else:
                factors += right
        return _product(factors)

    def _quotient(self, top: Term) -> list[Term]:
        """In a/b c, the c is below the line only if b alone is no number."""
        source, below = self.source, [self._factor()]
        while _product(below).shape != SCALAR and self._starts_factor():
            below.append(self._factor())
        if not self._starts_factor():
            return [top / _product(below)]
        clear = source.peek() == "\\sum" or top.op == below[0].op == "number" and source.tokens[source.at].spaced
        rest = self._run()
        if not clear and _product(rest).shape == SCALAR:
            raise ValueError(rf"it is not clear whether {_product(rest)} is below the line: use \frac or brackets")
        return [top / _product(below), *rest]

    def _factor(self) -> Term:
        source, x = self.source, self._primary()
        while mark := source.accept("^", "_", "'"):
            if mark == "'" and x.shape == SCALAR:
                raise ValueError(f"{x}' is not declared")
            x = (
                x.T
                if mark == "'"
                else self._raised(x, source.argument())
                if mark == "^"
                else self._entry(x, source.argument())
            )
        return x

    def _raised(self, x: Term, exponent: Sequence[Token]) -> Term:
        written = [text for text in texts(exponent) if text not in "{}"]
        if (
            (
                written[-1:] in (["T"], ["⊤"])
                or written[-1:] == ["t"]
                and not ("t" in self.local or "t" in self.names.meanings)
            )
            and written[:-1] in ([], ["-"])
            and not (x.shape == SCALAR and "T" in self.names.meanings and written[-1] == "T")
        ):
            return (terms.inverse(x) if written[:-1] else x).T
        for name in filter(is_letter, written):
            if name not in self.names.meanings and name not in self.local and name in self.names.usual:
                self.subscript(name)
        return self._power(x, self.read(exponent))

    def _power(self, x: Term, e: Term) -> Term:
        if (c := _constant(e)) is not None:
            if c.denominator > 2 or abs(c) > 1000:
                raise ValueError(f"the exponent {e} is not read: it must be a whole number or a half, up to 1000")
            if c < 0:
                return self._power(terms.inverse(self.names.root(x) if c.denominator == 2 else x), term(-c.numerator))
            if x.op == "sqrt" and x.args[0].op == "norm2" and c % 2 == 0 and c:
                return x.parts[0] if c == 2 else x.parts[0] ** int(c / 2)
            if c == 2 and x.op == "named" and x.args[1].op == "sqrt" and x.args[1].args[0].op == "norm2":
                return x.parts[0].parts[0]
            base = self.names.root(x) if c.denominator == 2 else x
            return base if c.numerator == 1 else base**c.numerator
        if terms.position(e):
            return x ** whole(e)
        if e.op == "neg":
            return self._power(terms.inverse(x), e.args[0])
        if e.op in ("add", "sub"):
            return self._power(x, e.args[0]) * self._power(x, e.args[1] if e.op == "add" else -e.args[1])
        if e.op == "mul" and all(terms.position(part) or part.op == "neg" for part in e.args):
            a, b = sorted(e.args, key=lambda part: _constant(part) is not None)
            return self._power(self._power(x, a), b)
        if e.op == "div" and e.args[1] == term(2):
            return self._power(terms.sqrt(x), e.args[0])
        raise ValueError(f"the exponent {e} is not read: it must be made of whole numbers")

    def _subscripts(self, tokens: Sequence[Token]) -> list[Sequence[Token]]:
        """A_{ij} and A_{12} have two subscripts, and x_{i+1} has one."""
        if len(parts := split(tokens, ",")) > 1 or not all(text[0].isalnum() for text in texts(tokens)):
            return list(parts)
        return [[t._replace(text=text)] for t in tokens for text in (t.text if t.text.isdigit() else [t.text])]

    def _entry(self, x: Term, tokens: Sequence[Token], parts: Sequence[Sequence[Token]] | None = None) -> Term:
        parts = [tokens] if parts is None and is_vector(x) and len(tokens) == 1 else parts or self._subscripts(tokens)
        if len(parts) == 2 and x.shape != SCALAR:
            at = [
                fresh("i", n) if texts(part) in ([":"], ["·"], ["*"]) else self.position(part)
                for part, n in zip(parts, x.shape)
            ]
            ends = [i if texts(part) in ([":"], ["·"], ["*"]) else fresh("i", 1) for i, part in zip(at, parts)]
            return grid(entry(x, *at), *ends) if set(ends) & set(at) else entry(x, *at)
        if len(parts) == 1 and is_vector(x):
            i = self.position(parts[0])
            return entry(x, i, 1) if x.shape[1] == 1 else entry(x, 1, i)
        cure = f": write {x}_{{:,j}} for a column" if len(parts) == 1 and x.shape != SCALAR else ""
        raise ValueError(f"{x}_{''.join(texts(tokens))} is not declared, and is no entry of {terms.described(x)}{cure}")

    def _primary(self) -> Term:
        source, text = self.source, self.source.peek()
        if not (text[:1].isalnum() or text in _STARTS or text.startswith(("\\begin", '"'))):
            raise source.surprise()
        if is_letter(text) or text[0] == '"':
            return self._named()
        source.take()
        if text[0].isdigit():
            if source.peek() == "_" and text in ("0", "1"):
                source.take()
                return self._ones(source.argument()) if text == "1" else (source.argument() and term(0)) or term(0)
            return term(Fraction(text))
        if text in ("|", "‖"):
            return self._norm("||" if text == "|" and source.peek() == "|" and self._double_bars() else text)
        if text in _BRACKETS or text == "⟨":
            items = self._list(_BRACKETS.get(text, "⟩"))
            if text == "⟨" and len(items) == 2 and None not in items:
                return _inner(*filter(None, items))
            return self._beside(items, text == "(")
        if text == "\\frac":
            top, bottom = source.argument(), source.argument()
            return self._partial(top, bottom) if self._is_partial(top, bottom) else self.read(top) / self.read(bottom)
        if text == "\\sqrt":
            if source.peek() == "[":
                raise ValueError("only square roots are read")
            return self.names.root(self.read(source.argument()))
        if text == "\\ones":
            return self._ones(source.argument() if source.accept("_") else [])
        if text.startswith("\\begin"):
            return self._matrix(text.partition(" ")[2])
        return (
            self._total(text)
            if text in ("\\sum", "\\prod")
            else self._gradient()
            if text == "\\nabla"
            else self._function(text[1:])
        )

    def _double_bars(self) -> bool:
        """Whether || opens a norm, as it does unless it is as in ||a| - |b||."""
        ahead = texts(self.source.tokens[self.source.at + 1 :])
        return "|" in ahead and ahead[ahead.index("|") :][:2] == ["|", "|"] and bool(self.source.take())

    def _ones(self, size: Sequence[Token]) -> Term:
        return grid(1, fresh("i", self.size(size) if size else OPEN), fresh("j", 1))

    def _list(self, closing: str) -> list[Term | None]:
        """Items up to a closing bracket, with None for dots."""
        source, items = self.source, list["Term | None"]()
        self._bars.append(closing)
        while (
            not items
            or source.accept(",", "&")
            or source.peek() == "…"
            or items[-1] is None
            and source.peek() != closing
        ):
            items.append(None if source.accept("…") else self._sum())
        self._bars.pop()
        source.expect(closing)
        return items

    def _beside(self, items: Sequence[Term | None], upright: bool = False) -> Term:
        """(a, b) is a column, [a, b] is a row, and [q₁, …, qₖ] has those columns."""
        given = [x for x in items if x]
        if len(items) == 1 == len(given):
            return given[0]
        if len(given) == len(items) and all(x.shape == SCALAR for x in given):
            return terms.table([given])
        if len(given) == len(items):
            j = fresh("j", len(given))
            body = reduce(add, (delta(j, k) * x for k, x in enumerate(given, 1)))
        elif (
            items[-2:-1] == [None]
            and len(given) == len(items) - 1 > 1
            and (run := self.run(given[:-1], given[-1]))[0] == len(given) - 1
        ):
            _, body, j = run
        else:
            raise ValueError(r"a list with dots is read in the form x_1, \dots, x_n")
        if body.shape[1] != 1:
            raise ValueError("matrices made of blocks are not read")
        i = fresh("i", body.shape[0])
        return grid(entry(body, i, 1), i, j)

    def _matrix(self, kind: str) -> Term:
        source = self.source
        if f"\\end {kind}" not in texts(source.tokens[source.at :]) or kind not in (
            "pmatrix",
            "bmatrix",
            "vmatrix",
            "matrix",
            "smallmatrix",
            "array",
        ):
            raise ValueError(f"cannot read the environment {kind}")
        end = texts(source.tokens).index(f"\\end {kind}", source.at)
        cells, source.at = [split(row, "&") for row in split(source.tokens[source.at : end], "\\\\") if row], end + 1
        rows = [[None if texts(cell) in (["…"], ["\\vdots"]) else self.read(cell) for cell in row] for row in cells]
        if len(rows) == 1:
            x = self._beside(rows[0])
        elif all(len(row) == 1 for row in rows):
            x = self._beside([row[0] and (row[0] if row[0].shape == SCALAR else row[0].T) for row in rows]).T
        elif all(cell and cell.shape == SCALAR for row in rows for cell in row):
            x = terms.table([list(filter(None, row)) for row in rows])
        else:
            raise ValueError("matrices made of blocks or with dots are not read")
        return terms.det(x) if kind == "vmatrix" else x

    def _norm(self, bar: str) -> Term:
        source = self.source
        self._bars.append(bar)
        x = self._sum()
        self._bars.pop()
        for each in bar:
            source.expect(each)
        if bar == "|":
            return abs(x) if x.shape == SCALAR else terms.norm(x) if is_vector(x) else terms.det(x)
        power = source.argument() if source.accept("^") else None
        kind = "".join(texts(source.argument())).strip('"') if source.accept("_") else ""
        if kind == "1" and is_vector(x):
            i = fresh("i", x.shape[x.shape[0] == 1])
            size = terms.total(abs(entry(x, i, 1) if x.shape[1] == 1 else entry(x, 1, i)), i)
        elif kind in ("F", "Fro", "fro") or kind in ("", "2") and 1 in x.shape:
            size = terms.norm(x)
        else:
            raise ValueError(rf"this norm of {x} is not read: those that are, are \|u\|, \|u\|_1 and \|A\|_F")
        return self._raised(size, power) if power else size

    def _function(self, name: str) -> Term:
        source = self.source
        power = source.argument() if source.accept("^") else None
        if source.peek() == "_" or power and texts(power)[0] == "-":
            raise ValueError(f"{name} is not read with a subscript or a negative exponent")
        if opening := source.accept("(", "[", "\\{"):
            items = self._list(_BRACKETS[opening])
        else:
            start, run = source.at, self._run(_OPERATORS)
            if name in ("cos", "sin", "log", "exp") and run[0].shape == SCALAR != _product(run).shape:  # cos θ u
                source.at = start
                run = [self._factor() for _ in itertools.takewhile(lambda x: x.shape == SCALAR, run)]
            items = [_product(run)]
        if name in ("max", "min"):
            if len(items) != 2 or not items[0] or not items[1]:
                raise ValueError(f"{name} is read only of two numbers")
            value = plus(items[0] + items[1], abs(items[0] - items[1]), "+" if name == "max" else "-") / 2
        elif name == "diag":
            x = self._beside(items)
            i = fresh("i", x.shape[0])
            value = (
                terms.diagonal(x.T if x.shape[0] == 1 else x)
                if 1 in x.shape
                else grid(entry(terms.square(x), i, i), i, fresh("j", 1))
            )
        else:
            x = self._beside(items)
            x = self.names.settled(x) if OPEN in x.shape else x
            value = {"tr": terms.trace, "det": terms.det}[name](x) if name in ("tr", "det") else terms.function(name, x)
        return self._raised(value, power) if power else value

    def _named(self) -> Term:
        source, names = self.source, self.names
        known = {**names.meanings, **self.local}
        name = source.take().lstrip('"')

        def declared(name: str) -> bool:
            return any(
                other == name or other.startswith((name + "_", name + "'", name + "*"))
                for other in (*known, *names.functions)
            )

        start = source.at
        while (mark := marked(source)) and declared(name + mark):
            name, start = name + mark, source.at
        source.at, power, below = start, list[Token](), list[Token]()
        if source.peek() == "^" and source.peek(1):
            source.take()
            power = source.argument()
            if texts(power)[:1] == ["("] and texts(power)[-1] == ")" and (name not in known or _arity(known[name])):
                power, below = [], power[1:-1]
            elif source.peek() != "_":
                source.at, power = start, []
        if not below and source.accept("_"):
            below = source.argument()
        if below and (full := spelt(name, below)) in (*known, *names.functions):
            name, below = full, []
        if name in names.functions and name not in self.local and not below:
            x = self._applied(name)
        elif name in known and (below or not _arity(known[name])):
            x = self._subscripted(known[name], below) if below else known[name]
        else:
            x = self._undeclared(name, below, known)
        if source.peek() == "^" and source.peek(1) and below and not power:
            source.take()
            power = source.argument()
        is_entry = x.op == "entry" and 1 not in x.args[0].shape and x.args[0] not in names.diagonal and name.isupper()
        if is_entry and texts(power) in (["T"], ["⊤"], ["-", "1"]):
            raise ValueError(f"it is not clear whether the entry {x} is taken first: add brackets")
        return self._raised(x, power) if power else x

    def _subscripted(self, x: Term, below: Sequence[Token]) -> Term:
        if not (count := _arity(x)):
            return self._entry(x, below)
        parts = [below] if count == 1 == len(below) and x.shape == SCALAR else self._subscripts(below)
        if len(parts) < count:
            raise ValueError(f"{x.args[0]} takes {count} subscripts")
        chosen = terms.member(x, *map(self.position, parts[:count]))
        return self._entry(chosen, below, parts[count:]) if parts[count:] else chosen

    def _undeclared(self, name: str, below: Sequence[Token] | None, known: dict[str, Term]) -> Term:
        if name == "I":
            parts = self._subscripts(below) if below else []
            if len(parts) == 2:
                return delta(*map(self.position, parts))
            return terms.identity(self.size(split(below, "×")[0]) if below else OPEN)
        if name == "δ" and below and len(parts := self._subscripts(below)) == 2:
            return delta(*map(self.position, parts))
        if name == "e" and below:
            i = fresh("i", OPEN)
            return grid(entry(terms.identity(OPEN), i, self.position(below)), i, fresh("j", 1))
        if name == "e" and self.source.accept("^"):
            return terms.function("exp", self.read(self.source.argument()))
        if name == "π" and not below:
            return terms.function(name, 0)
        if name in known and _arity(x := known[name]) == 1 and x.shape == SCALAR:  # a family of numbers is a vector
            i = fresh("i", *(x.args[1][0] if x.op == "variable" else x.args[1].args[1:3])[::-1])
            return grid(terms.member(x, i), i, fresh("j", 1))
        capital = known.get(name.upper())
        if below and capital and not _arity(capital) and 1 not in capital.shape and len(self._subscripts(below)) == 2:
            return self._entry(capital, below)
        if name in known:
            raise ValueError(f"{name} needs a subscript")
        raise ValueError(
            f"{spelt(name, below or [])} is not declared: say what it is in a sentence that starts with Let"
        )

    def _applied(self, name: str) -> Term:
        parameters, body = self.names.functions[name]
        values = self._list(")") if self.source.accept("(") else parameters
        if len(values) != len(parameters) or None in values:
            raise ValueError(f"{name} takes {len(parameters)} arguments")
        return substituted(body, {x: same_shape(x, y)[1] for x, y in zip(parameters, values) if y and x != y})

    def _gradient(self) -> Term:
        source = self.source
        twice = source.accept("^") and texts(source.argument()) == ["2"]
        variable = source.argument() if source.accept("_") else None
        twice = twice or source.accept("^") and texts(source.argument()) == ["2"]
        return self._derivative([variable] * (2 if twice else 1), True)

    def _is_partial(self, top: Sequence[Token], bottom: Sequence[Token]) -> bool:
        marks = texts([*top[:1], *bottom[:1]])
        plain_d = marks == ["d", "d"] and len(bottom) > 1 and is_letter(bottom[1].text)
        return (
            marks == ["\\partial"] * 2
            or plain_d
            and (len(top) == 1 or "d" not in self.names.meanings or top[1].text in ("^", *self.names.functions))
        )

    def _partial(self, top: Sequence[Token], bottom: Sequence[Token]) -> Term:
        variables, above = split(bottom, bottom[0].text)[1:], Cursor(top[1:])
        if above.accept("^") and texts(above.argument()) == ["2"] and len(variables) == 1:
            variables = [split(variables[0], "^")[0]] * 2
        elif len(variables) != 1 + (above.at > 0) or above.at and len(variables) != 2:
            raise ValueError("only first and second derivatives are read")
        with self.reading(above.tokens[above.at :]) if above.peek() else contextlib.nullcontext():
            return self._derivative(variables[::-1], False)

    def _derivative(self, variables: Sequence[Sequence[Token] | None], gradient: bool) -> Term:
        """In ∇f(y), the derivative is taken first, by f's own variable, and y is then put in."""
        source, name = self.source, self.source.peek()
        f = self.names.functions.get(name)
        saved = dict(self.local)
        self.local.update({x.args[0]: x for x in f.parameters if x.args[0] not in self.names.meanings} if f else {})
        xs = [self.read(tokens) if tokens else None for tokens in variables]
        if None in xs:
            if not f or len(f.parameters) != 1:
                raise ValueError(r"say by which variable the gradient is taken, as in \nabla_x")
            body = reduce(derivative, [f.parameters[0]] * len(xs), f.body)
            self.local, self.names.functions["∇"] = saved, f._replace(body=body)
            source.take()
            return self._applied("∇")
        run = [self._factor()]
        if name in _BRACKETS and run[0].shape == SCALAR and self._starts_factor() and source.peek() not in _BRACKETS:
            raise ValueError(f"it is not clear whether the derivative ends after {run[0]}: add brackets, or a \\cdot")
        value = self.names.settled(_product(run + (self._run() if self._starts_factor() else [])))
        for x in filter(None, xs):
            for y, formula in self.tied:
                if (
                    y in inside(value)
                    and y not in inside(x)
                    and any(z.op == "variable" and z in inside(formula) for z in inside(x))
                ):
                    raise ValueError(
                        f"it is not clear whether {y} varies with {x}: if it does, say Define {y} = {formula}"
                    )
            if gradient and value.shape != SCALAR and len(xs) == 1:
                raise ValueError(f"a gradient is taken of a number, and not of {terms.described(value)}")
            value = derivative(value, x)
        return value

    def _total(self, kind: str) -> Term:
        source, scripts = self.source, {}
        while mark := source.accept("_", "^"):
            scripts[mark] = source.argument()
        if "_" not in scripts:
            raise ValueError(r"a sum needs its subscript, as in \sum_i or \sum_{i=1}^n")
        saved = dict(self.local)
        bound, guard = self.ranged(scripts["_"], scripts.get("^"), True)
        body = terms.where(guard, _product([term(-1)] * bool(source.accept("-")) + [self._term()]))
        for i in reversed(bound):
            if i in self.provisional:
                self.provisional.remove(i)
                found = self.range(i, body, guard)
                body, i = substituted(body, {i: (j := fresh(i.args[0], found[1], found[0]))}), j
            if kind == "\\prod":
                if guard != ONE or i.args[1] != ONE:
                    raise ValueError("a product is read only from 1 to a size")
                body = terms.det(terms.diagonal(grid(body, i, fresh("j", 1))))
            else:
                body = terms.total(body, i)
        self.local = {**{name: i for name, i in self.local.items() if i in self.provisional}, **saved}
        return body

    def range(self, i: Term, *context: Term) -> Range:
        """From what the subscript indexes or, failing that, from a subscript that it is compared with."""
        found = uses(i, *context)
        for x in inside(*context) if not found else ():
            if x.op in ("delta", "ordered") and i in x.free:
                for j in x.free - {i}:
                    found += uses(j, *context) if j.args[2] is None else [j.args[1:3]]
        return self.names.range_of(i, found)

    def ranged(self, tokens: Sequence[Token], last: Sequence[Token] | None, summing: bool) -> tuple[list[Term], Term]:
        r"""New subscripts and a guard, from `i, j`, `i = 1`, `i = 1, \dots, n`, `i \ne j` or `1 \le i < j \le n`."""
        tokens = [
            t._replace(text={"\\\\": ",", "∈": "=", ":": ","}.get(t.text, t.text))
            for t in tokens
            if t.text not in ("\\substack", "\\{", "\\}")
        ]
        while texts(tokens[:1]) == ["{"] and group_end(tokens, 0) == len(tokens):
            tokens = tokens[1:-1]
        parts, bound, guard = [part for part in split(tokens, ",") if part], list[Term](), ONE
        waiting: list[str] = []
        while parts:
            part = parts.pop(0)
            sides, relations = split(part, *GUARDS), [text for text in texts(part) if text in GUARDS]
            if not relations:
                waiting += texts(part)
                if not all(map(is_letter, waiting)):
                    raise ValueError(f"cannot read {' '.join(texts(part))} as subscripts")
            elif relations == ["="] and (summing and last or any("…" in texts(p) for p in (part, *parts[:3]))):
                listed = [sides[1]]
                while not (summing and last) and "…" not in texts(listed[-1]):
                    listed.append(parts.pop(0) if parts else [Token("…", 0)])
                start, *after = split(listed[0], "…")
                stop = (
                    last
                    or (after or split(listed[-1], "…")[1:] or [[]])[0]
                    or (parts.pop(0) if parts and not set(GUARDS) & set(texts(parts[0])) else None)
                )
                for name in [*waiting, *texts(sides[0])]:
                    guard = self._between(
                        name, self.size(start), stop and texts(stop) != ["∞"] and self.size(stop) or None, bound, guard
                    )
                waiting = []
            else:
                guard = self._compared(waiting, sides, relations, last, summing, bound, guard)
                waiting = []
        for name in waiting:
            guard = self._between(name, ONE, self.size(last), bound, guard) if last else guard
            bound += [] if last else [self.subscript(name)]
        return bound, guard

    def _between(self, name: str, first: Term, last: Term | None, bound: list[Term], guard: Term) -> Term:
        """An end that depends on another subscript becomes a guard, over all that the subscript indexes."""
        if first.free or last and last.free:
            i = self.subscript(name) if not last or last.free else fresh(name, last)
            guard = _both(guard, ordered(first, i) * (ordered(i, last) if last else ONE))
        else:
            i = fresh(name, last, first)
        self.local[name] = i
        bound.append(i)
        return guard

    def _compared(
        self,
        waiting: list[str],
        sides: list[list[Token]],
        relations: list[str],
        last: Sequence[Token] | None,
        summing: bool,
        bound: list[Term],
        guard: Term,
    ) -> Term:
        def is_new(side: Sequence[Token], leading: bool) -> bool:
            name = side[0].text if len(side) == 1 else ""
            known = name in self.local or name in self.names.meanings
            return (
                is_letter(name)
                and name not in [i.args[0] for i in bound]
                and (not known or leading and (summing or name not in self.local))
            )

        rising = set(relations) <= {"≤", "<"} and len(sides) > 2
        if rising and all(len(side) == 1 and is_letter(side[0].text) for side in sides[1:-1]):
            first, end = self.size(sides[0]), self.size(sides[-1])
            for name in [side[0].text for side in sides[1:-1]] + waiting:
                guard = self._between(
                    name,
                    whole(first + (relations[0] == "<") * 1),
                    whole(end - (relations[-1] == "<") * 1),
                    bound,
                    guard,
                )
            sides, relations = sides[1:-1], relations[1:-1]
        else:
            for name in waiting + [
                side[0].text for k, side in enumerate(sides) if is_new(side, k == 0 and not bound and not waiting)
            ]:
                if name in [i.args[0] for i in bound]:
                    continue
                if (
                    len(relations) == 1
                    and relations[0] in "≥>"
                    and not summing
                    and texts(sides[1])[0].isdigit()
                    and name not in self.names.usual
                ):
                    return self._between(
                        name, whole(self.size(sides[1]) + (relations[0] == ">") * 1), None, bound, guard
                    )
                guard = self._between(name, ONE, self.size(last), bound, guard) if last else guard
                bound += [] if last else [self.subscript(name)]
        for relation, a, b in zip(relations, sides, sides[1:]):
            guard = _both(guard, GUARDS[relation](self.position(a), self.position(b)))
        return guard


def _both(a: Term, b: Term) -> Term:
    return b if a == ONE else a * b


def _arity(x: Term) -> int:
    return len(x.args[1]) if x.op == "variable" else len(x.args) - 1 if x.op == "template" else 0


def _constant(x: Term) -> Fraction | None:
    values = [_constant(part) for part in x.parts]
    if x.op == "number":
        return Fraction(x.args[0])
    if x.op in ("neg", "div") and values[0] is not None and values[-1]:
        return -values[0] if x.op == "neg" else values[0] / values[-1]
    return None


def marked(source: Cursor) -> str:
    """Take a prime or a star, which may be part of a name."""
    if source.accept("'"):
        return "'"
    if source.accept("^") and source.peek():
        return {"*": "*", "\\star": "*", "·": "*", "'": "'", "+": "+", "\\dagger": "†"}.get(
            "".join(texts(source.argument())), ""
        )
    return ""


def spelt(name: str, subscript: Sequence[Token]) -> str:
    return name + "_" * bool(subscript) + "".join(text.strip('"\\{}') for text in texts(subscript))
