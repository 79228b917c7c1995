//! The random terms of a mixed model, written as in lme4.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::component::{Component, Shape};
use crate::error::{Error, Result};
use crate::expression::Variables;
use crate::quantity::Quantity;
use crate::syntax::{Bar, Form, Node};

/// Coefficients that vary from group to group, such as `(1 + Days | Subject)`.
///
/// ```
/// use conjugate_formula::Formula;
///
/// let formula = Formula::parse("yield ~ nitro + (1 | Block / Variety)")?;
/// let names = formula.random_terms().iter().map(|term| term.name());
/// assert_eq!(Vec::from_iter(names), ["Block", "Block:Variety"]);
/// assert_eq!(formula.clusters(), ["Block", "Variety"]);
/// assert_eq!(formula.without_random_terms(), "yield ~ nitro");
/// # Ok::<(), conjugate_formula::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct RandomTerm {
    name: String,
    factors: Vec<usize>,
    has_intercept: bool,
    is_correlated: bool,
    pub(crate) slopes: Vec<Quantity>,
    pub(crate) slope_spans: Vec<Range<usize>>,
    /// With its parentheses. The terms of a nested grouping share it.
    pub(crate) span: Range<usize>,
}

impl RandomTerm {
    /// The terms that the `bar` at `span` stands for: one, or one for each depth of a nested grouping.
    pub(crate) fn expand(
        bar: &Bar,
        span: &Range<usize>,
        inputs: &mut Variables,
        clusters: &mut Variables,
    ) -> Result<Vec<Self>> {
        let mut shared = Self {
            name: String::new(),
            factors: Vec::new(),
            has_intercept: true,
            is_correlated: bar.is_correlated,
            slopes: Vec::new(),
            slope_spans: Vec::new(),
            span: span.clone(),
        };
        shared.add(&bar.effects, inputs)?;
        if !shared.has_intercept && shared.slopes.is_empty() {
            return Err(bar.effects.fault("this has no intercept and no slope"));
        }
        let groupings = groupings(&bar.grouping, clusters)?;
        let term = |factors: Vec<usize>| Self {
            name: Vec::from_iter(factors.iter().map(|&own| clusters.0[own].as_str())).join(":"),
            factors,
            ..shared.clone()
        };
        Ok(groupings.into_iter().map(term).collect())
    }

    /// The grouping, as in `Subject` or `Block:Variety`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The columns whose labels together name a group, outermost first, as positions among the
    /// formula's [clusters](crate::Formula::clusters).
    pub fn factors(&self) -> &[usize] {
        &self.factors
    }

    /// Each group has its own intercept unless the term says `0 +` or `- 1`.
    pub fn has_intercept(&self) -> bool {
        self.has_intercept
    }

    /// Whether a group's coefficients may be correlated: they may under `|`, and not under `||`.
    pub fn is_correlated(&self) -> bool {
        self.is_correlated
    }

    /// What each group has its own slope in. Their variables are positions among the formula's
    /// [inputs](crate::Formula::inputs).
    pub fn slopes(&self) -> &[Quantity] {
        &self.slopes
    }

    /// What two terms must share to be the same.
    pub(crate) fn meaning(&self) -> (String, bool, bool, Vec<String>) {
        let slopes = Vec::from_iter(self.slopes.iter().map(|slope| slope.name.clone()));
        let has_pairs = slopes.len() + usize::from(self.has_intercept) > 1;
        (
            self.name.clone(),
            self.has_intercept,
            self.is_correlated && has_pairs,
            slopes,
        )
    }

    /// Refuses a coefficient that an `earlier` term already gives the same groups. The data could not
    /// tell the two variances apart.
    pub(crate) fn check_against(&self, earlier: &Self) -> Result<()> {
        if BTreeSet::from_iter(&self.factors) != BTreeSet::from_iter(&earlier.factors) {
            return Ok(());
        }
        let name = &self.name;
        if let Some(position) = self.slopes.iter().position(|own| earlier.has_slope(own)) {
            let slope = &self.slopes[position].name;
            let cause = format!("an earlier term already gives each {name} a slope in {slope}");
            return Err(Error::notation(self.slope_spans[position].clone(), cause));
        }
        if self.has_intercept && earlier.has_intercept {
            let cause = format!(
                "an earlier term already gives each {name} an intercept; for a slope alone, write (0 + x | {name})"
            );
            return Err(Error::notation(self.span.clone(), cause));
        }
        Ok(())
    }

    fn has_slope(&self, slope: &Quantity) -> bool {
        (self.slopes.iter()).any(|own| own.expression == slope.expression)
    }

    /// Takes in the left of the bar, or a part of its sum.
    fn add(&mut self, node: &Node, inputs: &mut Variables) -> Result<()> {
        match &node.form {
            Form::Number(number @ (0.0 | 1.0)) => self.has_intercept = *number == 1.0,
            Form::Negative(inner) => self.remove(inner)?,
            Form::Brackets(inner) => self.add(inner, inputs)?,
            Form::Chain(first, others) if matches!(others[0].0, '+' | '-') => {
                self.add(first, inputs)?;
                for (operator, other) in others {
                    match operator {
                        '+' => self.add(other, inputs)?,
                        _ => self.remove(other)?,
                    }
                }
            }
            Form::Chain(..) => {
                return Err(node.fault(
                    "a random slope is one quantity; for a product or a power, write I(x * z) or I(x^2)",
                ));
            }
            _ => {
                let component = Component::new(node, inputs)?;
                if component.shape != Shape::Itself {
                    return Err(node.fault(
                        "a random slope is one numeric quantity, such as x, log(x) or I(x^2)",
                    ));
                }
                if self.has_slope(&component.quantity) {
                    return Err(node.fault("this term already has this slope"));
                }
                self.slopes.push(component.quantity);
                self.slope_spans.push(component.span);
            }
        }
        Ok(())
    }

    fn remove(&mut self, node: &Node) -> Result<()> {
        let Form::Number(number @ (0.0 | 1.0)) = node.form else {
            return Err(node.fault(
                "only the intercept can be taken out of a random term; to subtract, write I(x - 11)",
            ));
        };
        self.has_intercept = number == 0.0;
        Ok(())
    }
}

/// The most columns whose labels together name a group.
const MOST_FACTORS: usize = 20;

/// The right of the bar: `a:b` is one grouping, and `a/b` is the two groupings `a` and `a:b`.
fn groupings(node: &Node, clusters: &mut Variables) -> Result<Vec<Vec<usize>>> {
    let usage = || {
        node.fault(
            "the groups are a column, as in (1 | g), or nested columns, as in (1 | a/b); for crossed ones, write (1 | a) + (1 | b)",
        )
    };
    match &node.form {
        Form::Name(name) => Ok(vec![vec![clusters.position(name)]]),
        Form::Text(_) => Err(node.fault("put backticks round a column's name, not quotes")),
        Form::Brackets(inner) => groupings(inner, clusters),
        Form::Call(function, arguments) => match (function.as_str(), &arguments[..]) {
            ("factor" | "as.factor", [(None, column)]) if matches!(column.form, Form::Name(_)) => {
                groupings(column, clusters)
            }
            _ => Err(usage()),
        },
        Form::Chain(first, others) => {
            let mut all = groupings(first, clusters)?;
            for (operator, other) in others {
                let inner = groupings(other, clusters)?;
                let outer = all.last().cloned().unwrap_or_default();
                match (operator, all.len(), inner.len()) {
                    ('/', ..) => {}
                    (':', 1, 1) => all.clear(),
                    _ => return Err(usage()),
                }
                for factors in inner {
                    if factors.iter().any(|factor| outer.contains(factor)) {
                        return Err(other.fault("this grouping already has this column"));
                    }
                    if outer.len() + factors.len() > MOST_FACTORS {
                        let cause = format!("a grouping has at most {MOST_FACTORS} columns");
                        return Err(node.fault(cause));
                    }
                    all.push([&outer[..], &factors].concat());
                }
            }
            Ok(all)
        }
        _ => Err(usage()),
    }
}

/// The `text` of a sum without its random terms, or `None` if it has no others.
pub(crate) fn fixed_part(node: &Node, text: &str) -> Option<String> {
    match &node.form {
        Form::Bar(_) => None,
        Form::Brackets(inner) => fixed_part(inner, text).map(|inner| format!("({inner})")),
        Form::Chain(first, others) if matches!(others[0].0, '+' | '-') => {
            let mut sum = fixed_part(first, text);
            for (operator, other) in others {
                let Some(part) = fixed_part(other, text) else {
                    continue;
                };
                sum = Some(match (sum, operator) {
                    (Some(sum), _) => format!("{sum} {operator} {part}"),
                    (None, '+') => part,
                    (None, _) if part == "1" => "-1".to_owned(),
                    (None, _) => format!("1 - {part}"),
                });
            }
            sum
        }
        _ => Some(text[node.span.clone()].to_owned()),
    }
}
