//! Raw powers of large x, and large offsets, against 200-digit arithmetic.

use conjugate_blr::{Comparison, EvidenceSurface, Prior};
use serde::Deserialize;

use crate::support::*;

#[derive(Deserialize)]
struct DataSet {
    name: String,
    x: Vec<f64>,
    y: Vec<f64>,
    fits: Vec<Fit>,
    zellner_siow: Vec<(usize, f64)>,
}

#[derive(Deserialize)]
struct Fit {
    degree: usize,
    alpha: f64,
    sigma: f64,
    weights: Vec<f64>,
    sds: Vec<f64>,
    ln_evidence: Option<f64>,
    at: Vec<f64>,
    means: Vec<f64>,
    epistemic_sds: Vec<f64>,
}

fn data_sets() -> Vec<DataSet> {
    serde_json::from_str(include_str!("../data/high-precision.json")).unwrap()
}

/// With `--nocapture` this prints the worst relative errors, which the manual quotes.
#[test]
fn weights_evidence_and_predictions_keep_their_digits() -> Outcome {
    for set in data_sets() {
        let mut worst = [0.0_f64; 4];
        for fit in &set.fits {
            let summary = polynomial(fit.degree, &set.x, &set.y);
            let flat = Prior::reference().with_sigma(fit.sigma);
            let posterior = summary.posterior(&if fit.alpha > 0.0 {
                Prior::normal(fit.alpha, fit.sigma)
            } else {
                flat
            }?)?;
            let mut note = |slot: usize, found: f64, expected: f64, size: f64| {
                assert!(found.is_finite());
                worst[slot] = worst[slot].max((found - expected).abs() / size);
            };
            for ((weight, &mean), &sd) in
                posterior.weights()?.iter().zip(&fit.weights).zip(&fit.sds)
            {
                note(0, weight.location(), mean, mean.abs().max(sd));
                note(1, weight.scale(), sd, sd);
            }
            if let Some(expected) = fit.ln_evidence {
                note(
                    2,
                    posterior.ln_evidence().unwrap(),
                    expected,
                    expected.abs(),
                );
                note(
                    2,
                    EvidenceSurface::new(&summary)?.ln_evidence(fit.alpha, fit.sigma)?,
                    expected,
                    expected.abs(),
                );
            }
            for ((&x, &mean), &sd) in fit.at.iter().zip(&fit.means).zip(&fit.epistemic_sds) {
                let curve = posterior.curve(&[x])?;
                note(3, curve.location(), mean, mean.abs().max(sd));
                note(3, curve.scale(), sd, sd);
            }
        }
        let [weights, sds, evidence, curve] = worst;
        println!(
            "{}: weights {weights:.0e}, sds {sds:.0e}, evidence {evidence:.0e}, curve {curve:.0e}",
            set.name
        );
        assert!(
            worst.iter().all(|&error| error < 1e-8),
            "{}: {worst:?}",
            set.name
        );
    }
    Ok(())
}

#[test]
fn the_zellner_siow_factor_equals_an_independent_integration() -> Outcome {
    for set in data_sets() {
        for &(degree, expected) in &set.zellner_siow {
            let comparison = Comparison::of_degrees(
                &polynomial(degree, &set.x, &set.y),
                0..=degree,
                &Prior::reference(),
            )?;
            close(comparison.models()[degree].ln_bayes_factor, expected, 1e-11);
        }
    }
    Ok(())
}
