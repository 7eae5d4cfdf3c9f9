"""Nothing is lost: not an input, not another output, and not an earlier result."""

import os
from pathlib import Path

import pytest


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "fit iris.csv --scores iris.csv",
        "fit iris.csv --save ./iris.csv",
        "fit iris.csv --certify soft.csv",
        "fit soft.csv --scores hard.csv",
        "fit iris.csv --scores new --save ./new",
        "explain iris.csv --html iris.csv",
        "transform m.json iris.csv -o m.json",
        "export m.json --to c -o m.json",
    ],
)
def test_no_output_over_an_input_or_another_output(purepca, folder, line):
    os.symlink("iris.csv", "soft.csv")
    os.link("iris.csv", "hard.csv")
    purepca("fit iris.csv --save m.json")
    before = contents(folder)
    assert "same file" in purepca(line, 2).err
    assert contents(folder) == before


@pytest.mark.parametrize("options", ["-k 9", "--certify nowhere/c.json", "--certify .", "-k 1 --outliers --ddof 999"])
def test_a_failure_leaves_the_old_outputs(purepca, folder, options):
    Path("s.csv").write_text("old")
    before = contents(folder)
    purepca(f"fit iris.csv --scores s.csv --save m.json {options}", 2)
    assert contents(folder) == before


def test_a_late_bad_row_leaves_the_old_output(purepca, folder):
    purepca("fit iris.csv --save m.json --scores s.csv")
    Path("long.csv").write_text("1,2,3,4\n5,6,7,9\n" * 5000 + "1,2,x,4\n")
    before = contents(folder)
    assert "line 10001" in purepca("transform m.json long.csv -o s.csv", 2).err
    assert contents(folder) == before


def test_replacing_keeps_a_link_and_the_permissions(purepca):
    Path("private.csv").touch(0o600)
    os.symlink("private.csv", "s.csv")
    purepca("fit iris.csv --scores s.csv")
    assert os.path.islink("s.csv") and os.stat("private.csv").st_mode & 0o777 == 0o600
    assert Path("private.csv").read_text().startswith("species,PC1")
