"""Nearest neighbours: `knn` and `knn.cv` of the package class, and caret's `knn3` and `knnreg`."""

from rexact.models.neighbours.classify import Classified, knn, knn_cv
from rexact.models.neighbours.fits import Knn3, KnnRegression, knn3, knnreg

__all__ = ["Classified", "Knn3", "KnnRegression", "knn", "knn3", "knn_cv", "knnreg"]
