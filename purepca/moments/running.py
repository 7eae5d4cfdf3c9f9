"""The sums of sums.py, Σ w y yᵀ for y = (1, x), in a form that takes one row x at a time and may forget.

Each row of the lower triangle is packed into one integer, so that an update is d multiplications and leaves few objects
on a board's heap. To forget at the rate f, each row gets 1 / f times the weight of the one before, and the old sums
need not be touched. When the weights have grown long, all sums lose their last bits. That is done about the mean, so
an offset does not magnify it.

Source: West, Updating mean and variance estimates, Comm. ACM 22 (1979); the packing is Kronecker's substitution.

>>> running = with_row(with_row(no_rows(1, 1.0, False), [1], 1.0), [3], 1.0)
>>> list(triangle(running))
[[2], [4, 10]]
"""

import math
from collections.abc import Iterator
from typing import NamedTuple, Optional

from ..linalg.primitives import MAX_EXPONENT, PRECISION, bit_length
from ..linalg.shapes import Vector
from ..linalg.verified.integers import times_power, to_integer

_LEAST_WEIGHT = 1 << 2 * PRECISION  # beside which what fading loses is less than ε² of a variance
_WHOLE_FLOATS = 1 << PRECISION  # up to here, a float holds every integer
_FADED_BITS = 16
_CELL_BITS = PRECISION + 8  # below its column's root mean square. Without a limit, one tiny cell would fill the heap


class Running(NamedTuple):
    rows: int
    next_weight: int
    squared_weights: int
    bound: int  # on every sum's size
    slot: int  # the bits that each sum takes up
    packed: list[int]  # the first is Σ w
    places: list[int]  # how many binary places each column has after the point
    ends: Optional[list[list[int]]]  # each column's least and greatest cell, if they are wanted


def no_rows(width: int, forget: float, with_ends: bool) -> Running:
    weight = 1 if forget == 1 else _LEAST_WEIGHT
    return Running(0, weight, 0, 0, 1, [0] * (width + 1), [0] * width, [] if with_ends else None)


def _pack(row: list[int], slot: int) -> int:
    """The entries side by side, `slot` bits apart. Each must be less than 2 ** (slot - 1) in size."""
    number = 0
    for entry in reversed(row):
        number = (number << slot) + entry
    return number


def triangle(running: Running) -> Iterator[list[int]]:
    """The rows of the lower triangle."""
    slot, bias = running.slot, 0
    half, mask = 1 << slot - 1, (1 << slot) - 1
    for i, number in enumerate(running.packed):
        bias = (bias << slot) + half  # makes every slot positive, so that none borrows from the next
        number += bias
        yield [(number >> start & mask) - half for start in range(0, i * slot + 1, slot)]


def totals_and_squares(running: Running) -> tuple[list[int], list[int]]:
    """Each column's Σ w x and Σ w x²: the first and the last slot of its row."""
    slot, packed = running.slot, running.packed[1:]
    half, mask = 1 << slot - 1, (1 << slot) - 1
    totals = [(number + half & mask) - half for number in packed]
    return totals, [_shortened(number, (j + 1) * slot) for j, number in enumerate(packed)]


def _shortened(n: int, bits: int = _FADED_BITS) -> int:
    return (n >> bits - 1) + 1 >> 1  # to the nearest, so that what is forgotten comes to 0


def _faded(running: Running) -> Running:
    """The same for weights that are _FADED_BITS shorter."""
    weight, totals = running.packed[0], totals_and_squares(running)[0]
    centres = [0] + [(s + weight // 2) // weight for s in totals]
    old = [weight] + totals
    about = [s - weight * c for s, c in zip(old, centres)]  # Σ w (y - c)
    new = [_shortened(s) + _shortened(weight) * c for s, c in zip(about, centres)]
    rows = (
        [_shortened(t - a * s - b * gap) + a * r + b * _shortened(gap) for t, b, s, r in zip(row, centres, old, new)]
        for row, a, gap in zip(triangle(running), centres, about)
    )
    count, next_weight, squared_weights, bound, slot, _, places, ends = running
    next_weight, squared_weights = _shortened(next_weight), _shortened(squared_weights, 2 * _FADED_BITS)
    packed = [_pack(row, slot) for row in rows]
    return Running(count, next_weight, squared_weights, 2 * _shortened(bound), slot, packed, places, ends)


def _cells(running: Running, row: Vector) -> tuple[list[int], list[int]]:
    """The row in integers, and the places that it needs."""
    places = running.places
    if max(map(abs, row)) < _WHOLE_FLOATS and max(places) < MAX_EXPONENT - PRECISION:  # the usual case, in C's loops
        scaled = list(map(math.ldexp, row, places))
        cells = list(map(int, scaled))
        if cells == scaled:
            return cells, places
    scaled = [x << bits if type(x) is int else times_power(x, bits) for x, bits in zip(row, places)]
    for j, cell in enumerate(scaled):
        if cell % 1:
            old, finer = places[j], PRECISION - math.frexp(row[j])[1]
            mean_square = running.rows and (running.packed[j + 1] >> (j + 1) * running.slot) // running.packed[0]
            if mean_square > 0:
                finer = min(finer, old + _CELL_BITS - bit_length(mean_square) // 2)
            places = places[:j] + [max(old, finer)] + places[j + 1 :]
            scaled[j] = to_integer(row[j], places[j])
    return list(map(int, scaled)), places


def with_row(running: Running, row: Vector, forget: float) -> Running:
    """The sums with one more row, of finite floats and ints. The old ones stay as they were."""
    if running.next_weight >= _LEAST_WEIGHT << _FADED_BITS:
        running = _faded(running)
    rows, weight, squared_weights, bound, slot, packed, old_places, ends = running
    cells, places = _cells(running, row)
    growth = weight * max(1, max(cells), -min(cells)) ** 2
    if places != old_places or bound + growth >> slot - 1:
        up = [0] + [new - old for old, new in zip(old_places, places)]
        squares = [packed[0]] + totals_and_squares(running)[1]
        bound = max(square + 1 << 2 * a for square, a in zip(squares, up))  # by Cauchy and Schwarz
        slot = bit_length(bound + growth) + 4
        packed = [_pack([t << a + b for t, b in zip(line, up)], slot) for line, a in zip(triangle(running), up)]
        ends = ends and [[x << a for x, a in zip(end, up[1:])] for end in ends]
    if ends is not None:
        ends = [list(map(pick, end, cells)) for pick, end in zip((min, max), ends or (cells, cells))]
    added, y, offset = [packed[0] + weight], 1, 0
    for x, number in zip(cells, packed[1:]):
        offset += slot
        y += x << offset
        added.append(number + weight * x * y)
    following = weight if forget == 1 else (weight << 64) // to_integer(forget, 64)
    return Running(rows + 1, following, squared_weights + weight * weight, bound + growth, slot, added, places, ends)
