//! Registers each family: its known constants, how to make it from them, and its formulas.

use conjugate_distributions::*;

use super::{Listing, Notation, register};

#[rustfmt::skip]
pub fn listings() -> Vec<Listing> {
    let notation = |symbol, likelihood, update| Notation { symbol, likelihood, update };
    vec![
        register(&[], |_| Ok(BetaBernoulli), notation(r"\theta", r"\mathrm{Bernoulli}(\theta)", r"a + h,\; b + n - h")),
        register(&[], |_| Ok(BetaBinomial), notation(r"\theta", r"\mathrm{Binomial}(n_i, \theta)", r"a + \sum y_i,\; b + \sum (n_i - y_i)")),
        register(&[], |_| Ok(BetaGeometric), notation(r"\theta", r"\mathrm{Geometric}(\theta)", r"a + n,\; b + \sum y_i")),
        register(&["successes"], |known| BetaNegativeBinomial::new(known.value()?), notation(r"\theta", r"\mathrm{NegativeBinomial}(r, \theta)", r"a + nr,\; b + \sum y_i")),
        register(&[], |_| Ok(GammaPoisson), notation(r"\lambda", r"\mathrm{Poisson}(\lambda t_i)", r"a + \sum y_i,\; b + \sum t_i")),
        super::categorical::listing(notation(r"\theta", r"\mathrm{Categorical}(\theta)", r"\alpha_1 + n_1, \ldots, \alpha_k + n_k")),
        register(&[], |known| DirichletMultinomial::new(known.columns), notation(r"\theta", r"\mathrm{Multinomial}(N_i, \theta)", r"\alpha_1 + n_1, \ldots, \alpha_k + n_k")),
        register(&[], |_| Ok(GammaExponential), notation(r"\lambda", r"\mathrm{Exponential}(\lambda)", r"a + n_{\mathrm{uncensored}},\; b + \sum y_i")),
        register(&["shape"], |known| GammaWeibull::new(known.value()?), notation(r"\lambda", r"\mathrm{Weibull}(k, \lambda^{-1/k})", r"a + n_{\mathrm{uncensored}},\; b + \sum y_i^k")),
        register(&["shape"], |known| GammaGamma::new(known.value()?), notation(r"\lambda", r"\mathrm{Gamma}(k, \lambda)", r"a + nk,\; b + \sum y_i")),
        register(&["shape"], |known| GammaInverseGamma::new(known.value()?), notation(r"\beta", r"\mathrm{InverseGamma}(k, \beta)", r"a + nk,\; b + \sum 1/y_i")),
        register(&["minimum"], |known| GammaPareto::new(known.value()?), notation(r"\alpha", r"\mathrm{Pareto}(\alpha, m)", r"a + n,\; b + \sum \ln(y_i/m)")),
        register(&["center"], |known| GammaLaplace::new(known.value()?), notation(r"\lambda", r"\mathrm{Laplace}(c, 1/\lambda)", r"a + n,\; b + \sum \lvert y_i - c \rvert")),
        register(&[], |_| Ok(ParetoUniform), notation(r"\theta", r"\mathrm{Uniform}(0, \theta)", r"a + n,\; \max(b, y_1, \ldots, y_n)")),
        register(&["sigma"], |known| if known.has_row_sigmas { Ok(NormalNormal::sigma_per_datum()) } else { NormalNormal::new(known.value()?) }, notation(r"\mu", r"\mathcal{N}(\mu, \sigma^2)", r"\mu_n, \tau_n^2")),
        register(&["mean"], |known| NormalVariance::new(known.value()?), notation(r"\sigma^2", r"\mathcal{N}(\mu, \sigma^2)", r"a + \tfrac{n}{2},\; b + \tfrac12 \sum (y_i - \mu)^2")),
        register(&[], |_| Ok(NormalMeanVariance), notation(r"(\mu, \sigma^2)", r"\mathcal{N}(\mu, \sigma^2)", r"\tfrac{\kappa m + n\bar{y}}{\kappa + n},\; \kappa + n,\; a + \tfrac{n}{2},\; b + \tfrac12 \sum (y_i - \bar{y})^2 + \tfrac{\kappa n (\bar{y} - m)^2}{2(\kappa + n)}")),
        register(&[], |_| Ok(LogNormal), notation(r"(\mu, \sigma^2)", r"\mathrm{LogNormal}(\mu, \sigma^2),\; z_i = \ln y_i", r"\tfrac{\kappa m + n\bar{z}}{\kappa + n},\; \kappa + n,\; a + \tfrac{n}{2},\; b + \tfrac12 \sum (z_i - \bar{z})^2 + \tfrac{\kappa n (\bar{z} - m)^2}{2(\kappa + n)}")),
    ]
}
