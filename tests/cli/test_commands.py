"""transform, verify, export, bundle, explain and prove."""

import io
import json
import runpy
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose


@pytest.fixture
def saved(purepca):
    purepca("fit iris.csv -k 2 --scale standard --save m.json --scores s.csv")
    return Path("s.csv").read_text()


def test_transform_matches_columns_by_name(purepca, saved):
    frame = pd.read_csv("iris.csv").iloc[:, ::-1].rename(columns=lambda name: name.replace("al", "AL"))
    frame.assign(extra=1.5).to_csv("new.csv", index=False, sep=";", decimal=",")
    result = purepca("transform m.json new.csv")
    assert result.out == saved and "'extra'" in result.err


def test_transform_takes_columns_in_order_where_there_are_no_names(purepca, saved):
    Path("one.csv").write_text("5.1,3.5,1.4,0.2,setosa\n")
    assert purepca("transform m.json one.csv").out.splitlines()[1] == saved.splitlines()[1]
    Path("one.csv").write_text("5.1,3.5,1.4\n")
    assert "the model has 4 columns" in purepca("transform m.json one.csv", 2).err


def test_transform_names_what_is_missing(purepca, saved):
    pd.read_csv("iris.csv").drop(columns=["sepal_width", "petal_width"]).to_csv("new.csv")
    assert "no column 'sepal_width', 'petal_width'" in purepca("transform m.json new.csv", 2).err


def test_transform_flags_outliers_and_drops_rows(purepca, saved):
    Path("new.csv").write_text("5.8,3,3.8,1.2\n5.8,NA,3.8,1.2\n5.8,9,3.8,1.2\n")
    result = purepca("transform m.json new.csv --missing drop --outliers 0.99")
    assert list(pd.read_csv(io.StringIO(result.out)).outlier) == [0, 1] and "1 row with missing" in result.err


def test_a_truncated_model_flags_a_broken_total(purepca):
    Path("parts.csv").write_text("a,b,total\n" + "".join(f"{i % 7},{i % 3},{i % 7 + i % 3}\n" for i in range(50)))
    Path("new.csv").write_text("a,b,total\n3,1,4\n3,1,4.001\n")
    purepca("fit parts.csv -k 1 --save parts.json")
    assert list(pd.read_csv(io.StringIO(purepca("transform parts.json new.csv --outliers").out)).outlier) == [0, 1]


def test_a_cut_model(purepca, saved):
    Path("m.json").write_text(Path("m.json").read_text()[:200])
    assert "m.json: " in purepca("transform m.json iris.csv", 2).err


def test_export(purepca, saved):
    purepca("export m.json --to python -o scores.py")
    assert_allclose(
        runpy.run_path("scores.py")["transform"]([5.1, 3.5, 1.4, 0.2]),
        list(pd.read_csv("s.csv").iloc[0, 1:]),
        rtol=1e-12,
    )
    assert purepca("export m.json --to sql").out.startswith("SELECT")
    source = purepca("export m.json --to c --float32 --prefix iris --level 0.95").out
    assert "int iris_check(const float *row" in source and "0.95" in source


def test_bundle(purepca):
    purepca("bundle -o one.py")
    assert_allclose(runpy.run_path("one.py")["PCA"](1).fit([[0, 0], [0, 2]]).explained_variance_, [2], rtol=1e-14)
    purepca("bundle --only eigenpairs,steps -o one.py")
    assert {"PCA", "eigenpairs", "steps"} & set(runpy.run_path("one.py")) == {"eigenpairs", "steps"}


@pytest.mark.parametrize(
    "options, again", [("", ""), ("--scale standard -k 2 --exclude 2", ""), ("--weights petal_width",) * 2]
)
def test_certify_and_verify(purepca, options, again):
    assert "Proved" in purepca(f"fit iris.csv {options} --certify c.json").out
    assert "holds" in purepca(f"verify c.json iris.csv {again}").out
    pd.read_csv("iris.csv").rename(columns=str.upper).to_csv("same.csv", sep=";", decimal=",")
    purepca(f"verify c.json same.csv {again}")
    Path("iris.csv").write_text(Path("iris.csv").read_text().replace("5.1", "5.2", 1))
    assert "refused" in purepca(f"verify c.json iris.csv {again}", 1).err


def test_certify_with_dropped_rows_and_no_header(purepca):
    Path("x.csv").write_text("1,2\n3,NA\n4,1\n0,0\n")
    found = json.loads(purepca("fit x.csv --missing drop --json --digits 30 --certify c.json").out)["certificate"]
    assert min(found["correct_digits"]) >= 12 and len(found["variances"][0][0]) > 30
    purepca("verify c.json x.csv")


def test_verify_tells_a_bad_certificate_from_a_bad_file(purepca):
    purepca("fit iris.csv --weights 4 --certify c.json")
    assert "--weights" in purepca("verify c.json iris.csv", 2).err
    assert "not a valid certificate" in purepca("verify iris.csv iris.csv", 1).err
    assert "nowhere.csv" in purepca("verify c.json nowhere.csv --weights 4", 2).err


@pytest.mark.parametrize("solver", ["jacobi", "power", "rayleigh"])
def test_explain(purepca, solver):
    out = purepca(f"explain iris.csv --solver {solver}").out
    assert solver in out.lower() and "sepal_length" in out


def test_pages(purepca):
    purepca("explain iris.csv --html lesson.html")
    purepca("fit iris.csv --label species --certify --report report.html")
    assert "sepal_length" in Path("lesson.html").read_text("utf-8")
    assert "line 52 versicolor" in Path("report.html").read_text("utf-8")


def test_prove_passes_its_arguments_on(purepca):
    assert json.loads(purepca("prove gram_eigenpairs --json").out)[0]["holds"] is True


@pytest.mark.parametrize("line", ["", "--help", "fit --help", "transform -h", "verify -h", "explain -h", "--version"])
def test_help(purepca, line):
    assert "purepca" in purepca(line).out
