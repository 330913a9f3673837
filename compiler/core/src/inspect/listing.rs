//! A stage's text, with the source line and the function that each of its lines belongs to.

use std::ops::Range;

use crate::Source;
use crate::ir::{self, Function, Loc, Module};

/// An index into `Listing::files`, and a line there, counted from 1.
pub type Origin = (u32, u32);

pub struct Listing {
    pub text: String,
    pub files: Vec<String>,
    /// One for each line of the text.
    pub origins: Vec<Option<Origin>>,
    pub functions: Vec<Region>,
}

/// A function in a listing.
pub struct Region {
    pub name: String,
    /// Counted from 0.
    pub lines: Range<usize>,
    /// None of the user's code is in it, not even inlined.
    pub is_library: bool,
}

pub(super) struct Origins<'a> {
    module: &'a Module,
    /// For each of the module's files, its index among the user's.
    files: Vec<Option<u32>>,
}

impl<'a> Origins<'a> {
    pub fn new(module: &'a Module, files: &[String]) -> Self {
        let index = |file: &ir::File| files.iter().position(|name| *name == file.name).map(|index| index as u32);
        Self { module, files: module.locations.files.values().map(index).collect() }
    }

    /// Inlined library code belongs to the user's line that called it.
    pub fn of(&self, loc: Loc) -> Option<Origin> {
        self.module.locations.chain(loc).find_map(|span| Some((self.files[span.file.as_u32() as usize]?, span.line)))
    }

    pub fn is_library(&self, function: &Function) -> bool {
        function.traits.library && !function.insts().any(|inst| self.of(inst.loc).is_some())
    }
}

/// Gives the line, counted from 0, that holds each offset.
fn line_finder(text: &[u8]) -> impl Fn(usize) -> usize + use<> {
    let ends: Vec<usize> = (0..text.len()).filter(|&at| text[at] == b'\n').collect();
    move |offset| ends.partition_point(|&end| end < offset)
}

pub(super) fn of_module(module: &Module, files: &[String]) -> Listing {
    let ir::text::Printed { text, locs, functions } = ir::text::print_mapped(module);
    let (line_at, known) = (line_finder(text.as_bytes()), Origins::new(module, files));
    let mut origins = vec![None; line_at(text.len())];
    for (offset, loc) in locs {
        origins[line_at(offset)] = known.of(loc);
    }
    let region = |(function, bytes): (&Function, Range<usize>)| Region {
        name: function.name.clone(),
        lines: line_at(bytes.start)..line_at(bytes.end),
        is_library: known.is_library(function),
    };
    Listing {
        text,
        files: files.into(),
        origins,
        functions: module.funcs.values().zip(functions).map(region).collect(),
    }
}

/// A node's first field is its range, and indentation shows what the node holds.
pub(super) fn of_ast(text: String, main: &Source) -> Listing {
    let line_at = line_finder(&main.bytes);
    let start = |after: &str| after.split_once("..")?.0.parse().ok().map(|offset| (0, line_at(offset) as u32 + 1));
    let lines: Vec<&str> = text.lines().collect();
    let mut open: Vec<(usize, Option<Origin>)> = Vec::new();
    let origin = |(index, line): (usize, &&str)| {
        let indent = line.len() - line.trim_start().len();
        let closes = line.trim_start().starts_with(['}', ']']);
        open.truncate(open.partition_point(|outer| outer.0 < indent + usize::from(closes)));
        let own = line.split_once("range: ").and_then(|parts| start(parts.1));
        let opened = || lines.get(index + 1)?.trim_start().strip_prefix("range: ").and_then(start);
        let origin = own.or_else(opened).or_else(|| open.last()?.1);
        open.push((indent, origin));
        origin
    };
    let origins = lines.iter().enumerate().map(origin).collect();
    Listing { text, files: vec![main.name.clone()], origins, functions: Vec::new() }
}
