"""What rexact raises and warns of, and the checks of options that every model shares."""

import sys
import traceback
import warnings
from collections.abc import Collection, Mapping


class RexactError(ValueError):
    """The data or an argument cannot be used."""


class NotPortedError(RexactError):
    """R has this feature and rexact does not."""


class RexactWarning(UserWarning):
    """The result is R's, but may not be what was meant. R itself gives most of these warnings."""


def warn(message: str) -> None:
    """Warn at the user's own line, however deep in rexact the cause was found."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe()))
    depth = next((i for i, module in enumerate(modules) if not module.startswith("rexact.")), 0)
    warnings.warn(message, RexactWarning, stacklevel=depth + 1)


def check_choice(name: str, value: object, allowed: Collection[object]) -> None:
    if value not in allowed:
        raise RexactError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}.")


def refuse_options(function: str, options: Mapping[str, object]) -> None:
    """Ignoring an option would give numbers that look like R's and are not."""
    if options:
        raise NotPortedError(f"{function}() does not support {', '.join(options)}.")
