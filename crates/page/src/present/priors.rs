//! Priors that were given as `NAME ~ DISTRIBUTION`, and what a prior predicts before any data.

use conjugate_analysis::Role as Column;
use conjugate_analysis::results::{Estimate, Forecast};
use conjugate_chart::{Chart, Mark, Marker, Role};
use conjugate_distributions::{Link, Univariate};

use super::curve::{self, layer};
use super::exhibit::{Drawn, OfFamily, OfRegression, figure};
use super::family::{answer, predictive};
use super::regression::{effects, linked, panels};
use super::scene::{Scene, axis};
use super::sentence::estimate;
use crate::words::say;

const MOST_CHARTS: usize = 6;

/// One parameter's prior over its posterior.
fn chart(
    scene: &Scene<'_>,
    own: &Estimate,
    prior: &dyn Univariate,
    posterior: &dyn Univariate,
) -> Chart {
    let (core, bulk) = (curve::bulk(posterior), curve::bulk(prior));
    // A prior that would dwarf the posterior is shown only in the posterior's neighbourhood.
    let whole = curve::union([core, bulk]);
    let is_modest = whole.1 - whole.0 < 8.0 * (core.1 - core.0);
    let range = curve::framed(
        if is_modest {
            whole
        } else {
            curve::padded(core, 0.75)
        },
        prior.support(),
    );
    let [before, after] = [prior, posterior].map(|one| curve::density(one, range));
    let y = curve::density_axis(scene, curve::height(&after).max(curve::height(&before)));
    let mut layers = Vec::from_iter(curve::area(posterior, Role::Posterior, own.interval, range));
    layers.push(layer(
        Role::Prior,
        say!(scene.words, "prior"),
        Mark::Line(before),
    ));
    if !scene.outcome.has_no_data {
        layers.push(layer(
            Role::Posterior,
            say!(scene.words, "posterior"),
            Mark::Line(after),
        ));
    }
    Chart {
        title: None,
        x: scene.parameter_axis(&own.name, range),
        y,
        layers,
    }
}

fn compared<'a>(
    scene: &Scene<'_>,
    each: impl Iterator<Item = (&'a Estimate, &'a dyn Univariate, &'a dyn Univariate)>,
) -> Drawn {
    let each = Vec::from_iter(each);
    let shown = &each[..each.len().min(MOST_CHARTS)];
    if shown.is_empty() {
        return Ok(None);
    }
    let message = if scene.outcome.has_no_data {
        "caption-prior-alone"
    } else {
        "caption-priors"
    };
    let mut caption = vec![say!(scene.words, message, level = scene.level())];
    caption.extend((each.len() > MOST_CHARTS).then(|| {
        say!(
            scene.words,
            "caption-priors-some",
            shown = MOST_CHARTS,
            all = each.len()
        )
    }));
    let readouts = shown
        .iter()
        .map(|(own, ..)| estimate(scene, "readout-estimate", own));
    let charts = shown
        .iter()
        .map(|&(own, prior, posterior)| chart(scene, own, prior, posterior));
    figure(
        caption.join(" "),
        charts.collect(),
        Vec::from_iter(readouts).join(" "),
    )
}

pub fn of_regression(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let parameters = &subject.inference.parameters;
    compared(
        scene,
        subject
            .fit
            .priors()
            .map(|(index, prior, posterior)| (&parameters[index], &**prior, &**posterior)),
    )
}

pub fn of_population(scene: &Scene<'_>) -> Drawn {
    let Some(pool) = &scene.outcome.pool else {
        return Ok(None);
    };
    let estimates = pool.estimates();
    let each = estimates.iter().zip(&pool.priors).zip(&pool.population);
    compared(
        scene,
        each.filter_map(|((own, prior), posterior)| Some((own, &**prior.as_ref()?, &**posterior))),
    )
}

/// The distribution of a family's next total under the prior, over the values that were then seen.
pub fn predictive(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Drawn {
    const MOST_SEEN: usize = 300;
    let (words, fit) = (scene.words, subject.fit);
    let Some((size, distribution)) = fit.prior_predictive(scene.outcome.spec.questions.next) else {
        return Ok(None);
    };
    let heading = scene.column_heading(scene.column(Column::Y));
    let mut chart = predictive::chart(scene, heading, &*distribution, None);
    let seen = Vec::from_iter(
        fit.observed(size)
            .into_iter()
            .take(MOST_SEEN)
            .map(|y| (y, 0.03 * chart.y.range.1)),
    );
    let summary = Forecast::new(&*distribution, scene.outcome.results.level, None)?;
    let description = answer::forecast(scene, fit.next, size, &summary);
    let mut caption = vec![say!(words, "caption-prior-predictive"), description.clone()];
    if !seen.is_empty() {
        chart.x.range = curve::union([
            chart.x.range,
            curve::padded(curve::extent(seen.iter().map(|point| point.0)), 0.05),
        ]);
        chart.layers.push(layer(
            Role::Data,
            say!(words, "data"),
            Mark::Points(seen, Marker::Dot),
        ));
        caption.push(say!(words, "caption-prior-seen"));
    }
    figure(caption.join(" "), vec![chart], description)
}

/// Curves that were drawn from a regression's prior.
pub fn curves(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    const COUNT: usize = 40;
    let (words, fit) = (scene.words, subject.fit);
    let Some(drawn) = fit.prior_curves(COUNT)? else {
        return Ok(None);
    };
    let (input, y) = (&fit.inputs[drawn.input], scene.column(Column::Y));
    let rows = fit.plotted();
    let [xs, ys] = [Column::X, Column::Y].map(|role| rows.column(role).unwrap_or_default());
    let has_points = fit.inputs.len() == 1 && fit.link().is_none();
    let data = Vec::from_iter(
        xs.iter()
            .zip(ys)
            .map(|(&x, &y)| (x, fit.curve.undo(y)))
            .filter(|_| has_points),
    );

    // The widest curves run off the figure, so that heavy tails do not flatten all the others.
    let mut heights = drawn.curves.concat();
    heights.sort_by(f64::total_cmp);
    let ends =
        [heights.len() / 25, heights.len() - 1 - heights.len() / 25].map(|rank| heights[rank]);
    let range = curve::extent(ends.into_iter().chain(data.iter().map(|point| point.1)));
    let line = |(index, ys): (usize, &Vec<f64>)| {
        let points = drawn.xs.iter().copied().zip(ys.iter().copied());
        layer(
            Role::Draw,
            (index == 0).then(|| say!(words, "prior-draws")),
            Mark::Line(points.collect()),
        )
    };
    let mut layers = Vec::from_iter(drawn.curves.iter().enumerate().map(line));
    layers.extend((!data.is_empty()).then(|| {
        layer(
            Role::Data,
            say!(words, "data"),
            Mark::Points(data, Marker::Dot),
        )
    }));
    let chart = Chart {
        title: None,
        x: panels::input_axis(
            scene,
            input,
            curve::padded_on(
                input.is_logarithmic,
                curve::extent([input.span.0, input.span.1]),
                0.02,
            ),
        ),
        y: match fit.link() {
            Some(Link::Logit) => axis(scene.measure(), curve::padded((0.0, 1.0), 0.04)),
            Some(_) => axis(scene.measure(), curve::padded(range, 0.04)),
            None => panels::response_axis(scene, fit, range, 0.06),
        },
        layers,
    };

    let at_end = |(x, band): (f64, conjugate_analysis::results::Band)| {
        let digits = scene.digits_for(None, band.interval);
        let show = |end: f64| match fit.link() {
            Some(_) => linked::value(scene, end),
            None => digits.show(end).to_string(),
        };
        say!(
            words,
            "answer-prior-curve",
            input = format!(
                "{} = {}",
                scene.label(&input.name),
                effects::value(scene, &input.name, &input.value(x))
            ),
            low = show(band.interval.lower),
            high = scene.with_unit(show(band.interval.upper), y),
            level = scene.level(),
        )
    };
    let description = Vec::from_iter(
        [input.span.0, input.span.1]
            .into_iter()
            .zip(drawn.ends)
            .map(at_end),
    )
    .join(" ");
    let mut caption = vec![
        say!(
            words,
            "caption-prior-curves",
            count = COUNT,
            seed = fit.seed
        ),
        description.clone(),
    ];
    caption.extend((fit.inputs.len() > 1).then(|| say!(words, "caption-prior-others")));
    figure(caption.join(" "), vec![chart], description)
}
