"""Decides whether two values agree. Pure functions, with no hints and no output."""
