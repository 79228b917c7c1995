//! Rows in order, summarized for every autocorrelation of their noise at once.

use ndarray::{Array2, ArrayView2, Axis, aview1, concatenate, s};
use serde::{Deserialize, Serialize};

use super::Summary;
use super::inputs::moved;
use crate::basis::Basis;
use crate::error::{Error, Result};
use crate::format::{Format, damaged};
use crate::frame::Frame;
use crate::rows::{Columns, Rows, one_row};
use crate::triangle::Triangle;

/// Everything that a linear model with AR(1) noise needs to know of its rows, in O(D²) memory.
///
/// The noise of each row is ρ times that of the row before, plus an innovation with sd σ. A summary of
/// each row beside the one before, and the first row, serve every ρ. [`Average::ar1`](crate::Average::ar1)
/// learns ρ from it. A call that fails leaves it unchanged.
///
/// ```
/// use conjugate_blr::{Basis, Prior, Series};
///
/// let mut series = Series::new(Basis::polynomial(1)?)?;
/// series.add(&[0.0, 1.0, 2.0], &[1.1, 1.9, 3.2])?;
/// series.add(&[3.0, 4.0], &[3.9, 5.1])?;
/// let slope = series.summary(0.5)?.posterior(&Prior::reference())?.mean()[1];
/// assert!((slope - 1.0).abs() < 0.01);
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Series {
    basis: Basis,
    /// Its inputs are a row's and then the previous row's, and so are its outputs.
    pairs: Summary,
    /// The first and the last row: the inputs, then y.
    ends: Option<[Vec<f64>; 2]>,
}

/// The sd of stationary AR(1) noise, in units of the innovations'.
pub(crate) fn stationary_sigma(rho: f64) -> f64 {
    ((1.0 - rho) * (1.0 + rho)).sqrt().recip()
}

impl Series {
    /// A series of no rows.
    ///
    /// # Errors
    /// If the basis has more than half of [`Basis::MAX_FEATURES`].
    pub fn new(basis: Basis) -> Result<Self> {
        Ok(Self {
            pairs: Summary::with_outputs(basis.doubled()?, 2)?,
            basis,
            ends: None,
        })
    }

    /// Adds the next rows.
    ///
    /// # Errors
    /// As for [`Summary::add_rows`].
    pub fn add<'a>(&mut self, x: impl Columns<'a>, y: impl Columns<'a>) -> Result<()> {
        let rows = Rows::new(x, y);
        rows.check_shape(self.basis.inputs(), 1)?;
        rows.check_values()?;
        let table = concatenate![Axis(1), rows.x, rows.y];
        let Some(last) = rows.len().checked_sub(1) else {
            return Ok(());
        };
        let mut next = Self::new(self.basis.clone())?;
        add_pairs(
            &mut next.pairs,
            table.slice(s![1.., ..]),
            table.slice(s![..last, ..]),
        )?;
        next.ends = Some([0, last].map(|row| table.row(row).to_vec()));
        self.append(&next)
    }

    /// Takes in the series that follows this one, with the result of having added its rows.
    ///
    /// # Errors
    /// If the bases differ, or the sums overflow.
    pub fn append(&mut self, later: &Self) -> Result<()> {
        self.basis.check_same(&later.basis)?;
        let (Some([first, last]), Some([next, end])) = (&self.ends, &later.ends) else {
            if self.ends.is_none() {
                (self.pairs, self.ends) = (later.pairs.clone(), later.ends.clone());
            }
            return Ok(());
        };
        let mut pairs = self.pairs.clone();
        add_pairs(&mut pairs, one_row(next), one_row(last))?;
        pairs.merge(&later.pairs)?;
        (self.pairs, self.ends) = (pairs, Some([first.clone(), end.clone()]));
        Ok(())
    }

    /// The series that the same rows would have given to another linear basis.
    ///
    /// # Errors
    /// As for [`Summary::with_inputs`].
    #[doc(hidden)]
    pub fn with_inputs(&self, basis: Basis, sources: &[Option<usize>]) -> Result<Self> {
        let inputs = self.basis.inputs();
        let earlier = sources
            .iter()
            .map(|source| source.map(|input| input.saturating_add(inputs)));
        let both = Vec::from_iter(sources.iter().copied().chain(earlier));
        let pairs = self.pairs.with_inputs(basis.doubled()?, &both)?;
        let end = |row: &Vec<f64>| [moved(row, sources, 0.0), vec![row[inputs]]].concat();
        let ends = self.ends.as_ref().map(|ends| ends.each_ref().map(end));
        Ok(Self { basis, pairs, ends })
    }

    /// The summary of the rows with the autocorrelation `rho` taken out, so that what is left of the
    /// noise is independent. At 0 it is their plain summary.
    ///
    /// # Errors
    /// Unless −1 < `rho` < 1, or if the sums overflow.
    pub fn summary(&self, rho: f64) -> Result<Summary> {
        if rho.is_nan() || rho.abs() >= 1.0 {
            return Err(Error::parameter(format!(
                "rho must be between -1 and 1, not {rho:?}"
            )));
        }
        let (basis, inputs, wide) = (&self.basis, self.basis.inputs(), &self.pairs.basis);
        let mut summary = Summary::new(basis.clone());
        let Some([first, _]) = &self.ends else {
            return Ok(summary);
        };
        summary.locations = [
            &self.pairs.locations[..inputs],
            &[self.pairs.locations[2 * inputs]],
        ]
        .concat();
        summary.frame = Frame::around(basis, &summary.locations);
        let both = Frame {
            inputs: summary.frame.inputs.repeat(2),
            outputs: summary.frame.outputs.repeat(2),
        };

        // Each column, and the same column a row earlier. The intercept is its own.
        let powers =
            (1..=basis.degree()).flat_map(|power| (0..inputs).map(move |input| (input, power)));
        let columns: Vec<(usize, usize)> = (0..basis.first())
            .map(|_| (0, 0))
            .chain(powers.map(|(input, power)| {
                (wide.index(input, power), wide.index(inputs + input, power))
            }))
            .chain([(wide.features(), wide.features() + 1)])
            .collect();
        let (pairs, mut factor) = (self.pairs.factor_in(&both), Triangle::zeros(columns.len()));
        for row in (0..pairs.size()).map(|i| pairs.row(i)) {
            let innovation = columns
                .iter()
                .map(|&(now, before)| row[now] - rho * row[before]);
            factor.insert(&mut innovation.collect::<Vec<_>>());
        }
        summary.data = self.pairs.data.with_factor(factor);
        summary.data.ranges.truncate(inputs);
        summary.rows = self.pairs.rows;

        let (x, y) = first.split_at(inputs);
        summary.add_rows(Rows::new(one_row(x), y).with_sigmas(aview1(&[stationary_sigma(rho)])))?;
        Ok(summary)
    }

    /// The last row's inputs, and its y.
    pub fn last(&self) -> Option<(&[f64], f64)> {
        let (&y, x) = self.ends.as_ref()?[1].split_last()?;
        Some((x, y))
    }
}

/// Adds each row of `now` beside the same row of `before`. Their last column is y.
fn add_pairs(
    pairs: &mut Summary,
    now: ArrayView2<'_, f64>,
    before: ArrayView2<'_, f64>,
) -> Result<()> {
    let (now, before) = (
        now.split_at(Axis(1), now.ncols() - 1),
        before.split_at(Axis(1), now.ncols() - 1),
    );
    let [x, y]: [Array2<f64>; 2] = [
        concatenate![Axis(1), now.0, before.0],
        concatenate![Axis(1), now.1, before.1],
    ];
    pairs.add(&x, &y)
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    format: Format,
    basis: Basis,
    pairs: Summary,
    ends: Option<[Vec<f64>; 2]>,
}

impl From<Series> for Saved {
    fn from(Series { basis, pairs, ends }: Series) -> Self {
        Self {
            format: Format,
            basis,
            pairs,
            ends,
        }
    }
}

impl TryFrom<Saved> for Series {
    type Error = Error;

    fn try_from(
        Saved {
            basis, pairs, ends, ..
        }: Saved,
    ) -> Result<Self> {
        if pairs.basis != basis.doubled()? || pairs.outputs() != 2 {
            return Err(damaged("pairs"));
        }
        let is_row = |row: &Vec<f64>| {
            row.len() == basis.inputs() + 1 && row.iter().all(|value| value.is_finite())
        };
        if !ends
            .as_ref()
            .map_or(pairs.rows == 0, |ends| ends.iter().all(is_row))
        {
            return Err(damaged("ends"));
        }
        Ok(Self { basis, pairs, ends })
    }
}
