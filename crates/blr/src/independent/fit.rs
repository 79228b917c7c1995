//! Integrating the latent numbers out: one or two by quadrature, and more on weighted points.

use std::sync::Arc;

use conjugate_distributions::{self as distributions, Mixture, Tabulated, Univariate};
use rayon::prelude::*;

use super::latent::{Blur, Latent, Latents};
use super::prior::IndependentPrior;
use crate::average::Average;
use crate::average::learned::Learned;
use crate::basis::check_size;
use crate::error::{Error, Result};
use crate::multilevel::covariance::Hyperparameters;
use crate::multilevel::search::{Search, irregular};
use crate::multilevel::spreads::WORST_ERROR;
use crate::posterior::Posterior;
use crate::summary::Summary;
use crate::triangle::Triangle;

/// Two nested integrals take some 50,000 fits, which is quick up to this many features.
const MOST_NESTED: usize = 12;

type Parts = Vec<(f64, Posterior)>;

impl Average {
    /// Fits under independent priors on the weights and on σ.
    ///
    /// Normal priors on the weights are conjugate given σ, so that fit is exact to the digits of one integral.
    /// One prior of another form makes a second integral, and several need weighted points. Read the weights with
    /// [`distribution_of`](Self::distribution_of), σ with [`learned_sigma`](Self::learned_sigma), and the
    /// [`error`](Self::error).
    ///
    /// # Errors
    /// If the prior names a weight that does not exist, or the features are past [`Self::MAX_FEATURES`]. If the
    /// rows do not determine the flat weights, or the posterior is improper or too irregular to integrate.
    pub fn independent(summary: &Summary, prior: &IndependentPrior) -> Result<Self> {
        check_size(
            "features under independent priors",
            summary.basis.features(),
            Self::MAX_FEATURES,
        )?;
        let latents = Arc::new(Latents::new(summary, prior)?);
        let model = Model {
            summary,
            latents: &latents,
        };
        let others = latents.all.len() - usize::from(latents.known_sigma.is_none());
        let (parts, learned) = match others {
            0 => model.over_sigma()?,
            1 if latents.all.len() == 1 || summary.basis.features() <= MOST_NESTED => {
                model.over_one_more()?
            }
            _ => model.on_points()?,
        };
        // Where σ has no variance, neither has whatever grows with it.
        let sigma = learned
            .sigma
            .as_ref()
            .filter(|sigma| sigma.variance().is_none());
        let brink = sigma.map(|sigma| {
            let at = |factor: f64| {
                let mut values = Vec::from_iter(latents.all.iter().map(|latent| latent.starts[0]));
                values[0] = factor * sigma.median();
                latents.posterior(summary, &values, None)
            };
            Ok::<_, Error>(([at(1e5)?, at(1e6)?], sigma.mean().is_some()))
        });
        let ln_evidence = latents.is_proper().then_some(learned.ln_integral);
        Ok(Self::of_parts(parts, brink.transpose()?, ln_evidence)?.with_learned(learned))
    }
}

impl Summary {
    /// The log Bayes factor for the weight at `index` being `value`, against its `prior`.
    ///
    /// Everything else has the same prior under both, which may be improper.
    ///
    /// # Errors
    /// If that weight's prior is flat, and otherwise as for [`Average::independent`].
    pub fn ln_bayes_factor(
        &self,
        prior: &IndependentPrior,
        index: usize,
        value: f64,
    ) -> Result<f64> {
        let free = Average::independent(self, prior)?;
        let pinned =
            Average::independent(self, &prior.pinned(index, value, &free.weight(index)?)?)?;
        Ok(pinned.ln_integral() - free.ln_integral())
    }
}

struct Model<'a> {
    summary: &'a Summary,
    latents: &'a Arc<Latents>,
}

impl Model<'_> {
    fn ln_evidence(&self, values: &[f64]) -> std::result::Result<f64, distributions::Error> {
        let found = self.latents.ln_evidence(self.summary, values);
        found.map_err(|error| {
            distributions::Error::new(distributions::ErrorKind::Overflow, error.message())
        })
    }

    /// σ's posterior where the `other` latent number, if there is one, has this value.
    fn sigma_given(
        &self,
        other: Option<f64>,
    ) -> std::result::Result<Tabulated, distributions::Error> {
        let Latent { prior, starts, .. } = &self.latents.all[0];
        // A second peak may lie anywhere between the two starts.
        let hints = [0.0, 0.25, 0.5, 0.75, 1.0]
            .map(|share| starts[0] * (starts[1] / starts[0]).powf(share));
        prior.posterior(&hints, &|sigma| {
            self.ln_evidence(&[sigma, other.unwrap_or_default()])
        })
    }

    fn over_sigma(&self) -> Result<(Parts, Learned)> {
        if self.latents.all.is_empty() {
            let parts = vec![(1.0, self.latents.posterior(self.summary, &[], None)?)];
            return Ok((parts, Learned::new(self.ln_evidence(&[])?, 0.0)));
        }
        let table = self.sigma_given(None)?;
        let part = |(weight, sigma)| {
            Ok((
                weight,
                self.latents.posterior(self.summary, &[sigma], None)?,
            ))
        };
        // A prior that disagrees with the rows moves the weights far from one node to the next.
        let parts = table
            .nodes(1e-12, 3.0)
            .into_iter()
            .map(part)
            .collect::<Result<_>>()?;
        let mut learned = Learned::new(table.ln_integral(), table.error());
        learned.sigma = Some(Arc::new(table));
        Ok((parts, learned))
    }

    fn over_one_more(&self) -> Result<(Parts, Learned)> {
        /// The share of an sd by which the blur of a pinned weight's cells can move an interval's end.
        const BLUR_ERROR: f64 = 0.005;
        let (latents, learns_sigma) = (self.latents, self.latents.known_sigma.is_none());
        let Latent {
            prior,
            starts,
            weight: pinned,
            ..
        } = &latents.all[usize::from(learns_sigma)];
        let table = prior.posterior(starts, &|value| match learns_sigma {
            true => Ok(self.sigma_given(Some(value))?.ln_integral()),
            false => self.ln_evidence(&[value]),
        })?;

        let (mut parts, mut sigmas) = (Vec::new(), Vec::new());
        let fineness = if pinned.is_some() { 6.0 } else { 2.0 };
        for cell in table.cells(if learns_sigma {
            fineness
        } else {
            4.0 * fineness
        }) {
            let blur = pinned.map(|_| Blur {
                root: Triangle::from_fn(1, |_, _| cell.blur),
            });
            if !learns_sigma {
                parts.push((
                    cell.weight,
                    latents.posterior(self.summary, &[cell.value], blur.as_ref())?,
                ));
                continue;
            }
            let sigma = self.sigma_given(Some(cell.value))?;
            for (share, node) in sigma.nodes((1e-7 / cell.weight).min(1e-3), 1.0) {
                let part = latents.posterior(self.summary, &[node, cell.value], blur.as_ref())?;
                parts.push((cell.weight * share, part));
            }
            sigmas.push((cell.weight, sigma));
        }
        let mut learned = Learned::new(
            table.ln_integral(),
            if pinned.is_some() { BLUR_ERROR } else { 1e-4 },
        );
        if learns_sigma {
            let sigmas = Mixture::new(sigmas)?;
            let hints = Vec::from_iter(
                sigmas
                    .components()
                    .iter()
                    .step_by(8)
                    .map(Univariate::median),
            );
            let sigma = Tabulated::within(1e-8, sigmas.support(), &hints, |sigma| {
                Ok(sigmas.ln_density(sigma))
            })?;
            learned.sigma = Some(Arc::new(sigma));
        }
        learned
            .pinned
            .extend(pinned.map(|index| (index, Arc::new(table) as Arc<dyn Univariate>)));
        Ok((parts, learned))
    }

    fn on_points(&self) -> Result<(Parts, Learned)> {
        let (summary, latents) = (self.summary, self.latents);
        let work = summary.basis.features().pow(3);
        let search = Search {
            evidence: &|_, values| {
                Some((
                    latents.ln_evidence(summary, values).ok()?,
                    latents.sigma(values),
                ))
            },
            most: 1 << (4_000_000_000 / work as u64).clamp(2048, 65_536).ilog2(),
        };
        let (found, error) = search.run(&Hyperparameters::of_latents(latents), 0.03)?;
        if error > WORST_ERROR {
            return Err(irregular(&found.space));
        }
        let thinned = found
            .points
            .thinned(((1 << 24) / summary.basis.features().pow(2)).clamp(128, 2048));
        let points = Vec::from_iter(
            thinned
                .iter()
                .map(|(weight, point)| (weight, found.space.latent_values(point))),
        );
        let (blur, drawn_in) = latents.blur_of(&points);
        let part = |(weight, values): &(f64, Vec<f64>)| {
            Ok((
                *weight,
                latents.posterior(summary, &drawn_in(values), blur.as_ref())?,
            ))
        };
        let parts: Vec<Result<_>> = points.par_iter().map(part).collect();
        Ok((
            parts.into_iter().collect::<Result<_>>()?,
            found.learned(error)?,
        ))
    }
}
