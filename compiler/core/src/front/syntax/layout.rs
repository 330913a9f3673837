//! Indentation and soft keywords, which the lexer judges more strictly than CPython does.

use std::cmp::Ordering;

use rustpython_parser::Tok;
use rustpython_parser::lexer::Spanned;
use rustpython_parser::text_size::{TextRange, TextSize};

use super::File;
use crate::Diagnostic;

const TAB_STOP: usize = 8;

/// Turns indentation into form feeds, which the lexer skips.
pub fn hide_indentation(text: &mut [u8]) {
    for line in text.split_mut(|&byte| byte == b'\n') {
        line.iter_mut().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\x0c')).for_each(|byte| *byte = b'\x0c');
    }
}

/// An indentation is measured twice, and must not depend on the width of a tab.
#[derive(Clone, Copy, Default)]
struct Width {
    columns: usize,
    characters: usize,
}

impl Width {
    fn of(indentation: &str) -> Self {
        indentation.chars().fold(Self::default(), |Self { columns, characters }, c| match c {
            '\x0c' => Self::default(),
            '\t' => Self { columns: (columns / TAB_STOP + 1) * TAB_STOP, characters: characters + 1 },
            _ => Self { columns: columns + 1, characters: characters + 1 },
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Block {
    width: Width,
    holds_cases: bool,
}

/// Adds `Indent` and `Dedent`, and makes a name of each soft keyword that is used as one.
pub fn arrange(file: &File, mut tokens: Vec<Spanned>) -> Result<Vec<Spanned>, Diagnostic> {
    let (mut out, mut outer, mut block) = (Vec::with_capacity(tokens.len()), Vec::new(), Block::default());
    let mut after_match = false;
    for line in tokens.split_inclusive_mut(|(token, _)| *token == Tok::Newline).filter(|line| line[0].0 != Tok::Newline)
    {
        let (start, before) = (line[0].1.start(), file.slice(0..line[0].1.start().to_usize()));
        let indentation = before.rsplit('\n').next().unwrap_or_default();
        let (width, range) = (Width::of(indentation), TextRange::new(start - TextSize::of(indentation), start));
        let is_deeper = width.columns > block.width.columns;
        while width.columns < block.width.columns {
            block = outer.pop().unwrap_or_default();
            out.push((Tok::Dedent, TextRange::empty(start)));
        }
        if !is_deeper && width.columns != block.width.columns {
            return Err(file.invalid(range, "unindent does not match any outer indentation level"));
        }
        if width.characters.cmp(&block.width.characters) != if is_deeper { Ordering::Greater } else { Ordering::Equal }
        {
            return Err(file.invalid(range, "inconsistent use of tabs and spaces in indentation"));
        }
        if is_deeper {
            outer.push(std::mem::replace(&mut block, Block { width, holds_cases: after_match }));
            out.push((Tok::Indent, range));
        }
        name_soft_keywords(line, block.holds_cases);
        after_match = line[0].0 == Tok::Match;
        out.extend(line.iter_mut().map(|(token, range)| (std::mem::replace(token, Tok::Newline), *range)));
    }
    let end = out.last().map_or_else(TextSize::default, |(_, range)| range.start());
    out.extend(outer.iter().map(|_| (Tok::Dedent, TextRange::empty(end))));
    Ok(out)
}

fn name_soft_keywords(line: &mut [Spanned], holds_cases: bool) {
    let opens_block = matches!(line, [_, _, .., (Tok::Colon, _), (Tok::Newline, _)]);
    for index in 0..line.len() {
        // Two names side by side are a statement that starts with a keyword, or else a mistake.
        let before_name =
            matches!(line.get(index + 1), Some((Tok::Name { .. } | Tok::Match | Tok::Case | Tok::Type, _)));
        let name = match line[index].0 {
            Tok::Match if index > 0 || !(opens_block || before_name) => "match",
            Tok::Case if index > 0 || !holds_cases => "case",
            Tok::Type if !before_name => "type",
            _ => continue,
        };
        line[index].0 = Tok::Name { name: name.into() };
    }
}
