# The taps stand in the script's own code, which may be sent to another R process. There they keep nothing.

portable <- function(code) eval(substitute(code), baseenv())
tap <- portable(function(site, value) {
  if (!is.null(keep <- .AutoloadEnv$.rparity_keep)) keep(site, value)
  value
})
tap_destination <- portable(function(site, value) {
  if (!is.null(keep <- .AutoloadEnv$.rparity_destination)) {
    keep(site, value)
  } else if (nzchar(journal <- .Internal(Sys.getenv("RPARITY_JOURNAL", "")))) {
    cat(paste0(site, "\n", collapse = ""), file = journal, append = TRUE)
  }
  value
})
tap_each <- portable(function(site, arguments, settings) {
  keep <- .AutoloadEnv$.rparity_keep
  arguments[names(arguments) %in% settings] <- NULL
  if (!is.null(keep)) for (value in arguments) keep(site, value)
})
tap_printing <- portable(function(site) if (!is.null(keep <- .AutoloadEnv$.rparity_printing)) keep(site))
tap_last <- portable(function(site, result) {
  keep <- .AutoloadEnv$.rparity_printing
  if (!is.null(keep)) keep(NULL)
  # A value stands for what is printed on the way to it, such as a fit's progress.
  if (is.null(result$value) && !is.null(keep)) keep(site)
  if (result$visible) result$value else invisible(result$value)
})
carry <- portable(function(text) if (is.null(keep <- .AutoloadEnv$.rparity_carry)) text else keep(text))
