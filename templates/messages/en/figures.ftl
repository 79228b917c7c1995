## Curves, marks and axes

prior = prior
likelihood = likelihood
posterior = posterior
predictive = predictive
plug-in = plug-in
density = density
probability = probability
share = share
limit = limit { $limit }
mle = MLE
mode = mode
median = median
mean = mean
closed-form = closed form
grid = grid
log-odds = log-odds
logarithm = logarithm
data = data
no-data = no data
truth = truth
band-total = new point
band-epistemic = curve (epistemic)
draws = posterior draws
reading = reading
fitted = fitted value
residual = residual
bayes = Bayes
degree = degree
functions = functions
fit = fit
minus-complexity = −complexity
nats = nats
best-cell = best cell
optimum = optimum
coverage = coverage
covered = covered region
gap = gap
unbounded = unbounded

## Sliders

slider-strength = prior strength κ
slider-rows = observations
slider-alpha = prior precision α
slider-sigma = assumed σ

## Columns of tables

column-parameter = parameter
column-mean = mean
column-sd = sd
column-median = median
column-lower = { $level } lower
column-upper = { $level } upper
column-hdr = { $level } HDR
column-above = P(> limit)
column-pair = first, second
column-greater = P(first > second)
column-difference = difference
column-ratio = ratio
column-component = component
column-weight-before = prior weight
column-weight-after = posterior weight
column-posterior = posterior
column-rows = n
column-data-weight = weight on the data
column-posterior-mean = posterior mean
column-posterior-sd = posterior sd
column-batch-evidence = batch’s log evidence
column-rmse = training RMSE
column-ln-evidence = log evidence
column-ln-bayes-factor = log Bayes factor
column-most-probable = most probable degree
column-probability-of = probability of { $size }
column-epistemic-sd = epistemic sd
column-total-sd = total sd
column-method = method

## Steps of a derivation

formula-precision = precisions add
formula-average = weighted average
formula-covariance = posterior covariance
formula-mean = posterior mean
formula-noise = noise
formula-predictive = predictive

## What a regression's weights multiply

features-polynomial = The weights multiply the powers of { $base }.
features-radial = The weights multiply Gaussian bumps over { $ranges }.
features-fourier = The weights multiply sines and cosines with one period over { $ranges }.
features-spline = The weights multiply cubic B-splines over { $ranges }.

## Captions

caption-posterior = The belief before and after the data. The shaded area is the { $level } credible interval.
caption-posterior-pieces = The belief before and after the data. The shaded pieces are the densest { $level }.
caption-likelihood = The likelihood is scaled to fit.
caption-improper = The prior is improper, so it has no curve.
caption-peers = Each one’s posterior, with its { $level } credible interval shaded.
caption-peers-intervals = Each one’s estimate, with its { $level } credible interval, from the highest down.
caption-side-by-side = Prior, likelihood and posterior in each analysis.
caption-parameters = The posterior in numbers. Prior: { $prior }.
caption-parameters-posterior = Posterior: { $posterior }.
caption-parameters-evidence = Log evidence: { $value }.
caption-parameters-hdr = The interval leaves equal tails; the HDR is the shortest region with the same mass.
caption-estimates = The middle of the posterior, with four point estimates.
caption-strength = The same data under priors with one mean and different strengths.
caption-sequential = The posterior as the observations arrive, in row order.
caption-sample = Only a sample of the rows is shown.
caption-predictive = The posterior predictive distribution.
caption-plug-in = The plug-in prediction takes the MLE for the truth.
caption-simplex = The joint posterior of the three shares. Each contour holds the stated probability.
caption-transformed = One belief on two scales: the parameter’s own, and its { $scale }. Prior: { $prior }.
caption-components = Each component’s weight is multiplied by its evidence, and the weights are scaled to add up to one.
caption-steps = The { $name } after the first n rows. Each batch is scored by the posterior of the line above.
caption-template = One update for every model: ν gains the data’s statistic, and n₀ the amount of data.
caption-grid = The closed form, and points of a grid that was computed from the raw data alone.
caption-difference = The posterior of the difference, { $first } minus { $second }.
caption-comparisons = Groups compared in pairs: first minus second, and first over second where both are positive. Estimates are medians.
caption-fit = The fit with { $size }. The inner band holds the curve, and the outer one a new point, with { $level } probability at each input.
caption-fitted = Each observation against its fitted value. A perfect fit would lie on the line.
caption-draws = { $count } curves drawn from the posterior (seed { $seed }).
caption-ridge = The same curve twice. Only the Bayesian fit has { $level } bands.
caption-residuals = Residuals should scatter evenly about zero. A bend or a funnel means that the model misses something.
caption-closing-in = The { $level } bands as the observations arrive, in row order.
caption-evidence = Each model’s { $score }, and its training error. A ring marks the best.
caption-off-axis = An arrowhead marks what lies below the axis: { $values }.
caption-models = The models compared by their evidence, all equally probable beforehand. The RMSE is that of the least-squares fit.
caption-models-bayes-factor = The models compared by Bayes factors against the first, all equally probable beforehand. The RMSE is that of the least-squares fit.
caption-degree = Each model’s fit, and its place in the comparison, which is shaded. A ring marks the best.
caption-occam = The log evidence is the fit less the complexity.
caption-surface = The log evidence of { $size } over α and σ. Contours are in nats below the peak.
caption-sensitivity = The same comparison under other values of α.
caption-alpha = The probability of each model as the prior’s precision changes.
caption-prior-width = The winning model for each α. Priors widen to the left.
caption-predictions = Predictions of { $y }. The { $level } interval is for a new observation, so it includes the noise.
caption-inversions = The input behind each reading. The interval has every input whose predictive interval holds the reading.
caption-coverage = The share of new points inside { $level } predictive intervals, over { $sets } data sets. ± is the Monte Carlo error across data sets.
caption-seed = Simulated from seed { $seed }.
caption-widths = Each method’s predictive sd on this page’s own data.
caption-methods = Two { $level } bands on one data set. Only the Bayesian one widens where there are no data.
caption-overconfidence = The { $level } bands on the same data, with a quarter of the simulation’s σ and with all of it.
caption-sigma = The band on one data set, and the coverage over all of them, for each assumed σ.

column-quantity = quantity
column-expression = expression
column-draw-error = numerical error
caption-derived = Quantities computed from the parameters. Each interval allows for the way in which the parameters vary together.
caption-derived-draws = Those with a numerical error have no closed form, and were evaluated on { $draws } independent draws from the posterior. The median and the interval’s ends are very likely within that error of the exact ones.
