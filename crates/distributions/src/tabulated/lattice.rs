//! Many expectations under one table, on nodes that they share.

use std::cell::OnceCell;

use super::Tabulated;
use crate::numeric::special::ScaledSum;

/// The first rule has this many steps.
const STEPS: u64 = 32;

/// The nodes of the first so many halvings are kept. Later ones are seldom met twice.
const KEPT_HALVINGS: u32 = 5;
const MOST_HALVINGS: u32 = 44;

/// A cliff keeps the rule from settling. With this many steps that hold mass, it gives way to a rule
/// that is placed for the one function.
const MOST_STEPS: usize = 256;

impl Tabulated {
    /// For many expectations of functions that share costly work: `prepare` does it, once for each point.
    ///
    /// The result takes ln g, as a function of what was prepared, and gives ln E[g(X)] to about this
    /// relative `tolerance`. The product of g and the density must have one peak, which may be narrow.
    ///
    /// # Example
    /// ```
    /// use conjugate_distributions::{Interval, Tabulated};
    ///
    /// let normal = Tabulated::new(Interval::REAL, &[0.0], |x| Ok(-0.5 * x * x))?;
    /// let ln_mean = normal.ln_expectations(1e-10, |x| x * x);
    /// for k in [0.5, 1.0, 1e6] {
    ///     let exact = -0.5 * (1.0_f64 + 2.0 * k).ln();
    ///     assert!((ln_mean(&|square| -k * square) - exact).abs() < 1e-9);
    /// }
    /// # Ok::<(), conjugate_distributions::Error>(())
    /// ```
    pub fn ln_expectations<P>(
        &self,
        tolerance: f64,
        prepare: impl Fn(f64) -> P,
    ) -> impl Fn(&dyn Fn(&P) -> f64) -> f64 {
        // Each halving of the step about squares the error.
        let tolerance = tolerance.clamp(1e-14, 1e-4);
        let (settled, depth) = (0.1 * tolerance.sqrt(), 5.0 - tolerance.ln());
        let (start, width) = (self.range().lower - 1.0, self.range().width() + 2.0);
        let finest_step = width / (STEPS << MOST_HALVINGS) as f64;
        let kept = Vec::from_iter((0..=STEPS << KEPT_HALVINGS).map(|_| OnceCell::new()));
        move |ln_g| {
            let t = |place: u64| start + finest_step * place as f64;
            let node = |place: u64| (self.ln_height(t(place)), prepare(self.point(t(place))));
            let mut sum = ScaledSum::ZERO;
            let height = |place: u64, sum: &mut ScaledSum| {
                const UNKEPT: u32 = MOST_HALVINGS - KEPT_HALVINGS;
                let at = |(ln_weight, prepared): &(f64, P)| ln_weight + ln_g(prepared);
                let height = match place.trailing_zeros() >= UNKEPT {
                    true => at(kept[(place >> UNKEPT) as usize].get_or_init(|| node(place))),
                    false => at(&node(place)),
                };
                sum.add(1.0, height);
                height
            };
            let mut stride = 1 << MOST_HALVINGS;
            let first = Vec::from_iter((0..=STEPS).map(|step| height(step * stride, &mut sum)));
            // Each step is its first place, and the heights at its ends.
            let steps = first.windows(2).zip(0..);
            let mut steps =
                Vec::from_iter(steps.map(|(ends, step)| (step * stride, ends[0], ends[1])));
            let mut found = sum.ln() + (finest_step * stride as f64).ln();
            while stride > 1 && found.is_finite() {
                let least = sum.largest_exponent() - depth;
                steps.retain(|&(_, left, right)| left.max(right) >= least);
                stride /= 2;
                for index in 0..steps.len() {
                    let (place, _, right) = steps[index];
                    let middle = height(place + stride, &mut sum);
                    steps[index].2 = middle;
                    steps.push((place + stride, middle, right));
                }
                let before = found;
                found = sum.ln() + (finest_step * stride as f64).ln();
                if (found - before).abs() <= settled {
                    break;
                }
                if steps.len() > MOST_STEPS {
                    let highest = steps.iter().max_by(|a, b| a.1.total_cmp(&b.1));
                    let hints = Vec::from_iter(highest.map(|step| self.point(t(step.0))));
                    let placed = self.ln_expectation(&hints, |x| Ok(ln_g(&prepare(x))));
                    return placed.unwrap_or(found);
                }
            }
            found
        }
    }
}
