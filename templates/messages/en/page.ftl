language-name = English

## Around a page

page-name = Conjugate
page-tagline = Exact Bayesian inference, worked through on data. Every figure and table can be embedded in your own material.
page-site = Site
page-contents = Contents
page-order = Reading order
page-previous = Previous
page-next = Next

## On a page

page-figure-number = Figure { $number }.
page-table-number = Table { $number }.
page-table = Table
page-solution = Solution
page-other-results = The other results
page-warning = Warning.
page-advice = What to do.
page-passed = Arithmetic checked.
page-failed = Arithmetic check failed.
page-undecided = Not confirmed.
page-model = Checks of the model.
page-colophon = How this page was made
page-files = Files

## Embedding

page-embed = Embed
page-copy = Copy the HTML
page-copied = Copied.
page-refused = The browser refused to copy. Copy the selected text.
page-slide = Slide
page-open = Open the full page
page-interactive = Open the full page to move the slider
page-no-font = No installed font has the letters { $letters }, so the figures that use them have no PNG file ({ $count } in all). The pages and SVG files are complete. Install a font that has them (for Korean, Noto Sans CJK: fonts-noto-cjk on Debian) and build again.
page-lab = Open with these data in the lab
