//! The options that only a family takes.

use conjugate_study::values::{self, Mark, Ruler};
use conjugate_study::{Options, keys};
use conjugate_world::Result;

pub struct Request {
    pub next: Option<f64>,
    pub exceeds: Option<f64>,
    pub simulate: Option<u32>,
    pub equals: Option<Mark>,
    pub steps: Vec<usize>,
    pub grid: Option<Ruler>,
    pub categories: Vec<String>,
    pub split: Option<String>,
}

impl Request {
    pub fn take(options: &mut Options) -> Result<Self> {
        Ok(Self {
            next: options.take(keys::NEXT),
            exceeds: options.take(keys::EXCEEDS),
            simulate: options.take(keys::SIMULATE),
            equals: options.take(keys::EQUALS),
            steps: options.take(keys::STEPS),
            grid: options.take(keys::GRID),
            split: options.take(keys::SPLIT),
            categories: options
                .take(keys::CATEGORIES)
                .iter()
                .flat_map(|list| values::names(list))
                .collect(),
        })
    }
}
