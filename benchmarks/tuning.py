"""caret's default grid for each method, over five folds, on one thread."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import rexact as R
from benchmarks.matches import Match, in_python, in_r, rows_of, warm_up
from benchmarks.problems import problem
from benchmarks.timing import Row, one_thread

_TARGETS: dict[Any, int] = {"rpart": 10, "gbm": 10, "treebag": 2, "glm": 2, "knn": 2, "lda": 2}
_SIZES = (100, 1_000, 5_000)


def caret() -> Iterator[Row]:
    """caret's default grids on one thread: two classes, half the predictors factors, five folds, by ROC."""
    control = R.train_control("cv", 5, class_probs=True, summary_function="twoClassSummary")
    r_control = "caret::trainControl('cv', 5, classProbs = TRUE, summaryFunction = caret::twoClassSummary)"
    scoring = f"metric = 'ROC', trControl = {r_control}"
    with one_thread():
        for rows in _SIZES:
            data = problem("factor", rows, rows, True, False)
            for method, target in _TARGETS.items():
                quiet = ", verbose = FALSE" if method == "gbm" else ""
                call = f"caret::train(y ~ ., d, method = '{method}', {scoring}{quiet})"
                ours = in_python(
                    "formula", partial(R.train, "y ~ .", data.data, method, tr_control=control), data.new
                )
                matches = [Match(ours, [in_r("R", call, d=data.data, new=data.new)], target, 1)]
                if rows == _SIZES[0]:
                    warm_up(matches)
                yield from rows_of(f"{method}, {rows:,} rows", matches)
