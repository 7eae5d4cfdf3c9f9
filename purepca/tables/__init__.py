"""Tables of text, as people save them: `read_table` reads one as a stream of rows, and `read_matrix` a square one.

Text flows one way: `source` gives lines, `dialect` cuts them into cells, `header` and `columns` say what the cells
are, and `sheet` holds those findings. `conversion` turns cells into numbers, which `table` hands out in batches.
`scores` writes results back.
"""

from .conversion import Batch
from .matrix import SquareTable, read_matrix
from .table import TextTable, read_table

__all__ = ["Batch", "SquareTable", "TextTable", "read_matrix", "read_table"]
