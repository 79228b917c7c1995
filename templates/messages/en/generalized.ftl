## Logistic, Poisson and robust regression

model-logistic = Logistic regression
model-poisson = Poisson regression
model-heavy = Robust regression
parameter-sigma_heavy = noise scale σ

measure-probability = probability of { $y }
measure-label = probability that { $y } is { $label }
measure-rate = rate of { $y } per unit of { $exposure }
measure-count = mean count of { $y }
the-measure = the { $measure }
percentage-points = { $size } percentage points
in-percentage-points = the { $measure }, in percentage points,

effect-probabilities = It goes from about { $from } to { $to }.
effect-probabilities-at = Starting from { $x } = { $at }, it goes from about { $from } to { $to }.
effect-odds = { $open ->
    [above] The data bound the odds ratio on one side only: it is at least { $low }.
    [below] The data bound the odds ratio on one side only: it is at most { $high }.
    [both] The data put no bound on the odds ratio.
   *[none] The odds ratio is { $estimate } ({ $low } to { $high }).
}
effect-rate = { $movement }, { $open ->
    [above] the { $measure } is at least { $low } times as high. The data bound that ratio on one side only.
    [below] the { $measure } is at most { $high } times as high. The data bound that ratio on one side only.
    [both] the data put no bound on the change in the { $measure }.
   *[none] the { $measure } is about { $estimate } times as high ({ $level } interval { $low } to { $high }).
}
effects-held-typical = Each comparison holds the other inputs at typical values, and need not be a cause.

answer-linked-order = The { $measure } is higher for { $higher } than for { $lower } with probability { $probability }.
answer-linked-points = The difference is about { $estimate } percentage points ({ $level } interval { $low } to { $high }).
answer-odds-ratio = The odds ratio is { $estimate } ({ $low } to { $high }).
answer-rate-ratio = It is about { $estimate } times as high ({ $level } interval { $low } to { $high }).
answer-linked-level = The { $measure } is about { $estimate } ({ $level } interval { $low } to { $high }).
answer-linked-prediction = At { $inputs }, the { $measure } is about { $estimate } ({ $level } interval { $low } to { $high }).
answer-count-of-trials = Of { $size } new trials there, expect { $low } to { $high } to succeed, with at least { $level } probability.
answer-count-of-row = A new row there has a count of { $low } to { $high }, with at least { $level } probability.
answer-count-in-exposure = In an exposure of { $size } there, expect a count of { $low } to { $high }, with at least { $level } probability.
answer-linked-inversion = The { $measure } reaches { $target } where { $x } is about { $estimate } ({ $level } interval { $low } to { $high }).
answer-linked-unbounded = The data do not bound the { $x } at which the { $measure } is { $target }: its { $level } interval has no end.
answer-linked-unreached = The { $measure } does not reach { $target } at any { $x }.
answer-extra-counts = Rows with the same inputs may differ by more than chance, and the intervals allow for that.

answer-sigma-heavy = The noise has heavy tails, on a scale of about { $estimate } ({ $level } interval { $low } to { $high }).
answer-discounted = { $count ->
    [0] No row lies so far from the fit that it counts for much less than the others.
    [1] One row lies far from the fit, and counts for only a share of a usual row: line { $lines }.
   *[other] { $count } rows lie far from the fit, and each counts for only a share of a usual row: lines { $lines }.
}
answer-discounted-sample = Only a sample and the farthest rows of this long table were searched.

discounted = discounted
predicted = predicted
observed = observed
laplace = Laplace
weighted-points = weighted points
column-size = size
column-count = count ({ $level })
caption-weighted-points = { $link ->
    [logit] The weights are in log odds.{" "}
    [log] The weights are on the scale of the rate’s logarithm.{" "}
   *[identity] {""}
}These are integrals on { $points } weighted points, and no median or end of an interval is thought to be off by more than { $error } sd.
caption-fit-linked = The { $measure }, with its { $level } band. Each point is what was seen in one bin of rows.
caption-effects-linked = Each input’s effect, with its { $level } interval, while the others stay at typical values. Each point is what was seen in one bin of rows, moved to where it would be at those values.
caption-readings-linked = A level bar spans the inputs at which the curve may reach the value that was asked about.
caption-bins = The { $measure }, as predicted and as seen, in bins of rows with a like prediction. If the model fits, the points lie near the line.
describe-bins = In { $bins } bins, what was seen differs from the prediction by at most { $largest }.
caption-in-order = The rows in their order. The band holds their centre with { $level } probability.
caption-predictions-linked = The { $measure }, with its { $level } interval. Where a new row’s trials or exposure are known, its count is predicted too.
caption-inversions-linked = The input at which the curve reaches each value.
caption-means-linked = The { $measure } for each label of “{ $factor }”, with its { $level } interval. Any averaging is done on the scale of the weights.
caption-contrasts-linked = { $link ->
    [logit] Each difference is in log odds, and each ratio is of the odds.
   *[log] Each ratio is of the rates, and each difference is its logarithm.
}
caption-grid-integral = The posterior from weighted points, with a grid that was computed from the raw data alone. Laplace’s approximation is the normal curve that fits at the peak.
caption-grid-some-rows = All three read only { $rows } of the { $all } rows, so this is not the result above.
caption-approximations = Each weight by three methods. The answer comes from the weighted points.
grid-integral = { $verdict ->
    [agrees] Grids of { $cells } points, computed from { $rows } raw rows, agree with the integral to { $difference } sd in each median and each end of an interval. That checks the arithmetic, not whether the model fits.
    [disagrees] Grids of { $cells } points, computed from { $rows } raw rows, differ from the integral by { $difference } sd. Do not rely on this result.
   *[inconclusive] Grids of { $cells } points, computed from { $rows } raw rows, differ from the integral by { $difference } sd, and cannot tell which is nearer the truth.
}
grid-integral-groups = For each of the { $groups } groups, grids computed from the raw data agree with the integral. That checks the arithmetic, not whether the model fits.

warning-separation = The inputs tell some outcomes without fail, so the data { $open ->
    [above] give the { $name } a lower bound, but no upper one
    [below] give the { $name } an upper bound, but no lower one
   *[both] put no bound on the { $name }
}.
advice-separation = Report only the end of the interval that the data give. The other end and the median come from the prior.
doubt-separation = { warning-separation } Where there is no bound, the numbers below come from the prior.

warning-rough-integral = After { $value } points, the integral is not known to be within 0.05 sd of the exact posterior.
advice-rough-integral = Read the intervals as rough. Fewer terms, or merged labels, make a posterior that is easier to integrate.
doubt-rough-integral = This posterior is hard to integrate, so the ends of the intervals may be off by more than their stated error.

warning-bend = The data bend away from the fitted curve (p-value { $value }).
advice-bend = { $remedy ->
    [square] Add the square of the input along which they bend.
   *[none] Add a term with --formula, such as poly(x, 2), log(x) or an interaction.
}
doubt-bend = { doubt-lack-of-fit }

warning-excess-zeros = { $value } rows are zero, where the model expects about { $expected } (p-value { $p }).
advice-excess-zeros = { $remedy ->
    [extra] Let the rows vary more with --noise extra. If some could never have had an event, leave those out with --where.
   *[none] If some rows could never have had an event, leave those out with --where, or ask by a logistic regression whether there was any.
}
doubt-excess-zeros = More rows are zero than the model allows, so its forecasts of counts are wrong, and its intervals may be too narrow.

warning-influential-row = Line { $line } decides the fit: without it, an estimate would move by { $value } of its sds.
advice-influential-row = Check that row’s inputs and its outcome. If it is right, report the result with and without it.
doubt-influential-row = This result rests on line { $line }. Without that row, an estimate would move by { $value } of its sds.
