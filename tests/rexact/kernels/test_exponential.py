import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from rexact.kernels.classes.posteriors import normalise


def test_the_vector_exponential_is_accurate_and_the_same_in_every_lane():
    x = np.r_[-np.geomspace(38, 760, 2001), -np.inf, np.nan]
    scores = np.array([np.zeros(2 * len(x)), np.r_[x, x[::-1]]])
    normalise(scores, np.zeros(2))
    assert_allclose(scores[1, : len(x)], np.exp(x), rtol=1e-15)
    assert_array_equal(scores[1], scores[1, ::-1])
