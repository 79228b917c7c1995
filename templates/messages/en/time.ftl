## Series in time, and dates

answer-time = The rows are ordered by { $column }, and one step is { $step }.
answer-rho-step = Noise that is one step apart has a correlation of about { $estimate } ({ $level } interval { $low } to { $high }), and the intervals allow for it.
answer-forecast-when = { $step ->
    [1] One step
   *[other] { $step } steps
} after the latest row, at { $inputs }, expect { $y } to be about { $estimate }, and between { $low } and { $high } with { $level } probability.
answer-zone = Times are shown in the zone of the first row, UTC{ $offset }.

step-row = one row, however much time passes
step-weekday = one weekday
step-year = { $count ->
    [1] one year
   *[other] { $count } years
}
step-month = { $count ->
    [1] one month
   *[other] { $count } months
}
step-day = { $count ->
    [1] one day
   *[other] { $count } days
}
step-hour = { $count ->
    [1] one hour
   *[other] { $count } hours
}
step-minute = { $count ->
    [1] one minute
   *[other] { $count } minutes
}
step-second = { $count ->
    [1] one second
   *[other] { $count } seconds
}

warning-durations = The lengths of time in { $value } were read as days, so that 6:00:00 is 0.25.
advice-durations = For hours, multiply the column by 24, in the sheet or in a formula.
doubt-durations = The unit of { $value } is a day.
