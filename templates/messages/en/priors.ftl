## Bayes' rule for a few hypotheses

model-bayes-table = Bayes’ rule by a table
answer-hypothesis = The probability of “{ $claim }” is { $probability }. It was { $prior } before.
answer-hypothesis-prior = The probability of “{ $claim }” is { $prior }.
answer-likeliest = These are the likeliest of the { $count } hypotheses.
answer-mean-of-values = With each value weighted by its probability, the { $name } averages { $mean }.
column-hypothesis = hypothesis
column-prior = prior
column-product = prior × likelihood
column-posterior-probability = posterior
row-total = total
formula-bayes-rule = Bayes’ rule
caption-bayes-table = The likelihood is how probable the data are if that hypothesis is true. The posterior is prior × likelihood, divided by the total of that column.
caption-hypotheses = Each hypothesis before and after the data. The likelihoods are scaled to add up to one.
caption-hypotheses-prior = The prior probability of each hypothesis.
caption-updates = The probability of each hypothesis as the rows come in. Each line is the prior for the next.
caption-updates-of = The probability of each value of the { $name } as the rows come in. Each line is the prior for the next.
caption-updates-slider = One step at a time. The prior is the posterior of the step before, and the likelihood is that of the new rows alone.

## Priors that are given as NAME ~ DISTRIBUTION

prior-with-defaults = { $stated }, and the default for the rest
caption-priors = Each prior that was stated, with the posterior and its { $level } interval.
caption-priors-some = These are the first { $shown } of { $all }.
caption-integral-error = The posterior is an integral, whose intervals’ ends are good to about { $error } sd.
integral = integral
caption-grid-quadrature = The posterior from the integral, and points of a grid that was computed from the raw data alone.
caption-grid-quadrature-of-sample = The check reads { $rows } of the { $all } rows. This is the posterior of those rows alone, not the result above: the integral, and points of a grid that was computed from their raw values.
grid-quadrature-agrees = A grid of { $cells } points, computed from { $rows } raw { $rows ->
    [1] row
   *[other] rows
}, agrees with the integral. The two differ by at most { $difference } in any probability. That checks the arithmetic, not whether the model fits.
grid-quadrature-disagrees = A grid of { $cells } points, computed from { $rows } raw { $rows ->
    [1] row
   *[other] rows
}, disagrees with the integral. Do not rely on this result.
grid-quadrature-inconclusive = A grid of { $cells } points, computed from { $rows } raw { $rows ->
    [1] row
   *[other] rows
}, is inconclusive: its own error is too large to confirm or contradict the integral.

## What a prior predicts

prior-draws = curves from the prior
caption-prior-predictive = What the prior alone predicts, before any data.
caption-prior-seen = The dots are the values that were then seen.
caption-prior-curves = { $count } curves drawn from the prior, which has not seen the data (seed { $seed }).
caption-prior-others = The other inputs are held at their typical values.
answer-prior-curve = At { $input }, the prior puts the curve between about { $low } and { $high } with { $level } probability.
