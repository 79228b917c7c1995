## Noise models and the hierarchical prior

parameter-rho = autocorrelation ρ
parameter-noise_ratio = noise ratio r
parameter-tau = weights’ size τ
prior-hierarchical = hierarchical
prior-flat-intercept = the same prior with a flat intercept
layout-flat-intercept = with a flat intercept
layout-standardized = on standardised features
method-hierarchical = hierarchical prior

answer-sigma-growing = The noise sd is about { $estimate } where { $column } is 0 ({ $level } interval { $low } to { $high }).
answer-noise-ratio = Where { $column } is { $far }, the noise is about { $estimate } times that at 0 ({ $low } to { $high }).
answer-rho = The noise of each row has a correlation of about { $estimate } with that of the row before it in the table ({ $level } interval { $low } to { $high }), and the intervals allow for it.
answer-sigma-ar1 = What is new in the noise at each step has an sd of about { $estimate } ({ $low } to { $high }).
answer-sigma-precision = Where { $column } is 1, the noise sd is about { $estimate } ({ $level } interval { $low } to { $high }).
answer-curve = At { $inputs }, the average { $y } is about { $estimate }, and lies between { $low } and { $high } with { $level } probability.
answer-any-row = Long after the last row, { $y } is about { $estimate }, and lies between { $low } and { $high } with { $level } probability.
answer-forecast = { $step ->
    [1] In the next row
   *[other] { $step } rows on
}, expect { $y } to be about { $estimate }, and between { $low } and { $high } with { $level } probability.
answer-forecast-at = { $step ->
    [1] In the next row
   *[other] { $step } rows on
}, at { $inputs }, expect { $y } to be about { $estimate }, and between { $low } and { $high } with { $level } probability.
note-noise-interpolated = A new point’s noise is interpolated from the neighbouring rows’ “{ $column }”, and held constant beyond them.
note-noise-unknown = A new point’s “{ $column }” is not known, so the intervals are for the curve only and leave out its noise.

forecast = forecast
row-order = row
scaled-residual = scaled residual
column-step = steps ahead
formula-weights = prior
formula-averaged = posterior
caption-curve = The curve of { $y }, with its { $level } interval.
caption-forecasts = Each forecast starts from the last row’s residual.
caption-fit-curve = The fit with { $size }. The band holds the curve with { $level } probability at each input.
caption-series = The rows in order of time. The band holds their long-run mean with { $level } probability.
caption-residuals-scaled = Each residual is divided by its row’s relative noise, so they should scatter evenly about zero. A bend or a funnel means that the model misses something.
caption-residuals-ar1 = Runs on one side of zero are expected, since the noise is autocorrelated. A funnel is not.

warning-sensitive-intercept = The prior pulls the intercept towards zero, and that tilts the curve: the { $name } is { $own } here, but { $value } under { $other }.
advice-sensitive-intercept = Unless you expect y to be near 0 when the inputs are 0, add --flat-intercept or --standardized.

## Which terms matter

answer-terms-clear = These terms clearly belong in the model: { $terms }.
answer-terms-likely = These are more likely in the model than not: { $terms }.
answer-terms-none = No term is more likely in the model than out of it.
answer-subset = The most probable of the { $subsets } subsets has probability { $probability }. The table of parameters is that subset’s own, and does not allow for the doubt about which terms belong.
no-terms = no terms
column-term = term
column-terms = terms
column-inclusion = P(in the model)
caption-terms = The probability that each term is in the model, with every subset equally probable beforehand. Terms that say much the same share their probability, so each may look weak.
caption-inclusion = Which terms matter. Past the line, a term is more likely in the model than not.
caption-subsets = The most probable subsets. Each Bayes factor is against no terms.
caption-averaged = They are averaged over all the models, each by its probability.
caption-fit-subset = The fit with the most probable subset. The inner band holds the curve, and the outer one a new point, with { $level } probability at each input.

warning-unsquared = An input with only two values has no separate square, so these enter unsquared: { $value }.
advice-unsquared = Nothing is lost, and the other inputs have all their powers.
warning-degrees-left-out = These rows cannot determine degree { $value }, so only the degrees below it were compared.
advice-degrees-left-out = For a more flexible curve, use --basis spline or a proper prior.

## Calibration

mean-of-readings = { $reading } (the mean of { $count })
answer-within-noise = The fitted curve never quite reaches { $reading }, but noise explains that reading where { $x } is { $low } to { $high } ({ $level } interval).
answer-limits = The decision limit is { $x } = { $decision }: a blank reads below that with { $level } probability. The detection limit is { $detection }: from there on, a sample reads above the decision limit with { $level } probability.
answer-limits-readings = { $count ->
    [1] These limits are for a single reading, and a mean of several has lower ones.
   *[other] These limits are for the mean of { $count } readings.
}
answer-no-detection = There is no detection limit: no { $x } is told from a blank with { $level } probability.
column-sample = sample
column-readings = readings
column-also = also
caption-readings = A level bar spans the inputs that explain a reading.
