# What a parallel worker's taps see ends with it. So it leaves word of any output that would go unjudged.

watch_forks <- function() {
  on_load("parallel", function() {
    prepend("mcfork", as.call(list(note_fork)), list(asNamespace("parallel")))
    prepend("sendMaster", bquote(.(note_lost_outputs)(what)), list(asNamespace("parallel")))
  })
}

# A cluster's workers inherit the variable; see tap_destination.
open_journal <- function() {
  kept$journal <- file.path(tempdir(), paste0("lost-outputs-", Sys.getpid()))
  Sys.setenv(RPARITY_JOURNAL = kept$journal)
}

note_fork <- function() kept$before_fork <- keep_output(NA)

decimals_in <- function(value) {
  numbers <- rapply(list(value), function(x) if (is.double(x)) as.vector(unclass(x)), how = "unlist")
  numbers[which(numbers != round(c(numbers, numeric())))]
}

# Whole numbers are taken for a report of progress. What the worker sends back is judged where it arrives.
note_lost_outputs <- function(sent) {
  force(sent)
  outputs <- without_messages(keep_output(NULL, kept$before_fork))
  if (!length(outputs$sites)) return()
  returned <- decimals_in(sent)
  is_lost <- mapply(function(flow, value) {
    is_data <- flow$form %in% c("computed", "gathered") && kind_of(value) == ""
    is_data && (flow$action == "written" || !all(decimals_in(value) %in% returned))
  }, syntax$flows[outputs$sites], outputs$values)
  if (any(is_lost)) cat(paste0(unique(outputs$sites[is_lost]), "\n", collapse = ""), file = kept$journal, append = TRUE)
}

lost_in_worker <- structure(list(), class = "lost_in_worker")

keep_lost_outputs <- function() {
  if (!isNamespaceLoaded("parallel") || !.Internal(file.exists(kept$journal))) return()
  for (site in sort(unique(as.integer(readLines(kept$journal))))) keep_output(site, lost_in_worker)
  unlink(kept$journal)
}
