"""Discrete AdaBoost over stumps, support vector machines or scikit-learn classifiers."""

from rexact.models.adaboost.fit import AdaBoost
from rexact.models.adaboost.training import adaboost

__all__ = ["AdaBoost", "adaboost"]
