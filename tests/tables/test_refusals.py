"""Nothing is misread in silence: the message names the place, and the option that it names settles it."""

import io
import math
import zipfile

import pytest

from purepca.tables import read_table

BODY = "5.1,3.5,x\n4.9,3,y\n6.25,0.5,x\n7,2.5,y\n"
ROWS = [(5.1, 3.5), (4.9, 3), (6.25, 0.5), (7, 2.5)]


def rows(text, **options):
    return list(read_table(io.BytesIO(text if isinstance(text, bytes) else text.encode()), **options))


@pytest.mark.parametrize("cell", ["4o.5", "#DIV/0!", "NA", "#N/A", "", "inf", "1e999", "1_0", "-", "12%", "about 5"])
@pytest.mark.parametrize("header", ["", "a,b,kind\n"])
@pytest.mark.parametrize("row", [0, 1, 3])
@pytest.mark.parametrize("column", [0, 1])
def test_one_bad_cell_is_named(cell, header, row, column):
    cells = [line.split(",") for line in BODY.splitlines()]
    cells[row][column] = cell
    with pytest.raises(ValueError, match=rf"line {row + 1 + bool(header)}, column {column + 1}\b"):
        rows(header + "\n".join(map(",".join, cells)))


@pytest.mark.parametrize("text", ["4o.5\n1\n2\n", "NA,NA\n1,2\n3,5\n", "4o.5,NA\n1,2\n3,5\n", "oops,x\n1,x\n2,y\n"])
def test_a_bad_first_row_is_not_a_header(text):
    with pytest.raises(ValueError, match="line 1, column 1"):
        rows(text)


def test_line_numbers_count_comments_and_quoted_line_breaks():
    with pytest.raises(ValueError, match=r"line 30006, column 2 \('b'\): 'x'"):
        rows('# hello\na,b,c\n1,2,"u\nv"\n\n' + "1,2,u\n" * 30_000 + "1,x,u\n")


SETTLED = {
    "units": ("a,b,kind\ncm,kg,\n" + BODY, "units.*--skip-lines 2$", {"skip_lines": [2]}),
    "dashes for units": ("a,b,kind\n-,-,\n" + BODY, "units.*--skip-lines 2$", {"skip_lines": [2]}),
    "footer": ("a,b,kind\n" + BODY + "Source: me\n", "--skip-lines 6$", {"skip_lines": [6]}),
    "totals": ("a,b,kind\n" + BODY + "23.25,9.5,Total\n", "totals.*--skip-lines 6$", {"skip_lines": [6]}),
    "means": ("a,b,kind\n" + BODY + "5.81,2.38,Average\n", "means.*--skip-lines 6$", {"skip_lines": [6]}),
    "years": ("2019,2020,kind\n" + BODY, "years.*--header", {"header": True}),
    "a year and a name": ("2019,total,kind\n" + BODY, "years.*--header", {"header": True}),
    "numbered columns": ("0,1\n5.1,3.5\n4.9,3\n6.25,0.5\n7.5,2.5\n", "--header", None),
    "doses": ("10,20,40\n" + "4.1,25.2,2.2\n11.1,3.3,54.4\n" * 3, "--header", None),
    "unquoted thousands": ("a,b\n1,000,2\n2,500,3\n", "thousands", None),
    "brackets": ("[[1,2,3],\n[3,4,5],\n[1,1,0]]\n", "line 1, column 1", None),
    "latin-1": (("é,b,kind\n" + BODY).encode("cp1252"), "--encoding", {"encoding": "cp1252"}),
    "utf-16": (BODY.encode("utf-16"), "--encoding", {"encoding": "utf-16"}),
    "utf-16 without a mark": (BODY.encode("utf-16-le"), "--encoding", {"encoding": "utf-16-le"}),
    "a total of more rows": ("a,b,kind\n" + BODY + "99,50,Total\n", "totals.*--skip-lines 6$", {"skip_lines": [6]}),
    "short row": ("a,b\n1,2\n3\n4,5\n", "line 3 has 1 cell where", None),
    "long row": ("a,b\n1,2\n3,1,000\n4,5\n", "line 3 has 3 cells.*thousands", None),
    "long header": ("a,b,c\n1,2\n3,4\n5,7\n", "line 2 has 2 cells", None),
    "short header": ("a,b\n" + BODY, "line 1 has a name fewer", None),
    "open quote": ('a,b,c\n1,2,x\n3,4,"y\n5,6,z\n7,8,w\n', "line 3: a quote", None),
    "ditto marks": ('a,b,c\n1,2,x\n3,4,"\n5,6,"\n7,8,w\n', "line 3: a quote", None),
    "money": ("a,b\n$1.50,2\n$3.25,4\n", "line 2, column 1.*not a plain number", None),
    "units in cells": ("a,b\n1.5 cm,2\n3.25 cm,4\n", "line 2, column 1.*not a plain number", None),
    "mixed marks": ("a;b\n1,5;2,5\n3,5;4.5\n", "line 3, column 2.*--decimal", None),
    "error in the only column of numbers": ("a,kind\n1.5,x\n#REF!,y\n2.5,z\n", "line 3, column 1", None),
    "first row cut short": ("6|30|37\n8|21|40|x\n3|7|11|y\n", "line 1 has 3 cells", None),
    "totals under an identifier": ("id,a,b\n7,1,2\n9,3,5\n4,2,2\nTotal,6,9\n", "totals.*--skip-lines 5$", None),
    "only text": ("a,b\nx,y\nu,v\n", "no column of numbers", None),
    "only a header": ("a,b\n", "no rows", None),
    "empty": ("", "no rows", None),
}


@pytest.mark.parametrize("name", SETTLED)
def test_the_message_names_the_cure(name):
    text, message, options = SETTLED[name]
    with pytest.raises(ValueError, match=message):
        rows(text)
    if options:
        assert rows(text, **options) == ROWS


@pytest.mark.parametrize(
    "text, mark",
    [
        ('a,b\n"1,065",2.5\n985,3\n', ","),
        ("a\tb\n1,065\t2.5\n985\t3\n", ","),
        ("a;b\n1.065;2,5\n985;3\n", "."),
        ("a;b\n1\xa0065;2,5\n985;3\n", " "),
        ("a;b\n1'065;2.5\n985;3\n", "'"),
    ],
)
def test_thousands(text, mark):
    with pytest.raises(ValueError, match=f'line 2, column 1.*--thousands "{mark}"'):
        rows(text)
    assert rows(text, thousands=mark) == [(1065, 2.5), (985, 3)]


@pytest.mark.parametrize("text", ['a,b\n"1,065",2\n"2,985",3\n', "a;b\n1.065;2\n2.985;3\n", "a;b\n1,065;2\n985;3\n"])
def test_a_mark_that_could_be_either(text):
    with pytest.raises(ValueError, match="line 2.*--decimal.*--thousands"):
        rows(text)


def test_thousands_must_come_in_threes():
    with pytest.raises(ValueError, match="line 3, column 1"):
        rows("a;b\n1.065;2\n1.5;3\n", thousands=".")


def test_workbooks(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as book:
        book.writestr("xl/workbook.xml", "<workbook/>")
    with pytest.raises(ValueError, match="xlsx.*CSV"):
        read_table(tmp_path / "a.xlsx")
    with pytest.raises(ValueError, match="xlsx.*CSV"):
        rows((tmp_path / "a.xlsx").read_bytes())


def test_missing_values_can_be_kept_but_errors_cannot():
    kept = rows("a,b,c\nNA,,x\n1,2,y\n3,?,z\n", missing="keep")
    assert [list(map(math.isnan, row)) for row in kept] == [[True, True], [False, False], [False, True]]
    with pytest.raises(ValueError, match="line 3, column 1"):
        rows("a,b\n1,2\n#DIV/0!,3\n", missing="keep")


@pytest.mark.parametrize("weight", ["-1", "NA", "x"])
def test_bad_weights(weight):
    with pytest.raises(ValueError, match="line 3, column 2.*not a weight"):
        rows(f"a,w\n1,2\n3,{weight}\n4,1\n", weights="w", missing="keep")
