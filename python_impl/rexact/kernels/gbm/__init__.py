"""Friedman's stochastic gradient boosting, as R's gbm does it."""
