"""A random forest on the German credit data, judged by the rows that each tree left out."""

from credit_data import credit

import rexact as R

R.set_seed(300)
forest = R.random_forest("Good.Loan ~ .", credit)

oob_votes = forest.votes
oob_classes = forest.predicted
oob_errors = forest.err_rate[:, 0]
confusion = forest.confusion
oob_error = forest.oob_error
gini_importance = forest.importance()
probabilities = forest.predict(credit, type="prob")

next_uniforms = R.runif(5)
print(f"out-of-bag error {oob_error:.1%}")
