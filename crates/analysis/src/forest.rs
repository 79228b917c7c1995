//! The studies of a meta-analysis, as a forest plot shows them.

use conjugate_distributions::{Interval, Normal, Univariate};
use conjugate_formula::Transform;
use conjugate_pooling::Group;
use conjugate_world::Result;

use crate::family::fit::FamilyFit;
use crate::fit::Fit;
use crate::outcome::Outcome;
use crate::questions::own_scale;
use crate::results::Band;
use crate::rows::{Place, Role, Rows};

/// More studies than this cannot each have a line.
pub const MOST_STUDIES: usize = 60;

/// It is in the response's own units.
pub struct Forest {
    pub studies: Vec<Study>,
    /// The column, if the studies were of its logarithm or another transform.
    pub column: Option<String>,
    pub is_logarithmic: bool,
}

pub struct Study {
    /// Its label in a formula's random term, or else its row's number.
    pub name: String,
    /// From its own estimate and error.
    pub own: Band,
    /// Its true value, once the other studies have had their say.
    pub pooled: f64,
}

impl Outcome {
    /// `None` unless each row of the one fit is a study with a known error, and they are few.
    pub fn forest(&self) -> Result<Option<Forest>> {
        let ([fit], true) = (&self.fits[..], self.setup.has(Role::Sigma)) else {
            return Ok(None);
        };
        let (rows, studies, scale) = match fit {
            Fit::Family(fit) => (
                &fit.sample,
                of_family(fit)?,
                own_scale::logarithm(&self.setup),
            ),
            Fit::Hypotheses => return Ok(None),
            Fit::Regression(fit) => {
                let scale = fit
                    .transformed_column()
                    .map(|(column, own)| (column.to_owned(), own.clone()));
                (&fit.sample, fit.studies()?, scale)
            }
        };
        if studies.is_empty() {
            return Ok(None);
        }
        let (column, transform): (_, Option<Transform>) = scale.unzip();
        let reach = Normal::new(0.0, 1.0)?.interval(self.results.level)?.upper;
        let study = |(row, (name, pooled)): (usize, (String, f64))| {
            let (median, error) = (rows.columns[0][row], reach * rows.sigma(row).unwrap_or(0.0));
            let own = Band {
                median,
                interval: Interval::new(median - error, median + error),
            };
            match &transform {
                Some(transform) => Study {
                    name,
                    own: own.undone(transform),
                    pooled: transform.undo(pooled),
                },
                None => Study { name, own, pooled },
            }
        };
        Ok(Some(Forest {
            studies: studies.into_iter().enumerate().map(study).collect(),
            is_logarithmic: transform.as_ref().and_then(Transform::log_factor).is_some(),
            column,
        }))
    }
}

/// Whether these `rows`, which may be only a sample, are few studies that come once each.
pub fn are_studies(rows: &Rows, is_whole: bool) -> bool {
    is_whole && rows.len() <= MOST_STUDIES && rows.column(Role::Weight).is_none()
}

/// Each row's name, with the median of its true value.
fn of_family(fit: &FamilyFit) -> Result<Vec<(String, f64)>> {
    let model = fit.model();
    let groups = model
        .population()
        .filter(|_| are_studies(&fit.sample, fit.is_whole))
        .into_iter()
        .flat_map(|pooled| pooled.groups());
    let study = |(group, place): (Group<'_>, &Place)| {
        Ok(((place.turn() + 1).to_string(), group.posterior()?.median()))
    };
    groups.zip(&fit.sample.places).map(study).collect()
}
