//! Survival as the data show it, under no model.

use crate::data::Lifetime;

/// Kaplan and Meier's estimate from `(lifetime, weight)` rows: each time of a failure, with the
/// share that survives it. A row without a positive weight and a finite time is passed over.
///
/// ```
/// use conjugate_distributions::kaplan_meier;
///
/// let hours = [(10.0, false), (15.0, true), (20.0, false), (30.0, true)];
/// assert_eq!(kaplan_meier(hours.map(|unit| (unit, 1.0))), [(10.0, 0.75), (20.0, 0.375)]);
/// ```
pub fn kaplan_meier(data: impl IntoIterator<Item = (impl Into<Lifetime>, f64)>) -> Vec<(f64, f64)> {
    let mut units: Vec<(Lifetime, f64)> = data
        .into_iter()
        .map(|(unit, weight)| (unit.into(), weight))
        .collect();
    units.retain(|(unit, weight)| unit.time.is_finite() && weight.is_finite() && *weight > 0.0);
    units.sort_by(|a, b| b.0.time.total_cmp(&a.0.time));

    let (mut at_risk, mut steps) = (0.0, Vec::new());
    for tie in units.chunk_by(|a, b| a.0.time == b.0.time) {
        let total = |censored: bool| {
            tie.iter()
                .filter(|one| one.0.censored == censored)
                .map(|one| one.1)
                .sum::<f64>()
        };
        let (outliving, failed) = (at_risk + total(true), total(false));
        at_risk = outliving + failed;
        if failed > 0.0 {
            steps.push((tie[0].0.time, outliving / at_risk));
        }
    }
    steps.reverse();
    let mut surviving = 1.0;
    for (_, share) in &mut steps {
        surviving *= *share;
        *share = surviving;
    }
    steps
}
