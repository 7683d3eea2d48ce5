# Runs a script's statements again, once R can no longer reach outside itself.

variables <- function() mget(setdiff(names(globalenv()), c(watch$lazy, ".Random.seed")), globalenv())

trial <- list2env(list(attempts = 0L, running = 0L, final = variables()))

refuse_effects <- function() {
  refusal <- bquote({
    assign("attempts", .(trial)$attempts + 1L, .(trial))
    stop("a trial has no effects")
  })
  effects <- words(
    "file.remove unlink file.rename file.create file.copy file.append dir.create file.symlink file.link Sys.chmod",
    "Sys.setFileTime system system2 pipe fifo url socketConnection serverSocket curlGetHeaders q quit"
  )
  for (name in effects) prepend(name, refusal)
  for (name in words("file gzfile bzfile xzfile open.connection")) prepend(name, bquote(if (grepl("[wa+]", open)) .(refusal)))
  .__S3MethodsTable__.[["open.connection"]] <- baseenv()$open.connection
  for (name in words("writeLines writeBin writeChar")) prepend(name, bquote(if (inherits(con, c("file", "gzfile"))) .(refusal)))
  prepend("download.file", refusal, homes_of("utils"))
  for (name in words("png jpeg tiff bmp svg postscript")) prepend(name, refusal, homes_of("grDevices"))
  prepend("pdf", bquote(if (!is.null(file)) .(refusal)), homes_of("grDevices"))
  if (isNamespaceLoaded("parallel") && exists("mcfork", asNamespace("parallel"))) prepend("mcfork", refusal, list(asNamespace("parallel")))
  NULL
}

# Gives NULL if the code fails, runs out of time or tries to have an effect.
attempt <- function(code, seconds) {
  uncompiled()
  attempts <- trial$attempts
  setTimeLimit(elapsed = seconds, transient = TRUE)
  found <- tryCatch(suppressMessages(suppressWarnings(code)), error = function(condition) NULL)
  setTimeLimit()
  if (trial$attempts == attempts) found
}

restore <- function(variables) {
  list2env(variables, globalenv())
  for (name in intersect(trial$edited, names(variables))) {
    if (inherits(variables[[name]], "data.table")) assign(name, data.table::copy(variables[[name]]), globalenv())
  }
}

code_of <- function(step) if (is.null(state$tapped[[step]])) state$statements[[step]] else state$tapped[[step]]$code

# `codes` end with the expression, unless the value is an output of the last statement.
run <- function(codes, from, limits, is_first = FALSE) {
  restore(if (is_first) trial$final else trial$before[[from]])
  for (i in seq(from, length(codes))) {
    step <- trial$running <- c(trial$steps, 0L)[i]
    if (is_first) {
      trial$before[[i]] <- variables()
      restore(trial$before[[i]])
    }
    if (!is.null(seed <- state$seeds[[as.character(step)]])) assign(".Random.seed", seed, globalenv())
    keep_output(NULL, 0L)
    result <- withVisible(eval(codes[[i]], globalenv()))
  }
  if (!length(trial$output)) return(do.call(describe, c(list(result$value), limits), quote = TRUE))
  if (result$visible && !is.null(site <- state$tapped[[step]]$site)) keep_output(site, result$value)
  is_wanted <- function(output) as.integer(sub("\x1f.*", "", output[[1]])) %in% trial$output[-1]
  Filter(is_wanted, take_outputs(limits, 1000))[[trial$output[1] + 1]][[2]]
}

# `output` is how many like it come before, and then the sites that may give it.
start <- function(steps, expression, output, edited, limits, seconds) {
  codes <- c(lapply(steps, code_of), if (!length(output)) quietly(list(str2lang(expression))))
  list2env(list(steps = steps, codes = codes, output = output, edited = edited, before = list(), running = 0L), trial)
  attempt(run(codes, 1L, limits, is_first = TRUE), seconds)
}

list_changes <- function(numbers) {
  trial$changes <- list()
  for (i in rev(seq_along(trial$codes))) {
    restore(trial$before[[i]])
    for (site in calls_in(trial$codes[[i]])) {
      trial$changes <- c(trial$changes, lapply(attempt(changes_of(site, numbers), 0.2), c, list(code = i)))
    }
  }
  vapply(trial$changes, function(change) {
    argument <- paste(c(change$code, change$path, change$at), collapse = " ")
    paste(argument, change$text, change$name, c(trial$steps, 0L)[change$code], change$rank, change$tightens, sep = "\x1f")
  }, "")
}

value_with <- function(chosen, limits, seconds) {
  changes <- trial$changes[chosen]
  # The inner and the later first, so that a change does not move the arguments that another refers to.
  depth <- vapply(changes, function(change) length(change$path) + if (is.numeric(change$at)) change$at[1] / 1000 else 0.999, 0)
  attempt(seconds = seconds, {
    codes <- trial$codes
    for (change in changes[order(-depth)]) codes[[change$code]] <- with_change(codes[[change$code]], change)
    run(codes, min(vapply(changes, `[[`, 0L, "code")), limits)
  })
}

stages <- function(step, name, limits, seconds) {
  i <- match(step, trial$steps)
  if (is.na(i)) return(NULL)
  statement <- state$statements[[step]]
  chain <- list()
  link <- if (callee(statement) %in% c("<-", "=") && is.name(statement[[2]])) statement[[3]]
  while (!is.null(link)) {
    chain <- c(list(link), chain)
    link <- if (is.call(link) && length(link) > 1 && is.language(link[[2]]) && callee(link[[2]]) != "~" && c(names(link)[2], "")[1] == "") link[[2]]
  }
  attempt(seconds = seconds, lapply(if (length(chain)) chain else list(call("{", statement, as.name(name))), function(link) {
    restore(trial$before[[i]])
    frame <- quietly(eval(link, globalenv()))
    stage <- if (callee(link) %in% pipes) link[[3]] else if (grepl("^[[:alpha:]]", callee(link)) && is.language(link[[2]])) link[-2] else link
    text <- if (length(chain) > 2 || length(chain) == 2 && is.call(chain[[1]])) paste(trimws(deparse(stage, 200, nlines = 3)), collapse = " ") else ""
    list(text, do.call(describe, c(list(if (is.data.frame(frame)) frame), limits), quote = TRUE))
  }))
}

# What the statements' functions and loops assign on the way.
inner_values <- function(most, limits, seconds) {
  found <- character()
  note <- function(name, within, value) {
    if (is.numeric(value) && length(found) < most) {
      numbers <- abs(as.double(unclass(value)))
      found[length(found) + 1L] <<- paste(name, within, length(numbers), sprintf("%.17g", sum(numbers[is.finite(numbers)])), sep = "\x1f")
    }
    value
  }
  noting <- function(x, within = NULL) {
    if (!is.call(x) || callee(x) %in% quoters) return(x)
    is_assignment <- callee(x) %in% c("<-", "=", "<<-") && is.name(x[[2]])
    inner <- if (is_assignment && callee(x[[3]]) == "function") as.character(x[[2]]) else if (is.null(within) && callee(x) %in% c(loops, "function")) "" else within
    for (i in seq_along(x)[-1]) if (is.call(x[[i]])) x[[i]] <- noting(x[[i]], inner)
    if (is_assignment && !is.null(within)) x[[3]] <- as.call(list(note, as.character(x[[2]]), within, x[[3]]))
    x
  }
  codes <- lapply(trial$codes, noting)
  if (!identical(codes, trial$codes)) attempt(run(codes, 1L, limits), seconds)
  found
}
