//! Comparisons: of two groups, and of a factor's labels by their marginal means.

use conjugate_distributions::Tail;
use serde::Serialize;

use super::effect::Band;
use super::estimate::Estimate;

#[derive(Debug, Clone, Serialize)]
pub struct Contrasts {
    #[serde(skip)]
    pub factor: String,
    pub marginal_means: Vec<MarginalMean>,
    pub comparisons: Vec<Comparison>,
    /// The number of posterior draws behind the chances of being the best, unless those are exact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranking_draws: Option<usize>,
    #[serde(skip)]
    pub best: Tail,
    #[serde(skip)]
    pub control: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct MarginalMean {
    /// It is named by its label.
    #[serde(flatten)]
    pub estimate: Estimate,
    pub probability_best: f64,
}

/// Two groups' values of one parameter, or two labels' marginal means.
#[derive(Debug, Clone, Serialize)]
pub struct Comparison {
    pub first: String,
    pub second: String,
    pub parameter: String,
    /// That the first's is the greater.
    pub probability_greater: f64,
    /// First minus second.
    pub difference: Estimate,
    /// First over second, for a positive parameter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ratio: Option<Estimate>,
    /// In a logistic regression, where the ratio is of the odds: the first probability minus the second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability_difference: Option<Band>,
}

impl Comparison {
    pub fn is_first_higher(&self) -> bool {
        self.probability_greater >= 0.5
    }

    /// The pair with the higher first, as sentences name it.
    pub fn ranked(&self) -> Ordered<'_> {
        self.ordered(!self.is_first_higher())
    }

    /// The pair as it stands, or else with the second first.
    pub fn ordered(&self, is_turned: bool) -> Ordered<'_> {
        let difference = self.difference.band();
        let ratio = self.ratio.as_ref().map(Estimate::band);
        let opposite = |band: Band| band.map(|value| -value);
        match is_turned {
            false => Ordered {
                names: [&self.first, &self.second],
                probability: self.probability_greater,
                difference,
                ratio,
                probability_difference: self.probability_difference,
            },
            true => Ordered {
                names: [&self.second, &self.first],
                probability: 1.0 - self.probability_greater,
                difference: opposite(difference),
                ratio: ratio.map(|band| band.map(f64::recip)),
                probability_difference: self.probability_difference.map(opposite),
            },
        }
    }
}

/// A [`Comparison`] in one of its two orders.
pub struct Ordered<'a> {
    pub names: [&'a str; 2],
    /// That the one named first is the greater.
    pub probability: f64,
    pub difference: Band,
    pub ratio: Option<Band>,
    pub probability_difference: Option<Band>,
}
