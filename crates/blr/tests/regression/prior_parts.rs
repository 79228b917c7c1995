//! A prior can be read back and saved, and a weight found by its name.

use conjugate_blr::ndarray::array;
use conjugate_blr::{Basis, Error, InverseGamma, Posterior, Prior, PriorKind, Summary};

use crate::support::*;

/// Written by the release that first saved priors. Never regenerate it.
const FROZEN: &str = include_str!("../frozen/priors.json");

fn priors() -> Result<Vec<Prior>, Error> {
    let earlier: [Posterior; 2] =
        serde_json::from_str(include_str!("../frozen/posteriors.json")).unwrap();
    Ok(vec![
        Prior::reference(),
        Prior::reference().with_sigma(0.5)?.widened(3.0)?,
        Prior::normal(0.3, 2.0)?.with_flat_intercept()?,
        Prior::normal(array![[2.0, 0.5], [0.5, 1.0]], 0.1)?,
        Prior::normal_inverse_gamma([0.01, 4.0], 3.0, 0.5)?.with_mean(&[0.0, 1.0])?,
        Prior::g(30.0)?,
        Prior::empirical().standardized()?,
        Prior::empirical().with_alpha(0.7)?.with_sigma(0.2)?,
        Prior::from(earlier[0].clone()),
    ])
}

#[test]
fn a_prior_gives_back_exactly_what_it_was_given() -> Outcome {
    use PriorKind::*;
    let priors = priors()?;
    let numbers = |prior: &Prior| (prior.kind(), prior.alpha(), prior.known_sigma());
    assert_eq!(
        Vec::from_iter(priors.iter().map(numbers)),
        [
            (Reference, None, None),
            (Reference, None, Some(0.5)),
            (Normal, Some(0.3), Some(2.0)),
            (Normal, None, Some(0.1)),
            (NormalInverseGamma, None, None),
            (G, None, None),
            (Empirical, None, None),
            (Empirical, Some(0.7), Some(0.2)),
            (Earlier, None, None),
        ]
    );
    assert_eq!((priors[0].width(), priors[1].width()), (1.0, 3.0));
    assert!(priors[2].has_flat_intercept() && !priors[2].is_standardized());
    assert!(priors[6].is_standardized() && !priors[6].has_flat_intercept());
    let precision = |index: usize| priors[index].precision().unwrap();
    assert_eq!(
        precision(3).as_matrix().unwrap(),
        array![[2.0, 0.5], [0.5, 1.0]]
    );
    assert_eq!(precision(4).as_diagonal().unwrap(), [0.01, 4.0]);
    assert_eq!(priors[4].mean().unwrap(), [0.0, 1.0]);
    assert_eq!(
        priors[4].noise_variance(),
        Some(InverseGamma::new(3.0, 0.5)?)
    );
    assert_eq!(priors[5].g_value(), Some(30.0));
    assert_eq!(Prior::from(priors[8].earlier().unwrap().clone()), priors[8]);
    Ok(())
}

#[test]
fn saved_priors_still_load() -> Outcome {
    let priors = priors()?;
    let written = serde_json::to_string(&priors)?;
    assert_eq!(serde_json::from_str::<Vec<Prior>>(&written)?, priors);
    assert_eq!(serde_json::from_str::<Vec<Prior>>(FROZEN)?, priors);
    Ok(())
}

#[test]
fn a_saved_prior_that_no_constructor_makes_is_refused() -> Outcome {
    let priors = priors()?;
    let variance = serde_json::to_value(&priors[4])?["noise"].to_string();
    for (index, field, value, cause) in [
        (0, "format", "2", "format 2"),
        (0, "width", "0.0", "widening factor"),
        (0, "mean", "[1.0]", "a mean needs"),
        (0, "noise", &variance, "`noise`"),
        (2, "noise", "null", "`noise`"),
        (2, "noise", r#"{"sigma":-1.0}"#, "sigma must be"),
        (
            2,
            "weights",
            r#"{"normal":{"precision":{"diagonal":[0.0]}}}"#,
            "alpha must be",
        ),
        (5, "weights", r#"{"g":-1.0}"#, "g must be"),
        (8, "noise", r#"{"sigma":1.0}"#, "`noise`"),
    ] {
        let mut saved = serde_json::to_value(&priors[index])?;
        saved[field] = serde_json::from_str(value)?;
        let error = serde_json::from_value::<Prior>(saved).unwrap_err();
        assert!(error.to_string().contains(cause), "{field}: {error}");
    }
    Ok(())
}

#[test]
fn a_weight_is_found_by_a_name_that_only_it_has() -> Outcome {
    let (x, y) = cubic();
    let fit = |name| {
        Summary::from_data(Basis::polynomial(2)?.with_names([name])?, &x, &y)?
            .posterior(&Prior::reference())
    };
    let posterior = fit("dose")?;
    assert_eq!(posterior.weight_named("dose^2")?, posterior.weight(2)?);
    assert_eq!(
        posterior.weight_named("dos").unwrap_err().to_string(),
        "there is no weight `dos` among intercept, dose, dose^2"
    );
    let error = fit("intercept")?.weight_named("intercept").unwrap_err();
    assert!(error.to_string().contains("several"));
    Ok(())
}
