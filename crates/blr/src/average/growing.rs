//! Noise that grows with the input, as an instrument's does with the concentration.

use conjugate_distributions::{Hyperprior, Interval};

use super::{Average, Scatter, check_one_input, learn};
use crate::basis::Basis;
use crate::error::{Error, ErrorKind, Result};
use crate::prior::Prior;
use crate::rows::Rows;
use crate::summary::Summary;

/// The range of r.
const RATIOS: Interval = Interval::new(1.0, 1e5);

/// A row's σᵢ, where x is this share of the largest |x|.
pub(super) fn row_sigma(ratio: f64, share: f64) -> f64 {
    crate::triangle::norm([1.0, ((ratio - 1.0) * (ratio + 1.0)).sqrt() * share])
}

impl Average {
    /// Fits one input whose noise has variance σ²(1 + (r² − 1)(x/max|x|)²), with ln r uniform from 0
    /// to ln 10⁵.
    ///
    /// So σ is the noise at x = 0, and the [hyperparameter](Self::hyperparameter) r is how many times
    /// larger it is at the far end. No summary serves every r: the rows are read a few hundred times.
    ///
    /// ```
    /// use conjugate_blr::{Average, Basis, Prior, Rows, Univariate};
    ///
    /// let x = [0.0, 0.0, 0.0, 1.0, 1.0, 10.0, 10.0, 100.0, 100.0, 100.0];
    /// let y = [0.01, -0.02, 0.01, 1.05, 0.97, 10.4, 9.5, 104.0, 95.0, 101.0];
    /// let fit = Average::growing(Basis::polynomial(1)?, Rows::new(&x, &y), &Prior::reference())?;
    /// assert!(fit.predictive(&[0.5])?.interval(0.95)?.width() < 0.2);
    /// assert!(fit.predictive(&[100.0])?.interval(0.95)?.width() > 10.0);
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless there is one input, and it is not always 0. If the rows have sigmas of their own, the
    /// prior is empirical, the fit is perfect or the features are past [`Self::MAX_FEATURES`].
    /// Otherwise as for [`Summary::from_rows`] and [`Summary::posterior`].
    pub fn growing(basis: Basis, rows: Rows<'_>, prior: &Prior) -> Result<Self> {
        check_one_input(&basis, "growing noise")?;
        learn::check_features(basis.features())?;
        learn::check_prior(prior)?;
        if rows.sigmas.is_some() {
            return Err(Error::mismatch(
                "rows with sigmas of their own leave no growth to learn",
            ));
        }
        let range = Summary::from_rows(basis.clone(), rows)?.range(0);
        let widest = range.map_or(0.0, |(low, high)| high.max(-low));
        if widest == 0.0 {
            return Err(Error::new(
                ErrorKind::TooFewRows,
                "growing noise needs a row whose x is not 0",
            ));
        }
        let fit = |ratio| {
            let sigmas = rows.x.column(0).mapv(|x| row_sigma(ratio, x / widest));
            let rows = Rows {
                x: rows.x.reborrow(),
                y: rows.y.reborrow(),
                weights: rows.weights.map(|weights| weights.reborrow()),
                sigmas: Some(sigmas.view()),
            };
            Summary::from_rows(basis.clone(), rows)?.scored(prior)
        };
        let hyperprior = Hyperprior::log_uniform(RATIOS)?;
        Ok(Self::learn(
            "its growth",
            &hyperprior,
            1.0,
            Scatter::Growing(widest),
            fit,
        )?
        .0)
    }
}
