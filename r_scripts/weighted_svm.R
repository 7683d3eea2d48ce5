# A radial support vector classifier with a cost for each row, which neither e1071 nor kernlab offers.
# The solver stops within a tolerance, so its answer depends on its path. It takes libsvm's path with
# shrinking off: second-order choice of pairs, ties to the last row, training kernel in single precision.

last_max <- function(values) length(values) + 1L - which.max(rev(values))

to_single <- function(values) readBin(writeBin(values, raw(), size = 4), "double", length(values), size = 4)

# Adds term(1), ..., term(count) in that order and in double precision, unlike rowSums() and BLAS.
add_up <- function(count, term) Reduce(function(total, k) total + term(k), seq_len(count), 0)

# A list of columns. The diagonal is exactly 1.
training_kernel <- function(x, gamma) {
  squares <- add_up(ncol(x), function(k) x[, k]^2)
  lapply(seq_len(nrow(x)), function(i) {
    products <- add_up(ncol(x), function(k) x[, k] * x[i, k])
    to_single(exp(-gamma * (squares[i] + squares - 2 * products)))
  })
}

# A column for each row of x, in double precision.
prediction_kernel <- function(x, new_x, gamma) {
  lapply(seq_len(nrow(x)), function(i) {
    exp(-gamma * add_up(ncol(x), function(k) (new_x[, k] - x[i, k])^2))
  })
}

# Brings a proposed pair `new` back into its box, along the line on which the pair `old` may move.
clip_pair <- function(new, old, cost, same_sign) {
  if (same_sign) {
    total <- old[1] + old[2]
    if (total > cost[1] && new[1] > cost[1]) new <- c(cost[1], total - cost[1])
    if (total <= cost[1] && new[2] < 0) new <- c(total, 0)
    if (total > cost[2] && new[2] > cost[2]) new <- c(total - cost[2], cost[2])
    if (total <= cost[2] && new[1] < 0) new <- c(0, total)
  } else {
    gap <- old[1] - old[2]
    if (gap > 0 && new[2] < 0) new <- c(gap, 0)
    if (gap <= 0 && new[1] < 0) new <- c(0, -gap)
    if (gap > cost[1] - cost[2] && new[1] > cost[1]) new <- c(cost[1], cost[1] - gap)
    if (gap <= cost[1] - cost[2] && new[2] > cost[2]) new <- c(cost[2] + gap, cost[2])
  }
  new
}

# Sequential minimal optimisation. The decision value of a row is sum(coefs * kernel) - rho.
solve_svm <- function(kernel, signs, cost, tolerance = 0.001) {
  alpha <- numeric(length(signs))
  score <- signs
  # 0 where sign * alpha can move that way, and otherwise an infinity that keeps the row from being chosen.
  rise_bar <- ifelse(signs > 0, 0, -Inf)
  fall_bar <- ifelse(signs > 0, Inf, 0)
  repeat {
    i <- last_max(score + rise_bar)
    highest <- score[i] + rise_bar[i]
    gaps <- highest - (score + fall_bar)
    if (max(gaps) < tolerance) break

    below <- which(gaps > 0)
    curvature <- 2 - 2 * kernel[[i]][below]
    curvature[curvature <= 0] <- 1e-12
    best <- last_max(gaps[below]^2 / curvature)
    j <- below[best]

    pair <- c(i, j)
    old <- alpha[pair]
    proposed <- old + c(signs[i], -signs[j]) * (gaps[j] / curvature[best])
    alpha[pair] <- clip_pair(proposed, old, cost[pair], signs[i] == signs[j])
    moved <- signs[pair] * (alpha[pair] - old)
    score <- score - (kernel[[i]] * moved[1] + kernel[[j]] * moved[2])

    full <- alpha[pair] >= cost[pair]
    empty <- alpha[pair] <= 0
    rise_bar[pair] <- ifelse(ifelse(signs[pair] > 0, full, empty), -Inf, 0)
    fall_bar[pair] <- ifelse(ifelse(signs[pair] > 0, empty, full), Inf, 0)
  }
  free <- score[alpha > 0 & alpha < cost]
  level <- if (length(free) > 0) Reduce(`+`, free) / length(free) else (highest + min(score + fall_bar)) / 2
  list(coefs = signs * alpha, rho = -level)
}

# A learner for `problem`: a function from the weights of the training rows to the classes (-1 or 1)
# that it gives the training and the test rows. A row's cost is its weight times the number of rows.
svm_learner <- function(problem, gamma) {
  listed <- order(problem$y_train) # libsvm lists the first class first, and gives it the sign +1
  x <- problem$x_train[listed, ]
  kernel <- training_kernel(x, gamma)
  to_all_rows <- prediction_kernel(x, rbind(problem$x_train, problem$x_test), gamma)
  training <- seq_len(nrow(x))
  function(weights) {
    fit <- solve_svm(kernel, -problem$y_train[listed], weights[listed] * length(weights))
    support <- which(fit$coefs != 0)
    sums <- add_up(length(support), function(k) fit$coefs[support[k]] * to_all_rows[[support[k]]])
    classes <- ifelse(sums - fit$rho > 0, -1, 1)
    list(train = classes[training], test = classes[-training])
  }
}
