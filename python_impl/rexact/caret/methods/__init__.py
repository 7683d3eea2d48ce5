"""The models that `train` tunes, by caret's names. Each imports its model only when it is used."""

from rexact.caret.methods.base import Candidate, Method
from rexact.caret.methods.classical import GeneralisedLinear, Lda, Linear, Neighbours
from rexact.caret.methods.ensembles import C50, Boosting, RandomForest
from rexact.caret.methods.trees import BaggedTrees, SingleTree

METHODS: dict[str, Method] = {
    "rf": RandomForest(),
    "C5.0": C50(),
    "gbm": Boosting(),
    "rpart": SingleTree(),
    "treebag": BaggedTrees(),
    "lm": Linear(),
    "glm": GeneralisedLinear(),
    "knn": Neighbours(),
    "lda": Lda(),
}

__all__ = ["METHODS", "Candidate", "Method"]
