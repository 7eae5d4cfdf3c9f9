"""`purepca fit` against numpy, pandas and scikit-learn."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA as Peer


def numbers(name):
    return pd.read_csv(name).select_dtypes("number")


def eigenvalues(matrix):
    return np.linalg.eigvalsh(matrix)[::-1]


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_summary(purepca):
    out = purepca("fit wine.csv --scale standard").out
    assert "Used 13 columns: alcohol, malic_acid" in out and "Not used: cultivar (text)" in out
    assert f"{eigenvalues(numbers('wine.csv').corr())[0] / 13:.1%}" in out and "█" in out


@pytest.mark.parametrize(
    "options, matrix",
    [
        ("", lambda x: x.cov()),
        ("--solver power", lambda x: x.cov()),
        ("--ddof 0", lambda x: x.cov(ddof=0)),
        ("--scale standard", lambda x: x.corr()),
        ("--scale minmax", lambda x: (x / (x.max() - x.min())).cov()),
        ("--no-center", lambda x: x.T @ x / 149),
        ("--columns Petal_Width,1", lambda x: x.iloc[:, [3, 0]].cov()),
        ("--exclude sepal_width --label 4", lambda x: x.iloc[:, [0, 2]].cov()),
        ("--weights petal_width --ddof 0", lambda x: np.cov(x.iloc[:, :3].T, aweights=x.petal_width, ddof=0)),
    ],
)
def test_options(purepca, options, matrix):
    found = strict(purepca(f"fit iris.csv --json {options}").out)
    assert_allclose(found["explained_variance"], eigenvalues(matrix(numbers("iris.csv"))), rtol=1e-9)


@pytest.mark.parametrize("k, kept", [("2", 2), ("0.8", 5), ("80%", 5), ("kaiser", 3), ("parallel", 3)])
def test_choosing_k(purepca, k, kept):
    assert strict(purepca(f"fit wine.csv --scale standard --json -k {k}").out)["n_components"] == kept


def test_scores(purepca):
    purepca("fit iris.csv -k 2 --whiten --scores s.csv")
    scores = pd.read_csv("s.csv")
    assert list(scores) == ["species", "PC1", "PC2"] and scores.species.equals(pd.read_csv("iris.csv").species)
    assert_allclose(scores[["PC1", "PC2"]], Peer(2, whiten=True).fit_transform(numbers("iris.csv")), atol=1e-10)
    assert purepca("fit iris.csv -k 2 --whiten --scores -").out == Path("s.csv").read_text()


def test_json_is_strict_when_a_variance_overflows(purepca):
    Path("huge.csv").write_text("a,b\n1e200,0\n-1e200,1\n")
    result = purepca("fit huge.csv --json")
    assert strict(result.out)["explained_variance"][0] is None and "null" in result.err


def test_missing_values(purepca):
    frame = pd.read_csv("iris.csv")
    frame.iloc[[0, 70], 1] = None
    frame.to_csv("holes.csv")
    assert "holes.csv: line 2, column 3 ('sepal_width')" in purepca("fit holes.csv", 2).err
    result = purepca("fit holes.csv --missing drop --scores s.csv")
    assert "Dropped 2 rows" in result.out and "leave out 2 rows" in result.err
    scores = pd.read_csv("s.csv", index_col=0)
    assert list(scores.index) == list(frame.dropna().index)
    assert_allclose(scores.iloc[:, 1:], Peer().fit_transform(frame.dropna().iloc[:, :4]), atol=1e-10)
    assert "Imputed 2" in purepca("fit holes.csv -k 1 --missing impute --scores s.csv").out
    assert pd.read_csv("s.csv").PC1.count() == 150


def test_correlations_contributions_and_varimax(purepca):
    line = "fit wine.csv --scale standard -k 3 --correlations --contributions --varimax --scores s.csv"
    found, data, scores = strict(purepca(line + " --json").out), numbers("wine.csv"), pd.read_csv("s.csv")
    for i in range(3):
        assert_allclose(found["correlations"][i], data.corrwith(scores[f"PC{i + 1}"]), atol=1e-10)
        assert_allclose(found["varimax"]["loadings"][i], data.corrwith(scores[f"RC{i + 1}"]), atol=1e-10)
    assert_allclose(found["contributions"], Peer(3).fit(data / data.std()).components_ ** 2, atol=1e-10)
    assert all(title in purepca(line).out for title in ("Correlations", "Contributions", "varimax"))


def test_outliers(purepca):
    with open("iris.csv", "a") as file:
        file.write("5,8,1,0.2,odd one\n")
    line = "fit iris.csv -k 2 --outliers 0.999 --scores s.csv"
    assert "odd one" in purepca(line).out
    found, scores, data = strict(purepca(line + " --json").out)["outliers"], pd.read_csv("s.csv"), numbers("iris.csv")
    peer = Peer(2, whiten=True).fit(data)
    assert_allclose(scores.T2, (peer.transform(data) ** 2).sum(axis=1), rtol=1e-8)
    assert_allclose(scores.Q, ((data - peer.inverse_transform(peer.transform(data))) ** 2).sum(axis=1), rtol=1e-7)
    assert list(scores.outlier) == list((found["t2_limit"] < scores.T2) | (found["q_limit"] < scores.Q))
    assert [row["line"] for row in found["rows"]] == list(scores.index[scores.outlier == 1] + 2)


@pytest.mark.parametrize("triangle", [False, True])
def test_a_matrix(purepca, triangle):
    data = numbers("wine.csv")
    data.cov().where(np.tri(13, dtype=bool) | (not triangle)).to_csv("c.csv")
    found = strict(purepca("fit c.csv --covariance --samples 178 --scale standard --json").out)
    assert_allclose(found["explained_variance"], eigenvalues(data.corr()), rtol=1e-10)
    assert (found["feature_names_in"], found["n_samples"]) == (list(data), 178)


def test_what_is_left_out_is_said_beside_json_too(purepca):
    pd.read_csv("iris.csv").to_csv("numbered.csv", index_label="n")
    err = purepca("fit numbered.csv --json").err
    assert "species (text)" in err and "'n' looks like a row number" in err


def test_text_stays_text(purepca):
    Path("odd.csv").write_text("name,a\x1b[2J,b,c\x1b]0;x\n=1+1,1,2,u\n@x,2,1,u\n-y,4,4,u\n")
    assert "\x1b" not in purepca("fit odd.csv -k 1 --outliers 0.01").out
    assert list(pd.read_csv(io.StringIO(purepca("fit odd.csv --scores -").out)).name) == ["'=1+1", "'@x", "'-y"]


@pytest.mark.parametrize(
    "options, message",
    [
        ("-k 0", "a count, a share"),
        ("-k 1.0", "a count, a share"),
        ("-k 9", "-k 9"),
        ("--scale z", "standard"),
        ("--ddof -1", "0 or more"),
        ("--columns nope", "no column 'nope'"),
        ("--columns species", "line 2, column 5"),
        ("--columns 1,2 --weights 2", "both"),
        ("--encoding nope", "--encoding"),
        ("--delimiter ;", "--delimiter"),
        ("--skip-lines 3-1", "line numbers"),
        ("--outliers 95", "between 0 and 1"),
        ("--samples 5", "--covariance"),
        ("--digits 5", "--certify"),
        ("--certify --digits 0", "--digits"),
        ("--certify --missing impute", "--missing drop"),
        ("--covariance", "square"),
        ("--covariance --scores s.csv", "needs the rows"),
        ("--covariance -k mle", "--samples"),
        ("--json --scores -", "standard output"),
    ],
)
def test_refusals_are_one_line(purepca, options, message):
    result = purepca(f"fit iris.csv {options}", 2)
    assert message in result.err and result.err.count("\n") == 1 and not result.out


def test_a_table_too_large_is_refused_before_its_numbers_are_read(purepca):
    row = "1,2," * 1300 + "3\n"
    Path("large.csv").write_text(row * 100 + row.replace("3", "oops") + row * 2500)
    assert "too large" in purepca("fit large.csv", 2).err


@pytest.mark.parametrize("unit", ["e200", "e-200"])
def test_outliers_whose_squares_are_beyond_the_floats(purepca, folder, unit):
    rows = [(i, 2 * i + i % 2) for i in range(40)] + [(20, 20)]
    (folder / "far.csv").write_text("a,b\n" + "".join(f"{a}{unit},{b}{unit}\n" for a, b in rows))
    found = json.loads(purepca("fit far.csv -k 1 --outliers 0.999 --json").out)
    assert [row["line"] for row in found["outliers"]["rows"]] == [42]
