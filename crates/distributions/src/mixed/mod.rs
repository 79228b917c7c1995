//! Models that are conjugate but for one or two unknowns, which are integrated out.

mod hyperprior;

pub use hyperprior::Hyperprior;

use crate::error::{Error, ErrorKind};
use crate::mixture::Mixture;
use crate::tabulated::Tabulated;
use crate::univariate::{Tail, Univariate};

/// The mass that twice the nodes' step may misplace. Halving the step at least squares the error.
const COARSE_TOLERANCE: f64 = 1e-8;

/// A node with less weight is left out.
const NEGLIGIBLE: f64 = 1e-15;

/// A result that is less sure than this is an error instead.
const WORST_ERROR: f64 = 1e-3;

/// A posterior mixed over a hyperparameter φ, given which the model has a closed form.
///
/// From a prior on φ, and a function from φ to the conditional posterior `P` and its log evidence,
/// it finds where p(φ | data) has its mass and places a few dozen weighted nodes there. Every
/// answer is then a weighted sum of closed forms. `P` is any type, a vector's posterior included.
///
/// # Example
/// Gamma data whose shape is unknown too:
/// ```
/// use conjugate_distributions::{Gamma, GammaGamma, Hyperprior, Mixed, Model, Univariate};
///
/// let mixed = Mixed::over(&Hyperprior::new(Gamma::new(2.0, 0.5)?)?, |shape| {
///     let mut model = Model::new(GammaGamma::new(shape)?, Gamma::new(1.0, 1.0)?);
///     model.observe_all([1.9, 2.6, 0.8, 3.4, 1.5, 2.2])?;
///     let ln_evidence = model.ln_evidence()?.expect("the prior is proper");
///     Ok((model, ln_evidence))
/// })?;
/// assert!(mixed.hyperparameter().interval(0.95)?.contains(3.0));
/// assert!(mixed.marginal(|_, model| model.predictive(1.0))?.survival(5.0) < 0.1);
/// assert!(mixed.error() < 1e-8);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mixed<P> {
    hyperparameter: Tabulated,
    is_proper: bool,
    step: f64,
    nodes: Vec<f64>,
    conditionals: Mixture<P>,
    error: f64,
}

impl<P> Mixed<P> {
    /// Integrates φ out. `conditional` gives the posterior at φ, and ln p(data | φ).
    ///
    /// It is called about 200 times. A constant may be left out of the log evidence, and is then
    /// missing from [`ln_evidence`](Self::ln_evidence) too.
    ///
    /// # Errors
    /// If the posterior of φ is improper or too rough to integrate, or `conditional` fails where
    /// it has mass.
    pub fn over(
        prior: &Hyperprior,
        conditional: impl Fn(f64) -> Result<(P, f64), Error>,
    ) -> Result<Self, Error> {
        let ln_joint = |phi| Ok(prior.ln_density(phi) + conditional(phi)?.1);
        let table = Tabulated::new(prior.support(), &prior.hints(), ln_joint)?;
        let step = 0.5 * table.step(COARSE_TOLERANCE);
        Self::place(
            table,
            prior.is_proper(),
            step,
            |phi| Ok(conditional(phi)?.0),
        )
    }

    /// Integrates two hyperparameters out: the `second` at each node of the `first`.
    ///
    /// So the second's nodes follow its mass as the first moves, along a ridge or down a funnel.
    ///
    /// # Errors
    /// As for [`over`](Self::over).
    pub fn over_two(
        first: &Hyperprior,
        second: &Hyperprior,
        conditional: impl Fn(f64, f64) -> Result<(P, f64), Error>,
    ) -> Result<Mixed<Self>, Error> {
        let mut outer = Mixed::over(first, |a| {
            let inner = Self::over(second, |b| conditional(a, b))?;
            let ln_evidence = inner.ln_integral();
            Ok((inner, ln_evidence))
        })?;
        outer.is_proper &= second.is_proper();
        outer.error += outer.expectation(|_, inner| inner.error);
        Ok(outer)
    }

    fn place(
        table: Tabulated,
        is_proper: bool,
        step: f64,
        conditional: impl Fn(f64) -> Result<P, Error>,
    ) -> Result<Self, Error> {
        let grid = table.grid(step, 0.0, NEGLIGIBLE);
        let error = table.error() + (grid.iter().map(|node| node.0).sum::<f64>() - 1.0).abs();
        if error > WORST_ERROR {
            let message = format!(
                "the hyperparameter's posterior is too rough to integrate: the error is {error:.1e}"
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let (mut nodes, mut parts) = (Vec::new(), Vec::new());
        for (weight, t) in grid {
            match conditional(table.point(t)) {
                Ok(posterior) => parts.push((weight, posterior)),
                Err(_) if weight < 1e3 * NEGLIGIBLE => continue,
                Err(error) => return Err(error),
            }
            nodes.push(table.point(t));
        }
        Ok(Self {
            conditionals: Mixture::new(parts)?,
            hyperparameter: table,
            is_proper,
            step,
            nodes,
            error,
        })
    }

    /// The posterior of φ.
    pub fn hyperparameter(&self) -> &Tabulated {
        &self.hyperparameter
    }

    /// Each node's weight, its φ and its conditional posterior, in the order of φ.
    pub fn iter(&self) -> impl Iterator<Item = (f64, f64, &P)> + Clone {
        let parts = self.conditionals.iter().zip(&self.nodes);
        parts.map(|((weight, posterior), &phi)| (weight, phi, posterior))
    }

    /// The conditional posteriors with their weights.
    pub fn conditionals(&self) -> &Mixture<P> {
        &self.conditionals
    }

    /// ln p(data); `None` under an improper hyperprior.
    pub fn ln_evidence(&self) -> Option<f64> {
        self.is_proper.then(|| self.ln_integral())
    }

    /// ln ∫ p(φ) p(data | φ) dφ, whatever constants they lack. Bayes factors need no more.
    pub fn ln_integral(&self) -> f64 {
        self.hyperparameter.ln_integral()
    }

    /// An estimate of the error in the log evidence, and in any probability about φ.
    ///
    /// For another quantity, see [`error_in`](Self::error_in).
    pub fn error(&self) -> f64 {
        self.error
    }

    /// The posterior mean of a smooth function of φ and the conditional posterior.
    pub fn expectation(&self, value: impl Fn(f64, &P) -> f64) -> f64 {
        let term = |(weight, phi, posterior)| weight * value(phi, posterior);
        self.iter().map(term).sum()
    }

    /// The mixture over the nodes of a `quantity`, given as its distribution at each.
    ///
    /// # Errors
    /// If `quantity` fails at a node.
    pub fn mixture<D>(
        &self,
        quantity: impl Fn(f64, &P) -> Result<D, Error>,
    ) -> Result<Mixture<D>, Error> {
        let part = |(weight, phi, posterior)| Ok((weight, quantity(phi, posterior)?));
        Mixture::new(self.iter().map(part).collect::<Result<Vec<_>, Error>>()?)
    }

    /// The same [`mixture`](Self::mixture), [tabulated](Mixture::tabulated) where that is as accurate.
    ///
    /// Its mean and variance are sums over the nodes. They are finite even if an extreme φ makes
    /// the true ones infinite, which only the model's author can know.
    ///
    /// # Errors
    /// If `quantity` fails at a node.
    pub fn marginal<D: Univariate + 'static>(
        &self,
        quantity: impl Fn(f64, &P) -> Result<D, Error>,
    ) -> Result<Box<dyn Univariate>, Error> {
        let mixture = self.mixture(quantity)?;
        Ok(match mixture.tabulated() {
            Ok(table) if table.error() < 1e-8 => Box::new(table),
            _ => Box::new(mixture),
        })
    }

    /// A cautious estimate of the error in a probability about `quantity`: that of half the nodes.
    ///
    /// It is large when the quantity moves further from one node to the next than its own width.
    /// [`refined_for`](Self::refined_for) mends that.
    ///
    /// # Errors
    /// If `quantity` fails at a node.
    pub fn error_in<D: Univariate>(
        &self,
        quantity: impl Fn(f64, &P) -> Result<D, Error>,
    ) -> Result<f64, Error> {
        let mixture = self.mixture(quantity)?;
        let gap = |x: f64| {
            let signed = mixture.iter().zip([1.0, -1.0].into_iter().cycle());
            let terms = signed.map(|((weight, d), sign)| sign * weight * d.cdf(x));
            terms.sum::<f64>().abs()
        };
        let probes = mixture
            .spread_components()
            .flat_map(|d| [0.1, 0.3, 0.5].map(|p| d.tail_quantile_unchecked(Tail::Lower, p)));
        Ok(self.error + probes.map(gap).fold(0.0, f64::max))
    }

    /// The same posterior, with the step halved until the [error in](Self::error_in) `quantity` is
    /// below 1e-5 or there are 4,096 nodes. The true error is then about the square of that.
    ///
    /// `conditional` gives the same posteriors as before, without their evidence.
    ///
    /// # Errors
    /// If either function fails at a node.
    pub fn refined_for<D: Univariate>(
        mut self,
        conditional: impl Fn(f64) -> Result<P, Error>,
        quantity: impl Fn(f64, &P) -> Result<D, Error>,
    ) -> Result<Self, Error> {
        for _ in 0..8 {
            if self.error_in(&quantity)? - self.error < 1e-5 {
                break;
            }
            let step = 0.5 * self.step;
            self = Self::place(self.hyperparameter, self.is_proper, step, &conditional)?;
        }
        Ok(self)
    }
}

impl<D: Univariate> Mixture<D> {
    /// The components at a ladder of cumulative weights.
    fn spread_components(&self) -> impl Iterator<Item = &D> {
        const LADDER: [f64; 7] = [1e-4, 0.03, 0.2, 0.5, 0.8, 0.97, 0.9999];
        let mut below = 0.0;
        self.iter().filter_map(move |(weight, component)| {
            let own = below..below + weight;
            below = own.end;
            LADDER.iter().any(|p| own.contains(p)).then_some(component)
        })
    }

    /// A table of this mixture with its exact moments, whose quantiles and regions are far quicker.
    ///
    /// # Errors
    /// If it is discrete, or its tails reach beyond the range of floats.
    pub fn tabulated(&self) -> Result<Tabulated, Error> {
        if self.is_discrete() {
            let message = "only a continuous distribution can be tabulated";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let weighty = self.iter().filter(|(weight, _)| *weight > 1e-10);
        let mut hints: Vec<f64> = Vec::new();
        let mut covered = None;
        for (_, component) in weighty {
            // A component that overlaps the last hint's adds no peak that the search could miss.
            let is_new = covered.is_none_or(|x| !(0.01..0.99).contains(&component.cdf(x)));
            if is_new {
                let range = component.interval(0.5)?;
                hints.extend([range.lower, component.median(), range.upper]);
                covered = Some(component.median());
            }
        }
        let table = Tabulated::new(self.support(), &hints, |x| Ok(self.ln_density(x)))?;
        Ok(table.with_moments(self.mean(), self.variance()))
    }
}
