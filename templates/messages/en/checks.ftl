## A fault of the model: what was seen, what to do, and the doubt that stands with the answer.

advice-symptom = This may only follow from the fault above, so mend that first.
doubt-of-groups = { $text } (Seen in: { $groups })
warning-in-more-groups = { $count ->
    [1] One more group has this warning.
   *[other] { $count } more groups have this warning.
}

warning-overdispersion = The counts vary { $value } times as much as the model allows (p-value { $p }), so the intervals are too narrow.
advice-overdispersion = { $remedy ->
    [extra] Let each row have a value of its own with --noise extra, or add what sets the rows apart to the model.
   *[none] Look for what differs between rows, and fit those groups apart with --group.
}
doubt-overdispersion = The rows differ by more than chance, so every interval here is too narrow.

warning-noise-mismatch = The data scatter { $value } times as widely as the fixed σ says (p-value { $p }), so the intervals have the wrong width.
advice-noise-mismatch = { $remedy ->
    [extra] If each σ is right, the rows differ in their true values too. Allow for that with --noise extra.
    [normal] Check σ and its unit, or let the data estimate it.
   *[none] Check σ and its unit.
}
doubt-noise-mismatch = The data do not scatter as the given σ says, so the intervals have the wrong width.

warning-lack-of-fit = The residuals still have a pattern: a more flexible curve explains { $value } of their variance (p-value { $p }).
advice-lack-of-fit = { $remedy ->
    [degree] Compare higher degrees, or try another basis.
    [square] Add the square of the input along which it bends.
   *[none] See the residuals for its form, and add a term for it with --formula, such as poly(x, 2), log(x) or an interaction.
}
doubt-lack-of-fit = The curve misses a pattern in the data, so its predictions are too high in some places and too low in others.

warning-outlier-alone = { $value ->
    [1] Line { $line } does not fit with the others: it has { $seen }, where they predict { $low } to { $high }.
   *[other] Lines { $lines } do not fit with the others. The worst, line { $line }, has { $seen }, where the rest predict { $low } to { $high }.
}
warning-outlier = { warning-outlier-alone } { $value ->
    [1] Without it
   *[other] Without them
}, the medians would change: { $shifts }.
shift = { $name } from { $own } to { $other }
advice-outlier-alone = Check the source for a mistake. Every row was kept: remove one only if it is wrong, and otherwise report both results.{ $remedy ->
    [heavy] {" "}With --noise heavy, far rows count for less.
   *[none] {""}
}
advice-outlier = { advice-outlier-alone }
doubt-outlier-alone = { $value ->
    [1] Line { $lines } is far from the other rows.
   *[other] { $value } rows are far from the others.
}
doubt-outlier = { doubt-outlier-alone } { $effect ->
    [large] That sways this result. Leaving such rows out would change the { $shifts }.
   *[small] The estimates hardly depend on that, but the forecasts miss such values.
}

warning-lone-row = Line { $value } alone sets the slope, since every other row has the same input. No check can tell whether it is right.
advice-lone-row = Measure at more values of the input.
doubt-lone-row = The slope rests on one row.

warning-autocorrelation = Each row resembles the one before it (correlation { $value }, p-value { $p }), so the rows hold less information than their number suggests.
advice-autocorrelation = { $remedy ->
    [mixed] A mixed model cannot learn noise that carries over in time. If the groups differ in their trend or its bend, give them a random slope for that.
   *[other] If they are a series in time, allow for that with --noise ar1. If they are sorted by something else, add that to the model.
}
doubt-autocorrelation = Neighbouring rows are not independent, so the estimates are less certain than these intervals say.
warning-alternation = High and low values alternate from row to row (correlation { $value }, p-value { $p }).
advice-alternation = { advice-autocorrelation }
doubt-alternation = Neighbouring rows are not independent, so the intervals have the wrong width.

warning-unequal-noise = The residuals are { $value } times as large in the { $half ->
    [upper] upper
   *[lower] lower
} half of the { $along ->
    [input] input’s values
   *[fitted] fitted values
} as in the other half (p-value { $p }).
advice-unequal-noise = { $remedy ->
    [growing] Let the noise grow with the input, with --noise growing.
    [log] Model the logarithm, whose noise is more even.
    [series] Model a transform of the response, such as its logarithm, whose noise is more even.
   *[none] Give each row’s relative precision with --precision, or transform the response.
}
doubt-unequal-noise = The noise is not the same everywhere. The estimates are still fair, but the intervals are too wide in some places and too narrow in others.

departure = { $departure ->
    [right] a long tail of high values
    [left] a long tail of low values
    [heavy] more far values than it allows
    [flat] a flatter or more clustered spread
    [rising] more of their ends at late times, as when things wear out
    [falling] more early ends and more long survivors
   *[other] another spread
}
warning-shape-misfit = The data do not have the model’s shape (p-value { $value }): they have { departure }. { $observed } of them are at most { $at }, where the model puts { $predicted }.
advice-shape-misfit = { $remedy ->
    [shape] Let the data say what the shape is.
    [log-normal] A log-normal fits them.
    [normal] A normal fits them.
    [heavy] Allow for far values with --noise heavy.
    [log] The logarithm’s residuals are normal, so model that.
   *[none] See whether the rows mix several kinds, and fit those apart with --group.
}
doubt-shape-misfit = { $spoils ->
    [forecasts] The data are not normal, which spoils forecasts of single values and the interval for σ. With this many rows, the mean and its interval are sound.
   *[all] The data do not have the model’s shape, which spoils its forecasts and may spoil its intervals.
}
warning-noise-shape = The residuals are not normal (p-value { $value }): they have { departure }.
advice-noise-shape = { advice-shape-misfit }
doubt-noise-shape = { $spoils ->
    [forecasts] The noise is not normal, which spoils the intervals for new values and for σ. With this many rows, the weights and their intervals are sound.
   *[all] The noise is not normal, which spoils the intervals for new values and may spoil the others.
}

warning-fractional-weights = “{ $value }” has fractions, but --weight counts copies of a row, so the intervals depend on the weights’ total.
advice-fractional-weights = For weighted least squares, give the column as --precision.

## The data over the model

seen = data
kaplan-meier = Kaplan–Meier
surviving = share that lasts longer
caption-histogram = The data, and what the model predicts for a row like them. If it fits, the two have one shape.
caption-funnel = Each row, and the { $level } range that the model predicts for a row like it. If it fits, few rows lie outside.
caption-survival = The share that lasts past each value: the model’s median with its { $level } band, over the steps of the data alone. If it fits, the steps follow the curve.
describe-data = { $rows } rows beside the model’s prediction, on an axis from { $low } to { $high }.

## What became of each check

check-outlier = outliers
check-lack-of-fit = a wrong curve
check-autocorrelation = autocorrelation
check-overdispersion = overdispersion
check-noise-mismatch = a wrong σ
check-unequal-noise = unequal noise
check-shape-misfit = a wrong shape of distribution
check-yes-no-response = a response that is yes or no
check-count-response = a response that is a small count
check-excess-zeros = too many zeros
check-influential-row = a row that decides the fit
check-clustered = clusters in an unused column
check-confounded = a reversal within an unused column
checks-joined = { $others } and { $last }
checks-in-groups = {" "}in { $groups } of the { $all } groups
checks-passed = The model was checked for { $checks }{ $scope }, and passed.
checks-failed = The model was checked for { $checks }{ $scope }, and failed.
checks-not-run = The model was not checked for { $checks }{ $scope }, because { $reason ->
    [no-rows] only a summary of the rows is at hand
    [too-few-rows] there are too few rows or distinct values
    [perfect-fit] the fit is perfect
    [weights] the test cannot take these weighted rows
    [sorted-by-response] the rows are sorted by the response
    [too-many-features] the model has too many features
    [serial-noise] the test assumes independent noise
   *[numerical] the test’s arithmetic failed on these values
}.
checks-of-some-rows = Only some of the rows were at hand for the checks.
