//! `--noise`: regressions that learn how their noise behaves.

use std::sync::atomic::{AtomicUsize, Ordering};

use conjugate_blr::{Average, Series};
use conjugate_study::values::NoiseKind;
use conjugate_table::{Kind, Refusal};
use conjugate_world::{Error, Result};

use super::answers::answer;
use super::candidates::Candidates;
use super::prior::Weights;
use super::problem::Regression;
use super::rows::{inputs, refusal, summarize, with_rows};
use crate::fit::Fitted;
use crate::job::{Job, Model};
use crate::outcome::Outcome;
use crate::pass::Summarize;
use crate::rows::{Role, Rows, Sample};

/// Growing noise has no sufficient statistic, so its rows are kept.
const MOST_KEPT_ROWS: usize = 1_000_000;

/// Refuses what the noise model cannot take, and runs it.
pub fn run(job: Job<'_>, model: &Regression<'_>, noise: NoiseKind) -> Result<Outcome> {
    let (plan, setup, basis) = (model.plan, &job.setup, &model.bases[0]);
    plan.refuse(&["select"], "this cannot be combined with `noise`")?;
    plan.refuse(
        &["sigma", "precision"],
        "this says what the noise is, and `noise` would learn it; give one of them",
    )?;
    if matches!(
        model.assumptions.weights,
        Weights::Empirical { .. } | Weights::Hierarchical
    ) {
        return Err(plan.blame(
            "prior",
            "with `noise`, use the default prior or one with fixed values",
        ));
    }
    check_learned(model)?;
    match noise {
        NoiseKind::Growing if basis.inputs() != 1 => {
            Err(plan.blame("noise", "growing noise needs a single input"))
        }
        NoiseKind::Growing => {
            plan.refuse(
                &["save", "resume"],
                "growing noise has no sufficient statistic to store",
            )?;
            let blank = Rows::new(setup.roles());
            job.run(&Growing {
                model,
                blank,
                kept: AtomicUsize::new(0),
            })
        }
        NoiseKind::Ar1 => {
            plan.refuse(&["weight"], "AR(1) noise needs each row once, in order")?;
            job.run(&Serial(model))
        }
    }
}

/// Refuses what only a conjugate model can do.
pub fn check_learned(model: &Regression<'_>) -> Result<()> {
    let (plan, (low, high)) = (model.plan, model.features.degrees);
    if low < high {
        return Err(plan.blame(
            "degree",
            "give one degree: they are not compared under `noise` or a hierarchical prior",
        ));
    }
    let (features, most) = (model.bases[0].features(), Average::MAX_FEATURES);
    if features > most {
        return Err(plan.blame("x", format!("there are {features} features, and the limit under `noise` or a hierarchical prior is {most}")));
    }
    plan.refuse(
        &["simulate", "sets", "alpha-grid", "sigma-grid"],
        "this cannot be combined with `noise` or a hierarchical prior",
    )
}

struct Serial<'a>(&'a Regression<'a>);

impl Summarize for Serial<'_> {
    type Statistics = Series;

    fn y_kind(&self) -> Kind {
        Kind::Number
    }

    fn empty(&self) -> Result<Series> {
        Ok(Series::new(self.0.bases[0].clone())?)
    }

    fn add(&self, series: &mut Series, rows: &Rows) -> std::result::Result<(), Refusal> {
        let y = rows.column(Role::Y).unwrap_or_default();
        series
            .add(&inputs(rows), y)
            .map_err(|error| refusal(&error, rows))
    }

    fn merge(&self, series: &mut Series, later: &Series) -> Result<()> {
        Ok(series.append(later)?)
    }
}

impl Model for Serial<'_> {
    fn fit(&self, series: &Series, sample: Sample) -> Result<Fitted> {
        let average = Average::ar1(series, &self.0.assumptions.prior()?)?;
        let candidates = Candidates::learned(self.0, series.summary(0.0)?, average, "rho");
        answer(self.0, candidates, sample, series.last().map(|(x, _)| x))
    }

    fn commensurate(&self, y: &str) -> Vec<String> {
        match self.0.bases[0].inputs() {
            0 => ["mean", y, "sigma"].map(str::to_owned).into(),
            _ => self.0.commensurate(y),
        }
    }
}

struct Growing<'a> {
    model: &'a Regression<'a>,
    blank: Rows,
    /// Over all the groups.
    kept: AtomicUsize,
}

impl Summarize for Growing<'_> {
    /// The rows' columns.
    type Statistics = Vec<Vec<f64>>;

    fn y_kind(&self) -> Kind {
        Kind::Number
    }

    fn empty(&self) -> Result<Self::Statistics> {
        Ok(self.blank.columns.clone())
    }

    fn add(&self, columns: &mut Self::Statistics, rows: &Rows) -> std::result::Result<(), Refusal> {
        if self.kept.fetch_add(rows.len(), Ordering::Relaxed) + rows.len() > MOST_KEPT_ROWS {
            let cause = format!(
                "growing noise keeps every row, so its limit is {MOST_KEPT_ROWS}; give larger tables a `precision` column"
            );
            return Err(Refusal {
                row: None,
                columns: Vec::new(),
                cause,
            });
        }
        // A bad row is found now, while its line is known.
        with_rows(rows, |block| {
            conjugate_blr::Summary::from_rows(self.model.bases[0].clone(), block)
        })
        .map_err(|error| refusal(&error, rows))?;
        columns
            .iter_mut()
            .zip(&rows.columns)
            .for_each(|(kept, new)| kept.extend(new));
        Ok(())
    }

    fn merge(&self, _: &mut Self::Statistics, _: &Self::Statistics) -> Result<()> {
        Err(Error::data("a fit with growing noise cannot be resumed"))
    }
}

impl Model for Growing<'_> {
    fn fit(&self, columns: &Self::Statistics, sample: Sample) -> Result<Fitted> {
        let (model, basis) = (self.model, &self.model.bases[0]);
        let rows = Rows {
            columns: columns.clone(),
            ..self.blank.clone()
        };
        let prior = model.assumptions.prior()?;
        let average = with_rows(&rows, |rows| Average::growing(basis.clone(), rows, &prior))?;
        let candidates =
            Candidates::learned(model, summarize(basis, &rows)?, average, "noise_ratio");
        answer(model, candidates, sample, None)
    }

    fn commensurate(&self, y: &str) -> Vec<String> {
        self.model.commensurate(y)
    }
}
