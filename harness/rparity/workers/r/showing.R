# Puts a tap around each value that a script shows or writes, inside the calls that round or format it.

writers <- "^(write|save$|saveRDS$|fwrite$|export$|dump$|vroom_write$)"
destinations <- words("file con path sink")
mappers <- words("lapply sapply vapply Map mapply apply walk map iwalk do.call")

# The taps stand in the script's own code, which may be sent to another R process. There they do nothing.
portable <- function(code) eval(substitute(code), baseenv())
tap <- portable(function(site, value) {
  if (!is.null(keep <- .AutoloadEnv$.rparity_keep)) keep(site, value)
  value
})
tap_destination <- portable(function(site, value) {
  if (!is.null(keep <- .AutoloadEnv$.rparity_destination)) keep(site, value)
  value
})
carry <- portable(function(text) if (is.null(keep <- .AutoloadEnv$.rparity_carry)) text else keep(text))

is_formatted <- function(x) {
  name <- callee(unpiped(x))
  name %in% c(formatters, pasters, gluers) && !name %in% syntax$own
}

unnamed_arguments <- function(x, but = character()) {
  which(seq_along(x) > 1 & !(if (is.null(names(x))) "" else names(x)) %in% but)
}

first_argument <- function(x) {
  if (is.null(names(x))) return(if (length(x) > 1) 2L)
  c(which(names(x) %in% c("x", "object", "text")), which(names(x) == "")[-1])[1]
}

text_settings <- words("sep collapse fill labels append file appendLF domain fmt recycle0")

# Applies `at_leaf` to each value that goes into a display, and gives the call that results.
map_leaves <- function(x, at_leaf, manner = "") {
  name <- callee(x)
  if (name %in% pipes && !"." %in% all.names(x[[3]])) {
    stage <- callee(unpiped(x))
    if (!stage %in% c(formatters, pasters, printers)) return(at_leaf(x, manner))
    x[2] <- list(map_leaves(x[[2]], at_leaf, if (stage == "percent") "percent" else manner))
    return(x)
  }
  inner <- if (name %in% syntax$own) {
    NULL
  } else if (name %in% c(formatters, "(", "as.character", "capture.output", "print")) {
    first_argument(x)
  } else if (name %in% pasters || name == "c" && any(vapply(as.list(x)[-1], is_text, NA))) {
    unnamed_arguments(x, text_settings)
  } else if (name %in% c("if", "ifelse") && any(vapply(as.list(x)[-(1:2)], is_text, NA))) {
    seq_along(x)[-(1:2)]
  } else if (name %in% gluers) {
    return(map_glued(x, at_leaf))
  }
  if (!length(inner) || anyNA(inner)) return(if (is.call(x) || is.name(x)) at_leaf(x, manner) else x)
  for (i in inner) x[i] <- list(map_leaves(x[[i]], at_leaf, if (name == "percent") "percent" else manner))
  x
}

is_text <- function(x) is.character(x) || callee(x) %in% c(pasters, gluers)

map_glued <- function(x, at_leaf) {
  template <- paste(Filter(is.character, as.list(x)[-1]), collapse = "")
  codes <- regmatches(template, gregexpr("(?<!\\{)\\{\\K[^{}]+(?=\\})", template, perl = TRUE))[[1]]
  parsed <- lapply(setNames(nm = unique(codes)), function(code) tryCatch(str2lang(code), error = function(e) NULL))
  tapped <- lapply(Filter(Negate(is.null), parsed), map_leaves, at_leaf)
  if (!length(tapped) || ".transformer" %in% names(x)) return(if (length(x) == 2 && is.character(x[[2]])) x else at_leaf(x, ""))
  x$.transformer <- eval(bquote(function(text, envir) {
    tapped <- .(tapped)
    eval(if (text %in% names(tapped)) tapped[[text]] else parse(text = text, keep.source = FALSE), envir)
  }), baseenv())
  x
}
setNames <- function(nm) `names<-`(nm, nm)

leaves_of <- function(parts) {
  found <- list()
  for (part in parts) map_leaves(part, function(leaf, manner) found[[length(found) + 1]] <<- leaf)
  found
}

is_dots <- function(x) is.name(x) && as.character(x) %in% c("...", "")

# The flow of one shown value. `company` says what is printed with it: "none", "text" or other "values".
add_shown_flow <- function(x, at, action = "shown", manner = "", company = "none", ...) {
  reads <- reads_of(x)
  syntax$printed <- c(syntax$printed, reads, callee(x))
  note_literals(x)
  plain <- unpiped(x)
  is_summary <- callee(plain) == "summary" && length(plain) > 1
  subject <- if (is_summary) plain[[2]] else x
  form <- form_at(x, is_shown = action == "shown")
  if (form == "look" && company != "none" && callee(plain) %in% counters) form <- "count"
  if (form == "computed" && is_accessor(x) && !at$is_local) form <- "gathered"
  if (is_accessor(x) && grepl("^(print|format|toString)[.]", c(at$within, "")[1])) form <- "look"
  is_counter <- is.name(x) && reads %in% at$counters
  if (is_counter && (company == "values" || company == "text" && is.null(at$is_selective))) form <- "label"
  name <- if (is.name(subject) && !at$is_local && action == "shown") as.character(subject) else ""
  expression <- paste(trimws(deparse(x, 200, nlines = 2)), collapse = " ")
  add_flow(
    action, name, at, reads, form, expression, if (is_summary) "summary" else manner, ...,
    summarised = if (is_summary && is_accessor(subject)) root_name(subject),
    may_be_label = !length(reads) || company != "none" && (is_accessor(x) || callee(x) == "[")
  )
}

tap_leaves <- function(x, positions, at, ...) {
  leaves <- leaves_of(as.list(x)[positions])
  is_alone <- length(positions) == 1 && !is_text(x[[positions]])
  company <- if (length(leaves) > 1) "values" else if (is_alone) "none" else "text"
  for (i in positions) x[i] <- list(map_leaves(x[[i]], function(leaf, manner) {
    if (is_dots(leaf)) {
      site <- add_shown_flow(leaf, at, company = "values", ...)
      syntax$dots <- site
      return(leaf)
    }
    as.call(list(tap, add_shown_flow(leaf, at, manner = manner, company = company, ...), leaf))
  }))
  x
}

# For a statement that formats its value, which R then prints.
tap_shown <- function(x, at) tap_leaves(call("(", x), 2L, at)

# A printer or a writer with its taps, or NULL for any other call.
tap_output <- function(x, at) {
  name <- callee(unpiped(x))
  is_writer <- grepl(writers, name) && !name %in% printers
  if (!is_writer && !name %in% printers || name %in% syntax$own) return(NULL)
  if (callee(x) %in% pipes) return(tap_piped(x, at, is_writer))
  values <- if (name %in% c("cat", "message")) unnamed_arguments(x, text_settings) else if (name %in% c("save", "dump")) which(names(x) == "")[-1] else first_argument(x)
  values <- values[!is.na(values)]
  destination <- which(names(x) %in% destinations)[1]
  if (is.na(destination) && (is_writer || name %in% c("writeLines", "dput"))) {
    destination <- setdiff(unnamed_arguments(x, setdiff(names(x), "")), values)[1]
  }
  if (!is.na(destination) && deparse(x[[destination]])[1] %in% c("\"\"", "stdout()", "stderr()")) destination <- NA
  first <- length(syntax$flows) + 1L
  action <- if (is.na(destination)) "shown" else "written"
  target <- if (!is.na(destination)) x[[destination]]
  syntax$dots <- NULL
  before <- if (name %in% c("save", "dump")) as.list(tap_leaves(x, values, at, action, destination = target))[values]
  if (is.null(before)) x <- tap_leaves(x, values, at, action, destination = target)
  if (!is.null(syntax$dots)) before <- list(bquote(lapply(list(...), .(tap), site = .(syntax$dots))))
  if (length(syntax$flows) < first) { # literal text, which must not look like a package's own printing
    before <- list(as.call(list(tap, add_flow("shown", "", at, character(), "label"), NULL)))
  } else if (!is.na(destination)) {
    x[[destination]] <- as.call(list(tap_destination, first:length(syntax$flows), target))
  }
  if (length(before)) as.call(c(quote(`{`), before, x)) else x
}

tap_piped <- function(x, at, is_writer) {
  plain <- unpiped(x)
  if ("." %in% all.names(x[[3]])) {
    x[[3]] <- call("{", tap_output(x[[3]], `[[<-`(at, "control", c(at$control, variables_in(x[[2]])))))
    return(x)
  }
  tapped <- tap_output(plain, at)
  if (callee(x) == "%T>%") bquote((function(.) {
    .(`[[<-`(tapped, 2, quote(.)))
    .
  })(.(tapped[[2]]))) else tapped
}

# print, in lapply(results, print)
tap_mapped_printer <- function(printer, call, at) {
  site <- add_flow("shown", "", at, variables_in(call), "computed", paste(trimws(deparse(call, 200, nlines = 1))))
  if (callee(call) != "do.call") return(bquote(function(x, ...) .(printer)(.(tap)(.(site), x), ...)))
  bquote(function(...) {
    lapply(list(...), .(tap), site = .(site))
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
  if (length(last) == 1 || all(forms != "computed")) add_shown_flow(last[[1]], at) else add_shown_flow(as.call(c(quote(`{`), last)), at)
}

# Text that is made here and printed elsewhere carries the values that went into it.
tap_message <- function(x, name, at) {
  if (is.null(name)) return(x)
  if (callee(x) == "c") {
    for (i in seq_along(x)[-1]) if (is.call(x[[i]])) x[[i]] <- tap_message(x[[i]], name, at)
    return(x)
  }
  if (!is_text(x) && !callee(x) %in% words("format formatC prettyNum format.pval percent") || is.character(x)) return(x)
  syntax$messages[[name]] <- name
  if (!name %in% syntax$carried) return(x)
  at$is_local <- TRUE
  as.call(list(carry, tap_leaves(call("(", x), 2L, at, is_carried = TRUE)[[2]]))
}
