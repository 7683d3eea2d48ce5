"""The code that runs inside a script's own process."""
