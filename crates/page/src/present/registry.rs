//! The figures, sliders and tables that a study can ask for by name.

use conjugate_analysis::{Form, Subject};
use conjugate_world::Result;

use super::exhibit::{Drawn, FEW_GROUPS, OfFamily, OfRegression};
use super::scene::{Scene, text};
use super::{
    decision, derived, family, grid, groups, hypotheses, mixed, parameters, pool, priors,
    regression, repair, warnings,
};
use crate::document::{Block, Exhibit, Figure};
use crate::words::say;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    Page,
    /// No figure is drawn unless it is asked for by name.
    Terminal,
}

/// What an exhibit is drawn from. Any but the first is drawn once for each group.
#[derive(Clone, Copy)]
enum Draw {
    Analysis(fn(&Scene<'_>) -> Drawn),
    Family(fn(&Scene<'_>, &OfFamily<'_>) -> Drawn),
    Regression(fn(&Scene<'_>, &OfRegression<'_>) -> Drawn),
}

#[derive(Clone, Copy)]
enum Shown {
    /// By default, in the terminal too.
    Always,
    /// The same, where this holds.
    AlwaysIf(fn(&Scene<'_>) -> bool),
    /// By default on a page.
    OnPages,
    /// By default on a page, where this holds.
    OnPagesIf(fn(&Scene<'_>) -> bool),
    OnRequest,
}

/// Name, when it is shown, how it is drawn, and what it needs. The defaults appear in this order.
const EXHIBITS: &[(&str, Shown, Draw, &str)] = {
    use Draw::{Analysis, Family, Regression};
    use Shown::{Always, AlwaysIf, OnPages, OnPagesIf, OnRequest};
    const HYPOTHESES: &str = "the model bayes-table, or a discrete prior";
    &[
        (
            "bayes-table",
            Always,
            Analysis(hypotheses::tabulate),
            HYPOTHESES,
        ),
        (
            "hypotheses",
            OnPages,
            Analysis(hypotheses::draw),
            HYPOTHESES,
        ),
        (
            "updates",
            Always,
            Analysis(hypotheses::updates),
            "hypotheses, and from 2 to 30 rows or `steps`",
        ),
        ("pooled", OnPages, Analysis(pool::shrinkage), "`pool`"),
        ("population", Always, Analysis(pool::population), "`pool`"),
        (
            "hyperparameters",
            OnPages,
            Analysis(pool::hyperparameters),
            "`pool`",
        ),
        (
            "forest",
            OnPages,
            Analysis(mixed::forest::draw),
            "at most 60 rows with known errors, each with an effect of its own",
        ),
        (
            "posterior",
            OnPagesIf(|scene| scene.outcome.pool.is_none()),
            Analysis(family::posterior::draw),
            "a family whose prior is not discrete",
        ),
        (
            "prior-predictive",
            OnPagesIf(|scene| scene.outcome.has_no_data),
            Regression(priors::curves),
            "a regression with a number as an input, and a proper NAME ~ DISTRIBUTION for every weight",
        ),
        (
            "means",
            OnPages,
            Regression(regression::contrasts::draw),
            "`compare`",
        ),
        (
            "group-lines",
            OnPages,
            Regression(mixed::lines::draw),
            "a random term, and a numeric input that varies within its groups",
        ),
        (
            "inclusion",
            OnPages,
            Regression(regression::selection::inclusion),
            "`select`",
        ),
        (
            "fits",
            OnPages,
            Analysis(regression::panels::groups),
            "a regression with groups",
        ),
        (
            "effects",
            OnPagesIf(regression::panels::are_needed),
            Regression(regression::panels::draw),
            "a regression with an input",
        ),
        (
            "fit",
            OnPagesIf(|scene| !scene.outcome.has_no_data),
            Regression(regression::fit::draw),
            "a regression",
        ),
        (
            "data",
            OnPages,
            Family(family::data::draw),
            "a family with three or more rows of numbers",
        ),
        (
            "marginal-means",
            Always,
            Regression(regression::contrasts::means),
            "`compare`",
        ),
        (
            "contrasts",
            Always,
            Regression(regression::contrasts::pairs),
            "`compare`",
        ),
        ("parameters", Always, Analysis(parameters::draw), ""),
        (
            "priors",
            OnPages,
            Regression(priors::of_regression),
            "a regression with a proper NAME ~ DISTRIBUTION",
        ),
        (
            "priors",
            OnPages,
            Analysis(priors::of_population),
            "`pool` with one",
        ),
        ("repair", OnPages, Analysis(repair::draw), "a repair"),
        ("as-stated", Always, Analysis(repair::tabulate), "a repair"),
        (
            "derived",
            Always,
            Analysis(derived::draw),
            "`derive`, `quantile` or `exceeds`",
        ),
        (
            "group-effects",
            OnPages,
            Regression(mixed::effects::draw),
            "a random term in a formula",
        ),
        (
            "group-coverage",
            Always,
            Regression(mixed::coverage),
            "`simulate`, with a random term",
        ),
        (
            "changes",
            AlwaysIf(regression::effects::overflow),
            Regression(regression::effects::changes),
            "a formula or several inputs",
        ),
        (
            "standings",
            AlwaysIf(|scene| !scene.outcome.setup.rows_are_groups),
            Analysis(decision::standings),
            "two or more groups",
        ),
        (
            "forecasts",
            AlwaysIf(family::tables::are_forecasts_unsaid),
            Analysis(family::tables::forecasts),
            "a family with groups",
        ),
        (
            "difference",
            OnPages,
            Analysis(groups::difference),
            "two or more groups",
        ),
        (
            "comparisons",
            Always,
            Analysis(groups::comparisons),
            "two or more groups",
        ),
        (
            "components",
            Always,
            Family(family::tables::components),
            "a mixture prior",
        ),
        (
            "steps",
            AlwaysIf(|scene| !hypotheses::are_weighed(scene)),
            Family(family::tables::steps),
            "`steps`",
        ),
        (
            "models",
            Always,
            Regression(regression::tables::models),
            "a range of degrees",
        ),
        (
            "evidence",
            OnPages,
            Regression(regression::evidence::draw),
            "a range of degrees",
        ),
        (
            "terms",
            Always,
            Regression(regression::selection::terms),
            "`select`",
        ),
        (
            "subsets",
            Always,
            Regression(regression::selection::subsets),
            "`select`",
        ),
        (
            "sensitivity",
            Always,
            Regression(regression::tables::sensitivity),
            "a range of degrees and `alphas`",
        ),
        (
            "predictions",
            Always,
            Regression(regression::tables::predictions),
            "`predict-at` or `predict`",
        ),
        (
            "inversions",
            Always,
            Regression(regression::calibration::table),
            "`invert` or `unknowns`",
        ),
        (
            "coverage",
            Always,
            Regression(regression::coverage::table),
            "`simulate` or `sets`",
        ),
        ("formulas", OnPages, Analysis(hypotheses::formulas), ""),
        ("formulas", OnPages, Analysis(pool::formulas), ""),
        (
            "formulas",
            OnPages,
            Family(family::formulas::draw),
            "one prior",
        ),
        (
            "formulas",
            OnPages,
            Regression(regression::formulas::draw),
            "",
        ),
        (
            "predictive",
            OnPagesIf(family::predictive::is_informative),
            Family(family::predictive::draw),
            "a family",
        ),
        (
            "residuals",
            OnPages,
            Regression(regression::residuals::draw),
            "a regression with its rows",
        ),
        (
            "grid",
            OnPages,
            Analysis(grid::draw),
            "a grid check that ran, and no groups",
        ),
        (
            "approximations",
            OnRequest,
            Regression(regression::linked::approximations),
            "a logistic, Poisson or heavy-tailed regression of at most three parameters, on a short table",
        ),
        (
            "spread",
            OnRequest,
            Analysis(pool::spread),
            "`pool`, on at most 30 measurements with known errors",
        ),
        (
            "estimates",
            OnRequest,
            Family(family::estimates::draw),
            "a family",
        ),
        (
            "strength",
            OnRequest,
            Family(family::strength::draw),
            "one proper prior that has a mean and a strength",
        ),
        (
            "prior-predictive",
            OnRequest,
            Family(priors::predictive),
            "a family of numbers with a proper prior",
        ),
        (
            "sequential",
            OnRequest,
            Analysis(hypotheses::sequential),
            "",
        ),
        (
            "sequential",
            OnRequest,
            Family(family::sequential::draw),
            "the rows",
        ),
        (
            "sequential",
            OnRequest,
            Regression(regression::sequential::draw),
            "the rows, and one input",
        ),
        (
            "simplex",
            OnRequest,
            Family(family::simplex::draw),
            "three categories",
        ),
        (
            "transformed",
            OnRequest,
            Family(family::transformed::draw),
            "one positive parameter",
        ),
        (
            "side-by-side",
            OnRequest,
            Analysis(family::posterior::side_by_side),
            "two or three analyses, each of one family",
        ),
        (
            "template",
            OnRequest,
            Analysis(family::tables::template),
            "one-parameter exponential families",
        ),
        (
            "draws",
            OnRequest,
            Regression(regression::fit::draws),
            "one input",
        ),
        (
            "ridge",
            OnRequest,
            Regression(regression::fit::ridge),
            "one input and an α",
        ),
        (
            "degree",
            OnRequest,
            Regression(regression::degree::draw),
            "one input and a range of degrees",
        ),
        (
            "occam",
            OnRequest,
            Regression(regression::evidence::occam),
            "a range of degrees, an α and a known σ",
        ),
        (
            "alpha",
            OnRequest,
            Regression(regression::alpha::slider),
            "a range of degrees",
        ),
        (
            "prior-width",
            OnRequest,
            Regression(regression::alpha::winners),
            "a range of degrees",
        ),
        (
            "surface",
            OnRequest,
            Regression(regression::surface::draw),
            "a regression whose evidence has a peak",
        ),
        (
            "methods",
            OnRequest,
            Regression(regression::coverage::methods),
            "`simulate` or `sets`",
        ),
        (
            "widths",
            OnRequest,
            Regression(regression::coverage::widths),
            "`predict-at`, with `simulate` or `sets`",
        ),
        (
            "overconfidence",
            OnRequest,
            Regression(regression::coverage::overconfidence),
            "`simulate` or `sets`",
        ),
        (
            "sigma",
            OnRequest,
            Regression(regression::coverage::slider),
            "`simulate` or `sets`",
        ),
    ]
};

/// Tables of what was asked, which many groups share instead of losing.
const ASKED: [&str; 5] = [
    "marginal-means",
    "contrasts",
    "steps",
    "predictions",
    "inversions",
];

/// The blocks that the analysis asks for, in order, each with the name that prose can place it by.
pub fn draw_all(scene: &Scene<'_>, medium: Medium) -> Result<Vec<(String, Block)>> {
    let asked = &scene.analysis.layout.figures;
    let is_default = |shown| match shown {
        Shown::Always => true,
        Shown::AlwaysIf(holds) => holds(scene),
        Shown::OnPages => medium == Medium::Page,
        Shown::OnPagesIf(holds) => medium == Medium::Page && holds(scene),
        Shown::OnRequest => false,
    };

    let mut blocks = Vec::new();
    for (index, name) in asked
        .iter()
        .enumerate()
        .filter(|(index, name)| !asked[..*index].contains(name))
    {
        // `first` stands for the first of the defaults that applies, which is the main figure.
        let stands_for_defaults = matches!(name.as_str(), "default" | "first");
        let entries: Vec<_> = match name.as_str() {
            _ if stands_for_defaults => EXHIBITS
                .iter()
                .filter(|(name, shown, ..)| {
                    is_default(*shown) && !asked.iter().any(|asked| asked == name)
                })
                .filter(|(name, _, draw, _)| {
                    matches!(draw, Draw::Analysis(_))
                        || scene.outcome.fits.len() <= FEW_GROUPS
                        || ASKED.contains(name)
                })
                .collect(),
            _ => EXHIBITS
                .iter()
                .filter(|(known, ..)| known == name)
                .collect(),
        };
        if entries.is_empty() && !stands_for_defaults {
            let mut known: Vec<_> = names().collect();
            known.sort_unstable();
            known.dedup();
            return Err(scene.analysis.blame(
                "figures",
                format!(
                    "there is no `{name}`; the names are default, {}",
                    known.join(", ")
                ),
            ));
        }
        let before = blocks.len();
        for (name, _, draw, _) in &entries {
            let is_merged = asked[index] == "default"
                && scene.outcome.fits.len() > FEW_GROUPS
                && ASKED.contains(name);
            blocks.extend(draw_one(scene, name, *draw, is_merged)?);
            if asked[index] == "first" && blocks.len() > before {
                break;
            }
        }
        if blocks.len() == before && !stands_for_defaults {
            let needs: Vec<_> = entries
                .iter()
                .map(|(.., needs)| *needs)
                .filter(|needs| !needs.is_empty())
                .collect();
            return Err(scene
                .analysis
                .blame("figures", format!("`{name}` needs {}", needs.join(", or "))));
        }
    }
    Ok(blocks)
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    EXHIBITS.iter().map(|(name, ..)| *name)
}

fn draw_one(
    scene: &Scene<'_>,
    name: &str,
    draw: Draw,
    is_merged: bool,
) -> Result<Vec<(String, Block)>> {
    let mut drawn = Vec::new();
    if let Draw::Analysis(draw) = draw {
        drawn.push((None, draw(scene)?));
    }
    for (index, (group, subject)) in scene.outcome.subjects().enumerate() {
        let block = match subject {
            Subject::Family(subject) => match draw {
                // These draw a density, which a few values do not have.
                Draw::Family(_)
                    if subject.fit.form == Form::Discrete
                        && ["sequential", "estimates", "transformed"].contains(&name) =>
                {
                    None
                }
                Draw::Family(draw) => draw(scene, &subject)?,
                Draw::Analysis(_) | Draw::Regression(_) => None,
            },
            Subject::Regression(subject) => match draw {
                Draw::Regression(draw) => draw(scene, &subject)?,
                Draw::Analysis(_) | Draw::Family(_) => None,
            },
            Subject::Hypotheses(_) => None,
        };
        drawn.push((group.map(|group| (index + 1, group)), block));
    }

    if is_merged {
        drawn = vec![(None, merged(scene, drawn)?)];
    }

    let doubt = Some(warnings::doubts(scene).join(" ")).filter(|doubt| !doubt.is_empty());
    let named = drawn.into_iter().filter_map(|(group, block)| {
        let parts = [
            scene.analysis.name.clone(),
            Some(name.to_owned()),
            group.map(|(number, _)| number.to_string()),
        ];
        let stem = parts.into_iter().flatten().collect::<Vec<_>>().join("-");
        let group = group.map(|(_, name)| name);
        let mut block = block?;
        // An image travels without its caption, so it names its group itself.
        if let (Block::Figure(figure), Some(group)) = (&mut block, group) {
            for chart in figure.frames.iter_mut().flat_map(|frame| &mut frame.charts) {
                chart.title = Some(match chart.title.take() {
                    Some(title) => scene.for_group(Some(group), title),
                    None => scene.label(group),
                });
            }
        }
        match &mut block {
            Block::Figure(Figure {
                name: own,
                caption,
                doubt: own_doubt,
                ..
            })
            | Block::Table(Exhibit {
                name: own,
                caption,
                doubt: own_doubt,
                ..
            }) => {
                own_doubt.clone_from(&doubt);
                own.clone_from(&stem);
                let given = scene
                    .analysis
                    .wording
                    .caption
                    .get(name, scene.words.language());
                *caption = scene.for_group(group, given.unwrap_or(caption).to_owned());
            }
            Block::Formulas(steps) => steps
                .iter_mut()
                .for_each(|step| step.label = scene.for_group(group, step.label.clone())),
            _ => {}
        }
        Some((stem, block))
    });
    Ok(named.collect())
}

/// A block, with its group's number and name.
type OfGroup<'a> = (Option<(usize, &'a str)>, Option<Block>);

/// The groups' tables as one, with each row under its group's name.
fn merged(scene: &Scene<'_>, tables: Vec<OfGroup<'_>>) -> Drawn {
    let mut all: Option<Exhibit> = None;
    for (group, block) in tables {
        let Some(Block::Table(mut own)) = block else {
            continue;
        };
        for row in &mut own.table.rows {
            row.insert(0, text(scene.label(group.map_or("", |(_, name)| name))));
        }
        own.table
            .header
            .insert(0, say!(scene.words, "column-group"));
        match &mut all {
            Some(all) => all.table.rows.append(&mut own.table.rows),
            None => all = Some(own),
        }
    }
    Ok(all.map(Block::Table))
}
