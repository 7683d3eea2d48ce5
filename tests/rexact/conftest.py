import pytest

import rexact as R
from oracle import seed_both
from rexact.stream import default_rng


@pytest.fixture(autouse=True)
def default_sampler_afterwards():
    """As in R, a sampler and a generator stay until they are changed, so they would reach later tests."""
    yield
    if default_rng.kind != "Mersenne-Twister":
        seed_both(1)
    R.set_seed(1, "Rejection")
