//! Mixed models on hard designs, in simulation, and on public tables.

use conjugate_blr::distributions::Hyperprior;
use conjugate_blr::ndarray::{Array2, Axis, aview1, stack};
use conjugate_blr::{
    Basis, ErrorKind, Groups, Interval, InverseGamma, Membership, MixedPosterior, MixedPrior,
    MixedSummary, Prior, RandomTerm, Rows, Univariate,
};

use crate::mixed_support::*;
use crate::support::*;

#[track_caller]
fn refused(data: &Grouped, cause: &str) {
    let error = data.fit(&MixedPrior::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Improper, "{error}");
    assert!(error.message().contains(cause), "{error}");
}

#[test]
fn an_improper_posterior_is_refused_and_its_remedy_works() -> Outcome {
    let firm = MixedPrior::default().with_spread(0, 0, Hyperprior::half_normal(1.0)?)?;
    let two = Grouped::simulate(vec![intercept((0..20).map(|i| i % 2))], 1.0, 1);
    refused(
        &two,
        "too few groups to learn the sd of `(1 | g)` with 2 groups",
    );
    assert!(two.fit(&firm)?.sd(0, 0)?.variance().is_some());

    let mut between = Grouped::simulate(vec![intercept((0..21).map(|i| i % 3))], 1.0, 1);
    between.x = (0..21).map(|i| f64::from(i % 3)).collect();
    refused(&between, "leave 1 degree of freedom");

    let mut aliased = two.clone();
    aliased.x = (0..20).map(|i| f64::from(i % 2)).collect();
    refused(&aliased, "the fixed part already accounts");
    // The rows say nothing of the spread, so it keeps its prior, whose median is 0.6745.
    let share = aliased.fit(&firm)?.share_between()?.median();
    close((share / (1.0 - share)).sqrt(), 0.674_489_75, 1e-6);

    let single = Grouped::simulate(vec![intercept(0..20)], 1.0, 1);
    refused(&single, "can fit every row exactly");
    single.fit(&MixedPrior::known_errors())?;
    refused(
        &Grouped::simulate(vec![slope((0..20).map(|i| i / 2))], 1.0, 1),
        "every row exactly",
    );
    let mut repeated = Grouped::simulate(vec![intercept((0..20).map(|i| i / 4))], 1.0, 1);
    repeated.y = (0..20).map(|i| f64::from(i / 4).sqrt()).collect();
    refused(&repeated, "every row exactly");

    // Three groups are enough for one sd, but not for two that share them.
    let same = || intercept((0..21).map(|i| i % 3));
    refused(
        &Grouped::simulate(vec![same(), same()], 1.0, 1),
        "a flat prior needs 3",
    );
    let spiked =
        MixedPrior::default().with_spread(0, 0, Hyperprior::log_uniform(Interval::POSITIVE)?)?;
    assert_eq!(two.fit(&spiked).unwrap_err().kind(), ErrorKind::Improper);
    assert!(
        MixedPrior::default()
            .with_fixed(Prior::empirical())
            .is_err()
    );
    Ok(())
}

#[test]
fn few_groups_have_only_the_moments_that_exist() -> Outcome {
    for (groups, has_mean, has_variance) in [(3, false, false), (4, true, false), (5, true, true)] {
        let data = Grouped::simulate(vec![intercept((0..40).map(|i| i % groups))], 1.0, 2);
        let fit = data.fit(&MixedPrior::default())?;
        let new = fit.predictive(&[0.0], &[Membership::new_group()], 1.0)?;
        for wide in [&*fit.sd(0, 0)?, &fit.fixed().weight(0)?, &new] {
            assert_eq!(
                (wide.mean().is_some(), wide.sd().is_some()),
                (has_mean, has_variance)
            );
        }
        assert!(fit.fixed().weight(1)?.sd().is_some());
        assert!(fit.curve(&[0.0], &[Membership::known(0)])?.sd().is_some());
    }
    Ok(())
}

#[test]
fn three_balanced_groups_have_the_closed_form_however_far_apart() -> Outcome {
    // With G = 3 and N = 12, and B and W the sums of squares between and within groups, the density of
    // the spread t is (1 + 4t²)⁻¹ (W + B/(1 + 4t²))^(−11/2).
    for gap in [0.0, 1.0, 1e7] {
        let y = Vec::from_iter((0..12).map(|i| gap * f64::from(i / 4) + f64::from(i % 4)));
        let mut summary = MixedSummary::new(Basis::polynomial(0)?, [RandomTerm::new("g")])?;
        summary.add_rows(
            Rows::new(&[0.0; 12], &y),
            &[Groups::numbered(&of_sizes(&[4; 3]))],
        )?;
        let fit = summary.posterior(&MixedPrior::default())?;
        let end = fit.fixed().weight(0)?.quantile(0.975)?;
        let (mut total, mut below) = (0.0, 0.0);
        for t in (-300..500).map(|i| (0.1 * f64::from(i)).exp()) {
            let growth = 1.0 + 4.0 * t * t;
            let squares = 15.0 + 8.0 * gap * gap / growth;
            let (mass, scale) = (
                t / growth * squares.powf(-5.5),
                (squares / 11.0 * growth / 12.0).sqrt(),
            );
            total += mass;
            below += mass * conjugate_blr::StudentT::new(gap + 1.5, scale, 11.0)?.cdf(end);
        }
        near(below / total, 0.975, 1e-6);
    }
    Ok(())
}

#[test]
fn a_slope_far_from_zero_gives_a_correlation_near_minus_one() -> Outcome {
    let mut data = Grouped::simulate(vec![slope((0..400).map(|i| i / 8))], 1.5, 3);
    let centred = data.fit(&MixedPrior::default())?.fixed().weight(1)?;
    data.x.iter_mut().for_each(|x| *x += 2000.0);
    let fit = data.fit(&MixedPrior::default())?;
    assert!(fit.correlation(0, 0, 1)?.quantile(0.975)? < -0.999_999);
    assert!(fit.error() < 0.1, "{}", fit.error());
    // The priors differ, but fifty groups outweigh that.
    let (found, sd) = (
        fit.fixed().weight(1)?.quantile(0.975)?,
        centred.sd().unwrap(),
    );
    near(found, centred.quantile(0.975)?, 0.1 * sd);
    Ok(())
}

#[test]
fn a_distant_slope_that_may_not_vary_is_refused_only_under_a_bounded_prior() -> Outcome {
    let mut data = Grouped::simulate(vec![slope((0..120).map(|i| i / 10))], 0.5, 3);
    data.x.iter_mut().for_each(|x| *x += 2000.0);
    let summary = data.summary_of(0..120)?;
    summary.posterior_within(&MixedPrior::default(), 0.5)?;
    let bounded = Hyperprior::uniform(Interval::new(1e-9, f64::INFINITY))?;
    let prior = MixedPrior::default().with_spread(0, 1, bounded)?;
    let error = summary.posterior_within(&prior, 0.1).unwrap_err();
    assert!(error.kind() == ErrorKind::Irregular && error.message().contains("centre"));
    Ok(())
}

#[test]
fn a_hundred_thousand_groups_agree_with_the_analysis_of_variance() -> Outcome {
    let data = Grouped::simulate(vec![intercept((0..200_000).map(|i| i / 2))], 2.0, 4);
    let mut summary = MixedSummary::new(Basis::polynomial(0)?, [RandomTerm::new("g")])?;
    let (rows, groups) = data.block(0..200_000);
    summary.add_rows(rows, &groups)?;
    let fit = summary.posterior(&MixedPrior::default())?;
    let mean = data.y.iter().sum::<f64>() / 2e5;
    let average = |square: &dyn Fn(&[f64]) -> f64| data.y.chunks(2).map(square).sum::<f64>() / 1e5;
    let within = average(&|y| 0.5 * (y[0] - y[1]).powi(2));
    let of_means = average(&|y| (y[0].midpoint(y[1]) - mean).powi(2));
    close(
        fit.sd(0, 0)?.median(),
        (of_means - within / 2.0).sqrt(),
        1e-4,
    );
    close(
        fit.fixed().weight(0)?.sd().unwrap(),
        (of_means / 1e5).sqrt(),
        1e-4,
    );
    let shrunk = (1.0 - within / 2.0 / of_means) * (data.y[14].midpoint(data.y[15]) - mean);
    close(fit.effects(0)?.means[(7, 0)], shrunk, 1e-3);
    close(fit.effect(0, 7, 0)?.location(), shrunk, 1e-4);
    Ok(())
}

#[test]
fn a_design_past_the_limits_is_refused() -> Outcome {
    let terms = vec![
        intercept((0..6000).map(|i| i % 1000)),
        intercept((0..6000).map(|i| i / 6)),
    ];
    let error = Grouped::simulate(terms, 1.0, 5)
        .fit(&MixedPrior::default())
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
    let wide = ["a", "b", "c", "d"]
        .into_iter()
        .fold(RandomTerm::new("g"), RandomTerm::with_slope);
    let error = MixedSummary::new(Basis::polynomial(1)?, [wide]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
    Ok(())
}

#[test]
fn draws_of_the_parameters_alone_follow_their_marginals() -> Outcome {
    let data = Grouped::simulate(vec![slope((0..60).map(|i| i % 12))], 1.0, 3);
    let (fit, rng) = (data.fit(&MixedPrior::default())?, &mut rng(2));
    let halves = [
        fit.fixed().weight(1)?.interval(0.5)?,
        fit.sigma()?.unwrap().interval(0.5)?,
        fit.sd(0, 1)?.interval(0.5)?,
    ];
    let mut inside = [0.0; 3];
    for _ in 0..4000 {
        let draw = fit.sample_parameters(rng)?;
        assert!(draw.effects.is_empty());
        let sd = draw.covariances[0][(1, 1)].sqrt();
        for (index, value) in [draw.weights[1], draw.sigma, sd].into_iter().enumerate() {
            inside[index] += f64::from(halves[index].contains(value)) / 4000.0;
        }
    }
    inside.into_iter().for_each(|share| near(share, 0.5, 0.03));
    Ok(())
}

#[test]
fn a_thinned_average_draws_nearly_the_same_band() -> Outcome {
    for seed in 0..4 {
        let data = Grouped::simulate(vec![slope((0..48).map(|i| i % 8))], 1.0, seed);
        let fit = data.fit(&MixedPrior::default())?;
        let (whole, thinned) = (fit.fixed(), fit.fixed().thinned(128));
        assert!(whole.parts().count() > 128 && thinned.parts().count() <= 128);
        assert_eq!(whole.thinned(0).parts().count(), 1);
        assert_eq!(whole.thinned(1 << 20).weight(0)?, whole.weight(0)?);
        for x in [-2.0, 0.0, 2.0] {
            let exact = whole.curve(&[x])?.interval(0.95)?;
            let found = thinned.curve(&[x])?.interval(0.95)?;
            near(found.lower, exact.lower, 0.1 * exact.width() / 3.92);
            near(found.upper, exact.upper, 0.1 * exact.width() / 3.92);
        }
    }
    Ok(())
}

#[test]
fn the_peak_and_the_densest_region_of_many_parts_meet_their_definitions() -> Outcome {
    let data = Grouped::simulate(vec![slope((0..48).map(|i| i % 8))], 1.0, 1);
    let weight = data.fit(&MixedPrior::default())?.fixed().weight(1)?;
    let (mode, region) = (weight.mode().unwrap(), weight.hdr(0.95)?);
    let [Interval { lower, upper, .. }] = region[..] else {
        panic!("there is one peak, but the region is {region:?}");
    };
    near(weight.cdf(upper) - weight.cdf(lower), 0.95, 1e-9);
    near(weight.ln_density(lower), weight.ln_density(upper), 1e-6);
    for step in [-1e-4, 1e-4] {
        assert!(weight.density(mode + step) < weight.density(mode));
    }
    Ok(())
}

#[test]
fn unpooled_effects_are_each_groups_own_line() -> Outcome {
    let data = Grouped::simulate(vec![slope(of_sizes(&[6, 1, 6, 6, 6, 6, 6, 6]))], 1.5, 6);
    let fit = data.fit(&MixedPrior::default())?;
    let own = fit.unpooled_effects(0)?;
    let line = polynomial(1, &data.x[..6], &data.y[..6]).posterior(&Prior::reference())?;
    all_close(
        &(fit.fixed().mean() + aview1(own[0].as_ref().unwrap())),
        &line.mean(),
        1e-10,
    );
    assert_eq!(own[1], None);
    Ok(())
}

#[test]
fn rows_that_say_nothing_leave_three_correlations_uniform() -> Outcome {
    let (slopes, y) = (matrix(3, 2, &mut rng(9)), [0.0; 3]);
    let term = RandomTerm::new("g").with_slope("a").with_slope("b");
    let mut summary = MixedSummary::new(Basis::polynomial(0)?, [term])?;
    let groups = [Groups::numbered(&[0; 3]).with_slopes(&slopes)];
    summary.add_rows(Rows::new(&y, &y).with_sigmas(&[1e4; 3]), &groups)?;
    let fixed = Prior::normal(1.0, 1.0)?;
    let mut prior = MixedPrior::default().with_fixed(fixed.clone())?;
    for column in 0..3 {
        prior = prior.with_spread(0, column, Hyperprior::uniform(Interval::new(1.0, 3.0))?)?;
    }
    let fit = summary.posterior_within(&prior, 0.1)?;
    // In a uniform 3×3 correlation matrix, each correlation is Beta(3/2, 3/2) on (−1, 1).
    for (first, second) in [(0, 1), (0, 2), (1, 2)] {
        near(fit.correlation(0, first, second)?.sd().unwrap(), 0.5, 0.01);
    }
    near(fit.sd(0, 2)?.quantile(0.75)?, 2.5, 0.05);
    let plain = summary.ungrouped().posterior(&fixed)?;
    near(
        fit.ln_evidence().unwrap(),
        plain.ln_evidence().unwrap(),
        0.02,
    );
    Ok(())
}

/// Draws the truth from a proper prior, and checks that half intervals hold it half the time.
fn check_coverage(term: &(RandomTerm, Vec<usize>), sets: u32) -> Outcome {
    let (rng, columns) = (&mut rng(7), term.0.columns());
    let mut prior =
        MixedPrior::default().with_fixed(Prior::normal_inverse_gamma(1.0, 3.0, 2.0)?)?;
    for column in 0..columns {
        prior = prior.with_spread(0, column, Hyperprior::half_normal(1.0)?)?;
    }
    let mut hits = [0.0; 5];
    for _ in 0..sets {
        let sigma = InverseGamma::new(3.0, 2.0)?.sample(rng).sqrt();
        let (weights, sds) = (normals(2, rng) * sigma, normals(2, rng).abs() * sigma);
        let rho = rand::RngExt::random_range(rng, -1.0..1.0_f64);
        let mut effects = matrix(term.1.len(), 2, rng);
        for mut b in effects.rows_mut() {
            let slope = sds[1] * (rho * b[0] + (1.0 - rho * rho).sqrt() * b[1]);
            (b[0], b[1]) = (sds[0] * b[0], if columns > 1 { slope } else { 0.0 });
        }
        let mut data = Grouped::simulate(vec![term.clone()], 0.0, 8);
        for ((y, x), &group) in data.y.iter_mut().zip(&data.x).zip(&term.1) {
            let line = &weights + &effects.row(group);
            *y = line[0] + line[1] * x + sigma * normal(rng);
        }
        let fit = data
            .summary_of(0..data.y.len())?
            .posterior_within(&prior, 0.5)?;
        let last = match columns {
            1 => fit
                .share_between()?
                .cdf(sds[0].powi(2) / sds[0].hypot(sigma).powi(2)),
            _ => fit.correlation(0, 0, 1)?.cdf(rho),
        };
        let ranks = [
            fit.fixed().weight(columns - 1)?.cdf(weights[columns - 1]),
            fit.sigma()?.unwrap().cdf(sigma),
            fit.sd(0, columns - 1)?.cdf(sds[columns - 1]),
            fit.effect(0, 1, 0)?.cdf(effects[(1, 0)]),
            last,
        ];
        for (hits, rank) in hits.iter_mut().zip(ranks) {
            *hits += f64::from((0.25..0.75).contains(&rank));
        }
    }
    for hits in hits {
        near(
            hits,
            0.5 * f64::from(sets),
            3.3 * 0.5 * f64::from(sets).sqrt(),
        );
    }
    Ok(())
}

#[test]
fn intervals_of_random_intercepts_cover_under_a_proper_prior() -> Outcome {
    check_coverage(&intercept(of_sizes(&[1, 3, 8, 2])), 400)
}

#[test]
fn intervals_of_random_slopes_cover_under_a_proper_prior() -> Outcome {
    check_coverage(&slope(of_sizes(&[2, 6, 8, 5])), 300)
}

fn numbers(cells: Vec<String>) -> Vec<f64> {
    cells.iter().map(|cell| cell.parse().unwrap()).collect()
}

fn indicator(cells: Vec<String>, label: &str) -> Vec<f64> {
    cells.iter().map(|cell| f64::from(cell == label)).collect()
}

fn labelled(cells: &[String]) -> Groups<'_> {
    Groups::labelled(cells.iter().map(String::as_str))
}

fn fit(x: &[Vec<f64>], y: &[f64], terms: Vec<RandomTerm>, groups: &[Groups]) -> MixedPosterior {
    let x: Array2<f64> = stack(Axis(1), &Vec::from_iter(x.iter().map(|x| aview1(x)))).unwrap();
    let mut summary = MixedSummary::new(Basis::linear(x.ncols()).unwrap(), terms).unwrap();
    summary.add_rows(Rows::new(&x, y), groups).unwrap();
    summary.posterior(&MixedPrior::default()).unwrap()
}

#[track_caller]
fn has_interval(fit: &MixedPosterior, weight: usize, ends: [f64; 2], tolerance: f64) {
    let found = fit.fixed().weight(weight).unwrap().interval(0.95).unwrap();
    near(found.lower, ends[0], tolerance);
    near(found.upper, ends[1], tolerance);
}

#[test]
#[ignore = "needs CONJUGATE_REFERENCE_DATA"]
fn public_tables_give_the_reference_intervals() -> Outcome {
    let table = public_table("Orthodont.csv");
    let x = [numbers(table("age")), indicator(table("Sex"), "Male")];
    let (y, subjects) = (numbers(table("distance")), table("Subject"));
    let found = fit(
        &x,
        &y,
        vec![RandomTerm::new("Subject")],
        &[labelled(&subjects)],
    );
    has_interval(&found, 1, [0.538_241_73, 0.782_128_64], 0.0005);
    has_interval(&found, 2, [0.722_250_24, 3.919_795_2], 0.006);

    let table = public_table("Oats.csv");
    let variety = |label| indicator(table("Variety"), label);
    let x = [
        numbers(table("nitro")),
        variety("Marvellous"),
        variety("Victory"),
    ];
    let blocks = table("Block");
    let plots = Vec::from_iter(
        blocks
            .iter()
            .zip(table("Variety"))
            .map(|(a, b)| format!("{a}:{b}")),
    );
    let terms = vec![RandomTerm::new("Block"), RandomTerm::new("Block:Variety")];
    let found = fit(
        &x,
        &numbers(table("yield")),
        terms,
        &[labelled(&blocks), labelled(&plots)],
    );
    has_interval(&found, 1, [60.269_196, 87.064_137], 0.05);
    has_interval(&found, 3, [-23.808_491, 10.058_491], 0.07);

    let table = public_table("sleepstudy.csv");
    let (x, subjects) = ([numbers(table("Days"))], table("Subject"));
    let terms = vec![RandomTerm::new("Subject").with_slope("Days")];
    let groups = [labelled(&subjects).with_slopes(&x[0])];
    let found = fit(&x, &numbers(table("Reaction")), terms, &groups);
    has_interval(&found, 1, [7.437_541_6, 13.497_038], 0.6);

    let table = public_table("bcg.csv");
    let [year, effect, error] = ["year", "yi", "se"].map(|name| numbers(table(name)));
    let rows = Rows::new(&year, &effect).with_sigmas(&error);
    let summary = MixedSummary::of_studies(Basis::polynomial(1)?, rows)?;
    let found = summary.posterior(&MixedPrior::known_errors())?;
    has_interval(&found, 1, [-0.011_121_416, 0.064_893_748], 0.0002);
    Ok(())
}
