//! What `--prior`, `--known` and `--sigma` say about a regression.

use conjugate_blr::{MixedPrior, Prior, RandomTerm};
use conjugate_distributions::Hyperprior;
use conjugate_spec::Field;
use conjugate_spec::values::Settings;
use conjugate_world::Result;

use crate::plan::Plan;
use crate::results::{Belief, Layout};
use crate::rows::Role;
use crate::setup::Setup;

pub const FORMS: [&str; 8] = [
    "reference",
    "alpha=",
    "alpha=,shape=,scale=",
    "empirical",
    "empirical,alpha=",
    "g=",
    "hierarchical",
    "spread=",
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Weights {
    Flat,
    Normal {
        alpha: f64,
    },
    NormalInverseGamma {
        alpha: f64,
        shape: f64,
        scale: f64,
    },
    Empirical {
        alpha: Option<f64>,
    },
    Zellner {
        g: f64,
    },
    Hierarchical,
    /// Given as `NAME ~ DISTRIBUTION`, which means nothing until the weights have their names.
    Independent,
}

#[derive(Debug, Clone)]
pub struct Assumptions {
    pub weights: Weights,
    /// The known σ. It is 1 where each row has its own, since those multiply it.
    pub sigma: Option<f64>,
    pub has_row_sigmas: bool,
    /// The scale of a half-normal prior on each sd between groups: over σ, unless that is known.
    pub spread: Option<f64>,
    pub layout: Layout,
    /// Under a link, the default prior is Jeffreys' and not flat.
    has_link: bool,
}

impl Assumptions {
    pub fn new(plan: &Plan<'_>, setup: &Setup) -> Result<Self> {
        let layout = Layout {
            flat_intercept: plan.spec.assumptions.flat_intercept,
            standardized: plan.spec.assumptions.standardized,
        };

        let (known, has_row_sigmas) = (setup.known.get("sigma").copied(), setup.has(Role::Sigma));
        let sigma = known.or(has_row_sigmas.then_some(1.0));
        sigma
            .map(|sigma| Prior::reference().with_sigma(sigma))
            .transpose()
            .map_err(|error| plan.blame(Field::Known, error))?;
        let stated = match plan.prior() {
            [] if !plan.statements().is_empty() => Ok((Weights::Independent, None)),
            [] => Ok((Weights::Flat, None)),
            [settings] => weights_and_spread(settings.clone()),
            _ => Err("a regression takes one prior, not a mixture".to_owned()),
        };
        let (weights, spread) = stated.map_err(|cause| plan.blame(Field::Prior, cause))?;
        if !matches!(weights, Weights::Hierarchical | Weights::Independent) {
            prior(weights, sigma).map_err(|cause| plan.blame(Field::Prior, cause))?;
        }
        Ok(Self {
            weights,
            sigma,
            has_row_sigmas,
            spread,
            layout,
            has_link: plan.spec.has_link(),
        })
    }

    /// The prior, if it is conjugate.
    pub fn prior(&self) -> Result<Prior> {
        self.laid_out((self.weights, self.sigma))
    }

    /// The prior of a mixed model with these random `terms`.
    pub fn mixed(&self, terms: &[RandomTerm]) -> Result<MixedPrior> {
        let mut prior = MixedPrior::default().with_fixed(self.prior()?)?;
        if let Some(scale) = self.spread {
            let spread = Hyperprior::half_normal(scale / self.sigma.unwrap_or(1.0))?;
            for (index, term) in terms.iter().enumerate() {
                for column in 0..term.columns() {
                    prior = prior.with_spread(index, column, spread.clone())?;
                }
            }
        }
        Ok(prior)
    }

    /// Another prior on the same weights, in the same units.
    pub fn laid_out(&self, (weights, sigma): (Weights, Option<f64>)) -> Result<Prior> {
        let mut prior = prior(weights, sigma).map_err(conjugate_world::Error::data)?;
        if self.layout.flat_intercept {
            prior = prior.with_flat_intercept()?;
        }
        if self.layout.standardized {
            prior = prior.standardized()?;
        }
        Ok(prior)
    }

    pub fn belief(&self) -> Belief {
        let (family, name, mut numbers) = match self.weights {
            Weights::Flat if self.has_link => ("jeffreys", Some("jeffreys"), vec![]),
            Weights::Flat => ("flat", Some("reference"), vec![]),
            Weights::Normal { alpha } => ("normal", None, vec![("alpha", alpha)]),
            Weights::NormalInverseGamma {
                alpha,
                shape,
                scale,
            } => (
                "normal-inverse-gamma",
                None,
                vec![("alpha", alpha), ("shape", shape), ("scale", scale)],
            ),
            Weights::Empirical { alpha } => (
                "normal",
                Some("empirical"),
                Vec::from_iter(alpha.map(|alpha| ("alpha", alpha))),
            ),
            Weights::Zellner { g } => ("zellner", None, vec![("g", g)]),
            Weights::Hierarchical => ("hierarchical", Some("hierarchical"), vec![]),
            Weights::Independent => ("independent", None, vec![]),
        };
        numbers.extend(self.spread.map(|scale| ("spread", scale)));
        Belief {
            name: name.map(str::to_owned),
            ..Belief::new(family, numbers)
        }
    }
}

fn weights_and_spread(
    mut settings: Settings,
) -> std::result::Result<(Weights, Option<f64>), String> {
    let spread = settings.take("spread")?;
    let checked = spread.map(Hyperprior::half_normal).transpose();
    checked.map_err(|error| format!("spread: {error}"))?;
    match settings.name.is_none() && settings.values.is_empty() {
        true => Ok((Weights::Flat, spread)),
        false => Ok((weights(&settings)?, spread)),
    }
}

fn weights(settings: &Settings) -> std::result::Result<Weights, String> {
    let number = |key| settings.number(key);
    Ok(match settings.name.as_deref() {
        Some("reference") if settings.has_just(&[]) => Weights::Flat,
        Some("hierarchical") if settings.has_just(&[]) => Weights::Hierarchical,
        Some("empirical") if settings.has_just(&[]) => Weights::Empirical { alpha: None },
        Some("empirical") if settings.has_just(&["alpha"]) => Weights::Empirical {
            alpha: Some(number("alpha")?),
        },
        None if settings.has_just(&["alpha"]) => Weights::Normal {
            alpha: number("alpha")?,
        },
        None if settings.has_just(&["alpha", "shape", "scale"]) => Weights::NormalInverseGamma {
            alpha: number("alpha")?,
            shape: number("shape")?,
            scale: number("scale")?,
        },
        None if settings.has_just(&["g"]) => Weights::Zellner { g: number("g")? },
        _ => {
            return Err(format!(
                "cannot use `{settings}`; a regression takes {}",
                FORMS.join(" or ")
            ));
        }
    })
}

pub fn prior(weights: Weights, sigma: Option<f64>) -> std::result::Result<Prior, String> {
    let with_sigma =
        |prior: Prior| sigma.map_or(Ok(prior.clone()), |sigma| prior.with_sigma(sigma));
    let prior = match (weights, sigma) {
        (Weights::Flat, _) => with_sigma(Prior::reference()),
        (Weights::Normal { alpha }, Some(sigma)) => Prior::normal(alpha, sigma),
        (Weights::Normal { .. }, None) => {
            return Err(
                "alpha= needs a known sigma; give one, or add shape= and scale= for a prior on it"
                    .to_owned(),
            );
        }
        (
            Weights::NormalInverseGamma {
                alpha,
                shape,
                scale,
            },
            None,
        ) => Prior::normal_inverse_gamma(alpha, shape, scale),
        (Weights::NormalInverseGamma { .. }, Some(_)) => {
            return Err("shape= and scale= are a prior on sigma, which is known here".to_owned());
        }
        (Weights::Empirical { alpha }, _) => alpha
            .map_or(Ok(Prior::empirical()), |alpha| {
                Prior::empirical().with_alpha(alpha)
            })
            .and_then(with_sigma),
        (Weights::Zellner { g }, _) => Prior::g(g).and_then(with_sigma),
        (Weights::Hierarchical | Weights::Independent, _) => {
            return Err("this prior is not conjugate".to_owned());
        }
    };
    prior.map_err(|error| error.to_string())
}
