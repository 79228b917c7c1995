//! What a mixed model says of all its groups at once.

use ndarray::{Array1, Array2, ArrayView2};
use rand::Rng;
use rand::distr::{Distribution, StandardUniform};

use super::posterior::{Given, MixedPosterior, substitute};
use super::term::Groups;
use crate::error::{Error, Result, check_index};
use crate::marginal::standard_normal;
use crate::posterior::Posterior;
use crate::rows::Rows;
use crate::triangle::{Triangle, dot, norm};

/// The effects of every group of one term: a row for each group, and a column for each of the term's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroupEffects<'a> {
    /// The centre of each effect, which is its posterior mean wherever that exists.
    pub means: ArrayView2<'a, f64>,
    /// Each effect's standard error. With many rows and groups, it is the posterior sd.
    pub standard_errors: ArrayView2<'a, f64>,
}

/// One joint draw from a [`MixedPosterior`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MixedDraw {
    /// The weights, in the order of the features.
    pub weights: Array1<f64>,
    /// The sd within groups.
    pub sigma: f64,
    /// For each term, the covariance of a group's effects.
    pub covariances: Vec<Array2<f64>>,
    /// For each term, a row of effects for each group.
    pub effects: Vec<Array2<f64>>,
}

impl MixedDraw {
    /// A draw without effects, from weights in the fit's own frame.
    fn of_parameters(fit: &Posterior, given: &Given, weights: &[f64], sigma: f64) -> Self {
        let covariances = given.roots.iter().map(|root| {
            let sd = |column| sigma * root.spread(column);
            Array2::from_shape_fn([root.size(); 2], |(i, j)| {
                sd(i) * sd(j) * root.correlation(i, j)
            })
        });
        Self {
            weights: fit.user_weights(weights),
            sigma,
            covariances: covariances.collect(),
            effects: Vec::new(),
        }
    }
}

/// Solves some of the decomposition's `rows` for the effects from the column `first` on, given all
/// later `values` and the rows' random errors.
fn solve(rows: &[f64], first: usize, values: &mut [f64], error: &mut dyn FnMut() -> f64) {
    for (index, row) in rows.chunks_exact(values.len()).enumerate().rev() {
        let j = first + index;
        values[j] = (error() - dot(&row[j + 1..], &values[j + 1..])) / row[j];
    }
}

impl MixedPosterior {
    /// The centre and the standard error of every group's effects in one term.
    ///
    /// All terms are worked out at the first call, in time that is linear in the groups. With
    /// thousands of groups, the sds are so well known that a sample of the parts is used.
    ///
    /// # Errors
    /// If there is no such term.
    pub fn effects(&self, term: usize) -> Result<GroupEffects<'_>> {
        check_index("term", term, self.summary.terms.len())?;
        let [means, errors] = &self.all_effects()[term];
        Ok(GroupEffects {
            means: means.view(),
            standard_errors: errors.view(),
        })
    }

    /// Each group's effects by least squares on its own rows, without pooling; `None` for a group whose
    /// rows do not determine them.
    ///
    /// The weights and the other terms' effects are held at their centres. So for `y ~ x + (x | g)`,
    /// the weights plus these effects are each group's own least-squares line.
    ///
    /// # Errors
    /// If there is no such term.
    pub fn unpooled_effects(&self, term: usize) -> Result<Vec<Option<Vec<f64>>>> {
        let (summary, groups) = (&self.summary, self.summary.labels(term)?.len());
        let (columns, size) = (summary.columns_of(term), summary.terms[term].columns());
        let (fixed, mut own) = (self.fixed_values(), Vec::new());
        let mut factors = vec![Triangle::zeros(size + 1); groups];
        for (groups, rows) in summary.cells() {
            for row in rows.chunks(summary.width()) {
                let mut residual = -dot(&row[summary.columns()..], &fixed);
                for other in (0..groups.len()).filter(|&other| other != term) {
                    let effects = self.all_effects()[other][0].row(groups[other]);
                    let pairs = row[summary.columns_of(other)].iter().zip(effects);
                    residual -= pairs.map(|(z, effect)| z * effect).sum::<f64>();
                }
                own.clear();
                own.extend(row[columns.clone()].iter().chain([&residual]));
                factors[groups[term]].insert(&mut own);
            }
        }
        let solve = |factor: &Triangle| {
            let is_determined =
                (0..size).all(|j| factor[(j, j)] > 1e-12 * factor.column_norm(j, 0));
            is_determined.then(|| factor.regress(size, size))
        };
        Ok(factors.iter().map(solve).collect())
    }

    /// Each row's y less the centre of its mean in its own groups: the conditional residuals.
    ///
    /// They are not divided by the rows' own errors. A group that was not in the fit has no effects.
    ///
    /// # Errors
    /// If the rows do not fit the basis, the groups do not fit the terms, or a value is bad.
    pub fn residuals(&self, rows: Rows<'_>, groups: &[Groups<'_>]) -> Result<Array1<f64>> {
        let (summary, pooled) = (&self.summary, &self.summary.pooled);
        rows.check_shape(pooled.basis.inputs(), 1)?;
        rows.check_values()?;
        Groups::check_all(groups, &summary.terms, rows.len())?;
        let (fixed, mut buffer) = (self.fixed_values(), String::new());
        let features = pooled.basis.evaluate_in(&pooled.frame, rows.x)?;
        let residual = |row: usize| {
            let pairs = features.row(row).into_iter().zip(&fixed);
            let mut mean: f64 = pairs.map(|(feature, weight)| feature * weight).sum();
            for (index, (term, groups)) in summary.terms.iter().zip(groups).enumerate() {
                if let Some(group) = summary.group_index(index, groups.label(row, &mut buffer)) {
                    let effects = self.all_effects()[index][0]
                        .row(group)
                        .into_iter()
                        .enumerate();
                    mean += effects
                        .map(|(j, b)| b * groups.value(term, row, j))
                        .sum::<f64>();
                }
            }
            rows.y[(row, 0)] - pooled.frame.outputs[0] - mean
        };
        Ok((0..rows.len()).map(residual).collect())
    }

    /// Draws the sds and correlations from among the parts, and then σ, the weights and every group's
    /// effects given them.
    pub fn sample(&self, rng: &mut dyn Rng) -> MixedDraw {
        let design = &self.design;
        let (fit, given) = self.part_at(StandardUniform.sample(rng));
        let (weights, sigma) = fit.sample_in_frame(rng);
        let mut values = vec![0.0; design.crossed.end];
        values.extend(self.in_summary_frame(fit, &weights));
        let error = &mut || sigma * standard_normal(rng);
        solve(
            &given.crossed_rows,
            design.crossed.start,
            &mut values,
            error,
        );

        let mut effects = self.zeros();
        let crossed = (0..effects.len()).filter(|term| !design.chain.contains(term));
        for term in crossed {
            for ((group, column), effect) in effects[term].indexed_iter_mut() {
                *effect = values[design.columns(term, group).start + column];
            }
        }
        for &term in design.chain.iter().rev() {
            design.with_rows_of(self.nodes_of(term), &given.roots, &mut |node, rows| {
                for ancestor in std::iter::successors(design.parent(node), |&n| design.parent(n)) {
                    let (term, group) = design.group_of(ancestor);
                    let places = values[design.columns_of(ancestor)].iter_mut();
                    places
                        .zip(effects[term].row(group))
                        .for_each(|(to, from)| *to = *from);
                }
                let (columns, (_, group)) = (design.columns_of(node), design.group_of(node));
                solve(rows, columns.start, &mut values, error);
                let places = effects[term].row_mut(group).into_iter();
                places
                    .zip(&values[columns])
                    .for_each(|(to, from)| *to = *from);
            });
        }
        MixedDraw {
            effects,
            ..MixedDraw::of_parameters(fit, given, &weights, sigma)
        }
    }

    /// As [`sample`](Self::sample), but the draw's `effects` are empty, so its cost does not grow with
    /// the number of groups.
    ///
    /// # Errors
    /// If a drawn value overflows.
    pub fn sample_parameters(&self, rng: &mut dyn Rng) -> Result<MixedDraw> {
        let (fit, given) = self.part_at(StandardUniform.sample(rng));
        let (weights, sigma) = fit.sample_in_frame(rng);
        let mut draw = MixedDraw::of_parameters(fit, given, &weights, sigma);
        if let Some(learned) = self.fixed.learned() {
            learned.keep_within_bounds(&mut draw.weights);
        }
        let mut values = draw.weights.iter().chain(draw.covariances.iter().flatten());
        match values.all(|value| value.is_finite()) {
            true => Ok(draw),
            false => Err(Error::overflow("a draw")),
        }
    }

    /// For each term, a table of zeros with a row for each group.
    fn zeros(&self) -> Vec<Array2<f64>> {
        let terms = self.summary.terms.iter().zip(&self.summary.factors);
        let zeros =
            terms.map(|(term, factor)| Array2::zeros((factor.labels.len(), term.columns())));
        zeros.collect()
    }

    /// The nodes of a nested term's groups.
    fn nodes_of(&self, term: usize) -> std::ops::Range<usize> {
        let first = self.design.node(term, 0).expect("the term is nested");
        first..first + self.summary.factors[term].labels.len()
    }

    /// A fit's weights for the summary's frame, and then −1, so that a row of [Φ | y] times them is
    /// minus its residual.
    fn in_summary_frame(&self, fit: &Posterior, weights: &[f64]) -> Vec<f64> {
        let weight = |feature: usize| {
            let mut row = Vec::from_iter((0..=weights.len()).map(|j| f64::from(j == feature)));
            self.carry_to(fit, &mut row);
            dot(&row, weights) - row[weights.len()]
        };
        (0..=weights.len()).map(weight).collect()
    }

    /// The same for the centre of the weights.
    fn fixed_values(&self) -> Vec<f64> {
        let mut values = vec![0.0; self.summary.within.size()];
        for (weight, fit) in self.fixed.parts() {
            let own = self.in_summary_frame(fit, &fit.center);
            values
                .iter_mut()
                .zip(own)
                .for_each(|(sum, value)| *sum += weight * value);
        }
        values
    }

    /// The part at this cumulative weight.
    fn part_at(&self, place: f64) -> (&Posterior, &Given) {
        let inner_ends = &self.cumulative[..self.cumulative.len() - 1];
        let index = inner_ends.partition_point(|&end| end <= place);
        (self.fixed.part(index), &self.givens[index])
    }

    fn all_effects(&self) -> &[[Array2<f64>; 2]] {
        /// About the most effects to work out, over all the parts.
        const BUDGET: usize = 2_000_000;
        self.effects.get_or_init(|| {
            let (mut means, mut squares) = (self.zeros(), self.zeros());
            let count: usize = means.iter().map(Array2::len).sum();
            let affordable = (BUDGET / count / (1 + self.design.crossed.len() / 8)).max(16);
            let all = self.fixed.parts().zip(&self.givens);
            let mut parts = Vec::from_iter(all.map(|((weight, fit), given)| (weight, fit, given)));
            if parts.len() > affordable {
                let places = (0..affordable).map(|i| (i as f64 + 0.5) / affordable as f64);
                let chosen = places.map(|place| self.part_at(place));
                let share = 1.0 / affordable as f64;
                parts = chosen.map(|(fit, given)| (share, fit, given)).collect();
            }
            let mut total = 0.0;
            for (weight, fit, given) in parts {
                total += weight;
                // Welford's update, since an effect may be far larger than its error.
                self.each_effect(fit, given, &mut |term, place, location, scale| {
                    let gap = location - means[term][place];
                    means[term][place] += weight / total * gap;
                    squares[term][place] +=
                        weight * (scale * scale + (1.0 - weight / total) * gap * gap);
                });
            }
            let errors = squares
                .into_iter()
                .map(|squares| squares.mapv_into(f64::sqrt));
            means.into_iter().zip(errors).map(Into::into).collect()
        })
    }

    /// Gives `take` each effect's term, its group and column, and its centre and scale in one part.
    fn each_effect(
        &self,
        fit: &Posterior,
        given: &Given,
        take: &mut dyn FnMut(usize, (usize, usize), f64, f64),
    ) {
        let (design, mut row) = (&self.design, vec![0.0; self.design.width]);
        let mut report = |term: usize, group: usize, own: &[f64], ancestors: &[Vec<f64>]| {
            let (columns, node) = (design.columns(term, group), design.node(term, group));
            for column in columns.clone() {
                row.fill(0.0);
                row[column] = 1.0;
                let mut spread = substitute(own, columns.start, &mut row);
                let parent = node.and_then(|node| design.parent(node));
                for ancestor in std::iter::successors(parent, |&node| design.parent(node)) {
                    let first = design.columns_of(ancestor).start;
                    spread = norm([spread, substitute(&ancestors[ancestor], first, &mut row)]);
                }
                let (location, rest) = self.beyond_nested(&mut row, fit, given);
                let scale = fit.noise.scale() * norm([spread, rest]);
                take(term, (group, column - columns.start), location, scale);
            }
        };
        let mut ancestors = Vec::new();
        for &term in design.chain.iter().rev() {
            let (nodes, is_parent) = (self.nodes_of(term), term != design.chain[0]);
            if is_parent && ancestors.is_empty() {
                ancestors.resize(nodes.end, Vec::new());
            }
            design.with_rows_of(nodes.clone(), &given.roots, &mut |node, rows| {
                report(term, node - nodes.start, rows, &ancestors);
                if is_parent {
                    ancestors[node] = rows.to_vec();
                }
            });
        }
        for (term, factor) in self.summary.factors.iter().enumerate() {
            if !design.chain.contains(&term) {
                (0..factor.labels.len()).for_each(|group| report(term, group, &[], &[]));
            }
        }
    }
}
