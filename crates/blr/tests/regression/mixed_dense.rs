//! Mixed models against N×N covariance matrices on a grid of their hyperparameters.

use conjugate_blr::distributions::Hyperprior;
use conjugate_blr::{
    Basis, InverseGamma, Membership, MixedPosterior, MixedPrior, MixedSummary, Normal, Prior,
    StudentT, Univariate,
};

use crate::mixed_support::*;
use crate::support::*;

type Matrix = Vec<Vec<f64>>;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn cholesky(size: usize, entry: impl Fn(usize, usize) -> f64) -> Matrix {
    let mut root: Matrix = Vec::new();
    for i in 0..size {
        let mut row = solve(&root, (0..i).map(|j| entry(i, j)));
        row.push((entry(i, i) - dot(&row, &row)).sqrt());
        root.push(row);
    }
    root
}

fn solve(lower: &Matrix, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut solved = Vec::with_capacity(lower.len() + 1);
    for (i, value) in values.into_iter().enumerate() {
        solved.push((value - dot(&lower[i], &solved)) / lower[i][i]);
    }
    solved
}

fn ln_diagonal(lower: &Matrix) -> f64 {
    (0..lower.len()).map(|i| lower[i][i].ln()).sum()
}

/// a·w + Σ z·b + noise, with each term's group and z. A group that no row has is a new one.
#[derive(Clone)]
struct Target {
    fixed: [f64; 2],
    effects: Vec<(usize, Vec<f64>)>,
    noise: f64,
}

/// The textbook posterior at one point of the grid, under flat weights.
struct Node {
    weight: f64,
    /// Each term's two spreads and their correlation.
    terms: Vec<[f64; 3]>,
    /// The residual sum of squares.
    squares: f64,
    /// Each target's centre, and its sd over σ.
    targets: Vec<(f64, f64)>,
}

fn node(
    data: &Grouped,
    rows: &[Target],
    targets: &[Target],
    terms: Vec<[f64; 3]>,
    is_known: bool,
) -> Node {
    let covariance = |a: &Target, b: &Target| {
        let mut sum = 0.0;
        for (((g, u), (h, v)), [s, t, rho]) in a.effects.iter().zip(&b.effects).zip(&terms) {
            if g == h {
                sum += s * s * u[0] * v[0];
                if u.len() > 1 {
                    sum += t * t * u[1] * v[1] + rho * s * t * (u[0] * v[1] + u[1] * v[0]);
                }
            }
        }
        sum
    };
    let root = cholesky(rows.len(), |i, j| {
        covariance(&rows[i], &rows[j]) + f64::from(i == j) * rows[i].noise.powi(2)
    });
    let x = [0, 1].map(|j| solve(&root, rows.iter().map(|row| row.fixed[j])));
    let y = solve(&root, data.y.iter().copied());
    let precision = cholesky(2, |i, j| dot(&x[i], &x[j]));
    let explained = solve(&precision, [0, 1].map(|j| dot(&x[j], &y)));
    let squares = dot(&y, &y) - dot(&explained, &explained);
    let krige = |target: &Target| {
        let c = solve(&root, rows.iter().map(|row| covariance(row, target)));
        let gap = solve(&precision, [0, 1].map(|j| target.fixed[j] - dot(&x[j], &c)));
        let variance = covariance(target, target) - dot(&c, &c) + dot(&gap, &gap);
        let sd = (variance + target.noise.powi(2)).sqrt();
        (dot(&c, &y) + dot(&gap, &explained), sd)
    };
    let misfit = if is_known {
        squares
    } else {
        (rows.len() - 2) as f64 * squares.ln()
    };
    Node {
        weight: (-ln_diagonal(&root) - ln_diagonal(&precision) - 0.5 * misfit).exp(),
        targets: targets.iter().map(krige).collect(),
        squares,
        terms,
    }
}

/// Each term's two spreads and their correlation, with the mass that they have under the flat prior.
type Grid = Vec<(f64, Vec<[f64; 3]>)>;

/// The grid for one correlated term whose input is near `centre`, which is far from zero.
///
/// With the intercept's spread s and the correlation ρ, let c = sρ and r = s√(1 − ρ²). The flat prior is
/// then d arctan(c/r) dr, and the rows confine r and c + centre·t, where t is the slope's spread.
fn distant_grid(centre: f64) -> Grid {
    let sinh_cells = |unit: f64, reach: f64, count: u32| {
        let step = (reach / unit).asinh() / f64::from(count);
        let places = (0..count).map(move |index| (f64::from(index) + 0.5) * step);
        places.map(move |place| (place.cosh(), unit * place.sinh()))
    };
    let mut grid = Vec::new();
    for (t_mass, t) in sinh_cells(0.3 / centre, 6.0, 50) {
        for (r_mass, r) in sinh_cells(0.7, 6.0, 14) {
            let edge = |index: i32| (((0.14 * f64::from(index)).sinh() - centre * t) / r).atan();
            for index in -17..17 {
                let (low, high) = (edge(index), edge(index + 1));
                let (sin, cos) = low.midpoint(high).sin_cos();
                grid.push((t_mass * r_mass * (high - low), vec![[r / cos, t, sin]]));
            }
        }
    }
    grid
}

/// Every combination of the terms' hyperparameters.
fn grid(data: &Grouped, count: u32) -> Grid {
    // The likelihood is even in a spread, so the midpoint rule in its arcsinh converges quickly.
    let places = (0..count).map(|index| (f64::from(index) + 0.5) / f64::from(count));
    let reach = if count > 100 { 12.0 } else { 5.5 };
    let spreads = Vec::from_iter(places.map(|t| ((reach * t).cosh(), 0.4 * (reach * t).sinh())));
    let angles = (0..16).map(|index| (f64::from(index) + 0.5) * std::f64::consts::PI / 16.0);
    let correlations = Vec::from_iter(angles.map(|angle| (angle.sin(), angle.cos())));
    let mut grid = vec![(1.0, Vec::new())];
    for (term, _) in &data.terms {
        let none = vec![(1.0, 0.0)];
        let seconds = if term.columns() > 1 { &spreads } else { &none };
        let thirds = if term.is_correlated() {
            &correlations
        } else {
            &none
        };
        let mut wider = Vec::new();
        for (mass, earlier) in &grid {
            for (a, b) in spreads
                .iter()
                .flat_map(|a| seconds.iter().map(move |b| (a, b)))
            {
                for c in thirds {
                    let terms = [earlier.clone(), vec![[a.1, b.1, c.1]]].concat();
                    wider.push((mass * a.0 * b.0 * c.0, terms));
                }
            }
        }
        grid = wider;
    }
    grid
}

/// Compares every kind of answer, allowing this much error in a probability.
fn compare(data: &Grouped, fit: &MixedPosterior, grid: Grid, tolerance: f64) -> Outcome {
    let (all, x) = (0..data.terms.len(), 0.7);
    let at = |x: f64, group: &dyn Fn(usize) -> usize, noise| Target {
        fixed: [1.0, x],
        effects: all
            .clone()
            .map(|term| (group(term), data.z(term, x)))
            .collect(),
        noise,
    };
    let row = |i: usize| at(data.x[i], &|term| data.terms[term].1[i], data.sigmas[i]);
    let rows = Vec::from_iter((0..data.y.len()).map(row));
    let index = |term: usize, row: usize| {
        let label = data.terms[term].1[row].to_string();
        fit.summary().group_index(term, &label).unwrap()
    };
    let nothing = Target {
        fixed: [0.0; 2],
        effects: all
            .clone()
            .map(|term| (0, vec![0.0; data.z(term, x).len()]))
            .collect(),
        noise: 0.0,
    };

    let weights = Target {
        fixed: [1.0, -2.0],
        ..nothing.clone()
    };
    let mut cases = vec![(weights, fit.fixed().combination(&[1.0, -2.0])?)];
    // The first term's group is that of one row, or new, and the others' are those of another.
    let (slopes, last) = ([x], rows.len() - 1);
    for (first, others) in [(Some(1), 1), (Some(1), last), (None, last)] {
        let row_of = |term| if term == 0 { first } else { Some(others) };
        let members = Vec::from_iter(all.clone().map(|term| {
            let known = |row| Membership::known(index(term, row));
            let member = row_of(term).map_or(Membership::new_group(), known);
            member.with_slopes(&slopes[..data.terms[term].0.slopes().len()])
        }));
        let group = |term: usize| row_of(term).map_or(usize::MAX, |row| data.terms[term].1[row]);
        cases.push((at(x, &group, 0.0), fit.curve(&[x], &members)?));
        cases.push((at(x, &group, 1.5), fit.predictive(&[x], &members, 1.5)?));
    }
    for term in all.clone() {
        let (mut target, column) = (nothing.clone(), data.terms[term].0.columns() - 1);
        target.effects[term].0 = data.terms[term].1[last];
        target.effects[term].1[column] = 1.0;
        let (effect, table) = (
            fit.effect(term, index(term, last), column)?,
            fit.effects(term)?,
        );
        let place = (index(term, last), column);
        near(table.means[place], effect.location(), 1e-9);
        let square = |part: &conjugate_blr::Marginal| {
            part.scale()
                .hypot(part.location() - effect.location())
                .powi(2)
        };
        let squares: f64 = effect
            .parts()
            .iter()
            .map(|(weight, part)| weight * square(part))
            .sum();
        close(table.standard_errors[place], squares.sqrt(), 1e-9);
        cases.push((target, effect));
    }

    let sigma = fit.sigma()?;
    let (targets, dof) = (
        Vec::from_iter(cases.iter().map(|case| case.0.clone())),
        (last - 1) as f64,
    );
    let nodes = Vec::from_iter(grid.into_iter().map(|(mass, terms)| {
        let node = node(data, &rows, &targets, terms, sigma.is_none());
        Node {
            weight: mass * node.weight,
            ..node
        }
    }));
    let total: f64 = nodes.iter().map(|node| node.weight).sum();
    let mean = |value: &dyn Fn(&Node) -> f64| {
        let weighty = nodes.iter().filter(|node| node.weight > 1e-11 * total);
        weighty.map(|node| node.weight * value(node)).sum::<f64>() / total
    };
    for (case, (_, found)) in cases.iter().enumerate() {
        for p in [0.025, 0.975] {
            let end = found.quantile(p)?;
            let exact = mean(&|node| {
                let (centre, sd) = node.targets[case];
                match sigma {
                    None => Normal::new(centre, sd).unwrap().cdf(end),
                    Some(_) => StudentT::new(centre, sd * (node.squares / dof).sqrt(), dof)
                        .unwrap()
                        .cdf(end),
                }
            });
            near(exact, p, tolerance);
        }
    }

    let loose = tolerance.max(1e-4);
    let Some(sigma) = sigma else {
        close(
            fit.sd(0, 0)?.mean().unwrap(),
            mean(&|node| node.terms[0][0]),
            1e-3,
        );
        return Ok(());
    };
    let variance = |node: &Node| InverseGamma::new(0.5 * dof, 0.5 * node.squares).unwrap();
    for p in [0.025, 0.975] {
        let end = sigma.quantile(p)?;
        near(mean(&|node| variance(node).cdf(end * end)), p, loose);
    }
    for term in all {
        for column in 0..data.terms[term].0.columns() {
            let end = fit.sd(term, column)?.quantile(0.975)?;
            let below = |node: &Node| variance(node).cdf((end / node.terms[term][column]).powi(2));
            near(mean(&below), 0.975, loose);
        }
        if data.terms[term].0.is_correlated() {
            let found = fit.correlation(term, 0, 1)?.mean().unwrap();
            near(found, mean(&|node| node.terms[term][2]), 4.0 * loose);
        }
    }
    let share = |node: &Node| {
        let between = |row: &Target| {
            let terms = row
                .effects
                .iter()
                .zip(&node.terms)
                .map(|((_, z), [s, t, rho])| {
                    let (a, b) = (s * z[0], z.get(1).map_or(0.0, |z| t * z));
                    a * a + b * b + 2.0 * rho * a * b
                });
            terms.sum::<f64>() / row.noise.powi(2)
        };
        let ratio = rows.iter().map(between).sum::<f64>() / rows.len() as f64;
        ratio / (1.0 + ratio)
    };
    near(fit.share_between()?.mean().unwrap(), mean(&share), loose);

    let (block, groups) = data.block(0..rows.len());
    let members = Vec::from_iter(data.terms.iter().enumerate().map(|(term, (declared, _))| {
        Membership::known(index(term, 2)).with_slopes(&data.x[2..2 + declared.slopes().len()])
    }));
    let fitted = fit.curve(&[data.x[2]], &members)?;
    near(
        fit.residuals(block, &groups)?[2],
        data.y[2] - fitted.location(),
        1e-9,
    );

    // Joint draws give that row's mean the same distribution.
    let (rng, ends) = (&mut rng(1), fitted.interval(0.5)?);
    let inside = (0..1000).filter(|_| {
        let draw = fit.sample(rng);
        let effect = |term: usize| {
            dot(
                &data.z(term, data.x[2]),
                &draw.effects[term].row(index(term, 2)).to_vec(),
            )
        };
        let effects: f64 = (0..data.terms.len()).map(effect).sum();
        ends.contains(draw.weights[0] + draw.weights[1] * data.x[2] + effects)
    });
    near(inside.count() as f64, 500.0, 55.0);
    Ok(())
}

/// An error of 0.05 sd at the end of a normal interval is this much probability.
const ON_POINTS: f64 = 0.003;

fn on_points(data: &Grouped, count: u32) -> Outcome {
    compare(
        data,
        &data.fit(&MixedPrior::default())?,
        grid(data, count),
        ON_POINTS,
    )
}

#[test]
fn unbalanced_intercepts_with_errors_of_their_own_match() -> Outcome {
    let groups = of_sizes(&[1, 2, 2, 2, 2, 2, 2, 7, 1, 4]);
    let mut data = Grouped::simulate(vec![intercept(groups)], 1.5, 1);
    data.sigmas[15..].fill(2.0);
    compare(
        &data,
        &data.fit(&MixedPrior::default())?,
        grid(&data, 300),
        1e-6,
    )
}

#[test]
fn a_variance_of_zero_matches() -> Outcome {
    let data = Grouped::simulate(vec![intercept((0..24).map(|i| i % 8))], 0.0, 2);
    compare(
        &data,
        &data.fit(&MixedPrior::default())?,
        grid(&data, 300),
        1e-6,
    )
}

#[test]
fn a_meta_regression_matches() -> Outcome {
    let mut data = Grouped::simulate(vec![intercept(0..12)], 1.0, 3);
    data.sigmas = (0..12).map(|i| 0.2 + 0.15 * f64::from(i)).collect();
    let summary = MixedSummary::of_studies(Basis::polynomial(1)?, data.block(0..12).0)?;
    compare(
        &data,
        &summary.posterior(&MixedPrior::known_errors())?,
        grid(&data, 300),
        1e-6,
    )
}

#[test]
fn nested_factors_match() -> Outcome {
    let terms = vec![
        intercept((0..29).map(|i| i / 2)),
        intercept((0..29).map(|i| i / 4)),
    ];
    on_points(&Grouped::simulate(terms, 1.5, 4), 40)
}

#[test]
fn crossed_factors_match() -> Outcome {
    let terms = vec![
        intercept((0..32).map(|i| i % 6)),
        intercept((0..32).map(|i| i / 4)),
    ];
    on_points(&Grouped::simulate(terms, 1.5, 5), 40)
}

#[test]
fn nested_factors_crossed_with_a_third_match() -> Outcome {
    let groups: [fn(usize) -> usize; 3] = [|i| i % 7, |i| i / 4, |i| i / 2];
    let terms = groups.map(|group| intercept((0..32).map(group)));
    on_points(&Grouped::simulate(terms.to_vec(), 1.0, 10), 22)
}

#[test]
fn uncorrelated_slopes_match() -> Outcome {
    let (term, groups) = slope(of_sizes(&[1, 4, 5, 3, 4, 2, 5, 4]));
    on_points(
        &Grouped::simulate(vec![(term.uncorrelated(), groups)], 1.5, 6),
        40,
    )
}

#[test]
fn correlated_slopes_match() -> Outcome {
    on_points(
        &Grouped::simulate(vec![slope(of_sizes(&[1, 4, 5, 3, 4, 2, 5, 4]))], 1.5, 7),
        24,
    )
}

#[test]
fn slopes_on_an_input_that_starts_at_zero_match() -> Outcome {
    let (term, groups) = slope(of_sizes(&[1, 4, 5, 3, 4, 2, 5, 4]));
    for (term, count) in [(term.clone().uncorrelated(), 40), (term, 24)] {
        let mut data = Grouped::simulate(vec![(term, groups.clone())], 0.7, 7);
        data.x.iter_mut().for_each(|x| *x += 1.5);
        on_points(&data, count)?;
    }
    Ok(())
}

#[test]
fn a_distant_slope_that_may_or_may_not_vary_matches() -> Outcome {
    for (centre, sd) in [(20.0, 0.5), (2000.0, 1.0)] {
        let mut data = Grouped::simulate(vec![slope((0..45).map(|i| i / 5))], sd, 3);
        data.x.iter_mut().for_each(|x| *x += centre);
        let fit = data.fit(&MixedPrior::default())?;
        let varies = fit.sd(0, 1)?.survival(0.2);
        assert!((0.02..0.98).contains(&varies), "both peaks have mass");
        compare(&data, &fit, distant_grid(centre), ON_POINTS)?;
    }
    Ok(())
}

#[test]
fn groups_that_are_enough_to_be_taken_several_at_once_match() -> Outcome {
    let mut data = Grouped::simulate(vec![intercept((0..50).map(|i| i % 35))], 1.0, 11);
    data.sigmas = (0..50).map(|i| 0.5 + 0.02 * f64::from(i)).collect();
    compare(
        &data,
        &data.fit(&MixedPrior::default())?,
        grid(&data, 300),
        1e-6,
    )?;
    let sizes = [vec![1; 27], vec![4; 6]].concat();
    on_points(
        &Grouped::simulate(vec![slope(of_sizes(&sizes))], 1.0, 12),
        24,
    )
}

#[test]
fn slopes_of_many_groups_with_the_same_inputs_match() -> Outcome {
    let (term, groups) = slope((0..30).map(|i| i / 3));
    let mut data = Grouped::simulate(vec![(term.uncorrelated(), groups)], 1.5, 8);
    data.x = (0..30).map(|i| f64::from(i % 3)).collect();
    on_points(&data, 40)
}

#[test]
fn the_evidence_under_a_proper_prior_is_the_integral_of_a_normal_density() -> Outcome {
    let one = vec![intercept((0..12).map(|i| i % 2))];
    let two = vec![slope((0..12).map(|i| i % 3))];
    for (terms, count, tolerance) in [(one, 200, 1e-6), (two, 24, 0.01)] {
        let (data, half) = (
            Grouped::simulate(terms, 1.0, 9),
            Hyperprior::half_normal(1.5)?,
        );
        let mut prior = MixedPrior::default().with_fixed(Prior::normal(0.25, 1.0)?)?;
        let columns = data.terms[0].0.columns();
        for column in 0..columns {
            prior = prior.with_spread(0, column, half.clone())?;
        }
        let (mut total, mut mass_in_all) = (0.0, 0.0);
        for (mass, terms) in grid(&data, count) {
            let ([s, t, rho], groups, x) = (terms[0], &data.terms[0].1, &data.x);
            let mass = mass * (half.ln_density(s) + half.ln_density(t)).exp();
            let root = cholesky(12, |i, j| {
                let between = s * s + t * t * x[i] * x[j] + rho * s * t * (x[i] + x[j]);
                4.0 * (1.0 + x[i] * x[j])
                    + f64::from(groups[i] == groups[j]) * between
                    + f64::from(i == j)
            });
            let y = solve(&root, data.y.iter().copied());
            total += mass * (-0.5 * dot(&y, &y) - ln_diagonal(&root)).exp();
            mass_in_all += mass;
        }
        let exact = (total / mass_in_all).ln() - 6.0 * std::f64::consts::TAU.ln();
        let fit = data.fit(&prior)?;
        near(fit.ln_evidence().unwrap(), exact, tolerance);
        // A normal prior is applied in the user's frame, and the effects are found in the summary's.
        let members = [Membership::typical()];
        near(
            fit.curve(&[2.0], &members)?.location(),
            fit.fixed().curve(&[2.0])?.location(),
            1e-10,
        );
    }
    Ok(())
}
