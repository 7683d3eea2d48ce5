"""C5.0's trees and boosting, as R's C50 package computes them.

Numbers are held as doubles, and `single` rounds one wherever C5.0 stores it in single precision. Row
weights are singles of at least 0.001, so their double totals are exact in any order, and so are differences
of totals. No step recurses: a tree may be as deep as its rows are many.
"""
