"""Delimited text, read as R reads it."""
