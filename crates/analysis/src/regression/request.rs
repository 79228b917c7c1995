//! The options that only a regression takes.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use conjugate_study::values::{self, InputValue, Mark, NoiseKind, Ruler, Truth};
use conjugate_study::{BasisKind, Options, keys};
use conjugate_world::Result;

use crate::plan::Plan;
use crate::results::Layout;
use crate::setup::Setup;

/// The options that need the regression to have exactly one input.
pub const OF_SINGLE_INPUT: [&str; 6] = [
    "predict-at",
    "invert",
    "unknowns",
    "truth",
    "simulate",
    "sets",
];

#[derive(Default)]
pub struct Request {
    pub formula: Option<String>,
    pub equals: Option<Mark>,
    pub degree: Option<RangeInclusive<usize>>,
    pub basis: Option<BasisKind>,
    pub center: Option<InputValue>,
    pub scale: Option<f64>,
    pub range: Vec<[InputValue; 2]>,
    pub no_intercept: bool,
    pub predict_at: Vec<InputValue>,
    pub predict: Option<PathBuf>,
    pub invert: Vec<f64>,
    pub replicates: Option<u32>,
    pub unknowns: Option<PathBuf>,
    pub layout: Layout,
    pub select: bool,
    pub noise: Option<NoiseKind>,
    pub next: Option<f64>,
    pub truth: Option<Truth>,
    pub alphas: Vec<f64>,
    pub alpha_grid: Option<Ruler>,
    pub sigma_grid: Option<Ruler>,
    pub simulate: Option<u32>,
    pub sets: Option<PathBuf>,
    pub covered: Vec<(f64, f64)>,
    pub gap: Vec<(f64, f64)>,
}

impl Request {
    /// The option that the points to predict at came from.
    pub fn predict_key(&self) -> &'static str {
        if self.predict.is_some() {
            "predict"
        } else {
            "predict-at"
        }
    }

    /// The spans of `--range`, once it is known whether they are dates.
    pub fn ranges(&self, plan: &Plan<'_>, setup: &Setup) -> Result<Vec<(f64, f64)>> {
        let range = |[low, high]: &[InputValue; 2]| {
            values::range(
                setup.input_value(plan, low)?,
                setup.input_value(plan, high)?,
            )
        };
        let ranges = self.range.iter().map(range).collect::<values::Parsed<_>>();
        ranges.map_err(|cause| plan.blame("range", cause))
    }

    pub fn take(options: &mut Options) -> Result<Self> {
        Ok(Self {
            formula: options.take(keys::FORMULA),
            equals: options.take(keys::EQUALS),
            degree: options.take(keys::DEGREE),
            basis: options.take(keys::BASIS),
            center: options.take(keys::CENTER),
            scale: options.take(keys::SCALE),
            range: options.take(keys::RANGE),
            no_intercept: options.take(keys::NO_INTERCEPT),
            predict_at: options.take(keys::PREDICT_AT),
            predict: options.take(keys::PREDICT),
            invert: options.take(keys::INVERT),
            replicates: options.take(keys::REPLICATES),
            unknowns: options.take(keys::UNKNOWNS),
            layout: Layout {
                flat_intercept: options.take(keys::FLAT_INTERCEPT),
                standardized: options.take(keys::STANDARDIZED),
            },
            select: options.take(keys::SELECT),
            noise: options.take(keys::NOISE),
            next: options.take(keys::NEXT),
            truth: options.take(keys::TRUTH),
            alphas: options.take(keys::ALPHAS),
            alpha_grid: options.take(keys::ALPHA_GRID),
            sigma_grid: options.take(keys::SIGMA_GRID),
            simulate: options.take(keys::SIMULATE),
            sets: options.take(keys::SETS),
            covered: options.take(keys::COVERED),
            gap: options.take(keys::GAP),
        })
    }
}
