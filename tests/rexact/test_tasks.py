import itertools
import os

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import rexact as R
from oracle import assert_same_stream, r, seed_both
from rexact.stream import stream_of

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork")  # BLAS has threads of its own

LECUYER = "L'Ecuyer-CMRG"
TASK = "function(i) c(rnorm(1, i), sample(100, 1) - 1)"


def task(i):
    return [R.rnorm(1, i)[0], R.sample(100, 1)[0]]


@pytest.mark.parametrize("seed", [1, -7, 2071])
def test_seeding_and_jumps(seed):
    seed_both(seed, kind=LECUYER)
    assert_same_stream()
    for ours, theirs in ((R.next_rng_stream, "nextRNGStream"), (R.next_rng_sub_stream, "nextRNGSubStream")):
        expected = R.Rng.from_random_seed(r(f"parallel::{theirs}(.Random.seed)"))
        assert_array_equal(ours().random_seed, expected.random_seed)
    R.set_seed(5)
    assert_array_equal(R.sample(10**6, 500) + 1, r("set.seed(5); sample(1e6, 500)"))
    assert_same_stream()


def test_changing_the_kind_seeds_from_the_old_generator():
    seed_both(2)
    for kind in (LECUYER, LECUYER, "Mersenne-Twister"):
        R.rng_kind(kind)
        r(f'RNGkind("{kind}")')
        assert_same_stream()


@pytest.mark.parametrize("kind", ["Mersenne-Twister", LECUYER])
@pytest.mark.parametrize("seed", [None, 9])
def test_dorng(kind, seed):
    seed_both(3, kind=kind)
    option = f", .options.RNG = {seed}" if seed else ""
    loop = f"library(doRNG); registerDoSEQ(); foreach(i = 0:6, .combine = rbind{option}) %dorng% ({TASK})(i)"
    for fork in (True, False):
        assert_array_equal(R.dorng(range(7), task, seed=seed, fork=fork), r(loop))
        assert_same_stream()


@pytest.mark.parametrize(
    "options",
    [{"mc_cores": 3}, {"mc_cores": 1}, {"mc_cores": 9}, {"mc_preschedule": False}, {"mc_set_seed": False}],
    ids=str,
)
def test_mclapply(options):
    seed_both(4, kind=LECUYER)
    spelt = ", ".join(f"{name.replace('_', '.')} = {str(value).upper()}" for name, value in options.items())
    expected = r(f"do.call(rbind, parallel::mclapply(0:4, {TASK}, {spelt}))")
    assert_array_equal(R.mclapply(range(5), task, fork=False, **options), expected)
    assert_same_stream()


def test_a_clusters_streams_go_on_from_call_to_call():
    seed_both(1)
    expected = r(f"""
        cl <- parallel::makeCluster(3, methods = FALSE); parallel::clusterSetRNGStream(cl, 8)
        task <- {TASK}; environment(task) <- globalenv()
        rows <- c(parallel::parLapply(cl, 0:9, task), parallel::clusterApply(cl, 0:4, task),
                  parallel::parLapply(cl, 0:1, task), parallel::parLapply(cl, 0:6, task))
        parallel::stopCluster(cl); do.call(rbind, rows)""")
    cl = R.cluster_set_rng_stream(3, 8)
    calls = ((R.par_lapply, 10), (R.cluster_apply, 5), (R.par_lapply, 2), (R.par_lapply, 7))
    assert_array_equal(np.vstack([apply(cl, range(n), task) for apply, n in calls]), expected)
    assert_same_stream()


def test_par_lapply_cuts_the_blocks_that_r_cuts():
    for workers, tasks in itertools.product(range(1, 7), range(1, 14)):
        cl = R.cluster_set_rng_stream(workers, 1)
        used = R.par_lapply(cl, range(tasks), lambda _: stream_of(None), fork=False)
        sizes = np.trim_zeros([used.count(stream) for stream in cl], "b")
        assert list(sizes) == list(r(f"lengths(parallel::splitIndices({tasks}, {workers}))"))


def test_tasks_run_in_other_processes_and_their_errors_come_back():
    R.set_threads(2)
    try:
        assert os.getpid() not in R.dorng(range(2), lambda _: os.getpid())
        with pytest.raises(R.RexactError, match="rate must be positive"):
            R.dorng([1, -1], lambda rate: R.rexp(1, rate))
    finally:
        R.set_threads(None)


def test_what_has_no_streams_or_is_not_ported_is_refused():
    with pytest.raises(R.RexactError, match="Only L'Ecuyer-CMRG has streams"):
        R.next_rng_stream(R.Rng(1))
    with pytest.raises(R.RexactError, match="kind must be one of"):
        R.set_seed(1, kind="Wichmann-Hill")
    with pytest.raises(R.NotPortedError):
        R.Rng.from_random_seed([10400, 1, 2, 3])
