//! A summary of some of another's features.

use super::Summary;
use crate::error::{Error, Result, check_index};
use crate::frame::{Frame, Location};
use crate::tile::EMPTY;

impl Summary {
    /// The summary that the same rows would have given with only these features, in this order.
    ///
    /// The intercept is feature 0, and must come first if it is kept. If the features are the inputs
    /// themselves, as in [`Basis::linear`](crate::Basis::linear), the result takes the chosen inputs. Otherwise its inputs
    /// are the chosen columns of [`Basis::evaluate`](crate::Basis::evaluate), and it does not know their [ranges](Self::range).
    ///
    /// ```
    /// use conjugate_blr::{Basis, Prior, Summary};
    ///
    /// let (x, y) = ([0.0, 1.0, 2.0, 3.0], [1.0, 3.0, 9.0, 19.0]);
    /// let even = Summary::from_data(Basis::polynomial(2)?, &x, &y)?.of_features(&[0, 2])?;
    /// let weight = even.posterior(&Prior::reference())?.weight_named("x^2")?;
    /// assert!((weight.location() - 2.0).abs() < 1e-12);
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no features, one is repeated or does not exist, the intercept is not first, or the
    /// features overflow.
    pub fn of_features(&self, features: &[usize]) -> Result<Self> {
        let (all, first) = (self.basis.features(), self.basis.first());
        for (place, &feature) in features.iter().enumerate() {
            check_index("feature", feature, all)?;
            if features[..place].contains(&feature) || (feature < first && place > 0) {
                return Err(Error::parameter(
                    "features must be distinct, and the intercept must come first",
                ));
            }
        }
        let intercept = features.first().is_some_and(|&feature| feature < first);
        let others = &features[usize::from(intercept)..];
        let basis = self.basis.of_features(others, intercept)?;

        // Taking a centre from a feature is harmless only beside the intercept.
        let keeps_frame = intercept && self.basis.is_linear();
        let mut from = if keeps_frame {
            self.frame.clone()
        } else {
            Frame::of_user(&self.basis, self.outputs())
        };
        if intercept {
            from.outputs.clone_from(&self.frame.outputs);
        }
        let whole = self.factor_in(&from);
        let describe = |&feature: &usize| {
            if self.basis.is_linear() {
                let input = feature - first;
                return (
                    from.inputs[input],
                    (self.locations[input], self.data.ranges[input]),
                );
            }
            let location = if first == 1 && self.weight() > 0.0 {
                Location {
                    mean: whole[(0, feature)] / whole[(0, 0)],
                    spread: whole.column_norm(feature, 1) / whole[(0, 0)],
                }
            } else {
                Location::default()
            };
            (crate::axis::Axis::IDENTITY, (location, EMPTY))
        };
        let (inputs, (mut locations, ranges)): (_, (Vec<_>, _)) =
            others.iter().map(describe).collect();
        locations.extend(&self.locations[self.basis.inputs()..]);

        let columns: Vec<usize> = features.iter().copied().chain(all..whole.size()).collect();
        let mut data = self.data.with_factor(whole.select(&columns));
        data.ranges = ranges;
        let (from, frame) = (Frame { inputs, ..from }, Frame::around(&basis, &locations));
        from.carry_factor(&frame, &basis, &mut data.factor);
        if !data.is_finite() {
            return Err(Error::overflow("the features"));
        }
        Ok(Self {
            basis,
            frame,
            data,
            locations,
            rows: self.rows,
        })
    }
}
