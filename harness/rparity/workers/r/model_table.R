# The parts of R's fits: what R prints of each. docs/models.md has the gaps that each tolerance rests on.

# `how` holds the tolerances of the coefficients and of their errors, and the reason for them.
coefficient_part <- function(estimates, errors, how = NULL) part(estimates, how$rtol[1], how$reason, errors)

# From a matrix with the columns of printCoefmat().
coefficient_parts <- function(table, how = NULL, df = Inf) {
  column <- function(at) `names<-`(as.vector(table[, at]), rownames(table))
  of_errors <- function(at, scale = NULL) if (ncol(table) >= at) part(column(at), how$rtol[2], how$reason, scale)
  list(
    coefficients = coefficient_part(column(1), column(2), how),
    std.error = of_errors(2),
    t.value = of_errors(3, 1),
    # Far in the tail, a p-value magnifies the error of its statistic.
    p.values = of_errors(4, column(4) * pmin((1 + abs(column(3)))^2, df + 1))
  )
}

# From the fit's own QR, since vcov() runs whatever a subclass defines.
standard_errors <- function(x) {
  if (!is.list(x$qr) || is.matrix(x$coefficients) || !isTRUE(x$rank > 0)) return(NULL)
  kept <- seq_len(x$rank)
  dispersion <- sum(x$residuals^2 * if (is.null(x$weights)) 1 else x$weights) / x$df.residual
  errors <- sqrt(dispersion * diag(chol2inv(x$qr$qr[kept, kept, drop = FALSE])))
  replace(numeric(length(x$coefficients)), x$qr$pivot[kept], errors)
}

summary_core <- list("coefficients", "std.error")

add_model("lm", "fit", "coefficients", function(x) list(coefficients = coefficient_part(x$coefficients, standard_errors(x))))

add_model("summary.lm", "fit", summary_core, function(x) {
  f <- unname(x$fstatistic)
  f_p_value <- if (length(f)) stats::pf(f[1], f[2], f[3], lower.tail = FALSE)
  c(coefficient_parts(x$coefficients, df = x$df[2]), list(
    sigma = x$sigma, df.residual = x$df[2], r.squared = part(x$r.squared, scale = 1),
    adj.r.squared = part(x$adj.r.squared, scale = 1), fstatistic = f[1], f.p.value = part(f_p_value, scale = f_p_value * f[3])
  ))
})

scoring <- function(family) {
  link <- paste(sub("quasi", "", family$family), family$link)
  if (link == "gaussian identity") return(NULL)
  is_canonical <- link %in% c("binomial logit", "poisson log", "Gamma inverse")
  reason <- "glm() stops once the deviance moves by less than 1e-8"
  list(rtol = c(if (is_canonical) 1e-5 else 1e-3, 1e-3), reason = reason)
}

deviance_parts <- function(x, how) {
  settled <- function(value) part(value, if (!is.null(how)) 1e-7, how$reason, 0.1)
  list(
    deviance = settled(x$deviance), null.deviance = settled(x$null.deviance), df.residual = x$df.residual,
    aic = if (!is.na(x$aic)) settled(x$aic), theta = part(x[["theta"]], 1e-3, how$reason)
  )
}

add_model("glm", "fit", "coefficients", function(x) {
  how <- scoring(x$family)
  c(list(coefficients = coefficient_part(x$coefficients, standard_errors(x), how)), deviance_parts(x, how))
})

add_model("summary.glm", "fit", summary_core, function(x) {
  c(coefficient_parts(x$coefficients, scoring(x$family)), deviance_parts(x, scoring(x$family)))
})

add_model("coeftest", "fit", summary_core, data = unclass, function(x) {
  if (attr(x, "method") == "z test of coefficients") {
    coefficient_parts(unclass(x), list(rtol = c(1e-5, 1e-3), reason = "the fit behind a z test stops short of its optimum"))
  } else {
    coefficient_parts(unclass(x), df = attr(x, "df"))
  }
})

gauss_newton <- list(rtol = c(3e-4, 1e-4), reason = "nls() stops at a relative offset of 1e-5")

add_model("nls", "fit", "coefficients", function(x) {
  errors <- sqrt(diag(chol2inv(x$m$Rmat())) * x$m$deviance() / (length(x$m$resid()) - length(x$m$getPars())))
  list(
    coefficients = coefficient_part(x$m$getAllPars(), errors, gauss_newton),
    deviance = part(x$m$deviance(), 1e-7, gauss_newton$reason)
  )
})

add_model("summary.nls", "fit", summary_core, function(x) {
  c(coefficient_parts(x$coefficients, gauss_newton, x$df[2]), list(
    sigma = part(x$sigma, 1e-7, gauss_newton$reason), df.residual = x$df[2]
  ))
})

partial_likelihood <- list(rtol = c(1e-6, 1e-6), reason = "coxph() stops once the likelihood moves by less than 1e-9")

add_model("coxph", "fit", "coefficients", function(x) {
  if (!length(x$coefficients)) return(NULL)
  z <- x$coefficients / (errors <- sqrt(diag(x$var)))
  coefficient_parts(cbind(x$coefficients, errors, z, 2 * stats::pnorm(-abs(z))), partial_likelihood)
})

add_model("summary.coxph", "fit", summary_core, function(x) {
  coefficient_parts(x$coefficients[, c(1, ncol(x$coefficients) - 2:0), drop = FALSE], partial_likelihood)
})

is_one_curve <- function(x) is.null(x[["strata"]]) && is.vector(x[["surv"]])

# The times stand here only as their mean, or any wrong median would count as a number that R has.
add_model("survfit", "survival", list("surv", "mean.event.time"), function(x) {
  if (!is_one_curve(x)) return(NULL)
  printed <- summary(x)$table
  list(
    surv = x$surv[x$n.event > 0], mean.event.time = stats::weighted.mean(x$time, x$n.event),
    n = x$n, events = sum(x$n.event), median = printed[["median"]], median.limits = unname(printed[grepl("CL$", names(printed))])
  )
})

add_model("summary.survfit", "survival", list("time", "surv"), function(x) {
  if (is_one_curve(x)) unclass(x)[c("time", "surv", "n.risk", "n.event", "std.err")]
})

add_model("Arima", "fit", "coefficients", function(x) {
  reason <- "both sides maximise the likelihood by BFGS, with numerical derivatives"
  errors <- replace(0 * x$coef, x$mask, sqrt(diag(x$var.coef)))
  list(
    coefficients = part(x$coef, 5e-3, reason, errors), std.error = part(errors, 1e-2, reason),
    sigma2 = part(x$sigma2, 1e-3, reason), loglik = part(x$loglik, 1e-4, reason, x$nobs), aic = part(x$aic, 1e-4, reason, x$nobs)
  )
})

add_model("sparse matrix", "sparse", list("dim", "cells", "x"), unclass)

add_model("integrate", "integral", "value", function(x) {
  bound <- if (x$value != 0) x$abs.error / abs(x$value)
  list(value = part(x$value, if (isTRUE(bound > 1e-9)) signif(min(bound, 1e-4), 1), "integrate() reports no smaller error"))
})

# Smoothers and series

add_model("density", "density", list("bw", "x", "y"), function(x) {
  list(bw = x$bw, x = x$x, y = part(x$y, scale = max(x$y)))
})

add_model("acf", "acf", "acf", function(x) {
  values <- drop(x$acf)
  # pacf() leaves out lag 0, whose correlation is 1.
  starts_with_one <- x$type == "correlation" && is.null(dim(values)) && x$lag[1] == 0
  list(acf = part(if (starts_with_one) values[-1] else values, scale = max(abs(values))))
})

decomposition <- function(seasonal, trend, remainder) {
  size <- stats::sd(seasonal + trend + remainder, na.rm = TRUE)
  lapply(list(seasonal = seasonal, trend = trend, remainder = remainder), part, scale = size)
}

add_model("stl", "decomposition", list("seasonal", "trend"), function(x) {
  decomposition(x$time.series[, 1], x$time.series[, 2], x$time.series[, 3])
})

add_model("decomposed.ts", "decomposition", list("seasonal", "trend"), function(x) decomposition(x$seasonal, x$trend, x$random))
