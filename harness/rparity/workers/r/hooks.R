# Watches what a script does with seeds and the console.

state <- list2env(list(
  stream = integer(), global_handlers = list(), seeds = list(), warnings = character(),
  seeded = FALSE, drew = FALSE, sampled = FALSE, held = FALSE, simulated = 0
))

# Changes the function in its package, because masking would miss `base::f()` and calls from packages.
prepend <- function(name, code, homes = list(baseenv())) {
  changed <- homes[[1]][[name]]
  body(changed) <- call("{", code, body(changed))
  for (home in homes) rebind(name, changed, home)
}

homes_of <- function(package) list(asNamespace(package), as.environment(paste0("package:", package)))

rebind <- function(name, value, home) {
  force(value)
  unlockBinding(name, home)
  assign(name, value, home)
  lockBinding(name, home)
}

# R compiles a changed function when it is used, and would do so again in each fork.
compile_hooks <- function() {
  for (name in c("set.seed", "RNGkind", "sample.int", "file", "gzfile", "path.expand")) {
    rebind(name, compiler::cmpfun(baseenv()[[name]]), baseenv())
  }
}

# base never seeds or draws on its own, so a call from there is the user's, through lapply() or the like.
is_users <- function(caller) !isNamespace(topenv(caller)) || isBaseNamespace(topenv(caller))

refuse_prompts <- function() {
  refusal <- quote(stop("the script waits for input, and has none", call. = FALSE))
  prepend("readline", refusal)
  prepend("file", bquote(if (identical(description, "stdin")) .(refusal)))
}

# R resets its handlers for each statement that we run, so the script's global ones are added to each.
allow_global_handlers <- function() {
  replace <- function(x) {
    if (!is.call(x)) return(x)
    if (callee(x) == ".Internal" && callee(x[[2]]) == ".addGlobHands") return(bquote(assign("global_handlers", .(x[[2]][[3]]), .(state))))
    as.call(lapply(x, replace))
  }
  changed <- baseenv()$globalCallingHandlers
  body(changed) <- replace(body(changed))
  rebind("globalCallingHandlers", changed, baseenv())
}

# A helper file gets its taps too.
watch_sourcing <- function() {
  tapped <- function(exprs, frame) {
    path <- frame$ofile
    if (!is.character(path) || !file.exists(path) || !is_users(frame$envir)) return(exprs)
    twins <- tryCatch(parse(path, keep.source = TRUE, encoding = "UTF-8"), error = function(e) NULL)
    if (length(twins) != length(exprs)) return(exprs)
    syntax$scripts <- syntax$scripts + 1L
    syntax$paths[syntax$scripts] <- normalizePath(path)
    found <- analyse(as.list(exprs), twins, syntax$scripts, is_local = !identical(frame$envir, globalenv()))
    for (i in seq_along(found)) {
      code <- found[[i]]$code
      is_printed <- isTRUE(frame$print.eval) && !is.null(found[[i]]$site)
      exprs[i] <- list(if (is_printed) bquote(.(tap_visible)(.(found[[i]]$site), withVisible(.(code)))) else code)
    }
    exprs
  }
  changed <- baseenv()$source
  parts <- as.list(body(changed))
  loop <- Position(function(part) "Ne" %in% all.vars(part), parts)
  body(changed) <- as.call(append(parts, bquote(exprs <- .(tapped)(exprs, environment())), loop - 1))
  rebind("source", changed, baseenv())
}

tap_visible <- function(site, result) if (result$visible) tap(site, result$value) else invisible(result$value)

random_seed <- function() globalenv()$.Random.seed[-1]

note_draws <- function() {
  state$drew <- state$drew || !identical(random_seed(), state$undrawn)
  note_reseeding()
}

note_reseeding <- function() state$undrawn <- random_seed()

watch_seeds <- function(swap) {
  choose_seed <- function(seed, caller) {
    state$seeded <- state$seeded || !is.null(seed)
    number <- if (is.atomic(seed) && length(seed)) suppressWarnings(as.integer(seed[[1]])) else NA
    if (!is_users(caller) || is.na(number)) return(seed)
    swapped <- swap(number)
    state$held <- swapped == number
    swapped
  }
  around <- bquote({
    .(note_draws)()
    on.exit(.(note_reseeding)())
  })
  prepend("RNGkind", around)
  prepend("set.seed", around)
  prepend("set.seed", bquote(seed <- .(choose_seed)(seed, parent.frame())))
  prepend("sample.int", bquote(assign("sampled", TRUE, .(state))))
}

# Counts the numbers that the user's own code simulates under a seed that is not held.
watch_simulation <- function() {
  note <- function(n, caller) {
    if (state$held || !is_users(caller)) return()
    state$simulated <- state$simulated + if (length(n) == 1 && is.numeric(n) && !is.na(n)) n else length(n)
  }
  laws <- c(
    "norm", "unif", "binom", "pois", "exp", "gamma", "beta", "t", "chisq", "lnorm", "logis", "weibull",
    "cauchy", "nbinom", "geom", "multinom"
  )
  for (law in laws) prepend(paste0("r", law), bquote(.(note)(n, parent.frame())), homes_of("stats"))
}
