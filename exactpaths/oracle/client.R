# The R client of the exactpaths oracle. It needs the package jsonlite.
#
#   source(Sys.getenv("EXACTPATHS_R_CLIENT"))
#   serve(function(K) chol2inv(chol(K)))
#
# Run that script with `exactpaths oracle check covariance -- Rscript script.R`, or give it a file
# of vectors: `Rscript script.R vectors.json > answers.jsonl`.
#
# Vertices count from 1 here, as R has them. The protocol counts from 0.

# Call this from the function under test when a case is beyond what it claims to do.
decline <- function(reason = "") {
  stop(structure(list(message = reason), class = c("exactpaths_declined", "condition")))
}

# Answer the oracle's cases with `f`: a function, or a list of functions named by quantity.
serve <- local({
  vertices <- function(indices) as.integer(unlist(indices)) + 1L

  # as.numeric reads hexadecimal doubles and "%a" writes them, with no bit lost.
  decode <- function(value, name) {
    switch(name,
      K = , S = matrix(as.numeric(unlist(value)), length(value), byrow = TRUE),
      lines = , arrows = matrix(vertices(value), ncol = 2, byrow = TRUE),
      n = value,
      vertices(value)
    )
  }

  listed <- function(items) paste0("[", paste(items, collapse = ","), "]")

  text <- function(words) jsonlite::toJSON(paste(words, collapse = "\n"), auto_unbox = TRUE)

  numbers <- function(x) {
    if (!is.numeric(x) && !is.logical(x)) stop("the answer is of class ", class(x)[1], ", not numeric")
    sprintf('"%a"', as.double(x))
  }

  # Anything but one number is sent as it is, for the oracle to report its shape.
  encode <- function(value) {
    if (length(dim(value)) == 2) value <- as.matrix(value)
    if (length(value) == 1) return(numbers(value))
    if (!is.matrix(value)) return(listed(numbers(value)))
    listed(apply(value, 1, function(row) listed(numbers(row))))
  }

  encode_decomposition <- function(value) {
    if (!is.list(value) || length(value$paths) != length(value$weights)) {
      stop("the answer must be list(paths, weights), with one weight for each path")
    }
    paths <- vapply(value$paths, function(path) listed(path - 1), "")
    weights <- if (length(paths)) numbers(unlist(value$weights)) else character()
    terms <- listed(sprintf('{"path":%s,"weight":%s}', paths, weights))
    if (is.null(value$remainder)) terms else paste0(terms, ',"remainder":', encode(value$remainder))
  }

  # What the function prints goes to standard error, where it cannot be taken for an answer.
  quietly <- function(f, arguments) {
    sink(stderr())
    on.exit(sink())
    do.call(function(...) f(...), unname(arguments))
  }

  answer <- function(case, f, quantity) {
    inputs <- c("K", "S", "n", "lines", "arrows", "X", "Y", "path", "given", "A", "x", "y")
    named <- intersect(inputs, names(case))
    written <- if (quantity == "decomposition") encode_decomposition else encode
    reply <- tryCatch(
      paste0('"value":', written(quietly(f, Map(decode, case[named], named)))),
      exactpaths_declined = function(why) paste0('"declined":', text(conditionMessage(why))),
      error = function(problem) paste0('"error":', text(conditionMessage(problem)))
    )
    cat(sprintf('{"id":%.0f,%s}\n', as.double(case$id), reply))
    flush(stdout())
  }

  function(f, source = commandArgs(trailingOnly = TRUE)[1]) {
    chosen <- function(quantity) match.fun(if (is.list(f)) f[[quantity]] else f)
    quantity <- Sys.getenv("EXACTPATHS_QUANTITY")
    if (quantity == "" && !is.na(source) && file.exists(source)) {
      vectors <- jsonlite::read_json(source)
      stopifnot(vectors$format == "exactpaths-oracle/1")
      under_test <- chosen(vectors$quantity)
      for (case in vectors$cases) answer(case, under_test, vectors$quantity)
      return(invisible())
    }
    if (quantity == "") quantity <- source
    if (is.na(quantity) || grepl(".", quantity, fixed = TRUE)) {
      stop("Give a quantity or a file of vectors that exists, or run this under `exactpaths oracle check`.")
    }
    under_test <- chosen(quantity)
    input <- file("stdin", "r")
    on.exit(close(input))
    while (length(line <- readLines(input, 1)) > 0) {
      answer(jsonlite::parse_json(line), under_test, quantity)
    }
  }
})
