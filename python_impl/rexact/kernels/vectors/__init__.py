"""Kernels behind R's functions of vectors: draws, sums, rounding and the C library's mathematics."""
