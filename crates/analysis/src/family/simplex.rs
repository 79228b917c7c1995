//! The joint posterior of three shares, over the triangle where they add up to one.

use conjugate_distributions::Tail;
use conjugate_spec::values::Ruler;

use super::view::View;

const HEIGHT: f64 = 0.866_025_403_784_438_6;
/// Where each share is the whole.
pub const CORNERS: [(f64, f64); 3] = [(0.0, 0.0), (1.0, 0.0), (0.5, HEIGHT)];

pub struct Surface {
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    /// Densities, a row for each y, and NaN outside the triangle.
    pub values: Vec<Vec<f64>>,
    /// Rising densities, each with the mass above it.
    pub levels: Vec<(f64, f64)>,
}

pub fn position([_, second, third]: [f64; 3]) -> (f64, f64) {
    (second + third / 2.0, HEIGHT * third)
}

pub fn surface(view: &View) -> Option<Surface> {
    const POINTS: usize = 120;
    let ln_density = view.model.densities()?.ln_posterior().ok()?;
    let [_, second, third] = view.marginals.as_slice() else {
        return None;
    };
    let [(left, bottom), (right, top)] = [Tail::Lower, Tail::Upper].map(|tail| {
        position([
            0.0,
            second.posterior.tail_quantile_unchecked(tail, 1e-5),
            third.posterior.tail_quantile_unchecked(tail, 1e-5),
        ])
    });
    let [xs, ys] = [(left, right.min(1.0)), (bottom, top)].map(|(low, high)| {
        Vec::from_iter(
            Ruler {
                low,
                high,
                points: POINTS,
            }
            .evenly(),
        )
    });
    let density = |x: f64, y: f64| {
        let third = y / HEIGHT;
        let shares = [1.0 - x - third / 2.0, x - third / 2.0, third];
        if shares.iter().all(|&share| share > 0.0) {
            ln_density(&shares).exp()
        } else {
            f64::NAN
        }
    };
    let values: Vec<Vec<f64>> = ys
        .iter()
        .map(|&y| xs.iter().map(|&x| density(x, y)).collect())
        .collect();

    let mut falling: Vec<f64> = values
        .iter()
        .flatten()
        .copied()
        .filter(|value| value.is_finite())
        .collect();
    falling.sort_by(|a, b| b.total_cmp(a));
    let total: f64 = falling.iter().sum();
    let level = |mass: f64| {
        let mut above = 0.0;
        let density = falling.iter().find(|&density| {
            above += density;
            above >= mass * total
        });
        density.map(|&density| (density, mass))
    };
    Some(Surface {
        levels: [0.95, 0.8, 0.5]
            .into_iter()
            .map(level)
            .collect::<Option<_>>()?,
        xs,
        ys,
        values,
    })
}
