"""What the figures hold, against numpy and scikit-learn."""

import random
import re
import subprocess
import sys

import numpy as np
import pytest
from sklearn import decomposition

from purepca import PCA, analysis, certify, plots
from purepca.plots import points
from tests.datasets import ROOT, correlated, sample
from tests.explain.tables import AWKWARD, HOLES, PLAIN, Named

WINE = sample("wine")
Z = (np.array(WINE) - np.mean(WINE, axis=0)) / np.std(WINE, axis=0, ddof=1)
C = np.cov(Z.T)
PEER = decomposition.PCA(3, svd_solver="full").fit(Z)
MODEL = PCA(3, scale="standard").fit(WINE)


def by_name(figure):
    marked = [trace for trace in figure.data if trace.text]
    return {text.split("<br>")[0]: (x, y) for trace in marked for text, x, y in zip(trace.text, trace.x, trace.y)}


def in_order(figure, count=178):
    places = by_name(figure)
    return np.array([places[f"row {i + 1}"] for i in range(count)])


@pytest.mark.parametrize("name", AWKWARD)
def test_pages_cope_with_awkward_tables(name):
    rows, options = AWKWARD[name]
    model = PCA(**options).fit(rows)
    for page in (plots.lesson_page(model, rows), plots.report_page(model, rows, range(len(rows)))):
        own = page[: page.index("<script>")]
        assert 'id="scores"' in own and len(page) < 12e6
        assert not re.search(r"\b(nan|inf|NaN|Infinity)\b", own)
        scores = own[own.index('id="scores"') :].split("</script>")[0]
        assert "null" not in scores  # which is how plotly writes a number that is not finite


def test_the_heat_map_drains_from_the_covariance_to_its_eigenvalues():
    frames = plots.rotations(MODEL, WINE).frames
    first, last = (np.array(frame.data[0].customdata) for frame in (frames[0], frames[-1]))
    assert first == pytest.approx(C, rel=5e-3)
    assert sorted(np.diag(last)) == pytest.approx(np.linalg.eigvalsh(C), rel=5e-3)
    assert np.count_nonzero(frames[-1].data[0].z) == 13
    assert [frame.name for frame in frames[1:100]] == [str(i) for i in range(1, 100)]


@pytest.mark.parametrize(
    "rows", [[row[:2] for row in PLAIN], [[-b, a] for a, b, *_ in PLAIN], [[1, 5], [3, 1], [0, 6]]]
)
def test_variance_rises_as_squared_distance_falls(rows):
    frames, covariance = plots.turning_direction(PCA().fit(rows), rows).frames, np.cov(np.array(rows).T)
    along, off = (np.array([frame.data[i].x[0] for frame in frames]) for i in (3, 4))
    assert (np.diff(along) > 0).all() and along + off == pytest.approx(np.trace(covariance))
    assert along[[0, -1]] == pytest.approx(np.linalg.eigvalsh(covariance))
    for frame, variance, distance in zip(frames, along, off):  # the bar agrees with what is drawn
        drops, _, feet = frame.data[:3]
        assert np.var(feet.x, ddof=1) + np.var(feet.y, ddof=1) == pytest.approx(variance, rel=0.01)
        squares = sum((np.subtract(ends[::3], ends[1::3]) ** 2).sum() for ends in (drops.x, drops.y))
        assert squares / (len(rows) - 1) == pytest.approx(distance, rel=0.01)


def test_three_solvers_converge_on_one_log_plot():
    figure = plots.convergence(MODEL, WINE)
    jacobi, power, rayleigh, predicted = figure.data
    assert figure.layout.yaxis.type == "log" and [jacobi.name, power.name, rayleigh.name] == [
        "Jacobi",
        "Power",
        "Rayleigh",
    ]
    assert jacobi.y[0] == pytest.approx(np.linalg.norm(C - np.eye(13)) / np.linalg.norm(C), rel=5e-3)
    assert all(trace.y[0] > 0.01 and trace.y[-1] < 1e-14 for trace in (jacobi, power, rayleigh))
    slope = (predicted.y[1] / predicted.y[0]) ** (1 / (predicted.x[1] - predicted.x[0]))
    assert slope == pytest.approx(PEER.explained_variance_[1] / PEER.explained_variance_[0])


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


def test_arrows_are_correlations_with_the_circle_for_one():
    figure = plots.biplot(MODEL, WINE)
    tips = [(trace.x[1], trace.y[1]) for trace in figure.data if trace.marker.symbol == "arrow"]
    expected = np.corrcoef(Z.T, PEER.transform(Z).T)[:13, 13:15]
    assert np.array(sorted(tips)) / figure.layout.shapes[0].x1 == pytest.approx(np.array(sorted(expected.tolist())))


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
    rows = correlated(100_000, 6, decades=0, factors=2)
    for i in (1, 54_321, 99_998):
        rows[i][i % 6] += 9
    return rows, PCA(2).fit(rows)


def test_thinning_keeps_every_outlier_and_says_so(long_table):
    rows, model = long_table
    beyond = {f"row {outlier.row + 1}" for outlier in analysis.outliers(model, rows, 0.99, fitted_rows=True)}
    assert {"row 2", "row 54322", "row 99999"} <= beyond
    figure = plots.scores(model, rows, ["rare" if i == 7 else "common" for i in range(len(rows))])
    drawn = set(by_name(figure))
    assert beyond | {"row 8"} <= drawn and len(drawn) < 6000
    assert figure.layout.title.text == f"{len(drawn):,} of 100,000 rows: a sample, and all outliers"
    assert set(plots.outliers(model, rows).data[1].text) == beyond


def test_pages_of_a_long_table_stay_small(long_table):
    rows, model = long_table
    rng = random.Random(0)
    report = plots.report_page(model, rows, [f"town {rng.randrange(5000)}" for _ in rows], range(len(rows)))
    lesson = plots.lesson_page(model, rows)
    assert len(report) < 6.5e6 and "4,990 other groups" in report
    assert len(lesson) < 6.5e6 and "of 100,000 rows drawn" in lesson


def test_of_too_many_outliers_the_worst_are_drawn(monkeypatch):
    monkeypatch.setattr(points, "SAMPLE", 5)
    monkeypatch.setattr(points, "MOST_OUTLIERS", 2)
    figure = plots.scores(MODEL, WINE)
    worst = np.argmax(((Z - PEER.inverse_transform(PEER.transform(Z))) ** 2).sum(1))
    assert figure.layout.title.text.endswith("the 2 worst") and f"row {worst + 1}" in by_name(figure)


def test_many_numeric_groups_get_a_colour_scale():
    (trace,) = plots.scores(MODEL, WINE, [row[0] for row in WINE]).data
    assert list(trace.marker.color) == [row[0] for row in WINE]


def test_names_that_shorten_alike_stay_apart():
    rows = Named(PLAIN, [f"a very long name, {middle} that ends the same" for middle in "abcd"])
    assert len(set(plots.loadings(PCA().fit(rows)).data[0].y)) == 4


def test_proven_digits_are_the_certificates():
    model = PCA().fit(PLAIN)
    model.explained_variance_[1] *= 1 + 3e-5
    certificate = certify(model, PLAIN)
    assert plots.proven_digits(certificate).data[0].y[1] == 4
    assert "at least 4 correct digits" in plots.report_page(model, PLAIN, certificate=certificate)
    assert "Proven digits" not in plots.report_page(model, PLAIN)


def test_what_cannot_be_drawn_is_refused(monkeypatch):
    column, wide = AWKWARD["one column"][0], AWKWARD["wide"][0]
    for message, draw in {
        "groups has 2 labels, but there are 178 rows": lambda: plots.scores(MODEL, WINE, ["a", "b"]),
        "no complete rows": lambda: plots.report_page(MODEL, []),
        "needs 2 components": lambda: plots.biplot(PCA(1).fit(PLAIN), PLAIN),
        "has 1 column": lambda: plots.turning_direction(PCA().fit(column), column),
        "keep fewer": lambda: plots.outliers(PCA().fit(wide), wide),
        "sample_weight": lambda: plots.lesson_page(PCA().fit(PLAIN, sample_weight=range(40)), PLAIN),
        "not fitted": lambda: plots.scree(PCA()),
    }.items():
        with pytest.raises(ValueError, match=message):
            draw()
    with pytest.raises(TypeError, match="one label for each row"):
        plots.scores(MODEL, WINE, names="alcohol")
    monkeypatch.setattr(points, "MAX_WORK", 178 * 13 * 3 - 1)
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
