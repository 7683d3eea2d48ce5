"""Discriminant analysis, as in R's package MASS."""

from rexact.models.discriminant.linear import LinearDiscriminant, lda
from rexact.models.discriminant.quadratic import QuadraticDiscriminant, qda

__all__ = ["LinearDiscriminant", "QuadraticDiscriminant", "lda", "qda"]
