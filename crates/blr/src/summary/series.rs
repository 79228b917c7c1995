//! Rows in order, summarized for every autocorrelation of their noise at once.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use ndarray::{Array2, ArrayView2, Axis, aview1, concatenate};
use serde::{Deserialize, Serialize};

use super::Summary;
use super::inputs::moved;
use crate::basis::{Basis, check_size};
use crate::error::{Error, Result, same_count};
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
/// A series may have [gaps](Self::add_with_gaps): rows that are k steps apart have the correlation ρᵏ.
/// Each size of gap has a summary of its own.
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
    /// By the steps between the two rows of a pair, and always with an entry for one step. A summary's
    /// inputs are a row's and then the previous row's, and so are its outputs.
    pairs: BTreeMap<u64, Summary>,
    /// The first and the last row: the inputs, then y.
    ends: Option<[Vec<f64>; 2]>,
}

/// The sd of stationary AR(1) noise, in units of the innovations'.
pub(crate) fn stationary_sigma(rho: f64) -> f64 {
    ((1.0 - rho) * (1.0 + rho)).sqrt().recip()
}

/// The share of its noise that a row hands on to the row `steps` later, and the sd of what is new
/// there, in units of the innovations'.
pub(crate) fn carried(rho: f64, steps: f64) -> (f64, f64) {
    if steps == 1.0 {
        return (rho, 1.0);
    }
    let renewed = -(2.0 * steps * rho.abs().ln()).exp_m1();
    (rho.powf(steps), renewed.sqrt() * stationary_sigma(rho))
}

fn check_gap(steps: u64) -> Result<()> {
    match steps {
        0 => Err(Error::parameter("a gap is at least one step")),
        _ => Ok(()),
    }
}

fn check_rho(rho: f64) -> Result<()> {
    match rho.abs() < 1.0 {
        true => Ok(()),
        false => Err(Error::parameter(format!(
            "rho must be between -1 and 1, not {rho:?}"
        ))),
    }
}

impl Series {
    /// The most different sizes of gap.
    pub const MAX_GAP_SIZES: usize = 1000;

    /// A series of no rows.
    ///
    /// # Errors
    /// If the basis has more than half of [`Basis::MAX_FEATURES`].
    pub fn new(basis: Basis) -> Result<Self> {
        Ok(Self {
            pairs: BTreeMap::from([(1, Summary::with_outputs(basis.doubled()?, 2)?)]),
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
        self.add_rows(rows, &vec![1; rows.len()])
    }

    /// Adds the next rows, each of which comes its entry of `gaps` steps after the row before it.
    /// The gap of a series' very first row has no effect.
    ///
    /// ```
    /// use conjugate_blr::{Basis, Prior, Series};
    ///
    /// let mut series = Series::new(Basis::polynomial(1)?)?;
    /// let years = [1900.0, 1901.0, 1902.0, 1942.0, 1943.0];
    /// series.add_with_gaps(&years, &[3.1, 3.4, 3.2, 7.3, 7.1], &[1, 1, 1, 40, 1])?;
    /// let slope = series.summary(0.5)?.posterior(&Prior::reference())?.mean()[1];
    /// assert!((slope - 0.1).abs() < 0.01);
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless each row has a gap of at least 1, or past [`Self::MAX_GAP_SIZES`]. Otherwise as for
    /// [`add`](Self::add).
    pub fn add_with_gaps<'a>(
        &mut self,
        x: impl Columns<'a>,
        y: impl Columns<'a>,
        gaps: &[u64],
    ) -> Result<()> {
        self.add_rows(Rows::new(x, y), gaps)
    }

    fn add_rows(&mut self, rows: Rows<'_>, gaps: &[u64]) -> Result<()> {
        rows.check_shape(self.basis.inputs(), 1)?;
        rows.check_values()?;
        same_count("gaps", rows.len(), gaps.len())?;
        let table = concatenate![Axis(1), rows.x, rows.y];
        let Some(last) = rows.len().checked_sub(1) else {
            return Ok(());
        };
        let mut by_gap = BTreeMap::<u64, Vec<usize>>::new();
        for (row, &gap) in gaps.iter().enumerate().skip(1) {
            by_gap.entry(gap).or_default().push(row);
        }
        let mut next = Self::new(self.basis.clone())?;
        for (gap, now) in by_gap {
            let before = Vec::from_iter(now.iter().map(|row| row - 1));
            let [now, before] = [now, before].map(|rows| table.select(Axis(0), &rows));
            add_pairs(next.pairs_at(gap)?, now.view(), before.view())?;
        }
        next.ends = Some([0, last].map(|row| table.row(row).to_vec()));
        self.append_after(&next, gaps[0])
    }

    /// Takes in the series that follows this one, with the result of having added its rows.
    ///
    /// # Errors
    /// If the bases differ, or the sums overflow.
    pub fn append(&mut self, later: &Self) -> Result<()> {
        self.append_after(later, 1)
    }

    /// The same for a series whose first row comes `gap` steps after this one's last.
    ///
    /// # Errors
    /// If `gap` is 0, or past [`Self::MAX_GAP_SIZES`]. Otherwise as for [`append`](Self::append).
    pub fn append_after(&mut self, later: &Self, gap: u64) -> Result<()> {
        self.basis.check_same(&later.basis)?;
        let (Some([first, last]), Some([next, end])) = (&self.ends, &later.ends) else {
            if self.ends.is_none() {
                (self.pairs, self.ends) = (later.pairs.clone(), later.ends.clone());
            }
            return Ok(());
        };
        let mut joined = self.clone();
        add_pairs(joined.pairs_at(gap)?, one_row(next), one_row(last))?;
        for (&gap, pairs) in &later.pairs {
            joined.pairs_at(gap)?.merge(pairs)?;
        }
        joined.ends = Some([first.clone(), end.clone()]);
        *self = joined;
        Ok(())
    }

    fn pairs_at(&mut self, gap: u64) -> Result<&mut Summary> {
        check_gap(gap)?;
        let sizes = self.pairs.len() + usize::from(!self.pairs.contains_key(&gap));
        check_size("sizes of gap", sizes, Self::MAX_GAP_SIZES)?;
        Ok(match self.pairs.entry(gap) {
            Entry::Occupied(pairs) => pairs.into_mut(),
            Entry::Vacant(place) => place.insert(Summary::with_outputs(self.basis.doubled()?, 2)?),
        })
    }

    /// The series that the same rows would have given to another linear basis.
    ///
    /// # Errors
    /// As for [`Summary::with_inputs`].
    pub fn with_inputs(&self, basis: Basis, sources: &[Option<usize>]) -> Result<Self> {
        let inputs = self.basis.inputs();
        let earlier = sources
            .iter()
            .map(|source| source.map(|input| input.saturating_add(inputs)));
        let both = Vec::from_iter(sources.iter().copied().chain(earlier));
        let widen = |(&gap, pairs): (&u64, &Summary)| {
            Ok((gap, pairs.with_inputs(basis.doubled()?, &both)?))
        };
        let pairs = self.pairs.iter().map(widen).collect::<Result<_>>()?;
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
        check_rho(rho)?;
        let Some([first, _]) = &self.ends else {
            return Ok(Summary::new(self.basis.clone()));
        };
        let mut summary = self.innovations(&self.pairs[&1], carried(rho, 1.0));
        for (&gap, pairs) in self.pairs.range(2..) {
            summary.merge(&self.innovations(pairs, carried(rho, gap as f64)))?;
        }
        let (x, y) = first.split_at(self.basis.inputs());
        summary.add_rows(Rows::new(one_row(x), y).with_sigmas(aview1(&[stationary_sigma(rho)])))?;
        Ok(summary)
    }

    /// The summary of each later row of `pairs` less the share that it `kept` of the earlier one. What
    /// is left of its noise has the sd `fresh`.
    fn innovations(&self, pairs: &Summary, (kept, fresh): (f64, f64)) -> Summary {
        let (basis, inputs, wide) = (&self.basis, self.basis.inputs(), &pairs.basis);
        let mut summary = Summary::new(basis.clone());
        summary.locations = [&pairs.locations[..inputs], &[pairs.locations[2 * inputs]]].concat();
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
        let (paired, mut factor) = (pairs.factor_in(&both), Triangle::zeros(columns.len()));
        for row in (0..paired.size()).map(|i| paired.row(i)) {
            let innovation = columns
                .iter()
                .map(|&(now, before)| (row[now] - kept * row[before]) / fresh);
            factor.insert(&mut innovation.collect::<Vec<_>>());
        }
        summary.data = pairs.data.with_factor(factor);
        summary.data.ln_sigmas = pairs.weight() * fresh.ln();
        summary.data.ranges.truncate(inputs);
        summary.rows = pairs.rows;
        summary
    }

    /// How noise with the autocorrelation `rho` carries over so many `steps`: the share of it that is
    /// kept, and the sd of what is new, in units of σ.
    ///
    /// ```
    /// use conjugate_blr::Series;
    ///
    /// let (kept, sd) = Series::carry_over(0.5, 2)?;
    /// assert!(kept == 0.25 && (sd * sd - 1.25).abs() < 1e-15);
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless −1 < `rho` < 1, and there is at least one step.
    pub fn carry_over(rho: f64, steps: u64) -> Result<(f64, f64)> {
        check_rho(rho)?;
        check_gap(steps)?;
        Ok(carried(rho, steps as f64))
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
    /// Of the rows that are one step apart.
    pairs: Summary,
    /// Of the others, each with its steps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    gaps: Vec<(u64, Summary)>,
    ends: Option<[Vec<f64>; 2]>,
}

impl From<Series> for Saved {
    fn from(Series { basis, pairs, ends }: Series) -> Self {
        let mut gaps = Vec::from_iter(pairs);
        Self {
            format: Format,
            basis,
            pairs: gaps.remove(0).1,
            gaps,
            ends,
        }
    }
}

impl TryFrom<Saved> for Series {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self> {
        let (basis, ends, sizes) = (saved.basis, saved.ends, saved.gaps.len() + 1);
        let pairs = BTreeMap::from_iter([(1, saved.pairs)].into_iter().chain(saved.gaps));
        if pairs.len() != sizes || sizes > Self::MAX_GAP_SIZES || pairs.contains_key(&0) {
            return Err(damaged("gaps"));
        }
        let doubled = basis.doubled()?;
        if (pairs.values()).any(|own| own.basis != doubled || own.outputs() != 2) {
            return Err(damaged("pairs"));
        }
        let is_row = |row: &Vec<f64>| {
            row.len() == basis.inputs() + 1 && row.iter().all(|value| value.is_finite())
        };
        let is_empty = pairs.values().all(|own| own.rows == 0);
        if !ends
            .as_ref()
            .map_or(is_empty, |ends| ends.iter().all(is_row))
        {
            return Err(damaged("ends"));
        }
        Ok(Self { basis, pairs, ends })
    }
}
