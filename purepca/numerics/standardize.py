"""From a block of cells to the rows that are analysed, with no digit of their spread lost to a large offset."""

from ..linalg.primitives import EPSILON
from ..linalg.shapes import Matrix, Vector
from ..moments.rows import Block
from ..moments.scaling import standardized


def standardized_rows(
    block: Block, origins: Vector, remainders: Vector, scales: Vector, spreads: Vector = ()
) -> Matrix:
    """((x - origin) - remainder) / scale, where cells that no float holds are rounded only after the subtraction.

    That is slow, and is spared where `spreads`, after scaling, show that rounding first costs under 8 bits of them.

    >>> standardized_rows(Block([[2**60 + 1]], [2.0**60], None, None), [2.0**60], [0.0], [1.0])
    [(1.0,)]
    """
    columns = []
    for j, origin in enumerate(origins):
        column = block.columns[j]
        if block.written and not (spreads and abs(origin) <= 256 * spreads[j] * scales[j]):
            from ..moments.written import exact_offsets  # boards have no such cells, and no room for the module

            column, origin = exact_offsets(block.written[j], column, origin), 0.0
        elif abs(origin) * EPSILON >= 1:  # the origin is whole, and integers near it subtract exactly
            whole = int(origin)
            column, origin = [x - whole for x in column], 0.0
        columns.append(standardized(column, origin, remainders[j], scales[j]))
    return list(zip(*columns))
