//! Linear mixed models with one grouping factor.

use conjugate_blr::ndarray::{Array1, Array2, s};
use conjugate_blr::{Basis, Groups, MixedPrior, MixedSummary, RandomTerm, Rows, Univariate};
use serde_json::{Value, json};

use crate::{Outcome, best_time};

/// Times the posterior, every parameter's interval and every group's effects.
///
/// The first column of `table` numbers the groups, and the rest are the inputs. A random slope is on
/// the first input. The answer counts the `calls`, so that the process's CPU time can be divided by them.
pub fn measure(table: &Array2<f64>, y: &Array1<f64>, has_slope: bool) -> Outcome<(f64, Value)> {
    let numbers = Vec::from_iter(table.column(0).iter().map(|&group| group as usize));
    let (x, mut calls) = (table.slice(s![.., 1..]), 0);
    let (time, answer) = best_time(1, || -> Outcome<Value> {
        calls += 1;
        let (mut term, mut groups) = (RandomTerm::new("g"), Groups::numbered(&numbers));
        if has_slope {
            (term, groups) = (term.with_slope("x"), groups.with_slopes(x.column(0)));
        }
        let mut summary = MixedSummary::new(Basis::linear(x.ncols())?, [term])?;
        summary.add_rows(Rows::new(x, y), &[groups])?;
        let fit = summary.posterior(&MixedPrior::default())?;

        let sigma = fit.sigma()?.ok_or("σ is unknown")?;
        let mut intervals = Vec::new();
        for weight in 0..=x.ncols() {
            intervals.push(fit.fixed().weight(weight)?.interval(0.95)?);
        }
        intervals.extend([sigma.interval(0.95)?, fit.sd(0, 0)?.interval(0.95)?]);
        if has_slope {
            intervals.push(fit.sd(0, 1)?.interval(0.95)?);
            intervals.push(fit.correlation(0, 0, 1)?.interval(0.95)?);
        }
        std::hint::black_box((&intervals, fit.effects(0)?));
        let slope = fit.fixed().mean()[1];
        Ok(json!({ "slope": slope, "width": intervals[1].width(), "sigma": sigma.median() }))
    });
    let mut answer = answer?;
    answer["calls"] = calls.into();
    Ok((time, answer))
}
