//! The posterior of a conjugate pair.

use std::sync::Arc;

use conjugate_distributions::{
    self as distributions, AnyPair, Belief as _, Conjugate, Dirichlet, Gamma, Interval, Life,
    Mixture, Model, NormalInverseGamma, Univariate,
};
use rand::Rng;

use super::datum::{Datum, weighted};
use super::posterior::{ClosedForm, Densities, FamilyPosterior, LnDensity};
use crate::posterior::{Answer, Distribution, NewRow, Posterior, unsupported};
use crate::results::{Belief, Component, Hyperparameter};
use crate::rows::Rows;

/// Each component of the posterior with its weight, as its hyperparameters.
fn components<C: Conjugate>(model: &Model<C>) -> Answer<Vec<(f64, Vec<f64>)>> {
    let numbers = |belief: &C::Belief| {
        belief
            .hyperparameters()
            .into_iter()
            .map(|(_, value)| value)
            .collect()
    };
    let posterior = model.posterior_mixture()?;
    Ok(posterior
        .iter()
        .map(|(weight, belief)| (weight, numbers(belief)))
        .collect())
}

/// The mixture of a `quantity` of each of the posterior's `components`.
fn derived(
    components: &[(f64, Vec<f64>)],
    quantity: &dyn Fn(&[f64]) -> Answer<Distribution>,
) -> Answer<Distribution> {
    if let [(_, only)] = components {
        return quantity(only);
    }
    let parts = components
        .iter()
        .map(|(weight, numbers)| Ok((*weight, quantity(numbers)?)));
    Ok(Box::new(Mixture::new(parts.collect::<Answer<Vec<_>>>()?)?))
}

/// Σ cᵢθᵢ under the belief of this `family` that has these hyperparameters.
fn combination(family: &str, numbers: &[f64], coefficients: &[f64]) -> Answer<Distribution> {
    match (family, numbers, coefficients) {
        (Dirichlet::FAMILY, ..) => Dirichlet::new(numbers)?.combination(coefficients),
        (NormalInverseGamma::FAMILY, &[mean, strength, shape, scale], &[of_mean, of_sigma]) => {
            NormalInverseGamma::new(mean, strength, shape, scale)?.combination(of_mean, of_sigma)
        }
        _ => Err(unsupported("this combination has no closed form")),
    }
}

fn holding<C: Conjugate<Datum: Datum> + Into<AnyPair>>(
    mut model: Model<C>,
    stats: &C::Stats,
) -> Answer<Box<dyn FamilyPosterior>> {
    model.merge(stats)?;
    Ok(Box::new(model))
}

pub fn summarize<C: Conjugate<Datum: Datum>>(pair: &C, rows: &Rows) -> Answer<C::Stats> {
    if rows.column(crate::rows::Role::Weight).is_some() {
        pair.summarize_weighted(weighted::<C::Datum>(rows))
    } else {
        pair.summarize(weighted::<C::Datum>(rows).map(|(datum, _)| datum))
    }
}

impl<C: Conjugate<Datum: Datum> + Into<AnyPair>> Posterior for Model<C> {
    fn marginal(&self, index: usize) -> Answer<Distribution> {
        Self::marginal(self, index)
    }

    fn combination(&self, coefficients: &[f64]) -> Answer<Distribution> {
        derived(&components(self)?, &|numbers| {
            combination(C::Belief::FAMILY, numbers, coefficients)
        })
    }

    fn predictives(&self, row: NewRow<'_>) -> Answer<Vec<Distribution>> {
        Self::predictives(self, row.size)
    }

    fn draws(&self, count: usize, rng: &mut dyn Rng) -> Answer<Vec<Vec<f64>>> {
        let posterior = self.posterior_mixture()?;
        Ok((0..count)
            .map(|_| posterior.sample_parameters(rng))
            .collect())
    }

    fn ln_evidence(&self) -> Answer<Option<f64>> {
        Self::ln_evidence(self)
    }
}

impl<C: Conjugate<Datum: Datum> + Into<AnyPair>> ClosedForm for Model<C> {
    fn then(&self, rows: &Rows) -> Answer<Box<dyn FamilyPosterior>> {
        holding(
            Self::new(self.pair().clone(), self.posterior_mixture()?),
            &summarize(self.pair(), rows)?,
        )
    }

    fn under_strength(&self, strength: f64) -> Answer<Box<dyn FamilyPosterior>> {
        Ok(Box::new(Self::under_strength(self, strength)?))
    }

    fn prior_strength(&self) -> Option<f64> {
        Self::prior_strength(self)
    }

    fn components(&self) -> Answer<Vec<Component>> {
        let Some(prior) = Self::prior(self).filter(|prior| prior.weights().len() > 1) else {
            return Ok(Vec::new());
        };
        let posterior = self.posterior_mixture()?;
        let components =
            prior
                .iter()
                .zip(posterior.iter())
                .map(|((prior_weight, before), (weight, after))| {
                    let [prior, posterior] =
                        [before, after].map(|one| mixture_or_only(std::slice::from_ref(one)));
                    Ok(Component {
                        weight,
                        prior_weight,
                        prior,
                        posterior,
                        ln_evidence: self.pair().ln_evidence(before, self.stats())?,
                    })
                });
        components.collect()
    }

    fn plug_ins(&self, next: f64) -> Option<Vec<Box<dyn Univariate>>> {
        self.plug_in_predictives(next).ok()?
    }

    fn natural(&self) -> Option<[(f64, f64); 2]> {
        let posterior = Self::posterior(self).ok()?;
        let pair = |belief| {
            self.pair()
                .natural(belief)
                .filter(|natural| natural.nu.len() == 1)
                .map(|natural| (natural.nu[0], natural.n0))
        };
        Some([
            pair(Self::prior(self).map(|prior| &prior.components()[0]))?,
            pair(Some(&posterior))?,
        ])
    }

    fn conflict_p_value(&self) -> Option<f64> {
        Self::conflict_p_value(self)
    }

    fn mean_of_data(&self) -> Option<Arc<dyn Univariate>> {
        let AnyPair::LogNormal(pair) = self.pair().clone().into() else {
            return None;
        };
        let mean = derived(&components(self).ok()?, &|numbers| {
            let belief = NormalInverseGamma::new(numbers[0], numbers[1], numbers[2], numbers[3])?;
            let mean = pair.ln_mean(&belief)?.onto(Interval::POSITIVE)?;
            Ok(Box::new(mean.with_moments(None, None)))
        });
        mean.ok().map(Arc::from)
    }
}

impl<C: Conjugate<Datum: Datum> + Into<AnyPair>> Densities for Model<C> {
    fn ln_prior(&self, parameters: &[f64]) -> f64 {
        self.ln_prior_density(parameters).unwrap_or(f64::NAN)
    }

    fn ln_posterior(&self) -> Answer<LnDensity<'_>> {
        let posterior = self.posterior_mixture()?;
        Ok(Box::new(move |parameters| {
            posterior.ln_joint_density(parameters).unwrap_or(f64::NAN)
        }))
    }

    fn ln_likelihood_by_rows(&self, rows: &Rows) -> Answer<LnDensity<'_>> {
        let pair = self.pair();
        let each = weighted::<C::Datum>(rows)
            .filter(|(_, weight)| *weight > 0.0)
            .map(|(datum, weight)| Ok((pair.summarize([datum])?, weight)));
        let each = each.collect::<Answer<Vec<_>>>()?;
        Ok(Box::new(move |parameters| {
            each.iter()
                .map(|(one, weight)| {
                    weight * pair.ln_likelihood(one, parameters).unwrap_or(f64::NAN)
                })
                .sum()
        }))
    }
}

impl<C: Conjugate<Datum: Datum> + Into<AnyPair>> FamilyPosterior for Model<C> {
    fn closed_form(&self) -> Option<&dyn ClosedForm> {
        Some(self)
    }

    fn densities(&self) -> Option<&dyn Densities> {
        Some(self)
    }

    fn life(&self, failed: Option<f64>) -> Option<Arc<dyn Univariate>> {
        let life = derived(&components(self).ok()?, &|numbers| {
            let &[shape, rate] = numbers else {
                return Err(unsupported("these are no lifetimes"));
            };
            let (pair, rate) = (self.pair().clone(), Gamma::new(shape, rate)?);
            Ok(Box::new(match failed {
                Some(failed) => Life::until(pair, rate, failed)?,
                None => Life::mean_of(pair, rate)?,
            }))
        });
        life.ok().map(Arc::from)
    }

    fn on(&self, rows: &Rows) -> Answer<Box<dyn FamilyPosterior>> {
        holding(self.before_data(), &summarize(self.pair(), rows)?)
    }

    fn under(&self, keys: Option<&[(String, f64)]>) -> Answer<Box<dyn FamilyPosterior>> {
        let pair = self.pair().clone();
        let model = match keys {
            Some(keys) => Self::new(pair, self.pair().prior_from_keys(keys)?),
            None => Self::with_default_prior(pair),
        };
        holding(model, self.stats())
    }

    fn prior(&self) -> Belief {
        match Self::prior(self).map(|prior| prior.components()) {
            Some(components) => mixture_or_only(components),
            None => belief::<C::Belief>(self.pair().default_prior().hyperparameters()),
        }
    }

    fn belief(&self) -> Answer<Belief> {
        Ok(mixture_or_only(self.posterior_mixture()?.components()))
    }

    fn prior_marginal(&self, index: usize) -> Option<Box<dyn Univariate>> {
        Self::prior(self)?.marginal(index).ok()
    }

    fn mle(&self) -> Option<Vec<f64>> {
        Self::mle(self)
    }

    fn ln_likelihood(&self, parameters: &[f64]) -> Option<f64> {
        Self::ln_likelihood(self, parameters).ok()
    }

    fn data_weight(&self) -> Answer<Option<f64>> {
        Self::data_weight(self).map(Some)
    }

    fn ln_bayes_factor(&self, index: usize, value: f64) -> Answer<Option<f64>> {
        self.ln_marginal_bayes_factor(index, value)
    }
}

fn mixture_or_only<B: distributions::Belief>(components: &[B]) -> Belief {
    match components {
        [only] => belief::<B>(only.hyperparameters()),
        _ => Belief {
            family: "mixture".to_owned(),
            ..Belief::default()
        },
    }
}

/// Numbered keys such as `alpha1` and `alpha2` become one list, as `--prior` takes them.
fn belief<B: distributions::Belief>(hyperparameters: Vec<(String, f64)>) -> Belief {
    let list_key = hyperparameters
        .first()
        .and_then(|(key, _)| key.strip_suffix('1'))
        .map(str::to_owned);
    let mut belief = Belief::new(B::FAMILY, hyperparameters);
    if let Some(key) = list_key {
        belief.values = vec![(key, Hyperparameter::Vector(belief.numbers()))];
    }
    belief
}
