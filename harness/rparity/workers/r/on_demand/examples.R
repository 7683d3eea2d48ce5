# Runs example code, and notes the calls that it makes of the probed function.

# The data inside a ts, a zoo or a table, which is what both sides are then given.
as_plain_data <- function(x, note) {
  if (inherits(x, "formula")) return(paste(deparse(x, 500), collapse = " "))
  if (is.data.frame(x)) {
    x[] <- lapply(x <- as.data.frame(x), as_plain_data, note)
    return(x)
  }
  if (is.list(x) && !is.object(x)) return(lapply(x, as_plain_data, note))
  if (!is.atomic(x) || is.null(x) || inherits(x, c("factor", "Date", "POSIXct", "difftime"))) return(x)
  if (is.object(x)) note(class(x)[1])
  attributes(x) <- attributes(x)[intersect(c("names", "dim", "dimnames"), names(attributes(x)))]
  x
}

describe_call <- function(arguments) {
  classes <- character()
  formulas <- vapply(arguments, inherits, NA, "formula")
  plain <- lapply(arguments, as_plain_data, function(class) classes <<- union(classes, class))
  arguments[!formulas] <- plain[!formulas]
  method <- method_for(arguments)
  # Each argument is replaced by its position, to see which formal takes it.
  positions <- `names<-`(as.list(seq_along(arguments)), names(arguments))
  matched <- unlist(as.list(match.call(method, as.call(c(quote(f), positions))))[-1])
  names <- c(names(matched), character(length(matched)))[order(c(integer(), matched))]
  list(
    names = names, named = nzchar(c(names(arguments), character(length(arguments))))[seq_along(arguments)],
    formulas = formulas, values = lapply(plain, describe_within_limits),
    formals = describe_formals(method, arguments), classes = classes
  )
}

# `run` forces one statement. `proceed` stands in for the probed function.
noting_calls <- function(statements, seed, run, proceed) {
  seen <- list()
  spy <- function(...) {
    if (length(seen) < 60) seen[[length(seen) + 1]] <<- list(...)
    proceed(...)
  }
  unqualified <- function(code) {
    if (!is.call(code)) return(code)
    if (is_qualified(code) && identical(as.character(code[[3]]), probed$name)) return(as.name(probed$name))
    for (i in seq_along(code)) if (is.call(code[[i]])) code[[i]] <- unqualified(code[[i]])
    code
  }
  home <- new.env(parent = list2env(`names<-`(list(spy), probed$name), parent = globalenv()))
  set.seed(seed)
  for (statement in statements) run(suppressWarnings(eval(unqualified(statement), home)))
  seen
}

# The function itself is not run: its arguments may still name the user's files.
calls_in <- function(code, seed, root, scratch) {
  setwd(root)
  on.exit(setwd(scratch))
  reached <- structure(list(), class = c("reached", "condition"))
  run <- function(statement) tryCatch(statement, reached = function(condition) NULL)
  statements <- parse(text = code, keep.source = FALSE)
  lapply(noting_calls(statements, seed, run, function(...) stop(reached)), describe_call)
}

help_calls <- function(package, seed) {
  pages <- suppressWarnings(utils::help((probed$name), (package), help_type = "text"))
  if (!length(pages)) return(list())
  file <- tempfile()
  page <- tools::Rd_db(package)[[paste0(basename(pages[[1]]), ".Rd")]]
  tools::Rd2ex(page, file, commentDontrun = TRUE, commentDonttest = TRUE)
  if (!file.exists(file)) return(list())
  run <- function(statement) {
    setTimeLimit(cpu = 5)
    on.exit(setTimeLimit())
    try(statement, silent = TRUE)
  }
  seen <- noting_calls(parse(file, keep.source = FALSE, encoding = "UTF-8"), seed, run, probed$fun)
  described <- lapply(seen, function(arguments) tryCatch(describe_call(arguments), error = function(e) NULL))
  Filter(Negate(is.null), described)
}
