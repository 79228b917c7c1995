//! A formula's grammar. What the operators mean is left to those who read the tree.

use std::fmt::{self, Display};
use std::ops::Range;

use winnow::ascii::{float, multispace0};
use winnow::combinator::{
    alt, cut_err, delimited, dispatch, eof, fail, not, opt, peek, terminated,
};
use winnow::error::ContextError;
use winnow::error::StrContext::Label;
use winnow::stream::{Location, Stream};
use winnow::token::{any, one_of, take_till, take_while};
use winnow::{LocatingSlice, ModalParser, ModalResult, Parser};

use crate::error::{Error, Result};

/// The most brackets, calls and powers inside each other. It bounds every recursion over the tree.
pub const DEEPEST: usize = 20;

#[derive(Debug, Clone)]
pub struct Node {
    pub span: Range<usize>,
    pub form: Form,
}

#[derive(Debug, Clone)]
pub enum Form {
    Number(f64),
    Text(String),
    Name(String),
    /// Every other column.
    Dot,
    /// Each argument may have a name.
    Call(String, Vec<(Option<String>, Node)>),
    Brackets(Box<Node>),
    Negative(Box<Node>),
    /// Operators of one precedence, which apply from the left.
    Chain(Box<Node>, Vec<(char, Node)>),
    /// A random term, with its parentheses.
    Bar(Box<Bar>),
}

/// `(effects | grouping)`, or with `||` if the effects are uncorrelated.
#[derive(Debug, Clone)]
pub struct Bar {
    pub effects: Node,
    pub grouping: Node,
    pub is_correlated: bool,
}

pub const MISPLACED_BAR: &str =
    "a random term stands in its own parentheses and is added to the others, as in y ~ x + (1 | g)";

impl Node {
    /// Each mention of a column, in the order of the text.
    pub fn names(&self) -> Vec<(&str, Range<usize>)> {
        match &self.form {
            Form::Name(name) => vec![(name, self.span.clone())],
            Form::Number(_) | Form::Text(_) | Form::Dot => Vec::new(),
            // An argument with a key is a setting, as in `raw = TRUE`.
            Form::Call(_, arguments) => (arguments.iter())
                .filter(|(key, _)| key.is_none())
                .flat_map(|(_, argument)| argument.names())
                .collect(),
            Form::Brackets(inner) | Form::Negative(inner) => inner.names(),
            Form::Chain(first, others) => std::iter::once(&**first)
                .chain(others.iter().map(|(_, other)| other))
                .flat_map(Self::names)
                .collect(),
            Form::Bar(bar) => [bar.effects.names(), bar.grouping.names()].concat(),
        }
    }

    pub fn fault(&self, cause: impl Display) -> Error {
        Error::notation(self.span.clone(), cause)
    }
}

/// The two sides of the `~`.
pub fn parse(text: &str) -> Result<(Node, Node)> {
    let tilde = '~'.context(Label(
        "expected `~` between the response and the terms; put backticks round a name with spaces or symbols",
    ));
    let (response, _, terms) = whole(text, (side, tilde, side))?;
    Ok((response, terms))
}

/// Arithmetic with no `~`.
pub fn parse_side(text: &str) -> Result<Node> {
    whole(text, side)
}

/// The arithmetic that starts at byte `start`, and the byte after it.
pub fn parse_from(text: &str, start: usize) -> Result<(Node, usize)> {
    let mut input = LocatingSlice::new(text);
    input.next_slice(start);
    let parsed = side(&mut input);
    let end = input.current_token_start();
    parsed.map(|node| (node, end)).map_err(|error| {
        let error = error.into_inner().unwrap_or_default();
        let width = text[end..].chars().next().map_or(0, char::len_utf8);
        Error::notation(end..end + width, cause(&error))
    })
}

fn cause(error: &ContextError) -> &'static str {
    match error.context().next() {
        Some(Label(cause)) => cause,
        _ => "this cannot be read",
    }
}

fn side(input: &mut Input<'_>) -> ModalResult<Node> {
    chain(input, 0, 0)
}

fn whole<'a, T>(text: &'a str, parser: impl ModalParser<Input<'a>, T, ContextError>) -> Result<T> {
    let end = eof.context(Label(
        "expected an operator such as `+`; put backticks round a name with spaces or symbols",
    ));
    let parsed = terminated(parser, end).parse(LocatingSlice::new(text));
    parsed.map_err(|error| {
        let cause = match text[error.char_span()].starts_with('|') {
            true => MISPLACED_BAR,
            false => cause(error.inner()),
        };
        Error::notation(error.char_span(), cause)
    })
}

/// A column's name as a formula must write it, which is in backticks if it has spaces or signs.
pub fn quoted(name: &str) -> String {
    match bare_name.parse(LocatingSlice::new(name)) {
        Ok(bare) if bare != "." => bare.to_owned(),
        _ => format!("`{}`", name.replace('`', "``")),
    }
}

type Input<'a> = LocatingSlice<&'a str>;

/// From the loosest to the tightest. A sign binds between the last two.
const OPERATORS: [&str; 4] = ["+-", "*/", ":", "^"];

fn chain(input: &mut Input<'_>, level: usize, depth: usize) -> ModalResult<Node> {
    let Some(operators) = OPERATORS.get(level) else {
        return delimited(
            multispace0,
            |input: &mut Input<'_>| atom(input, depth),
            multispace0,
        )
        .parse_next(input);
    };
    multispace0.parse_next(input)?;
    let start = input.current_token_start();
    let is_power = *operators == "^";
    let is_negative = is_power && opt('-').parse_next(input)?.is_some();
    let mut node = chain(input, level + 1, depth)?;
    let mut others = Vec::new();
    while let Some(operator) = opt(one_of(|sign| operators.contains(sign))).parse_next(input)? {
        // An exponent may have a sign, and powers apply from the right.
        let other = match is_power {
            true => chain(input, level, depth + 1)?,
            false => chain(input, level + 1, depth)?,
        };
        others.push((operator, other));
    }
    if let Some((_, last)) = others.last() {
        node = Node {
            span: node.span.start..last.span.end,
            form: Form::Chain(Box::new(node), others),
        };
    }
    if is_negative {
        node = Node {
            span: start..node.span.end,
            form: Form::Negative(Box::new(node)),
        };
    }
    Ok(node)
}

fn atom(input: &mut Input<'_>, depth: usize) -> ModalResult<Node> {
    if depth > DEEPEST {
        return cut_err(fail.context(Label("this is nested too deeply"))).parse_next(input);
    }
    let is_fraction =
        input.starts_with('.') && input[1..].starts_with(|next: char| next.is_ascii_digit());
    let form = dispatch! {peek(opt(any));
        Some('(') => delimited('(', |input: &mut Input<'_>| bracketed(input, depth + 1), closing),
        Some('`') => enclosed('`').map(Form::Name),
        Some(quote @ ('"' | '\'')) => enclosed(quote).map(Form::Text),
        Some('“' | '”' | '„') => curly(['“', '”']).map(Form::Text),
        Some('‘' | '’') => curly(['‘', '’']).map(Form::Text),
        Some(first) if first.is_ascii_digit() || is_fraction => number,
        _ => |input: &mut Input<'_>| name_or_call(input, depth),
    };
    let (form, span) = cut_err(form).with_span().parse_next(input)?;
    Ok(Node { span, form })
}

fn bracketed(input: &mut Input<'_>, depth: usize) -> ModalResult<Form> {
    let first = chain(input, 0, depth)?;
    let Some(bar) = opt(alt(("||", "|"))).parse_next(input)? else {
        return Ok(Form::Brackets(Box::new(first)));
    };
    Ok(Form::Bar(Box::new(Bar {
        effects: first,
        grouping: chain(input, 0, depth)?,
        is_correlated: bar == "|",
    })))
}

fn number(input: &mut Input<'_>) -> ModalResult<Form> {
    let finite = float.verify(|number: &f64| number.is_finite());
    terminated(finite, not(one_of(is_in_name)))
        .context(Label(
            "this is not a number; put backticks round a name that starts with a digit",
        ))
        .map(Form::Number)
        .parse_next(input)
}

fn name_or_call(input: &mut Input<'_>, depth: usize) -> ModalResult<Form> {
    let name = bare_name
        .context(Label("expected a column, a number or `(`"))
        .parse_next(input)?;
    if name == "." {
        return Ok(Form::Dot);
    }
    if opt((multispace0, '(')).parse_next(input)?.is_none() {
        return Ok(Form::Name(name.to_owned()));
    }
    let mut arguments = Vec::new();
    while arguments.is_empty() || opt(',').parse_next(input)?.is_some() {
        let key = opt(delimited(multispace0, bare_name, (multispace0, '='))).parse_next(input)?;
        arguments.push((key.map(str::to_owned), chain(input, 0, depth + 1)?));
    }
    closing(input)?;
    Ok(Form::Call(name.to_owned(), arguments))
}

fn closing(input: &mut Input<'_>) -> ModalResult<char> {
    ')'.context(Label("expected `)`")).parse_next(input)
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '.')
}

fn bare_name<'a>(input: &mut Input<'a>) -> ModalResult<&'a str> {
    let is_number = |name: &str| {
        let name = name.strip_prefix('.').unwrap_or(name);
        name.starts_with(|first: char| first.is_ascii_digit())
    };
    take_while(1.., is_in_name)
        .verify(|name: &str| !is_number(name))
        .parse_next(input)
}

/// Between two of `quote`, which stands for itself when doubled.
fn enclosed(quote: char) -> impl FnMut(&mut Input<'_>) -> ModalResult<String> {
    move |input| {
        let mut pieces = Vec::new();
        while opt(quote).parse_next(input)?.is_some() {
            let closing = quote.context(Label("a quote is never closed"));
            pieces.push(terminated(take_till(0.., quote), closing).parse_next(input)?);
        }
        Ok(pieces.join(&quote.to_string()))
    }
}

/// Between the quotes that a word processor puts in place of straight ones.
fn curly(quotes: [char; 2]) -> impl FnMut(&mut Input<'_>) -> ModalResult<String> {
    move |input| {
        let closing = one_of(quotes).context(Label("a quote is never closed"));
        let text: &str = delimited(any, take_till(0.., quotes), closing).parse_next(input)?;
        Ok(text.to_owned())
    }
}

/// As R spaces it, but with no backticks: this is how parameters are named.
impl Display for Node {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.form {
            Form::Number(number) => write!(formatter, "{number}"),
            Form::Text(text) => write!(formatter, "\"{text}\""),
            Form::Name(name) => formatter.write_str(name),
            Form::Dot => formatter.write_str("."),
            Form::Call(name, arguments) => {
                let arguments = Vec::from_iter(arguments.iter().map(|(_, node)| node.to_string()));
                write!(formatter, "{name}({})", arguments.join(", "))
            }
            Form::Brackets(inner) => write!(formatter, "({inner})"),
            Form::Bar(bar) => {
                let sign = if bar.is_correlated { "|" } else { "||" };
                write!(formatter, "({} {sign} {})", bar.effects, bar.grouping)
            }
            Form::Negative(inner) => write!(formatter, "-{inner}"),
            Form::Chain(first, others) => {
                first.fmt(formatter)?;
                others
                    .iter()
                    .try_for_each(|(operator, node)| match operator {
                        '+' | '-' | '*' => write!(formatter, " {operator} {node}"),
                        _ => write!(formatter, "{operator}{node}"),
                    })
            }
        }
    }
}
