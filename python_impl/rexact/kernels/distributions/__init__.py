"""R's random variates, each by the published algorithm that R uses. The letters are those of the papers.

A sampler gives NaN for invalid parameters. Its `setup` record holds what it derived from the last ones.
Constants are truncated, and operations ordered, as in R: a last bit can decide a rejection.
"""
