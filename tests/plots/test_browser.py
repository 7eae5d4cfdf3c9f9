"""The pages, opened from files in headless Chromium."""

import contextlib
import re

import pytest
from playwright.sync_api import expect, sync_playwright

from proofs.topics import all_claims
from purepca import PCA, certify, plots
from tests import hosts
from tests.datasets import sample
from tests.explain.tables import AWKWARD, PLAIN, Named

FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run"]
FLAGS += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
IRIS = sample("iris")
PATIENCE = 30_000


@pytest.fixture(scope="module")
def browser():
    path = hosts.find("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def opened(browser, tmp_path):
    """Open a page; on closing it, check that it made no request, logged nothing and fitted the window."""

    @contextlib.contextmanager
    def open_page(html, width=900):
        path = tmp_path / "page.html"
        path.write_text(html, encoding="utf-8")
        page, faults = browser.new_page(viewport={"width": width, "height": 900}), []
        page.set_default_timeout(PATIENCE)
        page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(("data:", path.as_uri())) or faults.append(request))
        page.goto(path.as_uri())
        expect(page.locator(".plot:not(:has(.trace, .hm))")).to_have_count(0, timeout=PATIENCE)
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.close()
        assert faults == []

    return open_page


def shows(locator, text):
    expect(locator).to_contain_text(text, timeout=PATIENCE)


def drag_slider_to_end(page, plot):
    grip = plot.locator(".slider-grip-rect")
    grip.hover()
    page.mouse.down()
    box = plot.bounding_box()
    page.mouse.move(box["x"] + box["width"] - 2, grip.bounding_box()["y"] + 5, steps=5)
    page.mouse.up()


def test_sliders_and_play_change_the_picture(opened):
    with opened(plots.lesson_page(PCA(scale="standard").fit(IRIS), IRIS)) as page:
        heat, direction = page.locator("#rotations"), page.locator("#direction")
        before = heat.locator(".hm image").get_attribute("href")
        drag_slider_to_end(page, heat)
        shows(heat.locator(".gtitle"), re.compile(r"Rotation (\d+) of \1,"))
        assert heat.locator(".hm image").get_attribute("href") != before

        line = direction.locator(".scatterlayer .trace").nth(1).locator(".js-line")
        before = line.get_attribute("d")
        for button in ("Play", "Pause", "Play"):
            direction.get_by_text(button).click(force=True)
        shows(direction.locator(".gtitle"), "Direction 45°, the best")
        assert line.get_attribute("d") != before

        named = page.locator(".proofs code").all_inner_texts() + re.findall(r"proof: (\w+)", page.inner_text("body"))
        assert len(named) > 10 and set(named) <= set(all_claims())


def test_a_report_fits_a_phone_and_offers_no_upload(opened):
    model = PCA(2).fit(IRIS)
    with opened(plots.report_page(model, IRIS, [i // 50 for i in range(150)], None, certify(model, IRIS)), 360) as page:
        assert page.locator(".plot").count() == 6 and page.locator("#scores .scatterlayer .point").count() == 150
        buttons = page.locator("#scores .modebar-btn").evaluate_all("all => all.map(one => one.dataset.title)")
        assert len(buttons) == 4 and not re.search("cloud|share|studio", str(buttons), re.IGNORECASE)


@pytest.mark.parametrize("name", ["one column", "huge and tiny units"])
def test_awkward_lessons_draw_on_a_phone(opened, name):
    rows, options = AWKWARD[name]
    with opened(plots.lesson_page(PCA(**options).fit(rows), rows), 360) as page:
        assert page.locator(".plot").count() == 4 + (name != "one column")


def test_markup_stays_text(opened):
    columns = ["<b>bold</b>", "</script><i>", "%{x} $y$ &amp;", "<a href='x'>a</a>"]
    rows, title = Named(PLAIN, columns), "</title><u>title</u><!--"
    model = PCA(2).fit(rows)
    groups, names = [columns[i % 4] for i in range(40)], ["<img src=x.png><s>%{y}</s>"] * 40
    with opened(plots.report_page(model, rows, groups, names, title=title)) as page:
        assert page.title() == page.inner_text("h1") == title
        assert page.locator("#scores .legendtext").all_text_contents() == columns
        assert set(page.locator("#loadings .ytick text").all_text_contents()) == set(columns)
        assert sorted(page.locator("#biplot .annotation-text").all_text_contents()) == sorted(columns)
        page.locator("#scores .scatterlayer .point").first.hover(force=True)
        shows(page.locator("#scores .hovertext"), names[0] + columns[0])
        assert page.locator("b, i, u, s, a, img").count() == 0
    with opened(plots.lesson_page(model, rows, title)) as page:
        assert set(page.locator("#rotations .ytick text").all_text_contents()) == set(columns)
        assert page.locator("th").all_text_contents()[1:5] == columns
        assert set(page.locator("#direction .xtitle, #direction .ytitle").all_text_contents()) < set(columns)
        assert page.locator("b, i, u, s, a, img").count() == 0
