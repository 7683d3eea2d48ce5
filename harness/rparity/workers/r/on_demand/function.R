# Loads the function that a probe calls, and answers one call at a time.

probed <- new.env()

keep_function <- function(name, fun) {
  if (!is.function(fun)) stop("there is no function of that name", call. = FALSE)
  probed$name <- name
  probed$fun <- fun
  probed$home <- list2env(`names<-`(list(fun), name), parent = globalenv())
  NULL
}

load_from_package <- function(package, name) {
  suppressWarnings(library(package, character.only = TRUE))
  exported <- name %in% getNamespaceExports(package)
  keep_function(name, if (exported) getExportedValue(package, name) else asNamespace(package)[[name]])
}

load_from_code <- function(code, name) {
  suppressWarnings(eval(parse(text = code, keep.source = FALSE), globalenv()))
  keep_function(name, get0(name, globalenv(), mode = "function"))
}

describe_within_limits <- function(value) describe_quickly(value, limits[1], limits[2], limits[3])

# Whether it failed, drew and warned; then the value's description, or the error's message.
answer <- function(code, seed) {
  set.seed(seed)
  before <- globalenv()$.Random.seed
  failed <- warned <- FALSE
  result <- tryCatch(
    withCallingHandlers(
      eval(str2lang(code), new.env(FALSE, probed$home)),
      warning = function(condition) {
        warned <<- TRUE
        tryInvokeRestart("muffleWarning")
      }
    ),
    error = function(condition) {
      failed <<- TRUE
      paste(conditionMessage(condition), collapse = " ")
    }
  )
  drew <- !identical(before, globalenv()$.Random.seed)
  list(as.integer(c(failed, drew, warned)), if (failed) result else describe_within_limits(result))
}

# A condition sees a call's arguments as the function would, defaults included.
excuses <- function(codes, conditions) {
  parsed <- lapply(conditions, str2lang)
  faults <- rep("", length(conditions))
  works <- rep(FALSE, length(conditions))
  first_true <- function(code) {
    arguments <- lapply(as.list(str2lang(code))[-1], eval, globalenv())
    frame <- tryCatch(frame_of(method_for(arguments), arguments, choose = TRUE), error = function(e) globalenv())
    holds <- vapply(seq_along(parsed), function(i) {
      value <- tryCatch(suppressWarnings(eval(parsed[[i]], frame)), error = conditionMessage)
      is_flag <- is.logical(value) && length(value) == 1
      if (is_flag) works[i] <<- TRUE else faults[i] <<- if (is.character(value)) value[1] else "it is not TRUE or FALSE"
      is_flag && isTRUE(value)
    }, NA)
    match(TRUE, holds, 0L) - 1L
  }
  found <- vapply(codes, first_true, 0L, USE.NAMES = FALSE)
  if (length(codes) > 100 && !all(works)) {
    stop(sprintf("`%s` fails on every call: %s", conditions[!works][1], faults[!works][1]), call. = FALSE)
  }
  found
}
