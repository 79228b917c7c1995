//! Automatic relevance determination: empirical Bayes with an α for each weight.
//!
//! Given the others, the best λⱼ = αⱼσ² has a closed form (Tipping and Faul, 2003). Each round moves
//! all of them there if that raises the evidence, and otherwise the most promising half, and so on.

use ndarray::Array1;

use super::surface::EvidenceSurface;
use crate::error::{Error, Result};
use crate::noise::{Noise, ln_likelihood};
use crate::posterior::Posterior;
use crate::prior::precision::Root;
use crate::prior::{Prior, Weights};
use crate::summary::Summary;
use crate::summary::rank::ROUNDING;
use crate::triangle::{Triangle, norm};

const MAX_ROUNDS: usize = 1000;

/// A rise in the log evidence too small to go on for.
const SETTLED: f64 = 1e-10;

/// The result of [`Summary::relevance`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Relevance {
    /// The precision of each weight: infinite if its feature is pruned, and 0 for a flat intercept.
    pub alphas: Array1<f64>,
    /// The posterior under those precisions, with the chosen σ as its known one.
    pub posterior: Posterior,
    /// Whether the search reached a peak, rather than its limit of 1,000 rounds.
    pub converged: bool,
}

impl Summary {
    /// Automatic relevance determination: gives each weight the α that maximises the evidence, which
    /// prunes the features that do not help.
    ///
    /// `prior` is [`Prior::empirical`], with a σ, mean or flat intercept if wished. The search climbs
    /// from that prior's optimum to a local peak. Like all empirical Bayes it is overconfident on
    /// few rows, and it keeps a useless feature about one time in three, with a small weight.
    ///
    /// ```
    /// use conjugate_blr::{Basis, Prior, Summary};
    ///
    /// let (x, y) = ([-2.0, -1.0, 0.0, 1.0, 2.0], [4.1, 0.9, 0.1, 1.0, 4.0]);
    /// let relevance = Summary::from_data(Basis::polynomial(2)?, &x, &y)?.relevance(&Prior::empirical())?;
    /// assert!(relevance.alphas[1].is_infinite() && relevance.alphas[2] < 2.0);
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `prior` is not empirical or fixes α, or as for [`posterior`](Self::posterior).
    pub fn relevance(&self, prior: &Prior) -> Result<Relevance> {
        if prior.weights != (Weights::Empirical { alpha: None }) {
            return Err(Error::parameter(
                "relevance needs an empirical prior whose alpha is not fixed",
            ));
        }
        let placed = prior.layout.place(self)?;
        let start = EvidenceSurface::placed(self, &placed)?.search(None, prior.known_sigma())?;
        let problem = Problem {
            data: placed.whitened(),
            count: self.weight() - placed.flat as f64,
            sigma: prior.known_sigma(),
            shortest: self.shortest_residual(),
        };
        let (state, converged) =
            problem.climb(vec![start.alpha.sqrt() * start.sigma; placed.units.len()]);

        let flat = std::iter::repeat_n(0.0, placed.flat);
        let alphas = flat
            .chain(state.roots.iter().map(|root| (root / state.sigma).powi(2)))
            .collect();
        // A precision this far above the data's pins a weight to its prior mean, to within rounding.
        let pinned = |j| {
            1e20 * problem
                .data
                .column_norm(j, 0)
                .max(start.alpha.sqrt() * start.sigma)
        };
        let roots = state
            .roots
            .iter()
            .enumerate()
            .map(|(j, root)| root.min(pinned(j)) / state.sigma);
        let (root, noise) = (Root::Diagonal(roots.collect()), Noise::Sigma(state.sigma));
        let mut posterior = self
            .update_normal(placed, &root, prior.width, Some(noise))?
            .posterior;
        posterior.perfect_fit = start.stop == super::surface::Stop::PerfectFit;
        Ok(Relevance {
            alphas,
            posterior,
            converged,
        })
    }
}

struct Problem {
    data: Triangle,
    count: f64,
    sigma: Option<f64>,
    shortest: f64,
}

struct State {
    /// √λⱼ, infinite for a pruned feature.
    roots: Vec<f64>,
    /// The columns of `factor`: features in use, then pruned ones, then y.
    order: Vec<usize>,
    used: usize,
    factor: Triangle,
    sigma: f64,
    ln_evidence: f64,
}

impl Problem {
    fn climb(&self, roots: Vec<f64>) -> (State, bool) {
        let mut state = self.evaluate(roots);
        for _ in 0..MAX_ROUNDS {
            let moves = self.moves(&state);
            let counts = std::iter::successors(Some(moves.len()), |count| Some(count / 2));
            let attempt = |count: usize| {
                let mut roots = state.roots.clone();
                moves[..count]
                    .iter()
                    .for_each(|&(_, j, root)| roots[j] = root);
                self.evaluate(roots)
            };
            let mut attempts = counts.take_while(|&count| count > 0).map(attempt);
            match attempts.find(|next| next.ln_evidence > state.ln_evidence + SETTLED) {
                Some(next) => state = next,
                None => return (state, true),
            }
        }
        (state, false)
    }

    fn evaluate(&self, roots: Vec<f64>) -> State {
        let features = roots.len();
        let (mut order, pruned): (Vec<usize>, Vec<usize>) =
            (0..features).partition(|&j| roots[j].is_finite());
        let used = order.len();
        order.extend(pruned.into_iter().chain([features]));
        let prior = Triangle::from_fn(features + 1, |i, j| {
            if i == j && i < used {
                roots[order[i]]
            } else {
                0.0
            }
        });
        let mut factor = self.data.select(&order);
        factor.stack(&prior);
        let leftover = factor.column_norm(features, used).max(self.shortest);
        let sigma = self.sigma.unwrap_or(leftover / self.count.sqrt());
        let ln_shrinkage = prior.ln_determinant(0..used) - factor.ln_determinant(0..used);
        State {
            roots,
            order,
            used,
            factor,
            sigma,
            ln_evidence: ln_shrinkage + ln_likelihood(self.count, leftover, sigma),
        }
    }

    /// For each feature: what moving it alone would gain, its index and its best √λ. Best first.
    fn moves(&self, state: &State) -> Vec<(f64, usize, f64)> {
        let (factor, used, target) = (&state.factor, state.used, state.roots.len());
        let weights = factor.regress(target, used);
        let best_move = |position: usize| {
            let (j, root) = (state.order[position], state.roots[state.order[position]]);
            // The length of the feature that the others leave unexplained, and y's part along it.
            let (length, along) = if position < used {
                let mut row: Vec<f64> = (0..used).map(|i| f64::from(i == position)).collect();
                factor.solve_transposed(&mut row);
                let with_prior = 1.0 / norm(row.iter().copied());
                let length = (with_prior - root).max(0.0).sqrt() * (with_prior + root).sqrt();
                (
                    length,
                    weights[position] * with_prior * (with_prior / length),
                )
            } else {
                let length = factor.column_norm(position, used);
                (
                    length,
                    (used..=position)
                        .map(|i| factor[(i, position)] / length * factor[(i, target)])
                        .sum(),
                )
            };
            let signal = (along / state.sigma).powi(2);
            if length <= ROUNDING * self.data.column_norm(j, 0) || !signal.is_finite() {
                return (0.0, j, f64::INFINITY);
            }
            let share = |root: f64| {
                let ratio = (length / root).powi(2);
                0.5 * (signal * ratio / (1.0 + ratio) - ratio.ln_1p())
            };
            let best = length / (signal - 1.0).max(0.0).sqrt();
            (share(best) - share(root), j, best)
        };
        let mut moves: Vec<_> = (0..target).map(best_move).collect();
        moves.sort_by(|a, b| b.0.total_cmp(&a.0));
        moves
    }
}
