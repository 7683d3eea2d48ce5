from math import inf, nan

from rparity.report.scatter import lay_out
from rparity.result import Points


def test_r_runs_across_and_python_up_on_one_scale():
    plot = lay_out(Points((0.0, 1.0, 2.0), (0.0, 4.0, 2.0), (False, True, False), 3))
    assert plot == ("M0 200h0M100 100h0", "M50 0h0", "0", "4", "3 numbers, 1 of them different")


def test_the_caption_owns_up_to_what_is_not_drawn():
    plot = lay_out(Points((nan, 1.0, 5.0), (nan, inf, 5.0), (False, True, False), 1000))
    assert (plot.agreeing, plot.differing) == ("M100 100h0", "")
    assert plot.caption == "3 of 1,000 numbers, 1 of them different, 2 missing or infinite and not drawn"


def test_the_widest_and_the_narrowest_ranges():
    widest = lay_out(Points((-1.7e308,), (1.7e308,), (True,), 1))
    assert widest.differing == "M0 0h0"
    narrowest = lay_out(Points((1.0,), (1.0000001,), (True,), 1))
    assert (narrowest.low, narrowest.high) == ("1", "1.0000001")


def test_nothing_finite():
    assert lay_out(Points((nan,), (nan,), (False,), 1))[:4] == ("", "", "", "")
