"""Which numbers each column holds. A certificate says so, and they can then be recognised in another form."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from ..moments.exact import float_column
from ..moments.written import written_column
from .verifier import PRINTED, Columns


def _gives_back(reading: str, cell: Any) -> bool:
    """Whether the cell's nearest float, read in this way, is the cell."""
    return bool(cell == (float(cell) if reading == "float" else Decimal(reading % float(cell))))


def noting_readings(blocks: Iterator[Columns], is_text: bool, facts: dict[str, Any]) -> Iterator[Columns]:
    """The same blocks. After the last, `facts` has each column's reading. A column is rounded if it is in a fit."""
    rounded = [False] * facts["columns"]
    possible = [list(PRINTED) if is_text else ["float"] for _ in rounded]
    for block in blocks:
        for j, cells in enumerate(block[1:]):
            is_plain = not is_text and set(map(type, cells)) <= {float, int}
            given: Any = list(map(str, cells)) if is_text else cells
            rounded[j] = rounded[j] or (float_column(given) if is_plain else written_column(given)).rounded
            written = {cell for cell in cells if type(cell) is not float}
            possible[j] = [reading for reading in possible[j] if all(_gives_back(reading, x) for x in written)]
        yield block
    facts["readings"] = [[*some, "mixed"][0] if flag else "exact" for flag, some in zip(rounded, possible)]
