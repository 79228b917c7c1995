## What a table or figure does not show at once

page-scroll = ← Scroll for more columns →
caption-peers-ends = Of the { $all }, only the { $shown } highest and the { $shown } lowest are drawn.
caption-differing-shares = Of the { $all } categories, these { $shown } differ most between the groups.
caption-extremes = Shown are a random sample of { $sampled } rows, and the { $extreme } others that lie farthest from the rest.
coverage-all = 100% (all { $points })
closed-form-of-sample = closed form, { $rows } rows
caption-grid-of-sample = The check reads { $rows } of the { $all } rows. This is the posterior of those rows alone, not the result above: the closed form, and points of a grid that was computed from their raw values.
answer-peaks = The belief about the { $name } has several peaks, near { $peaks }. Its densest { $level } runs from { $region }.
