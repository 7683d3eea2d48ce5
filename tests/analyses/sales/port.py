import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from statsmodels.stats.diagnostic import acorr_ljungbox
from statsmodels.tsa.seasonal import seasonal_decompose

sales = pd.read_csv("sales.csv", parse_dates=["month"], index_col="month")
y = sales["units"]
y.plot()
print(y.describe())

print(y.resample("YE").sum())
growth = np.log(y).diff(12).dropna()
print(f"Mean growth: {100 * growth.mean():.2f} %")

result = seasonal_decompose(y, model="additive", period=12)
result.plot()
plt.show()
adjusted = y - result.seasonal
print(adjusted.tail(6))

t = np.arange(1, len(y) + 1)
model = sm.OLS(adjusted, sm.add_constant(t)).fit()
print(model.params)
print(acorr_ljungbox(model.resid, lags=[6]))
print(sm.tsa.acf(model.resid, nlags=6))
print(model.predict(sm.add_constant(np.arange(49, 52))))
