//! The trapezoid rule on an axis that is stretched about two features at once. So two narrow peaks
//! that are far apart take few more nodes than one.

use std::array::from_fn;
use std::cell::Cell;

/// The nodes go this many first steps each way at most.
const FURTHEST: usize = 600;

/// A node's value is a long chain of steps that each wait for the last, so this many go side by side.
pub(super) const LANES: usize = 4;
pub(super) type Lanes = [f64; LANES];

/// How hard a series of integrals may try.
pub(super) struct Effort {
    /// The step is halved until that makes no more than this relative change. On a smooth integrand,
    /// the error is then about its square.
    change: f64,
    most_halvings: u32,
    most_nodes: usize,
    nodes: Cell<usize>,
}

impl Effort {
    pub(super) fn new(change: f64, most_halvings: u32, most_nodes: usize) -> Self {
        Self {
            change,
            most_halvings,
            most_nodes,
            nodes: Cell::new(0),
        }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.nodes.get() > self.most_nodes
    }
}

/// When one integral has settled.
#[derive(Clone, Copy)]
pub(super) struct Rule<'a> {
    pub(super) effort: &'a Effort,
    /// An integral below this holds little probability, and may be rougher.
    pub(super) slight: f64,
}

/// A place that needs close nodes.
#[derive(Clone, Copy)]
pub(super) struct Feature {
    pub(super) centre: f64,
    pub(super) sd: f64,
    /// The nodes are evenly spaced for about this far, and then spread out.
    pub(super) scale: f64,
}

/// The axis s = asinh(a / scale₁) + asinh(b / scale₂), where a and b are the offsets from two features.
struct Axis {
    /// The lengths here are multiples of the first feature's scale.
    unit: f64,
    distance: f64,
    second_scale: f64,
}

impl Axis {
    fn new([first, second]: [Feature; 2]) -> Self {
        Self {
            unit: first.scale,
            distance: (second.centre - first.centre) / first.scale,
            second_scale: second.scale / first.scale,
        }
    }

    /// The s of each feature's centre.
    fn centres(&self) -> [f64; 2] {
        [-self.distance / self.second_scale, self.distance].map(f64::asinh)
    }

    /// The offsets where exp(s) is `whole`, and how many units they move for a step of 1 in s.
    #[inline(always)]
    fn at(&self, whole: f64) -> ([f64; 2], f64) {
        // The exponential of the first asinh is the root of a quadratic.
        let (distance, scale) = (self.distance, self.second_scale);
        let inverse = whole.recip();
        let (rising, falling) = (1.0 + scale * whole, 1.0 + scale * inverse);
        let root = (distance * distance + rising * falling).sqrt();
        let sum = root + distance.abs();
        let first = match distance >= 0.0 {
            true => [sum / falling, falling / sum],
            false => [rising / sum, sum / rising],
        };
        let second = [scale * whole * first[1], scale * inverse * first[0]];
        let [a, b] = [first, second].map(|[up, down]| 0.5 * (up + down));
        let offsets = [first, second].map(|[up, down]| 0.5 * self.unit * (up - down));
        (offsets, a * b / (a + b))
    }
}

/// A sum of terms that are given by a logarithm and a factor, as a multiple of exp(`ln_unit`).
struct Sum {
    ln_unit: f64,
    total: f64,
    /// The first terms, each after its exp(s).
    first_terms: Vec<(f64, f64)>,
}

impl Sum {
    /// Adds a term, and returns it in the present unit.
    #[inline]
    fn add(&mut self, (ln_height, factor): (f64, f64)) -> f64 {
        // A node can round on to an integrable pole, or leave the range of floats.
        if !(ln_height.is_finite() && factor.is_finite()) {
            return 0.0;
        }
        if ln_height > self.ln_unit + 200.0 {
            let shrinkage = (self.ln_unit - ln_height).exp();
            self.first_terms
                .iter_mut()
                .for_each(|term| term.1 *= shrinkage);
            (self.ln_unit, self.total) = (ln_height, self.total * shrinkage);
        }
        let term = factor * (ln_height - self.ln_unit).exp();
        self.total += term;
        term
    }
}

/// ln of the integral over the whole line. The `integrand` takes some nodes' offsets from the `features`,
/// and gives a logarithm and a factor for each.
pub(super) fn trapezoid(
    features: [Feature; 2],
    Rule { effort, slight }: Rule<'_>,
    integrand: impl Fn([Lanes; 2]) -> [(f64, f64); LANES],
) -> f64 {
    let axis = Axis::new(features);
    let terms = |wholes: Lanes| -> [(f64, f64); LANES] {
        effort.nodes.set(effort.nodes.get() + LANES);
        let (mut offsets, mut speeds) = ([[0.0; LANES]; 2], [0.0; LANES]);
        for lane in 0..LANES {
            ([offsets[0][lane], offsets[1][lane]], speeds[lane]) = axis.at(wholes[lane]);
        }
        let values = integrand(offsets);
        from_fn(|lane| (values[lane].0, values[lane].1 * speeds[lane]))
    };
    let centres = axis.centres().map(f64::exp);
    let start = centres[usize::from(features[1].sd < features[0].sd)];
    let sd = features[0].sd / (features[0].sd / features[1].sd).hypot(1.0);
    let step = (1.15 * sd / (axis.unit * axis.at(start).1)).clamp(0.15, 0.6);
    if step.is_nan() {
        return f64::NEG_INFINITY;
    }

    let negligible = 0.01 * effort.change.powi(2);
    let mut sum = Sum {
        ln_unit: f64::NEG_INFINITY,
        total: 0.0,
        first_terms: Vec::with_capacity(64),
    };
    let growth = step.exp();
    for (mut next, factor) in [(start / growth, growth.recip()), (start, growth)] {
        sum.first_terms.reverse();
        for _ in 0..FURTHEST / LANES {
            let wholes: [_; LANES] = from_fn(|_| {
                let whole = next;
                next *= factor;
                whole
            });
            let mut last = 0.0;
            for (whole, term) in wholes.into_iter().zip(terms(wholes)) {
                last = sum.add(term);
                sum.first_terms.push((whole, last));
            }
            let is_past = |centre: &f64| (wholes[LANES - 1] > *centre) == (factor > 1.0);
            if last <= negligible * sum.total && centres.iter().all(is_past) {
                break;
            }
        }
    }
    let holds_mass = |pair: &&[(f64, f64)]| pair[0].1.max(pair[1].1) > negligible * sum.total;
    let gaps = sum.first_terms.windows(2).filter(holds_mass);
    let mut gaps = Vec::from_iter(gaps.map(|pair| pair[0].0));

    let mut found = sum.ln_unit + (sum.total * step).ln();
    for halving in 1..=effort.most_halvings {
        let step = step / f64::from(1 << halving);
        let (count, growth) = (gaps.len(), step.exp());
        gaps.extend_from_within(..);
        gaps[count..].iter_mut().for_each(|whole| *whole *= growth);
        for wholes in gaps[count..].chunks(LANES) {
            let padded = from_fn(|lane| wholes[lane.min(wholes.len() - 1)]);
            for term in &terms(padded)[..wholes.len()] {
                sum.add(*term);
            }
        }
        let before = std::mem::replace(&mut found, sum.ln_unit + (sum.total * step).ln());
        // A table's far tail has kinks, on which no rule settles quickly.
        let slightness = slight / axis.unit * (-found).exp();
        let allowance = if halving < 3 { 1.0 } else { 1.0 + slightness };
        if (found - before).abs() <= allowance * effort.change || slightness > 1e25 {
            break;
        }
    }
    found + axis.unit.ln()
}
