//! What a formula means: a response, and terms that are products of components.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use conjugate_blr::Basis;

use crate::component::{Component, MOST_FUNCTIONS, Shape, count};
use crate::error::{Error, ErrorKind, Result};
use crate::expression::{Expression, Variables};
use crate::quantity::Quantity;
use crate::random::{RandomTerm, fixed_part};
use crate::syntax::{self, Form, MISPLACED_BAR, Node, quoted};
use crate::transform::Transform;

const MOST_TERMS: usize = 1000;
pub(crate) const MOST_BYTES: usize = 50_000;
const MOST_DOTS: usize = 100;
const MOST_RANDOM_TERMS: usize = 100;

/// A product of components, as their positions among the formula's [components](Formula::components).
pub type Term = BTreeSet<usize>;

/// A formula's meaning: a response, and the terms that explain it.
///
/// ```
/// use conjugate_formula::Formula;
///
/// let formula = Formula::parse("log(y) ~ a * b + c - 1")?;
/// let names = formula.terms().iter().map(|term| formula.term_name(term));
/// assert_eq!(Vec::from_iter(names), ["a", "b", "c", "a:b"]);
/// assert!(!formula.has_intercept());
/// # Ok::<(), conjugate_formula::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Formula {
    text: String,
    response: Quantity,
    response_span: Range<usize>,
    transform: Option<Transform>,
    outputs: Variables,
    inputs: Variables,
    pub(crate) components: Vec<Component>,
    pub(crate) terms: Vec<Term>,
    pub(crate) has_intercept: bool,
    random_terms: Vec<RandomTerm>,
    clusters: Variables,
    /// The text without its random terms.
    fixed_text: String,
    /// Where each `.` stands in the text.
    dots: Vec<Range<usize>>,
    mentions: Vec<(String, Range<usize>)>,
}

impl Formula {
    /// Reads R's notation. If it [has a `.`](Self::has_dot), that must be written out before use.
    ///
    /// # Errors
    /// If the text is no formula, is past a limit, or has the response among its terms.
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > MOST_BYTES {
            let cause = format!("a formula has at most {MOST_BYTES} bytes");
            return Err(Error::new(ErrorKind::TooLarge, cause).at(0..0));
        }
        let (left, right) = syntax::parse(text)?;
        let mut outputs = Variables::default();
        let response = Quantity::new(&left, &mut outputs)?;
        let mut formula = Self {
            text: text.to_owned(),
            transform: Transform::of(&response.expression),
            response,
            outputs,
            inputs: Variables::default(),
            components: Vec::new(),
            terms: Vec::new(),
            has_intercept: true,
            random_terms: Vec::new(),
            clusters: Variables::default(),
            fixed_text: text.to_owned(),
            dots: Vec::new(),
            mentions: ([&left, &right].into_iter().flat_map(Node::names))
                .map(|(name, span)| (name.to_owned(), span))
                .collect(),
            response_span: left.span.clone(),
        };
        formula.terms = formula.expand(&right, true)?;
        formula.terms.sort_by_key(Term::len);
        if !formula.random_terms.is_empty() {
            formula.check_random_terms()?;
            let sum = fixed_part(&right, text).unwrap_or("1".to_owned());
            formula.fixed_text = format!("{} ~ {sum}", &text[left.span]);
        }
        if !formula.dots.is_empty() {
            return Ok(formula);
        }
        if formula.terms.is_empty() && !formula.has_intercept {
            return Err(right.fault(match formula.random_terms.is_empty() {
                true => "there are no terms, and no intercept",
                false => "a mixed model needs an intercept or a term besides its random terms",
            }));
        }
        formula.forget_removed();
        let is_response = |one: &&Component| formula.is_response(&one.name, &one.variables());
        match formula.components.iter().find(is_response) {
            Some(same) => Err(same.fault("this is the response")),
            None => Ok(formula),
        }
    }

    /// The text that it was parsed from.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The left side.
    pub fn response(&self) -> &Quantity {
        &self.response
    }

    /// The way back from the response to its one column, if there is one.
    pub fn transform(&self) -> Option<&Transform> {
        self.transform.as_ref()
    }

    /// The columns that the response is made of.
    pub fn outputs(&self) -> &[String] {
        &self.outputs.0
    }

    /// The columns that the terms are made of, and then those that only a random slope uses. One that
    /// is only taken out, or that only names groups, is not among them.
    pub fn inputs(&self) -> &[String] {
        &self.inputs.0
    }

    /// Each mention of a column with its bytes in the text, even one that only takes a term out.
    pub fn mentions(&self) -> &[(String, Range<usize>)] {
        &self.mentions
    }

    /// The parts that the terms are products of.
    pub fn components(&self) -> &[Component] {
        &self.components
    }

    /// Main effects first, then interactions of two, and so on. The intercept is not among them.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// The random terms, in the order of the text. `(1 | a/b)` is two of them.
    pub fn random_terms(&self) -> &[RandomTerm] {
        &self.random_terms
    }

    /// The distinct columns that name the random terms' groups, in the order of the text.
    pub fn clusters(&self) -> &[String] {
        &self.clusters.0
    }

    /// The text of the fixed part alone.
    pub fn without_random_terms(&self) -> String {
        self.fixed_text.clone()
    }

    /// It has one unless it says `- 1` or `+ 0`.
    pub fn has_intercept(&self) -> bool {
        self.has_intercept
    }

    /// The same formula with an intercept.
    #[must_use]
    pub fn with_intercept(mut self) -> Self {
        if !self.has_intercept {
            self.text += " + 1";
            self.fixed_text += " + 1";
            self.has_intercept = true;
        }
        self
    }

    /// Whether it has a `.`, which stands for every other column.
    pub fn has_dot(&self) -> bool {
        !self.dots.is_empty()
    }

    /// The formula with each `.` written out as the sum of these `columns`, less its
    /// [clusters](Self::clusters).
    ///
    /// # Errors
    /// If it has a `.` and there are no columns, or as for [`parse`](Self::parse).
    pub fn with_dot_as(&self, columns: &[impl AsRef<str>]) -> Result<Self> {
        let columns = columns.iter().map(AsRef::as_ref);
        let columns = Vec::from_iter(columns.filter(|name| !self.is_cluster(name)));
        match self.dots.first() {
            Some(first) if columns.is_empty() => {
                return Err(Error::data("the table has no other columns").at(first.clone()));
            }
            Some(_) if self.dots.len() > MOST_DOTS => {
                let cause = format!("`.` stands more than {MOST_DOTS} times");
                return Err(Error::new(ErrorKind::TooLarge, cause));
            }
            _ => {}
        }
        let names = Vec::from_iter(columns.iter().map(|name| quoted(name)));
        let (sum, mut text) = (format!("({})", names.join(" + ")), self.text.clone());
        for dot in self.dots.iter().rev() {
            text.replace_range(dot.clone(), &sum);
        }
        // The caller has not seen the longer text, so a place in it would mislead.
        Self::parse(&text).map_err(|error| Error::new(error.kind(), error))
    }

    /// The components that are splines, in order.
    pub fn splines(&self) -> impl Iterator<Item = &Component> {
        let components = self.components.iter();
        components.filter(|component| matches!(component.shape, Shape::Spline(..)))
    }

    /// Gives each of the [splines](Self::splines) the range that its knots span. Until then it is 0 to 1.
    ///
    /// # Errors
    /// Unless there is one finite range of some width for each. The formula is then unchanged.
    pub fn set_spline_ranges(&mut self, ranges: &[(f64, f64)]) -> Result<()> {
        let names = Vec::from_iter(self.splines().map(Component::name));
        let is_sound = |(low, high): &(f64, f64)| low < high && (high - low).is_finite();
        if ranges.len() != names.len() || !ranges.iter().all(is_sound) {
            let names = names.join(" and ");
            return Err(Error::data(format!(
                "each of {names} needs one range of some width"
            )));
        }
        let shapes = self.components.iter_mut().map(|one| &mut one.shape);
        let own = shapes.filter_map(|shape| match shape {
            Shape::Spline(_, range) => Some(range),
            _ => None,
        });
        own.zip(ranges).for_each(|(own, range)| *own = *range);
        Ok(())
    }

    /// Its text as a plain sum of its terms. `replace` may give a component, by its name, other words.
    /// The random terms follow as they were written.
    pub fn restated(&self, replace: impl Fn(&str) -> Option<String>) -> String {
        let text = &self.text;
        let words =
            |part: &Component| replace(&part.name).unwrap_or(text[part.span.clone()].to_owned());
        let terms = self.terms.iter();
        let terms = terms.map(|term| Vec::from_iter(self.parts(term).map(words)).join(":"));
        let sum = Some(Vec::from_iter(terms).join(" + ")).filter(|sum| !sum.is_empty());
        let mut spans = Vec::from_iter(self.random_terms.iter().map(|term| term.span.clone()));
        spans.dedup();
        let random = String::from_iter(spans.into_iter().flat_map(|span| [" + ", &text[span]]));
        format!(
            "{} ~ {}{random}{}",
            &text[self.response_span.clone()],
            sum.as_deref().unwrap_or("1"),
            if self.has_intercept { "" } else { " - 1" }
        )
    }

    /// Its text without any column that it names only to take out.
    pub fn without_removed(&self) -> String {
        let is_read = |(name, _): &(String, _)| {
            self.inputs.0.contains(name) || self.outputs.0.contains(name) || self.is_cluster(name)
        };
        match self.mentions.iter().all(is_read) {
            true => self.text.clone(),
            false => self.restated(|_| None),
        }
    }

    /// The first of the terms `before` this position that spans `margin`. A factor's indicators sum to
    /// one, so a term spans itself less any of its factors.
    pub fn spanning(&self, margin: &Term, before: usize) -> Option<usize> {
        let is_factor = |part: &usize| self.components[*part].factor().is_some();
        let spans =
            |earlier: &Term| margin.is_subset(earlier) && earlier.difference(margin).all(is_factor);
        self.terms.iter().take(before).position(spans)
    }

    /// Whether a term is one factor alone, whose indicators can stand in for the intercept.
    pub fn has_main_factor(&self) -> bool {
        let is_factor =
            |term: &Term| term.len() == 1 && self.parts(term).all(|part| part.factor().is_some());
        self.terms.iter().any(is_factor)
    }

    /// As in `soil:water`.
    pub fn term_name(&self, term: &Term) -> String {
        Vec::from_iter(self.parts(term).map(|part| part.name.as_str())).join(":")
    }

    /// The components of one of its terms.
    pub fn parts<'a>(&'a self, term: &'a Term) -> impl Iterator<Item = &'a Component> + Clone {
        term.iter().filter_map(|&part| self.components.get(part))
    }

    /// Whether the two give the same features in the same order, and have the same random terms.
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
                Vec::from_iter(own.random_terms.iter().map(RandomTerm::meaning)),
            )
        };
        meaning(self) == meaning(other)
    }

    /// Makes a factor of each term's use of an input that holds labels.
    ///
    /// # Errors
    /// If a term does arithmetic on it, or a random slope uses it.
    pub fn take_as_labels(&mut self, variable: usize) -> Result<()> {
        let uses_it = |(slope, _): &(&Quantity, _)| slope.variables().contains(&variable);
        if let Some((_, span)) = self.slopes().find(uses_it) {
            let name = &self.inputs.0[variable];
            let cause = format!(
                "a random slope needs numbers, and `{name}` holds labels; to let its effect vary between groups, write (1 | g/{})",
                quoted(name)
            );
            return Err(Error::notation(span.clone(), cause));
        }
        for component in &mut self.components {
            match (
                component.quantity.variable() == Some(variable),
                &component.shape,
            ) {
                (true, Shape::Itself) => component.shape = Shape::Factor(None),
                (true, Shape::Factor(_)) => {}
                _ if component.variables().contains(&variable) => {
                    let name = &self.inputs.0[variable];
                    return Err(
                        component.fault(format!("this needs numbers, and `{name}` holds labels"))
                    );
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether a component takes this input as labels.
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

    fn is_cluster(&self, column: &str) -> bool {
        self.clusters.0.iter().any(|own| own == column)
    }

    /// Every random slope, with its place in the text.
    fn slopes(&self) -> impl Iterator<Item = (&Quantity, &Range<usize>)> {
        (self.random_terms.iter()).flat_map(|term| term.slopes.iter().zip(&term.slope_spans))
    }

    /// A change such as `after - before` may depend on `before`, but no column on itself.
    fn is_response(&self, name: &str, variables: &[usize]) -> bool {
        match &self.outputs.0[..] {
            [only] => variables.iter().any(|&own| self.inputs.0[own] == *only),
            _ => name == self.response.name,
        }
    }

    fn check_random_terms(&self) -> Result<()> {
        for (position, term) in self.random_terms.iter().enumerate() {
            for earlier in &self.random_terms[..position] {
                term.check_against(earlier)?;
            }
            let groups = || term.factors().iter().map(|&own| &self.clusters.0[own]);
            if let Some(name) = groups().find(|name| self.outputs.0.contains(name)) {
                let cause = format!("`{name}` is the response, so it cannot name the groups");
                return Err(Error::notation(term.span.clone(), cause));
            }
            for (slope, span) in term.slopes.iter().zip(&term.slope_spans) {
                let variables = slope.variables();
                let is_group = |&own: &usize| groups().any(|name| *name == self.inputs.0[own]);
                let cause = if self.is_response(&slope.name, &variables) {
                    "this is the response"
                } else if variables.iter().all(is_group) {
                    "this names the groups, so it does not vary within one and has no slope there"
                } else {
                    continue;
                };
                return Err(Error::notation(span.clone(), cause));
            }
        }
        Ok(())
    }

    /// The terms of `node`. Only the outermost sum may add or remove the intercept, or hold a random
    /// term.
    fn expand(&mut self, node: &Node, is_outermost: bool) -> Result<Vec<Term>> {
        match &node.form {
            Form::Dot => {
                self.dots.push(node.span.clone());
                Ok(Vec::new())
            }
            Form::Brackets(inner) => self.expand(inner, is_outermost),
            Form::Bar(_) if !is_outermost => Err(node.fault(MISPLACED_BAR)),
            Form::Bar(bar) => {
                let terms =
                    RandomTerm::expand(bar, &node.span, &mut self.inputs, &mut self.clusters)?;
                self.random_terms.extend(terms);
                if self.random_terms.len() > MOST_RANDOM_TERMS {
                    let cause = format!("a formula has at most {MOST_RANDOM_TERMS} random terms");
                    return Err(Error::new(ErrorKind::TooLarge, cause).at(node.span.clone()));
                }
                Ok(Vec::new())
            }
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
    ) -> Result<Vec<Term>> {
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
        let fixed = self.components.iter_mut().map(|one| &mut one.quantity);
        let slopes = self.random_terms.iter_mut().flat_map(|one| &mut one.slopes);
        for quantity in fixed.chain(slopes) {
            quantity
                .expression
                .renumber(&mut |variable| self.inputs.position(&before.0[variable]));
        }
    }
}

fn products<'a>(left: &'a [Term], right: &'a [Term]) -> impl Iterator<Item = Term> {
    left.iter()
        .flat_map(|first| right.iter().map(move |second| first | second))
}

fn distinct(whole: &Node, terms: impl Iterator<Item = Term>) -> Result<Vec<Term>> {
    let mut seen = HashSet::new();
    let terms = terms.filter(|term| seen.insert(term.clone()));
    Some(Vec::from_iter(terms.take(MOST_TERMS + 1)))
        .filter(|terms| terms.len() <= MOST_TERMS)
        .ok_or_else(|| {
            let cause = format!("this has more terms than the limit of {MOST_TERMS}");
            Error::new(ErrorKind::TooLarge, cause).at(whole.span.clone())
        })
}
