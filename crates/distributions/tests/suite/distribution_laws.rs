//! What holds for every univariate distribution.

use conjugate_distributions::*;

use crate::support::{Outcome, assert_near, assert_relative, seeded, total};

const PROBABILITIES: [f64; 7] = [1e-6, 0.025, 0.3, 0.5, 0.7, 0.975, 0.999];

/// Checks every answer of `d` against its density. `kinks` are where that is not smooth.
pub fn obeys(d: &dyn Univariate, kinks: &[f64]) -> Outcome {
    println!("{d:?}");
    the_density_gives_the_moments_and_tails(d, kinks)?;
    quantile_inverts_cdf(d)?;
    the_region_is_the_densest(d)?;
    samples_follow_the_cdf(d)?;
    bad_arguments_are_refused(d);
    Ok(())
}

fn the_density_gives_the_moments_and_tails(d: &dyn Univariate, kinks: &[f64]) -> Outcome {
    let cut = d.quantile(0.3)?;
    let kinks = [kinks, &[cut]].concat();
    let expect = |g: &dyn Fn(f64) -> f64| total(d, &kinks, |x| g(x) * d.density(x));
    assert_near(expect(&|_| 1.0), 1.0, 1e-9);
    assert_near(expect(&|x| f64::from(x <= cut)), d.cdf(cut), 1e-9);
    if let Some(mean) = d.mean() {
        assert_near(expect(&|x| x), mean, 1e-8);
        if let Some(sd) = d.sd() {
            assert_relative(expect(&|x| (x - mean).powi(2)), sd * sd, 1e-6);
            assert_relative(
                d.variance().ok_or("an sd without a variance")?,
                sd * sd,
                1e-14,
            );
        }
    }
    if let (Some(mean), Some(variance)) = d.reciprocal_moments() {
        assert_relative(expect(&|x| x.recip()), mean, 1e-7);
        assert_relative(expect(&|x| (x.recip() - mean).powi(2)), variance, 1e-5);
    }
    Ok(())
}

fn quantile_inverts_cdf(d: &dyn Univariate) -> Outcome {
    for p in PROBABILITIES {
        let x = d.quantile(p)?;
        assert_near(d.cdf(x) + d.survival(x), 1.0, 1e-11);
        if d.is_discrete() {
            assert!(d.cdf(x - 1.0) < p && p <= d.cdf(x) + 1e-13, "{p} at {x}");
        } else {
            assert_relative(d.cdf(x), p, 1e-8);
        }
    }
    assert_eq!(d.median(), d.quantile(0.5)?);
    assert_eq!(
        d.interval(0.5)?,
        Interval::new(d.quantile(0.25)?, d.quantile(0.75)?)
    );
    assert_eq!(
        d.support(),
        Interval::new(d.quantile(0.0)?, d.quantile(1.0)?)
    );
    Ok(())
}

fn the_region_is_the_densest(d: &dyn Univariate) -> Outcome {
    let step = f64::from(d.is_discrete());
    let mut probes: Vec<f64> = (1..40)
        .map(|i| d.quantile(f64::from(i) / 40.0))
        .collect::<Result<_, _>>()?;
    if let Some(mode) = d.mode() {
        let nudge = step.max(1e-4 * d.interval(0.5)?.width());
        for &x in probes.iter().chain(&[mode - nudge, mode + nudge]) {
            assert!(
                d.ln_density(x) <= d.ln_density(mode) + 1e-11,
                "{x} beats the mode {mode}"
            );
        }
    }
    for level in [0.5, 0.9] {
        let region = d.hdr(level)?;
        assert!(
            region
                .windows(2)
                .all(|pair| pair[0].upper + step < pair[1].lower),
            "{region:?}"
        );
        for piece in &region {
            let nudge = step.max(1e-7 * piece.width());
            probes.extend([
                piece.lower - nudge,
                piece.lower,
                piece.upper,
                piece.upper + nudge,
            ]);
        }
        let is_inside = |x: &&f64| region.iter().any(|piece| piece.contains(**x));
        let lowest = probes
            .iter()
            .filter(is_inside)
            .map(|&x| d.density(x))
            .fold(f64::INFINITY, f64::min);
        for &x in probes.iter().filter(|x| !is_inside(x)) {
            assert!(
                d.density(x) <= lowest * (1.0 + 1e-9),
                "{x} is left out of {region:?}"
            );
        }
        let mass: f64 = region
            .iter()
            .map(|piece| d.cdf(piece.upper) - d.cdf(piece.lower - step))
            .sum();
        // Counts that tie for the last place both get in.
        let excess = mass - level;
        assert!(
            (-1e-10..=1e-10 + 2.0 * step * lowest).contains(&excess),
            "{region:?} holds {mass}"
        );
    }
    Ok(())
}

fn samples_follow_the_cdf(d: &dyn Univariate) -> Outcome {
    const DRAWS: u32 = 2000;
    let mut rng = seeded(1);
    let draws: Vec<f64> = (0..DRAWS).map(|_| d.sample(&mut rng)).collect();
    assert!(draws.iter().all(|&x| d.support().contains(x)));
    for p in [0.1, 0.5, 0.9] {
        let cut = d.quantile(p)?;
        let share = draws.iter().filter(|&&x| x <= cut).count() as f64 / f64::from(DRAWS);
        assert_near(
            share,
            d.cdf(cut),
            4.0 * (p * (1.0 - p) / f64::from(DRAWS)).sqrt(),
        );
    }
    Ok(())
}

fn bad_arguments_are_refused(d: &dyn Univariate) {
    for bad in [-0.1, 1.1, f64::NAN] {
        assert!(d.quantile(bad).is_err() && d.interval(bad).is_err() && d.hdr(bad).is_err());
    }
    assert!(d.cdf(f64::NAN).is_nan() && d.density(f64::NAN).is_nan());
    for (x, cdf) in [(f64::NEG_INFINITY, 0.0), (f64::INFINITY, 1.0)] {
        assert_near(d.cdf(x), cdf, 1e-14);
        assert_eq!(d.density(x), 0.0);
    }
}

#[test]
fn the_named_distributions_obey_the_laws() -> Outcome {
    obeys(&Beta::new(9.0, 15.0)?, &[])?;
    obeys(&Beta::new(0.5, 10.5)?, &[])?;
    obeys(&Beta::new(1.0, 1.0)?, &[])?;
    obeys(&Beta::new(400.0, 2.0)?, &[])?;
    obeys(&Gamma::new(0.3, 2.0)?, &[])?;
    obeys(&Gamma::new(1.0, 2.0)?, &[])?;
    obeys(&InverseGamma::new(6.0, 2.0)?, &[])?;
    obeys(&InverseGamma::new(4.0, 2.0)?.sqrt(), &[])?;
    obeys(&StudentT::new(3.0, 2.0, 1.0)?, &[])?;
    obeys(&StudentT::new(3.0, 2.0, 7.5)?, &[])?;
    obeys(&Pareto::new(5.0, 2.0)?, &[])
}

#[test]
fn mixtures_obey_the_laws() -> Outcome {
    let parts = [
        (3.0, Normal::new(-2.0, 1.0)?),
        (1.0, Normal::new(4.0, 0.1)?),
        (0.0, Normal::new(50.0, 1.0)?),
    ];
    obeys(&Mixture::new(parts)?, &[-1.0, 0.0, 1.0, 3.0, 3.5])?;
    obeys(
        &Mixture::new([(1.0, Beta::new(1.0, 8.0)?), (2.0, Beta::new(20.0, 9.0)?)])?,
        &[],
    )?;
    obeys(
        &Mixture::new([(1.0, Pareto::new(6.0, 1.0)?), (2.0, Pareto::new(9.0, 1.5)?)])?,
        &[1.5],
    )?;
    let either = Mixture::new([(1.0, Beta::new(30.0, 70.0)?), (1.5, Beta::new(70.0, 30.0)?)])?;
    let successes = Model::new(BetaBinomial, either).predictive(60.0)?;
    assert_eq!(successes.hdr(0.9)?.len(), 2);
    obeys(&successes, &[])
}

#[test]
fn flat_u_shaped_and_long_predictives_obey_the_laws() -> Outcome {
    for (a, b, trials) in [
        (1.0, 1.0, 20.0),
        (0.4, 0.6, 25.0),
        (0.5, 1.5, 9.0),
        (3.0, 3.0, 7.0),
        (4.0, 2.5, 700.0),
    ] {
        obeys(
            &Model::new(BetaBinomial, Beta::new(a, b)?).predictive(trials)?,
            &[],
        )?;
    }
    Ok(())
}
