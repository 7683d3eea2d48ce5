# The parts of R's tests and tables of tests.

test_core <- list("p.value", c("statistic", "estimate"))

# Python's results give an interval only at 95%, so another is kept under a name of its own.
interval_part <- function(interval, level, ...) {
  `names<-`(list(part(interval, ...)), if (isTRUE(level == 0.95)) "conf.int" else paste("conf.int at", level))
}

add_model("htest", "test", test_core, function(x) {
  is_method <- function(pattern) any(grepl(pattern, x$method))
  estimate <- unname(x$estimate)
  interval <- as.vector(x$conf.int)
  # A port tests a difference other than 0 by shifting a sample, which shifts the interval.
  is_shifted <- is_method("Two Sample|Paired") && isTRUE(x$null.value != 0)
  level <- if (is_shifted) paste(attr(x$conf.int, "conf.level"), "unshifted") else attr(x$conf.int, "conf.level")
  if (is_method("^Fisher's Exact")) {
    reason <- "fisher.test() finds an odds ratio, or its inverse, to about 1e-4"
    odds <- function(ratio) part(ratio, 1.3e-4, reason, pmax(ratio^2, 1))
    return(list(p.value = x$p.value, estimate = odds(estimate), conf.int = odds(interval)))
  }
  df <- unname(x$parameter[grepl("df", names(x$parameter))])
  c(
    list(
      statistic = part(unname(x$statistic), scale = 1), p.value = unname(x$p.value),
      df = if (length(df)) df[1], residual.df = if (length(df) > 1) df[2], estimate = estimate
    ),
    interval_part(interval, level, scale = max(abs(interval[is.finite(interval)]), 0))
  )
})

add_model("survdiff", "test", test_core, function(x) list(p.value = x$pvalue, statistic = part(x$chisq, scale = 1)))

# What was solved for is the one number that the script did not type.
solved_for <- function(x) {
  numbers <- unlist(Filter(function(field) is.numeric(field) && length(field) == 1, unclass(x)))
  sizes <- numbers[names(numbers) %in% c("n", "N", "n1", "n2", "v")]
  c(names(sizes)[sizes %% 1 != 0], rev(names(numbers)[signif(numbers, 6) != numbers]), "power")[1]
}

add_model("power.htest", "power", solved_for, function(x) {
  name <- solved_for(x)
  found <- if (name == "power") {
    x$power
  } else if (x[[name]] > 2) {
    part(x[[name]], 1e-5, "uniroot() finds it to about 1e-4", 15)
  } else {
    part(x[[name]], 1.3e-4, "uniroot() finds it to about 1e-4", 1)
  }
  `names<-`(list(found), name)
})

anova_parts <- function(x) {
  terms <- trimws(rownames(x))
  column <- function(names, rows = TRUE) {
    found <- intersect(names, names(x))
    if (length(found)) `names<-`(x[[found[1]]], if (!all(grepl("^[0-9]+$", terms))) terms)[rows]
  }
  p_values <- column(grep("^P.*>", names(x), value = TRUE))
  if (is.null(p_values)) return(NULL)
  tested <- !is.na(p_values)
  residual <- function(name) if ("Residuals" %in% terms) unname(column(name, terms == "Residuals"))
  # The tests of a glm rest on its deviances.
  reason <- "each fit stops once its deviance moves by less than 1e-8"
  how <- if (any(grepl("Deviance|Chisq|LRT", names(x)))) list(rtol = 1e-6, reason = reason)
  statistic <- column(c("F value", "F", "Chisq", "LR Chisq", "LRT", "Rao", "Deviance"), tested)
  list(
    statistic = part(statistic, how$rtol, how$reason, 1),
    p.value = part(p_values[tested], how$rtol, how$reason, p_values[tested] * pmax(1, pmin(abs(statistic), 1000))),
    df = column("Df", tested), sum.sq = column(c("Sum Sq", "Sum of Sq"), tested), mean.sq = column("Mean Sq", tested),
    residual.df = residual("Df"), residual.sum.sq = residual("Sum Sq"), residual.mean.sq = residual("Mean Sq"),
    res.df = column("Res.Df"), rss = column("RSS")
  )
}

as_table_of_tests <- function(x) structure(x, class = "data.frame", row.names = trimws(rownames(x)))

add_model("anova", "test", test_core, anova_parts, data = as_table_of_tests)

add_model("summary.aov", "test", test_core, function(x) if (length(x) == 1) anova_parts(x[[1]]), data = function(x) {
  as_table_of_tests(x[[1]])
})

add_model("TukeyHSD", "test", test_core, function(x) {
  if (length(x) > 1) return(NULL)
  pairs <- unname(x[[1]])
  reason <- "R approximates the studentized range"
  list(
    estimate = part(pairs[, 1], scale = max(abs(pairs[, 1]))), p.value = part(pairs[, 4], 1e-6, reason, 1),
    conf.int = part(pairs[, 2:3, drop = FALSE], 1e-6, reason, max(pairs[, 3] - pairs[, 1]))
  )
})
