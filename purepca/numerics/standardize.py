"""From a block of cells to the rows that are analysed, with no digit of their spread lost to a large offset."""

from collections.abc import Sequence
from typing import Any

from ..linalg.primitives import EPSILON, hypot
from ..linalg.shapes import Matrix, Vector
from ..moments.cells import Block
from ..moments.scaling import standardized


def may_round(origin: float, scale: float, spread: float) -> bool:
    """Whether rounding a cell before the origin is subtracted costs under 8 bits of its column's scaled spread."""
    return abs(origin) <= 256 * spread * scale


def offset_errors(model: Any, exact: Sequence[int] = ()) -> list[float]:
    """What is allowed in each analysed column for the rounding of its offset. An exact one has only the mean's."""
    errors = [16 * EPSILON * abs(mean) / scale for mean, scale in zip(model.mean_, model.scale_)]
    for j in exact:
        errors[j] = EPSILON * (errors[j] + 32 * model.column_deviations_[j])
    return errors


def standardized_rows(
    block: Block, origins: Vector, remainders: Vector, scales: Vector, spreads: Vector = ()
) -> Matrix:
    """((x - origin) - remainder) / scale, where cells that no float holds are rounded only after the subtraction.

    That is slow, and is spared where `spreads`, after scaling, show that rounding first does no harm.

    >>> standardized_rows(Block([[2**60 + 1]], [2.0**60], False, None, None), [2.0**60], [0.0], [1.0])
    [(1.0,)]
    """
    columns, left = list(block.columns), list(origins)
    for j, origin in enumerate(origins if block.written or hypot(*origins) * EPSILON >= 1 else ()):
        if block.written and not (spreads and may_round(origin, scales[j], spreads[j])):
            from ..moments.written import exact_offsets  # boards have no such cells, and no room for the module

            columns[j], left[j] = exact_offsets(block.written[j], columns[j], origin), 0.0
        elif abs(origin) * EPSILON >= 1:  # the origin is whole, and integers near it subtract exactly
            whole = int(origin)
            columns[j], left[j] = [x - whole for x in columns[j]], 0.0
    return list(zip(*map(standardized, columns, left, remainders, scales)))
