"""What the figures hold, against numpy and scikit-learn."""

import html
import json
import random
import re
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn import decomposition

from purepca import PCA, analysis, certify, plots, read_table
from purepca.cli import main
from purepca.linalg import steps
from purepca.plots import scored_rows
from purepca.plots.charts.theme import GREY
from purepca.proofs import book
from tests.datasets import ROOT, correlated, sample
from tests.explain.tables import AWKWARD, HOLES, PLAIN, Named

WINE, IRIS = sample("wine"), sample("iris")
Z = (np.array(WINE) - np.mean(WINE, axis=0)) / np.std(WINE, axis=0, ddof=1)
C = np.cov(Z.T)
PEER = decomposition.PCA(3, svd_solver="full").fit(Z)
MODEL = PCA(3, scale="standard").fit(WINE)


def by_name(figure):
    marked = [trace for trace in figure.data if trace.customdata]
    return {text.split("<br>")[0]: (x, y) for trace in marked for text, x, y in zip(trace.text, trace.x, trace.y)}


def own_part(page):
    return page[: page.index("<script>")]


def in_order(figure, count=178):
    places = by_name(figure)
    return np.array([places[f"row {i + 1}"] for i in range(count)])


@pytest.mark.parametrize("name", AWKWARD)
def test_pages_cope_with_awkward_tables(name):
    rows, options = AWKWARD[name]
    model = PCA(**options).fit(rows)
    for page in (plots.lesson_page(model, rows), plots.report_page(model, rows, range(len(rows)))):
        own = own_part(page)
        assert 'id="scores"' in own and len(own) < 7e6
        assert not re.search(r"\b(nan|inf|NaN|Infinity)\b", own)


def test_the_heat_map_drains_from_the_covariance_to_its_eigenvalues():
    frames = plots.rotations(MODEL, WINE).frames
    first, last = (np.array(frame.data[0].customdata) for frame in (frames[0], frames[-1]))
    assert first == pytest.approx(C, rel=5e-3)
    assert sorted(np.diag(last)) == pytest.approx(np.linalg.eigvalsh(C), rel=5e-3)
    assert np.count_nonzero(frames[-1].data[0].z) == 13
    assert all(f"Rotation <b>{i}</b>" in frames[i].layout.title.text for i in range(1, 100))


def test_a_small_heat_map_has_its_numbers_and_renames_what_it_rotates():
    rows = Named(IRIS, ["sepal_length", "sepal_width", "petal_length", "petal_width"])
    figure = plots.rotations(PCA().fit(rows), rows)
    start, first, *_, last = figure.frames
    assert figure.data[0].texttemplate == "%{text}"
    assert np.array(start.data[0].text, float) == pytest.approx(np.cov(np.array(IRIS).T), rel=5e-3)
    assert "turns 3 (petal_length) and 4 (petal_width)" in first.layout.title.text
    assert first.layout.yaxis.ticktext == ("sepal_length 1", "sepal_width 2", "mixed 3", "mixed 4")
    assert (last.layout.yaxis.ticktext[2], last.data[0].text[2][2]) == ("PC1 at 3", "4.23")


@pytest.mark.parametrize("solver", ["power", "rayleigh"])
def test_a_vector_turns_to_each_axis_and_is_deflated(solver):
    covariance, model = np.cov(np.array(IRIS).T), PCA(3, solver=solver).fit(IRIS)
    values, vectors = (x[..., ::-1] for x in np.linalg.eigh(covariance))
    frames = plots.iteration(model, IRIS).frames
    records = {(step.component, step.number): step for step in steps(covariance, solver, 3)}
    deflations = [frame for frame in frames if "Deflation" in frame.layout.title.text]
    assert [frame.data[2].marker.color.count(GREY) for frame in deflations] == [1, 2]
    for frame in frames:
        if "Deflation" not in frame.layout.title.text:
            place = re.match(r"Pair (\d), step <b>(\d+)<", frame.layout.title.text)
            pair, number = int(place[1]) - 1, int(place[2])
            x = np.array(records[pair, number].vector)
            _, arrow, weights, goal, quotient = frame.data
            assert weights.y == pytest.approx(abs(x @ vectors), rel=6e-3, abs=1e-12)
            assert (abs(arrow.x[1]), np.hypot(arrow.x[1], arrow.y[1])) == pytest.approx((abs(x @ vectors[:, pair]), 1))
            assert (quotient.y[-1], goal.y[0]) == pytest.approx((x @ covariance @ x, values[pair]))
            assert list(quotient.y) == sorted(quotient.y)
    page = plots.lesson_page(model, IRIS)
    assert 'id="climbs"' in page and 'id="rotations"' not in page


@pytest.mark.parametrize(
    "matrix, solver, options, said",
    [
        ([[2, 1], [1, 2]], "power", {"plain": True, "start": [1, -1], "k": 1}, "from eigenvector 2"),
        ([[0, 1], [1, 0]], "power", {"plain": True, "start": [1, 0]}, "without converging"),
        ([[4, 1], [1, 3]], "power", {"shift": 2, "arithmetic": Fraction}, "a shift, at first 2.00"),
        ([[4, 1], [1, 3]], "power", {"deflation": "hotelling", "arithmetic": "float32"}, "hotelling_deflation"),
        ([[4, 1, 2], [1, 3, 0], [2, 0, -5]], "jacobi", {"pivot": "cyclic", "arithmetic": Decimal}, "row by row"),
        ([[4, 1, 2], [1, 3, 0], [2, 0, -5]], "jacobi", {"plain": True, "max_steps": 2}, "without converging"),
        ([[4, 1, 2], [1, 3, 0], [2, 0, -5]], "rqi", {}, "(rqi)"),
        ([[4, 1, 2], [1, 3, 0], [2, 0, -5]], "auto", {}, "(lanczos)"),
        ([[4e300, 1e300], [1e300, 3e300]], "rayleigh", {}, "4.618033989e300"),
        ([[4e-300, 1e-300], [1e-300, 3e-300]], "jacobi", {}, "4.6e-300"),
        ([[0, 0], [0, 0]], "jacobi", {}, "nothing to rotate"),
        ([[0, 0], [0, 0]], "power", {}, "Pair 1"),
        ([[7]], "lanczos", {}, "7.000"),
    ],
)
def test_a_matrix_gets_the_page_of_its_steered_run(matrix, solver, options, said):
    assert said in own_part(plots.solver_page(steps(matrix, solver, **options)))


@pytest.mark.parametrize(
    "rows", [[row[:2] for row in PLAIN], [[-b, a] for a, b, *_ in PLAIN], [[1, 5], [3, 1], [0, 6]]]
)
def test_the_direction_turns_through_its_maximum(rows):
    figure, covariance = plots.turning_direction(PCA().fit(rows), rows), np.cov(np.array(rows).T)
    curve, texts = figure.data[4], [frame.layout.title.text for frame in figure.frames]
    u = np.c_[np.cos(np.radians(curve.x)), np.sin(np.radians(curve.x))]
    assert (curve.x[0], curve.x[-1]) == (0, 180) and curve.y == pytest.approx((u @ covariance * u).sum(1))
    assert max(curve.y) == pytest.approx(np.linalg.eigvalsh(covariance)[1])
    assert [i for i, text in enumerate(texts) if "the best" in text] == [np.argmax(curve.y)]
    for frame, text, variance in zip(figure.frames, texts, curve.y):  # the text and the curve agree with what is drawn
        drops, _, feet, marker = frame.data
        along, off, total = map(Decimal, re.search(r"<b>(.+)</b> .* <b>(.+)</b> = ([\d.]+)", text).groups())
        assert along + off == total and float(along) == pytest.approx(variance, abs=float(total) / 1000)
        assert np.var(feet.x, ddof=1) + np.var(feet.y, ddof=1) == pytest.approx(marker.y[0], rel=0.01)
        squares = sum((np.subtract(ends[::3], ends[1::3]) ** 2).sum() for ends in (drops.x, drops.y))
        assert squares / (len(rows) - 1) == pytest.approx(float(off), abs=float(total) / 100)


@pytest.mark.parametrize("unit", [1e-9, 1e-3, 300, 1e8])
def test_the_printed_sum_adds_up_in_any_unit(unit):
    rows = np.array(PLAIN)[:, :2] * unit
    for frame in plots.turning_direction(PCA().fit(rows), rows).frames:
        along, off, total = map(
            Decimal, re.search(r"<b>(.+)</b> .* <b>(.+)</b> = (.+)", frame.layout.title.text).groups()
        )
        assert along + off == total and float(total) == pytest.approx(rows.var(0, ddof=1).sum(), rel=5e-4, abs=0)


def test_three_solvers_converge_on_one_log_plot():
    figure = plots.convergence(MODEL, WINE)
    jacobi, power, predicted, rayleigh = figure.data
    assert figure.layout.yaxis.type == "log"
    assert [jacobi.name, power.name, rayleigh.name] == ["Jacobi's iteration", "Power iteration", "Rayleigh ascent"]
    assert jacobi.y[0] == pytest.approx(np.linalg.norm(C - np.eye(13)) / np.linalg.norm(C), rel=5e-3)
    assert all(trace.y[0] > 0.01 and trace.y[-1] < 1e-14 for trace in (jacobi, power, rayleigh))
    slope = (predicted.y[1] / predicted.y[0]) ** (1 / (predicted.x[1] - predicted.x[0]))
    assert slope == pytest.approx(PEER.explained_variance_[1] / PEER.explained_variance_[0], rel=1e-4)


def test_the_report_agrees_with_scikit_learn():
    bars, cumulative = plots.scree(MODEL).data
    assert bars.y == pytest.approx(PEER.explained_variance_ratio_, rel=1e-4)
    assert cumulative.y == pytest.approx(np.cumsum(PEER.explained_variance_ratio_), rel=1e-4)
    t = PEER.transform(Z)
    whitened = t / np.sqrt(PEER.explained_variance_)
    assert in_order(plots.scores(MODEL, WINE)) == pytest.approx(t[:, :2], rel=1e-4)
    assert in_order(plots.biplot(MODEL, WINE)) == pytest.approx(whitened[:, :2], rel=1e-4)
    white = PCA(3, scale="standard", whiten=True).fit(WINE)
    assert in_order(plots.scores(white, WINE)) == pytest.approx(whitened[:, :2], rel=1e-4)
    distances = np.c_[(whitened**2).sum(1), ((Z - PEER.inverse_transform(t)) ** 2).sum(1)]
    assert in_order(plots.outliers(MODEL, WINE)) == pytest.approx(distances, rel=1e-4)
    assert np.array(plots.loadings(MODEL).data[0].z) == pytest.approx(np.corrcoef(Z.T, t.T)[:13, 13:], rel=5e-3)


@pytest.mark.parametrize("pair", [(1, 2), (3, 1)])
def test_any_pair_is_drawn_with_correlations_for_arrows(pair):
    t = PEER.transform(Z)[:, [i - 1 for i in pair]]
    assert in_order(plots.scores(MODEL, WINE, components=pair)) == pytest.approx(t, rel=1e-4)
    figure = plots.biplot(MODEL, WINE, components=pair)
    assert in_order(figure) == pytest.approx(t / t.std(0, ddof=1), rel=1e-4)
    assert figure.layout.xaxis.title.text.startswith(f"PC{pair[0]} ({PEER.explained_variance_ratio_[pair[0] - 1]:.1%})")
    arrows, expected = figure.data[-1], np.corrcoef(Z.T, t.T)[:13, 13:]
    columns = [int(name[1:]) for name in arrows.text[1::3]]
    tips = np.c_[arrows.x[1::3], arrows.y[1::3]] / figure.layout.shapes[0].x1
    assert len(columns) == 13 and tips == pytest.approx(expected[columns], abs=1e-4)


def spec_of(page, name):
    return json.loads(re.search(f'id="{name}".*?json">(.*?)</script>', page)[1])


def test_the_command_reports_the_analysis_that_was_asked_for(tmp_path, capsys):
    lines = (ROOT / "docs/data/wine.csv").read_text().splitlines()
    weighted = [f"{line},{1 + i % 3 if i else 'w'}" for i, line in enumerate(lines)]
    weighted.insert(5, re.sub(r"^(class_\d,)?[\d.]+", r"\1", weighted[5]))  # a row to drop
    (tmp_path / "wine.csv").write_text("\n".join(weighted))
    options = "--scale standard -k 3 --weights w --missing drop --varimax --outliers 0.95 --json --report"
    assert not main(["fit", str(tmp_path / "wine.csv"), *options.split(), str(tmp_path / "r.html")])
    printed, page = json.loads(capsys.readouterr().out), (tmp_path / "r.html").read_text("utf-8")
    assert f"PCA of 178 rows (total weight {printed['n_samples']}) × 13 columns: centred, standardised.<" in page
    beyond = [row["line"] for row in printed["outliers"]["rows"]]
    assert f"{len(beyond)} of 178 rows beyond the 95% limits" in page and len(beyond) > 10
    assert sorted(map(int, re.findall(r"<td>line (\d+) class", page))) == beyond
    rotated = np.array(printed["varimax"]["loadings"])
    assert np.array(spec_of(page, "varimax")["data"][0]["z"]) == pytest.approx(rotated.T, abs=1e-3)
    (scores,) = spec_of(page, "scores")["data"]
    weights = [1 + i % 3 for i in range(1, 179)]
    covariance = np.cov(np.c_[WINE, scores["x"], scores["y"]].T, fweights=weights)
    correlations = covariance[13:, :13] / np.sqrt(np.diag(covariance)[:13])
    assert correlations == pytest.approx(rotated[:2], abs=1e-4)


def test_varimax_leaves_null_components_out():
    rows = AWKWARD["null components"][0]
    spec = spec_of(plots.report_page(PCA().fit(rows), rows, varimax=True), "scores")
    assert [choice["name"] for choice in spec["choices"]] == ["RC1", "RC2", "PC1", "PC2"]
    assert np.cov(spec["data"][0]["x"], spec["data"][0]["y"]) == pytest.approx(np.eye(2), abs=1e-4)


def test_rows_have_one_numbering():
    def drawn(rows, draw=plots.outliers, **options):
        figure = draw(PCA(**options).fit(rows), rows)
        return {name: x for name, (x, _) in by_name(figure).items()}, figure.layout.xaxis

    places, axis = drawn(read_table(ROOT / "docs/data/iris.csv"))
    assert places == {f"line {i}": i for i in range(2, 152)} and axis.title.text == "Line in the file"
    places, axis = drawn(pd.DataFrame(PLAIN, range(1990, 2030)), plots.scores, n_components=1)
    assert places == {f"index {i}": i for i in range(1990, 2030)}
    places, axis = drawn(pd.DataFrame(PLAIN, [f"site {i}" for i in range(40)]))
    assert set(places) == {f"site {i}" for i in range(40)} and axis.showticklabels is False
    assert drawn(pd.DataFrame(PLAIN, ["a", "b"] * 20))[0]["row 4 b"] == 4


def test_a_model_fitted_on_an_array_is_drawn_alike():
    array = np.array(PLAIN)
    for draw in (plots.report_page, plots.lesson_page, plots.biplot, plots.iteration):
        assert draw(PCA(3).fit(array), array) == draw(PCA(3).fit(PLAIN), PLAIN)
    for draw in (plots.scree, plots.loadings):
        assert draw(PCA(3).fit(array)) == draw(PCA(3).fit(PLAIN))


def test_a_row_that_leaves_the_span_is_the_worst_outlier():
    rows = [[i % 7, i % 3, 0] for i in range(100)]
    page = plots.report_page(PCA().fit(rows), rows + [[30, 1, 0], [3, 1, 0.5]])
    assert re.findall(r"<td>row (\d+)", page) == ["102", "101"] and "<td>0.2500</td>" in page


def test_what_is_left_out_of_a_page_is_said(monkeypatch):
    monkeypatch.setattr(scored_rows, "MOST_NUMBERS", 1000)
    rows = correlated(60, 20, decades=0)
    page = plots.report_page(PCA().fit(rows), rows, components=(1, 20))
    for note in ("has 13 of the 20 components", "The first 12 of 20 components", "The 14 longest of 20 arrows"):
        assert note in page
    assert "selected>PC20<" in page and "slider skips" in plots.lesson_page(MODEL, WINE)
    assert "slider skips" not in plots.lesson_page(PCA().fit(PLAIN), PLAIN)


def test_menus_that_lack_room_still_offer_both_kinds_of_component(monkeypatch):
    monkeypatch.setattr(scored_rows, "MOST_NUMBERS", 1)
    page = plots.report_page(MODEL, WINE, varimax=True)
    assert [choice["name"] for choice in spec_of(page, "biplot")["choices"]] == ["RC1", "RC2", "PC1", "PC2"]
    assert "has 4 of the 6 components" in page


def test_a_row_that_breaks_a_relation_within_both_limits_is_told_why():
    rows = [[a, b, c, a + b] for a, b, c, _ in PLAIN]
    model = PCA(2).fit(rows)
    page = plots.report_page(model, [*rows, [*model.mean_[:3], model.mean_[3] + 1e-3]])
    assert re.findall(r"<td>(row .*?)</td>", page)[0] == "row 41 (breaks a constant or an exact relation)"


def test_a_small_residual_keeps_its_digits():
    rows = correlated(50, 8, noise=1e-7, decades=0)
    peer = decomposition.PCA(5, svd_solver="full").fit(rows)
    expected = ((np.array(rows) - peer.inverse_transform(peer.transform(rows))) ** 2).sum(1)
    assert in_order(plots.outliers(PCA(5).fit(rows), rows), 50)[:, 1] == pytest.approx(expected, rel=1e-3, abs=0)


@pytest.mark.parametrize("name", ["huge units", "tiny units"])
def test_extreme_units_change_only_the_labels(name):
    rows, options = AWKWARD[name]
    for draw in (plots.scores, plots.outliers):
        figure, plain = draw(PCA(**options).fit(rows), rows), draw(PCA(**options).fit(PLAIN), PLAIN)
        assert in_order(figure, 40) == pytest.approx(in_order(plain, 40), rel=1e-4)
        assert "200" in figure.layout.yaxis.title.text and len(figure.data[0].x) == len(plain.data[0].x)


def test_labels_stay_with_their_rows_when_some_are_dropped():
    complete = [i for i, row in enumerate(HOLES) if None not in row]
    expected = decomposition.PCA(2).fit_transform([HOLES[i] for i in complete])
    figure = plots.scores(PCA(missing="drop").fit(HOLES), HOLES, [i % 2 for i in range(40)], range(40))
    places = by_name(figure)
    assert len(places) == len(complete) < 40
    assert np.array([places[str(i)] for i in complete]) == pytest.approx(expected, rel=1e-4)
    assert all(int(text.split("<")[0]) % 2 == int(trace.name) for trace in figure.data for text in trace.text)


@pytest.fixture(scope="module")
def long_table():
    rows = correlated(30_000, 6, decades=0, factors=2)
    for i in (1, 14_321, 29_998):
        rows[i][i % 6] += 9
    return rows, PCA(2).fit(rows)


def test_thinning_keeps_every_outlier_and_says_so(long_table):
    rows, model = long_table
    beyond = {f"row {outlier.row + 1}" for outlier in analysis.outliers(model, rows, 0.99, fitted_rows=True)}
    assert {"row 2", "row 14322", "row 29999"} <= beyond
    figure = plots.scores(model, rows, ["rare" if i == 7 else "common" for i in range(len(rows))])
    drawn = set(by_name(figure))
    assert beyond | {"row 8"} <= drawn and len(drawn) < 6000
    assert figure.layout.title.text == f"{len(drawn):,} of 30,000 rows: a sample, and all outliers"
    assert sum(trace.marker.symbol.count(0) for trace in figure.data) == 3000  # the others are hollow
    assert set(plots.outliers(model, rows).data[1].text) == beyond


def test_pages_of_a_long_table_stay_small(long_table):
    rows, model = long_table
    rng = random.Random(0)
    report = plots.report_page(model, rows, [f"town {rng.randrange(1000)}" for _ in rows], range(len(rows)))
    lesson = plots.lesson_page(model, rows)
    assert len(own_part(report)) < 1.5e6 and "990 other groups" in report
    assert len(own_part(lesson)) < 1.5e6 and "of 30,000 rows drawn" in lesson


def test_of_too_many_outliers_the_worst_are_drawn(monkeypatch):
    monkeypatch.setattr(scored_rows, "SAMPLE", 5)
    monkeypatch.setattr(scored_rows, "MOST_OUTLIERS", 2)
    figure = plots.scores(MODEL, WINE)
    worst = np.argmax(((Z - PEER.inverse_transform(PEER.transform(Z))) ** 2).sum(1))
    assert figure.layout.title.text.endswith("the 2 worst") and f"row {worst + 1}" in by_name(figure)


def test_many_numeric_groups_get_a_colour_scale():
    (trace,) = plots.scores(MODEL, WINE, [row[0] for row in WINE]).data
    assert list(trace.marker.color) == [row[0] for row in WINE]
    gaps, trace = plots.scores(MODEL, WINE, [None, ""] + [row[0] for row in WINE[2:]]).data
    assert (gaps.customdata, gaps.marker.color) == ((0, 1), GREY) and trace.marker.color[0] == WINE[2][0]


def test_an_axis_that_the_caller_flipped_takes_its_arrows_along():
    model = PCA(3, scale="standard").fit(np.array(WINE))
    model.components_[0] *= -1
    figure = plots.biplot(model, WINE)
    arrows, expected = figure.data[-1], np.corrcoef(Z.T, in_order(figure).T)[:13, 13]
    tips = np.array(arrows.x[1::3]) / figure.layout.shapes[0].x1
    assert tips == pytest.approx(expected[[int(name[1:]) for name in arrows.text[1::3]]], abs=1e-4)


def test_names_that_shorten_alike_stay_apart():
    rows = Named(PLAIN, [f"a very long name, {middle} that ends the same" for middle in "abcd"])
    heat = plots.loadings(PCA().fit(rows)).data[0]
    assert [label[-2:] for label in heat.y[1:]] == ["…b", "…c", "…d"] and heat.y[0] not in heat.y[1:]
    assert [cells[0].replace("<br>", " ") for cells in heat.hovertext] == rows.columns


def test_proven_digits_are_the_certificates():
    model = PCA().fit(PLAIN)
    model.explained_variance_[1] *= 1 + 3e-5
    certificate = certify(model, PLAIN)
    assert plots.proven_digits(certificate).data[0].y[1] == 4
    assert html.escape(certificate.verdict()) in plots.report_page(model, PLAIN, certificate=certificate)
    assert "Proven digits" not in plots.report_page(model, PLAIN)


def test_the_report_rounds_the_fits_bound_up_and_says_what_it_assumes():
    stated = float(re.search(r"variance is at most (\S+)\.<", plots.report_page(MODEL, WINE))[1])
    assert MODEL.error_bound_ <= stated < 1.1 * MODEL.error_bound_
    assert "Proved: given the estimates for the holes" in plots.report_page(PCA(2, missing="impute").fit(HOLES), HOLES)


def test_rows_of_no_weight_are_drawn_but_are_not_the_fits():
    page = plots.report_page(PCA(2).fit(PLAIN, sample_weight=[0, 3] * 20), PLAIN)
    assert re.search(r"PCA of 20 rows \(total weight 60\) [^<]* Scores are shown for 40 rows", page)


def test_rows_that_a_log_scale_leaves_out_are_counted():
    rows = [*WINE, [40 * x for x in WINE[0]]]
    figure = plots.outliers(MODEL, rows)
    floors = [10 ** side.range[0] for side in (figure.layout.xaxis, figure.layout.yaxis)]
    assert not figure.layout.title.text and (in_order(figure) > floors).all()
    figure = plots.outliers(MODEL, [*rows, np.mean(WINE, axis=0).tolist()])
    assert figure.layout.title.text == "Too near 0 for the log scale: 1 row"


def test_a_file_name_that_is_not_unicode_can_be_a_title():
    assert b"<h1>caf?.csv</h1>" in plots.report_page(MODEL, WINE, title="caf\udce9.csv").encode()


def test_a_transposed_files_rows_go_by_its_columns(tmp_path):
    (tmp_path / "t.csv").write_text("gene,s1,s2,s3\na,1,2,4\nb,3,1,2\n")
    assert not main(["fit", str(tmp_path / "t.csv"), "--transpose", "--report", str(tmp_path / "r.html")])
    assert spec_of((tmp_path / "r.html").read_text("utf-8"), "scores")["data"][0]["text"][0] == "column 2 s1"


@pytest.mark.parametrize("solver", ["jacobi", "power", "rayleigh", "rqi", "lanczos"])
def test_formulas_and_proofs_are_whole_mathml(solver):
    options = {"deflation": "hotelling"} if solver == "rqi" else {}
    page = own_part(plots.solver_page(steps(C[:3, :3], solver, **options)))
    if solver == "jacobi":
        for more in {"scale": "standard", "whiten": True}, {"scale": "minmax", "center": False}:
            page += own_part(plots.lesson_page(PCA(**more).fit(PLAIN), PLAIN))
    proofs, formulas = (
        re.findall(r"(?s)<summary>\w+: <code>(\w+)(.*?)</div>", page),
        re.findall("<math.*?</math>", page),
    )
    assert len(formulas) > len(proofs) == page.count("<details>") > 0
    for name, proof in proofs:
        assert proof.count('display="block"') == book.section(name).count("$$") / 2 and "$" not in proof
        assert all(f"<code>{lemma}</code></summary>" in page for lemma in re.findall(r"`(\w+)`", book.section(name)))
    for formula in map(ElementTree.fromstring, formulas):
        assert not re.search(r"[\\^_&{}ᵀ₁²]", "".join(formula.itertext()))
        assert all(len(part) == 2 for part in formula.iter() if part.tag.endswith(("mfrac", "msub", "msup")))


def test_what_cannot_be_drawn_is_refused(monkeypatch):
    column, wide = AWKWARD["one column"][0], AWKWARD["wide"][0]
    for message, draw in {
        "groups has 2 labels, but there are 178 rows": lambda: plots.scores(MODEL, WINE, ["a", "b"]),
        "no complete rows": lambda: plots.report_page(MODEL, []),
        "needs 2 components": lambda: plots.biplot(PCA(1).fit(PLAIN), PLAIN),
        "has 1 column": lambda: plots.turning_direction(PCA().fit(column), column),
        "keep fewer": lambda: plots.outliers(PCA().fit(wide), wide),
        "sample_weight": lambda: plots.lesson_page(PCA().fit(PLAIN, sample_weight=range(40)), PLAIN),
        "from 1 to 3, .* not \\(1, 4\\)": lambda: plots.scores(MODEL, WINE, components=(1, 4)),
        "not \\(0, 1\\)": lambda: plots.biplot(MODEL, WINE, components=(0, 1)),
        "two different": lambda: plots.report_page(MODEL, WINE, components=(2, 2)),
        "between 0 and 1": lambda: plots.report_page(MODEL, WINE, level=95),
        "up to 64 rows": lambda: plots.solver_page(steps(np.eye(65))),
        "the matrix has 2 rows": lambda: plots.solver_page(steps(np.eye(2)), ["a"]),
        "row 41 is too far": lambda: plots.report_page(PCA(2).fit(PLAIN), [*PLAIN, [1e200, 0, 0, 0]]),
        "not fitted": lambda: plots.scree(PCA()),
    }.items():
        with pytest.raises(ValueError, match=message):
            draw()
    for names in "alcohol", dict.fromkeys(range(178), "a"):
        with pytest.raises(TypeError, match="one label for each row"):
            plots.scores(MODEL, WINE, names=names)
    with pytest.raises(TypeError, match=r"steps\(matrix\), not a list"):
        plots.solver_page([[1]])
    monkeypatch.setattr(scored_rows, "MAX_WORK", 178 * 13 * 3 - 1)
    with pytest.raises(ValueError, match="Keep fewer components"):
        plots.report_page(MODEL, WINE)


def run_without(package, code):
    """None in sys.modules makes an import fail, as it does where the package is not installed."""
    script = f"import sys; sys.modules[{package!r}] = None\n{code}"
    return subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)


def test_without_plotly_the_error_says_what_to_install():
    last_line = run_without("plotly", "import purepca.plots").stderr.splitlines()[-1]
    assert last_line.startswith("ImportError") and 'pip install ".[plot]"' in last_line


def test_pages_need_no_numpy():
    code = f"""
from purepca import PCA, certify, plots
rows = {PLAIN}
model = PCA(2).fit(rows)
page = plots.lesson_page(model, rows) + plots.report_page(model, rows, range(40), None, certify(model, rows))
print(page.count("<figure>"))
"""
    result = run_without("numpy", code)
    assert (result.stdout, result.stderr) == ("11\n", "")
