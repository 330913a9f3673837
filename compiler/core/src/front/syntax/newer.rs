//! Spells the syntax that is newer than the parser in tokens that it knows.

use rustpython_parser::Tok;
use rustpython_parser::lexer::Spanned;
use rustpython_parser::text_size::TextRange;

use super::WITH_DEFAULT;
use super::tokens::nesting;

pub fn respell(tokens: Vec<Spanned>) -> Vec<Spanned> {
    let mut out: Vec<Spanned> = Vec::with_capacity(tokens.len());
    // Where the classes of an `except` start, and where the current type parameter does.
    let (mut clause, mut parameter) = (None, None);
    let (mut depth, mut has_comma) = (0, false);
    for (token, range) in tokens {
        depth += nesting(&token);
        match (&token, depth) {
            (Tok::Except, 0) => (clause, has_comma) = (Some(out.len() + 1), false),
            (Tok::Star, 0) if clause == Some(out.len()) => clause = Some(out.len() + 1),
            (Tok::Comma, 0) => has_comma = true,
            (Tok::As | Tok::Newline, 0) => clause = None,
            // `except A, B:` (PEP 758) gains parentheses.
            (Tok::Colon, 0) => {
                if let Some(first) = clause.take().filter(|_| has_comma) {
                    out.insert(first, (Tok::Lpar, TextRange::empty(out[first].1.start())));
                    out.push((Tok::Rpar, TextRange::empty(range.start())));
                }
            }
            (Tok::Lsqb, 1) if matches!(out[..], [.., (Tok::Def | Tok::Class | Tok::Type, _), _]) => {
                parameter = Some(out.len() + 1);
            }
            (Tok::Comma, 1) | (Tok::Rsqb, 0) => {
                if let Some(first) = parameter {
                    let written = out.split_off(first);
                    out.extend(type_parameter(written));
                    parameter = (token == Tok::Comma).then_some(out.len() + 1);
                }
            }
            _ => {}
        }
        out.push((token, range));
    }
    out
}

/// `*T: bound = default` (PEP 696) becomes the name `*T`, bounded by a call of `WITH_DEFAULT` on both.
fn type_parameter(mut tokens: Vec<Spanned>) -> Vec<Spanned> {
    let mut depth = 0;
    let Some(equal) = tokens.iter().position(|(token, _)| {
        depth += nesting(token);
        depth == 0 && *token == Tok::Equal
    }) else {
        return tokens;
    };
    let (name, range, bound) = match &tokens[..equal] {
        [(Tok::Star, start), (Tok::Name { name }, end)] => (format!("*{name}"), start.cover(*end), None),
        [(Tok::DoubleStar, start), (Tok::Name { name }, end)] => (format!("**{name}"), start.cover(*end), None),
        [(Tok::Name { name }, range)] => (name.clone(), *range, None),
        [(Tok::Name { name }, range), (Tok::Colon, _), _, ..] => (name.clone(), *range, Some(2)),
        _ => return tokens,
    };
    let Some(last) = tokens[equal + 1..].last().map(|(_, range)| TextRange::empty(range.end())) else { return tokens };
    tokens[equal].0 = Tok::Comma;
    let call = [Tok::Colon, Tok::Name { name: WITH_DEFAULT.into() }, Tok::Lpar];
    let call = call.map(|token| (token, TextRange::empty(range.end())));
    let arguments = tokens.split_off(bound.unwrap_or(equal + 1));
    [(Tok::Name { name }, range)].into_iter().chain(call).chain(arguments).chain([(Tok::Rpar, last)]).collect()
}
