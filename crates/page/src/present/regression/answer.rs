//! A regression's result in sentences.

use conjugate_analysis::Role;
use conjugate_analysis::results::{Coverage, Criterion, Method, Model, Prediction, Value};
use conjugate_world::date;

use super::{calibration, contrasts, effects, linked, naming, noise, selection};
use crate::present::exhibit::OfRegression;
use crate::present::scene::Scene;
use crate::present::sentence::{exceedances, point_hypothesis};
use crate::present::{digits, mixed};
use crate::words::say;

/// More predictions or inversions than this are left to their table.
const FEW: usize = 2;

pub fn sentences(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Vec<String> {
    let (results, parameters) = (subject.results, &subject.inference.parameters);
    if let Some(coverage) = &results.coverage {
        return vec![coverage_sentence(scene, coverage)];
    }
    let mut sentences = contrasts::sentences(scene, subject);
    sentences.extend(choice(scene, &results.models));
    sentences.extend(selection::sentences(scene, subject));
    sentences.extend(noise::mean(scene, subject).filter(|_| scene.link().is_none()));
    sentences.extend(
        (results.compared_by == Some(Criterion::ZellnerSiow))
            .then(|| say!(scene.words, "answer-zellner-siow")),
    );
    // Marginal means tell the effect of the factor that was asked about, and the others keep to their table.
    if results.contrasts.is_none() {
        sentences.extend(effects::sentences(scene, subject));
    }
    sentences.extend(slope(scene, subject).filter(|_| results.effects.is_empty()));
    sentences.extend(
        results
            .predictions
            .iter()
            .take(FEW)
            .map(|one| prediction(scene, one)),
    );
    if sentences.is_empty() && results.inversions.is_empty() {
        sentences.extend(
            subject
                .fit
                .central
                .as_ref()
                .map(|one| prediction(scene, one)),
        );
    }
    sentences.extend(calibration::sentences(scene, subject, FEW));
    sentences.extend(
        subject
            .fit
            .is_averaged()
            .then(|| say!(scene.words, "answer-averaged"))
            .filter(|_| {
                !(results.predictions.is_empty()
                    && results.inversions.is_empty()
                    && results.effects.is_empty())
            }),
    );
    sentences.extend(mixed::sentences(scene, subject));
    sentences.extend(noise::sentences(scene, subject));
    sentences.extend(effects::explained(scene, subject).filter(|_| !scene.has_truth()));
    sentences.extend(scene.outcome.setup.utc_offset.map(|offset| {
        say!(
            scene.words,
            "answer-zone",
            offset = date::offset_name(offset)
        )
    }));
    sentences.extend(
        results
            .generalized
            .as_ref()
            .filter(|_| !scene.outcome.has_no_data)
            .and_then(|own| linked::counted(scene, own)),
    );
    sentences.extend(several_peaks(scene, subject));
    sentences.extend(exceedances(scene, parameters));
    sentences.extend(
        results
            .point_hypothesis
            .as_ref()
            .map(|one| point_hypothesis(scene, one)),
    );
    sentences
}

/// A stated prior that disagrees with the rows can leave two peaks, and then no one estimate is typical.
fn several_peaks(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Option<String> {
    let mut stated = subject
        .fit
        .priors()
        .map(|(index, ..)| &subject.inference.parameters[index]);
    let own = stated.find(|own| own.hdr.len() > 1)?;
    Some(say!(
        scene.words,
        "answer-pieces",
        name = scene.parameter_phrase(&own.name),
        level = scene.level(),
        pieces = scene.hdr(own)
    ))
}

/// The heart of the answer: what was asked for, and the effects of these `inputs`, the first foremost.
pub fn headline(scene: &Scene<'_>, subject: &OfRegression<'_>, inputs: &[&str]) -> Vec<String> {
    const EFFECTS: usize = 3;
    let results = subject.results;
    let mut sentences = contrasts::verdicts(scene, subject);
    let effects = inputs.iter().flat_map(|input| {
        results
            .effects
            .iter()
            .filter(move |effect| effect.input == *input)
    });
    let effects = effects.take(if sentences.is_empty() { EFFECTS } else { 0 });
    sentences.extend(choice(scene, &results.models));
    sentences.extend(effects.map(|effect| effects::sentence(scene, effect)));
    sentences.extend(
        results
            .predictions
            .iter()
            .take(1)
            .map(|one| prediction(scene, one)),
    );
    sentences.extend(
        calibration::sentences(scene, subject, 1)
            .into_iter()
            .take(1),
    );
    sentences.extend(slope(scene, subject).filter(|_| sentences.is_empty()));
    sentences.extend(
        subject
            .fit
            .central
            .iter()
            .map(|one| prediction(scene, one))
            .filter(|_| subject.results.predictions.is_empty() && results.effects.is_empty()),
    );
    sentences
}

/// Which degree the data support, and how clearly.
pub fn choice(scene: &Scene<'_>, models: &[Model]) -> Option<String> {
    let mut ranked = Vec::from_iter(models);
    ranked.sort_by(|a, b| {
        b.probability
            .total_cmp(&a.probability)
            .then(b.ln_bayes_factor.total_cmp(&a.ln_bayes_factor))
    });
    let [best, second, ..] = ranked.as_slice() else {
        return None;
    };
    let lead = best.ln_bayes_factor - second.ln_bayes_factor;
    Some(say!(
        scene.words,
        if best.ln_bayes_factor.is_finite() && lead.is_finite() {
            "answer-degree"
        } else {
            "answer-exact-degree"
        },
        best = naming::size(scene, best.degree),
        second = naming::size(scene, second.degree),
        probability = digits::percent(best.probability),
        factor = digits::factor(lead),
    ))
}

fn slope(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Option<String> {
    let weight = &subject.inference.parameters[subject.fit.slope?];
    let (digits, x, y) = (
        scene.digits(weight),
        scene.column(Role::X),
        scene.column(Role::Y),
    );
    let step = scene
        .outcome
        .setup
        .features
        .as_ref()
        .map_or(1.0, |features| features.scale);
    Some(say!(
        scene.words,
        "answer-slope",
        x = scene.label(x),
        y = scene.label(y),
        step = scene.with_unit(digits::given(step), x),
        estimate = scene.with_unit(digits.show(weight.median), y),
        low = digits.show(weight.interval.lower),
        high = digits.show(weight.interval.upper),
        level = scene.level(),
    ))
}

/// Each input of a prediction with its value, and a forecast's time if that is no input.
pub fn inputs<'a>(scene: &Scene<'a>, prediction: &Prediction) -> Vec<(&'a str, Value)> {
    let names = scene.outcome.setup.names(Role::X).iter().enumerate();
    let value = |index: usize| match prediction.at.0.get(index) {
        Some((_, value)) => value.clone(),
        None => Value {
            number: prediction.x[index],
            text: None,
        },
    };
    let time = other_time(scene).zip(prediction.time.clone());
    names
        .map(|(index, name)| (name.as_str(), value(index)))
        .chain(time)
        .collect()
}

/// The column of `--time`, unless it is one of the inputs.
pub fn other_time<'a>(scene: &Scene<'a>) -> Option<&'a str> {
    let setup = &scene.outcome.setup;
    let time = setup.names(Role::Time).first()?;
    let is_time = |input: &String| input.to_lowercase() == time.to_lowercase();
    (!setup.names(Role::X).iter().any(is_time)).then_some(time)
}

pub fn prediction(scene: &Scene<'_>, prediction: &Prediction) -> String {
    let prediction = &prediction.in_own_units();
    let (digits, y) = (
        scene.digits_for(prediction.sd, prediction.interval),
        scene.column(Role::Y),
    );
    let inputs = inputs(scene, prediction).into_iter();
    let mut inputs = Vec::from_iter(inputs.map(|(name, x)| {
        format!(
            "{} = {}",
            scene.label(name),
            effects::value(scene, name, &x)
        )
    }));
    inputs.extend(prediction.groups.iter().map(|group| {
        format!(
            "{} = {}",
            scene.label(&group.factor),
            mixed::group_name(scene, group)
        )
    }));
    if scene.link().is_some() {
        return linked::prediction(scene, prediction, &inputs.join(", "));
    }
    say!(
        scene.words,
        match (prediction.step, prediction.observation) {
            (Some(_), _) if inputs.is_empty() => "answer-forecast",
            (Some(_), _) if prediction.time.is_some() => "answer-forecast-when",
            (Some(_), _) => "answer-forecast-at",
            (None, _) if inputs.is_empty() => "answer-any-row",
            (None, Some(_)) => "answer-prediction",
            (None, None) => "answer-curve",
        },
        step = prediction.step.unwrap_or(0),
        inputs = inputs.join(", "),
        y = scene.label(y),
        estimate = scene.with_unit(digits.show(prediction.mean), y),
        low = digits.show(prediction.interval.lower),
        high = digits.show(prediction.interval.upper),
        level = scene.level(),
    )
}

fn coverage_sentence(scene: &Scene<'_>, coverage: &Coverage) -> String {
    let [plug_in, true_noise, small_noise] =
        [Method::PlugIn, Method::TrueNoise, Method::SmallNoise]
            .map(|method| naming::coverage_share(scene, coverage.methods[&method].covered));
    say!(
        scene.words,
        "answer-coverage",
        sets = coverage.sets,
        level = scene.level(),
        plug_in = plug_in,
        true_noise = true_noise,
        small_noise = small_noise
    )
}
