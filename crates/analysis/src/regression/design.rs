//! The way from an analysis's inputs to a model's: through a formula, or to some features only.

use std::sync::Arc;

use conjugate_blr::ndarray::{Array2, ArrayView2, Axis, CowArray, Ix2, aview1};
use conjugate_blr::{Basis, Summary};
use conjugate_formula::Coding;
use conjugate_world::Result;

use super::rows::inputs;
use crate::rows::{Role, Rows};

/// How the analysis's inputs become those of a model's summary.
#[derive(Debug, Clone, Default)]
pub enum Design {
    /// As they are.
    #[default]
    Whole,
    Inputs(Vec<usize>),
    Features(Basis, Vec<usize>),
    /// Through a formula, and then perhaps only some of its features.
    Coded(Arc<Coding>, Box<Self>),
}

impl Design {
    /// The summary of some of `whole`'s features, and the way to its inputs.
    pub fn part(
        whole: &Summary,
        features: &[usize],
        is_polynomial: bool,
    ) -> Result<(Summary, Self)> {
        let basis = whole.basis();
        if features.len() == basis.features() {
            return Ok((whole.clone(), Self::Whole));
        }
        let first = usize::from(basis.has_intercept());
        let others = features.iter().copied().filter(|&feature| feature >= first);
        let design = if is_polynomial && basis.degree() == 1 {
            Self::Inputs(others.map(|feature| feature - first).collect())
        } else {
            Self::Features(basis.clone(), others.collect())
        };
        Ok((whole.of_features(features)?, design))
    }

    /// The same after a formula's coding, if there is one.
    pub fn after(self, coding: Option<&Arc<Coding>>) -> Self {
        match coding {
            Some(coding) => Self::Coded(Arc::clone(coding), Box::new(self)),
            None => self,
        }
    }

    /// Whether it leaves some features out.
    pub fn is_part(&self) -> bool {
        match self {
            Self::Whole => false,
            Self::Inputs(_) | Self::Features(..) => true,
            Self::Coded(_, part) => part.is_part(),
        }
    }

    pub fn inputs<'a>(&self, inputs: ArrayView2<'a, f64>) -> Result<CowArray<'a, f64, Ix2>> {
        Ok(match self {
            Self::Whole => inputs.into(),
            Self::Coded(coding, _) if coding.features().is_empty() => {
                Array2::zeros((inputs.nrows(), 0)).into()
            }
            Self::Coded(coding, part) => {
                let coded = coding.evaluate(inputs)?;
                match **part {
                    Self::Whole => coded.into(),
                    _ => part.inputs(coded.view())?.into_owned().into(),
                }
            }
            Self::Inputs(kept) => inputs.select(Axis(1), kept).into(),
            Self::Features(basis, kept) => basis.evaluate(inputs)?.select(Axis(1), kept).into(),
        })
    }

    /// The same for one row.
    pub fn point(&self, inputs: &[f64]) -> Result<Vec<f64>> {
        Ok(self
            .inputs(aview1(inputs).insert_axis(Axis(0)))?
            .row(0)
            .to_vec())
    }

    /// Rows that were fitted, with the model's own inputs.
    pub fn rows(&self, rows: Rows) -> Rows {
        let given = inputs(&rows);
        let (Self::Inputs(_) | Self::Features(..) | Self::Coded(..), Ok(own)) =
            (self, self.inputs(given.view()))
        else {
            return rows;
        };
        let others = rows
            .roles
            .iter()
            .copied()
            .zip(rows.columns)
            .filter(|(role, _)| *role != Role::X);
        let own = own
            .columns()
            .into_iter()
            .map(|column| (Role::X, column.to_vec()));
        let (roles, columns) = others.chain(own).unzip();
        Rows {
            roles,
            columns,
            ..rows
        }
    }
}
