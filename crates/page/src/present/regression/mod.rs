//! The sentences, figures and tables of a regression.

pub mod alpha;
pub mod answer;
pub mod calibration;
pub mod contrasts;
pub mod coverage;
pub mod degree;
pub mod effects;
pub mod evidence;
pub mod fit;
pub mod formulas;
pub mod linked;
pub mod naming;
pub mod noise;
pub mod panels;
pub mod residuals;
pub mod selection;
pub mod sequential;
pub mod surface;
pub mod tables;
