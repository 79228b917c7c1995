//! Finds a group of outliers that hide each other.
//!
//! The search starts from a trimmed fit, as in Rousseeuw and van Driessen's concentration steps. It
//! then tests the farthest rows together, allowing for every other group of that size.

use conjugate_distributions::{Beta, Univariate};

use super::Residuals;

/// Among more rows, so few outliers cannot hide. With more features the search would be slow.
const MOST_ROWS: usize = 500;
const MOST_FEATURES: usize = 20;
const MOST_IN_GROUP: usize = 20;

/// Each member must lie this many of the other rows' sds from their prediction.
const FAR: f64 = 3.5;

/// This search is a second chance for a false alarm, so it gets only a share of the level. But it costs
/// more to miss three or more rows without which the noise is a small part of what it was, so such a
/// group gets a multiple of the level.
const SHARE: f64 = 0.2;
const GROSS: (f64, f64) = (0.4, 5.0);

impl Residuals {
    /// The group among so many `rows`, if there is one at this `level`. `without` fits all but some rows.
    pub(super) fn masked(
        rows: usize,
        without: &dyn Fn(&[usize]) -> Option<Self>,
        level: f64,
    ) -> Option<Vec<usize>> {
        let all = (rows <= MOST_ROWS).then(|| without(&[]))??;
        let (count, features) = (all.counted.len(), all.units.ncols());
        let most = (count / 5).min(MOST_IN_GROUP);
        if most < 2 || features > MOST_FEATURES || count < 2 * features + 6 {
            return None;
        }
        let largest = |size: &dyn Fn(usize) -> f64, wanted: usize| {
            let mut sizes = Vec::from_iter(all.counted.iter().map(|&row| (size(row), row)));
            sizes.sort_by(|a, b| b.0.total_cmp(&a.0));
            Vec::from_iter(sizes.into_iter().take(wanted).map(|(_, row)| row))
        };
        let trimmed = (count - features) / 2;
        let groups_from = |start: &dyn Fn(usize) -> f64| {
            let mut fit = without(&largest(start, trimmed))?;
            for aside in [trimmed, most] {
                fit = without(&largest(&|row| fit.scaled[row].abs(), aside))?;
            }
            let mut farthest = largest(&|row| fit.distance(row), most);
            farthest.retain(|&row| fit.distance(row) > FAR);
            Some(Vec::from_iter(
                (2..=farthest.len()).map(|size| farthest[..size].to_vec()),
            ))
        };
        // Outliers at extreme inputs draw the curve to them, so one start leaves those inputs out.
        let starts: [&dyn Fn(usize) -> f64; 2] =
            [&|row| all.scaled[row].abs(), &|row| all.leverage(row)];
        let groups = starts.into_iter().filter_map(groups_from).flatten();
        let tested = groups.filter_map(|group| {
            let rest = without(&group).filter(|rest| rest.units.ncols() == features)?;
            let left = (rest.norm / all.norm).powi(2);
            let choices: f64 = (0..group.len())
                .map(|taken| (count - taken) as f64 / (taken + 1) as f64)
                .product();
            let p_value = choices
                * Beta::new(rest.dof() / 2.0, group.len() as f64 / 2.0)
                    .ok()?
                    .cdf(left);
            let is_gross = group.len() > 2 && (left * all.dof() / rest.dof()).sqrt() < GROSS.0;
            let are_far = group.iter().all(|&row| rest.distance(row) > FAR);
            (are_far && p_value < level * if is_gross { GROSS.1 } else { SHARE })
                .then_some((p_value, group))
        });
        tested
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, group)| group)
    }

    /// How many sds a row lies from the curve, taken as a new observation.
    fn distance(&self, row: usize) -> f64 {
        self.scaled[row].abs() * (self.dof() / (1.0 + self.leverage(row))).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use crate::{Basis, Rows};

    #[test]
    fn outliers_at_extreme_inputs_cannot_hide_each_other() {
        let mut x = Vec::from_iter((0..26).map(|row| f64::from(row) / 5.0));
        let mut y = Vec::from_iter(x.iter().map(|x| x + 0.3 * (37.0 * x).sin()));
        x.extend([12.0, 12.3, 12.6, 12.9]);
        y.extend([1.0, 1.2, 0.9, 1.1]);
        let found = Basis::polynomial(1)
            .unwrap()
            .outliers(Rows::new(&x, &y), 0.01 / 30.0)
            .unwrap();
        let mut rows = Vec::from_iter(found.iter().map(|one| one.row));
        rows.sort_unstable();
        assert_eq!(rows, [26, 27, 28, 29]);
    }
}
