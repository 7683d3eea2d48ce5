import numpy as np
from scipy.cluster.hierarchy import linkage

pos = np.array([0, 1.1, 3.5, 7.2, 12.9, 14.6])
d = np.abs(pos[:, None] - pos)
heights = linkage(d, method="average")[:, 2]
