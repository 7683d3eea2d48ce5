# Logs each call that draws, and each jump of the stream between two of them. draw_log.py has the layout.

drawn <- list2env(list(calls = list(), size = 0, sites = list()))

watch_draws <- function() {
  drawn$known <- utils::hashtab()
  laws <- c(
    "unif", "norm", "exp", "gamma", "chisq", "t", "f", "beta", "binom", "pois", "geom", "nbinom", "hyper",
    "multinom", "lnorm", "weibull", "logis", "cauchy"
  )
  # The calls of C have the parameters in one form, and evaluated, whichever way the script gave them.
  for (name in paste0("r", laws)) log_calls(name, homes_of("stats"), function(x) {
    if (callee(x) == ".Call") list(sub("^C_r", "", as.character(x[[2]])), x[[3]], as.list(x)[-(1:3)])
  })
  log_calls("sample.int", list(baseenv()), function(x) {
    if (callee(x) == ".Internal") list(quote(if (replace) "index" else "sample"), quote(size), expression(n, prob))
  })
  prepend("sample", quote(.sampler <- list(sys.call(), parent.frame())))
  prepend("set.seed", bquote(assign("seed", seed, .(drawn))))
}

# `parts_of` gives the law, count and parameters of a call that draws, and NULL for any other.
log_calls <- function(name, homes, parts_of) {
  logged <- function(x) {
    if (!is.call(x)) return(x)
    parts <- parts_of(x)
    if (is.null(parts)) return(as.call(lapply(x, logged)))
    parameters <- as.call(c(quote(list), as.list(parts[[3]])))
    bquote({
      .(parts[[2]]) # an argument may itself draw, so all are evaluated first, in R's order
      .parameters <- .(parameters)
      .(before_draw)()
      .value <- .(x)
      .(after_draw)(.(parts[[1]]), .value, .parameters, sys.call(), parent.frame())
      .value
    })
  }
  changed <- homes[[1]][[name]]
  body(changed) <- logged(body(changed))
  for (home in homes) rebind(name, changed, home)
}

# The stream jumps where the script seeds it, and where compiled code draws from it.
before_draw <- function() {
  if (is.null(globalenv()$.Random.seed)) .Internal(set.seed(NULL, NULL, NULL, NULL))
  now <- globalenv()$.Random.seed
  if (identical(now, drawn$state)) return()
  seed <- drawn$seed
  is_fresh <- is.numeric(seed) && length(seed) == 1 && isTRUE(abs(seed) < 2^31) && {
    .Internal(set.seed(seed, NULL, NULL, NULL))
    identical(now, globalenv()$.Random.seed)
  }
  assign(".Random.seed", now, globalenv())
  drawn$state <- now
  jump <- as.double(if (is_fresh) c(now[1], trunc(seed)) else now)
  jump[is.na(jump)] <- -2^31 # the word that R takes for NA
  keep_call(c(0, 0, 1, 1, length(jump), jump))
}

after_draw <- function(law, value, parameters, call, caller) {
  count <- if (law == "multinom") ncol(value) else length(value)
  if (!count) return()
  # The port cannot repeat a call with invalid parameters, and gets the state after it as a jump.
  if (anyNA(value) && !anyNA(parameters, recursive = TRUE)) return()
  drawn$state <- globalenv()$.Random.seed
  if (law == "sample" && count == 1) law <- "index"
  if (law == "norm" && environmentName(topenv(caller)) == "MASS" && !is.null(caller$Sigma)) {
    law <- "mvnorm"
    parameters <- list(caller$mu, as.matrix(caller$Sigma))
    count <- count / length(caller$mu)
    call <- quote(mvrnorm(...))
  }
  if (!is.null(sampler <- caller$.sampler)) {
    call <- sampler[[1]]
    caller <- sampler[[2]]
  }
  key <- list(law, call, state$step)
  site <- utils::gethash(drawn$known, key)
  if (is.null(site)) site <- utils::sethash(drawn$known, key, new_site(law, call, caller))
  is_recycled <- !(law %in% c("index", "sample", "multinom", "mvnorm"))
  numbers <- c(site, count, 1, 0)
  for (parameter in parameters) if (length(parameter)) {
    if (is_recycled && length(parameter) > count) parameter <- parameter[seq_len(count)]
    numbers[4] <- numbers[4] + 1
    numbers <- c(numbers, length(parameter), as.double(parameter))
  }
  keep_call(numbers)
}

new_site <- function(law, call, caller) {
  # base calls the user's choice of function through lapply() and the like, but jitter() draws on its own.
  is_optional <- !is_users(caller) || isBaseNamespace(topenv(caller)) && !(callee(call) %in% c("FUN", "f", ""))
  if (is.function(call[[1]])) call[[1]] <- as.name(if (law %in% c("index", "sample")) "sample" else paste0("r", law))
  code <- paste0(deparse(call, 100, nlines = 1), if (is_optional) paste(" in", environmentName(topenv(caller))))
  step <- if (is.null(state$step)) 0 else state$step
  drawn$sites[[length(drawn$sites) + 1]] <- paste(law, code, step, is_optional, sep = "\x1f")
  length(drawn$sites)
}

keep_call <- function(numbers) {
  if (identical(numbers, drawn$last)) return(drawn$times <- drawn$times + 1)
  close_call()
  drawn$last <- numbers
  drawn$times <- 1
}

close_call <- function() {
  numbers <- drawn$last
  if (is.null(numbers)) return()
  numbers[3] <- drawn$times
  drawn$size <- drawn$size + length(numbers)
  if (drawn$size > 1e8) stop("same_draws can log 100 million parameters, and the script has more", call. = FALSE)
  # Taken out of its environment, the list grows in place.
  calls <- drawn$calls
  drawn$calls <- drawn$last <- NULL
  calls[[length(calls) + 1]] <- numbers
  drawn$calls <- calls
}

draw_log <- function() {
  close_call()
  list(as.character(drawn$sites), as.double(unlist(drawn$calls)))
}
