# The choices that a function's code allows for an option. Probes and what-if trials try each of them.

`%||%` <- function(first, second) if (is.null(first)) second else first

uses_method <- function(code) {
  if (!is.call(code)) return(NULL)
  if (identical(code[[1]], quote(UseMethod)) && is.character(code[[2]])) return(code[[2]])
  for (i in seq_along(code)) if (is.call(code[[i]]) && !is.null(found <- uses_method(code[[i]]))) return(found)
}

dispatched <- function(fun, classes) {
  if (is.primitive(fun)) return(args(fun) %||% function(...) NULL)
  generic <- uses_method(body(fun))
  for (class in if (!is.null(generic)) c(classes, "default")) {
    method <- utils::getS3method(generic, class, optional = TRUE, envir = environment(fun))
    if (!is.null(method)) return(method)
  }
  fun
}

# The strings that a function's code holds an argument against, following it into the functions that it is passed to.
choices_in <- function(fun, name, depth = 2) {
  symbol <- as.name(name)
  is_it <- function(code) identical(code, symbol) || is.call(code) && callee_name(code) == "match.arg" && is_it(code[[2]])
  own_constant <- function(name) { # as in METHODS <- c("single", "complete")
    assigns <- function(code) is.call(code) && callee_name(code) == "<-" && identical(code[[2]], name)
    Find(assigns, as.list(body(fun)))[[3]]
  }
  strings <- function(code) {
    if (is.name(code)) code <- own_constant(code) %||% get0(as.character(code), environment(fun), mode = "character")
    if (is.call(code) && callee_name(code) == "c") code <- unlist(Filter(is.character, as.list(code)[-1]))
    if (is.character(code)) unname(code)
  }
  walk <- function(code) {
    parts <- Filter(function(part) !identical(part, quote(expr = )), as.list(code)[-1])
    found <- unlist(lapply(Filter(is.call, parts), walk), use.names = FALSE)
    uses <- vapply(parts, is_it, NA)
    if (!any(uses)) return(found)
    c(found, switch(callee_name(code),
      switch = if (uses[1]) setdiff(names(code), c("", "EXPR")),
      `==` = , `!=` = , `%in%` = , identical = , match.arg = , pmatch = , charmatch = , match = , arg_match =
        unlist(lapply(parts[!uses], strings), use.names = FALSE),
      if (depth > 0) tryCatch(passed_on(code), error = function(e) NULL)
    ))
  }
  passed_on <- function(code) {
    callee <- if (is_qualified(code[[1]])) eval(code[[1]]) else get(callee_name(code), environment(fun), mode = "function")
    if (is.primitive(callee) || isBaseNamespace(environment(callee))) return(NULL)
    callee <- dispatched(callee, NULL)
    code <- code[!vapply(as.list(code), identical, NA, quote(...))]
    matched <- as.list(match.call(callee, code))[-1]
    formal <- names(matched)[vapply(matched, is_it, NA)][1]
    c(strings(formals(callee)[[formal]]), choices_in(callee, formal, depth - 1))
  }
  if (is.call(body(fun))) unique(walk(body(fun)))
}

callee_name <- function(code) if (is.name(code[[1]])) as.character(code[[1]]) else ""

is_qualified <- function(code) is.call(code) && (identical(code[[1]], quote(`::`)) || identical(code[[1]], quote(`:::`)))
