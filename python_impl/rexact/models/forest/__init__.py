"""R's randomForest."""

from rexact.models.forest.fits import Forest
from rexact.models.forest.fitting import random_forest

__all__ = ["Forest", "random_forest"]
