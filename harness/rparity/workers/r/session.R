# Prepares R, runs one statement at a time and reports what it did.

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
  arguments <- c("R", paste0("--file=", script))
  prepend("commandArgs", bquote(return(if (trailingOnly) character() else .(arguments))))
  keepers <- list(
    .rparity_keep = keep_output, .rparity_destination = keep_destination, .rparity_carry = keep_carried,
    .rparity_printing = keep_printing
  )
  list2env(keepers, .AutoloadEnv)
  open_journal()
  NULL
}

keep_warning <- function(condition) {
  if (length(state$warnings) < 50 && getOption("warn") >= 0) {
    state$warnings <- union(state$warnings, conditionMessage(condition))
  }
}

# The message as R would give it, and the chain of the script's own functions.
keep_error <- function(condition) {
  brief <- function(call) paste0(callee(call), if (length(call) > 1) "(...)" else "()")
  call <- conditionCall(condition)
  is_ours <- !is.call(call) || is.function(call[[1]]) || callee(call) == "" || callee(call) %in% c("{", "eval")
  text <- if (!is_ours) deparse(call, 100, nlines = 1)
  if (!is_ours && grepl("function \\(", text)) text <- brief(call) # it holds a tap
  own <- Filter(function(call) callee(call) %in% syntax$own, as.list(sys.calls()))
  chain <- vapply(own[seq_len(min(length(own), 10))], brief, "")
  state$error <- c(paste0("Error", if (!is_ours) " in ", text, ": ", conditionMessage(condition)), chain)
}

# Under eval() or withCallingHandlers() a script's `if (sys.nframe() == 0)` block would be skipped in silence.
# These are the internals of withCallingHandlers() and withVisible(), which add no frame.
at_top_level <- function(expression, is_silent = FALSE) {
  handlers <- c(state$global_handlers, list(warning = keep_warning, error = keep_error))
  state$error <- NULL
  call(
    "{", internal(".addCondHands", names(handlers), handlers, globalenv(), NULL, TRUE),
    # withVisible() would keep a second reference to an assigned value, which R would then copy at its next edit.
    if (is_silent) expression else as.call(list(keep_result, internal("withVisible", expression))),
    NULL
  )
}

internal <- function(name, ...) as.call(list(quote(.Internal), as.call(list(as.name(name), ...))))

keep_result <- function(result) {
  state$result <- result
  NULL
}

# Runs statements that give new variables a constant.
assign_constants <- function(steps) {
  for (statement in state$statements[steps]) {
    name <- as.character(statement[[2]])
    assign(name, statement[[3]], globalenv())
    watch$lazy <- watch$lazy[watch$lazy != name]
    watch$known[[name]] <- TRUE
    start_watching(name)
  }
  watch$count <- length(globalenv())
  if (state$uses_last_value) rebind(".Last.value", statement[[3]], baseenv())
  NULL
}

statement_call <- function(step) {
  if (!state$is_long) uncompiled()
  state$step <- step
  tapped <- state$tapped[[step]]
  if (is.null(tapped)) { # a constant, for a variable that exists
    state$certain <- constant_name(state$statements[[step]])
    before_statement(character())
    return(at_top_level(state$statements[[step]], is_silent = TRUE))
  }
  assignments <- Filter(function(flow) flow$action == "assigned" && flow$step == step, syntax$flows[tapped$flows])
  names <- vapply(assignments, `[[`, "", "name")
  state$possible <- names
  is_certain <- vapply(assignments, function(flow) !isFALSE(flow$certain) && !is.null(flow$in_place), NA)
  is_in_place <- vapply(assignments, function(flow) isTRUE(flow$in_place), NA)
  state$certain <- names[is_certain]
  before_statement(names[is_certain & is_in_place])
  is_silent <- isTRUE(tapped$is_silent) && !state$uses_last_value
  code <- at_top_level(tapped$code, is_silent)
  if (!is_silent) code[[4]] <- as.call(list(print_result, tapped$site))
  code
}

expression_call <- function(text) at_top_level(as.call(c(quote(`{`), parse(text = text, keep.source = FALSE))))

# Printing can fail or draw random numbers, so it must happen as under Rscript.
print_result <- function(site) {
  result <- state$result
  state$result <- NULL
  if (state$uses_last_value) rebind(".Last.value", result$value, baseenv())
  state$unseen <- if (!result$visible) list(site, result$value)
  if (result$visible) {
    if (!is.null(site)) keep_output(site, result$value)
    printer <- if (isS4(result$value)) quote(methods::show(x)) else quote(base::print(x))
    eval(printer, list(x = result$value), globalenv())
  }
  NULL
}

# One string, because each element that crosses into Python has its price.
effects <- function() {
  if (!state$is_long) uncompiled()
  step <- state$step
  changes <- variable_changes(c(character(), state$certain), c(character(), state$possible))
  statement <- if (length(step)) state$statements[[step]]
  read <- true_reads(changes$read, statement)
  if (length(syntax$setters) && any(syntax$setters %in% read)) { # a function that edits a data.table in place
    changes$assigned <- union(changes$assigned, Filter(function(name) inherits(peek(name), "data.table"), read))
  }
  keep_lost_outputs()
  # A package's function has printed numbers. Its value, if it gives one, stands for them.
  site <- state$unseen[[1]]
  is_unexplained <- console$pieces > 0 && !length(changes$assigned) && !keep_output(NA)
  if (is_unexplained && length(site) && syntax$flows[[site]]$form != "plot") {
    value <- state$unseen[[2]]
    keep_output(site, if (is.null(value)) printed_text else value)
  }
  note_draws()
  stream <- if (state$seeded && length(random_seed()) %in% c(625, 6)) random_seed() else integer()
  has_moved <- !identical(stream, state$stream)
  state$stream <- stream
  # Where each statement that drew found the generator, for what-if trials.
  if (state$drew && length(step)) state$seeds[[as.character(step)]] <- state$last_seed
  state$last_seed <- globalenv()$.Random.seed
  kinds <- vapply(changes$assigned, function(name) kind_of(peek(name)), "")
  has_outputs <- keep_output(NA) > 0
  flags <- c(has_moved, state$drew, state$simulated >= 10, has_outputs, length(state$warnings) > 0, syntax$scripts)
  state$drew <- FALSE
  state$simulated <- 0
  state$step <- state$certain <- state$possible <- state$unseen <- NULL
  parts <- list(read, changes$assigned, kinds, changes$removed, as.integer(flags))
  paste(vapply(parts, paste, "", collapse = "\x1e"), collapse = "\x1f")
}

take_warnings <- function() {
  on.exit(state$warnings <- character())
  state$warnings
}

is_cheap <- function(value) {
  is_model <- is.list(value) && is.object(value) && !is.data.frame(value)
  is_model || is.atomic(value) && length(value) <= 1000
}

describe_previous <- function(name, only_if_cheap, ...) {
  if (!exists(name, watch$before, inherits = FALSE)) return(NULL)
  if (!only_if_cheap || is_cheap(watch$before[[name]])) describe(watch$before[[name]], ...)
}

# Plain numbers go as one vector, since a script may have thousands of them.
describe_variables <- function(names, ...) {
  if (length(names) < 300) uncompiled()
  values <- lapply(names, peek)
  is_plain <- vapply(values, function(value) is.double(value) && length(value) == 1 && is.null(attributes(value)), NA)
  list(is_plain, as.double(values[is_plain]), lapply(values[!is_plain], function(value) describe(value, ...)))
}

describe_result <- function(...) describe(state$result$value, ...)

end <- function() {
  for (name in names(held)) if (!bindingIsLocked(name, globalenv())) stop_watching(name)
  try(grDevices::graphics.off(), silent = TRUE)
  if (length(getAllConnections()) > 3) closeAllConnections() # it runs a full garbage collection
  packages <- setdiff(sort(loadedNamespaces(), method = "radix"), "base")
  versions <- vapply(packages, function(package) getNamespaceVersion(package)[[1]], "")
  r_version <- as.character(getRversion())
  added <- versions != r_version
  list(
    packages = c("R", packages[added]), versions = c(r_version, versions[added]),
    platform = R.version$platform, sampled = state$sampled, skipped = skipped_destinations(),
    phrases = syntax$phrases
  )
}
