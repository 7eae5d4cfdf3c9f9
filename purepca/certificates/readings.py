"""Which numbers each column holds. A certificate says so, and they can then be recognised in another form."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from ..moments.exact import float_column
from ..moments.written import written_column
from .verifier import PRINTED, Columns


def _gives_back(reading: str, cell: Any) -> bool:
    """Whether the cell's nearest float, read in this way, is the cell."""
    exact = Decimal(cell) if isinstance(cell, str) else cell
    return bool(exact == (float(cell) if reading == "float" else Decimal(reading % float(cell))))


def noting_readings(blocks: Iterator[Columns], facts: dict[str, Any]) -> Iterator[Columns]:
    """The same blocks. After the last, `facts` has each column's reading. A column is rounded if it is in a fit."""
    rounded = [False] * facts["columns"]
    possible = [["float", *PRINTED] for _ in rounded]
    for block in blocks:
        for j, cells in enumerate(block[1:]):
            kinds = set(map(type, cells))
            rounded[j] = rounded[j] or (float_column(cells) if kinds <= {float, int} else written_column(cells)).rounded
            if kinds == {float} and rounded[j]:
                possible[j] = [reading for reading in possible[j] if reading == "float"]
            else:
                possible[j] = [way for way in possible[j] if all(_gives_back(way, cell) for cell in set(cells))]
        yield block
    facts["readings"] = [[*some, "mixed"][0] if flag else "exact" for flag, some in zip(rounded, possible)]
