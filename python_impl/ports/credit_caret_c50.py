"""Tunes boosted C5.0's trials on the German credit data, by five repeats of five-fold cross-validation."""

from credit_data import credit

import rexact as R

control = R.train_control(method="repeatedcv", number=5, repeats=5, return_resamp="all")
grid = {"model": "tree", "trials": [10, 20, 30, 40], "winnow": False}
R.set_seed(300)
tuned = R.train("Good.Loan ~ .", credit, method="C5.0", metric="Kappa", tr_control=control, tune_grid=grid)

folds = {name: rows + 1 for name, rows in tuned.control.index.items()}
resample_scores = tuned.resample
results = tuned.results
trials = results["trials"]
kappa = results["Kappa"]
best_trials = tuned.best_tune["trials"]
tree_sizes = tuned.final_model.size
probabilities = tuned.predict(credit, type="prob")

next_uniforms = R.runif(5)
print(f"best trials {best_trials}, Kappa {kappa.max():.4f}")
