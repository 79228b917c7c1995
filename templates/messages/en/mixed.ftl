## Mixed models

model-mixed = Mixed model
varying-slope = slope of { $input }
spread-between = sd between the groups of “{ $factor }”
spread-of = sd of the { $of } between the groups of “{ $factor }”
spread-correlation = correlation of the { $first } and the { $second } across the groups of “{ $factor }”
answer-groups = “{ $factor }” divides the rows into { $groups } groups of { $fewest } to { $most } rows.
answer-groups-even = “{ $factor }” divides the rows into { $groups } groups of { $most }.
answer-groups-allowed = The intervals allow for what the rows of one group have in common.
answer-share-between = About { $estimate } of the variance lies between groups, and the rest within them ({ $level } interval { $low } to { $high }).
answer-share-left = Of the variance that the inputs do not explain, about { $estimate } lies between groups, and the rest within them ({ $level } interval { $low } to { $high }).
answer-new-unit = In a new { $unit ->
    [study] study
    [row] row
   *[group] group
}, the true { $name } lies between { $low } and { $high } with { $level } probability.
answer-integral-error = These numbers are integrals, whose error is within about { $error } of a posterior sd.
answer-integral-doubt = But the posterior has two peaks, so an interval’s end may be far off. It helps to centre the input of a random slope, as in (I(year - 2000) | g).
answer-group-coverage = In { $sets } data sets simulated from this fit, the { $level } interval for the { $name } held the truth { $mixed } of the time. With the groups ignored, it held it { $independent } of the time.
column-mixed = mixed model
column-independent = groups ignored
caption-group-coverage = How often each { $level } interval held the true weight. The { $sets } simulated data sets have these rows’ inputs, new groups and new noise, and this fit’s medians for the truth.
caption-group-lines-all = Each of the { $all } groups of “{ $factor }”.
caption-group-lines-some = These are { $shown } of the { $all } groups of “{ $factor }”, from the lowest effect to the highest.
caption-group-lines-slopes = A group’s pooled line is a compromise between the line through its own rows and the population’s. The less its rows say, the more it follows the population.
caption-group-lines-heights = The groups share a slope and differ in height. A group’s pooled line lies between the height of its own rows and the population’s line.
caption-group-effects = How far each group lies from the population, with the { $level } interval. An interval includes the doubt about where the population itself lies.
caption-group-effects-some = Of a factor with more groups, { $shown } are shown, evenly spread from the highest to the lowest.
axis-group-effect = { $of }, less the population’s
caption-fit-mixed = The fit with { $size }. The inner band holds the mean over all groups, and the outer one a new point in a new group, with { $level } probability at each input.
caption-residuals-mixed = What is left once each row’s own groups are allowed for. It should scatter evenly about zero. A bend or a funnel means that the model misses something.

## Extra noise

model-meta-analysis = Meta-analysis
model-gamma-poisson-extra = Counts whose rate varies from row to row
model-beta-binomial-extra = Successes whose proportion varies from row to row
model-normal-normal-extra = Measurements whose true value varies from row to row
parameter-sd = sd between the rows’ true values
parameter-rows_shape = shape k of the rows’ rates
parameter-rows_strength = strength κ of the rows’ proportions
answer-over-rows = Averaged over the rows, the { $name } is about { $estimate }, and lies between { $low } and { $high } with { $level } probability.
caption-prior-undrawn = The prior is not drawn.
answer-share-studies = About { $estimate } of the variance about the fit comes from real differences between the rows, and the rest from their known errors ({ $level } interval { $low } to { $high }).
answer-own-scale = In terms of { $y } itself, that is about { $estimate } ({ $low } to { $high }).
note-noise-excluded = A new row’s interval is for its true value, and leaves out its own “{ $column }”.
forest-row = row { $number }
forest-mean = mean
forest-new = a new study
caption-forest = The { $studies } studies, each with the { $level } interval from its own data. A diamond marks its true value once the other studies are taken into account.
caption-forest-overall = Below them are the mean over all studies, and the range in which a new study’s true value would lie.

## Marginal means

mean-of = mean { $y }
median-of = median { $y }
answer-times = In terms of { $y } itself, that is a factor of about { $estimate } ({ $low } to { $high }).
means-averaged = Each mean gives equal weight to the labels of { $inputs }.
means-held = These inputs are held at their means: { $inputs }.
column-estimate = estimate
column-highest = chance of being highest
column-lowest = chance of being lowest
caption-means = The marginal mean of { $y } for each label of “{ $factor }”, with its { $level } interval.
caption-means-transformed = The marginal mean of { $modelled } for each label of “{ $factor }”, turned back into { $y }, with its { $level } interval.
caption-means-overlap = Two means can clearly differ even where their intervals overlap, so read their difference too.
caption-means-some = Only the best { $shown } of the { $all } labels are shown.
caption-means-draws = The chances were counted on { $draws } independent draws from the posterior.
caption-contrasts = The marginal means of { $y } compared in pairs, as first minus second.
caption-contrasts-ratio = A ratio is first over second, in terms of { $y } itself.
caption-contrasts-some = Only { $shown } of the { $all } pairs are shown. The JSON results hold them all.

## Chosen rows, quantiles and shares

answer-where = The condition { $condition } kept { $kept } rows and left out { $left_out }.
quantile-of-values = value below which { $share } of observations lie
quantile-of-lives = time by which { $share } have had the event
share-of-values = share of observations above { $limit }
share-of-lives = share that lasts beyond { $limit }
