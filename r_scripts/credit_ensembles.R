# A single tree, bagging, a forest and boosting on the German credit data, tuned by caret and compared by ROC.
library(caret)
source("r_scripts/credit_data.R")

control <- trainControl(method = "cv", number = 10, classProbs = TRUE, summaryFunction = twoClassSummary)
tuned <- function(method, ...) {
  set.seed(300) # the same folds for every model
  train(Good.Loan ~ ., credit, method = method, metric = "ROC", trControl = control, ...)
}
tree <- tuned("rpart", tuneLength = 10)
bagging <- tuned("treebag")
forest <- tuned("rf", tuneGrid = data.frame(mtry = c(3, 7, 14)), ntree = 200)
boosting <- tuned("gbm", verbose = FALSE)

fits <- list(tree = tree, bagging = bagging, forest = forest, boosting = boosting)
roc <- sapply(fits, function(fit) max(fit$results$ROC))
roc_by_fold <- sapply(fits, function(fit) fit$resample$ROC[order(fit$resample$Resample)])
print(roc)
print(colSums(roc_by_fold > roc_by_fold[, "tree"]))

next_uniforms <- runif(5)
