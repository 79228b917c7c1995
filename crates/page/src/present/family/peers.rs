//! The posteriors of groups or categories: curves while they can be told apart, then rows.

use conjugate_analysis::View;
use conjugate_analysis::results::Estimate;
use conjugate_chart::{Axis, Chart, Layer, Mark, Role, Scale};
use conjugate_distributions::{Interval, Univariate};

use crate::present::curve::{self, layer};
use crate::present::exhibit::{Drawn, FEW_GROUPS, figure};
use crate::present::scene::{Scene, axis};
use crate::present::{digits, sentence};
use crate::words::say;

/// Of more rows than this, a figure keeps the highest and the lowest.
const MOST_ROWS: usize = 60;
const MOST_PANELS: usize = 3;

struct Peer<'a> {
    name: String,
    posterior: &'a dyn Univariate,
    estimate: &'a Estimate,
}

impl<'a> Peer<'a> {
    fn new(name: String, view: &'a View, parameter: usize) -> Self {
        Self {
            name,
            posterior: &*view.marginals[parameter].posterior,
            estimate: &view.estimates[parameter],
        }
    }
}

/// `views` has one view for each group, or else the one whose parameters are categories.
pub fn draw(scene: &Scene<'_>, views: &[&View]) -> Drawn {
    let words = scene.words;
    let (panels, mut caption) = panels(scene, views);
    let Some((_, first)) = panels.first() else {
        return Ok(None);
    };
    let mut order = Vec::from_iter(0..first.len());
    let has_rows = first.len() > FEW_GROUPS;
    if has_rows {
        let size = |index: &usize| first[*index].estimate.typical();
        order.sort_by(|a, b| size(b).total_cmp(&size(a)));
    }
    let key = if has_rows {
        "caption-peers-intervals"
    } else {
        "caption-peers"
    };
    caption.insert(0, say!(words, key, level = scene.level()));
    if order.len() > MOST_ROWS {
        order.drain(MOST_ROWS / 2..first.len() - MOST_ROWS / 2);
        let (shown, all) = (MOST_ROWS / 2, first.len());
        caption.push(say!(words, "caption-peers-ends", shown = shown, all = all));
    }

    let described = order.iter().take(FEW_GROUPS).map(|&index| {
        let Peer { name, estimate, .. } = &first[index];
        if estimate.bound.is_some() {
            let bound = sentence::estimate(scene, "readout-estimate", estimate);
            return format!("{name}: {bound}");
        }
        let digits = scene.digits(estimate);
        format!(
            "{name}: {} ({}).",
            digits.show(estimate.typical()),
            scene.span(estimate.interval, digits)
        )
    });
    let charts = panels.iter().map(|(heading, peers)| {
        let peers = Vec::from_iter(order.iter().map(|&index| &peers[index]));
        chart(scene, heading.clone(), &peers, has_rows)
    });
    figure(
        caption.join(" "),
        charts.collect(),
        Vec::from_iter(described).join(" "),
    )
}

/// Groups of lifetimes are drawn by their median life, which means the same whatever their shapes.
fn median_lives<'a>(scene: &Scene<'a>) -> Option<Vec<Peer<'a>>> {
    let outcome = scene.outcome;
    let fits = outcome.fits.iter().zip(outcome.results.inferences());
    let peers = fits.map(|(fit, (group, inference))| {
        let (name, life) = fit.family()?.main_quantity()?;
        let mut derived = inference.own_derived().filter(|_| *name == "median_life");
        Some(Peer {
            name: scene.label(group?),
            posterior: &**life,
            estimate: derived.find(|one| one.name == *name)?,
        })
    });
    peers.collect()
}

/// Each panel's heading and peers, and a sentence on what has no panel.
fn panels<'a>(
    scene: &Scene<'a>,
    views: &[&'a View],
) -> (Vec<(String, Vec<Peer<'a>>)>, Vec<String>) {
    let results = &scene.outcome.results;
    let groups = Vec::from_iter(results.inferences().filter_map(|(group, _)| group));
    if let Some(lives) = median_lives(scene) {
        let name = &lives[0].estimate.name;
        let heading = scene.heading(scene.parameter_phrase(name), scene.unit_key(name));
        let has_bound = lives.iter().any(|peer| peer.estimate.bound.is_some());
        let note = has_bound.then(|| say!(scene.words, "caption-peers-bound"));
        return (vec![(heading, lives)], Vec::from_iter(note));
    }
    let estimates = &views[0].estimates;
    if groups.is_empty() {
        let share = |(index, estimate): (usize, &Estimate)| {
            Peer::new(scene.label(&estimate.name), views[0], index)
        };
        let shares = estimates.iter().enumerate().map(share).collect();
        return (vec![(say!(scene.words, "share"), shares)], Vec::new());
    }
    let mut parameters = Vec::from_iter(0..estimates.len());
    let mut notes = Vec::new();
    if parameters.len() > MOST_PANELS {
        let spread = |&parameter: &usize| {
            let medians = views.iter().map(|view| view.estimates[parameter].median);
            medians.clone().fold(f64::MIN, f64::max) - medians.fold(f64::MAX, f64::min)
        };
        parameters.sort_by(|a, b| spread(b).total_cmp(&spread(a)));
        parameters.truncate(MOST_PANELS);
        notes.push(say!(
            scene.words,
            "caption-differing-shares",
            shown = MOST_PANELS,
            all = estimates.len()
        ));
    }
    let panel = |parameter: usize| {
        let name = &estimates[parameter].name;
        let peer =
            |(group, view): (&&str, &&'a View)| Peer::new(scene.label(group), view, parameter);
        (
            scene.heading(scene.parameter_phrase(name), scene.unit_key(name)),
            groups.iter().zip(views).map(peer).collect(),
        )
    };
    (parameters.into_iter().map(panel).collect(), notes)
}

fn chart(scene: &Scene<'_>, heading: String, peers: &[&Peer<'_>], has_rows: bool) -> Chart {
    let support = curve::union(peers.iter().map(|peer| {
        let Interval { lower, upper, .. } = peer.estimate.support;
        (lower.max(f64::MIN), upper.min(f64::MAX / 2.0))
    }));
    let reach = |peer: &&Peer<'_>| match has_rows {
        true => (peer.estimate.interval.lower, peer.estimate.interval.upper),
        false => curve::bulk(peer.posterior),
    };
    let range = curve::framed(
        curve::union(peers.iter().map(reach)),
        Interval::new(support.0, support.1),
    );
    let (y, mut layers) = if has_rows {
        rows(peers, range)
    } else {
        curves(scene, peers, range)
    };
    let limit = limit(scene, peers[0].estimate).filter(|(at, _)| (range.0..=range.1).contains(at));
    layers.extend(limit.map(|(at, label)| layer(Role::Emphasis, label, Mark::Vertical(at))));
    Chart {
        title: None,
        x: axis(heading, range),
        y,
        layers,
    }
}

/// The limit that was asked about, and its label.
pub fn limit(scene: &Scene<'_>, estimate: &Estimate) -> Option<(f64, String)> {
    let (_, limit, _) = estimate.limits().next()?;
    Some((
        limit,
        say!(scene.words, "limit", limit = digits::given(limit)),
    ))
}

fn rows(peers: &[&Peer<'_>], range: curve::Range) -> (Axis, Vec<Layer>) {
    let rows = peers.iter().enumerate().map(|(row, peer)| {
        let Interval { lower, upper, .. } = peer.estimate.interval;
        match peer.estimate.bound {
            Some(_) => (row as f64, lower, lower, range.1),
            None => (row as f64, lower, peer.estimate.typical(), upper),
        }
    });
    let names = Axis {
        scale: Scale::Categories(peers.iter().map(|peer| peer.name.clone()).collect()),
        ..Axis::default()
    };
    let rows = layer(Role::Posterior, None, Mark::Rows(rows.collect()));
    (names, vec![rows])
}

fn curves(scene: &Scene<'_>, peers: &[&Peer<'_>], range: curve::Range) -> (Axis, Vec<Layer>) {
    let (mut top, mut layers) = (0.0_f64, Vec::new());
    for (index, peer) in peers.iter().enumerate() {
        let (role, line) = (Role::Series(index), curve::density(peer.posterior, range));
        top = top.max(curve::height(&line));
        layers.extend(curve::area(
            peer.posterior,
            role,
            peer.estimate.interval,
            range,
        ));
        layers.push(layer(role, peer.name.clone(), Mark::Line(line)));
    }
    (curve::density_axis(scene, top), layers)
}
