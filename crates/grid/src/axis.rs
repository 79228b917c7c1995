use crate::Error;

/// The fewest points on which the error estimates can be formed.
const MIN_POINTS: usize = 9;

/// The range of one parameter, and how points are spread over it.
///
/// Both bounds are points of the grid. The spacing only decides where the points lie: closures
/// receive the parameter itself, and every density is per unit of the parameter.
///
/// | parameter | axis |
/// |---|---|
/// | a location with light tails | [`Axis::linear`] |
/// | a location with heavy tails, or whose spread depends on another parameter | [`Axis::sinh`] |
/// | a rate or a scale | [`Axis::log`] |
/// | a probability | [`Axis::logit`] |
///
/// Where the support ends abruptly, put a bound exactly there, with a finite density at the bound.
///
/// ```
/// use conjugate_grid::Axis;
///
/// let refined_as_needed = Axis::log(1e-6, 1e3)?;
/// let fixed = Axis::linear(1e-4, 6.0)?.with_points(60_001)?;
/// # Ok::<(), conjugate_grid::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    spacing: Spacing,
    lower: f64,
    upper: f64,
    points: Option<usize>,
}

/// The map between a parameter θ and the coordinate u in which points are evenly spaced.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Spacing {
    Linear,
    Log,
    Logit,
    Sinh { center: f64, scale: f64 },
}

impl Spacing {
    fn coordinate(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log => value.ln(),
            Self::Logit => value.ln() - (-value).ln_1p(),
            Self::Sinh { center, scale } => ((value - center) / scale).asinh(),
        }
    }

    fn value(self, coordinate: f64) -> f64 {
        match self {
            Self::Linear => coordinate,
            Self::Log => coordinate.exp(),
            Self::Logit => {
                // Working from the nearer end reaches every representable probability.
                let odds = (-coordinate.abs()).exp();
                let nearer = odds / (1.0 + odds);
                if coordinate < 0.0 {
                    nearer
                } else {
                    1.0 - nearer
                }
            }
            Self::Sinh { center, scale } => center + scale * coordinate.sinh(),
        }
    }

    /// ln dθ/du.
    fn ln_jacobian(self, value: f64) -> f64 {
        match self {
            Self::Linear => 0.0,
            Self::Log => value.ln(),
            Self::Logit => value.ln() + (-value).ln_1p(),
            Self::Sinh { center, scale } => (value - center).hypot(scale).ln(),
        }
    }
}

impl Axis {
    /// Points evenly spaced in θ.
    ///
    /// # Errors
    /// Unless `lower < upper` and the range is finite.
    pub fn linear(lower: f64, upper: f64) -> Result<Self, Error> {
        Self::new(
            Spacing::Linear,
            lower,
            upper,
            "a linear axis needs finite lower < upper",
        )
    }

    /// Points evenly spaced in ln θ. This tames a density that is infinite at zero, and a
    /// power-law tail.
    ///
    /// # Errors
    /// Unless `0 < lower < upper < ∞`.
    pub fn log(lower: f64, upper: f64) -> Result<Self, Error> {
        Self::new(
            Spacing::Log,
            lower,
            upper,
            "a log axis needs 0 < lower < upper < ∞",
        )
    }

    /// Points evenly spaced in ln(θ / (1 − θ)). This tames a density that is infinite at 0 or 1.
    ///
    /// # Errors
    /// Unless `0 < lower < upper < 1`.
    pub fn logit(lower: f64, upper: f64) -> Result<Self, Error> {
        Self::new(
            Spacing::Logit,
            lower,
            upper,
            "a logit axis needs 0 < lower < upper < 1",
        )
    }

    /// Points evenly spaced in asinh((θ − `center`) / `scale`): linear within `scale` of the
    /// centre and logarithmic beyond. The posterior's median and half its 68% interval suit.
    ///
    /// # Errors
    /// Unless `lower < upper`, `scale > 0` and all four are finite.
    pub fn sinh(lower: f64, upper: f64, center: f64, scale: f64) -> Result<Self, Error> {
        if !(center.is_finite() && scale.is_finite() && scale > 0.0) {
            return Err(Error::invalid(format!(
                "a sinh axis needs a finite center and scale > 0, but got {center:?} and {scale:?}"
            )));
        }
        let spacing = Spacing::Sinh { center, scale };
        Self::new(
            spacing,
            lower,
            upper,
            "a sinh axis needs finite lower < upper",
        )
    }

    fn new(spacing: Spacing, lower: f64, upper: f64, rule: &str) -> Result<Self, Error> {
        let width = spacing.coordinate(upper) - spacing.coordinate(lower);
        if !(width.is_normal() && width > 0.0) {
            return Err(Error::invalid(format!(
                "{rule}, but got {lower:?} and {upper:?}"
            )));
        }
        Ok(Self {
            spacing,
            lower,
            upper,
            points: None,
        })
    }

    /// Fixes the number of points, which is otherwise doubled until the evidence settles.
    ///
    /// An even number is raised by one, so that every second point forms a coarser grid over the
    /// same range.
    ///
    /// # Errors
    /// If `points` is below 9.
    pub fn with_points(self, points: usize) -> Result<Self, Error> {
        if points < MIN_POINTS {
            return Err(Error::invalid(format!(
                "an axis needs at least {MIN_POINTS} points to estimate its error, but got {points}"
            )));
        }
        Ok(Self {
            points: Some(points | 1),
            ..self
        })
    }

    pub(crate) fn fixed_points(&self) -> Option<usize> {
        self.points
    }

    pub(crate) fn nodes(&self, count: usize) -> Nodes {
        let start = self.spacing.coordinate(self.lower);
        let step = (self.spacing.coordinate(self.upper) - start) / (count - 1) as f64;
        let mut nodes = Nodes {
            axis: *self,
            start,
            step,
            values: Vec::new(),
            ln_widths: Vec::new(),
        };
        nodes.values = (0..count).map(|i| nodes.value_at(i as f64)).collect();
        // A bound may be the very end of the support, which rounding must not cross.
        nodes.values[0] = self.lower;
        nodes.values[count - 1] = self.upper;
        nodes.ln_widths = nodes
            .values
            .iter()
            .map(|&value| nodes.ln_width(value))
            .collect();
        nodes
    }
}

/// An axis with its points laid out. A *position* is an index that may be fractional.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Nodes {
    axis: Axis,
    start: f64,
    step: f64,
    pub values: Vec<f64>,
    pub ln_widths: Vec<f64>,
}

impl Nodes {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn value_at(&self, position: f64) -> f64 {
        let value = self.axis.spacing.value(self.start + position * self.step);
        value.clamp(self.axis.lower, self.axis.upper)
    }

    pub fn position_of(&self, value: f64) -> f64 {
        let position = (self.axis.spacing.coordinate(value) - self.start) / self.step;
        position.clamp(0.0, (self.len() - 1) as f64)
    }

    /// The logarithm of one step's length in the parameter's units, near `value`.
    pub fn ln_width(&self, value: f64) -> f64 {
        self.axis.spacing.ln_jacobian(value) + self.step.ln()
    }
}
