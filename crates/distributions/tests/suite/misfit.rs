//! Outliers and shapes. The expected numbers are SciPy's and statsmodels'.

use conjugate_distributions::*;

use crate::support::{Outcome, assert_near};

/// Shapiro and Wilk's eleven men, in pounds.
const WEIGHTS: [f64; 11] = [
    148.0, 154.0, 158.0, 160.0, 161.0, 162.0, 166.0, 170.0, 182.0, 195.0, 236.0,
];

fn values(values: impl IntoIterator<Item = f64>) -> Vec<Observation> {
    values.into_iter().map(Observation::Value).collect()
}

fn outliers(name: &str, data: Vec<Observation>) -> Result<Vec<Outlier>, Error> {
    let threshold = 0.01 / data.len() as f64;
    let rows = Vec::from_iter(data.into_iter().map(|datum| (datum, 1.0)));
    AnyPair::named(name, &[])?.outliers(&rows, threshold)
}

/// A perfect sample: the distribution's quantiles at even steps.
fn ideal(distribution: &impl Univariate, count: u32) -> Vec<f64> {
    let share = |rank| (f64::from(rank) + 0.5) / f64::from(count);
    let quantile = |rank| distribution.quantile(share(rank)).expect("a probability");
    (0..count).map(quantile).collect()
}

#[test]
fn a_normal_outlier_gets_grubbs_p_value() -> Outcome {
    let found = outliers("normal", values(WEIGHTS))?;
    assert_eq!((found.len(), found[0].row), (1, 10));
    assert_near(found[0].p_value, 0.000_902_149_700_158_483_6, 1e-14);
    Ok(())
}

#[test]
fn a_count_is_judged_by_the_others_negative_binomial() -> Outcome {
    let counts = [(2, 1.0), (30, 1.0), (5, 2.0), (3, 2.0)];
    let data = counts.map(|count| Observation::Count(count.into()));
    let found = outliers("gamma-poisson", data.into())?;
    assert_near(found[0].p_value / 7.290_532_391_045_804e-16, 1.0, 1e-9);
    Ok(())
}

#[test]
fn outliers_that_hide_each_other_are_all_found() -> Outcome {
    let data = ideal(&Normal::new(0.0, 1.0)?, 26).into_iter();
    let found = outliers("normal", values(data.chain([1e9; 4])))?;
    assert_eq!(found.len(), 4);
    assert!(found.iter().all(|one| one.expected.upper < 3.0));
    Ok(())
}

#[test]
fn a_unit_that_is_still_running_is_never_too_short_lived() -> Outcome {
    let pair = AnyPair::named("gamma-weibull", &[("shape", 8.0)])?;
    let count = |last: (f64, bool)| {
        let lives = [90.0, 95.0, 100.0, 104.0, 110.0].map(|life| (life, false));
        let rows = lives.into_iter().chain([last]);
        let rows = rows.map(|life| (Observation::Lifetime(life.into()), 1.0));
        pair.outliers(&Vec::from_iter(rows), 1e-3)
            .map(|found| found.len())
    };
    assert_eq!(count((5.0, false))?, 1);
    assert_eq!(count((5.0, true))?, 0);
    assert_eq!(count((500.0, true))?, 1);
    Ok(())
}

#[test]
fn a_normal_shape_gets_anderson_and_darlings_p_value() -> Outcome {
    let check = AnyPair::named("normal", &[])?.check_shape(&values(WEIGHTS))?;
    let check = check.ok_or("no check")?;
    // statsmodels' value is itself a fitted curve.
    assert_near(check.p_value, 0.010_45, 1e-3);
    assert_near(check.skewness, 1.678_543_901_586_165, 1e-12);
    assert_eq!(check.departure, Departure::RightSkew);
    Ok(())
}

#[test]
fn each_model_accepts_its_own_shape_and_rejects_another() -> Outcome {
    let waits = ideal(&Gamma::new(1.0, 1.0)?, 300);
    let gammas = ideal(&Gamma::new(3.0, 2.0)?, 300);
    let normals = ideal(&Normal::new(2.0, 0.5)?, 300);
    let of = |base: &[f64], change: fn(f64) -> f64| values(base.iter().map(|&x| change(x)));
    let mut signed = of(&waits, |x| 1.0 + x);
    signed.extend(of(&waits, |x| 1.0 - x));
    let other = of(&ideal(&Beta::new(0.4, 0.4)?, 300), |x| 3.0 + x);
    for (name, known, own) in [
        ("normal", None, of(&normals, |x| x)),
        ("normal", None, of(&normals, |x| (2.0 * x).round())),
        ("normal-normal", Some(("sigma", 9.0)), of(&normals, |x| x)),
        ("normal-variance", Some(("mean", 2.0)), of(&normals, |x| x)),
        ("log-normal", None, of(&normals, f64::exp)),
        ("gamma-exponential", None, of(&waits, |x| (5.0 * x).round())),
        ("gamma-weibull", Some(("shape", 2.0)), of(&waits, f64::sqrt)),
        ("gamma-gamma", Some(("shape", 3.0)), of(&gammas, |x| x)),
        (
            "gamma-inverse-gamma",
            Some(("shape", 3.0)),
            of(&gammas, f64::recip),
        ),
        ("gamma-pareto", Some(("minimum", 1.0)), of(&waits, f64::exp)),
        ("gamma-laplace", Some(("center", 1.0)), signed),
        ("pareto-uniform", None, of(&waits, |x| 7.0 * (-x).exp())),
    ] {
        let pair = AnyPair::named(name, known.as_slice())?;
        let [own, other] = [&own, &other].map(|data| pair.check_shape(data));
        let (own, other) = (own?.ok_or(name)?, other?.ok_or(name)?);
        assert!(own.p_value > 0.2, "{name}: {own:?}");
        assert!(other.p_value < 1e-6, "{name}: {other:?}");
    }
    Ok(())
}

#[test]
fn censoring_is_no_misfit() -> Outcome {
    let lives = ideal(&Gamma::new(1.0, 1.0)?, 400).into_iter();
    let stopped = lives.map(|life| Observation::Lifetime((life.min(0.3), life > 0.3).into()));
    let check = AnyPair::from(GammaExponential).check_shape(&Vec::from_iter(stopped))?;
    assert!(check.is_some_and(|check| check.p_value > 0.9 && check.distance < 0.01));
    Ok(())
}

#[test]
fn a_log_normals_mean_has_the_probabilities_of_quadrature() -> Outcome {
    let usual = LogNormal.ln_mean(&NormalInverseGamma::new(2.5, 12.0, 5.5, 12.0)?)?;
    assert_near(usual.cdf(2.5), 0.007_789_030_411_861, 1e-8);
    assert_near(usual.cdf(3.6), 0.453_934_358_246_092, 1e-8);
    assert_near(usual.cdf(8.0), 0.996_977_129_846_919, 1e-8);
    let two_rows = LogNormal.ln_mean(&NormalInverseGamma::new(0.0, 2.0, 0.5, 1.0)?)?;
    assert_near(two_rows.cdf(0.0), 0.104_496_831_508_059, 1e-7);
    assert_near(two_rows.cdf(1000.0), 0.974_769_730_775_676, 1e-7);
    // With 10¹² rows it is normal, with the variance σ²/n + σ⁴/(2n).
    let huge = LogNormal.ln_mean(&NormalInverseGamma::new(3.0, 1e12, 5e11, 5e11)?)?;
    assert_near(huge.cdf(3.5 + 1.5e-12f64.sqrt()), 0.841_344_746, 1e-5);
    Ok(())
}
