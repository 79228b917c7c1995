//! Stretches of an input's range that hold no rows.

use ndarray::AsArray;

use crate::error::{Error, Result, finite};

/// The space between two neighbouring values of an input, where a fit rests on its shape alone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    /// The last value before it.
    pub lower: f64,
    /// The first value after it.
    pub upper: f64,
    /// Its width as a share s of the input's whole range.
    pub share: f64,
    /// Bonferroni's bound on the chance that uniform points leave one as wide among their k spacings:
    /// k(1 − s)^(k − 1).
    pub p_value: f64,
}

impl Gap {
    /// The spaces between the distinct values of `x` whose p-value is below 1, from left to right.
    ///
    /// ```
    /// use conjugate_blr::Gap;
    ///
    /// let gaps = Gap::find(&[0.0, 0.5, 1.0, 1.5, 8.5, 9.0, 9.5, 10.0])?;
    /// assert_eq!((gaps.len(), gaps[0].lower, gaps[0].upper), (1, 1.5, 8.5));
    /// assert!(gaps[0].p_value < 0.01);
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a value is not finite, or the range overflows.
    pub fn find<'a>(x: impl AsArray<'a, f64>) -> Result<Vec<Self>> {
        let values = x.into().into_iter().map(|&x| finite("an input", x));
        let mut values = values.collect::<Result<Vec<_>>>()?;
        values.sort_by(f64::total_cmp);
        values.dedup();
        let [first, .., last] = values[..] else {
            return Ok(Vec::new());
        };
        if (last - first).is_infinite() {
            return Err(Error::overflow("the input's range"));
        }
        let spacings = (values.len() - 1) as f64;
        let gaps = values.array_windows().map(|&[lower, upper]| {
            let share = (upper - lower) / (last - first);
            Self {
                lower,
                upper,
                share,
                p_value: spacings * (1.0 - share).powf(spacings - 1.0),
            }
        });
        Ok(gaps.filter(|gap| gap.p_value < 1.0).collect())
    }
}
