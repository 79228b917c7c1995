## Joining words

about = { $subject }: { $text }
span = { $low } to{ "\u00A0" }{ $high }

## Families

answer-estimate = The { $name } is about { $estimate }, and lies between { $low } and { $high } with { $level } probability.
answer-choices = Each share is of the rows that have that choice, so the shares need not add up to one.
answer-largest-share = The largest is the { $name }: about { $estimate }, and between { $low } and { $high } with { $level } probability.
answer-pieces = The belief about the { $name } has several peaks. Its densest { $level } lies in pieces: { $pieces }.
answer-above = The chance that the { $name } exceeds { $limit } is { $probability }.
answer-point-for = The data favour “{ $name } = { $value }” over the prior by a factor of { $factor }.
answer-point-against = The data favour the prior over “{ $name } = { $value }” by a factor of { $factor }.
answer-next = { $horizon }, expect “{ $name }” to be about { $estimate }, and between { $low } and { $high } with { $level } probability.
answer-next-median = { $horizon }, “{ $name }” has a median of about { $estimate }, and lies between { $low } and { $high } with { $level } probability.
answer-next-count = { $horizon }, expect “{ $name }” to be about { $estimate }, and from { $low } to { $high } with at least { $level } probability.
answer-next-count-median = { $horizon }, “{ $name }” has a median of { $estimate }, and is from { $low } to { $high } with at least { $level } probability.
next-trials = { $next ->
    [1] In the next trial
   *[other] In the next { $next } trials
}
next-time = In the next { $next }
next-exposure = When “{ $exposure }” is { $next }
next-observations = { $next ->
    [1] For the next observation
   *[other] Summed over the next { $next } observations
}

## Groups

answer-comparison = The { $name } is higher for { $higher } than for { $lower } with probability { $probability }. The difference is about { $estimate } ({ $level } interval { $low } to { $high }).

## Regression

answer-degree = The data best support { $best }, with probability { $probability }. They favour it over the runner-up, { $second }, by a factor of { $factor }.
answer-exact-degree = The simplest model that fits the data exactly has { $best }.
answer-zellner-siow = The evidence is undefined under the reference prior, so the models are compared by Zellner–Siow Bayes factors.
answer-slope = When { $x } rises by { $step }, { $y } changes by about { $estimate } ({ $level } interval { $low } to { $high }).
answer-prediction = At { $inputs }, a new value of { $y } is about { $estimate }, and lies between { $low } and { $high } with { $level } probability.
answer-inversion = A reading of { $reading } means that { $x } is about { $estimate } ({ $level } interval { $low } to { $high }).
answer-alternatives = The curve turns, so these values explain it too: { $others }.
answer-unbounded = For a reading of { $reading }, the { $level } interval of { $x } is unbounded: the curve is too flat or too uncertain there.
answer-unreached = The fitted curve never reaches { $reading }, so no { $x } explains it.
answer-coverage = Over { $sets } data sets, { $level } intervals hold { $true_noise } of new points among the data when σ is right, { $plug_in } by the least-squares plug-in, and { $small_noise } when σ is set too small.
size-degree = degree { $degree }
size-functions = a basis of size { $degree }

## Readouts and descriptions of figures

readout-estimate = The { $name } is about { $estimate } ({ $level } interval { $low } to { $high }).
caption-posterior-densest = The belief before and after the data. The shaded area is the densest { $level }.
readout-weight = The data carry { $weight } of the weight.
readout-degree = RMSE { $rmse }, { $heading } { $score }, probability { $probability }.
readout-coverage = The { $level } intervals hold { $covered } of new points.
readout-coverage-gap = The { $level } intervals hold { $covered } of new points in the covered region, and { $gap } in the gap.
describe-band = The { $level } band for a new point reaches ±{ $low } at its narrowest and ±{ $high } at its widest.
describe-fitted = { $rows } observed values against their fitted ones, on axes from { $low } to { $high }.
describe-residuals = { $rows } residuals, of which the largest has size { $largest }.
describe-occam = At { $size }, the fit is { $fit } and the complexity { $complexity }.
describe-winner = At α = { $alpha }, { $size } wins.
describe-surface = The log evidence peaks at { $value }, where α = { $alpha } and σ = { $sigma }.

## The grid check
grid-agrees = A grid of { $cells } points, computed from { $rows } raw { $rows ->
    [1] row
   *[other] rows
}, agrees with the closed form. The two differ by at most { $difference } in any probability. That checks the arithmetic, not whether the model fits.
grid-agrees-groups = For each of the { $groups } groups, a grid computed from the raw data agrees with the closed form. That checks the arithmetic, not whether the model fits.
grid-disagrees = A grid of { $cells } points, computed from { $rows } raw { $rows ->
    [1] row
   *[other] rows
}, disagrees with the closed form. Do not rely on this result.
grid-inconclusive = A grid of { $cells } points, computed from { $rows } raw { $rows ->
    [1] row
   *[other] rows
}, is inconclusive: its own error is too large to confirm or contradict the closed form.
grid-some-groups = Of the { $all } groups, { $checked } were given a grid check.
grid-no-rows = The grid check was not run, because it needs raw rows and there are none.
grid-degenerate = The grid check was not run, because the rows at hand give no posterior that a grid can resolve.
