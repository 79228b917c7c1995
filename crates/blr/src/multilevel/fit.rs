//! Integrating the spreads and correlations out: one by quadrature, and more on weighted points.

use std::sync::{Arc, OnceLock};

use conjugate_distributions::{
    self as distributions, Hyperprior, Interval, Mixed, QuantileSpline, Tail, Univariate,
    WeightedPoints,
};
use rayon::prelude::*;

use super::covariance::{Hyperparameters, Root};
use super::design::Design;
use super::posterior::{Given, MixedPosterior};
use super::prior::MixedPrior;
use super::propriety::tail_indices;
use super::search::{Found, Search, irregular};
use super::spreads::{Spreads, WORST_ERROR, stated_error};
use super::summary::MixedSummary;
use crate::average::Average;
use crate::average::learned::Learned;
use crate::average::mixed::MixedMarginal;
use crate::error::{Error, ErrorKind, Result, positive};
use crate::independent::latent::Blur;
use crate::marginal::Marginal;
use crate::posterior::Posterior;
use crate::prior::Prior;
use crate::prior::update::Scored;

/// The error of the splines that the sds are read from, in posterior sds.
const SPLINE_ERROR: f64 = 1e-3;

/// The rows and the prior, as a function of the roots.
struct Model<'a> {
    summary: &'a MixedSummary,
    design: &'a Design,
    space: &'a Hyperparameters,
    prior: &'a Prior,
}

/// The fit at one value of the roots.
#[derive(Clone)]
struct Part {
    posterior: Posterior,
    given: Given,
    /// The latent numbers of independent priors.
    values: Vec<f64>,
}

/// Each with its weight.
type Parts = Vec<(f64, Part)>;

struct Integral {
    parts: Parts,
    spreads: Spreads,
    /// The coordinates that the spreads' points are in.
    space: Hyperparameters,
    learned: Learned,
}

/// Gives the error in the weighted mean of values at the parts.
type MeanError<'a> = dyn Fn(&[f64]) -> Result<f64> + 'a;

impl MixedSummary {
    /// The posterior under `prior`. The same rows give the same bytes on any number of threads.
    ///
    /// # Errors
    /// As for [`Summary::posterior`](crate::Summary::posterior). If the posterior would be
    /// [improper](ErrorKind::Improper), or the design is [too large](ErrorKind::TooLarge); those errors
    /// say what to change. If it is [too irregular](ErrorKind::Irregular). If the prior names a term or column that does not exist.
    pub fn posterior(&self, prior: &MixedPrior) -> Result<MixedPosterior> {
        self.posterior_within(prior, 0.05)
    }

    /// The same, aiming at an [error](MixedPosterior::error) of `tolerance` posterior sds and not 0.05.
    ///
    /// A looser aim is quicker when there are several sds. With one, it makes no difference.
    ///
    /// # Errors
    /// As for [`posterior`](Self::posterior), or unless `tolerance` is positive and finite.
    pub fn posterior_within(&self, prior: &MixedPrior, tolerance: f64) -> Result<MixedPosterior> {
        positive("the tolerance", tolerance)?;
        if self.cell_count() == 0 {
            return Err(self.pooled.too_few_rows(1));
        }
        // Whatever is wrong with the fixed part shows without the groups.
        let ungrouped = prior
            .independent
            .is_none()
            .then(|| self.pooled.scored(&prior.fixed))
            .transpose()?;
        if ungrouped
            .as_ref()
            .is_some_and(|own| own.score.is_infinite())
        {
            let cause = "the fit is perfect, so there is no variation to divide among the groups";
            return Err(Error::new(ErrorKind::InvalidData, cause));
        }
        let (design, space) = (Design::new(self)?, Hyperparameters::new(self, prior)?);
        let tail_indices = tail_indices(self, &design, &space, &prior.fixed)?;
        let model = Model {
            summary: self,
            design: &design,
            space: &space,
            prior: &prior.fixed,
        };
        let integral = match space.dimension() {
            1 => model.by_quadrature(tail_indices[0] <= 2.0)?,
            _ => model.on_points(tolerance)?,
        };

        let brink = model.brink(&integral.parts, &tail_indices)?;
        let (mut fits, mut givens) = (Vec::new(), Vec::new());
        for (weight, part) in integral.parts {
            fits.push((weight, part.posterior));
            givens.push(part.given);
        }
        givens.extend(brink.iter().flatten().map(|part| part.given.clone()));
        let has_mean = tail_indices.iter().all(|&index| index > 1.0);
        let brink = brink.map(|parts| (parts.map(|part| part.posterior), has_mean));
        let has_proper_fixed = ungrouped.is_some_and(|own| own.posterior.ln_evidence().is_some())
            || space.latents.as_ref().is_some_and(|own| own.is_proper());
        let is_proper = has_proper_fixed && space.priors().all(Hyperprior::is_proper);
        let Learned {
            ln_integral, error, ..
        } = integral.learned;
        let mut fixed = Average::of_parts(fits, brink, is_proper.then_some(ln_integral))?;
        if space.latents.is_some() {
            fixed = fixed.with_learned(integral.learned);
        }
        let cumulative = fixed.parts().scan(0.0, |sum, (weight, _)| {
            *sum += weight;
            Some(*sum)
        });
        Ok(MixedPosterior {
            cumulative: cumulative.collect(),
            fixed,
            summary: Arc::new(self.clone()),
            design: Arc::new(design),
            space: integral.space,
            givens,
            spreads: integral.spreads,
            tail_indices,
            error: error.max(SPLINE_ERROR),
            effects: OnceLock::new(),
        })
    }

    /// The log Bayes factor for the weight at `index` being `value`, against its
    /// [independent prior](MixedPrior::with_independent). Everything else has the same prior under both.
    ///
    /// # Errors
    /// If that weight has no such prior, and otherwise as for [`posterior`](Self::posterior).
    pub fn ln_bayes_factor(&self, prior: &MixedPrior, index: usize, value: f64) -> Result<f64> {
        let free = self.posterior(prior)?.fixed;
        let pinned = prior.independent.clone().unwrap_or_default().pinned(
            index,
            value,
            &free.weight(index)?,
        )?;
        Ok(self
            .posterior(&prior.clone().with_independent(pinned))?
            .fixed
            .ln_integral()
            - free.ln_integral())
    }
}

impl Model<'_> {
    /// The fit at these roots and latent numbers, and its log evidence up to a constant.
    fn at(&self, roots: Vec<Root>, values: &[f64], blur: Option<&Blur>) -> Result<(Part, f64)> {
        let found = self.design.decompose(&roots);
        let decorrelated = self.summary.pooled.with_factor(found.factor);
        let Scored {
            mut posterior,
            score,
        } = match &self.space.latents {
            Some(latents) => Scored {
                posterior: latents.posterior(&decorrelated, values, blur)?,
                score: latents.ln_evidence(&decorrelated, values)?,
            },
            None => decorrelated.scored(self.prior)?,
        };
        let score = score - found.ln_determinant;
        if !score.is_finite() {
            return Err(Error::overflow("the evidence"));
        }
        // What it holds is the evidence of the decorrelated rows, which is not that of the user's.
        posterior.evidence = None;
        let crossed_rows = found.crossed_rows;
        let given = Given {
            roots,
            crossed_rows,
        };
        Ok((
            Part {
                posterior,
                given,
                values: values.to_vec(),
            },
            score,
        ))
    }

    fn by_quadrature(&self, has_heavy_tail: bool) -> Result<Integral> {
        let at = |spread: f64| {
            self.at(vec![Root::diagonal(&[spread])], &[], None)
                .map_err(|error| {
                    distributions::Error::new(distributions::ErrorKind::Overflow, error.message())
                })
        };
        // With few groups, a new group's effect changes faster from node to node than the density.
        let new_effect = |spread: f64, _: &Part| distributions::Normal::new(0.0, spread);
        let mut mixed = Mixed::over(&self.space.terms[0].priors[0], at)?;
        if has_heavy_tail {
            mixed = mixed.refined_for(|spread| Ok(at(spread)?.0), new_effect)?;
        }
        let spread = mixed.hyperparameter().clone();
        let scaled = QuantileSpline::of_increasing(&spread, Interval::POSITIVE, &|spread| {
            Ok(spread * at(spread)?.0.posterior.noise.scale())
        })?;
        let parts = Vec::from_iter(mixed.iter().map(|(weight, _, part)| (weight, part.clone())));
        // Leaving out every other node shows an error far above that of all the nodes.
        let of_half = |values: &[f64]| {
            let terms = parts
                .iter()
                .zip(values)
                .zip([1.0, -1.0].into_iter().cycle());
            let gap: f64 = terms
                .map(|((part, value), sign)| sign * part.0 * value)
                .sum();
            Ok(gap.abs() + mixed.error())
        };
        let errors = [
            weight_error(&parts, &of_half)?,
            new_group_error(&parts, &of_half)?,
        ];
        Ok(Integral {
            learned: Learned::new(mixed.ln_integral(), errors[0].max(errors[1])),
            spreads: Spreads::One {
                spread: Box::new(spread),
                scaled,
            },
            space: self.space.clone(),
            parts,
        })
    }

    /// How many fits a round of points may take.
    fn affordable(&self) -> usize {
        const ARITHMETIC: f64 = 1e10;
        (ARITHMETIC / self.design.work) as usize
    }

    fn on_points(&self, tolerance: f64) -> Result<Integral> {
        let search = Search {
            evidence: &|roots, values| {
                let (part, score) = self.at(roots, values, None).ok()?;
                Some((score, part.posterior.noise.scale()))
            },
            most: 1 << self.affordable().clamp(2048, 65_536).ilog2(),
        };
        let (found, error) = search.run(self.space, tolerance)?;
        let Found { space, points, .. } = &found;
        // The parts are held to about 128 MiB.
        let room = ((1 << 24) / self.design.width.pow(2)).min(self.affordable());
        let (room, mut count) = (room.clamp(128, 2048), 256);
        let (parts, errors) = loop {
            let (parts, errors) = self.parts_at(space, &points.thinned(count.min(room)))?;
            // The weights are what most people read, so they are held five times closer.
            let excess = (5.0 * errors[0]).max(errors[1]) / tolerance;
            if excess <= 1.0 || count >= room {
                break (parts, errors);
            }
            count *= (excess.ceil() as usize).clamp(2, 8).next_power_of_two();
        };
        let error = error.max(errors[0].max(errors[1]));
        if error > WORST_ERROR.max(5.0 * tolerance) {
            return Err(irregular(space));
        }
        let learned = found.learned(error)?;
        let Found {
            space,
            points,
            scales,
        } = found;
        Ok(Integral {
            parts,
            learned,
            spreads: Spreads::Several { points, scales },
            space,
        })
    }

    /// The fit at each point, and the errors in the weights and in a new group's effects.
    fn parts_at(
        &self,
        space: &Hyperparameters,
        points: &WeightedPoints,
    ) -> Result<(Parts, [f64; 2])> {
        let values = Vec::from_iter(
            points
                .iter()
                .map(|(weight, point)| (weight, space.latent_values(point))),
        );
        let (blur, drawn_in) = space
            .latents
            .as_ref()
            .map(|own| own.blur_of(&values))
            .unzip();
        let fit = |(weight, point)| {
            let (roots, values, _) = space.read(point);
            let values = drawn_in
                .as_ref()
                .map_or(Vec::new(), |drawn_in| drawn_in(&values));
            Ok((
                weight,
                self.at(roots, &values, blur.as_ref().and_then(Option::as_ref))?
                    .0,
            ))
        };
        let fits: Vec<Result<_>> = Vec::from_iter(points.iter())
            .into_par_iter()
            .map(fit)
            .collect();
        let parts = fits.into_iter().collect::<Result<Vec<_>>>()?;
        let of_mean = |values: &[f64]| Ok(points.expectation(values)?.1);
        let errors = [
            weight_error(&parts, &of_mean)?,
            new_group_error(&parts, &of_mean)?,
        ];
        Ok((parts, errors))
    }

    /// Two fits ever further out along the spreads that have no variance, if any has none.
    fn brink(&self, parts: &[(f64, Part)], tail_indices: &[f64]) -> Result<Option<[Part; 2]>> {
        if tail_indices.iter().all(|&index| index > 2.0) {
            return Ok(None);
        }
        let mut ln_typical = vec![0.0; tail_indices.len()];
        for (weight, part) in parts {
            let sums = ln_typical.iter_mut().zip(part.given.spreads());
            sums.for_each(|(sum, spread)| *sum += weight * spread.ln());
        }
        let at = |t: f64| {
            let roots = self.space.diagonal(&|column, unit| {
                let typical = ln_typical[column].exp();
                if tail_indices[column] > 2.0 {
                    typical
                } else {
                    t * typical.max(unit)
                }
            });
            Ok::<_, Error>(self.at(roots, &parts[parts.len() / 2].1.values, None)?.0)
        };
        Ok(Some([at(1e2)?, at(1e3)?]))
    }
}

/// The largest error in a weight, among at most sixteen spread over the features.
fn weight_error(parts: &[(f64, Part)], of_mean: &MeanError<'_>) -> Result<f64> {
    let features = parts[0].1.posterior.basis.features();
    let mut worst: f64 = 0.0;
    for index in (0..features).step_by(features.div_ceil(16)) {
        worst = worst.max(quantile_error(parts, of_mean, &|part| {
            part.posterior.weight(index)
        })?);
    }
    Ok(worst)
}

/// The largest error in an effect of a new group, which depends on the spreads more than any other.
fn new_group_error(parts: &[(f64, Part)], of_mean: &MeanError<'_>) -> Result<f64> {
    let mut worst: f64 = 0.0;
    for column in 0..parts[0].1.given.spreads().count() {
        let effect = |Part {
                          posterior, given, ..
                      }: &Part| {
            let spread = given.spreads().nth(column).unwrap_or(0.0);
            Marginal::new(0.0, spread * posterior.noise.scale(), posterior.dof())
        };
        worst = worst.max(quantile_error(parts, of_mean, &effect)?);
    }
    Ok(worst)
}

/// The largest error near the ends of the 95% interval of a mixed marginal, in its sds.
fn quantile_error(
    parts: &[(f64, Part)],
    of_mean: &MeanError<'_>,
    marginal: &dyn Fn(&Part) -> Result<Marginal>,
) -> Result<f64> {
    // Normal parts are far quicker than Student-t ones, and no less sensitive to the spreads.
    let normal = |part: Marginal| Marginal::new(part.location(), part.scale(), None);
    let marginals = parts
        .iter()
        .map(|(weight, part)| Ok((*weight, normal(marginal(part)?)?)));
    let mixed = MixedMarginal::new(marginals.collect::<Result<Vec<_>>>()?)?;
    let ends = [Tail::Lower, Tail::Upper].map(|tail| mixed.tail_quantile_unchecked(tail, 0.025));
    let mut worst: f64 = 0.0;
    for end in ends {
        let below = Vec::from_iter(mixed.parts().components().iter().map(|part| part.cdf(end)));
        let density: f64 = mixed
            .parts()
            .iter()
            .map(|(w, part)| w * part.density(end))
            .sum();
        let doubt = of_mean(&below)?;
        let shift = doubt / density * 3.92 / (ends[1] - ends[0]);
        worst = worst.max(stated_error(shift, doubt));
    }
    Ok(worst)
}
