from dataclasses import replace
from math import inf, nan
from xml.etree import ElementTree

import matplotlib
import pytest

from rparity.report.figures import draw_figures
from rparity.result import Curve, Distribution, Line

pytestmark = pytest.mark.filterwarnings("error")


def texts(drawing):
    return [text.text for text in ElementTree.fromstring(drawing.svg).findall(".//{*}text")]


def styles(drawing):
    return [path.get("style", "") for path in ElementTree.fromstring(drawing.svg).findall(".//{*}path")]


def test_a_curve_has_its_labels_both_languages_and_a_dashed_red_baseline(passing):
    (curve,) = draw_figures(passing.experiments[0])
    labels = {"Error by round", "Boosting rounds", "Error rate", "stump_error"}
    assert {*labels, "test_error (R)", "test_error (Python)"} <= set(texts(curve))
    assert any("dasharray" in style and "#d1242f" in style for style in styles(curve))
    # Each line and its entry in the legend.
    assert sum("stroke-width: 5" in style for style in styles(curve)) == 4
    assert sum("stroke-width: 1.1" in style for style in styles(curve)) == 4
    assert len(curve.svg) < 20_000


def test_a_distribution_shows_every_run_and_the_published_number(passing):
    (spread,) = draw_figures(passing.experiments[1])
    assert {"forest_rmse over 20 seeds", "R", "Python", "published: 135.7778"} <= set(texts(spread))
    dots = [use.get("style") for use in ElementTree.fromstring(spread.svg).findall(".//{*}use")]
    assert [sum(colour in dot for dot in dots) for colour in ("#2a6fbb", "#c47f00")] == [20, 20]


def test_figures_do_not_depend_on_the_users_matplotlib_settings(passing):
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30, "axes.facecolor": "black"}):
        styled = draw_figures(passing.experiments[1])
    assert styled == draw_figures(passing.experiments[1])


@pytest.mark.parametrize(
    ("said", "shown"),
    [("_a $x^$ <b>&", "_a $x^$ <b>&"), ("误差 त्रुटि", "误差 त्रुटि"), ("a\x00\n\ud800", r"a\x00 \ud800")],
)
def test_labels_stay_text(saying, said, shown):
    curve, _ = draw_figures(saying(said).experiments[0])
    assert texts(curve).count(shown) == 4
    assert f"{shown} (R)" in texts(curve)


def test_long_labels_leave_room_for_the_plot(saying):
    curve, _ = draw_figures(saying("long " * 500).experiments[0])
    assert max(map(len, texts(curve))) < 60


@pytest.mark.parametrize(
    "numbers", [(), (nan, nan), (1.0, inf, -inf, nan, 2.0), (-1.7e308, 1.7e308), (5e-324, 0.0), (3.0, 3.0)]
)
def test_odd_numbers_do_not_break_a_figure(passing, numbers):
    level = numbers[0] if numbers else nan
    curve = Curve("odd", "x", "y", (Line("a", "R", numbers, numbers),), ("level", level))
    seeded = passing.experiments[1]
    value = replace(seeded.values[0], distribution=Distribution(numbers, numbers, level))
    drawings = draw_figures(replace(seeded, curves=(curve,), values=(value,)))
    assert "odd" in texts(drawings[0]) and "Python" in texts(drawings[1])
    assert not any("nan" in drawing.svg for drawing in drawings)
