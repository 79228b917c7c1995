use serde::{Deserialize, Serialize};

use crate::belief::{NormalInverseGamma, named};
use crate::check::{self, observed};
use crate::conjugate::{Conjugate, share_of};
use crate::diagnostics::conflict;
use crate::error::Error;
use crate::into_datum::IntoDatum;
use crate::numeric::special::{ln_growth, ln_rising, times};
use crate::predictive::{Predictives, how_many, one};
use crate::prior::{DefaultPrior, REFERENCE, Recipe, check_posterior, ln_power_law};
use crate::stats::{NormalStats, SufficientStats};

/// Normal data whose mean and noise σ are both unknown: the pair named `normal`.
///
/// The [`NormalInverseGamma`] belief gains n in strength and n/2 in shape. Its mean moves to the
/// weighted average, and its scale gains half the squared deviations, the prior's mean included.
/// The total of the next data is Student's t. Under the default prior 1/σ², the interval for the
/// mean is the classical t interval.
///
/// # Example
/// ```
/// use conjugate_distributions::{Model, NormalMeanVariance};
///
/// let mut masses = Model::with_default_prior(NormalMeanVariance);
/// masses.observe_all([9.0, 10.0, 11.0])?;
/// assert_eq!(format!("{:.3}", masses.marginal(0)?.interval(0.95)?.upper), "12.484");
/// assert_eq!(masses.ln_evidence()?, None);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NormalMeanVariance;

/// p(μ, σ²) ∝ 1/σ², as a mean, strength, shape and scale.
const REFERENCE_PRIOR: [f64; 4] = [0.0, 0.0, -0.5, 0.0];

fn unpack(belief: Option<&NormalInverseGamma>) -> [f64; 4] {
    belief.map_or(REFERENCE_PRIOR, |belief| {
        let noise = belief.noise_variance();
        [
            belief.mean(),
            belief.strength(),
            noise.shape(),
            noise.scale(),
        ]
    })
}

/// What the data add to the scale of a prior with this `mean` and `strength`.
fn added_scale(stats: &NormalStats, mean: f64, strength: f64) -> f64 {
    let pull = strength * share_of(stats.weight(), strength);
    0.5 * (stats.squares() + times(pull, stats.mean_minus(mean).powi(2)))
}

impl Conjugate for NormalMeanVariance {
    type Datum = f64;
    type Stats = NormalStats;
    type Belief = NormalInverseGamma;

    fn name(&self) -> &'static str {
        "normal"
    }

    fn parameter_names(&self) -> Vec<String> {
        vec!["mean".into(), "sigma".into()]
    }

    fn add(&self, stats: &mut NormalStats, &x: &f64, weight: f64) -> Result<(), Error> {
        stats.merge(&NormalStats::single(observed("a value", x).finite()?, 1.0)?.weighted(weight)?)
    }

    fn summarize(
        &self,
        data: impl IntoIterator<Item: IntoDatum<f64>>,
    ) -> Result<NormalStats, Error> {
        NormalStats::from_pairs(
            data.into_iter()
                .map(|x| Ok((observed("a value", x.into_datum()).finite()?, 1.0))),
        )
    }

    fn ln_likelihood(&self, stats: &NormalStats, parameters: &[f64]) -> Result<f64, Error> {
        let [mean, sigma] = check::point(parameters)?;
        if sigma <= 0.0 || sigma.is_infinite() {
            return Ok(f64::NEG_INFINITY);
        }
        Ok(stats.ln_constant
            - stats.weight() * sigma.ln()
            - 0.5 * stats.squares_about(mean) / sigma / sigma)
    }

    fn mle(&self, stats: &NormalStats) -> Option<Vec<f64>> {
        let sigma = (stats.squares() / stats.weight()).sqrt();
        stats
            .mean()
            .filter(|_| sigma > 0.0)
            .map(|mean| vec![mean, sigma])
    }

    fn default_prior(&self) -> DefaultPrior<NormalInverseGamma> {
        DefaultPrior::improper(
            REFERENCE,
            named(NormalInverseGamma::KEYS, REFERENCE_PRIOR),
            |parameters| check::point(parameters).map(|[_, sigma]| ln_power_law(-1.0, sigma)),
        )
    }

    fn prior_recipes(&self) -> Vec<Recipe<NormalInverseGamma>> {
        vec![
            Recipe::new(NormalInverseGamma::KEYS, |v| {
                NormalInverseGamma::new(v[0], v[1], v[2], v[3])
            }),
            Recipe::new(["mean", "sigma", "strength"], |v| {
                NormalInverseGamma::from_mean_sigma_strength(v[0], v[1], v[2])
            }),
        ]
    }

    fn posterior(
        &self,
        prior: Option<&NormalInverseGamma>,
        stats: &NormalStats,
    ) -> Result<NormalInverseGamma, Error> {
        let ([mean, strength, shape, scale], n) = (unpack(prior), stats.weight());
        let (shape, scale) = (shape + 0.5 * n, scale + added_scale(stats, mean, strength));
        check_posterior(
            &[strength + n, shape, scale],
            "two observations that differ",
        )?;
        NormalInverseGamma::new(
            stats.shrunk_toward(mean, strength),
            strength + n,
            shape,
            scale,
        )
    }

    fn ln_evidence(&self, prior: &NormalInverseGamma, stats: &NormalStats) -> Result<f64, Error> {
        let ([mean, strength, shape, scale], n) = (unpack(Some(prior)), stats.weight());
        let new_scale = self.posterior(Some(prior), stats)?.noise_variance().scale();
        let misfit = shape * ln_growth(scale, added_scale(stats, mean, strength));
        let noise = ln_rising(shape, 0.5 * n) - 0.5 * n * new_scale.ln() - misfit;
        Ok(stats.ln_constant + noise - 0.5 * ln_growth(strength, n))
    }

    fn predictives(&self, belief: &NormalInverseGamma, next: f64) -> Result<Predictives, Error> {
        let spread = how_many(next)? * (1.0 + next / belief.strength());
        one(belief
            .noise_variance()
            .student(next * belief.mean(), spread)?)
    }

    fn data_weight(&self, prior: Option<&NormalInverseGamma>, stats: &NormalStats) -> f64 {
        share_of(stats.weight(), unpack(prior)[1])
    }

    fn conflict_p_value(&self, prior: &NormalInverseGamma, stats: &NormalStats) -> Option<f64> {
        let (noise, n) = (prior.noise_variance(), stats.weight());
        let gap = noise
            .student(0.0, n.recip() + prior.strength().recip())
            .ok()?;
        let spread = conflict::of_waiting(
            noise.precision(),
            (0.5 * (n - 1.0)).max(0.0),
            0.5 * stats.squares(),
        );
        conflict::of_any([
            Some(conflict::two_sided(&gap, stats.mean_minus(prior.mean()))),
            spread,
        ])
    }
}
