"""Which numbers a column holds. A certificate says so, and they can then be recognised in another form."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from .verifier import Columns, is_whole

_STYLES = ("%r", "%.17g", "%.18e")  # how Python, C and numpy.savetxt print a float


class _Column:
    def __init__(self) -> None:
        self.is_rounded = False  # some cell is a float, or is printed with more digits than anyone writes
        self.all_floats = True  # every cell is a float's value, or is that value rounded for print
        self.styles = list(_STYLES)  # those that give back every cell from its nearest float

    def add_numbers(self, cells: set[Any]) -> None:
        self.is_rounded = self.is_rounded or any(type(x) is float and not is_whole(x) for x in cells)
        self.all_floats = self.all_floats and all(float(x) == x for x in cells)

    def add_texts(self, cells: set[Any]) -> None:
        self.styles = [style for style in self.styles if all(Decimal(style % float(x)) == x for x in cells)]
        for x in cells:
            figures = len("".join(map(str, Decimal(x).as_tuple().digits)).strip("0"))
            if figures > 15:
                self.is_rounded = self.is_rounded or x != int(x)
                self.all_floats = self.all_floats and Decimal(f"{float(x):.{figures - 1}e}") == x

    def reading(self, is_text: bool) -> str:
        if not self.is_rounded or (is_text and not self.all_floats):
            return "exact"
        return (self.styles or _STYLES)[0] if is_text else "float" if self.all_floats else "mixed"


def noting_readings(blocks: Iterator[Columns], is_text: bool, facts: dict[str, Any]) -> Iterator[Columns]:
    """The same blocks. After the last, `facts` has each column's reading."""
    columns = [_Column() for _ in range(facts["columns"])]
    for block in blocks:
        for column, cells in zip(columns, block[1:]):
            (column.add_texts if is_text else column.add_numbers)(set(cells))
        yield block
    facts["readings"] = [column.reading(is_text) for column in columns]
