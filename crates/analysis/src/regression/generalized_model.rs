//! A logistic, Poisson or heavy-tailed regression as a model. It has no sufficient statistic, so it keeps
//! its rows. A summary is made beside them, for the formula's levels and the inputs' ranges.

use conjugate_glm::{ErrorKind, Family};
use conjugate_table::{Kind, Refusal};
use conjugate_world::{Error, Result};

use super::answers::answer;
use super::candidates::Candidates;
use super::coded::{Coded, Statistics, renumber};
use super::design::Design;
use super::generalized::{Generalized, features, observed};
use super::independent::Independent;
use crate::fit::Fitted;
use crate::job::Job;
use crate::model::{Model, Summarize};
use crate::outcome::Outcome;
use crate::posterior::Distribution;
use crate::retained::{Columns, RetainedRows};
use crate::rows::{Role, Rows, Sample};

pub fn run(job: Job<'_>, coded: Coded<'_>, family: Family) -> Result<Outcome> {
    let advice = "give equal rows once, with their number as the `weight`".to_owned();
    let y_kind = match family.link() {
        None => Kind::Number,
        Some(_) if job.setup.has_outcomes() => Kind::Outcome,
        Some(_) => Kind::Count,
    };
    let retained = RetainedRows::new(&job.setup, "this model", advice);
    job.run(&Kept {
        coded,
        retained,
        family,
        y_kind,
    })
}

struct Kept<'a> {
    coded: Coded<'a>,
    retained: RetainedRows,
    family: Family,
    y_kind: Kind,
}

impl Summarize for Kept<'_> {
    type Statistics = (Statistics, Columns);

    fn y_kind(&self) -> Kind {
        self.y_kind
    }

    fn prepare(&self, rows: &mut Rows) -> std::result::Result<(), Refusal> {
        self.coded.prepare(rows)
    }

    fn empty(&self) -> Result<Self::Statistics> {
        Ok((self.coded.empty()?, self.retained.empty()))
    }

    fn add(
        &self,
        (summary, columns): &mut Self::Statistics,
        rows: &Rows,
    ) -> std::result::Result<(), Refusal> {
        // A bad row is found now, while its line is known.
        let checked = observed(&vec![1.0; rows.len()], 1, rows).check(self.family);
        checked.map_err(|error| Refusal {
            row: error.row(),
            columns: rows.positions(&[Role::Y, Role::Trials, Role::Exposure, Role::Weight]),
            cause: error.message().to_owned(),
        })?;
        self.coded.add(summary, rows)?;
        self.retained.add(columns, rows)
    }

    fn merge(
        &self,
        (summary, columns): &mut Self::Statistics,
        later: &Self::Statistics,
    ) -> Result<()> {
        RetainedRows::merge(columns, &later.1);
        self.coded.merge(summary, &later.0)
    }
}

impl Model for Kept<'_> {
    fn fit(&self, (statistics, columns): &Self::Statistics, mut sample: Sample) -> Result<Fitted> {
        let mut rows = Rows {
            categories: sample.rows.categories.clone(),
            ..self.retained.rows(columns)
        };
        let (model, summary) = self.coded.plain(statistics, &mut sample)?;
        if let Some(coding) = &model.coding {
            renumber(&mut rows, &model.inputs, coding.levels());
        }
        let (basis, most) = (summary.basis().clone(), conjugate_glm::Rows::MAX_COLUMNS);
        if basis.features() > most {
            return Err(Error::data(format!(
                "there are {} features, and the limit for this model is {most}",
                basis.features()
            )));
        }
        let (plan, other) = (model.plan, self.family.dispersion_name().map(str::to_owned));
        let mut independent = Independent::new(plan, &basis, other)?;
        if rows.len() < basis.features() && !independent.is_stated() {
            let weights = basis.features();
            return Err(Error::data(format!(
                "{weights} weights need at least {weights} rows; give more rows or fewer terms"
            )));
        }
        let features = features(&basis, &Design::Whole.after(model.coding.as_ref()), &rows)?;
        let (method, data) = (
            independent.generalized(self.family),
            observed(&features, basis.features(), &rows),
        );
        let posterior = match plan.has_no_data() {
            true => method.before_data(basis.features()),
            false => method.fit(data),
        };
        let posterior = posterior.map_err(|error| {
            self.coded
                .explained(named(&error, &basis.feature_names()), statistics)
        })?;
        let usual = || {
            let usual = conjugate_glm::Regression::new(self.family).fit(data).ok()?;
            let bounded = (0..usual.columns()).take_while(|_| !usual.is_separated());
            bounded
                .map(|column| Some(Box::new(usual.weight(column).ok()?) as Distribution))
                .collect()
        };
        let test = |column, value| {
            method
                .ln_bayes_factor(data, column, value)
                .map_err(|error| error.to_string())
        };
        independent.complete(plan, &test, &usual)?;
        drop(features);
        let posterior = Generalized::new(posterior, basis, &rows)?;
        drop(rows);
        answer(
            &model,
            Candidates {
                independent,
                ..Candidates::generalized(&model, summary, posterior)
            },
            sample,
            None,
        )
    }

    fn answers_per_group(&self) -> usize {
        self.coded.answers_per_group()
    }

    fn commensurate(&self, y: &str) -> Vec<String> {
        match self.family.link() {
            Some(_) => vec![y.to_owned()],
            None => self.coded.commensurate(y),
        }
    }
}

/// The library's error, with the features' `names` in place of their positions.
fn named(error: &conjugate_glm::Error, names: &[String]) -> Error {
    let names = Vec::from_iter(error.columns().iter().map(|&column| names[column].as_str()));
    Error::data(match (error.kind(), &names[..]) {
        (ErrorKind::Collinear, [only]) => {
            format!("no row informs the weight of {only}; leave it out")
        }
        (ErrorKind::Collinear, [first, others @ ..]) => {
            format!(
                "{first} is a combination of {}, so their weights cannot be told apart; leave one out",
                others.join(", ")
            )
        }
        _ => error.message().to_owned(),
    })
}
