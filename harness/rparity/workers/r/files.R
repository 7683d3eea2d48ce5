# Tells the file log what a script reads and writes.

library_folders <- function() c(vapply(c("home", "etc", "share", "doc"), R.home, ""), .libPaths())

noting <- function(log) {
  function(use, paths) {
    if (is.character(paths)) log(use, enc2utf8(as.character(paths[!is.na(paths) & nzchar(paths)])))
  }
}

watch_connections <- function(log) {
  note <- noting(log)
  use <- quote(switch(substr(open, 1, 1), r = "read", w = , a = "write", "touch"))
  for (opener in c("file", "gzfile", "bzfile", "xzfile")) prepend(opener, bquote(.(note)(.(use), description)))
  # Readers and writers in C, such as fread() and readr's, pass their path through this first.
  prepend("path.expand", bquote(.(note)("touch", path)))
}

# Called by the script, also through lapply() and its like, rather than by a package for its own ends.
is_scripts_call <- function(caller, call) !isNamespace(topenv(caller)) || identical(call[[1]], quote(FUN))

# The further ways in which a recording can depend on the world.
watch_dependencies <- function(log) {
  note <- noting(log)
  by_script <- bquote(.(is_scripts_call)(parent.frame(), sys.call()))
  prepend("unz", bquote(.(note)("read", description)))
  prepend("url", bquote(.(note)("read", description)))
  prepend("download.file", bquote(.(note)("read", url)), homes_of("utils"))
  prepend("readRenviron", bquote(.(note)("read", path)))
  prepend("unzip", bquote(.(note)("read", zipfile)), homes_of("utils"))
  prepend("untar", bquote(.(note)("read", tarfile)), homes_of("utils"))
  prepend("file.copy", bquote(.(note)("read", from)))
  prepend("parse", bquote(if (is.null(text)) .(note)("read", file)))
  prepend("normalizePath", bquote(.(note)("touch", path)))
  prepend("file.info", bquote(.(note)("touch", c(...))))
  for (probe in c("file.exists", "dir.exists")) {
    prepend(probe, bquote(if (.(by_script)) .(note)("probe", .(if (probe == "dir.exists") quote(paths) else quote(c(...))))))
  }
  listing <- function(is_deep, is_scripts) paste0(if (is_scripts) "list" else "glance", if (!isFALSE(is_deep)) " deep")
  for (lister in c("list.files", "dir")) prepend(lister, bquote(.(note)(.(listing)(recursive, .(by_script)), path)))
  prepend("list.dirs", bquote(.(note)(.(listing)(TRUE, .(by_script)), path)))
  prepend("Sys.glob", bquote(.(note)(.(listing)(any(grepl("[*?[].*/", paths)), .(by_script)), dirname(sub("[*?[].*", "_", paths)))))
  on_load("fs", function() {
    prepend("dir_map", bquote(.(note)(.(listing)(recurse, TRUE), path)), list(asNamespace("fs")))
    prepend("file_exists", bquote(.(note)("probe", path)), list(asNamespace("fs")))
  })
  prepend("Sys.getenv", bquote(if (.(by_script)) if (is.null(x)) .(note)("untracked", "Sys.getenv()") else .(note)("variable", x)))
  runs_command <- bquote(.(by_script) || identical(environmentName(topenv(parent.frame())), "data.table"))
  for (name in c("system", "system2", "pipe", "fifo", "socketConnection")) {
    prepend(name, bquote(if (.(runs_command)) .(note)("untracked", .(paste0(name, "()")))))
  }
  for (package in c("DBI", "RODBC", "curl", "RCurl", "callr", "reticulate", "rJava")) {
    local({
      source <- paste("the package", package)
      on_load(package, function() note("untracked", source))
    })
  }
}

on_load <- function(package, action) {
  if (isNamespaceLoaded(package)) action() else setHook(packageEvent(package, "onLoad"), function(...) action())
}

# A cluster's workers are new R processes. They read this profile, and write what they use to the journal.
watch_cluster_workers <- function(home, folder, journal) {
  profile <- file.path(folder, "worker.Rprofile")
  code <- bquote(local(envir = new.env(parent = baseenv()), {
    for (path in .(file.path(home, c("hooks.R", "files.R")))) sys.source(path, environment())
    homes_of <- function(package) list(asNamespace(package)) # a profile runs before packages are attached
    journal <- file(.(journal), "a")
    log <- function(use, paths) {
      writeLines(sprintf("%s\t%s\t%s", use, getwd(), paths), journal)
      flush(journal)
    }
    watch_connections(log)
    watch_dependencies(log)
  }))
  writeLines(deparse(code), profile)
  Sys.setenv(R_PROFILE_USER = profile)
  NULL
}
