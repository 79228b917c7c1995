//! What the fit says of each row that went into it.

use conjugate_distributions::Univariate;

use super::Posterior;
use crate::error::{Error, Result};
use crate::marginal::Marginal;
use crate::rows::Rows;

/// A row whose leverage is this close to 1 decides its own fit, and the others cannot predict it.
const ALONE: f64 = 1e-12;

/// A leverage that rounding cannot explain.
const FOREIGN: f64 = 1.01;

/// How one row sits in a fit. Made by [`Posterior::diagnose`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The curve at the row's inputs.
    pub fitted: f64,
    /// y less the fitted value.
    pub residual: f64,
    /// The share, from 0 to 1, of the row's own y in its fitted value, all its copies included.
    pub leverage: f64,
    /// The prediction of y from all the other rows; `None` if they are not enough for one.
    pub leave_one_out: Option<Marginal>,
    /// The log density of y under `leave_one_out`. The sum over rows scores a model.
    pub ln_predictive: Option<f64>,
    /// How many of `leave_one_out`'s scales y lies from its centre: the studentised residual.
    pub studentized: Option<f64>,
}

impl Posterior {
    /// Residuals, leverage and exact leave-one-out predictions, without refitting.
    ///
    /// `rows` must be among those that were fitted. Of a row with a weight above 1, one copy is left
    /// out. A prior that was derived from the data (empirical, g, standardised) stays as it is.
    ///
    /// ```
    /// use conjugate_blr::{Basis, Prior, Rows, Summary};
    ///
    /// let rows = Rows::new(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0], &[0.1, 0.9, 2.1, 5.0, 3.9, 5.1]);
    /// let posterior = Summary::from_rows(Basis::polynomial(1)?, rows)?.posterior(&Prior::reference())?;
    /// assert!(posterior.diagnose(rows)?[3].studentized.unwrap() > 10.0);
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the shapes do not fit the posterior, a value is bad, a result overflows, or a row's
    /// leverage shows that it was not fitted.
    pub fn diagnose(&self, rows: Rows<'_>) -> Result<Vec<Diagnostic>> {
        rows.check_shape(self.basis.inputs(), 1)?;
        rows.check_values()?;
        let (means, spreads) = self.project(rows.x)?;
        let diagnose = |row: usize| {
            let (y, weight, sigma) = (rows.y[(row, 0)], rows.weight(row), rows.sigma(row));
            let leave_one_out =
                self.leave_out(y, means[row], spreads[row] / sigma, weight.min(1.0), sigma);
            Diagnostic {
                fitted: means[row],
                residual: y - means[row],
                leverage: (weight.sqrt() * spreads[row] / sigma).powi(2),
                leave_one_out,
                ln_predictive: leave_one_out.map(|others| others.ln_density(y)),
                studentized: leave_one_out.map(|others| (y - others.location()) / others.scale()),
            }
        };
        let diagnostics: Vec<_> = (0..rows.len()).map(diagnose).collect();
        match diagnostics.iter().position(|row| row.leverage > FOREIGN) {
            Some(row) => Err(Error::mismatch(format!(
                "row {row} has a leverage above 1, so it cannot be among the rows that were fitted"
            ))),
            None => Ok(diagnostics),
        }
    }

    /// Undoes `copies` of a row, by the Sherman–Morrison formula.
    fn leave_out(
        &self,
        y: f64,
        fitted: f64,
        spread: f64,
        copies: f64,
        sigma: f64,
    ) -> Option<Marginal> {
        let others = Some(1.0 - copies * spread * spread).filter(|&others| others > ALONE)?;
        let error = (y - fitted) / others;
        let dof = self.dof().map(|dof| dof - copies);
        let mut scale = self.noise.scale();
        if let (Some(variance), Some(dof)) = (self.noise_variance(), dof) {
            let all = 2.0 * variance.scale();
            let squares = all - copies * others * (error / sigma).powi(2);
            // If the other rows fit perfectly, the difference is rounding error of either sign.
            scale = (dof > 0.0).then(|| (squares.max(f64::EPSILON * all) / dof).sqrt())?;
        }
        Marginal::new(
            y - error,
            scale * sigma * (1.0 + spread * spread / others).sqrt(),
            dof,
        )
        .ok()
    }
}
