//! The fitted model, and what can be asked of it.

use conjugate_distributions::rand::Rng;
use conjugate_distributions::{
    AnyBelief, AnyPair, AnyStats, Conjugate, Normal, Standing, Tabulated, Tail, Univariate,
};

use crate::counts::{Counts, Proportion, Rate};
use crate::fitted::{Comparison, Coverage, Fitted};
use crate::measurements::Measurements;
use crate::{Error, ErrorKind, PopulationPrior, Result, standing};

/// The posterior of groups whose parameters come from one population.
///
/// # Example
/// ```
/// use conjugate_pooling::distributions::{BetaBinomial, Conjugate, Univariate};
/// use conjugate_pooling::{Pooled, PopulationPrior};
///
/// let hits = [(1, 1), (60, 200), (45, 190), (52, 210), (0, 2), (71, 220)];
/// let batters = hits.map(|row| BetaBinomial.summarize([row]));
/// let batters = batters.into_iter().collect::<Result<Vec<_>, _>>()?;
/// let pooled = Pooled::fit(BetaBinomial, batters, &PopulationPrior::default())?;
///
/// // One hit in one turn says little, so that batter is pulled most of the way in.
/// assert!(pooled.group(0)?.shrinkage() > 0.9);
/// assert!(pooled.group(0)?.posterior()?.median() < 0.32);
/// assert!(pooled.compare(5, 2)?.probability_greater > 0.85);
/// # Ok::<(), conjugate_pooling::Error>(())
/// ```
#[derive(Debug)]
pub struct Pooled {
    model: Box<dyn Fitted>,
    count: usize,
}

/// One group of a [`Pooled`] posterior, or a new one from the same population.
#[derive(Clone, Copy, Debug)]
pub struct Group<'a> {
    model: &'a dyn Fitted,
    index: Option<usize>,
}

impl Pooled {
    /// Learns the population from each group's statistics under `pair`. A group may have no data.
    ///
    /// # Errors
    /// If the pair is not among the [crate's models](crate#the-models), the statistics or the prior
    /// are of another kind, or the data leave the posterior improper. That error says what to give.
    pub fn fit(
        pair: impl Into<AnyPair>,
        groups: impl IntoIterator<Item: Into<AnyStats>>,
        prior: &PopulationPrior,
    ) -> Result<Self> {
        let groups: Vec<AnyStats> = groups.into_iter().map(Into::into).collect();
        Self::fit_any(pair.into(), &groups, &vec![1.0; groups.len()], prior)
    }

    /// The same for proportions or rates, from each distinct group and the number of groups like it.
    ///
    /// With a group for each row, this is the model of overdispersed rows: beta-binomial or negative
    /// binomial. A long table can be tallied as it streams, and time grows only with the tallies.
    /// [`group`](Self::group) and [`standings`](Self::standings) then see one group of each tally.
    ///
    /// # Example
    /// ```
    /// use conjugate_pooling::distributions::{Conjugate, GammaPoisson, Univariate};
    /// use conjugate_pooling::{Pooled, PopulationPrior};
    ///
    /// // Of 100,000 drivers, so many made each number of claims.
    /// let mut tallies = Vec::new();
    /// for (claims, drivers) in [(0, 90_000), (1, 8_000), (2, 1_500), (3, 500)] {
    ///     tallies.push((GammaPoisson.summarize([claims])?, drivers));
    /// }
    /// let pooled = Pooled::fit_tallies(GammaPoisson, tallies, &PopulationPrior::default())?;
    /// assert!(pooled.population("mean")?.interval(0.95)?.contains(0.125));
    /// assert!(pooled.population("shape")?.median() < 0.5);
    /// # Ok::<(), conjugate_pooling::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`fit`](Self::fit), or if a tally is of no groups, or counts several of measurements.
    pub fn fit_tallies(
        pair: impl Into<AnyPair>,
        tallies: impl IntoIterator<Item = (impl Into<AnyStats>, u64)>,
        prior: &PopulationPrior,
    ) -> Result<Self> {
        let tallies = tallies
            .into_iter()
            .map(|(stats, times)| (stats.into(), times as f64));
        let (groups, times): (Vec<AnyStats>, Vec<f64>) = tallies.unzip();
        if let Some(index) = times.iter().position(|&times| times == 0.0) {
            let message = format!("the tally at index {index} is of no groups");
            return Err(Error::new(ErrorKind::InvalidData, message));
        }
        Self::fit_any(pair.into(), &groups, &times, prior)
    }

    fn fit_any(
        pair: AnyPair,
        groups: &[AnyStats],
        times: &[f64],
        prior: &PopulationPrior,
    ) -> Result<Self> {
        if groups.is_empty() {
            return Err(Error::new(ErrorKind::InvalidData, "there are no groups"));
        }
        let wanted = pair.belief_family();
        let found = prior.mean.as_ref().map_or(wanted, AnyBelief::family);
        if found != wanted {
            let message = format!("the prior on the mean must be {wanted}, but is {found}");
            return Err(Error::new(ErrorKind::Mismatch, message));
        }
        let model: Box<dyn Fitted> = match &pair {
            AnyPair::BetaBernoulli(_) | AnyPair::BetaBinomial(_) => {
                Box::new(Counts::<Proportion>::fit(&pair, groups, times, prior)?)
            }
            AnyPair::GammaPoisson(_) | AnyPair::GammaExponential(_) => {
                Box::new(Counts::<Rate>::fit(&pair, groups, times, prior)?)
            }
            AnyPair::NormalNormal(_) | AnyPair::NormalMeanVariance(_) => {
                if times.iter().any(|&times| times != 1.0) {
                    let message = "only proportions and rates can be tallied; list each group";
                    return Err(Error::new(ErrorKind::Unsupported, message));
                }
                Box::new(Measurements::fit(&pair, groups, prior)?)
            }
            _ => {
                let (name, known) = (pair.name(), Self::PAIRS.join(", "));
                let message = format!("{name} cannot be pooled; the models that can are {known}");
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
        };
        let count = groups.len();
        Ok(Self { model, count })
    }

    /// The names of the pairs that can be pooled.
    pub const PAIRS: &[&str] = &[
        "beta-bernoulli",
        "beta-binomial",
        "gamma-poisson",
        "gamma-exponential",
        "normal-normal",
        "normal",
    ];

    /// The group at `index`, in the order given.
    ///
    /// # Errors
    /// If there is no such group.
    pub fn group(&self, index: usize) -> Result<Group<'_>> {
        if index >= self.count {
            let message = format!(
                "a group's index must be below {}, but is {index}",
                self.count
            );
            return Err(Error::new(ErrorKind::InvalidParameter, message));
        }
        Ok(self.member(Some(index)))
    }

    fn member(&self, index: Option<usize>) -> Group<'_> {
        let model = &*self.model;
        Group { model, index }
    }

    /// Every group, in the order given.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = Group<'_>> {
        (0..self.count).map(|index| self.member(Some(index)))
    }

    /// A group of which nothing is known but that it comes from the same population.
    pub fn new_group(&self) -> Group<'_> {
        self.member(None)
    }

    /// The names of the population's parameters, `mean` first.
    pub fn population_names(&self) -> &'static [&'static str] {
        self.model.names()
    }

    /// The posterior of the population's parameter with this [name](Self::population_names).
    ///
    /// # Errors
    /// If there is no such parameter.
    pub fn population(&self, name: &str) -> Result<Box<dyn Univariate>> {
        let names = self.model.names();
        let index = names.iter().position(|known| *known == name);
        self.model.population(index.ok_or_else(|| {
            let known = names.join(", ");
            let message = format!("the population has no `{name}`; its parameters are {known}");
            Error::new(ErrorKind::InvalidParameter, message)
        })?)
    }

    /// The posterior of the spread, on the scale of its [prior](PopulationPrior::with_spread).
    ///
    /// For measurements under a prior [in their own units](PopulationPrior::with_parameter), it is the sd itself.
    pub fn spread(&self) -> &Tabulated {
        self.model.spread()
    }

    /// Compares two groups. They are independent only given the population, and are compared so.
    ///
    /// # Errors
    /// If either is not a group, or they are the same one.
    pub fn compare(&self, first: usize, second: usize) -> Result<Comparison> {
        self.group(first.max(second))?;
        if first == second {
            let message = "a group cannot be compared with itself";
            return Err(Error::new(ErrorKind::InvalidParameter, message));
        }
        self.model.compare(first, second)
    }

    /// Each group's chance of being the best, and its expected loss, where the `best` values are the
    /// highest or the lowest.
    ///
    /// They are averages over a fixed set of weighted populations, and good to about 0.002.
    ///
    /// # Errors
    /// If a group is too narrow or too wide for floats.
    pub fn standings(&self, best: Tail) -> Result<Vec<Standing>> {
        standing::all(self.count, best, |quantiles| self.model.given(quantiles))
    }

    /// Each group's posterior if the population's sd were known to be `spread`. At zero the groups
    /// are one, as in a fixed-effect meta-analysis.
    ///
    /// # Errors
    /// Unless the groups are measurements with known errors, and `spread` is finite and not negative.
    pub fn at_spread(&self, spread: f64) -> Result<Vec<Normal>> {
        self.model.with_known_errors()?.at_spread(spread)
    }

    /// Measures how often intervals of this `level` hold a group's true mean, on `sets` of groups
    /// with these errors, drawn from the population at its posterior medians.
    ///
    /// # Errors
    /// Unless the groups are measurements with known errors.
    pub fn coverage(&self, level: f64, sets: u32, rng: &mut dyn Rng) -> Result<Coverage> {
        self.model.with_known_errors()?.coverage(level, sets, rng)
    }

    /// ln p(data), every constant included; `None` unless the whole prior is proper.
    pub fn ln_evidence(&self) -> Option<f64> {
        self.model.ln_evidence()
    }

    /// An estimate of the error in the log evidence and in probabilities about the population.
    pub fn error(&self) -> f64 {
        self.model.error()
    }
}

impl Group<'_> {
    /// The posterior of its proportion, rate or mean.
    ///
    /// # Errors
    /// If it is too narrow or too wide for floats.
    pub fn posterior(&self) -> Result<Box<dyn Univariate>> {
        self.model.posterior(self.index)
    }

    /// How far it is pulled in: the expected share, from 0 to 1, that the population has in its
    /// posterior mean. Its own data have the rest.
    pub fn shrinkage(&self) -> f64 {
        self.index
            .map_or(1.0, |index| self.model.shrinkage(index).min(1.0))
    }

    /// The distribution of the total of its `next` trials, units of exposure or observations.
    ///
    /// # Errors
    /// If `next` is out of range, or each measurement has its own σ, so that the next is unknown.
    pub fn predictive(&self, next: f64) -> Result<Box<dyn Univariate>> {
        self.model.predictive(self.index, next)
    }
}
