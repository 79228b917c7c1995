//! Which group is the best, how each stands to a control, and whether they differ at all.

use conjugate_analysis::results::{Comparison, Ranking, Results};
use conjugate_distributions::Tail;

use super::digits::{self, Digits};
use super::exhibit::{Drawn, FEW_GROUPS, table};
use super::groups::{self, WORTH_A_MENTION};
use super::scene::{Scene, number, text};
use crate::document::Table;
use crate::words::say;

/// What is said of the groups together, before each has its own sentences.
pub fn sentences(scene: &Scene<'_>) -> Vec<String> {
    let (outcome, results) = (scene.outcome, &scene.outcome.results);
    let leading = outcome.leading.as_ref();
    let leading = leading.map(|leading| &results.comparisons[leading.comparison]);
    let pair = leading.map(|comparison| groups::sentence(scene, comparison));
    let is_ranked_by_another =
        |ranking: &Ranking| leading.is_none_or(|one| one.parameter != ranking.quantity);
    let mut sentences = Vec::from_iter(leading.and_then(|one| groups::test(scene, one)));
    match &results.ranking {
        // No one category's share makes a group the best.
        _ if has_categories(scene) => {
            let largest = leading.zip(pair).map(|(comparison, pair)| {
                let name = scene.parameter_phrase(&comparison.parameter);
                say!(
                    scene.words,
                    "answer-largest-difference",
                    name = name,
                    comparison = pair
                )
            });
            return largest.into_iter().chain(same(scene)).collect();
        }
        Some(ranking) if ranking.control.is_some() => {
            sentences.extend(leading.into_iter().flat_map(|one| lifts(scene, one)));
            if results.groups.len() > 2 || is_ranked_by_another(ranking) {
                sentences.extend(best(scene, ranking));
            }
        }
        Some(ranking) if results.groups.len() > 2 => {
            sentences.extend(best(scene, ranking).or(pair));
        }
        Some(ranking) if is_ranked_by_another(ranking) => {
            sentences.extend(best(scene, ranking).into_iter().chain(pair));
        }
        Some(_) | None => sentences.extend(pair),
    }
    sentences.extend(same(scene).filter(|_| has_own_prior(scene)));
    sentences
}

/// A Bayes factor depends on the prior's width, so under one that nobody chose it is only a footnote.
fn has_own_prior(scene: &Scene<'_>) -> bool {
    let mut inferences = scene.outcome.results.inferences();
    inferences.all(|(_, inference)| inference.prior.name.is_none())
}

fn has_categories(scene: &Scene<'_>) -> bool {
    let family = scene.outcome.fits[0].family();
    family.is_some_and(|fit| fit.has_categories)
}

fn name(scene: &Scene<'_>, group: &Results) -> String {
    scene.label(group.name.as_deref().unwrap_or_default())
}

/// Such as "highest rate" or "longest median life".
fn title(scene: &Scene<'_>, ranking: &Ranking) -> String {
    let end = if ranking.best == Tail::Upper {
        "highest"
    } else {
        "lowest"
    };
    if ranking.quantity == "median_life" && scene.has_lives() {
        say!(scene.words, &format!("{end}-{}", ranking.quantity))
    } else {
        say!(
            scene.words,
            end,
            name = scene.parameter_phrase(&ranking.quantity)
        )
    }
}

fn best(scene: &Scene<'_>, ranking: &Ranking) -> Option<String> {
    let (words, standings) = (scene.words, scene.outcome.results.standings());
    let [(first, chance), (second, next_chance), ..] = standings[..] else {
        return None;
    };
    let message = match chance {
        0.95.. => "answer-best-clear",
        // Between two, anything above a half is the likelier.
        _ if chance > if standings.len() == 2 { 0.75 } else { 0.5 } => "answer-best-likely",
        _ => "answer-best-open",
    };
    let title = title(scene, ranking);
    let verdict = say!(
        words,
        message,
        groups = standings.len(),
        title = title,
        first = name(scene, first),
        probability = digits::percent(chance),
        second = name(scene, second),
        next = digits::percent(next_chance),
    );
    let loss = first.expected_loss.flatten().filter(|_| chance < 0.95);
    let loss = loss.map(|loss| {
        let unit = scene.unit_key(&ranking.quantity);
        let loss = scene.with_unit(digits::significant(loss, 2), unit);
        say!(
            words,
            "answer-loss",
            first = name(scene, first),
            title = title,
            loss = loss
        )
    });
    Some(
        [Some(verdict), loss]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" "),
    )
}

/// Each group against the control, or of many the best alone.
fn lifts(scene: &Scene<'_>, leading: &Comparison) -> Vec<String> {
    let results = &scene.outcome.results;
    let all = results.comparisons.iter();
    let all = Vec::from_iter(all.filter(|one| one.parameter == leading.parameter));
    if results.groups.len() <= FEW_GROUPS {
        return all.into_iter().map(|one| lift(scene, one)).collect();
    }
    let count = |sign: f64| {
        let ends = all.iter().map(|one| one.difference.interval);
        ends.filter(|ends| (sign * ends.lower).min(sign * ends.upper) > 0.0)
            .count()
    };
    let tally = say!(
        scene.words,
        "answer-lifts",
        name = scene.parameter_phrase(&leading.parameter),
        control = scene.label(&leading.second),
        groups = all.len(),
        above = count(1.0),
        below = count(-1.0),
        level = scene.level(),
    );
    vec![tally, lift(scene, leading)]
}

fn lift(scene: &Scene<'_>, comparison: &Comparison) -> String {
    if groups::rests_on_bound(scene, comparison) {
        return groups::sentence(scene, comparison);
    }
    let (parameter, difference) = (&comparison.parameter, &comparison.difference);
    let change = comparison.ratio.as_ref().unwrap_or(difference);
    let show = |value: f64| match &comparison.ratio {
        Some(ratio) => {
            let digits = Digits::new((50.0 * ratio.interval.width()).min(20.0), None);
            digits::signed(format!("{}%", digits.show(100.0 * (value - 1.0))))
        }
        None => {
            let shown = scene.digits(difference).show(value);
            digits::signed(scene.with_unit(shown, scene.unit_key(parameter)))
        }
    };
    say!(
        scene.words,
        "answer-lift",
        name = scene.parameter_phrase(parameter),
        group = scene.label(&comparison.first),
        control = scene.label(&comparison.second),
        estimate = show(change.median),
        low = show(change.interval.lower),
        high = show(change.interval.upper),
        level = scene.level(),
        probability = digits::percent(comparison.probability_greater),
    )
}

fn same(scene: &Scene<'_>) -> Option<String> {
    let ln_factor = scene.outcome.results.ln_bayes_factor_same?;
    let message = match ln_factor {
        _ if ln_factor.abs() < WORTH_A_MENTION.ln() => "answer-same-open",
        0.0.. => "answer-same-for",
        _ => "answer-same-against",
    };
    Some(say!(
        scene.words,
        message,
        factor = digits::factor(ln_factor.abs()),
        side = if ln_factor < 0.0 { "second" } else { "first" },
    ))
}

pub fn standings(scene: &Scene<'_>) -> Drawn {
    /// Of many groups, those whose chances together are less than this are left to the JSON.
    const REST: f64 = 0.001;
    const MOST_ROWS: usize = 20;
    let (words, results) = (scene.words, &scene.outcome.results);
    let Some(ranking) = results.ranking.as_ref().filter(|_| !has_categories(scene)) else {
        return Ok(None);
    };
    let mut standings = results.standings();
    let (all, mut rest) = (standings.len(), 0.0);
    while let Some(&(_, chance)) = standings.last()
        && (standings.len() > MOST_ROWS || standings.len() > FEW_GROUPS && rest + chance < REST)
    {
        rest += chance;
        standings.pop();
    }
    let has_loss = standings
        .iter()
        .any(|(group, _)| group.expected_loss.flatten().is_some());
    let rows = standings.iter().map(|&(group, chance)| {
        let loss = number(group.expected_loss.flatten(), |loss| {
            digits::significant(loss, 2)
        });
        let cells = [
            text(name(scene, group)),
            number(chance, digits::percent),
            loss,
        ];
        cells.into_iter().take(2 + usize::from(has_loss)).collect()
    });
    let header = ["column-group", "column-best", "column-loss"].map(|key| say!(words, key));
    let caption = [
        Some(say!(
            words,
            "caption-standings",
            title = title(scene, ranking)
        )),
        has_loss.then(|| say!(words, "caption-standings-loss")),
        (standings.len() < all).then(|| {
            say!(
                words,
                "caption-standings-rest",
                groups = all - standings.len(),
                probability = digits::percent(rest)
            )
        }),
        same(scene).filter(|_| !has_own_prior(scene)),
    ];
    table(
        caption.into_iter().flatten().collect::<Vec<_>>().join(" "),
        Table {
            header: header[..2 + usize::from(has_loss)].to_vec(),
            rows: rows.collect(),
            highlight: None,
        },
    )
}
