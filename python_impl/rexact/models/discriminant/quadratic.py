"""Quadratic discriminant analysis: a normal distribution for each class."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rexact.errors import RexactError
from rexact.formula import frame_of, given_pair
from rexact.formula.rows import NaAction, checked_action
from rexact.kernels.arrays import Doubles
from rexact.keywords import checked_keywords
from rexact.models.discriminant.groups import Discriminant, Method, check_method, grouped
from rexact.qr import condensed, decomposed
from rexact.stream import Rng
from rexact.summaries import Summary, summary_of


class QuadraticPrediction(NamedTuple):
    class_: Any
    posterior: Doubles


@dataclass(frozen=True, repr=False, eq=False)
class QuadraticDiscriminant(Discriminant):
    scaling: Doubles
    """As in R, `scaling[:, :, k]` is the triangular map that makes the covariance of class k the identity."""
    ldet: Doubles
    """The logarithm of the determinant of each class's covariance."""

    def __repr__(self) -> str:
        return f"<qda {self.design.formula or 'y ~ x'}: {len(self.levels)} classes, {len(self._x)} rows>"

    @checked_keywords(method="plug-in")
    def predict(
        self, newdata: Any = None, prior: Any = None, *, rng: Rng | None = None
    ) -> QuadraticPrediction:
        """With missing values for incomplete rows. Like R, this draws."""
        columns, prior = np.ascontiguousarray(self._rows(newdata).T), self._prior(prior)
        likelihoods = np.empty((len(prior), columns.shape[1]))
        for level, mean in enumerate(self._groups.means):
            sphered = self.scaling.T[level] @ (columns - mean[:, None])
            likelihoods[level] = -0.5 * np.einsum("ij,ij->j", sphered, sphered)
        return QuadraticPrediction(*self._decided(likelihoods, -0.5 * self.ldet, prior, rng))

    def summary(self) -> Summary:
        """What R prints for the fit."""
        return summary_of(*self._blocks("qda"))


@checked_keywords(cv=False, nu=5)
def qda(
    formula: Any = None,
    data: Any = None,
    prior: Any = None,
    method: Method = "moment",
    *,
    subset: Any = None,
    na_action: NaAction | None = None,
    x: Any = None,
    grouping: Any = None,
) -> QuadraticDiscriminant:
    """Quadratic discriminant analysis, as R's `MASS::qda` does it.

    Parameters
    ----------
    formula, data
        A formula whose response holds the classes, and a DataFrame or a dict of columns. Each class needs
        more rows than there are predictors.
    prior
        The probability of each class, in the order of the levels. The default is their shares of the rows.
    method
        "moment" divides a class's covariance by its rows less one, and "mle" by its rows.
    subset
        The rows to use: positions from 0, or a flag for each row.
    na_action
        "omit" drops incomplete rows, and is the default with a formula. "fail" refuses them.
    x, grouping
        Numeric predictors and classes, in place of a formula and data.

    Returns
    -------
    QuadraticDiscriminant
        With `prior`, `counts`, `means`, `scaling`, `ldet` and `summary()`. Its `predict()` gives `class_` and
        `posterior`.

    Examples
    --------
    >>> import rexact as R
    >>> fit = R.qda("kind ~ length", {"length": [4, 5, 6, 1, 5, 9], "kind": list("aaabbb")})
    >>> fit.predict({"length": [5, 10]}).class_
    array(['a', 'b'], dtype=object)
    """
    check_method("qda", method)
    frame = frame_of(*given_pair("qda", formula, data, x, grouping), checked_action(na_action), subset=subset)
    groups, rows, classes, centred = grouped(frame, prior)
    width, levels = len(centred), groups.response.levels
    sizes = np.zeros(len(levels), np.int64)
    sizes[groups.present] = groups.counts
    if sizes.min() <= width:
        raise RexactError(
            f"The class {levels[sizes.argmin()]!r} has {sizes.min()} rows, and qda() needs more than {width}."
        )
    maps, ldet = np.empty((len(levels), width, width)), np.empty(len(levels))
    for level, size in enumerate(sizes):
        decomposition = decomposed(condensed(centred.compress(classes == level, axis=1)), width)
        if decomposition.rank < width:
            name = frame.design.number_names()[decomposition.kept.argmin()]
            raise RexactError(f"In the class {levels[level]!r}, {name} is constant or collinear with others.")
        root_df = math.sqrt(size - (method == "moment"))
        maps[level] = decomposition.inverse().T * root_df
        ldet[level] = 2 * np.log(abs(decomposition.diagonal) / root_df).sum()
    return QuadraticDiscriminant(frame.design, groups, rows, maps.T, ldet)
