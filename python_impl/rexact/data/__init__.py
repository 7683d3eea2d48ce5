"""Data as R makes them: factors, and the frames of `read.csv`."""
