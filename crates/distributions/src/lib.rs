#![doc = include_str!("../README.md")]

mod any;
mod belief;
mod check;
mod compare;
mod conjugate;
mod continuous;
mod data;
mod derived;
mod diagnostics;
mod error;
mod families;
mod hypotheses;
mod integrated;
mod into_datum;
mod life;
mod link;
mod mixed;
mod mixture;
mod model;
mod numeric;
mod points;
mod predictive;
mod prior;
mod quantile_spline;
mod stats;
mod tabulated;
mod template;
mod univariate;
mod unknown_shape;

pub use any::{AnyBelief, AnyPair, AnyStats, Observation, ObservationKind};
pub use belief::{Belief, Dirichlet, Elicit, LogPartition, NaturalBelief, NormalInverseGamma};
pub use compare::{
    Difference, Interpolated, Ratio, Standing, ln_jzs_bayes_factor, probability_greater, standings,
};
pub use conjugate::{Conjugate, Natural};
pub use continuous::{Beta, Gamma, InverseGamma, Normal, Pareto, RootInverseGamma, StudentT};
pub use data::{Count, Lifetime, Measurement, Trials};
pub use derived::{Affine, Antilog, Draws, Monotone, Truncated};
pub use diagnostics::dispersion::Dispersion;
pub use diagnostics::{Departure, Outlier, ShapeCheck, kaplan_meier};
pub use error::{Error, ErrorKind};
pub use families::*;
pub use hypotheses::{Atoms, BayesTable};
pub use integrated::{Cell, Integrated};
pub use into_datum::IntoDatum;
pub use life::Life;
pub use link::{Link, Linked};
pub use mixed::{Hyperprior, Mixed};
pub use mixture::Mixture;
pub use model::Model;
pub use points::{PointSearch, WeightedPoints};
pub use prior::{DefaultPrior, Recipe};
pub use quantile_spline::QuantileSpline;
pub use rand;
pub use stats::{
    CategoryStats, MaximumStats, NaturalStats, NormalStats, RateStats, SufficientStats, TrialStats,
};
pub use tabulated::Tabulated;
pub use tabulated::axis::Opening;
pub use template::{
    BeliefOf, BinomialForm, ExponentialFamily, GammaForm, MultinomialForm, NegativeBinomialForm,
    NormalForm, PoissonForm, Quadrature, StatisticOf, StatsOf, VarianceForm,
};
pub use univariate::scan;
pub use univariate::{Interval, Tail, Univariate};
pub use unknown_shape::UnknownShape;
