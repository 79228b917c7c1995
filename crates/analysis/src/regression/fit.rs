//! A fitted regression, and the refits that its figures ask for.

use std::collections::HashSet;
use std::sync::Arc;

use conjugate_blr::ndarray::Array2;
use conjugate_blr::{Comparison, EvidenceSurface, Univariate};
use conjugate_distributions::{Link, Monotone};
use conjugate_formula::{Component, Feature, Formula, Transform};
use conjugate_spec::values::{Ruler, Truth};
use conjugate_world::{Error, Result};

use super::candidates::{Candidates, table};
use super::coverage::CoverageExperiment;
use super::curve::Curve;
use super::design::Design;
use super::inputs::{Entry, Input};
use super::linear::Linear;
use super::prior::Weights;
use super::rows::{inputs, summarize};
use crate::grid::Overlay;
use crate::memo::Memo;
use crate::posterior::{Distribution, NewRow, Posterior};
use crate::regression::panel::Panels;
use crate::results::{Band, Optimum, Prediction, Sensitivity, Spread};
use crate::rows::{Place, Role, Rows};

pub struct RegressionFit {
    pub sample: Rows,
    /// Of the other rows, those that lie farthest from the rest.
    pub extremes: Rows,
    /// Whether the sample is every row.
    pub is_whole: bool,
    pub inputs: Vec<Input>,
    pub(super) formula: Option<Arc<Formula>>,
    /// The lowest and highest value of each input.
    pub spans: Vec<(f64, f64)>,
    /// Stretches of a single input's span that hold no data.
    pub gaps: Vec<(f64, f64)>,
    /// The most probable model's.
    pub curve: Curve,
    /// The average over the models, if there are several.
    pub(super) averaged: Option<Curve>,
    /// The prediction in the middle of the data.
    pub central: Option<Prediction>,
    /// Among the parameters: the slope of a straight line, and an unknown σ.
    pub slope: Option<usize>,
    pub noise: Option<usize>,
    /// The shape and scale of an unknown σ².
    pub noise_posterior: Option<(f64, f64)>,
    /// The λ at which ridge regression finds the same mean.
    pub ridge_penalty: Option<f64>,
    pub experiment: Option<CoverageExperiment>,
    pub overlays: Vec<Overlay>,
    /// Under heavy noise, the plotted rows that count for little, with their weights, the least first.
    pub(super) discounted: Vec<(Place, f64)>,
    /// The same curve as a formula, if one can state it.
    pub(crate) formula_text: Option<String>,
    pub(crate) marginals: Vec<Arc<dyn Univariate>>,
    pub(super) candidates: Candidates,
    pub(super) hyperparameter_grid: (Option<Ruler>, Option<Ruler>),
    /// The curve behind made-up data.
    pub truth: Option<Truth>,
    pub seed: u64,
    pub(super) refits: Refits,
}

#[derive(Default)]
pub struct Refits {
    pub(super) panels: Memo<Panels>,
    pub(super) plain_panels: Memo<Panels>,
    sequence: Memo<Vec<(usize, Curve)>>,
    near_alphas: Memo<Vec<Sensitivity>>,
    far_alphas: Memo<Vec<Sensitivity>>,
    surface: Memo<Option<Surface>>,
}

pub struct Residual {
    pub first_input: f64,
    pub fitted: f64,
    pub observed: f64,
    /// The row's own noise in units of σ, where rows differ.
    pub scale: Option<f64>,
}

pub struct Surface {
    pub alphas: Vec<f64>,
    pub sigmas: Vec<f64>,
    /// A row for each σ.
    pub ln_evidence: Vec<Vec<f64>>,
    pub peak: Optimum,
}

impl RegressionFit {
    pub(super) fn transform(&self) -> Option<&Transform> {
        self.curve.transform()
    }

    pub(crate) fn posterior(&self) -> Arc<dyn Posterior> {
        self.candidates.best.clone()
    }

    /// The curve, and a new observation unless its noise is unknown, at a value of each input. They are in
    /// the response's own units, and averaged over the models if there are several.
    pub fn predict(&self, x: &[f64]) -> Result<(Distribution, Option<Distribution>)> {
        let curve = self.averaged.as_ref().unwrap_or(&self.curve);
        let in_own_units = |modelled: Distribution| -> Result<Distribution> {
            let Some(transform) = self.transform().cloned() else {
                return Ok(modelled);
            };
            let undone = Monotone::new(modelled, move |y| transform.undo(y));
            Ok(Box::new(undone.ok_or_else(|| {
                Error::data("the prediction lies where the response's transform cannot be undone")
            })?))
        };
        let point = curve.design.point(x)?;
        let observation = curve.observation(NewRow {
            variables: x,
            ..NewRow::at(&point)
        })?;
        if self.link().is_some() {
            return Ok((curve.posterior.curve_for(NewRow::at(&point))?, observation));
        }
        Ok((
            in_own_units(curve.posterior.curve(&point)?)?,
            observation.map(in_own_units).transpose()?,
        ))
    }

    /// Set for a logistic or a Poisson regression.
    pub fn link(&self) -> Option<Link> {
        self.candidates.best.link()
    }

    /// In a logistic regression, the probability at one point of the model's own inputs less that at another.
    pub(super) fn probability_difference(&self, to: &[f64], from: &[f64]) -> Result<Option<Band>> {
        let logistic = self
            .candidates
            .generalized
            .as_ref()
            .filter(|_| self.link() == Some(Link::Logit));
        logistic
            .map(|own| Band::of(&*own.probability_difference(to, from)?, self.curve.level()))
            .transpose()
    }

    /// Whether predictions, inversions and effects are averages over several models.
    pub fn is_averaged(&self) -> bool {
        self.averaged.is_some()
    }

    /// What is modelled, where that is more than a column.
    pub fn response(&self) -> Option<&str> {
        let response = self.formula.as_ref()?.response();
        response.variable().is_none().then_some(response.name())
    }

    /// The one column that the response is a transform of, with that transform.
    pub(crate) fn transformed_column(&self) -> Option<(&str, &Transform)> {
        Some((self.formula.as_ref()?.outputs().first()?, self.transform()?))
    }

    /// Whether answers can return from the response to one column's units.
    pub fn is_transformed(&self) -> bool {
        self.transform().is_some()
    }

    pub fn is_logarithmic(&self) -> bool {
        self.link().is_none() && self.transform().and_then(Transform::log_factor).is_some()
    }

    /// The features whose weight is by itself the effect of one input, each with that input.
    pub(super) fn plain_features(&self) -> Vec<(usize, &Input)> {
        let first = usize::from(self.candidates.summary().basis().has_intercept());
        let owners: Vec<Option<usize>> = match self.candidates.design() {
            design if design.is_part() => Vec::new(),
            Design::Coded(coding, _) => {
                let formula = coding.formula();
                let owner = |feature: &Feature| match Vec::from_iter(
                    formula
                        .parts(&formula.terms()[feature.term()])
                        .flat_map(Component::variables),
                )[..]
                {
                    [only] => Some(only),
                    _ => None,
                };
                coding.features().iter().map(owner).collect()
            }
            _ => (0..self.inputs.len()).map(Some).collect(),
        };
        let plain = owners
            .into_iter()
            .zip(first..self.weights())
            .filter_map(|(owner, feature)| {
                let input = &self.inputs[owner?];
                let is_plain = input.moderators.is_empty()
                    && input.cycles.is_empty()
                    && input.entry != Some(Entry::Curve);
                is_plain.then_some((feature, input))
            });
        plain.collect()
    }

    /// How many of the parameters are weights. They come first.
    pub fn weights(&self) -> usize {
        self.candidates.summary().basis().features()
    }

    pub fn at_degree(&self, degree: usize) -> Result<Curve> {
        let index = degree.wrapping_sub(self.candidates.lowest_degree);
        let model = self
            .candidates
            .comparison()
            .and_then(|all| all.models().get(index));
        let model = model.ok_or_else(|| Error::data(format!("degree {degree} was not fitted")))?;
        Ok(self.curve.other(
            Arc::new(Linear::from(model.posterior.clone())),
            &self.candidates.designs[index],
        ))
    }

    /// The curve from ever more of the sample's rows. Under a flat prior, the first few leave none.
    pub fn sequence(&self) -> Result<&Vec<(usize, Curve)>> {
        let stop = |rows| Some((rows, self.after(rows)?));
        self.refits.sequence.get(|| {
            Ok(self
                .sample
                .row_counts()
                .into_iter()
                .filter_map(stop)
                .collect())
        })
    }

    fn after(&self, rows: usize) -> Option<Curve> {
        let (candidates, design) = (&self.candidates, self.candidates.design());
        let summary = summarize(
            candidates.posterior()?.basis(),
            &design.rows(self.sample.first(rows)),
        )
        .ok()?;
        let prior = candidates.assumptions.laid_out(candidates.settled()).ok()?;
        Some(self.curve.other(
            Arc::new(Linear::from(summary.posterior(&prior).ok()?)),
            design,
        ))
    }

    /// A row's noise in units of σ, where rows differ.
    pub(super) fn row_sigma(&self, rows: &Rows, row: usize) -> Option<f64> {
        let best = &self.candidates.best;
        match (
            &self.candidates.multilevel,
            &self.candidates.hyperparameters[..],
        ) {
            (Some(multilevel), _) => multilevel.row_sigma(rows.sigma(row)),
            (None, [name]) if name == "noise_ratio" => {
                Some(best.parts()?.row_sigma(rows.cell(Role::X, row)?))
            }
            _ => rows.sigma(row),
        }
    }

    /// The sds and correlations of a mixed model's groups.
    pub fn spreads(&self) -> &[Spread] {
        self.candidates
            .multilevel
            .as_deref()
            .map_or(&[], |own| &own.spreads)
    }

    /// The mean of each of `rows`, within its own groups in a mixed model.
    pub(super) fn fitted(&self, rows: &Rows) -> Result<Vec<f64>> {
        let centres = self.candidates.multilevel.as_ref().map(|own| own.centres());
        self.fitted_under(rows, &centres.transpose()?.unwrap_or_default())
    }

    /// The same, if a mixed model's groups have these `effects`.
    pub(super) fn fitted_under(&self, rows: &Rows, effects: &[Array2<f64>]) -> Result<Vec<f64>> {
        let mut means = self.curve.means(inputs(rows).view())?;
        if let Some(multilevel) = &self.candidates.multilevel {
            let offsets = multilevel.offsets(rows, effects)?;
            means
                .iter_mut()
                .zip(offsets)
                .for_each(|(mean, offset)| *mean += offset);
        }
        Ok(means)
    }

    /// The sample, and then the extreme rows.
    pub fn plotted(&self) -> Rows {
        let mut rows = self.sample.clone();
        rows.append(&self.extremes);
        rows
    }

    /// For each row that is plotted, whether heavy noise has discounted it.
    pub fn are_discounted(&self) -> Vec<bool> {
        let discounted = HashSet::<_>::from_iter(self.discounted.iter().map(|(place, _)| place));
        let places = self.sample.places.iter().chain(&self.extremes.places);
        places.map(|place| discounted.contains(place)).collect()
    }

    /// Of the rows that are plotted.
    pub fn residuals(&self) -> Result<Vec<Residual>> {
        let rows = self.plotted();
        let fitted = self.fitted(&rows)?;
        let pairs = fitted
            .into_iter()
            .zip(rows.column(Role::Y).unwrap_or_default());
        let residual = |(row, (fitted, &observed))| Residual {
            first_input: rows.cell(Role::X, row).unwrap_or(0.0),
            fitted,
            observed,
            scale: self.row_sigma(&rows, row),
        };
        Ok(pairs.enumerate().map(residual).collect())
    }

    /// The α around which to vary the comparison of degrees, if there is such a comparison.
    pub fn reference_alpha(&self) -> Option<f64> {
        let alpha = self
            .candidates
            .alpha()
            .or_else(|| Some(self.candidates.peak()?.alpha));
        alpha.filter(|_| self.candidates.summaries.len() > 1)
    }

    /// The comparison at each half decade of α about `own`.
    pub fn near_alphas(&self, own: f64) -> Result<&Vec<Sensitivity>> {
        let alphas = (-6..=6).map(|step| own * 10f64.powf(f64::from(step) / 2.0));
        self.refits.near_alphas.get(|| self.sensitivity(alphas))
    }

    /// The comparison over a wide range of log₁₀ α.
    pub fn far_alphas(&self, (low, high): (f64, f64)) -> Result<&Vec<Sensitivity>> {
        let alphas = Ruler {
            low,
            high,
            points: 200,
        }
        .evenly()
        .map(|decade| 10f64.powf(decade));
        self.refits.far_alphas.get(|| self.sensitivity(alphas))
    }

    pub(super) fn sensitivity(
        &self,
        alphas: impl IntoIterator<Item = f64>,
    ) -> Result<Vec<Sensitivity>> {
        let Some((weights, sigma)) = self.candidates.with_alpha() else {
            return Ok(Vec::new());
        };
        let at = |alpha| {
            let weights = match weights {
                Weights::NormalInverseGamma { shape, scale, .. } => Weights::NormalInverseGamma {
                    alpha,
                    shape,
                    scale,
                },
                _ => Weights::Normal { alpha },
            };
            let prior = self.candidates.assumptions.laid_out((weights, sigma))?;
            let comparison = Comparison::new(&self.candidates.summaries, &prior)?;
            Ok(Sensitivity {
                alpha,
                degree: self.candidates.degree_in(&comparison),
                models: table(&comparison, self.candidates.lowest_degree),
            })
        };
        alphas.into_iter().map(at).collect()
    }

    /// The evidence over the study's ranges of α and σ, or else around its peak.
    pub fn surface(&self) -> Result<&Option<Surface>> {
        self.refits.surface.get(|| self.scan_surface())
    }

    fn scan_surface(&self) -> Result<Option<Surface>> {
        const POINTS: usize = 64;
        let Some(peak) = self.candidates.peak() else {
            return Ok(None);
        };
        // ln σ is known to about 1/√(2n), and the window is seven times that each way.
        let reach = (5.0 / self.candidates.summary().weight().sqrt())
            .min(1.5)
            .exp();
        let (alphas, sigmas) = self.hyperparameter_grid;
        let alphas = alphas.unwrap_or(Ruler {
            low: peak.alpha / 1e3,
            high: peak.alpha * 1e2,
            points: POINTS,
        });
        let sigmas = sigmas.unwrap_or(Ruler {
            low: peak.sigma / reach,
            high: peak.sigma * reach,
            points: POINTS,
        });
        let alphas = Vec::from_iter(
            Ruler {
                points: POINTS,
                ..alphas
            }
            .logarithmically(),
        );
        let sigmas = Vec::from_iter(
            Ruler {
                points: POINTS,
                ..sigmas
            }
            .evenly(),
        );
        let values = EvidenceSurface::new(self.candidates.summary())?.grid(&alphas, &sigmas)?;
        Ok(Some(Surface {
            alphas,
            sigmas,
            ln_evidence: values
                .columns()
                .into_iter()
                .map(|column| column.to_vec())
                .collect(),
            peak,
        }))
    }
}
