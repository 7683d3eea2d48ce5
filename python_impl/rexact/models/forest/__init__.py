"""R's randomForest."""

from rexact.models.forest.fitting import random_forest

__all__ = ["random_forest"]
