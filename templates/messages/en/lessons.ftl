## For the author of a study

warning-copied-lesson = This page’s text and settings come from the lesson “{ $value }”, but its data or settings have changed. The numbers are this page’s own. What the text says of them may be false.
advice-copied-lesson = Rewrite the text, and check keys such as truth, prior, known, label and unit. Then write “lesson = false” in the study file. Or start again with “report new”, whose words hold for any data.
warning-stale-claims = Some claims do not hold for these results, and are left out: { $lines }.
advice-stale-claims = Rewrite those lines for these results.

## For the reader of a lesson

advice-made-up = The interval there assumes that the model still holds. These data are made up, so compare it with the true curve. Real data would offer no such check.
method-simulated-noise = Bayes, σ = { $sigma } (as simulated)
method-quartered-noise = Bayes, σ = { $sigma } (a quarter of that)
