# Stable R code for every quantity of the exactpaths oracle, answered through the oracle's client.
#
#   exactpaths oracle check weight -- Rscript oracle_client.R
#   Rscript oracle_client.R vectors.json > answers.jsonl

client <- Sys.getenv("EXACTPATHS_R_CLIENT")
if (client == "") {
  # Not under `oracle check`, so take the client from the source tree that holds this file.
  here <- dirname(normalizePath(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))))
  client <- file.path(here, "..", "exactpaths", "oracle", "client.R")
}
source(client)

under_test <- list(
  covariance = function(K) chol2inv(chol(unit_diagonal(K))) / tcrossprod(sqrt(diag(K))),
  partial_correlation = function(S) {
    2 * diag(nrow(S)) - unit_diagonal(chol2inv(chol(unit_diagonal(S))))
  },
  weight = function(K, path) path_weights(K, list(path)),
  inflated_weight = function(K, path) path_weights(unit_diagonal(K), list(path)),
  correlation_weight = function(K, path) {
    C <- unit_diagonal(K)
    variances <- diag(chol2inv(chol(C)))[path[c(1, length(path))]]
    path_weights(C, list(path)) / sqrt(prod(variances))
  },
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
  },
  separation = function(n, lines, arrows, X, Y, given) {
    line <- arrow <- matrix(FALSE, n, n)
    line[rbind(lines, lines[, 2:1])] <- TRUE
    arrow[arrows] <- TRUE
    kept <- reached(t(line | arrow), c(X, Y, given))
    moral <- line | arrow | t(arrow)
    for (v in kept) {
      parents <- rowSums(arrow[, reached(line, v), drop = FALSE]) > 0
      moral[parents, parents] <- TRUE
    }
    moral[, setdiff(seq_len(n), setdiff(kept, given))] <- FALSE
    !any(Y %in% reached(moral, X))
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

reached <- function(step, from) {
  repeat {
    more <- union(from, which(colSums(step[from, , drop = FALSE]) > 0))
    if (length(more) == length(from)) return(from)
    from <- more
  }
}

serve(under_test)
