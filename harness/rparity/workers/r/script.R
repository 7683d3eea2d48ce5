# A script as a whole: its statements, how it ends, and the packages that it names.

parse_script <- function(lines, label) {
  twins <- parse(text = lines, srcfile = srcfilecopy(label, lines), keep.source = TRUE)
  # Rscript keeps no source references, and they would show in what functions print.
  statements <- as.list(parse(text = lines, keep.source = FALSE))
  last <- length(statements)
  if (last) statements[last] <- list(without_last_quit(statements[[last]]))
  state$statements <- statements
  state$uses_last_value <- any(grepl(".Last.value", lines, fixed = TRUE))
  constants <- vapply(statements, constant_name, "")
  others <- which(constants == "")
  state$tapped <- vector("list", last)
  state$tapped[others] <- analyse(statements[others], twins[others], 0L, steps = others)
  values <- lapply(statements[constants != ""], `[[`, 3)
  syntax$literals <- c(syntax$literals, unlist(Filter(is.character, values)))
  state$is_long <- length(others) > 300
  lines <- matrix(as.integer(unlist(attr(twins, "srcref"))), 8)
  paste(lines[7, ], lines[8, ], constants, collapse = "\x1f")
}

# k, in k <- 3. Generated scripts have thousands of these, and nothing about them needs watching.
constant_name <- function(x) {
  is_assignment <- is.call(x) && (identical(x[[1]], quote(`<-`)) || identical(x[[1]], quote(`=`)))
  if (!is_assignment || !is.name(x[[2]]) || !is.atomic(x[[3]])) return("")
  name <- as.character(x[[2]])
  if (startsWith(name, ".")) "" else name
}

# A last line that only says "I am done" does not end the script early.
without_last_quit <- function(statement) {
  if (!is.call(statement)) return(statement)
  if (is_clean_quit(statement)) return(quote(invisible()))
  ends <- switch(callee(statement), "{" = setdiff(length(statement), 1), "if" = seq_along(statement)[-(1:2)])
  for (end in ends) statement[end] <- list(without_last_quit(statement[[end]]))
  statement
}

is_clean_quit <- function(statement) {
  if (!callee(statement) %in% c("q", "quit") || length(Filter(is.call, as.list(statement)[-1]))) return(FALSE)
  status <- match.call(quit, statement)$status
  is.null(status) || (is.numeric(status) && status == 0)
}

loaders <- c("library", "require", "requireNamespace", "::", ":::")

packages_used <- function(call) {
  if (!is.call(call) || !any(all.names(call) %in% loaders)) return(character())
  loads <- is.name(call[[1]]) && callee(call) %in% loaders && length(call) > 1
  c(if (loads) root_name(call[[2]]), unlist(lapply(Filter(is.call, as.list(call)), packages_used)))
}

preload <- function(packages) {
  packages <- setdiff(c(unlist(lapply(state$statements, packages_used)), packages), c("R", "", loadedNamespaces()))
  # A package that does not load is reported by the run itself, with its line.
  for (package in packages) requireNamespace(package, quietly = TRUE)
  if (length(packages)) gc() # or each fork would collect the same garbage
  NULL
}
