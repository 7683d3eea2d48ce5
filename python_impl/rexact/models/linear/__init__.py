"""R's `lm` and `glm`."""

from rexact.models.linear.glm import glm
from rexact.models.linear.glm_fit import GeneralisedLinearModel
from rexact.models.linear.lm import bagged_predictions, lm
from rexact.models.linear.lm_fit import LinearModel

__all__ = ["GeneralisedLinearModel", "LinearModel", "bagged_predictions", "glm", "lm"]
