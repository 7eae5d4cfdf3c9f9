"""The lesson as text, 80 columns wide."""

import textwrap
from functools import partial
from itertools import zip_longest
from typing import Any, Callable

from ..model.pca import PCA
from ..model.summary import aligned
from .parts import WIDTH, Formula, Grid, Part
from .stages import stages
from .study import Study

_PLAIN = {
    **dict(zip("₁₂ₖ×·−─█", ["_1", "_2", "_k", *"*.--#"])),
    **{"x̄": "mean", "²": "^2", "ᵀ": "'", "≈": "~", "←": "<-", "‖": "||", "…": "...", "°": ""},
    **{"λ": "lambda", "θ": "theta", "ρ": "rho", "μ": "mu", "Σ": "sum", "√": "sqrt "},
}


def _spelled(encoding: str, text: str) -> str:
    """Plain letters or escapes for what an encoding lacks. That comes before the layout, as it changes widths."""
    for symbol, letters in _PLAIN.items():
        if symbol.encode(encoding, "ignore").decode(encoding) != symbol:
            text = text.replace(symbol, letters)
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _side_by_side(grids: list[Grid], spell: Callable[[str], str]) -> str:
    blocks = [
        [spell(caption)] * bool(caption) + aligned([list(map(spell, row)) for row in cells]).split("\n")
        for caption, cells, _ in grids
    ]
    widths = [max(map(len, lines)) for lines in blocks]
    rows = ["    ".join(map(str.ljust, lines, widths)) for lines in zip_longest(*blocks, fillvalue="")]
    return "\n".join(f"   {row}".rstrip() for row in rows)


def _text(part: Part, spell: Callable[[str], str]) -> str:
    if isinstance(part, str):
        return textwrap.fill(spell(part), WIDTH, break_on_hyphens=False)
    if not isinstance(part, Formula):
        return _side_by_side(part, spell)
    lines = [*part.text.split("; "), "where " + "; ".join(map(" is ".join, part.where.items()))]
    lines += ["Proofs: " + " ".join(part.proofs)] * bool(part.proofs)
    return "\n".join(textwrap.fill(spell(x), WIDTH, initial_indent=" " * 7, subsequent_indent=" " * 9) for x in lines)


def lesson(model: PCA, rows: Any, sample_weight: Any = None, *, names: Any = None, encoding: str = "utf-8") -> str:
    """How PCA gets from these rows to this fit, with the steps of the model's solver (Jacobi's, for "auto").

    `rows` and `sample_weight` are what the model was fitted on. Symbols that `encoding` lacks become plain letters.
    """
    spell = partial(_spelled, encoding)
    blocks = ["PCA, step by step. To see a proof that is named below: purepca prove NAME"]
    for i, (title, parts) in enumerate(stages(Study(model, rows, sample_weight, names=names)).values()):
        blocks += [spell(f"{i + 1}. {title} ".ljust(WIDTH, "─")), *(_text(part, spell) for part in parts)]
    return "\n\n".join(blocks)
