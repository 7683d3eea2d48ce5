"""The errors that users read."""

import traceback


class ParityError(Exception):
    """Parity could not be judged. The message names the cause and, where there is one, the remedy."""


class ConfigError(ParityError):
    """A mistake in rparity.toml or on the command line."""


class RecordingError(ParityError):
    """A recording is missing, stale, damaged or too new."""


class RError(ParityError):
    """The code given to `run_r` stopped with this message."""


class RWarning(UserWarning):
    """The code given to `run_r` warned with this message."""


def message_of(error: Exception) -> str:
    """Even a bug of ours must end as "could not judge": an uncaught one would exit with 1, "a difference"."""
    if isinstance(error, ParityError | OSError):
        return str(error)
    return "rparity itself failed; please report this.\n" + "".join(traceback.format_exception(error))
