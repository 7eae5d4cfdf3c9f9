"""Numbers, tables and symbols as text for people."""

import math

from ..linalg.primitives import SAFE

_PLAIN = {
    **{symbol: "_" + letter for symbol, letter in zip("₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ", "0123456789ijk")},
    **dict(zip("×·−─│█▉▊▋▌", "x*--|#####")),
    **dict.fromkeys("▍▎▏", ""),
    **{"x̄": "mean", "²": "^2", "ᵀ": "^T", "°": " deg", "√": "sqrt ", "‖": "||", "…": "..."},
    **{"≤": "<=", "≥": ">=", "≈": "~", "→": "->", "←": "<-"},
    **{"λ": "lambda", "θ": "theta", "ρ": "rho", "μ": "mu", "σ": "sigma", "Σ": "sum"},
}


def variance_text(deviation: float, digits: int = 5) -> str:
    """The square of a deviation, even where a float cannot hold it."""
    if not deviation or 1 / SAFE < deviation < SAFE:
        return f"{deviation * deviation:.{digits}g}"
    power = 2 * math.log(deviation, 10)
    return f"{10 ** (power % 1):.{digits}g}e{math.floor(power):+d}"


def counted(count: float, noun: str) -> str:
    number = f"{count:,}" if isinstance(count, int) else f"{count:g}"
    return f"{number} {noun}{'' if count == 1 else 's'}"


def _width(text: str) -> int:
    """Chinese, Japanese and Korean characters take two cells of a terminal."""
    return len(text) + sum("\u2e80" <= c <= "\ud7a3" or "\uff01" <= c <= "\uff60" for c in text)


def aligned(table: list[list[str]]) -> str:
    """A table as text: numbers to the right; the first column, and any without a heading, to the left.

    >>> print(aligned([["名前", "x"], ["abcde", "10"]]))
    名前    x
    abcde  10
    """
    columns = []
    for j, cells in enumerate(zip(*table)):
        width = max(map(_width, cells))
        gaps = [" " * (width - _width(cell)) for cell in cells]
        columns.append([gap + cell if j and cells[0] else cell + gap for cell, gap in zip(cells, gaps)])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns))


def spelled(encoding: str, text: str) -> str:
    """With plain letters, or else escapes, for what an encoding lacks.

    >>> spelled("ascii", "T² ≤ λ₁")
    'T^2 <= lambda_1'
    """
    for symbol, letters in _PLAIN.items():
        if symbol.encode(encoding, "ignore").decode(encoding) != symbol:
            text = text.replace(symbol, letters)
    return text.encode(encoding, "backslashreplace").decode(encoding)
