# Ensembles on simulated data: a linear model, a forest and an SVM, bagged and blended.
# One random stream runs through every step, so their order is part of the result.
library(foreach)
library(randomForest)
library(e1071)

set.seed(10)
n <- 1000
y <- 1:n
x1 <- y * runif(n, min = 0, max = 2)
x2 <- (y * runif(n, min = 0, max = 2))^2
x3 <- log(y * runif(n, min = 0, max = 2))
all_data <- data.frame(y, x1, x2, x3)
model <- y ~ x1 + x2 + x3
adj_r2 <- summary(lm(model, data = all_data))$adj.r.squared

set.seed(10)
train_rows <- sample(n, size = floor(n * 3 / 4))
training <- all_data[train_rows, ]
testing <- all_data[-train_rows, ]

rmse <- function(predicted) sqrt(mean((testing$y - predicted)^2))

# The mean prediction of `times` fits, each on a sixth of the rows, kept in training order.
bagged <- function(learner, times) {
  rowMeans(foreach(fit = 1:times, .combine = cbind) %do% {
    rows <- sort(sample(nrow(training), size = floor(nrow(training) / 6)))
    predict(learner(model, data = training[rows, ]), newdata = testing)
  })
}

lm_pred <- predict(lm(model, data = training), newdata = testing)
lm_rmse <- rmse(lm_pred)

bagged_lm_pred <- bagged(lm, 1000)
bagged_lm_rmse <- rmse(bagged_lm_pred)

forest_pred <- predict(randomForest(model, data = training, ntree = 500), newdata = testing)
forest_rmse <- rmse(forest_pred)

# Every blend uses this second pair of fits.
bagged_lm2_pred <- bagged(lm, 1000)
forest2_pred <- predict(randomForest(model, data = training, ntree = 500), newdata = testing)

lm_forest_pred <- (bagged_lm2_pred + forest2_pred) / 2
lm_forest_rmse <- rmse(lm_forest_pred)
lm_9forest_pred <- (bagged_lm2_pred + 9 * forest2_pred) / 10
lm_9forest_rmse <- rmse(lm_9forest_pred)

svm_pred <- predict(svm(model, data = training), newdata = testing)
svm_rmse <- rmse(svm_pred)

bagged_svm_pred <- bagged(svm, 5000)
bagged_svm_rmse <- rmse(bagged_svm_pred)

svm_forest_pred <- (svm_pred + forest2_pred) / 2
svm_forest_rmse <- rmse(svm_forest_pred)
svm3_forest_pred <- (3 * svm_pred + forest2_pred) / 4
svm3_forest_rmse <- rmse(svm3_forest_pred)

# These agree only if both sides have made exactly the same draws.
next_uniforms <- runif(5)

errors <- c(
  "lm" = lm_rmse,
  "bagged lm" = bagged_lm_rmse,
  "forest" = forest_rmse,
  "(bagged lm + forest) / 2" = lm_forest_rmse,
  "(bagged lm + 9 forest) / 10" = lm_9forest_rmse,
  "svm" = svm_rmse,
  "bagged svm" = bagged_svm_rmse,
  "(svm + forest) / 2" = svm_forest_rmse,
  "(3 svm + forest) / 4" = svm3_forest_rmse
)
cat(sprintf("%-28s%.4f\n", names(errors), errors), sep = "")
