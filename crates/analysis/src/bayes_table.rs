//! `bayes-table`: named hypotheses. Each row holds one observation's probability under each of them.

use conjugate_distributions::BayesTable;
use conjugate_spec::Field;
use conjugate_spec::prior::check_weights;
use conjugate_table::{Kind, Refusal};
use conjugate_world::Result;

use crate::fit::{Fit, Fitted};
use crate::job::Job;
use crate::listing::{BAYES_TABLE, Listing};
use crate::model::{Model, Summarize};
use crate::outcome::Outcome;
use crate::plan::Plan;
use crate::posterior::Answer;
use crate::results::{Belief, Inference};
use crate::rows::{Role, Rows, Sample};
use crate::saved::damaged;
use crate::setup::Signature;
use crate::steps;

pub fn listing() -> Listing {
    Listing {
        name: BAYES_TABLE,
        signature: Signature {
            required: &[Role::Y],
            optional: &[],
            several_y: true,
            learns_shape: false,
            constants: &[],
        },
        parameters: Vec::new(),
        priors: ["equal", "NAME=PROBABILITY,…"].map(str::to_owned).into(),
        default_prior: "equal",
        y_kind: Kind::Number,
        entry: None,
        run: Box::new(run),
    }
}

fn run(job: Job<'_>) -> Result<Outcome> {
    let (plan, names) = (job.plan, job.setup.names(Role::Y).to_vec());
    if names.len() < 2 {
        return Err(plan.blame(
            Field::Y,
            "Bayes' rule needs at least two hypotheses, of which exactly one is true",
        ));
    }
    let weights = weights(plan, &names).map_err(|cause| plan.blame(Field::Prior, cause))?;
    job.run(&Hypotheses {
        plan,
        names,
        weights,
    })
}

/// The prior weight of each hypothesis, unless they are equally likely by default.
fn weights(plan: &Plan<'_>, names: &[String]) -> std::result::Result<Option<Vec<f64>>, String> {
    let settings = match (plan.prior(), plan.statements()) {
        ([], []) => return Ok(None),
        ([only], []) if only.to_string() == "equal" => return Ok(None),
        ([only], []) if only.name.is_none() => only,
        _ => {
            return Err(
                "give each hypothesis its probability in one list, such as sick=0.01,well=0.99"
                    .to_owned(),
            );
        }
    };
    if let Some(key) = settings
        .keys()
        .find(|key| names.iter().all(|name| name.to_lowercase() != *key))
    {
        return Err(format!(
            "there is no hypothesis `{key}`; the hypotheses are {}",
            names.join(", ")
        ));
    }
    let weights: Vec<f64> = names
        .iter()
        .map(|name| settings.number(&name.to_lowercase()))
        .collect::<std::result::Result<_, _>>()?;
    check_weights(weights.iter().copied())?;
    Ok(Some(weights))
}

struct Hypotheses<'a> {
    plan: &'a Plan<'a>,
    names: Vec<String>,
    weights: Option<Vec<f64>>,
}

/// Each hypothesis's log likelihood. `None` rules it out, since a saved fit cannot hold −∞.
type LnLikelihoods = Vec<Option<f64>>;

fn ln_likelihoods(rows: &Rows) -> LnLikelihoods {
    let of_column = |column: &[f64]| {
        let counted = (0..rows.len()).filter(|&row| rows.weight(row) > 0.0);
        counted
            .map(|row| (column[row] > 0.0).then(|| rows.weight(row) * column[row].ln()))
            .sum()
    };
    rows.all(Role::Y).map(of_column).collect()
}

fn add(sums: &mut LnLikelihoods, others: &LnLikelihoods) {
    for (sum, other) in sums.iter_mut().zip(others) {
        *sum = sum.zip(*other).map(|(sum, other)| sum + other);
    }
}

impl Hypotheses<'_> {
    fn table(&self, ln_likelihoods: &LnLikelihoods) -> Answer<BayesTable> {
        let ln_likelihoods = Vec::from_iter(
            ln_likelihoods
                .iter()
                .map(|own| own.unwrap_or(f64::NEG_INFINITY)),
        );
        BayesTable::new(
            self.weights
                .as_ref()
                .unwrap_or(&vec![1.0; self.names.len()]),
            &ln_likelihoods,
        )
    }
}

impl Summarize for Hypotheses<'_> {
    type Statistics = LnLikelihoods;

    fn y_kind(&self) -> Kind {
        Kind::Number
    }

    fn empty(&self) -> Result<LnLikelihoods> {
        Ok(vec![Some(0.0); self.names.len()])
    }

    fn add(&self, sums: &mut LnLikelihoods, rows: &Rows) -> std::result::Result<(), Refusal> {
        for row in 0..rows.len() {
            let refusal = |columns, cause| {
                Err(Refusal {
                    row: Some(row),
                    columns,
                    cause,
                })
            };
            if rows.weight(row) < 0.0 {
                return refusal(
                    rows.positions(&[Role::Weight]),
                    format!("a weight cannot be negative, but is {}", rows.weight(row)),
                );
            }
            let mut cells = rows
                .positions(&[Role::Y])
                .into_iter()
                .map(|column| (column, rows.columns[column][row]));
            if let Some((column, cell)) = cells.find(|(_, cell)| !(0.0..=1.0).contains(cell)) {
                return refusal(
                    vec![column],
                    format!(
                        "{cell} is no probability; write a number from 0 to 1, or a percentage with its sign"
                    ),
                );
            }
        }
        add(sums, &ln_likelihoods(rows));
        Ok(())
    }

    fn merge(&self, sums: &mut LnLikelihoods, others: &LnLikelihoods) -> Result<()> {
        if sums.len() != others.len() {
            return Err(damaged("it has the wrong number of hypotheses"));
        }
        add(sums, others);
        Ok(())
    }
}

impl Model for Hypotheses<'_> {
    fn fit(&self, sums: &LnLikelihoods, sample: Sample) -> Result<Fitted> {
        let (table, names) = (
            self.table(sums)?,
            Vec::from_iter(self.names.iter().map(|name| (name.clone(), None))),
        );

        let inference = Inference {
            prior: Belief {
                name: self.weights.is_none().then(|| "equal".to_owned()),
                ..Belief::discrete(table.priors())
            },
            posterior: Belief::discrete(table.probabilities()),
            hypotheses: steps::hypotheses(&names, &table),
            updates: steps::updates(self.plan, &names, &sample, &|rows| {
                self.table(&ln_likelihoods(rows))
            })?,
            ln_evidence: Some(table.ln_evidence()),
            ..Inference::default()
        };
        Ok(Fitted {
            fit: Fit::Hypotheses,
            inference,
            warnings: Vec::new(),
        })
    }

    fn commensurate(&self, _: &str) -> Vec<String> {
        Vec::new()
    }
}
