"""`purepca verify` and `fit --certify`: one verdict, and an exit status that follows it."""

import json
from pathlib import Path

import pytest

from purepca import PCA, certify, read_table
from tests.certificates.test_as_written import TEXTS
from tests.certificates.test_verdict import CROSS, changed, nudged, resaved
from tests.certificates.test_verify import NAMES, OLD, ROWS, WEIGHTS


def write(name, rows):
    Path(name).write_text("\n".join(",".join(map(str, row)) for row in rows) + "\n", encoding="utf-8")


def certify_iris(**change):
    rows = list(read_table("iris.csv"))
    model = PCA().fit(rows)
    wrong = changed(model, **{name: how(getattr(model, name)) for name, how in change.items()})
    Path("c.json").write_text(certify(wrong, rows).to_json(), encoding="utf-8")


@pytest.mark.parametrize(
    "change, shown",
    [
        ({"components_": lambda c: [c[1], c[0], *c[2:]]}, "0 in axes (PC1, PC2)"),
        ({"explained_variance_": lambda v: [999, -5, *v[2:]]}, " 999.0 "),
        ({"mean_": lambda v: nudged(v, 1, 0.1)}, "0 in mean (column 2)"),
    ],
)
def test_a_wrong_model_fails(purepca, change, shown):
    certify_iris(**change)
    out = purepca("verify c.json iris.csv", 1).out
    assert shown in out and "NOT right" in out and "holds" not in out


def test_digits_sets_the_bar(purepca):
    certify_iris(explained_variance_=lambda v: nudged(v, 0, 3e-7))
    assert "rounded to floats" in purepca("verify c.json iris.csv --digits 6").out
    purepca("verify c.json iris.csv --digits 7", 1)
    purepca("verify c.json iris.csv", 1)
    assert "--digits" in purepca("verify c.json iris.csv --digits 0", 2).err


def test_fit_gives_the_same_verdict(purepca):
    verdict = next(line for line in purepca("fit iris.csv --certify c.json").out.splitlines() if "Proved in" in line)
    assert verdict in purepca("verify c.json iris.csv").out
    assert "NOT right to 17" in purepca("fit iris.csv --certify c.json --digits 17", 1).out
    assert "NOT right to 17" in purepca("verify c.json iris.csv --digits 17", 1).out
    assert json.loads(purepca("fit iris.csv --certify --digits 17 --json", 1).out)["certificate"]["right"] is False
    purepca("fit iris.csv --certify --digits 40")


def test_model_ties_the_certificate_to_a_saved_one(purepca):
    purepca("fit iris.csv -k 2 --whiten --certify c.json --save own.json")
    purepca("fit iris.csv -k 2 --scale standard --save other.json")
    assert "own.json" in purepca("verify c.json iris.csv --model own.json").out
    assert "another model" in purepca("verify c.json iris.csv --model other.json", 1).err
    purepca("fit iris.csv -k 2 --save unwhitened.json")
    assert "'whiten' differs" in purepca("verify c.json iris.csv --model unwhitened.json", 1).err
    assert "iris.csv" in purepca("verify c.json iris.csv --model iris.csv", 2).err


def test_columns_are_matched_as_the_model_would_match_them(purepca):
    table = read_table("iris.csv")
    model = PCA(2).fit(rows := list(table))
    Path("c.json").write_text(certify(model, rows).to_json(), encoding="utf-8")
    for names, status in (table.columns, 0), (table.columns[::-1], 1):
        Path("m.json").write_text(resaved(model, feature_names_in=lambda _, names=names: names).to_json())
        purepca("verify c.json iris.csv --model m.json", status)


def test_ties_nulls_and_dropped_rows_are_shown(purepca):
    write("x.csv", [row + [7] for row in CROSS] + [[1, "", 2, 3, 7]])
    for line in "fit x.csv --missing drop --certify c.json", "verify c.json x.csv":
        out = purepca(line).out
        assert out.count("tie: PC2 to PC3") == 2 and out.endswith("null\n") and "1 incomplete row" in out


def test_a_files_decimals_are_what_is_certified(purepca):
    write("x.csv", zip(TEXTS))
    assert "9.99999999999999999e-3  1.00000000000000001e-2" in purepca("fit x.csv --certify c.json").out
    assert "floats" not in purepca("verify c.json x.csv").out
    write("x.csv", [[1 / 3], [1 / 7]])
    purepca("fit x.csv --certify c.json")
    assert "printed floats" in purepca("verify c.json x.csv").out


@pytest.mark.parametrize("options", ["--transpose", "--na ND,-200", "--transpose --na ND,-200"])
def test_the_readers_options(purepca, options):
    rows = [["name", "a", "b", "c"], ["p", 1.5, 2, 4], ["q", 2.5, 7, 1], ["r", 0.1, 3, 3], ["s", 4, 4.4, 9]]
    rows += [["t", "ND", 1, 1], ["u", 2, -200, 1]] * ("--na" in options)
    write("x.csv", zip(*rows) if "--transpose" in options else rows)
    purepca(f"fit x.csv {options} --missing drop --certify c.json")
    assert "4 rows" in purepca(f"verify c.json x.csv {options}").out


def test_a_stored_certificate_of_version_1(purepca):
    write("x.csv", [[*NAMES, "w"]] + [["" if x is None else x for x in row] + [w] for row, w in zip(ROWS, WEIGHTS)])
    Path("c.json").write_text(OLD, encoding="utf-8")
    assert "holds" in purepca("verify c.json x.csv --weights w").out
