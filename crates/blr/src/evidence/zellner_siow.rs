//! The Zellner–Siow Bayes factor: the g-prior's, averaged over g ~ InverseGamma(½, r²n/2).
//!
//! That makes the weights' prior a Cauchy with scale r, in units of σ over the features' spread.

use std::f64::consts::{LN_2, PI};

use crate::summary::Summary;
use crate::triangle::norm;

/// ln BF against the intercept alone, or against no features if the basis has no intercept.
pub(super) fn ln_bayes_factor(summary: &Summary, sigma: Option<f64>, width: f64) -> f64 {
    let (factor, first, features) = (
        &summary.data.factor,
        summary.basis.first(),
        summary.basis.features(),
    );
    let explained = norm((first..features).map(|i| factor[(i, features)]));
    let gain = Gain::new(summary, sigma, explained, factor[(features, features)]);
    Nodes::new(summary, features - first, width, gain).ln_bayes_factor(gain)
}

/// What a least-squares fit gains over the intercept alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gain {
    /// The rows less the intercept; `None` if σ is known.
    count: Option<f64>,
    /// The explained and the residual sum of squares, in units of σ² or else of their total.
    gained: f64,
    left: f64,
}

impl Gain {
    pub fn new(summary: &Summary, sigma: Option<f64>, explained: f64, residual: f64) -> Self {
        let total = sigma.unwrap_or(norm([explained, residual]));
        Self {
            count: sigma
                .is_none()
                .then(|| summary.weight() - summary.basis.first() as f64),
            gained: (explained / total).powi(2),
            left: (residual / total).powi(2),
        }
    }

    /// The g-prior's ln BF, before each slope is charged ½ ln(1 + g).
    pub fn at(self, g: f64) -> f64 {
        match self.count {
            None => 0.5 * self.gained / (1.0 + 1.0 / g),
            Some(count) => 0.5 * count * (self.gained / (1.0 / g + self.left)).ln_1p(),
        }
    }

    /// The g beyond which the gain has levelled off.
    fn level(self) -> f64 {
        self.count.map_or(self.gained, |count| count / self.left)
    }
}

/// The integral's nodes, which all models with the same number of slopes can share.
///
/// In t = ln g the integrand is smooth and dies off at both ends, so the trapezoid rule converges
/// geometrically. A peak is at least √(2/(slopes + 1)) wide.
#[derive(Clone, Debug)]
pub(super) struct Nodes {
    step: f64,
    /// g, its log prior, and the slopes' charge. Without slopes there are none.
    nodes: Vec<(f64, f64, f64)>,
}

impl Nodes {
    /// For fits that gain no more than `most`.
    pub fn new(summary: &Summary, slopes: usize, width: f64, most: Gain) -> Self {
        let slopes = slopes as f64;
        let ln_scale = 2.0 * width.ln() + summary.weight().ln() - LN_2;
        let step = 0.35 / (slopes + 1.0).sqrt();
        let low = ln_scale - (slopes + 1.0).ln() - 6.0;
        let high =
            ln_scale.max(most.level().clamp(1.0, f64::MAX).ln()) + 4.0 + 80.0 / (slopes + 1.0);
        let node = |t: f64| {
            let ln_prior = 0.5 * (ln_scale - t - PI.ln()) - (ln_scale - t).exp();
            let ln_one_plus_g = t.max(0.0) + (-t.abs()).exp().ln_1p();
            (t.exp(), ln_prior, 0.5 * slopes * ln_one_plus_g)
        };
        let count = if slopes == 0.0 {
            0
        } else {
            ((high - low) / step) as usize + 1
        };
        let nodes = (0..count).map(|i| node(low + step * i as f64)).collect();
        Self { step, nodes }
    }

    pub fn ln_bayes_factor(&self, gain: Gain) -> f64 {
        if self.nodes.is_empty() {
            return 0.0;
        }
        let value = |&(g, ln_prior, charge): &(f64, f64, f64)| ln_prior + gain.at(g) - charge;
        let values: Vec<f64> = self.nodes.iter().map(value).collect();
        let peak = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        peak + (self.step * values.iter().map(|value| (value - peak).exp()).sum::<f64>()).ln()
    }
}
