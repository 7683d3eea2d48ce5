"""Classifiers that model each class: discriminant analysis and naive Bayes."""
