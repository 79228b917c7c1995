//! Weibull and Gamma data whose shape is learned too.

use std::sync::Arc;

use conjugate_distributions::{
    self as distributions, AnyPair, Belief as _, Gamma, GammaGamma, GammaWeibull, Lifetime,
    RateStats, SufficientStats, Univariate, UnknownShape,
};
use conjugate_table::Refusal;
use conjugate_world::Result;
use serde::{Deserialize, Serialize};

use super::answers::{self, Facts};
use super::any_model::{AnyModel, LnDensity, not_conjugate, summarize};
use super::datum::{Next, weighted};
use super::entry::Entry;
use super::fit::Form;
use super::model::refusal;
use super::request::Request;
use crate::fit::Fitted;
use crate::job::{Job, Model};
use crate::keeper::{Columns, Keeper};
use crate::outcome::Outcome;
use crate::pass::Summarize;
use crate::plan::Plan;
use crate::results::Belief;
use crate::rows::{Rows, Sample};

type Found<T> = std::result::Result<T, distributions::Error>;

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

    fn pair(self, shape: f64) -> Found<AnyPair> {
        Ok(match self {
            Self::Weibull => GammaWeibull::new(shape)?.into(),
            Self::Gamma => GammaGamma::new(shape)?.into(),
        })
    }

    /// A Weibull's rate changes with the unit of time through its shape, and its scale does not.
    fn beside_shape(self) -> &'static str {
        match self {
            Self::Weibull => "scale",
            Self::Gamma => "rate",
        }
    }
}

pub fn run(job: Job<'_>, request: &Request, kind: Kind, entry: Entry) -> Result<Outcome> {
    let plan = job.plan;
    plan.refuse(
        &["equals", "steps", "grid"],
        "this needs the shape, as --known shape=VALUE",
    )?;
    let (before, name) = super::prior::model(plan, GammaGamma::new(SUMMED_AT)?, &[])?;
    let prior = match before
        .prior()
        .filter(|_| name.is_none())
        .map(|prior| prior.components())
    {
        None => None,
        Some(&[only]) => Some(only),
        Some(_) => {
            return Err(plan.blame("prior", "a mixture needs the shape, as --known shape=VALUE"));
        }
    };
    let keeper = match kind {
        Kind::Weibull => Some(Keeper::new(
            &job,
            "a Weibull of unknown shape",
            "give larger tables --known shape=VALUE",
        )?),
        Kind::Gamma => None,
    };
    job.run(&Learning {
        plan,
        request,
        kind,
        prior,
        keeper,
        entry,
    })
}

struct Learning<'a> {
    plan: &'a Plan<'a>,
    request: &'a Request,
    kind: Kind,
    prior: Option<Gamma>,
    keeper: Option<Keeper>,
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
            kept: self.keeper.as_ref().map(Keeper::empty).unwrap_or_default(),
        })
    }

    fn add(&self, statistics: &mut Statistics, rows: &Rows) -> std::result::Result<(), Refusal> {
        let added = sums(self.kind, rows).and_then(|block| statistics.sums.merge(&block));
        added.map_err(|error| refusal(&error, rows))?;
        self.keeper
            .iter()
            .try_for_each(|keeper| keeper.add(&mut statistics.kept, rows))
    }

    fn merge(&self, statistics: &mut Statistics, later: &Statistics) -> Result<()> {
        Keeper::merge(&mut statistics.kept, &later.kept);
        Ok(statistics.sums.merge(&later.sums)?)
    }
}

/// For a Weibull they only count the failures, and find a bad row while its line is known.
fn sums(kind: Kind, rows: &Rows) -> Found<RateStats> {
    match kind {
        Kind::Weibull => summarize(&GammaWeibull::new(0.5)?, rows),
        Kind::Gamma => summarize(&GammaGamma::new(SUMMED_AT)?, rows),
    }
}

impl Model for Learning<'_> {
    fn fit(&self, statistics: &Statistics, sample: Sample) -> Result<Fitted> {
        let rows = self
            .keeper
            .as_ref()
            .map(|keeper| keeper.rows(&statistics.kept));
        let model = Shaped::new(
            self.kind,
            self.prior,
            statistics.sums,
            Arc::new(rows.unwrap_or_default()),
        )?;
        let facts = Facts {
            form: Form::Shaped,
            names: ["shape", self.kind.beside_shape()]
                .map(str::to_owned)
                .to_vec(),
            has_categories: false,
            prior_name: self.prior.is_none().then_some("log-flat"),
            next: Next::Observations,
            entry: self.entry,
            // The checks then make no allowance for a learned shape, which makes them cautious.
            pair: self.kind.pair(model.posterior.shape().median())?,
        };
        answers::answer(self.plan, self.request, Arc::new(model), facts, sample)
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
    fn new(kind: Kind, prior: Option<Gamma>, sums: RateStats, rows: Arc<Rows>) -> Found<Self> {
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

    /// ln rate at these parameters, and ln of how fast it moves with the second.
    fn ln_rate(&self, parameters: &[f64]) -> (f64, f64) {
        let (shape, ln_second) = (parameters[0], parameters[1].ln());
        match self.kind {
            Kind::Weibull => (-shape * ln_second, shape.ln() - ln_second),
            Kind::Gamma => (ln_second, -ln_second),
        }
    }
}

impl AnyModel for Shaped {
    fn prior(&self) -> Belief {
        match self.prior {
            Some(rate) => Belief::new("gamma", rate.hyperparameters()),
            None => Belief {
                family: "improper".to_owned(),
                ..Belief::default()
            },
        }
    }

    fn marginal(&self, index: usize) -> Found<Box<dyn Univariate>> {
        Ok(Box::new(match (index, self.kind) {
            (0, _) => self.posterior.shape().clone(),
            (_, Kind::Weibull) => self.posterior.life(-(-1f64).exp_m1())?,
            (_, Kind::Gamma) => self.posterior.rate()?,
        }))
    }

    fn predictives(&self, next: f64) -> Found<Vec<Box<dyn Univariate>>> {
        Ok(vec![Box::new(self.posterior.predictive(next)?)])
    }

    fn data_weight(&self) -> Found<f64> {
        let count = match self.kind {
            Kind::Weibull => self.sums.events(),
            Kind::Gamma => self.sums.weight() * self.posterior.shape().median(),
        };
        Ok(count / (count + self.prior.map_or(0.0, |rate| rate.shape())))
    }

    fn on(&self, rows: &Rows) -> Found<Box<dyn AnyModel>> {
        Ok(Box::new(Self::new(
            self.kind,
            self.prior,
            sums(self.kind, rows)?,
            Arc::new(rows.clone()),
        )?))
    }

    fn under(&self, keys: Option<&[(String, f64)]>) -> Found<Box<dyn AnyModel>> {
        match keys {
            None => Ok(Box::new(Self::new(
                self.kind,
                None,
                self.sums,
                Arc::clone(&self.rows),
            )?)),
            Some(_) => Err(not_conjugate()),
        }
    }

    fn life(&self, failed: Option<f64>) -> Option<Arc<dyn Univariate>> {
        let life = failed.map_or_else(
            || self.posterior.mean_life(),
            |failed| self.posterior.life(failed),
        );
        Some(Arc::new(life.ok()?))
    }

    fn ln_prior(&self, parameters: &[f64]) -> f64 {
        let (ln_rate, ln_speed) = self.ln_rate(parameters);
        let of_second = match self.prior {
            Some(rate) => rate.shape() * ln_rate - rate.rate() * ln_rate.exp() + ln_speed,
            None => -parameters[1].ln(),
        };
        of_second - parameters[0].ln()
    }

    fn ln_posterior(&self) -> Found<LnDensity<'_>> {
        Ok(Box::new(|parameters| {
            let (ln_rate, ln_speed) = self.ln_rate(parameters);
            self.posterior.ln_joint_density(parameters[0], ln_rate) + ln_speed
        }))
    }

    fn ln_likelihood_by_rows(&self, rows: &Rows) -> Found<LnDensity<'_>> {
        let units = Vec::from_iter(
            weighted::<Lifetime>(rows).filter(|(unit, weight)| *weight > 0.0 && unit.time > 0.0),
        );
        Ok(Box::new(move |parameters| {
            let (shape, second) = (parameters[0], parameters[1]);
            let gamma = Gamma::new(shape, second);
            let ln_density = |unit: &Lifetime| match self.kind {
                Kind::Gamma => gamma
                    .as_ref()
                    .map_or(f64::NAN, |gamma| gamma.ln_density(unit.time)),
                Kind::Weibull => {
                    let ln_age = shape * (unit.time / second).ln();
                    let ln_hazard = if unit.censored {
                        0.0
                    } else {
                        ln_age + (shape / unit.time).ln()
                    };
                    ln_hazard - ln_age.exp()
                }
            };
            units
                .iter()
                .map(|(unit, weight)| weight * ln_density(unit))
                .sum()
        }))
    }
}
