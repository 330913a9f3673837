//! Source text to rustpython-parser's tree, with that parser's gaps closed.
//!
//! The parser never sees a string literal as written. `strings` reads them, and `tokens` hands them on
//! decoded: an f-string becomes a call of `FORMAT_STRING` on its text and on calls of `FIELD`.

mod advice;
mod dump;
mod encoding;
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
pub use strings::{code_points, encoded};
pub use unparse::unparse;
pub use views::*;

pub const FORMAT_STRING: &str = "<f-string>";
/// The conversion's letter follows, if there is one.
pub const FIELD: &str = "<field>";
/// Its arguments are text and calls of `FIELD`, which have the expression's text before any format spec.
pub const TEMPLATE: &str = "<t-string>";
/// A type parameter's bound, if it has one, and its default.
const WITH_DEFAULT: &str = "<default>";

/// Decoded source text, with `\n` for every line ending.
pub struct File {
    pub name: String,
    pub text: String,
    /// Not zero for an excerpt of a longer file.
    pub lines_before: u32,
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
        Self { name: name.into(), text, lines_before: 0, line_starts, continuations }
    }

    pub fn decode(source: &Source) -> Result<Self, Diagnostic> {
        encoding::decode(source)
    }

    /// The line, from 1, and the column in characters, from 0.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let characters = |offset: u32| offset - self.continuations.partition_point(|&at| at < offset) as u32;
        (self.lines_before + line as u32, characters(offset) - characters(self.line_starts[line - 1]))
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
        self.statements().map_err(advice::added_to)
    }

    fn statements(&self) -> Result<Vec<Stmt>, Diagnostic> {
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
