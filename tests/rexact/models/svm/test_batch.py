import numpy as np
import pytest
from numpy.testing import assert_array_equal

import rexact as R
from rexact.formula import model_frame
from rexact.models.svm import bagged_predictions


def in_batch(data, samples, **options):
    frame = model_frame("y ~ .", data)
    return bagged_predictions(frame, samples, frame.design.frame(data[:21]), **options)


def one_by_one(data, samples, **options):
    return [R.svm("y ~ .", data.iloc[rows], **options).predict(data[:21]) for rows in samples]


@pytest.mark.parametrize("size", [25, 130, 1001])
@pytest.mark.parametrize(
    "options",
    [{}, {"kernel": "linear", "cost": 3}, {"scale": False, "shrinking": False}, {"type": "nu-r"}],
    ids=str,
)
def test_the_batch_equals_single_fits(problem, size, options):
    data, samples = problem(300), np.random.default_rng(size).integers(0, 300, (6, size))
    assert_array_equal(in_batch(data, samples, **options), one_by_one(data, samples, **options))


def test_a_sample_with_a_constant_column_is_not_scaled(problem):
    data, samples = problem(60).assign(c=[1.0] * 30 + [2.0] * 30), np.array([range(30), range(15, 45)])
    with pytest.warns(UserWarning, match="c is constant"):
        assert_array_equal(in_batch(data, samples), one_by_one(data, samples))


def test_an_empty_model_is_an_error(problem):
    with pytest.raises(R.RexactError, match="no support vectors"):
        in_batch(problem(40), np.array([range(30)]), epsilon=50)
