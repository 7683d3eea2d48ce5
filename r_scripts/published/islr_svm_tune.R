# A linear support vector classifier and its cost by cross-validation: the lab of "An Introduction to
# Statistical Learning", chapter 9.
library(e1071)

set.seed(1)
pts <- matrix(rnorm(40), ncol = 2)
side <- rep(c(-1, 1), each = 10)
pts[side == 1, ] <- pts[side == 1, ] + 1
d <- data.frame(x = pts, y = as.factor(side))

fit <- svm(y ~ ., data = d, kernel = "linear", cost = 10, scale = FALSE)
sv_index <- fit$index
sv_per_class <- fit$nSV
sv_coefs <- fit$coefs

set.seed(1)
costs <- c(0.001, 0.01, 0.1, 1, 5, 10, 100)
search <- tune(svm, y ~ ., data = d, kernel = "linear", ranges = list(cost = costs))
cv_error <- search$performances$error
cv_sd <- search$performances$dispersion
best_cost <- search$best.parameters$cost
best_sv_count <- search$best.model$tot.nSV

next_uniforms <- runif(5)
cat(sprintf("best cost %g, error %g, %d support vectors\n", best_cost, min(cv_error), best_sv_count))
