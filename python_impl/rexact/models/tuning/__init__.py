"""e1071's `tune`: a grid search over the options of `svm`."""

from rexact.models.tuning.control import tune_control
from rexact.models.tuning.interface import tune, tune_svm
from rexact.models.tuning.result import Tuning

__all__ = ["Tuning", "tune", "tune_control", "tune_svm"]
