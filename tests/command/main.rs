//! The `report` command, end to end.

#[path = "../support/mod.rs"]
mod support;

mod checks;
mod course;
mod decisions;
mod derive;
mod families;
mod formulas;
mod fragments;
mod front_door;
mod frozen;
mod groups;
mod lessons;
mod lifetimes;
mod links;
mod manual;
mod misreads;
mod noise;
mod output;
mod plots;
mod pooling;
mod reading;
mod reference;
mod refusals;
mod regression;
mod safety;
mod saved;
mod simulated;
mod starters;
mod time;
mod warnings;
