## The lab's own words. `lab-` messages go to its script, which fills in one value.

lab-title = Conjugate lab
lab-private = Everything runs in this page. Your data never leave this machine.
lab-language = Language
lab-welcome = Type or paste a table, drop a file anywhere on this page, or start from a lesson. The answer appears here, and follows every change.
lab-data = 1. Data
lab-question = 2. Question
lab-prior = 3. Prior
lab-more = More options
lab-type = Type or paste a table, with names in its first row
lab-choose = Or choose a CSV file or a workbook
lab-lesson = Or start from a lesson
lab-remove = Remove { $value }
lab-preview = The first rows, as they were read
lab-kind-number = numbers
lab-kind-label = labels
lab-kind-date = dates
lab-model = Model
lab-prior-form = Stated by
lab-default-prior = the default, which assumes little
lab-idle = Ready
lab-working = Working…
lab-checking = Checking on a grid…
lab-cancel = Cancel
lab-cancelled = Cancelled.
lab-again = Run again
lab-fault = Cannot go on.
lab-crash = The calculation stopped, perhaps for lack of memory ({ $value }).
lab-too-large = This file is over the lab’s limit of { $value } MB. The command `report` reads tables of any size.
lab-bad-link = This link is damaged, so nothing was changed: { $value }
lab-unknown-link = it is cut short, or comes from a newer lab
lab-try = Try it
lab-points = Click to add a point, or drag one. With a point in focus, arrows move it and Delete removes it.
lab-add-point = Add one in the widest gap
lab-point = Point at { $value }
lab-exits = Take it with you
lab-exits-hint = Each figure and table has its own fragment, images and CSV just below it. The command that gives this result ends the page.
lab-save-page = Page (HTML)
lab-save-results = Results (JSON)
lab-save-study = Study file
lab-save-data = Data
lab-link = A link that restores this analysis
lab-link-with-data = This link holds your data: anyone who has it can read them.
lab-link-without-data = This link holds the settings and the columns’ names, but not the rows. Whoever opens it needs the table too.
lab-link-alone = This link holds only the settings.
lab-heading-columns = Other columns
lab-heading-assumptions = Assumptions
lab-heading-questions = More questions
lab-heading-regression = Regression and calibration
lab-heading-reading-the-table = How to read the table
lab-heading-saved-fits = Saved fits
lab-heading-teaching = For teaching
lab-heading-wording-and-figures = Wording and figures
lab-choice-point = point
lab-choice-comma = comma
lab-choice-semicolon = semicolon
lab-choice-tab = tab
lab-choice-pipe = vertical bar
lab-choice-space = spaces
lab-choice-cp949 = Korean Windows
lab-choice-windows-1252 = Western Windows
lab-choice-highest = the highest
lab-choice-lowest = the lowest
lab-choice-growing = grows with the input
lab-choice-ar1 = carries over, AR(1)
lab-example-data = cured,treated{ "\u000A" }14,20
lab-example-formula = log(y) ~ a * b
lab-example-given = y=14,trials=20
lab-example-prior = a=2,b=8,weight=0.5
lab-example-degree = 1, or 0..6 to compare
lab-example-above = a number, or name=number
lab-example-below = a number, or name=number
lab-example-equals = a number, or name=number
lab-example-known = name=number
lab-example-level = 0.95
lab-example-range = 0..10
lab-example-grid = 0..1,201
lab-example-figures = default,sequential
lab-example-label = name=text
lab-example-unit = name=unit

## Questions that a table suggests

question-share = What share of “{ $trials }” is “{ $y }”?
question-meta = What do the measurements “{ $y }” say together, given their errors “{ $sigma }”?
question-life = How long do they last, in “{ $y }”?
question-rate = How many “{ $y }” are there per unit of “{ $exposure }”?
question-curve = How does “{ $y }” change with “{ $x }”?
question-mean = What is the mean of “{ $y }”?
question-outcome = How often is “{ $y }” yes?
question-count = What is the rate behind the counts “{ $y }”?
question-shares = How common is each “{ $y }”?
question-by = Does it differ by “{ $group }”?

## Every option, as the form names it

option-y = Outcome
option-x = Inputs
option-formula = Formula
option-trials = Out of how many trials
option-exposure = Time or other exposure
option-censored = Still running (censored)
option-event = Failure was seen
option-sigma = Each row’s known error
option-precision = Each row’s relative precision
option-weight = How many times each row counts
option-group = Groups to compare
option-given = Numbers without a table, a row to a line
option-known = Known constant
option-categories = Possible categories
option-prior = Prior as text; several lines are a mixture
option-pool = Pool the groups
option-noise = Noise
option-level = Mass of the intervals
option-above = Chance of being above
option-below = Chance of being below
option-best = The best group is
option-control = Control group
option-equals = Evidence that it equals
option-next = How many to predict
option-exceeds = Chance that the next one passes
option-steps = Also after these numbers of rows
option-degree = Degree
option-basis = Basis
option-center = Centre of the input
option-scale = Scale of the input
option-range = Span of the basis
option-no-intercept = No intercept
option-flat-intercept = Leave the intercept unshrunk
option-standardized = Standardise the features
option-select = Find which terms matter
option-predict-at = Predict at
option-predict = Predict at a table’s rows
option-invert = Readings to find the input of
option-replicates = Replicates in each reading
option-unknowns = Table of unknowns
option-encoding = Encoding
option-sheet = Sheet
option-delimiter = Cells are parted by
option-decimal = Decimal mark
option-success = Label that means yes
option-missing = Marks for a missing cell
option-no-header = The table has no names
option-first-line = First line of data
option-last-line = Last line of data
option-resume = Continue from a saved fit
option-grid = Axis of the grid check
option-truth = True curve of made-up data
option-alphas = Compare again at these α
option-alpha-grid = Grid of α
option-sigma-grid = Grid of σ
option-simulate = Data sets to simulate
option-sets = Table of data sets
option-covered = Where simulated inputs lie
option-gap = Gap to measure coverage in
option-seed = Seed
option-figures = Figures and tables
option-decimals = Decimals
option-title = Title
option-label = Names to show
option-unit = Units
