//! The options of one analysis. Flags and study files both go through this one parser.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};

use super::values::{self, Mark, Ruler, Settings, Truth};
use crate::table::Format;

#[derive(Debug, Clone, Args)]
pub struct Options {
    #[command(flatten)]
    pub columns: Columns,
    #[command(flatten)]
    pub assumptions: Assumptions,
    #[command(flatten)]
    pub questions: Questions,
    #[command(flatten)]
    pub regression: Regression,
    #[command(flatten)]
    pub format: Format,
    #[command(flatten)]
    pub storage: Storage,
    #[command(flatten)]
    pub teaching: Teaching,
    #[command(flatten)]
    pub layout: Layout,
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Columns")]
pub struct Columns {
    /// The observations; for dirichlet-multinomial, one column per category
    #[arg(long, value_name = "COL")]
    pub y: Vec<String>,
    /// The inputs of a regression
    #[arg(long, value_name = "COL[,COL…]")]
    pub x: Vec<String>,
    /// The number of trials behind each count of successes
    #[arg(long, value_name = "COL")]
    pub trials: Option<String>,
    /// The time, area or other exposure behind each count [default: 1 per row]
    #[arg(long, value_name = "COL")]
    pub exposure: Option<String>,
    /// Yes where the true value is known only to exceed the one given
    #[arg(long, value_name = "COL")]
    pub censored: Option<String>,
    /// Each row's known noise sd
    #[arg(long, value_name = "COL")]
    pub sigma: Option<String>,
    /// A frequency: 3 equals three copies of the row
    #[arg(long, value_name = "COL")]
    pub weight: Option<String>,
    /// Fit each of this column's labels on its own, and compare them
    #[arg(long, value_name = "COL")]
    pub group: Option<String>,
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Assumptions")]
pub struct Assumptions {
    /// Constants of the likelihood, such as sigma=0.3
    #[arg(long, value_name = "KEY=VALUE")]
    pub known: Option<Settings>,
    /// The labels that dirichlet-categorical can meet, in order [default: those it meets, sorted]
    #[arg(long, value_name = "NAME[,NAME…]")]
    pub categories: Vec<String>,
    /// The prior, such as a=2,b=2 or lower=0.2,upper=0.5,mass=0.9 or jeffreys; `report families`
    /// lists each model's. Repeated, each with weight=, it is a mixture
    #[arg(long, value_name = "PRIOR")]
    pub prior: Vec<Settings>,
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Questions")]
pub struct Questions {
    /// The mass of every interval
    #[arg(long, value_name = "MASS", default_value = "0.95", value_parser = values::level)]
    pub level: f64,
    /// The probability that a parameter exceeds LIMIT
    #[arg(
        long,
        value_name = "[NAME=]LIMIT",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    pub above: Vec<Mark>,
    /// The Bayes factor of the hypothesis that a parameter equals VALUE, against the prior
    #[arg(long, value_name = "[NAME=]VALUE", allow_hyphen_values = true)]
    pub equals: Option<Mark>,
    /// Predict the next N trials, units of exposure or observations [default: 1]
    #[arg(long, value_name = "N", value_parser = values::positive, allow_negative_numbers = true)]
    pub next: Option<f64>,
    /// Also give the posterior after each of these numbers of rows
    #[arg(long, value_name = "N[,N…]", value_delimiter = ',')]
    pub steps: Vec<usize>,
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Regression")]
pub struct Regression {
    /// The polynomial's degree, or the number of other functions. A range such as 0..9 includes
    /// both ends and compares them [default: 1]
    #[arg(long, value_name = "DEGREE", value_parser = values::degrees, allow_hyphen_values = true)]
    pub degree: Option<RangeInclusive<usize>>,
    /// The functions of x that are weighted [default: polynomial]
    #[arg(long, value_enum, ignore_case = true)]
    pub basis: Option<BasisKind>,
    /// A polynomial's features are ((x − C)/S)^k [default: 0]
    #[arg(long, value_name = "C", value_parser = values::finite, allow_hyphen_values = true)]
    pub center: Option<f64>,
    /// See --center [default: 1]
    #[arg(long, value_name = "S", value_parser = values::positive, allow_hyphen_values = true)]
    pub scale: Option<f64>,
    /// The span of a radial, Fourier or spline basis, for each input [default: the data's]
    #[arg(long, value_name = "LOW..HIGH", value_delimiter = ',', value_parser = values::span, allow_hyphen_values = true)]
    pub range: Vec<(f64, f64)>,
    /// Leave out the constant feature
    #[arg(long)]
    pub no_intercept: bool,
    /// Predict at these values of a single input
    #[arg(long, value_name = "X[,X…]", value_delimiter = ',', value_parser = values::finite, allow_hyphen_values = true)]
    pub predict_at: Vec<f64>,
    /// Predict at each row of this table
    #[arg(long, value_name = "FILE")]
    pub predict: Option<PathBuf>,
    /// Find the x behind each of these measured y
    #[arg(long, value_name = "Y[,Y…]", value_delimiter = ',', value_parser = values::finite, allow_hyphen_values = true)]
    pub invert: Vec<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BasisKind {
    Polynomial,
    Radial,
    Fourier,
    Spline,
}

impl BasisKind {
    pub fn name(self) -> String {
        self.to_possible_value()
            .map(|value| value.get_name().to_owned())
            .unwrap_or_default()
    }
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Saved fits")]
pub struct Storage {
    /// Store the sufficient statistics
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Continue from a stored file, with or without new DATA. Repeat it to combine several
    #[arg(long, value_name = "FILE")]
    pub resume: Vec<PathBuf>,
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Teaching")]
pub struct Teaching {
    /// The axis of a one-parameter family's grid check [default: from the posterior]
    #[arg(long, value_name = "LOW..HIGH,POINTS", value_parser = Ruler::for_parameter, allow_hyphen_values = true)]
    pub grid: Option<Ruler>,
    /// The curve behind made-up data: sin, or a polynomial's coefficients from the constant up
    #[arg(long, value_name = "CURVE", allow_hyphen_values = true)]
    pub truth: Option<Truth>,
    /// Compare the degrees again at each of these α
    #[arg(long, value_name = "A[,A…]", value_delimiter = ',', value_parser = values::positive)]
    pub alphas: Vec<f64>,
    /// Log-spaced α, for empirical Bayes on a grid
    #[arg(long, value_name = "LOW..HIGH,POINTS", value_parser = Ruler::for_hyperparameter)]
    pub alpha_grid: Option<Ruler>,
    /// Evenly spaced σ, for empirical Bayes on a grid
    #[arg(long, value_name = "LOW..HIGH,POINTS", value_parser = Ruler::for_hyperparameter)]
    pub sigma_grid: Option<Ruler>,
    /// Measure the coverage of predictive intervals on this many simulated data sets
    #[arg(long, value_name = "SETS", value_parser = value_parser!(u32).range(2..=10_000))]
    pub simulate: Option<u32>,
    /// Measure it on these data sets instead: a table of set, part (train, covered or gap), x and y
    #[arg(long, value_name = "FILE")]
    pub sets: Option<PathBuf>,
    /// Where simulated inputs lie [default: where the data's do]
    #[arg(long, value_name = "LOW..HIGH", value_delimiter = ',', value_parser = values::span, allow_hyphen_values = true)]
    pub covered: Vec<(f64, f64)>,
    /// Where coverage is measured away from simulated inputs [default: the data's gaps]
    #[arg(long, value_name = "LOW..HIGH", value_delimiter = ',', value_parser = values::span, allow_hyphen_values = true)]
    pub gap: Vec<(f64, f64)>,
    /// The seed of simulations, posterior draws and the sample of a large table
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Wording and figures")]
pub struct Layout {
    /// The figures, tables and sliders to show, in order; `default` stands for the usual ones
    #[arg(long, value_name = "NAME[,NAME…]", value_delimiter = ',')]
    pub figures: Vec<String>,
    /// Show estimates with this many decimals [default: as their uncertainty warrants]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=15))]
    pub decimals: Option<u8>,
}

/// Where and how results are written.
#[derive(Debug, Clone, Default, PartialEq, Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print JSON instead of readable text
    #[arg(long)]
    pub json: bool,
    /// The folder for pages and figures [default for course and build: html]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The language: en or ko [default: en for fit, all for course and build]
    #[arg(long, value_name = "LANG[,LANG…]", value_delimiter = ',')]
    pub lang: Vec<String>,
    /// A folder whose files replace the built-in templates, style sheet or messages
    #[arg(long, value_name = "DIR")]
    pub templates: Option<PathBuf>,
    /// Where the output folder will be served, for the images of LMS fragments
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
}

impl Output {
    /// These settings, with `fallback`'s wherever these are silent.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            json: self.json || fallback.json,
            out: self.out.or(fallback.out),
            lang: if self.lang.is_empty() {
                fallback.lang
            } else {
                self.lang
            },
            templates: self.templates.or(fallback.templates),
            base_url: self.base_url.or(fallback.base_url),
        }
    }
}
