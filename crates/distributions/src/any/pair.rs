use serde::{Deserialize, Deserializer};

use super::observation::Typed;
use super::{AnyBelief, AnyStats, Observation, ObservationKind, Variant};
use crate::belief::Belief;
use crate::check::parameter;
use crate::conjugate::{Conjugate, Natural};
use crate::diagnostics::dispersion::Dispersion;
use crate::error::{Error, ErrorKind};
use crate::families::*;
use crate::into_datum::IntoDatum;
use crate::prior::{DefaultPrior, Recipe};
use crate::univariate::Univariate;

/// Declares the enum, how to make each pair from its name and constant, and `inside!`.
macro_rules! catalogue {
    ($($name:literal $(($key:literal))?: $pair:ident = $make:expr;)+) => {
        /// Any pair of the catalogue, chosen at run time. Each typed pair converts into it.
        ///
        /// It is [`Conjugate`] itself, so a [`Model`](crate::Model) of it answers as the typed
        /// one does, to the bit. A datum, a belief or statistics of the wrong kind are an error.
        ///
        /// # Example
        /// ```
        /// use conjugate_distributions::{AnyPair, Conjugate, Model};
        ///
        /// let pair = AnyPair::named("gamma-weibull", &[("shape", 2.0)])?;
        /// let prior = pair.prior_from_keys(&[("shape", 1.0), ("rate", 3.0)])?;
        /// let mut model = Model::new(pair, prior);
        /// model.observe_all([1.0, 2.0])?;
        /// assert_eq!(model.parameter("rate")?.mean(), Some(0.375));
        /// # Ok::<(), conjugate_distributions::Error>(())
        /// ```
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum AnyPair {
            $(#[doc = concat!("`", $name, "`", $(", with the constant `", $key, "`",)? ".")]
            $pair($pair),)+
        }

        $(impl From<$pair> for AnyPair {
            fn from(pair: $pair) -> Self {
                Self::$pair(pair)
            }
        })+

        const CATALOGUE: &[Entry] = &[$(Entry {
            name: $name,
            constants: &[$($key)?],
            make: |constant| {
                let make: fn(Constant) -> Result<$pair, Error> = $make;
                make(constant).map(AnyPair::$pair)
            },
        }),+];

        macro_rules! inside {
            ($any:expr, $typed:ident => $answer:expr) => {
                match $any { $(AnyPair::$pair($typed) => $answer,)+ }
            };
        }
    };
}

catalogue! {
    "beta-bernoulli": BetaBernoulli = |_| Ok(BetaBernoulli);
    "beta-binomial": BetaBinomial = |_| Ok(BetaBinomial);
    "beta-geometric": BetaGeometric = |_| Ok(BetaGeometric);
    "beta-negative-binomial"("successes"): BetaNegativeBinomial = |r| BetaNegativeBinomial::new(r?);
    "gamma-poisson": GammaPoisson = |_| Ok(GammaPoisson);
    "dirichlet-categorical"("categories"): DirichletCategorical = |k| DirichletCategorical::new(whole(k?)?);
    "dirichlet-multinomial"("categories"): DirichletMultinomial = |k| DirichletMultinomial::new(whole(k?)?);
    "gamma-exponential": GammaExponential = |_| Ok(GammaExponential);
    "gamma-weibull"("shape"): GammaWeibull = |shape| GammaWeibull::new(shape?);
    "gamma-gamma"("shape"): GammaGamma = |shape| GammaGamma::new(shape?);
    "gamma-inverse-gamma"("shape"): GammaInverseGamma = |shape| GammaInverseGamma::new(shape?);
    "gamma-pareto"("minimum"): GammaPareto = |minimum| GammaPareto::new(minimum?);
    "gamma-laplace"("center"): GammaLaplace = |center| GammaLaplace::new(center?);
    "pareto-uniform": ParetoUniform = |_| Ok(ParetoUniform);
    "normal-normal"("sigma"): NormalNormal = |sigma| NormalNormal::new(sigma?);
    "normal-variance"("mean"): NormalVariance = |mean| NormalVariance::new(mean?);
    "normal": NormalMeanVariance = |_| Ok(NormalMeanVariance);
    "log-normal": LogNormal = |_| Ok(LogNormal);
}

/// A pair's known constant, or the error for its absence. No pair has two.
type Constant = Result<f64, Error>;

struct Entry {
    name: &'static str,
    constants: &'static [&'static str],
    make: fn(Constant) -> Result<AnyPair, Error>,
}

fn whole(categories: f64) -> Result<usize, Error> {
    Ok(parameter("categories", categories).count()? as usize)
}

fn entry(name: &str) -> Result<&'static Entry, Error> {
    let found = CATALOGUE.iter().find(|entry| entry.name == name);
    found.ok_or_else(|| {
        let known = Vec::from_iter(AnyPair::names()).join(", ");
        let message = format!("there is no model `{name}`; the models are {known}");
        Error::new(ErrorKind::InvalidParameter, message)
    })
}

impl AnyPair {
    /// The name of every pair in the catalogue.
    pub fn names() -> impl Iterator<Item = &'static str> {
        CATALOGUE.iter().map(|entry| entry.name)
    }

    /// The keys of the known constants that the pair of this name needs.
    ///
    /// # Errors
    /// If there is no such pair; the message then lists them.
    pub fn constants(name: &str) -> Result<&'static [&'static str], Error> {
        Ok(entry(name)?.constants)
    }

    /// The pair of this name, with the values of its [constants](Self::constants).
    ///
    /// For normal data that each bring their own σ, convert [`NormalNormal::sigma_per_datum`].
    ///
    /// # Errors
    /// If there is no such pair, or a constant is missing, repeated, foreign or out of range.
    pub fn named(name: &str, constants: &[(&str, f64)]) -> Result<Self, Error> {
        let entry = entry(name)?;
        let refuse = |message| Err(Error::new(ErrorKind::InvalidParameter, message));
        let is_foreign = |(key, _): &&(&str, f64)| !entry.constants.contains(key);
        match (constants.iter().find(is_foreign), constants) {
            (Some((key, _)), _) => refuse(format!("{name} has no constant `{key}`")),
            (None, [(key, _), _, ..]) => refuse(format!("`{key}` is given twice")),
            (None, &[(_, value)]) => (entry.make)(Ok(value)),
            (None, []) => {
                let message = format!("this model needs {}=VALUE", entry.constants.concat());
                (entry.make)(Err(Error::new(ErrorKind::InvalidParameter, message)))
            }
        }
    }

    /// The kind of observation that it takes.
    pub fn observation_kind(&self) -> ObservationKind {
        fn kind<C: Member>(_: &C) -> ObservationKind {
            C::Datum::KIND
        }
        inside!(self, pair => kind(pair))
    }

    /// The [family](AnyBelief::family) of its priors and posteriors.
    pub fn belief_family(&self) -> &'static str {
        fn family<C: Member>(_: &C) -> &'static str {
            C::Belief::FAMILY
        }
        inside!(self, pair => family(pair))
    }

    /// Reads statistics of this pair's kind, from any format.
    ///
    /// # Errors
    /// If they are invalid or of another kind; the message then names the field.
    pub fn deserialize_stats<'de, D: Deserializer<'de>>(
        &self,
        deserializer: D,
    ) -> Result<AnyStats, D::Error> {
        fn read<'de, C: Member, D: Deserializer<'de>>(
            _: &C,
            from: D,
        ) -> Result<AnyStats, D::Error> {
            C::Stats::deserialize(from).map(Into::into)
        }
        inside!(self, pair => read(pair, deserializer))
    }
}

/// A pair whose datum, statistics and belief each have a variant.
trait Member: Conjugate<Datum: Typed, Stats: Variant<AnyStats>, Belief: Variant<AnyBelief>> {
    #[inline]
    fn datum(&self, observation: Observation) -> Result<Self::Datum, Error> {
        Typed::of(observation).ok_or_else(|| self.wrong_kind())
    }

    #[cold]
    fn wrong_kind(&self) -> Error {
        let (name, wanted) = (self.name(), Self::Datum::DESCRIPTION);
        let message = format!("an observation of {name} must be {wanted}");
        Error::new(ErrorKind::InvalidData, message)
    }

    fn belief<'a>(&self, any: &'a AnyBelief) -> Result<&'a Self::Belief, Error> {
        Variant::of(any).ok_or_else(|| {
            let (name, wanted, found) = (self.name(), Self::Belief::FAMILY, any.family());
            let message = format!("a belief of {name} must be {wanted}, but is {found}");
            Error::new(ErrorKind::Mismatch, message)
        })
    }

    fn prior<'a>(&self, any: Option<&'a AnyBelief>) -> Result<Option<&'a Self::Belief>, Error> {
        any.map(|any| self.belief(any)).transpose()
    }

    /// Hands the batch on as it comes, so that the pair's own fast path runs.
    fn batch(&self, data: impl Iterator<Item = Observation>) -> Result<AnyStats, Error> {
        let mut stray = None;
        let typed = data.enumerate().map_while(|(index, observation)| {
            Self::Datum::of(observation).or_else(|| {
                stray = Some(index);
                None
            })
        });
        let stats = self.summarize(typed.fuse())?;
        stray.map_or(Ok(stats.into()), |index| Err(self.wrong_kind().at(index)))
    }
}

impl<C> Member for C where
    C: Conjugate<Datum: Typed, Stats: Variant<AnyStats>, Belief: Variant<AnyBelief>>
{
}

impl Conjugate for AnyPair {
    type Datum = Observation;
    type Stats = AnyStats;
    type Belief = AnyBelief;

    fn name(&self) -> &'static str {
        inside!(self, pair => pair.name())
    }

    fn parameter_names(&self) -> Vec<String> {
        inside!(self, pair => pair.parameter_names())
    }

    fn add(&self, stats: &mut AnyStats, datum: &Observation, weight: f64) -> Result<(), Error> {
        inside!(self, pair => {
            let datum = pair.datum(datum.clone())?;
            stats.update(|stats| pair.add(stats, &datum, weight))
        })
    }

    fn summarize(
        &self,
        data: impl IntoIterator<Item: IntoDatum<Observation>>,
    ) -> Result<AnyStats, Error> {
        let data = data.into_iter().map(IntoDatum::into_datum);
        inside!(self, pair => pair.batch(data))
    }

    fn ln_likelihood(&self, stats: &AnyStats, parameters: &[f64]) -> Result<f64, Error> {
        inside!(self, pair => stats.read(|stats| pair.ln_likelihood(stats, parameters))?)
    }

    fn mle(&self, stats: &AnyStats) -> Option<Vec<f64>> {
        inside!(self, pair => stats.read(|stats| pair.mle(stats)).ok()?)
    }

    fn default_prior(&self) -> DefaultPrior<AnyBelief> {
        inside!(self, pair => pair.default_prior().widened())
    }

    fn prior_recipes(&self) -> Vec<Recipe<AnyBelief>> {
        inside!(self, pair => pair.prior_recipes().into_iter().map(Recipe::widened).collect())
    }

    fn posterior(&self, prior: Option<&AnyBelief>, stats: &AnyStats) -> Result<AnyBelief, Error> {
        inside!(self, pair => {
            let prior = pair.prior(prior)?;
            stats.read(|stats| pair.posterior(prior, stats))?.map(Into::into)
        })
    }

    fn ln_evidence(&self, prior: &AnyBelief, stats: &AnyStats) -> Result<f64, Error> {
        inside!(self, pair => stats.read(|stats| pair.ln_evidence(pair.belief(prior)?, stats))?)
    }

    fn predictives(
        &self,
        belief: &AnyBelief,
        next: f64,
    ) -> Result<Vec<Box<dyn Univariate>>, Error> {
        inside!(self, pair => pair.predictives(pair.belief(belief)?, next))
    }

    /// Zero for a prior or statistics of the wrong kind, which have no posterior.
    fn data_weight(&self, prior: Option<&AnyBelief>, stats: &AnyStats) -> f64 {
        let weight = inside!(self, pair => pair.prior(prior).and_then(|prior| {
            stats.read(|stats| pair.data_weight(prior, stats))
        }));
        weight.unwrap_or(0.0)
    }

    fn natural(&self, belief: Option<&AnyBelief>) -> Option<Natural> {
        inside!(self, pair => pair.natural(pair.prior(belief).ok()?))
    }

    fn conflict_p_value(&self, prior: &AnyBelief, stats: &AnyStats) -> Option<f64> {
        inside!(self, pair => {
            let prior = pair.belief(prior).ok()?;
            stats.read(|stats| pair.conflict_p_value(prior, stats)).ok()?
        })
    }

    fn overdispersion(&self, rows: &[(Observation, f64)]) -> Result<Option<Dispersion>, Error> {
        inside!(self, pair => {
            let typed = rows.iter().enumerate().map(|(index, (datum, weight))| {
                Ok((pair.datum(datum.clone()).map_err(|error| error.at(index))?, *weight))
            });
            pair.overdispersion(&typed.collect::<Result<Vec<_>, Error>>()?)
        })
    }
}
