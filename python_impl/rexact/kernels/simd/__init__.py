"""Several numbers as one value, on LLVM's portable vectors.

LLVM vectorises no loop that carries a running sum, searches for the position of a maximum or makes a rare
library call. These types say it outright, and LLVM maps them to whatever registers the processor has. Each
lane rounds exactly as a scalar would, so results do not depend on the processor.

A value starts in `eight` or `sixteen`, which fix its width. `operations` and the operators take any width.
"""
