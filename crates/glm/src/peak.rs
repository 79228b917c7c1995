//! Climbing to a mode of the posterior.

use crate::error::{Error, ErrorKind, Result};
use crate::likelihood::Slopes;
use crate::matrix::{Matrix, difference, moved};
use crate::model::Model;
use crate::vector::dot;

/// A mode, and the normal distribution that has its curvature.
pub(crate) struct Peak {
    pub position: Vec<f64>,
    pub ln_density: f64,
    pub slopes: Slopes,
    /// Its rows are steps of one sd that are independent under that normal distribution. Only the last
    /// moves the last coordinate.
    pub axes: Matrix,
    /// Whether the climb reached the top. It does not if the density grows without bound.
    pub is_settled: bool,
    root: Matrix,
}

pub(crate) fn not_found() -> Error {
    let message = "no peak of the posterior was found; a prior may be far from what the rows say, \
                   or too vague for them";
    Error::new(ErrorKind::Irregular, message)
}

impl Peak {
    /// Newton's method, damped where the density is not concave, with steps halved until they gain.
    pub fn climb(model: &Model, start: &[f64]) -> Result<Self> {
        const MOST_STEPS: usize = 200;
        let mut position = start.to_vec();
        let mut height = model.height(start).ok_or_else(not_found)?;
        let mut steps = 0;
        loop {
            let slopes = model.slopes(&position, &height);
            let root = slopes.curvature.damped_cholesky().ok_or_else(not_found)?;
            let step = root.solve(&slopes.gradient);
            // This is the squared distance to the top, in sds.
            let distance = dot(&step, &slopes.gradient);
            // A logarithm or a logit is far from linear over more than a few units.
            let curved = model.scalars().filter(|(_, scalar)| scalar.is_curved());
            let longest = curved.fold(2.0, |most: f64, (index, _)| most.max(step[index].abs()));
            let attempt = |halvings: i32| {
                let next = moved(&position, 0.5f64.powi(halvings) * 2.0 / longest, &step);
                let found = model.height(&next)?;
                (found.ln_density > height.ln_density).then_some((next, found))
            };
            // Near the top, a step that fails has met rounding, and halving it would not help.
            let attempts = if distance < 1e-3 { 3 } else { 60 };
            let is_going = distance > 1e-7 && steps < MOST_STEPS;
            match is_going.then(|| (0..attempts).find_map(attempt)).flatten() {
                Some(better) => (position, height) = better,
                None => {
                    return Ok(Self {
                        position,
                        ln_density: height.ln_density,
                        slopes,
                        axes: root.lower_inverse(),
                        is_settled: distance < 1.0,
                        root,
                    });
                }
            }
            steps += 1;
        }
    }

    /// ln of the mass that Laplace's approximation gives this peak, up to a constant.
    pub fn ln_mass(&self) -> f64 {
        self.ln_density + self.axes.ln_determinant()
    }

    /// How far `position` lies along each of the axes.
    pub fn scores(&self, position: &[f64]) -> Vec<f64> {
        self.root
            .combine_rows(&difference(position, &self.position))
    }
}
