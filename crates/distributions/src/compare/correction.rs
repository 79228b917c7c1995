//! Exact answers from a few costly integrals, starting from those of a `guide` that is a little off.
//!
//! Each is Newton's method, with the `exact` distribution's values and the guide's slopes. A point is
//! moved by scaling the guide's tail beyond it, which suits any scale and never leaves the support.

use crate::univariate::search::mass_between;
use crate::univariate::{Interval, Tail, Univariate};

/// Each round gains two digits or more, unless the guide is far off.
const MOST_ROUNDS: usize = 8;

/// The point that cuts off `probability`, to within `allowance`.
pub(super) fn quantile(
    guide: &dyn Univariate,
    exact: &dyn Univariate,
    tail: Tail,
    probability: f64,
    allowance: f64,
) -> Option<f64> {
    let (mut asked, mut power) = (probability, 1.0);
    let mut last: Option<(f64, f64)> = None;
    for _ in 0..MOST_ROUNDS {
        let x = guide
            .tail_quantile(tail, asked)
            .ok()
            .filter(|x| x.is_finite())?;
        let found = exact.tail(tail, x);
        // Two tries show how the one tail moves with the other.
        if let Some((asked_before, found_before)) = last.replace((asked, found))
            && (found - found_before).abs() > allowance
        {
            power = ((asked / asked_before).ln() / (found / found_before).ln()).clamp(0.2, 5.0);
        }
        asked *= (probability / found).powf(power);
        if (found - probability).abs() <= allowance {
            return guide.tail_quantile(tail, asked).ok();
        }
    }
    None
}

/// An end of a piece of a region.
struct End {
    x: f64,
    /// The guide's nearer tail, and the probability in it.
    tail: Tail,
    beyond: f64,
    /// +1 if that tail is outside the piece, and −1 if it is inside.
    sign: f64,
    /// The log density, as it was last found or foreseen, and its slope in ln `beyond`.
    height: f64,
    slope: f64,
    /// The change in ln `beyond` since the height was last found.
    moved: f64,
}

impl End {
    /// This side of `x` is `outside` its piece.
    fn new(guide: &dyn Univariate, outside: Tail, x: f64) -> Self {
        const STEP: f64 = 1e-4;
        let tail = if guide.cdf(x) < 0.5 {
            Tail::Lower
        } else {
            Tail::Upper
        };
        let beyond = guide.tail(tail, x);
        let height = |step: f64| {
            let point = guide.tail_quantile(tail, beyond * step.exp());
            point.map_or(f64::NAN, |point| guide.ln_density(point))
        };
        Self {
            x,
            tail,
            beyond,
            sign: outside.sign() * tail.sign(),
            height: 0.0,
            slope: (height(STEP) - height(-STEP)) / (2.0 * STEP),
            moved: 0.0,
        }
    }

    /// Finds the exact height. After a move that outweighs the noise, that also mends the slope.
    fn measure(&mut self, exact: &dyn Univariate) {
        let foreseen = std::mem::replace(&mut self.height, exact.ln_density(self.x));
        if self.moved.abs() > 1e-4 {
            let error = (self.height - foreseen) / (self.moved * self.slope);
            self.slope *= (1.0 + error).clamp(0.2, 5.0);
        }
    }

    /// How much more mass is outside the region if the height here is raised by 1.
    fn gain(&self) -> f64 {
        self.sign * self.beyond / self.slope
    }

    fn move_to(&mut self, guide: &dyn Univariate, height: f64) -> Option<()> {
        self.moved = ((height - self.height) / self.slope).clamp(-1.0, 1.0);
        self.height += self.moved * self.slope;
        self.beyond *= self.moved.exp();
        self.x = guide.tail_quantile(self.tail, self.beyond).ok()?;
        Some(())
    }
}

/// The guide's densest `region`, with its ends moved until they are equally dense and hold the `level`.
pub(super) fn region(
    guide: &dyn Univariate,
    exact: &dyn Univariate,
    region: &[Interval],
    level: f64,
    allowance: f64,
) -> Option<Vec<Interval>> {
    let ends = region
        .iter()
        .flat_map(|piece| [(Tail::Lower, piece.lower), (Tail::Upper, piece.upper)]);
    let mut ends = Vec::from_iter(ends.map(|(outside, x)| End::new(guide, outside, x)));
    let mut is_level = false;
    for round in 0..MOST_ROUNDS {
        let gaps = ends[1..]
            .chunks_exact(2)
            .map(|gap| mass_between(exact, gap[0].x, gap[1].x));
        let tails = exact.cdf(ends.first()?.x) + exact.survival(ends.last()?.x);
        let shortfall = (1.0 - level) - (tails + gaps.sum::<f64>());

        // An end with next to nothing beyond it is as good as at the edge of the support.
        let mut free = Vec::from_iter(ends.iter_mut().filter(|end| end.beyond > allowance));
        if !is_level && free.len() > 1 {
            free.iter_mut().for_each(|end| end.measure(exact));
        }
        // Heights can be too noisy to agree closely, so later rounds ask less.
        let close = (10.0 * allowance).max(if round < 4 { 1e-7 } else { 1e-4 });
        is_level |= free
            .iter()
            .all(|end| (end.height - free[0].height).abs() < close);

        let is_done = is_level && shortfall.abs() <= allowance;
        let weighted: f64 = free.iter().map(|end| end.gain() * end.height).sum();
        let height = (shortfall + weighted) / free.iter().map(|end| end.gain()).sum::<f64>();
        free.iter_mut()
            .try_for_each(|end| end.move_to(guide, height))?;
        if !ends.is_sorted_by(|a, b| a.x < b.x) {
            break;
        }
        if is_done {
            return Some(Vec::from_iter(
                ends.chunks(2).map(|two| Interval::new(two[0].x, two[1].x)),
            ));
        }
    }
    None
}

/// The exact peak beside the guide's, which is at `x`. One at an edge or a cusp stays there.
pub(super) fn peak(guide: &dyn Univariate, exact: &dyn Univariate, mut x: f64) -> f64 {
    let top = guide.ln_density(x);
    // A rough table can jump at its peak, so the step suits the side that falls less.
    let fall = |step: f64| top - guide.ln_density(x - step).max(guide.ln_density(x + step));
    let mut steps = (0..20).map(|halvings| 0.05 * (-top).exp() / f64::from(1 << halvings));
    let Some(mut step) = steps.find(|&step| step > 0.0 && fall(step) < 1e-3) else {
        return x;
    };
    let mut height = exact.ln_density(x);
    for _ in 0..MOST_ROUNDS {
        let [left, right] = [x - step, x + step].map(|x| exact.ln_density(x));
        let shift = 0.5 * step * (right - left) / (2.0 * height - left - right).abs();
        let shift = shift.clamp(-4.0 * step, 4.0 * step);
        let found = exact.ln_density(x + shift);
        let gain = found - height;
        if gain > 0.0 {
            (x, height) = (x + shift, found);
        }
        // The parabola's own error goes as the square of the step, so each try takes a shorter one.
        step = shift.abs().clamp(0.03 * step, step);
        if (2.0 * height - left - right).abs() < 1e-5 && gain < 1e-9 || gain.is_nan() {
            break;
        }
    }
    x
}
