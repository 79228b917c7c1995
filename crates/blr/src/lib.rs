#![doc = include_str!("../README.md")]

mod average;
mod basis;
pub mod blas;
mod checks;
mod coverage;
mod error;
mod evidence;
mod format;
mod frame;
mod gap;
mod joint;
mod marginal;
mod noise;
mod outputs;
mod posterior;
mod prior;
mod reduce;
mod residuals;
mod rows;
mod search;
mod summary;
mod tile;
mod triangle;
mod vector;

pub use conjugate_distributions as distributions;
pub use conjugate_distributions::{
    Interval, InverseGamma, Mixture, Normal, RootInverseGamma, StudentT, Tail, Univariate,
};
pub use {ndarray, rand};

pub use average::Average;
pub use average::calibration::{Calibration, Inversion, Limits};
pub use average::mixed::MixedMarginal;
pub use average::profile::NoiseProfile;
pub use basis::Basis;
pub use checks::{FitCheck, NoiseCheck};
pub use coverage::Coverage;
pub use error::{Column, Error, ErrorKind};
pub use evidence::comparison::{Candidate, Comparison};
pub use evidence::relevance::Relevance;
pub use evidence::selection::{Selection, Subset, Term};
pub use evidence::surface::{EvidenceSurface, Optimum, Stop};
pub use gap::Gap;
pub use joint::Joint;
pub use marginal::Marginal;
pub use outputs::normal::{NormalDraw, NormalInverseWishart};
pub use outputs::posterior::{MatrixDraw, MatrixPosterior};
pub use outputs::prior::MatrixPrior;
pub use posterior::diagnose::Diagnostic;
pub use posterior::predict::Predictions;
pub use posterior::{Draw, Posterior};
pub use prior::Prior;
pub use prior::check::PriorCheck;
pub use prior::parts::PriorKind;
pub use prior::precision::Precision;
pub use residuals::{OrderCheck, Residuals, SpreadCheck};
pub use rows::{Columns, Rows};
pub use summary::Summary;
pub use summary::series::Series;
