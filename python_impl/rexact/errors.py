"""What rexact raises, and the checks of options that every model shares."""

from collections.abc import Collection, Mapping


class RexactError(ValueError):
    """The data or an argument cannot be used."""


class NotPortedError(RexactError):
    """R has this feature and rexact does not."""


def check_choice(name: str, value: object, allowed: Collection[object]) -> None:
    if value not in allowed:
        raise RexactError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}.")


def refuse_options(function: str, options: Mapping[str, object]) -> None:
    """Ignoring an option would give numbers that look like R's and are not."""
    if options:
        raise NotPortedError(f"{function}() does not support {', '.join(options)}.")
