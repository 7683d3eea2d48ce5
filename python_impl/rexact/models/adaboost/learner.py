"""What boosting asks of a base learner. A flag is True for the second class."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from rexact.formula import Frame
from rexact.kernels.arrays import Doubles, Flags

Member = TypeVar("Member")


class Committee(Protocol):
    """The classifiers of all rounds. They predict together, so that they can share work."""

    def classify(self, frame: Frame) -> Iterable[Flags]:
        """The classes that each member gives to the rows, round by round."""


class BaseLearner(Protocol[Member]):
    """Holds the training data, prepared once for all rounds."""

    name: str

    def fit(self, weights: Doubles) -> tuple[Member, Flags]:
        """A classifier for weights that sum to 1, and the classes that it gives to the training rows."""

    def committee(self, members: list[Member]) -> Committee: ...
