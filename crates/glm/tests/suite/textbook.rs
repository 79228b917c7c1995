//! The posteriors as a textbook writes them, on the raw rows. They share no code with the library.

use conjugate_glm::{Family, Rows};
use statrs::function::gamma::ln_gamma;

/// A data set, with the design row by row.
#[derive(Clone, Debug)]
pub struct Data {
    pub family: Family,
    pub columns: usize,
    pub design: Vec<f64>,
    pub responses: Vec<f64>,
    /// The trials or the exposures.
    pub sizes: Vec<f64>,
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

/// The lower-triangular Cholesky factor, from the lower triangle. It holds NaN if there is none.
pub fn cholesky(mut matrix: Vec<f64>, size: usize) -> Vec<f64> {
    for i in 0..size {
        for j in 0..=i {
            let rest = matrix[i * size + j] - dot(&matrix[i * size..][..j], &matrix[j * size..]);
            matrix[i * size + j] = if i == j {
                rest.sqrt()
            } else {
                rest / matrix[j * size + j]
            };
        }
    }
    matrix
}

impl Data {
    pub fn rows(&self) -> Rows<'_> {
        let rows = Rows::new(&self.design, self.columns, &self.responses);
        match self.family {
            Family::Binomial | Family::BetaBinomial => rows.with_trials(&self.sizes),
            Family::Poisson | Family::NegativeBinomial => rows.with_exposures(&self.sizes),
            _ => rows,
        }
    }

    /// Each row's inputs, response and size.
    pub fn iter(&self) -> impl Iterator<Item = (&[f64], f64, f64)> {
        let outcomes = self.responses.iter().zip(&self.sizes);
        let rows = self.design.chunks(self.columns).zip(outcomes);
        rows.map(|(x, (&y, &size))| (x, y, size))
    }

    /// ln of a row's probability, less what depends on the row alone.
    pub fn ln_probability(&self, y: f64, size: f64, predictor: f64, dispersion: f64) -> f64 {
        let k = dispersion;
        // Past this, differences of ln Γ lose their digits, and the extra scatter is nil.
        let is_plain = k > 1e8;
        let binomial =
            || y * predictor - size * (predictor.max(0.0) + (-predictor.abs()).exp().ln_1p());
        let poisson = || y * (predictor + size.ln()) - size * predictor.exp();
        match self.family {
            Family::Binomial => binomial(),
            Family::BetaBinomial if is_plain => binomial(),
            Family::BetaBinomial => {
                let (a, b) = (k * logistic(predictor), k * logistic(-predictor));
                ln_gamma(a + y) - ln_gamma(a) + ln_gamma(b + (size - y)) - ln_gamma(b) + ln_gamma(k)
                    - ln_gamma(k + size)
            }
            Family::Poisson => poisson(),
            Family::NegativeBinomial if is_plain => poisson(),
            Family::NegativeBinomial => {
                let mean = size * predictor.exp();
                ln_gamma(y + k) - ln_gamma(k) - k * (mean / k).ln_1p()
                    + y * (mean / (mean + k)).ln()
            }
            _ => -k.ln() - 2.5 * (((y - predictor) / k).powi(2) / 4.0).ln_1p(),
        }
    }

    /// The W of Jeffreys' prior.
    pub fn information(&self, size: f64, predictor: f64) -> f64 {
        match self.family {
            Family::Binomial | Family::BetaBinomial => size / (2.0 + 2.0 * predictor.cosh()),
            Family::Poisson => size * predictor.exp(),
            Family::NegativeBinomial => logistic(predictor + size.ln()),
            _ => 1.0,
        }
    }

    /// The Cholesky factor of XᵀWX.
    pub fn information_root(&self, weights: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.columns * self.columns];
        for (x, _, size) in self.iter() {
            let information = self.information(size, dot(x, weights));
            for (i, row) in sums.chunks_mut(self.columns).enumerate() {
                let factor = information * x[i];
                row[..=i]
                    .iter_mut()
                    .zip(x)
                    .for_each(|(sum, x)| *sum += factor * x);
            }
        }
        cholesky(sums, self.columns)
    }

    /// The likelihood of the weights followed by ln of any dispersion.
    pub fn ln_likelihood(&self, parameters: &[f64]) -> f64 {
        let dispersion = parameters.get(self.columns).map_or(1.0, |ln| ln.exp());
        let term = |(x, y, size)| self.ln_probability(y, size, dot(x, parameters), dispersion);
        self.iter().map(term).sum()
    }

    /// The default prior of ln of the dispersion.
    pub fn ln_dispersion_prior(&self, ln_dispersion: f64) -> f64 {
        let spread = (-0.5 * ln_dispersion).exp();
        match self.family {
            Family::BetaBinomial => spread.ln(),
            Family::NegativeBinomial => spread.ln() - spread,
            _ => 0.0,
        }
    }

    /// The posterior under the default prior.
    pub fn ln_posterior(&self, parameters: &[f64]) -> f64 {
        let mut sum = self.ln_likelihood(parameters);
        if self.family != Family::StudentT {
            let root = self.information_root(parameters);
            sum += root
                .iter()
                .step_by(self.columns + 1)
                .map(|x| x.ln())
                .sum::<f64>();
        }
        sum += parameters
            .get(self.columns)
            .map_or(0.0, |&ln| self.ln_dispersion_prior(ln));
        if sum.is_finite() {
            sum
        } else {
            f64::NEG_INFINITY
        }
    }
}
