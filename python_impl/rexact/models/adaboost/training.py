"""Algorithm 8.1 of Li Hang's Statistical Learning Methods."""

import math
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rexact.errors import RexactError, check_choice
from rexact.formula import Frame, Variable, frame_of, given_pair
from rexact.formula.rows import Missing
from rexact.kernels.arrays import Flags
from rexact.kernels.boosting.rounds import cast_vote, reweight
from rexact.keywords import checked_keywords, known_keywords
from rexact.models.adaboost.fit import AdaBoost, Stop
from rexact.models.adaboost.learner import BaseLearner
from rexact.progress import progress_bar
from rexact.vectors import count_of

if TYPE_CHECKING:
    from sklearn.base import ClassifierMixin

# A learner that repeats the last one's mistakes has an error of one half, give or take rounding.
_CHANCE = 0.5 - 1e-12


@checked_keywords()
def adaboost(
    formula: Any = None,
    data: Any = None,
    *,
    x: Any = None,
    y: Any = None,
    rounds: int = 50,
    learner: "Literal['stump', 'svm'] | ClassifierMixin" = "stump",
    na_action: Missing | None = None,
    **options: Any,
) -> AdaBoost:
    """Discrete AdaBoost for two classes. A learner that is perfect, or no better than chance, ends it.

    Parameters
    ----------
    formula, data
        Such as "y ~ .", and a DataFrame or a dict of columns.
    x, y
        Predictors and classes, in place of a formula and data.
    rounds
        The greatest number of learners.
    learner
        "stump" for rpart's trees of one split, "svm", or a scikit-learn classifier with `sample_weight`.
    na_action
        "omit" or "fail". By default a formula omits incomplete rows, and x and y refuse them.
    **options
        For the "svm" learner, those of `rexact.svm`, such as `cost` and `gamma`.

    Returns
    -------
    AdaBoost
        The model, with `predict`, `decision_values`, `error_rates`, `votes`, `summary` and `plot`.

    Examples
    --------
    >>> import rexact as R
    >>> R.set_seed(1)
    >>> x = R.rnorm(600).reshape(300, 2)
    >>> fit = R.adaboost(x, (x**2).sum(axis=1) > 1.4, rounds=100)
    >>> fit.predict([[0, 0], [2, 1]])
    array([False,  True])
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


def _learner(learner: Any, frame: Frame, truth: Flags, options: dict[str, Any]) -> BaseLearner[Any]:
    if learner != "svm":
        known_keywords("adaboost", options, ("rounds", "learner", "na_action"), {})
    if not isinstance(learner, str):
        from rexact.models.adaboost.classifiers import ClassifierLearner

        return ClassifierLearner(frame, learner)
    check_choice("learner", learner, ("stump", "svm"))
    if learner == "svm":
        from rexact.models.adaboost.machines import MachineLearner

        return MachineLearner(frame, truth, options)
    from rexact.models.adaboost.stumps import StumpLearner

    return StumpLearner(frame)


def _boost(learner: BaseLearner[Any], frame: Frame, truth: Flags, rounds: int) -> AdaBoost:
    weights, scores = np.full(frame.size, 1 / frame.size), np.zeros(frame.size)
    members: list[Any] = []
    errors, votes, train_errors = list[float](), list[float](), list[float]()
    stop: Stop | None = None
    with progress_bar("Boosting", rounds) as advance:
        while len(members) < rounds and stop is None:
            member, said = learner.fit(weights)
            error = reweight(weights, (said != truth).view(np.uint8))
            if error >= _CHANCE:
                stop = "no better than chance"
                break
            if error == 0:
                # The vote would be infinite. One that outweighs all the others decides every row alike.
                stop, vote = "perfect", 1 + math.fsum(votes)
            else:
                vote = 0.5 * math.log((1 - error) / error)
            members.append(member)
            errors.append(error)
            votes.append(vote)
            train_errors.append(cast_vote(scores, vote, said, truth))
            advance(1)
    if not members:
        raise RexactError(f"The first {learner.name} is no better than chance, so there is nothing to boost.")
    history = np.array(errors), np.array(votes), np.array(train_errors)
    return AdaBoost(frame.design, learner.name, learner.committee(members), *history, stop)
