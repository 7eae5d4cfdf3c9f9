"""The terminal lesson: every number that it prints is checked against numpy, or against `steps` itself."""

import json
import math
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from purepca import PCA
from purepca.cli import main
from purepca.explain import labelled_rows, lesson
from purepca.explain.analysed_table import AnalysedTable
from purepca.explain.document import Formula, short_names
from purepca.explain.pca_lesson import stages
from purepca.proofs.book import names as theorem_names
from tests.datasets import ROOT, correlated, sample
from tests.explain.tables import AWKWARD, HOLES, PLAIN, Named

SOLVERS = ["jacobi", "power", "rayleigh"]
STAGES = ["data", "centring", "scaling", "covariance", "iteration", "choice", "projection", "result"]
WINE = sample("wine")
WINE_C = np.corrcoef(np.array(WINE).T)
WINE_VALUES = np.linalg.eigvalsh(WINE_C)[::-1]


def tables(model, rows, stage, weights=None):
    parts = list(stages(AnalysedTable(model, rows, weights)).values())[STAGES.index(stage)]
    return [grid.cells for part in parts if isinstance(part, list) for grid in part]


def body(cells):
    return np.array([[0 if cell == "·" else float(cell) for cell in row[1:]] for row in cells[1:]])


def column(cells, heading):
    j = cells[0].index(heading)
    return [float(row[j].rstrip("°%")) for row in cells[1:] if row[j]]


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("name", AWKWARD)
def test_a_lesson_fits_a_few_screens(name, solver):
    rows, options = AWKWARD[name]
    text = lesson(PCA(solver=solver, **options).fit(rows), rows)
    lines = text.split("\n")
    assert len(lines) < 200 and max(map(len, lines)) <= 80
    assert re.findall(r"^(\d)\. ", text, re.MULTILINE) == list("12345678")
    assert not re.search(r"\b(nan|inf|None)\b", text)


def every_formula():
    fits = [AWKWARD[name] for name in ("not centred", "null components", "min-max", "constant columns")]
    parts = [
        part
        for rows, options in fits + [(PLAIN, {"solver": solver}) for solver in SOLVERS]
        for stage in stages(AnalysedTable(PCA(**options).fit(rows), rows)).values()
        for part in stage
    ]
    return [part for part in parts if isinstance(part, Formula)]


def test_every_proof_that_is_named_exists():
    named = {name for formula in every_formula() for name in formula.proofs}
    assert {"power_step", "rayleigh_ascent", "whitening", "minmax_range"} <= named <= set(theorem_names())


@pytest.mark.parametrize("options", [{"solver": solver} for solver in SOLVERS] + [{"scale": "minmax", "center": False}])
def test_every_symbol_is_defined_by_the_time_that_it_is_used(options):
    def symbols(text):
        return set(re.findall("x̄|[A-Za-zα-ωΣ]", re.sub("tan|cos|sin|share|_[pq]+", "", text)))

    known = {"A"}  # which a sentence defines
    for stage in stages(AnalysedTable(PCA(**options).fit(PLAIN), PLAIN)).values():
        for formula in (part for part in stage if isinstance(part, Formula)):
            known |= symbols(" ".join(formula.where))
            assert symbols(formula.text) <= known


def test_each_stage_shows_what_numpy_computes():
    model, x = PCA(3, scale="standard").fit(WINE), np.array(WINE)
    z = (x - x.mean(0)) / x.std(0, ddof=1)
    assert body(tables(model, WINE, "data")[0]) == pytest.approx(x[:3, :5])
    assert body(tables(model, WINE, "centring")[0])[0] == pytest.approx(x.mean(0)[:5], rel=1e-5)
    assert body(tables(model, WINE, "scaling")[0])[1:] == pytest.approx(z[:3, :5], abs=5e-4)
    assert body(tables(model, WINE, "covariance")[0]) == pytest.approx(WINE_C[:5, :5], abs=5e-4)
    choice = tables(model, WINE, "choice")[0]
    assert column(choice, "Variance λ") == pytest.approx(WINE_VALUES[:8], rel=1e-4)
    assert [row[4] for row in choice[1:]] == ["yes"] * 3 + ["no"] * 5
    axes = np.linalg.eigh(WINE_C)[1][:, :-4:-1]
    assert abs(body(tables(model, WINE, "projection")[0])) == pytest.approx(abs(z[:3] @ axes), abs=5e-4)
    before, after = tables(model, WINE, "result")
    assert body(before) == pytest.approx(WINE_C[: len(before) - 1, : len(before) - 1], abs=5e-4)
    assert body(after) == pytest.approx(np.diag(WINE_VALUES[:3]), abs=5e-4)
    assert re.search(r"Before: the columns +After: the scores", lesson(model, WINE))


def test_jacobi_shows_pivots_angles_and_a_falling_norm():
    cells = tables(PCA(scale="standard").fit(WINE), WINE, "iteration")[0]
    off = WINE_C - np.eye(13)
    p, q = sorted(np.unravel_index(abs(off).argmax(), off.shape))
    assert cells[2][1] == f"{p}, {q}" and column(cells, "Pivot")[0] == round(off[p, q], 2)
    assert abs(column(cells, "Angle θ")[0]) == 45
    norms = column(cells, "Off-diagonal")
    assert norms[:2] == pytest.approx([np.linalg.norm(off), math.sqrt((off**2).sum() - 2 * off[p, q] ** 2)], abs=0.005)
    assert norms == sorted(norms, reverse=True) and norms[-1] < 1e-14


def test_power_iteration_meets_its_predicted_rate():
    first, pairs = tables(PCA(scale="standard", solver="power").fit(WINE), WINE, "iteration")
    ratios = WINE_VALUES[1:] / WINE_VALUES[:-1]
    plain = [row for row in first[1:] if row[-1] == "power"]
    assert len(plain) > 4 and {row[-2] for row in plain} == {f"{ratios[0]:.4f}"}
    assert column(pairs, "Eigenvalue") == pytest.approx(WINE_VALUES, rel=1e-4)
    assert column(pairs, "Predicted") == pytest.approx(ratios, abs=1e-4)
    assert column(pairs, "Measured rate") == pytest.approx(ratios, abs=2e-3)


def test_the_rayleigh_quotient_climbs_to_the_first_variance():
    first, pairs = tables(PCA(4, scale="standard", solver="rayleigh").fit(WINE), WINE, "iteration")
    quotients = column(first, "Quotient ρ")
    assert quotients == sorted(quotients) and quotients[0] < quotients[-1] == pytest.approx(
        WINE_VALUES[0], rel=1e-9, abs=0
    )
    assert column(pairs, "Eigenvalue") == pytest.approx(WINE_VALUES[:4], rel=1e-4)


def test_a_lesson_admits_what_floats_lose():
    rows = AWKWARD["nearly collinear, 1e-10"][0]
    assert "shares 0 digits" in lesson(PCA().fit(rows), rows)
    assert re.search(r"agree with the fit's variances to 1[2-5] digits", lesson(PCA().fit(PLAIN), PLAIN))


def test_weights_count_as_repeats():
    weights = [i % 4 for i in range(len(PLAIN))]
    model = PCA().fit(PLAIN, sample_weight=weights)
    shown = body(tables(model, PLAIN, "covariance", iter(weights))[0])
    assert shown == pytest.approx(np.cov(np.array(PLAIN).T, fweights=weights), abs=5e-4)


@pytest.mark.parametrize("weights", [[2] * 40, [0.5, 1.5] * 20])
@pytest.mark.parametrize("scale", [None, "standard"])
def test_a_weighted_fit_is_not_taught_without_its_weights(weights, scale):
    with pytest.raises(ValueError, match="sample_weight"):
        lesson(PCA(1, scale=scale).fit(PLAIN, sample_weight=weights), PLAIN)


@pytest.mark.parametrize("rows", [[], PLAIN[1:], [row[::-1] for row in PLAIN], correlated(40, 4, seed=1)])
def test_other_rows_are_refused(rows):
    with pytest.raises(ValueError, match="the rows that the model was fitted on"):
        lesson(PCA().fit(PLAIN), rows)


def test_what_is_no_fit_is_refused():
    with pytest.raises(ValueError, match="not fitted"):
        lesson(PCA(), PLAIN)
    with pytest.raises(TypeError, match="not a list"):
        lesson(PLAIN, PLAIN)


def test_a_column_of_rounding_errors_is_shown_as_the_constant_that_the_fit_takes_it_for():
    rows = AWKWARD["a column of rounding errors"][0]
    model = PCA().fit(rows)
    assert not body(tables(model, rows, "covariance")[0])[0].any() and "agree with the fit" in lesson(model, rows)


def test_a_stored_fit_with_only_null_components_is_refused():
    stored = json.loads((ROOT / "tests/data/model-v1.json").read_text())
    model = PCA.from_json(json.dumps({**stored, "standard_deviations": [0.0, 0.0]}))
    with pytest.raises(ValueError, match="lost in rounding"):
        lesson(model, PLAIN)


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(labelled_rows, "MAX_CELLS", 159)
    with pytest.raises(ValueError, match="40 rows of 4 columns are too many.*sample"):
        lesson(PCA().fit(PLAIN), PLAIN)


def test_dropped_rows_take_no_part():
    complete = np.array([row for row in HOLES if None not in row])
    model = PCA(missing="drop").fit(HOLES)
    assert body(tables(model, HOLES, "covariance")[0]) == pytest.approx(np.cov(complete.T), abs=5e-4)
    assert f"{40 - len(complete)} other rows had missing values" in " ".join(lesson(model, HOLES).split())


def test_rows_keep_their_lines_and_labels_after_some_are_dropped(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("town,a,b\nAyr,1,\nBath,2,5\n\nCork,,1\nDerry,4,4\nEly,7,1\n")
    assert not main(["explain", str(tmp_path / "t.csv"), "--missing", "drop"])
    text = capsys.readouterr().out
    assert re.search(r"line 3 Bath +2 +5\n +line 6 Derry +4 +4\n +line 7 Ely +7 +1\n", text)
    assert text.count("line 6 Derry") == 3 and not re.search(r"Ayr|Cork|row \d", text)
    assert "2 other rows had missing values" in " ".join(text.split())


def test_the_command_teaches_a_weighted_fit(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("a,b,count\n1,5,0\n2,3,2\n4,4,1\n7,1,3\n")
    covariance = np.cov([[2, 2, 4, 7, 7, 7], [3, 3, 4, 1, 1, 1]])
    for more in [], ["--html", "-"]:
        assert not main(["explain", str(tmp_path / "t.csv"), "--weights", "count", *more])
        text = " ".join(re.sub("<.*?>", " ", capsys.readouterr().out.split("<script>")[0]).split())
        assert "has 3 rows and 2 columns" in text and "the total weight, 6." in text
        assert "1 a {:.3f} {:.3f} 2 b {:.3f} {:.3f}".format(*covariance.flat) in text


def test_a_lesson_is_of_the_options_that_the_model_was_fitted_with():
    model = PCA(2).fit(PLAIN)
    text = lesson(model, PLAIN)
    assert lesson(model.set_params(n_components="mle", scale="standard", center=False, ddof=0), PLAIN) == text


def test_a_terminal_says_which_columns_it_has_no_room_for_and_keeps_names_apart():
    places = ["Zulauf", "Ablauf", "Becken", "Filter"]
    rows = Named(PLAIN, [f"Mittlere Partikelgröße im {place} (µm)" for place in places])
    text = lesson(PCA().fit(rows), rows)
    assert re.findall(r"(?m)^ +\d Mitt\S*…(\w+)", text) == places + places[:3]
    assert "There is room here for 3 of 4 columns:\n   Before" in text


def test_a_row_named_s_does_not_replace_the_scales():
    text = lesson(PCA(scale="standard").fit(PLAIN), PLAIN, names=["s", *range(39)])
    scales, row = re.search(r"as z\n.*\n +s (.*)\n +s #2 (.*)", text).groups()
    assert np.array(scales.split(), float) == pytest.approx(np.std(PLAIN, axis=0, ddof=1), rel=1e-5) and row != scales


def test_names_that_a_console_lacks_keep_their_columns_in_line():
    rows = Named(PLAIN, ["温度", "b", "c", "d"])
    text = lesson(PCA().fit(rows), rows, encoding="cp1252").encode("cp1252").decode("cp1252")
    headings, means = re.search(r"The mean row\n(.*)\n(.*)", text).groups()
    assert r"\u6e29\u5ea6" in headings and len(headings) == len(means)


def test_the_widest_column_has_its_whole_name():
    name = "How satisfied are you with the price of the delivery service overall"
    rows = Named([[1, 10], [2, -30], [4, 50]], ["a", name])
    assert f"The widest here, {name}, has" in " ".join(lesson(PCA().fit(rows), rows).split())


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
@pytest.mark.parametrize("solver", SOLVERS)
def test_symbols_that_a_console_lacks_become_letters(encoding, solver):
    text = lesson(PCA(solver=solver, scale="standard", whiten=True).fit(WINE), WINE, encoding=encoding)
    assert text.encode(encoding, "replace").decode(encoding) == text and "(x - mean)" in text
    assert max(map(len, text.split("\n"))) <= 80
    headings, first = re.search(r"(.*Variance lambda).*\n(.*?\d\.\d+)", text).groups()
    assert len(headings) == len(first)
    assert lesson(PCA(center=False).fit(PLAIN), PLAIN, encoding="ascii").isascii()


def test_the_command_writes_for_its_console(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    command = [sys.executable, "-m", "purepca", "explain", "docs/data/iris.csv"]
    text = subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout.decode("cp1252")
    assert "z = x - mean" in text and "\\" not in text


@pytest.mark.parametrize(
    "names, marks",
    [
        ([f"Mittlere Partikelgröße im {place} (µm)" for place in ("Zulauf", "Ablauf")], ["Zulauf", "Ablauf"]),
        ([f"TemperatureOfThe{place}SensorInKelvin" for place in ("Inner", "Outer")], ["Inner", "Outer"]),
        ([f"pressure_of_pump_{i}_at_stage_{j}_in_pascal" for i, j in ("12", "13", "22")], ["1 2", "1 3", "2 2"]),
        (["same", "same", "same #2"], ["same", "#2", "#3"]),
    ],
)
def test_short_names_keep_what_tells_them_apart(names, marks):
    short = short_names(names, 20)
    assert len(set(short)) == len(names) and max(map(len, short)) <= 20
    assert all(mark in label for mark, label in zip(marks, short))


def test_a_model_fitted_on_an_array_or_a_frame_is_taught_alike():
    assert lesson(PCA().fit(np.array(PLAIN)), np.array(PLAIN)) == lesson(PCA().fit(PLAIN), PLAIN)
    frame = pd.DataFrame(PLAIN, [f"site {i}" for i in range(40)], list("abcd"))
    assert lesson(PCA().fit(frame), frame).count("site 2 ") == 3


def test_extreme_units_are_stated():
    rows, options = AWKWARD["huge units"]
    model = PCA(**options).fit(rows)
    assert "units of 1e+200" in " ".join(lesson(model, rows).split())
    assert body(tables(model, rows, "covariance")[0]) == pytest.approx(np.cov(np.array(PLAIN).T), abs=5e-4)
    assert model.scale_ == [1.0] * 4


def test_of_200_columns_some_are_watched_and_all_are_analysed():
    rows = correlated(210, 200)
    model = PCA(4, scale="standard", solver="rayleigh").fit(rows)
    assert "64 columns that load most" in " ".join(lesson(model, rows).split())
    after = body(tables(model, rows, "result")[1])
    values = np.linalg.eigvalsh(np.corrcoef(np.array(rows).T))[::-1]
    assert after == pytest.approx(np.diag(values[: len(after)]), abs=5e-4)


def test_rows_may_come_in_any_form():
    model = PCA().fit(Named(PLAIN, list("abcd")))
    text = lesson(model, PLAIN)
    assert text == lesson(model, iter(PLAIN)) == lesson(model, np.array(PLAIN))
    assert text == lesson(PCA.from_json(model.to_json()), Named([row[::-1] for row in PLAIN], list("dcba")))


def test_names_cannot_drive_the_terminal():
    rows = Named(PLAIN, ["\x1b[2Jred", "two\nlines", "\x9b1m", "long" * 100])
    text = lesson(PCA().fit(rows), rows)
    assert not re.search("[\x1b\x9b]", text) and "two lines" in text and max(map(len, text.split("\n"))) <= 80


def test_the_lesson_needs_only_the_standard_library():
    code = "from purepca import PCA, explain; x = [[1, 2], [2, 1], [4, 5]]; assert explain.lesson(PCA().fit(x), x)"
    subprocess.run([sys.executable, "-S", "-c", code], cwd=ROOT, check=True)
