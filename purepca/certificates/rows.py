"""Any kind of table as the verifier's plain rows, and which kind of numbers each of its columns holds."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from math import nan
from typing import Any, Optional

from ..moments.exact import float_column
from ..moments.names import arranged, labels_of
from ..moments.rows import Table, plain_array
from ..moments.written import written_column
from .verifier import READINGS, CertificateError, Columns


def _as_written(X: Any) -> Iterable[Any]:
    """A file's decimals and a frame's integers must not become floats on the way."""
    if hasattr(X, "column_blocks"):
        for columns, texts in X.column_blocks():
            yield from zip(*([t if x == x else nan for x, t in zip(*pair)] for pair in zip(columns, texts)))
    elif hasattr(X, "itertuples"):
        yield from X.itertuples(index=False, name=None)
    elif type(X).__name__ == "matrix":  # numpy's and mpmath's do not iterate over flat rows
        yield from X.tolist()
    else:
        yield from X.to_numpy() if hasattr(X, "to_numpy") else plain_array(X)


def rows_of(X: Any, names: Optional[list[str]], width: int) -> Iterator[Any]:
    """Labelled columns are put in the order of the names, as `transform` would."""

    def places(labels: Optional[list[Any]]) -> Optional[list[int]]:
        try:
            return arranged(labels, names, width)[1] if labels else None
        except ValueError as error:
            raise CertificateError(str(error)) from None

    Table(X)  # for its advice on what is no table at all
    picks = places(labels_of(X))
    for row in _as_written(X):
        if hasattr(row, "tolist"):
            picks, row = places(labels_of(row)) if hasattr(row, "keys") else picks, row.tolist()
        yield [row[j] for j in picks] if picks else row


def _gives_back(reading: str, cell: Any) -> bool:
    """Whether the cell's nearest float, read in this way, is the cell."""
    exact = Decimal(cell) if isinstance(cell, str) else cell
    return bool(exact == (float(cell) if reading == "float" else Decimal(reading % float(cell))))


def noting_readings(blocks: Iterator[Columns], facts: dict[str, Any]) -> Iterator[Columns]:
    """The same blocks. After the last, `facts` has each column's reading. A column is rounded if it is in a fit."""
    rounded = [False] * facts["columns"]
    possible = [list(READINGS[1:-1]) for _ in rounded]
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
