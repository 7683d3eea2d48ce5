"""Thin R-shaped functions over the kernels: arguments in, a fitted model out."""
