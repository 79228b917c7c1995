//! Fits of one basis, averaged over a hyperparameter.

pub(crate) mod calibration;
mod draw;
mod growing;
mod hierarchical;
mod learn;
pub(crate) mod learned;
pub(crate) mod mixed;
pub(crate) mod profile;
mod serial;
mod standard;

use std::sync::Arc;

use conjugate_distributions::{Mixture, RootInverseGamma, Univariate};
use mixed::MixedMarginal;
use ndarray::{Array1, Array2, AsArray};
use profile::NoiseProfile;
use rand::Rng;
use standard::Standard;

use crate::basis::{Basis, check_size};
use crate::error::{Error, Result, positive};
use crate::frame::Frame;
use crate::marginal::Marginal;
use crate::posterior::Posterior;
use crate::posterior::predict::MAX_DRAWN;
use crate::rows::{Columns, one_row};
use crate::triangle::norm;

/// The belief after the rows, in a model that is conjugate but for one hyperparameter.
///
/// It is the average of the [`Posterior`]s at each value of that hyperparameter, so every answer is
/// a mixture. [`growing`](Self::growing), [`ar1`](Self::ar1), [`hierarchical`](Self::hierarchical) and
/// [`independent`](Self::independent) each make one, and so does a [mixed model](crate::MixedPosterior::fixed). A single posterior converts into one, to be given a
/// [noise profile](Self::with_noise_profile) or to make a [`calibration`](Self::calibration).
#[derive(Clone, Debug)]
pub struct Average {
    members: Mixture<Member>,
    scatter: Scatter,
    /// Divides the noise of a new observation.
    root_replicates: f64,
    hyperparameter: Option<Arc<dyn Univariate>>,
    ln_evidence: Option<f64>,
    brink: Option<Box<Brink>>,
    /// Set under independent priors.
    learned: Option<Arc<learned::Learned>>,
    standard: Standard,
}

/// Two fits ever nearer to an edge that has mass. What grows between them has no variance.
#[derive(Clone, Debug)]
struct Brink {
    fits: [Member; 2],
    /// Whether what grows has a mean all the same.
    has_mean: bool,
}

/// The fit at one value of the hyperparameter.
#[derive(Clone, Debug)]
struct Member {
    value: f64,
    posterior: Posterior,
}

/// How the noise of a new row depends on where it is.
#[derive(Clone, Debug)]
enum Scatter {
    Constant,
    Profile(NoiseProfile),
    /// With the largest |x|.
    Growing(f64),
    /// With the last row's inputs and its y.
    Serial(Vec<f64>, f64),
}

impl From<Posterior> for Average {
    fn from(posterior: Posterior) -> Self {
        Self {
            ln_evidence: posterior.ln_evidence(),
            members: Member {
                value: 0.0,
                posterior,
            }
            .into(),
            scatter: Scatter::Constant,
            root_replicates: 1.0,
            hyperparameter: None,
            brink: None,
            learned: None,
            standard: Standard::default(),
        }
    }
}

impl Average {
    /// The basis that the weights belong to.
    pub fn basis(&self) -> &Basis {
        &self.members.components()[0].posterior.basis
    }

    /// The closed forms that are averaged, each with its weight. The weights sum to one.
    pub fn parts(&self) -> impl Iterator<Item = (f64, &Posterior)> + Clone {
        let members = self.members.iter();
        members.map(|(weight, member)| (weight, &member.posterior))
    }

    /// At most `count` of the parts, standing for all of them, for drawing bands quickly. It is a plain
    /// copy if there are no more than that. A count of 0 is taken as 1.
    ///
    /// Neighbouring parts are put in runs of equal weight, and one part stands for each run. With 128,
    /// an end of a 95% interval of a mixed model with eight groups moves by about 0.03 sd. That falls as
    /// 1/√`count`, and is larger further out in the tails. Report numbers from the whole average.
    #[must_use]
    pub fn thinned(&self, count: usize) -> Self {
        /// Its multiples spread evenly over the unit interval, so no pattern in the parts is followed.
        const GOLDEN: f64 = 0.618_033_988_749_895;
        let count = count.max(1);
        if self.members.weights().len() <= count {
            return self.clone();
        }
        let place = |run: usize| (run as f64 + (0.5 + run as f64 * GOLDEN).fract()) / count as f64;
        let (mut places, mut below) = ((0..count).map(place).peekable(), 0.0);
        let chosen = self.members.iter().filter_map(|(weight, member)| {
            below += weight;
            let runs = std::iter::from_fn(|| places.next_if(|&place| place < below)).count();
            (runs > 0).then(|| (runs as f64, member.clone()))
        });
        Self {
            members: Mixture::new(chosen).expect("the first run has a part"),
            scatter: self.scatter.clone(),
            hyperparameter: self.hyperparameter.clone(),
            brink: self.brink.clone(),
            // What it holds of each part would no longer match.
            learned: None,
            standard: self.standard.clone(),
            ..*self
        }
    }

    /// The distribution of the hyperparameter; `None` for a single posterior or a mixed model.
    pub fn hyperparameter(&self) -> Option<Arc<dyn Univariate>> {
        self.hyperparameter.clone()
    }

    /// The log density of y, with the hyperparameter integrated out; `None` if the prior is improper.
    pub fn ln_evidence(&self) -> Option<f64> {
        self.ln_evidence
    }

    /// The centre of the weights, which is their mean wherever that exists.
    pub fn mean(&self) -> Array1<f64> {
        let add = |sum, (weight, member): (f64, &Member)| sum + member.posterior.mean() * weight;
        self.members
            .iter()
            .fold(Array1::zeros(self.basis().features()), add)
    }

    /// The distribution of the weight of one feature.
    ///
    /// # Errors
    /// As for [`Posterior::weight`].
    pub fn weight(&self, index: usize) -> Result<MixedMarginal> {
        self.mix(|member| member.posterior.weight(index))
    }

    /// The distribution of Σ cⱼwⱼ.
    ///
    /// # Errors
    /// As for [`Posterior::combination`].
    pub fn combination<'a>(&self, coefficients: impl AsArray<'a, f64>) -> Result<MixedMarginal> {
        let coefficients = coefficients.into();
        self.mix(|member| member.posterior.combination(coefficients))
    }

    /// The distribution of σ; `None` if it is known, or is the [`learned_sigma`](Self::learned_sigma).
    pub fn sigma(&self) -> Option<Mixture<RootInverseGamma>> {
        let part = |(weight, member): (f64, &Member)| Some((weight, member.posterior.sigma()?));
        Mixture::new(self.members.iter().map(part).collect::<Option<Vec<_>>>()?).ok()
    }

    /// The distribution of the curve, without noise, at one point.
    ///
    /// # Errors
    /// As for [`Posterior::curve`].
    pub fn curve<'a>(&self, point: impl AsArray<'a, f64>) -> Result<MixedMarginal> {
        let mut point = Point::new(point);
        self.mix(|member| member.posterior.at(point.features(&member.posterior)?, 0.0))
    }

    /// The distribution of the curve at `to` minus the curve at `from`: the effect of that move.
    ///
    /// # Errors
    /// As for [`Posterior::curve`], or if the curve cannot differ between the two.
    pub fn difference<'a>(
        &self,
        to: impl AsArray<'a, f64>,
        from: impl AsArray<'a, f64>,
    ) -> Result<MixedMarginal> {
        let (mut to, mut from) = (Point::new(to), Point::new(from));
        self.mix(|Member { posterior, .. }| {
            let row = to.features(posterior)?;
            for (to, from) in row.iter_mut().zip(from.features(posterior)?) {
                *to -= *from;
            }
            posterior.at(row, 0.0)
        })
    }

    /// The distribution of a new observation at one point.
    ///
    /// # Errors
    /// As for [`Posterior::predictive`].
    pub fn predictive<'a>(&self, point: impl AsArray<'a, f64>) -> Result<MixedMarginal> {
        let mut point = Point::new(point);
        self.mix(|member| self.observe(member, &mut point))
    }

    /// Draws `count` whole curves, without noise: a row for each, and a column for each row of `x`.
    ///
    /// # Errors
    /// As for [`Posterior::sample_curves`].
    pub fn sample_curves<'a>(
        &self,
        x: impl Columns<'a>,
        count: usize,
        rng: &mut dyn Rng,
    ) -> Result<Array2<f64>> {
        use rand::distr::Distribution;
        use rand::distr::weighted::WeightedIndex;
        let x = x.into_view();
        check_size(
            "drawn values",
            count.saturating_mul(x.nrows().max(1)),
            MAX_DRAWN,
        )?;
        let choice =
            WeightedIndex::new(self.members.weights()).expect("a mixture's weights sum to 1");
        let mut curves = Array2::zeros((count, x.nrows()));
        for mut curve in curves.rows_mut() {
            let posterior = &self.members.components()[choice.sample(rng)].posterior;
            curve.assign(&posterior.sample_curves(x, 1, rng)?.row(0));
        }
        Ok(curves)
    }

    /// The noise of one reading whose first input is `x`, in units of σ: its geometric mean over the
    /// hyperparameter.
    pub fn row_sigma(&self, x: f64) -> f64 {
        let part = |(weight, member)| weight * self.own_sigma(member, x).ln();
        self.members.iter().map(part).sum::<f64>().exp()
    }

    /// Makes a new observation the mean of `count` independent readings.
    ///
    /// # Errors
    /// Unless `count` is positive and finite.
    pub fn with_replicates(mut self, count: f64) -> Result<Self> {
        self.root_replicates = positive("the number of replicates", count)?.sqrt();
        Ok(self)
    }

    /// Takes a new row's own σᵢ from `profile`, so that its noise is σ·σᵢ.
    ///
    /// # Errors
    /// Unless the basis has one input, or if the noise is growing or autocorrelated.
    pub fn with_noise_profile(self, profile: NoiseProfile) -> Result<Self> {
        self.check_one_input("a noise profile")?;
        self.with_scatter(profile)
    }

    /// Gives every new row the same σᵢ of its own.
    ///
    /// # Errors
    /// Unless `sigma` is positive and finite, or if the noise is growing or autocorrelated.
    pub fn with_row_sigma(self, sigma: f64) -> Result<Self> {
        self.with_scatter(NoiseProfile::new(&[0.0], &[sigma])?)
    }

    fn with_scatter(mut self, profile: NoiseProfile) -> Result<Self> {
        if matches!(self.scatter, Scatter::Growing(_) | Scatter::Serial(..)) {
            return Err(Error::mismatch(
                "this model already says what a new row's noise is",
            ));
        }
        self.scatter = Scatter::Profile(profile);
        Ok(self)
    }

    fn check_one_input(&self, what: &str) -> Result<()> {
        check_one_input(self.basis(), what)
    }

    /// One member's distribution of a new observation.
    fn observe(&self, member: &Member, point: &mut Point) -> Result<Marginal> {
        let (location, scale) = self.locate(member, point)?;
        Marginal::new(location, scale, member.posterior.dof())
    }

    /// The location and the scale of that.
    fn locate(&self, member: &Member, point: &mut Point) -> Result<(f64, f64)> {
        let own = self.own_sigma(member, point.inputs.first().copied().unwrap_or(0.0));
        let row = point.features(&member.posterior)?;
        Ok(member.posterior.locate(row, own / self.root_replicates))
    }

    fn own_sigma(&self, member: &Member, x: f64) -> f64 {
        match &self.scatter {
            Scatter::Constant => member.posterior.row_sigma,
            Scatter::Profile(profile) => profile.at(x),
            Scatter::Growing(widest) => growing::row_sigma(member.value, x / widest),
            Scatter::Serial(..) => crate::summary::series::stationary_sigma(member.value),
        }
    }

    /// The average of fits whose hyperparameters are kept elsewhere, with two fits at the brink and
    /// whether what grows there has a mean.
    pub(crate) fn of_parts(
        parts: Vec<(f64, Posterior)>,
        brink: Option<([Posterior; 2], bool)>,
        ln_evidence: Option<f64>,
    ) -> Result<Self> {
        let member = |posterior| Member {
            value: 0.0,
            posterior,
        };
        let members = parts.into_iter().map(|(weight, fit)| (weight, member(fit)));
        Ok(Self {
            members: Mixture::new(members)?,
            scatter: Scatter::Constant,
            root_replicates: 1.0,
            hyperparameter: None,
            ln_evidence,
            learned: None,
            brink: brink.map(|(fits, has_mean)| {
                let fits = fits.map(member);
                Box::new(Brink { fits, has_mean })
            }),
            standard: Standard::default(),
        })
    }

    /// One of the [parts](Self::parts).
    pub(crate) fn part(&self, index: usize) -> &Posterior {
        &self.members.components()[index].posterior
    }

    /// Mixes a marginal that is given for each part in order, and then for any fits at the brink.
    pub(crate) fn mix_parts(
        &self,
        marginal: &mut dyn FnMut(&Posterior) -> Result<Marginal>,
    ) -> Result<MixedMarginal> {
        self.mix(|member| marginal(&member.posterior))
    }

    fn mix(&self, mut marginal: impl FnMut(&Member) -> Result<Marginal>) -> Result<MixedMarginal> {
        let parts = self
            .members
            .iter()
            .map(|(weight, member)| Ok((weight, marginal(member)?)));
        let mut mixed = MixedMarginal::new(parts.collect::<Result<Vec<_>>>()?)?;
        mixed.is_crowded = self.hyperparameter.is_none() && self.members.weights().len() > 1;
        mixed.standard = (self.members.weights().len() > 1).then(|| self.standard.clone());
        if let Some(Brink { fits, has_mean }) = self.brink.as_deref() {
            let (near, nearer) = (marginal(&fits[0])?, marginal(&fits[1])?);
            mixed.has_variance = nearer.scale() < serial::GROWTH * near.scale();
            mixed.has_mean = mixed.has_variance || *has_mean;
        }
        Ok(mixed)
    }
}

fn check_one_input(basis: &Basis, what: &str) -> Result<()> {
    match basis.inputs() {
        1 => Ok(()),
        inputs => Err(Error::mismatch(format!(
            "{what} needs one input, and the basis has {inputs}"
        ))),
    }
}

/// Some inputs, with their features in the last frame asked for. The members seldom differ in frame.
struct Point {
    inputs: Vec<f64>,
    last: Option<(Frame, Vec<f64>)>,
    /// A copy of those features, for a member to work in.
    row: Vec<f64>,
}

impl Point {
    fn new<'a>(inputs: impl AsArray<'a, f64>) -> Self {
        Self {
            inputs: inputs.into().to_vec(),
            last: None,
            row: Vec::new(),
        }
    }

    fn features(&mut self, Posterior { basis, frame, .. }: &Posterior) -> Result<&mut [f64]> {
        match &self.last {
            Some((last, row)) if last == frame => self.row.clone_from(row),
            _ => {
                let features = basis.evaluate_in(frame, one_row(&self.inputs))?;
                (self.row, _) = features.into_raw_vec_and_offset();
                self.last = Some((frame.clone(), self.row.clone()));
            }
        }
        Ok(&mut self.row)
    }
}

impl Posterior {
    /// The distribution of a combination of the weights in its own frame, plus `noise` times σ.
    fn at(&self, row: &mut [f64], noise: f64) -> Result<Marginal> {
        let (location, scale) = self.locate(row, noise);
        Marginal::new(location, scale, self.dof())
    }

    /// The location and the scale of that. It overwrites the `row`.
    fn locate(&self, row: &mut [f64], noise: f64) -> (f64, f64) {
        let location = self.value(row, &self.center);
        self.factor.solve_transposed(row);
        let spread = norm(row.iter().copied().chain([noise]));
        (location, self.noise.scale() * spread)
    }
}
