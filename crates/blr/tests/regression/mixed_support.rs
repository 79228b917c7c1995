//! Made-up grouped rows for the tests of mixed models.

use conjugate_blr::ndarray::{Array2, s};
use conjugate_blr::{
    Basis, Error, Groups, MixedPosterior, MixedPrior, MixedSummary, RandomTerm, Rows,
};

use crate::support::*;

/// Rows of a straight line in x. A term with a slope has it on that same x.
#[derive(Clone)]
pub struct Grouped {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    pub sigmas: Vec<f64>,
    pub terms: Vec<(RandomTerm, Vec<usize>)>,
}

pub fn intercept(groups: impl IntoIterator<Item = usize>) -> (RandomTerm, Vec<usize>) {
    (RandomTerm::new("g"), groups.into_iter().collect())
}

pub fn slope(groups: impl IntoIterator<Item = usize>) -> (RandomTerm, Vec<usize>) {
    (RandomTerm::new("g").with_slope("x"), intercept(groups).1)
}

/// Each row's group, where the groups have these sizes.
pub fn of_sizes(sizes: &[usize]) -> Vec<usize> {
    let groups = sizes.iter().enumerate();
    groups
        .flat_map(|(group, &size)| vec![group; size])
        .collect()
}

impl Grouped {
    /// y = 3 + x/2 with noise of sd 1, and independent effects with this sd in every column.
    pub fn simulate(terms: Vec<(RandomTerm, Vec<usize>)>, sd: f64, seed: u64) -> Self {
        let (rng, count) = (&mut rng(seed), terms[0].1.len());
        let x = normals(count, rng).to_vec();
        let y = x.iter().map(|x| 3.0 + 0.5 * x + normal(rng)).collect();
        let sigmas = vec![1.0; count];
        let mut data = Self {
            x,
            y,
            sigmas,
            terms,
        };
        for term in 0..data.terms.len() {
            let effects = matrix(count, 2, rng) * sd;
            for row in 0..count {
                let own = effects.row(data.terms[term].1[row]);
                data.y[row] += data
                    .z(term, data.x[row])
                    .iter()
                    .zip(own)
                    .map(|(z, b)| z * b)
                    .sum::<f64>();
            }
        }
        data
    }

    /// A term's columns at `x`.
    pub fn z(&self, term: usize, x: f64) -> Vec<f64> {
        let term = &self.terms[term].0;
        let slopes = term.slopes().iter().map(|_| x);
        term.has_intercept()
            .then_some(1.0)
            .into_iter()
            .chain(slopes)
            .collect()
    }

    pub fn block(&self, range: std::ops::Range<usize>) -> (Rows<'_>, Vec<Groups<'_>>) {
        let (x, y) = (&self.x[range.clone()], &self.y[range.clone()]);
        let groups = self.terms.iter().map(|(term, groups)| {
            let groups = Groups::numbered(&groups[range.clone()]);
            if term.slopes().is_empty() {
                groups
            } else {
                groups.with_slopes(x)
            }
        });
        (
            Rows::new(x, y).with_sigmas(&self.sigmas[range.clone()]),
            groups.collect(),
        )
    }

    pub fn summary_of(&self, range: std::ops::Range<usize>) -> Result<MixedSummary, Error> {
        let terms = self.terms.iter().map(|(term, _)| term.clone());
        let mut summary = MixedSummary::new(Basis::polynomial(1)?, terms)?;
        let (rows, groups) = self.block(range);
        summary.add_rows(rows, &groups)?;
        Ok(summary)
    }

    pub fn fit(&self, prior: &MixedPrior) -> Result<MixedPosterior, Error> {
        self.summary_of(0..self.y.len())?.posterior(prior)
    }
}

/// The columns of a public table, by name.
pub fn public_table(name: &str) -> impl Fn(&str) -> Vec<String> {
    let text = std::fs::read_to_string(reference_data(&format!("reference/data/{name}"))).unwrap();
    let cells = text.lines().flat_map(|line| line.split(','));
    let cells = Vec::from_iter(cells.map(|cell| cell.trim_matches('"').to_owned()));
    let height = text.lines().count();
    let table = Array2::from_shape_vec((height, cells.len() / height), cells).unwrap();
    move |column| {
        let index = table.row(0).iter().position(|name| name == column).unwrap();
        table.slice(s![1.., index]).to_vec()
    }
}
