"""R's parallel loops. Each deals streams and tasks to its workers as R does, so the draws are R's."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from rexact.draws import runif
from rexact.keywords import checked_keywords
from rexact.stream import LECUYER, Rng, stream_of
from rexact.substreams import next_rng_stream, successive_streams
from rexact.task_pool import Batch, run_batches
from rexact.vectors import count_of

Item = TypeVar("Item")
Result = TypeVar("Result")


@checked_keywords()
def dorng(
    x: Iterable[Item],
    fun: Callable[[Item], Result],
    *,
    seed: int | None = None,
    fork: bool = True,
    rng: Rng | None = None,
) -> list[Result]:
    """`foreach(item = x) %dorng% fun(item)`: each iteration has its own stream, whatever the number of cores.

    Parameters
    ----------
    x, fun
        The items, and the function to call with each. Inside it, rexact's default stream is the iteration's.
    seed : int, optional
        R's `.options.RNG`, which leaves the caller's stream where it is.
    fork : bool
        On Linux, work in forked processes, whose results must pickle. Otherwise work in threads.
    rng : Rng, optional
        The caller's stream, in place of the default one.

    Returns
    -------
    list

    Examples
    --------
    >>> import rexact as R
    >>> R.dorng([10, 20], lambda mean: R.rpois(1, mean).item(), seed=1)
    [12, 14]
    """
    items, caller = list(x), stream_of(rng) if seed is None else stream_of(rng).seeded(seed)
    if caller.kind == LECUYER:
        *streams, following = successive_streams(caller, len(items) + 1)
        caller.for_drawing()[:] = following.for_drawing()
    else:
        streams = successive_streams(Rng(_seed_from(caller), caller.sample_kind, kind=LECUYER), len(items))
    batches = [Batch(stream, range(i, i + 1)) for i, stream in enumerate(streams)]
    return run_batches(fun, items, batches, fork)[0]


@checked_keywords(mc_silent=False, mc_cleanup=True, mc_allow_recursive=True, affinity_list=None)
def mclapply(
    x: Iterable[Item],
    fun: Callable[[Item], Result],
    *,
    mc_preschedule: bool = True,
    mc_set_seed: bool = True,
    mc_cores: int = 2,
    fork: bool = True,
    rng: Rng | None = None,
) -> list[Result]:
    """`parallel::mclapply`. As in R, the draws can be repeated only under the kind "L'Ecuyer-CMRG".

    Parameters
    ----------
    x, fun
        The items, and the function to call with each. Inside it, rexact's default stream is the worker's.
    mc_preschedule : bool
        Whether the tasks are dealt to the workers in turn. Otherwise each task has a stream of its own.
    mc_set_seed : bool
        If False, every worker starts from the caller's state.
    mc_cores : int
        R's number of workers, which decides the draws. `set_threads` limits how many run at once.
    fork : bool
        On Linux, work in forked processes, whose results must pickle. Otherwise work in threads.
    rng : Rng, optional
        The caller's stream, in place of the default one. It moves only if there is a single worker.

    Returns
    -------
    list

    Examples
    --------
    >>> import rexact as R
    >>> stream = R.Rng(1, kind="L'Ecuyer-CMRG")
    >>> R.mclapply([10, 20, 30], lambda mean: R.rpois(1, mean).item(), rng=stream)
    [8, 21, 26]
    """
    items, caller = list(x), stream_of(rng)
    workers = min(count_of("mc_cores", mc_cores, least=1), len(items))
    if workers <= 1:
        return run_batches(fun, items, [Batch(caller, range(len(items)))], fork=False)[0]
    count = workers if mc_preschedule else len(items)
    if not mc_set_seed:
        streams = [caller.copy() for _ in range(count)]
    elif caller.kind == LECUYER:
        streams = successive_streams(next_rng_stream(caller), count)
    else:
        streams = [caller.seeded(None) for _ in range(count)]
    return run_batches(fun, items, _dealt(streams, len(items)), fork)[0]


@checked_keywords()
def cluster_set_rng_stream(workers: int, iseed: int) -> list[Rng]:
    """`parallel::clusterSetRNGStream`: the streams of a cluster's workers.

    Parameters
    ----------
    workers : int
        The size of R's cluster.
    iseed : int
        The seed.

    Returns
    -------
    list of Rng
        For `par_lapply` and `cluster_apply`, under which they go on from call to call.

    Examples
    --------
    >>> import rexact as R
    >>> [R.rpois(1, 10, rng=stream).item() for stream in R.cluster_set_rng_stream(2, 1)]
    [11, 8]
    """
    first = Rng(iseed, stream_of(None).sample_kind, kind=LECUYER)
    return successive_streams(first, count_of("workers", workers, least=1))


@checked_keywords(chunk_size=None)
def par_lapply(
    cl: list[Rng], x: Iterable[Item], fun: Callable[[Item], Result], *, fork: bool = True
) -> list[Result]:
    """`parallel::parLapply`: each worker takes one block of the items.

    Parameters
    ----------
    cl : list of Rng
        From `cluster_set_rng_stream`.
    x, fun
        The items, and the function to call with each. Inside it, rexact's default stream is the worker's.
    fork : bool
        On Linux, work in forked processes, whose results must pickle. Otherwise work in threads.

    Returns
    -------
    list

    Examples
    --------
    >>> import rexact as R
    >>> R.par_lapply(R.cluster_set_rng_stream(2, 1), [10, 20, 30], lambda mean: R.rpois(1, mean).item())
    [11, 17, 22]
    """
    items = list(x)
    n, workers = len(items), len(cl)
    fuzz = min((n - 1) / 1000, 0.4 * n / max(workers, 1))
    ends = [int(1 - fuzz + j * ((n + fuzz - (1 - fuzz)) / workers)) for j in range(1, workers)]
    blocks = itertools.starmap(range, itertools.pairwise([0, *ends, n]))
    return _on_cluster(cl, fun, items, list(map(Batch, cl, blocks)), fork)


@checked_keywords()
def cluster_apply(
    cl: list[Rng], x: Iterable[Item], fun: Callable[[Item], Result], *, fork: bool = True
) -> list[Result]:
    """`parallel::clusterApply`: the items are dealt to the workers in turn.

    Parameters
    ----------
    cl : list of Rng
        From `cluster_set_rng_stream`.
    x, fun
        The items, and the function to call with each. Inside it, rexact's default stream is the worker's.
    fork : bool
        On Linux, work in forked processes, whose results must pickle. Otherwise work in threads.

    Returns
    -------
    list

    Examples
    --------
    >>> import rexact as R
    >>> R.cluster_apply(R.cluster_set_rng_stream(2, 1), [10, 20, 30], lambda mean: R.rpois(1, mean).item())
    [11, 17, 37]
    """
    items = list(x)
    return _on_cluster(cl, fun, items, _dealt(cl, len(items)), fork)


@checked_keywords(normal_kind="Inversion")
def rng_kind(kind: str, *, rng: Rng | None = None) -> None:
    """R's `RNGkind(kind)`, which seeds the new generator with a draw from the old.

    `RNGkind(kind)` followed by `set.seed(seed)` is simply `set_seed(seed, kind=kind)`.

    Parameters
    ----------
    kind : {"Mersenne-Twister", "L'Ecuyer-CMRG"}
        The new generator.
    rng : Rng, optional
        A stream to change in place of the default one.

    Examples
    --------
    >>> import rexact as R
    >>> stream = R.Rng(1)
    >>> R.rng_kind("L'Ecuyer-CMRG", rng=stream)
    >>> R.runif(2, rng=stream).round(4).tolist()
    [0.7721, 0.2874]
    """
    stream = stream_of(rng)
    stream.set_seed(_seed_from(stream.copy()), kind=kind)


def _seed_from(stream: Rng) -> int:
    unsigned = int(runif(1, rng=stream)[0] * (2**32 - 1))
    return unsigned - 2**32 * (unsigned >= 2**31)


def _dealt(streams: Sequence[Rng], tasks: int) -> list[Batch]:
    return [Batch(stream, range(j, tasks, len(streams))) for j, stream in enumerate(streams)]


def _on_cluster(
    cl: list[Rng], fun: Callable[[Any], Any], items: list[Any], batches: list[Batch], fork: bool
) -> list[Any]:
    count_of("the number of workers", len(cl), least=1)
    results, cl[: len(batches)] = run_batches(fun, items, batches, fork)
    return results
