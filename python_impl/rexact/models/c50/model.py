"""Fitting C5.0 to a user's data, and predicting from the fit."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from rexact.errors import NotPortedError, RexactError, check_choice, refuse_options
from rexact.formula import Design, Frame, Variable, check_subset_has_formula, frame_of, given_pair
from rexact.formula.tables import Table
from rexact.formula.terms import terms_of
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.c50.layout import NONE
from rexact.models.c50.boosting import boost
from rexact.models.c50.control import C50Control, c50_control, changed_options
from rexact.models.c50.inputs import Encoding, encoding_of, training_data
from rexact.models.c50.saved import SavedModel, saved_model
from rexact.stream import Rng
from rexact.vectors import count_of

MAX_TRIALS = 100
_FIT_DEFAULTS = {"rules": False, "weights": None, "costs": None}


@dataclass(frozen=True, repr=False, eq=False)
class C50Model:
    design: Design
    size: Ints
    """The leaves of each tree. As in R, empty ones count only if a single trial was asked for."""
    _encoding: Encoding
    _saved: SavedModel

    def __repr__(self) -> str:
        trees = "1 tree" if self.trials == 1 else f"{self.trials} trees"
        return f"<c50 {self.design.formula or 'y ~ x'}: {trees}, {self.size.sum()} leaves>"

    @property
    def trials(self) -> int:
        """The trees that were kept: R's `fit$trials["Actual"]`."""
        return len(self.size)

    @property
    def levels(self) -> tuple[str, ...]:
        return self.design.response.levels

    def predict(self, newdata: Any, type: str = "class", trials: int | None = None, **unported: Any) -> Any:
        """Each row's class or, for "prob", its probability of each level, by the first `trials` trees."""
        refuse_options("predict", unported)
        check_choice("type", type, ("class", "prob"))
        wanted = self.trials if trials is None else count_of("trials", trials, 1)
        if wanted > self.trials:
            warnings.warn(f"The model has only {self.trials} trials, not {wanted}.", stacklevel=2)
        labels, probabilities = self.classify(self.design.frame(newdata, missing="pass"), wanted)
        return probabilities if type == "prob" else self.design.response.decode(labels)

    def classify(self, frame: Frame, trials: int) -> tuple[Ints, Doubles]:
        """Positions in `levels`, and probabilities."""
        return self._saved.classify(self._encoding.matrix(frame), min(trials, self.trials))


def c50(
    formula: Any = None,
    data: Any = None,
    trials: int = 1,
    *,
    x: Any = None,
    y: Any = None,
    subset: Any = None,
    control: C50Control | None = None,
    rng: Rng | None = None,
    **options: Any,
) -> C50Model:
    """R's `C5.0`, on a formula and data or on x and y. Further options are those of `c50_control`."""
    x, y = given_pair("c50", formula, data, x, y)
    if isinstance(subset, bool):  # in C5.0Control, the same name switches the grouping of levels
        options["subset"], subset = subset, None
    check_subset_has_formula("c50", x, subset)
    frame = frame_of(x, y, missing="pass", subset=subset)
    if isinstance(x, str):
        _check_terms(x, y)
    return fit_frame(frame, trials, control, rng, **options)


def fit_frame(
    frame: Frame, trials: int = 1, control: C50Control | None = None, rng: Rng | None = None, **options: Any
) -> C50Model:
    if count_of("trials", trials, 1) > MAX_TRIALS:
        raise RexactError(f"trials must be at most {MAX_TRIALS}, not {trials}.")
    _check_classes(frame.response)
    encoding = encoding_of(frame)
    data = training_data(frame, encoding.matrix(frame))
    trees, sizes = zip(*boost(data, int(trials), _control(control, options, rng)), strict=True)
    if trials == 1:
        sizes = (np.count_nonzero(trees[0].nodes["column"] == NONE),)
    return C50Model(frame.design, np.array(sizes), encoding, saved_model(trees, data))


def _check_terms(formula: str, data: Any) -> None:
    terms = terms_of(formula, Table(data).names)
    if terms.unused or any(len(term) > 1 for term in terms.terms):
        raise NotPortedError(
            "c50() does not support interactions or removed terms. R's C5.0 ignores both, and uses every "
            "variable that the formula mentions: list the predictors, or drop the column."
        )


def _check_classes(response: Variable) -> None:
    if response.is_numeric:
        raise RexactError(f"c50() needs classes, and {response.name} is numeric. Make it a category.")
    if np.isnan(response.values).any():
        raise NotPortedError(f"c50() does not support missing values, and {response.name} has some.")
    if len(response.levels) < 2:
        raise RexactError(f"c50() needs at least two classes, and {response.name} has one.")


def _control(control: C50Control | None, options: dict[str, Any], rng: Rng | None) -> C50Control:
    options = changed_options(options, _FIT_DEFAULTS)
    if control is None:
        return c50_control(rng=rng, **options)
    if not isinstance(control, C50Control):
        raise RexactError(f"control must come from c50_control(), not be a {type(control).__name__}.")
    if options:
        raise RexactError(f"With control=, c50() takes no further options: {', '.join(options)}.")
    return control
