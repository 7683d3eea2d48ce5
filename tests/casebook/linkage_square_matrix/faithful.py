import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

pos = np.array([0, 1.1, 3.5, 7.2, 12.9, 14.6])
d = np.abs(pos[:, None] - pos)
heights = linkage(squareform(d), method="average")[:, 2]
