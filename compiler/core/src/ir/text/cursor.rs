//! Reads tokens. Between calls the cursor rests on the first byte of the next one.

use std::ops::Range;

use super::words::{self, Words};
use crate::Diagnostic;

pub type Parsed<T> = Result<T, Diagnostic>;

#[derive(Clone)]
pub struct Cursor<'a> {
    file: &'a str,
    text: &'a str,
    pub at: usize,
    /// Where the previous token ended.
    end: usize,
    /// Whether a line break precedes the next token. An op ends with its line.
    pub on_new_line: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Self {
        let mut cursor = Self { file, text, at: 0, end: 0, on_new_line: true };
        cursor.seek(0);
        cursor
    }

    /// Moves to the first token at or after `offset`.
    pub fn seek(&mut self, offset: usize) {
        (self.at, self.end, self.on_new_line) = (offset, offset, false);
        loop {
            match self.peek() {
                b'\n' => self.on_new_line = true,
                b' ' | b'\t' | b'\r' => {}
                b'/' if self.sees("//") => self.at += self.rest().find('\n').unwrap_or(self.rest().len()) - 1,
                _ => return,
            }
            self.at += 1;
        }
    }

    pub fn skip_line(&mut self) {
        self.take(self.rest().find('\n').unwrap_or(self.rest().len()));
    }

    pub fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or("")
    }

    /// The next byte, or 0 at the end.
    pub fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(0)
    }

    pub fn sees(&self, token: &str) -> bool {
        self.rest().starts_with(token)
    }

    /// Whether the line goes on with this byte.
    pub fn continues_with(&self, byte: u8) -> bool {
        !self.on_new_line && self.peek() == byte
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let token = &self.rest()[..length];
        self.seek(self.at + length);
        token
    }

    /// The length of the token that has `skip` leading bytes and then ASCII ones that pass the test.
    pub fn measure(&self, skip: usize, test: impl Fn(u8) -> bool) -> usize {
        skip + self.rest().bytes().skip(skip).take_while(|&byte| test(byte)).count()
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.sees(token);
        if found {
            self.take(token.len());
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn next_word(&self) -> &'a str {
        &self.rest()[..self.measure(0, words::is_name_byte)]
    }

    pub fn word(&mut self) -> &'a str {
        self.take(self.next_word().len())
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.sees(word) && self.next_word() == word && self.eat(word)
    }

    pub fn one_of<T: Copy>(&mut self, choices: Words<T>) -> Parsed<T> {
        let meaning = words::meaning(choices, self.next_word());
        let meaning = meaning.ok_or_else(|| self.expected(&format!("one of {}", words::choices(choices))))?;
        self.word();
        Ok(meaning)
    }

    /// A name with its sigil, such as `%c-4_i32`, `^bb1` or `#loc2`.
    pub fn name(&mut self, sigil: u8, what: &str) -> Parsed<&'a str> {
        let length = self.measure(1, |byte| words::is_name_byte(byte) || byte == b'-');
        if self.peek() == sigil && length > 1 { Ok(self.take(length)) } else { Err(self.expected(what)) }
    }

    pub fn integer<T: std::str::FromStr>(&mut self) -> Parsed<T> {
        let length = self.measure(usize::from(self.peek() == b'-'), |byte| byte.is_ascii_digit());
        let value = self.rest()[..length].parse().map_err(|_| self.expected("a whole number in range"))?;
        self.take(length);
        Ok(value)
    }

    /// The code points of a quoted string, which may be lone surrogates.
    pub fn units(&mut self) -> Parsed<Vec<u32>> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let mut units = Vec::new();
        let mut rest = self.rest()[1..].chars();
        loop {
            let here = self.text.len() - rest.as_str().len();
            match rest.next() {
                Some('"') => break,
                Some('\\') => {
                    let escape = unescape(rest.as_str());
                    let (unit, length) = escape.ok_or_else(|| self.error(here..here + 2, "unknown escape"))?;
                    units.push(unit);
                    rest = rest.as_str()[length..].chars();
                }
                Some('\n') | None => return Err(self.error(self.at..here, "this string is never closed")),
                Some(plain) => units.push(plain.into()),
            }
        }
        self.seek(self.text.len() - rest.as_str().len());
        Ok(units)
    }

    pub fn string(&mut self) -> Parsed<String> {
        let start = self.at;
        let string: Option<String> = self.units()?.into_iter().map(char::from_u32).collect();
        string.ok_or_else(|| self.error(self.since(start), "a name cannot hold a lone surrogate"))
    }

    /// The span of the tokens read since `start`.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.end.max(start)
    }

    pub fn error(&self, span: Range<usize>, title: impl Into<String>) -> Diagnostic {
        self.locate(Diagnostic::invalid(title), span)
    }

    pub fn locate(&self, diagnostic: Diagnostic, span: Range<usize>) -> Diagnostic {
        diagnostic.at(self.file, self.text, span, "")
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        if self.rest().is_empty() {
            return self.error(self.end..self.end, format!("expected {what}, but the file ends here"));
        }
        self.error(self.at..self.at + self.measure(1, words::is_name_byte), format!("expected {what}"))
    }
}

/// The code point that the text after a backslash stands for, and the length of that text.
fn unescape(text: &str) -> Option<(u32, usize)> {
    match text.bytes().next()? {
        b'n' => Some(('\n'.into(), 1)),
        b't' => Some(('\t'.into(), 1)),
        plain @ (b'"' | b'\\') => Some((plain.into(), 1)),
        b'u' => {
            let (digits, _) = text.strip_prefix("u{")?.split_once('}')?;
            let unit = u32::from_str_radix(digits, 16).ok().filter(|&unit| unit <= char::MAX.into())?;
            Some((unit, digits.len() + "u{}".len()))
        }
        _ => None,
    }
}
