//! The reference: Hamiltonian Monte Carlo on the textbook's density, with random-walk steps between.
//!
//! The fit under test supplies a start and the scales of the steps. Those affect only the speed, since
//! every move is accepted or rejected on the textbook's density.

use conjugate_glm::distributions::rand::rngs::StdRng;
use conjugate_glm::distributions::rand::{RngExt, SeedableRng};
use conjugate_glm::distributions::{Normal, Univariate};
use conjugate_glm::{Family, Posterior};

use crate::textbook::{Data, cholesky, dot, logistic};

pub const PROBABILITIES: [f64; 3] = [0.025, 0.5, 0.975];

pub struct Quantile {
    pub value: f64,
    /// Its standard error, from the spread between batches.
    pub error: f64,
}

struct Chain<'a> {
    data: &'a Data,
    rng: StdRng,
    /// The weights, and then ln of any dispersion.
    position: Vec<f64>,
    height: f64,
    /// The Cholesky factor of the parameters' covariance.
    root: Vec<f64>,
    /// The design times the weights' part of that factor.
    whitened: Vec<f64>,
    /// Typical leverages, with which the force of Jeffreys' prior is approximated.
    leverages: Vec<f64>,
}

/// Each parameter's quantiles, from a run of `length` times the usual length.
pub fn quantiles(data: &Data, fit: &Posterior, seed: u64, length: usize) -> Vec<[Quantile; 3]> {
    const WARM_UP: usize = 2000;
    let mut chain = Chain::new(data, fit, 1000 * seed + length as u64);
    let mut step = 0.3;
    for round in 0..WARM_UP {
        let excess = f64::from(chain.advance(step)) - 0.7;
        step = (step * (excess / (10.0 + round as f64).sqrt()).exp()).clamp(0.1, 1.0);
    }
    let mut draws = vec![Vec::new(); chain.position.len()];
    for _ in 0..length * if data.columns > 12 { 50_000 } else { 100_000 } {
        chain.advance(step);
        draws
            .iter_mut()
            .zip(&chain.position)
            .for_each(|(own, &x)| own.push(x));
    }
    draws.iter().map(|own| summarise(own)).collect()
}

fn summarise(draws: &[f64]) -> [Quantile; 3] {
    const BATCHES: usize = 25;
    let mut sorted = draws.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let at = |p: f64| sorted[((p * sorted.len() as f64) as usize).min(sorted.len() - 1)];
    PROBABILITIES.map(|p| {
        let value = at(p);
        let excess = |batch: &[f64]| {
            batch.iter().filter(|&&x| x < value).count() as f64 / batch.len() as f64 - p
        };
        let squares: f64 = draws
            .chunks(draws.len() / BATCHES)
            .map(|batch| excess(batch).powi(2))
            .sum();
        let doubt = (squares / (BATCHES * (BATCHES - 1)) as f64).sqrt();
        Quantile {
            value,
            error: (at(p + 2.0 * doubt) - at(p - 2.0 * doubt)) / 4.0,
        }
    })
}

/// Each row's leverage, averaged over these draws of the weights.
pub fn leverages(data: &Data, draws: &[Vec<f64>]) -> Vec<f64> {
    let mut leverages = vec![0.0; data.responses.len()];
    for weights in draws {
        let root = data.information_root(weights);
        for ((x, _, size), sum) in data.iter().zip(&mut leverages) {
            let mut solved = Vec::new();
            for (i, row) in root.chunks(data.columns).enumerate() {
                solved.push((x[i] - dot(&solved, row)) / row[i]);
            }
            *sum += data.information(size, dot(x, weights)) * dot(&solved, &solved)
                / draws.len() as f64;
        }
    }
    leverages
}

impl<'a> Chain<'a> {
    fn new(data: &'a Data, fit: &Posterior, seed: u64) -> Self {
        let mut draws = fit.draws(2000, seed).unwrap();
        for dispersion in draws
            .iter_mut()
            .filter_map(|draw| draw.get_mut(data.columns))
        {
            *dispersion = dispersion.ln();
        }
        let size = draws[0].len();
        let average =
            |f: &dyn Fn(&Vec<f64>) -> f64| draws.iter().map(f).sum::<f64>() / draws.len() as f64;
        let means = Vec::from_iter((0..size).map(|i| average(&|x| x[i])));
        let covariance = |i: usize, j: usize| match j <= i {
            true => average(&|x| (x[i] - means[i]) * (x[j] - means[j])),
            false => 0.0,
        };
        let root = cholesky(
            (0..size * size)
                .map(|at| covariance(at / size, at % size))
                .collect(),
            size,
        );
        let along =
            |x: &[f64], j: usize| (0..data.columns).map(|i| x[i] * root[i * size + j]).sum();
        let whitened = data
            .iter()
            .flat_map(|(x, ..)| (0..data.columns).map(move |j| along(x, j)));
        Self {
            data,
            rng: StdRng::seed_from_u64(seed),
            position: draws[0].clone(),
            height: data.ln_posterior(&draws[0]),
            whitened: whitened.collect(),
            root,
            leverages: leverages(data, &draws[..100]),
        }
    }

    fn normals(&mut self, count: usize) -> Vec<f64> {
        let normal = Normal::new(0.0, 1.0).unwrap();
        (0..count).map(|_| normal.sample(&mut self.rng)).collect()
    }

    fn accept(&mut self, proposed: Vec<f64>, ln_correction: f64) -> bool {
        let height = self.data.ln_posterior(&proposed);
        let is_accepted = self.rng.random::<f64>().ln() < height - self.height + ln_correction;
        if is_accepted {
            (self.position, self.height) = (proposed, height);
        }
        is_accepted
    }

    /// One round of moves. It returns whether the Hamiltonian one was accepted.
    fn advance(&mut self, step: f64) -> bool {
        let (columns, size) = (self.data.columns, self.position.len());
        if size > columns {
            let mut proposed = self.position.clone();
            proposed[columns] += 2.4 * self.root[size * size - 1] * self.normals(1)[0];
            self.accept(proposed, 0.0);
        }
        // Under separation the posterior is a cone, along which rescaling the weights moves best.
        if self.data.family == Family::Binomial && columns <= 12 {
            let ln_factor = self.normals(1)[0] / (columns as f64).sqrt();
            let proposed = self.position.iter().map(|x| x * ln_factor.exp()).collect();
            self.accept(proposed, columns as f64 * ln_factor);
        }
        let step = step * self.rng.random_range(0.5..1.5);
        let leaps = self.rng.random_range(2..=4);
        self.hamiltonian_move(step, leaps)
    }

    /// Leapfrog steps keep volume and can be reversed under any force, so an approximate one will do.
    fn hamiltonian_move(&mut self, step: f64, leaps: u32) -> bool {
        let (columns, size) = (self.data.columns, self.position.len());
        let (mut momentum, mut shift) = (self.normals(columns), vec![0.0; columns]);
        let energy = 0.5 * dot(&momentum, &momentum);
        let dispersion = self.position.get(columns).map_or(1.0, |ln| ln.exp());
        let starts = Vec::from_iter(self.data.iter().map(|(x, ..)| dot(x, &self.position)));
        for leap in 0..=leaps {
            let kick = if leap == 0 || leap == leaps {
                0.5 * step
            } else {
                step
            };
            for (row, x) in self.whitened.chunks(columns).enumerate() {
                let push = kick * self.force(row, starts[row] + dot(x, &shift), dispersion);
                momentum.iter_mut().zip(x).for_each(|(m, x)| *m += push * x);
            }
            if leap < leaps {
                shift
                    .iter_mut()
                    .zip(&momentum)
                    .for_each(|(s, m)| *s += step * m);
            }
        }
        let mut proposed = self.position.clone();
        for (weight, row) in proposed[..columns].iter_mut().zip(self.root.chunks(size)) {
            *weight += dot(row, &shift);
        }
        self.accept(proposed, energy - 0.5 * dot(&momentum, &momentum))
    }

    /// Roughly the derivative of the log posterior in one row's predictor.
    fn force(&self, row: usize, predictor: f64, k: f64) -> f64 {
        let (y, size, half) = (
            self.data.responses[row],
            self.data.sizes[row],
            0.5 * self.leverages[row],
        );
        match self.data.family {
            Family::Binomial | Family::BetaBinomial => {
                let p = logistic(predictor);
                let inflation = if size > 1.0 {
                    (k + size) / (k + 1.0)
                } else {
                    1.0
                };
                (y - size * p) / inflation + half * (1.0 - 2.0 * p)
            }
            Family::Poisson => y - size * predictor.exp() + half,
            Family::NegativeBinomial => {
                let mean = size * predictor.exp();
                (y - mean) / (1.0 + mean / k) + half / (1.0 + mean)
            }
            _ => 5.0 * (y - predictor) / (4.0 * k * k + (y - predictor).powi(2)),
        }
    }
}
