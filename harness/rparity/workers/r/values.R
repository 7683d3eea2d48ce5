# R values as nested lists of bare numeric vectors and short strings, which values.py reads, and back.

describe <- function(value, max_depth, max_parts, max_elements) {
  parts <- elements <- 0
  too_big <- structure(list(), class = c("too_big", "condition"))
  walk <- function(x, depth) {
    parts <<- parts + 1
    if (is.object(x)) x <- suppressWarnings(as_plain(x))
    if (is.atomic(x)) elements <<- elements + length(x)
    if (depth > max_depth || parts > max_parts || elements > max_elements) stop(too_big)
    if (is.null(x)) return(list(tag = "null"))
    if (is.object(x) && !is.null(model <- describe_model(x, function(part) walk(part, depth + 1)))) return(model)
    if (isS4(x) || !(is.atomic(x) || is_plain_list(x) || is.data.frame(x))) return(describe_opaque(x))
    if (is.atomic(x)) return(describe_array(x))
    contents <- unclass(as.list(x))
    if (!is.data.frame(x) && is_long_list_of_scalars(contents)) return(walk(unlist(contents), depth))
    node <- if (!is.data.frame(x) && length(contents) > 1000) describe_packed(contents, walk, depth + 1)
    if (is.null(node)) node <- list(tag = "items", parts = lapply(contents, walk, depth + 1))
    node$names <- if (!is.null(names(x))) describe_text(names(x))
    if (is.data.frame(x)) {
      row_names <- .row_names_info(x, 0L)
      node$tag <- "frame"
      node$rows <- nrow(x)
      node$row_labels <- if (is.character(row_names)) describe_labels(row_names)
    }
    node
  }
  # An object's own methods may fail, which must not stop the script.
  tryCatch(
    walk(value, 0),
    too_big = function(condition) list(tag = "too_big"),
    error = function(condition) describe_opaque(value, paste(" that cannot be read:", conditionMessage(condition)))
  )
}

is_plain_list <- function(x) {
  is.list(x) && length(dim(x)) < 2 && (is.null(oldClass(x)) || inherits(x, c("AsIs", "list", "listof", "by")))
}

# lapply() over a million rows gives a vector in all but name.
is_long_list_of_scalars <- function(x) {
  length(x) > 1000 && is.atomic(x[[1]]) && all(lengths(x) == 1) &&
    all(vapply(x, typeof, "") == typeof(x[[1]])) && all(lengths(lapply(x, attributes)) == 0)
}

# A long list of like vectors as one vector, and of like records as one record. NULL for any other list.
describe_packed <- function(items, walk, depth) {
  shared <- unique(lapply(items, attributes))
  if (length(shared) > 1 || !all(names(shared[[1]]) == "names") || depth > 10) return(NULL)
  types <- unique(vapply(items, typeof, "", USE.NAMES = FALSE))
  sizes <- lengths(items, use.names = FALSE)
  names <- if (length(shared[[1]])) describe_text(shared[[1]]$names)
  if (all(types %in% c("integer", "double")) || identical(types, "character") || identical(types, "logical")) {
    node <- list(tag = "items", parts = list(walk(unlist(items, use.names = FALSE), depth)), ends = cumsum(as.double(sizes)))
    node$shared <- names
    return(node)
  }
  if (!identical(types, "list") || any(sizes != sizes[1]) || !sizes[1] %in% seq_len(1000)) return(NULL)
  cells <- matrix(unlist(items, recursive = FALSE, use.names = FALSE), sizes[1])
  fields <- lapply(seq_len(sizes[1]), function(field) describe_packed(cells[field, ], walk, depth + 1))
  if (!all(lengths(fields))) return(NULL)
  record <- list(tag = "items", parts = fields)
  record$names <- names
  list(tag = "items", parts = list(record), ends = seq_along(items))
}

describe_opaque <- function(x, trouble = "") {
  list(tag = "opaque", why = paste0("an R object of class ", class(x)[1], trouble))
}

describe_array <- function(x) {
  node <- list(tag = "array", shape = as.numeric(if (is.null(dim(x))) length(x) else dim(x)))
  labels <- if (is.null(dim(x))) list(names(x)) else dimnames(x)
  counted <- is.table(x) || length(dim(x)) == 1
  node$labels <- lapply(unname(labels), describe_labels, may_be_row_numbers = !counted)
  bare <- x
  attributes(bare) <- NULL
  if (is.object(x)) {
    if (length(bare) != prod(node$shape)) return(describe_opaque(x))
    details <- describe_attributes(x, node)
    node[names(details)] <- details
  }
  c(node, if (is.factor(x)) {
    list(kind = "factor", data = bare, levels = describe_text(levels(x)), ordered = is.ordered(x))
  } else if (inherits(x, "Date")) {
    list(kind = "time", data = as.double(bare), unit = "days")
  } else if (inherits(x, "POSIXct")) {
    list(kind = "time", data = as.double(bare), zone = c(attr(x, "tzone"), "")[1])
  } else if (inherits(x, "difftime")) {
    list(kind = "duration", data = as.double(bare), unit = attr(x, "units"))
  } else if (inherits(x, "integer64")) {
    list(kind = "integer64", data = bare)
  } else {
    switch(typeof(x),
      logical = list(kind = "logical", data = as.integer(bare)),
      character = list(kind = "text", text = describe_text(bare)),
      complex = list(kind = "complex", data = c(rbind(Re(bare), Im(bare)))),
      raw = list(kind = "number", data = as.integer(bare)),
      list(kind = "number", data = bare)
    )
  })
}

# What a class adds to an array.
describe_attributes <- function(x, node) {
  if (is.table(x)) return(list(counted = TRUE))
  if (inherits(x, "haven_labelled") && is.numeric(codes <- attr(x, "labels")) && length(codes)) {
    return(list(codes = as.double(codes), meanings = describe_text(names(codes))))
  }
  if (!inherits(x, c("ts", "zoo"))) return(NULL)
  times <- if (inherits(x, "ts")) as.double(stats::time(x)) else if (requireNamespace("zoo")) zoo::index(x)
  per_year <- if (inherits(x, "ts")) stats::frequency(x) else switch(class(times)[1], yearmon = 12, yearqtr = 4)
  labelled <- function(rows) list(labels = c(list(rows), node$labels[-1]))
  if (!length(times)) {
    NULL
  } else if (inherits(times, c("Date", "POSIXt"))) {
    list(dates = as.double(as.POSIXct(times)))
  } else if (!is.null(per_year)) {
    c(labelled(as.double(times)), frequency = per_year)
  } else {
    labelled(describe_labels(as.character(times), is.numeric(times) && all(diff(times) == 1)))
  }
}

# Data that a package stores in a way of its own.
as_plain <- function(x) {
  if (inherits(x, "POSIXlt")) return(as.POSIXct(x))
  if (inherits(x, c("bit", "bitwhich", "ri"))) return(as.logical(x))
  if (inherits(x, c("rle", "vctrs_list_of"))) return(`attributes<-`(unclass(x), list(names = names(x))))
  if (inherits(x, "numeric_version")) return(as.character(x))
  if (inherits(x, "ITime")) return(.difftime(unclass(x), "secs"))
  if (inherits(x, c("yearmon", "yearqtr"))) return(zoo::as.Date(x))
  if (inherits(x, "dist")) return(as.vector(unclass(x))) # the package proxy, which e1071 loads, gives it a dim()
  if (inherits(x, "ftable")) return(matrix(x, nrow(x)))
  if (!isS4(x)) return(if (has_fields(x) && is.null(attr(x, "names"))) unclass(x) else x)
  # Past the limit in values/sparse.py, it is compared by its entries.
  if (inherits(x, "sparseMatrix") && prod(dim(x)) > 1e7) return(sparse_entries(x))
  if (inherits(x, "Matrix")) return(methods::as(x, "matrix"))
  if (inherits(x, "sparseVector")) return(methods::as(x, "vector"))
  is_fixed <- inherits(x, "Duration") || inherits(x, "Period") && !any(x@year != 0 | x@month != 0, na.rm = TRUE)
  if (is_fixed) .difftime(as.numeric(x, "seconds"), "secs") else x
}

sparse_entries <- function(x) {
  entries <- Matrix::mat2triplet(Matrix::drop0(methods::as(methods::as(x, "generalMatrix"), "dMatrix")))
  structure(list(dim = dim(x), cells = (entries$j - 1) * nrow(x) + entries$i, x = entries$x), class = "sparse matrix")
}

describe_labels <- function(labels, may_be_row_numbers = TRUE) {
  if (!length(labels)) return(NULL)
  # "5.1" is row 5, drawn a second time.
  is_number <- function(text) grepl("^(0|[1-9][0-9]{0,8})([.][0-9]{0,4}[1-9])?$", text, perl = TRUE, useBytes = TRUE)
  if (may_be_row_numbers && is_number(labels[1]) && all(is_number(labels))) as.numeric(labels) else describe_text(labels)
}

# Distinct strings go as one block of NUL-terminated UTF-8, because rpy2 takes a microsecond for each string.
# The block is cut into integers because rpy2 offers no buffer for raw vectors.
describe_text <- function(x) {
  x <- as.character(x)
  distinct <- unique(x)
  distinct <- distinct[!is.na(distinct)]
  bytes <- c(writeBin(enc2utf8(distinct), raw(), useBytes = TRUE), raw(3))
  list(codes = match(x, distinct), count = length(distinct), block = readBin(bytes, 0L, length(bytes) %/% 4))
}

assign_variable <- function(name, node) {
  assign(name, rebuild(node), globalenv())
  NULL
}

rebuild <- function(node) {
  switch(node$tag,
    null = NULL,
    items = `names<-`(lapply(node$parts, rebuild), node[["names"]]),
    frame = structure(
      lapply(node$parts, rebuild),
      names = node[["names"]], class = "data.frame",
      row.names = if (is.null(node$row_labels)) seq_len(node$rows) else make.unique(node$row_labels)
    ),
    array = rebuild_array(node)
  )
}

rebuild_array <- function(node) {
  x <- if (node$kind == "logical") as.logical(node$data) else node$data
  x[node$missing == 1] <- NA
  x <- switch(node$kind,
    time = if (node$dates) .Date(x / 86400) else .POSIXct(x, "UTC"),
    duration = .difftime(x, "secs"),
    factor = factor(x, node$levels, ordered = node$ordered),
    x
  )
  if (length(node$shape) == 1) return(`names<-`(x, node$labels[[1]]))
  dim(x) <- node$shape
  if (any(lengths(node$labels))) dimnames(x) <- node$labels
  x
}
