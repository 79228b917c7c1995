//! How raw inputs become features.

mod evaluate;
mod fourier;
mod radial;
mod spline;
mod words;

use serde::{Deserialize, Serialize};

use crate::axis::Axis;
use crate::error::{Error, ErrorKind, Result, finite, positive, same_count};

/// The features φ(x) of a linear model y = φ(x)ᵀw + noise.
///
/// The intercept comes first. The other features are ordered by power (or function), then by
/// input: `intercept, a, b, a^2, b^2`. Several inputs add up, without interactions; for those, or
/// anything else, compute the columns yourself and use [`linear`](Self::linear).
///
/// ```
/// use conjugate_blr::Basis;
///
/// let basis = Basis::polynomial(2)?.with_scale(3.0)?.with_names(["dose"])?;
/// assert_eq!(basis.feature_names(), ["intercept", "dose", "dose^2"]);
/// assert_eq!(basis.evaluate(&[6.0])?.row(0).to_vec(), [1.0, 2.0, 4.0]);
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Fields", into = "Fields")]
pub struct Basis(Fields);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    kind: Kind,
    degree: usize,
    intercept: bool,
    inputs: Vec<Axis>,
    names: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Polynomial,
    Radial,
    Fourier,
    Spline,
}

/// Writes all of one input's functions at t, given whether the basis has an intercept.
pub(crate) type Functions = fn(f64, bool, &mut [f64]);

/// Names an input's function with this index.
type Namer = fn(&str, usize) -> String;

impl Kind {
    /// `None` for powers, which are built a column at a time and can move between frames.
    fn functions(self) -> Option<(Functions, Namer)> {
        match self {
            Self::Polynomial => None,
            Self::Radial => Some((radial::evaluate, radial::name)),
            Self::Fourier => Some((fourier::evaluate, fourier::name)),
            Self::Spline => Some((spline::evaluate, spline::name)),
        }
    }
}

impl Basis {
    /// The most features, inputs or outputs that a model may have. Memory grows as the square.
    pub const MAX_FEATURES: usize = 4096;

    /// The highest degree of a polynomial.
    pub const MAX_DEGREE: usize = 50;

    /// The powers 1, x, …, xᵈ of one input.
    ///
    /// # Errors
    /// If `degree` is past [`MAX_DEGREE`](Self::MAX_DEGREE).
    pub fn polynomial(degree: usize) -> Result<Self> {
        Self::powers(degree, 1)
    }

    /// An intercept and the powers 1 to `degree` of each of several inputs.
    ///
    /// # Errors
    /// If the degree or the number of features is past its limit.
    pub fn powers(degree: usize, inputs: usize) -> Result<Self> {
        check_size("inputs", inputs, Self::MAX_FEATURES)?;
        Self::build(Kind::Polynomial, degree, vec![Axis::IDENTITY; inputs])
    }

    /// An intercept and each input as it is: ordinary multiple regression.
    ///
    /// # Errors
    /// If the number of features is past [`MAX_FEATURES`](Self::MAX_FEATURES).
    pub fn linear(inputs: usize) -> Result<Self> {
        Self::powers(1, inputs)
    }

    /// The caller's own matrix Φ, with nothing added.
    ///
    /// Rather than include a column of ones, use [`linear`](Self::linear): priors and comparisons
    /// can treat the intercept specially only when they know of it.
    ///
    /// # Errors
    /// If `columns` is 0 or past [`MAX_FEATURES`](Self::MAX_FEATURES).
    pub fn matrix(columns: usize) -> Result<Self> {
        check_size("features", columns, Self::MAX_FEATURES)?;
        Self::try_from(Fields {
            kind: Kind::Polynomial,
            degree: 1,
            intercept: false,
            inputs: vec![Axis::IDENTITY; columns],
            names: None,
        })
    }

    /// An intercept and `count` Gaussian bumps over the range `(low, high)` of each input.
    ///
    /// The range is cut into `count` cells of width h, and each has the bump exp(−(x − c)²/2h²) at
    /// its middle c.
    ///
    /// # Errors
    /// If a range is empty or not finite, or the features are too many.
    pub fn radial(count: usize, ranges: impl IntoIterator<Item = (f64, f64)>) -> Result<Self> {
        Self::over(Kind::Radial, count, ranges)
    }

    /// An intercept and the first `count` of sin θ, cos θ, sin 2θ, cos 2θ, … for each input.
    ///
    /// The range is one period: θ = 2π(x − low)/(high − low).
    ///
    /// # Errors
    /// If a range is empty or not finite, or the features are too many.
    pub fn fourier(count: usize, ranges: impl IntoIterator<Item = (f64, f64)>) -> Result<Self> {
        Self::over(Kind::Fourier, count, ranges)
    }

    /// An intercept and `count` cubic B-splines with evenly spaced knots over each input's range.
    ///
    /// Together they span the cubic splines with `count` − 3 interior knots; a count below 3 gives
    /// a polynomial of that degree. Outside the range, the end pieces continue.
    ///
    /// # Errors
    /// If a range is empty or not finite, or the features are too many.
    pub fn spline(count: usize, ranges: impl IntoIterator<Item = (f64, f64)>) -> Result<Self> {
        Self::over(Kind::Spline, count, ranges)
    }

    /// Takes powers of (x − `center`)/scale. Weights and priors refer to those features.
    ///
    /// # Errors
    /// If `center` is not finite, or the basis is not a polynomial.
    pub fn with_center(self, center: f64) -> Result<Self> {
        self.with_axes(|axis| axis.center = center)
    }

    /// Takes powers of (x − center)/`scale`. Weights and priors refer to those features.
    ///
    /// # Errors
    /// If `scale` is not positive and finite, or the basis is not a polynomial.
    pub fn with_scale(self, scale: f64) -> Result<Self> {
        self.with_axes(|axis| axis.scale = scale)
    }

    /// Leaves out the constant feature.
    ///
    /// # Errors
    /// If no feature would remain.
    pub fn without_intercept(self) -> Result<Self> {
        Self::try_from(Fields {
            intercept: false,
            ..self.0
        })
    }

    /// Names the inputs, for [`feature_names`](Self::feature_names) and error messages.
    ///
    /// # Errors
    /// Unless there is one name for each input.
    pub fn with_names(self, names: impl IntoIterator<Item: Into<String>>) -> Result<Self> {
        let names = Some(names.into_iter().map(Into::into).collect());
        Self::try_from(Fields { names, ..self.0 })
    }

    /// The same basis with another degree, or count of functions.
    ///
    /// # Errors
    /// If the result has no features, or too many.
    pub fn with_degree(self, degree: usize) -> Result<Self> {
        Self::try_from(Fields { degree, ..self.0 })
    }

    /// The highest power, or the count of functions, of each input.
    pub fn degree(&self) -> usize {
        self.0.degree
    }

    /// The number of input columns.
    pub fn inputs(&self) -> usize {
        self.0.inputs.len()
    }

    /// The number of features, and so of weights.
    pub fn features(&self) -> usize {
        self.features_up_to(self.degree())
    }

    /// Whether the first feature is the constant 1.
    pub fn has_intercept(&self) -> bool {
        self.0.intercept
    }

    /// Whether each lower degree's features are the first of these, as for powers and Fourier.
    pub fn is_nested(&self) -> bool {
        matches!(self.0.kind, Kind::Polynomial | Kind::Fourier)
    }

    pub(crate) fn features_up_to(&self, degree: usize) -> usize {
        self.first() + degree * self.inputs()
    }

    /// The index of the first feature that is not the intercept.
    pub(crate) fn first(&self) -> usize {
        usize::from(self.has_intercept())
    }

    /// The index of a power of an input. Power 0 is the intercept.
    pub(crate) fn index(&self, input: usize, power: usize) -> usize {
        power
            .checked_sub(1)
            .map_or(0, |lower| self.features_up_to(lower) + input)
    }

    pub(crate) fn axes(&self) -> &[Axis] {
        &self.0.inputs
    }

    pub(crate) fn functions(&self) -> Option<Functions> {
        self.0.kind.functions().map(|(functions, _)| functions)
    }

    /// Whether the features other than the intercept are the inputs, centred and scaled at most.
    pub(crate) fn is_linear(&self) -> bool {
        self.0.kind == Kind::Polynomial && self.degree() == 1
    }

    /// The linear basis whose inputs are these features, none of which is the intercept.
    pub(crate) fn of_features(&self, features: &[usize], intercept: bool) -> Result<Self> {
        let names = self.feature_names();
        let axis = |&feature: &usize| {
            if self.is_linear() {
                self.axes()[feature - self.first()]
            } else {
                Axis::IDENTITY
            }
        };
        Self::try_from(Fields {
            kind: Kind::Polynomial,
            degree: 1,
            intercept,
            inputs: features.iter().map(axis).collect(),
            names: Some(features.iter().map(|&j| names[j].clone()).collect()),
        })
    }

    /// The same functions of each input twice over, without names.
    pub(crate) fn doubled(&self) -> Result<Self> {
        Self::try_from(Fields {
            inputs: self.axes().repeat(2),
            names: None,
            ..self.0
        })
    }

    pub(crate) fn is_periodic(&self) -> bool {
        self.0.kind == Kind::Fourier
    }

    /// Names count only if both sides have them, and their letter case never does.
    pub(crate) fn check_same(&self, other: &Self) -> Result<()> {
        let (a, b) = (&self.0, &other.0);
        let named = a.names.iter().flatten().zip(b.names.iter().flatten());
        let same_names = named.into_iter().all(|(a, b)| a.eq_ignore_ascii_case(b));
        if same_names
            && (a.kind, a.degree, a.intercept, &a.inputs)
                == (b.kind, b.degree, b.intercept, &b.inputs)
        {
            return Ok(());
        }
        Err(Error::mismatch(format!(
            "the bases differ: one is {self}, and the other is {other}"
        )))
    }

    fn build(kind: Kind, degree: usize, inputs: Vec<Axis>) -> Result<Self> {
        Self::try_from(Fields {
            kind,
            degree,
            intercept: true,
            inputs,
            names: None,
        })
    }

    fn over(
        kind: Kind,
        count: usize,
        ranges: impl IntoIterator<Item = (f64, f64)>,
    ) -> Result<Self> {
        let axis = |(low, high): (f64, f64)| match positive("", high - low) {
            Ok(scale) => Ok(Axis { center: low, scale }),
            Err(_) => Err(Error::parameter(format!(
                "a basis needs a finite range with its low end below its high end, not {low:?} to {high:?}"
            ))),
        };
        let axes = ranges.into_iter().take(Self::MAX_FEATURES + 1).map(axis);
        Self::build(kind, count, axes.collect::<Result<_>>()?)
    }

    fn with_axes(mut self, change: impl FnMut(&mut Axis)) -> Result<Self> {
        if self.0.kind != Kind::Polynomial {
            return Err(Error::parameter(
                "only a polynomial basis takes a center or a scale",
            ));
        }
        self.0.inputs.iter_mut().for_each(change);
        Self::try_from(self.0)
    }
}

pub(crate) fn check_size(what: &str, size: usize, limit: usize) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::TooLarge,
        format!("{size} {what} are past the limit of {limit}"),
    ))
}

impl TryFrom<Fields> for Basis {
    type Error = Error;

    fn try_from(fields: Fields) -> Result<Self> {
        let basis = Self(fields);
        if basis.0.kind == Kind::Polynomial {
            check_size("degrees", basis.degree(), Self::MAX_DEGREE)?;
        }
        check_size("functions", basis.degree(), Self::MAX_FEATURES)?;
        check_size("inputs", basis.inputs(), Self::MAX_FEATURES)?;
        check_size("features", basis.features(), Self::MAX_FEATURES)?;
        if basis.features() == 0 {
            return Err(Error::parameter(
                "a basis with no intercept needs a degree of at least 1, and an input",
            ));
        }
        for axis in basis.axes() {
            finite("center", axis.center)?;
            positive("scale", axis.scale)?;
        }
        if let Some(names) = &basis.0.names {
            same_count("names", basis.inputs(), names.len())?;
        }
        Ok(basis)
    }
}

impl From<Basis> for Fields {
    fn from(basis: Basis) -> Self {
        basis.0
    }
}
