//! The command line's shape and help.

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};
use conjugate_study::keys;

use crate::flags;

const EXAMPLES: &str = "\
Examples:
  report fit beta-binomial lines.xlsx --y defects --trials inspected --group line --above 0.02
  report fit regression calibration.csv --x concentration --y absorbance --degree 0..4 --out page
  report new my-study normal weights.csv --y mass && report build my-study
  report course --out html

Exit status: 0 on success, 1 for bad data or a failed check, 2 for bad usage.";

const FIT_EXAMPLES: &str = "\
Examples:
  A proportion, and the chance that it exceeds a half:
    report fit beta-bernoulli coin.csv --y heads --prior a=2,b=2 --above 0.5
  A rate, and the counts to expect in the next 10 seconds:
    report fit gamma-poisson counts.csv --y count --exposure seconds --next 10
  A calibration curve, and the x behind a reading of 0.42:
    report fit regression calibration.csv --x concentration --y absorbance --degree 0..4 --invert 0.42
  Today's rows on top of yesterday's:
    report fit normal today.csv --y mass --resume fit.json --save fit.json";

const NEW_EXAMPLES: &str = "\
Examples:
  Your own table, with any options of `report fit`:
    report new my-study regression calibration.csv --x concentration --y absorbance --degree 0..4
  A lesson's model, figures and example data:
    report new my-study --from regression";

/// Bayesian inference without a sampler, from a table to an answer and a page that explains it.
#[derive(Debug, Parser)]
#[command(name = "report", after_help = EXAMPLES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Analyse one or more tables with one model
    #[command(after_help = FIT_EXAMPLES)]
    #[group(skip)]
    Fit {
        /// Such as beta-binomial, normal or regression; `report fit MODEL --help` shows only its options
        model: String,
        /// CSV, TSV or XLSX files, or - for standard input
        data: Vec<PathBuf>,
    },
    /// Build the pages of study files
    #[command(after_help = "Example:\n  report build my-study --out html --lang en")]
    Build {
        /// Study files, or folders of them
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Build the pages of the built-in course
    #[command(after_help = "Example:\n  report course --out html --lang ko")]
    Course,
    /// Start a study of your own table, or of a lesson's example data
    #[command(after_help = NEW_EXAMPLES)]
    #[group(skip)]
    New {
        /// The folder for the study's files
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The model, as for `report fit`, whose options become the study's keys
        model: Option<String>,
        /// The tables, which stay where they are
        data: Vec<PathBuf>,
        /// Without a MODEL, the lesson whose model, figures and example data to start from
        #[arg(
            long,
            value_name = "LESSON",
            default_value = "gamma-poisson",
            conflicts_with = "model"
        )]
        from: String,
    },
    /// Print one figure or table of a study, computed afresh, for a site generator
    #[command(
        after_help = "Example:\n  report figure my-study posterior --lang ko > posterior.html"
    )]
    Figure {
        /// A study file, or the folder of one
        study: PathBuf,
        /// A figure or table, such as `posterior`, or another of its files, such as `posterior.svg`
        name: String,
        /// The language: en or ko
        #[arg(long = "lang", default_value = "en", value_name = "LANG")]
        language: String,
    },
    /// Act as an mdBook preprocessor, which replaces each {{#conjugate STUDY NAME}} by that figure
    #[command(
        after_help = "In book.toml:\n  [preprocessor.conjugate]\n  command = \"report mdbook\""
    )]
    Mdbook {
        #[command(subcommand)]
        question: Option<MdbookQuestion>,
    },
    /// List every model with its columns, constants and priors
    Families {
        /// Print a JSON array instead of readable text
        #[arg(long)]
        json: bool,
    },
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(report completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// What mdBook asks a preprocessor before it sends the book.
#[derive(Debug, Subcommand)]
pub enum MdbookQuestion {
    /// Succeed if figures can be put in what this renderer writes
    Supports {
        /// Such as `html`
        renderer: String,
    },
}

/// The subcommands, each with the study's options that it takes.
pub fn command() -> clap::Command {
    let with_options = |command: clap::Command| match command.get_name() {
        "fit" | "new" => flags::add(
            command,
            keys::ANALYSIS
                .iter()
                .chain(keys::WORDING)
                .chain(keys::OUTPUT),
        ),
        "build" | "course" => flags::add(command, keys::OUTPUT),
        _ => command,
    };
    Cli::command().mut_subcommands(with_options)
}
