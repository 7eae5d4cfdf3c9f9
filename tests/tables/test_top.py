"""What stands above the data: preambles are skipped and reported, and nothing that could be a row is."""

import io
import re

import pytest

from purepca.tables import read_table

BODY = "5.1,3.5,x\n4.9,3,y\n6.25,0.5,x\n7,2.5,y\n"
ROWS = [(5.1, 3.5), (4.9, 3), (6.25, 0.5), (7, 2.5)]
PREAMBLES = [
    "Flowers\n",
    "Flowers of 2024\n\n",
    "Flowers,,\n,,\n",
    "Site,7\nBy,me\n",
    "Exported,2024-01-31,\nRows,4,\n",
    "Size,,Other\n",
    "Flowers, stems, leaves\n",
    'Flowers; all of them | 2nd edition\nThe "best" ones, 4 in all\n\n',
    "2024\n",
    "/*quarterly flowers\nsource: my garden\n*/\n<1960 Q1>\n",
    "".join(f"Remark {i}: these flowers were measured with a tape, twice, by the same person.\n" for i in range(400)),
]


def read(text, **options):
    return read_table(io.StringIO(text), **options)


def advised_lines(text, **options):
    with pytest.raises(ValueError) as caught:
        list(read(text, **options))
    first, last = re.search(r"--skip-lines (\d+)(?:-(\d+))?", str(caught.value)).groups()
    return range(int(first), int(last or first) + 1)


@pytest.mark.parametrize("preamble", PREAMBLES, ids=range(len(PREAMBLES)))
@pytest.mark.parametrize("delimiter", ",;\t ")
@pytest.mark.parametrize("copies", [1, 600])
def test_a_preamble_gives_the_clean_file(preamble, delimiter, copies):
    if delimiter != "," and ", " not in preamble:
        preamble = preamble.replace(",", delimiter)
    table = read(preamble + ("a,b,kind\n" + BODY * copies).replace(",", delimiter))
    assert (table.columns, list(table)) == (["a", "b"], ROWS * copies)
    assert re.fullmatch(r"Skipped above the table: lines? 1(-\d+)?.", table.notes[0])


@pytest.mark.parametrize("title", ["Flowers\n", "Flowers,,\n", "Flowers of 2024, by me\n\n"])
@pytest.mark.parametrize("delimiter", ",; ")
def test_a_title_without_a_header(title, delimiter):
    table = read(title.replace(",,", delimiter * 2) + BODY.replace(",", delimiter))
    assert list(table) == ROWS and table.notes == ["Skipped above the table: line 1."]


def test_a_line_of_sizes_and_class_names_is_a_preamble():
    table = read("3,4,good,bad\n1.5,2,3,4,0\n2.5,1,3,5,1\n3.5,7,1,2,0\n")
    assert len(list(table)) == 3 and table.notes == ["Skipped above the table: line 1."]


PROSE = """Reference data
Dataset Name:  Probe (Probe.dat)

File Format:   ASCII
               Certified Values  (lines 12 to 14)
Data:          1 Response Variable (y)
               4 Observations

     Parameter          Estimate             of Estimate
        B0        -0.262323073774029     0.232818234301152
        B1         1.00211681802045      0.429796848199937E-03
Regression     1   4255954.13232369   4255954.13232369   5436385.54079785
Residual      34   26.6173985294224   0.782864662630069

"""


def test_certified_values_above_the_data():
    table = read(PROSE + "Data:    y      x\n" + "".join(f"     {y:5}  {x:5}\n" for y, x in ROWS * 3))
    assert (table.columns, list(table)) == (["y", "x"], ROWS * 3)
    assert list(read(PROSE + "Data: Y\n-------\n" + "  10000001\n  10000003\n  10000002\n")) == [
        (10000001,),
        (10000003,),
        (10000002,),
    ]


def test_arff():
    declarations = "% it's a test\n@RELATION r\n@attribute 'leaf size' REAL\n@attribute b numeric\n"
    declarations += "@attribute class {1,2}\n@attribute note string\n\n@DATA\n"
    table = read(declarations + "% 1,2,3,4\n5.1,3.5,1,'a, b'\n4.9,?,2,c\n%\n", missing="keep")
    assert table.columns == ["leaf size", "b"] and str(list(table)) == "[(5.1, 3.5), (4.9, nan)]"
    assert table.labels() == {"class": ["1", "2"], "note": ["a, b", "c"]} and "1-8" in table.notes[0]


@pytest.mark.parametrize("row", ["5.1,3.5", "5.1", "5.1 3.5 x", "5.1;3.5;x", "5.1,3.5,1,x", "5.1,oops,x", "4o.5,NA,x"])
@pytest.mark.parametrize("above", ["", "Flowers\n\n", "a,b,kind\n", "Flowers\na,b,kind\n"])
def test_a_damaged_first_row_is_not_a_preamble(row, above):
    with pytest.raises(ValueError, match=rf"line {above.count(chr(10)) + 1}\b"):
        list(read(f"{above}{row}\n{BODY}"))


@pytest.mark.parametrize(
    "above, below",
    [
        ("Flowers\n\na,b,kind\ncm,kg,\n", ""),
        ("a,b,kind\ncm,kg,\nmean,peak,\n", ""),
        ("a,b,kind\n(measured twice)\n(by hand)\n", ""),
        ("Flowers\n1,2,3\nRun by me\n\na,b,kind\n", ""),
        ("4,2\n", ""),
        ("a,b,kind\n", "\nSource: me\nTaken in 2024, by hand\nn = 4\n"),
        ("a,b,kind\n", "Source: me,,\nAll rights reserved,,\n"),
    ],
)
@pytest.mark.parametrize("copies", [1, 1333])  # the latter ends a batch inside the footer
def test_advice_is_right_the_first_time(above, below, copies):
    text = above + BODY * copies + below
    assert list(read(text, skip_lines=advised_lines(text))) == ROWS * copies


def test_advice_takes_in_the_totals_above_a_footer():
    assert advised_lines(f"a,b,kind\n{BODY}23.25,9.5,Total\nSource: me\n") == range(6, 8)


SPECTRA = "{0}0.51,0.53,0.56\n{1}0.48,0.5,0.54\n{2}0.55,0.58,0.6\n"


@pytest.mark.parametrize("numbers", ["900,902,904", "850,852.02,854.03", "3999.6,3997.7,3995.8", "1990,2000,2005"])
@pytest.mark.parametrize(
    "name, cells", [("Variety", ["a,", "b,", "a,"]), ("Fat", ["1.5,", "9,", "3,"]), (",Fat", ["0,1,", "1,2,", "2,1,"])]
)
@pytest.mark.parametrize("title", ["", "Spectra\n"])
def test_wavelengths_or_years_after_a_name(numbers, name, cells, title):
    table = read(f"{title}{name},{numbers}\n" + SPECTRA.format(*cells))
    assert table.columns[-3:] == numbers.split(",") and len(list(table)) == 3


def test_years_over_a_sparse_table_with_details_above():
    text = '"Source","Indicators",\n\n"Updated","2024-01-31",\n\n"Country Name","Code","1960","1961","1962",\n'
    table = read(text + '"Aruba","ABW","","54.5","",\n"Chad","TCD","3000.5","","1.5",\n' * 2, missing="keep")
    assert table.columns == ["1960", "1961", "1962"] and len(list(table)) == 4


@pytest.mark.parametrize(
    "text", ["ann,1,2,3\nbob,4,6,5\ncy,7,9,9\n", "Sun,333000,109,28\nEarth,1,1,1\nMars,0.11,0.53,0.38\n"]
)
def test_a_first_row_that_is_in_order_by_chance_is_data(text):
    assert len(list(read(text))) == 3


@pytest.mark.parametrize("header", ["mpg cyl hp", "car mpg cyl hp"])
@pytest.mark.parametrize(
    "rows, line",
    [
        ("Valiant 18.1 6 105\nMerc 230 22.8 4 95\nMerc 280 19.2 6 123\nHornet 4 Drive 21.4 6 110\n", 3),
        ("Merc 230 22.8 4 95\nMerc 280 19.2 6 123\nFiat 128 32.4 4 66\nValiant 18.1 6 105\n", 2),
    ],
)
def test_unquoted_names_with_spaces_are_blamed_on_their_row(header, rows, line):
    with pytest.raises(ValueError, match=f"^line {line} has 5 cells.*quote.*space"):
        list(read(f"{header}\n{rows}"))


def test_unquoted_names_of_words_alone_are_joined():
    table = read("rain sun\nNew York 1.5 2\nOhio 2.5 4\nSan Luis Obispo 3 1\nNew Mexico 2 2\n")
    assert table.labels() == {"column1": ["New York", "Ohio", "San Luis Obispo", "New Mexico"]}


@pytest.mark.parametrize("copies", [1, 2000])
def test_a_series_matrix_from_geo(copies):
    top = '!Series_title\t"Flowers"\n\n' + '!Sample_taxid_ch1\t"9606"\t"9606"\n' * copies
    body = "".join(f'"{i}_s_at"\t{a}\t{b}\n' for i, (a, b) in enumerate(ROWS * copies))
    table = read(f'{top}!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\n{body}!series_matrix_table_end\n')
    assert (table.columns, list(table)) == (["GSM1", "GSM2"], ROWS * copies)
    assert table.notes == [f"Skipped above the table: lines 1-{copies + 3}."]


@pytest.mark.parametrize("copies", [1, 3000])
def test_totals_above_the_data(copies):
    text = f"a,b,kind\n{23.25 * copies},{9.5 * copies},{{}}\n{BODY * copies}"
    assert advised_lines(text.format("Total")) == range(2, 3)
    table = read(text.format("World"))
    assert len(list(table)) == 4 * copies + 1 and table.notes[-1].endswith("--skip-lines 2.")


def test_a_name_that_only_starts_like_a_total_may_lie_at_the_mean():
    assert len(list(read(f"a,b,kind\n5.81,2.38,Sumatra\n{BODY}"))) == 5


def test_a_footer_that_would_be_imputed_gets_a_note():
    table = read("kind,a,b\nx,1,2.5\ny,3.5,1\nx,2,2\nSource: me,,\n", missing="keep")
    assert len(list(table)) == 4 and table.notes[-1].endswith("--skip-lines 5.")


def test_a_row_in_a_comment_gets_a_note():
    table = read(f"a,b,kind\n{BODY}#1.5,2,x\n{BODY}")
    assert list(table) == ROWS * 2 and "Line 6" in table.notes[-1] and "skipped" in table.notes[-1]


def test_names_in_single_quotes_are_found_without_them():
    assert list(read(f"'a','b','kind'\n{BODY}", columns=["a", "b"])) == ROWS


@pytest.mark.parametrize("top", ["Instrument,X200\nScans,32\n\n", "My spectra\n"])
@pytest.mark.parametrize("delimiter", ",\t ")
@pytest.mark.parametrize("header", ["", "sample,1990,1991,1992,1993\n"])
def test_settings_or_a_title_above_years_or_no_header(top, delimiter, header):
    table = read((top + header + "".join(f"s{i},{i}.5,2,1,3\n" for i in range(6))).replace(",", delimiter))
    assert list(table) == [(i + 0.5, 2, 1, 3) for i in range(6)] and table.has_header == bool(header)


@pytest.mark.parametrize("top", ["My table\n", "Instrument X200\nScans 32\n\n"])
def test_two_words_above_years_are_not_names_after_row_names(top):
    assert read(f"{top}place 1990 1991\nx 1.5 2\ny 3 1.5\nz 2 2\n").columns == ["1990", "1991"]


def test_evenly_spaced_names_among_counts_of_their_size():
    counts = [[(i * 611 + j * j * 397) % 3000 for j in range(12)] for i in range(8)]
    body = "".join(f"s{i}," + ",".join(map(str, row)) + "\n" for i, row in enumerate(counts))
    assert list(map(list, read("Variety," + ",".join(map(str, range(900, 924, 2))) + "\n" + body))) == counts


WEIGHED = "".join(f"{'xy'[i % 2]},{(i * 7) % 5 + 0.25},{(i * 3) % 7 + 0.5},{(i * i) % 6 + 0.75}\n" for i in range(12))


@pytest.mark.parametrize("numbers", ["2,4,3", "1,2,3", "450,520,680", "3999.6,3997.7,3001.5", "101,305,207"])
@pytest.mark.parametrize("width", [3, 4])
@pytest.mark.parametrize("title", ["", "Plant growth data\n", "Dry mass\n", "Results\n\n"])
@pytest.mark.parametrize("delimiter", ", ")
def test_a_few_numbers_after_an_unknown_word_are_not_taken_for_data(numbers, width, title, delimiter):
    lines = [delimiter.join(line.split(",")[:width]) for line in f"Variety,{numbers}\n{WEIGHED}".splitlines()]
    text, line = title + "\n".join(lines), title.count("\n") + 1
    with pytest.raises(ValueError, match=f"line {line} could be names.*--header"):
        read(text)
    table = read(text, header=True, skip_lines=range(line))
    assert table.columns == numbers.split(",")[: width - 1] and len(list(table)) == 12


@pytest.mark.parametrize("header", ["", "kind,a,b,c\n", "a,b,c\n"])
@pytest.mark.parametrize("delimiter", "\t ")
def test_a_small_example_may_start_with_1_2_3(header, delimiter):
    text = header + "x,1,2,3\ny,4.5,5.5,1.5\nz,2.5,7.5,6.5\n"
    assert list(read(text.replace(",", delimiter))) == [(1, 2, 3), (4.5, 5.5, 1.5), (2.5, 7.5, 6.5)]


def test_a_simulation_may_start_from_round_numbers():
    rows = [(i / 8, 20 + i * i / 64, 100 - i**3 / 512) for i in range(8)]
    assert list(read("".join(f"{t},{x},{y}\n" for t, x, y in rows))) == rows


def test_years_below_a_line_of_names_are_not_taken_for_data():
    with pytest.raises(ValueError, match="line 2 could be names.*--skip-lines 1$"):
        read("site,rain,sun,wind\n,2019,2020,2021\n" + WEIGHED)


@pytest.mark.parametrize("title", ["My data", "Plant growth data"])
@pytest.mark.parametrize("header", ["", "a b c\n"])
@pytest.mark.parametrize("rows", [[(11, 15, 27), (26, 28, 3), (32, 4, 7)], [(1.5, 15, 27), (2.5, 28, 3), (3, 4, 7)]])
def test_a_short_title_right_above_spaces(title, header, rows):
    table = read(f"{title}\n{header}" + "".join(f"{a} {b} {c}\n" for a, b, c in rows))
    assert list(table) == rows and (not header or table.columns == ["a", "b", "c"])


@pytest.mark.parametrize("text", ["My Data\n11 15 27\n26 28 3\n32 4 7\n", "Results\n5;2\n1;3\n2;2\n", "a\n1,5\n1,25\n"])
def test_words_above_what_could_be_row_names_are_asked_about(text):
    with pytest.raises(ValueError, match="line 1 has a name fewer.*--skip-lines 1 "):
        read(text)


@pytest.mark.parametrize(
    "text, header",
    [
        ("a b\n1 5 2\n2 1 3\n3 2 2\n", None),
        ("  a b\n7 5 2\n4 1 3\n9 2 2\n", None),
        ("a b\n7 5 2\n4 1 3\n9 2 2\n", True),
    ],
)
def test_row_names_that_r_counts_or_indents(text, header):
    table = read(text, header=header)
    assert (table.columns, list(table)) == (["a", "b"], [(5, 2), (1, 3), (2, 2)])


def test_arff_with_tens_of_thousands_of_attributes():
    top = "@relation r\n" + "".join(f"@attribute g{j} numeric\n" for j in range(17_000)) + "@data\n"
    assert read(top + "1.5," * 16_999 + "2\n").columns[-1] == "g16999"


def test_two_numbers_far_above_the_rest_could_be_names():
    with pytest.raises(ValueError, match="line 1 could be names"):
        read("Variety,900,902\n" + "x,0.5,0.25\ny,0.75,0.5\n" * 3)


COUNTS = [(51 + i * 7 % 9, 35 - i * 5 % 8, 14 + i % 3, 2 + i % 2) for i in range(12)]


def as_text(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("first", [(2550, 750, 700, 100), (81000, 2500, 300, 9550), (700, -900, 3, -41)])
@pytest.mark.parametrize("width", [2, 3, 4])
def test_an_extreme_first_row_is_data(first, width):
    rows = [row[:width] for row in [first, *COUNTS]]
    assert list(read(as_text(rows))) == rows


def test_a_standard_in_round_steps_below_the_names_is_data():
    rows = [(1000, 2000, 3000, 4000), *COUNTS]
    text = "name,a,b,c,d\n" + as_text((name, *row) for name, row in zip("ABCDEFGHIJKLM", rows))
    assert list(read(text)) == rows


@pytest.mark.parametrize("names", ["900,950", "3999.6,3997.7", "480,550,601", "0,0.5,1,2"])
def test_numbers_in_a_band_of_their_own_could_be_names(names):
    width = names.count(",") + 1
    body = as_text((name, *(x + 10 for x in row[:width])) for name, row in zip("ABCDEFGHIJKL", COUNTS))
    with pytest.raises(ValueError, match="line 1 could be names"):
        read(f"Land,{names}\n{body}")


@pytest.mark.parametrize(
    "footer",
    [
        "{sums},Total\n5.8125,2.375,Average\n",
        "5.81,2.38,Mean\n0.99,1.31,SD\n",
        "{sums},Sum\n4.9,0.5,Min\n7,3.5,Max\n,,Source: me\n",
    ],
)
@pytest.mark.parametrize("copies", [1, 1333])  # the latter ends a batch inside the footer
def test_totals_or_means_that_open_a_footer(footer, copies):
    text = "a,b,kind\n" + BODY * copies + footer.format(sums=f"{23.25 * copies},{9.5 * copies}")
    assert list(read(text, skip_lines=advised_lines(text, missing="keep"))) == ROWS * copies


def test_a_firm_called_total_may_come_near_the_end():
    table = read(f"a,b,kind\n{BODY}3,1,Total\n4,2,Volvo\n")
    assert len(list(table)) == 6 and not table.notes


def test_a_model_of_the_rows_advises_transposing():
    text = "gene,ctl,low,high\nTP53,900,880,910\nMYC,10,12,80\n"
    with pytest.raises(ValueError, match="pass --transpose$"):
        read(text, match=["MYC", "TP53"])
    assert list(read(text, match=["MYC", "TP53"], transpose=True))[0] == (10, 900)
