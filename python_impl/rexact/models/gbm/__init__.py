"""R's gbm: stochastic gradient boosting of regression trees."""

from rexact.models.gbm.boosting import boost_trees
from rexact.models.gbm.fitting import gbm
from rexact.models.gbm.model import Gbm
from rexact.models.gbm.training import Options, TrainingSet

__all__ = ["Gbm", "Options", "TrainingSet", "boost_trees", "gbm"]
