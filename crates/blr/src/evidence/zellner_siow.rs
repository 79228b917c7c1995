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
    if features == first {
        return 0.0;
    }
    let (slopes, count) = ((features - first) as f64, summary.weight() - first as f64);
    let explained = norm((first..features).map(|i| factor[(i, features)]));
    let residual = factor[(features, features)];

    // What the fit gains at a given g, and the g beyond which that gain has levelled off.
    let total = sigma.unwrap_or(norm([explained, residual]));
    let (gained, left) = ((explained / total).powi(2), (residual / total).powi(2));
    let gain = |g: f64| match sigma {
        Some(_) => 0.5 * gained / (1.0 + 1.0 / g),
        None => 0.5 * count * (gained / (1.0 / g + left)).ln_1p(),
    };
    let level = if sigma.is_some() {
        gained
    } else {
        count / left
    };

    // In t = ln g the integrand is smooth and dies off at both ends, so the trapezoid rule converges
    // geometrically. A peak is at least √(2/(slopes + 1)) wide.
    let ln_scale = 2.0 * width.ln() + summary.weight().ln() - LN_2;
    let ln_integrand = |t: f64| {
        let ln_prior = 0.5 * (ln_scale - t - PI.ln()) - (ln_scale - t).exp();
        let ln_one_plus_g = t.max(0.0) + (-t.abs()).exp().ln_1p();
        ln_prior + gain(t.exp()) - 0.5 * slopes * ln_one_plus_g
    };
    let step = 0.35 / (slopes + 1.0).sqrt();
    let low = ln_scale - (slopes + 1.0).ln() - 6.0;
    let high = ln_scale.max(level.clamp(1.0, f64::MAX).ln()) + 4.0 + 80.0 / (slopes + 1.0);
    let values: Vec<f64> = (0..=((high - low) / step) as usize)
        .map(|i| ln_integrand(low + step * i as f64))
        .collect();
    let peak = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    peak + (step * values.iter().map(|value| (value - peak).exp()).sum::<f64>()).ln()
}
