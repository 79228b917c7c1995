use std::sync::Arc;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::coding::{Coding, Level};
use super::terms::Formula;

fn terms(text: &str) -> String {
    let formula = Formula::parse(text).unwrap();
    let names = formula.terms.iter().map(|term| formula.term_name(term));
    Vec::from_iter(
        formula
            .has_intercept
            .then(|| "1".to_owned())
            .into_iter()
            .chain(names),
    )
    .join(" ")
}

#[test]
fn operators_expand_as_in_r() {
    for (text, expected) in [
        ("y ~ a * b + c", "1 a b c a:b"),
        ("y ~ a*b*c - a:b:c - 1", "a b c a:b a:c b:c"),
        ("y ~ (a + b + c)^2", "1 a b c a:b a:c b:c"),
        ("y ~ a / b", "1 a a:b"),
        ("y ~ 0 + a + a", "a"),
        ("log(y) ~ `odd name` + I(x^2)", "1 odd name I(x^2)"),
        ("I(after - before) ~ 1", "1"),
    ] {
        assert_eq!(terms(text), expected, "{text}");
    }
}

#[test]
fn a_fault_points_at_its_place() {
    for (text, place) in [
        ("y ~ a + + b", "+ b"),
        ("y ~ ln(x)", "ln(x)"),
        ("y ~ poly(x, 0.5)", "0.5)"),
        ("y ~ x^2", "x^2"),
        ("y ~ (a + b", ""),
    ] {
        assert_eq!(&text[Formula::parse(text).unwrap_err().span.start..], place);
    }
}

#[test]
fn no_text_panics_and_every_fault_lies_within_it() {
    let pieces = Vec::from_iter("x z 1 0 2 .5 1e999 + - * : ^ / ( ) , ` \" . = ~ log( I( poly( spline( fourier( factor( sqrt( 값 \t".split(' '));
    let (rng, mut accepted) = (&mut StdRng::seed_from_u64(1), 0);
    for _ in 0..30_000 {
        let right = (0..rng.random_range(0..9)).map(|_| pieces[rng.random_range(0..pieces.len())]);
        let text = format!("y ~ {}", String::from_iter(right));
        match Formula::parse(&text) {
            Err(fault) => assert!(text.get(fault.span).is_some(), "{text}"),
            Ok(formula) if formula.dots.is_empty() && !formula.terms.is_empty() => {
                let level = |value: f64| Level {
                    value,
                    name: value.to_string(),
                };
                let count = formula.inputs.names.len();
                let coding = Coding::full(
                    &Arc::new(formula),
                    vec![vec![level(1.0), level(2.0)]; count],
                );
                let cells = coding
                    .unwrap()
                    .evaluate_columns(&vec![&[1.0, 2.0][..]; count]);
                assert!(
                    cells.iter().flatten().all(|cell| cell.is_finite()),
                    "{text}"
                );
                accepted += 1;
            }
            Ok(_) => {}
        }
    }
    assert!(accepted > 300);
}
