//! The catalogue of conjugate pairs: a file for each, declared and exported here.

mod beta_bernoulli;
mod beta_binomial;
mod beta_geometric;
mod beta_negative_binomial;
mod dirichlet_categorical;
mod dirichlet_multinomial;
mod gamma_exponential;
mod gamma_gamma;
mod gamma_inverse_gamma;
mod gamma_laplace;
mod gamma_pareto;
mod gamma_poisson;
mod gamma_weibull;
mod log_normal;
mod normal;
mod normal_normal;
mod normal_variance;
mod pareto_uniform;

pub use beta_bernoulli::BetaBernoulli;
pub use beta_binomial::BetaBinomial;
pub use beta_geometric::BetaGeometric;
pub use beta_negative_binomial::BetaNegativeBinomial;
pub use dirichlet_categorical::DirichletCategorical;
pub use dirichlet_multinomial::DirichletMultinomial;
pub use gamma_exponential::GammaExponential;
pub use gamma_gamma::GammaGamma;
pub use gamma_inverse_gamma::GammaInverseGamma;
pub use gamma_laplace::GammaLaplace;
pub use gamma_pareto::GammaPareto;
pub use gamma_poisson::GammaPoisson;
pub use gamma_weibull::GammaWeibull;
pub use log_normal::LogNormal;
pub use normal::NormalMeanVariance;
pub use normal_normal::NormalNormal;
pub use normal_variance::NormalVariance;
pub use pareto_uniform::ParetoUniform;
