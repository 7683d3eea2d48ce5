"""A linear support vector classifier and its cost by cross-validation: the lab of "An Introduction to
Statistical Learning", chapter 9."""

import numpy as np
import pandas as pd

import rexact as R

R.set_seed(1)
pts = R.rnorm(40).reshape((20, 2), order="F")
side = np.repeat([-1, 1], 10)
pts[side == 1] += 1
d = pd.DataFrame({"x.1": pts[:, 0], "x.2": pts[:, 1], "y": pd.Categorical(side)})

fit = R.svm("y ~ .", d, kernel="linear", cost=10, scale=False)
sv_index = fit.index + 1
sv_per_class = fit.n_sv
sv_coefs = fit.coefs

R.set_seed(1)
costs = [0.001, 0.01, 0.1, 1, 5, 10, 100]
search = R.tune(R.svm, "y ~ .", d, kernel="linear", ranges={"cost": costs})
cv_error = search.performances["error"].to_numpy()
cv_sd = search.performances["dispersion"].to_numpy()
best_cost = search.best_parameters["cost"]
best_sv_count = search.best_model.tot_n_sv

next_uniforms = R.runif(5)
print(f"best cost {best_cost:g}, error {cv_error.min():g}, {best_sv_count} support vectors")
