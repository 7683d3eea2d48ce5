"""Random forests, boosted C5.0 and gradient boosting."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

import rexact
from rexact.caret.inputs import Inputs, columns_of
from rexact.caret.methods.base import Candidate, FitRows, Method, Options, Type, codes_of, for_trees, overall
from rexact.errors import NotPortedError, RexactError, check_choice, warn
from rexact.formula import frame_of, variable_of
from rexact.keywords import NO_DEFAULT, known_keywords
from rexact.stream import Rng
from rexact.vectors import count_of

_FALSE = (False, "FALSE", "false", "False", "F")


class RandomForest(Method):
    label = "Random Forest"
    parameters = ("mtry",)

    def default_grid(self, inputs: Inputs, length: int, rng: Rng) -> dict[str, Any]:
        columns = inputs.columns
        if length == 1:
            return {"mtry": max(columns // 3, 1) if inputs.outcome.is_numeric else math.isqrt(columns)}
        if columns < 500:
            spaced = np.linspace(2, max(columns, 2), min(length, columns))
        else:
            spaced = rexact.power(2, np.linspace(1, math.log2(columns), min(length, columns)))
        return {"mtry": np.floor(spaced).astype(np.int64)}

    def random_grid(self, inputs: Inputs, length: int, rng: Rng) -> dict[str, Any]:
        return {"mtry": rexact.sample(inputs.columns, length, replace=True, rng=rng) + 1}

    def check(self, candidate: Candidate) -> None:
        count_of("mtry", candidate["mtry"])

    def fit(self, data: FitRows, candidate: Candidate, rng: Rng, options: Options) -> Any:
        return rexact.random_forest(x=data.x, y=data.y, mtry=candidate["mtry"], rng=rng, **options)

    def predict(self, model: Any, x: Any, served: Sequence[Candidate], type: Type, rng: Rng) -> list[Any]:
        return [codes_of(model.predict(x, "response" if type == "raw" else type, rng=rng), model)]

    def held_out_x(self, x: Any, model: Any) -> Any:
        """R's forest numbers strings by their order among the rows at hand, so a rare one shifts the rest."""
        strings = {i: v for i, v in enumerate(model.design.predictors) if v.kind == "character"}
        if not strings:
            return x
        columns = columns_of(x)
        for i, trained in strings.items():
            name = list(columns)[i]
            found = variable_of(name, columns[name])
            if found.levels != trained.levels[: len(found.levels)]:
                warn(f"As in R, resampling mistakes the strings of {name} for each other. Make it a factor.")
            columns[name] = trained.decode(np.minimum(found.codes, len(trained.levels) - 1))
        return columns

    def importance(self, model: Any) -> pd.DataFrame:
        measures = model.importance()
        if not model.classes or measures.shape[1] == 1:
            return overall(measures.iloc[:, 0])
        by_class: pd.DataFrame = measures.iloc[:, :-2]
        if len(model.classes) == 2:
            return pd.DataFrame(dict.fromkeys(by_class, by_class.mean(axis=1)))
        return by_class


class C50(Method):
    label = "C5.0"
    parameters = ("model", "winnow", "trials")
    regresses = False
    takes_missing = True

    def default_grid(self, inputs: Inputs, length: int, rng: Rng) -> dict[str, Any]:
        raise NotPortedError(
            "caret's default grid for C5.0 holds rules and winnowing, which c50() does not support. "
            "Pass one such as tune_grid={'trials': [1, 10, 20], 'model': 'tree', 'winnow': False}."
        )

    def check(self, candidate: Candidate) -> None:
        if candidate["model"] != "tree":
            raise NotPortedError(f"train() supports C5.0's model 'tree', not {candidate['model']!r}.")
        if candidate["winnow"] not in _FALSE:
            raise NotPortedError("train() does not support C5.0's winnow.")
        count_of("trials", candidate["trials"], 1)

    def fits(self, grid: Sequence[Candidate]) -> list[list[Candidate]]:
        """Fewer trials are the first trees of the longest fit, although a shorter fit would differ."""
        return [_longest_first(grid, "trials")]

    def fit(self, data: FitRows, candidate: Candidate, rng: Rng, options: Options) -> Any:
        return rexact.c50(data.x, data.y, candidate["trials"], rng=rng, **options)

    def predict(self, model: Any, x: Any, served: Sequence[Candidate], type: Type, rng: Rng) -> list[Any]:
        if type == "prob":
            return [model.predict(x, type, trials=min(one["trials"], len(model.size))) for one in served]
        frame = model.design.frame(x, "pass")
        return [model.classify(frame, int(candidate["trials"]))[0] for candidate in served]

    def importance(self, model: Any) -> pd.DataFrame:
        return overall(pd.DataFrame(model.importance("usage")).iloc[:, 0])


class Boosting(Method):
    label = "Stochastic Gradient Boosting"
    parameters = ("shrinkage", "interaction.depth", "n.minobsinnode", "n.trees")
    takes_missing = True

    def default_grid(self, inputs: Inputs, length: int, rng: Rng) -> dict[str, Any]:
        steps = np.arange(1, length + 1)
        return {"interaction.depth": steps, "n.trees": 50 * steps, "shrinkage": 0.1, "n.minobsinnode": 10}

    def check(self, candidate: Candidate) -> None:
        _settings(candidate, {}).checked()

    def position(self, candidate: Candidate) -> tuple[Any, ...]:
        return tuple(_get(candidate, "n.trees", "interaction.depth", "shrinkage", "n.minobsinnode"))

    def fits(self, grid: Sequence[Candidate]) -> list[list[Candidate]]:
        def shape(candidate: Candidate) -> list[Any]:
            return _get(candidate, *self.parameters[:-1])

        groups = itertools.groupby(sorted(grid, key=shape), shape)
        return [_longest_first(list(group), "n.trees") for _, group in groups]

    def read(self, x: Any, y: Any, options: Options) -> tuple[Any, Any]:
        from rexact.models.gbm import TrainingSet

        known = ("distribution", "bag_fraction", "verbose", "keep_data")
        known_keywords("gbm", options, known, {"var_monotone": None, "n_train": NO_DEFAULT})
        outcome = variable_of("y", y)
        usable = {0: ("gaussian",), 2: ("bernoulli", "adaboost")}.get(len(outcome.levels), ("multinomial",))
        distribution = options.get("distribution", usable[0])
        check_choice("For this outcome, distribution", distribution, usable)
        # caret's event is the first class.
        frame = frame_of(x, 1 - outcome.values if len(outcome.levels) == 2 else y, "pass")
        for variable in frame.predictors:
            if variable.kind in ("character", "logical"):
                raise RexactError(
                    f"The method 'gbm' needs numbers or factors, and {variable.name} is neither."
                )
        training = TrainingSet.of(frame, distribution)
        return training, training.predictors.x.T

    def fit(self, data: Any, candidate: Candidate, rng: Rng, options: Options) -> Any:
        from rexact.models.gbm import boost_trees

        return boost_trees(data, _settings(candidate, options), rng=rng, has_curves=False)

    def final_fit(self, data: Any, candidate: Candidate, rng: Rng, options: Options) -> Any:
        from rexact.models.gbm import boost_trees

        return boost_trees(data, _settings(candidate, options), rng=rng)

    def predict(self, model: Any, x: Any, served: Sequence[Candidate], type: Type, rng: Rng) -> list[Any]:
        stages = model.predict_staged(for_trees(x, model), [one["n.trees"] for one in served], "response")
        if model.distribution in ("bernoulli", "adaboost"):
            return list(np.stack([stages, 1 - stages], axis=2) if type == "prob" else stages < 0.5)
        return list(stages.argmax(axis=2) if model.classes and type == "raw" else stages)

    def importance(self, model: Any) -> pd.DataFrame:
        return overall(model.relative_influence(model.n_trees))


def _get(candidate: Candidate, *names: str) -> list[Any]:
    return [candidate[name] for name in names]


def _settings(candidate: Candidate, options: Options) -> Any:
    from rexact.models import gbm

    tuned = {name.replace(".", "_"): value for name, value in candidate.items()}
    return gbm.Options(**tuned, bag_fraction=options.get("bag_fraction", 0.5))


def _longest_first(grid: Sequence[Candidate], length: str) -> list[Candidate]:
    longest = max(grid, key=lambda candidate: candidate[length])
    return [longest, *(candidate for candidate in grid if candidate is not longest)]
