//! Many expectations under one table, on nodes that they share.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use super::Tabulated;
use crate::numeric::quadrature::{Estimate, UNIT_RULE, refine};
use crate::numeric::special::ScaledSum;

/// The first rule has this many steps.
const STEPS: u64 = 32;

/// The nodes of the first so many halvings are kept. Later ones are seldom met twice.
const KEPT_HALVINGS: u32 = 5;
const MOST_HALVINGS: u32 = 44;

/// Even steps are wasted on a peak with a cliff on one side and a long flank on the other. With this many
/// steps that hold mass, they give way to adaptive quadrature, which starts from so many panels.
const MOST_STEPS: usize = 128;
const PANELS: u32 = 8;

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
        // Panels are halved, so different functions come to the same ones.
        let panels = RefCell::new(BTreeMap::new());
        move |ln_g| {
            let t = |place: u64| start + finest_step * place as f64;
            let at_t = |t: f64| (self.ln_height(t), prepare(self.point(t)));
            let ln_term = |(ln_weight, prepared): &(f64, P)| ln_weight + ln_g(prepared);
            let mut sum = ScaledSum::ZERO;
            let height = |place: u64, sum: &mut ScaledSum| {
                const UNKEPT: u32 = MOST_HALVINGS - KEPT_HALVINGS;
                let height = match place.trailing_zeros() >= UNKEPT {
                    true => {
                        ln_term(kept[(place >> UNKEPT) as usize].get_or_init(|| at_t(t(place))))
                    }
                    false => ln_term(&at_t(t(place))),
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
                    // Between 1 and 2, panels are split in the middle.
                    let panel = |low: f64, high: f64| {
                        let mut panels = panels.borrow_mut();
                        let nodes =
                            panels
                                .entry([low, high].map(f64::to_bits))
                                .or_insert_with(|| {
                                    UNIT_RULE.map(|rule| {
                                        at_t(start + width * (low - 1.0 + (high - low) * rule.x))
                                    })
                                });
                        let heights = nodes.each_ref().map(|node| match ln_term(node) - found {
                            rise if rise.is_nan() => 0.0,
                            rise => rise.min(600.0).exp(),
                        });
                        Estimate::of(&UNIT_RULE, heights.map(|height| (high - low) * height))
                    };
                    let breaks =
                        (0..=PANELS).map(|index| 1.0 + f64::from(index) / f64::from(PANELS));
                    return found
                        + (width * refine(&Vec::from_iter(breaks), 1e3 * tolerance, panel)).ln();
                }
            }
            found
        }
    }
}
