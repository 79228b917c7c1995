//! Adaptive Gauss–Kronrod quadrature with a fixed budget.

use std::sync::LazyLock;

/// The 15-point Kronrod rule on [0, 1] by symmetry: node, its weight, its 7-point Gauss weight.
const RULE: [[f64; 3]; 8] = [
    [0.0, 0.209_482_141_084_727_82, 0.417_959_183_673_469_4],
    [0.207_784_955_007_898_48, 0.204_432_940_075_298_89, 0.0],
    [
        0.405_845_151_377_397_2,
        0.190_350_578_064_785_42,
        0.381_830_050_505_118_9,
    ],
    [0.586_087_235_467_691_1, 0.169_004_726_639_267_9, 0.0],
    [
        0.741_531_185_599_394_5,
        0.140_653_259_715_525_92,
        0.279_705_391_489_276_64,
    ],
    [0.864_864_423_359_769_1, 0.104_790_010_322_250_19, 0.0],
    [
        0.949_107_912_342_758_5,
        0.063_092_092_629_978_56,
        0.129_484_966_168_869_7,
    ],
    [0.991_455_371_120_812_6, 0.022_935_322_010_529_224, 0.0],
];

/// The target for the estimated relative error. The estimate is that of the Gauss rule, and the
/// answer comes from the far better Kronrod rule.
pub(crate) const TOLERANCE: f64 = 1e-10;

/// Rounding noise in an integrand can keep the estimate from ever meeting the target.
const MOST_SPLITS: usize = 150;

/// The rule from 0 to 1.
pub(crate) static UNIT_RULE: LazyLock<[Node; 15]> = LazyLock::new(|| nodes(0.0, 1.0));

/// A point of the rule on one panel.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub(crate) x: f64,
    pub(crate) kronrod: f64,
    pub(crate) gauss: f64,
}

/// An integral over one panel.
#[derive(Clone, Copy, Default)]
pub(crate) struct Estimate {
    pub(crate) value: f64,
    pub(crate) error: f64,
}

impl Estimate {
    /// From the integrand's `heights` at the `nodes`.
    pub(crate) fn of(nodes: &[Node; 15], heights: [f64; 15]) -> Self {
        let (mut value, mut rough) = (0.0, 0.0);
        for (node, height) in nodes.iter().zip(heights) {
            value += node.kronrod * height;
            rough += node.gauss * height;
        }
        let error = (value - rough).abs();
        Self { value, error }
    }
}

/// The rule on a panel, in increasing order. Across orders of magnitude it is spaced in ln |x|,
/// which makes power laws smooth.
pub(crate) fn nodes(low: f64, high: f64) -> [Node; 15] {
    let is_wide = (low > 0.0 && high > 8.0 * low) || (high < 0.0 && low < 8.0 * high);
    let (center, half) = if is_wide {
        let center = (low.abs().sqrt() * high.abs().sqrt()).copysign(low);
        (center, 0.5 * (high.abs().ln() - low.abs().ln()))
    } else {
        (0.5 * low + 0.5 * high, 0.5 * high - 0.5 * low)
    };
    std::array::from_fn(|index| {
        let [node, kronrod, gauss] = RULE[index.abs_diff(7)];
        let step = half * if index < 7 { -node } else { node };
        let (x, stretch) = if is_wide {
            let x = center * step.exp();
            (x, x * half)
        } else {
            (center + step, half)
        };
        Node {
            x,
            kronrod: kronrod * stretch,
            gauss: gauss * stretch,
        }
    })
}

/// Where to cut a panel in two.
pub(crate) fn split(low: f64, high: f64) -> f64 {
    let middle = nodes(low, high)[7].x;
    if low <= 0.0 && 0.0 <= high && middle.abs() > 1e20 {
        // Halving would never get from an astronomical end to what happens near zero.
        middle.abs().sqrt().copysign(middle)
    } else {
        middle
    }
}

/// The sum of `rule` over the panels between `breaks`, splitting the worst until the relative error
/// is within `tolerance`.
pub(crate) fn refine(breaks: &[f64], tolerance: f64, rule: impl Fn(f64, f64) -> Estimate) -> f64 {
    let panel = |low, high| (low, high, rule(low, high));
    let mut panels: Vec<_> = breaks
        .windows(2)
        .map(|ends| panel(ends[0], ends[1]))
        .collect();
    for _ in 0..MOST_SPLITS {
        let size: f64 = panels.iter().map(|panel| panel.2.value.abs()).sum();
        let error: f64 = panels.iter().map(|panel| panel.2.error).sum();
        let worst = panels
            .iter_mut()
            .max_by(|a, b| a.2.error.total_cmp(&b.2.error));
        let Some(worst) = worst.filter(|_| error > tolerance * size) else {
            break;
        };
        let (low, high) = (worst.0, worst.1);
        let middle = split(low, high);
        if low < middle && middle < high {
            *worst = panel(low, middle);
            panels.push(panel(middle, high));
        } else {
            worst.2.error = 0.0;
        }
    }
    panels.iter().fold(0.0, |sum, panel| sum + panel.2.value)
}

/// The integral of `f` from the first of the increasing `breaks` to the last.
pub(crate) fn integrate(f: impl Fn(f64) -> f64, breaks: &[f64]) -> f64 {
    refine(breaks, TOLERANCE, |low, high| {
        let nodes = nodes(low, high);
        Estimate::of(&nodes, nodes.map(|node| f(node.x)))
    })
}
