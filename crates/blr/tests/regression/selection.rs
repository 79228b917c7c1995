//! Every subset at once, against fitting each one.

use conjugate_blr::ndarray::{Array1, Array2, Axis, array};
use conjugate_blr::{
    Basis, Comparison, ErrorKind, Mixture, Prior, Rows, Selection, Summary, Term, Univariate,
};

use crate::support::*;

fn singles(features: std::ops::Range<usize>) -> Vec<Term> {
    features.map(|feature| Term::new([feature])).collect()
}

fn correlated(rows: usize, inputs: usize) -> (Array2<f64>, Array1<f64>) {
    let mut rng = rng(7);
    let x = matrix(rows, inputs, &mut rng) + matrix(rows, 1, &mut rng) + 50.0;
    let y = &x.column(0) - &x.column(2) * 0.4 + normals(rows, &mut rng) + 9.0;
    (x, y)
}

#[test]
fn probabilities_and_predictions_are_those_of_fitting_each_subset() -> Outcome {
    let (x, y) = correlated(25, 6);
    let sigmas = Array1::linspace(0.5, 2.0, 25);
    let point = array![51.0, 49.0, 50.5, 52.0, 48.0, 50.0];
    // The last input is always in, and the third term needs the first two.
    let groups = [vec![0], vec![3, 1], vec![2], vec![4]];
    let allowed: Vec<usize> = (0..16)
        .filter(|bits| bits & 4 == 0 || bits & 3 == 3)
        .collect();
    let priors = [
        Prior::reference(),
        Prior::reference().with_sigma(0.8)?.widened(0.5)?,
        Prior::g(25.0)?,
        Prior::g(9.0)?.with_sigma(1.2)?.widened(2.0)?,
    ];
    for (prior, intercept) in priors
        .iter()
        .flat_map(|prior| [(prior, true), (prior, false)])
    {
        let fit = |inputs: &[usize]| {
            let basis = if intercept {
                Basis::linear(inputs.len())
            } else {
                Basis::matrix(inputs.len())
            };
            Summary::from_rows(
                basis?,
                Rows::new(&x.select(Axis(1), inputs), &y).with_sigmas(&sigmas),
            )
        };
        let inputs_of = |bits: &usize| -> Vec<usize> {
            let taken = (0..4).filter(|term| bits >> term & 1 == 1);
            taken
                .flat_map(|term| groups[term].clone())
                .chain([5])
                .collect()
        };
        let each = allowed
            .iter()
            .map(|bits| fit(&inputs_of(bits)))
            .collect::<Result<Vec<_>, _>>()?;
        let comparison = Comparison::new(each, prior)?;

        let mut terms = groups
            .clone()
            .map(|group| Term::new(group.iter().map(|i| i + usize::from(intercept))));
        terms[2] = terms[2].clone().needing([0, 1]);
        let selection = Selection::new(&fit(&[0, 1, 2, 3, 4, 5])?, terms, prior)?;
        assert_eq!(selection.subsets(), allowed.len());
        let models = || allowed.iter().zip(comparison.models());
        for (term, &found) in selection.inclusion().iter().enumerate() {
            let with = models().filter(|(bits, _)| *bits >> term & 1 == 1);
            close(found, with.map(|(_, model)| model.probability).sum(), 1e-9);
        }
        let best = selection.best(3);
        close(best[0].probability, comparison.best().probability, 1e-9);
        assert!(best.len() == 3 && best.is_sorted_by(|a, b| a.probability >= b.probability));

        let mut parts = Vec::new();
        for (bits, model) in models() {
            let own = point.select(Axis(0), &inputs_of(bits));
            parts.push((model.probability, model.posterior.predictive(&own)?));
        }
        let (found, expected) = (selection.predictive(&point, None)?, Mixture::new(parts)?);
        for probability in [1e-6, 0.025, 0.5, 0.99] {
            close(
                found.quantile(probability)?,
                expected.quantile(probability)?,
                1e-8,
            );
        }
    }
    Ok(())
}

#[test]
fn the_powers_of_an_input_can_be_terms() -> Outcome {
    let (x, y) = cubic();
    let (summary, prior) = (polynomial(4, &x, &y), Prior::reference());
    let nested = (1..=4).map(|power| Term::new([power]).needing(0..power - 1));
    let selection = Selection::new(&summary, nested, &prior)?;
    let degrees = Comparison::of_degrees(&summary, 0..=4, &prior)?;
    for subset in selection.best(9) {
        close(
            subset.probability,
            degrees.models()[subset.terms.len()].probability,
            1e-9,
        );
    }
    close(
        selection.curve(&[0.3])?.quantile(0.1)?,
        degrees.curve(&[0.3])?.quantile(0.1)?,
        1e-9,
    );
    Ok(())
}

#[test]
fn the_units_of_y_change_nothing() -> Outcome {
    let (x, y) = correlated(30, 5);
    let inclusion = |y: Array1<f64>| {
        let summary = Summary::from_data(Basis::linear(5)?, &x, &y)?;
        Selection::new(&summary, singles(1..6), &Prior::reference())
            .map(|all| all.inclusion().to_vec())
    };
    for factor in [1e-120, 1e120] {
        all_close(&inclusion(&y * factor)?, &inclusion(y.clone())?, 1e-11);
    }
    Ok(())
}

#[test]
fn the_smallest_perfect_fit_wins() -> Outcome {
    let (x, _) = correlated(30, 4);
    let summary = Summary::from_data(Basis::linear(4)?, &x, &(&x.column(1) - &x.column(3)))?;
    let best = Selection::new(&summary, singles(1..5), &Prior::reference())?
        .best(1)
        .remove(0);
    assert_eq!(best.terms, [1, 3]);
    near(best.probability, 1.0, 1e-9);
    Ok(())
}

#[test]
fn what_cannot_be_weighed_is_refused() -> Outcome {
    let (x, y) = correlated(30, 21);
    let summary = Summary::from_data(Basis::linear(21)?, &x, &y)?;
    let kind =
        |terms: Vec<Term>, prior| Selection::new(&summary, terms, &prior).unwrap_err().kind();
    assert_eq!(
        kind(singles(1..22), Prior::reference()),
        ErrorKind::TooLarge
    );
    assert_eq!(
        kind(singles(1..3), Prior::empirical()),
        ErrorKind::InvalidParameter
    );
    for bad in [
        Term::new([]),
        Term::new([0]),
        Term::new([1]),
        Term::new([22]),
        Term::new([2]).needing([2]),
    ] {
        assert_eq!(
            kind(vec![Term::new([1]), bad], Prior::reference()),
            ErrorKind::InvalidParameter
        );
    }
    let flat = Summary::from_data(Basis::linear(21)?, &x, &[3.0; 30])?;
    assert!(Selection::new(&flat, singles(1..3), &Prior::reference()).is_err());
    Ok(())
}
