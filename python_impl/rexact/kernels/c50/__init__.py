"""C5.0's trees and boosting, as R's C50 package computes them.

Numbers are held as doubles, and `single` rounds one wherever C5.0 stores it in single precision. No step
recurses: a tree may be as deep as its rows are many.

With complete data and row weights of at least 0.001, double totals are exact in any order, and so are
differences of totals. `growth`, `pruning` and `raising` rely on that to reuse their sums. Other data go
through the `fractional` modules, which visit the nodes in C5.0's own order and sum afresh at each.
"""
