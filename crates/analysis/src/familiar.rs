//! The names that textbooks and other programs have for our models.

/// Each is in lower case and without signs, beside what does its work here.
const NAMES: [(&[&str], &str); 15] = [
    (
        &[
            "ttest",
            "t",
            "welch",
            "student",
            "twosample",
            "onesample",
            "ztest",
            "mean",
            "gaussian",
        ],
        "`normal`, with a group to compare two means",
    ),
    (
        &["paired", "pairedt", "pairedttest"],
        "`regression` with the formula `I(after - before) ~ 1`",
    ),
    (
        &["anova", "aov", "ancova", "manova", "emmeans", "tukey"],
        "`regression` with factors in its formula, and compare their labels",
    ),
    (
        &[
            "binomial",
            "binom",
            "binomtest",
            "beta",
            "proportion",
            "proptest",
            "ab",
            "abtest",
            "fisher",
        ],
        "`beta-binomial` for one proportion or several groups, or `logistic` if there are inputs",
    ),
    (&["bernoulli", "coin"], "`beta-bernoulli`"),
    (
        &[
            "multinomial",
            "categorical",
            "dirichlet",
            "chisq",
            "chisquare",
            "chisquared",
            "chisqtest",
        ],
        "`dirichlet-categorical` for a column of labels, or `dirichlet-multinomial` for columns of counts",
    ),
    (
        &[
            "lm",
            "ols",
            "linear",
            "linearregression",
            "polynomial",
            "correlation",
            "calibration",
            "brm",
            "blr",
        ],
        "`regression`",
    ),
    (
        &[
            "glm",
            "logit",
            "probit",
            "logisticregression",
            "poissonregression",
            "doseresponse",
        ],
        "`logistic` for outcomes, or `poisson` for counts",
    ),
    (
        &["negativebinomial", "negbin", "glmnb", "quasipoisson"],
        "`poisson` or `gamma-poisson` with extra noise",
    ),
    (
        &[
            "lmer",
            "lme",
            "mixed",
            "multilevel",
            "hierarchical",
            "repeatedmeasures",
        ],
        "`regression` with a random term in its formula, as in `y ~ x + (1 | subject)`",
    ),
    (
        &["rma", "meta", "metaanalysis"],
        "`normal-normal` with each row's sigma, and pool the rows",
    ),
    (&["rlm", "robust"], "`regression` with heavy noise"),
    (&["exponential", "waiting"], "`gamma-exponential`"),
    (
        &["weibull", "survival", "survreg", "lifetime"],
        "`gamma-weibull`",
    ),
    (&["lognormal"], "`log-normal`"),
];

pub fn hint(name: &str) -> Option<&'static str> {
    let bare = name
        .to_lowercase()
        .replace(|sign: char| !sign.is_alphanumeric(), "");
    let found = NAMES
        .iter()
        .find(|(names, _)| names.contains(&bare.as_str()));
    found.map(|(_, hint)| *hint)
}
