//! The crate's behaviour, checked against independent calculations.

mod accuracy;
mod answers;
mod averages;
mod bad_input;
mod bases;
mod calibrated;
mod calibration;
mod course;
mod dense;
mod features;
mod frozen;
mod gaps;
mod grids;
mod hard_cases;
mod high_precision;
mod models;
mod nist;
mod oracle;
mod outputs;
mod plain_qr;
mod prior_checks;
mod prior_parts;
mod priors;
mod selection;
mod streams;
mod support;
