# script.R regress FILE FORMULA, or script.R pca FILE. The last line printed is the seconds of the analysis alone.
given <- commandArgs(TRUE)
table <- data.table::fread(given[2], nThread = parallel::detectCores(), data.table = FALSE, showProgress = FALSE)
start <- Sys.time()
result <- if (given[1] == "regress") {
  summary(lm(as.formula(given[3]), table))
} else {
  summary(prcomp(na.omit(as.matrix(Filter(is.numeric, table))), scale. = TRUE, retx = FALSE))
}
taken <- Sys.time() - start
print(result)
cat(as.numeric(taken, units = "secs"), "\n")
