//! A model of any family behind one interface, so that the rest of the analysis is written once.

use std::sync::Arc;

use conjugate_distributions::{
    self as distributions, AnyPair, Belief as _, Conjugate, Gamma, Interval, Life, Model,
    NormalInverseGamma, Univariate,
};
use conjugate_grid::Axis;

use super::datum::{Datum, weighted};
use crate::results::{Belief, Component, Hyperparameter};
use crate::rows::Rows;

type Result<T> = std::result::Result<T, distributions::Error>;
pub type LnDensity<'a> = Box<dyn Fn(&[f64]) -> f64 + 'a>;

/// The share of Weibull lifetimes that are shorter than their scale, whatever their shape.
pub const FAILED_BY_SCALE: f64 = 1.0 - 1.0 / std::f64::consts::E;

/// The defaults are for models that are not conjugate, and so lack most closed forms.
pub trait AnyModel: Send + Sync {
    fn prior(&self) -> Belief;
    fn marginal(&self, index: usize) -> Result<Box<dyn Univariate>>;
    fn predictives(&self, next: f64) -> Result<Vec<Box<dyn Univariate>>>;
    fn data_weight(&self) -> Result<f64>;

    /// The same prior on these rows alone.
    fn on(&self, _rows: &Rows) -> Result<Box<dyn AnyModel>> {
        Err(not_conjugate())
    }

    /// These rows, with the present posterior as the prior.
    fn then(&self, _rows: &Rows) -> Result<Box<dyn AnyModel>> {
        Err(not_conjugate())
    }

    /// The same data under the prior that `keys` state, or under the default one.
    fn under(&self, _keys: Option<&[(String, f64)]>) -> Result<Box<dyn AnyModel>> {
        Err(not_conjugate())
    }

    fn under_strength(&self, _strength: f64) -> Result<Box<dyn AnyModel>> {
        Err(not_conjugate())
    }

    fn prior_strength(&self) -> Option<f64> {
        None
    }

    fn posterior(&self) -> Result<Belief> {
        Ok(Belief {
            family: "mixed".to_owned(),
            ..Belief::default()
        })
    }

    /// Empty unless the prior is a mixture.
    fn components(&self) -> Result<Vec<Component>> {
        Ok(Vec::new())
    }

    /// `None` under an improper prior.
    fn prior_marginal(&self, _index: usize) -> Option<Box<dyn Univariate>> {
        None
    }

    fn plug_ins(&self, _next: f64) -> Option<Vec<Box<dyn Univariate>>> {
        None
    }

    fn mle(&self) -> Option<Vec<f64>> {
        None
    }

    fn ln_evidence(&self) -> Result<Option<f64>> {
        Ok(None)
    }

    /// (ν, n₀) before and after the data.
    fn natural(&self) -> Option<[(f64, f64); 2]> {
        None
    }

    fn ln_bayes_factor(&self, _index: usize, _value: f64) -> Result<Option<f64>> {
        Err(not_conjugate())
    }

    fn conflict_p_value(&self) -> Option<f64> {
        None
    }

    /// For lifetimes: the time by which a share has `failed`, or else the mean life.
    fn life(&self, failed: Option<f64>) -> Option<Arc<dyn Univariate>>;

    /// For log-normal data.
    fn mean_of_data(&self) -> Option<Arc<dyn Univariate>> {
        None
    }

    /// Whether the data bound the rate from above, and leave the rest to the prior.
    fn is_one_sided(&self) -> bool {
        false
    }

    /// The axes of a grid whose points are not the parameters, though its first is the first of
    /// them. The densities below then take such a point.
    fn grid_axes(&self) -> Option<Vec<Axis>> {
        None
    }

    fn ln_prior(&self, _parameters: &[f64]) -> f64 {
        f64::NAN
    }

    fn ln_likelihood(&self, _parameters: &[f64]) -> f64 {
        f64::NAN
    }

    fn ln_posterior(&self) -> Result<LnDensity<'_>> {
        Err(not_conjugate())
    }

    /// The sum of each row's own log density, which passes through no pooled statistic.
    fn ln_likelihood_by_rows(&self, _rows: &Rows) -> Result<LnDensity<'_>> {
        Err(not_conjugate())
    }
}

pub fn not_conjugate() -> distributions::Error {
    distributions::Error::new(
        distributions::ErrorKind::Unsupported,
        "this needs a conjugate model",
    )
}

/// A `quantity` of each of the posterior's components, which it knows by their hyperparameters.
fn derived<C: Conjugate, D: Univariate + 'static>(
    model: &Model<C>,
    quantity: impl Fn(&[f64]) -> Option<D>,
) -> Option<Arc<dyn Univariate>> {
    let posterior = model.posterior_mixture().ok()?;
    let of = |belief: &C::Belief| {
        quantity(&Vec::from_iter(
            belief.hyperparameters().into_iter().map(|(_, value)| value),
        ))
    };
    if let [only] = posterior.components() {
        return Some(Arc::new(of(only)?));
    }
    let parts = posterior
        .iter()
        .map(|(weight, belief)| Some((weight, of(belief)?)));
    Some(Arc::new(
        distributions::Mixture::new(parts.collect::<Option<Vec<_>>>()?).ok()?,
    ))
}

fn holding<C: Conjugate<Datum: Datum> + Into<AnyPair>>(
    mut model: Model<C>,
    stats: &C::Stats,
) -> Result<Box<dyn AnyModel>> {
    model.merge(stats)?;
    Ok(Box::new(model))
}

pub fn summarize<C: Conjugate<Datum: Datum>>(pair: &C, rows: &Rows) -> Result<C::Stats> {
    if rows.column(crate::rows::Role::Weight).is_some() {
        pair.summarize_weighted(weighted::<C::Datum>(rows))
    } else {
        pair.summarize(weighted::<C::Datum>(rows).map(|(datum, _)| datum))
    }
}

impl<C: Conjugate<Datum: Datum> + Into<AnyPair>> AnyModel for Model<C> {
    fn on(&self, rows: &Rows) -> Result<Box<dyn AnyModel>> {
        holding(self.before_data(), &summarize(self.pair(), rows)?)
    }

    fn then(&self, rows: &Rows) -> Result<Box<dyn AnyModel>> {
        holding(
            Self::new(self.pair().clone(), self.posterior_mixture()?),
            &summarize(self.pair(), rows)?,
        )
    }

    fn under(&self, keys: Option<&[(String, f64)]>) -> Result<Box<dyn AnyModel>> {
        let pair = self.pair().clone();
        let model = match keys {
            Some(keys) => Self::new(pair, self.pair().prior_from_keys(keys)?),
            None => Self::with_default_prior(pair),
        };
        holding(model, self.stats())
    }

    fn under_strength(&self, strength: f64) -> Result<Box<dyn AnyModel>> {
        Ok(Box::new(Self::under_strength(self, strength)?))
    }

    fn prior_strength(&self) -> Option<f64> {
        Self::prior_strength(self)
    }

    fn prior(&self) -> Belief {
        match Self::prior(self).map(|prior| prior.components()) {
            Some(components) => mixture_or_only(components),
            None => belief::<C::Belief>(self.pair().default_prior().hyperparameters()),
        }
    }

    fn posterior(&self) -> Result<Belief> {
        Ok(mixture_or_only(self.posterior_mixture()?.components()))
    }

    fn components(&self) -> Result<Vec<Component>> {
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

    fn prior_marginal(&self, index: usize) -> Option<Box<dyn Univariate>> {
        Self::prior(self)?.marginal(index).ok()
    }

    fn marginal(&self, index: usize) -> Result<Box<dyn Univariate>> {
        Self::marginal(self, index)
    }

    fn predictives(&self, next: f64) -> Result<Vec<Box<dyn Univariate>>> {
        Self::predictives(self, next)
    }

    fn plug_ins(&self, next: f64) -> Option<Vec<Box<dyn Univariate>>> {
        self.plug_in_predictives(next).ok()?
    }

    fn mle(&self) -> Option<Vec<f64>> {
        Self::mle(self)
    }

    fn ln_evidence(&self) -> Result<Option<f64>> {
        Self::ln_evidence(self)
    }

    fn data_weight(&self) -> Result<f64> {
        Self::data_weight(self)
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

    fn ln_bayes_factor(&self, index: usize, value: f64) -> Result<Option<f64>> {
        self.ln_marginal_bayes_factor(index, value)
    }

    fn conflict_p_value(&self) -> Option<f64> {
        Self::conflict_p_value(self)
    }

    fn life(&self, failed: Option<f64>) -> Option<Arc<dyn Univariate>> {
        derived(self, |numbers| {
            let (pair, rate) = (
                self.pair().clone(),
                Gamma::new(*numbers.first()?, *numbers.get(1)?).ok()?,
            );
            match failed {
                Some(failed) => Life::until(pair, rate, failed).ok(),
                None => Life::mean_of(pair, rate).ok(),
            }
        })
    }

    fn mean_of_data(&self) -> Option<Arc<dyn Univariate>> {
        derived(self, |numbers| {
            let (AnyPair::LogNormal(pair), &[mean, strength, shape, scale]) =
                (self.pair().clone().into(), numbers)
            else {
                return None;
            };
            let ln_mean = pair
                .ln_mean(&NormalInverseGamma::new(mean, strength, shape, scale).ok()?)
                .ok()?;
            Some(
                ln_mean
                    .onto(Interval::POSITIVE)
                    .ok()?
                    .with_moments(None, None),
            )
        })
    }

    fn ln_prior(&self, parameters: &[f64]) -> f64 {
        self.ln_prior_density(parameters).unwrap_or(f64::NAN)
    }

    fn ln_likelihood(&self, parameters: &[f64]) -> f64 {
        Self::ln_likelihood(self, parameters).unwrap_or(f64::NAN)
    }

    fn ln_posterior(&self) -> Result<LnDensity<'_>> {
        let posterior = self.posterior_mixture()?;
        Ok(Box::new(move |parameters| {
            posterior.ln_joint_density(parameters).unwrap_or(f64::NAN)
        }))
    }

    fn ln_likelihood_by_rows(&self, rows: &Rows) -> Result<LnDensity<'_>> {
        let pair = self.pair();
        let each = weighted::<C::Datum>(rows)
            .filter(|(_, weight)| *weight > 0.0)
            .map(|(datum, weight)| Ok((pair.summarize([datum])?, weight)));
        let each = each.collect::<Result<Vec<_>>>()?;
        Ok(Box::new(move |parameters| {
            each.iter()
                .map(|(one, weight)| {
                    weight * pair.ln_likelihood(one, parameters).unwrap_or(f64::NAN)
                })
                .sum()
        }))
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
