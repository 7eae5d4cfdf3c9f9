"""The pages, opened from files in headless Chromium."""

import contextlib
import re

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright
from sklearn import decomposition

from purepca import PCA, certify, plots
from purepca.linalg import steps
from tests import hosts
from tests.datasets import sample
from tests.explain.tables import PLAIN, Named

FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run"]
FLAGS += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
IRIS, SPECIES = sample("iris"), ["setosa"] * 50 + ["versicolor"] * 50 + ["virginica"] * 50
PATIENCE = 120_000  # milliseconds before a condition that never comes is a failure
expect.set_options(timeout=PATIENCE)

# Any text of a figure that the toolbar covers, or that the figure's edge cuts.
HIDDEN_TEXT = """() => [...document.querySelectorAll(".plot")].flatMap(plot => {
    const edge = plot.getBoundingClientRect(), bar = plot.querySelector(".modebar")?.getBoundingClientRect();
    return [...plot.querySelectorAll("text")].filter(text => {
        const {left, right, top, bottom, width} = text.getBoundingClientRect();
        const isCut = left < edge.left - 2 || right > edge.right + 2 || top < edge.top - 2 || bottom > edge.bottom + 2;
        return width && (isCut || bar && left < bar.right && right > bar.left && top < bar.bottom);
    }).map(text => plot.id + ": " + text.textContent);
})"""
ALL_CUED = """() => [...document.querySelectorAll(".scroll")]
    .filter(box => box.checkVisibility() && box.scrollWidth > box.clientWidth + 2)
    .every(box => box.nextElementSibling.textContent.includes("→") && box.tabIndex === 0)"""


@pytest.fixture(scope="module")
def browser():
    path = hosts.find("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def opened(browser, tmp_path):
    """Open a page; on closing it, check that it made no request, logged nothing and hid nothing."""

    @contextlib.contextmanager
    def open_page(html, width=900, **options):
        path = tmp_path / "page.html"
        path.write_text(html, encoding="utf-8")
        page, faults = browser.new_page(viewport={"width": width, "height": 900}, **options), []
        page.set_default_timeout(PATIENCE)
        page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        local = ("data:", "blob:", path.as_uri())
        page.on("request", lambda request: request.url.startswith(local) or faults.append(request))
        page.clock.install(time="2000-01-01")
        page.goto(path.as_uri())
        wait_until_drawn(page)
        yield page
        wait_until_drawn(page)
        page.mouse.move(0, 0)
        page.evaluate("document.activeElement.blur()")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(HIDDEN_TEXT) == []
        page.wait_for_function(ALL_CUED)
        page.close()
        assert faults == []

    return open_page


def wait_until_drawn(page):
    expect(page.locator("figure:not([aria-busy=false])")).to_have_count(0)


@contextlib.contextmanager
def stopped_clock(page):
    """Play then moves only when the test runs the clock, however slow the machine."""
    page.clock.pause_at("2100-01-01")
    yield page.clock
    page.clock.resume()


def figure(page, name):
    return page.locator(f"figure:has(#{name})")


def tooltip(page, name):
    page.locator(f"#{name}").press("ArrowRight")
    expect(page.locator(f"#{name} .hovertext")).to_have_count(1)
    return page.locator(f"#{name} .hovertext").text_content()


def test_a_lesson_works_by_keyboard(opened):
    with opened(plots.lesson_page(PCA().fit(IRIS), IRIS, groups=SPECIES)) as page:
        heat, direction = figure(page, "rotations"), figure(page, "direction")
        heat.get_by_role("slider").press("ArrowRight")
        expect(heat.locator("output")).to_contain_text(re.compile(r"Rotation 1 of \d+ turns 2 \(x2\) and 3 \(x3\)"))
        heat.get_by_role("slider").press("End")
        expect(heat.locator(".ytick text").nth(2)).to_have_text("PC1 at 2")
        expect(heat.locator(".heatmap-label text").nth(10)).to_have_text("4.23")

        line = direction.locator(".scatterlayer .trace").nth(1).locator(".js-line")
        before = line.get_attribute("d")
        with stopped_clock(page) as clock:
            direction.get_by_role("button", name="Play").press("Enter")
            clock.run_for(500)
            direction.get_by_role("button", name="Pause").press("Space")
            clock.run_for(500)
        expect(direction.locator("output")).to_contain_text("Direction 10.0°")
        expect(line).not_to_have_attribute("d", before)
        assert direction.locator("label").all_inner_texts()[2:] == [" setosa", " versicolor", " virginica"]

        assert page.locator(".equations mfrac").first.bounding_box()["height"] > 25
        proof = page.locator("details", has_text="rotation_orthogonal").first
        expect(proof.locator("math").first).to_be_hidden()
        proof.locator("summary").first.press("Enter")
        expect(proof.locator("math").first).to_be_visible()
        fan = page.locator(".formula > details", has_text="Proof: ky_fan")
        lemma = fan.locator("> details", has_text="Proof: bessel")
        fan.locator("summary").first.press("Enter")
        expect(lemma.locator("math").first).to_be_hidden()
        lemma.locator("summary").first.press("Enter")
        expect(lemma.locator("math").first).to_be_visible()
        for name in ("direction", "rotations", "convergence", "scree", "scores"):
            assert not re.search(r"trace \d|%\{", tooltip(page, name))


def test_a_steered_run_plays_to_its_end_on_a_phone(opened):
    with opened(plots.solver_page(steps([[4, 1], [1, 3]], "rqi", start=[1, 0.5])), 360, color_scheme="dark") as page:
        climbs = figure(page, "climbs")
        expect(climbs.locator("output")).to_contain_text("x is 5.15° from eigenvector 1")  # atan 0.618 − atan 0.5
        notes = []
        with stopped_clock(page) as clock:
            climbs.get_by_role("button", name="Play").press("Enter")
            for _ in range(int(climbs.get_by_role("slider").get_attribute("max"))):
                clock.run_for(700)
                notes.append(climbs.locator("output").inner_text())
        assert any(note.startswith("Deflation removes pair 1, whose eigenvalue is 4.61803") for note in notes)
        assert "2.381966011" in notes[-1]
        expect(climbs.get_by_role("button", name="Play")).to_be_visible()


def test_a_report_draws_any_pair_and_keeps_its_names_in_a_zoom(opened):
    t = decomposition.PCA().fit_transform(IRIS)[:, [3, 2]]
    with opened(plots.report_page(PCA().fit(IRIS), IRIS, SPECIES)) as page:
        figure(page, "scores").get_by_label("Across").select_option(label="PC4")
        figure(page, "biplot").get_by_label("Up").press("ArrowDown")
        expect(page.locator("#scores .ytitle")).to_have_text("PC3 (1.7%)")
        expect(page.locator("#biplot .xtitle")).to_have_text("PC4 (0.5%), whitened")
        wait_until_drawn(page)
        drawn = "plot => ['x', 'y'].map(side => plot.data.slice(0, 3).flatMap(trace => trace[side]))"
        assert pytest.approx(t, rel=1e-4) == np.array(page.locator("#scores").evaluate(drawn)).T
        assert pytest.approx(t / t.std(0, ddof=1), rel=1e-4) == np.array(page.locator("#biplot").evaluate(drawn)).T
        arrows, radius = page.locator("#biplot").evaluate("plot => [plot.data.at(-1), plot.layout.shapes[0].x1]")
        expected = np.corrcoef(np.array(IRIS).T, t.T)[[int(name[1]) for name in arrows["text"][1::3]], 4:]
        assert np.c_[arrows["x"][1::3], arrows["y"][1::3]] / radius == pytest.approx(expected, abs=1e-4)

        for _ in range(5):
            page.locator("#biplot").get_by_role("button", name="Zoom in").press("Enter")
        expect(page.locator("#biplot .xtick").last).to_have_text(re.compile(r"^0\.[012]"))
        expect(page.locator("#biplot .annotation-text")).to_have_text([re.compile(r"^x\d$")] * 4)
        assert page.locator("#biplot").evaluate("plot => plot.layout.xaxis.range[1]") < radius / 14
        page.locator("#biplot").get_by_role("button", name="Reset axes").press("Enter")
        expect(page.locator("#biplot .xtick").last).to_have_text(re.compile(r"^\d$"))
        assert page.locator("#biplot").evaluate("plot => plot.layout.xaxis.range[1]") == pytest.approx(2.2 * radius)

        figure(page, "scores").get_by_label("setosa").press("Space")
        expect(page.locator("#scores .scatterlayer .point")).to_have_count(100)
        assert tooltip(page, "scores").startswith("row 51versicolor")
        with page.expect_download() as saved:
            page.locator("#scores").get_by_role("button", name="Save as PNG").press("Enter")
        assert saved.value.path().read_bytes().startswith(b"\x89PNG")


def test_a_report_holds_on_a_phone_and_follows_the_theme(opened):
    names = [f"Mittlere Partikelgröße im {place} (µm)" for place in ("Zulauf", "Ablauf", "Becken", "Filter")]
    rows = Named(IRIS, names)
    model = PCA(3).fit(rows)
    html = plots.report_page(model, rows, range(150), None, certify(model, rows), level=0.95, varimax=True)
    with opened(html, 360, color_scheme="dark") as page:
        labels = page.locator("#loadings .ytick text").all_text_contents()
        assert {label[-6:] for label in labels} == {"Zulauf", "Ablauf", "Becken", "Filter"}
        assert tooltip(page, "loadings").startswith("Mittlere Partikelgröße imZulauf (µm)PC1: loading 0.74")
        assert sorted(page.locator("#biplot .annotation-text").all_text_contents()) == list("ABCD")
        key = re.findall(r"([A-D])\s[^,]+…(\w+)", figure(page, "biplot").locator("output").inner_text())
        named = page.locator("#biplot").evaluate("plot => plot.layout.annotations.map(a => [a.text, a.hovertext])")
        assert len(key) == 4 and all(word in dict(named)[letter] for letter, word in key)
        for chosen, other in ("PC2", "PC1"), ("PC1", "PC2"), ("RC3", "RC1"):  # only axes at right angles make a plane
            figure(page, "scores").get_by_label("Across").select_option(label=chosen)
            expect(page.locator("#biplot .xtitle")).to_contain_text(chosen)
            expect(page.locator("#biplot .ytitle")).to_contain_text(other)
        wait_until_drawn(page)
        for name in ("scores", "loadings", "varimax"):
            expect(page.locator(f"#{name} .colorbar")).to_be_visible()
        for name in ("scree", "biplot", "outliers", "digits"):
            assert not re.search(r"trace \d|%\{", tooltip(page, name))
        buttons = page.locator("#scores .modebar-btn").evaluate_all("all => all.map(one => one.dataset.title)")
        assert buttons and not re.search("cloud|share|studio", str(buttons), re.IGNORECASE)
        for scheme, paper, ink in ("dark", "20, 24, 29", "227, 232, 238"), ("light", "255, 255, 255", "31, 41, 51"):
            page.emulate_media(color_scheme=scheme)
            for part in ("body", "#digits .main-svg"):
                expect(page.locator(part).first).to_have_css("background-color", f"rgb({paper})")
            expect(page.locator("#scores .xtitle")).to_have_css("fill", f"rgb({ink})")


def test_markup_stays_text(opened):
    columns = ["<i>bold</i>", "</script><i>", "%{x} $y$ &amp;", "#ffffff <a>a</a>"]
    rows, title = Named(PLAIN, columns), "</title><u>title</u><!--"
    model = PCA(2).fit(rows)
    groups, names = [columns[i % 4] for i in range(40)], [f"<img src=x><s>%{{y}}</s>{i}" for i in range(40)]
    with opened(plots.report_page(model, rows, groups, names, title=title, level=0.5), color_scheme="dark") as page:
        assert page.title() == page.inner_text("h1") == title
        assert figure(page, "scores").locator("label:has(input)").all_inner_texts() == [f" {name}" for name in columns]
        assert set(page.locator("#loadings .ytick text").all_text_contents()) == set(columns)
        assert sorted(page.locator("#biplot .annotation-text").all_text_contents()) == sorted(columns)
        assert tooltip(page, "scores").startswith(names[0] + columns[0])
        page.locator("#loadings").press("ArrowLeft")
        expect(page.locator("#loadings .hovertext")).to_contain_text(columns[-1] + "PC2")
        assert page.locator("#loadings").evaluate("plot => parseInt(plot.style.minWidth)") < 250  # as read, not escaped
        assert page.locator("i, u, s, a, img").count() == 0
    with opened(plots.lesson_page(model, rows, title, groups=groups, names=names), 360) as page:
        assert page.locator("th").all_text_contents()[1:4] == columns[:3]
        assert set(page.locator("#direction .xtitle, #direction .ytitle").all_text_contents()) < set(columns)
        figure(page, "rotations").get_by_role("slider").press("ArrowRight")
        expect(figure(page, "rotations").locator("output")).to_contain_text("Rotation 1")
        assert sum(name in figure(page, "rotations").locator("output").inner_text() for name in columns) == 2
        page.locator("details").evaluate_all("all => all.forEach(proof => proof.open = true)")
        expect(page.locator("details .cue").filter(has_text="Scroll").first).to_be_visible()
        expect(page.locator("#rotations .colorbar")).to_be_visible()
        assert page.locator("i, u, s, a, img").count() == 0
