//! Partial effects: the curve along each input, with the data as the other inputs would leave them.

use std::collections::BTreeSet;

use conjugate_blr::Univariate;
use conjugate_blr::ndarray::{Array2, ArrayView1};
use conjugate_world::Result;
use rayon::prelude::*;

use super::binned::bins;
use super::fit::RegressionFit;
use super::panel::{Line, Panel, Panels};
use super::rows::inputs;
use super::slice::{Setting, Slice};
use crate::extremes::{ends, span};
use crate::results::Band;
use crate::rows::{Role, Rows};

const MOST_PANELS: usize = 12;
/// As many as have colours of their own. More are drawn in several charts.
const FEW_LINES: usize = 6;
const MOST_LEVELS: usize = 30;
const MOST_ROWS: usize = 500;
/// How many more rows are drawn from far above the curve, and how many from far below.
const FARTHEST: usize = 25;

impl RegressionFit {
    /// With a line for each value of an input that interacts.
    pub fn panels(&self) -> Result<&Panels> {
        self.refits.panels.get(|| self.draw_panels(true))
    }

    /// With one line each.
    pub fn plain_panels(&self) -> Result<&Panels> {
        self.refits.plain_panels.get(|| self.draw_panels(false))
    }

    /// Under a link: for each bin of rows with a like prediction, that prediction and what was seen.
    pub fn predicted_and_seen(&self) -> Result<Vec<(f64, f64)>> {
        let Some(link) = self.link() else {
            return Ok(Vec::new());
        };
        let placed = self
            .fitted(&self.sample)?
            .into_iter()
            .enumerate()
            .map(|(row, own)| (row, own, own));
        let bins = bins(link, &self.sample, placed.collect(), false).into_iter();
        Ok(bins
            .map(|bin| {
                (
                    link.invert(bin.position),
                    link.invert(bin.position + bin.shift),
                )
            })
            .collect())
    }

    fn draw_panels(&self, splits: bool) -> Result<Panels> {
        let (rows, residuals) = match self.link() {
            Some(_) => (self.sample.clone(), Vec::new()),
            None => self.rows_for_panels()?,
        };

        let best = &*self.candidates.best;
        let mut slices = Slice::all(
            &self.inputs,
            self.candidates.design(),
            best.sketch().unwrap_or(best),
        );
        slices.retain(|slice| is_in_model(slice));
        let count = slices.len();
        slices.retain(|slice| slice.input().levels.len() <= MOST_LEVELS);
        slices.truncate(MOST_PANELS);
        let panel = |slice: &Slice<'_>| self.panel(slice, splits, &rows, &residuals).ok();
        let panels = Vec::from_par_iter(slices.par_iter().filter_map(panel));
        Ok(Panels {
            left_out: count - panels.len(),
            is_whole: self.is_whole && (self.sample.len() <= MOST_ROWS || self.link().is_some()),
            panels,
        })
    }

    /// The rows to draw, with their residuals. Of many, an even spread is drawn, and with it those
    /// that a reader would miss: the ones farthest from the curve, and the ends of each input.
    fn rows_for_panels(&self) -> Result<(Rows, Vec<f64>)> {
        let all = self.plotted();
        let fitted = self.curve.means(inputs(&all).view())?;
        let observed = all.column(Role::Y).unwrap_or_default();
        let residuals = Vec::from_iter(observed.iter().zip(fitted).map(|(y, fitted)| y - fitted));

        let count = self.sample.len().min(MOST_ROWS);
        let mut kept =
            BTreeSet::from_iter((0..count).map(|index| index * self.sample.len() / count));
        kept.extend(ends(&residuals, FARTHEST));
        kept.extend(all.all(Role::X).flat_map(|input| ends(input, 1)));
        let residuals = kept.iter().map(|&row| residuals[row]).collect();
        Ok((all.select(kept.iter().copied()), residuals))
    }

    fn panel(
        &self,
        slice: &Slice<'_>,
        splits: bool,
        rows: &Rows,
        residuals: &[f64],
    ) -> Result<Panel> {
        let (input, window, columns) = (
            slice.input(),
            slice.window(),
            Vec::from_iter(rows.all(Role::X)),
        );
        let moderators = slice
            .moderators()
            .iter()
            .map(|&other| (other, slice.values_of(other)));
        let split = moderators
            .filter(|(_, values)| splits && (2..=MOST_LEVELS).contains(&values.len()))
            .min_by_key(|(other, values)| {
                (values.len() > FEW_LINES, !self.inputs[*other].is_factor())
            });
        let settings = match &split {
            Some((other, values)) => {
                Vec::from_iter(values.iter().map(|&value| Some((*other, value))))
            }
            None => vec![None],
        };
        let nearest = |row: usize| {
            let (other, values) = split.as_ref()?;
            let distance = |value: &f64| (value - columns[*other][row]).abs();
            Some((
                *other,
                values
                    .iter()
                    .copied()
                    .min_by(|a, b| distance(a).total_cmp(&distance(b)))?,
            ))
        };
        let own_units = |height: f64| {
            self.transform()
                .map_or(height, |transform| transform.undo(height))
        };
        let fitted = match self.link() {
            Some(_) => self.fitted(rows)?,
            None => Vec::new(),
        };
        let line = |setting: Option<(usize, f64)>| {
            let held = Setting::from_iter(setting);
            let members = Vec::from_iter((0..rows.len()).filter(|&row| nearest(row) == setting));
            let fold = |x: f64| {
                slice.cycle.map_or(x, |cycle| {
                    window.0 + (x - window.0).rem_euclid(cycle.period)
                })
            };
            let xs = Vec::from_iter(members.iter().map(|&row| fold(columns[slice.moving][row])));
            // A row keeps its residual, and a bin its shift, when it is moved to the typical values.
            let (positions, shifts): (Vec<f64>, Vec<f64>) = match self.link() {
                Some(link) => {
                    let placed = members
                        .iter()
                        .zip(&xs)
                        .map(|(&row, &x)| (row, x, fitted[row]));
                    let bins = bins(link, rows, placed.collect(), input.is_factor());
                    bins.into_iter()
                        .map(|bin| (bin.position, bin.shift))
                        .unzip()
                }
                None => (
                    xs.clone(),
                    members.iter().map(|&row| residuals[row]).collect(),
                ),
            };
            let heights = slice.heights(&held, &positions)?.into_iter().zip(shifts);
            let heights = heights.map(|(height, shift)| own_units(height + shift));

            // A line says nothing where its own rows do not reach.
            let reach = span(&xs);
            let values = match setting {
                _ if input.is_factor() => input.levels.iter().map(|level| level.value).collect(),
                Some(_) if slice.cycle.is_none() && reach.0 < reach.1 => input.spread(reach, 61),
                _ if self.candidates.generalized.is_some() => input.spread(window, 61),
                _ => input.spread(window, 121),
            };
            let points = slice.rows(&held, &values)?;
            let band = |(point, &x): (ArrayView1<'_, f64>, &f64)| {
                let curve = slice.posterior.curve(&point.to_vec())?;
                let interval = curve.interval(self.curve.level())?;
                let band = Band {
                    median: curve.median(),
                    interval,
                };
                Ok((
                    x,
                    self.transform()
                        .map_or(band, |transform| band.undone(transform)),
                ))
            };
            Ok(Line {
                setting,
                curve: points
                    .rows()
                    .into_iter()
                    .zip(&values)
                    .map(band)
                    .collect::<Result<_>>()?,
                data: positions.into_iter().zip(heights).collect(),
            })
        };
        Ok(Panel {
            input: slice.moving,
            cycle: slice.cycle.map(|_| window),
            lines: settings.into_iter().map(line).collect::<Result<_>>()?,
        })
    }
}

/// `--select` may have dropped every term of an input.
fn is_in_model(slice: &Slice<'_>) -> bool {
    let input = slice.input();
    let values = match input.is_factor() {
        true => input.levels.iter().map(|level| level.value).collect(),
        false => input.spread(slice.window(), 4),
    };
    let varies = |rows: Array2<f64>| rows.outer_iter().any(|row| row != rows.row(0));
    let is_constant = input.span.0 == input.span.1;
    !is_constant && !slice.design.is_part() || slice.rows(&[], &values).is_ok_and(varies)
}
