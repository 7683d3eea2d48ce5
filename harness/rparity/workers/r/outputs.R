# Keeps what the taps see while a statement runs.

kept <- list2env(list(files = list(), ran = integer(), carried = new.env()))

keep_output <- local({
  count <- 0L
  sites <- integer()
  values <- list()
  function(site, value) {
    if (is.null(site)) { # hands over what it has, and keeps the first `value`
      taken <- seq_len(count - value) + value
      found <- list(sites = sites[taken], values = values[taken])
      values[taken] <<- list(NULL)
      count <<- as.integer(value)
      return(found)
    }
    if (is.na(site)) return(count)
    # A data.table changes under a reference to it.
    if (is.list(value) && inherits(value, "data.table")) value <- data.table::copy(value)
    count <<- count + 1L
    sites[count] <<- site
    values[count] <<- list(value)
  }
})

keep_destination <- function(sites, destination) {
  if (!all(sites %in% kept$ran)) kept$ran <- union(kept$ran, sites)
  if (inherits(destination, "connection")) destination <- summary(destination)$description
  name <- if (is.character(destination) && length(destination) == 1) basename(destination) else ""
  files <- kept$files
  kept$files <- NULL # so that it grows in place
  for (site in as.character(sites)) files[[site]][length(files[[site]]) + 1L] <- name
  kept$files <- files
}

text_key <- function(text) substr(enc2utf8(text[1]), 1, 2000)

# Text with no number in it, or that reads like an identifier, is data in its own right.
keep_carried <- function(text) {
  mark <- keep_output(NA)
  force(text)
  held <- keep_output(NULL, mark)
  is_own <- vapply(syntax$flows[held$sites], function(flow) isTRUE(flow$is_carried), NA)
  for (i in which(!is_own)) keep_output(held$sites[i], held$values[[i]])
  held <- without_messages(lapply(held, `[`, is_own))
  is_message <- is.character(text) && length(text) && any(vapply(held$values, is.numeric, NA)) &&
    isTRUE(grepl("[[:space:]]|[0-9][.,][0-9]|%", text[1]))
  if (is_message) kept$carried[[text_key(text)]] <- c(held, list(size = length(text)))
  text
}

is_message <- function(value) {
  if (!is.character(value) || !length(kept$carried)) return(FALSE)
  is_carried <- function(text) !is.na(text) && nzchar(text) && !is.null(kept$carried[[text_key(text)]])
  any(vapply(value[seq_len(min(length(value), 1000))], is_carried, NA))
}

# Replaces each message by the values that it carries.
without_messages <- function(outputs) {
  if (!length(kept$carried)) return(outputs)
  pieces <- Map(function(site, value) {
    if (!is_message(value)) return(list(list(sites = site, values = list(value))))
    found <- list()
    while (length(value)) {
      carried <- if (nzchar(value[1])) kept$carried[[text_key(value)]]
      found[[length(found) + 1]] <- if (is.null(carried)) list(sites = site, values = list(value[1])) else carried
      value <- value[-seq_len(max(carried$size, 1))]
    }
    found
  }, outputs$sites, outputs$values)
  pieces <- unlist(pieces, recursive = FALSE)
  sites <- as.integer(unlist(lapply(pieces, `[[`, "sites")))
  list(sites = sites, values = do.call(c, lapply(pieces, `[[`, "values")))
}

plot_classes <- words(
  "gg ggplot ggplot2::ggplot trellis htmlwidget recordedplot grob gtable theme uneval knit_image_paths"
)
housekeeping_classes <- words("connection cluster proc_time txtProgressBar sessionInfo fs_path packageIQR")

kind_of <- function(value) {
  if (is.function(value)) return("code")
  if (is.language(value)) return("input")
  if (is.character(value) && is_message(value)) return("message")
  first <- if (!is.object(value) && is.list(value) && length(value)) value[[1]] else value
  if (inherits(first, plot_classes) && !inherits(value, "datatables")) return("plot")
  if (inherits(value, housekeeping_classes)) "housekeeping" else ""
}

printed_text <- structure(list(), class = "printed_text")

# NULL, or the list of NULLs that lapply() gives for a function that only prints.
is_nothing <- function(value) {
  is_plain_list <- is.list(value) && !is.object(value)
  is.null(value) || !length(value) && !is.atomic(value) || is_plain_list && all(vapply(value, is.null, NA))
}

is_label <- function(flow, value) {
  if (!is.character(value) || is.object(value)) return(FALSE)
  if (!any(grepl("[[:alnum:]]", value))) return(TRUE)
  is_word <- length(value) == 1 && !grepl("[0-9]", value)
  isTRUE(flow$may_be_label) && (is_word || all(value %in% syntax$literals))
}

# Python counts here the pieces of text with a digit that reach the console.
console <- list2env(list(pieces = integer(1)))

# Called before a call whose value is dropped, and after it with its site. A package's function may print numbers.
keep_printing <- local({
  before <- NULL
  function(site) {
    now <- c(console$pieces[1], keep_output(NA))
    is_unexplained <- !is.null(site) && length(before) && now[1] > before[1] && now[2] == before[2]
    before <<- if (is.null(site)) now
    if (is_unexplained) keep_output(site, printed_text)
  }
})

shown_kind <- function(flow, value, is_series) {
  if (identical(value, printed_text)) return("printed")
  if (identical(value, lost_in_worker)) return("in_worker")
  if (isTRUE(flow$may_be_data) && length(value) > 1 && !is_series) return("computed")
  # A warning's text is often a package's own, passed on. One that was caught or suppressed shows nothing.
  if (isTRUE(flow$is_warning) && !(is.numeric(value) && length(state$warnings))) return("label")
  if (is_nothing(value) || is_label(flow, value)) return("label")
  is_frame_summary <- is.table(value) && is.character(value) && !isTRUE(flow$is_of_computed) ||
    !is.null(flow$summarised) && is.data.frame(peek(flow$summarised))
  kind <- if (is_frame_summary) "look" else kind_of(value)
  # R's own plots are invisible, so a function of that name that gives a visible value is another package's.
  if (kind == "" && flow$form == "plot") "computed" else kind
}

are_single_values <- function(values) {
  length(values) > 1 && all(lengths(values) == 1L) && is.atomic(values[[1]]) && {
    classes <- unique(vapply(values, function(value) class(value)[1], ""))
    all(classes %in% c("numeric", "integer", "logical")) || identical(classes, "character")
  }
}

# For each value: its site, kind, whether it is a series, its file, and its description.
take_outputs <- function(limits, most) {
  if (keep_output(NA) < 300 && !state$is_long) uncompiled()
  outputs <- without_messages(keep_output(NULL, 0L))
  found <- list()
  order <- integer()
  for (positions in split(seq_along(outputs$sites), outputs$sites)) {
    site <- outputs$sites[positions[1]]
    values <- outputs$values[positions]
    files <- kept$files[[as.character(site)]]
    if (is.null(files)) files <- ""
    is_series <- are_single_values(values) && length(unique(files)) == 1
    if (is_series) values <- list(unlist(values, use.names = FALSE))
    if (all(vapply(values, is.null, NA))) values <- values[1] # literal text, however often a loop prints it
    for (i in seq_len(min(length(values), most + 1 - length(found)))) {
      kind <- shown_kind(syntax$flows[[site]], values[[i]], is_series)
      is_wanted <- length(limits) && !is.null(values[[i]]) && !kind %in% c("plot", "code", "housekeeping")
      description <- if (is_wanted) do.call(describe, c(list(values[[i]]), limits), quote = TRUE)
      file <- files[min(i, length(files))]
      found[[length(found) + 1]] <- list(paste(site, kind, is_series, file, sep = "\x1f"), description)
      order[length(found)] <- positions[i]
    }
  }
  kept$files <- list()
  found[order(order)]
}

# The files that the script would have written, had a branch run.
skipped_destinations <- function() {
  not_run <- syntax$flows[!seq_along(syntax$flows) %in% kept$ran]
  skipped <- Filter(Negate(is.null), lapply(not_run, `[[`, "destination"))
  is_path <- function(x) all(functions_in(x) %in% c("file.path", "paste", "paste0", "here", "::"))
  paths <- lapply(Filter(is_path, skipped), function(x) tryCatch(eval(x, globalenv()), error = function(e) NULL))
  c(character(), unlist(Filter(is.character, paths)))
}
