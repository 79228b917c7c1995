//! Values from high-precision arithmetic. `tests/reference/generate.py` writes the JSON files.

use std::collections::BTreeMap;

use conjugate_distributions::*;
use serde::Deserialize;
use serde_json::Value;

use crate::support::{Outcome, assert_near, assert_relative, is_near};

fn named(family: &str, p: f64, q: f64) -> Result<Box<dyn Univariate>, Error> {
    Ok(match family {
        "beta" => Box::new(Beta::new(p, q)?),
        "gamma" => Box::new(Gamma::new(p, q)?),
        "inverse-gamma" => Box::new(InverseGamma::new(p, q)?),
        "root-inverse-gamma" => Box::new(InverseGamma::new(p, q)?.sqrt()),
        "student-t" => Box::new(StudentT::new(0.0, q, p)?),
        other => panic!("unknown family {other}"),
    })
}

fn records(json: &str) -> Vec<Value> {
    let records: Vec<Value> = serde_json::from_str(json).expect("a JSON array");
    assert!(!records.is_empty());
    records
}

fn numbers<const N: usize>(record: &Value, keys: [&str; N]) -> [f64; N] {
    keys.map(|key| record[key].as_f64().expect("a number"))
}

#[test]
fn quantiles_hold_to_twelve_digits() -> Outcome {
    let rows: Vec<&str> = include_str!("../reference/quantiles.csv")
        .lines()
        .skip(1)
        .collect();
    assert_eq!(rows.len(), 174);
    for row in rows {
        println!("{row}");
        let cells: Vec<&str> = row.split(',').collect();
        let second = if cells[2].is_empty() {
            1.0
        } else {
            cells[2].parse()?
        };
        let found = named(cells[0], cells[1].parse()?, second)?.quantile(cells[3].parse()?)?;
        assert_relative(found, cells[4].parse()?, 1e-12);
    }
    Ok(())
}

#[derive(Debug, Deserialize)]
struct Fit {
    model: String,
    size: f64,
    known: f64,
    prior: BTreeMap<String, f64>,
    rows: Vec<Vec<f64>>,
    ln_evidence: f64,
}

impl Fit {
    fn by<C: Conjugate>(
        &self,
        pair: C,
        datum: fn(&[f64]) -> C::Datum,
    ) -> Result<Option<f64>, Error> {
        assert_eq!(pair.name(), self.model);
        let keys: Vec<_> = self.prior.clone().into_iter().collect();
        let mut model = Model::new(pair.clone(), pair.prior_from_keys(&keys)?);
        for (&weight, values) in self.rows.iter().filter_map(|row| row.split_last()) {
            model.observe_weighted(datum(values), weight)?;
        }
        model.ln_evidence()
    }

    fn found(&self) -> Result<Option<f64>, Error> {
        let (known, first) = (self.known, |row: &[f64]| row[0]);
        let lifetime = |row: &[f64]| (row[0], row[1] == 1.0).into();
        match self.model.as_str() {
            "beta-bernoulli" => self.by(BetaBernoulli, |row| row[0] == 1.0),
            "beta-binomial" => self.by(BetaBinomial, |row| (row[0], row[1]).into()),
            "beta-geometric" => self.by(BetaGeometric, first),
            "beta-negative-binomial" => self.by(BetaNegativeBinomial::new(known)?, first),
            "gamma-poisson" => self.by(GammaPoisson, |row| (row[0], row[1]).into()),
            "dirichlet-categorical" => {
                self.by(DirichletCategorical::new(3)?, |row| row[0] as usize)
            }
            "dirichlet-multinomial" => self.by(DirichletMultinomial::new(3)?, <[f64]>::to_vec),
            "gamma-exponential" => self.by(GammaExponential, lifetime),
            "gamma-weibull" => self.by(GammaWeibull::new(known)?, lifetime),
            "gamma-gamma" => self.by(GammaGamma::new(known)?, first),
            "gamma-inverse-gamma" => self.by(GammaInverseGamma::new(known)?, first),
            "gamma-pareto" => self.by(GammaPareto::new(known)?, first),
            "gamma-laplace" => self.by(GammaLaplace::new(known)?, first),
            "pareto-uniform" => self.by(ParetoUniform, first),
            "normal-normal" => self.by(NormalNormal::sigma_per_datum(), |row| {
                (row[0], row[1]).into()
            }),
            "normal-variance" => self.by(NormalVariance::new(known)?, first),
            "normal" => self.by(NormalMeanVariance, first),
            _ => self.by(LogNormal, first),
        }
    }
}

#[test]
fn the_evidence_of_every_pair_holds_at_every_size() -> Outcome {
    let fits: Vec<Fit> = serde_json::from_str(include_str!("../reference/evidence.json"))?;
    assert_eq!(fits.len(), 360);
    let mut worst = [0.0_f64; 2];
    for fit in fits {
        let found = fit.found()?.ok_or("no evidence")?;
        let is_huge = fit.size > 1e12;
        assert!(
            is_near(found, fit.ln_evidence, if is_huge { 1e-6 } else { 1e-9 }),
            "{found} for {fit:?}"
        );
        let worst = &mut worst[usize::from(is_huge)];
        *worst = worst.max((found - fit.ln_evidence).abs() / found.abs().max(1.0));
    }
    println!(
        "worst error: {:.1e} up to 1e12, {:.1e} at 1e15",
        worst[0], worst[1]
    );
    Ok(())
}

#[test]
fn densities_hold_at_every_size() -> Outcome {
    for record in records(include_str!("../reference/densities.json")) {
        println!("{record}");
        let [p, q, x, expected] = numbers(&record, ["p", "q", "x", "ln_density"]);
        let family = record["family"].as_str().ok_or("no family")?;
        // Squaring x rounds it, which at shape p moves the density by about 1e-15 √p.
        let rounding = if family == "root-inverse-gamma" {
            1e-15 * p.sqrt()
        } else {
            0.0
        };
        assert_near(
            named(family, p, q)?.ln_density(x),
            expected,
            1e-13 + rounding,
        );
    }
    Ok(())
}

#[test]
fn the_moments_of_sigma_do_not_cancel() -> Outcome {
    for record in records(include_str!("../reference/root_moments.json")) {
        let [shape, scale, mean, sd] = numbers(&record, ["shape", "scale", "mean", "sd"]);
        let sigma = InverseGamma::new(shape, scale)?.sqrt();
        assert_relative(sigma.mean().ok_or("no mean")?, mean, 1e-13);
        assert_relative(sigma.sd().ok_or("no sd")?, sd, 1e-12);
    }
    Ok(())
}

#[test]
fn long_predictive_tails_equal_their_sums() -> Outcome {
    for record in records(include_str!("../reference/count_tails.json")) {
        println!("{record}");
        let [a, b, next, count, cdf, survival] =
            numbers(&record, ["a", "b", "next", "count", "cdf", "survival"]);
        let predictive = match record["model"] == "beta-binomial" {
            true => Model::new(BetaBinomial, Beta::new(a, b)?).predictive(next)?,
            false => Model::new(BetaGeometric, Beta::new(a, b)?).predictive(next)?,
        };
        assert_relative(predictive.cdf(count), cdf, 1e-10);
        assert_relative(predictive.survival(count), survival, 1e-10);
    }
    Ok(())
}

#[test]
fn comparisons_of_betas_hold_to_nine_places() -> Outcome {
    #[derive(Debug, Deserialize)]
    struct Comparison {
        first: (f64, f64),
        second: (f64, f64),
        greater: f64,
        difference: (f64, f64),
        ratio: (f64, f64),
    }
    for record in records(include_str!("../reference/comparisons.json")) {
        println!("{record}");
        let known = Comparison::deserialize(record)?;
        let first = Beta::new(known.first.0, known.first.1)?;
        let second = Beta::new(known.second.0, known.second.1)?;
        assert_near(probability_greater(&first, &second)?, known.greater, 1e-9);
        let (difference, ratio) = (Difference::new(first, second)?, Ratio::new(first, second)?);
        for (derived, (x, cdf)) in [
            (&difference as &dyn Univariate, known.difference),
            (&ratio, known.ratio),
        ] {
            assert_near(derived.cdf(x), cdf, 1e-9);
            assert_near(derived.survival(x), 1.0 - cdf, 1e-9);
        }
    }
    Ok(())
}
