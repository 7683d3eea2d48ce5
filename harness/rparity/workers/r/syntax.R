# What a script's text says: the flows of values in each statement.
# The walk also puts taps around what is shown or written; see showing.R.

syntax <- list2env(list(
  flows = list(), scripts = 0L, printed = character(), messages = list(), own = character(), free = character(),
  literals = character(), timings = character(), setters = character(), phrases = character()
))

# `twins` are the same statements with source references. `script` is 0 for the script, and counts its helpers.
analyse <- function(statements, twins, script, steps = -1L, is_local = FALSE) {
  if (length(statements) < 300) uncompiled()
  syntax$own <- c(syntax$own, unlist(lapply(statements, function(x) {
    if (callee(x) %in% assigners && callee(x[[3]]) == "function") root_name(x[[2]])
  })))
  earlier <- syntax$flows
  references <- attr(twins, "srcref")
  repeat {
    tapped <- lapply(seq_along(statements), function(step) {
      at <- list(script = script, role = "value", certain = TRUE, is_local = is_local)
      at$step <- steps[min(step, length(steps))]
      tap_statement(statements[[step]], twins[[step]], located(at, references[[step]]))
    })
    # Only now is it known which texts are printed later on.
    newly <- setdiff(unlist(syntax$messages[names(syntax$messages) %in% syntax$printed]), syntax$carried)
    if (!length(newly)) return(tapped)
    syntax$carried <- c(syntax$carried, newly)
    syntax$flows <- earlier
    syntax$timings <- character()
  }
}

# Until the calling function returns. Unless a script is long, compiling our code takes longer than running it.
uncompiled <- function() {
  restore <- as.call(list(function(level) .Internal(enableJIT(level)), .Internal(enableJIT(0))))
  do.call(on.exit, list(restore, TRUE), envir = parent.frame())
}

assigners <- c("<-", "=", "<<-", "%<>%")
loops <- c("for", "while", "repeat")
# What is assigned inside these is no variable of the script's.
scopes <- c("function", "local", "with", "within", "%$%", "%dopar%", "%dorng%")
in_place_setters <- words("set setnames setkey setkeyv setorder setorderv setcolorder setattr setDT setDF setnafill")
structural <- c(assigners, loops, scopes, printers, in_place_setters, "{", "if", ":=", "%do%", "return")

located <- function(at, reference) {
  if (!is.null(reference)) at[c("line", "last")] <- list(reference[7], reference[8])
  at
}

add_flow <- function(action, name, at, reads, form, expression = "", manner = "", role = at$role, ...) {
  flows <- syntax$flows
  syntax$flows <- NULL # so that the list grows in place
  flows[[length(flows) + 1L]] <- list(
    action = action, name = name, form = form, step = if (at$is_local) 0L else at$step, ...,
    text = paste(
      action, name, at$line, at$last, paste(unique(c(reads, at$control)), collapse = "\x1e"), form, role,
      at$certain, expression, manner, at$script, if (at$is_local) 0L else at$step,
      sep = "\x1f"
    )
  )
  syntax$flows <- flows
  length(flows)
}

flows_since <- function(count) vapply(syntax$flows[seq_along(syntax$flows) > count], `[[`, "", "text")

# With the functions that it calls, which may have been made in this very statement.
reads_of <- function(x) c(variables_in(x), if (length(syntax$defined)) intersect(all.names(x), syntax$defined))

form_at <- function(x, is_shown = FALSE) form_of(x, syntax$timings, syntax$own, is_shown)

# A top-level statement shows its value if that is visible.
tap_statement <- function(x, twin, at) {
  count <- length(syntax$flows)
  x <- with_plain_assignment(x)
  name <- callee(x)
  tapped <- if (is_formatted(x)) {
    list(code = tap_shown(x, at))
  } else if (name %in% c(assigners, loops, printers, in_place_setters) || has_walrus(x)) {
    list(code = act(x, twin, at), is_silent = name %in% c(assigners, loops))
  } else {
    list(code = walk(x, twin, at), site = add_visible_flow(x, at))
  }
  c(tapped, list(flows = count + seq_len(length(syntax$flows) - count)))
}

# An expression that stands as a statement. If it does nothing that is followed, its value is dropped.
# `is_last` says that it gives the value of what it is in.
act <- function(x, twin, at, is_last = TRUE) {
  count <- length(syntax$flows)
  if (!is_last && callee(x) %in% c("{", "if")) at$dropped <- x
  code <- walk(x, twin, at)
  if (length(syntax$flows) > count || !is.call(x)) return(code)
  if (!at$is_local) add_flow("dropped", "", at, variables_in(x), form_at(x, is_shown = TRUE))
  # Where nothing is shown before it, the statement as a whole is seen to print.
  if (is_last && is.null(at$follows_output)) code else tap_dropped(code, at, is_last)
}

walk <- function(x, twin, at) {
  if (!is.call(x)) return(x)
  x <- with_plain_assignment(x)
  name <- callee(x)
  if (name %in% quoters) return(x)
  if (!name %in% assigners) {
    used <- all.names(x)
    if (!any(used %in% c(structural, "capture.output")) && !any(grepl(writers, used))) return(note_literals(x))
  }
  if (length(twin) != length(x) || callee(twin) != name) twin <- x
  if (name %in% assigners) return(walk_assignment(x, twin, at))
  if (!name %in% syntax$own && !is.null(tapped <- tap_output(x, at))) return(tapped)
  switch(name,
    "{" = walk_block(x, twin, at),
    "if" = , "while" = , "repeat" = , "for" = walk_control(x, twin, at),
    "function" = walk_function(x, twin, at),
    "return" = if (length(x) == 2) `[[<-`(x, 2, tap_message(walk(x[[2]], twin[[2]], at), at$text_for, at)) else x,
    walk_arguments(x, twin, at)
  )
}

# Level by level, since a sum of a thousand terms is deeper than R can recurse.
note_literals <- function(x) {
  parts <- list(x)
  while (length(parts)) {
    for (text in parts[vapply(parts, is.character, NA)]) syntax$literals[length(syntax$literals) + 1L] <- text[1]
    calls <- parts[vapply(parts, is.call, NA) & lengths(parts) < 200]
    parts <- unlist(lapply(calls, as.list), recursive = FALSE, use.names = FALSE)
  }
  x
}

walk_block <- function(x, twin, at) {
  references <- attr(twin, "srcref")
  is_used <- !identical(x, at$dropped)
  for (i in seq_along(x)[-1]) {
    is_last <- is_used && i == length(x)
    if (is_last && any(all.names(x[-i]) %in% printers)) at$follows_output <- TRUE
    x[i] <- list(act(x[[i]], twin[[i]], located(at, references[[i]]), is_last))
  }
  x
}

walk_control <- function(x, twin, at) {
  name <- callee(x)
  is_used <- name == "if" && !identical(x, at$dropped)
  condition <- switch(name, "for" = 3L, "repeat" = 0L, 2L)
  if (condition) {
    at$control <- c(at$control, variables_in(x[[condition]]))
    # Whether a counter is printed under this condition may be the very result.
    is_about_counters <- all(all.names(x[[2]]) %in% c(at$counters, words("%% == ( || <= < > >=")))
    if (name == "if" && !is_about_counters) at$is_selective <- TRUE
    if (name == "if") at <- under_condition(x, at)
    x[condition] <- list(walk(x[[condition]], twin[[condition]], at))
  }
  if (name == "for") {
    counter <- as.character(x[[2]])
    if (!at$is_local) add_flow("assigned", counter, at, character(), "computed", role = "counter")
    if (callee(x[[3]]) %in% c(":", "seq", "seq_len", "seq_along")) at$counters <- c(at$counters, counter)
    note_literals(x[[3]])
  }
  if (name != "if") at$role <- "looped"
  at$certain <- FALSE
  for (i in seq(max(condition, 1L) + 1L, length(x))) x[i] <- list(act(x[[i]], twin[[i]], at, is_last = is_used))
  x
}

# `at$text_for` is the name that is printed if the text that the function gives is.
walk_function <- function(x, twin, at) {
  timings <- syntax$timings
  on.exit(syntax$timings <- timings)
  syntax$free <- c(syntax$free, variables_in(x))
  at[c("is_local", "role", "control", "counters", "follows_output")] <- list(TRUE, "value", NULL, NULL, NULL)
  body <- act(x[[3]], twin[[3]], at)
  if (callee(body) == "{" && length(body) > 1) {
    last <- length(body)
    body[last] <- list(tap_message(body[[last]], at$text_for, located(at, attr(twin[[3]], "srcref")[[last]])))
  } else {
    body <- tap_message(body, at$text_for, at)
  }
  x[3] <- list(body)
  x
}

# To purrr and dplyr, ~ print(.x) is a function.
lambda_takers <- "^([ipl]?(map|walk)2?|group_(map|walk|modify)|reduce2?|accumulate|across|safely|possibly)(_|$)"

walk_lambda <- function(body, at) {
  lambda <- call("function", NULL, body)
  walk_function(lambda, lambda, at)[[3]]
}

# dt[, z := 1], which prints nothing. dt[, z := 1][] does.
has_walrus <- function(x) callee(x) == "[" && any(vapply(as.list(x)[-1], callee, "") == ":=")

is_assigned_by_reference <- function(x) has_walrus(x) || callee(x) == "[" && is_assigned_by_reference(x[[2]])

walk_arguments <- function(x, twin, at) {
  name <- callee(x)
  original <- x
  if (name %in% scopes) at$is_local <- TRUE
  if (name %in% c("switch", "try", "tryCatch", "%do%", "&&", "||")) at$certain <- FALSE
  if (name == "%do%") {
    counters <- if (!at$is_local) grep("^[^.]", names(x[[2]]), value = TRUE)
    for (counter in counters) add_flow("assigned", counter, at, variables_in(x[[2]]), "computed", role = "counter")
    at$role <- "looped"
  }
  for (i in seq_along(x)) {
    if (callee(x[[i]]) == "~" && length(x[[i]]) == 2 && grepl(lambda_takers, name)) {
      x[[i]][2] <- list(walk_lambda(x[[i]][[2]], at))
    } else if (is.call(x[[i]])) {
      x[i] <- list(walk(x[[i]], twin[[i]], if (i == 3 && name %in% pipes) fed_by(original, at) else at))
    } else if (i > 1 && name %in% mappers && is.name(x[[i]]) && as.character(x[[i]]) %in% printers) {
      x[[i]] <- tap_mapped_printer(x[[i]], original, at)
    }
  }
  if (name %in% in_place_setters && length(x) > 1 || is_assigned_by_reference(original)) {
    if (at$is_local) syntax$setters <- c(syntax$setters, at$within)
    add_flow("assigned", root_name(original), at, variables_in(original), "computed", in_place = TRUE)
  }
  x
}

walk_assignment <- function(x, twin, at) {
  name <- root_name(x[[2]])
  value <- original <- x[[3]]
  is_whole <- !is.call(x[[2]]) && callee(x) != "%<>%"
  if (is_whole && callee(value) == "function") {
    at$within <- at$text_for <- name
    if (!at$is_local) syntax$defined <- c(syntax$defined, name)
  }
  if (callee(unpiped(value)) %in% mappers) at$text_for <- name
  if (is.call(value)) {
    x[[3]] <- walk(value, twin[[3]], at)
    if (is_whole) x[[3]] <- tap_message(x[[3]], name, at)
  } else {
    note_literals(value)
  }
  if (is_whole) syntax$timings <- c(syntax$timings[syntax$timings != name], if (is_timing(value, syntax$timings)) name)
  if (!at$is_local) {
    while (callee(value) %in% assigners) value <- value[[3]]
    form <- if (is.atomic(value)) "gathered" else form_at(value)
    # A constant that a branch chose, or that edits a value, is as good as computed.
    is_edit <- !is_whole && !callee(x[[2]]) %in% words("names colnames rownames dimnames")
    is_chosen <- form == "gathered" && !at$certain && length(at$control)
    if (is_edit && form != "housekeeping" || is_chosen) form <- "computed"
    reads <- c(reads_of(original), if (!is_whole) variables_in(x[[2]]))
    add_flow("assigned", name, at, reads, form, in_place = !is_whole, certain = at$certain)
  }
  x
}
