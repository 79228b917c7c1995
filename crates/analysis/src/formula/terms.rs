//! What a formula means: a response, and terms that are products of components.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use conjugate_blr::Basis;

use super::expression::{Expression, Quantity, Variables};
use super::syntax::{self, Fault, Form, Node};
use super::transform::Transform;

const MOST_TERMS: usize = 1000;
const MOST_FUNCTIONS: usize = 200;
const MOST_BYTES: usize = 50_000;

/// One factor of a term, in the arithmetical sense.
#[derive(Debug, Clone)]
pub struct Component {
    pub name: String,
    pub quantity: Quantity,
    pub shape: Shape,
    pub span: Range<usize>,
}

/// The columns that a component makes of its quantity.
#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    Itself,
    /// With the baseline, if one is named.
    Factor(Option<String>),
    Powers(usize),
    /// The count, over a range that the data settle.
    Spline(usize, (f64, f64)),
    /// The number of harmonics, and the period.
    Fourier(usize, f64),
}

/// Positions among the components.
pub type Term = BTreeSet<usize>;

#[derive(Debug, Clone)]
pub struct Formula {
    pub response: Quantity,
    /// `None` if the response cannot be turned back into one column.
    pub transform: Option<Transform>,
    pub outputs: Variables,
    pub inputs: Variables,
    pub components: Vec<Component>,
    /// Main effects first, then interactions of two, and so on.
    pub terms: Vec<Term>,
    pub has_intercept: bool,
    /// Where `.` stands, which must be replaced before the formula is of use.
    pub dots: Vec<Range<usize>>,
    /// Each mention of a column with its place, even one that only takes a term out.
    pub mentions: Vec<(String, Range<usize>)>,
    pub response_span: Range<usize>,
}

impl Formula {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        if text.len() > MOST_BYTES {
            return Err(Fault {
                span: 0..0,
                cause: format!("a formula has at most {MOST_BYTES} bytes"),
            });
        }
        let (left, right) = syntax::parse(text)?;
        let mut outputs = Variables::default();
        let response = Quantity::new(&left, &mut outputs)?;
        let mut formula = Self {
            transform: Transform::of(&response.expression),
            response,
            outputs,
            inputs: Variables::default(),
            components: Vec::new(),
            terms: Vec::new(),
            has_intercept: true,
            dots: Vec::new(),
            mentions: ([&left, &right].into_iter().flat_map(Node::names))
                .map(|(name, span)| (name.to_owned(), span))
                .collect(),
            response_span: left.span.clone(),
        };
        formula.terms = formula.expand(&right, true)?;
        formula.terms.sort_by_key(Term::len);
        if !formula.dots.is_empty() {
            return Ok(formula);
        }
        if formula.terms.is_empty() && !formula.has_intercept {
            return Err(right.fault("there are no terms, and no intercept"));
        }
        formula.forget_removed();
        // A change such as `after - before` may depend on `before`, but no column on itself.
        let is_response = |one: &&Component| match &formula.outputs.names[..] {
            [only] => (one.variables().iter()).any(|&own| formula.inputs.names[own] == *only),
            _ => one.name == formula.response.name,
        };
        match formula.components.iter().find(is_response) {
            Some(same) => Err(same.fault("this is the response")),
            None => Ok(formula),
        }
    }

    /// The `text` that this was parsed from, as a plain sum of its terms. `replace` may give a
    /// component, by its name, other words.
    pub fn restated(&self, text: &str, replace: impl Fn(&str) -> Option<String>) -> String {
        let words =
            |part: &Component| replace(&part.name).unwrap_or(text[part.span.clone()].to_owned());
        let terms = self.terms.iter();
        let terms = terms.map(|term| Vec::from_iter(self.parts(term).map(words)).join(":"));
        let sum = Some(Vec::from_iter(terms).join(" + ")).filter(|sum| !sum.is_empty());
        format!(
            "{} ~ {}{}",
            &text[self.response_span.clone()],
            sum.as_deref().unwrap_or("1"),
            if self.has_intercept { "" } else { " - 1" }
        )
    }

    /// The `text` that this was parsed from, without any column that it names only to take out.
    pub fn without_removed(&self, text: &str) -> String {
        let is_read = |(name, _): &(String, _)| {
            self.inputs.names.contains(name) || self.outputs.names.contains(name)
        };
        match self.mentions.iter().all(is_read) {
            true => text.to_owned(),
            false => self.restated(text, |_| None),
        }
    }

    /// The first of the terms `before` this position that spans `margin`. A factor's indicators sum to
    /// one, so a term spans itself less any of its factors.
    pub fn spanning(&self, margin: &Term, before: usize) -> Option<usize> {
        let is_factor = |part: &usize| self.components[*part].factor().is_some();
        let spans =
            |earlier: &Term| margin.is_subset(earlier) && earlier.difference(margin).all(is_factor);
        self.terms[..before].iter().position(spans)
    }

    /// Whether a term is one factor alone, whose indicators can stand in for the intercept.
    pub fn has_main_factor(&self) -> bool {
        let is_factor =
            |term: &Term| term.len() == 1 && self.parts(term).all(|part| part.factor().is_some());
        self.terms.iter().any(is_factor)
    }

    pub fn term_name(&self, term: &Term) -> String {
        Vec::from_iter(self.parts(term).map(|part| part.name.as_str())).join(":")
    }

    pub fn parts<'a>(&'a self, term: &'a Term) -> impl Iterator<Item = &'a Component> + Clone {
        term.iter().map(|&part| &self.components[part])
    }

    /// Whether the two give the same features in the same order.
    pub fn is_same(&self, other: &Self) -> bool {
        let meaning = |own: &Self| {
            let components = own.components.iter();
            let components =
                Vec::from_iter(components.map(|one| (one.name.clone(), one.shape.clone())));
            (
                own.response.clone(),
                components,
                own.terms.clone(),
                own.has_intercept,
            )
        };
        meaning(self) == meaning(other)
    }

    /// Makes a factor of each term's use of a column of labels.
    pub fn take_as_labels(&mut self, variable: usize) -> Result<(), Fault> {
        for component in &mut self.components {
            match (
                component.quantity.variable() == Some(variable),
                &component.shape,
            ) {
                (true, Shape::Itself) => component.shape = Shape::Factor(None),
                (true, Shape::Factor(_)) => {}
                _ if component.variables().contains(&variable) => {
                    let name = &self.inputs.names[variable];
                    return Err(
                        component.fault(format!("this needs numbers, and `{name}` holds labels"))
                    );
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn is_factor(&self, variable: usize) -> bool {
        self.components
            .iter()
            .any(|one| one.factor() == Some(variable))
    }

    /// The one quantity and its basis, if the terms are no more than a curve in that.
    pub fn curve(&self) -> Option<(&Quantity, Basis)> {
        let first = self.components.first()?;
        let is_power = |(term, degree): (&Term, usize)| {
            let own = &self.components[*term.first()?];
            let base = Box::new(first.quantity.expression.clone());
            let power = Expression::Chain(base, vec![('^', Expression::Number(degree as f64))]);
            let is_next = term.len() == 1
                && (degree == 1 && term.contains(&0) || own.quantity.expression == power);
            Some(is_next && own.shape == Shape::Itself)
        };
        let basis = match first.shape {
            Shape::Powers(degree) if self.components.len() == 1 => Basis::polynomial(degree),
            Shape::Spline(count @ 2.., range)
                if self.components.len() == 1 && self.has_intercept =>
            {
                Basis::spline(count, [range])
            }
            _ if self
                .terms
                .iter()
                .zip(1..)
                .all(|pair| is_power(pair) == Some(true)) =>
            {
                Basis::polynomial(self.terms.len())
            }
            _ => return None,
        };
        let basis = basis.and_then(|basis| match self.has_intercept {
            true => Ok(basis),
            false => basis.without_intercept(),
        });
        Some((
            &first.quantity,
            basis.ok()?.with_names([&first.quantity.name]).ok()?,
        ))
    }

    /// The terms of `node`. Only the outermost sum may add or remove the intercept.
    fn expand(&mut self, node: &Node, is_outermost: bool) -> Result<Vec<Term>, Fault> {
        match &node.form {
            Form::Dot => {
                self.dots.push(node.span.clone());
                Ok(Vec::new())
            }
            Form::Brackets(inner) => self.expand(inner, is_outermost),
            Form::Number(number @ (0.0 | 1.0)) if is_outermost => {
                self.has_intercept = *number == 1.0;
                Ok(Vec::new())
            }
            Form::Negative(inner) => {
                match inner.form {
                    Form::Number(1.0) if is_outermost => {
                        self.has_intercept = false;
                        Ok(Vec::new())
                    }
                    _ => Err(node
                        .fault("there is nothing to remove this from; to negate it, write I(-x)")),
                }
            }
            Form::Chain(first, others) => {
                let is_sum = matches!(others[0].0, '+' | '-');
                let mut terms = self.expand(first, is_outermost && is_sum)?;
                for (operator, other) in others {
                    terms = self.combine(node, terms, *operator, other, is_outermost && is_sum)?;
                }
                Ok(terms)
            }
            _ => {
                let component = Component::new(node, &mut self.inputs)?;
                let known = self
                    .components
                    .iter()
                    .position(|known| known.name == component.name);
                let position = known.unwrap_or_else(|| {
                    self.components.push(component);
                    self.components.len() - 1
                });
                Ok(vec![Term::from([position])])
            }
        }
    }

    fn combine(
        &mut self,
        whole: &Node,
        mut left: Vec<Term>,
        operator: char,
        other: &Node,
        is_outermost: bool,
    ) -> Result<Vec<Term>, Fault> {
        match (operator, &other.form) {
            ('-', Form::Number(number @ (0.0 | 1.0))) if is_outermost => {
                self.has_intercept = *number == 0.0;
                return Ok(left);
            }
            ('^', _) if left.len() == 1 => {
                return Err(whole.fault(format!(
                    "`^` crosses terms here; for a power, write I({whole})"
                )));
            }
            ('^', _) => {
                let mut crossed = left.clone();
                for _ in
                    1..count(other, "the power", left.len().max(MOST_FUNCTIONS))?.min(left.len())
                {
                    let higher = products(&crossed, &left).collect::<Vec<_>>();
                    crossed = distinct(whole, crossed.into_iter().chain(higher))?;
                }
                return Ok(crossed);
            }
            _ => {}
        }
        let right = self.expand(other, is_outermost && operator == '+')?;
        let sum = left.iter().chain(&right).cloned();
        match operator {
            '+' => distinct(whole, sum),
            '*' => distinct(whole, sum.chain(products(&left, &right))),
            ':' => distinct(whole, products(&left, &right)),
            '/' => {
                let all = [left.iter().flatten().copied().collect()];
                distinct(whole, left.iter().cloned().chain(products(&all, &right)))
            }
            _ => {
                left.retain(|term| !right.contains(term));
                Ok(left)
            }
        }
    }

    /// A column that was only removed, as in `. - id`, must not be read.
    fn forget_removed(&mut self) {
        let used = Vec::from_iter(Term::from_iter(self.terms.iter().flatten().copied()));
        for term in &mut self.terms {
            *term = term
                .iter()
                .map(|part| used.partition_point(|own| own < part))
                .collect();
        }
        self.components = used
            .iter()
            .map(|&part| self.components[part].clone())
            .collect();
        let before = std::mem::take(&mut self.inputs);
        for component in &mut self.components {
            component.quantity.expression.renumber(&mut |variable| {
                self.inputs
                    .position(&before.names[variable], &before.spans[variable])
            });
        }
    }
}

fn products<'a>(left: &'a [Term], right: &'a [Term]) -> impl Iterator<Item = Term> {
    left.iter()
        .flat_map(|first| right.iter().map(move |second| first | second))
}

fn distinct(whole: &Node, terms: impl Iterator<Item = Term>) -> Result<Vec<Term>, Fault> {
    let mut seen = HashSet::new();
    let terms = terms.filter(|term| seen.insert(term.clone()));
    Some(Vec::from_iter(terms.take(MOST_TERMS + 1)))
        .filter(|terms| terms.len() <= MOST_TERMS)
        .ok_or_else(|| {
            whole.fault(format!(
                "this has more terms than the limit of {MOST_TERMS}"
            ))
        })
}

fn constant(node: &Node) -> Option<f64> {
    Expression::new(node, &mut Variables::default())
        .ok()?
        .constant()
}

fn count(node: &Node, what: &str, most: usize) -> Result<usize, Fault> {
    constant(node)
        .filter(|count| count.fract() == 0.0 && (1.0..=most as f64).contains(count))
        .map(|count| count as usize)
        .ok_or_else(|| node.fault(format!("{what} must be a whole number from 1 to {most}")))
}

impl Component {
    fn new(node: &Node, variables: &mut Variables) -> Result<Self, Fault> {
        let (function, named) = match &node.form {
            Form::Call(function, arguments) => (function.as_str(), &arguments[..]),
            _ => ("", &[][..]),
        };
        let mut arguments = Vec::new();
        for (key, argument) in named {
            match (function, key.as_deref(), &argument.form) {
                (_, None, _) | ("poly", Some("degree"), _) => arguments.push(argument),
                ("poly", Some("raw"), Form::Name(flag)) if ["TRUE", "T"].contains(&&**flag) => {}
                _ => return Err(argument.fault("give the arguments in order, without names")),
            }
        }
        let usage = |form: &str| Err(node.fault(format!("write {form}")));
        let (inner, shape) = match (function, &arguments[..]) {
            ("factor" | "as.factor", [column, baseline @ ..])
                if matches!(column.form, Form::Name(_)) =>
            {
                let baseline = match baseline {
                    [] => None,
                    [
                        Node {
                            form: Form::Text(label),
                            ..
                        },
                    ] => Some(label.clone()),
                    [other] if constant(other).is_some() => Some(other.to_string()),
                    _ => return usage("the baseline in quotes, as in factor(x, \"control\")"),
                };
                (*column, Shape::Factor(baseline))
            }
            ("poly", [x, degree]) => (
                *x,
                Shape::Powers(count(degree, "the degree", Basis::MAX_DEGREE)?),
            ),
            ("spline", [x, size]) => (
                *x,
                Shape::Spline(count(size, "the count", MOST_FUNCTIONS)?, (0.0, 1.0)),
            ),
            ("fourier", [x, harmonics, period]) => {
                let length = constant(period).filter(|period| period.is_normal() && *period > 0.0);
                let length = length.ok_or_else(|| {
                    period.fault("the period must be a positive number; for dates, in days")
                })?;
                (
                    *x,
                    Shape::Fourier(count(harmonics, "the count", MOST_FUNCTIONS / 2)?, length),
                )
            }
            ("factor" | "as.factor", _) => {
                return usage("factor(COLUMN) or factor(COLUMN, \"BASELINE\")");
            }
            ("poly", _) => return usage("poly(x, DEGREE)"),
            ("spline", _) => return usage("spline(x, COUNT)"),
            ("fourier", _) => return usage("fourier(x, COUNT, PERIOD)"),
            _ => (node, Shape::Itself),
        };
        let name = match &shape {
            Shape::Factor(_) => format!("{function}({inner})"),
            Shape::Powers(degree) => format!("poly({inner}, {degree})"),
            _ => node.to_string(),
        };
        Ok(Self {
            name,
            quantity: Quantity::new(inner, variables)?,
            shape,
            span: node.span.clone(),
        })
    }

    pub fn fault(&self, cause: impl ToString) -> Fault {
        Fault {
            span: self.span.clone(),
            cause: cause.to_string(),
        }
    }

    pub fn variables(&self) -> Vec<usize> {
        self.quantity.expression.variables()
    }

    /// The variable whose levels this has, if it is a factor.
    pub fn factor(&self) -> Option<usize> {
        self.quantity
            .variable()
            .filter(|_| matches!(self.shape, Shape::Factor(_)))
    }

    /// The variable that this repeats in, with the period.
    pub fn cycle(&self) -> Option<(usize, f64)> {
        match self.shape {
            Shape::Fourier(_, period) => Some((self.quantity.variable()?, period)),
            _ => None,
        }
    }
}
