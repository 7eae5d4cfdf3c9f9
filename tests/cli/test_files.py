"""The options that say how a file is laid out, through each command; and files large enough to be shared out."""

import json
import os
import shutil
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from purepca.cli import workers
from purepca.tables.conversion import Converter


def variances(result):
    return json.loads(result.out)["explained_variance"]


def eigenvalues(matrix):
    return np.linalg.eigvalsh(matrix)[::-1]


def test_an_identifier_and_a_title_are_reported_and_the_identifier_labels_the_scores(purepca):
    frame = pd.read_csv("iris.csv").assign(PatientID=range(9_000_000, 0, -60_000))
    Path("x.csv").write_text("Flowers\n\n" + frame.to_csv(index=False))
    out = purepca("fit x.csv --scores s.csv").out
    assert "PatientID (identifier)" in out and "Skipped above the table: line 1." in out and "Used 4" in out
    assert pd.read_csv("s.csv").PatientID.equals(frame.PatientID)


def test_transpose_in_every_command(purepca):
    frame = pd.read_csv("usarrests.csv", index_col=0)
    frame.T.to_csv("t.csv")
    result = purepca("fit t.csv --transpose --json --save m.json --certify c.json --scores s.csv")
    assert_allclose(variances(result), eigenvalues(frame.cov()), rtol=1e-11)
    assert list(pd.read_csv("s.csv")["sample"]) == list(frame.index)
    frame.T.iloc[::-1].to_csv("reversed.csv")
    assert purepca("transform m.json reversed.csv --transpose").out == Path("s.csv").read_text()
    purepca("verify c.json reversed.csv --transpose")
    purepca("verify c.json usarrests.csv")


@pytest.mark.parametrize("option", ["--na ND,-200", "--na -200,ND", "--na -200 --na ND"])
def test_marks_of_missing_values(purepca, option):
    Path("x.csv").write_text("a,b\n1,2\nND,ND\n3,-200.0\n4,1\n0,0\n")
    result = purepca(f"fit x.csv {option} --missing drop --json")
    assert_allclose(variances(result), eigenvalues(np.cov([[1, 4, 0], [2, 1, 0]])), rtol=1e-12)


def test_lines_to_skip_add_up(purepca):
    Path("x.csv").write_text("a,b\ncm,kg\n1,2\n4,1\n0,0\nSource: me\nAll rights reserved\n")
    result = purepca("fit x.csv --skip-lines 2 --skip-lines 6-7 --json")
    assert_allclose(variances(result), eigenvalues(np.cov([[1, 4, 0], [2, 1, 0]])), rtol=1e-12)


def test_a_matrix_is_not_taken_for_rows(purepca):
    matrix = [[1, 0.6, 0.3], [0.6, 1, 0.4], [0.3, 0.4, 1]]
    np.savetxt("full.txt", matrix)
    Path("triangle.csv").write_text("a,b,c\n1\n0.6,1\n0.3,0.4,1\n")
    for name in "full.txt", "triangle.csv":
        assert "--covariance" in purepca(f"fit {name}", 2).err
        assert_allclose(variances(purepca(f"fit {name} --covariance --json")), eigenvalues(matrix), rtol=1e-12)
    found = variances(purepca("fit full.txt --as-rows -k 2 --json"))
    assert_allclose(found, eigenvalues(np.cov(matrix))[:2], rtol=1e-12)


@pytest.mark.parametrize(
    "cells",
    [
        ["10000000.2", "10000000.1", "10000000.3"],
        ["1.00000000000000002e7", "+10000000.0000000001", "100000000000000003E-10"],
        ["1.5e-05", "0.00025", "-.5E-4", "3e+0"],
        ["1.0000000000001e+25", "1.0000000000002e+25", "1.0000000000004e+25"],
    ],
)
def test_cells_count_as_written(purepca, cells):
    Path("x.csv").write_text("y\n" + "\n".join(cells))
    exact = list(map(Fraction, cells))
    variance = sum((x - sum(exact) / len(exact)) ** 2 for x in exact) / (len(exact) - 1)
    assert_allclose(variances(purepca("fit x.csv --json")), [float(variance)], rtol=1e-14)


@pytest.fixture
def large(monkeypatch):
    """Five batches, all of which go to two workers."""
    monkeypatch.setattr(workers, "PATIENCE", 0)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(15_000, 3)).round(3), columns=list("abc"))
    frame = frame.assign(w=frame.index % 3, name=[f"row\n{i}" for i in frame.index])
    frame.iloc[::1000, 0] = None
    frame.to_csv("large.csv", index=False)
    return frame


def test_workers_give_what_one_process_gives(purepca, large, monkeypatch):
    line = "fit large.csv --weights w --missing drop -k 2 --outliers --scores s.csv --json"
    with monkeypatch.context() as patch:
        patch.delattr(Converter, "convert")  # so that only another process can read the rows
        shared, scores, kept = purepca(line), Path("s.csv").read_text(), large.dropna()
    assert_allclose(variances(shared), eigenvalues(np.cov(kept.iloc[:, :3].T, fweights=kept.w))[:2], rtol=1e-11)
    assert list(pd.read_csv("s.csv").name) == list(kept.name) and "leave out 15 rows" in shared.err
    monkeypatch.setattr(workers, "PATIENCE", 1e9)
    assert (purepca(line), Path("s.csv").read_text()) == (shared, scores)


@pytest.mark.parametrize("interpreter", [None, "nowhere", shutil.which("false")], ids=["unknown", "absent", "failing"])
def test_the_work_is_done_though_no_worker_runs(purepca, large, monkeypatch, interpreter):
    monkeypatch.setattr(sys, "executable", interpreter)
    result = purepca("fit large.csv --missing drop --exclude w --json")
    assert_allclose(variances(result), eigenvalues(large.dropna().iloc[:, :3].cov()), rtol=1e-11)


def test_workers_run_nothing_from_the_folder_of_the_data(purepca, large):
    Path("pickle.py").write_text("open('ran', 'w')")
    purepca("fit large.csv --missing drop")
    assert not os.path.exists("ran")


def test_workers_report_the_first_bad_cell(purepca, large):
    large = large.astype(object)
    large.iloc[[7001, 14_001], 1] = "oops", "worse"
    large.to_csv("large.csv", index=False)
    assert "line 14004, column 2 ('b'): 'oops'" in purepca("fit large.csv --missing drop", 2).err


def test_every_command_reports_skipped_lines(purepca):
    text, note = "Flowers\nof 1935\n" + Path("iris.csv").read_text(), "Skipped above the table: lines 1-2."
    Path("x.csv").write_text(text)
    Path("other.csv").write_text(text.replace("5.1", "5.2"))
    assert note in purepca("fit x.csv --save m.json --certify c.json").out
    for line, status in ("transform m.json x.csv", 0), ("verify c.json x.csv", 0), ("verify c.json other.csv", 1):
        assert note in purepca(line, status).err
