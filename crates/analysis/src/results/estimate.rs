//! A belief, and what it says of one quantity.

use conjugate_distributions::{Interval, Tail, Univariate};
use conjugate_spec::prior::Statement;
use conjugate_world::Result;
use serde::Serialize;

use super::effect::Band;

/// A prior or a posterior, under the keys of `--prior`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Belief {
    pub family: String,
    /// Set for a prior that was chosen by name, such as `jeffreys`.
    pub name: Option<String>,
    pub values: Vec<(String, Hyperparameter)>,
    /// Set for a prior that was given as `NAME ~ DISTRIBUTION`.
    pub statements: Vec<Statement>,
    /// Whether those leave some parameter with its default prior.
    pub has_defaults: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Hyperparameter {
    Number(f64),
    Vector(Vec<f64>),
    Matrix(Vec<Vec<f64>>),
}

impl Belief {
    pub fn new(family: &str, numbers: impl IntoIterator<Item = (impl Into<String>, f64)>) -> Self {
        let values = numbers
            .into_iter()
            .map(|(key, number)| (key.into(), Hyperparameter::Number(number)))
            .collect();
        Self {
            family: family.to_owned(),
            values,
            ..Self::default()
        }
    }

    /// A belief about a few hypotheses.
    pub fn discrete(probabilities: &[f64]) -> Self {
        Self {
            family: "discrete".to_owned(),
            values: vec![(
                "probabilities".to_owned(),
                Hyperparameter::Vector(probabilities.to_vec()),
            )],
            ..Self::default()
        }
    }

    /// A prior that is known by its name alone.
    pub fn named(name: &str) -> Self {
        Self {
            name: Some(name.to_owned()),
            ..Self::default()
        }
    }

    /// Every number, in order.
    pub fn numbers(&self) -> Vec<f64> {
        let numbers = self.values.iter().flat_map(|(_, value)| match value {
            Hyperparameter::Number(number) => vec![*number],
            Hyperparameter::Vector(numbers) => numbers.clone(),
            Hyperparameter::Matrix(rows) => rows.concat(),
        });
        numbers.collect()
    }
}

impl Serialize for Belief {
    fn serialize<S: serde::Serializer>(
        &self,
        serializer: S,
    ) -> std::result::Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("family", &self.family)?;
        self.name
            .iter()
            .try_for_each(|name| map.serialize_entry("name", name))?;
        self.values
            .iter()
            .try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        if !self.statements.is_empty() {
            map.serialize_entry(
                "statements",
                &Vec::from_iter(self.statements.iter().map(Statement::to_string)),
            )?;
        }
        map.end()
    }
}

/// One quantity's distribution, in a few numbers.
#[derive(Debug, Clone, Serialize)]
#[serde(into = "Stated")]
pub struct Estimate {
    pub name: String,
    pub mean: Option<f64>,
    pub sd: Option<f64>,
    /// Beside a `bound` it only puts groups in order: see [`Estimate::stated_median`].
    pub median: f64,
    pub mode: Option<f64>,
    pub interval: Interval,
    pub hdr: Vec<Interval>,
    /// Set where the interval is one-sided, to the end of it that the data give.
    pub bound: Option<Bound>,
    pub exceedance: Option<Exceedance>,
    pub shortfall: Option<Shortfall>,
    pub student: Option<Student>,
    /// Given for a family's parameters, though it may not exist.
    pub mle: Option<Option<f64>>,
    /// The two-sample test, for a difference between groups.
    pub point_hypothesis: Option<PointHypothesis>,
    /// Set for a quantity that the spec asked to derive.
    pub derivation: Option<Derived>,
    /// Set for a mean of a transformed column.
    pub own_units: Option<OwnScale>,
    pub support: Interval,
}

/// An estimate turned back into the units of a column.
#[derive(Debug, Clone, Serialize)]
pub struct OwnScale {
    pub column: String,
    #[serde(flatten)]
    pub band: Band,
}

/// How a quantity follows from the parameters.
#[derive(Debug, Clone, Serialize)]
pub struct Derived {
    pub expression: String,
    /// `None` if its distribution is exact.
    #[serde(flatten)]
    pub draws: Option<DrawError>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct DrawError {
    pub draws: usize,
    /// How far the median or an end of the interval may be off, in the quantity's own units.
    pub error: f64,
}

/// An [`Estimate`] as the results hold it.
#[derive(Serialize)]
struct Stated {
    name: String,
    mean: Option<f64>,
    sd: Option<f64>,
    median: Option<f64>,
    mode: Option<f64>,
    interval: Interval,
    hdr: Vec<Interval>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<Bound>,
    #[serde(flatten)]
    exceedance: Option<Exceedance>,
    #[serde(flatten)]
    shortfall: Option<Shortfall>,
    #[serde(flatten)]
    student: Option<Student>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mle: Option<Option<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    point_hypothesis: Option<PointHypothesis>,
    #[serde(flatten)]
    derivation: Option<Derived>,
    #[serde(skip_serializing_if = "Option::is_none")]
    own_units: Option<OwnScale>,
}

impl From<Estimate> for Stated {
    fn from(estimate: Estimate) -> Self {
        Self {
            median: estimate.stated_median(),
            name: estimate.name,
            mean: estimate.mean,
            sd: estimate.sd,
            mode: estimate.mode,
            interval: estimate.interval,
            hdr: estimate.hdr,
            bound: estimate.bound,
            exceedance: estimate.exceedance,
            shortfall: estimate.shortfall,
            student: estimate.student,
            mle: estimate.mle,
            point_hypothesis: estimate.point_hypothesis,
            derivation: estimate.derivation,
            own_units: estimate.own_units,
        }
    }
}

/// One end of an interval.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Bound {
    Lower,
    Upper,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Exceedance {
    pub limit: f64,
    pub probability_above: f64,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Shortfall {
    pub limit_below: f64,
    pub probability_below: f64,
}

/// What `--above` and `--below` ask of one quantity.
#[derive(Debug, Clone, Copy, Default)]
pub struct Limits {
    pub above: Option<f64>,
    pub below: Option<f64>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Student {
    pub scale: f64,
    pub dof: f64,
}

impl Estimate {
    pub fn new(
        name: &str,
        distribution: &dyn Univariate,
        level: f64,
        limits: Option<Limits>,
    ) -> Result<Self> {
        Ok(Self {
            mean: distribution.mean(),
            sd: distribution.sd(),
            mode: distribution.mode(),
            hdr: distribution.hdr(level)?,
            ..Self::of_quantiles(None, name, distribution, level, limits.unwrap_or_default())?
        })
    }

    /// The same, or else a one-sided interval with no point estimate if the data give only a `bound`.
    pub fn bounded(
        bound: Option<Bound>,
        name: &str,
        distribution: &dyn Univariate,
        level: f64,
        limits: Option<Limits>,
    ) -> Result<Self> {
        match bound {
            None => Self::new(name, distribution, level, limits),
            Some(_) => {
                Self::of_quantiles(bound, name, distribution, level, limits.unwrap_or_default())
            }
        }
    }

    /// Only what follows from the quantiles, which always exist.
    pub fn of_quantiles(
        bound: Option<Bound>,
        name: &str,
        distribution: &dyn Univariate,
        level: f64,
        limits: Limits,
    ) -> Result<Self> {
        let support = distribution.support();
        Ok(Self {
            name: name.to_owned(),
            mean: None,
            sd: None,
            median: distribution.median(),
            mode: None,
            interval: match bound {
                None => distribution.interval(level)?,
                Some(Bound::Lower) => [
                    distribution.tail_quantile(Tail::Upper, level)?,
                    support.upper,
                ]
                .into(),
                Some(Bound::Upper) => [support.lower, distribution.quantile(level)?].into(),
            },
            hdr: Vec::new(),
            bound,
            exceedance: limits.above.map(|limit| Exceedance {
                limit,
                probability_above: distribution.survival(limit),
            }),
            shortfall: limits.below.map(|limit| Shortfall {
                limit_below: limit,
                probability_below: distribution.cdf(limit),
            }),
            student: None,
            mle: None,
            point_hypothesis: None,
            derivation: None,
            own_units: None,
            support,
        })
    }

    pub fn band(&self) -> Band {
        Band {
            median: self.median,
            interval: self.interval,
        }
    }

    /// The same, turned back into a column's own units if it is of a transform.
    pub fn in_own_units(&self) -> Band {
        self.own_units.as_ref().map_or(self.band(), |own| own.band)
    }

    /// The median, unless the data give only a bound and so leave it to the prior.
    pub fn stated_median(&self) -> Option<f64> {
        self.bound.is_none().then_some(self.median)
    }

    pub fn asked(&self) -> Limits {
        Limits {
            above: self.exceedance.map(|one| one.limit),
            below: self.shortfall.map(|one| one.limit_below),
        }
    }

    /// Each limit that was asked about: the side, the limit and the probability of that side.
    pub fn limits(&self) -> impl Iterator<Item = (Tail, f64, f64)> + use<> {
        let above = self
            .exceedance
            .map(|one| (Tail::Upper, one.limit, one.probability_above));
        let below = self
            .shortfall
            .map(|one| (Tail::Lower, one.limit_below, one.probability_below));
        above.into_iter().chain(below)
    }

    /// The mean, unless a heavy tail leaves the median as the only typical value.
    pub fn typical(&self) -> f64 {
        self.mean
            .filter(|&mean| self.sd.is_some() && self.interval.contains(mean))
            .unwrap_or(self.median)
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct PointHypothesis {
    pub parameter: String,
    pub value: f64,
    /// For that value, against the prior.
    pub ln_bayes_factor: f64,
    /// Set where the prior is improper, and a Cauchy effect in units of σ stands in for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cauchy_scale: Option<f64>,
}
