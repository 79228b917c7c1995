//! A family's rows as a regression on their groups.

use conjugate_blr::ndarray::Array2;

use crate::pass::Group;
use crate::picture::LinearPicture;
use crate::plan::Plan;
use crate::rows::{Role, Rows};

/// `None` for a family that no regression asks the same as.
pub fn picture(plan: &Plan<'_>, groups: &[Group], rows: &Rows) -> Option<LinearPicture> {
    let each = || 0..rows.len();
    let mut y = Vec::from_iter(each().map(|row| rows.columns[0][row] / rows.size(row)));
    let total =
        |of: &dyn Fn(usize) -> f64| each().map(|row| rows.weight(row) * of(row)).sum::<f64>();
    let mean = total(&|row| rows.columns[0][row]) / total(&|row| rows.size(row));
    let least_variance = match plan.spec.model.as_str() {
        "beta-bernoulli" | "beta-binomial" => mean * (1.0 - mean),
        "gamma-poisson" => mean,
        "normal" => 0.0,
        "log-normal" => {
            y.iter_mut().for_each(|y| *y = y.ln());
            0.0
        }
        _ => return None,
    };
    let is_control = |group: &Group| group.name == plan.spec.questions.control;
    let baseline = groups.iter().position(is_control).unwrap_or(0);
    let others = Vec::from_iter((0..groups.len()).filter(|&group| group != baseline));
    let is_in = |(row, feature): (usize, usize)| {
        f64::from(rows.cell(Role::Group, row) == Some(others[feature] as f64))
    };
    Some(LinearPicture {
        features: Array2::from_shape_fn((rows.len(), others.len()), is_in),
        y,
        precisions: each().map(|row| rows.size(row)).collect(),
        least_variance,
        effects: others
            .iter()
            .filter_map(|&group| groups[group].name.clone())
            .enumerate()
            .collect(),
        slopes: Vec::new(),
    })
}
