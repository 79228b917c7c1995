//! What the checks of a model found.

use conjugate_analysis::results;

use crate::spec::Spec;

/// A reason to doubt a result.
#[derive(Debug, Clone, Copy)]
pub struct Warning<'a>(pub(crate) &'a results::Warning);

impl<'a> Warning<'a> {
    /// What kind of doubt it is, such as `autocorrelation` or `outlier`.
    pub fn code(&self) -> &'static str {
        self.0.code
    }

    /// The number that it is about, such as a correlation.
    pub fn value(&self) -> Option<f64> {
        self.0.value
    }

    /// The group that it is about, unless it is about all the rows.
    pub fn group(&self) -> Option<&'a str> {
        self.0.group.as_deref()
    }

    /// The lines or rows of the table that it is about.
    pub fn lines(&self) -> &'a [u64] {
        &self.0.lines
    }

    /// A model without the fault, to be fitted to the same data.
    pub fn remedy(&self) -> Option<Spec> {
        self.0.remedy.as_deref().cloned().map(Spec::of_remedy)
    }
}

/// One check of a model against its rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// The code of the [`Warning`] that it raises.
    pub code: &'static str,
    /// What became of it.
    pub outcome: CheckOutcome,
}

/// What became of a [`Check`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum CheckOutcome {
    /// It found nothing wrong.
    Passed,
    /// The warning with its code says what it found.
    Failed,
    /// It could not be made, for this reason, such as `too-few-rows`.
    NotRun(&'static str),
}

impl Check {
    pub(crate) fn new(report: &results::CheckReport) -> Self {
        let outcome = match report.outcome {
            results::CheckOutcome::Passed => CheckOutcome::Passed,
            results::CheckOutcome::Failed => CheckOutcome::Failed,
            results::CheckOutcome::NotRun(reason) => CheckOutcome::NotRun(reason.into()),
        };
        Self {
            code: report.code.into(),
            outcome,
        }
    }
}
