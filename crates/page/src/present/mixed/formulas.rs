//! The formulas of models in which groups or rows have effects of their own.

use conjugate_analysis::Role;

use crate::document::{Block, Formula};
use crate::present::exhibit::OfFamily;
use crate::present::pool::population_formula;
use crate::present::scene::Scene;
use crate::words::say;

fn step(scene: &Scene<'_>, key: &str, general: String) -> Formula {
    Formula {
        label: say!(scene.words, key),
        general,
        substituted: None,
    }
}

/// `means` has this fit's weights.
pub fn of_regression(scene: &Scene<'_>, means: Option<String>) -> Block {
    let setup = &scene.outcome.setup;
    let noise = match (setup.has(Role::Sigma), setup.has(Role::Precision)) {
        (true, _) => r"\sigma_i^2",
        (_, true) => r"\sigma^2 / p_i",
        _ => r"\sigma^2",
    };
    let average = r"p(w \mid y) = \int p(w \mid y, \Sigma)\, p(\Sigma \mid y)\, d\Sigma";
    Block::Formulas(vec![
        step(
            scene,
            "likelihood",
            format!(r"y_i \sim \mathcal{{N}}(\phi_i^\top w + z_i^\top b,\; {noise})"),
        ),
        step(
            scene,
            "the-population",
            r"b \sim \mathcal{N}(0,\, \Sigma)".to_owned(),
        ),
        Formula {
            substituted: means,
            ..step(scene, "formula-averaged", average.to_owned())
        },
    ])
}

pub fn of_family(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Block {
    let (symbol, population) = population_formula(&subject.inference.parameters[1].name);
    let own = format!("{symbol}_i");
    let mut likelihood = subject.fit.entry.likelihood.replace(symbol, &own);
    if scene.outcome.setup.has(Role::Sigma) {
        likelihood = likelihood.replace(r"\sigma^2", r"\sigma_i^2");
    }
    Block::Formulas(vec![
        step(scene, "likelihood", format!(r"y_i \sim {likelihood}")),
        step(scene, "the-population", format!(r"{own} \sim {population}")),
    ])
}
