"""Compiled parts of AdaBoost."""
