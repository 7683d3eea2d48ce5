"""The errors that users read."""


class ParityError(Exception):
    """Parity could not be judged. The message names the cause and, where there is one, the remedy."""


class ConfigError(ParityError):
    """A mistake in rparity.toml or on the command line."""


class RecordingError(ParityError):
    """A recording is missing, stale, damaged or too new."""
