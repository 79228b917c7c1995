//! The `report` command, end to end.

#[path = "../support/mod.rs"]
mod support;

mod checks;
mod contrasts;
mod course;
mod decisions;
mod derive;
mod exercises;
mod extra_noise;
mod families;
mod figure;
mod filters;
mod formulas;
mod fragments;
mod front_door;
mod frozen;
mod generalized;
mod groups;
mod hypotheses;
mod lessons;
mod lifetimes;
mod links;
mod manual;
mod misreads;
mod mixed;
mod noise;
mod output;
mod plots;
mod pooling;
mod priors;
mod random;
mod reading;
mod reference;
mod refusals;
mod regression;
mod repaired_coverage;
mod repairs;
mod safety;
mod saved;
mod shares;
mod simulated;
mod starters;
mod time;
mod warnings;
