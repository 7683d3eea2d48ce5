"""Tunes a forest's mtry on the German credit data, by five repeats of five-fold cross-validation."""

from credit_data import credit

import rexact as R

control = R.train_control(method="repeatedcv", number=5, repeats=5, return_resamp="all")
grid = {"mtry": [2, 4, 8, 16]}
R.set_seed(300)
tuned = R.train("Good.Loan ~ .", credit, method="rf", metric="Kappa", tr_control=control, tune_grid=grid)

folds = {name: rows + 1 for name, rows in tuned.control.index.items()}
resample_scores = tuned.resample
results = tuned.results
mtry = results["mtry"]
kappa = results["Kappa"]
best_mtry = tuned.best_tune["mtry"]
oob_votes = tuned.final_model.votes
probabilities = tuned.predict(credit, type="prob")

next_uniforms = R.runif(5)
print(f"best mtry {best_mtry}, Kappa {kappa.max():.4f}")
