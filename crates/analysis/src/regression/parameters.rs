//! A regression's parameters, and its posterior as a whole.

use std::sync::Arc;

use conjugate_blr::{Basis, Posterior, Univariate};
use conjugate_world::Result;
use rayon::prelude::*;

use super::candidates::{Candidates, Weighed};
use crate::plan::Plan;
use crate::questions;
use crate::results::{Belief, Estimate, Hyperparameter, Student};

/// The weights in feature order, then σ if it is unknown, then any hyperparameter.
pub struct Parameters {
    pub marginals: Vec<Arc<dyn Univariate>>,
    pub estimates: Vec<Estimate>,
    /// The position of σ.
    pub noise: Option<usize>,
}

pub fn parameters(plan: &Plan<'_>, candidates: &Candidates) -> Result<Parameters> {
    let basis = candidates.summary().basis();
    let (mut marginals, mut students) = (Vec::<Arc<dyn Univariate>>::new(), Vec::new());
    let (sigma, learned): (Option<Arc<dyn Univariate>>, _) = match &candidates.weighed {
        Weighed::Conjugate(comparison) => {
            let posterior = &comparison.best().posterior;
            for weight in posterior.weights()? {
                marginals.push(Arc::new(weight));
                students.extend(weight.dof().map(|dof| Student {
                    scale: weight.scale(),
                    dof,
                }));
            }
            (posterior.sigma().map(|sigma| Arc::new(sigma) as _), None)
        }
        Weighed::Learned(average, name) => {
            for index in 0..basis.features() {
                marginals.push(Arc::new(average.weight(index)?));
            }
            let sigma = average.sigma().map(|sigma| match sigma.tabulated() {
                Ok(table) if table.error() < 1e-8 => Arc::new(table) as _,
                _ => Arc::new(sigma) as _,
            });
            (sigma, average.hyperparameter().map(|own| (*name, own)))
        }
    };
    let noise = sigma.as_ref().map(|_| marginals.len());
    let (others, distributions): (Vec<_>, Vec<_>) = sigma
        .map(|sigma| ("sigma", sigma))
        .into_iter()
        .chain(learned)
        .unzip();
    marginals.extend(distributions);
    let names = |basis: &Basis| {
        let mut names = basis.feature_names();
        if plan.analysis.model == "normal" {
            names[0] = "mean".to_owned();
        }
        names.extend(others.iter().map(|&name| name.to_owned()));
        names
    };

    // A limit may be about a weight that the most probable model turns out not to have.
    let all = names(candidates.whole.basis());
    let (limits, level) = (questions::limits(plan, &all)?, plan.level);
    let estimate = |(index, name): (usize, String)| {
        let limit = all
            .iter()
            .position(|own| *own == name)
            .and_then(|position| limits[position]);
        Ok(Estimate {
            student: students.get(index).copied(),
            ..Estimate::new(&name, &*marginals[index], level, limit)?
        })
    };
    let estimates: Vec<_> = names(basis)
        .into_par_iter()
        .enumerate()
        .map(estimate)
        .collect();
    Ok(Parameters {
        estimates: estimates.into_iter().collect::<Result<_>>()?,
        marginals,
        noise,
    })
}

/// The posterior, and the log evidence if there is one.
pub fn whole(candidates: &Candidates) -> (Belief, Option<f64>) {
    match &candidates.weighed {
        Weighed::Conjugate(comparison) => {
            let posterior = &comparison.best().posterior;
            (belief(posterior), posterior.ln_evidence())
        }
        Weighed::Learned(average, _) => {
            let mean = (
                "mean".to_owned(),
                Hyperparameter::Vector(average.mean().to_vec()),
            );
            let belief = Belief {
                family: "mixture".to_owned(),
                name: None,
                values: vec![mean],
            };
            (belief, average.ln_evidence())
        }
    }
}

fn belief(posterior: &Posterior) -> Belief {
    let matrix = Hyperparameter::Matrix(
        posterior
            .scale_matrix()
            .rows()
            .into_iter()
            .map(|row| row.to_vec())
            .collect(),
    );
    let (mut belief, key) = match posterior.noise_variance() {
        Some(variance) => (
            Belief::new(
                "normal-inverse-gamma",
                [("shape", variance.shape()), ("scale", variance.scale())],
            ),
            "scale_matrix",
        ),
        None => (
            Belief {
                family: "normal".to_owned(),
                ..Belief::default()
            },
            "covariance",
        ),
    };
    belief.values.splice(
        ..0,
        [
            (
                "mean".to_owned(),
                Hyperparameter::Vector(posterior.mean().to_vec()),
            ),
            (key.to_owned(), matrix),
        ],
    );
    belief
}
