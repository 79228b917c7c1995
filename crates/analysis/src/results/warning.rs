//! A reason to doubt a result, as numbers that any language can word.

use serde::Serialize;

use super::estimate::Belief;
use super::remedy::Remedy;

#[derive(Debug, Clone, Serialize)]
pub struct Warning {
    pub code: &'static str,
    /// Empty until the results are worded.
    pub message: String,
    /// The number that the warning is about.
    pub value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The arguments of `report` that follow the advice. They are filled in from `remedy`, last.
    #[serde(rename = "try", skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Vec<String>>,
    #[serde(skip)]
    pub remedy: Option<Remedy>,
    /// Which message words it. One code may have several.
    #[serde(skip)]
    pub topic: &'static str,
    #[serde(skip)]
    pub details: Vec<(&'static str, Quantity)>,
}

#[derive(Debug, Clone)]
pub enum Quantity {
    Number(f64),
    /// A number that the user gave, shown in full.
    Given(f64),
    Probability(f64),
    /// A fraction, shown as a percentage.
    Share(f64),
    Count(u64),
    Parameter(String),
    Group(String),
    Text(String),
    /// A value of each input.
    Point(Vec<f64>),
    Belief(Belief),
}

impl Warning {
    pub fn new(code: &'static str, topic: &'static str, value: Quantity) -> Self {
        let number = match value {
            Quantity::Number(number)
            | Quantity::Given(number)
            | Quantity::Probability(number)
            | Quantity::Share(number) => Some(number),
            Quantity::Count(count) => Some(count as f64),
            _ => None,
        };
        Self {
            code,
            message: String::new(),
            value: number,
            group: None,
            arguments: None,
            remedy: None,
            topic,
            details: vec![("value", value)],
        }
    }

    /// Adds the command that follows the advice, if there is one.
    pub fn advising(mut self, remedy: impl Into<Option<Remedy>>) -> Self {
        self.remedy = remedy.into();
        self
    }

    pub fn with(mut self, name: &'static str, detail: Quantity) -> Self {
        self.details.push((name, detail));
        self
    }
}
