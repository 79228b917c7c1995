//! Tables and mixed posteriors, against the closed forms that some of them have.

use std::cell::Cell;

use conjugate_distributions::*;
use rand::RngExt;

use crate::distribution_laws::obeys;
use crate::support::{Outcome, assert_near, assert_relative, seeded};

fn table_of(d: &dyn Univariate, hint: f64) -> Result<Tabulated, Error> {
    Tabulated::new(d.support(), &[hint], |x| Ok(d.ln_density(x) + 7.0))
}

#[track_caller]
fn assert_same(found: &dyn Univariate, expected: &dyn Univariate, tolerance: f64) -> Outcome {
    for p in [1e-6, 0.025, 0.3, 0.5, 0.9, 0.9999] {
        let x = expected.quantile(p)?;
        let gap = (found.cdf(x) - expected.cdf(x)).abs();
        assert!(gap < tolerance, "{gap:e} at {p} for {expected:?}");
    }
    Ok(())
}

#[test]
fn a_table_answers_as_the_distribution_that_it_is_of() -> Outcome {
    let cases: [(Box<dyn Univariate>, f64); 8] = [
        (Box::new(Beta::new(3.0, 8.0)?), 0.9),
        (Box::new(Beta::new(1.0, 4.0)?), 0.5),
        (Box::new(Gamma::new(0.4, 1e-6)?), 1.0),
        (Box::new(Gamma::new(1e9, 3.0)?), 1.0),
        (Box::new(InverseGamma::new(4.5, 2.0)?), 100.0),
        (Box::new(Normal::new(1e4, 1e-2)?), 0.0),
        (Box::new(StudentT::new(-3.0, 50.0, 1.0)?), 0.0),
        (Box::new(StudentT::new(2.0, 1e-3, 3.5)?), 0.0),
    ];
    for (exact, hint) in cases {
        println!("{exact:?}");
        let table = table_of(&exact, hint)?;
        assert_near(table.ln_integral(), 7.0, 1e-10);
        assert_same(&table, &exact, 1e-9)?;
        let width = exact.interval(0.5)?.width();
        let summaries = |d: &dyn Univariate| [d.mean(), d.sd(), d.mode()];
        for (found, expected) in summaries(&table).into_iter().zip(summaries(&exact)) {
            assert_eq!(found.is_some(), expected.is_some(), "{found:?}");
            let gap = found.unwrap_or(0.0) - expected.unwrap_or(0.0);
            assert!(gap.abs() < 1e-5 * width, "{found:?} is not {expected:?}");
        }
        let (found, expected) = (table.hdr(0.9)?, exact.hdr(0.9)?);
        assert_eq!(found.len(), 1);
        assert!((found[0].lower - expected[0].lower).abs() < 1e-6 * width);
        assert!((found[0].upper - expected[0].upper).abs() < 1e-6 * width);
    }
    obeys(&table_of(&Gamma::new(7.0, 2.0)?, 1.0)?, &[])
}

#[test]
fn a_table_finds_the_mass_from_a_poor_hint_at_any_size() -> Outcome {
    let rng = &mut seeded(3);
    for round in 0..300 {
        let mut wild = || 10_f64.powf(rng.random_range(-2.0..9.0));
        let (p, q) = (wild(), wild());
        let (exact, hint): (Box<dyn Univariate>, _) = match round % 4 {
            0 => (Box::new(Beta::new(p, q.max(p).max(1.0))?), 0.5),
            1 => (Box::new(Gamma::new(p.max(0.03), q)?), 1.0),
            2 => (Box::new(InverseGamma::new(p.max(0.03), q)?), 1.0),
            _ => (Box::new(StudentT::new(p, p / q.sqrt(), 0.5 + wild())?), 0.0),
        };
        println!("{exact:?}");
        let table = table_of(&exact, hint)?;
        assert_near(table.ln_integral(), 7.0, 1e-9);
        for p in [0.025, 0.5, 0.975] {
            let x = exact.quantile(p)?;
            assert_near(table.cdf(x), exact.cdf(x), 1e-8);
        }
    }
    Ok(())
}

#[test]
fn a_table_holds_mass_that_floats_cannot_tell_from_an_edge() -> Outcome {
    let exact = Beta::new(0.01, 0.2)?;
    let table = table_of(&exact, 0.5)?;
    for x in [1e-200, 1e-9, 0.5, 1.0 - 1e-9] {
        assert_near(table.cdf(x), exact.cdf(x), 1e-8);
    }
    Ok(())
}

#[test]
fn a_table_of_a_mixture_keeps_a_far_narrow_peak() -> Outcome {
    let parts = [
        (0.99, Normal::new(0.0, 1.0)?),
        (0.01, Normal::new(40.0, 0.1)?),
    ];
    let mixture = Mixture::new(parts)?;
    let table = mixture.tabulated()?;
    assert_same(&table, &mixture, 1e-9)?;
    assert_eq!(table.hdr(0.99)?.len(), 2);
    Ok(())
}

/// x | precision is normal, and the precision is Gamma: so x is Student's t.
#[test]
fn mixing_a_normal_over_its_precision_gives_students_t() -> Outcome {
    for size in [0.0, 3.0, 1e9] {
        let calls = Cell::new(0);
        let mixed = Mixed::over(&Hyperprior::new(Gamma::new(2.0, 3.0)?)?, |precision| {
            calls.set(calls.get() + 1);
            let ln_evidence = 0.5 * size * (precision.ln() - (precision - 1.0));
            Ok((Normal::new(1.0, precision.sqrt().recip())?, ln_evidence))
        })?;
        let (shape, rate) = (2.0 + 0.5 * size, 3.0 + 0.5 * size);
        let exact = StudentT::new(1.0, (rate / shape).sqrt(), 2.0 * shape)?;
        let tolerance = if size < 10.0 { 1e-9 } else { 1e-7 };
        assert_same(&mixed.marginal(|_, &normal| Ok(normal))?, &exact, 1e-9)?;
        assert_same(mixed.hyperparameter(), &Gamma::new(shape, rate)?, tolerance)?;
        let at_one =
            Gamma::new(2.0, 3.0)?.ln_density(1.0) - Gamma::new(shape, rate)?.ln_density(1.0);
        assert_near(mixed.ln_evidence().ok_or("proper")?, at_one, tolerance);
        assert!(mixed.error() < tolerance && calls.get() < 300, "{calls:?}");
    }
    Ok(())
}

#[test]
fn two_hyperparameters_give_the_normal_inverse_gammas_answers() -> Outcome {
    let data = [9.0, 10.5, 11.0, 9.7, 12.1];
    let mut exact = Model::with_default_prior(NormalMeanVariance);
    exact.observe_all(data)?;
    let mixed = Mixed::over_two(
        &Hyperprior::log_uniform(Interval::POSITIVE)?,
        &Hyperprior::uniform(Interval::REAL)?,
        |sigma, mean| {
            let next = Normal::new(mean, sigma)?;
            Ok((next, data.iter().map(|&x| next.ln_density(x)).sum()))
        },
    )?;
    assert_eq!(mixed.ln_evidence(), None);
    assert_same(mixed.hyperparameter(), &exact.parameter("sigma")?, 1e-9)?;
    let mean = mixed.mixture(|_, inner| Ok(inner.hyperparameter().clone()))?;
    assert_same(&mean, &exact.parameter("mean")?, 1e-9)?;
    let next = mixed.mixture(|_, inner| Ok(inner.conditionals().clone()))?;
    assert_same(&next, &exact.predictive(1.0)?, 1e-9)
}

#[test]
fn a_quantity_that_moves_fast_is_noticed_and_refined_for() -> Outcome {
    let narrow = |phi: f64| Normal::new(phi, 0.05);
    let prior = Hyperprior::new(Normal::new(0.0, 1.0)?)?;
    let mixed = Mixed::over(&prior, |phi| Ok((narrow(phi)?, 0.0)))?;
    assert!(mixed.error_in(|_, &d| Ok(d))? > 1e-2);
    let refined = mixed.refined_for(narrow, |_, &d| Ok(d))?;
    let exact = Normal::new(0.0, 1.0_f64.hypot(0.05))?;
    assert_same(refined.conditionals(), &exact, 1e-9)
}

#[test]
fn each_proper_hyperprior_integrates_to_one() -> Outcome {
    let cases = [
        (Hyperprior::uniform(Interval::new(-1.0, 3.0))?, 1.0),
        (Hyperprior::log_uniform(Interval::new(1.0, 1e6))?, 1e3),
        (Hyperprior::half_cauchy(2.5)?, 2.5),
        (Hyperprior::half_normal(2.0)?, 1.348_979_500_392_163_4),
    ];
    for (prior, median) in cases {
        let mixed = Mixed::over(&prior, |_| Ok(((), 0.0)))?;
        assert_near(mixed.ln_evidence().ok_or("proper")?, 0.0, 1e-10);
        assert_relative(mixed.hyperparameter().median(), median, 1e-9);
    }
    Ok(())
}

#[test]
fn an_improper_posterior_is_an_error() -> Outcome {
    let tails: [fn(f64) -> f64; 3] = [|_| 0.0, |x| -x.abs(), |x| -x.abs().ln_1p()];
    let flat = Hyperprior::uniform(Interval::REAL)?;
    let scale_free = Hyperprior::log_uniform(Interval::POSITIVE)?;
    for (prior, tail) in [(&flat, 0), (&flat, 2), (&scale_free, 0), (&scale_free, 1)] {
        let error = Mixed::over(prior, |x| Ok(((), tails[tail](x)))).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Improper, "{error}");
    }
    Ok(())
}

#[test]
fn a_failure_counts_only_where_there_is_mass() -> Outcome {
    let prior = Hyperprior::new(Normal::new(0.0, 1.0)?)?;
    let failing_above = |limit: f64| {
        Mixed::over(&prior, |x| match x < limit {
            true => Ok(((), 0.0)),
            false => Err(Error::new(ErrorKind::Overflow, "too far")),
        })
    };
    assert_near(failing_above(8.0)?.ln_integral(), 0.0, 1e-10);
    assert_eq!(failing_above(2.0).unwrap_err().message(), "too far");
    assert!(Mixed::over(&prior, |_| Ok(((), f64::NAN))).is_err());
    Ok(())
}
