//! Chooses among a file's tests: by `FILE::name`, and by the expressions of `-k` and `-m`.

use std::iter::Peekable;
use std::vec::IntoIter;

use crate::failure::Failure;

const MAX_DEPTH: usize = 100;

pub enum Expression {
    Word(String),
    Not(Box<Expression>),
    All(Vec<Expression>),
    Any(Vec<Expression>),
}

type Tokens = Peekable<IntoIter<String>>;

impl Expression {
    /// Empty text fits everything.
    pub fn parse(flag: &str, text: &str) -> Result<Self, Failure> {
        let spaced = text.replace('(', " ( ").replace(')', " ) ");
        let mut tokens = spaced.split_whitespace().map(String::from).collect::<Vec<_>>().into_iter().peekable();
        if tokens.peek().is_none() {
            return Ok(Self::All(Vec::new()));
        }
        let parsed = Self::alternatives(&mut tokens, 0).filter(|_| tokens.peek().is_none());
        parsed.ok_or_else(|| Failure::usage(format_args!("wrong expression passed to '{flag}': {text}")))
    }

    fn series(tokens: &mut Tokens, joint: &str, part: impl Fn(&mut Tokens) -> Option<Self>) -> Option<Vec<Self>> {
        let mut parts = vec![part(tokens)?];
        while tokens.next_if_eq(joint).is_some() {
            parts.push(part(tokens)?);
        }
        Some(parts)
    }

    fn alternatives(tokens: &mut Tokens, depth: usize) -> Option<Self> {
        let all =
            |tokens: &mut Tokens| Self::series(tokens, "and", |tokens| Self::operand(tokens, depth)).map(Self::All);
        Self::series(tokens, "or", all).map(Self::Any)
    }

    fn operand(tokens: &mut Tokens, depth: usize) -> Option<Self> {
        match tokens.next().filter(|_| depth < MAX_DEPTH)?.as_str() {
            "not" => Some(Self::Not(Self::operand(tokens, depth + 1)?.into())),
            "(" => Self::alternatives(tokens, depth + 1).filter(|_| tokens.next_if_eq(")").is_some()),
            ")" | "and" | "or" => None,
            word => Some(Self::Word(word.into())),
        }
    }

    pub fn holds(&self, has: &impl Fn(&str) -> bool) -> bool {
        match self {
            Self::Word(word) => has(word),
            Self::Not(operand) => !operand.holds(has),
            Self::All(parts) => parts.iter().all(|part| part.holds(has)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(has)),
        }
    }
}

/// Whether the selector names the test, its class, or the function of which it is one case.
pub fn selects(selector: &str, name: &str) -> bool {
    let is_boundary = |rest: &str| rest.is_empty() || rest.starts_with("::") || rest.starts_with('[');
    selector.is_empty() || name.strip_prefix(selector).is_some_and(is_boundary)
}
