"""Bagging, as a loop in R does it."""

import importlib
from collections.abc import Callable
from typing import Any

import rexact
from rexact.arithmetic import col_means
from rexact.draws import draw_samples
from rexact.errors import RexactError
from rexact.formula import model_frame
from rexact.formula.evaluation import is_row_wise
from rexact.formula.tables import Table, take_rows
from rexact.formula.terms import terms_of
from rexact.kernels.arrays import Doubles, Ints
from rexact.parallel import run_all
from rexact.stream import Rng, stream_of
from rexact.vectors import count_of, doubles

# These learners draw nothing, but for two options, so every sample can be drawn before the first fit.
_BATCH_MODULES = {"lm": "rexact.models.linear", "svm": "rexact.models.svm"}
_SVM_DRAWS = ("cross", "probability")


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

    With a `size`, rows are drawn without replacement. Without one, the samples are bootstrap samples.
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
    fit_draws = name == "random_forest" or (name == "svm" and not options.keys().isdisjoint(_SVM_DRAWS))
    if fit_draws:
        options["rng"] = rng
    if fit_draws or name not in _BATCH_MODULES:
        return col_means([predictions(samples(1)[0]) for _ in range(times)])
    drawn = samples(times)
    batch = None if "subset" in options else _in_one_batch(name, formula, data, newdata, drawn, options)
    return col_means(run_all(predictions, list(drawn), "Bagging") if batch is None else batch)


def _own_name(learner: Callable[..., Any]) -> str:
    """The learner's name, if it is one of rexact's."""
    name = getattr(learner, "__name__", "")
    return name if getattr(rexact, name, None) is learner else ""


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
