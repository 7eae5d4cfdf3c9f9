"""Formulas and proofs as MathML, which browsers draw with no script and no download."""

import re
from html import escape
from itertools import zip_longest

from latex2mathml.converter import convert

from ..explain.document import Formula
from ..proofs.book import entries, names, section

_TEX = {"ᵀ": "^T", "²": "^2", "₁": "_1", "₂": "_2", "ₖ": "_k", "−": "-", "‖": r"\|", "…": r"\cdots "}
_TEX.update({"Σ": r"\sum ", "←": r"\leftarrow ", "≈": r"\approx "})


def _mathml(tex: str, display: str = "inline") -> str:
    tex = tex.replace(r"\begin{aligned}", r"\begin{array}{rlll}").replace(r"\end{aligned}", r"\end{array}")
    return convert(tex, display=display)


def _tex(equation: str) -> str:
    r"""The terminal's notation in TeX. All that a side of an equation has before " / " is a numerator.

    >>> _tex("s² = (x − x̄) / c_pq")
    's^2 = \\frac{x - \\bar{x}}{c_{pq}}'
    """
    sides = re.split("( [=←≈] )", equation)
    for i, side in enumerate(sides):
        if " / " in side:
            top, bottom = (re.sub(r"^\(([^()]*)\)$", r"\1", half) for half in side.split(" / "))
            sides[i] = rf"\frac{{{top}}}{{{bottom}}}"
    tex = re.sub(r"\b(tan|cos|sin|max|min|diag|share)\b", r"\\operatorname{\1}", "".join(sides))
    return (
        re.sub(r"_(\w+)", r"_{\1}", tex).replace("x̄", r"\bar{x}").replace("⁻¹", "^{-1}").translate(str.maketrans(_TEX))
    )


def _proof_html(name: str) -> str:
    """A section of the book, whose Markdown has paragraphs, code and mathematics, and within it those that it cites."""
    pieces, html = re.split(r"(\$\$?)(.+?)\1", section(name), flags=re.DOTALL), ""
    for text, dollars, tex in zip_longest(pieces[::3], pieces[1::3], pieces[2::3]):
        html += re.sub(r"`(.+?)`", r"<code>\1</code>", escape(text)).replace("\n\n", "<p>")
        html += _mathml(tex, "block" if dollars == "$$" else "inline") if tex else ""
    earlier = names()[: names().index(name)]
    lemmas = "".join(_proof_html(lemma) for lemma in earlier if f"`{lemma}`" in section(name))
    summary = f"{'Axiom' if entries()[name].text.startswith('## Axiom') else 'Proof'}: <code>{name}</code>"
    return f'<details><summary>{summary}</summary><div class="scroll"><p>{html}</div>{lemmas}</details>'


def formula_html(formula: Formula) -> str:
    equations = "".join(_mathml(_tex(equation), "block") for equation in formula.text.split("; "))
    where = "; ".join(f"{_mathml(_tex(symbol))} is {escape(meaning)}" for symbol, meaning in formula.where.items())
    proofs = "".join(map(_proof_html, formula.proofs))
    return f'<div class="formula"><div class="equations">{equations}</div><p>where {where}.</p>{proofs}</div>'
