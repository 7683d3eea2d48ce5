"""R's `lm` and `glm`."""

from rexact.models.linear.glm import GeneralisedLinearModel, glm
from rexact.models.linear.lm import LinearModel, bagged_predictions, lm

__all__ = ["GeneralisedLinearModel", "LinearModel", "bagged_predictions", "glm", "lm"]
