//! Finds and decodes string literals, with f-strings as PEP 701 has them.

use std::ops::Range;

use rustpython_parser::{Parse, ast};

use super::File;
use crate::Diagnostic;

/// A Rust string cannot hold a lone surrogate, so decoded text has this and then the surrogate's number.
/// The character itself stands doubled.
const ESCAPE: char = char::MAX;
const SURROGATES: Range<u32> = 0xd800..0xe000;
const MAX_NESTING: u32 = 150;

pub struct Quoted {
    pub range: Range<usize>,
    pub content: Content,
}

pub enum Content {
    Bytes { body: Range<usize>, raw: bool },
    Text(String),
    Formatted(Vec<Part>),
    Template(Vec<Part>),
}

pub enum Part {
    Text(String),
    Field(Field),
}

pub struct Field {
    pub expression: Range<usize>,
    /// The literals in the expression.
    pub nested: Vec<Quoted>,
    pub conversion: Option<char>,
    pub spec: Option<Vec<Part>>,
    pub end: usize,
}

/// The code points of decoded text.
pub fn code_points(text: &str) -> Vec<u32> {
    let mut chars = text.chars();
    std::iter::from_fn(|| match chars.next()? {
        ESCAPE => chars.next().map(|c| if c == ESCAPE { c.into() } else { SURROGATES.start + u32::from(c) }),
        c => Some(c.into()),
    })
    .collect()
}

/// Source text in the form of decoded text.
pub fn encoded(source: &str) -> String {
    let mut text = String::new();
    source.chars().for_each(|c| push_point(&mut text, c.into()));
    text
}

fn push_point(text: &mut String, point: u32) {
    match char::from_u32(point) {
        Some(ESCAPE) => text.extend([ESCAPE, ESCAPE]),
        Some(c) => text.push(c),
        None => text.extend([Some(ESCAPE), char::from_u32(point - SURROGATES.start)].into_iter().flatten()),
    }
}

pub fn scan(file: &File) -> Result<Vec<Quoted>, Diagnostic> {
    Scanner { file, at: 0, depth: 0 }.code(false)
}

#[derive(Clone, Copy)]
struct Style {
    start: usize,
    quote: &'static str,
    raw: bool,
    formatted: bool,
}

struct Scanner<'a> {
    file: &'a File,
    at: usize,
    depth: u32,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.file.text[self.at..]
    }

    fn next(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|c| self.at += c.len_utf8())
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !test(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn error(&self, title: impl Into<String>) -> Diagnostic {
        self.file.invalid(self.at..self.at + 1, title)
    }

    /// The literals up to the end of the file, or of a field's expression.
    fn code(&mut self, in_field: bool) -> Result<Vec<Quoted>, Diagnostic> {
        let (mut found, mut brackets) = (Vec::new(), 0_u32);
        loop {
            let start = self.at;
            let word = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii());
            match self.rest().as_bytes() {
                [] => return Ok(found),
                [b'"' | b'\'', ..] => {
                    let prefix = word.to_ascii_lowercase();
                    let known = ["r", "u", "b", "f", "t", "br", "rb", "fr", "rf", "tr", "rt"].contains(&&*prefix);
                    found.push(if known { self.quoted(start, &prefix)? } else { self.quoted(self.at, "")? });
                    continue;
                }
                [b'#', ..] => {
                    self.take_while(|c| c != '\n');
                    continue;
                }
                [b'=' | b'!' | b'<' | b'>', b'=', ..] => self.at += 1,
                [b'}' | b'!' | b':' | b'=', ..] if in_field && brackets == 0 => return Ok(found),
                [b')' | b']', ..] if in_field && brackets == 0 => {
                    return Err(self.error(format!("f-string: unmatched '{}'", &self.rest()[..1])));
                }
                [b'(' | b'[' | b'{', ..] => brackets += 1,
                [b')' | b']' | b'}', ..] => brackets = brackets.saturating_sub(1),
                _ => {}
            }
            self.at += 1;
        }
    }

    fn quoted(&mut self, start: usize, prefix: &str) -> Result<Quoted, Diagnostic> {
        let quote = ["\"\"\"", "'''", "\""].into_iter().find(|quote| self.rest().starts_with(quote)).unwrap_or("'");
        self.at += quote.len();
        let (raw, formatted, bytes) = (prefix.contains('r'), prefix.contains(['f', 't']), prefix.contains('b'));
        let body = self.at;
        let mut parts = self.parts(Style { start, quote, raw: raw || bytes, formatted }, false)?;
        let content = if bytes {
            Content::Bytes { body: body..self.at - quote.len(), raw }
        } else if prefix.contains('t') {
            Content::Template(parts)
        } else if formatted {
            Content::Formatted(parts)
        } else {
            Content::Text(if let Some(Part::Text(text)) = parts.pop() { text } else { String::new() })
        };
        Ok(Quoted { range: start..self.at, content })
    }

    /// Reads through the closing quote, or up to the brace that closes a format spec.
    fn parts(&mut self, style: Style, in_spec: bool) -> Result<Vec<Part>, Diagnostic> {
        let (mut parts, mut text) = (Vec::new(), String::new());
        while !(if in_spec { self.rest().starts_with('}') } else { self.eat(style.quote) }) {
            if in_spec && self.rest().starts_with(style.quote) {
                return Err(self.error("f-string: expecting '}'"));
            }
            match self.next().filter(|&c| c != '\n' || style.quote.len() > 1) {
                None => {
                    let size = if style.quote.len() > 1 { "triple-quoted " } else { "" };
                    let kind = if style.formatted { "f-string" } else { "string" };
                    let line = self.file.position(self.at as u32 - 1).0;
                    let title = format!("unterminated {size}{kind} literal (detected at line {line})");
                    // In a field, the quote was most likely meant to close the f-string.
                    let title = if self.depth > 0 { "f-string: expecting '}'".into() } else { title };
                    return Err(self.file.invalid(style.start..style.start + 1, title));
                }
                Some('\\') if style.formatted && self.rest().starts_with(['{', '}']) => text.push('\\'),
                Some('\\') if style.raw => {
                    text.push('\\');
                    self.next().into_iter().for_each(|c| push_point(&mut text, c.into()));
                }
                Some('\\') => self.escape(&mut text)?,
                Some('{') if style.formatted && (in_spec || !self.eat("{")) => {
                    let field = self.field(style, &mut text)?;
                    parts.extend((!text.is_empty()).then(|| Part::Text(std::mem::take(&mut text))));
                    parts.push(Part::Field(field));
                }
                Some('}') if style.formatted && !self.eat("}") => {
                    return Err(self.file.invalid(self.at - 1..self.at, "f-string: single '}' is not allowed"));
                }
                Some(c) => push_point(&mut text, c.into()),
            }
        }
        parts.extend((!text.is_empty()).then_some(Part::Text(text)));
        Ok(parts)
    }

    /// Reads a field after its opening brace. For `{x=}`, adds `x=` to the text before it.
    fn field(&mut self, style: Style, before: &mut String) -> Result<Field, Diagnostic> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(self.error("too many nested f-strings"));
        }
        let start = self.at;
        let nested = self.code(true)?;
        let expression = start..self.at;
        if self.file.slice(expression.clone()).trim().is_empty() {
            return Err(self.error(match self.rest().chars().next() {
                Some(next) => format!("f-string: valid expression required before '{next}'"),
                None => "f-string: expecting '}'".into(),
            }));
        }
        let labelled = self.eat("=");
        if labelled {
            self.take_while(char::is_whitespace);
            before.push_str(&encoded(self.file.slice(start..self.at)));
        }
        let mut conversion = None;
        if self.eat("!") {
            conversion = match self.take_while(char::is_alphanumeric) {
                letter @ ("s" | "r" | "a") => letter.chars().next(),
                "" => return Err(self.error("f-string: conversion type must come right after the exclamation mark")),
                other => {
                    let title = format!("f-string: invalid conversion character '{other}': expected 's', 'r', or 'a'");
                    return Err(self.error(title));
                }
            };
            self.take_while(char::is_whitespace);
        }
        let spec = if self.eat(":") { Some(self.parts(style, true)?) } else { None };
        if !self.eat("}") {
            return Err(self.error("f-string: expecting '}'"));
        }
        self.depth -= 1;
        let conversion = conversion.or((labelled && spec.is_none()).then_some('r'));
        Ok(Field { expression, nested, conversion, spec, end: self.at })
    }

    /// Decodes what follows a backslash.
    fn escape(&mut self, text: &mut String) -> Result<(), Diagnostic> {
        let start = self.at - 1;
        let point = match self.next() {
            None | Some('\n') => return Ok(()),
            Some(c @ ('\\' | '\'' | '"')) => Some(c.into()),
            Some('a') => Some(7),
            Some('b') => Some(8),
            Some('t') => Some(9),
            Some('n') => Some(10),
            Some('v') => Some(11),
            Some('f') => Some(12),
            Some('r') => Some(13),
            Some('0'..='7') => {
                self.at -= 1;
                self.digits(8, self.rest().bytes().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count())
            }
            Some('x') => self.digits(16, 2),
            Some('u') => self.digits(16, 4),
            Some('U') => self.digits(16, 8).filter(|&point| point <= char::MAX.into()),
            Some('N') => self.named_character(),
            Some(c) => {
                text.push('\\');
                Some(c.into())
            }
        };
        push_point(text, point.ok_or_else(|| self.invalid_escape(start))?);
        Ok(())
    }

    fn invalid_escape(&self, start: usize) -> Diagnostic {
        let fault = match self.file.slice(start..start + 2) {
            r"\x" => r"truncated \xXX escape",
            r"\u" => r"truncated \uXXXX escape",
            r"\U" if self.at - start < r"\UXXXXXXXX".len() => r"truncated \UXXXXXXXX escape",
            r"\U" => "illegal Unicode character",
            _ => "unknown Unicode character name",
        };
        let title = format!("(unicode error) 'unicodeescape' codec can't decode bytes: {fault}");
        self.file.invalid(start..self.at, title).help(r"for a backslash, write `\\` or use a raw string")
    }

    fn digits(&mut self, base: u32, count: usize) -> Option<u32> {
        (0..count).try_fold(0, |value, _| Some(value * base + self.next()?.to_digit(base)?))
    }

    /// The parser has the table of names.
    fn named_character(&mut self) -> Option<u32> {
        let opened = self.eat("{");
        let name = self.take_while(|c| c.is_ascii_alphanumeric() || c == ' ' || c == '-');
        if !opened || name.is_empty() || !self.eat("}") {
            return None;
        }
        ast::Constant::parse(&format!("'\\N{{{name}}}'"), "").ok()?.as_str()?.chars().next().map(u32::from)
    }
}
