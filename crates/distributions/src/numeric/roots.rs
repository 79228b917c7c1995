//! Bracketed searches that end after a bounded number of steps, whatever the function.

/// The numbers that a search may try.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lattice {
    Floats,
    Integers,
}

impl Lattice {
    fn after(self, x: f64) -> f64 {
        match self {
            Self::Floats => x.next_up(),
            Self::Integers => (x + 1.0).max(x.next_up()),
        }
    }

    /// The allowed point nearest `x` that is strictly between `low` and `high`, if there is one.
    fn inside(self, x: f64, low: f64, high: f64) -> Option<f64> {
        let (first, last) = (self.after(low), -self.after(-high));
        let x = if self == Self::Integers { x.round() } else { x };
        (first <= last).then(|| x.max(first).min(last) + 0.0)
    }
}

/// The position of `x` among all floats in order.
fn rank(x: f64) -> i128 {
    let magnitude = i128::from(x.abs().to_bits());
    if x < 0.0 { -magnitude } else { magnitude }
}

/// The float with equally many floats between it and each end.
pub(crate) fn rank_midpoint(low: f64, high: f64) -> f64 {
    let middle = (rank(low) + rank(high)) / 2;
    f64::from_bits(middle.unsigned_abs() as u64).copysign(middle as f64)
}

/// Neighbouring points `(below, above)` between which the increasing `f` reaches zero.
///
/// They coincide at an exact root, and at an end of the range if the root is beyond it. The
/// method is Anderson and Björck's false position. Halving the count of floats in the bracket
/// whenever that stalls bounds the work at about 250 calls.
pub(crate) fn bracket_root(
    mut f: impl FnMut(f64) -> f64,
    low: f64,
    high: f64,
    lattice: Lattice,
) -> (f64, f64) {
    let (mut low, mut high) = (low.max(f64::MIN), high.min(f64::MAX));
    let mut f_low = f(low);
    if f_low >= 0.0 {
        return (low, low);
    }
    let mut f_high = f(high);
    if f_high < 0.0 {
        return (high, high);
    }
    let mut checkpoint = rank(high) - rank(low);
    let mut moved_high = None;
    for step in 1_u32.. {
        let width = rank(high) - rank(low);
        let stalled = step % 4 == 0 && width > checkpoint / 2;
        if step % 4 == 0 {
            checkpoint = if stalled { width / 2 } else { width };
        }
        let share = f_low / (f_low - f_high);
        let span = high - low;
        let guess = if stalled || span > 1e300 {
            rank_midpoint(low, high)
        } else if (f_high - f_low).is_finite() {
            // Across many powers of ten, a function is more likely to be straight in the logarithm.
            match low > 0.0 && high > 1e6 * low {
                true => (low.ln() + share * (high.ln() - low.ln())).exp(),
                false => low + share * span,
            }
        } else if step % 2 == 0 {
            rank_midpoint(low, high)
        } else {
            low + 0.5 * span
        };
        let Some(x) = lattice.inside(guess, low, high) else {
            break;
        };
        let value = f(x);
        if value == 0.0 && lattice == Lattice::Floats {
            return (x, x);
        }
        let is_high = value >= 0.0;
        let (end, f_end, f_other) = if is_high {
            (&mut high, &mut f_high, &mut f_low)
        } else {
            (&mut low, &mut f_low, &mut f_high)
        };
        if moved_high == Some(is_high) {
            let damping = 1.0 - value / *f_end;
            *f_other *= if damping > 0.0 { damping } else { 0.5 };
        }
        (*end, *f_end, moved_high) = (x, value, Some(is_high));
    }
    (low, high)
}

/// The first float at which the increasing `f` reaches zero.
pub(crate) fn root(f: impl FnMut(f64) -> f64, low: f64, high: f64) -> f64 {
    bracket_root(f, low, high, Lattice::Floats).1
}

/// The peak of `f`, given a point `best` that is no lower than the ends, by golden section.
pub(crate) fn peak(
    f: impl Fn(f64) -> f64,
    [mut low, mut best, mut high]: [f64; 3],
    lattice: Lattice,
) -> f64 {
    const GOLDEN: f64 = 0.381_966_011_250_105_1;
    // A smooth peak is flat to the last bit within this share of its width.
    let resolution = 1e-9 * (best - low).min(high - best);
    let mut height = f(best);
    for _ in 0..200 {
        let toward = |end: f64| {
            let x = (1.0 - GOLDEN) * best + GOLDEN * end;
            lattice.inside(x, best.min(end), best.max(end))
        };
        let wider = if high - best > best - low { high } else { low };
        let Some(x) = toward(wider).filter(|_| high - low > resolution) else {
            break;
        };
        let value = f(x);
        match (value > height, x > best) {
            (true, true) => (low, best, height) = (best, x, value),
            (true, false) => (high, best, height) = (best, x, value),
            (false, true) => high = x,
            (false, false) => low = x,
        }
    }
    best
}
