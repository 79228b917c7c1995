## A repair: what was wrong, and what was done about it. These open the answer.

repair-autocorrelation = Each row resembles the one before it in time, so the rows hold less information than their number suggests. This answer allows for that, with noise that carries over from step to step.
repair-alternation = High and low values alternate in time, so the rows are not independent. This answer allows for that, with noise that carries over from step to step.
repair-unequal-noise = The scatter about the curve grows with the input, so this answer lets the noise grow with it.
repair-overdispersion = The counts vary more from row to row than chance alone would make them, so this answer lets each row have a value of its own.
repair-noise-mismatch = The rows differ by more than their given errors explain, so this answer lets their true values differ too.
repair-small-groups = Chance alone can explain much of the differences among these { $value } groups, so this answer lets them inform each other.
repair-yes-no-response = { $y } is only ever 0 or 1, and a line can leave that range. So this answer comes from a logistic regression, whose curve is a probability.
repair-clustered = { $sizes ->
    [even] The { $rows } rows cover { $groups } values of { $column }, { $size } times each, and rows that share a value resemble each other.
    [uneven] The { $rows } rows cover { $groups } values of { $column }, and rows that share a value resemble each other.
   *[untold] Rows that share a value of { $column } resemble each other.
} This answer allows for that, with { $differ ->
    [slopes] a level and a slope
   *[levels] a level
} for each.
advice-repaired = That is true of the model as it was stated, and the answer already allows for it. The command below states the answer’s model outright, and --as-stated gives the first answer.
advice-dropped = That model cannot answer { $options }, so the command leaves that out.

as-stated = as stated
repaired = repaired
prediction-at = prediction at { $inputs }
inversion-of = input for { $reading }
caption-as-stated = What the fault would have cost: the medians and intervals of the model as it was stated, beside those of the repaired one. Use the repaired ones.
caption-repair = The first answer beside the repaired one, each with its { $level } interval. The first comes from a model that failed a check, so use the second.
describe-repair = For { $name }, the repaired interval is { $times } times as wide as the first.

## A remedy that changes the question, whose result stands beside the answer

answer-alternative = { $remedy ->
    [adjusted] Comparing like with like, within each value of { $column }, gives this.
    [log] A model of the logarithm gives this.
    [poisson] A Poisson regression gives this.
   *[bend] A curve that may bend gives this.
}
answer-as-asked = The rest is the answer of the model that was asked for.
answer-averaged = Effects, predictions and inversions are averaged over the models, so they carry the doubt about which is right.

## The response

warning-yes-no-response = The response is only ever 0 or 1, but its noise is taken to be normal. Over the rows, the line runs from { $value } to { $high }.
advice-yes-no-response = { $remedy ->
    [logistic] Fit a logistic regression, whose curve is a probability.
   *[none] A logistic regression suits such data, but it needs one set of terms, and no random ones.
}
doubt-yes-no-response = The response is a yes or a no, so a line can predict impossible probabilities, and the intervals for new rows mean nothing.

warning-count-response = The response is a count, but the model expects { $value } of the rows to be negative.
advice-count-response = Fit a Poisson regression, which compares rates. If the rows were counted over different times or populations, give those as --exposure.
doubt-count-response = The response is a count, so this model predicts impossible values, and its intervals have the wrong width.

## Columns that the model does not use

warning-clustered = Rows that share a value of { $column } resemble each other{ $differ ->
    [slopes] , and have a slope of their own
   *[levels] {""}
} (p-value { $p }). Of the residuals’ variance, { $value } lies between those values.
advice-clustered = { $remedy ->
    [groups] Allow for that with a random term for { $column }.
   *[none] Add { $column } to the model as a factor, or sum the rows that share a value into one.
}
doubt-clustered = Rows that share a value of { $column } are not independent, so the intervals have the wrong width.

warning-confounded = Within each value of { $column }, the effect of { $name } goes the other way than it does over all the rows (p-value { $value }).
advice-confounded = If { $column } is no consequence of what is compared, the result within its values is the one to use.
doubt-confounded = This result may be the wrong way round: within each value of { $column }, the effect of { $name } has the other sign.
warning-confounded-groups = Within each value of { $column }, the comparison with { $name } goes the other way than it does in the totals (p-value { $value }).
advice-confounded-groups = { advice-confounded }
doubt-confounded-groups = This comparison may be the wrong way round. The groups have different mixes of { $column }, and within its values they compare the other way.

## A saved fit

warning-saved-doubt = When these rows were saved, they were checked for { $value }, and failed.
advice-saved-doubt = A saved fit holds no rows, so it cannot be repaired. Fit the tables themselves.
doubt-saved-doubt = When these rows were saved, they were checked for { $value }, and failed. This answer does not allow for that.
