"""Which test each kind of value gets over seeds, and what cannot be judged."""

import numpy as np
import pandas as pd
import pytest

from rparity.judging.seeds import judge_over_seeds
from rparity.judging.value import Case
from rparity.rules import Margin, Request, Rule, Selector
from rparity.values.from_python import from_python

TRUTH = np.linspace(1, 50, 40)


def judged(r, python, runs=20, drawn_apart=False, **rule):
    """Each side is a function of its own generator."""
    request = Request("x", Selector("x"), Selector("x"), Rule(**rule))
    ours, theirs = np.random.default_rng(1), np.random.default_rng(2)
    cases = [Case(request, from_python(r(ours)), from_python(python(theirs))) for _ in range(runs)]
    result = judge_over_seeds(cases, None, drawn_apart)
    return result.verdict, " ".join([*result.details, *result.hints])


def number(rng):
    return rng.normal(100, 1)


def vector(rng):
    return rng.normal(TRUTH, 1)


def long(rng, stray=0):
    return rng.normal(np.arange(1000), 1) + np.append(np.zeros(999), stray)


def classes(rng, flips=0.1):
    return np.where((TRUTH > 25) ^ (rng.random(40) < flips), "high", "low")


def short(rng, slope=0.01):
    return [rng.normal(1000, 5), rng.normal(slope, 1e-5), 7.5]


def uneven(rng, last=0.01):
    return np.append(rng.normal(TRUTH, 1), rng.normal(last, 1e-4))


def matrix(rng, bias=0):
    return np.column_stack([1000 * vector(rng), vector(rng) + bias])


def frame(rng, key=TRUTH):
    return pd.DataFrame({"key": key, "fitted": vector(rng), "class": classes(rng)})


def with_gaps(rng):
    return np.append(vector(rng), [np.nan, np.inf])


@pytest.mark.parametrize("side", [number, vector, long, classes, short, uneven, matrix, frame, with_gaps])
def test_a_sound_port_passes(side):
    verdict, text = judged(side, side)
    assert verdict == "pass"
    assert "equivalent over 20 seeds" in text


FAILURES = {
    "a biased number": (number, lambda rng: number(rng) + 5, "different over 20 seeds"),
    "a doubtful number": (number, lambda rng: number(rng) + 0.9, "seeds would settle it"),
    "a noisy number": (number, lambda rng: rng.normal(100, 10), "Python's spread is"),
    "a quiet number": (number, lambda rng: rng.normal(100, 0.1), "Python's spread is 0.1"),
    "a number within 2%": (
        lambda rng: rng.normal(0.99, 0.001),
        lambda rng: rng.normal(0.975, 0.001),
        "= 2 sd",
    ),
    "a constant original": (lambda rng: 100.0, lambda rng: rng.normal(100, 0.01), "its sd leaves no room"),
    "a quiet vector": (vector, lambda rng: rng.normal(TRUTH, 0.1), "Python's spread is 0.1"),
    "a vector off by an sd": (vector, lambda rng: rng.normal(TRUTH + 1, 0.75), "of R's sds"),
    "one element of many": (long, lambda rng: long(rng, 10), "x[1000]: different"),
    "a biased vector": (vector, lambda rng: vector(rng) + 2, "times as far from R"),
    "a noisy vector": (vector, lambda rng: rng.normal(TRUTH, 3), "different"),
    "worse classes": (classes, lambda rng: classes(rng, 0.4), "different"),
    "a small coefficient": (short, lambda rng: short(rng, 0.011), "x[2]: different"),
    "a constant beside random numbers": (short, lambda rng: [*short(rng)[:2], 7.501], "x[3]: different"),
    "a quiet element among noisy ones": (uneven, lambda rng: uneven(rng, 0.02), "its own noise"),
    "a small column": (matrix, lambda rng: matrix(rng, 3), "x[, 2]: different"),
    "a constant column": (frame, lambda rng: frame(rng, TRUTH + 1e-4), "x$key: different"),
    "a constant element": (
        lambda rng: np.append(vector(rng), 1.5),
        lambda rng: np.append(vector(rng), 1.501),
        "gets no margin",
    ),
    "constants within the margin": (lambda rng: 100.1, lambda rng: 100.2, "allowed 1e-09"),
    "always NaN": (number, lambda rng: np.nan, "NaN"),
    "another length": (vector, lambda rng: vector(rng)[1:], "39 numbers"),
    "a relative margin around zero": (lambda rng: rng.normal(), lambda rng: rng.normal(), "Set an absolute"),
}


@pytest.mark.parametrize(("r", "python", "words"), FAILURES.values(), ids=FAILURES)
def test_a_wrong_or_doubtful_port_fails(r, python, words):
    verdict, text = judged(r, python)
    assert verdict == "fail"
    assert words in text


ERRORS = {
    "a constant number": (number, lambda rng: 100.0, "RPARITY_RUN"),
    "a constant vector": (vector, lambda rng: TRUTH, "RPARITY_RUN"),
    "a constant element": (short, lambda rng: [1000.0, *short(rng)[1:]], "x[1] changes with the seed in R"),
    "noise in the last bits": (number, lambda rng: rng.normal(100, 1e-13), "RPARITY_RUN"),
    "a constant original": (lambda rng: TRUTH, vector, "never in R"),
    "pure noise": (lambda rng: rng.normal(size=40), lambda rng: rng.normal(size=40), "--hold-seeds"),
    "random classes": (lambda rng: classes(rng, 0.5), lambda rng: classes(rng, 0.5), "--hold-seeds"),
    "sometimes NaN": (number, lambda rng: number(rng) if rng.random() < 0.8 else np.nan, "NaN in some runs"),
    "sometimes infinite": (number, lambda rng: number(rng) if rng.random() < 0.8 else np.inf, "infinite"),
    "one word": (lambda rng: rng.choice(["a", "b"]), lambda rng: rng.choice(["a", "b"]), "compare a number"),
    "a random length": (lambda rng: TRUTH[: rng.integers(11, 13)], lambda rng: TRUTH[:11], "size changes"),
}


@pytest.mark.parametrize(("r", "python", "words"), ERRORS.values(), ids=ERRORS)
def test_what_cannot_be_judged_is_an_error(r, python, words):
    verdict, text = judged(r, python)
    assert verdict == "error"
    assert words in text


def test_the_user_sets_the_margin_and_the_limit():
    def near_zero(rng):
        return rng.normal(0, 0.01)

    assert judged(near_zero, near_zero, margin=Margin(0.02, relative=False))[0] == "pass"
    assert judged(vector, lambda rng: vector(rng) + 2, distance_limit=2)[0] == "pass"


def test_a_flag_that_agrees_by_chance_is_undecided():
    def flag(rng):
        return True

    assert judged(flag, flag, runs=6)[0] == "pass"
    verdict, text = judged(flag, flag, runs=6, drawn_apart=True)
    assert (verdict, "may differ in 39% of others" in text, "About 149 seeds" in text) == ("fail", True, True)
    assert judged(flag, flag, runs=149, drawn_apart=True)[0] == "pass"


def test_a_vector_needs_five_seeds():
    verdict, text = judged(vector, vector, runs=4)
    assert verdict == "error"
    assert "at least 5 seeds" in text
