# Runs a piece of code for run_r, and afterwards undoes what plain code can have done.

snippet <- new.env()

preload_packages <- function(packages) {
  for (package in packages) {
    # Its functions are read from disk now, or else they would be in every fork.
    if (suppressWarnings(requireNamespace(package, quietly = TRUE))) try(as.list(asNamespace(package)), silent = TRUE)
  }
  snippet$settings <- settings()
  snippet$sample_kind <- RNGkind()[3]
  NULL
}

settings <- function() list(options(), search(), loadedNamespaces())

# Functions that can leave more behind than variables and a seed, or can reach one that does.
names_with_effects <- function() {
  patterns <- c(
    "^[.]", "[Nn]amespace", "[Ee]nv", "Connection", "Binding", "Callback", "Handlers", "[Ff]ile", "^[Ss]ys[.]",
    "^(library|require|autoload|attach|detach|source|options|set[A-Zw]|assign|delayed|register|reg[.]|lock|trac)",
    "^(untrace|debug|sink|eval|parse|str2|get|mget|dynGet|match[.]fun|do[.]call|as[.](name|symbol)|parent[.]frame)",
    "^(url|unz|pipe|fifo|socket|server|system|dyn[.]|icu|gc|mem[.]|load|save|read|scan|dget|temp|dir|unlink|push)",
    "^(q|quit|commandArgs|conflictRules|bindtextdomain|browser|open|close|trace|balance|use|Exec|Tailcall)$"
  )
  in_base <- grep(paste(patterns, collapse = "|"), ls(baseenv(), all.names = TRUE), value = TRUE)
  in_others <- unlist(lapply(c("utils", "methods", "graphics", "grDevices"), getNamespaceExports))
  c(in_base, setdiff(in_others, c("head", "tail", "combn", "is")))
}

# As under Rscript, statements run with no frame above them and print what is visible; the last gives its value.
snippet_call <- function(code, label) {
  statements <- as.list(parse(text = code, srcfile = label, keep.source = FALSE))
  snippet$value <- snippet$error <- NULL
  snippet$warnings <- character()
  handlers <- list(warning = keep_snippet_warning, error = function(condition) snippet$error <- condition)
  steps <- lapply(seq_along(statements), function(i) {
    then <- if (i < length(statements)) show_result else keep_value
    as.call(list(then, bquote(.Internal(withVisible(.(statements[[i]]))))))
  })
  handling <- bquote(.Internal(.addCondHands(.(names(handlers)), .(handlers), .(globalenv()), NULL, TRUE)))
  as.call(c(quote(`{`), handling, steps))
}

keep_snippet_warning <- function(condition) {
  if (length(snippet$warnings) < 50 && getOption("warn") >= 0) {
    snippet$warnings <- union(snippet$warnings, conditionMessage(condition))
  }
  if (getOption("warn") < 2) tryInvokeRestart("muffleWarning")
}

show_result <- function(result) {
  if (result$visible) eval(quote(base::print(x)), list(x = result$value), globalenv())
}

keep_value <- function(result) snippet$value <- result$value

snippet_error <- function() as.character(if (!is.null(snippet$error)) conditionMessage(snippet$error))

snippet_warnings <- function() snippet$warnings

snippet_values <- function(...) {
  variables <- Filter(Negate(is.function), as.list.environment(globalenv(), sorted = TRUE))
  lapply(c(variables, list(.Last.value = snippet$value)), describe_quickly, ...)
}

close_files <- function() {
  if (length(.Devices) > 1) try(grDevices::graphics.off(), silent = TRUE)
  if (length(getAllConnections()) > 3) closeAllConnections()
}

# FALSE if more has changed than this can undo.
undo_snippet <- function() {
  snippet$value <- snippet$error <- NULL
  suppressWarnings(RNGkind("default", "default", snippet$sample_kind))
  rm(list = names(globalenv()), envir = globalenv())
  identical(settings(), snippet$settings)
}
