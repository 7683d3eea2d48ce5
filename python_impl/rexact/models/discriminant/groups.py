"""What linear and quadratic discriminant analysis share: the classes, their means, and the posteriors."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from rexact.errors import NotPortedError, RexactError, check_choice, warn
from rexact.formula import Design, Frame, Variable
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.classes import posteriors
from rexact.stream import Rng, stream_of
from rexact.summaries import table
from rexact.vectors import doubles

if TYPE_CHECKING:
    import pandas as pd

Method = Literal["moment", "mle"]


class Grouping(NamedTuple):
    """The classes that have rows."""

    response: Variable
    """With every level, and no values."""
    present: Ints
    counts: Ints
    prior: Doubles
    means: Doubles


@dataclass(frozen=True, repr=False, eq=False)
class Discriminant:
    design: Design
    _groups: Grouping
    _x: Doubles

    @property
    def levels(self) -> tuple[str, ...]:
        """The classes that had training rows, and so the columns of a posterior."""
        return tuple(self._groups.response.levels[level] for level in self._groups.present)

    @property
    def prior(self) -> "pd.Series[float]":
        import pandas as pd

        return pd.Series(self._groups.prior, list(self.levels), copy=True)

    @property
    def counts(self) -> "pd.Series[int]":
        import pandas as pd

        return pd.Series(self._groups.counts, list(self.levels), copy=True)

    @property
    def means(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(
            self._groups.means, list(self.levels), list(self.design.number_names()), copy=True
        )

    def _rows(self, newdata: Any) -> Doubles:
        return self._x if newdata is None else self.design.numbers_in(newdata, "pass")

    def _prior(self, prior: Any) -> Doubles:
        return self._groups.prior if prior is None else _checked_prior(prior, len(self._groups.prior))

    def _decided(
        self, scores: Doubles, constants: Doubles, prior: Doubles, rng: Rng | None
    ) -> tuple[Any, Doubles]:
        """Classes and posteriors. A class's log likelihoods are its constant plus its row of `scores`."""
        with np.errstate(divide="ignore"):
            largest = posteriors.normalise(scores, constants + np.log(prior))
        winners = np.empty(scores.shape[1], np.int64)
        posteriors.max_col(stream_of(rng).for_drawing(), scores, largest, winners)
        groups = self._groups
        if len(groups.present) < len(groups.response.levels):
            winners = np.append(groups.present, -1)[winners]
        return groups.response.decode(winners), scores.T

    def _blocks(self, function: str) -> list[str]:
        prior = table(dict(zip(self.levels, self._groups.prior[:, None], strict=True)))
        means = table(dict(zip(self.design.number_names(), self._groups.means.T, strict=True)), self.levels)
        call = f"Call:\n{function}({self.design.formula or 'x, grouping'})"
        return [call, f"Prior probabilities of groups:\n{prior}", f"Group means:\n{means}"]


def grouped(frame: Frame, prior: Any) -> tuple[Grouping, Doubles, Ints, Doubles]:
    """The groups, the rows of predictors, each row's group, and the columns less their groups' means."""
    x, response = np.array(frame.numbers(), order="C"), frame.response.as_factor()
    classes = response.codes
    counts = np.bincount(classes, minlength=len(response.levels))
    shares = counts / len(x) if prior is None else _checked_prior(prior, len(counts))
    (present,) = counts.nonzero()
    if len(present) < 2 or not x.size:
        raise RexactError("Discriminant analysis needs a predictor, and rows of at least two classes.")
    if len(present) < len(counts):
        empty = [level for level, count in zip(response.levels, counts, strict=True) if not count]
        warn(f"The classes {empty} of {response.name} have no rows, and are left out.")
        classes, counts, shares = present.searchsorted(classes), counts[present], shares[present]
    means, centred = np.empty((len(counts), x.shape[1])), np.empty(x.shape[::-1])
    posteriors.centre_by_class(x, classes, counts, means, centred)
    return Grouping(response.without_values(), present, counts, shares, means), x, classes, centred


def check_method(function: str, method: str) -> None:
    if method in ("mve", "t"):
        raise NotPortedError(f"{function}() does not support method={method!r}.")
    check_choice("method", method, ("moment", "mle"))


def _checked_prior(prior: Any, classes: int) -> Doubles:
    shares = doubles("prior", prior).ravel()
    if len(shares) != classes or not (shares.min() >= 0 and round(shares.sum(), 5) == 1):
        raise RexactError(
            f"prior must hold {classes} probabilities that sum to 1, one for each level in order."
        )
    return shares
