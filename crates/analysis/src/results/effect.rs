//! What a regression's inputs do to its response.

use conjugate_distributions::{Interval, Univariate};
use conjugate_formula::Transform;
use conjugate_world::Result;
use serde::{Serialize, Serializer};

/// The difference that one move of one input makes to the curve, with the others held fixed.
#[derive(Debug, Clone, Serialize)]
pub struct Effect {
    pub input: String,
    #[serde(flatten)]
    pub change: Change,
    pub from: Value,
    pub to: Value,
    /// The inputs that interact with it.
    pub at: NamedValues,
    /// On the scale of the formula's response.
    pub difference: Band,
    pub probability_positive: f64,
    /// Under a logarithm, the factor by which y itself changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ratio: Option<Band>,
    /// In a logistic regression, the factor by which the odds change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub odds_ratio: Option<Band>,
    /// There, the change in the probability, with the other inputs at typical values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability_difference: Option<Band>,
    /// Set where the rows leave an end of the difference to the prior.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unbounded: Option<OpenEnds>,
    /// Under a transform, y itself before and after, with the other inputs at typical values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_units: Option<[f64; 2]>,
}

/// The sides on which the rows put no bound on a quantity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum OpenEnds {
    Below,
    Above,
    Both,
}

impl From<OpenEnds> for &str {
    fn from(ends: OpenEnds) -> Self {
        match ends {
            OpenEnds::Below => "below",
            OpenEnds::Above => "above",
            OpenEnds::Both => "both",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "change", rename_all = "lowercase")]
pub enum Change {
    /// From a factor's baseline to another level.
    Level,
    /// A rise by this much, from anywhere.
    Step {
        step: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        period: Option<Period>,
    },
    /// A rise by this factor, from anywhere.
    Factor { factor: f64 },
    /// From where the curve is lowest to where it is highest.
    Curve,
    /// The same within one cycle.
    Cycle { length: f64 },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    Year,
    Month,
    Week,
    Day,
    Hour,
    Minute,
    Second,
}

impl Period {
    /// From the longest.
    pub const ALL: [Self; 7] = [
        Self::Year,
        Self::Month,
        Self::Week,
        Self::Day,
        Self::Hour,
        Self::Minute,
        Self::Second,
    ];

    pub fn days(self) -> f64 {
        match self {
            Self::Year => 365.25,
            Self::Month => 365.25 / 12.0,
            Self::Week => 7.0,
            Self::Day => 1.0,
            Self::Hour => 1.0 / 24.0,
            Self::Minute => 1.0 / 1440.0,
            Self::Second => 1.0 / 86_400.0,
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Band {
    pub median: f64,
    pub interval: Interval,
}

impl Band {
    pub(crate) fn of(distribution: &dyn Univariate, level: f64) -> Result<Self> {
        Ok(Self {
            median: distribution.median(),
            interval: distribution.interval(level)?,
        })
    }

    /// Its image under a `function` that only rises or only falls.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        let [first, second] = [self.interval.lower, self.interval.upper].map(&function);
        Self {
            median: function(self.median),
            interval: Interval::new(first.min(second), first.max(second)),
        }
    }

    /// Quantiles pass through a transform, as a mean would not.
    pub(crate) fn undone(self, transform: &Transform) -> Self {
        self.map(|value| transform.undo(value))
    }
}

/// An input's value. A label or a date is written as its text.
#[derive(Debug, Clone)]
pub struct Value {
    pub number: f64,
    pub text: Option<String>,
}

impl std::fmt::Display for Value {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.text {
            Some(text) => text.fmt(formatter),
            None => self.number.fmt(formatter),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        match &self.text {
            Some(text) => text.serialize(serializer),
            None => self.number.serialize(serializer),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct NamedValues(pub Vec<(String, Value)>);

impl NamedValues {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Serialize for NamedValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}
