//! How often a method's intervals hold what they promise.

use conjugate_distributions::Interval;

use crate::error::{Error, same_count};

/// The share of new values that fell inside their intervals, over many data sets.
///
/// ```
/// use conjugate_blr::{Basis, Coverage, Error, Normal, Prior, Summary, Univariate};
/// use rand::{SeedableRng, rngs::StdRng};
///
/// let (noise, mut rng) = (Normal::new(0.0, 0.2)?, StdRng::seed_from_u64(1));
/// let (x, new_x) = ([0.0, 1.0, 2.0, 3.0, 4.0], [2.5, 6.0]);
/// let mut measure = |x: &[f64]| x.iter().map(|x| 1.0 + x + noise.sample(&mut rng)).collect::<Vec<_>>();
/// let sets: Vec<_> = (0..500).map(|_| (measure(&x), measure(&new_x))).collect();
///
/// let coverage = Coverage::measure(sets, |y| {
///     let summary = Summary::from_data(Basis::polynomial(1)?, &x, &y)?;
///     summary.posterior(&Prior::reference())?.predict(&new_x)?.intervals(0.9)
/// })?;
/// assert!((coverage.rate - 0.9).abs() < 3.0 * coverage.standard_error.unwrap());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coverage {
    /// The number of data sets.
    pub sets: usize,
    /// The number of new values in all.
    pub points: usize,
    /// How many of them their interval held.
    pub hits: usize,
    /// Hits over points.
    pub rate: f64,
    /// The Monte Carlo error of the rate; `None` with one data set.
    ///
    /// It is taken across data sets, because the points of one set hit or miss together.
    pub standard_error: Option<f64>,
}

impl Coverage {
    /// Runs `method` on each data set, and counts how often its intervals hold the set's new values.
    ///
    /// Each of `sets` is whatever the method needs, paired with the values, which it never sees. The
    /// method gives an interval for each value.
    ///
    /// # Errors
    /// The method's own. Or if it gives too many or too few intervals, an end or a value is NaN, or
    /// there are no values at all.
    pub fn measure<Data, Values: AsRef<[f64]>, E: From<Error>>(
        sets: impl IntoIterator<Item = (Data, Values)>,
        mut method: impl FnMut(Data) -> Result<Vec<Interval>, E>,
    ) -> Result<Self, E> {
        let mut counts = Vec::new();
        for (set, (data, values)) in sets.into_iter().enumerate() {
            let (intervals, values) = (method(data)?, values.as_ref());
            same_count(
                &format!("intervals for data set {set}"),
                values.len(),
                intervals.len(),
            )?;
            let pairs = intervals.iter().zip(values);
            if pairs.clone().any(|(interval, value)| {
                interval.lower.is_nan() || interval.upper.is_nan() || value.is_nan()
            }) {
                return Err(Error::parameter(format!(
                    "data set {set} has an interval or a value that is NaN"
                ))
                .into());
            }
            counts.push((
                pairs
                    .filter(|(interval, value)| interval.contains(**value))
                    .count(),
                values.len(),
            ));
        }

        let (hits, points) = counts
            .iter()
            .fold((0, 0), |(a, b), (hits, points)| (a + hits, b + points));
        if points == 0 {
            return Err(Error::parameter("coverage needs at least one new value").into());
        }
        let (sets, rate) = (counts.len(), hits as f64 / points as f64);
        let squares: f64 = counts
            .iter()
            .map(|&(hits, points)| (hits as f64 - rate * points as f64).powi(2))
            .sum();
        let standard_error =
            (sets > 1).then(|| (squares * sets as f64 / (sets - 1) as f64).sqrt() / points as f64);
        Ok(Self {
            sets,
            points,
            hits,
            rate,
            standard_error,
        })
    }
}
