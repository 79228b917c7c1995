//! Every group's effect with its interval, from the highest down.

use conjugate_analysis::evenly_spread;
use conjugate_analysis::results::GroupEffect;
use conjugate_chart::{Axis, Chart, Mark, Role, Scale};

use crate::present::curve::{self, layer};
use crate::present::exhibit::{Drawn, OfRegression, figure};
use crate::present::scene::{Scene, axis};
use crate::words::say;

/// Of more groups than this, so many are shown, evenly spread from the highest to the lowest.
/// More names would be too small to read on a slide.
const MOST_NAMED: usize = 25;

pub fn draw(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, Some(mixed)) = (scene.words, &subject.results.mixed) else {
        return Ok(None);
    };
    // Groups of one row each are the studies of a forest plot.
    let is_shown = |effects: &&[GroupEffect]| {
        mixed
            .random_terms
            .iter()
            .any(|term| term.factor == effects[0].factor && term.sizes[1] > 1.0)
    };
    let columns = mixed
        .group_effects
        .chunk_by(|a, b| (&a.factor, &a.term) == (&b.factor, &b.term));
    let columns = Vec::from_iter(columns.filter(is_shown));
    if columns.is_empty() {
        return Ok(None);
    }
    let first = say!(words, "caption-group-effects", level = scene.level());
    let is_partial = columns.iter().any(|effects| effects.len() > MOST_NAMED);
    let rest = is_partial.then(|| say!(words, "caption-group-effects-some", shown = MOST_NAMED));
    let caption = Vec::from_iter([first.clone()].into_iter().chain(rest)).join(" ");
    figure(
        caption,
        columns
            .into_iter()
            .map(|effects| chart(scene, effects))
            .collect(),
        first,
    )
}

fn chart(scene: &Scene<'_>, effects: &[GroupEffect]) -> Chart {
    let mut ranked = Vec::from_iter(effects);
    ranked.sort_by(|a, b| b.median.total_cmp(&a.median));
    let shown = evenly_spread(&ranked, MOST_NAMED);
    let rows = (0..)
        .map(f64::from)
        .zip(&shown)
        .map(|(row, one)| (row, one.interval.lower, one.median, one.interval.upper));
    let ends = shown
        .iter()
        .flat_map(|one| [one.interval.lower, one.interval.upper, 0.0]);
    let label = match effects[0].term.as_str() {
        "intercept" => scene.heading(say!(scene.words, "parameter-intercept"), scene.modelled()),
        slope => say!(scene.words, "varying-slope", input = scene.label(slope)),
    };
    Chart {
        title: Some(scene.label(&effects[0].factor)),
        x: axis(
            say!(scene.words, "axis-group-effect", of = label),
            curve::padded(curve::extent(ends), 0.05),
        ),
        y: Axis {
            scale: Scale::Categories(shown.iter().map(|one| scene.label(&one.name)).collect()),
            ..Axis::default()
        },
        layers: vec![
            layer(Role::Guide, None, Mark::Vertical(0.0)),
            layer(Role::Posterior, None, Mark::Rows(rows.collect())),
        ],
    }
}
