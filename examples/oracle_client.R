# A client of the exactpaths oracle. To test your own code, call it from `under_test`.
#
#   exactpaths oracle check weight -- Rscript oracle_client.R
#   Rscript oracle_client.R vectors.json > answers.jsonl
#
# Vertices count from 1 here, as R has them. The protocol counts from 0.

library(jsonlite)

under_test <- list(
  covariance = function(K) chol2inv(chol(unit_diagonal(K))) / tcrossprod(sqrt(diag(K))),
  weight = function(K, path) path_weights(K, list(path)),
  partial_weight = function(K, path, given) {
    kept <- setdiff(seq_len(nrow(K)), given)
    path_weights(K[kept, kept], list(match(path, kept)))
  },
  inflation_factor = function(K, A) {
    C <- unit_diagonal(K)
    exp(log_minor(C, A) + log_minor(C, -A) - log_minor(C, TRUE))
  },
  decomposition = function(K, x, y) {
    paths <- Filter(function(path) path[length(path)] == y, paths_from(K, x, stop_at = y))
    list(paths = paths, weights = path_weights(K, paths))
  },
  betweenness = function(K) {
    B <- numeric(nrow(K))
    for (x in seq_len(nrow(K))) {
      paths <- Filter(function(path) path[length(path)] > x, paths_from(K, x))
      sizes <- abs(path_weights(K, paths))
      shares <- sizes / ave(sizes, vapply(paths, function(path) path[length(path)], 0), FUN = sum)
      for (i in seq_along(paths)) {
        inner <- paths[[i]][-c(1, length(paths[[i]]))]
        B[inner] <- B[inner] + shares[i]
      }
    }
    B
  }
)

# A stable implementation: scale to a unit diagonal, and add logarithms of determinants.

unit_diagonal <- function(K) K / tcrossprod(sqrt(diag(K)))

log_minor <- function(C, vertices) {
  block <- C[vertices, vertices, drop = FALSE]
  if (nrow(block) == 0) 0 else 2 * sum(log(diag(chol(block))))
}

path_weights <- function(K, paths) {
  C <- unit_diagonal(K)
  roots <- sqrt(diag(K))
  whole <- log_minor(C, TRUE)
  vapply(paths, function(path) {
    last <- length(path)
    edges <- prod(-C[cbind(path[-last], path[-1])])
    edges * exp(log_minor(C, -path) - whole) / roots[path[1]] / roots[path[last]]
  }, 0)
}

paths_from <- function(K, x, stop_at = 0) {
  found <- list(x)
  i <- 0
  while ((i <- i + 1) <= length(found)) {
    path <- found[[i]]
    end <- path[length(path)]
    onward <- K[end, ] != 0 & end != stop_at
    onward[path] <- FALSE
    for (v in which(onward)) found[[length(found) + 1]] <- c(path, v)
  }
  found[-1]
}

# The protocol. as.numeric reads hexadecimal doubles and "%a" writes them, with no bit lost.

hex <- function(x) sprintf("%a", as.numeric(x))

encode <- function(value, quantity) {
  switch(quantity,
    covariance = matrix(hex(value), nrow(value)),
    betweenness = hex(value),
    decomposition = {
      terms <- data.frame(weight = hex(value$weights))
      terms$path <- lapply(value$paths, function(path) path - 1)
      terms
    },
    unbox(hex(value))
  )
}

answer <- function(case, quantity) {
  K <- matrix(as.numeric(unlist(case$K)), length(case$K), byrow = TRUE)
  named <- intersect(c("path", "given", "A", "x", "y"), names(case))
  arguments <- lapply(case[named], function(vertices) as.numeric(unlist(vertices)) + 1)
  reply <- tryCatch(
    list(value = encode(do.call(under_test[[quantity]], c(list(K), unname(arguments))), quantity)),
    error = function(problem) list(error = unbox(conditionMessage(problem)))
  )
  cat(toJSON(c(list(id = unbox(case$id)), reply), digits = NA), "\n", sep = "")
  flush(stdout())
}

argument <- c(commandArgs(trailingOnly = TRUE), Sys.getenv("EXACTPATHS_QUANTITY"))[1]
if (argument %in% names(under_test)) {
  input <- file("stdin", "r")
  while (length(line <- readLines(input, 1)) > 0) answer(parse_json(line), argument)
} else if (file.exists(argument)) {
  vectors <- read_json(argument)
  stopifnot(vectors$format == "exactpaths-oracle/1")
  for (case in vectors$cases) answer(case, vectors$quantity)
} else {
  stop("Give a quantity or a file of vectors, or run this under `exactpaths oracle check`.")
}
