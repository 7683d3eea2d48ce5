# Prepares R, runs one statement at a time and reports what changed.

attach_defaults <- function() {
  detach("package:utils") # to attach it again in its usual place
  packages <- c("methods", "datasets", "utils", "grDevices", "graphics", "stats")
  for (package in packages) library(package, character.only = TRUE)
  options(defaultPackages = packages[-1], device = function(...) grDevices::pdf(NULL))
}

begin <- function(script, sample_kind, collation) {
  if (capabilities("ICU")) {
    icuSetCollate(locale = if (collation == "C") "ASCII" else collation)
  } else if (collation != "C") {
    stop('this R has no ICU, so it cannot pin a collation: set collation = "C"', call. = FALSE)
  }
  suppressWarnings(RNGkind(sample.kind = sample_kind))
  # As in a fresh R, the first draw seeds from the clock, and does so afresh in each fork.
  rm(".Random.seed", envir = globalenv())
  note_reseeding()
  state$seeded <- state$drew <- state$sampled <- state$held <- FALSE # whatever packages did while loading
  prepend("commandArgs", bquote(return(if (trailingOnly) character() else .(c("R", paste0("--file=", script))))))
}

keep_warning <- function(condition) {
  if (length(state$warnings) < 50 && getOption("warn") >= 0) {
    state$warnings <- union(state$warnings, conditionMessage(condition))
  }
}

# Under eval() or withCallingHandlers() a script's `if (sys.nframe() == 0)` block would be skipped in silence.
# These are the internals of withCallingHandlers() and withVisible(), which add no frame.
at_top_level <- function(expression) {
  handlers <- list(warning = keep_warning)
  bquote({
    .Internal(.addCondHands("warning", .(handlers), .(globalenv()), NULL, TRUE))
    .(keep_result)(.Internal(withVisible(.(expression))))
  })
}

keep_result <- function(result) {
  state$result <- result
  NULL
}

# Printing can fail or draw random numbers, so it must happen as under Rscript.
print_result <- function() {
  result <- state$result
  state$result <- NULL
  if (result$visible) {
    printer <- if (isS4(result$value)) quote(methods::show(x)) else quote(base::print(x))
    withCallingHandlers(eval(printer, list(x = result$value), globalenv()), warning = keep_warning)
  }
  NULL
}

effects <- function() {
  before <- state$variables
  now <- as.list.environment(globalenv(), sorted = TRUE)
  was <- match(names(now), names(before))
  same <- vapply(seq_along(now), function(i) !is.na(was[i]) && identical(now[[i]], before[[was[i]]]), NA)
  state$variables <- now
  note_draws()
  found <- list(
    names = as.character(names(now)), rebound = as.character(names(now)[!same]),
    stream = if (state$seeded && length(random_seed()) == 625) random_seed() else integer(),
    drew = state$drew, simulated = state$simulated >= 10, warnings = state$warnings
  )
  state$drew <- FALSE
  state$simulated <- 0
  state$warnings <- character()
  found
}

is_code <- function(name) is.function(globalenv()[[name]])

end <- function() {
  try(grDevices::graphics.off(), silent = TRUE)
  if (length(getAllConnections()) > 3) closeAllConnections() # it runs a full garbage collection
  packages <- setdiff(sort(loadedNamespaces(), method = "radix"), "base")
  versions <- vapply(packages, function(package) getNamespaceVersion(package)[[1]], "")
  r_version <- as.character(getRversion())
  added <- versions != r_version
  list(
    packages = c("R", packages[added]), versions = c(r_version, versions[added]),
    platform = R.version$platform, sampled = state$sampled
  )
}
