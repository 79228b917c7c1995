## Limits and point hypotheses

answer-below = The chance that the { $name } is below { $limit } is { $probability }.
column-below = P(< limit)
warning-sensitive-below = Under { $other }, the chance that the { $name } is below { $limit } is { $value } instead of { $own }.
advice-sensitive-below = Report both, or collect more data before deciding.
answer-t-test-for = The data favour “{ $name } = { $value }” over a difference from it by a factor of { $factor } (the default t-test: a Cauchy effect size of scale √2/2).
answer-t-test-against = The data favour a difference over “{ $name } = { $value }” by a factor of { $factor } (the default t-test: a Cauchy effect size of scale √2/2).

## Which group is the best

highest = highest { $name }
lowest = lowest { $name }
highest-median_life = longest median life
lowest-median_life = shortest median life
answer-best-clear = Of the { $groups } groups, { $first } has the { $title } with probability { $probability }.
answer-best-likely = Of the { $groups } groups, { $first } probably has the { $title }: the chance is { $probability }, against { $next } for { $second }.
answer-best-open = The data cannot tell which of the { $groups } groups has the { $title }. The chance is { $probability } for { $first }, and { $next } for { $second }.
answer-loss = If you picked { $first } for the { $title }, your expected shortfall would be { $loss }.
answer-comparison-close = The data cannot tell which has the higher { $name }: the chance is { $probability } for { $higher } over { $lower }. The difference is about { $estimate } ({ $level } interval { $low } to { $high }).
column-group = group
column-best = chance of being best
column-loss = expected loss
caption-standings = Each group’s chance of having the { $title }.
caption-standings-loss = The expected loss is how far it falls short of the best on average, counting zero when it is the best.
caption-standings-rest = Left out: { $groups } more, whose chances add up to { $probability }.

## Against a control

answer-lift = Against { $control }, the { $name } for { $group } differs by about { $estimate } ({ $level } interval { $low } to { $high }), and is higher with probability { $probability }.
answer-lifts = Of the { $groups } other groups, the { $level } interval puts the { $name } above that of { $control } for { $above }, and below it for { $below }.

## Whether groups differ at all

answer-same-for = The data favour “the groups are all the same” over “each is a separate draw from the prior” by a factor of { $factor }. That does not rule out small differences, and a narrower prior would give another factor.
answer-same-against = The groups appear to differ: the data favour “each is a separate draw from the prior” over “all are the same” by a factor of { $factor }.
answer-same-open = Between “the groups are exactly the same” and “each is a separate draw from the prior”, the data lean to the { $side ->
        [first] first
       *[second] second
    } by a factor of only { $factor }. That depends on how wide the prior is.
answer-largest-difference = The groups differ most in the { $name }. { $comparison }
caption-comparisons-rest = Only the { $name } is shown, in the pairs that include { $group }. The JSON results hold all { $all } comparisons.

## --equals with groups

answer-t-test-alone-for = Testing this group alone, not against another, the data favour “{ $name } = { $value }” over “{ $name } ≠ { $value }” by a factor of { $factor } (the default one-sample t-test).
answer-t-test-alone-against = Testing this group alone, not against another, the data favour “{ $name } ≠ { $value }” over “{ $name } = { $value }” by a factor of { $factor } (the default one-sample t-test).
warning-tested-alone = --equals tests each group by itself against { $value }. That does not say whether the groups differ from each other.
advice-tested-alone = { $remedy ->
    [two-sample] For that, ask for the default two-sample t-test with --equals difference=0.
   *[none] For that, read the comparison of the groups.
}
answer-two-sample-open = The data barely tell whether the difference in the { $name } ({ $first } − { $second }) is { $value }: they favour “{ $favoured ->
    [equal] it is
   *[other] it is not
}” by a factor of only { $factor } (the default two-sample t-test: one σ, and a Cauchy effect size of scale √2/2).
answer-two-sample-for = The data favour a difference in the { $name } ({ $first } − { $second }) of exactly { $value } over any other by a factor of { $factor } (the default two-sample t-test: one σ, and a Cauchy effect size of scale √2/2).
answer-two-sample-against = The data favour a difference in the { $name } ({ $first } − { $second }) other than { $value } by a factor of { $factor } (the default two-sample t-test: one σ, and a Cauchy effect size of scale √2/2).

## What was asked of many groups

claim-above = The chance that the { $name } exceeds { $limit }
claim-below = The chance that the { $name } is below { $limit }
claim-survives = The chance that a new one lasts beyond { $limit }
claim-exceeds = { $horizon }, the chance that “{ $name }” exceeds { $limit }
answer-chances = { $claim } runs from { $low } for { $lowest } to { $high } for { $highest }. It is over { $sure } for { $likely } of the { $groups } groups, and under { $unsure } for { $unlikely }.
answer-forecasts = { $horizon }, the median forecast of “{ $name }” runs from { $low } for { $lowest } to { $high } for { $highest }.
answer-each-tested = Each of the { $groups } groups is tested by itself. By a factor of more than { $factor }, the data favour “{ $name } = { $value }” in { $favoured } of them, and its alternative in { $disfavoured }.
