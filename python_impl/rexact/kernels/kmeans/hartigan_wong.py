"""Hartigan and Wong's algorithm (AS 136): rounds of an optimal-transfer stage and a quick-transfer stage."""

import math
from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints
from rexact.kernels.jit import inlined, kernel, step
from rexact.kernels.kmeans.clusters import (
    CONVERGED,
    EMPTY_CLUSTER,
    NOT_CONVERGED,
    QUICK_STAGE_CAPPED,
    Clusters,
    allowance,
    fill_distances,
    nearest,
    take_means,
)

QUICK_VISITS_PER_ROW = 50


class _Work(NamedTuple):
    runners_up: Ints
    distances: Doubles
    leaving: Doubles
    """For each cluster, n / (n - 1): a row's saving from leaving it is its squared distance times this."""
    joining: Doubles
    """n / (n + 1)."""
    live_until: Ints
    """The first row of the optimal-transfer stage at which the cluster is no longer live."""
    recent_until: Ints
    """The first visit of the quick-transfer stage at which its last change is no longer recent."""
    travels: Doubles
    """The length of the centre's path in this quick-transfer stage."""
    allowances: Doubles
    """For each row, the travel of its two clusters below which it cannot move."""


@inlined
def _resize(sizes: Ints, work: _Work, cluster: int, change: int) -> None:
    size = sizes[cluster] = sizes[cluster] + change
    work.leaving[cluster], work.joining[cluster] = size / (size - 1.0), size / (size + 1.0)


@step
def _move(x: Doubles2D, row: int, target: int, clusters: Clusters, work: _Work) -> None:
    centres, sizes, homes = clusters
    home = homes[row]
    for cluster, change in ((home, -1), (target, 1)):
        size, squares = sizes[cluster], 0.0
        for column in range(x.shape[1]):
            moved = (centres[column, cluster] * size + change * x[row, column]) / (size + change)
            squares += (moved - centres[column, cluster]) ** 2
            centres[column, cluster] = moved
        work.travels[cluster] += math.sqrt(squares)
        _resize(sizes, work, cluster, change)
    homes[row], work.runners_up[row] = target, home


@step
def _optimal_transfer(x: Doubles2D, clusters: Clusters, work: _Work, quiet: int) -> int:
    """`quiet` counts the visits since the last move. At the number of rows the fit has converged."""
    centres, sizes, homes = clusters
    runners_up, distances, leaving, joining, live_until, recent_until, _, _ = work
    recent_until[:] = 0
    for row in range(len(x)):
        quiet += 1
        home, runner_up = homes[row], runners_up[row]
        if sizes[home] > 1:
            fill_distances(x, row, centres, distances)
            leader, cost = runner_up, distances[runner_up] * joining[runner_up]
            saving, is_live = distances[home] * leaving[home], row < live_until[home]
            distances[home] = distances[runner_up] = math.inf
            for rival in range(len(sizes)):
                if distances[rival] < cost / joining[rival] and (is_live or row < live_until[rival]):
                    leader, cost = rival, distances[rival] * joining[rival]
            runners_up[row] = leader
            if cost < saving:
                _move(x, row, leader, clusters, work)
                live_until[home] = live_until[leader] = row + len(x)
                recent_until[home] = recent_until[leader] = row
                quiet = 0
        if quiet == len(x):
            break
    for cluster in range(len(sizes)):
        live_until[cluster] -= len(x)
    return quiet


@step
def _quick_transfer(x: Doubles2D, clusters: Clusters, work: _Work, shortcuts: bool) -> int:
    """The number of visits made, which is that of the rows if none moved. -1 if the stage was cut short."""
    centres, sizes, homes = clusters
    runners_up, _, leaving, joining, live_until, recent_until, travels, allowances = work
    # While both clusters keep this size, the root of leaving / joining is at most the handicap.
    least_size = max(min(sizes) // 2, 2)
    handicap = math.sqrt((least_size + 1) / (least_size - 1))
    for cluster in range(len(sizes)):
        travels[cluster] = 0.0 if shortcuts and sizes[cluster] >= least_size else math.inf
    allowances[:] = 0.0
    row, last_visit = 0, len(x) - 1
    for visit in range(QUICK_VISITS_PER_ROW * len(x) - 1):
        home, other = np.uint64(homes[row]), np.uint64(runners_up[row])
        travel = handicap * travels[home] + travels[other]
        if (
            not travel < allowances[row]
            and visit < max(recent_until[home], recent_until[other])
            and sizes[home] > 1
        ):
            to_home = to_other = 0.0
            for column in range(x.shape[1]):
                to_home += (x[row, column] - centres[column, home]) ** 2
                to_other += (x[row, column] - centres[column, other]) ** 2
            allowances[row] = allowance(to_home, to_other, handicap, travel)
            if to_other < to_home * leaving[home] / joining[other]:
                _move(x, row, runners_up[row], clusters, work)
                live_until[home] = live_until[other] = len(x)
                last_visit = recent_until[home] = recent_until[other] = visit + len(x)
                allowances[row] = 0.0
                if sizes[home] < least_size:
                    travels[home] = math.inf
        if visit == last_visit:
            return visit + 1
        row = row + 1 if row + 1 < len(x) else 0
    return -1


@kernel
def hartigan_wong(x: Doubles2D, clusters: Clusters, rounds: int, shortcuts: bool) -> tuple[int, int]:
    """R's `iter` and `ifault`."""
    centres, sizes, homes = clusters
    rows, count = len(x), len(sizes)
    distances, runners_up = np.empty(centres.shape[1]), np.empty(rows, np.int64)
    leaving, joining, travels = np.zeros((3, count))
    live_until, recent_until = np.full(count, rows), np.full(count, 0)
    work = _Work(runners_up, distances, leaving, joining, live_until, recent_until, travels, np.empty(rows))
    for row in range(rows):
        fill_distances(x, row, centres, distances)
        homes[row] = nearest(distances, count)
        distances[homes[row]] = math.nan
        runners_up[row] = nearest(distances, count)
    take_means(x, clusters)
    for cluster in range(count):
        if sizes[cluster] == 0:
            return 0, EMPTY_CLUSTER
        _resize(sizes, work, cluster, 0)
    quiet, outcome = 0, (rounds + 1, NOT_CONVERGED)
    for iteration in range(1, rounds + 1):
        quiet = _optimal_transfer(x, clusters, work, quiet)
        visits = 0 if quiet == rows else _quick_transfer(x, clusters, work, shortcuts)
        if visits <= 0 or count == 2:
            outcome = iteration, QUICK_STAGE_CAPPED if visits < 0 else CONVERGED
            break
        if visits > rows:
            quiet = 0
    take_means(x, clusters)
    return outcome
