"""Finds R's results in a trace, and a partner for each in the port's. All of it is pure."""
