"""Seeded simulations of how often the tests over seeds pass."""

import math

import numpy as np
import pytest

from rparity.compare.equivalence import compare_distances, compare_means
from rparity.rules import Margin

TRIALS = 2000
LIMIT = 1.25
# 5%, and three standard errors of the simulation.
MOST_FALSE_PASSES = 0.05 + 3 * math.sqrt(0.05 * 0.95 / TRIALS)
MARGINS = {"absolute": Margin(2, relative=False), "relative": Margin(0.02)}


def passing(results):
    return np.mean([result.outcome == "equivalent" for result in results])


def means(margin, runs, bias, paired, centre=100, noise=1):
    """Both margins come to 2. Paired sides share a noise that is far larger than their own."""
    rng = np.random.default_rng(1)
    shared = 20 * rng.normal(size=(TRIALS, runs)) if paired else 0
    r, python = centre + shared + noise * rng.normal(size=(2, TRIALS, runs))
    return [compare_means(ours, theirs + bias, margin) for ours, theirs in zip(r, python, strict=True)]


def distances(runs, size, bias=0, noise=1):
    rng = np.random.default_rng(2)
    return [
        compare_distances(rng.normal(size=(runs, size)), rng.normal(bias, noise, (runs, size)), LIMIT)
        for _ in range(TRIALS)
    ]


def classes(runs, r_share, python_share):
    """Each of 100 rows gets class b by chance."""
    rng = np.random.default_rng(3)
    labels = np.array(["a", "b"], object)

    def side(share):
        return labels[(rng.random((runs, 100)) < share).astype(int)]

    return [compare_distances(side(r_share), side(python_share), LIMIT) for _ in range(TRIALS)]


@pytest.mark.parametrize("kind", MARGINS)
@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize(("runs", "bias", "centre"), [(5, 2, 100), (30, -2, 100), (30, 2, -100)])
def test_a_port_off_by_the_margin_passes_at_most_one_time_in_twenty(kind, paired, runs, bias, centre):
    assert 0.02 < passing(means(MARGINS[kind], runs, bias, paired, centre)) < MOST_FALSE_PASSES


@pytest.mark.parametrize("kind", MARGINS)
@pytest.mark.parametrize("paired", [False, True])
def test_an_unbiased_port_passes_given_enough_seeds(kind, paired):
    assert passing(means(MARGINS[kind], 10, 0, paired)) >= 0.9


def test_noise_is_undecided_and_the_seeds_that_it_asks_for_settle_it():
    few = means(MARGINS["relative"], 10, 0, paired=False, noise=4)
    undecided = [result for result in few if result.outcome == "undecided"]
    assert len(undecided) > 0.9 * TRIALS
    asked = int(np.median([result.seeds_needed for result in undecided]))
    assert asked < 400
    assert passing(means(MARGINS["relative"], asked, 0, paired=False, noise=4)) >= 0.9


def test_a_port_far_beyond_the_margin_is_different():
    assert {result.outcome for result in means(MARGINS["relative"], 10, 6, paired=False)} == {"different"}


def test_a_few_runs_that_tie_do_not_pass_for_noiseless():
    result = compare_means(np.array([0.95, 0.96]), np.array([0.96, 0.97]), Margin())
    assert (result.outcome, result.seeds_needed) == ("undecided", 5)


@pytest.mark.parametrize(("runs", "size"), [(5, 50), (20, 50), (20, 1)])
@pytest.mark.parametrize(
    "fault", [{"bias": math.sqrt(2 * LIMIT**2 - 2)}, {"noise": math.sqrt(2 * LIMIT**2 - 1)}], ids=str
)
def test_a_vector_at_the_limit_passes_at_most_one_time_in_twenty(runs, size, fault):
    """A size of 1 stands for elements that all move together."""
    assert passing(distances(runs, size, **fault)) < MOST_FALSE_PASSES


def test_classes_at_the_limit_pass_at_most_one_time_in_twenty():
    share = 0.03
    at_the_limit = (LIMIT**2 * 2 * share * (1 - share) - share) / (1 - 2 * share)
    assert passing(classes(8, share, at_the_limit)) < MOST_FALSE_PASSES


def test_unbiased_vectors_pass_given_enough_seeds():
    assert passing(distances(10, 50)) >= 0.9
    assert passing(classes(8, 0.15, 0.15)) >= 0.9
