"""Fisher's linear discriminants, found by sphering the data, as in Venables and Ripley's `lda`."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rexact.errors import RexactError, warn
from rexact.formula import Design, frame_of, given_pair
from rexact.formula.rows import NaAction, checked_action
from rexact.formula.variables import is_finite
from rexact.kernels.arrays import Doubles
from rexact.keywords import checked_keywords
from rexact.models.discriminant.groups import Discriminant, Method, check_method, grouped
from rexact.qr import condensed
from rexact.stream import Rng
from rexact.summaries import Summary, summary_of, table
from rexact.vectors import count_of

if TYPE_CHECKING:
    import pandas as pd


class LinearPrediction(NamedTuple):
    class_: Any
    posterior: Doubles
    x: Doubles
    """The scores on the discriminants."""


@dataclass(frozen=True, repr=False, eq=False)
class LinearDiscriminant(Discriminant):
    svd: Doubles
    """For each discriminant, the ratio of its standard deviations between and within the classes."""
    _scaling: Doubles

    def __repr__(self) -> str:
        return f"<lda {self.design.formula or 'y ~ x'}: {len(self.levels)} classes, {len(self._x)} rows>"

    @property
    def scaling(self) -> "pd.DataFrame":
        """The coefficients of the discriminants. The sign of each column is arbitrary, in R too."""
        import pandas as pd

        names = [f"LD{i + 1}" for i in range(len(self.svd))]
        return pd.DataFrame(self._scaling, list(self.design.number_names()), names, copy=True)

    @checked_keywords(method="plug-in")
    def predict(
        self, newdata: Any = None, prior: Any = None, dimen: int | None = None, *, rng: Rng | None = None
    ) -> LinearPrediction:
        """By the first `dimen` discriminants, with missing values for incomplete rows. Like R, this draws."""
        prior, means = self._prior(prior), self._groups.means
        scaling = self._scaling if dimen is None else self._scaling[:, : count_of("dimen", dimen, 1)]
        centre = prior @ means
        scores, centres = self._projected(newdata, scaling), (means - centre) @ scaling
        scores -= (centre @ scaling)[:, None]
        likelihoods = centres @ scores if len(scores) > 1 else centres * scores
        constants = -0.5 * np.square(centres).sum(axis=1)
        return LinearPrediction(*self._decided(likelihoods, constants, prior, rng), scores.T)

    def _projected(self, newdata: Any, scaling: Doubles) -> Doubles:
        block = self.design.block_in(newdata)
        if block is not None:
            with np.errstate(all="ignore"):
                scores = scaling.T @ block.T
            if is_finite(scores):  # then so is the block, which would take longer to check
                return scores
        return scaling.T @ self._rows(newdata).T

    def summary(self) -> Summary:
        """What R prints for the fit."""
        scaling, shares = self.scaling, (self.svd**2 / (self.svd**2).sum()).round(4)
        coefficients = table(dict(scaling.items()), list(scaling.index))
        trace = table({name: [f"{share:.4f}"] for name, share in zip(scaling, shares, strict=True)})
        return summary_of(
            *self._blocks("lda"),
            f"Coefficients of linear discriminants:\n{coefficients}",
            f"Proportion of trace:\n{trace}" if len(shares) > 1 else "",
        )


@checked_keywords(cv=False, nu=5)
def lda(
    formula: Any = None,
    data: Any = None,
    prior: Any = None,
    tol: float = 1e-4,
    method: Method = "moment",
    *,
    subset: Any = None,
    na_action: NaAction | None = None,
    x: Any = None,
    grouping: Any = None,
) -> LinearDiscriminant:
    """Linear discriminant analysis, as R's `MASS::lda` does it.

    Parameters
    ----------
    formula, data
        A formula whose response holds the classes, and a DataFrame or a dict of columns.
    prior
        The probability of each class, in the order of the levels. The default is their shares of the rows.
    tol
        A predictor whose standard deviation within the classes is below this is refused as constant, and a
        combination of standardised predictors is left out as collinear.
    method
        "moment" divides the pooled covariance by the rows less the classes, and "mle" by the rows.
    subset
        The rows to use: positions from 0, or a flag for each row.
    na_action
        "omit" drops incomplete rows, and is the default with a formula. "fail" refuses them.
    x, grouping
        Numeric predictors and classes, in place of a formula and data.

    Returns
    -------
    LinearDiscriminant
        With `prior`, `counts`, `means`, `scaling`, `svd` and `summary()`. Its `predict()` gives `class_`,
        `posterior` and `x`.

    Examples
    --------
    >>> import rexact as R
    >>> fit = R.lda("kind ~ length", {"length": [1, 2, 3, 4, 5, 6], "kind": list("aaabbb")})
    >>> predicted = fit.predict({"length": [3.2]})
    >>> predicted.class_[0], predicted.posterior.round(3)
    ('a', array([[0.711, 0.289]]))
    """
    check_method("lda", method)
    if not (isinstance(tol, int | float) and tol > 0):
        raise RexactError(f"tol must be a number above 0, not {tol!r}.")
    frame = frame_of(*given_pair("lda", formula, data, x, grouping), checked_action(na_action), subset=subset)
    groups, rows, _, centred = grouped(frame, prior)
    size, classes, is_unbiased = len(rows), len(groups.counts), method == "moment"
    sphering = _sphering(condensed(centred), size, size - classes * is_unbiased, tol, frame.design)
    weights = np.sqrt(size * groups.prior / (classes - is_unbiased))[:, None]
    between = weights * (groups.means - groups.prior @ groups.means) @ sphering
    _, ratios, directions = np.linalg.svd(between, full_matrices=False)
    rank = np.count_nonzero(ratios > tol * ratios[0])
    if not rank:
        raise RexactError("The classes have the same means.")
    return LinearDiscriminant(frame.design, groups, rows, ratios[:rank], sphering @ directions[:rank].T)


def _sphering(centred: Doubles, size: int, df: int, tol: float, design: Design) -> Doubles:
    """The map after which the covariance within the classes is the identity."""
    spreads = np.sqrt(np.square(centred).sum(axis=1) / (size - 1))
    if not (tol <= spreads.min() and spreads.max() < math.inf):
        name = design.number_names()[spreads.argmin() if spreads.min() < tol else spreads.argmax()]
        raise RexactError(
            f"{name} is constant within the classes, or needs rescaling: its deviation there must be "
            f"finite, and at least tol={tol:g}."
        )
    _, lengths, directions = np.linalg.svd(centred.T / (spreads * math.sqrt(df)), full_matrices=False)
    rank = np.count_nonzero(lengths > tol)
    if not rank:
        raise RexactError(f"No combination of the predictors varies by more than tol={tol:g}.")
    if rank < len(spreads):
        warn("The predictors are collinear.")
    sphering: Doubles = directions[:rank].T / lengths[:rank] / spreads[:, None]
    return sphering
