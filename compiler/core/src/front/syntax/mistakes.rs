//! Words what the lexer and the parser reject as CPython does.

use rustpython_parser::lexer::{LexicalError, LexicalErrorType, Spanned};
use rustpython_parser::text_size::TextRange;
use rustpython_parser::{ParseError, ParseErrorType, Tok};

use super::File;
use super::tokens::nesting;
use crate::Diagnostic;

pub fn invalid_character(file: &File, at: usize, c: char) -> Diagnostic {
    let point = u32::from(c);
    let title = if c.is_ascii_graphic() {
        "invalid syntax".into()
    } else if c.is_control() || c.is_whitespace() || matches!(point, 0xad | 0x200b..=0x200f | 0x2060 | 0xfeff) {
        format!("invalid non-printable character U+{point:04X}")
    } else {
        format!("invalid character '{c}' (U+{point:04X})")
    };
    file.invalid(at..at + 1, title)
}

fn invalid_number(file: &File, at: usize) -> Diagnostic {
    let before = file.slice(0..at).trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let next = file.text.get(at..).and_then(|rest| rest.chars().next()).filter(char::is_ascii_digit);
    let kind = match file.slice(before.len()..before.len() + 2) {
        "0x" | "0X" => "hexadecimal",
        "0o" | "0O" => "octal",
        "0b" | "0B" => "binary",
        _ => "decimal",
    };
    let title =
        next.map_or(format!("invalid {kind} literal"), |digit| format!("invalid digit '{digit}' in {kind} literal"));
    file.invalid(at.saturating_sub(1)..at, title)
}

/// `bracket` is the innermost that is open.
pub fn of_lexer(file: &File, error: &LexicalError, bracket: Option<&TextRange>) -> Diagnostic {
    let at = error.location.to_usize();
    let previous = at.saturating_sub(1)..at;
    match (&error.error, bracket) {
        (LexicalErrorType::Eof, Some(&open)) => file.invalid(open, format!("'{}' was never closed", file.slice(open))),
        (LexicalErrorType::Eof, None) => file.invalid(previous, "unexpected EOF while parsing"),
        (LexicalErrorType::NestingError, _) => {
            file.invalid(previous.clone(), format!("unmatched '{}'", file.slice(previous)))
        }
        (&LexicalErrorType::UnrecognizedToken { tok }, _) => {
            let is_behind = file.slice(0..at).ends_with(tok);
            invalid_character(file, if is_behind { at - tok.len_utf8() } else { at }, tok)
        }
        (LexicalErrorType::OtherError(text), _) if text == "Invalid Token" => {
            let start = file.slice(0..at).trim_end_matches(|c: char| c.is_ascii_digit() || c == '_').len();
            let title =
                "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers";
            file.invalid(start..at, title)
        }
        (LexicalErrorType::OtherError(_), _) => {
            // The lexer points at the start of a prefix that has no digits after it.
            let has_prefix = matches!(file.slice(at..at + 2), "0x" | "0X" | "0o" | "0O" | "0b" | "0B");
            invalid_number(file, if has_prefix { at + 2 } else { at })
        }
        (error, _) => file.invalid(at..at + 1, lexical_title(error)),
    }
}

fn lexical_title(error: &LexicalErrorType) -> String {
    match error {
        LexicalErrorType::DefaultArgumentError => "parameter without a default follows parameter with a default".into(),
        LexicalErrorType::DuplicateArgumentError(name) => format!("duplicate argument '{name}' in function definition"),
        LexicalErrorType::LineContinuationError => "unexpected character after line continuation character".into(),
        error => error.to_string(),
    }
}

pub fn of_parser(file: &File, tokens: &[Spanned], error: &ParseError) -> Diagnostic {
    let at = error.offset.to_usize();
    let index = match &error.error {
        ParseErrorType::UnrecognizedToken(token, _) | ParseErrorType::ExtraToken(token) => {
            tokens.iter().position(|(other, range)| range.start() == error.offset && other == token)
        }
        ParseErrorType::Eof | ParseErrorType::Lexical(LexicalErrorType::IndentationError) => Some(tokens.len()),
        ParseErrorType::Lexical(error) => return file.invalid(at..at + 1, lexical_title(error)),
        ParseErrorType::InvalidToken => None,
    };
    let explained = index.and_then(|index| {
        let (before, after) = tokens.split_at(index);
        let (token, range) = after.first().cloned().or_else(|| Some((Tok::EndOfFile, before.last()?.1)))?;
        let stop = Stop { file, before, token, range };
        stop.in_layout().or_else(|| stop.in_statement()).or_else(|| stop.in_expression())
    });
    explained.unwrap_or_else(|| file.invalid(at..at + 1, "invalid syntax"))
}

/// The token at which the parser stopped.
struct Stop<'a> {
    file: &'a File,
    before: &'a [Spanned],
    token: Tok,
    range: TextRange,
}

fn is_layout(token: &Tok) -> bool {
    matches!(token, Tok::Newline | Tok::Indent | Tok::Dedent)
}

fn is_atom(token: &Tok) -> bool {
    let is_number = matches!(token, Tok::Int { .. } | Tok::Float { .. } | Tok::Complex { .. });
    is_number || matches!(token, Tok::Name { .. } | Tok::String { .. } | Tok::True | Tok::False | Tok::None)
}

/// The tokens of the last, unfinished line.
fn last_line(tokens: &[Spanned]) -> &[Spanned] {
    let line = tokens.rsplit(|(token, _)| is_layout(token)).next().unwrap_or_default();
    if let [(Tok::Async, _), rest @ ..] = line { rest } else { line }
}

/// The innermost bracket that is open, and the tokens since then that are in no further bracket.
fn open_group(line: &[Spanned]) -> (Option<usize>, Vec<&Spanned>) {
    let (mut depth, mut items) = (0, Vec::new());
    for (index, spanned) in line.iter().enumerate().rev() {
        depth -= nesting(&spanned.0);
        if depth < 0 {
            items.reverse();
            return (Some(index), items);
        }
        items.extend((depth == 0).then_some(spanned));
    }
    items.reverse();
    (None, items)
}

impl Stop<'_> {
    fn here(&self, title: impl Into<String>) -> Option<Diagnostic> {
        Some(self.file.invalid(self.range, title))
    }

    fn since(&self, first: &Spanned, title: impl Into<String>) -> Option<Diagnostic> {
        Some(self.file.invalid(first.1.cover(self.range), title))
    }

    fn in_layout(&self) -> Option<Diagnostic> {
        if self.token == Tok::Indent {
            return self.here("unexpected indent");
        }
        if let [header @ .., (Tok::Colon, _), (Tok::Newline, _)] = self.before {
            let (what, range) = match last_line(header) {
                [(Tok::Def, range), ..] => ("function definition".into(), range),
                [(Tok::Class, range), ..] => ("class definition".into(), range),
                [(Tok::Except, range), (Tok::Star, _), ..] => ("'except*' statement".into(), range),
                [(_, range), ..] => (format!("'{}' statement", self.file.slice(*range)), range),
                [] => return None,
            };
            let line = self.file.position(range.start().into()).0;
            return self.here(format!("expected an indented block after {what} on line {line}"));
        }
        if let (Tok::Star, [.., (Tok::Except, _)]) = (&self.token, self.before) {
            return self.here("cannot have both 'except' and 'except*' on the same 'try'");
        }
        match (self.previous_header()?, &self.token) {
            (Tok::Try, _) => self.here("expected 'except' or 'finally' block"),
            (Tok::Else, Tok::Elif) => self.here("'elif' block follows an 'else' block"),
            _ => None,
        }
    }

    /// At the start of a line: the first token of the line before that has the same indentation.
    fn previous_header(&self) -> Option<&Tok> {
        let mut depth = 0;
        let end = self.before.iter().rposition(|(token, _)| {
            depth += i32::from(*token == Tok::Dedent) - i32::from(*token == Tok::Indent);
            depth == 0 && *token == Tok::Newline
        })?;
        Some(&last_line(&self.before[..end]).first().filter(|_| last_line(self.before).is_empty())?.0)
    }

    fn in_statement(&self) -> Option<Diagnostic> {
        let line = last_line(self.before);
        let (None, items) = open_group(line) else { return None };
        let has = |wanted: Tok| items.iter().any(|(token, _)| *token == wanted);
        let is_header = matches!(line.first()?.0, Tok::If | Tok::Elif | Tok::While | Tok::For | Tok::With)
            || matches!(line[0].0, Tok::Class | Tok::Def | Tok::Except | Tok::Match | Tok::Case);
        let is_complete =
            line.last().is_some_and(|(token, _)| is_atom(token) || nesting(token) < 0 || *token == Tok::Except);
        match (line, &self.token) {
            ([(Tok::Else | Tok::Try | Tok::Finally, _)] | [(Tok::Def, _), .., (Tok::Rpar, _)], _)
                if !has(Tok::Colon) =>
            {
                self.here("expected ':'")
            }
            ([(Tok::Def, _), _], _) => self.here("expected '('"),
            (_, Tok::Newline) if is_header && is_complete && !has(Tok::Colon) => self.here("expected ':'"),
            ([first @ (Tok::Name { name }, _)], token) if matches!(&**name, "print" | "exec") && is_atom(token) => {
                self.since(first, format!("Missing parentheses in call to '{name}'. Did you mean {name}(...)?"))
            }
            ([(Tok::Except, _), first, ..], Tok::Comma) if !has(Tok::Colon) => {
                self.since(first, "multiple exception types must be parenthesized when using 'as'")
            }
            ([first, ..], Tok::Colon) if !is_header && has(Tok::Comma) && !has(Tok::Equal) => {
                self.since(first, "only single target (not tuple) can be annotated")
            }
            ([(Tok::From, _), .., (Tok::Comma, _)], Tok::Newline) => {
                self.here("trailing comma not allowed without surrounding parentheses")
            }
            ([.., (Tok::Import, _)], Tok::Newline) => self.here("Expected one or more names after 'import'"),
            ([first @ (Tok::Import, _), ..], Tok::From) => {
                self.since(first, "Did you mean to use 'from ... import ...' instead?")
            }
            ([(Tok::If | Tok::Elif | Tok::While, _), ..], Tok::Equal) => self.assignment_in_test(&items[1..]),
            _ => None,
        }
    }

    fn assignment_in_test(&self, items: &[&Spanned]) -> Option<Diagnostic> {
        let is_boundary = |item: &&Spanned| matches!(item.0, Tok::And | Tok::Or | Tok::Not | Tok::Comma | Tok::Colon);
        let target = items.rsplit(is_boundary).next()?;
        let what = match target {
            [name @ (Tok::Name { .. }, _)] => {
                return self.since(name, "invalid syntax. Maybe you meant '==' or ':=' instead of '='?");
            }
            [_] => "literal",
            [_, (Tok::Lsqb, _)] => "subscript",
            [_, (Tok::Lpar, _)] | [_, (Tok::Dot, _), _, (Tok::Lpar, _)] => "function call",
            [.., (Tok::Dot, _), _] => "attribute",
            _ => "expression",
        };
        self.since(target.first()?, format!("cannot assign to {what} here. Maybe you meant '==' instead of '='?"))
    }

    fn in_expression(&self) -> Option<Diagnostic> {
        let line = last_line(self.before);
        let ((open, items), (previous, previous_range)) = (open_group(line), line.last()?);
        let is_number = matches!(previous, Tok::Int { .. } | Tok::Float { .. });
        if is_number
            && previous_range.end() == self.range.start()
            && matches!(self.token, Tok::Name { .. } | Tok::Int { .. })
        {
            return Some(invalid_number(self.file, self.range.start().into()));
        }
        let has = |wanted: Tok| items.iter().any(|(token, _)| *token == wanted);
        let item = items.rsplit(|item| matches!(item.0, Tok::Comma | Tok::Colon | Tok::Equal | Tok::Return)).next()?;
        let last_test = item.iter().skip(1).rfind(|item| matches!(item.0, Tok::If | Tok::Else));
        let is_complete = is_atom(previous) || nesting(previous) < 0;
        if last_test.is_some_and(|test| test.0 == Tok::If) && is_complete && !has(Tok::For) && self.token != Tok::Colon
        {
            return self.since(item[0], "expected 'else' after 'if' expression");
        }
        if let (Tok::ColonEqual, [first, .., (Tok::Dot, _), _]) = (&self.token, item) {
            return self.since(first, "cannot use assignment expressions with attribute");
        }
        let (outside, bracket) = (&line[..open?], &line[open?].0);
        let follows_value = outside.last().is_some_and(|(token, _)| is_atom(token) || nesting(token) < 0);
        let is_call = *bracket == Tok::Lpar && follows_value;
        let is_colon_missing =
            has(Tok::Colon) && items.iter().rev().nth(item.len()).is_some_and(|mark| mark.0 == Tok::Comma);
        match (&self.token, previous) {
            _ if matches!(outside, [(Tok::Def | Tok::Case, _), ..] | [.., (Tok::Import, _)]) => None,
            (Tok::For, _) if item.first()?.0 == Tok::Star => {
                self.since(item[0], "iterable unpacking cannot be used in comprehension")
            }
            (Tok::For, _) if has(Tok::Comma) && *bracket != Tok::Lpar => {
                self.since(items[0], "did you forget parentheses around the comprehension target?")
            }
            (Tok::Comma | Tok::Rpar, Tok::Equal) if is_call => self.here("expected argument value expression"),
            (Tok::Equal, _) if is_call => {
                self.since(item.first()?, "expression cannot contain assignment, perhaps you meant \"==\"?")
            }
            (Tok::Equal, _) => self.assignment_in_test(item),
            (Tok::Comma | Tok::Rbrace, Tok::Colon) => self.here("expression expected after dictionary key and ':'"),
            (Tok::Comma | Tok::Rbrace, _) if *bracket == Tok::Lbrace && is_complete && is_colon_missing => {
                self.here("':' expected after dictionary key")
            }
            (Tok::String { .. }, Tok::Name { .. }) => None,
            (token, _) if is_complete && (is_atom(token) || *token == Tok::Lbrace) => {
                self.since(item.first()?, "invalid syntax. Perhaps you forgot a comma?")
            }
            _ => None,
        }
    }
}
