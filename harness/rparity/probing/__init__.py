"""Finds the calls on which a ported function differs from R's, by mutating example calls."""
