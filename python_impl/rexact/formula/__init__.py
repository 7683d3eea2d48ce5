"""Formulas, factors and model matrices, written once for every model.

syntax (text to a tree) -> terms (the tree to terms) -> evaluation (expressions to variables)
-> reading (variables to the frame of the rows that are used) -> matrices (frames to numbers).
"""

from rexact.formula.frames import Design, Frame
from rexact.formula.reading import check_subset_has_formula, frame_of, given_pair, model_frame, xy_frame
from rexact.formula.variables import Variable, variable_of

__all__ = [
    "Design",
    "Frame",
    "Variable",
    "check_subset_has_formula",
    "frame_of",
    "given_pair",
    "model_frame",
    "variable_of",
    "xy_frame",
]
