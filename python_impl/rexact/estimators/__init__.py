"""rexact's models as scikit-learn estimators. Their parameters have R's names and R's defaults."""

from rexact.estimators.adaboost import AdaBoostClassifier
from rexact.estimators.c50 import C50Classifier
from rexact.estimators.forest import RandomForestClassifier, RandomForestRegressor
from rexact.estimators.svm import SVC, SVR
from rexact.estimators.trees import GBMClassifier, GBMRegressor, RPartClassifier, RPartRegressor

__all__ = [
    "SVC",
    "SVR",
    "AdaBoostClassifier",
    "C50Classifier",
    "GBMClassifier",
    "GBMRegressor",
    "RPartClassifier",
    "RPartRegressor",
    "RandomForestClassifier",
    "RandomForestRegressor",
]
