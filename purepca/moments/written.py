"""Cells that a float cannot hold, as they were written: fractions, decimals, and the text of a file.

>>> written_column(["0.1", "-2.25"])
Column(numerators=[10, -225], denominator=100, low=-225, high=10, rounded=False)
"""

import math
from collections.abc import Sequence
from typing import Any, Optional

from .exact import Column, column_of

_FINEST_BITS = 2400  # what a cut at 2 ** -2400 loses is below the smallest float, even after scaling
_MOST_PLACES = 40
_ZEROED = {ord(c): ord("e" if c == "E" else "0") for c in "123456789E"}


def _ratio(cell: Any) -> tuple[int, int]:
    if isinstance(cell, str) or hasattr(cell, "adjusted"):
        from decimal import Decimal

        beyond = not float(cell) and len(str(cell).lower().partition("e")[2].lstrip("+-0")) > 9  # even for a Decimal
        cell = 0 if beyond or Decimal(cell).adjusted() < -800 else Decimal(cell)  # 1e-99999999 is a very long ratio
    if hasattr(cell, "denominator"):
        return int(cell.numerator), int(cell.denominator)
    ratio: tuple[int, int] = cell.as_integer_ratio()
    return ratio


def _digits(text: str) -> str:
    return text.lower().partition("e")[0].replace(".", "").strip("+- 0")


def _are_printed_floats(texts: Sequence[str]) -> bool:
    """Whether some cells have more digits than anyone measures, and the first few of those are a float's own."""
    long = (text for text in texts if len(text) > 16 and not text.strip("+- ").isdigit() and len(_digits(text)) > 15)
    some = [(float(text), _digits(text)) for _, text in zip(range(32), long)]
    return bool(some) and all(digits in (_digits(repr(x)), _digits(f"{x:.{len(digits) - 1}e}")) for x, digits in some)


def _mantissa_and_places(text: str) -> tuple[str, int]:
    """
    >>> _mantissa_and_places("-1.25e-3")
    ('-125', 5)
    """
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    return whole + fraction, len(fraction) - int(exponent or 0)


def _decimal_column(texts: Sequence[str], floats: Sequence[float]) -> Optional[Column]:
    """The quick way for decimals of ordinary length and size."""
    if "".join(texts).isdigit() and sum(floats) < 1e15:  # counts, which mostly recur
        counts = list(map(math.floor, floats))
        distinct = set(counts)
        return Column(counts, 1, min(distinct), max(distinct), False)
    shape = ",".join(texts).translate(_ZEROED)
    if "_" in shape or " " in shape or not shape.isascii():
        return None
    places, point = 0, ".0"
    while point in shape and places < _MOST_PLACES:
        places, point = places + 1, point + "0"
    scientific = [_mantissa_and_places(text) for text in texts if "e" in text or "E" in text] if "e" in shape else []
    places = max([places] + [own for _, own in scientific])
    if places >= _MOST_PLACES or any(own < -_MOST_PLACES for _, own in scientific):
        return None
    low, high, power, floor = min(floats), max(floats), 10**places, math.floor
    if places < 22 and max(high, -low) * power < 1e15:  # the float is off by less than a quarter of the last place
        unit = float(power)
        numerators = [floor(x * unit + 0.5) for x in floats] if places else list(map(floor, floats))
        return Column(numerators, power, floor(low * unit + 0.5), floor(high * unit + 0.5), False)
    tens, special = [10**i for i in range(places + _MOST_PLACES + 1)], iter(scientific)
    numerators = []
    for text in texts:
        if scientific and ("e" in text or "E" in text):
            digits, own = next(special)
            numerators.append(int(digits) * tens[places - own])
        else:
            whole, _, fraction = text.partition(".")
            numerators.append(int(whole + fraction) * tens[places - len(fraction)])
    return column_of(numerators, power, _are_printed_floats(texts))


def written_column(cells: Sequence[Any], floats: Optional[Sequence[float]] = None) -> Column:
    """Texts, or real numbers. `floats` are the cells' nearest floats, if the caller has them."""
    try:
        quick = _decimal_column(cells, floats or list(map(float, cells)))
    except TypeError:  # not all are text
        quick = None
    if quick:
        return quick
    ratios = list(map(_ratio, cells))
    rounded = any(isinstance(x, float) and (x % 1 or abs(x) > 2**53) for x in cells)
    rounded = rounded or _are_printed_floats([cell for cell in cells if isinstance(cell, str)])
    common = 1
    for denominator in {q for _, q in ratios}:
        common = math.lcm(common, denominator)
        if common >> _FINEST_BITS:
            common = 1 << _FINEST_BITS
            break
    return column_of([p * common // q for p, q in ratios], common, rounded)


def exact_offsets(cells: Sequence[Any], floats: Sequence[float], origin: float) -> list[float]:
    """Each cell less the origin, rounded only after the subtraction. A missing cell stays NaN.

    >>> exact_offsets(["10000000.1", ""], [10000000.1, math.nan], 1e7)
    [0.1, nan]
    """
    present = [i for i, x in enumerate(floats) if x == x]
    offsets, (p, q) = list(floats), origin.as_integer_ratio()
    if present:
        numerators, denominator = written_column([cells[i] for i in present], [floats[i] for i in present])[:2]
        for i, numerator in zip(present, numerators):
            offsets[i] = (numerator * q - p * denominator) / (denominator * q)
    return offsets
