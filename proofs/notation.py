"""Writing formulas down, as plain text and as LaTeX, with the brackets that keep their meaning."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import sympy

from .checker.examples import Example
from .checker.facts import Fact
from .checker.terms import SCALAR, Term

# How tightly a formula holds together. One that is looser than its place allows gets brackets.
SUM, TOTAL, QUOTIENT, PRODUCT, POWER, ATOM = range(6)
_SUBSCRIPTS = str.maketrans("0123456789ij", "₀₁₂₃₄₅₆₇₈₉ᵢⱼ")


class Text:
    forms = {
        "brackets": "({})",
        "add": "{} + {}",
        "sub": "{} − {}",
        "neg": "−{}",
        "mul": "{} {}",
        "times": "{} · {}",
        "transpose": "{}ᵀ",
        "trace": "tr({})",
        "norm": "‖{}‖",
        "abs": "|{}|",
        "entry": "{}[{}]",
        "function": "{}({})",
    }

    def term(self, x: Term, place: int = SUM) -> str:
        text, strength = self._written(x)
        return text if strength >= place else self.forms["brackets"].format(text)

    def fact(self, fact: Fact) -> str:
        return f"{self.term(fact.left)} {self.relation(fact.relation)} {self.term(fact.right)}"

    def assignments(self, example: Example) -> list[str]:
        lines = []
        for x, matrices in example.values.items():
            shown = [self._value(x, [[self.exact(entry) for entry in row] for row in m.tolist()]) for m in matrices]
            lines.append(f"{self.term(x)} = {self.listed(shown) if x.free else shown[0]}")
        return lines

    def _value(self, x: Term, rows: list[list[str]]) -> str:
        return rows[0][0] if x.shape == SCALAR else self.table(rows)

    def _written(self, x: Term) -> tuple[str, int]:
        op, args, forms = x.op, x.args, self.forms
        if op in ("size", "variable", "named"):
            return self.name(args[0]), ATOM
        if op == "number":
            if args[0] < 0:
                return forms["neg"].format(self.term(Term(op, -args[0]))), SUM
            top, bottom = Term(op, args[0].numerator), Term(op, args[0].denominator)
            return (str(args[0]), ATOM) if args[0].denominator == 1 else self.quotient(top, bottom)
        if op in ("add", "sub"):
            return forms[op].format(self.term(args[0]), self.term(args[1], TOTAL)), SUM
        if op == "neg":
            return forms[op].format(self.term(args[0], TOTAL)), SUM
        if op == "mul":
            return self._product(*args)
        if op == "div":
            return self.quotient(*args)
        if op == "pow":
            return self.power(self.term(args[0], ATOM), args[1]), POWER
        if op == "transpose":
            return forms[op].format(self.term(args[0], ATOM)), POWER
        if op == "norm2":
            return self.power(forms["norm"].format(self.term(args[0])), 2), POWER
        if op == "sqrt":
            if args[0].op == "norm2":
                return forms["norm"].format(self.term(args[0].args[0])), ATOM
            return self.root(args[0]), POWER
        if op == "total":
            return forms["mul"].format(self.sigma(args[1].name), self.term(args[0], TOTAL)), TOTAL
        if op == "entry":
            position = ",".join(str(at + 1) for at in args[1 : 2 if args[0].shape[1] == 1 else 3])
            return forms[op].format(self.term(args[0], ATOM), position), POWER
        if op == "function":
            return forms[op].format(args[0], ", ".join(map(self.term, x.parts))), ATOM
        if op == "table":
            width = x.fixed[1]
            return self.table([list(map(self.term, args[at : at + width])) for at in range(0, len(args), width)]), ATOM
        if op in ("identity", "axis"):
            return "I" if op == "identity" else self.name(f"e_{args[0] + 1}"), ATOM
        return forms[op].format(self.term(args[0])), ATOM

    def _product(self, left: Term, right: Term) -> tuple[str, int]:
        """A dot product among other factors keeps its brackets, as in (uᵀx) u. A sum may end a product without."""
        first = self.term(left, ATOM if _is_dot_product(left) else PRODUCT)
        if right.op == "total" and left.shape == SCALAR:
            return self.forms["mul"].format(first, self.term(right)), TOTAL
        second = self.term(right, ATOM if _is_dot_product(right) else PRODUCT)
        return self.juxtaposed(first, second), PRODUCT

    def juxtaposed(self, first: str, second: str) -> str:
        if second[0].isdigit() or second.startswith(r"\frac"):
            return self.forms["times"].format(first, second)
        return first + second if first.endswith("ᵀ") and second[0] != "Σ" else self.forms["mul"].format(first, second)

    def name(self, name: str) -> str:
        return re.sub("_([0-9]+|i|j)$", lambda found: found[1].translate(_SUBSCRIPTS), name)

    def sigma(self, subscript: str) -> str:
        return self.name(f"Σ_{subscript}")

    def relation(self, relation: str) -> str:
        return relation

    def power(self, base: str, exponent: int) -> str:
        return base + "".join("⁰¹²³⁴⁵⁶⁷⁸⁹"[int(digit)] for digit in str(exponent))

    def quotient(self, top: Term, bottom: Term) -> tuple[str, int]:
        slash = "/" if top.op == bottom.op == "number" else " / "
        return self.term(top, PRODUCT) + slash + self.term(bottom, POWER), QUOTIENT

    def root(self, x: Term) -> str:
        return "√" + self.term(x, ATOM)

    def table(self, rows: Sequence[Sequence[str]]) -> str:
        return "[" + "; ".join(", ".join(row) for row in rows) + "]"

    def listed(self, values: Sequence[str]) -> str:
        return self.forms["brackets"].format(", ".join(values))

    def exact(self, value: Any) -> str:
        return str(value).replace("-", "−")


class Latex(Text):
    """Only commands that GitHub renders, and no < or >, which it takes for HTML."""

    forms = {
        "brackets": r"\left({}\right)",
        "add": "{} + {}",
        "sub": "{} - {}",
        "neg": "-{}",
        "mul": "{} {}",
        "times": r"{} \cdot {}",
        "transpose": r"{}^\top",
        "trace": r"\mathrm{{tr}}\left({}\right)",
        "norm": r"\left\lVert {} \right\rVert",
        "abs": r"\left\lvert {} \right\rvert",
        "entry": "{{{}}}_{{{}}}",
        "function": r"\mathrm{{{}}}\left({}\right)",
    }

    def name(self, name: str) -> str:
        stem, _, subscript = name.partition("_")
        return self._letters(stem) + (f"_{{{self._letters(subscript)}}}" if subscript else "")

    def _letters(self, text: str) -> str:
        if re.fullmatch("[a-z]{3,}", text):
            return rf"\mathrm{{{text}}}"
        text = unicodedata.normalize("NFD", text)
        for accent, command in ("\u0304", "bar"), ("\u0302", "hat"), ("\u0303", "tilde"):
            text = re.sub(f"(.){accent}", rf"\\{command}{{\1}}", text)
        return re.sub("[Α-ω]", _greek, text).strip()

    def sigma(self, subscript: str) -> str:
        return rf"\sum_{{{self.name(subscript)}}}"

    def relation(self, relation: str) -> str:
        return {"=": "=", "<": r"\lt", "≤": r"\le", ">": r"\gt", "≥": r"\ge", "≠": r"\ne"}[relation]

    def power(self, base: str, exponent: int) -> str:
        return f"{base}^{{{exponent}}}"

    def quotient(self, top: Term, bottom: Term) -> tuple[str, int]:
        return rf"\frac{{{self.term(top)}}}{{{self.term(bottom)}}}", PRODUCT

    def root(self, x: Term) -> str:
        return rf"\sqrt{{{self.term(x)}}}"

    def table(self, rows: Sequence[Sequence[str]]) -> str:
        return r"\begin{bmatrix} " + r" \\ ".join(" & ".join(row) for row in rows) + r" \end{bmatrix}"

    def exact(self, value: Any) -> str:
        return str(value if value.is_Rational else sympy.latex(value))


def _is_dot_product(x: Term) -> bool:
    return x.op == "mul" and x.shape == SCALAR and x.parts[0].shape != SCALAR


def _greek(letter: re.Match[str]) -> str:
    *_, case, _, name = unicodedata.name(letter[0]).lower().replace("lamda", "lambda").split()
    return "\\" + (name.title() if case == "capital" else name) + " "


TEXT, LATEX = Text(), Latex()
