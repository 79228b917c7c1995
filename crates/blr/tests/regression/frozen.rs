//! Files written by the first release must load for ever. Never regenerate them.

use conjugate_blr::{Basis, Optimum, Posterior, Prior, Rows, Stop, Summary};

use crate::support::*;

const X: [f64; 6] = [2001.0, 2002.0, 2003.0, 2004.0, 2005.0, 2006.0];
const Y: [f64; 6] = [1.1, 1.9, 3.2, 3.9, 5.4, 5.9];

fn bases() -> Result<Vec<Basis>, conjugate_blr::Error> {
    Ok(vec![
        Basis::polynomial(2)?
            .with_center(2000.0)?
            .with_scale(10.0)?
            .with_names(["year"])?,
        Basis::matrix(2)?,
        Basis::radial(3, [(0.0, 1.0)])?,
        Basis::fourier(2, [(0.0, 12.0)])?,
        Basis::spline(5, [(0.0, 1.0), (-1.0, 1.0)])?,
    ])
}

fn summary() -> Result<Summary, conjugate_blr::Error> {
    let rows = Rows::new(&X, &Y)
        .with_weights(&[1.0, 2.0, 1.0, 1.0, 3.0, 1.0])
        .with_sigmas(&[1.0, 1.0, 1.5, 1.5, 2.0, 2.0]);
    Summary::from_rows(bases()?.remove(0), rows)
}

#[test]
fn saved_bases_still_load() -> Outcome {
    assert_eq!(
        serde_json::from_str::<Vec<Basis>>(include_str!("../frozen/bases.json"))?,
        bases()?
    );
    Ok(())
}

#[test]
fn a_saved_summary_still_loads_and_merges() -> Outcome {
    let (mut loaded, mut fresh): (Summary, _) = (
        serde_json::from_str(include_str!("../frozen/summary.json"))?,
        summary()?,
    );
    assert_eq!(
        (loaded.rows(), loaded.weight(), loaded.range(0)),
        (6, 9.0, Some((2001.0, 2006.0)))
    );
    loaded.merge(&summary()?)?;
    fresh.merge(&summary()?)?;
    let prior = Prior::normal(0.1, 0.2)?;
    same_posterior(&loaded.posterior(&prior)?, &fresh.posterior(&prior)?, 1e-12);
    Ok(())
}

#[test]
fn saved_posteriors_still_load_and_predict() -> Outcome {
    let loaded: [Posterior; 2] = serde_json::from_str(include_str!("../frozen/posteriors.json"))?;
    for (loaded, prior) in loaded.iter().zip([Prior::reference(), Prior::empirical()]) {
        let fresh = summary()?.posterior(&prior)?;
        same_posterior(loaded, &fresh, 1e-10);
        close(
            loaded.predictive(&[2010.0])?.scale(),
            fresh.predictive(&[2010.0])?.scale(),
            1e-10,
        );
    }
    Ok(())
}

#[test]
fn saved_optima_still_load() -> Outcome {
    let loaded: Vec<Optimum> = serde_json::from_str(include_str!("../frozen/optima.json"))?;
    let stops: Vec<Stop> = loaded.iter().map(|optimum| optimum.stop).collect();
    assert_eq!(
        stops,
        [
            Stop::Interior,
            Stop::NoSignal,
            Stop::PerfectFit,
            Stop::GridEdge
        ]
    );
    assert_eq!((loaded[0].alpha, loaded[0].sigma), (0.36, 0.17));
    Ok(())
}
