# Two of the five functions take or give a model, so they are probed through these.
vcov_hc <- function(X, y, type = "HC3") unname(sandwich::vcovHC(lm(y ~ X - 1), type = type))

rlm <- function(X, y, k = 1.345, maxit = 20, acc = 1e-4) {
  unname(coef(MASS::rlm(X, y, k = k, maxit = maxit, acc = acc)))
}
