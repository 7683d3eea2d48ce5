"""e1071's support vector machines."""

from rexact.models.svm.batch import bagged_predictions
from rexact.models.svm.fitting import svm
from rexact.models.svm.model import SupportVectorMachine

__all__ = ["SupportVectorMachine", "bagged_predictions", "svm"]
