//! The fitted curve along one input, with the others held fixed.

use conjugate_blr::ndarray::{Array2, Axis};
use conjugate_table::Kind;
use conjugate_world::{Result, date};

use super::design::Design;
use super::inputs::{Cycle, Input};
use super::posterior::CurvePosterior;

/// Inputs that are held elsewhere than at their typical values.
pub type Setting = Vec<(usize, f64)>;

/// An input's steady part or one of its cycles. Every other cycle is at its average, which is zero.
#[derive(Clone, Copy)]
pub struct Slice<'a> {
    pub inputs: &'a [Input],
    pub design: &'a Design,
    pub posterior: &'a dyn CurvePosterior,
    pub moving: usize,
    pub cycle: Option<&'a Cycle>,
}

impl<'a> Slice<'a> {
    /// Those of every input, in order.
    pub fn all(
        inputs: &'a [Input],
        design: &'a Design,
        posterior: &'a dyn CurvePosterior,
    ) -> Vec<Self> {
        let slices = inputs.iter().enumerate().flat_map(|(moving, input)| {
            let parts = input
                .entry
                .map(|_| None)
                .into_iter()
                .chain(input.cycles.iter().map(Some));
            parts.map(move |cycle| Self {
                inputs,
                design,
                posterior,
                moving,
                cycle,
            })
        });
        slices.collect()
    }

    pub fn input(&self) -> &'a Input {
        &self.inputs[self.moving]
    }

    pub fn moderators(&self) -> &'a [usize] {
        self.cycle
            .map_or(&self.input().moderators, |cycle| &cycle.moderators)
    }

    /// The input's span, or the one cycle that holds its typical value.
    pub fn window(&self) -> (f64, f64) {
        let (input, Some(&Cycle { period, .. })) = (self.input(), self.cycle) else {
            return self.input().span;
        };
        let is_date = input.kind == Kind::Date;
        let origin = match date::parts(input.typical) {
            Some((year, ..)) if is_date && (365.0..=366.0).contains(&period) => {
                date::of(year, 1, 1)
            }
            // A Monday.
            _ if is_date && period == 7.0 => Some(4.0),
            _ => None,
        }
        .unwrap_or(0.0)
            - input.zone();
        let start = origin + ((input.typical - origin) / period).floor() * period;
        (start, start + period)
    }

    /// The values at which a moderator is shown: every level, or a low and a high number.
    pub fn values_of(&self, moderator: usize) -> Vec<f64> {
        let other = &self.inputs[moderator];
        let (low, high) = other.span;
        if other.is_factor() {
            other.levels.iter().map(|level| level.value).collect()
        } else if other.is_binary && low < high {
            vec![low, high]
        } else if self.input().is_factor() || low == high {
            // The other input's own effect already tells how the two combine.
            vec![other.typical]
        } else {
            [low, high]
                .map(|end| other.rounded(end.midpoint(other.typical)))
                .into()
        }
    }

    /// A row of the model's own inputs for each of `values`.
    pub fn rows(&self, setting: &[(usize, f64)], values: &[f64]) -> Result<Array2<f64>> {
        let mut held = Vec::from_iter(self.inputs.iter().map(|input| input.typical));
        setting
            .iter()
            .for_each(|&(input, value)| held[input] = value);
        // The last row is the point that the others move away from.
        let points = Array2::from_shape_fn((values.len() + 1, held.len()), |(row, input)| {
            *values
                .get(row)
                .filter(|_| input == self.moving)
                .unwrap_or(&held[input])
        });
        let (mut coded, part) = match self.design {
            Design::Coded(coding, part) => (coding.evaluate(points.view())?, &**part),
            design => (points, design),
        };
        let moving = self.cycle.map(|cycle| &cycle.features);
        let cyclic = Vec::from_iter(
            self.inputs
                .iter()
                .flat_map(|input| &input.cycles)
                .flat_map(|cycle| &cycle.features),
        );
        for (feature, mut column) in coded.columns_mut().into_iter().enumerate() {
            match moving {
                Some(moving) if moving.contains(&feature) => {}
                _ if cyclic.contains(&&feature) => column.fill(0.0),
                Some(_) => {
                    let held = column[values.len()];
                    column.fill(held);
                }
                None => {}
            }
        }
        let wanted = coded.slice_axis(Axis(0), (..values.len()).into());
        Ok(part.inputs(wanted)?.into_owned())
    }

    /// The curve at each of `values`, on the model's scale.
    pub fn heights(&self, setting: &[(usize, f64)], values: &[f64]) -> Result<Vec<f64>> {
        let rows = self.rows(setting, values)?;
        rows.outer_iter()
            .map(|row| Ok(self.posterior.height(&row.to_vec())?))
            .collect()
    }
}
