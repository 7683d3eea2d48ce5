"""R's traces on disk, so that a port can be judged where there is no R."""
