"""randomForest's trees, draw for draw.

Rounding decides ties, ties decide how many draws are made, and one extra draw changes every later tree.
So each shortcut here either gives R's very bits, or is used only where a proven margin makes it safe.
"""
