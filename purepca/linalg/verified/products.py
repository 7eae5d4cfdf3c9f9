"""Exact matrix products, in integers.

Python spends far longer fetching an integer than multiplying it. So several entries are set side by side in one long
integer, far enough apart that their sums cannot meet, and one multiplication does the work of them all.

Source: Kronecker substitution; Harvey, Faster polynomial multiplication via multipoint Kronecker substitution (2009).

>>> products([[1, -2], [3, 4]], [[5, 6], [-7, 8]])
[[-7, -23], [39, 11]]
"""

from collections.abc import Sequence
from typing import Optional

from ..primitives import DOT_ROUNDS_ONCE, SMALL_HEAP, bit_length, dot
from .integers import Integers, largest_bits

_PANEL_BITS = 3400  # longer integers gain no speed


class _Panel:
    """Some rows, side by side."""

    def __init__(self, length: int) -> None:
        self.packed, self.bits, self.bias = [0] * length, 0, 0
        self.slots: list[tuple[int, int, int]] = []

    def add(self, row: Sequence[int], bits: int) -> None:
        start, half = self.bits, 1 << bits
        self.packed = [packed + (x << start) for packed, x in zip(self.packed, row)] if start else list(row)
        self.slots.append((start, 2 * half - 1, half))
        self.bias += half << start  # makes every slot positive, so that none borrows from the next
        self.bits += bits + 1

    def times(self, x: Sequence[int]) -> list[int]:
        whole = dot(x, self.packed) + self.bias
        return [(whole >> start & mask) - half for start, mask, half in self.slots]


def _is_quick(bits: list[int]) -> bool:
    """Whether `math.sumprod` can keep every sum in a machine word, and there are too few rows for packing to pay."""
    return DOT_ROUNDS_ONCE and max(bits) < 63 and len(bits) < 32


def products(
    left: Sequence[Sequence[int]], right: Sequence[Sequence[int]], lower: bool = False, bits: Optional[list[int]] = None
) -> Integers:
    """The dot product of each left row with each right row; or with `lower`, only with those up to its own place.

    `bits` bounds the length of each right row's products, if the caller knows it.
    """
    length = len(right[0])
    if not bits and not SMALL_HEAP:
        reach = max(map(largest_bits, left)) + bit_length(length)
        bits = [reach + largest_bits(row) for row in right]
    if SMALL_HEAP or not bits or min(len(left), len(right)) < 4 or _is_quick(bits):
        return [[dot(x, y) for y in (right[: i + 1] if lower else right)] for i, x in enumerate(left)]
    result: Integers = [[] for _ in left]
    panel = _Panel(length)
    for j, row in enumerate(right):
        panel.add(row, bits[j])
        if lower:
            result[j] += panel.times(left[j])
        if panel.bits > _PANEL_BITS or j == len(right) - 1:
            for i in range(j + 1 if lower else 0, len(left)):
                result[i] += panel.times(left[i])
            panel = _Panel(length)
    return result
