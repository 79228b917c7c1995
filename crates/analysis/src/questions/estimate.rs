//! Each parameter's distribution, and its estimate in a few numbers.

use std::sync::Arc;

use conjugate_distributions::Univariate;
use conjugate_world::Result;
use rayon::prelude::*;

use crate::posterior::Posterior;
use crate::results::{Estimate, Limits};

/// What is to be said of each parameter.
#[derive(Clone)]
pub struct Asked {
    pub names: Vec<String>,
    pub limits: Vec<Option<Limits>>,
    pub level: f64,
}

pub fn parameters(
    posterior: &dyn Posterior,
    asked: &Asked,
) -> Result<Vec<(Arc<dyn Univariate>, Estimate)>> {
    let one = |(index, name): (usize, &String)| {
        conjugate_world::stop::check()?;
        let marginal: Arc<dyn Univariate> = posterior.marginal(index)?.into();
        let estimate = Estimate::bounded(
            posterior.bound(),
            name,
            &*marginal,
            asked.level,
            asked.limits[index],
        )?;
        Ok((marginal, estimate))
    };
    // They are collected first, so that of several errors the first is reported on every run.
    let each: Vec<_> = asked.names.par_iter().enumerate().map(one).collect();
    each.into_iter().collect()
}
