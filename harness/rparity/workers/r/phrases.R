# Words that a condition chooses, such as a test's verdict. judging/phrases.py holds the port to them.

# if (p < 0.05) "differs" else "same"
is_choice <- function(x) {
  is_words <- function(branch) is.character(branch) || is_choice(branch)
  callee(x) %in% c("if", "ifelse", "switch") && all(vapply(as.list(x)[-(1:2)], is_words, NA))
}

alternatives <- function(x) if (is.character(x)) x else unlist(lapply(as.list(x)[-(1:2)], alternatives), use.names = FALSE)

# The place inside an `if`. Whether and how often to report progress is each side's own affair.
under_condition <- function(branching, at) {
  condition <- branching[[2]]
  used <- all.names(condition)
  is_paced <- "%%" %in% used && length(branching) == 3 && (at$is_local || at$role == "looped")
  is_a_setting <- any(grepl("^(verbos|quiet|silent|trace$|debug|progress)", used, ignore.case = TRUE))
  if (is_paced || is_a_setting || any(used %in% c(clocks, syntax$timings))) at$is_progress <- TRUE
  if (!any(functions_in(condition) %in% c(housekeepers, "sys.nframe"))) at$is_conditional <- TRUE
  at
}

note_phrases <- function(phrases, at) if (is.null(at$is_progress)) syntax$phrases <- union(syntax$phrases, phrases)

# The text that a printer's arguments hold around their taps.
literal_text <- function(x) {
  if (is.character(x)) return(x)
  if (!is.list(x) && (!is.call(x) || is.function(x[[1]]))) return(NULL)
  unlist(lapply(as.list(x)[!vapply(as.list(x), is_dots, NA)], literal_text), use.names = FALSE)
}

# A tap for the words of a printer that runs only under a condition.
tap_phrase <- function(arguments, at) {
  phrase <- paste(literal_text(arguments), collapse = " ")
  if (is.null(at$is_conditional) || isTRUE(at$is_progress) || !grepl("[[:alpha:]]", phrase)) return(NULL)
  note_phrases(phrase, at)
  as.call(list(tap, add_flow("shown", "", at, character(), "label"), phrase))
}
