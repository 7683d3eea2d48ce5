"""A scikit-learn classifier as the base learner."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.utils.validation import has_fit_parameter

from rexact.errors import RexactError
from rexact.formula import Frame
from rexact.kernels.arrays import Doubles, Flags


class Classifiers(NamedTuple):
    members: list[Any]
    second_label: Any

    def classify(self, frame: Frame) -> Iterator[Flags]:
        x = frame.model_matrix(intercept=False)
        return (_says(member, x, self.second_label) for member in self.members)


class ClassifierLearner:
    def __init__(self, frame: Frame, classifier: Any) -> None:
        if not (isinstance(classifier, BaseEstimator) and is_classifier(classifier)):
            raise RexactError(f"learner must be 'stump', 'svm' or a scikit-learn classifier: {classifier!r}.")
        self.name = type(classifier).__name__
        if not has_fit_parameter(classifier, "sample_weight"):
            raise RexactError(f"{self.name} cannot be boosted, because its fit() takes no sample_weight.")
        self._classifier = classifier
        self._x = frame.model_matrix(intercept=False)
        self._labels = _usable(frame.response.labels)
        self._y = self._labels[frame.response.codes]

    def fit(self, weights: Doubles) -> tuple[Any, Flags]:
        # Weights that sum to 1 would divide an SVM's cost, or a regression's C, by the number of rows.
        member = clone(self._classifier).fit(self._x, self._y, sample_weight=weights * len(weights))
        return member, _says(member, self._x, self._labels[1])

    def committee(self, members: list[Any]) -> Classifiers:
        return Classifiers(members, self._labels[1])


def _usable(labels: NDArray[Any]) -> NDArray[Any]:
    """The user's labels, to which a `class_weight` may refer, unless scikit-learn would refuse them."""
    return labels if all(isinstance(label, str) or label % 1 == 0 for label in labels) else np.arange(2)


def _says(member: Any, x: Doubles, label: Any) -> Flags:
    return np.asarray(member.predict(x) == label) if len(x) else np.empty(0, bool)
