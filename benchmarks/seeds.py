"""Judging over seeds, beside launching both scripts once for each seed."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import Row, run, seconds_of

_SEEDS = 50
_LAUNCHES_TIMED = 5

_CARET = """
library(caret)
set.seed(1)
fit <- train(
  Species ~ ., iris, method = "rf", ntree = 20,
  tuneGrid = data.frame(mtry = 2), trControl = trainControl("cv", number = 3)
)
accuracy <- fit$results$Accuracy
"""
_SCIKIT_LEARN = """
import numpy as np
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score
np.random.seed(1)
forest, folds = RandomForestClassifier(20, max_features=2), StratifiedKFold(3, shuffle=True)
accuracy = cross_val_score(forest, *load_iris(return_X_y=True), cv=folds).mean()
"""


def seeds() -> Iterator[Row]:
    """`rparity check --seeds` on every core, beside launching Rscript and python in turn for each seed."""
    with tempfile.TemporaryDirectory() as folder:
        original, port = Path(folder) / "original.R", Path(folder) / "port.py"
        original.write_text(_CARET)
        port.write_text(_SCIKIT_LEARN)

        def launch() -> None:
            run(["Rscript", "--vanilla", original])
            run([sys.executable, port])

        once = min(seconds_of(launch) for _ in range(_LAUNCHES_TIMED))
        check = [sys.executable, "-m", "rparity", "check", str(original), str(port), "--seeds", str(_SEEDS)]
        case = f"{_SEEDS} seeds of a small caret script (launches: {_SEEDS} x the best of {_LAUNCHES_TIMED})"
        yield Row(case, seconds_of(partial(run, check)), "launches", _SEEDS * once, 5)
