//! What is assumed, and the stages of a fit.

use std::collections::BTreeMap;

use conjugate_distributions::{Hyperprior, Normal, PointSearch, Tail, Univariate};

use crate::error::{Error, ErrorKind, Result, require};
use crate::family::Family;
use crate::integrate::integrate;
use crate::laplace::Laplace;
use crate::model::Model;
use crate::peak::{Peak, not_found};
use crate::posterior::Posterior;
use crate::rows::Rows;
use crate::separation::{Bounds, Cone};
use crate::{evidence, robust, starts};

/// A family, a prior and the accuracy that is wanted. The defaults are in the
/// [crate's table](crate#the-models).
///
/// # Example
/// A sceptical prior on a slope, with the intercept left at its default:
/// ```
/// use conjugate_glm::distributions::{Hyperprior, Normal, Univariate};
/// use conjugate_glm::{Family, Regression, Rows};
///
/// let design = [[1.0, 0.0], [1.0, 1.0]];
/// let rows = Rows::new(design.as_flattened(), 2, &[2.0, 9.0]).with_trials(&[10.0, 10.0]);
/// let sceptic = Regression::new(Family::Binomial)
///     .with_weight_prior(1, Hyperprior::new(Normal::new(0.0, 0.5)?)?);
/// assert!(sceptic.fit(rows)?.weight(1)?.median() < 1.0);
/// # Ok::<(), conjugate_glm::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Regression {
    family: Family,
    weight_priors: BTreeMap<usize, Hyperprior>,
    dispersion_prior: Option<Hyperprior>,
    tolerance: f64,
    max_points: Option<usize>,
}

impl Regression {
    /// A regression in this family, under the default prior.
    pub fn new(family: Family) -> Self {
        Self {
            family,
            weight_priors: BTreeMap::new(),
            dispersion_prior: None,
            tolerance: 0.05,
            max_points: None,
        }
    }

    /// Gives one column's weight an independent prior, in the data's own units.
    ///
    /// The other weights keep the default, which is then Jeffreys' prior for their columns alone. A
    /// column with a proper prior may be collinear with others.
    #[must_use]
    pub fn with_weight_prior(mut self, column: usize, prior: Hyperprior) -> Self {
        self.weight_priors.insert(column, prior);
        self
    }

    /// Gives `strength`, `shape` or `sigma` an independent prior, which is cut to the positive numbers.
    ///
    /// A prior on `strength` or `shape` must be proper.
    #[must_use]
    pub fn with_dispersion_prior(mut self, prior: Hyperprior) -> Self {
        self.dispersion_prior = Some(prior);
        self
    }

    /// Asks for an [error](crate::Accuracy::error) of at most this many sds. The default is 0.05.
    #[must_use]
    pub fn with_tolerance(mut self, tolerance: f64) -> Self {
        self.tolerance = tolerance;
        self
    }

    /// Stops at the last power of two up to `count` points for each peak, from 1,024 to 524,288.
    ///
    /// The default is from 4,096 to 262,144, according to what a point costs.
    #[must_use]
    pub fn with_max_points(mut self, count: usize) -> Self {
        self.max_points = Some(count);
        self
    }

    /// Integrates the posterior. Its [`accuracy`](Posterior::accuracy) says whether the tolerance was met.
    ///
    /// # Errors
    /// If a setting or a row is invalid, if columns are collinear, if the posterior is improper or too
    /// irregular to integrate, or if the design is past a limit. Each has its own [`ErrorKind`].
    pub fn fit(&self, rows: Rows<'_>) -> Result<Posterior> {
        self.check_settings()?;
        let model = self.model(rows)?;
        let (peaks, bounds) = (self.peaks(&model, rows)?, bounds(&model));
        let (points, accuracy) =
            integrate(&model, &peaks, &bounds, self.tolerance, self.max_points)?;
        let ln_evidence = match self.is_proper(rows.columns) {
            true => {
                // The integral lacks the constants of the likelihood, which are the same at every position.
                let Peak {
                    position,
                    ln_density,
                    ..
                } = &peaks[0];
                let whole =
                    evidence::ln_likelihood(self.family, rows, &model.parameters(position))?;
                Some(points.ln_integral() + whole + model.ln_priors(position) - ln_density)
            }
            false => None,
        };
        Ok(Posterior::new(&model, points, accuracy, bounds).with_evidence(ln_evidence))
    }

    /// The prior itself, for a design of so many `columns`, in the form of a posterior.
    ///
    /// # Errors
    /// Unless every weight and any dispersion has a prior that is a [distribution](Hyperprior::distribution).
    pub fn before_data(&self, columns: usize) -> Result<Posterior> {
        let dispersion = self
            .family
            .has_dispersion()
            .then_some(self.dispersion_prior.as_ref());
        let priors = (0..columns)
            .map(|column| self.weight_priors.get(&column))
            .chain(dispersion);
        let priors: Option<Vec<_>> = priors.map(|prior| prior?.distribution()).collect();
        let improper = || {
            Error::new(
                ErrorKind::Improper,
                "without rows, every parameter needs a proper prior",
            )
        };
        Posterior::of_priors(self.family, columns, &priors.ok_or_else(improper)?)
    }

    /// The log Bayes factor for one column's weight being `value`, against its prior.
    ///
    /// Everything else has the same prior under both.
    ///
    /// # Errors
    /// If that weight's prior is improper, or another weight has Jeffreys', which depends on it. Otherwise as for
    /// [`fit`](Self::fit).
    pub fn ln_bayes_factor(&self, rows: Rows<'_>, column: usize, value: f64) -> Result<f64> {
        let has_jeffreys =
            self.family != Family::StudentT && self.weight_priors.len() < rows.columns;
        if has_jeffreys
            || !self
                .weight_priors
                .get(&column)
                .is_some_and(Hyperprior::is_proper)
        {
            let message = "a Bayes factor needs a proper prior on the weight that is tested, and a prior on every other weight, which may be flat";
            return Err(Error::new(ErrorKind::Improper, message));
        }
        let free = self.fit(rows)?;
        let sd = 1e-4 * free.weight(column)?.interval(0.5)?.width();
        let pinned = self
            .clone()
            .with_weight_prior(column, Hyperprior::new(Normal::new(value, sd)?)?);
        Ok(pinned.fit(rows)?.ln_integral() - free.ln_integral())
    }

    fn is_proper(&self, columns: usize) -> bool {
        let weights = self
            .weight_priors
            .values()
            .filter(|prior| prior.is_proper())
            .count();
        weights == columns
            && (!self.family.has_dispersion()
                || self
                    .dispersion_prior
                    .as_ref()
                    .is_some_and(Hyperprior::is_proper))
    }

    /// Laplace's approximation at the heaviest peak, which is quick and has no stated error.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit), though few posteriors are too irregular for it.
    pub fn laplace(&self, rows: Rows<'_>) -> Result<Laplace> {
        let model = self.model(rows)?;
        Laplace::new(&model, &self.peaks(&model, rows)?[0])
    }

    /// The sides on which the rows bound each weight, without a fit. It can explain why one was refused.
    ///
    /// # Errors
    /// If a row is invalid, if columns are collinear, or if the design is past a limit.
    pub fn bounds(&self, rows: Rows<'_>) -> Result<Vec<Bounds>> {
        Ok(bounds(&self.unchecked_model(rows)?))
    }

    fn check_settings(&self) -> Result<()> {
        let (kind, tolerance) = (ErrorKind::InvalidParameter, self.tolerance);
        let text = "the tolerance must be above 0 and at most 1";
        require(tolerance > 0.0 && tolerance <= 1.0, kind, text, tolerance)?;
        self.max_points.map_or(Ok(()), |count| {
            let holds = (1024..=PointSearch::MAX_POINTS).contains(&count);
            let text = "the number of points must be from 1024 to 524288";
            require(holds, kind, text, count as f64)
        })
    }

    fn unchecked_model(&self, rows: Rows<'_>) -> Result<Model> {
        let dispersion_prior = self.dispersion_prior.as_ref();
        Model::new(self.family, rows, &self.weight_priors, dispersion_prior)
    }

    fn model(&self, rows: Rows<'_>) -> Result<Model> {
        let model = self.unchecked_model(rows)?;
        self.refuse_unbounded_weights(&model)?;
        self.refuse_unbounded_dispersion(&model)?;
        Ok(model)
    }

    fn peaks(&self, model: &Model, rows: Rows<'_>) -> Result<Vec<Peak>> {
        let first = match self.family {
            Family::StudentT => robust::peaks(model, self.dispersion_prior.is_none()),
            _ => Peak::climb(model, &model.start)
                .and_then(|peak| peak.is_settled.then(|| vec![peak]).ok_or_else(not_found)),
        };
        let centre = |(&column, prior): (&usize, &Hyperprior)| {
            Some((column, prior.distribution()?.median()))
        };
        let centres = Vec::from_iter(self.weight_priors.iter().filter_map(centre));
        let mut peaks = match first {
            Err(error) if !centres.is_empty() && error.kind() == ErrorKind::Irregular => Vec::new(),
            first => first?,
        };
        if !centres.is_empty() {
            let of_rows = Self::new(self.family).laplace(rows);
            starts::add_peaks(
                model,
                &centres,
                of_rows.as_ref().map_or(&[], Laplace::mode),
                &mut peaks,
            );
        }
        Some(peaks)
            .filter(|peaks| !peaks.is_empty())
            .ok_or_else(not_found)
    }

    /// Jeffreys' prior bounds a weight that the rows do not, but a flat prior does not.
    fn refuse_unbounded_weights(&self, model: &Model) -> Result<()> {
        let columns = model.without_proper_prior();
        for (&column, prior) in self.weight_priors.iter().filter(|(_, p)| !p.is_proper()) {
            let (bounds, range) = (
                Cone::new(&model.table, &columns).bounds(column),
                prior.support(),
            );
            for (side, end, word) in [
                (Tail::Lower, range.lower, "lower"),
                (Tail::Upper, range.upper, "upper"),
            ] {
                if end.is_infinite() && !bounds.includes(side) {
                    let message = format!(
                        "neither the rows nor its prior give the weight of column {column} any {word} \
                         bound; give it a proper prior"
                    );
                    return Err(Error::new(ErrorKind::Improper, message).in_columns([column]));
                }
            }
        }
        Ok(())
    }

    fn refuse_unbounded_dispersion(&self, model: &Model) -> Result<()> {
        let (table, given) = (&model.table, self.dispersion_prior.as_ref());
        let Some(name) = self.family.dispersion_name() else {
            return Ok(());
        };
        if given.is_some_and(Hyperprior::is_proper) {
            return Ok(());
        }
        let mut outcomes = table.responses.iter().zip(&table.sizes);
        let (holds, need) = match self.family {
            Family::StudentT => (
                model.tail_index_of_dispersion() > 0.0,
                "more rows for so many columns",
            ),
            _ if given.is_some() => (false, "its default prior"),
            Family::BetaBinomial => (
                outcomes.any(|(&y, &trials)| y > 0.0 && y < trials),
                "a row with both successes and failures",
            ),
            _ => (outcomes.any(|(&y, _)| y > 0.0), "at least one event"),
        };
        if holds {
            return Ok(());
        }
        let message = format!("learning {name} needs {need}, or else a proper prior on {name}");
        Err(Error::new(ErrorKind::Improper, message))
    }
}

fn bounds(model: &Model) -> Vec<Bounds> {
    let all = Vec::from_iter(0..model.columns());
    let cone = Cone::new(&model.table, &all);
    // Columns with priors of their own may be collinear, which leaves them unbounded too.
    if model.table.defaults.len() == all.len() && !cone.is_separated() {
        return vec![Bounds::Both; all.len()];
    }
    all.iter().map(|&column| cone.bounds(column)).collect()
}
