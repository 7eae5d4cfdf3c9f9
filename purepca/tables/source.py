"""The lines of a file or a stream, once or as often as it allows."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from typing import Any

SAMPLE_CHARACTERS, SAMPLE_LINES = 16_000, 50
_PACKED = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers", ".zip", ".gz", ".bz2", ".xz")
_ROW_LIKE = re.compile(r'(?![#%@!])(\W*\d|.*?([,;|\t]"?[-+.]?\d|\d\s*$))')


class Source:
    """`sample` holds the first lines, from which the layout is worked out; `lines()` gives all from the start."""

    def __init__(self, file: Any, encoding: str | None) -> None:
        self._file, self._encoding, self._passes = file, encoding or "utf-8-sig", 0
        self._is_path = isinstance(file, (str, os.PathLike))
        if not (self._is_path or hasattr(file, "read")):
            raise TypeError(f"read_table takes a path or an open file, not {type(file).__name__}")
        name = os.fspath(file) if self._is_path else getattr(file, "name", "")
        self.repeatable = os.path.isfile(file) if self._is_path else file.seekable()
        self._start = file.tell() if self.repeatable and not self._is_path else None
        if str(name).lower().endswith(_PACKED):
            raise ValueError(f"{os.path.splitext(name)[1]} files are not text: save a sheet as CSV, unpack an archive")
        self._rest = None if self.repeatable else self._read()
        self.sample: list[str] = []
        self.take_sample(SAMPLE_LINES)

    def take_sample(self, count: float) -> None:
        """Make the sample at least `count` lines long. Comments and prose hardly fill it, so it reaches past them."""
        size, sample, count = 0, [], max(count, len(self.sample))
        for line in chain(self.sample, self._rest) if self._rest else self._read():
            sample.append(line)
            size += len(line) if line[:1].isdigit() or _ROW_LIKE.match(line) else 1 + len(line) // 1000
            if size > SAMPLE_CHARACTERS and len(sample) >= count:
                break
        self.sample, self.sample_is_all = sample, size <= SAMPLE_CHARACTERS or len(sample) < count

    def lines(self) -> Iterator[str]:
        if self.sample_is_all or self.repeatable:
            return iter(self.sample) if self.sample_is_all else self._read()
        if self._rest is None:
            raise ValueError("a pipe can be read only once: keep its rows with list(table), or save it to a file")
        rest, self._rest = self._rest, None
        return chain(self.sample, rest)

    def _read(self) -> Iterator[str]:
        self._passes = this_pass = self._passes + 1
        try:
            with open(self._file, encoding=self._encoding) if self._is_path else self._rewound() as text:
                first = text.readline().lstrip("\ufeff")
                if "\0" in first.rstrip("\0\n") or first.startswith("PK\3\4"):
                    raise UnicodeError
                for line in chain([first], iter(text.readline, "")):
                    yield line
                    if this_pass != self._passes and not self._is_path:
                        raise ValueError("an open file allows one pass at a time: give read_table its path instead")
        except UnicodeError:
            raise ValueError(
                f"this is not {self._encoding.replace('utf-8-sig', 'UTF-8')} text. Name its encoding with --encoding "
                "(Windows often saves cp1252 or utf-16); if it is an .xlsx workbook or an archive, save it as CSV first"
            ) from None
        except LookupError:
            raise ValueError(f"--encoding {self._encoding!r} is unknown: try utf-8, cp1252 or utf-16") from None

    def _rewound(self) -> Any:
        if self.repeatable:
            self._file.seek(self._start)
        return nullcontext(self._file) if isinstance(self._file.read(0), str) else _Borrowed(self._file, self._encoding)


class _Borrowed(io.TextIOWrapper):
    def close(self) -> None:
        """The file stays its owner's to close."""
