# The parts of R's models: what R prints of each.

add_model("htest", "test", list("p.value", c("statistic", "estimate")), function(x) {
  list(statistic = unname(x$statistic), p.value = unname(x$p.value), df = unname(x$parameter), conf.int = c(x$conf.int))
})
