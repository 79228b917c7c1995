## Warnings about how the data were read.

warning-duplicate-data = { $value } holds the same data as { $earlier }, so those rows are counted twice and the intervals are too narrow.
advice-duplicate-data = Leave one out, unless they are different observations that happen to be identical.

warning-other-labels = In { $file }, { $value } different labels were counted as not “{ $success }”: { $labels }.
advice-other-labels = If one stands for no answer, name it with --missing. If one is text under the header, pass --first-line.

warning-unused-success = --success { $value } did nothing, because no column in use holds yes and no.
advice-unused-success = Leave it out, or check the model and the columns.

warning-group-skipped = { $value ->
    [1] This group’s 1 row cannot be fitted, so it is left out of every result ({ $cause }).
   *[other] This group’s { $value } rows cannot be fitted, so it is left out of every result ({ $cause }).
}
advice-group-skipped = Give it more data, or give a proper --prior.
