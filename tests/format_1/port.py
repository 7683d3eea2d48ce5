import numpy as np
import pandas as pd

x = np.array([1, 2, 3, 6])
d = pd.DataFrame({"x": x, "g": ["b", "a", "b", None], "day": pd.date_range("2020-01-01", periods=4)})
slope = np.polyfit(range(4), x, 1)[0]
spread = 0
spread = x.std(ddof=1)
print(x.mean() + spread)
