//! What became of each check of a model against its rows.

use serde::Serialize;

/// A check is known by the code of the warning that it raises.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub enum Check {
    Outlier,
    LackOfFit,
    Autocorrelation,
    Overdispersion,
    NoiseMismatch,
    UnequalNoise,
    ShapeMisfit,
    YesNoResponse,
    CountResponse,
    ExcessZeros,
    InfluentialRow,
    Clustered,
    Confounded,
}

impl Check {
    pub const ALL: [Self; 13] = [
        Self::Outlier,
        Self::LackOfFit,
        Self::Autocorrelation,
        Self::Overdispersion,
        Self::NoiseMismatch,
        Self::UnequalNoise,
        Self::ShapeMisfit,
        Self::YesNoResponse,
        Self::CountResponse,
        Self::ExcessZeros,
        Self::InfluentialRow,
        Self::Clustered,
        Self::Confounded,
    ];

    pub fn named(code: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|&check| <&str>::from(check) == code)
    }
}

impl From<Check> for &str {
    fn from(check: Check) -> Self {
        match check {
            Check::Outlier => "outlier",
            Check::LackOfFit => "lack-of-fit",
            Check::Autocorrelation => "autocorrelation",
            Check::Overdispersion => "overdispersion",
            Check::NoiseMismatch => "noise-mismatch",
            Check::UnequalNoise => "unequal-noise",
            Check::ShapeMisfit => "shape-misfit",
            Check::YesNoResponse => "yes-no-response",
            Check::CountResponse => "count-response",
            Check::ExcessZeros => "excess-zeros",
            Check::InfluentialRow => "influential-row",
            Check::Clustered => "clustered",
            Check::Confounded => "confounded",
        }
    }
}

/// Why a check that applies to a model could not be made on its rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub enum SkipReason {
    /// The fit rests on a typed summary or on saved statistics alone.
    NoRows,
    /// There are too few rows, or too few distinct values among them.
    TooFewRows,
    /// The residuals are rounding error.
    PerfectFit,
    /// Weighted rows have no order, and only whole, small weights can be written out as rows.
    Weights,
    /// Neighbours then resemble each other whatever the noise does.
    SortedByResponse,
    TooManyFeatures,
    /// The test assumes independent noise.
    SerialNoise,
    /// The check's own arithmetic overflowed or was refused.
    Numerical,
}

impl From<SkipReason> for &str {
    fn from(reason: SkipReason) -> Self {
        match reason {
            SkipReason::NoRows => "no-rows",
            SkipReason::TooFewRows => "too-few-rows",
            SkipReason::PerfectFit => "perfect-fit",
            SkipReason::Weights => "weights",
            SkipReason::SortedByResponse => "sorted-by-response",
            SkipReason::TooManyFeatures => "too-many-features",
            SkipReason::SerialNoise => "serial-noise",
            SkipReason::Numerical => "numerical",
        }
    }
}

impl From<conjugate_blr::Error> for SkipReason {
    fn from(_: conjugate_blr::Error) -> Self {
        Self::Numerical
    }
}

impl From<conjugate_glm::Error> for SkipReason {
    fn from(_: conjugate_glm::Error) -> Self {
        Self::Numerical
    }
}

impl From<conjugate_distributions::Error> for SkipReason {
    fn from(_: conjugate_distributions::Error) -> Self {
        Self::Numerical
    }
}

/// A check that is made in several parts has the last of their outcomes, in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "outcome", content = "reason", rename_all = "kebab-case")]
pub enum CheckOutcome {
    Passed,
    NotRun(SkipReason),
    /// The warning with the check's code says what was found.
    Failed,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct CheckReport {
    pub code: Check,
    #[serde(flatten)]
    pub outcome: CheckOutcome,
}
