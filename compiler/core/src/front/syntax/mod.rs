//! Source text to rustpython-parser's tree, with that parser's gaps closed.
//!
//! The parser never sees a string literal as written. `strings` reads them, and `tokens` hands them on
//! decoded: an f-string becomes a call of `FORMAT_STRING` on its text and on calls of `FIELD`.

mod dump;
mod layout;
mod mistakes;
mod newer;
mod strings;
mod tokens;
mod unparse;
mod views;

use std::ops::Range;

use rustpython_parser::ast::{self, Stmt};
use rustpython_parser::{Mode, parse_tokens};

use crate::{Diagnostic, Source};

pub use dump::dump;
pub use strings::code_points;
pub use unparse::unparse;
pub use views::*;

pub const FORMAT_STRING: &str = "<f-string>";
/// The conversion's letter follows, if there is one.
pub const FIELD: &str = "<field>";
/// Its arguments are text and calls of `FIELD`, which have the expression's text before any format spec.
pub const TEMPLATE: &str = "<t-string>";
/// A type parameter's bound, if it has one, and its default.
const WITH_DEFAULT: &str = "<default>";
/// The characters that Windows-1252 has where Latin-1 has controls, from 0x80.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
/// Offsets are `u32`s, and no real source comes near this.
const MAX_BYTES: usize = 1 << 30;

/// Decoded source text, with `\n` for every line ending.
pub struct File {
    pub name: String,
    pub text: String,
    line_starts: Vec<u32>,
    /// The offsets of the bytes that start no character.
    continuations: Vec<u32>,
}

impl File {
    pub fn new(name: &str, text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
        let offsets = |test: fn(u8) -> bool| (0..).zip(text.bytes()).filter(move |&(_, byte)| test(byte));
        let line_starts = std::iter::once(0).chain(offsets(|byte| byte == b'\n').map(|(at, _)| at + 1)).collect();
        let continuations = offsets(|byte| byte & 0xc0 == 0x80).map(|(at, _)| at).collect();
        Self { name: name.into(), text, line_starts, continuations }
    }

    pub fn decode(source: &Source) -> Result<Self, Diagnostic> {
        let Source { name, bytes } = source;
        if bytes.len() > MAX_BYTES {
            return Err(Diagnostic::unsupported(format!("{name} is too large")));
        }
        match declared_encoding(bytes).as_deref() {
            None | Some("utf-8" | "utf8") => {}
            Some(name) if name.starts_with("utf-8-") => {}
            Some("cp1252" | "windows-1252") => {
                let special = |byte: u8| WINDOWS_1252.chars().nth(byte.checked_sub(0x80)?.into());
                let text: String = bytes.iter().map(|&byte| special(byte).unwrap_or(byte.into())).collect();
                return Ok(Self::new(name, &text));
            }
            Some("latin-1" | "latin1" | "l1" | "iso-8859-1" | "iso8859-1" | "iso-latin-1") => {
                return Ok(Self::new(name, &bytes.iter().copied().map(char::from).collect::<String>()));
            }
            Some(_) if bytes.is_ascii() => {}
            Some(other) => {
                let title = format!("the source encoding `{other}` is not supported");
                let file = Self::new(name, &String::from_utf8_lossy(bytes));
                return Err(file.mark(Diagnostic::unsupported(title), 0..0).help("save the file as UTF-8"));
            }
        }
        std::str::from_utf8(bytes).map(|text| Self::new(name, text)).map_err(|error| {
            let at = Self::new(name, &String::from_utf8_lossy(&bytes[..error.valid_up_to()])).text.len();
            let file = Self::new(name, &String::from_utf8_lossy(bytes));
            file.invalid(at..at + 1, "the file is not valid UTF-8").help("save the file as UTF-8")
        })
    }

    /// The line, from 1, and the column in characters, from 0.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let characters = |offset: u32| offset - self.continuations.partition_point(|&at| at < offset) as u32;
        (line as u32, characters(offset) - characters(self.line_starts[line - 1]))
    }

    pub fn slice(&self, range: impl Into<Range<usize>>) -> &str {
        self.text.get(range.into()).unwrap_or_default()
    }

    pub fn mark(&self, diagnostic: Diagnostic, range: impl Into<Range<usize>>) -> Diagnostic {
        diagnostic.at(&self.name, &self.text, range.into(), "")
    }

    /// One of CPython's `SyntaxError`s.
    pub fn invalid(&self, range: impl Into<Range<usize>>, title: impl Into<String>) -> Diagnostic {
        self.mark(Diagnostic::invalid(title), range)
    }

    pub fn too_deep(&self, range: impl Into<Range<usize>>) -> Diagnostic {
        self.mark(Diagnostic::unsupported("this code is nested too deeply"), range)
            .help("split it into several statements or functions")
    }

    pub fn parse(&self) -> Result<Vec<Stmt>, Diagnostic> {
        if let Some(at) = self.text.find('\0') {
            return Err(self.invalid(at..at + 1, "source code cannot contain null bytes"));
        }
        match parse_tokens(tokens::of(self)?.into_iter().map(Ok), Mode::Module, "") {
            Ok(ast::Mod::Module(module)) => Ok(module.body),
            Ok(_) => Err(Diagnostic::internal("the parser did not give a module")),
            Err(error) => Err(mistakes::of_parser(self, &tokens::of(self)?, &error)),
        }
    }
}

/// The name in a `# coding: name` comment on one of the first two lines.
fn declared_encoding(bytes: &[u8]) -> Option<String> {
    let lines = bytes.split(|&byte| byte == b'\n').take(2).map(String::from_utf8_lossy);
    lines.take_while(|line| line.trim().is_empty() || line.trim_start().starts_with('#')).find_map(|line| {
        let rest = line.split_once("coding")?.1.strip_prefix([':', '='])?.trim_start();
        let name = rest.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).next()?;
        Some(name.to_ascii_lowercase().replace('_', "-")).filter(|name| !name.is_empty())
    })
}
