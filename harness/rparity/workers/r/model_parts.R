# How a classed object becomes named parts: by its entry in the table, or else by its fields.

model_table <- new.env()

# `parts` gives a named list, in which NULL is left out. A partner must have one part of each vector in `core`.
# `core` may be a function of the object. `data` gives the table or matrix that the object also is.
add_model <- function(classes, family, core, parts, data = NULL) {
  for (class in classes) model_table[[class]] <- list(family = family, core = core, parts = parts, data = data)
}

# `rtol` is relative to the larger of each element and `scale`. `reason` completes "since ...".
part <- function(value, rtol = NULL, reason = NULL, scale = NULL, any_sign = FALSE) {
  if (is.null(value)) return(NULL)
  # Row by row, as Python counts the elements of a matrix.
  scale <- if (length(scale)) as.double(t(scale))
  `class<-`(list(value = value, rtol = rtol, reason = reason, scale = scale, any_sign = any_sign), "rparity_part")
}

# The user's functions see the attached packages, and none of the script's names.
add_own_models <- function(lines) {
  scope <- list2env(list(add_model = add_model, part = part), parent = parent.env(globalenv()))
  eval(parse(text = lines, keep.source = FALSE), scope)
  NULL
}

# NULL for an object that is plain data. `walk` describes a part.
describe_model <- function(x, walk) {
  known <- match(TRUE, class(x) %in% names(model_table))
  if (is.na(known)) return(if (has_fields(x)) describe_fields(x, walk))
  entry <- model_table[[class(x)[known]]]
  found <- suppressMessages(suppressWarnings(entry$parts(x)))
  parts <- without_nulls(as.list(found))
  core <- lapply(if (is.function(entry$core)) entry$core(x) else entry$core, intersect, names(parts))
  # A script's own class may share its name with one in the table. Later groups may be absent: some tests give only p.
  if (!length(core) || !length(core[[1]])) return(if (has_fields(x)) describe_fields(x, walk))
  parts <- Map(describe_part, names(parts), parts, list(walk))
  model_node(x, entry$family, parts, Filter(length, core), if (!is.null(entry$data)) walk(entry$data(x)))
}

describe_part <- function(name, value, walk) {
  node <- if (inherits(value, "rparity_part")) without_nulls(unclass(value)) else list(value = value)
  node$value <- walk(node$value)
  c(list(name = name), node)
}

model_node <- function(x, family, parts, core, data = NULL) {
  node <- list(tag = "model", class = class(x)[[1]], family = family, parts = unname(parts), core = unname(core))
  node$data <- data
  node
}

without_nulls <- function(x) x[!vapply(x, is.null, NA)]

has_fields <- function(x) {
  if (isS4(x)) return(typeof(x) %in% c("S4", "object"))
  is.list(x) && !is.data.frame(x) && !is_plain_list(x)
}

# All the fields that hold numbers are the core, or else all that hold any data.
describe_fields <- function(x, walk) {
  fields <- if (isS4(x)) attributes(x)[names(attributes(x)) != "class"] else unclass(x)
  names <- make.unique(as.character(names(fields)))
  parts <- Map(describe_part, names, as.vector(fields, "list"), list(walk))
  kinds <- lapply(parts, function(part) kinds_in(part$value))
  has_data <- lengths(kinds) > 0
  if (!any(has_data)) return(describe_opaque(x))
  has_numbers <- vapply(kinds, function(found) any(!found %in% c("text", "logical")), NA)
  model_node(x, "", parts[has_data], as.list(names[if (any(has_numbers)) has_numbers else has_data]))
}

kinds_in <- function(node) {
  switch(node$tag,
    array = if (all(node$shape > 0)) node$kind,
    model = unique(unlist(lapply(node$parts, function(part) kinds_in(part$value)))),
    unique(unlist(lapply(node[["parts"]], kinds_in)))
  )
}
