import numpy as np
import pandas as pd
import pytest

import rexact as R
from caret_oracle import assert_same_training
from oracle import seed_both

_draws = np.random.default_rng(4)
NUMBERS = pd.DataFrame({"y": 0.0} | {name: _draws.normal(size=120).round(1) for name in ("u", "b", "w")})
NUMBERS["g"] = pd.Categorical(_draws.choice(["p", "q", "r"], 120))
NUMBERS["y"] = NUMBERS.u + NUMBERS.b * (NUMBERS.g == "q") + _draws.normal(size=120)
TWO = NUMBERS.assign(y=pd.Categorical(np.where(NUMBERS.y > 0.4, "yes", "no"), ["yes", "no"]))
THREE = NUMBERS.assign(y=pd.qcut(NUMBERS.y, 3, ["low", "mid", "high"]).cat.as_unordered())
DATA = {"numbers": NUMBERS, "two": TWO, "three": THREE}
ROC = {"class_probs": True, "summary_function": "twoClassSummary"}
R_ROC = "classProbs = TRUE, summaryFunction = twoClassSummary"


def r_call(method, control="", more="", source="y ~ ., d"):
    quiet = ", verbose = FALSE" if method == "gbm" else ""
    settings = ", ".join(filter(None, ["number = 3", control]))
    return f'train({source}, method = "{method}", trControl = trainControl({settings}){quiet}{more})'


@pytest.mark.parametrize(
    ("method", "outcome"),
    [(method, outcome) for method in ("rpart", "treebag", "gbm", "knn") for outcome in DATA]
    + [("glm", "numbers"), ("glm", "two"), ("lda", "two"), ("lda", "three"), ("lm", "numbers")],
)
def test_default_grids_predictions_and_importance(method, outcome):
    seed_both(1)
    scoring, r_scoring = (ROC, R_ROC + ", ") if outcome == "two" else ({}, "")
    control = R.train_control(number=3, save_predictions="final", **scoring)
    fit = R.train("y ~ .", DATA[outcome], method, tr_control=control)
    call = r_call(method, r_scoring + 'savePredictions = "final"')
    assert_same_training(fit, call, DATA[outcome], importance=method not in ("knn", "lda"))


@pytest.mark.parametrize(("method", "outcome"), [("knn", "two"), ("lda", "three")])
def test_importance_by_roc_curve(method, outcome):
    seed_both(1)
    data, control = DATA[outcome].drop(columns="g"), R.train_control(number=3)
    assert_same_training(R.train("y ~ .", data, method, tr_control=control), r_call(method), data, True)
    with pytest.raises(R.RexactError, match="plain columns"):
        R.var_imp(R.train("y ~ .", DATA[outcome], method, tr_control=control))


@pytest.mark.parametrize(
    ("method", "options", "r_options"),
    [
        (
            "rpart",
            {"tune_length": 30, "parms": {"split": "information"}},
            'tuneLength = 30, parms = list(split = "information")',
        ),
        ("rpart", {"control": R.rpart_control(minsplit=6)}, "control = rpart::rpart.control(minsplit = 6)"),
        ("treebag", {"nbagg": 4}, "nbagg = 4"),
        (
            "treebag",
            {"nbagg": 4, "control": R.rpart_control()},
            "nbagg = 4, control = rpart::rpart.control()",
        ),
        (
            "gbm",
            {
                "bag_fraction": 0.7,
                "tune_grid": {
                    "n_trees": [20, 5, 9],
                    "interaction.depth": [2, 1],
                    "shrinkage": [0.2, 0.1],
                    "n_minobsinnode": [6, 3],
                },
            },
            """bag.fraction = 0.7, tuneGrid = expand.grid(n.trees = c(20, 5, 9), interaction.depth = 2:1,
               shrinkage = c(0.2, 0.1), n.minobsinnode = c(6, 3))""",
        ),
    ],
)
def test_x_and_y_with_factors_and_gaps(method, options, r_options):
    data = TWO.assign(u=TWO.u.mask(TWO.index % 9 == 0))
    seed_both(2, "Rounding")
    control = R.train_control(number=3, save_predictions=True, **ROC)
    fit = R.train(data.drop(columns="y"), data.y, method, tr_control=control, **options)
    call = r_call(method, R_ROC + ", savePredictions = TRUE", ", " + r_options, "d[-1], d$y")
    # The gaps reach R as NaN, which gbm does not take for missing.
    assert_same_training(fit, f"{{ d$u[is.nan(d$u)] <- NA; {call} }}", data)


@pytest.mark.parametrize(
    ("method", "control", "r_control"),
    [
        ("rpart", {"sampling": "down"}, 'sampling = "down"'),
        ("knn", {"sampling": "up"}, 'sampling = "up"'),
        ("gbm", {"selection_function": "oneSE"}, 'selectionFunction = "oneSE"'),
        ("knn", {"selection_function": "tolerance"}, 'selectionFunction = "tolerance"'),
        ("knn", {"seeds": [[1, 2, 3, 4]] * 3 + [9]}, "seeds = list(1:4, 1:4, 1:4, 9)"),
        ("rpart", {"search": "random"}, 'search = "random"'),
        ("lda", {"method": "LOOCV", **ROC}, f'method = "LOOCV", {R_ROC}'),
    ],
)
def test_controls(method, control, r_control):
    seed_both(3)
    data = TWO[:40] if method == "lda" else TWO
    fit = R.train("y ~ .", data, method, tr_control=R.train_control(number=3, **control))
    assert_same_training(fit, r_call(method, r_control), data)


@pytest.mark.parametrize(
    ("method", "steps"),
    [("knn", ["scale", "center"]), ("knn", ["range"]), ("glm", ["pca"]), ("rpart", ["nzv", "scale"])],
)
def test_pre_processing_follows_sampling(method, steps):
    seed_both(4)
    fit = R.train(
        "y ~ .", TWO, method, pre_process=steps, tr_control=R.train_control(number=3, sampling="up")
    )
    assert_same_training(fit, r_call(method, 'sampling = "up"', f", preProcess = c({str(steps)[1:-1]})"), TWO)


@pytest.mark.parametrize(
    ("method", "outcome", "options", "r_options"),
    [
        ("rf", "two", {"ntree": 9}, "ntree = 9"),
        ("rf", "two", {"ntree": 9, "importance": True}, "ntree = 9, importance = TRUE"),
        ("rf", "three", {"ntree": 9, "importance": True}, "ntree = 9, importance = TRUE"),
        ("rf", "numbers", {"ntree": 9, "importance": True}, "ntree = 9, importance = TRUE"),
        (
            "C5.0",
            "two",
            {"tune_grid": {"model": "tree", "winnow": False, "trials": [1, 4]}},
            'tuneGrid = expand.grid(model = "tree", winnow = FALSE, trials = c(1, 4))',
        ),
    ],
)
def test_roc_and_importance_of_forests_and_c50(method, outcome, options, r_options):
    seed_both(5)
    scoring, r_scoring = (ROC, R_ROC) if outcome == "two" else ({}, "")
    fit = R.train("y ~ .", DATA[outcome], method, tr_control=R.train_control(number=3, **scoring), **options)
    assert_same_training(fit, r_call(method, r_scoring, ", " + r_options), DATA[outcome], importance=True)


def test_summaries_and_plots():
    from matplotlib.figure import Figure

    R.set_seed(1)
    fit = R.train("y ~ .", TWO, "gbm", tr_control=R.train_control("cv", 3, **ROC))
    assert "Resampling: Cross-Validated (3 fold)" in fit.summary()
    assert f"n.trees = {fit.best_tune['n.trees']}." in fit.summary()
    lines = fit.plot(ax=Figure().subplots()).lines
    assert [list(line.get_xdata()) for line in lines] == [[50, 100, 150]] * 3
    assert list(lines[0].get_ydata()) == list(fit.results.ROC[::3])
    importance = R.var_imp(fit)
    assert importance.plot(ax=Figure().subplots()).get_yticklabels()[-1].get_text() == "u"
    assert repr(importance).splitlines()[3].split() == ["u", "100.000"]
