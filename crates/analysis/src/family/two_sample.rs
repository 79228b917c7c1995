//! `--equals` with groups: the default two-sample t-test, and the pointer to it.

use std::f64::consts::FRAC_1_SQRT_2;

use conjugate_distributions::{AnyPair, ln_jzs_bayes_factor};
use conjugate_spec::Field;

use conjugate_spec::values::Mark;
use conjugate_world::Result;

use super::fit::{FamilyFit, Form};
use crate::fit::Fit;
use crate::plan::Plan;
use crate::results::{PointHypothesis, Quantity, Warning};

/// What `--equals` calls the difference between two groups' means.
const DIFFERENCE: &str = "difference";

pub fn is_asked_by(mark: &Mark) -> bool {
    let name = mark.parameter.as_ref();
    name.is_some_and(|name| name.eq_ignore_ascii_case(DIFFERENCE))
}

/// What a t-test needs of normal data.
pub struct NormalSample {
    pub mean: f64,
    pub rows: f64,
    pub dof: f64,
    /// The sum of the squared distances from the mean.
    pub squares: f64,
}

impl NormalSample {
    /// `None` unless the posterior holds the data's own statistics, as under the default prior.
    pub fn of(fit: &FamilyFit) -> Option<Self> {
        let model = &fit.view.model;
        let is_normal = matches!(
            fit.pair,
            AnyPair::NormalMeanVariance(_) | AnyPair::LogNormal(_)
        );
        if !is_normal || fit.form != Form::Conjugate || model.prior_marginal(0).is_some() {
            return None;
        }
        let [mean, rows, shape, scale] = model.belief().ok()?.numbers()[..] else {
            return None;
        };
        Some(Self {
            mean,
            rows,
            dof: 2.0 * shape,
            squares: 2.0 * scale,
        })
    }
}

/// What `--equals` asks of the groups together.
pub enum Asked {
    Nothing,
    /// Each group is tested by itself, which people who ask often do not mean.
    EachAlone(Warning),
    Difference(TwoSampleTest),
}

pub fn asked(plan: &Plan<'_>, fits: &[Fit]) -> Result<Asked> {
    let Some(mark) = &plan.spec.questions.equals else {
        return Ok(Asked::Nothing);
    };
    let samples = fits.iter().map(|fit| NormalSample::of(fit.family()?));
    let samples = samples.collect::<Option<Vec<_>>>();
    let has_categories = fits[0].family().is_some_and(|fit| fit.has_categories);
    if is_asked_by(mark) && !has_categories {
        let cause = "a difference is tested by the default two-sample t-test, which needs `normal` \
            or `log-normal` under the default prior, and two or more groups";
        let samples = samples.filter(|samples| samples.len() > 1);
        return Ok(Asked::Difference(TwoSampleTest {
            samples: samples.ok_or_else(|| plan.blame(Field::Equals, cause))?,
            value: mark.value,
        }));
    }
    if fits.len() < 2 {
        return Ok(Asked::Nothing);
    }
    let (name, remedy) = match samples {
        Some(_) => (
            "two-sample",
            Some(plan.remedy(&[], |spec| {
                spec.questions.equals = Some(Mark {
                    parameter: Some(DIFFERENCE.to_owned()),
                    value: 0.0,
                })
            })),
        ),
        None => ("none", None),
    };
    let value = Quantity::Given(mark.value);
    let warning = Warning::new("tested-alone", "tested-alone", value);
    Ok(Asked::EachAlone(warning.remedied(name, remedy)))
}

/// The JZS test that two groups' means differ by `value`. It takes the two to share one σ.
pub struct TwoSampleTest {
    samples: Vec<NormalSample>,
    value: f64,
}

impl TwoSampleTest {
    pub fn between(&self, first: usize, second: usize) -> Result<PointHypothesis> {
        let (a, b) = (&self.samples[first], &self.samples[second]);
        let (dof, size) = (a.dof + b.dof, (a.rows.recip() + b.rows.recip()).recip());
        let standard_error = ((a.squares + b.squares) / dof / size).sqrt();
        let t = (a.mean - b.mean - self.value) / standard_error;
        Ok(PointHypothesis {
            parameter: DIFFERENCE.to_owned(),
            value: self.value,
            ln_bayes_factor: ln_jzs_bayes_factor(t, dof, size, FRAC_1_SQRT_2)?,
            cauchy_scale: Some(FRAC_1_SQRT_2),
        })
    }
}
