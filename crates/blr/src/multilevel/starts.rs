//! Where the climb to a peak begins.
//!
//! A prior that disagrees with the rows makes two peaks. At one the rows move a weight away from its prior, and at
//! the other a large σ or sd explains why they miss it. A climb stays at whichever is nearer, however low it is.

use super::covariance::Hyperparameters;

/// The highest point that scans along the contested axes find. Without such axes it is the plain start.
pub(super) fn highest(space: &Hyperparameters, height: &dyn Fn(&[f64]) -> f64) -> Vec<f64> {
    let axes = space.contested_axes();
    if axes.is_empty() {
        return space.start(true);
    }
    let [of_rows, of_priors] = [space.start(true), space.start_of_priors()].map(|mut point| {
        for &axis in axes.iter().chain(&axes) {
            let mut moved = point.clone();
            point[axis] = scan(point[axis], &mut |place| {
                moved[axis] = place;
                height(&moved)
            });
        }
        point
    });
    if height(&of_priors) > height(&of_rows) {
        of_priors
    } else {
        of_rows
    }
}

/// The highest of the peaks that lie within twelve units of `centre`.
fn scan(centre: f64, height: &mut dyn FnMut(f64) -> f64) -> f64 {
    const STEP: f64 = 0.75;
    let places = (-16..=16).map(|step| centre + STEP * f64::from(step));
    let points = Vec::from_iter(places.map(|place| (place, height(place))));
    let mut best = points[16];
    for three in points
        .windows(3)
        .filter(|three| three[1].1 >= three[0].1.max(three[2].1))
    {
        // Many rows make a peak far narrower than a step, so each is followed to its top.
        let mut top = three[1];
        for halvings in 1..=7 {
            let step = STEP * 0.5f64.powi(halvings);
            for place in [top.0 - step, top.0 + step] {
                top = Some((place, height(place)))
                    .filter(|other| other.1 > top.1)
                    .unwrap_or(top);
            }
        }
        best = if top.1 > best.1 { top } else { best };
    }
    best.0
}
