//! A reason to doubt a result, as numbers that any language can word.

use conjugate_spec::Spec;
use serde::Serialize;

use super::effect::Value;
use super::estimate::Belief;

#[derive(Debug, Clone, Serialize)]
pub struct Warning {
    pub code: &'static str,
    /// Empty until the results are worded.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// The number that the warning is about.
    pub value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The arguments of `report` that state the `remedy`. The front end fills them in.
    #[serde(rename = "try", skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Vec<String>>,
    /// The lines of the table that it is about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<u64>,
    #[serde(skip)]
    pub rank: Rank,
    /// The model that the advice leads to.
    #[serde(skip)]
    pub remedy: Option<Box<Spec>>,
    /// Which message words it. One code may have several.
    #[serde(skip)]
    pub topic: &'static str,
    #[serde(skip)]
    pub details: Vec<(&'static str, Quantity)>,
}

/// A warning's part in the diagnosis.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rank {
    /// The likely fault, which is stated with the answer.
    Cause,
    /// It may only follow from the cause.
    Symptom,
    Note,
}

#[derive(Debug, Clone)]
pub enum Quantity {
    Lines(Vec<u64>),
    /// Parameters, each with its value now and after a change.
    Shifts(Vec<(String, f64, f64)>),
    Number(f64),
    /// A number that the user gave, shown in full.
    Given(f64),
    Probability(f64),
    /// A fraction, shown as a percentage.
    Share(f64),
    /// A share of the rows, which unlike a probability can be all or none.
    Counted(f64),
    Count(u64),
    Parameter(String),
    Group(String),
    Text(String),
    /// A value of each input.
    Point(Vec<Value>),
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
            lines: Vec::new(),
            rank: Rank::Note,
            remedy: None,
            topic,
            details: vec![("value", value)],
        }
    }

    /// Adds the model that the advice leads to, if there is one.
    pub fn advising(mut self, remedy: impl Into<Option<Spec>>) -> Self {
        self.remedy = remedy.into().map(Box::new);
        self
    }

    /// The same where the advice is one of several, which `name` chooses.
    pub fn remedied(self, name: &str, remedy: Option<Spec>) -> Self {
        self.with("remedy", Quantity::Text(name.to_owned()))
            .advising(remedy)
    }

    pub fn with(mut self, name: &'static str, detail: Quantity) -> Self {
        self.details.push((name, detail));
        self
    }
}
