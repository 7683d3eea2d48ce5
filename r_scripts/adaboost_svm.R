# AdaBoost over a radial SVM, by the textbook's rule: 400 rounds on 2,000 rows.
source("r_scripts/hastie_problem.R")
source("r_scripts/weighted_svm.R")
source("r_scripts/boosting.R")

set.seed(1)
problem <- hastie_problem(rows = 2000, train_size = 1600)

history <- boost(problem, svm_learner(problem, gamma = 0.1), rounds = 400)
weighted_errors <- history$weighted_error
votes <- history$vote
train_errors <- history$train_error
test_errors <- history$test_error
base_test_error <- test_errors[1]

# These agree only if both sides have made exactly the same draws.
next_uniforms <- runif(5)

cat(sprintf("Test error: %.4f for one SVM, %.4f after 400 rounds\n", base_test_error, test_errors[400]))
