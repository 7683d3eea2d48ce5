"""numba code on plain arrays: shared steps in this folder, each model's in a folder of its own.

A kernel may use code from its own folder and from this one, and nothing else of rexact. The disk cache
watches exactly those files.
"""
