import warnings

import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_array_equal

import rexact as R
from forest_cases import problem
from oracle import r, seed_both

NUMBERS = problem(1, 60, ["continuous", "rounded", "few_levels"])
CLASSES = problem(1, 60, ["continuous", "rounded", "few_levels"], [17, 19, 24])


@pytest.mark.parametrize("data", [NUMBERS, CLASSES], ids=["regression", "classes"])
def test_the_summary_is_what_r_prints_after_the_call(data):
    seed_both(1)
    printed = r("capture.output(randomForest::randomForest(y ~ ., data, ntree = 20))", data=data)
    assert repr(R.random_forest("y ~ .", data, ntree=20).summary()) == "\n".join(printed[3:])


def test_the_plot_has_a_line_for_each_error_rate():
    fit = R.random_forest("y ~ .", CLASSES, ntree=20)
    ax = fit.plot(Figure().subplots())
    assert_array_equal([line.get_ydata() for line in ax.lines], fit.err_rate.T)
    assert [text.get_text() for text in ax.get_legend().texts] == [
        "OOB",
        *(f"class {c}" for c in fit.classes),
    ]


@pytest.mark.parametrize(("importance", "measure"), [(False, "IncNodePurity"), (True, "%IncMSE")])
def test_the_most_important_predictor_is_uppermost(importance, measure):
    fit = R.random_forest("y ~ .", NUMBERS, ntree=20, importance=importance)
    ax, top = fit.var_imp_plot(2, ax=Figure().subplots()), fit.importance()[measure].sort_values()[-2:]
    assert [label.get_text() for label in ax.get_yticklabels()] == list(top.index)
    assert (ax.get_xlabel(), list(ax.lines[0].get_xdata())) == (measure, list(top))


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (5, {}),
        (6, {}),
        *((60, {"mtry": mtry}) for mtry in (0, 0.6, 1, 3, 3.2, 9)),
        *((60, {"maxnodes": most}) for most in (61, 62)),
    ],
)
def test_it_warns_when_r_does_and_at_the_users_line(values, options):
    data = NUMBERS.assign(y=[float(row % values) for row in range(60)])
    arguments = "".join(f", {name} = {value}" for name, value in options.items())
    call = f"randomForest::randomForest(y ~ ., data, ntree = 2{arguments})"
    said = r(f"tryCatch({{{call}; character()}}, warning = conditionMessage)", data=data)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        R.random_forest("y ~ .", data, ntree=2, **options)
    assert [(str(each.message)[:25], each.filename) for each in caught] == [
        (text[:25], __file__) for text in said
    ]


def test_ordered_levels_that_r_would_mistake_are_warned_of():
    data = problem(1, 60, ["ordered", "rounded"])
    new = data[data["ordered0"].cat.codes > 0]
    with pytest.warns(R.RexactWarning, match="pairs them by position"):
        R.random_forest("y ~ .", data, ntree=2).predict(
            new.assign(ordered0=new["ordered0"].cat.remove_unused_categories())
        )


def test_a_long_fit_shows_its_trees_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr("rexact.progress._QUIET_SECONDS", 0)
    monkeypatch.setattr("rexact.progress.on_terminal", lambda: True)
    R.random_forest("y ~ .", NUMBERS, ntree=7, keep_inbag=True)
    assert "1/7" in capsys.readouterr().err
