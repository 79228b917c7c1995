## For the author of a study

warning-stale-lesson = This study is a copy of the lesson `{ $lesson }`, with other data or settings. { $omitted }
advice-stale-lesson = Rewrite those parts for your data, in each language, or delete them. { $chores }
warning-stale-claims = Some claims do not hold for these results. { $omitted }
advice-stale-claims = Rewrite those lines for these results.
stale-lines = Prose left out, in whole or in part: { $list }.
stale-keys = Keys not used, because they describe the lesson’s data: { $list }.
stale-figures = Figures left out: { $list }.
stale-untouched = Still word for word the lesson’s: { $list }.
stale-assumed = Check that these of the lesson’s choices suit your data: { $list }.
stale-own = If everything does hold for your data, write `lesson = false`.

## For the reader of a lesson

advice-made-up = The interval there assumes that the model still holds. These data are made up, so compare it with the true curve. Real data would offer no such check.
method-simulated-noise = Bayes, σ = { $sigma } (as simulated)
method-quartered-noise = Bayes, σ = { $sigma } (a quarter of that)
