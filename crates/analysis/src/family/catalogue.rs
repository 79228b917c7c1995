//! Registers each family: its known constants, how to make it from them, and its formulas.

use conjugate_distributions::*;

use super::categorical;
use super::entry::Entry;
use super::register::register;
use crate::listing::Listing;

pub fn listings() -> Vec<Listing> {
    vec![
        register(
            &[],
            |_| Ok(BetaBernoulli),
            Entry {
                symbol: r"\theta",
                likelihood: r"\mathrm{Bernoulli}(\theta)",
                prior: "a, b",
                update: r"a + h,\; b + n - h",
                has_counts: false,
                has_unit_of_data: false,
                has_known_noise: false,
                is_normal: false,
            },
        ),
        register(
            &[],
            |_| Ok(BetaBinomial),
            Entry {
                symbol: r"\theta",
                likelihood: r"\mathrm{Binomial}(n_i, \theta)",
                prior: "a, b",
                update: r"a + \sum y_i,\; b + \sum (n_i - y_i)",
                has_counts: true,
                has_unit_of_data: false,
                has_known_noise: false,
                is_normal: false,
            },
        ),
        register(
            &[],
            |_| Ok(BetaGeometric),
            Entry {
                symbol: r"\theta",
                likelihood: r"\mathrm{Geometric}(\theta)",
                prior: "a, b",
                update: r"a + n,\; b + \sum y_i",
                has_counts: true,
                has_unit_of_data: false,
                has_known_noise: false,
                is_normal: false,
            },
        ),
        register(
            &["successes"],
            |known| BetaNegativeBinomial::new(known.value()?),
            Entry {
                symbol: r"\theta",
                likelihood: r"\mathrm{NegativeBinomial}(r, \theta)",
                prior: "a, b",
                update: r"a + nr,\; b + \sum y_i",
                has_counts: true,
                has_unit_of_data: false,
                has_known_noise: false,
                is_normal: false,
            },
        ),
        register(
            &[],
            |_| Ok(GammaPoisson),
            Entry {
                symbol: r"\lambda",
                likelihood: r"\mathrm{Poisson}(\lambda t_i)",
                prior: "a, b",
                update: r"a + \sum y_i,\; b + \sum t_i",
                has_counts: true,
                has_unit_of_data: false,
                has_known_noise: false,
                is_normal: false,
            },
        ),
        categorical::listing(Entry {
            symbol: r"\theta",
            likelihood: r"\mathrm{Categorical}(\theta)",
            prior: r"\alpha_1, \ldots, \alpha_k",
            update: r"\alpha_1 + n_1, \ldots, \alpha_k + n_k",
            has_counts: false,
            has_unit_of_data: false,
            has_known_noise: false,
            is_normal: false,
        }),
        register(
            &[],
            |known| DirichletMultinomial::new(known.columns),
            Entry {
                symbol: r"\theta",
                likelihood: r"\mathrm{Multinomial}(N_i, \theta)",
                prior: r"\alpha_1, \ldots, \alpha_k",
                update: r"\alpha_1 + n_1, \ldots, \alpha_k + n_k",
                has_counts: true,
                has_unit_of_data: false,
                has_known_noise: false,
                is_normal: false,
            },
        ),
        register(
            &[],
            |_| Ok(GammaExponential),
            Entry {
                symbol: r"\lambda",
                likelihood: r"\mathrm{Exponential}(\lambda)",
                prior: "a, b",
                update: r"a + n_{\mathrm{uncensored}},\; b + \sum y_i",
                has_counts: false,
                has_unit_of_data: false,
                has_known_noise: false,
                is_normal: false,
            },
        ),
        register(
            &["shape"],
            |known| GammaWeibull::new(known.value()?),
            Entry {
                symbol: r"\lambda",
                likelihood: r"\mathrm{Weibull}(k, \lambda^{-1/k})",
                prior: "a, b",
                update: r"a + n_{\mathrm{uncensored}},\; b + \sum y_i^k",
                has_counts: false,
                has_unit_of_data: false,
                has_known_noise: false,
                is_normal: false,
            },
        ),
        register(
            &["shape"],
            |known| GammaGamma::new(known.value()?),
            Entry {
                symbol: r"\lambda",
                likelihood: r"\mathrm{Gamma}(k, \lambda)",
                prior: "a, b",
                update: r"a + nk,\; b + \sum y_i",
                has_counts: false,
                has_unit_of_data: false,
                has_known_noise: false,
                is_normal: false,
            },
        ),
        register(
            &["shape"],
            |known| GammaInverseGamma::new(known.value()?),
            Entry {
                symbol: r"\beta",
                likelihood: r"\mathrm{InverseGamma}(k, \beta)",
                prior: "a, b",
                update: r"a + nk,\; b + \sum 1/y_i",
                has_counts: false,
                has_unit_of_data: true,
                has_known_noise: false,
                is_normal: false,
            },
        ),
        register(
            &["minimum"],
            |known| GammaPareto::new(known.value()?),
            Entry {
                symbol: r"\alpha",
                likelihood: r"\mathrm{Pareto}(\alpha, m)",
                prior: "a, b",
                update: r"a + n,\; b + \sum \ln(y_i/m)",
                has_counts: false,
                has_unit_of_data: false,
                has_known_noise: false,
                is_normal: false,
            },
        ),
        register(
            &["center"],
            |known| GammaLaplace::new(known.value()?),
            Entry {
                symbol: r"\lambda",
                likelihood: r"\mathrm{Laplace}(c, 1/\lambda)",
                prior: "a, b",
                update: r"a + n,\; b + \sum \lvert y_i - c \rvert",
                has_counts: false,
                has_unit_of_data: false,
                has_known_noise: false,
                is_normal: false,
            },
        ),
        register(
            &[],
            |_| Ok(ParetoUniform),
            Entry {
                symbol: r"\theta",
                likelihood: r"\mathrm{Uniform}(0, \theta)",
                prior: "a, b",
                update: r"a + n,\; \max(b, y_1, \ldots, y_n)",
                has_counts: false,
                has_unit_of_data: true,
                has_known_noise: false,
                is_normal: false,
            },
        ),
        register(
            &["sigma"],
            |known| {
                if known.has_row_sigmas {
                    Ok(NormalNormal::sigma_per_datum())
                } else {
                    NormalNormal::new(known.value()?)
                }
            },
            Entry {
                symbol: r"\mu",
                likelihood: r"\mathcal{N}(\mu, \sigma^2)",
                prior: r"\mu_0, \tau_0^2",
                update: r"\mu_n, \tau_n^2",
                has_counts: false,
                has_unit_of_data: true,
                has_known_noise: true,
                is_normal: true,
            },
        ),
        register(
            &["mean"],
            |known| NormalVariance::new(known.value()?),
            Entry {
                symbol: r"\sigma^2",
                likelihood: r"\mathcal{N}(\mu, \sigma^2)",
                prior: "a, b",
                update: r"a + \tfrac{n}{2},\; b + \tfrac12 \sum (y_i - \mu)^2",
                has_counts: false,
                has_unit_of_data: false,
                has_known_noise: false,
                is_normal: true,
            },
        ),
        register(
            &[],
            |_| Ok(NormalMeanVariance),
            Entry {
                symbol: r"(\mu, \sigma^2)",
                likelihood: r"\mathcal{N}(\mu, \sigma^2)",
                prior: r"m, \kappa, a, b",
                update: concat!(
                    r"\tfrac{\kappa m + n\bar{y}}{\kappa + n},\; \kappa + n,\; a + \tfrac{n}{2},\; b + ",
                    r"\tfrac12 \sum (y_i - \bar{y})^2 + ",
                    r"\tfrac{\kappa n (\bar{y} - m)^2}{2(\kappa + n)}"
                ),
                has_counts: false,
                has_unit_of_data: true,
                has_known_noise: false,
                is_normal: true,
            },
        ),
        register(
            &[],
            |_| Ok(LogNormal),
            Entry {
                symbol: r"(\mu, \sigma^2)",
                likelihood: r"\mathrm{LogNormal}(\mu, \sigma^2),\; z_i = \ln y_i",
                prior: r"m, \kappa, a, b",
                update: concat!(
                    r"\tfrac{\kappa m + n\bar{z}}{\kappa + n},\; \kappa + n,\; a + \tfrac{n}{2},\; b + ",
                    r"\tfrac12 \sum (z_i - \bar{z})^2 + ",
                    r"\tfrac{\kappa n (\bar{z} - m)^2}{2(\kappa + n)}"
                ),
                has_counts: false,
                has_unit_of_data: false,
                has_known_noise: false,
                is_normal: false,
            },
        ),
    ]
}
