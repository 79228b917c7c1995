//! Conditions on rows.

use conjugate_formula::Condition;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

#[test]
fn logic_has_three_values_as_in_r() {
    let (yes, no) = (Some(true), Some(false));
    for (text, answers, expected) in [
        ("a & b", [None, no, None], no),
        ("a & b", [None, yes, None], None),
        ("a | b", [None, yes, None], yes),
        ("!(a | b)", [None, no, None], None),
        ("a | b & c", [yes, no, no], yes),
        ("!a > 1 & b", [no, no, None], no),
        ("x %in% c(1, 2)", [yes, None, None], no),
        ("x %in% c(1, NA)", [yes, None, None], yes),
    ] {
        let condition = Condition::parse(text).unwrap();
        let result = condition.evaluate(|test| Ok::<_, ()>(answers[test]));
        assert_eq!(result, Ok(expected), "{text}");
    }
}

#[test]
fn no_condition_panics_and_every_fault_lies_within_it() {
    let pieces =
        Vec::from_iter("x x 1 ( ) ! & | < == ≥ %in% c( , is.na( “ ” ' ` - 값 \u{A0}".split(' '));
    let (rng, mut accepted) = (&mut StdRng::seed_from_u64(2), 0);
    for _ in 0..10_000 {
        let parts = (0..rng.random_range(0..8)).map(|_| pieces[rng.random_range(0..pieces.len())]);
        let text = String::from_iter(parts);
        match Condition::parse(&text) {
            Err(fault) => assert!(text.get(fault.span().unwrap()).is_some(), "{text}"),
            Ok(_) => accepted += 1,
        }
    }
    assert!(accepted > 100);
    assert!(Condition::parse(&"!(".repeat(10_000)).is_err());
}
