//! From text to terms, and from a table to its design.

use std::sync::Arc;

use conjugate_formula::ndarray::array;
use conjugate_formula::{Coding, Column, Design, ErrorKind, Formula, Level};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

fn terms(text: &str) -> String {
    let formula = Formula::parse(text).unwrap();
    let names = formula.terms().iter().map(|term| formula.term_name(term));
    Vec::from_iter(
        formula
            .has_intercept()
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
        assert_eq!(
            &text[Formula::parse(text).unwrap_err().span().unwrap().start..],
            place
        );
    }
}

#[test]
fn no_text_panics_and_every_fault_lies_within_it() {
    let pieces = Vec::from_iter("x z 1 0 2 .5 1e999 + - * : ^ / ( ) , ` \" . = ~ log( I( poly( spline( fourier( factor( sqrt( | || (1| |g) 값 \t".split(' '));
    let (rng, mut accepted) = (&mut StdRng::seed_from_u64(1), 0);
    for _ in 0..40_000 {
        let right = (0..rng.random_range(0..9)).map(|_| pieces[rng.random_range(0..pieces.len())]);
        let text = format!("y ~ {}", String::from_iter(right));
        match Formula::parse(&text) {
            Err(fault) => assert!(text.get(fault.span().unwrap()).is_some(), "{text}"),
            Ok(formula) if !formula.has_dot() && !formula.terms().is_empty() => {
                let level = |value: f64| Level::new(value, value.to_string());
                let count = formula.inputs().len();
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

const TABLE: [(&str, Column<'static>); 4] = [
    ("y", Column::Numbers(&[1.0, 2.0, 4.0, 8.0])),
    ("soil", Column::Labels(&["Loam", "clay", "sand", "clay"])),
    ("water", Column::Numbers(&[1.0, 2.0, 3.0, 5.0])),
    ("plot", Column::Numbers(&[10.0, 9.0, 10.0, 9.0])),
];

#[test]
fn a_design_has_the_columns_that_r_gives() {
    for (text, names, last_rows) in [
        ("y ~ 1", "intercept", array![[1.0], [1.0]]),
        (
            "y ~ soil",
            "intercept soil[Loam] soil[sand]",
            array![[1.0, 0.0, 1.0], [1.0, 0.0, 0.0]],
        ),
        (
            "y ~ soil:water - 1",
            "soil[clay]:water soil[Loam]:water soil[sand]:water",
            array![[0.0, 0.0, 3.0], [5.0, 0.0, 0.0]],
        ),
        (
            "y ~ poly(water, 2)",
            "intercept water water^2",
            array![[1.0, 3.0, 9.0], [1.0, 5.0, 25.0]],
        ),
        (
            "y ~ factor(plot)",
            "intercept factor(plot)[10]",
            array![[1.0, 1.0], [1.0, 0.0]],
        ),
        (
            "y ~ . - soil",
            "intercept water plot",
            array![[1.0, 3.0, 10.0], [1.0, 5.0, 9.0]],
        ),
    ] {
        let design = Design::new(text, &TABLE).unwrap();
        assert_eq!(design.names().join(" "), names, "{text}");
        assert_eq!(
            design
                .matrix()
                .slice(conjugate_formula::ndarray::s![2.., ..]),
            last_rows,
            "{text}"
        );
    }
    assert_eq!(
        Design::new("log2(y) ~ 1", &TABLE).unwrap().response(),
        [0.0, 1.0, 2.0, 3.0]
    );
}

#[test]
fn new_rows_keep_the_first_tables_levels_and_knots() {
    let design = Design::new("y ~ soil + spline(water, 3)", &TABLE).unwrap();
    let third = [
        ("water", Column::Numbers(&[3.0])),
        ("soil", Column::Labels(&["sand"])),
    ];
    assert_eq!(
        design.matrix_of(&third).unwrap().row(0),
        design.matrix().row(2)
    );

    let unseen = [
        ("water", Column::Numbers(&[3.0, 3.0])),
        ("soil", Column::Labels(&["sand", "peat"])),
    ];
    let error = design.matrix_of(&unseen).unwrap_err();
    assert_eq!(
        (error.kind(), error.row(), error.variables()),
        (ErrorKind::Undefined, Some(1), &[0][..])
    );
}

#[test]
fn a_table_that_does_not_suit_its_formula_is_refused_with_the_cause() {
    let odd = [
        ("short", Column::Numbers(&[1.0])),
        ("one", Column::Labels(&["a"; 4])),
        ("gap", Column::Numbers(&[1.0, f64::NAN, 2.0, 2.0])),
    ];
    let table = [&TABLE[..], &odd].concat();
    for (text, cause) in [
        ("y ~ water - watr", "no column `watr`"),
        ("soil ~ water", "holds labels"),
        ("y ~ log(soil)", "needs numbers"),
        ("y ~ short", "rows"),
        ("y ~ water + spline(short, 3)", "rows"),
        ("y ~ one", "two labels"),
        ("y ~ log(water - 2)", "a logarithm needs a positive number"),
        ("y ~ water + gap", "NaN"),
        ("y ~ factor(gap)", "NaN"),
    ] {
        let message = Design::new(text, &table).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}
