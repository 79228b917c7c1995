## Each warning says what was seen, and its advice says what to do.

warning-skipped-rows = { $value ->
    [1] 1 row of { $file } was skipped for an empty or NA cell, at line { $line }.
   *[other] { $value } rows of { $file } were skipped for an empty or NA cell, the first at line { $line }.
}
advice-skipped-rows = If values are missing for a reason, the result may be biased.

warning-prior-dominates = The data carry only { $value } of the weight, so the result is mostly the prior.
advice-prior-dominates = Make sure that the prior deserves that trust, or collect more data.

warning-prior-conflict = The prior makes these data very surprising (p-value { $value }), so the posterior is a compromise that neither supports.
advice-prior-conflict = Check the units of both, and widen the prior if it is not well founded.

warning-sensitive-estimate = Under { $other }, the median of the { $name } moves from { $own } to { $value }.
advice-sensitive-estimate = Report the result under both priors.

warning-sensitive-limit = Under { $other }, the chance that the { $name } exceeds { $limit } is { $value } instead of { $own }.
advice-sensitive-limit = Report both, or collect more data before deciding.

warning-sensitive-comparison = Under { $other }, the chance that { $first } is higher than { $second } is { $value } instead of { $own }.
advice-sensitive-comparison = Report both, or collect more data before deciding.

warning-sensitive-wider = With a prior { $factor } times as wide, the most probable degree is { $value } instead of { $own }.
advice-sensitive-wider = Treat both as plausible, and check that your conclusion holds for each.

warning-sensitive-narrower = With a prior { $factor } times narrower, the most probable degree is { $value } instead of { $own }.
advice-sensitive-narrower = Treat both as plausible, and check that your conclusion holds for each.

warning-outside = { $value ->
    [1] The input { $x } lies outside the range of the data.
   *[other] { $value } inputs lie outside the range of the data, the first at { $x }.
}
advice-outside = The interval there assumes that the model still holds, which no data show. Measure in that range before relying on it.

warning-in-gap = { $value ->
    [1] The input { $x } lies in a gap of the data.
   *[other] { $value } inputs lie in a gap of the data, the first at { $x }.
}
advice-in-gap = The curve there leans on the model’s form, which no data there can test. Measure inside the gap before relying on it.

warning-perfect-fit = The curve passes through every point (RMSE { $value }), so σ and the intervals reflect only rounding.
advice-perfect-fit = Check that y was measured and not computed, or give the noise with --known sigma=VALUE.

warning-no-signal = The evidence keeps rising as α grows (stopped at { $value }): the features explain nothing that noise does not.
advice-no-signal = The weights are forced to zero and their intervals mean nothing. Use the default prior instead.

warning-highest-degree = The most probable degree, { $value }, is the highest that was tried.
advice-highest-degree = Extend the range, since a higher one may be better still.

doubt-similar-labels = “{ $value }” and “{ $other }” were taken as two labels, and may be one.

warning-numbered-labels = { $value } holds { $count } whole numbers that recur, and was fitted as an amount with one slope.
advice-numbered-labels = If the numbers are only names, make it a factor, so that each has its own level.
doubt-numbered-labels = { $value } was taken as an amount, and its numbers may be only names.

answer-not-fitted = These rows were saved, but give no answer by themselves.
warning-not-fitted = The rows could not be fitted: { $cause }.
advice-not-fitted = Resume the saved fit together with other rows.
