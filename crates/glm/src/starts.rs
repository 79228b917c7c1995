//! The peaks of a posterior whose priors may disagree with the rows.
//!
//! A prior with heavy tails can hold a weight near its own centre, or let the rows carry it away. Both may be peaks,
//! so the climb is made from each.

use crate::matrix::norm;
use crate::model::Model;
use crate::peak::Peak;

/// A peak with less mass than the heaviest by this logarithm moves no interval.
const NEGLIGIBLE: f64 = 9.0;

/// Adds the peaks that lie between the priors' `centres` and the rows' own `estimates` of the same columns.
pub(crate) fn add_peaks(
    model: &Model,
    centres: &[(usize, f64)],
    estimates: &[f64],
    peaks: &mut Vec<Peak>,
) {
    /// With more columns than this, only all of them together are tried at their centres.
    const MOST_ALONE: usize = 8;
    let origin = peaks
        .first()
        .map_or(model.start.clone(), |peak| peak.position.clone());
    let mut climb = |is_centred: &dyn Fn(usize) -> bool| {
        let mut start = origin.clone();
        for &(column, centre) in centres {
            let value = estimates
                .get(column)
                .filter(|_| !is_centred(column))
                .unwrap_or(&centre);
            start[column] = model.priors[column]
                .as_ref()
                .map_or(*value, |prior| prior.coordinate_near(*value));
        }
        // A start may be too poor to climb from, and the others then serve.
        let found = Peak::climb(model, &start)
            .ok()
            .filter(|peak| peak.is_settled);
        let is_new = |peak: &Peak| {
            peaks
                .iter()
                .all(|old| norm(&old.scores(&peak.position)) > 0.5)
        };
        let found = found.filter(is_new);
        peaks.extend(found);
    };
    climb(&|_| true);
    climb(&|_| false);
    for &(alone, _) in centres
        .iter()
        .filter(|_| (2..=MOST_ALONE).contains(&centres.len()))
    {
        climb(&|column| column == alone);
    }
    keep_heavy(peaks);
}

/// Puts the heaviest peak first, and drops those that move no interval.
pub(crate) fn keep_heavy(peaks: &mut Vec<Peak>) {
    peaks.sort_by(|a, b| b.ln_mass().total_cmp(&a.ln_mass()));
    let heaviest = peaks.first().map_or(0.0, Peak::ln_mass);
    peaks.retain(|peak| peak.ln_mass() > heaviest - NEGLIGIBLE);
}
