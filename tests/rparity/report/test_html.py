"""parity.html in a real browser. These tests fail where Firefox is missing."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from rparity.report.folder import write_reports
from rparity.result import Project, Result

PREFIX = Path(sys.prefix)
WIDE, TABLET, PHONE, PAPER = 1400, 768, 340, 680
# Firefox cannot be told to lay a window out as for print, so the two kinds of rule change places.
AS_PRINTED = """
for (const {media} of document.styleSheets[0].cssRules) {
  const swapped = kind => kind == "print" ? "all" : "print";
  if (media) media.mediaText = media.mediaText.replace(/screen|print/g, swapped);
}
"""


@pytest.fixture(scope="module")
def browser():
    options = webdriver.FirefoxOptions()
    options.binary_location = str(PREFIX / "bin" / "FirefoxApp" / "firefox")
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    options.enable_bidi = True  # for a viewport narrower than any window
    # conda-forge's Firefox does not look in its environment for GTK.
    environment = {**os.environ, "LD_LIBRARY_PATH": str(PREFIX / "lib")}
    service = webdriver.FirefoxService(str(PREFIX / "bin" / "geckodriver"), env=environment)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        with webdriver.Firefox(options, service) as driver:
            yield driver


@pytest.fixture
def show(browser, tmp_path):
    def show(result):
        write_reports(result, tmp_path / "out")
        alone = (tmp_path / "out" / "parity.html").replace(tmp_path / "parity.html")
        resize(browser, WIDE)
        browser.get(alone.as_uri())

    return show


def resize(browser, width):
    viewport = {"width": width, "height": 800}
    browser.browsing_context.set_viewport(context=browser.current_window_handle, viewport=viewport)


def find(browser, selector):
    return browser.find_elements(By.CSS_SELECTOR, selector)


def texts(browser, selector):
    return [element.text for element in find(browser, selector)]


def test_opens_on_the_verdict_and_the_published_numbers(browser, show, passing):
    show(passing)
    assert texts(browser, "h1") == ["Parity holds"]
    cells = ["ensembles", "lm_rmse", "177.3647", "177.3646934", "177.3646935", "pass"]
    assert texts(browser, "#numbers tbody tr > *") == cells
    assert find(browser, "#numbers tbody tr")[0].rect["y"] < 600


def test_without_published_numbers_it_opens_on_the_single_numbers(browser, show, failing):
    show(Result(failing.experiments[:1]))
    assert texts(browser, "#numbers tbody .name-cell") == ["centre", "spread"]


def test_figures_and_bars_are_drawn_from_the_one_file(browser, show, passing):
    show(passing)
    assert [image.get_property("naturalWidth") > 0 for image in find(browser, "img[alt]")] == [True, True]
    assert find(browser, ".agreeing")[0].rect["width"] > 100
    assert not find(browser, "script, link, [src]:not([src^='data:']), [href]:not([href^='#'])")
    # Selenium takes whatever lies in a closed <details> for hidden, though on a wide screen it is not.
    drawn = "return arguments[0].checkVisibility() && arguments[0].textContent"
    cells = [browser.execute_script(drawn, cell) for cell in find(browser, "#experiment-1 .wholes td")]
    assert cells == ["22.4 s", "910 ms", "310 MB", "1.25 GB"]
    r, python = (bar.rect["width"] for bar in find(browser, "#experiment-1 .wholes tr:first-child i"))
    assert python / r == pytest.approx(0.91 / 22.4, abs=0.01)


def test_the_verdict_leads_to_the_first_divergence(browser, show, failing):
    show(Result(failing.experiments[::-1]))
    assert texts(browser, "h1") == ["Parity fails"]
    find(browser, ".banner a")[0].click()
    first, later = find(browser, ":target .finding")
    assert first.text.startswith("First divergence: spread")
    for part in ("original.R:3", "spread <- sd(x)", "port.py:6", "np.std(x)", "1.870829", "Pass ddof=1."):
        assert part in first.text
    assert "predict(fit)" not in later.text
    later.find_element(By.TAG_NAME, "summary").click()
    assert "predict(fit)" in later.text


def test_errors_are_in_view(browser, show, broken):
    show(broken)
    assert texts(browser, "h1") == ["Could not judge"]
    stale, absent = texts(browser, ".finding.error")
    assert "It is stale.\nRecord it again." in stale
    assert "port.py never assigns absent" in absent


def test_text_stays_text(browser, show, saying):
    show(saying("plain"))
    elements, plain = len(find(browser, "*")), texts(browser, "main")[0]
    said = "\"'></pre></svg><i>&amp;{{7*7}}误差"
    show(saying(f"{said}\x00\ud800"))
    assert len(find(browser, "*")) == elements
    assert texts(browser, "main")[0] == plain.replace("plain", rf"{said}\x00\ud800")


def test_nothing_sticks_out_at_any_width(browser, show, failing, saying):
    show(Result((*failing.experiments, *saying("w" * 300).experiments)))
    for width in (WIDE, TABLET, PHONE):
        resize(browser, width)
        page = find(browser, "html")[0]
        assert page.get_property("scrollWidth") == page.get_property("clientWidth") <= width
        assert find(browser, "#numbers .badge")[0].is_displayed()


def test_a_tight_table_does_not_break_a_number(browser, show, passing):
    experiment = passing.experiments[0]
    value = replace(experiment.values[1], name="a_long_name_" * 3, tolerance="1e-09, up to row_order, sign")
    show(Result((replace(experiment, values=(value,)),)))
    resize(browser, TABLET)
    lines = "const r = new Range(); r.selectNodeContents(arguments[0]); return r.getClientRects().length"
    assert [browser.execute_script(lines, cell) for cell in find(browser, "td[data-label='R']")] == [1, 1]


def test_the_first_screen_says_what_it_is_about_and_what_fails(browser, show, failing):
    experiments = (replace(failing.experiments[0], source="A paper."), *failing.experiments[1:])
    show(Result(experiments, project=Project("Churn", "Who leaves.", "abc1234", is_changed=True)))
    assert texts(browser, ".subject") == ["Churn at commit abc1234, with uncommitted changes"]
    first_table = find(browser, "table")[0]
    assert "2 of 3 results differ first diverges at spread fail" in " ".join(first_table.text.split())
    assert first_table.rect["y"] + first_table.rect["height"] < 800
    assert "Source of moments: A paper." in texts(browser, "#numbers")[0]


def test_a_phone_gets_a_short_page_and_a_way_around(browser, show, failing):
    show(failing)
    resize(browser, PHONE)
    assert find(browser, "#experiment-2")[0].rect["height"] < 500
    find(browser, "nav li a")[2].click()
    top = "return arguments[0].getBoundingClientRect().top"
    assert browser.execute_script("return scrollY") > 800
    assert browser.execute_script(top, find(browser, "nav")[0]) == 0
    values = find(browser, ":target .part")[0]
    folded = values.rect["height"]
    values.find_element(By.TAG_NAME, "summary").click()
    assert values.rect["height"] > 3 * folded


def test_paper_shows_folded_failures_and_every_verdict(browser, show, failing):
    moments = failing.experiments[0]
    wide = replace(moments.values[0], name="long" * 30, reference="4." + "0" * 60, tolerance="t" * 60)
    show(Result((replace(moments, values=(wide, *moments.values[1:])),)))
    browser.execute_script(AS_PRINTED)
    resize(browser, PAPER)
    is_drawn = "return arguments[0].checkVisibility()"
    assert [browser.execute_script(is_drawn, each) for each in find(browser, ".finding .places")] == [
        True
    ] * 2
    verdicts = find(browser, "td .badge")
    assert all(browser.execute_script(is_drawn, each) for each in verdicts)
    assert max(each.rect["x"] + each.rect["width"] for each in verdicts) <= PAPER
