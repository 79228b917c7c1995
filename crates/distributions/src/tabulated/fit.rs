//! Fits a log density with Chebyshev series, splitting where the error holds the most mass.

use super::axis::Stretch;
use super::survey::Survey;
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::chebyshev::{ORDER, Series};

/// The budget, past which the table states the error that is left.
const MOST_SPLITS: usize = 120;

/// Log densities further below the top than this are all the same: nothing.
const FLOOR: f64 = -100.0;

/// An error that splitting does not lessen is rounding in the density, if it is below this.
const NOISE: f64 = 1e-4;

/// The log density of t, less `ln_top`, on panels in order.
pub(super) struct Fit {
    pub(super) stretch: Stretch,
    pub(super) ln_top: f64,
    pub(super) panels: Vec<Panel>,
}

pub(super) struct Panel {
    pub(super) series: Series,
    /// How far the log density travels, up and down.
    pub(super) variation: f64,
    /// The mass that may be misplaced.
    pub(super) doubt: f64,
    mass: f64,
    error: f64,
    is_final: bool,
}

pub(super) fn fit(
    ln_density: &dyn Fn(f64) -> Result<f64>,
    hints: &[f64],
    tolerance: f64,
    depth: f64,
) -> Result<Fit> {
    let mut survey = Survey::new(ln_density, hints)?;
    let ends = [survey.end(-1.0, depth)?, survey.end(1.0, depth)?];
    let stretch = survey.stretch();
    let [low, high] = ends.map(|u| stretch.t(u));
    if !(low < high && (high - low).is_finite()) {
        let message = "the density is too narrow for floats to resolve";
        return Err(Error::new(ErrorKind::Overflow, message));
    }
    let top = survey.top().1;
    let height = |t: f64, ln_density: f64| {
        ((ln_density - top) + (stretch.ln_slope(t) - stretch.ln_slope(0.0))).max(FLOOR)
    };
    // What the survey saw must be in the table too, or a narrow second peak could be stepped over.
    let witness = |&(u, ln_density): &(f64, f64)| (stretch.t(u), height(stretch.t(u), ln_density));
    let witnesses: Vec<_> = survey.points.iter().map(witness).collect();
    let panel = |low: f64, high: f64| -> Result<Panel> {
        let mut values = Series::points(low, high);
        for t in &mut values {
            *t = height(*t, ln_density(stretch.u(*t))?);
        }
        Ok(Panel::new(low, high, &values, &witnesses))
    };

    let breaks = first_breaks(low, high, tolerance);
    let panels = breaks.windows(2).map(|ends| panel(ends[0], ends[1]));
    let mut panels = panels.collect::<Result<Vec<_>>>()?;
    for _ in 0..MOST_SPLITS {
        let mass: f64 = panels.iter().map(|panel| panel.mass).sum();
        let open = panels.iter().enumerate().filter(|(_, p)| !p.is_final);
        let worst = open.max_by(|a, b| a.1.doubt.total_cmp(&b.1.doubt));
        let Some((index, worst)) = worst.filter(|(_, worst)| worst.doubt > tolerance * mass) else {
            break;
        };
        let Series { low, high, .. } = worst.series;
        let middle = low.midpoint(high);
        let mut halves = [panel(low, middle)?, panel(middle, high)?];
        let is_noise = |half: &Panel| (0.25 * worst.error..NOISE).contains(&half.error);
        if halves.iter().all(is_noise) || high - low < 1e-12 {
            halves.iter_mut().for_each(|half| half.is_final = true);
        }
        panels.splice(index..=index, halves);
    }
    Ok(Fit {
        stretch,
        ln_top: top + stretch.ln_slope(0.0),
        panels,
    })
}

/// The ends of the first panels. A panel that has to be split wastes its values, so a fine `tolerance`
/// starts from those that it would come to, which are longer far out.
fn first_breaks(low: f64, high: f64, tolerance: f64) -> Vec<f64> {
    let inner: &[f64] = match tolerance < 5e-8 {
        true => &[-18.0, -5.0, -1.5, 0.0, 1.5, 5.0, 18.0],
        false if high - low > 5.0 => &[0.0],
        false => &[],
    };
    let inner = inner
        .iter()
        .copied()
        .filter(|t| low < 1.7 * t && 1.7 * t < high && low < *t && *t < high);
    [low].into_iter().chain(inner).chain([high]).collect()
}

impl Panel {
    fn new(low: f64, high: f64, values: &[f64; ORDER], witnesses: &[(f64, f64)]) -> Self {
        let series = Series::through(low, high, values);
        let mut error = series.error();
        let mut highest = values.iter().copied().fold(FLOOR, f64::max);
        for &(t, height) in witnesses.iter().filter(|(t, _)| low < *t && *t < high) {
            error = error.max(0.25 * (series.at(t) - height).abs());
            highest = highest.max(height);
        }
        let points = Series::points(low, high);
        let step = |i: usize| (points[i] - points[i - 1]) * values[i].midpoint(values[i - 1]).exp();
        let mass: f64 = (1..ORDER).map(step).sum();
        // A series that is far off can overshoot anywhere in its panel.
        let at_stake = if error < 0.01 {
            mass
        } else {
            (high - low) * (highest + (4.0 * error).min(-FLOOR)).exp()
        };
        Self {
            series,
            variation: values.windows(2).map(|v| (v[1] - v[0]).abs()).sum(),
            doubt: at_stake * error.min(1.0),
            mass,
            error,
            is_final: false,
        }
    }
}
