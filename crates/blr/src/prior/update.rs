//! From a prior and a summary to the posterior.
//!
//! Every prior on the weights is a few pseudo-observations [P | P·mean], with PᵀP/σ² its precision.
//! Stacking them on the data's factor gives [U | U·m], and the length q of what is left over. Then
//! the weights are N(m, σ²(UᵀU)⁻¹), and the evidence is |P|/|U| times the density of q.

use super::layout::Placed;
use super::precision::Root;
use super::{Prior, Weights};
use crate::error::{Error, Result};
use crate::evidence::surface::{EvidenceSurface, Stop};
use crate::frame::Frame;
use crate::noise::{Noise, ln_likelihood};
use crate::posterior::{Evidence, Posterior};
use crate::summary::Summary;
use crate::triangle::{Triangle, dot, norm};

/// How far a prior's rows may outweigh the data's in the summary's frame. Against 200-digit
/// arithmetic on calendar years, the two frames' errors cross here, at about 1e-9.
const WEAK: f64 = 1e7;

/// A posterior, and its log evidence up to a constant that an improper prior leaves open. The
/// score is infinite where σ can shrink to nothing.
pub(crate) struct Scored {
    pub posterior: Posterior,
    pub score: f64,
}

impl Posterior {
    /// The posterior after further rows. Its evidence is theirs alone, given the earlier ones.
    ///
    /// # Errors
    /// If the bases differ, or a result overflows.
    pub fn update(&self, summary: &Summary) -> Result<Self> {
        summary.posterior(&Prior::from(self.clone()))
    }
}

impl Summary {
    /// The posterior of the weights and the noise under `prior`, in O(D³) time.
    ///
    /// With no rows and a proper prior it is the prior itself, ready to predict from.
    ///
    /// # Errors
    /// If the prior does not fit the basis, or the summary has several outputs. If a flat prior meets
    /// [collinear](crate::ErrorKind::Collinear) features or
    /// [too few rows](crate::ErrorKind::TooFewRows). If a result overflows.
    pub fn posterior(&self, prior: &Prior) -> Result<Posterior> {
        Ok(self.scored(prior)?.posterior)
    }

    pub(crate) fn scored(&self, prior: &Prior) -> Result<Scored> {
        self.check_one_output()?;
        let (features, own) = (self.basis.features(), &self.data.factor);
        match &prior.weights {
            Weights::Flat => {
                self.check_flat(features, prior)?;
                let rows = Triangle::zeros(features + 1);
                self.update(
                    self.frame.clone(),
                    own.clone(),
                    &rows,
                    features,
                    prior.noise,
                )
            }
            Weights::G(g) => {
                let flat = self.basis.first();
                self.check_flat(flat, prior)?;
                let shrink = 1.0 / (g.sqrt() * prior.width);
                let covered = |i, j| {
                    if i >= flat && j < features {
                        shrink * own[(i, j)]
                    } else {
                        0.0
                    }
                };
                let rows = Triangle::from_fn(features + 1, covered);
                self.update(self.frame.clone(), own.clone(), &rows, flat, prior.noise)
            }
            Weights::Normal(_, root) => {
                self.update_normal(prior.layout.place(self)?, root, prior.width, prior.noise)
            }
            Weights::Empirical { alpha } => {
                let placed = prior.layout.place(self)?;
                let surface = EvidenceSurface::placed(self, &placed)?;
                let optimum = surface.search(*alpha, prior.known_sigma())?;
                let (root, noise) = (
                    Root::Scalar(optimum.alpha.sqrt()),
                    Noise::Sigma(optimum.sigma),
                );
                let mut scored = self.update_normal(placed, &root, prior.width, Some(noise))?;
                scored.posterior.optimum = Some(optimum);
                scored.posterior.perfect_fit = optimum.stop == Stop::PerfectFit;
                if scored.posterior.perfect_fit && surface.has_spare_rows() {
                    (scored.score, scored.posterior.evidence) = (f64::INFINITY, None);
                }
                Ok(scored)
            }
            Weights::Earlier(earlier) => {
                self.basis.check_same(&earlier.basis)?;
                let rows =
                    Triangle::from_fn(features + 1, |i, j| earlier.factor[(i, j)] / prior.width);
                let data = self.factor_in(&earlier.frame);
                let mut scored = self.update(earlier.frame.clone(), data, &rows, 0, prior.noise)?;
                scored.posterior.continue_from(earlier, self.weight());
                Ok(scored)
            }
        }
    }

    pub(crate) fn update_normal(
        &self,
        placed: Placed<'_>,
        root: &Root,
        width: f64,
        noise: Option<Noise>,
    ) -> Result<Scored> {
        // A precision is absolute when σ is known, and in units of 1/σ² when it is not.
        let sigma = if let Some(Noise::Sigma(sigma)) = noise {
            sigma
        } else {
            1.0
        };
        let rows = placed.rows(root, sigma / width)?;
        let user = Frame::of_user(&self.basis, 1);
        // Raw powers suit a firm prior, whose rows are then plain. Under a weak one, the raw weights
        // grow until they cancel in every prediction, and the summary's own frame is the better.
        if self.basis.degree() > 1 && self.frame.inputs != user.inputs {
            let (mut moved, own) = (rows.clone(), &self.data.factor);
            user.carry_factor(&self.frame, &self.basis, &mut moved);
            let is_weak = |j| moved.column_norm(j, 0) <= WEAK * own.column_norm(j, 0);
            if (0..own.size()).all(is_weak) {
                return self.update(self.frame.clone(), own.clone(), &moved, placed.flat, noise);
            }
        }
        self.update(user, placed.data, &rows, placed.flat, noise)
    }

    /// Refuses rows that cannot make up for `flat` weights with no prior.
    fn check_flat(&self, flat: usize, prior: &Prior) -> Result<()> {
        if prior.noise.is_none() && self.weight() <= flat as f64 {
            return Err(self.too_few_rows(self.basis.features().max(flat + 1)));
        }
        self.check_full_rank()
    }

    fn update(
        &self,
        frame: Frame,
        mut factor: Triangle,
        prior: &Triangle,
        flat: usize,
        noise: Option<Noise>,
    ) -> Result<Scored> {
        let features = self.basis.features();
        let count = self.weight() - flat as f64;
        if matches!(noise, Some(Noise::Variance(variance)) if 2.0 * variance.shape() + count <= 0.0)
        {
            return Err(self.too_few_rows(flat));
        }
        factor.stack(prior);
        let mut leftover = std::mem::take(&mut factor[(features, features)]);
        let perfect_fit = noise.is_none() && leftover <= self.perfect_residual();
        if perfect_fit {
            leftover = leftover.max(self.shortest_residual());
        }
        let (updated, ln_density) = Noise::update(noise, count, leftover)?;
        let ln_shrinkage =
            prior.ln_determinant(flat..features) - factor.ln_determinant(0..features);
        let score = ln_density + ln_shrinkage - self.data.ln_sigmas;

        let mut posterior = Posterior::new(self, frame, factor, updated)?;
        if !score.is_finite() {
            return Err(Error::overflow("the evidence"));
        }
        if flat == 0 && noise.is_some() {
            let pull = |i| dot(&prior.row(i)[i..], &posterior.center[i..]) - prior[(i, features)];
            let penalty = norm((0..features).map(pull));
            let misfit = (leftover - penalty).max(0.0).sqrt() * (leftover + penalty).sqrt();
            let fit = ln_likelihood(count, misfit, updated.scale()) - self.data.ln_sigmas;
            posterior.evidence = Some(Evidence {
                ln_evidence: score,
                fit,
            });
        }
        posterior.perfect_fit = perfect_fit;
        Ok(Scored {
            posterior,
            score: if perfect_fit { f64::INFINITY } else { score },
        })
    }
}
