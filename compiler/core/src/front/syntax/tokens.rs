//! Adapts the lexer's tokens for the parser, and bounds the depth of the tree before it is built.

use std::ops::Range;

use rustpython_parser::lexer::{Lexer, Spanned};
use rustpython_parser::text_size::{TextRange, TextSize};
use rustpython_parser::{Mode, StringKind, Tok};
use unicode_normalization::UnicodeNormalization;

use super::strings::{self, Content, Part, Quoted};
use super::{FIELD, FORMAT_STRING, File, TEMPLATE, layout, mistakes, newer};
use crate::Diagnostic;

/// CPython's limits.
const MAX_BRACKETS: usize = 200;
const MAX_INDENTS: usize = 100;
/// Dropping a tree recurses, and each operator of a chain and each `elif` is a level.
/// A browser gives little stack for that. CPython stops at about 6,000 `elif`s.
const MAX_DEPTH: usize = if cfg!(target_family = "wasm") { 3000 } else { 10_000 };

pub fn of(file: &File) -> Result<Vec<Spanned>, Diagnostic> {
    let mut adapter = Adapter { file, out: Vec::new() };
    adapter.lex(0, file.text.clone().into_bytes(), strings::scan(file)?, Mode::Module)?;
    let tokens = newer::respell(layout::arrange(file, adapter.out)?);
    check_depth(file, &tokens)?;
    Ok(tokens)
}

fn span(range: Range<usize>) -> TextRange {
    TextRange::new(TextSize::new(range.start as u32), TextSize::new(range.end as u32))
}

pub fn nesting(token: &Tok) -> i32 {
    match token {
        Tok::Lpar | Tok::Lsqb | Tok::Lbrace => 1,
        Tok::Rpar | Tok::Rsqb | Tok::Rbrace => -1,
        _ => 0,
    }
}

struct Adapter<'a> {
    file: &'a File,
    out: Vec<Spanned>,
}

impl Adapter<'_> {
    /// Lexes the text at `start`. The lexer sees each literal as a pair of parentheses of the same length.
    fn lex(&mut self, start: usize, mut text: Vec<u8>, literals: Vec<Quoted>, mode: Mode) -> Result<(), Diagnostic> {
        for Quoted { range, .. } in &literals {
            text[range.start - start..range.end - start].fill(b' ');
            (text[range.start - start], text[range.end - start - 1]) = (b'(', b')');
        }
        layout::hide_indentation(&mut text);
        let text = String::from_utf8_lossy(&text);
        let mut lexer = Lexer::new(text.chars(), TextSize::new(start as u32));
        let mut literals = literals.into_iter().peekable();
        let (mut adjacent, mut brackets) = (Vec::new(), Vec::new());
        while let Some(token) = lexer.next() {
            let (mut token, range) = token.map_err(|error| mistakes::of_lexer(self.file, &error, brackets.last()))?;
            if let Some(literal) = literals.next_if(|literal| literal.range.start == range.start().to_usize()) {
                if token != Tok::Lpar {
                    return Err(self.file.invalid(literal.range, "invalid syntax"));
                }
                lexer.next();
                adjacent.push(literal);
                continue;
            }
            if matches!(token, Tok::Comment(_) | Tok::NonLogicalNewline) {
                continue;
            }
            self.join(std::mem::take(&mut adjacent))?;
            if nesting(&token) > 0 {
                brackets.push(range);
            } else if let Some(open) = brackets.pop_if(|_| nesting(&token) < 0) {
                // The parentheses around a field's expression are not in the source.
                if mode == Mode::Module || !brackets.is_empty() {
                    self.check_closes(open, range)?;
                }
            } else if let Tok::Name { name } = &mut token
                && !name.is_ascii()
            {
                self.normalize(name, range)?;
            }
            if brackets.len() > MAX_BRACKETS {
                return Err(self.file.invalid(range, "too many nested parentheses"));
            }
            if token != Tok::Newline || mode == Mode::Module {
                self.out.push((token, range));
            }
        }
        self.join(adjacent)
    }

    fn check_closes(&self, open: TextRange, close: TextRange) -> Result<(), Diagnostic> {
        let (opening, closing) = (self.file.slice(open), self.file.slice(close));
        if matches!((opening, closing), ("(", ")") | ("[", "]") | ("{", "}")) {
            return Ok(());
        }
        let [from, to] = [open, close].map(|range| self.file.position(range.start().into()).0);
        let place = if from == to { String::new() } else { format!(" on line {from}") };
        let title = format!("closing parenthesis '{closing}' does not match opening parenthesis '{opening}'{place}");
        Err(self.file.invalid(close, title))
    }

    /// Python compares names in the normal form NFKC.
    fn normalize(&self, name: &mut String, range: TextRange) -> Result<(), Diagnostic> {
        if let Some((at, c)) = name.char_indices().find(|&(_, c)| !unicode_ident::is_xid_continue(c)) {
            return Err(mistakes::invalid_character(self.file, range.start().to_usize() + at, c));
        }
        *name = name.nfkc().collect();
        Ok(())
    }

    /// Adds the tokens for literals that stand side by side.
    fn join(&mut self, literals: Vec<Quoted>) -> Result<(), Diagnostic> {
        let (Some(first), Some(last)) = (literals.first(), literals.last()) else { return Ok(()) };
        let whole = first.range.start..last.range.end;
        let formatted = literals.iter().any(|literal| matches!(literal.content, Content::Formatted(_)));
        let templates = literals.iter().filter(|literal| matches!(literal.content, Content::Template(_))).count();
        if templates > 0 && templates < literals.len() {
            return Err(self.file.invalid(whole, "cannot mix t-string literals with string or bytes literals"));
        }
        let mut parts = Vec::new();
        for Quoted { range, content } in literals {
            match content {
                Content::Bytes { .. } if formatted => {
                    return Err(self.file.invalid(whole, "cannot mix bytes and nonbytes literals"));
                }
                Content::Bytes { body, raw } => {
                    let kind = if raw { StringKind::RawBytes } else { StringKind::Bytes };
                    self.string(self.file.slice(body).into(), kind, range);
                }
                Content::Text(text) if formatted => parts.push(Part::Text(text)),
                Content::Text(text) => self.string(text, StringKind::RawString, range),
                Content::Formatted(more) | Content::Template(more) => parts.extend(more),
            }
        }
        match templates {
            0 if formatted => self.format_string(FORMAT_STRING, parts, whole),
            0 => Ok(()),
            _ => self.format_string(TEMPLATE, parts, whole),
        }
    }

    fn string(&mut self, value: String, kind: StringKind, range: Range<usize>) {
        self.out.push((Tok::String { value, kind, triple_quoted: false }, span(range)));
    }

    fn mark(&mut self, token: Tok, at: usize) {
        self.out.push((token, span(at..at)));
    }

    fn format_string(&mut self, callee: &str, parts: Vec<Part>, range: Range<usize>) -> Result<(), Diagnostic> {
        let mut at = range.start;
        self.mark(Tok::Name { name: callee.into() }, at);
        self.mark(Tok::Lpar, at);
        for part in parts {
            match part {
                Part::Text(text) => self.string(text, StringKind::RawString, at..at),
                Part::Field(field) => {
                    let brace = field.expression.start - 1;
                    self.mark(Tok::Name { name: FIELD.chars().chain(field.conversion).collect() }, brace);
                    self.mark(Tok::Lpar, brace);
                    let text = format!("({})", self.file.slice(field.expression.clone()));
                    self.lex(brace, text.into_bytes(), field.nested, Mode::Expression)?;
                    at = field.end;
                    if callee == TEMPLATE {
                        let end = field.expression.end + 1;
                        self.mark(Tok::Comma, end);
                        let text = strings::encoded(self.file.slice(field.expression.clone()));
                        self.string(text, StringKind::RawString, end..end);
                    }
                    if let Some(spec) = field.spec {
                        self.mark(Tok::Comma, field.expression.end + 1);
                        self.format_string(FORMAT_STRING, spec, field.expression.end + 1..at)?;
                    }
                    self.mark(Tok::Rpar, at);
                }
            }
            self.mark(Tok::Comma, at);
        }
        self.mark(Tok::Rpar, range.end);
        Ok(())
    }
}

/// An upper bound on the depth of what stands in one bracket or indented block.
#[derive(Default)]
struct Level {
    /// Operators in the current item, and the deepest bracket in it.
    chain: usize,
    inner: usize,
    /// Levels that a comma or a line's end does not close: `lambda` and `elif`.
    lasting: usize,
    deepest: usize,
}

fn check_depth(file: &File, tokens: &[Spanned]) -> Result<(), Diagnostic> {
    let (mut level, mut outer, mut indents) = (Level::default(), Vec::new(), 0);
    let mut starts_line = true;
    for (token, range) in tokens {
        if starts_line && !matches!(token, Tok::Elif | Tok::Else | Tok::Indent | Tok::Dedent) {
            level.lasting = 0;
        }
        starts_line = matches!(token, Tok::Newline | Tok::Indent | Tok::Dedent);
        match token {
            Tok::Lpar | Tok::Lsqb | Tok::Lbrace | Tok::Indent => {
                indents += usize::from(*token == Tok::Indent);
                outer.push(std::mem::take(&mut level));
            }
            Tok::Rpar | Tok::Rsqb | Tok::Rbrace | Tok::Dedent => {
                let deepest = std::mem::replace(&mut level, outer.pop().unwrap_or_default()).deepest;
                level.inner = level.inner.max(deepest);
                level.chain += 1;
            }
            Tok::Comma | Tok::Newline | Tok::Semi => (level.chain, level.inner) = (0, 0),
            Tok::Lambda | Tok::Elif => level.lasting += 1,
            Tok::Name { .. } | Tok::Int { .. } | Tok::Float { .. } | Tok::String { .. } | Tok::And | Tok::Or => {}
            _ => level.chain += 1,
        }
        level.deepest = level.deepest.max(level.chain + level.inner + level.lasting);
        if level.deepest > MAX_DEPTH {
            return Err(file.too_deep(*range));
        }
        if indents >= MAX_INDENTS {
            return Err(file.invalid(*range, "too many levels of indentation"));
        }
        if *token == Tok::Dedent {
            (indents, level.chain, level.inner) = (indents.saturating_sub(1), 0, 0);
        }
    }
    Ok(())
}
