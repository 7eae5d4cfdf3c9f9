"""Writing a formula as plain text, with the brackets that keep its meaning."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

# How tightly a formula holds together. One that is looser than its place allows gets brackets.
SUM, TOTAL, QUOTIENT, PRODUCT, POWER, ATOM = range(6)
_LOWERED = str.maketrans("0123456789+−ijklmnpst", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₗₘₙₚₛₜ")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

# For each operation: its pattern, how tightly it holds, and how tightly each of its parts must.
_FORMS: dict[str, tuple[Any, ...]] = {
    "add": ("{} + {}", SUM, SUM, TOTAL),
    "sub": ("{} − {}", SUM, SUM, TOTAL),
    "neg": ("−{}", SUM, TOTAL),
    "div": ("{} / {}", QUOTIENT, PRODUCT, POWER),
    "transpose": ("{}ᵀ", POWER, ATOM),
    "inverse": ("{}⁻¹", POWER, ATOM),
    "trace": ("tr({})", ATOM, SUM),
    "det": ("det({})", ATOM, SUM),
    "norm2": ("‖{}‖²", POWER, SUM),
    "sqrt": ("√{}", POWER, ATOM),
    "abs": ("|{}|", ATOM, SUM),
    "identity": ("I", ATOM),
    "delta": ("[{} = {}]", ATOM, SUM, SUM),
    "ordered": ("[{} ≤ {}]", ATOM, SUM, SUM),
    "where": ("{} {}", PRODUCT, PRODUCT, PRODUCT),
}


def text(term: Any, place: int = SUM) -> str:
    written, strength = _written(term)
    return written if strength >= place else f"({written})"


def matrix_text(rows: Iterable[Iterable[object]]) -> str:
    return "[" + "; ".join(", ".join(map(str, row)) for row in rows).replace("-", "−") + "]"


def subscripted(name: str, subscripts: Iterable[object]) -> str:
    parts = [str(subscript).replace(" ", "") for subscript in subscripts]
    lowered = ("" if all(len(part) == 1 for part in parts) else ",").join(parts).translate(_LOWERED)
    return name + lowered if re.fullmatch("[₀-₋ᵢⱼₖ-ₜ,]*", lowered) else f"{name}[{', '.join(parts)}]"


def _written(x: Any) -> tuple[str, int]:
    op, args = x.op, x.args
    if op in ("size", "index", "variable", "named"):
        name, _, subscript = args[0].partition("_")
        return subscripted(name, [subscript]), ATOM
    if op == "number":
        return str(args[0]).replace("-", "−"), SUM if args[0] < 0 else ATOM if args[0].denominator == 1 else QUOTIENT
    if op == "mul":
        return _product(*args)
    if op == "pow":
        exponent = text(args[1], ATOM)
        return text(args[0], ATOM) + (exponent.translate(_RAISED) if exponent.isdigit() else f"^{exponent}"), POWER
    if op == "sqrt" and args[0].op == "norm2":
        return f"‖{args[0].args[0]}‖", ATOM
    if op == "total":
        name, first, last = args[1].args[:3]
        if args[1] in args[0].free and any(i.args[0] == name for i in x.free):  # an outer subscript has the letter
            primed = type(x)("index", name + "′", *args[1].args[1:])
            return _written(type(x)(op, _renamed(args[0], args[1], primed), primed, shape=x.shape))
        plain = text(first) == "1" and not args[1].args[3]  # a subscript made in Python has only one range
        sigma = subscripted("Σ", [name]) if plain else f"Σ[{name}={first}…{last}]".replace(" ", "")
        return f"{sigma} {text(args[0], TOTAL)}", TOTAL
    if op in ("member", "entry"):
        subscripts = args[1:] if op == "member" else [at for at, size in zip(args[1:], args[0].shape) if size != 1]
        return subscripted(text(args[0], ATOM), subscripts), ATOM
    if op == "grid" and args[0].op == "mul" and args[0].args[0].args == args[1:] and args[0].args[1].op == "entry":
        return f"diag({args[0].args[1].args[0]})", ATOM
    if op == "grid":
        return subscripted(f"[{args[0]}]", [i for i, size in zip(args[1:], x.shape) if size != 1]), ATOM
    if op == "table":
        return matrix_text(args[at : at + x.shape[1]] for at in range(0, len(args), x.shape[1])), ATOM
    if op == "function":
        return args[0] if args[0] == "π" else f"{args[0]}({args[1]})", ATOM
    if op == "derivative":
        return f"{subscripted('∇', [args[2]])} {text(args[1], ATOM)}", TOTAL
    if op not in _FORMS:
        return "…", ATOM
    pattern, strength, *places = _FORMS[op]
    return str(pattern).format(*map(text, args, places)), strength


def _renamed(x: Any, old: Any, new: Any) -> Any:
    if x == old or old not in getattr(x, "free", ()):
        return new if x == old else x
    return type(x)(x.op, *(_renamed(arg, old, new) for arg in x.args), shape=x.shape)


def _product(left: Any, right: Any) -> tuple[str, int]:
    """A dot product among other factors keeps its brackets, as in (uᵀx) u. A sum may end a product without."""
    first, second = (
        text(x, ATOM if x.op == "mul" and x.shape == (1, 1) != x.args[0].shape else PRODUCT) for x in (left, right)
    )
    if right.op == "total" and left.shape == (1, 1):
        return f"{first} {right}", TOTAL
    return first + (" · " if second[0].isdigit() else "" if first.endswith("ᵀ") else " ") + second, PRODUCT
