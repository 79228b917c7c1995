//! The help of `report fit`, which has too many options to show at once.

use std::ffi::OsString;

use clap::Command;
use conjugate_analysis::{listing, takes};
use conjugate_study::keys;

/// What `report fit -h` prints. It must fit in 24 lines of 80 columns.
const SHORT: &str = "\
Analyse a table with one model.  Usage: report fit MODEL [DATA]... [OPTIONS]

If each row holds                  MODEL is         with these columns
  a yes or a no                    beta-bernoulli   --y
  successes out of trials          beta-binomial    --y --trials
  a count                          gamma-poisson    --y [--exposure]
  a measurement                    normal           --y
  a time to failure                gamma-weibull    --y [--censored]
  a measurement and its inputs     regression       --formula 'y ~ a + b'
  a yes or a no, and its inputs    logistic         --formula 'y ~ a + b'
  a count and its inputs           poisson          --formula 'y ~ a + b'

Common options
  --given y=14,trials=20   typed numbers, in place of a file
  --group COL              fit each label of a column, and compare them
  --above LIMIT            the probability that the quantity exceeds LIMIT
  --out DIR                also write a page with figures
  --lang ko, --json        answer in Korean; print the results as JSON

For more
  report families           every model
  report fit MODEL --help   one model's options, with an example
  report fit --help         every option
";

/// Each model, a question that it answers, and the arguments that ask it. Files are those of the manual.
const EXAMPLES: [(&str, &str, &str); 22] = [
    (
        "beta-bernoulli",
        "Each row is a yes or a no. How likely is a yes?",
        "bearings.csv --y running",
    ),
    (
        "beta-binomial",
        "Each row counts successes out of trials. How likely is a success?",
        "--given y=14,trials=20 --above 0.5",
    ),
    (
        "beta-geometric",
        "Each row counts the failures before a success. How likely is a success?",
        "--given y=4 --given y=0 --given y=7",
    ),
    (
        "beta-negative-binomial",
        "Each row counts the failures before a fixed number of successes. How likely is a success?",
        "--given y=11 --known successes=3",
    ),
    (
        "gamma-poisson",
        "Each row counts events, perhaps over some time or area. What is their rate?",
        "wards.csv --y infections --exposure patient_days --group policy",
    ),
    (
        "dirichlet-categorical",
        "Each row holds a label. What is the share of each?",
        "harvest.csv --y soil",
    ),
    (
        "dirichlet-multinomial",
        "Each row holds a count for each category. What is the share of each?",
        "--given walk=13,bus=21,bicycle=9",
    ),
    (
        "gamma-exponential",
        "Each row is a waiting time whose risk does not change. What is its rate?",
        "--given y=310,censored=0 --given y=500,censored=1",
    ),
    (
        "gamma-weibull",
        "Each row is a time to failure, perhaps cut short. How long do they last?",
        "bearings.csv --y hours --censored running --exceeds 1000",
    ),
    (
        "gamma-gamma",
        "Each row is a positive amount with a Gamma distribution. What is its mean?",
        "harvest.csv --y yield",
    ),
    (
        "gamma-inverse-gamma",
        "Each row is inverse-Gamma with a known shape. What is its scale?",
        "--given y=0.8 --given y=2.1 --known shape=3",
    ),
    (
        "gamma-pareto",
        "Each row is an amount above a known minimum. How heavy is its tail?",
        "--given y=130 --given y=480 --known minimum=100",
    ),
    (
        "gamma-laplace",
        "Each row is an error about a known centre. How large are the errors?",
        "--given y=-0.4 --given y=1.3 --known center=0",
    ),
    (
        "pareto-uniform",
        "Each row is uniform from zero to an unknown maximum. What is that maximum?",
        "--given y=19 --given y=60 --given y=42",
    ),
    (
        "normal-normal",
        "Each row is a measurement with a known error. What is the true value?",
        "--given y=9.81,sigma=0.02 --given y=9.79,sigma=0.01",
    ),
    (
        "normal-variance",
        "Each row is a measurement of a known value. What is the variance?",
        "--given y=10.2 --given y=9.7 --known mean=10",
    ),
    (
        "normal",
        "Each row is a measurement. What are their mean and their noise?",
        "--given n=66,mean=26.2,sd=10.8",
    ),
    (
        "log-normal",
        "Each row is a positive amount that varies by factors. What is typical?",
        "harvest.csv --y yield --quantile 0.9",
    ),
    (
        "regression",
        "Each row holds a measurement and its inputs. What does each input do?",
        "harvest.csv --formula 'log(yield) ~ soil + water'",
    ),
    (
        "logistic",
        "Each row holds outcomes and their inputs. How does the probability change?",
        "doses.csv --formula 'killed ~ log(dose)' --trials insects --invert 0.5",
    ),
    (
        "poisson",
        "Each row holds a count and its inputs. How does the rate change?",
        "wards.csv --formula 'infections ~ policy' --exposure patient_days",
    ),
    (
        "bayes-table",
        "Each row holds one observation's probability under each hypothesis. Which is true?",
        "--prior sick=0.01,well=0.99 --given sick=0.95,well=0.1",
    ),
];

/// Suits the help of the subcommand `fit` to the `words` that follow it.
pub fn suited(fit: Command, words: &[OsString]) -> Command {
    let model = words.first().and_then(|word| listing(word.to_str()?).ok());
    let example = |name| EXAMPLES.iter().find(|(model, ..)| *model == name);
    match model.and_then(|model| Some((example(model.name)?, model))) {
        Some(((name, question, arguments), model)) => fit
            .about(*question)
            .override_usage(format!("report fit {name} [DATA]... [OPTIONS]"))
            .after_help(format!("Example, with the manual's tables in docs/examples:\n  report fit {name} {arguments}"))
            .mut_args(|argument| {
                let id = argument.get_id().as_str();
                let field = keys::find(id).and_then(|flag| flag.field);
                let is_idle = id == "model" || field.is_some_and(|field| !takes(&model, field));
                argument.hide(is_idle)
            }),
        None if words.iter().any(|word| word == "-h") => fit.override_help(SHORT),
        None => fit,
    }
}
