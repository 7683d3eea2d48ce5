# Discrete AdaBoost, for the AdaBoost scripts.

# Algorithm 8.1 of Li Hang's Statistical Learning Methods. Dividing by 2e or 2(1 - e) is the same as
# multiplying by exp(vote) or exp(-vote) and normalising, and it cannot overflow.
textbook_update <- function(weights, missed, error, vote) {
  weights <- weights / ifelse(missed, 2 * error, 2 * (1 - error))
  weights / sum(weights)
}

# A row for each round. `learner` maps weights to the classes (-1 or 1) of the training and the test rows.
boost <- function(problem, learner, rounds, update = textbook_update) {
  weights <- rep(1 / length(problem$y_train), length(problem$y_train))
  train_score <- test_score <- 0
  error_rate <- function(score, y) mean(ifelse(score > 0, 1, -1) != y)
  history <- vector("list", rounds)
  for (round in seq_len(rounds)) {
    classes <- learner(weights)
    missed <- classes$train != problem$y_train
    error <- sum(weights[missed])
    stopifnot(error > 0, error < 0.5)
    vote <- 0.5 * log((1 - error) / error)
    weights <- update(weights, missed, error, vote)
    train_score <- train_score + vote * classes$train
    test_score <- test_score + vote * classes$test
    history[[round]] <- c(
      weighted_error = error,
      vote = vote,
      weight_sum = sum(weights),
      train_error = error_rate(train_score, problem$y_train),
      test_error = error_rate(test_score, problem$y_test)
    )
  }
  as.data.frame(do.call(rbind, history))
}
