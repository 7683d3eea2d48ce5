"""R's `kmeans`."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from rexact import arithmetic
from rexact.draws import draw_samples
from rexact.errors import RexactError, check_choice, warn
from rexact.exact_paths import shortcuts_allowed
from rexact.formula.tables import Table
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.kmeans import clusters as squares
from rexact.kernels.kmeans.clusters import EMPTY_CLUSTER, NOT_CONVERGED, QUICK_STAGE_CAPPED, Clusters
from rexact.kernels.kmeans.hartigan_wong import QUICK_VISITS_PER_ROW, hartigan_wong
from rexact.kernels.kmeans.lloyd import lloyd, macqueen
from rexact.kernels.simd.eight import LANES
from rexact.keywords import checked_keywords
from rexact.parallel import run_all
from rexact.stream import Rng, stream_of
from rexact.summaries import Summary, formatted, summary_of, table
from rexact.vectors import count_of

_ALGORITHMS = {"Hartigan-Wong": hartigan_wong, "Lloyd": lloyd, "Forgy": lloyd, "MacQueen": macqueen}
_CELLS_WORTH_THREADS = 20_000
_STARTS_AT_ONCE = 64


@dataclass(frozen=True, repr=False, eq=False)
class KMeans:
    """The parts of R's kmeans object."""

    cluster: Ints
    """Each row's cluster, from 0."""
    centers: Doubles
    """A row for each cluster."""
    totss: float
    withinss: Doubles
    tot_withinss: float
    size: Ints
    iter: int
    ifault: int | None
    columns: tuple[str, ...]

    def __repr__(self) -> str:
        return (
            f"<kmeans: {len(self.size)} clusters of {len(self.cluster)} rows, within {self.tot_withinss:.7g}>"
        )

    @property
    def betweenss(self) -> float:
        return self.totss - self.tot_withinss

    def summary(self) -> Summary:
        """What R prints for the fit, without each row's cluster. The clusters count from 0."""
        means = table(dict(zip(self.columns, self.centers.T, strict=True)), range(len(self.size)))
        explained = 100 * self.betweenss / self.totss if self.totss else np.nan
        return summary_of(
            f"K-means clustering with {len(self.size)} clusters of sizes {', '.join(map(str, self.size))}",
            f"Cluster means:\n{means}",
            f"Within cluster sum of squares by cluster:\n{' '.join(formatted(self.withinss))}\n"
            f" (between_SS / total_SS = {explained:5.1f} %)",
        )


class _Run(NamedTuple):
    clusters: Clusters
    iterations: int
    fault: int
    withinss: Doubles
    total: float


@checked_keywords(trace=False)
def kmeans(
    x: Any,
    centers: Any,
    iter_max: int = 10,
    nstart: int = 1,
    algorithm: Literal["Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"] = "Hartigan-Wong",
    *,
    rng: Rng | None = None,
) -> KMeans:
    """Cluster rows around k means, from the starts and by the steps of R's `kmeans`.

    Parameters
    ----------
    x
        A matrix, a table or a vector of finite numbers. Nothing is scaled.
    centers
        The number of clusters, or their starting centres, one to a row.
    iter_max
        The most rounds of each start.
    nstart
        The number of random starts, of which the best is kept. Given centres are one start.
    algorithm
        "Hartigan-Wong", "MacQueen", or "Lloyd", which "Forgy" also names.
    rng
        The stream to draw from, if not the default.

    Returns
    -------
    KMeans
        With `cluster` (from 0), `centers`, `size`, `withinss`, `tot_withinss`, `betweenss`, `totss`, `iter`,
        `ifault` and `summary()`.

    Examples
    --------
    >>> import rexact as R
    >>> R.set_seed(1)
    >>> fit = R.kmeans({"x": [1, 2, 3, 10, 12], "y": [0, 0, 0, 5, 5]}, 2)
    >>> fit.cluster, fit.centers.tolist()
    (array([0, 0, 0, 1, 1]), [[2.0, 0.0], [11.0, 5.0]])
    """
    check_choice("algorithm", algorithm, _ALGORITHMS)
    data, rounds = Table(x), count_of("iter_max", iter_max, 1)
    rows = data.numbers("x")
    total = squares.total_squares(rows) if rows.size else np.nan
    if not total < 1e300:
        raise RexactError("x must have rows and columns, and numbers whose squares do not overflow.")
    starts = _starts(rows, centers, count_of("nstart", nstart, 1), stream_of(rng))
    count = starts.shape[1]
    fit = macqueen if count == 1 else _ALGORITHMS[algorithm]
    if fit is hartigan_wong and count == len(rows):
        raise RexactError(f"Hartigan and Wong's algorithm needs more rows than the {count} clusters.")

    def run(start: Doubles) -> _Run:
        padded = np.zeros((rows.shape[1], count + -count % LANES))
        padded[:, :count] = start.T
        found, within = (
            Clusters(padded, np.empty(count, np.int64), np.empty(len(rows), np.int64)),
            np.empty(count),
        )
        iterations, fault = fit(rows, found, rounds, shortcuts_allowed())
        squares.within_squares(rows, found, fit is hartigan_wong, within)
        return _Run(found, iterations, fault, within, arithmetic.sum(within))

    kept: list[_Run] = []
    for first in range(0, len(starts), _STARTS_AT_ONCE):
        some = list(starts[first : first + _STARTS_AT_ONCE])
        runs = run_all(run, some, "kmeans") if rows.size >= _CELLS_WORTH_THREADS else list(map(run, some))
        for each in runs:
            _report(each, rounds)
        kept = [min(kept + runs, key=lambda each: each.total)]
    (centres, sizes, homes), iterations, fault, within, least = kept[0]
    ifault = fault if fault or fit is hartigan_wong else None
    return KMeans(
        homes, centres[:, :count].T.copy(), total, within, least, sizes, iterations, ifault, data.names
    )


def _starts(rows: Doubles, centers: Any, nstart: int, stream: Rng) -> Doubles:
    """The centres of each start."""
    if not np.isscalar(centers):
        given = Table(centers).numbers("centers")
        if given.size == 1:  # to R, any single number is a count
            return _starts(rows, given.item(), nstart, stream)
        if given.shape[1] != rows.shape[1] or not 0 < len(given) <= len(rows):
            raise RexactError(f"centers has the shape {given.shape}, which does not fit x's, {rows.shape}.")
        if len(_distinct(given)) < len(given):
            raise RexactError("The starting centres must be distinct.")
        return given[None]
    count = count_of("centers", centers, 1)
    if nstart == 1 and count <= len(rows):
        starts = rows[draw_samples(1, len(rows), count, False, stream)]
        if len(_distinct(starts[0])) == count:
            return starts
    distinct = _distinct(rows)
    if len(distinct) < count:
        raise RexactError(f"x has {len(distinct)} distinct rows, too few for {count} clusters.")
    return rows[distinct[draw_samples(nstart, len(distinct), count, False, stream)]]


def _distinct(rows: Doubles) -> Ints:
    return squares.distinct_rows((rows + 0.0).view(np.int64))  # adding 0 makes -0 equal to 0


def _report(run: _Run, rounds: int) -> None:
    if run.fault == EMPTY_CLUSTER:
        raise RexactError("A starting centre is nearest to no row. Try other centres.")
    if run.fault == NOT_CONVERGED:
        warn(f"kmeans() did not converge in {rounds} iterations.")
    if run.fault == QUICK_STAGE_CAPPED:
        warn(f"kmeans() stopped early: a quick-transfer stage visited each row {QUICK_VISITS_PER_ROW} times.")
    if not run.clusters.sizes.all():
        warn("A cluster is empty. Try other starting centres.")
