//! Weibull and Gamma data whose shape is learned too.

use std::sync::Arc;

use conjugate_distributions::{
    self as distributions, AnyPair, Belief as _, Gamma, GammaGamma, GammaWeibull, Interval,
    Lifetime, RateStats, SufficientStats, Univariate, UnknownShape,
};
use conjugate_grid::Axis;
use conjugate_spec::Field;
use conjugate_table::Refusal;
use conjugate_world::{Error, Result};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::answers::{self, Facts};
use super::conjugate::summarize;
use super::datum::{Next, weighted};
use super::entry::Entry;
use super::fit::Form;
use super::integrated::{Data, Observed, Priors};
use super::model::refusal;
use super::posterior::{Densities, FAILED_BY_SCALE, FamilyPosterior, LnDensity, NOT_CONJUGATE};
use crate::fit::Fitted;
use crate::grid::axis_for;
use crate::job::Job;
use crate::model::{Model, Summarize};
use crate::outcome::Outcome;
use crate::plan::Plan;
use crate::posterior::{Answer, NewRow, Posterior, unsupported};
use crate::results::Belief;
use crate::retained::{Columns, RetainedRows};
use crate::rows::{Rows, Sample};

/// Gamma data are summed up under this shape. Any but 1 keeps their logarithms.
const SUMMED_AT: f64 = 2.0;

#[derive(Clone, Copy)]
pub enum Kind {
    Weibull,
    Gamma,
}

impl Kind {
    pub fn of(pair: &AnyPair) -> Option<Self> {
        match pair {
            AnyPair::GammaWeibull(_) => Some(Self::Weibull),
            AnyPair::GammaGamma(_) => Some(Self::Gamma),
            _ => None,
        }
    }

    fn pair(self, shape: f64) -> Answer<AnyPair> {
        Ok(match self {
            Self::Weibull => GammaWeibull::new(shape)?.into(),
            Self::Gamma => GammaGamma::new(shape)?.into(),
        })
    }

    fn names(self) -> Vec<String> {
        ["shape", self.beside_shape()].map(str::to_owned).into()
    }

    fn data(self, sums: RateStats, rows: Arc<Rows>) -> Answer<Data> {
        let usual = Shaped::new(self, None, sums, Arc::clone(&rows)).ok();
        let observed = match self {
            Self::Weibull => Observed::Weibull(rows),
            Self::Gamma => Observed::Gamma(GammaGamma::new(SUMMED_AT)?, sums),
        };
        Ok((
            observed,
            usual.map(|usual| Arc::new(usual) as Arc<dyn FamilyPosterior>),
        ))
    }

    /// A Weibull's rate changes with the unit of time through its shape, and its scale does not.
    fn beside_shape(self) -> &'static str {
        match self {
            Self::Weibull => "scale",
            Self::Gamma => "rate",
        }
    }
}

pub fn run(job: Job<'_>, kind: Kind, entry: Entry) -> Result<Outcome> {
    let plan = job.plan;
    let known_shape = known_shape(plan);
    let (pair, names) = (GammaGamma::new(SUMMED_AT)?, kind.names());
    let read = move |rows: &Rows| kind.data(sums(kind, rows)?, Arc::new(rows.clone()));
    let independent = (!plan.statements().is_empty())
        .then(|| Priors::new(plan, &names, &[Interval::POSITIVE; 2], Arc::new(read)));
    let independent = independent.transpose()?;
    let prior = match independent {
        Some(_) => None,
        None => rate_prior(plan, pair)?,
    };
    let retained = match kind {
        Kind::Weibull => Some(RetainedRows::new(
            &job.setup,
            "a Weibull of unknown shape",
            format!("give larger tables {known_shape}"),
        )),
        Kind::Gamma => None,
    };
    job.run(&Learning {
        plan,
        kind,
        prior,
        independent,
        retained,
        entry,
    })
}

/// The conjugate prior on the rate that the plan's keys give, if they give one.
fn rate_prior(plan: &Plan<'_>, pair: GammaGamma) -> Result<Option<Gamma>> {
    let (before, name) = super::prior::model(plan, pair, &[])?;
    match before
        .prior()
        .filter(|_| name.is_none())
        .map(|prior| prior.components())
    {
        None => Ok(None),
        Some(&[only]) => Ok(Some(only)),
        Some(_) => Err(plan.blame(
            Field::Prior,
            format!("a mixture needs the shape, as {}", known_shape(plan)),
        )),
    }
}

/// How the spec's author would give the shape.
fn known_shape(plan: &Plan<'_>) -> String {
    format!("{} shape=VALUE", plan.name(Field::Known))
}

struct Learning<'a> {
    plan: &'a Plan<'a>,
    kind: Kind,
    prior: Option<Gamma>,
    independent: Option<Priors>,
    retained: Option<RetainedRows>,
    entry: Entry,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Statistics {
    sums: RateStats,
    #[serde(skip)]
    kept: Columns,
}

impl Summarize for Learning<'_> {
    type Statistics = Statistics;

    fn y_kind(&self) -> conjugate_table::Kind {
        conjugate_table::Kind::Number
    }

    fn empty(&self) -> Result<Statistics> {
        Ok(Statistics {
            sums: RateStats::default(),
            kept: self
                .retained
                .as_ref()
                .map(RetainedRows::empty)
                .unwrap_or_default(),
        })
    }

    fn add(&self, statistics: &mut Statistics, rows: &Rows) -> std::result::Result<(), Refusal> {
        let added = sums(self.kind, rows).and_then(|block| statistics.sums.merge(&block));
        added.map_err(|error| refusal(&error, rows))?;
        self.retained
            .iter()
            .try_for_each(|retained| retained.add(&mut statistics.kept, rows))
    }

    fn merge(&self, statistics: &mut Statistics, later: &Statistics) -> Result<()> {
        RetainedRows::merge(&mut statistics.kept, &later.kept);
        Ok(statistics.sums.merge(&later.sums)?)
    }
}

/// For a Weibull they only count the failures, and find a bad row while its line is known.
fn sums(kind: Kind, rows: &Rows) -> Answer<RateStats> {
    match kind {
        Kind::Weibull => summarize(&GammaWeibull::new(0.5)?, rows),
        Kind::Gamma => summarize(&GammaGamma::new(SUMMED_AT)?, rows),
    }
}

impl Model for Learning<'_> {
    fn fit(&self, statistics: &Statistics, sample: Sample) -> Result<Fitted> {
        let rows = self
            .retained
            .as_ref()
            .map(|retained| retained.rows(&statistics.kept));
        let rows = Arc::new(rows.unwrap_or_default());
        let model = match &self.independent {
            Some(priors) => priors.posterior(self.kind.data(statistics.sums, rows)?),
            None => Shaped::new(self.kind, self.prior, statistics.sums, rows)
                .map(|own| Arc::new(own) as _),
        };
        let model = model.map_err(|error| match error.kind() {
            distributions::ErrorKind::Improper if self.independent.is_none() => {
                Error::data(format!("{error}, as {}", known_shape(self.plan)))
            }
            _ => error.into(),
        })?;
        let facts = Facts {
            form: Form::Shaped,
            names: self.kind.names(),
            has_categories: false,
            prior_name: (self.prior.is_none() && self.independent.is_none()).then_some("log-flat"),
            next: Next::Observations,
            entry: self.entry,
            // The checks then make no allowance for a learned shape, which makes them cautious.
            pair: self.kind.pair(model.marginal(0)?.median())?,
        };
        answers::answer(self.plan, model, facts, sample)
    }

    fn commensurate(&self, y: &str) -> Vec<String> {
        let of_data = matches!(self.kind, Kind::Weibull).then_some(y);
        [self.kind.beside_shape()]
            .into_iter()
            .chain(of_data)
            .map(str::to_owned)
            .collect()
    }
}

struct Shaped {
    kind: Kind,
    prior: Option<Gamma>,
    sums: RateStats,
    rows: Arc<Rows>,
    posterior: UnknownShape,
}

impl Shaped {
    fn new(kind: Kind, prior: Option<Gamma>, sums: RateStats, rows: Arc<Rows>) -> Answer<Self> {
        let posterior = match kind {
            Kind::Weibull => UnknownShape::weibull(prior, weighted::<Lifetime>(&rows))?,
            Kind::Gamma => UnknownShape::gamma(prior, &GammaGamma::new(SUMMED_AT)?, &sums)?,
        };
        Ok(Self {
            kind,
            prior,
            sums,
            rows,
            posterior,
        })
    }

    /// ln rate at a point of the grid, and ln of how fast it moves with the point's score.
    ///
    /// The point is a shape and a score, which says where the rate lies among those that suit that
    /// shape. Beside the shape itself, a scale or a rate fills a funnel that no grid resolves: a
    /// shape near zero spreads it over more powers of ten than floats have.
    fn ln_rate(&self, point: &[f64]) -> (f64, f64) {
        let (shape, score) = (point[0], point[1]);
        // The grid reports a NaN as a check that could not be made.
        let Ok((count, ln_exposure)) = self.posterior.rate_given(shape) else {
            return (f64::NAN, f64::NAN);
        };
        // The logarithm of a Gamma variate is nearly normal but for its lower tail, which is
        // exponential with the mean 1/count.
        let (width, odds) = ((1.0 + count).sqrt().recip(), (-score).exp());
        let ln_variate = count.ln_1p() + width * score - odds.ln_1p() / count;
        let speed = width + odds / (1.0 + odds) / count;
        (ln_variate - ln_exposure, speed.ln())
    }
}

impl Posterior for Shaped {
    fn marginal(&self, index: usize) -> Answer<Box<dyn Univariate>> {
        Ok(Box::new(match (index, self.kind) {
            (0, _) => self.posterior.shape().clone(),
            (_, Kind::Weibull) => self.posterior.life(FAILED_BY_SCALE)?,
            (_, Kind::Gamma) => self.posterior.rate()?,
        }))
    }

    fn predictives(&self, row: NewRow<'_>) -> Answer<Vec<Box<dyn Univariate>>> {
        Ok(vec![Box::new(self.posterior.predictive(row.size)?)])
    }

    fn draws(&self, count: usize, rng: &mut dyn Rng) -> Answer<Vec<Vec<f64>>> {
        let mut draw = || {
            let (shape, ln_rate) = self.posterior.sample(rng)?;
            let ln_other = match self.kind {
                Kind::Weibull => -ln_rate / shape,
                Kind::Gamma => ln_rate,
            };
            Ok(vec![shape, ln_other.exp()])
        };
        (0..count).map(|_| draw()).collect()
    }
}

impl Densities for Shaped {
    fn grid_axes(&self) -> Option<Vec<Axis>> {
        // Each tail of the score is at least as light as an exponential one.
        let score = Axis::sinh(-40.0, 40.0, 0.0, 2.0).ok()?;
        Some(vec![axis_for(self.posterior.shape())?, score])
    }

    fn ln_prior(&self, point: &[f64]) -> f64 {
        let (ln_shape, (ln_rate, ln_speed)) = (point[0].ln(), self.ln_rate(point));
        let of_ln_rate = match (self.prior, self.kind) {
            (Some(rate), _) => rate.shape() * ln_rate - rate.rate() * ln_rate.exp(),
            // It is flat in ln scale, which is −ln rate over a Weibull's shape.
            (None, Kind::Weibull) => -ln_shape,
            (None, Kind::Gamma) => 0.0,
        };
        of_ln_rate - ln_shape + ln_speed
    }

    fn ln_posterior(&self) -> Answer<LnDensity<'_>> {
        Ok(Box::new(|point| {
            let (ln_rate, ln_speed) = self.ln_rate(point);
            self.posterior.ln_joint_density(point[0], ln_rate) + ln_speed
        }))
    }

    fn ln_likelihood_by_rows(&self, rows: &Rows) -> Answer<LnDensity<'_>> {
        let units = weighted::<Lifetime>(rows)
            .filter(|(unit, weight)| *weight > 0.0 && unit.time > 0.0)
            .map(|(unit, weight)| (unit.time.ln(), unit.censored, weight));
        let units = Vec::from_iter(units);
        Ok(Box::new(move |point| {
            let (shape, ln_shape, (ln_rate, _)) = (point[0], point[0].ln(), self.ln_rate(point));
            // The density of ln time for Gamma data is highest at their mean, with this logarithm.
            let ln_peak = Gamma::new(shape, shape).map_or(f64::NAN, |gamma| gamma.ln_density(1.0));
            let ln_density = |ln_time: f64, is_censored: bool| match self.kind {
                Kind::Gamma => {
                    let from_mean = ln_time + ln_rate - ln_shape;
                    ln_peak - shape * (from_mean.exp_m1() - from_mean) - ln_time
                }
                Kind::Weibull => {
                    let ln_age = ln_rate + shape * ln_time;
                    let ln_hazard = match is_censored {
                        true => 0.0,
                        false => ln_age + ln_shape - ln_time,
                    };
                    ln_hazard - ln_age.exp()
                }
            };
            units
                .iter()
                .map(|&(ln_time, is_censored, weight)| weight * ln_density(ln_time, is_censored))
                .sum()
        }))
    }
}

impl FamilyPosterior for Shaped {
    fn at(&self, _: &AnyPair, values: &[f64]) -> Answer<(AnyPair, Vec<f64>)> {
        let (shape, other) = (values[0], values[1]);
        let rate = match self.kind {
            Kind::Weibull => other.powf(-shape),
            Kind::Gamma => other,
        };
        Ok((self.kind.pair(shape)?, vec![rate]))
    }

    fn densities(&self) -> Option<&dyn Densities> {
        Some(self)
    }

    fn prior(&self) -> Belief {
        match self.prior {
            Some(rate) => Belief::new("gamma", rate.hyperparameters()),
            None => Belief {
                family: "improper".to_owned(),
                ..Belief::default()
            },
        }
    }

    fn data_weight(&self) -> Answer<Option<f64>> {
        let count = match self.kind {
            Kind::Weibull => self.sums.events(),
            Kind::Gamma => self.sums.weight() * self.posterior.shape().median(),
        };
        Ok(Some(
            count / (count + self.prior.map_or(0.0, |rate| rate.shape())),
        ))
    }

    fn on(&self, rows: &Rows) -> Answer<Box<dyn FamilyPosterior>> {
        Ok(Box::new(Self::new(
            self.kind,
            self.prior,
            sums(self.kind, rows)?,
            Arc::new(rows.clone()),
        )?))
    }

    fn under(&self, keys: Option<&[(String, f64)]>) -> Answer<Box<dyn FamilyPosterior>> {
        match keys {
            None => Ok(Box::new(Self::new(
                self.kind,
                None,
                self.sums,
                Arc::clone(&self.rows),
            )?)),
            Some(_) => Err(unsupported(NOT_CONJUGATE)),
        }
    }

    fn life(&self, failed: Option<f64>) -> Option<Arc<dyn Univariate>> {
        let life = failed.map_or_else(
            || self.posterior.mean_life(),
            |failed| self.posterior.life(failed),
        );
        Some(Arc::new(life.ok()?))
    }
}
