//! Random terms, as lme4 writes them.

use std::sync::Arc;

use conjugate_formula::ndarray::array;
use conjugate_formula::{Coding, Column, Design, Formula, RandomTerm};

fn parsed(text: &str) -> Formula {
    Formula::parse(text).unwrap()
}

fn in_full(term: &RandomTerm) -> String {
    let intercept = if term.has_intercept() { "1" } else { "0" };
    let slopes = String::from_iter(term.slopes().iter().flat_map(|slope| ["+", slope.name()]));
    let bar = if term.is_correlated() { "|" } else { "||" };
    format!("{intercept}{slopes}{bar}{}", term.name())
}

#[test]
fn random_terms_expand_as_in_lme4() {
    for (right, expected) in [
        ("(1 | g)", "1|g"),
        ("(1 | factor(g))", "1|g"),
        ("(1 | a/b/c)", "1|a, 1|a:b, 1|a:b:c"),
        ("(1 | a/(b/c))", "1|a, 1|a:b, 1|a:b:c"),
        ("(1 | a:b)", "1|a:b"),
        ("(1|a) + x + (1|b)", "1|a, 1|b"),
        ("(x | a/b)", "1+x|a, 1+x|a:b"),
        ("(1 + log(x) + I(z - 11) | g)", "1+log(x)+I(z - 11)|g"),
        ("(x - 1 | g)", "0+x|g"),
        ("(-1 + x | g)", "0+x|g"),
        ("(x || g)", "1+x||g"),
        ("(1 | g) + (0 + x | g)", "1|g, 0+x|g"),
    ] {
        let formula = parsed(&format!("y ~ {right}"));
        let terms = Vec::from_iter(formula.random_terms().iter().map(in_full));
        assert_eq!(terms.join(", "), expected);
        assert!(formula.has_intercept(), "{right}");
    }
}

#[test]
fn inputs_hold_the_slopes_after_the_fixed_part_and_not_the_groups() {
    let formula = parsed("y ~ (I(z - 1) + x | b) + w + x - w + (1 | a/c) + (1 | c:b)");
    assert_eq!(formula.inputs(), ["x", "z"]);
    assert_eq!(formula.clusters(), ["b", "a", "c"]);
    assert_eq!(formula.random_terms()[3].factors(), [2, 0]);
    assert!(formula.mentions().iter().any(|(name, _)| name == "a"));

    let columns = [&[1.0, 2.0][..], &[5.0, 7.0]];
    let slopes = formula.random_terms()[0].slopes();
    assert_eq!(slopes[0].values(&columns).unwrap(), [4.0, 6.0]);
    assert_eq!(slopes[1].values(&columns).unwrap(), [1.0, 2.0]);
    let coding = Coding::full(&Arc::new(formula), vec![Vec::new(); 2]).unwrap();
    let cells = coding.treatment().unwrap().evaluate_columns(&columns);
    assert_eq!(cells.unwrap(), array![[1.0], [2.0]]);
}

#[test]
fn the_fixed_part_keeps_its_own_words() {
    for (text, fixed) in [
        ("y ~ (1 | g)", "y ~ 1"),
        ("log(y) ~ a*b + (x | g) - 1", "log(y) ~ a*b - 1"),
        ("y ~ (1 | g) - 1 + x", "y ~ -1 + x"),
        ("y ~ ((1 | a) + (1 | b)) + .", "y ~ ."),
        ("y~x", "y~x"),
    ] {
        assert_eq!(parsed(text).without_random_terms(), fixed);
        assert!(parsed(fixed).random_terms().is_empty());
    }
}

#[test]
fn rewriting_a_formula_keeps_its_random_terms() {
    let formula = parsed("y ~ . - id + (x | a/b)");
    let formula = formula.with_dot_as(&["id", "x", "a", "b"]).unwrap();
    assert_eq!(formula.inputs(), ["x"]);
    assert_eq!(formula.without_removed(), "y ~ x + (x | a/b)");
    assert!(formula.is_same(&parsed("y ~ x + (1 + x | a) + (x | a:b)")));
    for other in ["y ~ x", "y ~ x + (x || a/b)", "y ~ x + (1 | a/b)"] {
        assert!(!formula.is_same(&parsed(other)), "{other}");
    }
    assert_eq!(parsed("y~x+(1|g)").without_removed(), "y~x+(1|g)");
}

#[test]
fn a_faulty_random_term_is_refused_at_its_place() {
    for (right, place, cause) in [
        ("x + 1 | g", "|", "own parentheses"),
        ("x:(1 | g)", "(1 | g)", "own parentheses"),
        ("x - (1 | g)", "(1 | g)", "own parentheses"),
        ("log((1 | g))", "(1 | g)", "own parentheses"),
        ("(1 | g) + (x | g)", "(x | g)", "(0 + x | g)"),
        ("(1 | a/b) + (1 | b:a)", "(1 | b:a)", "an intercept"),
        ("(x | g) + (0 + I(x) | g)", "I(x)", "a slope in"),
        ("(x + x | g)", "x", "already"),
        ("(1 | a/a)", "a", "already"),
        ("(1 | y)", "(1 | y)", "the response"),
        ("(log(y) | g)", "log(y)", "the response"),
        ("(g | g)", "g", "does not vary"),
        ("(poly(x, 2) | g)", "poly(x, 2)", "one numeric"),
        ("(factor(x) | g)", "factor(x)", "one numeric"),
        ("(x * z | g)", "x * z", "I(x * z)"),
        ("(age - 11 | g)", "11", "I(x - 11)"),
        ("(0 | g)", "0", "no intercept"),
        ("(1 | a + b)", "a + b", "(1 | a) + (1 | b)"),
    ] {
        let text = format!("y ~ {right}");
        let error = Formula::parse(&text).unwrap_err();
        assert_eq!(&text[error.span().unwrap()], place, "{text}");
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
    let error = parsed("y ~ x + (x | g)").take_as_labels(0).unwrap_err();
    assert_eq!(error.span(), Some(9..10));
    let error = Design::new("y ~ (1 | g)", &[("y", Column::Numbers(&[1.0]))]).unwrap_err();
    assert!(error.to_string().contains("conjugate-blr"));
}
