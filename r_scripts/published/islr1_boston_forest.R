# Bagging and a random forest for Boston house prices: the lab of chapter 8 of
# "An Introduction to Statistical Learning", first edition. Its numbers need the sampler of R before 3.6.
library(randomForest)

homes <- MASS::Boston
set.seed(1)
rows <- sample(nrow(homes), nrow(homes) / 2)
testing <- homes[-rows, ]
test_mse <- function(fit) mean((predict(fit, newdata = testing) - testing$medv)^2)

set.seed(1)
bag <- randomForest(medv ~ ., data = homes, subset = rows, mtry = 13, importance = TRUE)
bag_mse_by_tree <- bag$mse
bag_oob_mse <- bag$mse[500]
bag_pct_var <- 100 * bag$rsq[500]
bag_test_mse <- test_mse(bag)

small <- randomForest(medv ~ ., data = homes, subset = rows, mtry = 13, ntree = 25)
small_test_mse <- test_mse(small)

set.seed(1)
rf <- randomForest(medv ~ ., data = homes, subset = rows, mtry = 6, importance = TRUE)
rf_mse_by_tree <- rf$mse
rf_test_mse <- test_mse(rf)
rf_importance <- importance(rf)
inc_mse <- rf_importance[c("crim", "rm", "lstat"), "%IncMSE"]
inc_purity <- rf_importance[c("crim", "rm", "lstat"), "IncNodePurity"]

next_uniforms <- runif(5)
cat(sprintf("test MSE: bagging %.5f, forest %.5f\n", bag_test_mse, rf_test_mse))
