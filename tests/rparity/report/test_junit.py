from dataclasses import replace
from xml.etree import ElementTree

import pytest

from rparity.report.junit import render_junit
from rparity.result import ExperimentResult, Result, Side


def parsed(result):
    return ElementTree.fromstring(render_junit(result).encode())


def totals(element):
    return [int(element.get(total)) for total in ("tests", "failures", "errors")]


def test_a_case_for_each_value(passing):
    root = parsed(passing)
    skipped = root.findall(".//testcase[skipped]")
    assert [(case.get("name"), case[0].get("message")) for case in skipped] == [("forest", "not asked for")]
    assert [
        (case.get("classname"), case.get("name")) for case in root.iter("testcase") if case not in skipped
    ] == [(experiment.name, value.name) for experiment in passing.experiments for value in experiment.values]
    assert totals(root) == [7, 0, 0]
    assert "Accepted difference: R counts" in root.findtext(".//testcase[@name='aic']/system-out")


def test_failures_and_errors(broken):
    root = parsed(broken)
    assert [totals(group) for group in (root, *root)] == [[5, 2, 2], [1, 0, 1], [4, 2, 1]]
    failure = root.find(".//testcase[@name='spread']/failure")
    assert failure.get("message") == "relative difference 0.13 (allowed 1e-09)"
    for part in ("original.R:3", "spread <- sd(x)", "port.py:6", "1.870829", "Pass ddof=1."):
        assert part in failure.text
    assert root.findtext(".//testcase[@classname='stale']/error") == "It is stale.\nRecord it again."


@pytest.mark.parametrize("experiments", [(), (ExperimentResult("empty", Side("a.R"), Side("a.py")),)])
def test_nothing_compared_is_an_error(experiments):
    assert totals(parsed(Result(experiments))) == [1, 0, 1]


def test_an_error_of_the_run_shows_beside_values_that_pass(passing):
    root = parsed(replace(passing, errors=("unknown key",)))
    assert totals(root) == [8, 0, 1]
    assert root.findtext(".//error") == "unknown key"


def test_any_text_gives_valid_xml(saying):
    root = parsed(saying('<a b="&">]]>误差\x00\x1b\udc80\uffff'))
    shown = r'<a b="&">]]>误差\x00\x1b\udc80\uffff'
    assert root.findtext(".//error") == root.find(".//failure").get("message") == root[1].get("name") == shown
