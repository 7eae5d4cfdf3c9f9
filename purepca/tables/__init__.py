"""Tables of text, as people save them: `read_table` reads one as a stream of rows.

Text flows one way: `source` gives lines, `dialect` cuts them into cells, `header` and `columns` say what the cells
are, `cells` turns them into numbers, and `table` hands those out in blocks. `scores` writes results back.
"""

from .table import Block, Table, read_table

__all__ = ["Block", "Table", "read_table"]
