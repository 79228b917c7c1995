//! The forest plot of a meta-analysis.

use conjugate_analysis::Role as Column;
use conjugate_analysis::results::{Band, Estimate};
use conjugate_chart::{Axis, Chart, Mark, Marker, Role, Scale};

use crate::present::curve::{self, layer};
use crate::present::exhibit::{Drawn, figure};
use crate::present::scene::Scene;
use crate::words::say;

pub fn draw(scene: &Scene<'_>) -> Drawn {
    let (words, outcome) = (scene.words, scene.outcome);
    let (Some(forest), Some(inference)) = (outcome.forest()?, &outcome.results.inference) else {
        return Ok(None);
    };
    // With inputs there is no one mean, and no one range for a new study.
    let overall = inference
        .new_group
        .as_ref()
        .map(|new| [&inference.parameters[0], new].map(Estimate::in_own_units));
    let bands = Vec::from_iter(
        forest
            .studies
            .iter()
            .map(|study| study.own)
            .chain(overall.into_iter().flatten()),
    );
    let row = |index: usize| {
        let Band { median, interval } = bands[index];
        (index as f64, interval.lower, median, interval.upper)
    };

    let count = forest.studies.len();
    let is_numbered = outcome.setup.noise.is_some();
    let mut names = Vec::from_iter(forest.studies.iter().map(|study| match is_numbered {
        true => say!(words, "forest-row", number = &study.name),
        false => scene.label(&study.name),
    }));
    let pooled = forest
        .studies
        .iter()
        .zip(0..)
        .map(|(study, row)| (study.pooled, f64::from(row)));
    let mut layers = vec![
        layer(
            Role::Likelihood,
            say!(words, "unpooled"),
            Mark::Rows((0..count).map(row).collect()),
        ),
        layer(
            Role::Posterior,
            say!(words, "pooled"),
            Mark::Points(pooled.collect(), Marker::Diamond),
        ),
    ];
    if let Some([mean, _]) = overall {
        names.extend(["forest-mean", "forest-new"].map(|key| say!(words, key)));
        layers.insert(0, layer(Role::Rival, None, Mark::Vertical(mean.median)));
        layers.extend([
            layer(Role::Posterior, None, Mark::Rows(vec![row(count)])),
            layer(Role::Predictive, None, Mark::Rows(vec![row(count + 1)])),
        ]);
    }
    let range = curve::extent(
        bands
            .iter()
            .flat_map(|band| [band.interval.lower, band.interval.upper]),
    );
    let is_log = forest.is_logarithmic && range.0 > 0.0;
    // An effect of none is a difference of 0, or a ratio of 1.
    layers.insert(
        0,
        layer(Role::Guide, None, Mark::Vertical(f64::from(is_log))),
    );
    let chart = Chart {
        title: None,
        x: Axis {
            label: scene
                .column_heading(forest.column.as_deref().unwrap_or(scene.column(Column::Y))),
            range: curve::padded_on(is_log, range, 0.05),
            scale: if is_log { Scale::Log } else { Scale::Linear },
        },
        y: Axis {
            scale: Scale::Categories(names),
            ..Axis::default()
        },
        layers,
    };
    let first = say!(
        words,
        "caption-forest",
        studies = count,
        level = scene.level()
    );
    let caption = [first.clone()]
        .into_iter()
        .chain(overall.map(|_| say!(words, "caption-forest-overall")));
    figure(Vec::from_iter(caption).join(" "), vec![chart], first)
}
