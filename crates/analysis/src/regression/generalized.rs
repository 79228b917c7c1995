//! The posterior of a logistic, Poisson or heavy-tailed regression: a set of weighted points.

use conjugate_blr::Basis;
use conjugate_blr::ndarray::{Array2, ArrayView2, Axis, aview1};
use conjugate_distributions::{Error, ErrorKind, Interval, Link};
use conjugate_formula::{Quantity, Transform};
use conjugate_glm::{Bounds, Family};
use conjugate_spec::Spec;
use conjugate_spec::values::NoiseKind;
use conjugate_world::Result;
use rand::Rng;
use rand::rngs::StdRng;

use super::design::Design;
use super::posterior::{CurvePosterior, failure};
use super::rows::inputs;
use crate::posterior::{Answer, Distribution, NewRow, Posterior, center};
use crate::results::OpenEnds;
use crate::rows::{Role, Rows};

/// The family that a spec states, unless its regression is linear with normal noise.
pub fn family(spec: &Spec) -> Option<Family> {
    match (spec.model.as_str(), spec.assumptions.noise) {
        ("logistic", Some(NoiseKind::Extra)) => Some(Family::BetaBinomial),
        ("logistic", _) => Some(Family::Binomial),
        ("poisson", Some(NoiseKind::Extra)) => Some(Family::NegativeBinomial),
        ("poisson", _) => Some(Family::Poisson),
        (_, Some(NoiseKind::Heavy)) => Some(Family::StudentT),
        _ => None,
    }
}

/// A link as a transform of the probability or the rate, which every question knows how to undo.
pub fn transform(link: Link) -> Option<Transform> {
    let text = if link == Link::Logit {
        "-log(1 / p - 1)"
    } else {
        "log(rate)"
    };
    Quantity::parse(text).ok()?.0.transform()
}

/// Every feature of each of `rows`, one row after another.
pub fn features(basis: &Basis, design: &Design, rows: &Rows) -> Result<Vec<f64>> {
    const AT_ONCE: usize = 1 << 14;
    let (all, mut features) = (
        inputs(rows),
        Vec::with_capacity(rows.len() * basis.features()),
    );
    for piece in all.axis_chunks_iter(Axis(0), AT_ONCE) {
        let evaluated = basis.evaluate(design.inputs(piece)?.view())?;
        features.extend_from_slice(
            evaluated
                .as_standard_layout()
                .as_slice()
                .unwrap_or_default(),
        );
    }
    Ok(features)
}

/// `rows` with these `features`, of so many `columns`, as the library takes them.
pub fn observed<'a>(
    features: &'a [f64],
    columns: usize,
    rows: &'a Rows,
) -> conjugate_glm::Rows<'a> {
    let mut own =
        conjugate_glm::Rows::new(features, columns, rows.column(Role::Y).unwrap_or_default());
    if let Some(trials) = rows.column(Role::Trials) {
        own = own.with_trials(trials);
    }
    if let Some(exposures) = rows.column(Role::Exposure) {
        own = own.with_exposures(exposures);
    }
    rows.column(Role::Weight)
        .map_or(own, |weights| own.with_frequencies(weights))
}

/// The library's answer, as a posterior gives it.
fn answer<T>(result: std::result::Result<T, conjugate_glm::Error>) -> Answer<T> {
    result.map_err(|error| Error::new(ErrorKind::InvalidParameter, error.to_string()))
}

/// Its parameters are the weights, and then σ, a shape or a strength if the family has one.
pub struct Generalized {
    pub posterior: conjugate_glm::Posterior,
    pub basis: Basis,
    /// The successes or events, and the trials or the exposure.
    pub totals: [f64; 2],
    centre: Vec<f64>,
}

impl Generalized {
    pub fn new(posterior: conjugate_glm::Posterior, basis: Basis, rows: &Rows) -> Result<Self> {
        let centre =
            (0..posterior.columns()).map(|column| Ok(center(&answer(posterior.weight(column))?)));
        let total = |role: Option<Role>| {
            let cells = role.and_then(|role| rows.column(role));
            match (cells, rows.column(Role::Weight)) {
                (Some(cells), Some(weights)) => cells
                    .iter()
                    .zip(weights)
                    .map(|(cell, weight)| cell * weight)
                    .sum(),
                (Some(only), None) | (None, Some(only)) => only.iter().sum(),
                (None, None) => rows.len() as f64,
            }
        };
        let totals = [total(Some(Role::Y)), total(rows.size_role())];
        Ok(Self {
            centre: centre.collect::<Answer<_>>()?,
            posterior,
            basis,
            totals,
        })
    }

    /// The centre of the curve at each row of these `features`.
    pub fn predictors(&self, features: &[f64]) -> Vec<f64> {
        features
            .chunks(self.centre.len())
            .map(|row| dot(row, &self.centre))
            .collect()
    }

    fn features(&self, point: &[f64]) -> Answer<Vec<f64>> {
        let features = self.basis.evaluate(aview1(point).insert_axis(Axis(0)));
        Ok(features.map_err(failure)?.row(0).to_vec())
    }

    fn contrast(&self, to: &[f64], from: &[f64]) -> Answer<Vec<f64>> {
        let pairs = self.features(to)?.into_iter().zip(self.features(from)?);
        Ok(pairs.map(|(to, from)| to - from).collect())
    }

    /// The probability at `to`, less that at `from`.
    pub fn probability_difference(&self, to: &[f64], from: &[f64]) -> Answer<Distribution> {
        let (to, from) = (self.features(to)?, self.features(from)?);
        let change = |weights: &[f64]| {
            Link::Logit.invert(dot(&to, weights)) - Link::Logit.invert(dot(&from, weights))
        };
        Ok(Box::new(answer(
            self.posterior.derived(Interval::new(-1.0, 1.0), change),
        )?))
    }

    /// The sides on which the curve at `to`, less that at `from`, depends on a weight without a bound.
    pub fn open_ends(&self, to: &[f64], from: &[f64]) -> Answer<Option<OpenEnds>> {
        Ok(self.open_ends_of(&self.contrast(to, from)?))
    }

    /// The same for the sum of the weights times these `factors`.
    pub fn open_ends_of(&self, factors: &[f64]) -> Option<OpenEnds> {
        let is_open = |side: f64| {
            let mut pairs = factors.iter().zip(self.posterior.bounds());
            pairs.any(|(&factor, bounds)| match bounds {
                Bounds::Both => false,
                Bounds::LowerOnly => side * factor > 0.0,
                Bounds::UpperOnly => side * factor < 0.0,
                _ => factor != 0.0,
            })
        };
        match (is_open(-1.0), is_open(1.0)) {
            (false, false) => None,
            (true, false) => Some(OpenEnds::Below),
            (false, true) => Some(OpenEnds::Above),
            (true, true) => Some(OpenEnds::Both),
        }
    }
}

fn dot(features: &[f64], weights: &[f64]) -> f64 {
    aview1(features).dot(&aview1(&weights[..features.len()]))
}

impl Posterior for Generalized {
    fn marginal(&self, index: usize) -> Answer<Distribution> {
        Ok(Box::new(answer(match index < self.posterior.columns() {
            true => self.posterior.weight(index),
            false => self.posterior.dispersion(),
        })?))
    }

    fn combination(&self, coefficients: &[f64]) -> Answer<Distribution> {
        let (of_weights, of_others) = coefficients.split_at(self.posterior.columns());
        match of_others.iter().all(|&coefficient| coefficient == 0.0) {
            true => Ok(Box::new(answer(self.posterior.combination(of_weights))?)),
            false => Err(crate::posterior::unsupported(
                "this combination has no closed form",
            )),
        }
    }

    fn predictives(&self, row: NewRow<'_>) -> Answer<Vec<Distribution>> {
        Ok(vec![Box::new(answer(
            self.posterior
                .predictive(&self.features(row.inputs)?, row.size),
        )?)])
    }

    fn draws(&self, count: usize, rng: &mut dyn Rng) -> Answer<Vec<Vec<f64>>> {
        answer(self.posterior.draws(count, rng.next_u64()))
    }

    fn ln_evidence(&self) -> Answer<Option<f64>> {
        Ok(self.posterior.ln_evidence())
    }

    fn error(&self) -> f64 {
        self.posterior.accuracy().error
    }
}

impl CurvePosterior for Generalized {
    fn curve(&self, point: &[f64]) -> Answer<Distribution> {
        Ok(Box::new(answer(
            self.posterior.combination(&self.features(point)?),
        )?))
    }

    fn height(&self, point: &[f64]) -> Answer<f64> {
        Ok(dot(&self.features(point)?, &self.centre))
    }

    fn link(&self) -> Option<Link> {
        self.posterior.family().link()
    }

    fn sample_curves(
        &self,
        points: ArrayView2<'_, f64>,
        count: usize,
        rng: &mut StdRng,
    ) -> Answer<Array2<f64>> {
        let (draws, features) = (
            self.draws(count, rng)?,
            self.basis.evaluate(points).map_err(failure)?,
        );
        let weights = Array2::from_shape_fn((count, features.ncols()), |(draw, weight)| {
            draws[draw][weight]
        });
        Ok(weights.dot(&features.t()))
    }

    fn curve_for(&self, row: NewRow<'_>) -> Answer<Distribution> {
        Ok(Box::new(answer(
            self.posterior.curve(&self.features(row.inputs)?),
        )?))
    }

    fn difference(&self, to: &[f64], from: &[f64]) -> Answer<Distribution> {
        Ok(Box::new(answer(
            self.posterior.combination(&self.contrast(to, from)?),
        )?))
    }
}
