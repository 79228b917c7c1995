//! The models that use a column which the stated one left out.

use conjugate_formula::quoted;
use conjugate_spec::{Field, Spec};
use conjugate_table::{Column, Kind};

use crate::checks::checkable::Remedy;
use crate::fit::Fit;
use crate::pass::Group;
use crate::plan::Plan;
use crate::regression::remedies::OF_PRIOR;
use crate::rows::Role;
use crate::setup::Setup;

pub struct Remedies<'a> {
    pub plan: &'a Plan<'a>,
    pub setup: &'a Setup,
    pub groups: &'a [Group],
    pub fit: &'a Fit,
}

impl Remedies<'_> {
    /// With a level for each label of a `column`, and perhaps a `slope`, from one population.
    pub fn with_random_term(&self, column: &str, slope: Option<&String>) -> Remedy {
        let term = format!(
            "({} | {})",
            slope.map_or("1".to_owned(), |name| quoted(name)),
            quoted(column)
        );
        let has_normal_noise = matches!(
            self.setup.model.as_str(),
            "regression" | "normal" | "log-normal"
        );
        let spec = self
            .with_term(&term)
            .filter(|_| has_normal_noise && self.plan.spec.assumptions.noise.is_none());
        let of_one_level = [
            Field::Select,
            Field::Invert,
            Field::Unknowns,
            Field::Replicates,
            Field::Truth,
        ];
        Remedy::new(
            "groups",
            spec.map(|spec| spec.without(&OF_PRIOR).without(&of_one_level)),
        )
        .repairing(true)
    }

    /// With a `column` as one more factor.
    pub fn adjusted(&self, column: &Column) -> Remedy {
        let term = factor(&column.name, column.kind == Kind::Label);
        let of_one_input = [
            Field::PredictAt,
            Field::Predict,
            Field::Invert,
            Field::Unknowns,
            Field::Replicates,
            Field::Truth,
        ];
        let spec = self
            .with_term(&term)
            .map(|spec| spec.without(&OF_PRIOR).without(&of_one_input));
        Remedy::new("adjusted", spec).changing_the_question()
    }

    /// The regression that asks the same question, with one more `term`.
    fn with_term(&self, term: &str) -> Option<Spec> {
        let (plan, model) = (self.plan, self.setup.model.as_str());
        if let Some(fit) = self.fit.regression() {
            return Some(plan.with_formula(format!("{} + {term}", fit.formula_text.as_ref()?)));
        }
        let y = self.setup.names(Role::Y).first()?;
        let survey = plan
            .survey(plan.tables.first()?, std::slice::from_ref(y))
            .ok()?;
        let y = if survey.asked.first()?.as_ref().ok()?.is_computed {
            y.clone()
        } else {
            quoted(y)
        };
        let group = self.setup.names(Role::Group).first();
        let (model, y) = match model {
            "beta-bernoulli" | "beta-binomial" => ("logistic", y),
            "gamma-poisson" => ("poisson", y),
            "log-normal" => ("regression", format!("log({y})")),
            // Without groups, `normal` keeps its mean's name and the questions about it.
            _ if group.is_none() => ("normal", y),
            _ => ("regression", y),
        };
        let are_words = self
            .groups
            .iter()
            .flat_map(|own| &own.name)
            .all(|name| name.starts_with(char::is_alphabetic));
        let mut spec = plan
            .stated
            .with_model(model)
            .without(&[Field::Y, Field::Group]);
        spec.columns.formula = Some(format!(
            "{y} ~ {} + {term}",
            group.map_or("1".to_owned(), |name| factor(name, are_words))
        ));
        spec.questions.compare = group.cloned();
        if model == self.setup.model {
            let stated = plan.stated.questions.clone();
            (
                spec.questions.above,
                spec.questions.below,
                spec.questions.derive,
            ) = (stated.above, stated.below, stated.derive);
        }
        Some(spec)
    }
}

fn factor(column: &str, holds_words: bool) -> String {
    if holds_words {
        quoted(column)
    } else {
        format!("factor({})", quoted(column))
    }
}
