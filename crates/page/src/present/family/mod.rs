//! The sentences, figures and tables of a conjugate family.

pub mod answer;
pub mod data;
pub mod estimates;
pub mod formulas;
pub mod peers;
pub mod posterior;
pub mod predictive;
pub mod sequential;
pub mod simplex;
pub mod strength;
pub mod tables;
pub mod transformed;
