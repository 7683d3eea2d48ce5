# AdaBoost over a radial SVM with the post's faulty update of the weights: 10 rounds on 2,000 rows.
source("r_scripts/hastie_problem.R")
source("r_scripts/weighted_svm.R")
source("r_scripts/boosting.R")

set.seed(1)
problem <- hastie_problem(rows = 2000, train_size = 1600)

# Two faults: the rows that were missed lose weight, and nothing brings the sum back to 1.
published_update <- function(weights, missed, error, vote) weights * ifelse(missed, exp(-vote), exp(vote))

history <- boost(problem, svm_learner(problem, gamma = 0.1), rounds = 10, update = published_update)
weight_sums <- history$weight_sum
weighted_errors <- history$weighted_error
votes <- history$vote
train_errors <- history$train_error
test_errors <- history$test_error
base_test_error <- test_errors[1]

# These agree only if both sides have made exactly the same draws.
next_uniforms <- runif(5)

cat(sprintf("Test error: %.4f for one SVM, %.4f after 10 rounds\n", base_test_error, test_errors[10]))
cat(sprintf("The weights then sum to %.3g\n", weight_sums[10]))
