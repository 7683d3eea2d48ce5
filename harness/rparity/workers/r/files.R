# Tells the file log what a script reads and writes.

library_folders <- function() c(vapply(c("home", "etc", "share", "doc"), R.home, ""), .libPaths())

noting <- function(log) {
  function(use, paths) {
    if (is.character(paths)) log(use, enc2utf8(paths[!is.na(paths) & nzchar(paths)]))
  }
}

watch_connections <- function(log) {
  note <- noting(log)
  use <- quote(switch(substr(open, 1, 1), r = "read", w = , a = "write", "touch"))
  for (opener in c("file", "gzfile", "bzfile", "xzfile")) prepend(opener, bquote(.(note)(.(use), description)))
  # Readers and writers in C, such as fread() and readr's, pass their path through this first.
  prepend("path.expand", bquote(.(note)("touch", path)))
}

# The further ways in which a recording can depend on a file.
watch_dependencies <- function(log) {
  note <- noting(log)
  prepend("unz", bquote(.(note)("read", description)))
  prepend("url", bquote(.(note)("read", description)))
  prepend("readRenviron", bquote(.(note)("read", path)))
  prepend("unzip", bquote(.(note)("read", zipfile)), homes_of("utils"))
  prepend("untar", bquote(.(note)("read", tarfile)), homes_of("utils"))
  prepend("file.copy", bquote(.(note)("read", from)))
  prepend("parse", bquote(if (is.null(text)) .(note)("read", file)))
  prepend("normalizePath", bquote(.(note)("touch", path)))
  prepend("file.info", bquote(.(note)("touch", c(...))))
  prepend("file.exists", bquote(if (!isNamespace(topenv(parent.frame()))) .(note)("probe", c(...))))
  for (lister in c("list.files", "dir")) prepend(lister, bquote(.(note)("list", path)))
  prepend("Sys.glob", bquote(.(note)("list", dirname(sub("[*?[].*", "_", paths)))))
}
