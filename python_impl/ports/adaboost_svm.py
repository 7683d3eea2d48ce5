"""AdaBoost over a radial SVM, by the textbook's rule: 400 rounds on 2,000 rows."""

from hastie_problem import hastie_problem

import rexact as R

R.set_seed(1)
problem = hastie_problem(rows=2000, train_size=1600)

fit = R.adaboost(
    problem.x_train, problem.y_train, rounds=400, learner="svm", gamma=0.1, scale=False, shrinking=False
)
weighted_errors = fit.weighted_errors
votes = fit.votes
train_errors = fit.train_errors
test_errors = fit.error_rates(problem.x_test, problem.y_test)
base_test_error = test_errors[0]

# These agree only if both sides have made exactly the same draws.
next_uniforms = R.runif(5)

print(f"Test error: {base_test_error:.4f} for one SVM, {test_errors[-1]:.4f} after 400 rounds")
