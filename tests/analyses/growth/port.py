import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from scipy.optimize import curve_fit

dat = pd.read_csv("growth.csv")


def michaelis(conc, Vm, K):
    return Vm * conc / (K + conc)


popt, pcov = curve_fit(michaelis, dat.conc, dat.rate, p0=[200, 0.1])
perr = np.sqrt(np.diag(pcov))
for name, est, se in zip(["Vm", "K"], popt, perr, strict=True):
    print(f"{name} = {est:.4g} +/- {se:.2g}")

m1 = smf.ols("rate ~ np.log(conc)", dat).fit()
m2 = smf.ols("rate ~ np.log(conc) + I(np.log(conc)**2) + batch", dat).fit()
print(sm.stats.anova_lm(m1, m2))
print(m2.conf_int())
print(m2.get_robustcov_results("HC1").summary())
w, p = stats.shapiro(m2.resid)
print("Shapiro-Wilk:", w, p)

a, b = (dat.rate[dat.batch == k] for k in "AB")
print(stats.mannwhitneyu(a, b, method="asymptotic"))

pois = smf.glm("colonies ~ conc + batch", dat, family=sm.families.Poisson(), offset=np.log(dat.hours)).fit()
print(pois.summary())
print("AIC:", pois.aic)
