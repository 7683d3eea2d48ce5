import pytest

import rexact as R


@pytest.fixture(autouse=True)
def default_sampler_afterwards():
    """As in R, a sampler stays until it is changed, so it would reach later tests."""
    yield
    R.set_seed(1, "Rejection")
