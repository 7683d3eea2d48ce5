# R's profile for a timed run. Rscript runs the script itself, and calls back after each top-level statement.
local({
  script <- Sys.getenv("RPARITY_SCRIPT")
  log <- Sys.getenv("RPARITY_LOG")
  status_file <- Sys.getenv("RPARITY_STATUS_FILE")
  collation <- Sys.getenv("RPARITY_COLLATION")
  Sys.unsetenv("R_PROFILE_USER") # a cluster's workers are not timed
  if (capabilities("ICU")) icuSetCollate(locale = if (collation == "C") "ASCII" else collation)
  process <- Sys.getpid()
  ends <- numeric()
  mark <- function(...) {
    ends[length(ends) + 1] <<- unclass(Sys.time())
    TRUE
  }
  # R calls this last before the script, to attach its default packages.
  attach_defaults <- .First.sys
  unlockBinding(".First.sys", baseenv())
  assign(".First.sys", envir = baseenv(), function() {
    attach_defaults()
    addTaskCallback(mark)
    mark()
  })
  reg.finalizer(globalenv(), onexit = TRUE, function(...) {
    if (Sys.getpid() != process) return()
    lines <- vapply(attr(parse(script, keep.source = TRUE), "srcref"), `[`, 1L, 1)
    done <- seq_len(min(length(lines), length(ends) - 1))
    status <- if (nzchar(status_file)) readLines(status_file)
    writeLines(c(sprintf("statement %d %.6f", lines[done], diff(ends)[done]), status), log)
  })
  invisible()
})
