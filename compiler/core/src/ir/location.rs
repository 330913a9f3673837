//! Source spans, and the chain of inlined calls that leads to each.

use cranelift_entity::{PrimaryMap, entity_impl};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Text;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);
entity_impl!(FileId, "file");

#[derive(Clone, Debug)]
pub struct File {
    pub name: String,
    /// For tracebacks. IR text does not carry it, and the library's is not kept.
    pub source: Option<String>,
}

/// Lines count from 1 and columns, in characters, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: FileId,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    /// The function's name in a traceback. `None` leaves the line out: library code, and re-raising.
    pub frame: Option<Text>,
    /// The call that this code was inlined into.
    pub caller: Loc,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loc(u32);

impl Loc {
    pub const UNKNOWN: Self = Self(0);
}

#[derive(Clone, Debug, Default)]
pub struct Locations {
    pub files: PrimaryMap<FileId, File>,
    spans: IndexSet<Span, FxBuildHasher>,
}

impl Locations {
    pub fn add(&mut self, span: Span) -> Loc {
        Loc(self.spans.insert_full(span).0 as u32 + 1)
    }

    pub fn get(&self, loc: Loc) -> Option<Span> {
        loc.0.checked_sub(1).map(|index| self.spans[index as usize])
    }

    /// `loc` and the calls that it was inlined into, innermost first.
    pub fn chain(&self, loc: Loc) -> impl Iterator<Item = Span> {
        std::iter::successors(self.get(loc), |span| self.get(span.caller))
    }

    /// Where `loc` stands once its function is inlined into the call at `call`.
    ///
    /// Library code takes the place of its call, except that a handler needs a frame to belong to.
    pub fn inlined(&mut self, loc: Loc, call: Loc, is_handler: bool) -> Loc {
        let chain =
            self.chain(loc).enumerate().filter(|(depth, span)| span.frame.is_some() || is_handler && *depth == 0);
        let chain: smallvec::SmallVec<[Span; 8]> = chain.map(|(_, span)| span).collect();
        chain.into_iter().rev().fold(call, |caller, span| self.add(Span { caller, ..span }))
    }
}
