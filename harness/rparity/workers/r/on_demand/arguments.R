# The other ways to write each call in a statement, from the formals of its function and of its method.

untried <- "^([.][.][.]|verbose|trace|do.trace|plot|quiet|silent|file|con|append|envir|env|keep.*|call.|nrows|n_max|skip)$"
subjects <- words("data x formula model") # unless the default is a word, which makes it an option
tolerances <- "^(([a-z]{0,4}[.]?)?tol(erance)?|eps(ilon)?)$"
plain_calls <- c(structural, quoters, pipes, pasters, words("c list ( [ [[ $ @ library data.frame cbind rbind"))

# Each call with its path from the statement, and with the call as a pipe completes it.
calls_in <- function(x, path = integer(), whole = x) {
  if (!is.call(x) || callee(x) %in% setdiff(quoters, "~")) return(list())
  is_named <- grepl("^[[:alpha:].]", callee(x)) && !callee(x) %in% plain_calls || is_model_formula(x)
  found <- if (is_named) list(list(path = path, call = x, whole = whole))
  for (i in rev(seq_along(x)[-1])) {
    if (!is.call(x[[i]])) next
    is_stage <- i == 3 && callee(x) %in% pipes && !"." %in% all.names(x[[3]])
    found <- c(found, calls_in(x[[i]], c(path, i), if (is_stage) unpiped(x) else x[[i]]))
  }
  found
}

is_model_formula <- function(x) callee(x) == "~" && length(x) == 3

quietly <- function(code) tryCatch(suppressWarnings(code), error = function(condition) NULL)

# The function, the methods that its first argument leads to, and the function that gathers its controls.
definitions_of <- function(call) {
  name <- callee(call)
  main <- quietly(if (is.name(call[[1]])) get(name, globalenv(), mode = "function") else eval(call[[1]]))
  if (!is.function(main) || is.null(args(main))) return(list())
  found <- list(if (is.primitive(main)) args(main) else main)
  home <- if (is.primitive(main)) baseenv() else environment(main)
  if ("UseMethod" %in% all.names(body(main)) && length(call) > 1) {
    classes <- quietly(.class2(eval(call[[2]], globalenv())))
    methods <- lapply(c(classes, "default"), function(class) quietly(utils::getS3method(name, class, TRUE, home)))
    methods <- Filter(is.function, methods)
    found <- c(methods[unique(c(1, length(methods)))[length(methods) > 0]], found)
  }
  c(found, Filter(is.function, list(get0(paste0(name, ".control"), home))))
}

constant_of <- function(x) if (all(all.names(x) %in% c("c", "-", "/", "*", "^", "(", "T", "F", ":"))) quietly(eval(x, baseenv()))

# Each value with its rank.
other_values <- function(name, current, default, choices, numbers, is_given) {
  ranked <- function(values, rank) lapply(values, function(value) list(value = value, rank = rank))
  if (is.character(default) && length(default) > 1) choices <- c(default, choices)
  found <- c(
    if (is.logical(current) && length(current) == 1 || is.null(current) && is.logical(default)) ranked(c(TRUE, FALSE), 0),
    ranked(utils::head(unique(choices), 16), 1),
    if (is.null(current) && !is_given && !length(choices)) ranked(numbers, 3),
    if (grepl(tolerances, name)) ranked(c(1e-14, 1e-10), 1)
  )
  if (is.numeric(current) && length(current) == 1 && is.finite(current)) {
    is_small <- current == round(current) && abs(current) < 100
    found <- c(
      found, if (is_small) ranked(c(if (current < 10) 0:9, current + 1, current - 1), 2), ranked(numbers, 1),
      if (is_given && current > 0) c(ranked(1 / current, 1), ranked(c(1 - current, sqrt(current), if (current <= 100) current^2), 3))
    )
  }
  values <- lapply(found, `[[`, "value")
  found[!duplicated(values) & !vapply(values, function(value) isTRUE(all.equal(value, current[1], tolerance = 0)), NA)]
}

empty <- new.env() # stands for an argument that is left out

# A change sets one argument of the call at `path`, leaves it out, or swaps two.
changes_of <- function(site, numbers) {
  found <- list()
  add <- function(at, value, text, rank, tightens = FALSE) {
    found[[length(found) + 1]] <<- list(path = site$path, at = at, value = value, text = text, rank = rank, tightens = tightens, name = callee(site$call))
  }
  if (is_model_formula(site$call)) add(3L, call("-", site$call[[3]], 1), "no intercept (- 1)", 1)
  definitions <- definitions_of(site$whole)
  if (!length(definitions)) return(found)
  numbered <- site$whole
  for (i in seq_along(numbered)[-1]) numbered[[i]] <- i - length(site$whole) + length(site$call)
  positions <- as.list(quietly(match.call(definitions[[1]], numbered)))[-1]
  defaults <- do.call(c, lapply(definitions, function(definition) as.list(formals(definition))))
  for (name in grep(untried, unique(names(defaults)), value = TRUE, invert = TRUE)) {
    at <- positions[[name]]
    has_default <- !identical(defaults[[name]], quote(expr = ))
    if (identical(at, 1L) || is.null(at) && !has_default) next # 1 is what a pipe hands over
    default <- if (has_default) constant_of(defaults[[name]])
    if (name %in% subjects && !is.character(default)) next
    current <- if (is.null(at)) default else quietly(if (is.name(site$call[[at]])) eval(site$call[[at]], globalenv()) else constant_of(site$call[[at]]))
    if (!is.null(at) && (has_default || isTRUE(nzchar(names(site$call)[at])))) {
      add(at, empty, if (length(default)) paste(name, "=", deparse(default[1], control = NULL)) else paste(name, "left at its default"), 1)
    }
    choices <- if (is.null(current) || is.character(current)) unlist(lapply(definitions, choices_in, name))
    for (other in other_values(name, current, default, choices, numbers, !is.null(at))) {
      add(if (is.null(at)) name else at, other$value, paste(name, "=", deparse(other$value, control = NULL)), other$rank, grepl(tolerances, name) && other$rank == 1)
    }
  }
  unnamed <- unnamed_arguments(site$call, setdiff(names(site$call), ""))
  if (length(unnamed) > 1 && identical(site$call, site$whole) && !"~" %in% all.names(site$call)) add(unnamed[1:2], NULL, "the first two arguments swapped", 0)
  found
}

with_change <- function(statement, change) {
  call <- if (length(change$path)) statement[[change$path]] else statement
  if (length(change$at) == 2) {
    call[change$at] <- call[rev(change$at)]
  } else if (identical(change$value, empty)) {
    holds_a_place <- change$at < length(call) && !isTRUE(nzchar(names(call)[change$at]))
    call[change$at] <- if (holds_a_place) list(quote(expr = ))
  } else {
    call[[change$at]] <- change$value
  }
  if (length(change$path)) `[[<-`(statement, change$path, call) else call
}
