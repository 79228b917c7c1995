//! Every option, once. Its doc comment is its help.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::key::{Count, Key, Notation, Spec, keys};
use crate::values::{
    self, BasisKind, Best, InputValue, Mark, NoiseKind, Row, Ruler, Settings, Truth,
};

/// The prior, with the options that say what it applies to.
pub const PRIOR_KEYS: [&str; 3] = ["prior", "flat-intercept", "standardized"];

pub fn all() -> impl Iterator<Item = &'static Spec> {
    ANALYSIS.iter().chain(WORDING).chain(OUTPUT).copied()
}

pub fn find(name: &str) -> Option<&'static Spec> {
    all().find(|spec| spec.name == name)
}

keys! {
    /// The options of one analysis.
    ANALYSIS:
    "Columns" {
        /// The observations; for dirichlet-multinomial, one column per category
        Y: Vec<String> = Many("y", "COL", values::parse);
        /// The inputs of a regression
        X: Vec<String> = Many("x", "COL[,COL…]", values::parse);
        /// A regression in R's notation, in place of --x and --y: 'log(y) ~ a * b + poly(x, 2)'
        FORMULA: Option<String> = One("formula", "FORMULA", values::parse);
        /// The number of trials behind each count of successes
        TRIALS: Option<String> = One("trials", "COL", values::parse);
        /// The time, area or other exposure behind each count [default: 1 per row]
        EXPOSURE: Option<String> = One("exposure", "COL", values::parse);
        /// Yes where the true value is known only to exceed the one given
        CENSORED: Option<String> = One("censored", "COL", values::parse);
        /// The opposite of --censored: yes where the failure or other event was seen
        EVENT: Option<String> = One("event", "COL", values::parse);
        /// Each row's known noise sd
        SIGMA: Option<String> = One("sigma", "COL", values::parse);
        /// Each row's precision in a regression, whose noise variance is then σ²/COL with σ unknown
        PRECISION: Option<String> = One("precision", "COL", values::parse);
        /// A frequency: 3 equals three copies of the row
        WEIGHT: Option<String> = One("weight", "COL", values::parse);
        /// Fit each of this column's labels on its own, and compare them
        GROUP: Option<String> = One("group", "COL", values::parse);
        /// What orders the rows, for --noise ar1 and its check; `row` is their position [default:
        /// the single input if it lies on a regular step, or else `row`]
        TIME: Option<String> = One("time", "COL", values::parse);
        /// A typed row in place of DATA, such as y=437,trials=980 or n=66,mean=26.2,sd=10.8. Repeat
        /// it for more
        GIVEN: Vec<Row> = Many("given", "KEY=VALUE[,…]", values::parse);
    }
    "Assumptions" {
        /// Constants of the likelihood, such as sigma=0.3
        KNOWN: Option<Settings> = One("known", "KEY=VALUE", values::parse);
        /// The labels that dirichlet-categorical can meet, in order [default: those it meets, sorted]
        CATEGORIES: Vec<String> = Many("categories", "NAME[,NAME…]", values::parse);
        /// The prior, such as a=2,b=2 or lower=0.2,upper=0.5,mass=0.9 or jeffreys; `report families`
        /// lists each model's. Repeated, each with weight=, it is a mixture
        PRIOR: Vec<Settings> = Many("prior", "PRIOR", values::parse);
        /// Draw the groups from one population, which is learned too. Without --group, each row is a group
        POOL: bool = Switch("pool", "", values::parse);
        /// On resuming a fit that was saved with --pool, fit each group on its own
        NO_POOL: bool = Switch("no-pool", "", values::parse);
        /// Learn noise that grows with x, or that carries over in time
        NOISE: Option<NoiseKind> = One("noise", "KIND", values::parse, choices = &NoiseKind::NAMES);
    }
    "Questions" {
        /// The mass of every interval [default: 0.95]
        LEVEL: Option<f64> = One("level", "MASS", values::level);
        /// The probability that a parameter exceeds LIMIT
        ABOVE: Vec<Mark> = List("above", "[NAME=]LIMIT", values::parse);
        /// The probability that a parameter is under LIMIT
        BELOW: Vec<Mark> = List("below", "[NAME=]LIMIT", values::parse);
        /// Which end of the groups' main quantity is the best [default: highest]
        BEST: Option<Best> = One("best", "END", values::parse, choices = &Best::NAMES);
        /// Compare each group with this one only, so that a ratio is a lift
        CONTROL: Option<String> = One("control", "NAME", values::parse);
        /// The Bayes factor of the hypothesis that a parameter equals VALUE, against the prior. With
        /// groups, difference=0 is the two-sample t-test
        EQUALS: Option<Mark> = One("equals", "[NAME=]VALUE", values::parse);
        /// Predict the next N trials, units of exposure or observations [default: 1]
        NEXT: Option<f64> = One("next", "N", values::positive);
        /// The probability that the next observation passes VALUE; for lifetimes, of surviving that long
        EXCEEDS: Option<f64> = One("exceeds", "VALUE", values::finite);
        /// Also give the posterior after each of these numbers of rows
        STEPS: Vec<usize> = List("steps", "N[,N…]", values::parse);
    }
    "Regression" {
        /// The polynomial's degree, or the number of other functions. A range such as 0..9 includes
        /// both ends and compares them [default: 1]
        DEGREE: Option<RangeInclusive<usize>> = One("degree", "DEGREE", values::degrees);
        /// The functions of x that are weighted [default: polynomial]
        BASIS: Option<BasisKind> = One("basis", "BASIS", values::parse, choices = &BasisKind::NAMES);
        /// A polynomial's features are ((x − C)/S)^k [default: 0]
        CENTER: Option<InputValue> = One("center", "C", values::parse);
        /// See --center [default: 1]
        SCALE: Option<f64> = One("scale", "S", values::positive);
        /// The span of a radial, Fourier or spline basis, for each input [default: the data's]
        RANGE: Vec<[InputValue; 2]> = List("range", "LOW..HIGH", values::input_span);
        /// Leave out the constant feature
        NO_INTERCEPT: bool = Switch("no-intercept", "", values::parse);
        /// Keep a prior with alpha=, or an empirical one, from shrinking the intercept
        FLAT_INTERCEPT: bool = Switch("flat-intercept", "", values::parse);
        /// Apply such a prior to features of mean 0 and sd 1, with a flat intercept
        STANDARDIZED: bool = Switch("standardized", "", values::parse);
        /// Weigh every subset of up to 20 terms, to find which matter
        SELECT: bool = Switch("select", "", values::parse);
        /// Predict at these values of a single input
        PREDICT_AT: Vec<InputValue> = List("predict-at", "X[,X…]", values::parse);
        /// Predict at each row of this table
        PREDICT: Option<PathBuf> = One("predict", "FILE", values::path);
        /// Find the x behind each of these measured y
        INVERT: Vec<f64> = List("invert", "Y[,Y…]", values::finite);
        /// Each reading to invert is the mean of this many [default: 1]
        REPLICATES: Option<u32> = One("replicates", "N", |text| values::within(text, 1..=1_000_000));
        /// Invert the readings in this table's y column. Rows with the same `sample` are replicates
        UNKNOWNS: Option<PathBuf> = One("unknowns", "FILE", values::path);
    }
    "Reading the table" {
        /// The text's encoding, such as cp949 or windows-1252 [default: its BOM, or else UTF-8]
        ENCODING: Option<String> = One("encoding", "LABEL", values::parse);
        /// The sheet of a workbook
        SHEET: Option<String> = One("sheet", "NAME", values::parse);
        /// What separates the cells: comma, semicolon, tab, pipe or space
        DELIMITER: Option<String> = One("delimiter", "NAME", values::parse);
        /// The decimal mark: point or comma
        DECIMAL: Option<String> = One("decimal", "NAME", values::parse);
        /// The label that means yes in a column of outcomes, --censored or --event
        SUCCESS: Option<String> = One("success", "LABEL", values::parse);
        /// More marks for a missing cell, such as -999; `none` if a number like that is a real value
        MISSING: Vec<String> = List("missing", "MARK[,MARK…]", values::parse);
        /// The form of dates that are ambiguous or unusual, such as %d/%m/%Y; `none` if they are no dates
        DATE_FORMAT: Option<String> = One("date-format", "FORMAT", values::date_format);
        /// What parts several labels in one cell, as a form's checkboxes give them, so that each gets
        /// its own proportion; `none` if a cell is one label
        SPLIT: Option<String> = One("split", "SEPARATOR", values::separator);
        /// The table has no header, so its columns are named 1, 2, …
        NO_HEADER: bool = Switch("no-header", "", values::parse);
        /// The first line or row of data, when other rows follow the header
        FIRST_LINE: Option<u64> = One("first-line", "N", |text| values::within(text, 1..=u32::MAX.into()));
        /// The table's last line or row, when totals or notes follow it
        LAST_LINE: Option<u64> = One("last-line", "N", values::parse);
    }
    "Saved fits" {
        /// Store the sufficient statistics
        SAVE: Option<PathBuf> = One("save", "FILE", values::path);
        /// Continue from a stored file, with or without new DATA. Repeat it to combine several
        RESUME: Vec<PathBuf> = Many("resume", "FILE", values::path);
    }
    "Teaching" {
        /// The axis of a one-parameter family's grid check [default: from the posterior]
        GRID: Option<Ruler> = One("grid", "LOW..HIGH,POINTS", Ruler::for_parameter);
        /// The curve behind made-up data: sin, or a polynomial's coefficients from the constant up
        TRUTH: Option<Truth> = One("truth", "CURVE", values::parse);
        /// Compare the degrees again at each of these α
        ALPHAS: Vec<f64> = List("alphas", "A[,A…]", values::positive);
        /// Log-spaced α, for empirical Bayes on a grid
        ALPHA_GRID: Option<Ruler> = One("alpha-grid", "LOW..HIGH,POINTS", Ruler::for_hyperparameter);
        /// Evenly spaced σ, for empirical Bayes on a grid
        SIGMA_GRID: Option<Ruler> = One("sigma-grid", "LOW..HIGH,POINTS", Ruler::for_hyperparameter);
        /// Measure the coverage of a regression's or a pool's intervals on this many simulated data sets
        SIMULATE: Option<u32> = One("simulate", "SETS", |text| values::within(text, 2..=10_000));
        /// Measure it on these data sets instead: a table of set, part (train, covered or gap), x and y
        SETS: Option<PathBuf> = One("sets", "FILE", values::path);
        /// Where simulated inputs lie [default: where the data's do]
        COVERED: Vec<(f64, f64)> = List("covered", "LOW..HIGH", values::span);
        /// Where coverage is measured away from simulated inputs [default: the data's gaps]
        GAP: Vec<(f64, f64)> = List("gap", "LOW..HIGH", values::span);
        /// The seed of simulations, posterior draws and the sample of a large table [default: 0]
        SEED: Option<u64> = One("seed", "N", values::parse);
    }
    "Wording and figures" {
        /// The figures, tables and sliders to show, in order; `default` stands for the usual ones
        FIGURES: Vec<String> = List("figures", "NAME[,NAME…]", values::parse);
        /// Show estimates with this many decimals [default: as their uncertainty warrants]
        DECIMALS: Option<u8> = One("decimals", "N", |text| values::within(text, 0..=15));
    }
}

keys! {
    /// A study file gives these as tables, by name and language.
    WORDING:
    "Wording and figures" {
        /// The page's title
        TITLE: Option<String> = One("title", "TEXT", values::parse);
        /// What to call a parameter, column or group
        LABEL: Vec<String> = Many("label", "[NAME=]TEXT", values::parse);
        /// The unit of a parameter or column
        UNIT: Vec<String> = Many("unit", "[NAME=]UNIT", values::parse);
    }
}

keys! {
    /// Where and how results are written.
    OUTPUT:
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
    }
}
