//! The posterior's density, in coordinates that each range over the whole line.

use std::collections::BTreeMap;

use conjugate_distributions::{Hyperprior, Interval};

use crate::batch::{self, LANES, Lanes, transposed};
use crate::error::{Error, ErrorKind, Result, require_column};
use crate::family::Family;
use crate::likelihood::{self, DISPERSION_STEP, Place, Slopes};
use crate::matrix::{Matrix, norm};
use crate::prior::{Scalar, slope_and_bend};
use crate::rows::Rows;
use crate::table::Table;
use crate::vector::add_multiple;

/// The rows and the prior. A *position* has a coordinate for each column and then the dispersion's.
pub(crate) struct Model {
    pub table: Table,
    /// Each column's own prior. Without one, its coordinate is its coefficient.
    pub priors: Vec<Option<Scalar>>,
    pub dispersion: Option<Scalar>,
    /// Where the search for the peak begins.
    pub start: Vec<f64>,
    /// The typical count of events or trials in a row.
    typical_count: f64,
}

/// The density at one position.
pub(crate) struct Height {
    pub ln_density: f64,
    /// The Cholesky factor of XᵀWX, which the slopes need too.
    information: Matrix,
}

/// Whether the likelihood can be computed at these values.
fn is_in_range(coefficients: &[f64], dispersion: f64) -> bool {
    coefficients.iter().all(|value| value.abs() < 1e150) && (1e-150..1e150).contains(&dispersion)
}

impl Model {
    pub fn new(
        family: Family,
        rows: Rows<'_>,
        weight_priors: &BTreeMap<usize, Hyperprior>,
        dispersion_prior: Option<&Hyperprior>,
    ) -> Result<Self> {
        let merged = rows.merged(family)?;
        for &column in weight_priors.keys() {
            require_column(column, rows.columns)?;
        }
        if dispersion_prior.is_some() && !family.has_dispersion() {
            let message = format!("the {family:?} family has no dispersion to give a prior");
            return Err(Error::new(ErrorKind::InvalidParameter, message));
        }
        let typical = |values: &[f64]| match norm(values) / (values.len() as f64).sqrt() {
            size if size > 1e-140 => size,
            _ => 1.0,
        };
        let input_sizes = Vec::from_iter(merged.columns.iter().map(|column| typical(column)));
        let defaults = (0..rows.columns).filter(|column| !weight_priors.contains_key(column));
        let table = Table::new(family, merged, defaults.collect())?;
        let noise = match family {
            Family::StudentT => typical(&table.predictors(&table.start)),
            _ => 1.0,
        };
        let mut start = table.start.clone();
        let mut priors = Vec::from_iter((0..rows.columns).map(|_| None));
        for (&column, prior) in weight_priors {
            let scalar = Scalar::weight(prior.clone(), noise / input_sizes[column]);
            start[column] = scalar.coordinate_near(0.0);
            priors[column] = Some(scalar);
        }
        let dispersion = family.has_dispersion();
        let dispersion = dispersion.then(|| Scalar::dispersion(family, dispersion_prior, noise));
        let dispersion = dispersion.transpose()?;
        start.extend(dispersion.iter().map(|own| own.coordinate_near(noise)));
        let counts = match family {
            Family::BetaBinomial => &table.sizes,
            _ => &table.responses,
        };
        let ln_counts = counts.iter().map(|count| (count.abs() + 0.5).ln());
        Ok(Self {
            typical_count: (ln_counts.sum::<f64>() / table.rows() as f64).exp(),
            table,
            priors,
            dispersion,
            start,
        })
    }

    pub fn columns(&self) -> usize {
        self.priors.len()
    }

    pub fn dimension(&self) -> usize {
        self.start.len()
    }

    /// The columns whose weights only the rows can bound.
    pub fn without_proper_prior(&self) -> Vec<usize> {
        let is_proper = |column: usize| self.priors[column].as_ref().is_some_and(Scalar::is_proper);
        (0..self.columns()).filter(|&c| !is_proper(c)).collect()
    }

    /// The order from which the dispersion's posterior moments are infinite.
    pub fn tail_index_of_dispersion(&self) -> f64 {
        let prior = self
            .dispersion
            .as_ref()
            .map_or(f64::INFINITY, Scalar::tail_index);
        match self.table.family {
            Family::StudentT => {
                prior + self.table.total_frequency() - self.without_proper_prior().len() as f64
            }
            // The likelihood levels off as the rows come to look binomial or Poisson.
            _ => prior,
        }
    }

    /// The coordinates that have a prior of their own.
    pub fn scalars(&self) -> impl Iterator<Item = (usize, &Scalar)> {
        let all = self.priors.iter().chain([&self.dispersion]).enumerate();
        all.filter_map(|(index, scalar)| Some((index, scalar.as_ref()?)))
    }

    /// The range of each weight, and then of the dispersion.
    pub fn supports(&self) -> Vec<Interval> {
        let mut supports = vec![Interval::REAL; self.dimension()];
        for (index, scalar) in self.scalars() {
            supports[index] = scalar.support;
        }
        supports
    }

    pub fn coefficients(&self, position: &[f64]) -> Vec<f64> {
        let value =
            |(prior, &at): (&Option<Scalar>, &f64)| prior.as_ref().map_or(at, |p| p.value(at));
        self.priors.iter().zip(position).map(value).collect()
    }

    /// The change in the coefficients that goes with a small `step` from `position`.
    pub fn change_in_coefficients(&self, position: &[f64], step: &[f64]) -> Vec<f64> {
        let slope = |column: usize| match &self.priors[column] {
            Some(prior) => prior.ln_slope(position[column]).exp(),
            None => 1.0,
        };
        (0..self.columns()).map(|c| slope(c) * step[c]).collect()
    }

    /// The dispersion at `position` moved by `shift`. A family without one ignores the number.
    fn dispersion_at(&self, position: &[f64], shift: f64) -> f64 {
        let value = |scalar: &Scalar| scalar.value(position[self.columns()] + shift);
        self.dispersion.as_ref().map_or(1.0, value)
    }

    /// The caller's weights, and then ln of the dispersion.
    pub fn parameters(&self, position: &[f64]) -> Vec<f64> {
        let mut parameters = vec![0.0; self.dimension()];
        for (column, (prior, &at)) in self.priors.iter().zip(position).enumerate() {
            let coefficient = prior.as_ref().map_or(at, |prior| prior.value(at));
            add_multiple(&mut parameters, coefficient, &self.table.recipes[column]);
        }
        if let Some(last) = parameters.get_mut(self.columns()) {
            *last = self.dispersion_at(position, 0.0).ln();
        }
        parameters
    }

    /// ln of how widely the weights spread at this coordinate of the dispersion, up to a constant.
    ///
    /// A posterior that narrows with the dispersion is a funnel, which weighted points fit badly. So
    /// they measure the default columns' coefficients in units of this spread.
    pub fn ln_spread(&self, coordinate: f64) -> f64 {
        let dispersion = self
            .dispersion
            .as_ref()
            .map_or(1.0, |own| own.value(coordinate));
        let count = self.typical_count;
        match self.table.family {
            Family::Binomial | Family::Poisson => 0.0,
            Family::BetaBinomial => 0.5 * ((dispersion + count) / (dispersion + 1.0)).ln(),
            Family::NegativeBinomial => 0.5 * (count / dispersion).ln_1p(),
            Family::StudentT => dispersion.ln(),
        }
    }

    /// ln of a coordinate's prior density, with the Jacobian of the [spread](Self::ln_spread).
    fn ln_prior(&self, index: usize, scalar: &Scalar, coordinate: f64) -> f64 {
        let mut ln_prior = scalar.ln_prior(coordinate);
        if index == self.columns() {
            ln_prior += self.table.defaults.len() as f64 * self.ln_spread(coordinate);
        }
        ln_prior
    }

    pub fn ln_priors(&self, position: &[f64]) -> f64 {
        let own = |(index, scalar)| self.ln_prior(index, scalar, position[index]);
        self.scalars().map(own).sum()
    }

    /// The density up to a constant, with the coefficients in units of their [spread](Self::ln_spread).
    /// It is `None` where it vanishes, or is too far out to be computed.
    pub fn height(&self, position: &[f64]) -> Option<Height> {
        let coefficients = self.coefficients(position);
        let dispersion = self.dispersion_at(position, 0.0);
        if !is_in_range(&coefficients, dispersion) {
            return None;
        }
        let (ln_likelihood, information) =
            likelihood::evaluate(&self.table, &coefficients, dispersion);
        let information = information.cholesky()?;
        let ln_density = ln_likelihood + information.ln_determinant() + self.ln_priors(position);
        ln_density.is_finite().then_some(Height {
            ln_density,
            information,
        })
    }

    /// ln of the same density at up to [`LANES`] positions, which is −∞ where there is no height.
    pub fn ln_densities(&self, positions: &[Vec<f64>]) -> Lanes {
        let coefficients = Vec::from_iter(positions.iter().map(|at| self.coefficients(at)));
        let mut dispersions = [1.0; LANES];
        for (dispersion, position) in dispersions.iter_mut().zip(positions) {
            *dispersion = self.dispersion_at(position, 0.0);
        }
        let mut found = batch::ln_densities(&self.table, &transposed(&coefficients), &dispersions);
        for (lane, position) in positions.iter().enumerate() {
            let is_valid = is_in_range(&coefficients[lane], dispersions[lane]);
            let whole = is_valid.then(|| found[lane] + self.ln_priors(position));
            let whole = whole.filter(|whole| whole.is_finite());
            found[lane] = whole.unwrap_or(f64::NEG_INFINITY);
        }
        found
    }

    /// The log density's slopes at a position whose `height` is known.
    pub fn slopes(&self, position: &[f64], height: &Height) -> Slopes {
        let whitening = height.information.lower_inverse();
        self.slopes_given(position, (whitening.size() > 0).then_some(&whitening))
    }

    /// The slopes without Jeffreys' prior, which are much quicker.
    pub fn slopes_without_jeffreys(&self, position: &[f64]) -> Slopes {
        self.slopes_given(position, None)
    }

    fn slopes_given(&self, position: &[f64], whitening: Option<&Matrix>) -> Slopes {
        let shifts = [-DISPERSION_STEP, 0.0, DISPERSION_STEP];
        let place = Place {
            coefficients: &self.coefficients(position),
            dispersions: shifts.map(|shift| self.dispersion_at(position, shift)),
            whitening,
        };
        let mut slopes = likelihood::slopes(&self.table, &place);
        for (index, scalar) in self.scalars() {
            let at = position[index];
            if index < self.columns() {
                // This is the chain rule, from the coefficient to its coordinate.
                let slope = scalar.ln_slope(at).exp();
                let (growth, _) = slope_and_bend(&|at| scalar.ln_slope(at), at);
                for other in 0..self.dimension() {
                    slopes.curvature[index][other] *= slope;
                    slopes.curvature[other][index] *= slope;
                }
                slopes.gradient[index] *= slope;
                slopes.curvature[index][index] -= slopes.gradient[index] * growth;
            }
            let (slope, bend) = slope_and_bend(&|at| self.ln_prior(index, scalar, at), at);
            slopes.gradient[index] += slope;
            slopes.curvature[index][index] += bend;
        }
        slopes
    }

    /// The slopes at a position whose height is not yet known.
    pub fn slopes_at(&self, position: &[f64]) -> Option<Slopes> {
        Some(self.slopes(position, &self.height(position)?))
    }
}
