"""Cutting lines into cells: the delimiter, quotes, comments and empty rows."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, groupby, islice, repeat, takewhile

from .cells import BROKEN, MISSING, NUMBER, TEXT, count_numbers, kind, mainly_digits, plain_number, show

Record = tuple[int, list[str]]  # the number of a row's first line, and its cells
Cells = Sequence[Sequence[str]]  # a sequence for each column
Chunk = tuple[int, list[str]]  # the number of a line, and the lines from there on

NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes", " ": "spaces"}
_SPELLED = {"\\t": "\t", **{name[:-1]: mark for mark, name in NAMES.items()}}
TOTAL = r"(?i)\s*(grand total|total|sum|gesamt|mean|average|avg)s?:?\s*"
_LAST_DECLARATION = {"%": r"(?i)\s*@data\s*$", "!": "!series_matrix_table_begin", "#": r"(?i)sep=.\r?\n"}
_ATTRIBUTE = r"""(?im)^[ \t]*@attribute\s+('.*?'|".*?"|[^\s{]+)\s*(numeric|real|integer)?"""


class Dialect:
    """How one file separates its cells, worked out from its first lines. A space stands for any run of blanks."""

    def __init__(self, sample: Sequence[str], delimiter: str | None, skip_lines: Container[int]) -> None:
        text, self._skip_lines = "".join(sample), skip_lines
        # Weka's ARFF declares each column's name and type, NCBI's GEO its samples, and Excel the delimiter.
        self.attributes = re.findall(_ATTRIBUTE, text) if "@" in text else []
        self._comment = "%" if self.attributes else "!" if "!series_matrix_table_begin" in text else "#"
        self._quote = "'" if self.attributes and '"' not in text else '"'
        last, top = _LAST_DECLARATION[self._comment], sample[:1] if self._comment == "#" else sample
        self.declared_lines = next((number for number, line in enumerate(top, 1) if re.match(last, line)), 0)
        numbered = islice(enumerate(sample, 1), self.declared_lines, None)
        lines = [line for number, line in numbered if number not in skip_lines and line.strip().strip(",;|\t -=+:")]
        plain = [line for line in lines if line.lstrip()[:1] != self._comment]
        if len(plain) < 3:  # every row's label may start with #
            plain = [line for line in lines if line in plain or re.match(r"\s*#[^ #].*[,;|\s]-?\d", line)]
        if delimiter is None:
            delimiter = text[4] if self.declared_lines and self._comment == "#" else _find_delimiter(plain)
        self.delimiter = _SPELLED.get(delimiter, delimiter)
        if len(self.delimiter) != 1 or self.delimiter in '"\r\n':
            raise ValueError(f"--delimiter must be one character, or tab or space, not {delimiter!r}")
        self._blank = self.delimiter + ' \t\r\n\f\v"\xa0\x1a'
        spaced = [line for line in plain[-60:] if self.delimiter == " " and count_numbers(line.split()[-3:])]
        widths = Counter(width for line in reversed(spaced) for width in dict.fromkeys(map(len, _readings(line))))
        self._aligned_width = max(widths, key=widths.__getitem__, default=0)
        rows = [self.split(line) for line in plain[-8:]] or [[]]
        self._example = rows[main_run(rows)[0][-1]]
        self.notes: dict[bool, str] = {}

    def split(self, line: str, more: Iterable[str] = ()) -> list[str]:
        """The cells of a line. A quoted cell may go on in `more`."""
        if self._quote not in line and self.delimiter != " ":
            return line.rstrip("\r\n").split(self.delimiter)
        if self._quote not in line:
            words, width = line.split(), self._aligned_width
            readings = _readings(line) if len(words) > width > 1 else ()
            return next((row for row in readings if width - (not count_numbers(words)) <= len(row) <= width), words)
        if self.delimiter == " ":  # R's write.table writes a quote as \"
            line = line.replace("\t", " ").replace('\\"', '""').strip() + "\n"
        try:
            return next(self._reader(chain([line], more)))
        except csv.Error as error:
            raise ValueError(f'{show(line)}: {error}; look for a quote (") that is not closed') from None

    def records(self, lines: Iterable[str], first: int = 1) -> Iterator[Record]:
        """The rows among some lines, without comments, rules and empty rows."""
        numbered = enumerate(lines, first)
        more, blank_or_rule = (line for _, line in numbered), self._blank + "-=+:"
        for number, line in numbered:
            content = line.lstrip(blank_or_rule)
            empty = not content and ("---" in line or "===" in line or not line.strip(self._blank))
            if empty or line.isspace() or number <= self.declared_lines or number in self._skip_lines:
                continue
            if content[:1] == self._comment == line.lstrip(" ")[0] and self._is_comment(number, line):
                continue
            cells = self.split(line, more)
            for cell in cells if self._quote in line else ():
                pieces = cell.replace("\n", self.delimiter).split(self.delimiter) if "\n" in cell else []
                if len(pieces) > len(cells) and count_numbers(pieces) >= max(count_numbers(cells), 1):
                    raise ValueError(f'line {number}: a quote (") is not closed, and takes in the rows below: close it')
            yield number, cells

    def chunks(self, lines: Iterator[str], first: int, size: int) -> Iterator[Chunk]:
        """Runs of about `size` lines that can be read apart: none ends inside a quoted cell or a footer."""
        while chunk := list(islice(lines, size)):
            if not mainly_digits(chunk[-1][:200]):
                chunk += islice(lines, size)
            if self._quote in "".join(chunk) and any(line.count(self._quote) % 2 for line in chunk):
                length, ahead, chunk = len(chunk), chain(chunk, lines), []
                for _ in self.records(_copied(ahead, chunk), first):
                    if len(chunk) >= length:
                        break
            yield first, chunk
            first += len(chunk)

    def cut(self, chunk: Chunk, width: int) -> tuple[Sequence[int], Cells]:
        """The line of each row in a chunk, and the columns. One call cuts them all if every line is a plain row."""
        first, lines = chunk
        numbers, text = range(first, first + len(lines)), "".join(lines)
        skips = self._comment in text or (self._skip_lines and any(n in self._skip_lines for n in numbers))
        if not skips and all(map(str.lstrip, lines, repeat(self._blank + "-=+:"))):
            mark, bare = self.delimiter, self._quote not in text and "\r" not in text
            if bare and mark != " " and set(map(str.count, lines, repeat(mark))) == {width - 1}:
                cells = text.removesuffix("\n").replace("\n", mark).split(mark)
                return numbers, [cells[j::width] for j in range(width)]
            with suppress(csv.Error):
                rows = list(map(self.split, lines) if mark == " " else self._reader(lines))
                if len(rows) == len(lines) and set(map(len, rows)) == {width}:
                    return numbers, list(zip(*rows))
        return to_columns(list(self.records(lines, first)), width)

    def _reader(self, lines: Iterable[str]) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.delimiter, quotechar=self._quote, skipinitialspace=True)

    def _is_comment(self, number: int, line: str) -> bool:
        """#DIV/0! in the first column, or a label such as #12, does not start a comment."""
        cells = self.split(line)
        if len(cells) >= len(self._example) and kind(cells[0]) in (MISSING, BROKEN) and cells[0].strip("# "):
            return False
        if self._comment != "#" or len(cells) != len(self._example) or not count_numbers(cells[1:]):
            return True
        skipped = line.lstrip()[1:2] in " #" or count_numbers(self._example[:1]) > 0
        fate = "skipped as a comment" if skipped else "read as a row: a comment starts with '# '"
        self.notes.setdefault(skipped, f"Line {number} starts with # but looks like a row. It was {fate}.")
        return skipped


def filled(cells: Sequence[str]) -> int:
    """The number of cells, not counting those that trailing separators make."""
    count = len(cells)
    while count and not cells[count - 1].strip():
        count -= 1
    return count


def main_run(rows: Sequence[list[str]]) -> tuple[range, float]:
    """The consecutive rows of one width that hold the most numbers, and about how many digits those have."""
    runs, start = [], 0
    for _, group in groupby(map(len, rows)):
        run = range(start, start := start + len(list(group)))
        probes = run[:: -max(len(run) // 3, 1)]
        numbers = [cell.strip() for i in probes for cell in rows[i][:10] + rows[i][10:][-10:] if kind(cell) == NUMBER]
        runs.append((len(numbers) * len(run) / len(probes), start, run, len("".join(numbers)) * len(run) / len(probes)))
    return max(runs)[2:]


def to_columns(records: Sequence[Record], width: int) -> tuple[Sequence[int], Cells]:
    for i, (line, cells) in enumerate(records):
        if len(cells) != width and (len(cells) < width or filled(cells) > width):
            quote = "quote what holds the delimiter (a name's space, a decimal comma, a thousands separator)"
            cure = "mend the row" if len(cells) < width else quote
            raise ValueError(
                f"line {line} has {len(cells)} cell{'s' * (len(cells) != 1)} where the table has {width} columns: "
                f"{cure}, or leave it out with {skip_advice(records, i, width)}"
            )
    return [line for line, _ in records], list(islice(zip(*(cells for _, cells in records)), width))


def skip_advice(records: Sequence[Record], i: int, width: int) -> str:
    """The option that skips a record together with the remarks and totals next to it."""

    def is_remark(record: Record) -> bool:
        cells = record[1]
        is_row = count_numbers(cells) > (filled(cells) < width) or mainly_digits(" ".join(cells))
        return not is_row or any(re.fullmatch(TOTAL, cell) for cell in cells)

    above, below = ([records[i], *takewhile(is_remark, side)] for side in (records[:i][::-1], records[i + 1 :]))
    return "--skip-lines " + span(above[-1][0], below[-1][0])


def span(first: int, last: int) -> str:
    return f"{first}-{last}" if last > first else str(first)


def _copied(lines: Iterable[str], copy: list[str]) -> Iterator[str]:
    for line in lines:
        copy.append(line)
        yield line


def _find_delimiter(lines: list[str]) -> str:
    """The delimiter whose main run of rows has the most digits, the more so if it has names and reaches the end."""

    def merit(delimiter: str) -> float:
        rows = [line.split(None if delimiter == " " else delimiter) for line in unquoted]
        run, digits = main_run(rows)
        width = len(rows[run[0]])
        named = not count_numbers(rows[run[0]][:20]) or (run[0] > 0 and len(rows[run[0] - 1]) == width - 1 > 1)
        single = delimiter == "," and plain_number(rows[run[-1]][0]) is not None
        return digits * (1 + named if width > 1 else single) * (1 + (run[-1] == len(rows) - 1))

    text = "".join(lines)
    marks = [mark for mark in "\t;|" if mark in text] + [","]
    if marks == [","] and " " not in text:
        return ","
    unquoted = re.sub('"[^"\n]*"', lambda x: "0" if kind(x[0][1:-1]) == NUMBER else "x", text).rstrip().split("\n")
    best = max(marks, key=merit)
    # Labels such as "Sample 1" hold spaces too, so spaces displace only commas, and tabs that align.
    doubtful = best not in lines[-1] or (best == "," and ", " not in lines[-1]) or "\t\t" in text
    return " " if (doubtful or not merit(best)) and merit(" ") > merit(best) else best


def _readings(line: str) -> Iterator[list[str]]:
    """Aligned columns may hold unquoted names with spaces: cut at wide gaps, at every gap, or around the numbers."""
    phrases, words = re.split(r"\s{2,}|\t", line.strip()), line.split()
    if all(count_numbers(phrase.split()) < 2 for phrase in phrases) and len(phrases) > 1:
        yield phrases
    yield words
    if count_numbers(words):
        runs = groupby(words, lambda word: kind(word) == TEXT)
        yield list(chain.from_iterable([" ".join(run)] if is_text else run for is_text, run in runs))
