# Sees which variables a statement reads, assigns and removes.
#
# Between statements each variable is an active binding, with its value held here. The first read puts the
# value back as a plain variable, so that loops run at full speed and R can edit it in place.

held <- new.env() # the values of watched variables
watch <- list2env(list(
  read = character(), touched = character(), replaced = character(), edited = character(), lazy = character(),
  before = new.env(), known = new.env(), count = 0L, rescan = FALSE
))

is_watched <- function(name) .Internal(exists(name, held, "any", FALSE))

start_watching <- function(name) {
  global <- globalenv()
  if (bindingIsActive(name, global) || bindingIsLocked(name, global) || name %in% watch$lazy) return()
  held[[name]] <- global[[name]]
  .Internal(remove(name, global, FALSE))
  binding <- function(value) if (missing(value)) on_read(name) else on_assignment(name, value)
  .Internal(makeActiveBinding(as.name(name), binding, global))
}

stop_watching <- function(name) {
  global <- globalenv()
  .Internal(remove(name, global, FALSE))
  global[[name]] <- held[[name]]
  .Internal(remove(name, held, FALSE))
}

remember <- function(name) {
  watch$touched <- c(watch$touched, name)
  # A second reference would make R copy the value at its next edit.
  if (!name %in% watch$edited) watch$before[[name]] <- held[[name]]
}

on_read <- function(name) {
  if (!name %in% watch$touched) {
    watch$read <- c(watch$read, name)
    remember(name)
  }
  if (bindingIsLocked(name, globalenv())) return(held[[name]])
  stop_watching(name)
  globalenv()[[name]]
}

on_assignment <- function(name, value) {
  if (!name %in% watch$touched) remember(name)
  watch$replaced <- c(watch$replaced[watch$replaced != name], name)
  held[[name]] <- value
  NULL
}

# A variable's value, without counting as a read or forcing a promise.
peek <- function(name) {
  if (is_watched(name)) held[[name]] else if (!name %in% watch$lazy) globalenv()[[name]]
}

watch_variables <- function() {
  # These walk over the bindings, which must then stay as they are.
  release_all <- function(environment) {
    if (!identical(environment, globalenv())) return()
    for (name in names(held)) {
      if (!name %in% watch$touched) remember(name)
      if (exists(name, globalenv(), inherits = FALSE) && !bindingIsLocked(name, globalenv())) stop_watching(name)
    }
  }
  prepend("eapply", bquote(.(release_all)(env)))
  prepend("as.list.environment", bquote(.(release_all)(x)))
  .__S3MethodsTable__.[["as.list.environment"]] <- baseenv()$as.list.environment
  rescan <- bquote(on.exit(if (identical(envir, globalenv())) assign("rescan", TRUE, .(watch))))
  for (remover in c("rm", "remove")) prepend(remover, rescan)
  postpone <- function(name, home) {
    if (!identical(home, globalenv())) return()
    if (is_watched(name)) stop_watching(name)
    watch$lazy <- c(watch$lazy, name)
  }
  prepend("delayedAssign", bquote(.(postpone)(x, assign.env)))
  prepend("makeActiveBinding", bquote(.(postpone)(as.character(sym), env)))
}

# `edited` are the variables that the statement's text changes in place.
before_statement <- function(edited) {
  watch$edited <- edited
  .Internal(remove(names(watch$before), watch$before, FALSE)) # a dropped environment would keep its references
}

# `certain` are the names that the statement's text assigns whatever happens, and `possible` all that it may.
variable_changes <- function(certain, possible) {
  global <- globalenv()
  known <- watch$known
  exists_globally <- function(name) !name %in% c("", ".Random.seed") && .Internal(exists(name, global, "any", FALSE))
  exist <- function(names) names[vapply(names, exists_globally, NA)]
  new <- exist(unique(possible))
  new <- new[vapply(new, function(name) is.null(known[[name]]), NA)]
  removed <- character()
  if (watch$rescan || length(global) != watch$count + length(new)) {
    names <- names(global)
    # R and packages keep their own things under names with a dot.
    names <- names[!startsWith(names, ".") | names %in% c(names(known), new)]
    removed <- setdiff(names(known), names)
    new <- sort(setdiff(names, names(known)), method = "radix")
    for (name in if (watch$rescan) names(held)) { # a variable may have been removed and made again
      if (name %in% removed || !bindingIsActive(name, global)) {
        if (!name %in% watch$touched) remember(name)
        .Internal(remove(name, held, FALSE))
      }
    }
    .Internal(remove(removed, known, FALSE))
  }
  for (name in new) known[[name]] <- TRUE
  watch$lazy <- watch$lazy[!watch$lazy %in% c(certain, removed)]
  touched <- watch$touched[!watch$touched %in% removed]
  is_changed <- vapply(touched, function(name) {
    name %in% watch$replaced || name %in% watch$edited || !identical(watch$before[[name]], peek(name))
  }, NA)
  assigned <- unique(c(touched[is_changed], new, exist(certain)))
  changes <- list(read = watch$read, assigned = assigned[!assigned %in% watch$lazy], removed = removed)
  for (name in c(touched, new)) if (!is_watched(name)) start_watching(name)
  watch$read <- watch$touched <- watch$replaced <- character()
  watch$rescan <- FALSE
  watch$count <- length(global)
  changes
}

# R looks at a variable `t` on its way to the function t(), and mget(ls()) reads everything.
true_reads <- function(read, statement) {
  if (!length(read)) return(read)
  unnamed <- !read %in% variables_in(statement)
  if (!any(unnamed)) return(read)
  unnamed <- unnamed & !read %in% syntax$free
  is_wholesale <- any(c("ls", "objects", "save.image", "ls.str") %in% all.names(statement))
  is_passed_over <- vapply(read, function(name) {
    !is.function(peek(name)) && (is_wholesale || exists(name, parent.env(globalenv()), mode = "function"))
  }, NA)
  read[!(unnamed & is_passed_over)]
}
