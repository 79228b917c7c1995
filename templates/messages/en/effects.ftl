## What each input does. An effect is a movement of one input, and what follows from it.

move-level = Where { $x } is { $to } rather than { $from }
move-step = When { $x } rises by { $amount }
move-period = With each { $amount } of { $x }
move-curve = At the curve’s high point ({ $x } = { $to }) against its low point ({ $from })
move-cycle = Within a cycle of { $amount }, at the peak ({ $x } = { $to }) against the trough ({ $from })
move-at = { $movement }, at { $held }
effect-higher = { $movement }, { $y } is about { $size } higher ({ $level } interval { $low } to { $high }).
effect-lower = { $movement }, { $y } is about { $size } lower ({ $level } interval { $low } to { $high }).
effect-higher-or-lower = { $movement }, { $y } is about { $size } higher ({ $level } interval { $low } lower to { $high } higher).
effect-lower-or-higher = { $movement }, { $y } is about { $size } lower ({ $level } interval { $low } lower to { $high } higher).
effect-own-units = At typical values, that takes { $y } from { $from } to { $to }.
effects-rest = Those are the { $shown } surest of { $all } effects; a table has them all.
effects-held = Each comparison holds the other inputs fixed, and need not be a cause.
answer-r-squared = Least squares explains { $share } of the variance of { $y } (R²).

period-year = year
period-month = month
period-week = week
period-day = day
period-hour = hour
period-minute = minute
period-second = second
days = { $count } days
one-cycle = { $x }, one cycle

column-move = comparison
caption-changes = The change in { $y } for each comparison, with the other inputs held fixed.
caption-effect = The fit, with its { $level } interval, over the data.
caption-effects = Each input’s effect, with its { $level } interval, while the others stay at typical values. Each point is a row, moved to where it would be at those values.
caption-effects-rest = Inputs not drawn: { $count }.
caption-fits = Each group’s fit over its data, with a { $level } band for the curve.
caption-fits-many = The fits of { $shown } of the { $all } groups, over their data.
