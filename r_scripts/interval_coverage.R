# How often does a 95% interval for a mean hold the true mean, with 20 values from a skewed distribution?
n <- 20
runs <- 200
resamples <- 199

populations <- list(
  normal = list(mean = 5, draw = function() rnorm(n, 5, 2)),
  exponential = list(mean = 0.5, draw = function() rexp(n, rate = 2)),
  gamma = list(mean = 0.25, draw = function() rgamma(n, shape = 0.5, rate = 2)),
  lognormal = list(mean = exp(0.5), draw = function() rlnorm(n)),
  beta = list(mean = 0.2, draw = function() rbeta(n, 2, 8)),
  poisson = list(mean = 12, draw = function() rpois(n, 12))
)

intervals <- function(x) {
  means <- replicate(resamples, mean(sample(x, replace = TRUE)))
  half <- qt(0.975, n - 1) * sd(x) / sqrt(n)
  c(mean(x) - half, mean(x) + half, quantile(means, c(0.025, 0.975), names = FALSE))
}

# A mean of counts can be exactly the truth, where the last bit would decide.
coverage <- function(low, high, truth) mean(low - 1e-9 <= truth & truth <= high + 1e-9)

t_coverage <- bootstrap_coverage <- t_width <- bootstrap_width <- numeric(length(populations))
for (k in seq_along(populations)) {
  set.seed(k)
  truth <- populations[[k]]$mean
  ends <- replicate(runs, intervals(populations[[k]]$draw()))
  t_coverage[k] <- coverage(ends[1, ], ends[2, ], truth)
  bootstrap_coverage[k] <- coverage(ends[3, ], ends[4, ], truth)
  t_width[k] <- mean(ends[2, ] - ends[1, ])
  bootstrap_width[k] <- mean(ends[4, ] - ends[3, ])
}

study <- data.frame(population = names(populations), t_coverage, bootstrap_coverage, t_width, bootstrap_width)
print(study)
