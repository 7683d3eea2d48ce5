# AdaBoost over stumps, at the size of The Elements of Statistical Learning: 2,000 training and 10,000 test rows.
library(rpart)
source("r_scripts/hastie_problem.R")
source("r_scripts/boosting.R")

set.seed(1)
problem <- hastie_problem(rows = 12000, train_size = 2000)

training <- data.frame(problem$x_train, y = factor(problem$y_train))
testing <- data.frame(problem$x_test)
one_split <- rpart.control(maxdepth = 1, minsplit = 2, cp = -1, xval = 0, maxcompete = 0, maxsurrogate = 0)

stump_learner <- function(row_weights) {
  stump <- rpart(y ~ ., data = training, weights = row_weights, control = one_split)
  classify <- function(rows) c(-1, 1)[predict(stump, newdata = rows, type = "class")]
  list(train = classify(training), test = classify(testing))
}

history <- boost(problem, stump_learner, rounds = 400)
weighted_errors <- history$weighted_error
votes <- history$vote
train_errors <- history$train_error
test_errors <- history$test_error
base_test_error <- test_errors[1]

# These agree only if both sides have made exactly the same draws.
next_uniforms <- runif(5)

cat(sprintf("Test error: %.4f for one stump, %.4f after 400 rounds\n", base_test_error, test_errors[400]))
