# What a script's text says: its statements, the names they assign and the packages they use.

parse_script <- function(lines, label) {
  parsed <- parse(text = lines, srcfile = srcfilecopy(label, lines), keep.source = TRUE)
  starts <- vapply(attr(parsed, "srcref"), function(reference) reference[[7]], 1L)
  # Rscript keeps no source references, and they would show in what functions print.
  statements <- as.list(parse(text = lines, keep.source = FALSE))
  last <- length(statements)
  if (last) statements[last] <- list(without_last_quit(statements[[last]]))
  state$statements <- statements
  Map(function(statement, line) list(line, targets(statement, "value")), statements, starts)
}

statement_call <- function(step) at_top_level(state$statements[[step]])

expression_call <- function(text) at_top_level(as.call(c(quote(`{`), parse(text = text, keep.source = FALSE))))

callee <- function(call) {
  head <- call[[1]]
  if (is.call(head) && identical(head[[1]], quote(`::`))) head <- head[[3]]
  if (is.name(head)) as.character(head) else ""
}

inner_calls <- function(call) {
  parts <- as.list(call)
  parts[vapply(parts, is.call, NA)]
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
  if (!callee(statement) %in% c("q", "quit") || length(inner_calls(statement[-1]))) {
    return(FALSE)
  }
  status <- match.call(quit, statement)$status
  is.null(status) || (is.numeric(status) && status == 0)
}

# The role of each assigned name, in the order of assignment. "?" marks a branch that may not run.
targets <- function(call, role) {
  if (!is.call(call)) return(character())
  name <- callee(call)
  if (name %in% c("function", "local", "quote", "bquote", "expression", "~", "with", "within", "%dopar%")) {
    return(character())
  }
  looping <- name %in% c("for", "while", "repeat", "%do%")
  found <- unlist(lapply(unname(inner_calls(call)), targets, if (looping) "looped" else role))
  if (name %in% c("if", "switch", "try", "tryCatch") && length(found)) found[] <- sub("[?]?$", "?", found)
  assigned <- switch(name,
    "<-" = , "=" = , "<<-" = root_name(call[[2]]),
    "for" = as.character(call[[2]]),
    "foreach" = grep("^[^.]", names(call), value = TRUE)
  )
  roles <- rep(if (name %in% c("for", "foreach")) "counter" else role, length(assigned))
  c(character(), found, `names<-`(roles, assigned))
}

# x, in names(x)[2] <- "b"
root_name <- function(target) {
  while (is.call(target) && length(target) > 1) target <- target[[2]]
  if (is.name(target) || is.character(target)) as.character(target)
}

packages_used <- function(call) {
  if (!is.call(call)) return(character())
  loads <- callee(call) %in% c("library", "require", "requireNamespace", "::", ":::") && length(call) > 1
  c(if (loads) root_name(call[[2]]), unlist(lapply(inner_calls(call), packages_used)))
}

preload <- function(packages) {
  packages <- setdiff(c(unlist(lapply(state$statements, packages_used)), packages), c("R", loadedNamespaces()))
  # A package that does not load is reported by the run itself, with its line.
  for (package in packages) requireNamespace(package, quietly = TRUE)
  if (length(packages)) gc() # or each fork would collect the same garbage
  NULL
}
