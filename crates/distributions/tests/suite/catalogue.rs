//! An example of each pair, with its likelihood as the textbook has it, and the laws run on all.

use conjugate_distributions::*;
use statrs::distribution::{self as textbook, Continuous, Discrete};

use crate::support::Outcome;
use crate::{by_name, model_laws, template_laws};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

pub struct Case<C: Conjugate> {
    pub pair: C,
    /// Two priors, the second of which disagrees with the data.
    pub priors: [C::Belief; 2],
    pub data: Vec<C::Datum>,
    /// Data to refuse, each with the value that the error must name.
    pub impossible: Vec<(C::Datum, &'static str)>,
    pub ln_density: fn(&C::Datum, &[f64]) -> Fallible<f64>,
    /// The datum that is one value of the predictive; `None` for categories.
    pub datum: Option<fn(f64) -> C::Datum>,
    /// Where the predictive density is not smooth.
    pub kinks: &'static [f64],
}

impl<C: Conjugate> Case<C> {
    pub fn fitted(&self) -> Result<Model<C>, Error> {
        let mut model = Model::new(self.pair.clone(), self.priors[0].clone());
        model.observe_all(self.data.clone())?;
        Ok(model)
    }

    pub fn textbook(&self, datum: &C::Datum, parameters: &[f64]) -> f64 {
        (self.ln_density)(datum, parameters).unwrap_or(f64::NEG_INFINITY)
    }

    pub fn ln_likelihood(&self, parameters: &[f64]) -> f64 {
        self.data
            .iter()
            .map(|datum| self.textbook(datum, parameters))
            .sum()
    }
}

macro_rules! tests {
    ($case:ident, $laws:ident: $($law:ident),+) => {
        $(#[test]
        fn $law() -> Outcome {
            $laws::$law(&super::$case()?)
        })+
    };
}

macro_rules! laws {
    ($($case:ident $(: $($extra:ident),+)?;)+) => {
        $(mod $case {
            use super::*;
            tests!($case, model_laws:
                batch_sequential_and_merged_updates_agree,
                a_weight_is_a_frequency,
                prior_times_likelihood_is_evidence_times_posterior,
                the_predictive_is_a_ratio_of_evidences,
                marginals_and_predictives_are_distributions,
                the_grid_agrees,
                the_mle_is_the_peak_of_the_likelihood,
                a_mixture_is_reweighted_by_evidence,
                impossible_data_are_named_and_change_nothing,
                forgetting_is_a_fractional_weight,
                serde_round_trips_to_the_bit,
                conflict_is_flagged_at_its_stated_rate
            );
            tests!($case, by_name: answers_the_same_as_any_pair);
            $(tests!($case, template_laws: $($extra),+);)?
        })+
    };
}

laws! {
    beta_bernoulli: follows_the_template;
    beta_binomial: follows_the_template;
    beta_geometric: follows_the_template;
    beta_negative_binomial: follows_the_template;
    gamma_poisson: follows_the_template;
    dirichlet_categorical: follows_the_vector_template;
    dirichlet_multinomial: follows_the_vector_template;
    gamma_exponential: follows_the_template;
    gamma_weibull: follows_the_template;
    gamma_gamma: follows_the_template;
    gamma_inverse_gamma: follows_the_template;
    gamma_pareto: follows_the_template;
    gamma_laplace: follows_the_template;
    pareto_uniform;
    normal_normal: follows_the_template;
    normal_variance: follows_the_template;
    normal;
    log_normal;
}

const VALUES: [f64; 6] = [1.3, 2.9, 1.1, 4.2, 2.0, 1.7];
const FAILURES: [f64; 6] = [2.0, 0.0, 5.0, 1.0, 1.0, 3.0];
const NOT_COUNTS: [(f64, &str); 4] = [
    (-5.0, "-5"),
    (2.5, "2.5"),
    (f64::NAN, "NaN"),
    (1e17, "1e17"),
];
const NOT_FINITE: [(f64, &str); 2] = [(f64::NAN, "NaN"), (f64::INFINITY, "inf")];
const NOT_POSITIVE: [(f64, &str); 3] = [(-1.5, "-1.5"), (0.0, "is 0"), (f64::NAN, "NaN")];
const LIFETIMES: [(f64, bool); 6] = [
    (1.3, false),
    (2.9, true),
    (0.4, false),
    (4.2, false),
    (0.0, true),
    (1.7, false),
];

fn into<A: Into<B>, B>(data: impl IntoIterator<Item = A>) -> Vec<B> {
    data.into_iter().map(Into::into).collect()
}

fn bad<A: Into<B>, B>(data: impl IntoIterator<Item = (A, &'static str)>) -> Vec<(B, &'static str)> {
    data.into_iter()
        .map(|(datum, named)| (datum.into(), named))
        .collect()
}

fn betas() -> Result<[Beta; 2], Error> {
    Ok([Beta::new(9.0, 12.5)?, Beta::new(400.0, 0.5)?])
}

fn gammas() -> Result<[Gamma; 2], Error> {
    Ok([Gamma::new(8.5, 9.0)?, Gamma::new(900.0, 20.0)?])
}

fn dirichlets() -> Result<[Dirichlet; 2], Error> {
    Ok([
        Dirichlet::new([2.0, 3.5, 1.5])?,
        Dirichlet::new([900.0, 1.0, 2.0])?,
    ])
}

fn normal_inverse_gammas() -> Result<[NormalInverseGamma; 2], Error> {
    Ok([
        NormalInverseGamma::new(1.0, 2.0, 9.0, 4.0)?,
        NormalInverseGamma::new(-9.0, 50.0, 30.0, 3.0)?,
    ])
}

pub fn beta_bernoulli() -> Result<Case<BetaBernoulli>, Error> {
    Ok(Case {
        pair: BetaBernoulli,
        priors: betas()?,
        data: vec![true, false, false, true, false, false],
        impossible: vec![],
        ln_density: |&yes, p| Ok(textbook::Bernoulli::new(p[0])?.ln_pmf(yes.into())),
        datum: Some(|x| x == 1.0),
        kinks: &[],
    })
}

pub fn beta_binomial() -> Result<Case<BetaBinomial>, Error> {
    Ok(Case {
        pair: BetaBinomial,
        priors: betas()?,
        data: into([(3, 10), (0, 4), (0, 0), (7, 7), (11, 40), (1, 1)]),
        impossible: bad([
            ((12.0, 10.0), "12"),
            ((-5.0, 10.0), "-5"),
            ((1.0, 2.5), "2.5"),
            ((f64::NAN, 3.0), "NaN"),
        ]),
        ln_density: |x, p| {
            Ok(textbook::Binomial::new(p[0], x.trials as u64)?.ln_pmf(x.successes as u64))
        },
        datum: Some(|x| (x, 1.0).into()),
        kinks: &[],
    })
}

pub fn beta_geometric() -> Result<Case<BetaGeometric>, Error> {
    Ok(Case {
        pair: BetaGeometric,
        priors: betas()?,
        data: into(FAILURES),
        impossible: bad(NOT_COUNTS),
        ln_density: |&x, p| Ok(textbook::Geometric::new(p[0])?.ln_pmf(x as u64 + 1)),
        datum: Some(|x| x),
        kinks: &[],
    })
}

pub fn beta_negative_binomial() -> Result<Case<BetaNegativeBinomial>, Error> {
    Ok(Case {
        pair: BetaNegativeBinomial::new(2.5)?,
        priors: betas()?,
        data: into(FAILURES),
        impossible: bad(NOT_COUNTS),
        ln_density: |&x, p| Ok(textbook::NegativeBinomial::new(2.5, p[0])?.ln_pmf(x as u64)),
        datum: Some(|x| x),
        kinks: &[],
    })
}

pub fn gamma_poisson() -> Result<Case<GammaPoisson>, Error> {
    Ok(Case {
        pair: GammaPoisson,
        priors: gammas()?,
        data: into([(3, 2.5), (0, 1.0), (2, 1.0), (9, 7.0), (2, 1.0), (0, 0.25)]),
        impossible: [
            bad(NOT_COUNTS),
            bad([((3.0, 0.0), "is 3"), ((1.0, -2.0), "-2")]),
        ]
        .concat(),
        ln_density: |x, p| Ok(textbook::Poisson::new(p[0] * x.exposure)?.ln_pmf(x.count as u64)),
        datum: Some(Into::into),
        kinks: &[],
    })
}

pub fn dirichlet_categorical() -> Result<Case<DirichletCategorical>, Error> {
    Ok(Case {
        pair: DirichletCategorical::new(3)?,
        priors: dirichlets()?,
        data: vec![1, 2, 1, 0, 1, 2],
        impossible: vec![(7, "7")],
        ln_density: |&x, p| Ok(p[x].ln()),
        datum: None,
        kinks: &[],
    })
}

pub fn dirichlet_multinomial() -> Result<Case<DirichletMultinomial>, Error> {
    Ok(Case {
        pair: DirichletMultinomial::new(3)?,
        priors: dirichlets()?,
        data: into([
            [3.0, 5.0, 1.0],
            [0.0, 0.0, 0.0],
            [0.0, 4.0, 2.0],
            [1.0, 0.0, 0.0],
            [6.0, 9.0, 4.0],
        ]),
        impossible: vec![
            (vec![1.0, -5.0, 0.0], "-5"),
            (vec![1.0, 2.5, 0.0], "2.5"),
            (vec![1.0; 4], "is 4"),
        ],
        ln_density: |x, p| {
            let counts: Vec<u64> = x.iter().map(|&count| count as u64).collect();
            let orders = statrs::function::factorial::multinomial(counts.iter().sum(), &counts);
            Ok(orders.ln()
                + x.iter()
                    .zip(p)
                    .map(|(&count, p)| p.powf(count).ln())
                    .sum::<f64>())
        },
        datum: None,
        kinks: &[],
    })
}

fn ln_weibull(shape: f64, x: &Lifetime, rate: f64) -> Fallible<f64> {
    let scale = rate.powf(-shape.recip());
    let ln_density = textbook::Weibull::new(shape, scale)?.ln_pdf(x.time);
    Ok(if x.censored {
        -(x.time / scale).powf(shape)
    } else {
        ln_density
    })
}

pub fn gamma_exponential() -> Result<Case<GammaExponential>, Error> {
    Ok(Case {
        pair: GammaExponential,
        priors: gammas()?,
        data: into([&LIFETIMES[..], &[(0.0, false)]].concat()),
        impossible: bad([((-1.5, false), "-1.5"), ((f64::INFINITY, true), "inf")]),
        ln_density: |x, p| ln_weibull(1.0, x, p[0]),
        datum: Some(Into::into),
        kinks: &[],
    })
}

pub fn gamma_weibull() -> Result<Case<GammaWeibull>, Error> {
    Ok(Case {
        pair: GammaWeibull::new(1.7)?,
        priors: gammas()?,
        data: into(LIFETIMES),
        impossible: [bad(NOT_POSITIVE), bad([(1e300, "1e300")])].concat(),
        ln_density: |x, p| ln_weibull(1.7, x, p[0]),
        datum: Some(Into::into),
        kinks: &[],
    })
}

pub fn gamma_gamma() -> Result<Case<GammaGamma>, Error> {
    Ok(Case {
        pair: GammaGamma::new(2.5)?,
        priors: gammas()?,
        data: into(VALUES),
        impossible: bad(NOT_POSITIVE),
        ln_density: |&x, p| Ok(textbook::Gamma::new(2.5, p[0])?.ln_pdf(x)),
        datum: Some(|x| x),
        kinks: &[],
    })
}

pub fn gamma_inverse_gamma() -> Result<Case<GammaInverseGamma>, Error> {
    Ok(Case {
        pair: GammaInverseGamma::new(4.5)?,
        priors: gammas()?,
        data: into(VALUES.map(|x| x / 7.0)),
        impossible: bad(NOT_POSITIVE),
        ln_density: |&x, p| Ok(textbook::Gamma::new(4.5, p[0])?.ln_pdf(x.recip()) - 2.0 * x.ln()),
        datum: Some(|x| x),
        kinks: &[],
    })
}

pub fn gamma_pareto() -> Result<Case<GammaPareto>, Error> {
    Ok(Case {
        pair: GammaPareto::new(1.1)?,
        priors: [Gamma::new(40.0, 16.0)?, gammas()?[1]],
        data: into(VALUES),
        impossible: bad([(0.9, "0.9"), (f64::NAN, "NaN")]),
        ln_density: |&x, p| Ok(textbook::Pareto::new(1.1, p[0])?.ln_pdf(x)),
        datum: Some(|x| x),
        kinks: &[],
    })
}

pub fn gamma_laplace() -> Result<Case<GammaLaplace>, Error> {
    Ok(Case {
        pair: GammaLaplace::new(2.0)?,
        priors: gammas()?,
        data: into(VALUES),
        impossible: bad(NOT_FINITE),
        ln_density: |&x, p| Ok((0.5 * p[0]).ln() - p[0] * (x - 2.0).abs()),
        datum: Some(|x| x),
        kinks: &[2.0],
    })
}

pub fn pareto_uniform() -> Result<Case<ParetoUniform>, Error> {
    Ok(Case {
        pair: ParetoUniform,
        priors: [Pareto::new(3.0, 3.5)?, Pareto::new(5.0, 60.0)?],
        data: into(VALUES),
        impossible: bad([(-1.5, "-1.5"), (f64::NAN, "NaN")]),
        ln_density: |&x, p| Ok(textbook::Uniform::new(0.0, p[0])?.ln_pdf(x)),
        datum: Some(|x| x),
        kinks: &[4.2, 60.0],
    })
}

pub fn normal_normal() -> Result<Case<NormalNormal>, Error> {
    Ok(Case {
        pair: NormalNormal::new(0.8)?,
        priors: [Normal::new(1.0, 2.0)?, Normal::new(-3.0, 0.2)?],
        data: [into(VALUES), into([(2.4, 0.3), (0.1, 5.0)])].concat(),
        impossible: [
            bad(NOT_FINITE),
            bad([((1.0, 0.0), "is 0"), ((1.0, -0.3), "-0.3")]),
        ]
        .concat(),
        ln_density: |x, p| Ok(textbook::Normal::new(p[0], x.sigma.unwrap_or(0.8))?.ln_pdf(x.value)),
        datum: Some(Into::into),
        kinks: &[],
    })
}

pub fn normal_variance() -> Result<Case<NormalVariance>, Error> {
    Ok(Case {
        pair: NormalVariance::new(2.0)?,
        priors: [InverseGamma::new(4.0, 3.0)?, InverseGamma::new(90.0, 1.0)?],
        data: into(VALUES),
        impossible: bad(NOT_FINITE),
        ln_density: |&x, p| Ok(textbook::Normal::new(2.0, p[0].sqrt())?.ln_pdf(x)),
        datum: Some(|x| x),
        kinks: &[],
    })
}

pub fn normal() -> Result<Case<NormalMeanVariance>, Error> {
    Ok(Case {
        pair: NormalMeanVariance,
        priors: normal_inverse_gammas()?,
        data: into(VALUES),
        impossible: bad(NOT_FINITE),
        ln_density: |&x, p| Ok(textbook::Normal::new(p[0], p[1])?.ln_pdf(x)),
        datum: Some(|x| x),
        kinks: &[],
    })
}

pub fn log_normal() -> Result<Case<LogNormal>, Error> {
    Ok(Case {
        pair: LogNormal,
        priors: normal_inverse_gammas()?,
        data: into(VALUES),
        impossible: bad(NOT_POSITIVE),
        ln_density: |&x, p| Ok(textbook::LogNormal::new(p[0], p[1])?.ln_pdf(x)),
        datum: Some(|x| x),
        kinks: &[],
    })
}
