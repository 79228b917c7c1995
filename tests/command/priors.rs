//! `--prior 'NAME ~ DISTRIBUTION'`, against plain sums of prior × likelihood over dense lattices.

use std::f64::consts::{PI, TAU};

use serde_json::Value;

use crate::support::{Scratch, ends, named, warning_codes};

fn normal(x: f64, mean: f64, sd: f64) -> f64 {
    -0.5 * ((x - mean) / sd).powi(2) - sd.ln() - 0.5 * TAU.ln()
}

fn cauchy(x: f64, center: f64, scale: f64) -> f64 {
    (scale / PI / (scale * scale + (x - center).powi(2))).ln()
}

fn exponential(x: f64, rate: f64) -> f64 {
    rate.ln() - rate * x
}

fn ln_factorial(count: f64) -> f64 {
    (1..=count as u32)
        .map(|factor| f64::from(factor).ln())
        .sum()
}

/// The edges of so many equal cells.
fn even(low: f64, high: f64, cells: u32) -> Vec<f64> {
    (0..=cells)
        .map(|edge| low + (high - low) * f64::from(edge) / f64::from(cells))
        .collect()
}

/// Cells that are narrowest within `scale` of zero.
fn stretched(low: f64, high: f64, scale: f64, cells: u32) -> Vec<f64> {
    let edges = even((low / scale).asinh(), (high / scale).asinh(), cells);
    edges.into_iter().map(|edge| scale * edge.sinh()).collect()
}

/// The midpoint rule on up to three axes.
struct Lattice {
    edges: Vec<Vec<f64>>,
    /// Each cell's middle with its probability.
    cells: Vec<([f64; 3], f64)>,
    ln_integral: f64,
}

impl Lattice {
    fn new(edges: &[Vec<f64>], ln_density: impl Fn([f64; 3]) -> f64) -> Self {
        let mut cells = vec![([0.0; 3], 1.0)];
        for (axis, edges) in edges.iter().enumerate() {
            let split = |(mut point, volume): ([f64; 3], f64)| {
                edges.windows(2).map(move |ends| {
                    point[axis] = ends[0].midpoint(ends[1]);
                    (point, volume * (ends[1] - ends[0]))
                })
            };
            cells = cells.into_iter().flat_map(split).collect();
        }
        cells
            .iter_mut()
            .for_each(|(point, mass)| *mass = mass.ln() + ln_density(*point));
        let top = cells.iter().map(|cell| cell.1).fold(f64::MIN, f64::max);
        let ln_integral = top
            + cells
                .iter()
                .map(|cell| (cell.1 - top).exp())
                .sum::<f64>()
                .ln();
        cells
            .iter_mut()
            .for_each(|cell| cell.1 = (cell.1 - ln_integral).exp());
        Self {
            edges: edges.to_vec(),
            cells,
            ln_integral,
        }
    }

    fn mean(&self, of: impl Fn([f64; 3]) -> f64) -> f64 {
        self.cells
            .iter()
            .map(|&(point, mass)| mass * of(point))
            .sum()
    }

    /// Asserts that an estimate's ends and median cut off the right shares of one axis, to this many sds of a
    /// normal curve.
    #[track_caller]
    fn assert_holds(&self, axis: usize, estimate: &Value, tolerance: f64) {
        let ([low, high], edges) = (ends(estimate), &self.edges[axis]);
        for (x, share, density) in [
            (low, 0.025, 0.0584),
            (estimate["median"].as_f64().unwrap(), 0.5, 0.399),
            (high, 0.975, 0.0584),
        ] {
            let next = edges
                .partition_point(|&edge| edge < x)
                .clamp(1, edges.len() - 1);
            let (start, end) = (edges[next - 1], edges[next]);
            let part = |at: f64| {
                if (start..end).contains(&at) {
                    (x - start) / (end - start)
                } else {
                    f64::from(at < start)
                }
            };
            let found = self.mean(|point| part(point[axis]));
            assert!(
                (found - share).abs() < tolerance * density,
                "{found} lies below {x}, not {share}: {estimate}"
            );
        }
    }

    #[track_caller]
    fn assert_all_hold(&self, estimates: &Value, tolerance: f64) {
        (0..self.edges.len()).for_each(|axis| self.assert_holds(axis, &estimates[axis], tolerance));
    }
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!(
        found
            .as_f64()
            .is_some_and(|found| (found - expected).abs() < tolerance),
        "{found} for {expected}"
    );
}

fn priors(statements: &[&str]) -> String {
    statements
        .iter()
        .map(|statement| format!(" --prior '{statement}'"))
        .collect()
}

#[test]
fn a_conjugate_statement_is_the_closed_form_of_its_keys() {
    let scratch = Scratch::new();
    for (model, statement, keys) in [
        (
            "beta-binomial --given y=7,trials=20",
            "θ ~ Beta(2, 3)",
            "a=2,b=3",
        ),
        (
            "beta-binomial --given y=7,trials=20",
            "p ~ uniform(0, 1)",
            "a=1,b=1",
        ),
        (
            "gamma-poisson --given y=7",
            "rate ~ exponential(1/2)",
            "shape=1,rate=0.5",
        ),
        (
            "normal-normal --given y=7,sigma=2",
            "mean ~ normal(−3, 4)",
            "mean=-3,sd=4",
        ),
    ] {
        let [stated, keyed] =
            [statement, keys].map(|prior| scratch.json(&format!("fit {model} --prior '{prior}'")));
        assert_eq!(
            (&stated["posterior"], &stated["parameters"]),
            (&keyed["posterior"], &keyed["parameters"])
        );
    }
}

#[test]
fn a_bounded_prior_cuts_the_likelihood_of_a_proportion() {
    let line = "fit beta-binomial --given y=7,trials=20 --prior 'p ~ uniform(0.5, 0.9)' --next 3 --exceeds 2 --equals 0.3";
    let results = Scratch::new().json(line);
    let ln_likelihood = |p: f64| 77520f64.ln() + 7.0 * p.ln() + 13.0 * (1.0 - p).ln();
    let lattice = Lattice::new(&[even(0.5, 0.9, 20_000)], |[p, ..]| {
        ln_likelihood(p) - 0.4f64.ln()
    });
    lattice.assert_holds(0, &results["parameters"][0], 1e-5);
    assert_near(&results["ln_evidence"], lattice.ln_integral, 1e-7);
    assert_near(
        &results["predictive"]["probability_exceeds"],
        lattice.mean(|[p, ..]| p.powi(3)),
        1e-7,
    );
    assert_near(
        &results["point_hypothesis"]["ln_bayes_factor"],
        ln_likelihood(0.3) - lattice.ln_integral,
        1e-7,
    );
    assert_eq!(results["grid"]["verdict"], "agrees");
}

#[test]
fn a_prior_far_from_a_rate_gives_a_compromise_and_a_warning() {
    let results = Scratch::new()
        .json("fit gamma-poisson --given y=40,exposure=20 --prior 'rate ~ normal(30, 1)'");
    let ln_density = |[rate, ..]: [f64; 3]| {
        normal(rate, 30.0, 1.0) + 40.0 * (20.0 * rate).ln() - 20.0 * rate - ln_factorial(40.0)
    };
    let lattice = Lattice::new(&[even(0.0, 40.0, 40_000)], ln_density);
    lattice.assert_holds(0, &results["parameters"][0], 1e-5);
    assert_near(&results["ln_evidence"], lattice.ln_integral, 1e-7);
    assert!(warning_codes(&results).contains(&"prior-conflict"));
}

#[test]
fn a_cauchy_prior_keeps_both_of_its_peaks() {
    let scratch = Scratch::new();
    // The second peak at zero is a million times narrower than the likelihood.
    for (y, scale) in [(3.7, 0.02), (6.0, 1e-6)] {
        let results = scratch.json(&format!(
            "fit normal-normal --given y={y},sigma=1 --prior 'mean ~ cauchy(0, {scale})'"
        ));
        let lattice = Lattice::new(&[stretched(-10.0, 15.0, scale, 60_000)], |[mean, ..]| {
            cauchy(mean, 0.0, scale) + normal(y, mean, 1.0)
        });
        lattice.assert_holds(0, &results["parameters"][0], 1e-4);
        assert_near(&results["ln_evidence"], lattice.ln_integral, 1e-6);
        assert_eq!(results["parameters"][0]["hdr"].as_array().unwrap().len(), 2);
    }
}

const VALUES: [f64; 6] = [4.1, 6.3, 2.2, 7.9, 5.0, 3.4];

fn values() -> Scratch {
    Scratch::with_data(
        &VALUES
            .iter()
            .fold("y\n".to_owned(), |text, y| format!("{text}{y}\n")),
    )
}

#[test]
fn a_mean_and_a_sigma_have_their_own_priors() {
    let line = format!(
        "fit normal data.csv --y y --equals mean=3{}",
        priors(&["mean ~ cauchy(1, 2)", "sigma ~ uniform(0, 3)"])
    );
    let results = values().json(&line);
    let ln_likelihood =
        |mean, sigma| VALUES.iter().map(|&y| normal(y, mean, sigma)).sum::<f64>() - 3f64.ln();
    let lattice = Lattice::new(
        &[even(-4.0, 13.0, 500), even(0.0, 3.0, 400)],
        |[mean, sigma, _]| cauchy(mean, 1.0, 2.0) + ln_likelihood(mean, sigma),
    );
    lattice.assert_all_hold(&results["parameters"], 2e-3);
    assert_near(&results["ln_evidence"], lattice.ln_integral, 1e-4);
    let variance = lattice.mean(|[mean, sigma, _]| mean * mean + sigma * sigma)
        - lattice.mean(|at| at[0]).powi(2);
    assert_near(&results["predictive"]["sd"], variance.sqrt(), 1e-4);
    let null = Lattice::new(&[even(0.0, 3.0, 4000)], |[sigma, ..]| {
        ln_likelihood(3.0, sigma)
    });
    assert_near(
        &results["point_hypothesis"]["ln_bayes_factor"],
        null.ln_integral - lattice.ln_integral,
        1e-4,
    );
}

#[test]
fn a_weibull_learns_its_shape_and_its_lives_under_priors() {
    let line = format!(
        "fit gamma-weibull data.csv --y y --exceeds 6{}",
        priors(&["shape ~ uniform(1, 4)", "scale ~ exponential(0.1)"])
    );
    let results = values().json(&line);
    let ln_density = |[shape, scale, _]: [f64; 3]| {
        let each = VALUES
            .iter()
            .map(|y| (shape / y).ln() + shape * (y / scale).ln() - (y / scale).powf(shape));
        each.sum::<f64>() + exponential(scale, 0.1) - 3f64.ln()
    };
    let lattice = Lattice::new(
        &[even(1.0, 4.0, 300), stretched(0.0, 150.0, 3.0, 700)],
        ln_density,
    );
    lattice.assert_all_hold(&results["parameters"], 2e-3);
    assert_near(&results["ln_evidence"], lattice.ln_integral, 1e-4);
    let survives = lattice.mean(|[shape, scale, _]| (-(6.0 / scale).powf(shape)).exp());
    assert_near(
        &results["predictive"]["probability_exceeds"],
        survives,
        1e-4,
    );
    let life = lattice.mean(|[shape, scale, _]| scale * 2f64.ln().powf(1.0 / shape));
    assert_near(
        &named(&results["derived"], "median_life")["mean"],
        life,
        1e-3,
    );
}

const POINTS: [(f64, f64); 8] = [
    (-3.0, -2.9),
    (-2.0, 0.4),
    (-1.0, -1.1),
    (0.0, 2.3),
    (1.0, 0.9),
    (2.0, 4.4),
    (3.0, 2.7),
    (4.0, 6.0),
];

fn line_with(statements: &[&str], options: &str) -> Value {
    let scratch = Scratch::with_data(&POINTS.iter().fold("x,y\n".to_owned(), |text, (x, y)| {
        format!("{text}{x},{y}\n")
    }));
    scratch.json(&format!(
        "fit regression data.csv --x x --y y {options}{}",
        priors(statements)
    ))
}

fn ln_line([intercept, slope, sigma]: [f64; 3]) -> f64 {
    POINTS
        .iter()
        .map(|&(x, y)| normal(y, intercept + slope * x, sigma))
        .sum()
}

#[test]
fn a_slope_under_a_far_prior_is_explained_by_more_noise() {
    let results = line_with(
        &[
            "intercept ~ normal(0, 3)",
            "x ~ normal(-3, 0.5)",
            "sigma ~ exponential(0.5)",
        ],
        "--equals x=1",
    );
    let ln_rest = |at: [f64; 3]| normal(at[0], 0.0, 3.0) + exponential(at[2], 0.5) + ln_line(at);
    let (intercepts, sigmas) = (even(-12.0, 14.0, 90), stretched(0.0, 35.0, 2.0, 100));
    let lattice = Lattice::new(
        &[intercepts.clone(), even(-5.5, 2.5, 100), sigmas.clone()],
        |at| normal(at[1], -3.0, 0.5) + ln_rest(at),
    );
    lattice.assert_all_hold(&results["parameters"], 0.02);
    assert_near(&results["ln_evidence"], lattice.ln_integral, 1e-3);
    let null = Lattice::new(&[intercepts, sigmas], |[intercept, sigma, _]| {
        ln_rest([intercept, 1.0, sigma])
    });
    assert_near(
        &results["point_hypothesis"]["ln_bayes_factor"],
        null.ln_integral - lattice.ln_integral,
        2e-3,
    );
    assert!(warning_codes(&results).contains(&"prior-conflict"));
}

#[test]
fn a_bounded_slope_keeps_to_its_bound() {
    let results = line_with(&["x ~ uniform(0, 0.8)"], "--derive 'step = 2 * x'");
    let axes = [
        stretched(-15.0, 17.0, 2.0, 110),
        even(0.0, 0.8, 80),
        stretched(0.0, 30.0, 1.0, 110),
    ];
    Lattice::new(&axes, |at| ln_line(at) - at[2].ln())
        .assert_all_hold(&results["parameters"], 0.02);
    assert_near(
        &results["derived"][0]["interval"][1],
        2.0 * ends(&results["parameters"][1])[1],
        1e-9,
    );
    assert_eq!(
        (&results["ln_evidence"], &results["grid"]["verdict"]),
        (&Value::Null, &"agrees".into())
    );
}

#[test]
fn a_cauchy_prior_gives_a_slope_two_peaks() {
    let results = line_with(
        &[
            "intercept ~ normal(0, 3)",
            "x ~ cauchy(0, 0.01)",
            "sigma ~ exponential(0.5)",
        ],
        "",
    );
    let axes = [
        even(-7.0, 10.0, 70),
        stretched(-3.0, 5.0, 0.01, 200),
        stretched(0.0, 20.0, 1.0, 70),
    ];
    let lattice = Lattice::new(&axes, |at| {
        normal(at[0], 0.0, 3.0) + cauchy(at[1], 0.0, 0.01) + exponential(at[2], 0.5) + ln_line(at)
    });
    lattice.assert_all_hold(&results["parameters"], 0.03);
    assert_near(&results["ln_evidence"], lattice.ln_integral, 2e-3);
    assert_eq!(results["parameters"][1]["hdr"].as_array().unwrap().len(), 2);
}

#[test]
fn several_priors_that_are_not_normal_go_on_weighted_points() {
    let results = line_with(
        &[
            "intercept ~ exponential(2)",
            "slopes ~ cauchy(0, 0.01)",
            "sigma ~ exponential(0.5)",
        ],
        "",
    );
    let axes = [
        stretched(0.0, 8.0, 0.2, 70),
        stretched(-3.0, 5.0, 0.01, 200),
        stretched(0.0, 20.0, 1.0, 70),
    ];
    let lattice = Lattice::new(&axes, |at| {
        exponential(at[0], 2.0) + cauchy(at[1], 0.0, 0.01) + exponential(at[2], 0.5) + ln_line(at)
    });
    lattice.assert_all_hold(&results["parameters"], 0.06);
    assert_near(&results["ln_evidence"], lattice.ln_integral, 0.02);
}

const GROUPS: [[f64; 3]; 5] = [
    [9.1, 10.4, 9.7],
    [12.6, 11.1, 12.9],
    [8.2, 7.1, 8.8],
    [10.9, 12.0, 10.1],
    [13.5, 12.2, 14.1],
];

fn groups() -> Scratch {
    let rows = GROUPS
        .iter()
        .zip("abcde".chars())
        .flat_map(|(ys, group)| ys.map(|y| format!("{group},{y}\n")));
    Scratch::with_data(&format!("g,y\n{}", rows.collect::<String>()))
}

/// A group's mean and its deviations from that are independent.
fn ln_groups(mean: f64, sd: f64, sigma: f64) -> f64 {
    let one = |ys: &[f64; 3]| {
        let own = ys.iter().sum::<f64>() / 3.0;
        let within: f64 = ys.iter().map(|&y| normal(y, own, sigma)).sum();
        within - normal(0.0, 0.0, sigma / 3f64.sqrt())
            + normal(own, mean, (sd * sd + sigma * sigma / 3.0).sqrt())
    };
    GROUPS.iter().map(one).sum()
}

#[test]
fn a_mixed_model_and_a_population_agree_with_the_lattice_however_far_the_prior_is() {
    let scratch = groups();
    // Under the second prior the posterior has two peaks: at one the mean follows the rows, and at the other the
    // sd explains why it does not.
    for (centre, width) in [(10.0, 3.0), (0.0, 2.2)] {
        let ln_density = |[mean, sigma, sd]: [f64; 3]| {
            normal(mean, centre, width)
                + exponential(sigma, 1.0)
                + 2f64.ln()
                + cauchy(sd, 0.0, 2.0)
                + ln_groups(mean, sd, sigma)
        };
        let lattice = Lattice::new(
            &[
                even(-10.0, 22.0, 130),
                stretched(0.0, 6.0, 0.5, 60),
                stretched(0.0, 200.0, 1.0, 90),
            ],
            ln_density,
        );
        let (of_mean, of_sigma) = (
            format!("normal({centre}, {width})"),
            "sigma ~ exponential(1)",
        );
        let stated = priors(&[
            &format!("intercept ~ {of_mean}"),
            of_sigma,
            "sd[g] ~ cauchy(0, 2)",
        ]);
        let mixed = scratch.json(&format!(
            "fit regression data.csv --formula 'y ~ 1 + (1 | g)'{stated}"
        ));
        lattice.assert_all_hold(&mixed["parameters"], 0.07);
        assert_near(&mixed["ln_evidence"], lattice.ln_integral, 0.02);

        let stated = priors(&[&format!("mean ~ {of_mean}"), of_sigma, "sd ~ cauchy(0, 2)"]);
        let pooled = scratch.json(&format!(
            "fit normal data.csv --y y --group g --pool --control a{stated}"
        ));
        for (axis, name) in ["mean", "sigma", "sd"].into_iter().enumerate() {
            lattice.assert_holds(axis, named(&pooled["population"], name), 0.03);
        }
        assert_near(&pooled["ln_evidence"], lattice.ln_integral, 2e-3);
        let first = lattice.mean(|[mean, sigma, sd]| {
            let pull = 1.0 / (1.0 + 3.0 * (sd / sigma).powi(2));
            pull * mean + (1.0 - pull) * GROUPS[0].iter().sum::<f64>() / 3.0
        });
        assert_near(&pooled["groups"][0]["parameters"][0]["mean"], first, 1e-3);
    }
}

#[test]
fn a_population_of_known_errors_takes_any_prior_on_its_mean() {
    let scratch = groups();
    let of_cauchy: fn(f64) -> f64 = |mean| cauchy(mean, 5.0, 1.0);
    for (statement, means, ln_prior) in [
        ("mean ~ cauchy(5, 1)", even(-25.0, 35.0, 900), of_cauchy),
        ("mean ~ uniform(0, 10)", even(0.0, 10.0, 900), |_| {
            0.1f64.ln()
        }),
    ] {
        let line = format!(
            "fit normal-normal data.csv --y y --known sigma=1 --group g --pool --control a{}",
            priors(&[statement, "sd ~ exponential(0.5)"])
        );
        let results = scratch.json(&line);
        let lattice = Lattice::new(&[means, stretched(0.0, 50.0, 1.0, 300)], |[mean, sd, _]| {
            ln_prior(mean) + exponential(sd, 0.5) + ln_groups(mean, sd, 1.0)
        });
        lattice.assert_all_hold(&results["population"], 0.005);
        assert_near(&results["ln_evidence"], lattice.ln_integral, 1e-3);
        let variance =
            lattice.mean(|[mean, sd, _]| mean * mean + sd * sd) - lattice.mean(|at| at[0]).powi(2);
        assert_near(&results["new_group"]["sd"], variance.sqrt(), 0.005);
    }
}

const COUNTS: [(f64, f64); 5] = [(-2.0, 0.0), (-1.0, 3.0), (0.0, 1.0), (1.0, 7.0), (2.0, 9.0)];

fn counts() -> Scratch {
    Scratch::with_data(&COUNTS.iter().fold("x,y,n\n".to_owned(), |text, (x, y)| {
        format!("{text}{x},{y},10\n")
    }))
}

fn ln_negative_binomial(y: f64, mean: f64, shape: f64) -> f64 {
    let rising: f64 = (0..y as u32)
        .map(|step| ((shape + f64::from(step)) / f64::from(step + 1)).ln())
        .sum();
    rising - shape * (mean / shape).ln_1p() + y * (mean / (mean + shape)).ln()
}

#[test]
fn a_population_of_rates_takes_priors_on_its_mean_and_its_shape() {
    let results = counts().json(&format!(
        "fit gamma-poisson data.csv --y y --noise extra{}",
        priors(&["rate ~ uniform(1, 4)", "shape ~ uniform(1, 6)"])
    ));
    let ln_density = |[mean, shape, _]: [f64; 3]| {
        COUNTS
            .iter()
            .map(|&(_, y)| ln_negative_binomial(y, mean, shape))
            .sum::<f64>()
            - 15f64.ln()
    };
    let lattice = Lattice::new(&[even(1.0, 4.0, 300), even(1.0, 6.0, 300)], ln_density);
    lattice.assert_all_hold(&results["parameters"], 2e-3);
    assert_near(&results["ln_evidence"], lattice.ln_integral, 1e-4);
}

#[test]
fn a_logistic_regression_finds_both_peaks_and_its_evidence() {
    [1e-3, 1e-4, 1e-5].into_iter().for_each(two_logistic_peaks);
}

fn two_logistic_peaks(scale: f64) {
    let stated = priors(&[
        "intercept ~ normal(0, 1.5)",
        &format!("x ~ cauchy(0, {scale})"),
    ]);
    let results = counts().json(&format!(
        "fit logistic data.csv --formula 'y ~ x' --trials n --equals x=0 --above x=0.1{stated}"
    ));
    let ln_rest = |intercept: f64, slope: f64| {
        let row = |&(x, y): &(f64, f64)| {
            let odds = intercept + slope * x;
            ln_factorial(10.0) - ln_factorial(y) - ln_factorial(10.0 - y) + y * odds
                - 10.0 * odds.exp().ln_1p()
        };
        normal(intercept, 0.0, 1.5) + COUNTS.iter().map(row).sum::<f64>()
    };
    let lattice = Lattice::new(
        &[even(-4.0, 3.0, 100), stretched(-2.0, 5.0, scale, 800)],
        |[intercept, slope, _]| cauchy(slope, 0.0, scale) + ln_rest(intercept, slope),
    );
    let far = lattice.mean(|at| f64::from(at[1] > 0.1));
    assert!((0.01..0.99).contains(&far));
    assert_near(&results["parameters"][1]["probability_above"], far, 0.015);
    lattice.assert_all_hold(&results["parameters"], 0.07);
    assert_near(&results["ln_evidence"], lattice.ln_integral, 0.02);
    let null = Lattice::new(&[even(-4.0, 3.0, 400)], |[intercept, ..]| {
        ln_rest(intercept, 0.0)
    });
    assert_near(
        &results["point_hypothesis"]["ln_bayes_factor"],
        null.ln_integral - lattice.ln_integral,
        0.03,
    );
}

#[test]
fn counts_and_heavy_noise_have_their_evidence_too() {
    let (scratch, weights) = (
        counts(),
        ["intercept ~ normal(1, 1)", "x ~ uniform(0, 0.5)"],
    );
    let poisson: fn(f64, f64, f64) -> f64 = |y, curve, _| y * curve - curve.exp() - ln_factorial(y);
    let beta_binomial = |y: f64, curve: f64, strength: f64| {
        let rising = |start: f64, count: f64| {
            (0..count as u32)
                .map(|step| ((start + f64::from(step)) / f64::from(step + 1)).ln())
                .sum::<f64>()
        };
        rising(strength / (1.0 + (-curve).exp()), y)
            + rising(strength / (1.0 + curve.exp()), 10.0 - y)
            - rising(strength, 10.0)
    };
    for (model, third, ln_row) in [
        ("poisson", None, poisson),
        ("poisson --noise extra", Some("shape"), |y, curve, shape| {
            ln_negative_binomial(y, curve.exp(), shape)
        }),
        (
            "logistic --trials n --noise extra",
            Some("strength"),
            beta_binomial,
        ),
        (
            "regression --noise heavy",
            Some("sigma"),
            |y, curve, sigma| {
                (0.375 / sigma).ln() - 2.5 * (0.25 * ((y - curve) / sigma).powi(2)).ln_1p()
            },
        ),
    ] {
        let other = third.map_or(String::new(), |name| {
            priors(&[&format!("{name} ~ uniform(1, 5)")])
        });
        let results = scratch.json(&format!(
            "fit {model} data.csv --formula 'y ~ x'{}{other}",
            priors(&weights)
        ));
        let axes = [even(-4.0, 7.0, 110), even(0.0, 0.5, 30), even(1.0, 5.0, 30)];
        let lattice = Lattice::new(
            &axes[..2 + usize::from(third.is_some())],
            |[intercept, slope, own]| {
                let rows: f64 = COUNTS
                    .iter()
                    .map(|&(x, y)| ln_row(y, intercept + slope * x, own))
                    .sum();
                rows + normal(intercept, 1.0, 1.0) + 2f64.ln() - third.map_or(0.0, |_| 4f64.ln())
            },
        );
        lattice.assert_all_hold(&results["parameters"], 0.07);
        assert_near(&results["ln_evidence"], lattice.ln_integral, 0.02);
    }
}

#[test]
fn before_any_data_the_results_are_the_priors() {
    let (scratch, weights) = (
        Scratch::new(),
        priors(&["intercept ~ normal(1, 3)", "x ~ normal(2, 2)"]),
    );
    let line = scratch.json(&format!(
        "fit regression --formula 'y ~ x' --predict-at 2{weights} --prior 'sigma ~ uniform(0, 6)'"
    ));
    assert_near(&line["predictions"][0]["mean"], 5.0, 1e-9);
    assert_near(
        &line["predictions"][0]["sd"],
        (9.0 + 16.0 + 12.0f64).sqrt(),
        1e-6,
    );
    let logistic = scratch.json(&format!("fit logistic --formula 'y ~ x'{weights}"));
    assert_near(
        &logistic["parameters"][1]["interval"][1],
        2.0 + 2.0 * 1.96,
        0.1,
    );
    let family = scratch
        .json("fit normal-normal --known sigma=1 --prior 'mean ~ uniform(0, 1000)' --exceeds 900");
    assert_near(&family["predictive"]["probability_exceeds"], 0.1, 1e-3);
    scratch.refuses(
        &format!("fit regression --formula 'y ~ x'{weights}"),
        2,
        &["the prior must be proper"],
    );
}

#[test]
fn the_prior_and_its_predictions_are_drawn_in_both_languages() {
    let (scratch, weights) = (
        counts(),
        priors(&["intercept ~ normal(0, 2)", "slopes ~ lognormal(0, 1)"]),
    );
    for language in ["en", "ko"] {
        for (index, model) in [
            format!("regression data.csv --x x --y y{weights} --figures priors,prior-predictive,grid"),
            format!("poisson --formula 'y ~ x' --predict-at 0 --predict-at 1{weights}"),
            "beta-binomial data.csv --y y --trials n --prior 'p ~ normal(0.3, 0.1)' --figures default,prior-predictive".to_owned(),
        ]
        .into_iter()
        .enumerate()
        {
            scratch.text(&format!("fit {model} --lang {language} --out {language}{index}"));
            let files = crate::support::files(&scratch.path(&format!("{language}{index}")));
            assert!(files.keys().any(|name| name.contains("prior-predictive")), "{:?}", files.keys());
        }
    }
}

#[test]
fn a_saved_fit_remembers_its_statements() {
    let scratch = values();
    let first =
        scratch.json("fit normal data.csv --y y --prior 'sigma ~ exponential(3)' --save fit.json");
    assert_eq!(
        scratch.json("fit normal --resume fit.json")["parameters"],
        first["parameters"]
    );
}

#[test]
fn no_model_ignores_a_prior() {
    let scratch =
        Scratch::with_data("x,y,n,g\n1,1,9,a\n2,3,9,a\n3,2,9,b\n4,6,9,b\n5,4,9,c\n6,8,9,c\n");
    let mut lines = Vec::from_iter(conjugate_analysis::models().iter().map(|listing| {
        let required = listing
            .signature
            .required
            .iter()
            .map(|role| match role.key() {
                "y" if listing.signature.several_y => " --y y,n",
                "trials" => " --trials n",
                "x" => " --x x",
                _ => " --y y",
            });
        let known = listing
            .signature
            .constants
            .iter()
            .map(|name| format!(" --known {name}=1"));
        format!(
            "{}{}{}",
            listing.name,
            required.collect::<String>(),
            known.collect::<String>()
        )
    }));
    lines.retain(|line| !line.starts_with("beta-bernoulli") && !line.starts_with("logistic"));
    lines.extend(
        [
            "logistic --x x --y y --trials n",
            "gamma-weibull --y y",
            "gamma-poisson --y y --pool",
            "gamma-poisson --y y --noise extra",
            "dirichlet-categorical --y g --split ,",
            "normal --y y --noise heavy",
            "normal --y y --noise ar1",
            "regression --x x --y y --noise growing",
            "regression --x x --y y --degree 0..2",
            "regression --x x --y y --select",
            "regression --formula 'y ~ x + (1 | g)'",
        ]
        .map(str::to_owned),
    );
    for line in lines {
        scratch.refuses(
            &format!("fit {line} data.csv --prior 'nothing ~ normal(0, 1)'"),
            2,
            &[],
        );
    }
    let line = "fit regression data.csv --x x --y y --prior";
    scratch.refuses(
        &format!("{line} 'z ~ flat'"),
        2,
        &["the parameters are intercept, x, sigma, slopes"],
    );
    scratch.refuses(
        &format!("{line} 'x ~ laplace(0, 1)'"),
        2,
        &["`laplace`", "normal(mean, sd)", "uniform(low, high)"],
    );
    scratch.refuses(
        &format!("{line} 'x ~ flat' --prior 'X ~ flat'"),
        2,
        &["two priors"],
    );
    scratch.refuses(
        &format!("{line} 'x = normal(0, 1)'"),
        2,
        &["expected NAME ~"],
    );
    scratch.refuses(&format!("{line} 'x ~ flat' --prior g=4"), 2, &["not both"]);
    scratch.refuses(
        &format!("{line} 'sigma ~ uniform(-2, -1)'"),
        2,
        &["values from 0"],
    );
}
