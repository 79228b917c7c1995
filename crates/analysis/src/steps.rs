//! The belief after ever more of the rows.

use conjugate_distributions::BayesTable;
use conjugate_spec::Field;
use conjugate_world::Result;

use crate::plan::Plan;
use crate::posterior::Answer;
use crate::results::{Hypothesis, Update};
use crate::rows::{Rows, Sample};

/// The numbers of rows after which the spec asks for the posterior.
pub fn asked(plan: &Plan<'_>, available: usize, is_whole: bool) -> Result<Vec<usize>> {
    const MOST_STEPS: usize = 1000;
    let counts = &plan.spec.questions.steps;
    if !counts.is_empty() && !is_whole {
        return Err(plan.blame(Field::Steps, "this needs every row at hand: no resumed fit, and a table small enough not to be sampled"));
    }
    if counts.len() > MOST_STEPS || !counts.is_sorted_by(|a, b| a < b) {
        let cause = format!("expected up to {MOST_STEPS} rising numbers of rows");
        return Err(plan.blame(Field::Steps, cause));
    }
    // A study keeps its steps when its table changes, so those past the end stop at the last row.
    let mut counts = Vec::from_iter(counts.iter().map(|&rows| rows.min(available)));
    counts.dedup();
    Ok(counts)
}

/// Each hypothesis's name, and its value if it is one of a parameter.
pub type Names = [(String, Option<f64>)];

pub fn hypotheses(names: &Names, table: &BayesTable) -> Vec<Hypothesis> {
    let row = |(index, (name, value)): (usize, &(String, Option<f64>))| Hypothesis {
        name: name.clone(),
        value: *value,
        prior: table.priors()[index],
        likelihood: table.ln_likelihoods()[index].exp(),
        ln_likelihood: table.ln_likelihoods()[index],
        probability: table.probabilities()[index],
    };
    names.iter().enumerate().map(row).collect()
}

/// The table at each step that was asked for, or else at each row of a short table.
pub fn updates(
    plan: &Plan<'_>,
    names: &Names,
    sample: &Sample,
    table_of: &dyn Fn(&Rows) -> Answer<BayesTable>,
) -> Result<Vec<Update>> {
    const MOST_UNASKED: usize = 30;
    let (rows, mut updates) = (&sample.rows, Vec::<Update>::new());
    let mut counts = asked(plan, rows.len(), sample.is_whole)?;
    if counts.is_empty() && sample.is_whole && (2..=MOST_UNASKED).contains(&rows.len()) {
        counts.extend(1..=rows.len());
    }
    for count in counts {
        let start = updates.last().map_or(0, |last| last.rows);
        let mut hypotheses = hypotheses(names, &table_of(&rows.select(start..count))?);
        // The probabilities come from all the rows so far, since one that has rounded to zero may yet recover.
        let so_far = table_of(&rows.first(count))?;
        for (index, own) in hypotheses.iter_mut().enumerate() {
            own.prior = updates
                .last()
                .map_or(own.prior, |last| last.hypotheses[index].probability);
            own.probability = so_far.probabilities()[index];
        }
        updates.push(Update {
            rows: count,
            hypotheses,
        });
    }
    Ok(updates)
}
