"""The sums of sums.py, Σ w y yᵀ for y = (1, x), in a form that takes one row at a time, may forget, and does not grow.

Each column is counted on a grid: in steps of a power of two, from an origin near its mean. The step is so small beside
the column's deviation that a float could not show it, and on the grid all sums are exact. To forget at the rate f, each
row gets 1 / f times the weight of the one before, and the old sums need not be touched.

So every sum fits a slot of the same length. A row of the triangle is packed into one integer, which makes an update d
multiplications and leaves few objects on a board's heap. When the slots are full, a new grid is laid and the weights
are shortened. That happens before the total weight has grown 256 times, so no deviation can have shrunk 16 times.

Source: West, Updating mean and variance estimates, Comm. ACM 22 (1979); the packing is Kronecker's substitution.

>>> running = with_row(with_row(no_rows(1, 1.0, False), [1], 1.0), [3], 1.0)
>>> step = 2.0 ** -running.places[0]
>>> (weight,), (total, square) = triangle(running)
>>> running.origins[0] * step, weight, total * step, square * step**2
(2.0, 2, 0.0, 2.0)
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ..linalg.primitives import MAX_EXPONENT, PRECISION, bit_length
from ..linalg.shapes import Vector
from ..linalg.verified.integers import shift, to_integer
from .sums import centred

DEVIATION_BITS = PRECISION + 5  # of a deviation on a new grid. On a board, a usual cell is then a short integer
_WHOLE_FLOATS = 1 << PRECISION  # up to here, a float holds every integer
_USUAL_CELL = 1 << DEVIATION_BITS
_FINEST_PLACES = MAX_EXPONENT + DEVIATION_BITS  # with these, even the least float is many steps


class Running(NamedTuple):
    rows: int
    next_weight: int
    squared_weights: int
    slot: int  # the bits that each sum takes up
    room: int  # how much may be added to any sum
    packed: list[int]  # the first is Σ w
    places: list[int]  # a column's step is 2 ** -places
    origins: list[int]  # in steps from 0
    whole: list[int]  # whether a column has had only integers, which no rounding has touched
    ends: list[list[int]]  # each column's least and greatest cell, in steps from 0; or nothing


def no_rows(width: int, forget: float, with_ends: bool) -> Running:
    weight, ends = 1 if forget == 1 else 1 << PRECISION, [[0] * width] * 2 * with_ends
    return Running(0, weight, 0, 1, 0, [0] * (width + 1), [_FINEST_PLACES] * width, [0] * width, [1] * width, ends)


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


def nearest(n: int, bits: int) -> int:
    """n / 2 ** bits, rounded to the nearest."""
    return (n >> bits - 1) + 1 >> 1


def totals_and_squares(running: Running) -> tuple[list[int], list[int]]:
    """Each column's Σ w x and Σ w x²: the first and the last slot of its row."""
    slot, packed = running.slot, running.packed[1:]
    half, mask = 1 << slot - 1, (1 << slot) - 1
    totals = [(number + half & mask) - half for number in packed]
    return totals, [nearest(number, (j + 1) * slot) for j, number in enumerate(packed)]


def _cells(running: Running, row: Vector) -> list[int]:
    """In steps from the origins."""
    if max(map(abs, row)) < _WHOLE_FLOATS:
        try:  # the usual case, in C's loops
            return [x - origin for x, origin in zip(map(int, map(math.ldexp, row, running.places)), running.origins)]
        except OverflowError:
            pass
    columns = zip(row, running.places, running.origins)
    return [(shift(x, places) if type(x) is int else to_integer(x, places)) - origin for x, places, origin in columns]


def _grid(weight: int, total: int, square: int, places: int, origin: int) -> tuple[int, int, int]:
    """For one column: how many more places it is to have, its new origin, and how many old steps that has moved."""
    mean, variance = origin + total // weight, centred(weight, square, total, total) // (weight * weight)
    needed = max(2 * PRECISION - bit_length(mean), DEVIATION_BITS - places)  # for floats near the mean, and integers
    finer = min(DEVIATION_BITS - (bit_length(variance) + 1) // 2, needed, _FINEST_PLACES - places)
    return finer, shift(mean, finer), shift(shift(mean, finer), -finer) - origin


def regridded(running: Running, cells: list[int], share: int) -> Running:
    """The same sums on a grid that suits them, and also these cells with the weight `share`, which are yet to come."""
    rows, next_weight, squared_weights, _, _, packed, places, origins, whole, ends = running
    weight, (totals, squares) = packed[0], totals_and_squares(running)
    columns = zip(cells, totals, squares, places, origins)
    grids = [_grid(weight + share, s + share * x, t + share * x * x, bits, origin) for x, s, t, bits, origin in columns]
    finer, origins, moves = [[grid[i] for grid in grids] for i in range(3)]
    places = [bits + more for bits, more in zip(places, finer)]
    ends = [list(map(shift, end, finer)) for end in ends]
    fade = max(0, bit_length(next_weight) - 1 - PRECISION)
    largest = weight + share >> fade << 2 * DEVIATION_BITS + 1
    slot = bit_length(largest) + 7
    # Σ w (y - m)(y - m)ᵀ = T - m sᵀ - (s - W m) mᵀ
    finer, moves, totals = [0] + finer, [0] + moves, [weight] + totals
    packed = []
    for row, more, move in zip(triangle(running), finer, moves):
        rest, others = row[0] - weight * move, zip(row, totals, moves, finer)
        packed.append(_pack([shift(t - move * s - rest * m, more + bits - fade) for t, s, m, bits in others], slot))
    next_weight, squared_weights, room = next_weight >> fade, squared_weights >> 2 * fade, (1 << slot - 1) - largest
    return Running(rows, next_weight, squared_weights, slot, room, packed, places, origins, whole, ends)


def with_row(running: Running, row: Vector, forget: float) -> Running:
    """The sums with one more row, of finite floats and ints. The old ones stay as they were."""
    rows, weight, squared_weights, slot, room, packed, places, origins, whole, ends = running
    cells = _cells(running, row)
    largest = max(_USUAL_CELL, max(cells), -min(cells))
    room -= weight * largest * largest
    if room <= 0:
        return with_row(regridded(running, cells, weight), row, forget)
    if ends:
        values = [x + origin for x, origin in zip(cells, origins)]
        ends = [list(map(min, ends[0], values)), list(map(max, ends[1], values))] if rows else [values, values]
    if any(whole):
        whole = [was and (type(x) is int or (not x % 1 and abs(x) <= _WHOLE_FLOATS)) for was, x in zip(whole, row)]
    added, y, offset = [packed[0] + weight], 1, 0
    for x, number in zip(cells, packed[1:]):
        offset += slot
        y += x << offset
        added.append(number + weight * x * y)
    following = weight + int(weight * ((1 - forget) / forget))
    return Running(
        rows + 1, following, squared_weights + weight * weight, slot, room, added, places, origins, whole, ends
    )


def as_integers(running: Running) -> list[int]:
    return [DEVIATION_BITS, len(running.places)] + list(running[:5]) + sum(list(running[5:9]) + running.ends, [])


def from_integers(numbers: list[int]) -> Running:
    """The sums that `as_integers` gave, on a grid for this interpreter's floats."""
    bits, width, rows, weight, squared_weights, slot, room, total = numbers[:8]
    lists = [numbers[8 + i * width : 8 + (i + 1) * width] for i in range(6)]
    running = Running(
        rows,
        weight,
        squared_weights,
        slot,
        room,
        [total] + lists[0],
        lists[1],
        lists[2],
        lists[3],
        lists[4:] if lists[4] else [],
    )
    return running if bits == DEVIATION_BITS else regridded(running, [0] * width, 0)
