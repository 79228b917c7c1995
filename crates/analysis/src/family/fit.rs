//! A fitted family, and the refits that its figures ask for.

use std::sync::Arc;

use conjugate_distributions::{AnyPair, Univariate};
use conjugate_world::Result;

use super::datum::Next;
use super::entry::Entry;
use super::posterior::FamilyPosterior;
use super::view::View;
use crate::family::picture::Picture;
use crate::grid::Overlay;
use crate::memo::Memo;
use crate::posterior::NewRow;
use crate::questions::estimate::Asked;
use crate::results::Belief;
use crate::rows::{Role, Rows};

/// How a family's posterior is found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Conjugate,
    /// Its prior is not conjugate.
    Integrated,
    /// Its prior allows only a few values.
    Discrete,
    /// Its shape is learned too.
    Shaped,
    /// It is one of a population of groups.
    Pooled,
    /// Each label has a proportion of its own, since a row may have several.
    Choices,
    /// Each row has a parameter of its own, from a population whose mean and spread are the parameters.
    Extra,
}

pub struct FamilyFit {
    pub form: Form,
    /// Quantities in the unit of the data, by name.
    pub derived: Vec<(&'static str, Arc<dyn Univariate>)>,
    pub view: View,
    pub sample: Rows,
    pub extremes: Rows,
    /// Whether the sample is every row.
    pub is_whole: bool,
    pub has_categories: bool,
    pub next: Next,
    pub entry: Entry,
    pub pair: AnyPair,
    /// One for each category, or else one if the model can predict.
    pub outlooks: Vec<Outlook>,
    pub overlays: Vec<Overlay>,
    /// A reasonable other prior, and the model under it.
    pub(super) rival: Option<(Belief, Box<dyn FamilyPosterior>)>,
    pub(super) asked: Asked,
    pub(super) picture: Memo<Option<Picture>>,
    pub(super) sequence: Memo<Vec<(usize, View)>>,
    pub(super) strengths: Memo<Vec<(f64, View)>>,
}

#[derive(Clone)]
pub struct Outlook {
    pub predictive: Arc<dyn Univariate>,
    pub plug_in: Option<Arc<dyn Univariate>>,
}

impl FamilyFit {
    /// The derived quantity that groups are ranked by, if there is one.
    pub fn main_quantity(&self) -> Option<&(&'static str, Arc<dyn Univariate>)> {
        let mut derived = self.derived.iter();
        derived.find(|(name, _)| ["median_life", "mean"].contains(name))
    }

    pub(crate) fn model(&self) -> Arc<dyn FamilyPosterior> {
        Arc::clone(&self.view.model)
    }

    /// For lifetimes, the time by which this share has `failed`.
    pub(crate) fn life(&self, failed: f64) -> Option<Arc<dyn Univariate>> {
        self.view.model.life(Some(failed))
    }

    /// Whether a quantity is derived in this fit, or could be in another group's.
    pub(crate) fn derives(&self, name: &str) -> bool {
        let has_known_shape =
            self.form == Form::Conjugate && matches!(self.pair, AnyPair::GammaWeibull(_));
        has_known_shape && name == "scale" || self.derived.iter().any(|(own, _)| *own == name)
    }

    /// The belief after ever more of the sample's rows. Under an improper prior, the first few leave none.
    pub fn sequence(&self) -> Result<&Vec<(usize, View)>> {
        let stop = |rows| Some((rows, self.after(rows)?));
        self.sequence.get(|| {
            Ok(self
                .sample
                .row_counts()
                .into_iter()
                .filter_map(stop)
                .collect())
        })
    }

    /// The belief under priors of this one's mean, at multiples of its strength.
    pub fn strengths(&self, own: f64) -> Result<&Vec<(f64, View)>> {
        const FACTORS: [f64; 10] = [0.25, 0.5, 1.0, 1.5, 2.5, 3.75, 5.0, 7.5, 12.5, 25.0];
        let stop = |factor: &f64| Some((factor * own, self.with_strength(factor * own)?));
        self.strengths
            .get(|| Ok(FACTORS.iter().filter_map(stop).collect()))
    }

    fn after(&self, rows: usize) -> Option<View> {
        View::new(
            self.view.model.on(&self.sample.first(rows)).ok()?.into(),
            &self.asked,
        )
        .ok()
    }

    /// (ν, n₀) before and after the data.
    pub fn natural(&self) -> Option<[(f64, f64); 2]> {
        self.view.model.closed_form()?.natural()
    }

    /// The strength at which a prior with this one's mean is as wide as this one.
    pub fn strength(&self) -> Option<f64> {
        self.view.model.closed_form()?.prior_strength()
    }

    fn with_strength(&self, strength: f64) -> Option<View> {
        let model = self
            .view
            .model
            .closed_form()?
            .under_strength(strength)
            .ok()?;
        View::new(model.into(), &self.asked).ok()
    }

    /// The rows over what the model predicts for them. It cannot miss the shares of outcomes or categories.
    pub fn picture(&self) -> Result<&Option<Picture>> {
        let (model, level) = (&*self.view.model, self.asked.level);
        self.picture.get(|| {
            Ok(match self.pair {
                _ if self.has_categories || self.form == Form::Pooled => None,
                // A funnel would take an integral over the population at every size of row.
                _ if self.form == Form::Extra
                    && !self
                        .sample
                        .positions(&[Role::Trials, Role::Exposure, Role::Sigma])
                        .is_empty() =>
                {
                    None
                }
                AnyPair::BetaBernoulli(_) => None,
                AnyPair::GammaExponential(_) | AnyPair::GammaWeibull(_)
                    if self.form != Form::Discrete =>
                {
                    Picture::survival(model, &self.sample, level)
                }
                _ => Picture::new(model, &self.sample, &self.extremes, level),
            })
        })
    }

    /// What the prior alone predicts, if it is proper: a size, and the total of so many trials, units of exposure
    /// or observations. That size is the one that was `asked` for, or else the first row's.
    pub fn prior_predictive(&self, asked: Option<f64>) -> Option<(f64, Box<dyn Univariate>)> {
        if self.has_categories || self.view.marginals.iter().any(|own| own.prior.is_none()) {
            return None;
        }
        let size = asked
            .or_else(|| (!self.sample.is_empty()).then(|| self.sample.size(0)))
            .unwrap_or(1.0);
        let before = self.view.model.on(&self.sample.first(0)).ok()?;
        Some((size, before.predictives(NewRow::of_size(size)).ok()?.pop()?))
    }

    /// The values of the sample's rows that are of this `size`, and were seen in full.
    pub fn observed(&self, size: f64) -> Vec<f64> {
        let rows = &self.sample;
        let is_alike =
            |&row: &usize| rows.size(row) == size && rows.cell(Role::Censored, row) != Some(1.0);
        (0..rows.len())
            .filter(is_alike)
            .filter_map(|row| rows.cell(Role::Y, row))
            .collect()
    }

    /// A parameter's posterior under a reasonable other prior, with that prior.
    pub(crate) fn rival_posterior(&self, index: usize) -> Option<(&Belief, Box<dyn Univariate>)> {
        let (prior, model) = self.rival.as_ref()?;
        Some((prior, model.marginal(index).ok()?))
    }
}
