"""AdaBoost over scikit-learn's SVC with the post's faulty update of the weights: 10 rounds on 2,000 rows."""

import math

import numpy as np
from hastie_problem import hastie_problem
from sklearn.svm import SVC

import rexact as R

R.set_seed(1)
x_train, y_train, x_test, y_test = hastie_problem(rows=2000, train_size=1600)

# The solver's answer depends on its path, and the R twin's solver does not shrink.
learner = SVC(gamma=0.1, shrinking=False)
weights = np.full(len(y_train), 1 / len(y_train))
train_score, test_score = np.zeros(len(y_train)), np.zeros(len(y_test))
history = []
for _ in range(10):
    learner.fit(x_train, y_train, sample_weight=weights * len(weights))
    train_classes, test_classes = learner.predict(x_train), learner.predict(x_test)
    missed = train_classes != y_train
    error = R.sum(weights[missed])
    vote = 0.5 * math.log((1 - error) / error)
    # Two faults: the rows that were missed lose weight, and nothing brings the sum back to 1.
    weights = weights * np.where(missed, math.exp(-vote), math.exp(vote))
    train_score += vote * train_classes
    test_score += vote * test_classes
    train_error = np.mean(np.where(train_score > 0, 1, -1) != y_train)
    test_error = np.mean(np.where(test_score > 0, 1, -1) != y_test)
    history.append((error, vote, R.sum(weights), train_error, test_error))

weighted_errors, votes, weight_sums, train_errors, test_errors = np.array(history).T
base_test_error = test_errors[0]

# These agree only if both sides have made exactly the same draws.
next_uniforms = R.runif(5)

print(f"Test error: {base_test_error:.4f} for one SVM, {test_errors[-1]:.4f} after 10 rounds")
print(f"The weights then sum to {weight_sums[-1]:.3g}")
