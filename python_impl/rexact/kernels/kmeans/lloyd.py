"""Lloyd's algorithm, and MacQueen's, which moves the centres after every row. Both give `iter`, `ifault`."""

import math

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D
from rexact.kernels.jit import kernel, step
from rexact.kernels.kmeans.clusters import (
    CONVERGED,
    NOT_CONVERGED,
    Clusters,
    allowance,
    fill_distances,
    nearest,
    take_means,
)


@step
def _assign(
    x: Doubles2D, clusters: Clusters, distances: Doubles, travels: Doubles, allowances: Doubles
) -> bool:
    """Whether any row has a new home. A cluster's travel adds to its centre's each round's longest."""
    centres, sizes, homes = clusters
    changed = False
    for row in range(len(x)):
        if not travels[homes[row]] < allowances[row]:
            fill_distances(x, row, centres, distances)
            home = nearest(distances, len(sizes))
            changed |= home != homes[row]
            homes[row], to_home, to_other = home, distances[home], math.inf
            distances[home] = math.inf
            for cluster in range(len(sizes)):
                to_other = distances[cluster] if distances[cluster] < to_other else to_other
            allowances[row] = allowance(to_home, to_other, 1.0, travels[home])
    return changed


@step
def _add_travels(before: Doubles2D, centres: Doubles2D, shifts: Doubles, travels: Doubles) -> None:
    fastest = 0.0
    for cluster in range(len(travels)):
        squares = 0.0
        for column in range(len(centres)):
            squares += (centres[column, cluster] - before[column, cluster]) ** 2
        shifts[cluster] = math.sqrt(squares) if squares < math.inf else math.inf
        fastest = max(fastest, shifts[cluster])
    for cluster in range(len(travels)):
        travels[cluster] += shifts[cluster] + fastest


@kernel
def lloyd(x: Doubles2D, clusters: Clusters, rounds: int, shortcuts: bool) -> tuple[int, int]:
    centres, sizes, homes = clusters
    distances, allowances = np.empty(centres.shape[1]), np.zeros(len(x))
    travels = np.full(len(sizes), 0.0 if shortcuts else math.inf)
    homes[:] = -1
    for iteration in range(1, rounds + 1):
        if not _assign(x, clusters, distances, travels, allowances):
            return iteration, CONVERGED
        before = centres.copy()
        take_means(x, clusters)
        _add_travels(before, centres, distances, travels)
    return rounds + 1, NOT_CONVERGED


@kernel
def macqueen(x: Doubles2D, clusters: Clusters, rounds: int, shortcuts: bool) -> tuple[int, int]:
    centres, sizes, homes = clusters
    distances = np.empty(centres.shape[1])
    for row in range(len(x)):
        fill_distances(x, row, centres, distances)
        homes[row] = nearest(distances, len(sizes))
    take_means(x, clusters)
    for iteration in range(1, rounds + 1):
        changed = False
        for row in range(len(x)):
            fill_distances(x, row, centres, distances)
            home, target = homes[row], nearest(distances, len(sizes))
            if target != home:
                changed, homes[row] = True, target
                sizes[home] -= 1
                sizes[target] += 1
                for column in range(x.shape[1]):
                    centres[column, home] += (centres[column, home] - x[row, column]) / sizes[home]
                    centres[column, target] += (x[row, column] - centres[column, target]) / sizes[target]
        if not changed:
            return iteration, CONVERGED
    return rounds + 1, NOT_CONVERGED
