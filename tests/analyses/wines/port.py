import matplotlib.pyplot as plt
import pandas as pd
from scipy.cluster.hierarchy import cut_tree, dendrogram, linkage
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

wines = pd.read_csv("wines.csv")
print(wines.mean())
Z = (wines - wines.mean()) / wines.std()

pca = PCA().fit(Z)
print("Explained:", pca.explained_variance_ratio_.round(3))
loadings = pd.DataFrame(pca.components_[:2].T, index=wines.columns, columns=["PC1", "PC2"])
print(loadings)

links = linkage(Z, method="ward")
dendrogram(links)
groups = cut_tree(links, n_clusters=3).ravel() + 1
print(pd.Series(groups).value_counts().sort_index())

km = KMeans(n_clusters=3, n_init=25, random_state=42).fit(Z)
print(km.cluster_centers_)
wss = [KMeans(k, n_init=25, random_state=0).fit(Z).inertia_ for k in range(1, 4)]
plt.plot(range(1, 4), wss, "o-")
