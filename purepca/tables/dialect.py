"""Cutting lines into cells: the delimiter, quotes, comments and empty rows."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, groupby, islice, repeat, takewhile

from .cells import BROKEN, MISSING, NUMBER, TEXT, count_numbers, is_numeric_line, kind, plain_number, show

Record = tuple[int, list[str]]  # the number of a row's first line, and its cells
Cells = Sequence[Sequence[str]]  # a sequence for each column
Chunk = tuple[int, list[str]]  # the number of a line, and the lines from there on

NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes", " ": "spaces"}
_SPELLED = {"\\t": "\t", **{name[:-1]: mark for mark, name in NAMES.items()}}
TOTAL = r"(?i)\s*(grand total|total|sum|gesamt|mean|average|avg)s?:?\s*"
_OPENINGS = {"@data": "%", "!series_matrix_table_begin": "!"}  # of Weka's ARFF and NCBI's GEO, with their comments
_BLANK, _RULE = ' \t\r\n\f\v"`\xa0\x1a\0', "-=+:"


class Dialect:
    """How one file separates its cells, worked out from its first lines. A space stands for any run of blanks."""

    def __init__(self, sample: Sequence[str], delimiter: str | None, skip_lines: Container[int]) -> None:
        openings = ((n, mark) for n, line in enumerate(sample, 1) if (mark := _OPENINGS.get(line.strip().lower())))
        self.declared_lines, self._comment = next(openings, (0, "#"))
        if sample[0].rstrip("\r\n")[:-1].lower() == "sep=":  # Excel's
            self.declared_lines, delimiter = 1, delimiter or sample[0][4]
        self._quote = "'" if self._comment == "%" and '"' not in "".join(sample[self.declared_lines :]) else '"'
        self._skip_lines, self.notes = skip_lines, dict[bool, str]()
        numbered = islice(enumerate(sample, 1), self.declared_lines, None)
        lines = [line for n, line in numbered if n not in skip_lines and line.strip(",;|" + _BLANK + _RULE)]
        plain = [line for line in lines if line.lstrip()[:1] != self._comment]
        if len(plain) < 3:  # every row's label may start with #
            plain = [line for line in lines if line in plain or re.match(r"\s*#[^ #].*[,;|\s]-?\d", line)]
        self.delimiter = _find_delimiter(plain) if delimiter is None else _SPELLED.get(delimiter, delimiter)
        if len(self.delimiter) != 1 or self.delimiter in '"\r\n':
            raise ValueError(f"--delimiter must be one character, or tab or space, not {delimiter!r}")
        spaced = [line for line in plain[-60:] if self.delimiter == " " and count_numbers(line.split()[-3:])]
        widths = Counter(width for line in reversed(spaced) for width in dict.fromkeys(map(len, _readings(line))))
        self._aligned_width = max(widths, key=widths.__getitem__, default=0)
        rows = list(map(self.split, plain[-8:])) or [[]]
        self._example = rows[main_run(rows)[0][-1]]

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
        numbered, blank = enumerate(lines, first), self.delimiter + self._quote + _BLANK
        more = (line for _, line in numbered)
        for number, line in numbered:
            is_empty = not line.strip(blank + _RULE * ("---" in line or "===" in line)) or line.isspace()
            if is_empty or number <= self.declared_lines or number in self._skip_lines:
                continue
            if line.lstrip(" ")[0] == self._comment and self._is_comment(number, line):
                continue
            cells = self.split(line, more)
            for cell in cells if self._quote in line else ():
                cut = cell.replace("\n", self.delimiter).split(self.delimiter) if "\n" in cell else []
                if len(cut) > len(cells) and count_numbers(cut) / len(cut) > count_numbers(cells) / len(cells) / 2:
                    raise ValueError(f'line {number}: a quote (") is not closed, and takes in the rows below: close it')
            yield number, cells

    def chunks(self, lines: Iterator[str], first: int, size: int) -> Iterator[Chunk]:
        """Runs of about `size` lines that split no footer. A last row that may go on in quotes waits for the next."""
        held: list[str] = []
        while chunk := held + (fresh := list(islice(lines, size))):
            if not is_numeric_line(chunk[-1][:200]):
                chunk += islice(lines, size)
            end = len(chunk)
            if fresh and self._quote in "".join(chunk) and any(line.count(self._quote) % 2 for line in chunk):
                end = max((number - first for number, _ in self.records(chunk, first)), default=end)
            yield first, chunk[:end]
            first, held = first + end, chunk[end:]

    def cut(self, chunk: Chunk, width: int) -> tuple[Sequence[int], Cells]:
        """The line of each row in a chunk, and the columns. One call cuts them all if every line is a plain row."""
        (first, lines), mark = chunk, self.delimiter
        numbers, text = range(first, first + len(lines)), "".join(lines)
        skips = self._comment in text or (self._skip_lines and any(n in self._skip_lines for n in numbers))
        if not skips and all(map(str.lstrip, lines, repeat(mark + _BLANK + _RULE))):
            is_bare = mark != " " and self._quote not in text and "\r" not in text
            if is_bare and set(map(str.count, lines, repeat(mark))) == {width - 1}:  # twice as fast as csv.reader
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
        """#DIV/0! in the first column, or a label such as #12 in a column of labels, does not start a comment."""
        cells, example = self.split(line), self._example
        if len(cells) >= len(example) and kind(cells[0]) in (MISSING, BROKEN) and cells[0].strip("# "):
            return False
        if self._comment != "#" or len(cells) != len(example) or not count_numbers(cells[1:]):
            return True
        skipped = line.lstrip()[1:2] in " #" or kind(example[0]) == NUMBER
        fate = "skipped as a comment" if skipped else "read as a row: a comment starts with '# '"
        self.notes.setdefault(skipped, f"Line {number} starts with # but looks like a row. It was {fate}.")
        return skipped


def filled(cells: Sequence[str]) -> int:
    """The number of cells, not counting those that trailing separators make."""
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1].strip()), 0)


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
            fault = f"line {line} has {len(cells)} cell{'s' * (len(cells) != 1)} where the table has {width}"
            if records[1:] and len({len(row) - k for k, (_, row) in enumerate(records)}) == 1:
                raise ValueError(f"{fault}: pass --covariance if this is a triangle of a matrix, or else mend the line")
            quote = "quote what holds the delimiter (a name's space, a decimal comma, a thousands separator)"
            raise ValueError(f"{fault}: {'mend it' if len(cells) < width else quote}. {skip_advice(records, i, width)}")
    return [line for line, _ in records], list(islice(zip(*(cells for _, cells in records)), width))


def skip_advice(records: Sequence[Record], i: int, width: int) -> str:
    """How to skip a record with the remarks and totals next to it, or all above them if they end in names."""

    def is_remark(record: Record) -> bool:
        cells = record[1]
        is_row = count_numbers(cells) > (filled(cells) < width) or is_numeric_line(" ".join(cells))
        return not is_row or any(re.fullmatch(TOTAL, cell) for cell in cells)

    above, below = ([records[i], *takewhile(is_remark, side)] for side in (records[:i][::-1], records[i + 1 :]))
    (last, cells), rows_above = below[-1], i + 1 - len(above)
    cures = [f"If the line holds units or a remark, pass --skip-lines {span(above[-1][0], last)}"]
    if last > 1 and len(set(cells)) == filled(cells) == width and rows_above < min(4, len(records) - i - len(below)):
        cures.insert(not rows_above, f"If line {last} holds the names, pass --skip-lines {span(1, last - 1)}")
    return ". ".join(cures)


def span(first: int, last: int) -> str:
    return f"{first}-{last}" if last > first else str(first)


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
