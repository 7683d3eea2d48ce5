# Example 10.2 of The Elements of Statistical Learning, for the AdaBoost scripts.

# Ten standard normals a row. The class says whether their squares sum to more than 9.34,
# the median of that sum. `train_size` rows, drawn at random, are for training.
hastie_problem <- function(rows, train_size) {
  x <- matrix(rnorm(rows * 10), nrow = rows, byrow = TRUE)
  y <- ifelse(rowSums(x^2) > 9.34, 1, -1)
  train <- sample(rows, size = train_size)
  list(x_train = x[train, ], y_train = y[train], x_test = x[-train, ], y_test = y[-train])
}
