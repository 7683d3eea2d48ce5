import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.multicomp import pairwise_tukeyhsd

df = pd.read_csv("survey.csv")
df.info()
print(df.describe())

df["band"] = pd.cut(df.age, [17, 35, 55, 80])
print(df.band.value_counts())
print(df.region.value_counts())

ct = pd.crosstab(df.band, df.voted)
print(ct)
print(pd.crosstab(df.band, df.voted, normalize="index").round(2))
chi2, p, dof, expected = stats.chi2_contingency(ct)
print(f"chi2 = {chi2:.3f}, df = {dof}, p = {p:.4f}")

print(df.groupby("region").income.median())
print(df.groupby(["region", "voted"]).income.mean())
print(df.income.quantile([0.1, 0.5, 0.9]))
print(df[["age", "income"]].corr())
r, p = stats.pearsonr(df.age, np.log(df.income))
print("r =", round(r, 3), "p =", p)

print(stats.f_oneway(*[np.log(g.income) for _, g in df.groupby("region")]))
print(pairwise_tukeyhsd(np.log(df.income), df.region))
