"""What rpart and gbm share: presorted lists of rows, and a quick upper bound on a predictor's best split."""
