"""The three algorithms of R's `kmeans`."""
