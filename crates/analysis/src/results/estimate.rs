//! A belief, and what it says of one quantity.

use conjugate_distributions::{Interval, Tail, Univariate};
use conjugate_world::Result;
use serde::Serialize;

/// A prior or a posterior, under the keys of `--prior`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Belief {
    pub family: String,
    /// Set for a prior that was chosen by name, such as `jeffreys`.
    pub name: Option<String>,
    pub values: Vec<(String, Hyperparameter)>,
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
            name: None,
            values,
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
        map.end()
    }
}

/// One quantity's distribution, in a few numbers.
#[derive(Debug, Clone, Serialize)]
pub struct Estimate {
    pub name: String,
    pub mean: Option<f64>,
    pub sd: Option<f64>,
    pub median: f64,
    pub mode: Option<f64>,
    pub interval: Interval,
    pub hdr: Vec<Interval>,
    #[serde(flatten)]
    pub exceedance: Option<Exceedance>,
    #[serde(flatten)]
    pub shortfall: Option<Shortfall>,
    #[serde(flatten)]
    pub student: Option<Student>,
    /// Given for a family's parameters, though it may not exist.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mle: Option<Option<f64>>,
    #[serde(skip)]
    pub support: Interval,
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
        let Limits { above, below } = limits.unwrap_or_default();
        Ok(Self {
            name: name.to_owned(),
            mean: distribution.mean(),
            sd: distribution.sd(),
            median: distribution.median(),
            mode: distribution.mode(),
            interval: distribution.interval(level)?,
            hdr: distribution.hdr(level)?,
            exceedance: above.map(|limit| Exceedance {
                limit,
                probability_above: distribution.survival(limit),
            }),
            shortfall: below.map(|limit| Shortfall {
                limit_below: limit,
                probability_below: distribution.cdf(limit),
            }),
            student: None,
            mle: None,
            support: distribution.support(),
        })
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
