//! A reason to doubt a result, as numbers that any language can word.

use conjugate_spec::Spec;
use serde::Serialize;

use super::check::Check;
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
    /// Set if a check of the model raised it.
    #[serde(skip)]
    pub fault: Option<Fault>,
    #[serde(skip)]
    pub mending: Mending,
    /// The questions that the `remedy` cannot answer, as their author would name them.
    #[serde(skip)]
    pub dropped: Vec<String>,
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
    /// It was a fault of the stated model, and the answer comes from one without it.
    Repaired,
}

/// What can be wrong. An earlier fault trips the checks of later ones, and so is the likelier cause.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    YesOrNo,
    Confounded,
    /// A curve that is plainly of the wrong form.
    WrongCurve,
    /// Streaks along a time.
    Serial,
    Clustered,
    /// Outliers without which nothing else is wrong.
    StrayRows,
    Counts,
    /// Streaks down the table.
    Persistence,
    Scatter,
    UnequalNoise,
    Pattern,
    /// Clusters among rows whose noise the model claims to know, so that their scatter is the first thing to mend.
    ClusteredCounts,
    Zeros,
    Shape,
    Alternation,
    FarRows,
}

/// What is done with a warning's remedy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mending {
    /// It is only offered.
    Advice,
    /// It asks the same question without the fault, so it gives the answer.
    Repair,
    /// It changes the question, so its result is given beside the answer.
    Alternative,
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
    Check(Check),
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
            fault: None,
            mending: Mending::Advice,
            dropped: Vec::new(),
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

    /// Takes the remedy back, because it cannot be fitted.
    pub fn withdraw_remedy(&mut self) {
        (self.remedy, self.mending) = (None, Mending::Advice);
        self.dropped.clear();
        for (_, name) in self.details.iter_mut().filter(|(key, _)| *key == "remedy") {
            *name = Quantity::Text("none".to_owned());
        }
    }

    pub fn with(mut self, name: &'static str, detail: Quantity) -> Self {
        self.details.push((name, detail));
        self
    }
}
