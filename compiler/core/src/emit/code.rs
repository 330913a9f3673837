//! A function's instructions with symbolic labels: peephole rules on the way in, bytes on the way out.

use rustc_hash::{FxHashMap, FxHashSet};
use wasm_encoder::{BlockType, BranchHint, Instruction as I, ValType};

use crate::ir::{BlockId, Loc};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Label {
    /// A Wasm `block` that ends where this one starts.
    Before(BlockId),
    Loop(BlockId),
}

/// An `Option<bool>` says whether the condition is likely to hold.
pub enum Item {
    Plain(I<'static>),
    Open(Label),
    If(Option<bool>),
    Else,
    End,
    Branch(Label),
    BranchIf(Label, Option<bool>),
    /// The last label is the default.
    Table(Vec<Label>),
}

#[derive(Default)]
pub struct Code {
    items: Vec<Item>,
    used: FxHashSet<Label>,
    /// The items at which the source location changes.
    locs: Vec<(usize, Loc)>,
}

pub struct Body {
    pub function: wasm_encoder::Function,
    pub hints: Vec<BranchHint>,
    /// The offsets at which the source location changes.
    pub locs: Vec<(usize, Loc)>,
}

impl Code {
    /// Says where the items that follow come from.
    pub fn locate(&mut self, loc: Loc) {
        if self.locs.last().is_none_or(|last| last.1 != loc) {
            self.locs.push((self.items.len(), loc));
        }
    }

    pub fn push(&mut self, item: Item) {
        match &item {
            Item::Branch(label) | Item::BranchIf(label, _) => self.used.extend([*label]),
            Item::Table(labels) => self.used.extend(labels),
            _ => {}
        }
        self.items.push(item);
    }

    pub fn plain(&mut self, instruction: I<'static>) {
        if let Some(Item::Plain(last)) = self.items.last_mut()
            && let Some(both) = fuse(last, &instruction)
        {
            *last = both;
        } else {
            self.items.push(Item::Plain(instruction));
        }
    }

    /// Makes the value on the stack non-zero exactly when its truth is `wanted`.
    pub fn test(&mut self, mut wanted: bool) {
        loop {
            let length = match &self.items[..] {
                [.., Item::Plain(I::I32Const(0)), Item::Plain(I::I32Ne)] => 2,
                [.., Item::Plain(I::I32Eqz)] => 1,
                _ => break,
            };
            wanted ^= length == 1;
            self.items.truncate(self.items.len() - length);
        }
        if !wanted {
            let last = if let Some(Item::Plain(last)) = self.items.last() { opposite(last) } else { None };
            self.items.truncate(self.items.len() - usize::from(last.is_some()));
            self.plain(last.unwrap_or(I::I32Eqz));
        }
    }

    pub fn encode(mut self, locals: Vec<(u32, ValType)>, has_results: bool) -> Body {
        match self.items.last() {
            Some(Item::Plain(I::Return)) => drop(self.items.pop()),
            // Control never gets past that `end`, but validation cannot tell.
            Some(Item::End) if has_results => self.plain(I::Unreachable),
            _ => {}
        }
        let mut body = Body { function: wasm_encoder::Function::new(locals), hints: Vec::new(), locs: Vec::new() };
        // For each open construct, whether it is written: a label that nothing branches to is not.
        let mut open = Vec::new();
        let (mut depth, mut depths) = (0_u32, FxHashMap::default());
        let mut locs = self.locs.into_iter().peekable();
        for (index, item) in self.items.into_iter().enumerate() {
            while let Some((_, loc)) = locs.next_if(|change| change.0 <= index) {
                body.locs.push((body.function.byte_len(), loc));
            }
            if let Item::If(Some(is_likely)) | Item::BranchIf(_, Some(is_likely)) = item {
                let branch_func_offset = body.function.byte_len() as u32;
                body.hints.push(BranchHint { branch_func_offset, branch_hint_value: is_likely.into() });
            }
            let distance = |label: &Label| depth - depths[label];
            let instruction = match item {
                Item::Plain(instruction) => instruction,
                Item::Open(label) if !self.used.contains(&label) => {
                    open.push(false);
                    continue;
                }
                Item::Open(label) => {
                    open.push(true);
                    depth += 1;
                    depths.insert(label, depth);
                    if let Label::Loop(_) = label { I::Loop(BlockType::Empty) } else { I::Block(BlockType::Empty) }
                }
                Item::If(_) => {
                    open.push(true);
                    depth += 1;
                    I::If(BlockType::Empty)
                }
                Item::Else => I::Else,
                Item::End => {
                    if open.pop() == Some(false) {
                        continue;
                    }
                    depth -= 1;
                    I::End
                }
                Item::Branch(label) => I::Br(distance(&label)),
                Item::BranchIf(label, _) => I::BrIf(distance(&label)),
                Item::Table(labels) => {
                    let mut distances: Vec<u32> = labels.iter().map(distance).collect();
                    let default = distances.pop().unwrap_or(0);
                    I::BrTable(distances.into(), default)
                }
            };
            body.function.instruction(&instruction);
        }
        body.function.instruction(&I::End);
        body
    }
}

/// One instruction that does the work of these two.
fn fuse(first: &I, second: &I) -> Option<I<'static>> {
    match (first, second) {
        (&I::LocalSet(written), &I::LocalGet(read)) if written == read => Some(I::LocalTee(written)),
        (I::I32Const(0), I::I32Eq) => Some(I::I32Eqz),
        (I::I64Const(0), I::I64Eq) => Some(I::I64Eqz),
        _ => None,
    }
}

/// The comparison that holds when this one does not. Ordered ones on floats have none, because of NaN.
fn opposite(comparison: &I) -> Option<I<'static>> {
    macro_rules! pairs {
        ($($one:ident $other:ident),*) => {
            match comparison {
                $(I::$one => Some(I::$other), I::$other => Some(I::$one),)*
                _ => None,
            }
        };
    }
    pairs! {
        I32Eq I32Ne, I32LtS I32GeS, I32LeS I32GtS, I32LtU I32GeU, I32LeU I32GtU, F32Eq F32Ne,
        I64Eq I64Ne, I64LtS I64GeS, I64LeS I64GtS, I64LtU I64GeU, I64LeU I64GtU, F64Eq F64Ne
    }
}
