"""libsvm's solver and predictions, with the arithmetic that e1071 runs, sixteen values at a time."""
