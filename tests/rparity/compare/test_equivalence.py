"""Seeded simulations of how often the tests over seeds pass."""

import math

import numpy as np
import pytest

from rparity.compare.random_numbers import compare_agreeing_flags, compare_means, compare_spreads
from rparity.compare.random_vectors import Distances, other_common_motion, stray_element
from rparity.rules import Margin, Rule

TRIALS = 1000
LIMIT, SPREAD_LIMIT = Rule.distance_limit, Rule().spread_limit
BIAS_LIMIT = Rule().bias_limit
# 5%, and three standard errors of the simulation.
MOST_FALSE_PASSES = 0.05 + 3 * math.sqrt(0.05 * 0.95 / TRIALS)
MARGINS = {"absolute": Margin(2, relative=False), "relative": Margin(0.02)}
# Each has a mean of 0 and an sd of 1.
NOISES = {
    "normal": lambda rng, size: rng.normal(size=size),
    "exponential": lambda rng, size: rng.exponential(size=size) - 1,
    "chi-squared": lambda rng, size: (rng.chisquare(1, size) - 1) / math.sqrt(2),
    "log-normal": lambda rng, size: (
        (rng.lognormal(size=size) / math.sqrt(math.e) - 1) / math.sqrt(math.e - 1)
    ),
    "Poisson": lambda rng, size: rng.poisson(1, size) - 1.0,
}


def noisy(kind, runs):
    """R's noise and Python's, for each trial."""
    return NOISES[kind](np.random.default_rng(4), (TRIALS, 2, runs))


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
        Distances(rng.normal(size=(runs, size)), rng.normal(bias, noise, (runs, size))) for _ in range(TRIALS)
    ]


def classes(runs, r_share, python_share):
    """Each of 100 rows gets class b by chance."""
    rng = np.random.default_rng(3)
    labels = np.array(["a", "b"], object)

    def side(share):
        return labels[(rng.random((runs, 100)) < share).astype(int)]

    return [Distances(side(r_share), side(python_share)) for _ in range(TRIALS)]


@pytest.mark.parametrize("kind", MARGINS)
@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize(("runs", "bias", "centre"), [(5, 2, 100), (30, -2, 100), (30, 2, -100)])
def test_a_port_off_by_the_margin_passes_at_most_one_time_in_twenty(kind, paired, runs, bias, centre):
    assert passing(means(MARGINS[kind], runs, bias, paired, centre)) < MOST_FALSE_PASSES


@pytest.mark.parametrize("kind", MARGINS)
@pytest.mark.parametrize("paired", [False, True])
def test_an_unbiased_port_passes_given_enough_seeds(kind, paired):
    assert passing(means(MARGINS[kind], 20, 0, paired)) >= 0.9


def test_noise_is_undecided_and_the_seeds_that_it_asks_for_settle_it():
    few = means(MARGINS["relative"], 10, 0, paired=False, noise=4)
    undecided = [result for result in few if result.outcome == "undecided"]
    assert len(undecided) > 0.9 * TRIALS
    asked = int(np.median([result.seeds_needed for result in undecided]))
    assert asked < 400
    assert passing(means(MARGINS["relative"], asked, 0, paired=False, noise=4)) >= 0.9


def test_a_port_far_beyond_the_margin_is_different():
    assert {result.outcome for result in means(MARGINS["relative"], 20, 6, paired=False)} == {"different"}


@pytest.mark.parametrize("kind", NOISES)
@pytest.mark.parametrize("runs", [5, 10, 40])
def test_skewed_differences_at_the_margin_pass_at_most_one_time_in_twenty(kind, runs):
    results = [compare_means(r, r + 2 + noise, MARGINS["absolute"]) for r, noise in noisy(kind, runs)]
    assert passing(results) < MOST_FALSE_PASSES


@pytest.mark.parametrize("kind", ["normal", "log-normal"])
@pytest.mark.parametrize("bias", [-2, 2])
def test_a_port_off_by_two_of_rs_sds_passes_at_most_one_time_in_twenty(kind, bias):
    results = [compare_means(1e4 + r, 1e4 + bias + python, Rule.margin) for r, python in noisy(kind, 60)]
    assert passing(results) < MOST_FALSE_PASSES


def test_twenty_seeds_are_enough_for_a_sound_number():
    results = [
        (compare_means(1e4 + r, 1e4 + python, Rule.margin), compare_spreads(r, python, SPREAD_LIMIT))
        for r, python in noisy("normal", 20)
    ]
    assert np.mean([{each.outcome for each in both} == {"equivalent"} for both in results]) > 0.95


@pytest.mark.parametrize("kind", ["normal", "log-normal"])
@pytest.mark.parametrize("runs", [5, 20, 60])
def test_a_number_with_a_third_of_the_spread_passes_at_most_one_time_in_twenty(kind, runs):
    results = [compare_spreads(r, python / 2 / SPREAD_LIMIT, SPREAD_LIMIT) for r, python in noisy(kind, runs)]
    assert passing(results) < MOST_FALSE_PASSES


@pytest.mark.parametrize("runs", [6, 30, 200])
@pytest.mark.parametrize("rates", [(0.95, 0.8), (1, 0.85), (0.5, 0.65)])
def test_a_flag_off_by_the_margin_passes_at_most_one_time_in_twenty(runs, rates):
    margin = Margin(0.15, relative=False)
    flags = np.random.default_rng(5).random((TRIALS, 2, runs)) < np.array(rates)[:, None]
    results = [
        compare_agreeing_flags(runs, margin)
        if (r == python).all()
        else compare_means(r, python, margin, True)
        for r, python in flags.astype(float)
    ]
    assert passing(results) < MOST_FALSE_PASSES


def test_a_few_runs_that_tie_do_not_pass_for_noiseless():
    result = compare_means(np.array([0.95, 0.96]), np.array([0.96, 0.97]), Margin())
    assert (result.outcome, result.seeds_needed >= 5) == ("undecided", True)


@pytest.mark.parametrize(("runs", "size"), [(5, 50), (20, 50), (20, 1)])
@pytest.mark.parametrize(
    "fault", [{"bias": math.sqrt(2 * LIMIT**2 - 2)}, {"noise": math.sqrt(2 * LIMIT**2 - 1)}], ids=str
)
def test_a_vector_at_the_limit_passes_at_most_one_time_in_twenty(runs, size, fault):
    """A size of 1 stands for elements that all move together."""
    assert passing(each.distance(LIMIT) for each in distances(runs, size, **fault)) < MOST_FALSE_PASSES


@pytest.mark.parametrize(("runs", "size"), [(5, 50), (20, 12), (20, 1), (60, 1)])
def test_a_vector_at_the_limit_of_bias_or_spread_passes_at_most_one_time_in_twenty(runs, size):
    biased, quiet = distances(runs, size, bias=BIAS_LIMIT), distances(runs, size, noise=1 / SPREAD_LIMIT)
    assert passing(each.bias(BIAS_LIMIT) for each in biased) < MOST_FALSE_PASSES
    assert passing(each.spread(SPREAD_LIMIT) for each in quiet) < MOST_FALSE_PASSES


def test_classes_at_the_limit_pass_at_most_one_time_in_twenty():
    share = 0.03
    at_the_limit = (LIMIT**2 * 2 * share * (1 - share) - share) / (1 - 2 * share)
    assert passing(each.distance(LIMIT) for each in classes(8, share, at_the_limit)) < MOST_FALSE_PASSES


def test_unbiased_vectors_pass_given_enough_seeds():
    for sound in (distances(20, 12), distances(10, 50), classes(12, 0.15, 0.15)):
        results = [(each.distance(LIMIT), each.bias(BIAS_LIMIT), each.spread(SPREAD_LIMIT)) for each in sound]
        assert np.mean([{each.outcome for each in three} == {"equivalent"} for three in results]) > 0.95


def test_no_element_of_a_sound_vector_seems_to_stray():
    sides = np.random.default_rng(6).lognormal(size=(TRIALS, 2, 5, 200))
    assert not any(stray_element(r, python, 2 * SPREAD_LIMIT) for r, python in sides)


def test_one_draw_for_all_elements_is_seen_and_sound_vectors_are_left_alone():
    sides = np.random.default_rng(7).normal(size=(TRIALS, 2, 40, 15))
    limit = LIMIT * SPREAD_LIMIT
    shared = [other_common_motion(r, python[:, :1] + 0 * python, limit) for r, python in sides]
    assert np.mean([each is not None for each in shared]) > 0.9
    assert not any(other_common_motion(r, python, limit) for r, python in sides)
    centred = sides - sides.mean(axis=3, keepdims=True)
    assert not any(other_common_motion(r, python + 1e-9 * python[:, :1], limit) for r, python in centred)
