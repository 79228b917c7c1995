//! What holds for every exponential family, and the open template against the closed forms.

use conjugate_distributions::*;

use crate::catalogue::Case;
use crate::distribution_laws::obeys;
use crate::support::{Outcome, assert_near, assert_relative, slope, total};

/// A built-in family stripped to T, n, h and A, as a user would define it.
#[derive(Clone, Debug, PartialEq)]
struct Plain<F>(F);

impl<F: ExponentialFamily> LogPartition for Plain<F> {
    fn range(&self) -> Interval {
        if self.evaluate(1.0).is_finite() {
            Interval::REAL
        } else {
            Interval::new(f64::NEG_INFINITY, 0.0)
        }
    }

    fn evaluate(&self, eta: f64) -> f64 {
        self.0.ln_partition(&[eta]).expect("one parameter")
    }
}

/// A family whose T is one number, or one for each category.
pub trait Statistic: ExponentialFamily {
    fn entries(&self, datum: &<Self as ExponentialFamily>::Datum) -> Vec<f64>;
}

macro_rules! statistic {
    ($wrap:expr => $($family:ty),+) => {
        $(impl Statistic for $family {
            fn entries(&self, datum: &<Self as ExponentialFamily>::Datum) -> Vec<f64> {
                $wrap(self.statistic(datum))
            }
        })+
    };
}

statistic!(std::convert::identity => DirichletCategorical, DirichletMultinomial);
statistic!(|t| vec![t] => BetaBernoulli, BetaBinomial, BetaGeometric, BetaNegativeBinomial, GammaPoisson);
statistic!(|t| vec![t] => GammaExponential, GammaWeibull, GammaGamma, GammaInverseGamma, GammaPareto);
statistic!(|t| vec![t] => GammaLaplace, NormalNormal, NormalVariance);

impl<F: Statistic> ExponentialFamily for Plain<F> {
    type Datum = <F as ExponentialFamily>::Datum;
    type Form = Quadrature;
    const NAME: &'static str = "plain";
    const PARAMETER: &'static str = "eta";

    fn check(&self, datum: &Self::Datum) -> Result<(), Error> {
        self.0.check(datum)
    }

    fn statistic(&self, datum: &Self::Datum) -> f64 {
        self.0.entries(datum)[0]
    }

    fn size(&self, datum: &Self::Datum) -> f64 {
        self.0.size(datum)
    }

    fn ln_base(&self, datum: &Self::Datum) -> f64 {
        self.0.ln_base(datum)
    }
}

/// ln h + ηT − nA is the textbook density, and the data add ΣT to ν and Σn to n₀.
fn the_terms_give_the_density_and_the_update<F: Statistic>(case: &Case<F>) -> Outcome {
    let (pair, model) = (&case.pair, case.fitted()?);
    let at = model.mle().ok_or("no MLE")?;
    let eta = pair.natural_parameters(&at)?;
    let mut natural = pair
        .natural(Some(&case.priors[0]))
        .ok_or("no natural form")?;
    for datum in &case.data {
        let (statistic, size) = (pair.entries(datum), pair.size(datum));
        let dot: f64 = eta.iter().zip(&statistic).map(|(eta, t)| eta * t).sum();
        assert_near(
            pair.ln_base(datum) + dot - size * pair.ln_partition(&eta)?,
            case.textbook(datum, &at),
            1e-12,
        );
        natural
            .nu
            .iter_mut()
            .zip(statistic)
            .for_each(|(nu, t)| *nu += t);
        natural.n0 += size;
    }
    let updated = pair
        .natural(Some(&model.posterior()?))
        .ok_or("no natural form")?;
    assert_near(updated.n0, natural.n0, 1e-13);
    updated
        .nu
        .iter()
        .zip(natural.nu)
        .for_each(|(&found, expected)| assert_near(found, expected, 1e-13));
    Ok(())
}

pub fn follows_the_template<F: Statistic>(case: &Case<F>) -> Outcome {
    the_terms_give_the_density_and_the_update(case)?;
    the_gradient_is_the_mean_and_jeffreys_is_the_root_of_the_information(case)?;
    quadrature_gives_the_closed_form(case)
}

fn the_gradient_is_the_mean_and_jeffreys_is_the_root_of_the_information<F: Statistic>(
    case: &Case<F>,
) -> Outcome {
    let (pair, model) = (&case.pair, case.fitted()?);
    let (datum, values) = (case.datum.ok_or("no datum")?, model.predictive(1.0)?);
    let mut constants = Vec::new();
    for p in [0.3, 0.6, 0.9] {
        let theta = model.marginal(0)?.quantile(p)?;
        let ln_density = |x, theta| case.textbook(&datum(x), &[theta]);
        let expect = |g: &dyn Fn(f64) -> f64| {
            total(&values, case.kinks, |x| match ln_density(x, theta).exp() {
                0.0 => 0.0,
                density => density * g(x),
            })
        };
        let gradient = slope(
            |eta| Plain(pair.clone()).evaluate(eta),
            pair.natural_parameters(&[theta])?[0],
        );
        let size = pair.size(&datum(values.median()));
        assert_relative(
            size * gradient,
            expect(&|x| pair.entries(&datum(x))[0]),
            1e-7,
        );

        let information = expect(&|x| slope(|theta| ln_density(x, theta), theta).powi(2));
        constants.push(pair.default_prior().ln_joint_density(&[theta])? - 0.5 * information.ln());
    }
    assert_eq!(pair.default_prior().name(), "jeffreys");
    assert_near(constants[1], constants[0], 1e-7);
    assert_near(constants[2], constants[0], 1e-7);
    Ok(())
}

fn quadrature_gives_the_closed_form<F: Statistic>(case: &Case<F>) -> Outcome {
    let (closed, plain) = (case.fitted()?, Plain(case.pair.clone()));
    let natural = case
        .pair
        .natural(Some(&case.priors[0]))
        .ok_or("no natural form")?;
    let mut open = Model::new(
        plain.clone(),
        NaturalBelief::new(plain, natural.nu[0], natural.n0)?,
    );
    open.observe_all(case.data.clone())?;
    assert_near(
        open.ln_evidence()?.ok_or("none")?,
        closed.ln_evidence()?.ok_or("none")?,
        1e-11,
    );
    let next = case.data[0].clone();
    assert_near(
        open.ln_predictive_density(next.clone())?,
        closed.ln_predictive_density(next)?,
        1e-11,
    );
    let eta = |theta: f64| case.pair.natural_parameters(&[theta]).map(|eta| eta[0]);
    assert_near(
        open.marginal(0)?.median(),
        eta(closed.marginal(0)?.median())?,
        1e-10,
    );
    assert_near(
        open.mle().ok_or("none")?[0],
        eta(closed.mle().ok_or("none")?[0])?,
        1e-6,
    );
    Ok(())
}

pub fn follows_the_vector_template<F: Statistic>(case: &Case<F>) -> Outcome {
    the_terms_give_the_density_and_the_update(case)?;
    let mut constants = Vec::new();
    for shares in [[0.2, 0.5, 0.3], [0.7, 0.1, 0.2]] {
        let eta = case.pair.natural_parameters(&shares)?;
        let along_first = |first| {
            case.pair
                .ln_partition(&[first, eta[1], eta[2]])
                .expect("three")
        };
        assert_near(slope(along_first, eta[0]), shares[0], 1e-9);

        // One draw's information about the first two shares is δᵢⱼ/pᵢ + 1/p₃.
        let [first, second, third] = shares.map(f64::recip);
        let determinant = (first + third) * (second + third) - third * third;
        constants
            .push(case.pair.default_prior().ln_joint_density(&shares)? - 0.5 * determinant.ln());
    }
    assert_near(constants[1], constants[0], 1e-12);
    Ok(())
}

#[test]
fn a_belief_by_quadrature_obeys_the_laws() -> Outcome {
    obeys(&NaturalBelief::new(Plain(GammaPoisson), 0.7, 2.0)?, &[])?;
    obeys(&NaturalBelief::new(Plain(GammaExponential), 3.0, 0.5)?, &[])
}

#[test]
fn quadrature_finds_a_normalizer_of_any_width() -> Outcome {
    for (shape, rate) in [(1e-3, 1e-3), (2.0, 1e9), (1e6, 3.0), (5.0, 1e-12)] {
        let exact = statrs::function::gamma::ln_gamma(shape) - shape * f64::ln(rate);
        assert_near(
            NaturalBelief::new(Plain(GammaPoisson), shape, rate)?.ln_normalizer(),
            exact,
            1e-11,
        );
        if shape > 1.0 {
            assert_near(
                NaturalBelief::new(Plain(GammaExponential), rate, shape - 1.0)?.ln_normalizer(),
                exact,
                1e-11,
            );
        }
    }
    Ok(())
}

/// Diaconis and Ylvisaker: n₀ > 0, and ν/n₀ strictly inside the range of T.
#[test]
fn a_prior_is_proper_exactly_when_its_mean_is_possible() {
    let kind = |nu, n0| {
        NaturalBelief::new(Plain(BetaBernoulli), nu, n0)
            .err()
            .map(|error| error.kind())
    };
    assert_eq!(
        [kind(1.0, 2.0), kind(1e-6, 2.0), kind(1.999, 2.0)],
        [None; 3]
    );
    for (nu, n0) in [
        (0.0, 2.0),
        (2.0, 2.0),
        (0.3, 0.3),
        (3.0, 2.0),
        (-1.0, 2.0),
        (0.0, 0.0),
    ] {
        assert_eq!(kind(nu, n0), Some(ErrorKind::Improper), "{nu}, {n0}");
    }
}

/// With both unknown, T = (x, x²) and the template's prior ties the shape to the strength.
#[test]
fn the_normal_inverse_gamma_is_the_template_where_they_coincide() -> Outcome {
    let ln_normalizer = |sum: f64, squares: f64, n0: f64| {
        let (shape, scale) = (0.5 * (n0 + 3.0), 0.5 * (squares - sum * sum / n0));
        statrs::function::gamma::ln_gamma(shape) - shape * scale.ln() - 0.5 * n0.ln()
    };
    let (sum, squares, n0) = (3.0, 10.0, 2.0);
    let prior = NormalInverseGamma::new(
        sum / n0,
        n0,
        0.5 * (n0 + 3.0),
        0.5 * (squares - sum * sum / n0),
    )?;
    let mut model = Model::new(NormalMeanVariance, prior);
    model.observe_all([1.0, 4.0, -2.0])?;
    let ln_ratio =
        ln_normalizer(sum + 3.0, squares + 21.0, n0 + 3.0) - ln_normalizer(sum, squares, n0);
    assert_near(
        model.ln_evidence()?.ok_or("none")?,
        ln_ratio - 1.5 * std::f64::consts::TAU.ln(),
        1e-13,
    );
    Ok(())
}
