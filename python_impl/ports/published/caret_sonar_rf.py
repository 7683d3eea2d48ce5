"""A tutorial's baseline forest on the Sonar data: mtry is the square root of the 60 predictors, unrounded."""

import math

import pandas as pd

import rexact as R

sonar = pd.read_csv("data/sonar.csv")

control = R.train_control(method="repeatedcv", number=10, repeats=3)
grid = {"mtry": math.sqrt(60)}
R.set_seed(123)
fit = R.train("Class ~ .", sonar, method="rf", metric="Accuracy", tune_grid=grid, tr_control=control)

fold_sizes = [len(rows) for rows in fit.control.index.values()][:6]
resample_scores = fit.resample
accuracy = fit.results["Accuracy"].item()
kappa = fit.results["Kappa"].item()

next_uniforms = R.runif(5)
print(f"accuracy {accuracy:.7f}, Kappa {kappa:.7f}")
