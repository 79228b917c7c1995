//! Every option, once. Its doc comment is its help.

use std::path::PathBuf;

use conjugate_spec::values::{self, BasisKind, Best, NoiseKind};
use conjugate_spec::{Field, FromWritten, Spec};

use crate::flag::{Count, Flag, Key, flags, keys};
use crate::solutions::Solutions;

/// The heading of the options that name columns.
pub const COLUMNS: &str = "Columns";

pub fn all() -> impl Iterator<Item = &'static Flag> {
    ANALYSIS.iter().chain(WORDING).chain(OUTPUT).copied()
}

pub fn find(name: &str) -> Option<&'static Flag> {
    all().find(|flag| flag.name == name)
}

flags! {
    /// The options of one analysis.
    ANALYSIS: [
    COLUMNS {
        /// The observations; for dirichlet-multinomial, one column per category
        Y: Many("COL");
        /// The inputs of a regression
        X: Many("COL[,COL…]");
        /// A regression in R's notation, in place of --x and --y: 'log(y) ~ a * b + (1 | g)'
        Formula: One("FORMULA");
        /// The number of trials behind each count of successes
        Trials: One("COL");
        /// The time, area or other exposure behind each count [default: 1 per row]
        Exposure: One("COL");
        /// Yes where the true value is known only to exceed the one given
        Censored: One("COL");
        /// The opposite of --censored: yes where the failure or other event was seen
        Event: One("COL");
        /// Each row's known noise sd
        Sigma: One("COL");
        /// Each row's precision in a regression, whose noise variance is then σ²/COL with σ unknown
        Precision: One("COL");
        /// A frequency: 3 equals three copies of the row
        Weight: One("COL");
        /// Fit each of this column's labels on its own, and compare them
        Group: One("COL");
        /// What orders the rows, for --noise ar1 and its check; `row` is their position [default:
        /// the single input if it lies on a regular step, or else `row`]
        Time: One("COL");
        /// Use only the rows for which this holds, as in 'task == "STANDARD" & ct < 40'
        Where: One("CONDITION");
        /// A typed row in place of DATA, such as y=437,trials=980 or n=66,mean=26.2,sd=10.8. Repeat
        /// it for more
        Given: Many("KEY=VALUE[,…]");
    }
    "Assumptions" {
        /// Constants of the likelihood, such as sigma=0.3
        Known: One("KEY=VALUE");
        /// The labels that dirichlet-categorical can meet, in order [default: those it meets, sorted]
        Categories: Many("NAME[,NAME…]");
        /// The prior, as 'NAME ~ normal(0, 2)' once for each parameter, or by keys such as a=2,b=2;
        /// `report families` lists both. Keys that are repeated, each with weight=, make a mixture
        Prior: Many("PRIOR");
        /// Draw the groups from one population, which is learned too. Without --group, each row is a group
        Pool: Switch("");
        /// On resuming a fit that was saved with --pool, fit each group on its own
        NoPool: Switch("");
        /// Learn noise that grows with x, that carries over in time, that has heavy tails, or that is
        /// extra to known errors, counts or proportions
        Noise: One("KIND", NoiseKind::NAMES);
            /// Answer with this very model, even if a check finds that another fits the same question better
            AsStated: Switch("");
    }
    "Questions" {
        /// The mass of every interval [default: 0.95]
        Level: One("MASS");
        /// The probability that a parameter exceeds LIMIT
        Above: List("[NAME=]LIMIT");
        /// The probability that a parameter is under LIMIT
        Below: List("[NAME=]LIMIT");
        /// A quantity to compute from the parameters, such as 'ld50 = -intercept / dose'. Backticks go
        /// round a name with signs in it. Repeat it for more
        Derive: Many("NAME=EXPRESSION");
        /// Compare the labels of one of a regression's factors by their marginal means
        Compare: One("FACTOR");
        /// Which end of the groups' main quantity is the best [default: highest]
        Best: One("END", Best::NAMES);
        /// Compare each group or label with this one only, so that a ratio is a lift
        Control: One("NAME");
        /// The Bayes factor of the hypothesis that a parameter equals VALUE, against the prior. With
        /// groups, difference=0 is the two-sample t-test
        Equals: One("[NAME=]VALUE");
        /// Predict the next N trials, units of exposure or observations [default: 1]
        Next: One("N");
        /// The probability that the next observation passes VALUE; for lifetimes, of surviving that long
        Exceeds: One("VALUE");
        /// The value below which this share of the observations lie; for lifetimes, 0.1 is the B10 life
        Quantile: One("SHARE");
        /// Also give the posterior after each of these numbers of rows
        Steps: List("N[,N…]");
    }
    "Regression" {
        /// The polynomial's degree, or the number of other functions. A range such as 0..9 includes
        /// both ends and compares them [default: 1]
        Degree: One("DEGREE");
        /// The functions of x that are weighted [default: polynomial]
        Basis: One("BASIS", BasisKind::NAMES);
        /// A polynomial's features are ((x − C)/S)^k [default: 0]
        Center: One("C");
        /// See --center [default: 1]
        Scale: One("S");
        /// The span of a radial, Fourier or spline basis, for each input [default: the data's]
        Range: List("LOW..HIGH");
        /// Leave out the constant feature
        NoIntercept: Switch("");
        /// Keep a prior with alpha=, or an empirical one, from shrinking the intercept
        FlatIntercept: Switch("");
        /// Apply such a prior to features of mean 0 and sd 1, with a flat intercept
        Standardized: Switch("");
        /// Weigh every subset of up to 20 terms, to find which matter
        Select: Switch("");
        /// Predict at these values of a single input
        PredictAt: List("X[,X…]");
        /// Predict at each row of this table
        Predict: One("FILE");
        /// Find the x behind each of these measured y, or at which a probability or a rate reaches each
        Invert: List("Y[,Y…]");
        /// Each reading to invert is the mean of this many [default: 1]
        Replicates: One("N");
        /// Invert the readings in this table's y column. Rows with the same `sample` are replicates
        Unknowns: One("FILE");
    }
    "Reading the table" {
        /// The text's encoding, such as cp949 or windows-1252 [default: its BOM, or else UTF-8]
        Encoding: One("LABEL");
        /// The sheet of a workbook
        Sheet: One("NAME");
        /// What separates the cells: comma, semicolon, tab, pipe or space
        Delimiter: One("NAME");
        /// The decimal mark: point or comma
        Decimal: One("NAME");
        /// The label that means yes in a column of outcomes, --censored or --event
        Success: One("LABEL");
        /// More marks for a missing cell, such as -999; `none` if a number like that is a real value
        Missing: List("MARK[,MARK…]");
        /// The form of dates that are ambiguous or unusual, such as %d/%m/%Y; `none` if they are no dates
        DateFormat: One("FORMAT");
        /// What parts several labels in one cell, as a form's checkboxes give them, so that each gets
        /// its own proportion; `none` if a cell is one label
        Split: One("SEPARATOR");
        /// The table has no header, so its columns are named 1, 2, …
        NoHeader: Switch("");
        /// The first line or row of data, when other rows follow the header
        FirstLine: One("N");
        /// The table's last line or row, when totals or notes follow it
        LastLine: One("N");
    }
    "Saved fits" {
        /// Store the sufficient statistics
        Save: One("FILE");
        /// Continue from a stored file, with or without new DATA. Repeat it to combine several
        Resume: Many("FILE");
    }
    "Teaching" {
        /// The axis of a one-parameter family's grid check [default: from the posterior]
        Grid: One("LOW..HIGH,POINTS");
        /// The curve behind made-up data: sin, or a polynomial's coefficients from the constant up
        Truth: One("CURVE");
        /// Compare the degrees again at each of these α
        Alphas: List("A[,A…]");
        /// Log-spaced α, for empirical Bayes on a grid
        AlphaGrid: One("LOW..HIGH,POINTS");
        /// Evenly spaced σ, for empirical Bayes on a grid
        SigmaGrid: One("LOW..HIGH,POINTS");
        /// Measure the coverage of a regression's or a pool's intervals on this many simulated data sets
        Simulate: One("SETS");
        /// Measure it on these data sets instead: a table of set, part (train, covered or gap), x and y
        Sets: One("FILE");
        /// Where simulated inputs lie [default: where the data's do]
        Covered: List("LOW..HIGH");
        /// Where coverage is measured away from simulated inputs [default: the data's gaps]
        Gap: List("LOW..HIGH");
        /// The seed of simulations, posterior draws and the sample of a large table [default: 0]
        Seed: One("N");
    }
    ] and FIGURES, DECIMALS
}

/// A study file gives these as tables, by name and language.
pub const WORDING: &[&Flag] = &[TITLE.flag, LABEL.flag, UNIT.flag];

/// Where and how results are written.
pub const OUTPUT: &[&Flag] = &[
    JSON.flag,
    OUT.flag,
    LANG.flag,
    TEMPLATES.flag,
    BASE_URL.flag,
    SOLUTIONS.flag,
];

keys! {
    "Wording and figures" {
        /// The figures, tables and sliders to show, in order; `default` stands for the usual ones
        FIGURES: Vec<String> = List("figures", "NAME[,NAME…]", values::parse);
        /// Show estimates with this many decimals [default: as their uncertainty warrants]
        DECIMALS: Option<u8> = One("decimals", "N", values::within::<u8, 0, 15>);
        /// The page's title
        TITLE: Option<String> = One("title", "TEXT", values::parse);
        /// What to call a parameter, column or group
        LABEL: Vec<String> = Many("label", "[NAME=]TEXT", values::parse);
        /// The unit of a parameter or column
        UNIT: Vec<String> = Many("unit", "[NAME=]UNIT", values::parse);
    }
}

keys! {
    "Output" {
        /// Print JSON instead of readable text
        JSON: bool = Switch("json", "", values::parse);
        /// The folder for pages and figures [default for course and build: html]
        OUT: Option<PathBuf> = One("out", "DIR", values::path);
        /// The language: en or ko [default: en for fit, all for course and build]
        LANG: Vec<String> = List("lang", "LANG[,LANG…]", values::parse);
        /// A folder whose files replace the built-in templates, style sheet or messages
        TEMPLATES: Option<PathBuf> = One("templates", "DIR", values::path);
        /// Where the output folder will be served, for the images of LMS fragments
        BASE_URL: Option<String> = One("base-url", "URL", values::parse);
        /// `omit` writes a student's copy of each exercise, in which no file holds a solution [default: fold]
        SOLUTIONS: Option<Solutions> = One("solutions", "fold|omit", values::parse);
    }
}
