//! Which weights the rows bound, against cases that can be seen and against a search of directions.

use conjugate_glm::Bounds::{self, Both, LowerOnly, Neither, UpperOnly};
use conjugate_glm::distributions::Tail;
use conjugate_glm::distributions::rand::rngs::StdRng;
use conjugate_glm::distributions::rand::{RngExt, SeedableRng};
use conjugate_glm::{Family, Regression};

use crate::support::{Outcome, data, doses, fit, normal};
use crate::textbook::{Data, dot};

fn bounds(data: &Data) -> Vec<Bounds> {
    Regression::new(data.family).bounds(data.rows()).unwrap()
}

#[test]
fn the_usual_kinds_of_separation_are_told_apart() {
    let yes_no = |x: &[f64]| bounds(&data(Family::Binomial, &[x], &[0.0, 0.0, 1.0, 1.0], &[1.0]));
    assert_eq!(yes_no(&[-2.0, -1.0, 1.0, 2.0]), [Neither, LowerOnly]);
    assert_eq!(
        yes_no(&[2021.0, 2022.0, 2023.0, 2024.0]),
        [UpperOnly, LowerOnly]
    );
    assert_eq!(yes_no(&[1.0, 0.0, 0.0, -1.0]), [Both, UpperOnly]);
    assert_eq!(yes_no(&[-2.0, 1e-6, 0.0, 2.0]), [Both, Both]);
    let counts = |y: &[f64]| data(Family::Poisson, &[&[0.0, 1.0]], y, &[1.0]);
    assert_eq!(bounds(&counts(&[0.0, 4.0])), [UpperOnly, LowerOnly]);
    assert_eq!(fit(&counts(&[4.0, 0.0])).bounds(), [Both, UpperOnly]);
    assert!(fit(&counts(&[4.0, 0.0])).is_separated() && !fit(&doses()).is_separated());
}

#[test]
fn one_separated_row_is_found_among_many() {
    let x = Vec::from_iter((0..20_000).map(f64::from));
    let label = Vec::from_iter(x.iter().map(|&x| f64::from(x == 777.0)));
    let y = Vec::from_iter(x.iter().map(|x| f64::from(x % 7.0 == 0.0)));
    let data = data(Family::Binomial, &[&x, &label], &y, &[1.0]);
    assert_eq!(bounds(&data), [Both, Both, LowerOnly]);
}

#[test]
fn the_bounds_are_those_of_the_cones_edges() {
    let (mut rng, mut separated) = (StdRng::seed_from_u64(1), 0);
    for _ in 0..300 {
        let rows = rng.random_range(4..12);
        let mut column = |low: i32, high: i32| {
            Vec::from_iter((0..rows).map(|_| f64::from(rng.random_range(low..=high))))
        };
        let (u, v, y) = (column(-2, 2), column(0, 1), column(0, 1));
        let data = data(Family::Binomial, &[&u, &v], &y, &[1.0]);
        let Ok(found) = Regression::new(data.family).bounds(data.rows()) else {
            continue;
        };
        // In three dimensions, every edge of the cone is the cross product of two rows.
        let cross =
            |a: &[f64], b: &[f64]| [1, 2, 0].map(|i| a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i]);
        let crosses = data
            .iter()
            .flat_map(|a| data.iter().map(move |b| cross(a.0, b.0)));
        let is_free =
            |edge: &[f64; 3]| data.iter().all(|(x, y, _)| (y - 0.5) * dot(x, edge) >= 0.0);
        let edges = Vec::from_iter(crosses.filter(is_free));
        for (column, bounds) in found.iter().enumerate() {
            let expected =
                [-1.0, 1.0].map(|sign| edges.iter().all(|edge| sign * edge[column] <= 0.0));
            assert_eq!(
                [Tail::Lower, Tail::Upper].map(|side| bounds.includes(side)),
                expected,
                "{data:?}"
            );
        }
        separated += u32::from(found != [Both; 3]);
    }
    assert!((50..250).contains(&separated), "{separated}");
}

#[test]
fn complete_separation_in_four_columns_is_not_vouched_for_without_a_proper_prior() -> Outcome {
    let u = [-1.9, -1.2, -0.8, -0.5, 0.4, 0.9, 1.3, 2.1];
    let v = [0.3, -1.1, 0.8, -0.2, 1.4, -0.6, 0.1, -0.9];
    let w = [1.0, 0.2, -0.7, -1.3, 0.5, 1.1, -0.4, -0.1];
    let data = data(
        Family::Binomial,
        &[&u, &v, &w],
        &u.map(|u| f64::from(u > 0.0)),
        &[1.0],
    );
    let mut regression = Regression::new(data.family).with_tolerance(1.0);
    let accuracy = regression.fit(data.rows())?.accuracy();
    assert!(accuracy.error < 1.0 && accuracy.may_miss_mass && !accuracy.is_met());
    for column in 1..4 {
        regression = regression.with_weight_prior(column, normal(0.0, 2.5));
    }
    assert!(
        regression
            .with_tolerance(0.05)
            .fit(data.rows())?
            .accuracy()
            .is_met()
    );
    Ok(())
}
