# What the text of an expression makes of its value: a plot, a look, housekeeping, an input or a computation.

words <- function(...) unlist(strsplit(c(...), " ", fixed = TRUE))

printers <- words(
  "print cat message warning writeLines show dput print.default print.data.frame print.table print.noquote",
  "printCoefmat display inform cat_line cli_text cli_alert cli_alert_info cli_alert_success"
)
# Their first argument is the value, and the others say how to display it.
formatters <- words(
  "round signif zapsmall format formatC prettyNum format.pval toString noquote sQuote dQuote trimws unname",
  "kable kbl kable_styling pander gt datatable xtable flextable percent comma dollar number str_pad"
)
# These put all their unnamed arguments into a text.
pasters <- words("paste paste0 sprintf gettextf str_c")
gluers <- words("glue str_glue")
pipes <- words("%>% %T>% %!>%")
quoters <- words("quote bquote expression substitute alist ~ aes expr quo")

plotters <- words(
  "plot hist barplot boxplot pie lines points abline text legend axis title mtext curve rug grid box",
  "polygon segments arrows rect image contour persp heatmap matplot matlines mosaicplot dotchart stripchart",
  "qqnorm qqline qqplot biplot screeplot coplot symbols layout plot.new interaction.plot rect.hclust",
  "ggplot qplot autoplot ggsave grid.arrange corrplot varImpPlot rpart.plot plotcp include_graphics"
)
counters <- words("length nrow ncol NROW NCOL nlevels dim")
lookers <- c(counters, words(
  "head tail str glimpse names colnames rownames dimnames class typeof mode levels View skim attributes"
))
clocks <- words("Sys.time proc.time system.time tic toc now timestamp microbenchmark object.size gc")
housekeepers <- c(clocks, words(
  "Sys.Date today getwd setwd file.path normalizePath dirname basename here tempfile tempdir system.file",
  "path.expand options getOption par commandArgs Sys.getenv Sys.setenv Sys.info Sys.getpid Sys.setlocale",
  "Sys.sleep Sys.timezone sessionInfo session_info packageVersion R.Version getRversion citation library",
  "require requireNamespace p_load install.packages installed.packages set.seed RNGkind RNGversion file url",
  "gzfile textConnection close flush flush.console sink dev.off dev.cur dev.new graphics.off pdf png jpeg svg",
  "dir.create dir.exists file.exists file.remove file.copy file.create unlink list.files list.dirs dir dir_ls",
  "Sys.glob download.file unzip detectCores makeCluster stopCluster registerDoParallel registerDoSEQ plan",
  "clusterExport clusterEvalQ theme_set txtProgressBar setTxtProgressBar rm remove ls objects save.image",
  "attach detach warnings stopifnot warning stop globalCallingHandlers handlers interactive help parse_args"
))
readers <- "^(read([._A-Z]|$)|fread$|vroom$|scan$|load$|data$|import$|fromJSON$)"
gatherers <- words(
  "c list data.frame tibble tribble data.table matrix array factor ordered as.Date as.factor ( :",
  "as.data.frame as_tibble as.matrix as.table character numeric vector"
)
# A time passes through these, and stays a time.
clock_arithmetic <- c(formatters, pasters, words("( - + * / [ [[ $ difftime as.numeric as.double"))
transparent <- words("( suppressWarnings suppressMessages suppressPackageStartupMessages invisible try")

callee <- function(call) {
  if (!is.call(call)) return("")
  head <- call[[1]]
  if (is.call(head) && is.name(head[[1]]) && as.character(head[[1]]) %in% c("::", ":::")) head <- head[[3]]
  if (is.name(head)) as.character(head) else ""
}

# x, in names(x)[2] <- "b"
root_name <- function(target) {
  while (is.call(target) && length(target) > 1) target <- target[[2]]
  if (is.name(target) || is.character(target)) as.character(target)[1] else ""
}

# The variables that an expression names: not the members after `$`, nor a function's own arguments.
variables_in <- function(x) {
  if (is.name(x)) return(as.character(x))
  if (!is.call(x)) return(character())
  if (!any(c("$", "@", "::", "function") %in% all.names(x))) return(all.vars(x))
  name <- callee(x)
  if (identical(x[[1]], quote(`::`))) return(character())
  if (name == "function") return(setdiff(variables_in(x[[3]]), names(x[[2]])))
  parts <- if (name %in% c("$", "@")) list(x[[2]]) else as.list(x)[if (is.call(x[[1]])) TRUE else -1]
  unique(c(character(), unlist(lapply(unname(parts), variables_in))))
}

functions_in <- function(x) setdiff(all.names(x), all.vars(x))

is_dot <- function(x) identical(x, quote(.))

# x %>% f(y) as f(x, y), and x %>% f(y, .) as f(y, x). `input` stands for x.
unpiped <- function(x, input = x[[2]]) {
  if (!callee(x) %in% pipes) return(x)
  stage <- if (is.call(x[[3]]) && !identical(x[[3]][[1]], quote(`::`))) as.list(x[[3]]) else list(x[[3]])
  dots <- vapply(stage, is_dot, NA)
  as.call(if (any(dots)) replace(stage, dots, list(input)) else append(stage, list(input), 1))
}

# The first link of a chain of pipes.
chain_start <- function(x) {
  while (callee(x) %in% pipes) x <- x[[2]]
  x
}

# Whether unpiped() does the very same. A chain that starts with a dot is a function.
is_plain_pipe <- function(x) {
  if (!callee(x) %in% setdiff(pipes, "%T>%") || is_dot(chain_start(x))) return(FALSE)
  dots <- sum(all.names(x[[3]]) == ".")
  dots == 0 || dots == 1 && any(vapply(as.list(x[[3]]), is_dot, NA))
}

# x %<>% f %>% g as x <- x %>% f %>% g, since all of the chain is assigned.
with_plain_assignment <- function(x) {
  if (!callee(x) %in% pipes || callee(start <- chain_start(x)) != "%<>%") return(x)
  relinked <- function(link) {
    if (callee(link) == "%<>%") link[[1]] <- quote(`%>%`) else link[[2]] <- relinked(link[[2]])
    link
  }
  call("<-", start[[2]], relinked(x))
}

# A variable, or a column or member of one.
is_accessor <- function(x) {
  if (!is.call(x)) return(is.name(x))
  name <- callee(x)
  if (name != "[") return(name %in% c("$", "@", "[[") && is_accessor(x[[2]]))
  is_by_name <- length(x) == 3 && is.character(x[[3]])
  has_all_rows <- length(x) == 4 && identical(x[[3]], quote(expr = ))
  (is_by_name || has_all_rows) && is_accessor(x[[2]])
}

# tail(x, 1) is R's way to say x[-1], and no look.
is_last_element <- function(x) callee(x) == "tail" && length(x) == 3 && is.numeric(x[[3]]) && x[[3]] == 1

# format(d, "%U") finds a week, and format(t, tz = "UTC") another time. Only a whole date is merely displayed.
takes_part_of_a_date <- function(x) {
  if (callee(x) != "format") return(FALSE)
  codes <- grep("%[A-Za-z]", unlist(Filter(is.character, as.list(x)[-(1:2)])), value = TRUE)
  has <- function(code) any(grepl(code, codes))
  is_whole <- has("%[FDcx]") || has("%[Yy]") && has("%[mbB]") && has("%[de]")
  "tz" %in% names(x) || length(codes) > 0 && !is_whole
}

# names(x)[i], which computes nothing, unlike names(x)[which.max(x)].
is_lookup <- function(x) all(functions_in(x) %in% words("[ [[ $ @ + - ( names colnames rownames levels"))

# Columns as they are, with no rows chosen and nothing computed.
is_selection <- function(x) {
  is_accessor(x) || all(functions_in(x) %in% c(pipes, gatherers, words("[ [[ $ - :: select all_of where")))
}

is_timing <- function(x, timings) {
  if (!any(all.names(x) %in% c(clocks, timings))) return(FALSE)
  name <- callee(x)
  if (is.name(x) || name %in% clocks) return(TRUE)
  name %in% clock_arithmetic && any(vapply(as.list(x)[-1], is_timing, NA, timings))
}

is_gathered <- function(x) {
  if (!is.call(x)) return(TRUE)
  name <- callee(x)
  if (name == "~" || identical(x[[1]], quote(`::`))) return(TRUE)
  if (name == "-") return(length(x) == 2 && is.numeric(x[[2]]))
  name %in% gatherers && all(vapply(Filter(is.call, as.list(x)[-1]), is_gathered, NA))
}

is_plot <- function(x) {
  while (callee(x) == "+") x <- x[[2]]
  x <- unpiped(x)
  callee(x) %in% plotters && !any(as.character(x[names(x) %in% "plot"]) %in% c("FALSE", "F"))
}

is_housekeeping <- function(x) {
  if (is.name(x)) return(as.character(x) %in% c("R.version.string", "R.version", "version"))
  name <- callee(x)
  if (name %in% c("$", "[", "[[", formatters) && length(x) > 1) return(is_housekeeping(x[[2]]))
  is_knitr_option <- any(c("opts_chunk", "opts_knit") %in% all.names(x[[1]]))
  name %in% housekeepers || identical(x, quote(date())) || is_knitr_option
}

# `own` are the functions that the script defines, whose names promise nothing.
form_of <- function(x, timings, own, is_shown) {
  while (callee(x) %in% transparent && length(x) > 1) x <- x[[2]]
  if (is_timing(x, timings)) return("housekeeping")
  x <- unpiped(x)
  name <- callee(x)
  if (name %in% own) return("computed")
  if ((is.name(x) || is.call(x)) && is_housekeeping(x)) return("housekeeping")
  if (is_gathered(x)) return("gathered")
  if (is_plot(x)) return("plot")
  if (grepl(readers, name)) return("input")
  if (is_shown && length(x) > 1 && is_accessor(x[[2]])) {
    if (name %in% lookers) return("look")
    if (name %in% c("sapply", "lapply") && length(x) == 3 && deparse(x[[3]])[1] %in% lookers) return("look")
  }
  "computed"
}
