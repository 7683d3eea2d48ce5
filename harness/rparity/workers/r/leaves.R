# Finds the values that go into a display, inside the calls that round or format them.

is_formatted <- function(x) {
  name <- callee(unpiped(x))
  name %in% c(formatters, pasters, gluers) && !name %in% syntax$own && !takes_part_of_a_date(unpiped(x))
}

unnamed_arguments <- function(x, but = character()) {
  which(seq_along(x) > 1 & !(if (is.null(names(x))) "" else names(x)) %in% but)
}

first_argument <- function(x) {
  if (is.null(names(x))) return(if (length(x) > 1) 2L)
  c(which(names(x) %in% c("x", "object", "text")), which(names(x) == "")[-1])[1]
}

text_settings <- words("sep collapse fill labels append file appendLF domain fmt recycle0 call. immediate.")

# Applies `at_leaf` to each value that goes into a display, and gives the call that results.
map_leaves <- function(x, at_leaf, manner = "") {
  name <- callee(unpiped(x))
  if (callee(x) %in% pipes) {
    is_display <- name %in% c(formatters, pasters, "print") && !name %in% syntax$own
    if (!is_display || !is_plain_pipe(x)) return(at_leaf(x, manner))
    x <- unpiped(x)
  }
  inner <- if (name %in% syntax$own || is_choice(x) || takes_part_of_a_date(x)) {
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
  parsed <- sapply(unique(codes), function(code) tryCatch(str2lang(code), error = function(e) NULL), simplify = FALSE)
  tapped <- lapply(Filter(Negate(is.null), parsed), map_leaves, at_leaf)
  if (!length(tapped) && length(x) == 2 && is.character(x[[2]])) return(x)
  if (!length(tapped) || ".transformer" %in% names(x)) return(at_leaf(x, ""))
  x$.transformer <- eval(bquote(function(text, envir) {
    tapped <- .(tapped)
    eval(if (text %in% names(tapped)) tapped[[text]] else parse(text = text, keep.source = FALSE), envir)
  }), baseenv())
  x
}

leaves_of <- function(parts) {
  found <- list()
  for (part in parts) map_leaves(part, function(leaf, manner) found[[length(found) + 1]] <<- leaf)
  found
}
