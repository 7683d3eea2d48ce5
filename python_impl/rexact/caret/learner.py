"""One fit as `train` makes it: balance the classes, pre-process, fit, and predict."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rexact.caret.control import TrainControl
from rexact.caret.inputs import Inputs
from rexact.caret.methods.base import Candidate, FitRows, Method, Options, Type
from rexact.caret.preprocessing import PreProcess, pre_process
from rexact.draws import sample
from rexact.errors import RexactError
from rexact.formula.tables import take_rows
from rexact.kernels.arrays import Doubles, Ints
from rexact.stream import Rng


class Learner(NamedTuple):
    inputs: Inputs
    method: Method
    options: Options
    control: TrainControl
    steps: tuple[str, ...]
    """Of pre-processing."""

    def balanced(self, rows: Ints, rng: Rng) -> Ints:
        """caret's `downSample` and `upSample`, which stack the classes in the order of their levels."""
        if self.control.sampling is None:
            return rows
        outcome = self.inputs.outcome
        classes = [rows[outcome.values[rows] == code] for code in range(len(outcome.levels))]
        sizes = list(map(len, classes))
        if self.control.sampling == "down":
            if not min(sizes):
                raise RexactError(f"The class {outcome.levels[sizes.index(0)]!r} has no rows to sample.")
            return np.concatenate([sample(own, min(sizes), rng=rng) for own in classes])
        return np.concatenate(
            [np.append(own, sample(own, max(sizes) - len(own), True, rng=rng)) for own in classes if len(own)]
        )

    def read(self, rows: FitRows) -> tuple[Any, PreProcess | None]:
        """The data for a fit to these rows alone, and what was done to them."""
        x, transform = rows.x, None
        if self.steps:
            transform = pre_process(x, self.steps, **self.control.pre_proc_options)
            x = transform.columns_in(x)
        return self.method.read(x, rows.y, self.options)[0], transform

    def final_fit(self, best: Candidate, rng: Rng) -> tuple[Any, PreProcess | None]:
        rows = FitRows(self.inputs.x, self.inputs.y)
        if self.control.sampling:
            chosen = self.balanced(np.arange(len(rows.y)), rng)
            rows = FitRows(take_rows(rows.x, chosen), rows.y[chosen])
        data, transform = self.read(rows)
        return self.method.final_fit(data, best, rng, self.options), transform

    def predict(self, model: Any, x: Any, served: Sequence[Candidate], type: Type, rng: Rng) -> list[Doubles]:
        """Over all of the outcome's levels, though the model's rows may have lacked some."""
        made = [np.asarray(one, np.float64) for one in self.method.predict(model, x, served, type, rng)]
        levels, own = self.inputs.outcome.levels, model.design.response.levels
        if not own or (own == levels and (type == "raw" or made[0].shape[1] == len(levels))):
            return made
        places = np.array([levels.index(level) for level in own])
        if type == "raw":
            return [np.append(places, np.nan)[np.nan_to_num(one, nan=-1).astype(np.int64)] for one in made]
        return [one @ np.eye(len(levels))[places[: one.shape[1]]] for one in made]
