# Regression through the origin: an exercise of "An Introduction to Statistical Learning", chapter 3.
set.seed(1)
x <- rnorm(100)
y <- 2 * x + rnorm(100)
fit <- summary(lm(y ~ x + 0))

slope <- unname(fit$coefficients[1, 1:3])
p_value <- fit$coefficients[1, 4]
sigma <- fit$sigma
r2 <- c(fit$r.squared, fit$adj.r.squared)
f <- fit$fstatistic[["value"]]
resid_q <- quantile(fit$residuals, names = FALSE)

next_uniforms <- runif(5)
cat(sprintf("slope %.4f, standard error %.4f, t %.2f\n", slope[1], slope[2], slope[3]))
