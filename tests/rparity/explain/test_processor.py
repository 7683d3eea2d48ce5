from dataclasses import replace

import pytest

from rparity.recording import store


@pytest.mark.parametrize(("port", "is_said"), [("x = 1 / 3", False), ("x = 0.3", True)])
def test_a_failure_against_r_on_arm_says_so(project, monkeypatch, port, is_said):
    project.experiment("x <- 1 / 3", port)
    assert project.rparity("record").status == 0
    assert "ARM" not in project.rparity("run", "--recorded").text
    on_arm = {
        "setting": {"platform": "aarch64-apple-darwin20"},
        "versions": {"R": "4.5", "randomForest": "4.7"},
    }
    load = store.load
    monkeypatch.setattr(store, "load", lambda source: [replace(trace, **on_arm) for trace in load(source)])
    assert ("other regression forests" in project.rparity("run", "--recorded").text) == is_said
