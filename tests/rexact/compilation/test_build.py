import os

EVERY_EXAMPLE = """
import doctest, os, sys
del os.sched_getaffinity, os.fork, os.pwrite
sys.modules.update(fcntl=None, resource=None)
import rexact
finder, runner = doctest.DocTestFinder(), doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
for name in rexact.__all__:
    for example in finder.find(getattr(rexact, name), name, globs={}):
        runner.run(example)
print(runner.tries, runner.failures)
"""


def test_after_a_build_no_public_function_compiles_or_needs_linux(installation):
    # With the real cache, so that kernels which exist already are only copied.
    installation.python("-m", "rexact.build", NUMBA_CACHE_DIR=os.environ.get("NUMBA_CACHE_DIR", ""))
    tries, failures = map(int, installation.python("-c", EVERY_EXAMPLE, MPLBACKEND="agg").split()[-2:])
    assert (tries > 0, failures) == (True, 0)
    assert installation.compiled() == []
