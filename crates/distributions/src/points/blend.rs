//! A mixture of Student-t distributions, for a target that one proposal cannot follow.
//!
//! A target with long, thin arms gives huge weights to the few points that land in them. Each refit
//! is a step of expectation–maximisation, after which a new component is put on each such point. So
//! the mixture grows out along the arms.

use super::matrix::{Matrix, cholesky, dot, inverse, matrix};
use super::proposal::{Draws, Source, normal_score, uniform};
use crate::numeric::special::{LN_TAU, ln_gamma};

/// The components' degrees of freedom. A χ² variate with six comes from three uniform ones.
const DOF: f64 = 6.0;

const MOST_COMPONENTS: usize = 40;

#[derive(Clone)]
struct Component {
    share: f64,
    centre: Vec<f64>,
    /// The Cholesky factor of the scale matrix.
    root: Matrix,
    whitening: Matrix,
    /// The density at the centre.
    peak: f64,
}

pub(super) struct Blend(Vec<Component>);

/// The weighted sums from which one component is refitted. The moments are about its old centre.
struct Sums {
    weight: f64,
    squared_weight: f64,
    precision: f64,
    first: Vec<f64>,
    second: Matrix,
}

impl Component {
    fn new(share: f64, centre: Vec<f64>, root: Matrix) -> Self {
        let half = 0.5 * centre.len() as f64;
        let ln_volume: f64 = (0..centre.len()).map(|i| root[i][i].ln()).sum();
        let ln_constant =
            ln_gamma(0.5 * DOF + half) - ln_gamma(0.5 * DOF) - half * (LN_TAU + (0.5 * DOF).ln());
        Self {
            share,
            centre,
            whitening: inverse(&root),
            root,
            peak: (ln_constant - ln_volume).exp(),
        }
    }

    /// The density at `point` times the share, and the squared distance to it. The point's offset from
    /// the centre is left in `offset`.
    fn density(&self, point: &[f64], offset: &mut [f64]) -> (f64, f64) {
        let mut square = 0.0;
        for (i, row) in self.whitening.iter().enumerate() {
            offset[i] = point[i] - self.centre[i];
            square += dot(&row[..=i], offset).powi(2);
        }
        let falling = (1.0 + square / DOF).sqrt().recip();
        let power = DOF as i32 + point.len() as i32;
        (self.share * self.peak * falling.powi(power), square)
    }

    /// Moves to the weighted mean and scatter, as far as their effective number can be trusted.
    fn refit(&mut self, sums: &Sums) {
        let size = self.centre.len();
        let effective = sums.weight * sums.weight / sums.squared_weight;
        let trust = effective / (effective + (size * size) as f64 / 4.0 + 4.0);
        let shift = Vec::from_iter(sums.first.iter().map(|sum| sum / sums.precision));
        let scale = matrix(size, &|i, j| {
            let found = (sums.second[i][j] - sums.first[i] * shift[j]) / sums.weight;
            trust * found + (1.0 - trust) * dot(&self.root[i], &self.root[j])
        });
        if let Some(root) = cholesky(&scale, 0.0) {
            let centre = self.centre.iter().zip(shift).map(|(c, s)| c + trust * s);
            *self = Self::new(sums.weight, centre.collect(), root);
        }
    }
}

impl Blend {
    /// One component with the mean and covariance of weighted points, if they have a covariance.
    pub fn around<'a>(points: impl Iterator<Item = (f64, &'a [f64])> + Clone) -> Option<Self> {
        let size = points.clone().next()?.1.len();
        // The square roots of the weights are far more even, so a few heavy points do not decide it.
        let total: f64 = points.clone().map(|(weight, _)| weight.sqrt()).sum();
        let tempered = || points.clone().map(|(weight, x)| (weight.sqrt() / total, x));
        let centre = Vec::from_iter((0..size).map(|i| tempered().map(|(w, x)| w * x[i]).sum()));
        let scale = matrix(size, &|i, j| {
            let product = |(w, x): (f64, &[f64])| w * (x[i] - centre[i]) * (x[j] - centre[j]);
            if j <= i {
                tempered().map(product).sum()
            } else {
                0.0
            }
        });
        Some(Self(vec![Component::new(
            1.0,
            centre,
            cholesky(&scale, 0.0)?,
        )]))
    }

    fn sums(&self, draws: &Draws, weights: &[f64]) -> Vec<Sums> {
        let size = self.0[0].centre.len();
        let empty = |_| Sums {
            weight: 0.0,
            squared_weight: 0.0,
            precision: 0.0,
            first: vec![0.0; size],
            second: matrix(size, &|_, _| 0.0),
        };
        let (mut all, mut offset) = (Vec::from_iter(self.0.iter().map(empty)), vec![0.0; size]);
        // Capping the weights keeps a component from shrinking on to one heavy point.
        let cap = 0.25 / (weights.len() as f64).sqrt();
        let points = draws.points.chunks(size).zip(&draws.ln_densities);
        for ((point, ln_density), weight) in points.zip(weights).filter(|pair| *pair.1 > 1e-9) {
            let factor = weight.min(cap) / ln_density.exp();
            for (component, sums) in self.0.iter().zip(&mut all) {
                let (density, square) = component.density(point, &mut offset);
                let weight = factor * density;
                if weight < 1e-9 {
                    continue;
                }
                let precision = weight * (DOF + size as f64) / (DOF + square);
                sums.weight += weight;
                sums.squared_weight += weight * weight;
                sums.precision += precision;
                for (i, row) in sums.second.iter_mut().enumerate() {
                    let pull = precision * offset[i];
                    sums.first[i] += pull;
                    row[..=i]
                        .iter_mut()
                        .zip(&offset)
                        .for_each(|(sum, x)| *sum += pull * x);
                }
            }
        }
        all
    }

    /// Copies of the nearest components, moved to the heaviest points.
    fn births(&self, draws: &Draws, weights: &[f64]) -> Vec<Component> {
        const MOST_BIRTHS: usize = 3;
        /// A point is heavy if it has this many times the average weight.
        const HEAVY: f64 = 6.0;
        let size = self.0[0].centre.len();
        let points = weights.iter().copied().zip(draws.points.chunks(size));
        let mut heavy = Vec::from_iter(points.filter(|pair| pair.0 * weights.len() as f64 > HEAVY));
        heavy.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut offset = vec![0.0; size];
        let born = |&(weight, point): &(f64, &[f64])| {
            let densities = self
                .0
                .iter()
                .map(|own| (own.density(point, &mut offset).0, own));
            let (_, parent) = densities.max_by(|a, b| a.0.total_cmp(&b.0))?;
            Some(Component {
                share: weight.min(0.1),
                centre: point.to_vec(),
                ..parent.clone()
            })
        };
        heavy.iter().take(MOST_BIRTHS).filter_map(born).collect()
    }

    /// The share of the points that each component gets. Light ones get more than their mass, since
    /// they cover the tails.
    fn share_out(&mut self) {
        let (total, count) = (
            self.0.iter().map(|own| own.share).sum::<f64>(),
            self.0.len(),
        );
        for component in &mut self.0 {
            component.share = 0.7 * component.share / total + 0.3 / count as f64;
        }
    }
}

impl Source for Blend {
    fn draw(&self, count: usize, scrambling: u32, draws: &mut Draws) {
        let size = self.0[0].centre.len() as u32;
        let mut offset = vec![0.0; size as usize];
        for index in 0..count as u32 {
            let uniform = |dimension| uniform(index, dimension, scrambling);
            let mut left = uniform(0);
            let chosen = self.0.iter().find(|component| {
                left -= component.share;
                left < 0.0
            });
            let chosen = chosen.unwrap_or(&self.0[0]);
            let chi_square = -2.0 * (size + 1..size + 4).map(uniform).product::<f64>().ln();
            let stretch = (DOF / chi_square).sqrt();
            let scores =
                Vec::from_iter((1..=size).map(|axis| stretch * normal_score(uniform(axis))));
            let coordinates = chosen.centre.iter().zip(&chosen.root);
            let point = Vec::from_iter(coordinates.map(|(centre, row)| centre + dot(row, &scores)));
            let densities = self.0.iter().map(|own| own.density(&point, &mut offset).0);
            draws.ln_densities.push(densities.sum::<f64>().ln());
            draws.points.extend(point);
        }
    }

    fn refit(&mut self, draws: &Draws, weights: &[f64], _: f64) {
        let (births, sums) = (self.births(draws, weights), self.sums(draws, weights));
        for (component, sums) in self.0.iter_mut().zip(&sums) {
            component.share = sums.weight + f64::MIN_POSITIVE;
            component.refit(sums);
        }
        let room = MOST_COMPONENTS.saturating_sub(self.0.len());
        self.0.extend(births.into_iter().take(room));
        self.share_out();
    }
}
