//! The coverage experiment: several ways to get a predictive interval, tried on many data sets.

use std::sync::Arc;

use conjugate_blr::ndarray::{Array1, ArrayView2};
use conjugate_blr::{
    Average, Basis, EvidenceSurface, Interval, Normal, Prior, Summary, Univariate,
};
use conjugate_world::{Error, Result};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rayon::prelude::*;

use super::averages::{PlugIn, WithoutParameters};
use super::coverage_sets::{self, Design, Points, Set, SimulationSource};
use super::curve::{Curve, as_column};
use super::linear::Linear;
use super::posterior::CurvePosterior;
use crate::memo::Memo;
use crate::plan::Plan;
use crate::posterior::NewRow;
use crate::results::{Coverage, Hits, Method, MethodCoverage};

/// What one method makes of one data set.
type Predictor = Arc<dyn CurvePosterior>;

/// The assumed σ of the overconfident method, as a share of the true one.
const TOO_SMALL: f64 = 0.25;

/// The hierarchical prior takes hundreds of fits for each set, so past this many sets it is left out.
const MOST_HIERARCHICAL_SETS: usize = 1000;

pub struct CoverageExperiment {
    /// The study's own data.
    own: Summary,
    trials: Vec<Trial>,
    /// Sets whose curves were drawn from the prior. Empty if that is flat.
    prior_trials: Vec<Trial>,
    sigma: f64,
    alpha: Option<f64>,
    grid: Option<(Vec<f64>, Vec<f64>)>,
    level: f64,
    seed: Option<u64>,

    sweep: Memo<Vec<Stop>>,
}

struct Trial {
    summary: Summary,
    set: Set,
}

/// What one assumed σ gives.
pub struct Stop {
    pub sigma: f64,
    pub curve: Curve,
    pub coverage: MethodCoverage,
}

fn trials(basis: &Basis, sets: Vec<Set>) -> Result<Vec<Trial>> {
    sets.into_iter()
        .map(|set| {
            Ok(Trial {
                summary: Summary::from_data(basis.clone(), &set.train.x, &set.train.y)?,
                set,
            })
        })
        .collect()
}

impl CoverageExperiment {
    /// The truth is the study's `truth` and known σ, or else what was fitted.
    pub(super) fn new(plan: &Plan<'_>, fit: &SimulationSource<'_>) -> Result<Option<Self>> {
        let candidates = fit.candidates;
        let (Some(posterior), basis) = (candidates.posterior(), candidates.summary().basis())
        else {
            return Ok(None);
        };
        let sigma = posterior
            .known_sigma()
            .or(posterior.sigma().map(|sigma| sigma.median()))
            .unwrap_or(f64::NAN);
        let alpha = fit.ridge_penalty.map(|penalty| {
            candidates
                .alpha()
                .filter(|_| posterior.sigma().is_none())
                .unwrap_or(penalty / sigma.powi(2))
        });

        let (mut sets, mut prior_sets) = (Vec::new(), Vec::new());
        match (&plan.spec.teaching.sets, plan.spec.teaching.simulate) {
            (None, None) => return Ok(None),
            (Some(path), _) => sets = coverage_sets::read(plan, path)?,
            (None, Some(count)) => {
                let (design, noise, rng) = (
                    Design::new(plan, fit, count as usize)?,
                    Normal::new(0.0, sigma)?,
                    &mut StdRng::seed_from_u64(plan.spec.seed()),
                );
                let truth = |xs: &[f64]| match &plan.spec.teaching.truth {
                    Some(truth) => Ok(xs.iter().map(|&x| truth.at(x)).collect()),
                    None => Ok(posterior.predict(xs)?.mean().to_vec()),
                };
                for _ in 0..count {
                    sets.push(design.draw(truth, noise, rng)?);
                    if let Some(alpha) = alpha {
                        let prior = Normal::new(0.0, alpha.powf(-0.5))?;
                        let weights =
                            Array1::from_shape_simple_fn(basis.features(), || prior.sample(rng));
                        prior_sets.push(design.draw(
                            |xs| Ok(basis.evaluate(xs)?.dot(&weights).to_vec()),
                            noise,
                            rng,
                        )?);
                    }
                }
            }
        }
        Ok(Some(Self {
            own: candidates.summary().clone(),
            trials: trials(basis, sets)?,
            prior_trials: trials(basis, prior_sets)?,
            sigma,
            alpha,
            grid: plan
                .spec
                .teaching
                .alpha_grid
                .zip(plan.spec.teaching.sigma_grid)
                .map(|(alphas, sigmas)| {
                    (
                        alphas.logarithmically().collect(),
                        sigmas.evenly().collect(),
                    )
                }),
            level: plan.spec.level(),
            seed: plan.spec.teaching.simulate.map(|_| plan.spec.seed()),
            sweep: Memo::default(),
        }))
    }

    pub fn assumed_sigma(&self, method: Method) -> f64 {
        if method == Method::SmallNoise {
            TOO_SMALL * self.sigma
        } else {
            self.sigma
        }
    }

    /// A method's fit to the study's own data.
    pub fn curve(&self, method: Method) -> Result<Curve> {
        Ok(Curve::new(self.fit(method, &self.own)?, self.level))
    }

    pub(super) fn coverage(&self, asked: ArrayView2<'_, f64>) -> Result<Coverage> {
        let mut coverage = Coverage {
            sets: self.trials.len(),
            seed: self.seed,
            methods: Default::default(),
            median_sigma: f64::NAN,
        };
        for method in [
            Method::PlugIn,
            Method::TrueNoise,
            Method::SmallNoise,
            Method::Empirical,
        ] {
            let predictors = fit_each(&self.trials, |summary| self.fit(method, summary))?;
            let sd = self
                .curve(method)?
                .at(asked)?
                .iter()
                .filter_map(|prediction| prediction.sd)
                .collect();
            coverage.methods.insert(
                method,
                MethodCoverage {
                    sd,
                    ..self.measure(&self.trials, &predictors)?
                },
            );
            if method == Method::Empirical {
                coverage.median_sigma = median_sigma(&predictors);
            }
        }
        // It has no answer at degree 0, nor for a set that is fitted perfectly.
        if self.trials.len() <= MOST_HIERARCHICAL_SETS
            && let Ok(hierarchical) = self.hierarchical(asked)
        {
            coverage.methods.insert(Method::Hierarchical, hierarchical);
        }
        if !self.prior_trials.is_empty() {
            coverage.methods.insert(
                Method::PriorDraws,
                self.at_sigma(&self.prior_trials, self.sigma)?,
            );
        }
        Ok(coverage)
    }

    fn hierarchical(&self, asked: ArrayView2<'_, f64>) -> Result<MethodCoverage> {
        let predictors = fit_each(&self.trials, |summary| {
            self.fit(Method::Hierarchical, summary)
        })?;
        let own = self.curve(Method::Hierarchical)?.at(asked)?;
        let sd = own.iter().filter_map(|prediction| prediction.sd).collect();
        Ok(MethodCoverage {
            sd,
            ..self.measure(&self.trials, &predictors)?
        })
    }

    /// The Bayesian interval under assumed σ from a quarter of the true one to four times it.
    pub fn sweep(&self) -> Result<&Vec<Stop>> {
        let stop = |factor: f64| {
            let sigma = factor * self.sigma;
            Ok(Stop {
                sigma,
                curve: Curve::new(self.bayes(&self.own, sigma)?, self.level),
                coverage: self.at_sigma(&self.trials, sigma)?,
            })
        };
        let factors = [
            TOO_SMALL, 0.375, 0.5, 0.625, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0, 4.0,
        ];
        self.sweep.get(|| factors.into_iter().map(stop).collect())
    }

    fn fit(&self, method: Method, summary: &Summary) -> Result<Predictor> {
        let prior = match (method, &self.grid) {
            (Method::PlugIn, _) => return Ok(Arc::new(WithoutParameters(PlugIn(summary.clone())))),
            (Method::Hierarchical, _) => {
                return Ok(Arc::new(Linear::from(Average::hierarchical(
                    summary, None,
                )?)));
            }
            (Method::Empirical, None) => Prior::empirical(),
            (Method::Empirical, Some((alphas, sigmas))) => {
                let best = EvidenceSurface::new(summary)?.maximum_on_grid(alphas, sigmas)?;
                Prior::normal(best.alpha, best.sigma)?
            }
            _ => return self.bayes(summary, self.assumed_sigma(method)),
        };
        Ok(Arc::new(Linear::from(summary.posterior(&prior)?)))
    }

    fn bayes(&self, summary: &Summary, sigma: f64) -> Result<Predictor> {
        let prior = self.alpha.map_or_else(
            || Prior::reference().with_sigma(sigma),
            |alpha| Prior::normal(alpha, sigma),
        )?;
        Ok(Arc::new(Linear::from(summary.posterior(&prior)?)))
    }

    fn at_sigma(&self, trials: &[Trial], sigma: f64) -> Result<MethodCoverage> {
        self.measure(
            trials,
            &trials
                .iter()
                .map(|trial| self.bayes(&trial.summary, sigma))
                .collect::<Result<Vec<_>>>()?,
        )
    }

    /// Intervals for new points, and the values that they should hold.
    fn score(&self, predictor: &Predictor, points: &Points) -> Result<(Vec<Interval>, Vec<f64>)> {
        conjugate_world::stop::check()?;
        let inputs = as_column(&points.x);
        if let Some(predictions) = predictor.in_bulk(inputs)? {
            return Ok((predictions.intervals(self.level)?, points.y.clone()));
        }
        // A mixture's cdf at the value is ten times quicker to find than its interval.
        let rank = |row: usize| {
            Ok(predictor.predictives(NewRow::at(&points.x[row..=row]))?[0].cdf(points.y[row]))
        };
        let central = Interval::new((1.0 - self.level) / 2.0, (1.0 + self.level) / 2.0);
        let ranks = (0..points.y.len())
            .into_par_iter()
            .map(rank)
            .collect::<Result<_>>()?;
        Ok((vec![central; points.y.len()], ranks))
    }

    fn measure(&self, trials: &[Trial], predictors: &[Predictor]) -> Result<MethodCoverage> {
        let hits = |region: fn(&Set) -> &Points| -> Result<Hits> {
            let sets = trials
                .iter()
                .zip(predictors)
                .map(|(trial, predictor)| self.score(predictor, region(&trial.set)));
            let found = conjugate_blr::Coverage::measure(
                sets.collect::<Result<Vec<_>>>()?,
                Ok::<_, Error>,
            )?;
            Ok(Hits {
                hits: found.hits,
                points: found.points,
                coverage: found.rate,
                error: found.standard_error,
            })
        };
        let has_gap = trials.iter().any(|trial| !trial.set.gap.x.is_empty());
        Ok(MethodCoverage {
            covered: hits(|set| &set.covered)?,
            gap: has_gap.then(|| hits(|set| &set.gap)).transpose()?,
            sd: Vec::new(),
        })
    }
}

fn fit_each(
    trials: &[Trial],
    fit: impl Fn(&Summary) -> Result<Predictor> + Sync,
) -> Result<Vec<Predictor>> {
    trials
        .par_iter()
        .map(|trial| conjugate_world::stop::check().and_then(|()| fit(&trial.summary)))
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}

fn median_sigma(predictors: &[Predictor]) -> f64 {
    let mut sigmas: Vec<_> = predictors
        .iter()
        .filter_map(|predictor| predictor.closed_form()?.known_sigma())
        .collect();
    sigmas.sort_by(f64::total_cmp);
    if sigmas.is_empty() {
        f64::NAN
    } else {
        f64::midpoint(sigmas[(sigmas.len() - 1) / 2], sigmas[sigmas.len() / 2])
    }
}
