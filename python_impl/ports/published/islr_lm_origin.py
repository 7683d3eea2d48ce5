"""Regression through the origin: an exercise of "An Introduction to Statistical Learning", chapter 3."""

import numpy as np

import rexact as R

R.set_seed(1)
x = R.rnorm(100)
y = 2 * x + R.rnorm(100)
fit = R.lm("y ~ x + 0", {"x": x, "y": y})

slope = fit.coefficient_table.to_numpy()[0, :3]
p_value = fit.coefficient_table.to_numpy()[0, 3]
sigma = fit.sigma
r2 = [fit.r_squared, fit.adj_r_squared]
f = fit.fstatistic.value
resid_q = np.quantile(fit.residuals, [0, 0.25, 0.5, 0.75, 1])

next_uniforms = R.runif(5)
print(f"slope {slope[0]:.4f}, standard error {slope[1]:.4f}, t {slope[2]:.2f}")
