//! `--noise`: regressions that learn how their noise behaves.

use conjugate_blr::{Average, Series};
use conjugate_formula::Coding;
use conjugate_spec::Field;

use conjugate_table::{Kind, Refusal};
use conjugate_world::Result;

use super::answers::answer;
use super::candidates::Candidates;
use super::learned::{check_learned, fit_series};

use super::problem::Regression;
use super::rows::{inputs, refusal, summarize, with_rows};
use crate::fit::Fitted;
use crate::job::Job;
use crate::model::{Model, Summarize};
use crate::outcome::Outcome;
use crate::regression::coded::Coded;
use crate::retained::{Columns, RetainedRows};
use crate::rows::{Role, Rows, Sample};
use crate::time::timeline::{Clock, Serial, Timeline};

/// `coding` is that of a formula with terms, before any level is known.
pub fn growing(job: Job<'_>, model: &Regression<'_>, coding: Option<Coding>) -> Result<Outcome> {
    check_learned(model)?;
    if model.inputs.len() != 1 || !coding.iter().all(is_plain_curve) {
        let cause = "growing noise needs a single input, with no transform; for other noise, give `precision`";
        return Err(model.plan.blame(Field::Noise, cause));
    }
    let advice = "give larger tables a `precision` column";
    let retained = RetainedRows::new(&job.setup, "growing noise", advice.to_owned());
    let coded = coding
        .map(|coding| model.coded(coding, Vec::new()))
        .transpose()?;
    let model = coded.as_ref().unwrap_or(model);
    job.run(&Growing { model, retained })
}

/// `coding` is as for [`growing`].
pub fn ar1(job: Job<'_>, model: &Regression<'_>, coding: Option<&Coding>) -> Result<Outcome> {
    check_learned(model)?;
    let (plan, time) = (model.plan, model.time.clone());
    match coding {
        Some(coding) => {
            let coded = Coded {
                model,
                formula: coding.formula(),
                is_series: true,
            };
            job.run(&Timeline::new(plan, coded, time))
        }
        None => job.run(&Timeline::new(plan, model, time)),
    }
}

fn is_plain_curve(coding: &Coding) -> bool {
    coding
        .formula()
        .curve()
        .is_some_and(|(quantity, _)| quantity.variable().is_some())
}

impl Serial for &Regression<'_> {
    type Series = Series;

    fn unordered(&self) -> impl Model {
        Regression::clone(self)
    }

    fn empty(&self) -> Result<Series> {
        Ok(Series::new(self.bases[0].clone())?)
    }

    fn add(&self, series: &mut Series, rows: &Rows, gaps: &[u64]) -> Result<()> {
        let y = rows.column(Role::Y).unwrap_or_default();
        Ok(series.add_with_gaps(&inputs(rows), y, gaps)?)
    }

    fn append(&self, series: &mut Series, later: &Series, gap: u64) -> Result<()> {
        Ok(series.append_after(later, gap)?)
    }

    fn fit(&self, series: &Series, sample: Sample, clock: Clock) -> Result<Fitted> {
        fit_series(self, series, sample, clock)
    }
}

struct Growing<'a> {
    model: &'a Regression<'a>,
    retained: RetainedRows,
}

impl Summarize for Growing<'_> {
    type Statistics = Columns;

    fn y_kind(&self) -> Kind {
        Kind::Number
    }

    fn prepare(&self, rows: &mut Rows) -> std::result::Result<(), Refusal> {
        self.model.prepare_rows(rows)
    }

    fn empty(&self) -> Result<Self::Statistics> {
        Ok(self.retained.empty())
    }

    fn add(&self, columns: &mut Self::Statistics, rows: &Rows) -> std::result::Result<(), Refusal> {
        // A bad row is found now, while its line is known.
        with_rows(rows, |block| {
            conjugate_blr::Summary::from_rows(self.model.bases[0].clone(), block)
        })
        .map_err(|error| refusal(&error, rows))?;
        self.retained.add(columns, rows)
    }

    fn merge(&self, columns: &mut Columns, later: &Columns) -> Result<()> {
        RetainedRows::merge(columns, later);
        Ok(())
    }
}

impl Model for Growing<'_> {
    fn fit(&self, columns: &Self::Statistics, sample: Sample) -> Result<Fitted> {
        let (model, basis) = (self.model, &self.model.bases[0]);
        let rows = self.retained.rows(columns);
        let prior = model.assumptions.prior()?;
        let average = with_rows(&rows, |rows| Average::growing(basis.clone(), rows, &prior))?;
        let candidates =
            Candidates::learned(model, summarize(basis, &rows)?, average, "noise_ratio");
        answer(model, candidates, sample, None)
    }

    fn answers_per_group(&self) -> usize {
        self.model.answers_per_group()
    }

    fn commensurate(&self, y: &str) -> Vec<String> {
        self.model.commensurate(y)
    }
}
