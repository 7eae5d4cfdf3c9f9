"""Tables of text, as people save them. docs/files.md states the rules.

Text flows one way: `source` gives lines, `dialect` cuts them into cells, `header` and `columns` say what the cells
are, `conversion` turns them into numbers, and `table` hands those out in batches.
"""

from .conversion import Batch
from .table import SquareTable, TextTable, read_matrix, read_table

__all__ = ["Batch", "SquareTable", "TextTable", "read_matrix", "read_table"]
