"""Lloyd's algorithm, and MacQueen's, which moves the centres after every row. Both give `iter`, `ifault`."""

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D
from rexact.kernels.jit import kernel, step
from rexact.kernels.kmeans.clusters import (
    CONVERGED,
    NOT_CONVERGED,
    Clusters,
    fill_distances,
    nearest,
    take_means,
)


@step
def _assign(x: Doubles2D, clusters: Clusters, distances: Doubles) -> bool:
    """Whether any row has a new home."""
    centres, sizes, homes = clusters
    changed = False
    for row in range(len(x)):
        fill_distances(x, row, centres, distances)
        home = nearest(distances, len(sizes))
        changed |= home != homes[row]
        homes[row] = home
    return changed


@kernel
def lloyd(x: Doubles2D, clusters: Clusters, rounds: int) -> tuple[int, int]:
    distances = np.empty(clusters.centres.shape[1])
    clusters.homes[:] = -1
    for iteration in range(1, rounds + 1):
        if not _assign(x, clusters, distances):
            return iteration, CONVERGED
        take_means(x, clusters)
    return rounds + 1, NOT_CONVERGED


@kernel
def macqueen(x: Doubles2D, clusters: Clusters, rounds: int) -> tuple[int, int]:
    centres, sizes, homes = clusters
    distances = np.empty(centres.shape[1])
    _assign(x, clusters, distances)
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
