import pytest

import rexact as R


@pytest.fixture(autouse=True)
def default_sampler_afterwards():
    """As in R, a sampler stays until it is changed, so it would reach later tests."""
    yield
    R.set_seed(1, "Rejection")


def pytest_terminal_summary(terminalreporter):
    from rexact.compilation.dispatchers import undeclared_calls

    for call in sorted(set(undeclared_calls)):
        terminalreporter.line(f"undeclared signature: {call}")
