"""The project's own gate, on a copy of the project: it passes, and it can fail."""

import pytest

from pairs import ROOT, copy_project
from rparity.config.experiments import load_entries
from rparity.recording import store
from rparity.recording.source import source_of
from rparity.running.jobs import r_job

NAME = "simulated_ensembles"


@pytest.fixture
def copy(project):
    copy_project(project.folder)
    return project


def test_both_sides_give_the_posts_ten_numbers(copy):
    outcome = copy.rparity("run", NAME, "--out", "out")
    assert set(outcome.verdicts.values()) == {"pass"}
    assert sum(value["reference"] is not None for value in outcome.values.values()) == 10
    assert outcome.experiment["remarks"] == ["The random streams end in the same state."]
    assert "177.3647" in (copy.folder / "out" / "parity.md").read_text()
    assert outcome.status == 0


def test_one_changed_prediction_fails(copy):
    copy.edit(
        f"python_impl/ports/{NAME}.py",
        "svm_rmse = rmse(svm_pred)",
        "svm_pred[99] *= 1 + 1e-8\nsvm_rmse = rmse(svm_pred)",
    )
    outcome = copy.rparity("run", NAME, "--recorded")
    assert (outcome.status, outcome.experiment["first_divergence"]) == (1, "svm_pred")
    assert "1 of 250 elements differs" in outcome.text


def test_a_wrong_reference_fails(copy):
    copy.edit("rparity.toml", "177.3647", "177.3648")
    outcome = copy.rparity("run", NAME, "--recorded")
    assert (outcome.status, outcome.experiment["first_divergence"]) == (1, "lm_rmse")


def test_an_original_that_quits_halfway_is_an_error(copy):
    copy.edit(f"r_scripts/{NAME}.R", "forest_rmse <- rmse(forest_pred)", "q()")
    outcome = copy.rparity("run", NAME)
    assert (outcome.status, "ended early" in outcome.text) == (2, True)


def test_the_published_analyses_pass_against_their_recordings(copy):
    outcome = copy.rparity("run", "--recorded", "--config", "rparity-published.toml")
    assert [experiment["verdict"] for experiment in outcome.result["experiments"]] == ["pass"] * 5


def test_the_slow_experiments_recording_opens_and_is_fresh():
    """The gate passes it over, and it has format 1."""
    (slow,) = (each for each in load_entries(ROOT / "rparity.toml") if each.name == "adaboost_svm_full")
    (trace,) = store.load(source_of(slow, r_job(slow, watch_files=False)))
    assert trace.observations["test_errors"].value.data.shape == (400,)
