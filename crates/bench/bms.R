# Times BMS's enumeration of every subset under the g-prior with g = n, and prints JSON.
#
#     Rscript bms.R DATA COLUMNS

arguments <- commandArgs(trailingOnly = TRUE)
columns <- as.integer(arguments[2])
values <- readBin(arguments[1], "double", file.size(arguments[1]) / 8, endian = "little")
rows <- length(values) / (columns + 1)
table <- data.frame(y = tail(values, rows), matrix(head(values, -rows), rows, byrow = TRUE))

best <- Inf
for (round in 1:3) {
  time <- system.time(
    fit <- BMS::bms(table, mcmc = "enumerate", g = "UIP", mprior = "uniform", user.int = FALSE)
  )
  best <- min(best, time[["elapsed"]])
}
inclusion <- coef(fit, order.by.pip = FALSE)[, "PIP"]
cat(sprintf(
  '{"ms": %f, "answer": {"inclusion": [%s]}, "blas": "BMS %s"}\n',
  1000 * best, paste(sprintf("%.17g", inclusion), collapse = ", "), packageVersion("BMS")
))
