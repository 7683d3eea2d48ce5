# What R's own formals and code say about a function's options.

method_for <- function(arguments) dispatched(probed$fun, if (length(arguments)) .class2(arguments[[1]]))

# The frame that a call would run in. With `choose`, an option that lists its choices is the first of them.
frame_of <- function(method, arguments, choose = FALSE) {
  body(method) <- quote(environment())
  frame <- do.call(method, arguments, quote = TRUE)
  for (name in setdiff(if (choose) names(formals(method)), "...")) {
    default <- if (eval(call("missing", as.name(name)), frame)) try(frame[[name]], silent = TRUE)
    if (is.character(default) && !is.object(default) && length(default) > 1) frame[[name]] <- default[1]
  }
  if (choose) list2env(arguments[!names(arguments) %in% c("", names(formals(method)))], frame)
  frame
}

describe_formals <- function(method, arguments) {
  formals <- formals(method)
  frame <- frame_of(method, arguments)
  lapply(setdiff(names(formals), "..."), function(name) {
    is_required <- identical(formals[[name]], quote(expr = ))
    default <- if (!is_required) tryCatch(suppressWarnings(eval(formals[[name]], frame)), error = function(e) identity)
    choices <- if (is.character(default)) default
    if (is.character(default) || is.null(default)) choices <- union(choices, choices_in(method, name))
    may_be_na <- !is_required && any(grepl("\\bNA\\b", deparse(formals[[name]])))
    list(name, is_required, describe_within_limits(default), as.character(choices[!is.na(choices)]), may_be_na)
  })
}
