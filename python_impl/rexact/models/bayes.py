"""e1071's `naiveBayes`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rexact import arithmetic
from rexact.errors import RexactError, check_choice
from rexact.exact_paths import shortcuts_allowed
from rexact.formula import Design, Frame, Variable, check_subset_has_formula, frame_of, given_pair
from rexact.formula.matrices import copy_transposed
from rexact.formula.rows import Missing
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.classes import bayes
from rexact.kernels.classes.bayes import Tables
from rexact.kernels.classes.posteriors import normalise
from rexact.keywords import checked_keywords
from rexact.summaries import Summary, summary_of, table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class NaiveBayes:
    design: Design
    _response: Variable
    _counts: Ints
    _tables: Tables

    def __repr__(self) -> str:
        return f"<naive Bayes {self.design.formula or 'y ~ x'}: {len(self.levels)} classes>"

    @property
    def levels(self) -> tuple[str, ...]:
        return self._response.levels

    @property
    def apriori(self) -> "pd.Series[int]":
        """The rows of each class."""
        import pandas as pd

        return pd.Series(self._counts, list(self.levels), copy=True)

    @property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """For each predictor, a row for each class: the mean and the deviation, or each level's share."""
        import pandas as pd

        blocks = np.split(self._tables.values, self._tables.starts[1:], axis=1)
        return {
            variable.name: pd.DataFrame(
                block, list(self.levels), list(variable.levels or ("mean", "sd")), copy=True
            )
            for variable, block in zip(self.design.predictors, blocks, strict=True)
        }

    @checked_keywords()
    def predict(
        self, newdata: Any, type: Literal["class", "raw"] = "class", threshold: float = 0.001, eps: float = 0
    ) -> Any:
        """Each row's class or, for "raw", its posterior for each level.

        Missing values and unseen levels are skipped. Likelihoods and deviations up to `eps` become
        `threshold`.
        """
        check_choice("type", type, ("class", "raw"))
        limits = _at_least_zero("threshold", threshold), _at_least_zero("eps", eps)
        block = self.design.block_in(newdata)
        columns = (
            _columns(self.design.frame(newdata, "pass", "missing")) if block is None else _transposed(block)
        )
        scores, winners = (
            np.full((len(self.levels), columns.shape[1]), np.nan),
            np.empty(columns.shape[1], np.int64),
        )
        if shortcuts_allowed():
            bayes.estimate_scores(columns, self._tables, *limits, scores)
        bayes.settle(columns, self._tables, *limits, scores, winners)
        if type == "class":
            return self._response.decode(winners)
        normalise(scores, np.zeros(len(scores)))
        return scores.T

    def summary(self) -> Summary:
        """What R prints for the fit."""
        prior = table(dict(zip(self.levels, self._counts[:, None] / self._counts.sum(), strict=True)))
        blocks = (f"{name}\n{table(dict(each.items()), self.levels)}" for name, each in self.tables.items())
        return summary_of(
            "Naive Bayes Classifier for Discrete Predictors",
            f"A-priori probabilities:\n{prior}",
            "Conditional probabilities:\n" + "\n\n".join(blocks),
        )


@checked_keywords()
def naive_bayes(
    formula: Any = None,
    data: Any = None,
    laplace: float = 0,
    *,
    subset: Any = None,
    na_action: Missing = "pass",
    x: Any = None,
    y: Any = None,
) -> NaiveBayes:
    """A naive Bayes classifier, as e1071's `naiveBayes` fits it: numbers are normal within each class.

    Parameters
    ----------
    formula, data
        A formula without interactions whose response holds the classes, and a DataFrame or a dict of columns.
    laplace
        What is added to the count of every level in every class.
    subset
        The rows to use: positions from 0, or a flag for each row. It needs a formula.
    na_action
        "pass" leaves each missing value out of its predictor's table. "omit" drops incomplete rows, and
        "fail" refuses them.
    x, y
        Predictors and classes, in place of a formula and data.

    Returns
    -------
    NaiveBayes
        With `apriori`, `tables`, `summary()`, and `predict(newdata, type="class")` or `type="raw"`.

    Examples
    --------
    >>> import rexact as R
    >>> data = {"play": ["no", "no", "yes", "yes", "yes"], "sky": ["rain", "sun", "sun", "sun", "sun"]}
    >>> fit = R.naive_bayes("play ~ sky", data)
    >>> fit.predict({"sky": ["sun"]}, type="raw")
    array([[0.25, 0.75]])
    """
    check_choice("na_action", na_action, ("pass", "omit", "fail"))
    x, y = given_pair("naive_bayes", formula, data, x, y)
    check_subset_has_formula("naive_bayes", x, subset)
    frame, laplace = frame_of(x, y, na_action, subset=subset), _at_least_zero("laplace", laplace)
    if not frame.predictors or any(len(term) > 1 for term in frame.design.terms):
        raise RexactError("naive_bayes() needs at least one predictor, and takes no interactions.")
    response = frame.response.as_factor()
    if not response.levels:
        raise RexactError(f"{response.name} is missing in every row.")
    # Rows without a class sort last. Small codes are sorted in one pass.
    classes = np.fmin(response.values, len(response.levels)).astype(np.min_scalar_type(len(response.levels)))
    counts, order = (
        np.bincount(classes, minlength=len(response.levels) + 1)[:-1],
        classes.argsort(kind="stable"),
    )
    ends, blocks = counts.cumsum(), []
    for variable, values in zip(frame.predictors, _columns(frame), strict=True):
        if variable.is_numeric:
            blocks.append(np.empty((len(counts), 2)))
            bayes.fill_moments(values, order, ends, variable.is_integer, blocks[-1])
        else:
            blocks.append(_shares(variable, response, laplace))
    starts = np.cumsum([0, *(block.shape[1] for block in blocks[:-1])])
    is_numeric = np.array([variable.is_numeric for variable in frame.predictors])
    tables = Tables(np.concatenate(blocks, axis=1), starts, is_numeric, arithmetic.log(counts))
    return NaiveBayes(frame.design, response.without_values(), counts, tables)


def _columns(frame: Frame) -> Doubles:
    """A row for each predictor, with levels numbered from 0."""
    if any(variable.values.ndim > 1 for variable in frame.predictors):
        raise RexactError("naive_bayes() needs one column for each predictor.")
    if frame.block is not None and all(variable.is_numeric for variable in frame.predictors):
        return _transposed(frame.block)
    return np.array([variable.values for variable in frame.predictors])


def _transposed(rows: Doubles) -> Doubles:
    return copy_transposed(rows, np.empty(rows.shape[::-1]))


def _shares(variable: Variable, response: Variable, laplace: float) -> Doubles:
    shape = len(response.levels), len(variable.levels)
    cells = response.values * shape[1] + variable.values
    size = shape[0] * shape[1]
    counts = np.bincount(np.fmin(cells, size).astype(np.int64), minlength=size + 1)[:-1].reshape(shape)
    # To e1071 strings have no levels, so their smoothed shares sum to more than 1.
    added = 0 if variable.kind == "character" else laplace * shape[1]
    with np.errstate(all="ignore"):
        shares: Doubles = (counts + laplace) / (counts.sum(axis=1, keepdims=True) + added)
    return shares


def _at_least_zero(name: str, value: float) -> float:
    if not (isinstance(value, int | float | np.number) and 0 <= value < np.inf):
        raise RexactError(f"{name} must be a number of at least 0, not {value!r}.")
    return float(value)
