//! The course's first exercise: a detector's count rate, updated two ways and checked on a grid.

use conjugate_distributions::{Gamma, GammaPoisson, Model, Univariate};
use conjugate_grid::{Axis, Grid, Verdict};

/// Counts, each with its exposure in seconds.
const RUNS: [(u32, f64); 4] = [(3, 1.0), (12, 5.0), (0, 0.5), (41, 20.0)];

fn before_data() -> Model<GammaPoisson> {
    Model::new(GammaPoisson, Gamma::new(2.0, 1.0).unwrap())
}

fn all_at_once() -> Model<GammaPoisson> {
    let mut model = before_data();
    model.observe_all(RUNS).unwrap();
    model
}

#[test]
fn one_by_one_equals_all_at_once() {
    let (mut belief, mut ln_evidence) = (Gamma::new(2.0, 1.0).unwrap(), 0.0);
    for run in RUNS {
        let mut step = Model::new(GammaPoisson, belief);
        step.observe(run).unwrap();
        ln_evidence += step.ln_evidence().unwrap().unwrap();
        belief = step.posterior().unwrap();
    }
    assert_eq!(belief, Gamma::new(58.0, 27.5).unwrap());
    assert_eq!(belief, all_at_once().posterior().unwrap());
    assert!((ln_evidence - all_at_once().ln_evidence().unwrap().unwrap()).abs() < 1e-12);
}

#[test]
fn the_grid_agrees() {
    let ln_poisson = |(count, seconds): (u32, f64), rate: f64| {
        let ln_factorial: f64 = (1..=count).map(|factor| f64::from(factor).ln()).sum();
        f64::from(count) * (rate * seconds).ln() - rate * seconds - ln_factorial
    };
    let grid = Grid::new([Axis::linear(1e-4, 6.0)
        .unwrap()
        .with_points(60_001)
        .unwrap()])
    .unwrap();
    let posterior = grid
        .posterior(
            |at| at[0].ln() - at[0],
            |at| RUNS.iter().map(|&run| ln_poisson(run, at[0])).sum(),
        )
        .unwrap();

    let model = all_at_once();
    let closed = model.posterior().unwrap();
    let comparison = posterior.compare(|at| closed.ln_density(at[0]), model.ln_evidence().unwrap());
    assert_eq!(comparison.verdict, Verdict::Agrees);
    assert!(comparison.max_density_difference < 1e-6);
}
