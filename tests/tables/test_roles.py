"""Identifiers, class codes, marks of missing values, transposed tables and matrices."""

import io
from decimal import Decimal

import pytest

from purepca.tables import read_matrix, read_table

CASES = [730114, 88211, 9120455, 730562, 8810377, 91544]


def read(text, **options):
    return read_table(io.StringIO(text), **options)


def under(name, cells):
    return f"{name},a,b\n" * (name is not None) + "".join(f"{x},{i * i}.5,{i % 4}.25\n" for i, x in enumerate(cells))


@pytest.mark.parametrize(
    "name, cells",
    [(name, CASES) for name in ("id", "ID_Number", "PatientID", "patientid", "rownames", "index", "Sample code number")]
    + [("", CASES), (None, CASES), (None, range(1, 7)), ("No.", range(1, 7)), ("Obs", range(1, 7))]
    + [("id", [f"{x}.0" for x in CASES]), ("id", [*range(50, 90), 50])],
)
def test_an_identifier_is_a_label(name, cells):
    table = read(under(name, cells))
    assert list(table.labels().values()) == [list(map(str, cells))] and len(table.columns) == 2
    assert len(table.unused) == 1 and len(read(under(name, cells), columns=[1, 2, 3]).columns) == 3


@pytest.mark.parametrize(
    "name, cells",
    [(name, CASES) for name in ("acid", "LIPID", "price index", "NO", "cases", "Number", "sample size", "idle")]
    + [("index", [1.5, 2.5, 3, 4]), ("id", [1, 1, 2, 2]), (None, [12, 45, 33, 70, 18, 51])],
)
def test_a_measurement_is_not(name, cells):
    assert [row[0] for row in read(under(name, cells))] == cells


def test_what_cannot_be_known_gets_a_note():
    assert read(under("id", [1, 1, 2, 2, 3, 3])).notes[0].endswith("--label 'id'.")
    assert read(under("n", range(6))).notes[0].endswith("--label 'n'.")
    assert read(under(None, [1, 1, 2, 2, 7, 7])).notes == [
        "Column 1 looks like a class code. If it is one, pass --label 1."
    ]
    assert not read("a,b,c\n" + "1,2,1\n2,1,1\n1,1,2\n" * 4).notes


def test_marks_of_missing_values():
    text = "a;b;site\nND;1,5;ND\n-200;2,5;x\n1,25;-200,0;-200\nnd;3;x\nND;4;x\n"
    table = read(text, na=["ND", "-200"], missing="keep")
    assert str(list(table)) == "[(nan, 1.5), (nan, 2.5), (1.25, nan), (nan, 3.0), (nan, 4.0)]"
    assert table.labels() == {"site": ["ND", "x", "-200", "x", "x"]}
    with pytest.raises(ValueError, match="line 3, column 1.*missing value"):
        list(read("a,b\n1,2\n-200,3\n", na=[-200]))


@pytest.mark.parametrize(
    "rows", ["1,2\nND,ND\n3,4\nND,ND\n5,7\n", "ND,ND\n1,2\n3,4\n5,ND\n", "1,2\n3,ND\n4,ND\n5,6\n7,1\n"]
)
def test_a_word_that_recurs_suggests_na(rows):
    with pytest.raises(ValueError, match="--na ND --missing drop$") as caught:
        list(read("a,b\n" + rows))
    assert "skip" not in str(caught.value)


GENES = "gene,about,s1,s2,s3\ngroup,,ctl,ctl,trt\ng1,kinase,900,880,910\ng2,unknown,10,12,80\ng3,x,1,0,1.5\n"


def test_transpose():
    table = read(GENES, transpose=True)
    assert (table.columns, list(table)) == (["g1", "g2", "g3"], [(900, 10, 1), (880, 12, 0), (910, 80, 1.5)])
    assert table.labels() == {"sample": ["s1", "s2", "s3"], "group": ["ctl", "ctl", "trt"]}
    assert list(read(GENES, transpose=True, exclude=["s2", "g1"])) == [(10, 1), (80, 1.5)]
    assert list(read(GENES, transpose=True, match=["g3", "g1"]))[0] == (1, 900)
    assert read(GENES, transpose=True, label="about").columns == ["kinase", "unknown", "x"]
    assert list(read("1,2,3\n4,6,5\n", transpose=True)) == [(1, 4), (2, 6), (3, 5)]
    assert read("gene,s1,s2\n7157,1,2\n672,4,3\n", transpose=True).columns == ["7157", "672"]


def test_transpose_reads_past_the_sample_and_names_the_file_s_own_place():
    text = "gene,s1,s2,s3\n" + "".join(f"g{i},{i},1,2\n" for i in range(3000))
    assert list(read(text, transpose=True))[0] == tuple(range(3000))
    with pytest.raises(ValueError, match=r"line 3002.*column 3.*'oops'"):
        list(read(text + "last,1,oops,2\n", transpose=True))


MATRICES = {
    "full": "a,b,c\n1,0.60,-0.3\n0.60,1,0.4\n-0.3,0.4,1\n",
    "names on both sides": ",a,b,c\na,1,0.60,-0.3\nb,0.60,1,0.4\nc,-0.3,0.4,1\n",
    "triangle": "a,b,c\n1\n0.60,1\n-0.3,0.4,1\n",
    "bare triangle": "1\n0.60 1\n-0.3 0.4 1\n",
    "triangle with a title": "Table 2\n\n   a  b  c\na 1\nb 0.60 1\nc -0.3 0.4 1\n",
    "names and a numbered title": "Table 2\n\na 1 0.60 -0.3\nb 0.60 1 0.4\nc -0.3 0.4 1\n",
    "triangle with names at the side": "a 1\nb 0.60 1\nc -0.3 0.4 1\n",
    "decimal commas": "1\n0,60;1\n-0,3;0,4;1\n",
    "padded": "a,b,c\n1,,\n0.60,1,\n-0.3,0.4,1\n",
    "upper": "a,b,c\n1,0.60,-0.3\n,1,0.4\n,,1\n",
    "numbered": ",0,1,2\n0,1,0.60,-0.3\n1,0.60,1,0.4\n2,-0.3,0.4,1\n",
}


@pytest.mark.parametrize("name", MATRICES)
def test_a_matrix_is_read_as_written_and_not_as_rows(name):
    rows = read_matrix(io.StringIO(MATRICES[name])).rows
    assert [" ".join(map(str, row)) for row in rows] == ["1 0.60 -0.3", "0.60 1 0.4", "-0.3 0.4 1"]
    with pytest.raises(ValueError, match="--covariance"):
        read(MATRICES[name])


@pytest.mark.parametrize("text", ["5", "4 1\n 1 3", "2000 1999\n1999 3000", "2\n1 2", "1000 1 2\n1001 3 4\n1002 5 6"])
def test_a_bare_matrix_has_no_header(text):
    assert read_matrix(io.StringIO(text)).rows[-1] == list(map(Decimal, text.splitlines()[-1].split()))


def test_an_entry_that_is_missing_on_both_sides():
    with pytest.raises(ValueError, match="'a' and 'c' is missing"):
        read_matrix(io.StringIO("a,b,c\n1,,\n0.6,1,\n,0.4,1\n"))


def test_a_matrix_s_first_column_may_count():
    rows = [[i + j + 1 + 0.5 * (i * j == 1) for j in range(5)] for i in range(5)]
    assert read_matrix(io.StringIO("\n".join(" ".join(f"{x:g}" for x in row) for row in rows))) == rows


def test_which_squares_are_rows():
    with pytest.raises(ValueError, match="--covariance.*--as-rows"):
        read("v,a,b\na,4,1\nb,1,3\n")
    assert list(read("v,a,b\nx,4,1\ny,1,3\n")) == [(4, 1), (1, 3)]
    assert list(read("a,b\n1,0.5\n0.25,1\n")) == [(1, 0.5), (0.25, 1)]
    assert len(list(read(MATRICES["full"], as_rows=True))) == 3


def test_a_matrix_longer_than_the_sample():
    identity = "".join(",".join("01"[i == j] for j in range(150)) + "\n" for i in range(150))
    triangle = "".join("0.125," * i + "1\n" for i in range(150))
    for text in identity, triangle:
        with pytest.raises(ValueError, match="--covariance"):
            read(text)
    assert len(list(read(identity * 2))) == 300


def test_cells_are_offered_as_written():
    table = read("a;b\n 1.234,50 ;−1e-3\n10000000,2;NA\n", thousands=".", missing="keep")
    ((numbers, texts),) = table.column_blocks()
    assert numbers[0] == [1234.5, 10000000.2] and list(texts[0]) == ["1234.50", "10000000.2"] and texts[1][0] == "-1e-3"


def test_a_quoted_cell_may_span_two_batches():
    text = "a,b,note\n" + '1,2,5" pipe\n' + '1,2,"one\n3,4\nthree"\n'.replace("3,4", "two") * 5000
    assert read(text).labels()["note"] == ['5" pipe'] + ["one\ntwo\nthree"] * 5000
