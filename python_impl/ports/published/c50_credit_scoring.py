"""Who repays a loan, by housing and years in the job: a C5.0 tree, three boosted ones, and one with costs."""

import numpy as np

import rexact as R
from rexact.models.c50 import C50Model

loans = R.read_csv("data/credit_scoring.csv", strings_as_factors=True)

R.set_seed(2411)
rows = R.sample(len(loans), 3000)
training = loans.iloc[rows]
testing = loans.drop(index=rows)


def predicted_counts(fit: C50Model) -> list[int]:
    return list(np.bincount(fit.predict(testing).codes))


tree = R.c50("Status ~ Home + Seniority", training)
tree_size = tree.size
train_errors = (tree.predict(training) != training["Status"]).sum()
test_counts = predicted_counts(tree)

boosted = R.c50("Status ~ Home + Seniority", training, trials=3)
p_bad = boosted.predict(testing, type="prob")[:, boosted.levels.index("bad")]
first_p_bad = p_bad[:3]

# To call a bad risk good costs twice the opposite error.
costs = np.array([[0, 1], [2, 0]])
cost_counts = predicted_counts(R.c50("Status ~ Home + Seniority", training, costs=costs))

next_uniforms = R.runif(5)
print(f"{test_counts[0]} of {len(testing)} new loans are called bad, and {cost_counts[0]} with costs")
