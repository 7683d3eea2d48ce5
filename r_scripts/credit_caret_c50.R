# Tunes boosted C5.0's trials on the German credit data, by five repeats of five-fold cross-validation.
library(caret)
source("r_scripts/credit_data.R")

control <- trainControl(method = "repeatedcv", number = 5, repeats = 5, returnResamp = "all")
grid <- expand.grid(.model = "tree", .trials = c(10, 20, 30, 40), .winnow = FALSE)
set.seed(300)
tuned <- train(Good.Loan ~ ., credit, method = "C5.0", metric = "Kappa", trControl = control, tuneGrid = grid)

folds <- tuned$control$index
resample_scores <- tuned$resample
results <- tuned$results
trials <- results$trials
kappa <- results$Kappa
best_trials <- tuned$bestTune$trials
tree_sizes <- tuned$finalModel$size
probabilities <- predict(tuned, credit, type = "prob")

next_uniforms <- runif(5)
cat(sprintf("best trials %d, Kappa %.4f\n", best_trials, max(kappa)))
