# Puts a tap around each value that a script shows or writes.

writers <- "^(write|save$|saveRDS$|fwrite$|export$|dump$|vroom_write$)"
destinations <- words("file con path sink")
mappers <- words(
  "lapply sapply vapply Map mapply apply do.call walk walk2 pwalk iwalk map map_chr map2_chr imap imap_chr"
)

is_dots <- function(x) is.name(x) && as.character(x) %in% c("...", "")

# The flow of one shown value. `company` says what is printed with it: "none", "text" or other "values".
add_shown_flow <- function(x, at, action = "shown", manner = "", company = "none", form = NULL, ...) {
  reads <- reads_of(x)
  syntax$printed <- c(syntax$printed, reads, at$control, callee(unpiped(x)))
  note_literals(x)
  plain <- unpiped(x)
  is_summary <- callee(plain) == "summary" && length(plain) > 1
  subject <- if (is_summary) plain[[2]] else x
  if (is.null(form)) form <- form_at(x, is_shown = action == "shown")
  if (form == "look" && company != "none" && callee(plain) %in% counters) form <- "count"
  if (form == "look" && is_last_element(plain)) form <- "count"
  if (form == "computed" && is_accessor(x) && !at$is_local) form <- "gathered"
  if (form == "gathered" && "." %in% reads) form <- "computed" # a pipe's dot may stand for anything
  if (is_accessor(x) && grepl("^(print|format|toString)[.]", c(at$within, "")[1])) form <- "look"
  is_counter <- is.name(x) && reads %in% at$counters
  if (is_counter && (company == "values" || company == "text" && is.null(at$is_selective))) form <- "label"
  name <- if (is.name(subject) && !at$is_local && action == "shown") as.character(subject) else ""
  expression <- paste(trimws(deparse(x, 200, nlines = 2)), collapse = " ")
  add_flow(
    action, name, at, reads, form, expression, if (is_summary) "summary" else manner, ...,
    is_of_computed = is_summary && !is_selection(subject),
    summarised = if (is_summary && is_accessor(subject)) root_name(subject),
    may_be_label = !length(reads) || company != "none" && is_lookup(x)
  )
}

# `within` gives a value the taps that it needs inside, for it may itself print.
tap_leaves <- function(x, positions, at, ..., within = walk_shown) {
  leaves <- leaves_of(as.list(x)[positions])
  is_alone <- length(positions) == 1 && !is_text(unpiped(x[[positions]])) && !isTRUE(list(...)$is_warning)
  company <- if (length(leaves) > 1) "values" else if (is_alone) "none" else "text"
  is_printed <- is.null(list(...)$is_carried) && is.null(list(...)$destination)
  tap_leaf <- function(leaf, manner) {
    if (is_dots(leaf)) {
      syntax$dots <- add_shown_flow(leaf, at, company = "values", ...)
      return(leaf)
    }
    if (is_choice(leaf)) {
      may_be_data <- is_alone && callee(leaf) == "ifelse"
      if (!may_be_data && is_printed) note_phrases(alternatives(leaf), at)
      site <- add_shown_flow(leaf, at, company = company, form = "label", may_be_data = may_be_data, ...)
      return(as.call(list(tap, site, leaf)))
    }
    dots <- syntax$dots
    code <- within(leaf, at)
    syntax$dots <- dots
    as.call(list(tap, add_shown_flow(leaf, at, manner = manner, company = company, ...), code))
  }
  for (i in positions) x[i] <- list(map_leaves(x[[i]], tap_leaf))
  x
}

walk_shown <- function(x, at) {
  if (callee(unpiped(x)) %in% mappers) at$text_for <- callee(unpiped(x))
  walk(x, x, at)
}

# For a statement that formats its value, which R then prints.
tap_shown <- function(x, at) tap_leaves(call("(", x), 2L, at)

is_writer <- function(name) grepl(writers, name) && !name %in% printers

value_positions <- function(x) {
  positions <- switch(callee(x),
    cat = , message = , warning = unnamed_arguments(x, text_settings),
    capture.output = unnamed_arguments(x, c(text_settings, "type", "split")),
    save = , dump = which(names(x) == "")[-1],
    first_argument(x)
  )
  positions[!is.na(positions)]
}

# NA if the call prints to the console.
destination_position <- function(x, values) {
  position <- which(names(x) %in% destinations)[1]
  if (is.na(position) && (is_writer(callee(x)) || callee(x) %in% c("writeLines", "dput"))) {
    position <- setdiff(unnamed_arguments(x, setdiff(names(x), "")), values)[1]
  }
  is_console <- is.na(position) || deparse(x[[position]])[1] %in% c("\"\"", "stdout()", "stderr()")
  if (is_console) NA else position
}

# A printer or a writer with its taps, or NULL for any other call.
tap_output <- function(x, at) {
  name <- callee(unpiped(x))
  is_captured <- name == "capture.output" && "file" %in% names(unpiped(x))
  if (!is_writer(name) && !name %in% printers && !is_captured || name %in% syntax$own) return(NULL)
  if (callee(x) %in% pipes) return(tap_piped(x, at))
  values <- value_positions(x)
  destination <- destination_position(x, values)
  target <- if (!is.na(destination)) x[[destination]]
  if (callee(target) == "raw") return(NULL) # writeBin(x, raw()) gives the bytes, and writes nothing
  count <- length(syntax$flows)
  syntax$dots <- NULL
  action <- if (is.na(destination)) "shown" else "written"
  tapped <- tap_leaves(x, values, at, action, destination = target, is_warning = name == "warning")
  # save() and many print methods ask for their argument's name, so a variable is tapped ahead of the call.
  is_variable <- vapply(as.list(x)[values], function(value) is.name(value) && !is_dots(value), NA)
  ahead <- if (name %in% c("save", "dump")) values else if (length(values) == 1) values[is_variable]
  before <- as.list(tapped)[ahead]
  for (i in setdiff(values, ahead)) x[i] <- list(tapped[[i]])
  if (!is.null(syntax$dots)) before <- list(tap_dots(syntax$dots))
  sites <- count + seq_len(length(syntax$flows) - count)
  if (length(values) == 1 && is.numeric(x[[values]]) && is.na(destination)) {
    site <- add_flow("shown", "", at, character(), "input", deparse(x[[values]]))
    before <- list(as.call(list(tap, site, x[[values]])))
  } else if (!length(sites)) { # literal text, which must not look like a package's own printing
    before <- list(as.call(list(tap, add_flow("shown", "", at, character(), "label"), NULL)))
  } else if (!is.na(destination)) {
    is_own <- vapply(syntax$flows[sites], function(flow) identical(flow$destination, target), NA)
    x[[destination]] <- as.call(list(tap_destination, sites[is_own], target))
  }
  if (is.na(destination)) before <- c(before, tap_phrase(as.list(tapped)[values], at))
  if (length(before)) as.call(c(quote(`{`), unname(before), x)) else x
}

tap_dots <- function(site) bquote(.(tap_each)(.(site), list(...), .(text_settings)))

tap_piped <- function(x, at) {
  if (is_plain_pipe(x)) return(tap_output(unpiped(x), at))
  is_whole <- callee(x) == "%T>%" && length(unpiped(x)) == 2 && !is_dot(chain_start(x))
  if (is_whole && !is_writer(callee(unpiped(x)))) return(tap_leaves(x, 2L, at))
  x[[3]] <- call("{", tap_output(unpiped(x, quote(.)), fed_by(x, at)))
  x[2] <- list(walk(x[[2]], x[[2]], at))
  x
}

# The place of a pipe's stage, whose dot comes from all that is before it.
fed_by <- function(x, at) {
  at$control <- c(at$control, variables_in(x[[2]]))
  at
}

# These work on the frame that calls them.
framed <- words("assign NextMethod callNextMethod Recall")

# A call in a block or a loop, where nothing else would show that it printed. One that `is_last` keeps its value.
tap_dropped <- function(x, at, is_last) {
  name <- callee(x)
  is_primitive <- nzchar(name) && is.primitive(baseenv()[[name]])
  may_print <- grepl("^[[:alpha:]]", name) && !is_primitive && !name %in% c(structural, syntax$own, framed)
  if (!may_print || form_at(x, is_shown = TRUE) != "computed") return(x)
  reads <- variables_in(x)
  at$is_local <- TRUE # so that it is no flow of the statement's unless it prints
  site <- add_flow("shown", "", at, reads, "computed", trimws(deparse(x, 200, nlines = 1)))
  if (is_last) return(bquote(.(tap_last)(.(site), withVisible(.(x)))))
  bquote({
    .(tap_printing)(NULL)
    .(x)
    .(tap_printing)(.(site))
  })
}

# print, in lapply(results, print)
tap_mapped_printer <- function(printer, call, at) {
  expression <- trimws(deparse(call, 200, nlines = 1))
  site <- add_flow("shown", "", at, variables_in(call), "computed", expression)
  tapped <- if (as.character(printer) %in% c("cat", "message")) tap_dots(site) else bquote(.(tap)(.(site), ..1))
  bquote(function(...) {
    .(tapped)
    .(printer)(...)
  })
}

# The flow of a statement's own value, in case it is visible.
add_visible_flow <- function(x, at) {
  ends <- function(x) {
    name <- callee(x)
    if (name == "{" && length(x) > 1) return(ends(x[[length(x)]]))
    if (name == "if") return(unlist(lapply(as.list(x)[-(1:2)], ends), recursive = FALSE))
    if (name %in% c(assigners, loops)) return(list())
    if (name == "(") return(ends(if (callee(x[[2]]) %in% assigners) x[[2]][[2]] else x[[2]]))
    list(x)
  }
  last <- ends(x)
  if (!length(last)) return(NULL)
  forms <- vapply(last, form_at, "", is_shown = TRUE)
  if (callee(x) == "if") at$control <- variables_in(x[[2]])
  is_first_enough <- length(last) == 1 || all(forms != "computed")
  add_shown_flow(if (is_first_enough) last[[1]] else as.call(c(quote(`{`), last)), at)
}

# Text that is made here and printed elsewhere carries the values that went into it.
tap_message <- function(x, name, at) {
  if (is.null(name)) return(x)
  if (callee(x) == "c") {
    for (i in seq_along(x)[-1]) if (is.call(x[[i]])) x[[i]] <- tap_message(x[[i]], name, at)
    return(x)
  }
  plain <- if (is_plain_pipe(x)) unpiped(x) else x
  if (!callee(plain) %in% c(pasters, gluers, words("format formatC prettyNum format.pval percent"))) return(x)
  syntax$messages[[name]] <- name
  if (!name %in% syntax$carried) return(x)
  at$is_local <- TRUE
  tapped <- tap_leaves(call("(", x), 2L, at, is_carried = TRUE, within = function(leaf, at) leaf)
  as.call(list(carry, tapped[[2]]))
}
