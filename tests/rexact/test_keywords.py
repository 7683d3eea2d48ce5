import inspect

import numpy as np
import pytest

from rexact.errors import NotPortedError, RexactError
from rexact.keywords import NO_DEFAULT, checked_keywords


@checked_keywords(keep_forest=True, xtest=None, oob_prox=NO_DEFAULT)
def fit(data, ntree=500, *, tr_control=None):
    return data, ntree, tr_control


@pytest.mark.parametrize(
    ("given", "meant"),
    [("ntrees", "ntree"), ("trControl", "tr_control"), ("tr.control", "tr_control"), ("tr", "tr_control")],
)
def test_a_typo_or_rs_spelling_gets_the_right_name(given, meant):
    with pytest.raises(RexactError, match=f"no option {given}. Did you mean {meant}\\?"):
        fit(1, **{given: 3})


def test_an_unported_option_is_accepted_at_rs_default():
    assert fit(1, ntree=2, keep_forest=np.True_, xtest=None, keepForest=True) == (1, 2, None)


@pytest.mark.parametrize(
    "given", [{"keep_forest": False}, {"xtest": np.ones(3)}, {"xtest": 0}, {"oob_prox": None}, {"colour": 1}]
)
def test_any_other_is_refused_by_name(given):
    with pytest.raises(NotPortedError, match=f"fit\\(\\) does not support {next(iter(given))}"):
        fit(1, **given)


def test_a_function_that_hands_options_on_gets_the_strangers_but_not_its_own_respelled():
    @checked_keywords(weights=None)
    def train(tr_control=None, **options):
        return options

    assert train(ntree=3, weights=None) == {"ntree": 3}
    with pytest.raises(RexactError, match="Did you mean tr_control"):
        train(trControl=1)


def test_help_shows_the_real_signature():
    assert list(inspect.signature(fit).parameters) == ["data", "ntree", "tr_control"]
