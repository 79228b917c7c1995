use serde::{Deserialize, Serialize};

use super::variants;
use crate::error::{Error, ErrorKind};
use crate::stats::{
    CategoryStats, MaximumStats, NormalStats, RateStats, SufficientStats, TrialStats, check_weight,
};

/// The statistics of [`AnyPair`](crate::AnyPair). They serialize as the statistics inside do.
///
/// Their kind is not stored, so reading them back needs a format with named fields, such as JSON,
/// or else [`AnyPair::deserialize_stats`](crate::AnyPair::deserialize_stats).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "these are not valid statistics of any model")]
#[non_exhaustive]
pub enum AnyStats {
    /// No data yet, of any kind.
    #[default]
    Empty,
    /// Successes and failures.
    Trial(TrialStats),
    /// Events in an exposure.
    Rate(RateStats),
    /// A mean and squared deviations.
    Normal(NormalStats),
    /// A count for each category.
    Category(CategoryStats),
    /// The largest value.
    Maximum(MaximumStats),
}

variants!(AnyStats: Trial(TrialStats), Rate(RateStats), Normal(NormalStats),
    Category(CategoryStats), Maximum(MaximumStats));

macro_rules! inside {
    ($any:expr, $stats:ident => $answer:expr, empty => $empty:expr) => {
        match $any {
            AnyStats::Empty => $empty,
            AnyStats::Trial($stats) => $answer,
            AnyStats::Rate($stats) => $answer,
            AnyStats::Normal($stats) => $answer,
            AnyStats::Category($stats) => $answer,
            AnyStats::Maximum($stats) => $answer,
        }
    };
}

impl AnyStats {
    /// Asks `question` of the statistics, which must be of the type `S`.
    pub(super) fn read<S: Kind, T>(&self, question: impl FnOnce(&S) -> T) -> Result<T, Error> {
        match self {
            Self::Empty => Ok(question(&S::default())),
            _ => S::of(self).map(question).ok_or_else(foreign),
        }
    }

    /// Changes the statistics, which must be of the type `S`.
    pub(super) fn update<S: Kind>(
        &mut self,
        change: impl FnOnce(&mut S) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if let Self::Empty = self {
            let mut stats = S::default();
            return change(&mut stats).map(|()| *self = stats.into());
        }
        change(S::of_mut(self).ok_or_else(foreign)?)
    }

    fn absorb<S: Kind>(&mut self, other: &S) -> Result<(), Error> {
        self.update(|own: &mut S| own.merge(other))
    }
}

pub(super) trait Kind: SufficientStats + super::Variant<AnyStats> {}
impl<S: SufficientStats + super::Variant<AnyStats>> Kind for S {}

#[cold]
fn foreign() -> Error {
    let message = "the statistics are those of another kind of model";
    Error::new(ErrorKind::Mismatch, message)
}

impl SufficientStats for AnyStats {
    fn weight(&self) -> f64 {
        inside!(self, stats => stats.weight(), empty => 0.0)
    }

    fn merge(&mut self, other: &Self) -> Result<(), Error> {
        inside!(other, stats => self.absorb(stats), empty => Ok(()))
    }

    fn weighted(&self, factor: f64) -> Result<Self, Error> {
        inside!(self, stats => stats.weighted(factor).map(Self::from),
            empty => check_weight(factor).map(|_| Self::Empty))
    }

    fn forget(&mut self, factor: f64) -> Result<(), Error> {
        inside!(self, stats => stats.forget(factor), empty => RateStats::default().forget(factor))
    }
}
