//! The models of a row.

use conjugate_distributions::{Interval, Link};

/// The degrees of freedom of heavy noise.
pub(crate) const DOF: f64 = 4.0;

/// How a row's response depends on its linear predictor η, the sum of its inputs times the weights.
///
/// Three of the families have one more parameter, which this crate calls the *dispersion*.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// Logistic regression: yes or no, or successes in trials, with the log odds η.
    Binomial,
    /// The same, where each row's probability comes from a Beta distribution whose mean has the
    /// log odds η. The dispersion is that distribution's `strength`, a + b.
    BetaBinomial,
    /// Poisson regression: events at the rate exp η in an exposure.
    Poisson,
    /// The same, where each row's rate comes from a Gamma distribution with the mean exp η. The
    /// dispersion is that distribution's `shape`.
    NegativeBinomial,
    /// Robust regression: η plus Student-t noise with four degrees of freedom. The dispersion is the
    /// noise's scale `sigma`, and the noise's sd is √2 times that.
    StudentT,
}

impl Family {
    /// The name of the dispersion, if the family has one.
    pub fn dispersion_name(self) -> Option<&'static str> {
        match self {
            Self::Binomial | Self::Poisson => None,
            Self::BetaBinomial => Some("strength"),
            Self::NegativeBinomial => Some("shape"),
            Self::StudentT => Some("sigma"),
        }
    }

    /// What leads from the probability or the rate to η. It is `None` where η is the mean itself.
    pub fn link(self) -> Option<Link> {
        match self {
            Self::Binomial | Self::BetaBinomial => Some(Link::Logit),
            Self::Poisson | Self::NegativeBinomial => Some(Link::Log),
            Self::StudentT => None,
        }
    }

    pub(crate) fn has_dispersion(self) -> bool {
        self.dispersion_name().is_some()
    }

    /// The probability, the rate or the mean at `predictor`. Its square is finite and not rounded to zero.
    pub(crate) fn mean(self, predictor: f64) -> f64 {
        let bounded = predictor.clamp(-300.0, 300.0);
        self.link().map_or(predictor, |link| link.invert(bounded))
    }

    pub(crate) fn range_of_mean(self) -> Interval {
        match self.link() {
            Some(Link::Logit) => Interval::UNIT,
            Some(_) => Interval::POSITIVE,
            None => Interval::REAL,
        }
    }
}
