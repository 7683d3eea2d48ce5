# Tunes a forest's mtry on the German credit data, by five repeats of five-fold cross-validation.
library(caret)
source("r_scripts/credit_data.R")

control <- trainControl(method = "repeatedcv", number = 5, repeats = 5, returnResamp = "all")
grid <- expand.grid(.mtry = c(2, 4, 8, 16))
set.seed(300)
tuned <- train(Good.Loan ~ ., credit, method = "rf", metric = "Kappa", trControl = control, tuneGrid = grid)

folds <- tuned$control$index
resample_scores <- tuned$resample
results <- tuned$results
mtry <- results$mtry
kappa <- results$Kappa
best_mtry <- tuned$bestTune$mtry
oob_votes <- tuned$finalModel$votes
probabilities <- predict(tuned, credit, type = "prob")

next_uniforms <- runif(5)
cat(sprintf("best mtry %d, Kappa %.4f\n", best_mtry, max(kappa)))
