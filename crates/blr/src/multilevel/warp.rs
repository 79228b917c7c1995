//! Changes of one coordinate that bring two peaks within reach of one set of points.

/// A smooth increasing map from a warped coordinate z to a plain one u.
///
/// Its derivative is exact, so a poor choice costs points and never biases the result.
#[derive(Clone, Debug)]
pub(crate) enum Warp {
    /// Gives z about a logistic distribution, by shrinking the stretches of u that have little mass.
    Valleys {
        /// The first knot's u. The others follow at each [`STEP`](Self::STEP).
        first: f64,
        /// z and dz/du at each knot. The slope is linear between knots, and constant beyond them.
        knots: Vec<(f64, f64)>,
    },
    /// u = centre + scale · sinh z, which draws in the tails.
    Tails { centre: f64, scale: f64 },
}

impl Warp {
    /// The distance between knots.
    pub const STEP: f64 = 0.2;

    /// The warp for a u that has these masses at the knots from `first` on. They sum to one.
    pub fn of_masses(first: f64, masses: &[f64]) -> Self {
        /// A valley keeps this much of its width, so that it still gets points.
        const LEAST_SLOPE: f64 = 0.2;
        let beyond = |end: f64| end / Self::STEP + 1e-9;
        let (mut below, mut median) = (beyond(masses[0]), 0.0);
        let total = 1.0 + below + beyond(masses[masses.len() - 1]);
        let mut knots: Vec<(f64, f64)> = Vec::new();
        for &mass in masses {
            let middle = below + 0.5 * mass;
            let slope = mass / Self::STEP / (middle * (total - middle));
            let slope = slope.clamp(LEAST_SLOPE, 2.0 / Self::STEP);
            let next = |&(z, last): &(f64, f64)| z + 0.5 * (last + slope) * Self::STEP;
            let z = knots.last().map_or(0.0, next);
            knots.push((z, slope));
            if below < 0.5 * total {
                median = z;
            }
            below += mass;
        }
        knots.iter_mut().for_each(|knot| knot.0 -= median);
        Self::Valleys { first, knots }
    }

    /// u, and ln du/dz.
    pub fn at(&self, z: f64) -> (f64, f64) {
        let (first, knots) = match self {
            Self::Valleys { first, knots } => (first, knots),
            Self::Tails { centre, scale } => {
                return (centre + scale * z.sinh(), (scale * z.cosh()).ln());
            }
        };
        let next = knots.partition_point(|knot| knot.0 <= z);
        let index = next.saturating_sub(1);
        let (start, slope) = knots[index];
        let bend = match knots.get(next) {
            Some(&(_, later)) => (later - slope) / Self::STEP,
            None => 0.0,
        };
        let own_slope = (slope * slope + 2.0 * bend * (z - start)).sqrt();
        let distance = 2.0 * (z - start) / (slope + own_slope);
        let u = first + index as f64 * Self::STEP + distance;
        (u, -own_slope.ln())
    }
}
