//! The formula that a spec's columns, degree and intercept stand for.

use conjugate_formula::quoted;

/// The `response`, as a formula writes it, on a polynomial of this `degree` in each of the `inputs`, but for those that hold `labels`.
pub fn formula(
    response: &str,
    inputs: &[String],
    labels: &[String],
    degree: usize,
    has_intercept: bool,
) -> String {
    let term = |name: &String| match degree > 1 && !labels.contains(name) {
        true => format!("poly({}, {degree})", quoted(name)),
        false => quoted(name),
    };
    let terms = match degree * inputs.len() {
        0 => "1".to_owned(),
        _ => Vec::from_iter(inputs.iter().map(term)).join(" + "),
    };
    format!(
        "{response} ~ {terms}{}",
        if has_intercept { "" } else { " - 1" }
    )
}
