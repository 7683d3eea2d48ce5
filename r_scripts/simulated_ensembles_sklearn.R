# The ensembles on simulated data, made short enough to run over seeds: 50 bagging rounds and one forest.
library(randomForest)
library(e1071)

set.seed(10)
y <- 1:1000
blurred <- function() y * runif(length(y), min = 0, max = 2)
all_data <- data.frame(y, x1 = blurred(), x2 = blurred()^2, x3 = log(blurred()))

set.seed(10)
train_rows <- sample(1000, size = 750)
training <- all_data[train_rows, ]
testing <- all_data[-train_rows, ]

# The two seeds above are held, and this one changes from run to run.
set.seed(1)
predicted <- function(learner, rows = TRUE) predict(learner(y ~ ., data = training[rows, ]), testing)
bagged <- function(learner) rowMeans(replicate(50, predicted(learner, sample(750, size = 125))))
rmse <- function(prediction) sqrt(mean((testing$y - prediction)^2))

lm_rmse <- rmse(predicted(lm))
bagged_lm_pred <- bagged(lm)
bagged_lm_rmse <- rmse(bagged_lm_pred)

forest_pred <- predicted(randomForest)
forest_rmse <- rmse(forest_pred)
lm_forest_rmse <- rmse((bagged_lm_pred + forest_pred) / 2)
lm_9forest_rmse <- rmse((bagged_lm_pred + 9 * forest_pred) / 10)

svm_pred <- predicted(svm)
svm_rmse <- rmse(svm_pred)
bagged_svm_rmse <- rmse(bagged(svm))
svm_forest_rmse <- rmse((svm_pred + forest_pred) / 2)
svm3_forest_rmse <- rmse((3 * svm_pred + forest_pred) / 4)

cat(sprintf("lm %.4f, forest %.4f, svm %.4f\n", lm_rmse, forest_rmse, svm_rmse))
