import re

import numpy as np
import pytest

import rexact as R
from c50_cases import generated, with_missing
from oracle import r


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize("trials", [1, 3])
def test_the_trees_errors_and_usage_read_as_rs(trials):
    data = r("get(data(PimaIndiansDiabetes2, package = 'mlbench', envir = environment()))")
    data = data[["glucose", "mass", "diabetes"]].assign(
        age=r("cut(a, 5, letters[1:5], ordered = TRUE)", a=data.age)
    )
    expected = r(f"C50::C5.0(diabetes ~ ., d, trials = {trials})$output", d=data)[0]
    summary = R.c50("diabetes ~ .", data, trials).summary()
    trees = re.findall(r"Decision tree:\s(.*?)\n\n", expected, re.DOTALL)
    assert len(trees) == trials
    for tree in trees:
        assert tree in summary
    for errors in re.findall(r"\d* +\d+\( ?[\d.]+%\)", expected):
        assert words(errors) in words(summary)
    for counts, level in re.findall(r"(\d+ +\d+) +\(.\): (class \w+)", expected):
        assert words(f"{level} {counts}") in words(summary)
    assert words(summary).endswith(
        words(expected[expected.index("Attribute usage") : expected.index("Time:")])
    )


def test_groups_of_levels_costs_and_a_lone_leaf():
    data = {"g": list("abcd") * 6, "y": list("uvuv") * 6}
    summary = R.c50("y ~ g", data, costs=[[0, 2], [1, 0]]).summary()
    assert "g in {a,c}: u (12)\ng in {b,d}: v (12)" in summary
    assert "Size Errors Cost 2 0( 0.0%) 0.00" in words(summary)
    assert "Decision tree:\n\nu (24/12)" in R.c50("y ~ g", data, min_cases=20).summary()


@pytest.mark.parametrize("metric", ["usage", "splits"])
@pytest.mark.parametrize("trials", [1, 4])
def test_importance(metric, trials):
    data = with_missing(generated(1, 300, 3), 1)
    expected = r(f"C50::C5imp(C50::C5.0(y ~ ., d, trials = {trials}), '{metric}')", d=data)["Overall"]
    found = R.c50("y ~ .", data, trials).importance(metric)
    assert found.is_monotonic_decreasing
    np.testing.assert_allclose(found[expected.index], expected, rtol=1e-12)
