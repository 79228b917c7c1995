//! A bounded parameter's distributions on an unbounded scale.

use std::sync::Arc;

use conjugate_distributions::{Interval, Tail, Univariate};

use super::view::Marginal;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Logit,
    Log,
}

impl Link {
    pub fn for_support(support: Interval) -> Option<Self> {
        if support == Interval::UNIT {
            Some(Self::Logit)
        } else {
            (support.lower >= 0.0).then_some(Self::Log)
        }
    }

    pub fn apply(self, marginal: &Marginal) -> Marginal {
        let linked = |inner: &Arc<dyn Univariate>| {
            Arc::new(Linked {
                link: self,
                inner: Arc::clone(inner),
            }) as Arc<dyn Univariate>
        };
        Marginal {
            name: marginal.name.clone(),
            prior: marginal.prior.as_ref().map(linked),
            posterior: linked(&marginal.posterior),
            likelihood: None,
        }
    }

    fn forward(self, value: f64) -> f64 {
        if self == Self::Logit {
            value.ln() - (-value).ln_1p()
        } else {
            value.ln()
        }
    }

    fn back(self, linked: f64) -> f64 {
        if self == Self::Logit {
            (1.0 + (-linked).exp()).recip()
        } else {
            linked.exp()
        }
    }
}

/// Only densities and quantiles carry over to the new scale, so it claims no moment or mode.
#[derive(Debug)]
struct Linked {
    link: Link,
    inner: Arc<dyn Univariate>,
}

impl Univariate for Linked {
    fn support(&self) -> Interval {
        let own = self.inner.support();
        Interval::new(self.link.forward(own.lower), self.link.forward(own.upper))
    }

    fn mean(&self) -> Option<f64> {
        None
    }

    fn variance(&self) -> Option<f64> {
        None
    }

    fn mode(&self) -> Option<f64> {
        None
    }

    fn ln_density(&self, linked: f64) -> f64 {
        let value = self.link.back(linked);
        let slope = if self.link == Link::Logit {
            value * self.link.back(-linked)
        } else {
            value
        };
        // Where the value has rounded onto an end of its range, the density has long vanished.
        Some(self.inner.ln_density(value) + slope.ln())
            .filter(|ln_density| ln_density.is_finite())
            .unwrap_or(f64::NEG_INFINITY)
    }

    fn tail(&self, tail: Tail, linked: f64) -> f64 {
        self.inner.tail(tail, self.link.back(linked))
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        self.link
            .forward(self.inner.tail_quantile_unchecked(tail, probability))
    }
}

#[cfg(test)]
mod tests {
    use conjugate_distributions::Beta;

    use super::*;

    #[test]
    fn jeffreys_prior_on_the_log_odds_is_the_root_of_the_fisher_information_there() {
        let linked = Linked {
            link: Link::Logit,
            inner: Arc::new(Beta::new(0.5, 0.5).unwrap()),
        };
        for log_odds in [-6.0, -1.0, 0.0, 2.5_f64] {
            let information = log_odds.exp() / (1.0 + log_odds.exp()).powi(2);
            assert!(
                (linked.density(log_odds) * std::f64::consts::PI / information.sqrt() - 1.0).abs()
                    < 1e-12
            );
        }
    }
}
