//! Noise that carries over from one row to the next.

use conjugate_distributions::{Hyperprior, Interval};
use ndarray::AsArray;

use super::mixed::MixedMarginal;
use super::{Average, Brink, Member, Point, Scatter, learn};
use crate::error::{Error, Result};
use crate::marginal::Marginal;
use crate::prior::Prior;
use crate::summary::series::{Series, carried};

/// Two values of ρ so near 1 that the noise's sd is ten times larger at the second.
const BRINK: [f64; 2] = [1.0 - 1e-10, 1.0 - 1e-12];

/// A change between them by this factor is a share of that tenfold growth, and not a limit's.
pub(super) const GROWTH: f64 = 3.0;

impl Average {
    /// Fits rows whose noise is stationary AR(1), with the [hyperparameter](Self::hyperparameter) ρ
    /// uniform from −1 to 1. σ is the sd of the innovations.
    ///
    /// A [`predictive`](Self::predictive) has the stationary noise, and a [`forecast`](Self::forecast)
    /// starts from the last row. Under a flat intercept ρ may be as near 1 as you like, so the level
    /// of the curve has no variance, though it has intervals.
    ///
    /// ```
    /// use conjugate_blr::{Average, Basis, Prior, Series, Univariate};
    ///
    /// let x: Vec<f64> = (0..40).map(f64::from).collect();
    /// let y: Vec<f64> = x.iter().map(|x| (x / 3.0).sin()).collect();
    /// let mut series = Series::new(Basis::polynomial(1)?)?;
    /// series.add(&x, &y)?;
    /// let fit = Average::ar1(&series, &Prior::reference())?;
    /// assert!(fit.hyperparameter().unwrap().median() > 0.9);
    /// assert!(fit.weight(1)?.interval(0.95)?.contains(0.0));
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no rows, the prior is empirical, the fit is perfect or the features are past
    /// [`Self::MAX_FEATURES`]. Otherwise as for [`Summary::posterior`](crate::Summary::posterior).
    pub fn ar1(series: &Series, prior: &Prior) -> Result<Self> {
        let plain = series.summary(0.0)?;
        learn::check_features(plain.basis.features())?;
        learn::check_prior(prior)?;
        let (x, y) = series.last().ok_or_else(|| plain.too_few_rows(1))?;
        let fit = |rho| series.summary(rho)?.scored(prior);
        let hyperprior = Hyperprior::uniform(Interval::new(-1.0, 1.0))?;
        let (mut average, _) =
            Self::learn("rho", &hyperprior, 0.0, Scatter::Serial(x.to_vec(), y), fit)?;

        if let [Ok(near), Ok(nearer)] = BRINK.map(fit)
            && near.score - nearer.score < GROWTH.ln()
        {
            let [near, nearer] = [(BRINK[0], near.posterior), (BRINK[1], nearer.posterior)];
            average.brink = Some(Box::new(Brink {
                fits: [near, nearer].map(|(value, posterior)| Member { value, posterior }),
                has_mean: true,
            }));
        }
        Ok(average)
    }

    /// The distribution of the row that comes `steps` after the last one, and has these inputs.
    ///
    /// Under AR(1) noise it keeps ρ^`steps` of the last residual. Otherwise it is the
    /// [`predictive`](Self::predictive) of one reading.
    ///
    /// # Errors
    /// If `steps` is 0, or as for [`predictive`](Self::predictive).
    pub fn forecast<'a>(&self, point: impl AsArray<'a, f64>, steps: u32) -> Result<MixedMarginal> {
        if steps == 0 {
            return Err(Error::parameter("a forecast is at least one step ahead"));
        }
        let Scatter::Serial(last_x, last_y) = &self.scatter else {
            return self.clone().with_replicates(1.0)?.predictive(point);
        };
        let (mut point, mut last) = (Point::new(point), Point::new(last_x));
        self.mix(
            |Member {
                 value: rho,
                 posterior,
             }| {
                let (kept, fresh) = carried(*rho, f64::from(steps));
                let row = point.features(posterior)?;
                let before = last.features(posterior)?;
                row.iter_mut()
                    .zip(before)
                    .for_each(|(now, before)| *now -= kept * *before);
                let change = posterior.at(row, fresh)?;
                Marginal::new(
                    change.location() + kept * last_y,
                    change.scale(),
                    change.dof(),
                )
            },
        )
    }
}
