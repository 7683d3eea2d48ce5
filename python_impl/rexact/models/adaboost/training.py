"""Algorithm 8.1 of Li Hang's Statistical Learning Methods."""

import math
from typing import Any

import numpy as np

from rexact.errors import RexactError, check_choice, refuse_options
from rexact.formula import Frame, Variable, frame_of, given_pair
from rexact.formula.rows import Missing
from rexact.kernels.arrays import Flags
from rexact.kernels.boosting.rounds import cast_vote, reweight
from rexact.models.adaboost.fit import AdaBoost, Stop
from rexact.models.adaboost.learner import Learner
from rexact.vectors import count_of

# A learner that repeats the last one's mistakes has an error of one half, give or take rounding.
_CHANCE = 0.5 - 1e-12


def adaboost(
    formula: Any = None,
    data: Any = None,
    *,
    x: Any = None,
    y: Any = None,
    rounds: int = 50,
    learner: Any = "stump",
    na_action: Missing | None = None,
    **options: Any,
) -> AdaBoost:
    """Boost a classifier of two classes, given a formula and data, or x and y.

    `learner` is "stump", "svm" (which takes the `options` of `rexact.svm`) or a scikit-learn classifier whose
    `fit` takes `sample_weight`. Boosting stops early at a learner that is perfect or no better than chance.
    Unless `na_action` is "omit" or "fail", a formula omits incomplete rows, and x and y refuse them.
    """
    rounds = count_of("rounds", rounds, least=1)
    check_choice("na_action", na_action, (None, "omit", "fail"))
    frame = frame_of(*given_pair("adaboost", formula, data, x, y), na_action)
    if not frame.predictors:
        raise RexactError("adaboost() needs at least one predictor.")
    classes = _two_classes(frame.response)
    frame = frame._replace(response=classes, design=frame.design._replace(response=classes.without_values()))
    truth = classes.values == 1
    return _boost(_learner(learner, frame, truth, options), frame, truth, rounds)


def _two_classes(response: Variable) -> Variable:
    classes = response.as_factor().without_unused_levels()
    if len(classes.levels) != 2:
        raise RexactError(f"adaboost() needs two classes, but {response.name} has {len(classes.levels)}.")
    return classes


def _learner(learner: Any, frame: Frame, truth: Flags, options: dict[str, Any]) -> Learner[Any]:
    if not isinstance(learner, str):
        from rexact.models.adaboost.classifiers import ClassifierLearner

        refuse_options("adaboost", options)
        return ClassifierLearner(frame, learner)
    check_choice("learner", learner, ("stump", "svm"))
    if learner == "svm":
        from rexact.models.adaboost.machines import MachineLearner

        return MachineLearner(frame, truth, options)
    from rexact.models.adaboost.stumps import StumpLearner

    refuse_options("adaboost", options)
    return StumpLearner(frame)


def _boost(learner: Learner[Any], frame: Frame, truth: Flags, rounds: int) -> AdaBoost:
    weights, scores = np.full(frame.size, 1 / frame.size), np.zeros(frame.size)
    members: list[Any] = []
    errors, votes, train_errors = list[float](), list[float](), list[float]()
    stop: Stop | None = None
    while len(members) < rounds and stop is None:
        member, said = learner.fit(weights)
        error = reweight(weights, said, truth)
        if error >= _CHANCE:
            stop = "no better than chance"
            break
        if error == 0:
            # The vote would be infinite. One that outweighs all the others decides every row in the same way.
            stop, vote = "perfect", 1 + math.fsum(votes)
        else:
            vote = 0.5 * math.log((1 - error) / error)
        members.append(member)
        errors.append(error)
        votes.append(vote)
        train_errors.append(cast_vote(scores, vote, said, truth))
    if not members:
        raise RexactError(f"The first {learner.name} is no better than chance, so there is nothing to boost.")
    history = np.array(errors), np.array(votes), np.array(train_errors)
    return AdaBoost(frame.design, learner.name, learner.committee(members), *history, stop)
