# A tutorial's baseline forest on the Sonar data: mtry is the square root of the 60 predictors, unrounded.
library(caret)
sonar <- read.csv("data/sonar.csv", stringsAsFactors = TRUE)

control <- trainControl(method = "repeatedcv", number = 10, repeats = 3)
grid <- expand.grid(.mtry = sqrt(60))
set.seed(123)
fit <- train(Class ~ ., sonar, method = "rf", metric = "Accuracy", tuneGrid = grid, trControl = control)

fold_sizes <- lengths(fit$control$index, use.names = FALSE)[1:6]
resample_scores <- fit$resample
accuracy <- fit$results$Accuracy
kappa <- fit$results$Kappa

next_uniforms <- runif(5)
cat(sprintf("accuracy %.7f, Kappa %.7f\n", accuracy, kappa))
