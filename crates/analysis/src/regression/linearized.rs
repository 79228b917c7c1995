//! A regression's rows as the checks of unused columns take them.

use conjugate_blr::ndarray::Array2;
use conjugate_distributions::Link;
use conjugate_table::Column;
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::coded::renumber;
use super::design::Design;
use super::fit::RegressionFit;
use super::generalized::features;
use crate::picture::LinearPicture;
use crate::rows::Rows;

/// With more features, the checks would take longer than the fit.
const MOST_FEATURES: usize = 64;

/// `rows` are as the pass gave them. `None` if they cannot be tested.
pub fn picture(fit: &RegressionFit, mut rows: Rows) -> Option<LinearPicture> {
    let (candidates, design) = (&fit.candidates, fit.candidates.design());
    let basis =
        Some(candidates.summary().basis()).filter(|basis| basis.features() <= MOST_FEATURES)?;
    if let Design::Coded(coding, _) = design {
        let columns = fit.inputs.iter().map(|input| Column {
            name: input.name.clone(),
            kind: input.kind,
        });
        renumber(&mut rows, &Vec::from_iter(columns), coding.levels());
    }
    let features = features(basis, design, &rows).ok()?;
    let mut y = rows.columns[0].clone();
    let mut precisions = Vec::from_iter((0..rows.len()).map(|row| {
        fit.row_sigma(&rows, row)
            .map_or(1.0, |sigma| sigma.powi(-2))
    }));
    if let Some(multilevel) = &candidates.multilevel {
        // Less one draw of their groups' effects, the rows are an ordinary regression.
        let draw = multilevel
            .posterior
            .sample(&mut StdRng::seed_from_u64(fit.seed));
        y.iter_mut()
            .zip(multilevel.offsets(&rows, &draw.effects).ok()?)
            .for_each(|(y, offset)| *y -= offset);
    }
    if let Some((own, link)) = candidates.generalized.as_ref().zip(fit.link()) {
        // These are the working response and the weights of iteratively reweighted least squares.
        for (row, predictor) in own.predictors(&features).into_iter().enumerate() {
            let (mean, size) = (link.invert(predictor), rows.size(row));
            let variance = if link == Link::Logit {
                (mean * (1.0 - mean)).max(1e-4)
            } else {
                mean.max(1e-4 / size)
            };
            (y[row], precisions[row]) = (
                predictor + (y[row] / size - mean) / variance,
                size * variance,
            );
        }
    }
    let plain = fit.plain_features();
    let named = |&(feature, input): &(usize, &super::inputs::Input)| (feature, input.name.clone());
    Some(LinearPicture {
        features: Array2::from_shape_vec((rows.len(), basis.features()), features).ok()?,
        y,
        precisions,
        least_variance: f64::from(fit.link().is_some() || candidates.assumptions.has_row_sigmas),
        effects: plain
            .iter()
            .filter(|_| candidates.multilevel.is_none())
            .map(named)
            .collect(),
        slopes: plain
            .iter()
            .filter(|(_, input)| input.can_bend())
            .map(named)
            .collect(),
    })
}
