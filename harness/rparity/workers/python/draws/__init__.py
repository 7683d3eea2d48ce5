"""Gives a port the numbers that R drew, in place of those of numpy, scipy, pandas and `random`."""
