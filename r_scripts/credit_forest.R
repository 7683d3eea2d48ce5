# A random forest on the German credit data, judged by the rows that each tree left out.
library(randomForest)
source("r_scripts/credit_data.R")

set.seed(300)
forest <- randomForest(Good.Loan ~ ., data = credit)

oob_votes <- forest$votes
oob_classes <- forest$predicted
oob_errors <- forest$err.rate[, "OOB"]
confusion <- forest$confusion
oob_error <- oob_errors[forest$ntree]
gini_importance <- importance(forest)
probabilities <- predict(forest, credit, type = "prob")

next_uniforms <- runif(5)
cat(sprintf("out-of-bag error %.1f%%\n", 100 * oob_error))
