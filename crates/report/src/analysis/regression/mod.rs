//! `regression`: rows to summaries, and summaries to answers.

mod answers;
mod checks;
mod curve;
mod fit;
mod grid;
mod lab;
mod prior;
mod sets;

use conjugate_blr::ndarray::Array2;
use conjugate_blr::{Basis, Column as Fault, Summary};

pub use self::curve::Curve;
pub use self::fit::RegressionFit;
use self::prior::Assumptions;
use super::pass::Summarize;
use super::rows::{Role, Rows};
use super::setup::{Features, Setup, Signature};
use super::{Fitted, Job, Listing, Model, Outcome, Sample, questions};
use crate::error::{Error, Result};
use crate::study::{Analysis, BasisKind};
use crate::table::{self, Column, Kind, Refusal};

const MOST_PREDICTIONS: usize = 100_000;

pub fn listing() -> Listing {
    Listing {
        name: "regression",
        signature: Signature {
            required: &[Role::Y, Role::X],
            optional: &[Role::Sigma],
            several_y: false,
            constants: &["sigma"],
            has_features: true,
        },
        parameters: Vec::new(),
        priors: prior::FORMS.map(str::to_owned).into(),
        default_prior: "reference",
        run: Box::new(run),
    }
}

struct Regression<'a> {
    analysis: &'a Analysis,
    features: Features,
    /// The highest degree alone if lower ones are nested in it, or else one for each size.
    bases: Vec<Basis>,
    assumptions: Assumptions,
    /// A row of inputs for each prediction.
    asked: Array2<f64>,
}

fn run(mut job: Job<'_>) -> Result<Outcome> {
    let analysis = job.analysis;
    let assumptions = Assumptions::new(analysis, &job.setup)?;
    let inputs = job.setup.names(Role::X).to_vec();
    if inputs.len() > 1 {
        questions::refuse(
            analysis,
            &["predict-at"],
            "with several inputs, give a table with `predict`",
        )?;
        questions::refuse(
            analysis,
            &["invert", "truth", "simulate", "sets"],
            "this needs a single input",
        )?;
    }
    let features = settle_features(analysis, &mut job.setup)?;
    let (low, high) = features.degrees;
    let sizes = if features.basis == BasisKind::Polynomial {
        high..=high
    } else {
        low..=high
    };
    let bases = sizes
        .map(|size| {
            basis(&features, size, &inputs).map_err(|error| analysis.blame("degree", error))
        })
        .collect::<Result<_>>()?;

    let mut asked = analysis.options.regression.predict_at.clone();
    if let Some(path) = &analysis.options.regression.predict {
        read_inputs(analysis, path, &inputs, |row| {
            asked.extend(row);
            if asked.len() > MOST_PREDICTIONS * inputs.len() {
                Err(format!("the limit is {MOST_PREDICTIONS} predictions"))
            } else {
                Ok(())
            }
        })?;
    }
    let asked = Array2::from_shape_vec((asked.len() / inputs.len(), inputs.len()), asked)
        .map_err(Error::data)?;
    job.run(&Regression {
        analysis,
        features,
        bases,
        assumptions,
        asked,
    })
}

/// A basis other than the polynomial must know its range before it meets the first row.
fn settle_features(analysis: &Analysis, setup: &mut Setup) -> Result<Features> {
    let mut features = setup.features.clone().unwrap_or_default();
    let inputs = setup.names(Role::X);
    if features.degrees.0 == 0 && !features.intercept {
        return Err(analysis.blame(
            "degree",
            "without an intercept, degree 0 has no features; start at 1",
        ));
    }
    if features.basis == BasisKind::Polynomial {
        questions::refuse(
            analysis,
            &["range"],
            "a polynomial has no range; see `center` and `scale`",
        )?;
        return Ok(features);
    }
    questions::refuse(
        analysis,
        &["center", "scale"],
        "only a polynomial has this; see `range`",
    )?;
    if features.ranges.is_empty() {
        features.ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); inputs.len()];
        for path in &analysis.data {
            if path.as_os_str() == "-" {
                return Err(analysis.blame(
                    "range",
                    "standard input can be read only once, so this basis needs its range given",
                ));
            }
            read_inputs(analysis, path, inputs, |row| {
                features
                    .ranges
                    .iter_mut()
                    .zip(row)
                    .for_each(|((low, high), &x)| (*low, *high) = (low.min(x), high.max(x)));
                Ok(())
            })?;
        }
    }
    if features.ranges.len() != inputs.len()
        || features.ranges.iter().any(|(low, high)| low >= high)
    {
        return Err(analysis.blame(
            "range",
            format!(
                "this basis needs a range for each of {}, and the data give none",
                inputs.join(", ")
            ),
        ));
    }
    setup.features = Some(features.clone());
    Ok(features)
}

fn basis(
    features: &Features,
    size: usize,
    inputs: &[String],
) -> std::result::Result<Basis, conjugate_blr::Error> {
    let ranges = features.ranges.iter().copied();
    let basis = match features.basis {
        BasisKind::Polynomial => Basis::powers(size, inputs.len())?
            .with_center(features.center)?
            .with_scale(features.scale)?,
        BasisKind::Radial => Basis::radial(size, ranges)?,
        BasisKind::Fourier => Basis::fourier(size, ranges)?,
        BasisKind::Spline => Basis::spline(size, ranges)?,
    };
    if features.intercept {
        basis
    } else {
        basis.without_intercept()?
    }
    .with_names(inputs)
}

/// Hands `take` each row of a table's input columns.
fn read_inputs(
    analysis: &Analysis,
    path: &std::path::Path,
    inputs: &[String],
    mut take: impl FnMut(&[f64]) -> std::result::Result<(), String>,
) -> Result<()> {
    let columns: Vec<_> = inputs
        .iter()
        .map(|name| Column {
            name: name.clone(),
            kind: Kind::Number,
        })
        .collect();
    let mut row = vec![0.0; inputs.len()];
    let mut consume = |block: table::Block<'_>| {
        (0..block.columns[0].len()).try_for_each(|index| {
            row.iter_mut()
                .zip(block.columns)
                .for_each(|(cell, column)| *cell = column[index]);
            take(&row).map_err(|cause| Refusal {
                row: Some(index),
                columns: Vec::new(),
                cause,
            })
        })
    };
    analysis
        .home
        .with_table(path, |source| {
            table::read(source, &analysis.options.format, &columns, &mut consume)
        })
        .map(drop)
}

/// Calls `work` with the rows as the library takes them.
fn with_rows<T>(rows: &Rows, work: impl FnOnce(conjugate_blr::Rows<'_>) -> T) -> T {
    let inputs = inputs(rows);
    let mut block = conjugate_blr::Rows::new(&inputs, rows.column(Role::Y).unwrap_or_default());
    if let Some(weights) = rows.column(Role::Weight) {
        block = block.with_weights(weights);
    }
    if let Some(sigmas) = rows.column(Role::Sigma) {
        block = block.with_sigmas(sigmas);
    }
    work(block)
}

fn inputs(rows: &Rows) -> Array2<f64> {
    let columns: Vec<_> = rows.all(Role::X).collect();
    Array2::from_shape_fn((columns.len(), rows.len()), |(input, row)| {
        columns[input][row]
    })
    .reversed_axes()
}

fn summarize(basis: &Basis, rows: &Rows) -> Result<Summary> {
    Ok(with_rows(rows, |rows| {
        Summary::from_rows(basis.clone(), rows)
    })?)
}

impl Summarize for Regression<'_> {
    type Statistics = Vec<Summary>;

    fn y_kind(&self) -> Kind {
        Kind::Number
    }

    fn empty(&self) -> Result<Self::Statistics> {
        Ok(self.bases.iter().cloned().map(Summary::new).collect())
    }

    fn add(
        &self,
        summaries: &mut Self::Statistics,
        rows: &Rows,
    ) -> std::result::Result<(), Refusal> {
        with_rows(rows, |block| {
            summaries
                .iter_mut()
                .try_for_each(|summary| summary.add_rows(block))
        })
        .map_err(|error| {
            let columns = match error.column() {
                Some(Fault::Input(index)) => vec![rows.positions(&[Role::X])[index]],
                Some(Fault::Weight) => rows.positions(&[Role::Weight]),
                Some(Fault::Sigma) => rows.positions(&[Role::Sigma]),
                _ => rows.positions(&[Role::Y, Role::X]),
            };
            Refusal {
                row: error.row(),
                columns,
                cause: error.message().to_owned(),
            }
        })
    }

    fn merge(&self, summaries: &mut Self::Statistics, others: &Self::Statistics) -> Result<()> {
        if others.len() != summaries.len() {
            return Err(Error::data(
                "the saved fit is damaged: it has the wrong number of summaries",
            ));
        }
        Ok(summaries
            .iter_mut()
            .zip(others)
            .try_for_each(|(summary, other)| summary.merge(other))?)
    }
}

impl Model for Regression<'_> {
    fn fit(&self, summaries: &Self::Statistics, sample: Sample) -> Result<Fitted> {
        answers::answer(self, summaries, sample)
    }

    fn commensurate(&self, y: &str) -> Vec<String> {
        [y, "intercept", "sigma"].map(str::to_owned).into()
    }
}
