"""R's rpart: classification and regression trees, with surrogate splits and cost-complexity pruning."""

from rexact.models.rpart.control import Control, rpart_control
from rexact.models.rpart.fitting import fit_tree, rpart
from rexact.models.rpart.model import RPart
from rexact.models.rpart.training import TrainingSet

__all__ = ["Control", "RPart", "TrainingSet", "fit_tree", "rpart", "rpart_control"]
