//! A summary whose inputs change while rows still arrive.

use super::Summary;
use crate::axis::Axis;
use crate::basis::Basis;
use crate::error::{Error, Result, check_index, same_count};
use crate::frame::{Frame, Location};
use crate::tile::EMPTY;
use crate::triangle::Triangle;

impl Summary {
    /// The summary that the same rows would have given to another [linear](Basis::linear) basis.
    ///
    /// Its input j is this summary's input `sources[j]`, or for `None`, one that was zero in every
    /// row. So a stream can gain an indicator column when it first meets a label.
    ///
    /// ```
    /// use conjugate_blr::ndarray::array;
    /// use conjugate_blr::{Basis, Prior, Summary};
    ///
    /// let before = Summary::from_data(Basis::linear(1)?, &[0.0, 1.0, 2.0], &[1.0, 3.0, 5.0])?;
    /// let mut wider = before.with_inputs(Basis::linear(2)?, &[Some(0), None])?;
    /// wider.add(&array![[3.0, 1.0], [4.0, 1.0]], &[17.0, 19.0])?;
    /// assert!((wider.posterior(&Prior::reference())?.mean()[2] - 10.0).abs() < 1e-12);
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless both bases are linear, both or neither have an intercept, and there is a source for each
    /// input; or if a source does not exist.
    pub fn with_inputs(&self, basis: Basis, sources: &[Option<usize>]) -> Result<Self> {
        let is_plain = |basis: &Basis| {
            basis.is_linear() && basis.axes().iter().all(|axis| *axis == Axis::IDENTITY)
        };
        if !is_plain(&basis) || !is_plain(&self.basis) || basis.first() != self.basis.first() {
            return Err(Error::mismatch(
                "inputs can move only between linear bases, both or neither with an intercept",
            ));
        }
        same_count("sources", basis.inputs(), sources.len())?;
        let (inputs, first, old) = (self.basis.inputs(), basis.first(), &self.data.factor);
        sources
            .iter()
            .flatten()
            .try_for_each(|&source| check_index("input", source, inputs))?;

        let columns: Vec<Option<usize>> = (0..first)
            .map(Some)
            .chain(
                sources
                    .iter()
                    .map(|source| source.map(|input| first + input)),
            )
            .chain((first + inputs..old.size()).map(Some))
            .collect();
        let mut factor = Triangle::zeros(columns.len());
        for i in 0..old.size() {
            let row = columns
                .iter()
                .map(|column| column.map_or(0.0, |j| old[(i, j)]));
            factor.insert(&mut Vec::from_iter(row));
        }
        let mut data = self.data.with_factor(factor);
        data.ranges = moved(
            &self.data.ranges,
            sources,
            if self.weight() > 0.0 {
                (0.0, 0.0)
            } else {
                EMPTY
            },
        );
        let mut locations = moved(&self.locations, sources, Location::default());
        locations.extend(&self.locations[inputs..]);
        let frame = Frame {
            inputs: moved(&self.frame.inputs, sources, Axis::IDENTITY),
            outputs: self.frame.outputs.clone(),
        };
        Ok(Self {
            basis,
            frame,
            data,
            locations,
            rows: self.rows,
        })
    }
}

pub(super) fn moved<T: Copy>(values: &[T], sources: &[Option<usize>], new: T) -> Vec<T> {
    sources
        .iter()
        .map(|source| source.map_or(new, |input| values[input]))
        .collect()
}
