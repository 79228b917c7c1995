//! What a fitted model gives the checks.

use conjugate_blr::{FitCheck, OrderCheck, Residuals, SpreadCheck};
use conjugate_distributions::{Outlier, ShapeCheck};
use conjugate_glm::{Bend, Influence, Zeros};
use conjugate_spec::Spec;

use super::finding::{Finding, Verdict};
use super::rows::CheckedRows;
use crate::results::{Check, Mending, SkipReason, Warning};
use crate::rows::{Place, Rows, Sample};

/// A pattern that holds this share of the residuals' variance is plain to see.
pub const PLAIN: f64 = 0.7;

pub trait Checkable {
    /// Each check's share of the usual level, for a model with so many that they would add up.
    fn level(&self) -> f64 {
        1.0
    }

    /// Whether the model knows a time, along which the first of its `orders` runs.
    fn has_time(&self, _sample: &Sample) -> bool {
        false
    }

    fn statistics(&self, rows: &CheckedRows) -> Statistics;

    /// What to fit instead, given that `check` has failed on these `statistics`.
    fn remedy(&self, check: Check, rows: &CheckedRows, statistics: &Statistics) -> Remedy;

    /// A row of weight 0 is judged without being fitted.
    fn outliers(&self, _rows: &Rows, _threshold: f64) -> Result<Vec<Outlier>, SkipReason> {
        Ok(Vec::new())
    }

    /// The parameters' medians on these rows alone, if the model can be fitted again so simply.
    fn medians(&self, _rows: &Rows) -> Option<Vec<f64>> {
        None
    }

    /// The `outliers`, with any other of these rows whose residuals they have shifted.
    fn tainted_by(&self, outliers: &[Place], _rows: &CheckedRows) -> Vec<Place> {
        outliers.to_vec()
    }

    /// Whether a more flexible curve would leave residuals that no longer run in streaks. The most flexible
    /// curves have `explained` this share of them.
    fn is_tamed_by_more_terms(&self, _rows: &CheckedRows, explained: f64) -> bool {
        explained > PLAIN
    }

    /// A modelled value of y in one row, in the table's own units.
    fn as_written(&self, _place: Place, y: f64) -> f64 {
        y
    }
}

/// A statistic, or why it could not be computed. It is `None` if its check does not apply to the model.
pub type Test<T> = Option<Result<T, SkipReason>>;

/// The verdict of a `test` that applies, as `judge` finds it.
pub fn judged<T>(test: &Test<T>, judge: impl FnOnce(&T) -> Option<Finding>) -> Option<Verdict> {
    Some(test.as_ref()?.as_ref().map(judge).map_err(|reason| *reason))
}

#[derive(Default)]
pub struct Statistics {
    /// The line of a row that decides the fit by itself, if one does. Outliers are sought wherever this
    /// test could be made.
    pub lone_row: Test<Option<u64>>,
    /// The correlation of neighbours: along the time, and then down the table if that differs.
    pub orders: Vec<Result<OrderCheck, SkipReason>>,
    pub fit: Test<FitCheck>,
    pub bend: Test<Bend>,
    /// The variance of counts over the model's.
    pub dispersion: Test<Ratio>,
    /// The data's sd over a σ that was taken as known.
    pub noise: Test<Ratio>,
    pub zeros: Test<Zeros>,
    /// With that row's line.
    pub influence: Test<(Influence, u64)>,
    /// Set where a linear model's response holds only whole numbers from zero up.
    pub counts: Option<Counts>,
    pub spread: Test<Spread>,
    pub shape: Test<Shape>,
}

impl Statistics {
    /// The test of unequal noise, if it is a stronger sign than another test with this `p_value`.
    pub fn spread_stronger_than(&self, p_value: f64) -> Option<&Spread> {
        let spread = self.spread.as_ref()?.as_ref().ok()?;
        (spread.check.p_value < p_value).then_some(spread)
    }
}

pub enum Counts {
    /// The response is 0 or 1, and the curve runs over this range.
    YesOrNo(f64, f64),
    /// The model gives this probability to counts below zero.
    Negative(f64),
}

pub struct Ratio {
    pub ratio: f64,
    pub p_value: f64,
}

pub struct Spread {
    pub check: SpreadCheck,
    /// Whether the residuals were ranked by the single input, and not by the fitted value.
    pub is_along_input: bool,
    /// Whether noise that grows with the input would follow it.
    pub can_grow: bool,
}

pub struct Shape {
    pub check: ShapeCheck,
    /// Whether it is the shape of a regression's noise, and not of the observations themselves.
    pub is_of_noise: bool,
    /// Whether the estimates are averages, which many rows make normal whatever the shape.
    pub is_of_mean: bool,
}

impl Shape {
    pub fn of_noise(residuals: &Residuals) -> Result<Self, SkipReason> {
        let check = residuals.check_shape().ok_or(SkipReason::TooFewRows)?;
        Ok(Self {
            check,
            is_of_noise: true,
            is_of_mean: true,
        })
    }
}

/// Advice, with the model that follows it if a spec can state that.
pub struct Remedy {
    /// Which of the warning's messages words it.
    pub name: &'static str,
    pub spec: Option<Spec>,
    pub mending: Mending,
}

impl Remedy {
    pub const NONE: Self = Self::words("none");

    /// Advice that no spec can follow.
    pub const fn words(name: &'static str) -> Self {
        Self {
            name,
            spec: None,
            mending: Mending::Advice,
        }
    }

    /// The advice of this name, or none if there is no `spec`.
    pub fn new(name: &'static str, spec: impl Into<Option<Spec>>) -> Self {
        spec.into().map_or(Self::NONE, |spec| Self {
            spec: Some(spec),
            ..Self::words(name)
        })
    }

    /// It is applied, if it `asks_the_same` as the stated model.
    pub fn repairing(self, asks_the_same: bool) -> Self {
        Self {
            mending: if asks_the_same {
                Mending::Repair
            } else {
                Mending::Advice
            },
            ..self
        }
    }

    /// It asks something else, so its result is given beside the answer.
    pub fn changing_the_question(self) -> Self {
        Self {
            mending: Mending::Alternative,
            ..self
        }
    }

    pub fn added_to(self, warning: Warning) -> Warning {
        Warning {
            mending: self.mending,
            ..warning.remedied(self.name, self.spec)
        }
    }
}
