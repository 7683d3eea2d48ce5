"""Bagging, as a loop in R does it."""

import importlib
import sys
from collections.abc import Callable
from typing import Any

from rexact.arithmetic import col_means
from rexact.draws import draw_samples
from rexact.errors import RexactError
from rexact.formula import model_frame
from rexact.formula.evaluation import is_row_wise
from rexact.formula.tables import Table, take_rows
from rexact.formula.terms import terms_of
from rexact.kernels.arrays import Doubles, Ints
from rexact.keywords import checked_keywords
from rexact.parallel import run_all
from rexact.progress import progress_bar
from rexact.stream import Rng, stream_of
from rexact.vectors import count_of, doubles

# These learners draw nothing, but for two options, so every sample can be drawn before the first fit.
_BATCH_MODULES = {"lm": "rexact.models.linear", "svm": "rexact.models.svm"}
_DRAWING_LEARNERS = ("random_forest", "rpart", "gbm")
_SVM_DRAWS = ("cross", "probability")


@checked_keywords()
def bagging(
    learner: Callable[..., Any],
    formula: str,
    data: Any,
    newdata: Any,
    *,
    times: int,
    size: float | None = None,
    replace: bool | None = None,
    rng: Rng | None = None,
    **options: Any,
) -> Doubles:
    """The mean prediction of `times` fits of `learner(formula, rows, **options)`. In R:

        rowMeans(foreach(fit = 1:times, .combine = cbind) %do% {
          rows <- sort(sample(nrow(data), size, replace))
          predict(learner(formula, data[rows, ], ...), newdata)
        })

    Parameters
    ----------
    learner
        Such as `rexact.lm`, `rexact.svm` or `rexact.rpart`: a function whose result has `predict(newdata)`.
    formula, data
        The learner's formula, and the rows to sample from.
    newdata
        The rows to predict.
    times
        The number of fits.
    size
        The rows in each sample. By default all of them.
    replace
        By default false with a `size`, and true without one, which gives bootstrap samples.
    rng
        The stream for the samples and for the draws of rexact's learners, if not the default one.
    **options
        For the learner.

    Returns
    -------
    numpy.ndarray
        A number for each row of `newdata`.

    Examples
    --------
    >>> import rexact as R
    >>> R.set_seed(1)
    >>> x = R.runif(200, 0, 10)
    >>> data = {"x": x, "y": 2 * x + R.rnorm(200)}
    >>> R.bagging(R.lm, "y ~ x", data, {"x": [1, 5]}, times=50).round()
    array([ 2., 10.])
    """
    if not callable(learner):
        raise RexactError(f"learner must be a function such as rexact.lm, not {learner!r}.")
    times = count_of("times", times, least=1)
    population, new_rows, stream = Table(data).size, Table(newdata).size, stream_of(rng)
    sample_size = count_of("size", population if size is None else size, least=1)

    def samples(count: int) -> Ints:
        drawn = draw_samples(
            count, population, sample_size, size is None if replace is None else replace, stream
        )
        drawn.sort()
        return drawn

    def predictions(rows: Ints) -> Doubles:
        predicted = learner(formula, take_rows(data, rows), **options).predict(newdata)
        values = doubles("A prediction to be averaged", predicted).ravel()
        if len(values) != new_rows:
            raise RexactError(f"A fit gave {len(values)} predictions for {new_rows} rows of newdata.")
        return values

    name = _own_name(learner)
    fit_draws = name in _DRAWING_LEARNERS or (name == "svm" and not options.keys().isdisjoint(_SVM_DRAWS))
    if fit_draws:
        options["rng"] = rng
    if fit_draws or name not in _BATCH_MODULES:
        in_turn = []
        with progress_bar("Bagging", times) as advance:
            for _ in range(times):
                in_turn.append(predictions(samples(1)[0]))
                advance(1)
        return col_means(in_turn)
    drawn = samples(times)
    batch = None if "subset" in options else _in_one_batch(name, formula, data, newdata, drawn, options)
    return col_means(run_all(predictions, list(drawn), "Bagging") if batch is None else batch)


def _own_name(learner: Callable[..., Any]) -> str:
    """The learner's name, if it is one of rexact's."""
    name, module = getattr(learner, "__name__", ""), str(getattr(learner, "__module__", ""))
    # A user's wrapper may have copied both names, so the module must hold this very function.
    is_own = module.startswith("rexact.") and getattr(sys.modules.get(module), name, None) is learner
    return name if is_own else ""


def _in_one_batch(
    name: str, formula: str, data: Any, newdata: Any, samples: Ints, options: dict[str, Any]
) -> Doubles | None:
    """None unless each sample's model matrix is just its rows of the whole matrix."""
    frame = model_frame(formula, data)
    terms = terms_of(formula, Table(data).names)
    # Strings get their levels from each sample, and so do the factors of lm, which drops unused ones.
    kinds = {"numeric", "logical"} if name == "lm" else {"numeric", "logical", "factor", "ordered"}
    fixed_columns = frame.response.is_numeric and all(v.kind in kinds for v in frame.predictors)
    row_wise = all(map(is_row_wise, (terms.response, *terms.predictors)))
    if frame.rows is not None or not (fixed_columns and row_wise):
        return None
    new = frame.design.frame(newdata, "omit")
    if new.rows is not None:
        return None
    module = importlib.import_module(_BATCH_MODULES[name])
    batch: Doubles | None = module.bagged_predictions(frame, samples, new, **options)
    return batch
