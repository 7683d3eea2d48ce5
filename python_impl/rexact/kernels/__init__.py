"""numba code on plain arrays: shared steps in this folder, each model's in a folder of its own.

Any kernel may call any other. A module here imports nothing else of rexact, and imports only at its top
and by full names: those are the imports that the cache of compiled kernels follows.
"""
