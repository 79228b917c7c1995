//! A regression's parameters, and its posterior as a whole.

use std::sync::Arc;

use conjugate_blr::{Basis, Posterior, Univariate};
use conjugate_world::Result;

use super::candidates::Candidates;
use super::independent::weight_names;
use crate::plan::Plan;
use crate::questions::estimate::{self, Asked};
use crate::questions::limits::limits;
use crate::results::{Belief, Estimate, Hyperparameter, Student};

/// The weights in feature order, then σ if it is unknown, then any hyperparameters.
pub struct Parameters {
    pub marginals: Vec<Arc<dyn Univariate>>,
    pub estimates: Vec<Estimate>,
    /// The position of σ.
    pub noise: Option<usize>,
}

pub fn parameters(plan: &Plan<'_>, candidates: &Candidates) -> Result<Parameters> {
    let basis = candidates.summary().basis();
    let learns_sigma = candidates.settled().1.is_none() && candidates.best.link().is_none();
    let others = learns_sigma
        .then_some("sigma")
        .into_iter()
        .chain(candidates.hyperparameters.iter().map(String::as_str));
    let names = |basis: &Basis| {
        let mut names = weight_names(plan, basis);
        names.extend(others.clone().map(str::to_owned));
        names
    };

    // A limit may be about a weight that the most probable model turns out not to have.
    let (all, names) = (names(candidates.whole.basis()), names(basis));
    let on_all = limits(plan, &all, &[])?;
    let limit = |name: &String| on_all[all.iter().position(|own| own == name)?];
    let asked = Asked {
        limits: names.iter().map(limit).collect(),
        names,
        level: plan.spec.level(),
    };
    let (marginals, mut estimates): (Vec<_>, Vec<_>) =
        estimate::parameters(&*candidates.best, &asked)?
            .into_iter()
            .unzip();
    if let Some(posterior) = candidates.posterior() {
        for (estimate, weight) in estimates.iter_mut().zip(posterior.weights()?) {
            estimate.student = weight.dof().map(|dof| Student {
                scale: weight.scale(),
                dof,
            });
        }
    }
    Ok(Parameters {
        marginals,
        estimates,
        noise: learns_sigma.then_some(basis.features()),
    })
}

/// The posterior by its family and hyperparameters.
pub fn whole(candidates: &Candidates) -> Belief {
    if let Some(posterior) = candidates.posterior() {
        return belief(posterior);
    }
    let mean = candidates
        .best
        .parts()
        .map(|parts| Hyperparameter::Vector(parts.mean().to_vec()));
    Belief {
        family: if candidates.generalized.is_some() {
            "weighted-points"
        } else {
            "mixture"
        }
        .to_owned(),
        values: Vec::from_iter(mean.map(|mean| ("mean".to_owned(), mean))),
        ..Belief::default()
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
