# Times lme4's REML point estimate, from a table in memory, and prints JSON.
#
#     Rscript lmer.R TABLE FORMULA

arguments <- commandArgs(trailingOnly = TRUE)
suppressPackageStartupMessages(library(lme4))
table <- read.csv(arguments[1], stringsAsFactors = TRUE)
formula <- as.formula(arguments[2])

best <- c(Inf, Inf)
for (round in seq_len(if (nrow(table) < 1e4) 20 else 2)) {
  time <- system.time(fit <- lmer(formula, table))
  best <- pmin(best, c(time[["elapsed"]], time[["user.self"]] + time[["sys.self"]]))
}
cat(sprintf(
  '{"ms": %f, "cpu_ms": %f, "answer": {"slope": %.17g, "sigma": %.17g}, "blas": "lme4 %s"}\n',
  1000 * best[1], 1000 * best[2], fixef(fit)[["x"]], sigma(fit), packageVersion("lme4")
))
