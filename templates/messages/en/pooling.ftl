## Pooling

model-pooled = Groups from one population
prior-population = the population
prior-pooled = a common population, whose mean and spread are learned from the groups, starting from { $prior }
parameter-population_mean = population mean
parameter-population_strength = population strength κ
parameter-population_shape = population shape
parameter-population_sd = sd between groups
parameter-population_sigma = noise sd σ
the-population = population
new-group = a new group
pooled = pooled
unpooled = own data alone
no-pull = no pooling
column-shrinkage = pulled in
answer-new-group = For a new { $unit ->
    [row] row
   *[group] group
} from the same population, the { $name } lies between { $low } and { $high } with { $level } probability.
answer-of-new-group = For a new { $unit ->
    [row] row
   *[group] group
}: { $text }
answer-pull = The { $groups } { $unit ->
    [row] rows
   *[group] groups
} are pulled towards the population mean, by { $least } of the way for the best known and { $most } for the least.
answer-pull-even = Each of the { $groups } { $unit ->
    [row] rows
   *[group] groups
} is pulled { $least } of the way towards the population mean.
caption-pooled-rows = Each group’s estimate from its own data alone, and its pooled median with the { $level } interval.
caption-pooled-points = Each group’s pooled median against its estimate from its own data alone. A group with few data is pulled from the slanted line towards the level one.
caption-population = The population that the groups come from. { $second ->
    [strength] The strength κ is how many trials it is worth to each group.
    [shape] The larger its shape, the more alike the rates: their sd is the mean over the shape’s root.
   *[sd] The sd between groups is that of their true means, without the noise.
} A dash marks a mean or an sd that does not exist.
caption-hyperparameters = Where a new group would lie, and the posterior of the population’s mean and spread. The { $level } intervals are shaded.
caption-parameters-shrinkage = “Pulled in” is the population’s share in a group’s estimate.
caption-spread = The groups’ medians and { $level } intervals if the sd between them were known. At zero they are one; far to the right each stands alone.
readout-spread = The estimates run from { $low } to { $high }.
answer-pool-coverage = Over { $sets } simulated data sets, { $level } intervals hold { $full } of the true means, and { $empirical } under empirical Bayes.

warning-small-groups = Chance alone can explain much of the differences among these { $value } groups, so the highest and the lowest are probably exaggerated.
advice-small-groups = Let the groups inform each other with --pool.
doubt-small-groups = Each group is judged alone, so a small one can lead by luck. Pooling them is safer.

## Lifetimes and unknown shapes

model-gamma-weibull-shape = Weibull lifetimes
model-gamma-gamma-shape = Gamma data
prior-log-flat = flat in ln shape and ln scale
parameter-mean_life = mean life
parameter-median_life = median life
parameter-median = median
formula-given-shape = given the shape
answer-hazard-rises = The risk of the event rises with time (probability { $rises }).
answer-hazard-falls = The risk of the event falls with time (probability { $falls }).
answer-hazard-open = The data cannot tell whether the risk of the event rises with time (probability { $rises }) or falls ({ $falls }).
answer-survives = The chance that a new one lasts beyond { $limit } is { $probability }.
answer-exceeds = { $horizon }, the chance that “{ $name }” exceeds { $limit } is { $probability }.
column-point = ln Bayes factor for the value
caption-group-answers = What was asked about each group. A forecast is of “{ $name }”, with --next { $next }.

## Lifetimes of which none has ended

prior-flat-rate = flat in the rate
answer-no-events = None has had the event yet, so the data give a one-sided bound and no estimate.
answer-bound-above = The { $name } is above { $bound } with { $level } probability.
answer-bound-below = The { $name } is below { $bound } with { $level } probability.
answer-comparison-bound = The { $name } is higher for { $higher } than for { $lower } with probability { $probability }. A group without events leaves the size of the difference open.
warning-no-events = Every time is censored, so the default prior gives no posterior, and one that is flat in the rate takes its place. Its bound is the classical confidence bound, and any other probability here leans towards shorter lives.
advice-no-events = For an estimate, watch until there are events, or give a proper --prior.
lower-bound = lower bound
caption-parameters-bound = Without events, the prior is flat in the rate, the interval is one-sided, and there is no estimate.
caption-peers-bound = A group without events has only a lower bound.
caption-survival-bound = The share that lasts past each value is above the line with { $level } probability. In the data, all have lasted.
