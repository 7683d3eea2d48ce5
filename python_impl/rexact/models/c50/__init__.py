"""R's `C50::C5.0`: classification trees, boosted or not."""

from rexact.models.c50.control import c50_control
from rexact.models.c50.fitting import c50
from rexact.models.c50.model import C50Model

__all__ = ["C50Model", "c50", "c50_control"]
