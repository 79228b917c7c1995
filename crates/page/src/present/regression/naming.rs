//! What a regression's prior, features and size are called.

use conjugate_analysis::results::{Belief, Hits, Hyperparameter, Layout};
use conjugate_spec::values::BasisKind;

use crate::present::digits;
use crate::present::scene::Scene;
use crate::words::say;

pub fn prior(scene: &Scene<'_>, belief: &Belief, layout: Layout) -> String {
    let layout = [
        (layout.flat_intercept, "layout-flat-intercept"),
        (layout.standardized, "layout-standardized"),
    ];
    let name = belief
        .name
        .as_ref()
        .map(|name| say!(scene.words, &format!("prior-{name}")));
    let values = belief.values.iter().filter_map(|(key, value)| match value {
        Hyperparameter::Number(number) => Some(format!(
            "{} = {}",
            key.replace("alpha", "α"),
            digits::brief(*number)
        )),
        _ => None,
    });
    name.into_iter()
        .chain(values)
        .chain(
            layout
                .iter()
                .filter(|(is_on, _)| *is_on)
                .map(|(_, key)| say!(scene.words, key)),
        )
        .collect::<Vec<_>>()
        .join(", ")
}

/// What the weights multiply, where their names do not say it.
pub fn features(scene: &Scene<'_>) -> Option<String> {
    let features = scene.outcome.setup.features.as_ref()?;
    if features.basis != BasisKind::Polynomial {
        let ranges = features.ranges.iter().map(|&(low, high)| {
            say!(
                scene.words,
                "span",
                low = digits::brief(low),
                high = digits::brief(high)
            )
        });
        return Some(say!(
            scene.words,
            &format!("features-{}", features.basis.name()),
            ranges = ranges.collect::<Vec<_>>().join("; ")
        ));
    }
    let shifted = match features.center {
        0.0 => "x".to_owned(),
        center => format!(
            "(x {} {})",
            if center > 0.0 { '−' } else { '+' },
            digits::given(center.abs())
        ),
    };
    let base = if features.scale == 1.0 {
        shifted
    } else {
        format!("{shifted}/{}", digits::given(features.scale))
    };
    (base != "x").then(|| say!(scene.words, "features-polynomial", base = base))
}

/// What `--degree` counts, as the end of a message's key.
pub fn counted(scene: &Scene<'_>) -> &'static str {
    let is_polynomial = scene
        .outcome
        .setup
        .features
        .as_ref()
        .is_some_and(|features| features.basis == BasisKind::Polynomial);
    if is_polynomial { "degree" } else { "functions" }
}

/// "degree 3", or "3 functions".
pub fn size(scene: &Scene<'_>, degree: usize) -> String {
    say!(
        scene.words,
        &format!("size-{}", counted(scene)),
        degree = degree
    )
}

pub fn size_heading(scene: &Scene<'_>) -> String {
    say!(scene.words, counted(scene))
}

/// A simulation that saw no miss says so, and claims no probability.
pub fn coverage_share(scene: &Scene<'_>, hits: Hits) -> String {
    if hits.hits == hits.points {
        say!(scene.words, "coverage-all", points = hits.points)
    } else {
        digits::share(hits.coverage)
    }
}
