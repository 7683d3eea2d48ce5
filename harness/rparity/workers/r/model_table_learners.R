# The parts of R's components, clusters, classifiers and ensembles.

component_sizes <- function(x) part(unname(x$sdev), scale = x$sdev[1])

add_model("prcomp", "pca", list("sdev", "rotation"), function(x) {
  list(sdev = component_sizes(x), rotation = part(`colnames<-`(x$rotation, NULL), scale = 1, any_sign = TRUE))
})

add_model("princomp", "pca", "sdev", function(x) list(sdev = component_sizes(x)))

add_model(c("summary.prcomp", "summary.princomp"), "pca", list(c("sdev", "proportion")), function(x) {
  shares <- unname(x$sdev^2 / sum(x$sdev^2))
  list(sdev = component_sizes(x), proportion = part(shares, scale = 1), cumulative = cumsum(shares))
})

add_model("kmeans", "kmeans", list("cluster", "centers"), function(x) {
  sizes <- apply(abs(x$centers), 2, max)[col(x$centers)]
  list(
    cluster = unname(x$cluster), centers = part(unname(x$centers), scale = array(sizes, dim(x$centers))),
    size = x$size, withinss = x$withinss, tot.withinss = x$tot.withinss
  )
})

# As scipy numbers them: the rows from 0, and then the merges.
add_model("hclust", "hclust", "merge", function(x) {
  list(merge = ifelse(x$merge < 0, -x$merge - 1, x$merge + nrow(x$merge)), height = x$height)
})

group_parts <- function(x) list(prior = x$prior, means = part(unname(x$means), scale = max(abs(x$means)) * 1e-3))

add_model("lda", "lda", list("means", c("scaling", "directions")), function(x) {
  scaling <- `colnames<-`(x$scaling, NULL)
  signless <- function(columns) part(columns, scale = array(apply(abs(columns), 1, max), dim(columns)), any_sign = TRUE)
  c(group_parts(x), list(
    scaling = signless(scaling), directions = signless(sweep(scaling, 2, sqrt(colSums(scaling^2)), "/")),
    proportion = x$svd^2 / sum(x$svd^2)
  ))
})

add_model("qda", "qda", "means", function(x) {
  covariances <- lapply(asplit(unname(x$scaling), 3), function(scaling) crossprod(backsolve(scaling, diag(nrow(scaling)))))
  by_class <- function(flatten) do.call(rbind, lapply(covariances, flatten))
  c(group_parts(x), list(
    ldet = x$ldet, counts = unname(x$counts),
    covariances = part(by_class(c), scale = by_class(function(each) c(tcrossprod(sqrt(diag(each))))))
  ))
})

add_model("naiveBayes", "naive Bayes", "tables", function(x) {
  list(apriori = c(x$apriori) / sum(x$apriori), tables = lapply(x$tables, function(table) matrix(table, nrow(table))))
})

add_model(c("knn3", "knnreg"), "knn", list("k", "x", "y"), function(x) {
  list(k = x$k, x = unname(as.matrix(x$learn$X)), y = unname(x$learn$y))
})

add_model("randomForest", "forest", function(x) if (x$type == "regression") "rsq" else "confusion", function(x) {
  if (x$type == "unsupervised") return(NULL)
  list(
    ntree = x$ntree, mtry = x$mtry, mse = x$mse[x$ntree], rsq = x$rsq[x$ntree],
    err.rate = unname(x$err.rate[x$ntree, 1]), confusion = x$confusion
  )
})

# The order of the classes decides the signs and the order of the machines, and libraries differ in it.
add_model(c("svm", "summary.svm"), "svm", "coefs", function(x) {
  is_signed <- x$type >= 2
  coefs <- replace(numeric(max(x$index)), x$index, if (is_signed) x$coefs else rowSums(abs(x$coefs)))
  list(
    cost = x$cost, gamma = if (x$kernel != 0) x$gamma, tot.nSV = x$tot.nSV, coefs = part(coefs, scale = max(abs(coefs))),
    rho = part(if (is_signed) x$rho else sort(abs(x$rho)), scale = 1)
  )
})

add_model("tune", "tune", "best.performance", function(x) {
  list(best.parameters = c(x$best.parameters), best.performance = x$best.performance, error = x$performances$error)
})

# Trees of one size may be other trees, so the branches are read from the text that summary() prints.
add_model(c("C5.0", "summary.C5.0"), "C5.0", "branches", function(x) {
  # The text also has the trials that were discarded. Only those that were kept have a row of errors.
  kept <- max(1, lengths(regmatches(x$output, gregexpr("\n +[0-9]+\t", x$output))))
  unwrapped <- gsub(",\n[: ]*", ",", sub("Evaluation on training data.*", "", x$output))
  trees <- strsplit(unwrapped, "Decision tree:")[[1]][1 + seq_len(kept)]
  size <- if (!anyNA(x[["size"]])) x[["size"]] # NA where boosting was abandoned
  c(
    list(size = size, trials = x[["trials"]][["Actual"]], branches = unlist(lapply(trees, model_c50_leaves))),
    if (isTRUE(nzchar(x[["tree"]]))) model_c50_numbers(x$tree)
  )
})

# What predict() uses: single-precision numbers, with more digits than are printed. A summary lacks them.
model_c50_numbers <- function(saved) {
  singles <- function(field) {
    texts <- regmatches(saved, gregexpr(sprintf(' %s="\\K[^"]+', field), saved, perl = TRUE))[[1]]
    numbers <- as.numeric(unlist(strsplit(texts, ",")))
    sort(readBin(writeBin(numbers, raw(), size = 4), 0, length(numbers), size = 4))
  }
  weights <- singles("freq")
  list(cuts = singles("cut"), weights = weights[weights > 0])
}

# Each leaf with the tests above it. A deep tree is printed in pieces, to which labels such as [S1] refer.
model_c50_leaves <- function(text) {
  leaves <- above <- path <- character()
  pieces <- list()
  for (line in strsplit(text, "\n")[[1]]) {
    margin <- attr(regexpr("^(:[.]{3}|[: ]   )*", line), "match.length")
    path <- c(path[seq_len(margin / 4)], trimws(substring(sub(" \\[S[0-9]+\\]$", "", line), margin + 1)))
    if (startsWith(line, "SubTree [")) {
      above <- pieces[[sub("SubTree ", "", line)]]
    } else if (grepl(": \\[S[0-9]+\\]$", line)) {
      pieces[[sub(".* ", "", line)]] <- c(above, path)
    } else if (grepl("[(][0-9./e+]+[)]$", line)) {
      leaves <- c(leaves, paste(c(above, path), collapse = " "))
    }
  }
  sort(leaves, method = "radix")
}

add_model("rpart", "rpart", list("var", "n", "yval"), function(x) {
  nodes <- x$frame
  is_split <- nodes$var != "<leaf>"
  primary <- cumsum(c(1, is_split + nodes$ncompete + nodes$nsurrogate))[which(is_split)]
  cuts <- x$splits[primary, , drop = FALSE]
  list(
    var = as.character(nodes$var), n = nodes$n, dev = part(nodes$dev, scale = nodes$dev[1] * 1e-3), yval = nodes$yval,
    cuts = if (any(is_split)) unname(cuts[abs(cuts[, "ncat"]) == 1, "index"])
  )
})

add_model("gbm", "gbm", "train.error", function(x) {
  list(n.trees = x$n.trees, initF = x$initF, train.error = x$train.error, cv.error = x[["cv.error"]])
})

add_model("train", "train", list("results", "bestTune"), function(x) {
  list(results = `rownames<-`(x$results, NULL), bestTune = c(x$bestTune))
})

add_model("confusionMatrix", "confusion", "table", function(x) list(table = x$table, overall = x$overall, byClass = x$byClass))
