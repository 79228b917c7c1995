//! Every part of a spec, with its name and its notation.

use std::ffi::OsString;

use crate::notation::{Each, Names, Notation, Priors, Responses, Switch};
use crate::spec::Spec;
use crate::values::{self, Parsed, Ruler, parse};

macro_rules! fields {
    ($($field:ident $name:literal: $section:ident.$part:ident = $notation:expr;)+) => {
        /// One part of a [`Spec`].
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Field { $($field),+ }

        impl Field {
            pub const ALL: &[Self] = &[$(Self::$field),+];

            /// What every front end calls it.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$field => $name),+ }
            }
        }

        impl Spec {
            /// Gives a field the values that its flag would get, once for each time that the flag would
            /// be repeated. No values restore its default. A failure changes nothing.
            pub fn set(&mut self, field: Field, values: &[OsString]) -> Parsed<()> {
                match field { $(Field::$field => self.$section.$part = $notation.read(values)?),+ }
                Ok(())
            }

            /// The values that [`set`](Self::set) would need to give a field what it has.
            pub fn written(&self, field: Field) -> Vec<OsString> {
                match field { $(Field::$field => $notation.write(&self.$section.$part)),+ }
            }
        }
    };
}

fields! {
    Y "y": columns.y = Responses;
    X "x": columns.x = Names;
    Formula "formula": columns.formula = Each(parse::<String>);
    Trials "trials": columns.trials = Each(parse::<String>);
    Exposure "exposure": columns.exposure = Each(parse::<String>);
    Censored "censored": columns.censored = Each(parse::<String>);
    Event "event": columns.event = Each(parse::<String>);
    Sigma "sigma": columns.sigma = Each(parse::<String>);
    Precision "precision": columns.precision = Each(parse::<String>);
    Weight "weight": columns.weight = Each(parse::<String>);
    Group "group": columns.group = Each(parse::<String>);
    Time "time": columns.time = Each(parse::<String>);
    Where "where": reading.filter = Each(parse::<String>);
    Given "given": columns.given = Each(parse::<values::Row>);

    Known "known": assumptions.known = Each(parse::<values::Settings>);
    Categories "categories": assumptions.categories = Names;
    Prior "prior": assumptions.prior = Priors;
    Pool "pool": assumptions.pool = Switch;
    NoPool "no-pool": assumptions.no_pool = Switch;
    Noise "noise": assumptions.noise = Each(parse::<values::NoiseKind>);
    AsStated "as-stated": assumptions.as_stated = Switch;
    FlatIntercept "flat-intercept": assumptions.flat_intercept = Switch;
    Standardized "standardized": assumptions.standardized = Switch;

    Level "level": questions.level = Each(values::level);
    Above "above": questions.above = Each(parse::<values::Mark>);
    Below "below": questions.below = Each(parse::<values::Mark>);
    Derive "derive": questions.derive = Each(parse::<values::Derivation>);
    Compare "compare": questions.compare = Each(parse::<String>);
    Best "best": questions.best = Each(parse::<values::Best>);
    Control "control": questions.control = Each(parse::<String>);
    Equals "equals": questions.equals = Each(parse::<values::Mark>);
    Next "next": questions.next = Each(values::positive);
    Exceeds "exceeds": questions.exceeds = Each(values::finite);
    Quantile "quantile": questions.quantile = Each(values::share);
    Steps "steps": questions.steps = Each(parse::<usize>);
    PredictAt "predict-at": questions.predict_at = Each(parse::<values::InputValue>);
    Predict "predict": questions.predict = Each(values::path);
    Invert "invert": questions.invert = Each(values::finite);
    Replicates "replicates": questions.replicates = Each(values::within::<u32, 1, 1_000_000>);
    Unknowns "unknowns": questions.unknowns = Each(values::path);

    Degree "degree": terms.degree = Each(values::degrees);
    Basis "basis": terms.basis = Each(parse::<values::BasisKind>);
    Center "center": terms.center = Each(parse::<values::InputValue>);
    Scale "scale": terms.scale = Each(values::positive);
    Range "range": terms.range = Each(values::input_span);
    NoIntercept "no-intercept": terms.no_intercept = Switch;
    Select "select": terms.select = Switch;

    Encoding "encoding": reading.encoding = Each(parse::<String>);
    Sheet "sheet": reading.sheet = Each(parse::<String>);
    Delimiter "delimiter": reading.delimiter = Each(parse::<String>);
    Decimal "decimal": reading.decimal = Each(parse::<String>);
    Success "success": reading.success = Each(parse::<String>);
    Missing "missing": reading.missing = Each(parse::<String>);
    DateFormat "date-format": reading.date_format = Each(values::date_format);
    Split "split": reading.split = Each(values::separator);
    NoHeader "no-header": reading.no_header = Switch;
    FirstLine "first-line": reading.first_line = Each(values::within::<u64, 1, { u32::MAX as i64 }>);
    LastLine "last-line": reading.last_line = Each(parse::<u64>);

    Save "save": storage.save = Each(values::path);
    Resume "resume": storage.resume = Each(values::path);

    Grid "grid": teaching.grid = Each(Ruler::for_parameter);
    Truth "truth": teaching.truth = Each(parse::<values::Truth>);
    Alphas "alphas": teaching.alphas = Each(values::positive);
    AlphaGrid "alpha-grid": teaching.alpha_grid = Each(Ruler::for_hyperparameter);
    SigmaGrid "sigma-grid": teaching.sigma_grid = Each(Ruler::for_hyperparameter);
    Simulate "simulate": teaching.simulate = Each(values::within::<u32, 2, 10_000>);
    Sets "sets": teaching.sets = Each(values::path);
    Covered "covered": teaching.covered = Each(values::span);
    Gap "gap": teaching.gap = Each(values::span);
    Seed "seed": teaching.seed = Each(parse::<u64>);
}

impl Field {
    /// The prior, with the fields that say what it applies to.
    pub const OF_PRIOR: [Self; 3] = [Self::Prior, Self::FlatIntercept, Self::Standardized];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|field| field.name() == name)
    }
}

impl Spec {
    /// Whether a field has anything but its default.
    pub fn has(&self, field: Field) -> bool {
        !self.written(field).is_empty()
    }

    /// The same with these fields at their defaults.
    #[must_use]
    pub fn without(mut self, fields: &[Field]) -> Self {
        for &field in fields {
            self.set(field, &[]).expect("every field has a default");
        }
        self
    }

    /// The first field that holds what its notation would refuse, such as a level of 2, and why. Only
    /// code can make such a spec.
    pub fn first_invalid(&self) -> Option<(Field, String)> {
        let fault = |&field: &Field| {
            Some((
                field,
                Self::default().set(field, &self.written(field)).err()?,
            ))
        };
        Field::ALL.iter().find_map(fault)
    }
}
