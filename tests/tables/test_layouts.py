"""Files as people save them give the clean file's numbers."""

import io
import os
import tracemalloc

import numpy
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purepca.tables import read_table

ROWS = [(5.1, 3.5, 1400.0), (4.9, -3.0, 1.25), (6.25, 0.5, 12.0), (7.0, 2.125, 0.001)]
NAMES = ["a", "b", "c"]
CLEAN = "a,b,c\n5.1,3.5,1400\n4.9,-3,1.25\n6.25,0.5,12\n7,2.125,0.001\n"
HEAD, *BODY = CLEAN.splitlines()


def read(text, **options):
    return read_table(io.BytesIO(text.encode()), **options)


def lines(head, pattern, labels="wxyz", delimiter=","):
    rows = [head] * bool(head) + [pattern.format(row=row, label=label) for row, label in zip(BODY, labels)]
    return "\n".join(rows).replace(",", delimiter) + "\n"


SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs that align": CLEAN.replace(",", "\t").replace("7\t", "7\t\t"),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": lines(HEAD, '"{row}"', delimiter='"|"')
    .replace('a"|"b"|"c', "a|b|c")
    .replace(".", ",")
    .replace("|", ","),
    "pipes": CLEAN.replace(",", "|"),
    "markdown": lines("| a,b,c |\n|---|:--:|---|", "| {row} |", delimiter=" | "),
    "fenced": f"```\n{CLEAN}```\n",
    "aligned": "".join("".join(f"{cell:>8}" for cell in line.split(",")) + "\n" for line in CLEAN.splitlines()),
    "space after comma": CLEAN.replace(",", ", "),
    "space around comma": CLEAN.replace(",", " , "),
    "byte-order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "comments": '# a "remark, 1, 2\n#another\n' + CLEAN.replace("7,", "# 9,9,9\n#8,8,8\n7,"),
    "empty rows": "\n" + CLEAN.replace("\n4.9", "\n\n  \n,,\n4.9") + ",,\n\n",
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators below the header": lines(HEAD, "{row},"),
    "trailing separator in the header": lines(HEAD + ",", "{row}"),
    "one trailing separator": CLEAN.replace("12\n", "12,\n"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "minus sign": CLEAN.replace("-", "−"),
    "write.csv": lines('"","a","b","c"', '"{label}",{row}', "1234"),
    "write.csv2": lines('"","a","b","c"', '"{label}",{row}', "1234", ";").replace(".", ","),
    "write.table": lines('"a","b","c"', '"{label}",{row}', "7391", " "),
    "write.table with quotes": lines('"a","b","c"', '"{label} \\" 1",{row}', delimiter=" "),
    "write.table with tabs": lines(HEAD, "{label},{row}", "1234", "\t"),
    "printed by R": lines("     a b c", "{label},{row}", ["Ohio", "New York", "Iowa", "Rhode Island"], "  "),
    "aligned labels": lines("name,a,b,c", "Sample {label},{row}", "1234", "   "),
    "tabs and labels with numbers": lines("name,a,b,c", "Sample {label} 2 3,{row}", "1234", "\t"),
    "pandas index": lines(",a,b,c", "{label},{row}", "0123"),
    "pandas index twice": lines(",Unnamed: 0,a,b,c", "{label},{label},{row}", "0123"),
    "dates": lines("when,a,b,c", "2024-01-0{label} 10:00,{row}", "1234"),
    "dotted dates": lines("when,a,b,c", "0{label}.01.2024,{row}", "1234"),
    "compact dates": lines("date,a,b,c", "2024010{label},{row}", "1234"),
    "serial dates": lines("Order date,a,b,c", "4532{label},{row}", "1234"),
    "age groups": lines("age,a,b,c", "{label},{row}", ["18-25", "65+", "<18", "18-25"]),
    "two levels of index": lines(",,a,b,c", "0,{label},{row}", "0123"),
    "labels that float() reads": lines("id,a,b,c", "{label}_1,{row}", "1234"),
    "labels with #": lines("colour,a,b,c", "#{label},{row}", ["ff0000", "12", "1 seed", "x"]),
    "one label with #": lines("team,a,b,c", "{label},{row}", ["x", "#1", "y", "z"]),
    "header with #": lines("#,a,b,c", "{label},{row}", "1234"),
    "line break in a label": lines("a,b,c,note", '{row},"one, two\n# {label}"'),
    "semicolons in a label": lines("a,b,c,note", "{row},{label};1;2;3;4;5;6;7"),
}


@pytest.mark.parametrize("name", SAME)
def test_same_as_the_clean_file(name):
    table = read(SAME[name])
    assert (table.columns, list(table)) == (NAMES, ROWS)


@pytest.mark.parametrize("delimiter", ",;\t| ")
@pytest.mark.parametrize("pattern", ["{row}", "{label},{row}", "{row},{label}"])
@pytest.mark.parametrize("decimal", ".,")
def test_no_header(delimiter, pattern, decimal):
    table = read(lines("", pattern, delimiter=delimiter).replace(".", "." if delimiter == "," else decimal))
    assert list(table) == ROWS and not table.has_header


@pytest.mark.parametrize("delimiter", " ,\t")
@pytest.mark.parametrize("header", ["", "a,b,c", "made by hand today, twice\na,b,c"])
def test_savetxt(tmp_path, delimiter, header):
    numpy.savetxt(tmp_path / "x", ROWS, delimiter=delimiter, header=header.replace(",", delimiter), footer="end")
    table = read_table(tmp_path / "x")
    assert list(table) == ROWS
    assert table.columns == (NAMES if header else ["column1", "column2", "column3"])


@pytest.mark.parametrize("columns", [None, NAMES])
def test_pandas(columns):
    frame = pandas.DataFrame(ROWS, columns=columns)
    assert list(read(frame.to_csv())) == ROWS
    assert list(read(frame.to_string(), header=True)) == ROWS


def test_names_that_look_like_missing_values_or_numbers():
    assert read(CLEAN.replace("a,b,c", "Na,1st,400nm")).columns == ["Na", "1st", "400nm"]


def test_small_whole_numbers_are_data():
    assert list(read("1,2,3\n4,5,6\n7,8,10\n")) == [(1, 2, 3), (4, 5, 6), (7, 8, 10)]
    assert list(read("0,1\n1,0\n2,2\n")) == [(0, 1), (1, 0), (2, 2)]
    assert list(read("1.5,2\n")) == [(1.5, 2)]


def test_three_decimals_everywhere_are_decimals():
    for text in ("a;b\n1,234;5,678\n2,345;6,789\n", "a;b\n1.234;5.678\n2.345;6.789\n"):
        assert list(read(text)) == [(1.234, 5.678), (2.345, 6.789)]


def test_choosing_columns():
    text = "id,Height,w,kind,age\n1,1.5,2,x,30\n2,1.75,1,y,41\n3,1.25,0,x,20\n"
    table = read(text, label=["id"], weights="w", exclude=[5])
    assert (table.columns, table.weights()) == (["Height"], [2, 1, 0])
    assert table.labels() == {"id": ["1", "2", "3"], "kind": ["x", "y", "x"]}
    assert table.unused == {"id": "label", "w": "weights", "kind": "text", "age": "excluded"}
    assert list(read(text, columns=["age", "HEIGHT"]))[0] == (30, 1.5)
    assert read(text).unused == {"id": "identifier", "kind": "text"}


def test_matching_a_model():
    assert list(read("B,x,A\n1,u,2\n", match=["a", "b"])) == [(2, 1)]
    assert list(read("1,u,2\n", match=["a", "b"])) == [(1, 2)]
    assert list(read("2020,2019\n1,2\n", match=["2019", "2020"])) == [(2, 1)]
    with pytest.raises(ValueError, match="no column '2'"):
        read("a,b\n1,2\n", match=["a", "2"])


def test_repeated_names_are_told_apart():
    assert read("x,x,x_2\n1,2,3\n").columns == ["x", "x_3", "x_2"]


def pipe(text):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    return Pipe(text.encode())


def test_a_pipe_gives_every_row_once():
    table = read_table(pipe("a,b\n" + "".join(f"{i},0.5\n" for i in range(20_000))))
    assert list(table) == [(i, 0.5) for i in range(20_000)]
    with pytest.raises(ValueError, match="only once"):
        list(table)


def test_a_column_may_start_with_a_long_gap():
    text = "a,b\n" + "1.5,\n" * 20_000 + "2.5,7\n"
    assert list(read(text, missing="keep"))[-1] == (2.5, 7)
    with pytest.raises(ValueError, match="line 20002: column 'b' starts as empty.*--columns"):
        list(read_table(pipe(text)))


def test_memory_does_not_grow_with_the_file(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("a,b,c\n" + f"{0.1:.40f},{0.2:.40f},{'x' * 100}\n" * 120_000)
    tracemalloc.start()
    count = sum(1 for _ in read_table(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 120_000 and peak < os.path.getsize(path) / 2


@given(
    st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 3), min_size=1, max_size=8),
    st.sampled_from(",;\t| "),
    st.sampled_from(".,"),
)
def test_floats_come_back_exactly(rows, delimiter, decimal):
    decimal = "." if delimiter == "," else decimal
    body = "".join(delimiter.join(f"{x:.17e}".replace(".", decimal) for x in row) + "\n" for row in rows)
    assert list(read(delimiter.join(NAMES) + "\n" + body)) == rows


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("last", [0, 1])
def test_a_long_file_of_counts(end, last):
    rows = [(i % 7, i % 1000, i % 2) for i in range(3 * 5333 + 1)]
    text = end.join(["a,b,c", *(f"{a},{b}, {c}" for a, b, c in rows)]) + end * last
    assert list(read_table(io.StringIO(text, newline=""))) == rows


def test_a_short_row_and_a_long_one_do_not_make_up_for_each_other():
    with pytest.raises(ValueError, match="line 20002 has 1 cell "):
        list(read("a,b\n" + "1,2\n" * 20_000 + "3\n4,5,6\n"))


def test_long_quoted_prose_with_a_few_numbers_is_one_cell():
    prose = "One, two, three, and more.\nIt cost $4,800,000, or so, they said, in all, for 6,800, no less.\nThe end"
    table = read_table(io.StringIO(f'a,b,note\n1,2,x\n3,5,"{prose}"\n4,4,y\n'))
    assert list(table) == [(1, 2), (3, 5), (4, 4)] and table.labels()["note"][1] == prose
