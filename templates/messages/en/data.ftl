## Warnings about how the data were read.

warning-duplicate-data = { $value } holds the same data as { $earlier }, so those rows are counted twice and the intervals are too narrow.
advice-duplicate-data = Leave one out, unless they are different observations that happen to be identical.

warning-similar-labels = “{ $value }” and “{ $other }” are nearly the same, but were taken as different labels.
advice-similar-labels = If they mean one thing, spell them alike in the table.

warning-other-labels = In { $file }, { $value } different labels were counted as not “{ $success }”: { $labels }.
advice-other-labels = If one stands for no answer, name it with --missing. If one is text under the header, pass --first-line.

warning-unused-success = --success { $value } did nothing, because no column in use holds yes and no.
advice-unused-success = Leave it out, or check the model and the columns.

warning-group-skipped = { $value ->
    [1] This group’s 1 row cannot be fitted, so it is left out of every result ({ $cause }).
   *[other] This group’s { $value } rows cannot be fitted, so it is left out of every result ({ $cause }).
}
advice-group-skipped = Give it more data, or give a proper --prior.

## What was counted

counted-lifetimes = In all, { $events } had the event and { $censored } had not when last seen, and “{ $y }” adds up to { $total }.
counted-events = In all, “{ $y }” adds up to { $events } and “{ $exposure }” to { $total }.
counted-trials = In all, { $successes } of { $trials } trials were successes.
counted-outcomes = In all, { $successes } of { $trials } outcomes were counted as “{ $label }”.
counted-categories = In all, { $count } of { $total } were “{ $label }”.
counted-yes = yes
rate-per-unit = The rate is per unit of “{ $exposure }”{ $unit }.
rate-per-amount = Per { $amount } of “{ $exposure }”, that is about { $estimate } ({ $level } interval { $low } to { $high }).
answer-prior-alone = There are no data yet: all that follows is what the prior alone says.
caption-prior-alone = The prior, with its { $level } interval shaded.
answer-other-categories = Left out: { $count } smaller categories.

warning-impossible-limit = The { $name } can only lie between { $low } and { $high }, so the data have no say about the limit { $value }.
advice-impossible-limit = Check the limit’s unit. A percentage needs its sign, as in 5%.
