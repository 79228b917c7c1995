//! The numbers given which independent priors are normal, and the fit at any values of them.

use std::f64::consts::TAU;

use conjugate_distributions::{Hyperprior, Interval, InverseGamma, Opening, Univariate};

use super::prior::IndependentPrior;
use crate::error::{Error, Result, check_index};
use crate::frame::Frame;
use crate::noise::{Noise, ln_likelihood};
use crate::posterior::Posterior;
use crate::summary::Summary;
use crate::triangle::{Triangle, dot, norm};

/// One of the numbers that are integrated over.
#[derive(Clone, Debug)]
pub(crate) struct Latent {
    pub prior: Hyperprior,
    pub opening: Opening,
    /// Its value if the rows have their way, and its value if the priors have theirs.
    pub starts: [f64; 2],
    /// The weight that it is, if it is one.
    pub weight: Option<usize>,
}

/// One weight's prior, as a normal one.
#[derive(Clone, Debug)]
struct Belief {
    /// The weight as a row of [Φ | y] in the summary's frame, were it observed to be zero.
    row: Vec<f64>,
    form: Form,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Normal {
        mean: f64,
        sd: f64,
    },
    /// Its variance over the scale's square is the latent number at this position.
    Student {
        centre: f64,
        scale: f64,
        latent: usize,
    },
    /// The weight is the latent number at this position, to within a negligible sd.
    Pinned {
        sd: f64,
        latent: usize,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Latents {
    /// σ comes first, unless it is known.
    pub all: Vec<Latent>,
    pub known_sigma: Option<f64>,
    /// σ where it is known, and otherwise a guess at it.
    pub typical_sigma: f64,
    /// The features whose weights are flat.
    pub flat: Vec<usize>,
    beliefs: Vec<Belief>,
    /// ln of how much a volume of the user's weights shrinks in the summary's frame.
    ln_jacobian: f64,
}

/// How widely each fit spreads the weights that are pinned in it, so that neighbouring fits overlap.
pub(crate) struct Blur {
    /// The factor of that spread's covariance.
    pub root: Triangle,
}

impl Latents {
    pub fn new(summary: &Summary, prior: &IndependentPrior) -> Result<Self> {
        summary.check_one_output()?;
        let (basis, features) = (&summary.basis, summary.basis.features());
        prior
            .weights
            .keys()
            .try_for_each(|&index| check_index("weight", index, features))?;
        let user = Frame::of_user(basis, 1);
        let row = |index: usize| {
            let mut row = Vec::from_iter((0..=features).map(|j| f64::from(j == index)));
            user.carry(&summary.frame, basis, &mut row);
            row
        };
        let of_prior = prior
            .sigma_prior
            .as_ref()
            .and_then(|own| Some(own.distribution()?.median()));
        let of_rows = Some(summary.residual().norm)
            .filter(|&norm| norm > summary.perfect_residual())
            .map(|norm| norm / summary.weight().sqrt());
        let mut latents = Self {
            all: Vec::new(),
            known_sigma: prior.known_sigma,
            typical_sigma: prior.known_sigma.or(of_rows).or(of_prior).unwrap_or(1.0),
            flat: (0..features)
                .filter(|index| !prior.weights.contains_key(index))
                .collect(),
            beliefs: Vec::new(),
            ln_jacobian: (0..features)
                .map(|index| row(index)[index].abs().ln())
                .sum(),
        };

        // Two rough fits show where the posterior may lie: one under loose priors, and one under firm ones.
        let mut bulks = Vec::new();
        for own in prior.weights.values().filter_map(Hyperprior::distribution) {
            bulks.push((own.median(), own.interval(0.5)?.width()));
        }
        let stacked = |widening: f64| {
            let mut factor = summary.data.factor.clone();
            for (&index, &(centre, width)) in prior.weights.keys().zip(&bulks) {
                observe(
                    &mut factor,
                    &row(index),
                    centre,
                    latents.typical_sigma / (widening * width),
                );
            }
            factor
        };
        summary.with_factor(stacked(1.0)).check_full_rank()?;
        let estimates = summary
            .frame
            .user_weights(basis, stacked(1e4).regress(features, features));
        if prior.known_sigma.is_none() {
            if prior.sigma_prior.is_none() && of_rows.is_none() {
                return Err(Error::new(
                    crate::ErrorKind::Improper,
                    "the rows leave no residual from which to learn sigma; give it a prior, or add rows",
                ));
            }
            let firm = stacked(1e-4)[(features, features)] / summary.weight().max(1.0).sqrt();
            let own = prior
                .sigma_prior
                .clone()
                .map_or_else(|| Hyperprior::log_uniform(Interval::POSITIVE), Ok)?;
            latents.add(
                own,
                [latents.typical_sigma, firm.max(latents.typical_sigma)],
                None,
            )?;
        }

        let own_units = summary.factor_in(&user);
        for ((&index, own), (centre, width)) in prior.weights.iter().zip(bulks) {
            let form = if let Some(normal) = own.as_normal() {
                Form::Normal {
                    mean: centre,
                    sd: normal.sd().unwrap_or(width),
                }
            } else if let Some(student) = own.as_student() {
                let (half, scale) = (0.5 * student.dof(), student.scale());
                let stretch =
                    1.0 + ((estimates[index] - centre) / scale).powi(2) / (1.0 + student.dof());
                let latent = latents.add(
                    Hyperprior::new(InverseGamma::new(half, half)?)?,
                    [stretch, 1.0],
                    None,
                )?;
                Form::Student {
                    centre,
                    scale,
                    latent,
                }
            } else {
                let error = width.min(latents.typical_sigma / own_units.column_norm(index, 0));
                let Interval { lower, upper } = own.support();
                let inside = estimates[index].clamp(lower + 0.1 * error, upper - 0.1 * error);
                let latent = latents.add(own.clone(), [inside, centre], Some(index))?;
                Form::Pinned {
                    sd: 1e-5 * error,
                    latent,
                }
            };
            latents.beliefs.push(Belief {
                row: row(index),
                form,
            });
        }
        Ok(latents)
    }

    fn add(&mut self, prior: Hyperprior, starts: [f64; 2], weight: Option<usize>) -> Result<usize> {
        let (opening, support) = (Opening::of(prior.support())?, prior.support());
        let inside = |start: f64| match opening.open(start) {
            place if place.is_finite() => start,
            _ if support.upper.is_finite() => {
                opening.close(if start <= support.lower { -2.0 } else { 2.0 })
            }
            _ => support.lower + 0.1 * support.lower.abs().max(1e-3),
        };
        self.all.push(Latent {
            starts: starts.map(inside),
            prior,
            opening,
            weight,
        });
        Ok(self.all.len() - 1)
    }

    pub fn is_proper(&self) -> bool {
        self.flat.is_empty() && self.all.iter().all(|latent| latent.prior.is_proper())
    }

    pub fn sigma(&self, values: &[f64]) -> f64 {
        self.known_sigma.unwrap_or_else(|| values[0])
    }

    /// The values at these places on the whole line, and the log prior density of the places.
    pub fn at(&self, places: &[f64]) -> (Vec<f64>, f64) {
        let mut ln_prior = 0.0;
        let value = |(latent, &place): (&Latent, &f64)| {
            let value = latent.opening.close(place);
            ln_prior += latent.prior.ln_density(value) + latent.opening.ln_slope(place);
            value
        };
        (self.all.iter().zip(places).map(value).collect(), ln_prior)
    }

    /// The positions of the latent numbers that are weights, with those weights.
    pub fn pinned(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.all
            .iter()
            .enumerate()
            .filter_map(|(latent, own)| Some((latent, own.weight?)))
    }

    /// The factor of the rows and of those priors that are `included`, and the sum of their sds' logarithms.
    fn stacked(
        &self,
        summary: &Summary,
        values: &[f64],
        included: fn(Form) -> bool,
    ) -> (Triangle, f64) {
        let (mut factor, mut ln_sds) = (summary.data.factor.clone(), 0.0);
        for belief in self.beliefs.iter().filter(|belief| included(belief.form)) {
            let (mean, sd) = match belief.form {
                Form::Normal { mean, sd } => (mean, sd),
                Form::Student {
                    centre,
                    scale,
                    latent,
                } => (centre, scale * values[latent].sqrt()),
                Form::Pinned { sd, latent } => (values[latent], sd),
            };
            observe(&mut factor, &belief.row, mean, self.sigma(values) / sd);
            ln_sds += sd.ln();
        }
        (factor, ln_sds)
    }

    /// ln p(y) at these values, with a density of one for each flat weight.
    pub fn ln_evidence(&self, summary: &Summary, values: &[f64]) -> Result<f64> {
        let (features, sigma) = (summary.basis.features(), self.sigma(values));
        let (factor, ln_sds) = self.stacked(summary, values, |_| true);
        let ln_volume = features as f64 * sigma.ln()
            + 0.5 * self.flat.len() as f64 * TAU.ln()
            + self.ln_jacobian
            - factor.ln_determinant(0..features);
        let fit = ln_likelihood(summary.weight(), factor[(features, features)], sigma)
            - summary.data.ln_sigmas;
        Some(fit + ln_volume - ln_sds)
            .filter(|own| own.is_finite())
            .ok_or_else(|| Error::overflow("the evidence"))
    }

    /// The posterior of the weights at these values.
    pub fn posterior(
        &self,
        summary: &Summary,
        values: &[f64],
        blur: Option<&Blur>,
    ) -> Result<Posterior> {
        let (features, sigma) = (summary.basis.features(), self.sigma(values));
        let (mut factor, _) = self.stacked(summary, values, |_| true);
        if let Some(Blur { root }) = blur {
            let centre = factor.regress(features, features);
            factor = self
                .stacked(summary, values, |form| !matches!(form, Form::Pinned { .. }))
                .0;
            let pinned = self
                .beliefs
                .iter()
                .filter(|belief| matches!(belief.form, Form::Pinned { .. }));
            let mut rows = vec![vec![0.0; features + 1]; root.size()];
            for feature in 0..features {
                let mut column =
                    Vec::from_iter(pinned.clone().map(|belief| sigma * belief.row[feature]));
                root.solve_transposed(&mut column);
                rows.iter_mut()
                    .zip(column)
                    .for_each(|(row, entry)| row[feature] = entry);
            }
            rows.iter_mut().for_each(|row| factor.insert(row));
            // The blur widens the fit, and must not move it.
            for i in 0..features {
                factor[(i, features)] = dot(&factor.row(i)[..features], &centre);
            }
        }
        factor[(features, features)] = 0.0;
        Posterior::new(summary, summary.frame.clone(), factor, Noise::Sigma(sigma))
    }

    /// For weighted `points` of values: a blur of a fifth of the pinned weights' spread, and a function that
    /// draws a point in by as much as the blur adds.
    pub fn blur_of(
        &self,
        points: &[(f64, Vec<f64>)],
    ) -> (Option<Blur>, impl Fn(&[f64]) -> Vec<f64> + Sync + use<>) {
        const SHARE: f64 = 0.2;
        let mean = |latent: usize| {
            points
                .iter()
                .map(|(weight, values)| weight * values[latent])
                .sum::<f64>()
        };
        let means = Vec::from_iter(self.pinned().map(|(latent, _)| (latent, mean(latent))));
        let mut root = Triangle::zeros(means.len());
        for (weight, values) in points {
            let offsets = means
                .iter()
                .map(|&(latent, mean)| SHARE * weight.sqrt() * (values[latent] - mean));
            root.insert(&mut Vec::from_iter(offsets));
        }
        let blur = (!means.is_empty()).then_some(Blur { root });
        let drawn_in = move |values: &[f64]| {
            let mut values = values.to_vec();
            for &(latent, mean) in &means {
                values[latent] = mean + (1.0 - SHARE * SHARE).sqrt() * (values[latent] - mean);
            }
            values
        };
        (blur, drawn_in)
    }
}

/// Takes in an observation that a weight is `value`, which counts as `root_weight`² rows.
fn observe(factor: &mut Triangle, row: &[f64], value: f64, root_weight: f64) {
    let mut row = row.to_vec();
    *row.last_mut().expect("a row ends with its y") += value;
    row.iter_mut().for_each(|entry| *entry *= root_weight);
    if norm(row.iter().copied()) > 0.0 {
        factor.insert(&mut row);
    }
}
