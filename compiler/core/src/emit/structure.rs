//! Writes a graph of blocks as structured control flow, with a stack of tasks in place of recursion.

use cranelift_entity::SecondaryMap;
use wasm_encoder::Instruction;

use super::code::{Code, Item, Label};
use super::placement::Placement;
use super::select::Instructions;
use crate::ir::cfg::Cfg;
use crate::ir::{BlockId, Function, Loc, Term};

/// A function whose instructions are selected. Only its edges and cold marks still matter.
pub struct Graph {
    pub function: Function,
    pub code: SecondaryMap<BlockId, Instructions>,
    /// Of the first instructions of each block. The rest serve its terminator.
    pub locs: SecondaryMap<BlockId, Vec<Loc>>,
}

impl Graph {
    /// Sends edges past the blocks that only jump, such as those whose moves all vanished.
    pub fn skip_empty_blocks(&mut self) {
        let mut onward: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
        for &block in Cfg::new(&self.function).order[1..].iter().rev() {
            if let Term::Jump(target) = &self.function.blocks[block].term
                && self.code[block].is_empty()
            {
                onward[block] = Some(onward[target.block].unwrap_or(target.block));
            }
        }
        for target in self.function.blocks.values_mut().flat_map(|block| block.term.targets_mut()) {
            target.block = onward[target.block].unwrap_or(target.block);
        }
    }
}

/// The block that control reaches by running off the end of the code being written.
type Next = Option<BlockId>;

enum Task {
    /// A block with all that is placed under it.
    Tree(BlockId, Next),
    /// A block's own code and terminator.
    Leaf(BlockId, Next),
    Write(Item),
}

struct Writer {
    graph: Graph,
    cfg: Cfg,
    placement: Placement,
    is_recursive: bool,
    code: Code,
    /// What the current task leaves to be done, in order.
    then: Vec<Task>,
}

pub fn structure(graph: Graph, is_recursive: bool) -> Code {
    let cfg = Cfg::new(&graph.function);
    let placement = Placement::new(&graph.function, &cfg);
    let mut writer = Writer { graph, cfg, placement, is_recursive, code: Code::default(), then: Vec::new() };
    let mut tasks = vec![Task::Tree(Function::ENTRY, None)];
    while let Some(task) = tasks.pop() {
        match task {
            Task::Tree(block, next) => writer.tree(block, next),
            Task::Leaf(block, next) => writer.leaf(block, next),
            Task::Write(item) => writer.code.push(item),
        }
        tasks.extend(writer.then.drain(..).rev());
    }
    writer.code
}

impl Writer {
    fn tree(&mut self, block: BlockId, next: Next) {
        let merges = std::mem::take(&mut self.placement.merges[block]);
        let exits = std::mem::take(&mut self.placement.exits[block]);
        let is_loop = self.placement.header[block] == Some(block);
        let exit_labels = exits.iter().rev().map(|&exit| Label::Before(exit));
        let merge_labels = merges.iter().rev().map(|&merge| Label::Before(merge));
        for label in exit_labels.chain(is_loop.then_some(Label::Loop(block))).chain(merge_labels) {
            self.code.push(Item::Open(label));
        }
        let after_loop = exits.first().copied().or(next);
        self.then.push(Task::Leaf(block, merges.first().copied().or(after_loop)));
        self.labelled(&merges, after_loop);
        self.then.extend(is_loop.then_some(Task::Write(Item::End)));
        self.labelled(&exits, next);
    }

    fn labelled(&mut self, blocks: &[BlockId], next: Next) {
        for (index, &block) in blocks.iter().enumerate() {
            self.then.extend([Task::Write(Item::End), Task::Tree(block, blocks.get(index + 1).copied().or(next))]);
        }
    }

    fn leaf(&mut self, block: BlockId, next: Next) {
        let term_loc = self.graph.function.blocks[block].term_loc;
        for (index, instruction) in std::mem::take(&mut self.graph.code[block]).into_iter().enumerate() {
            self.code.locate(self.graph.locs[block].get(index).copied().unwrap_or(term_loc));
            self.code.plain(instruction);
        }
        self.code.locate(term_loc);
        match &self.graph.function.blocks[block].term {
            Term::Return(_) => self.code.plain(Instruction::Return),
            Term::Jump(target) => self.go(block, target.block, next),
            Term::Branch(_, [yes, no]) => self.branch(block, yes.block, no.block, next),
            Term::Switch(_, targets) => match &targets[..] {
                [zero, other] => self.branch(block, other.block, zero.block, next),
                _ => {
                    self.code.push(Item::Table(targets.iter().map(|target| self.label(block, target.block)).collect()))
                }
            },
            // The verifier keeps `try` out of `lowered`.
            Term::Unreachable | Term::Try(_) => self.code.plain(Instruction::Unreachable),
        }
    }

    fn label(&self, from: BlockId, to: BlockId) -> Label {
        if self.cfg.position(to) <= self.cfg.position(from) { Label::Loop(to) } else { Label::Before(to) }
    }

    fn is_inline(&self, from: BlockId, to: BlockId) -> bool {
        self.placement.inline.contains(to) && self.label(from, to) == Label::Before(to)
    }

    fn is_cold(&self, block: BlockId) -> bool {
        self.graph.function.blocks[block].cold
    }

    fn go(&mut self, from: BlockId, to: BlockId, next: Next) {
        if self.is_inline(from, to) {
            self.then.push(Task::Tree(to, next));
        } else if next != Some(to) {
            self.then.push(Task::Write(Item::Branch(self.label(from, to))));
        }
    }

    fn branch(&mut self, from: BlockId, yes: BlockId, no: BlockId, next: Next) {
        // The side of lower rank is taken when the test holds, and the other is written after it.
        let rank = |side: BlockId| match self.is_inline(from, side) {
            false if next != Some(side) => (0, 0),
            // Falling through to a shared error exit would nest the rest of the function in an `if`.
            false if self.is_cold(side) => (1, 0),
            true if self.is_cold(side) => (2, self.placement.size[side]),
            true => (3, self.placement.size[side]),
            false => (4, 0),
        };
        let (taken, other) = if rank(yes) <= rank(no) { (yes, no) } else { (no, yes) };
        self.code.test(taken == yes);
        // A hint costs about three bytes that do not compress, so only code that repeats gets one.
        let repeats = self.is_recursive || self.placement.header[from].is_some();
        let is_telling = repeats && !self.is_cold(from) && self.is_cold(taken) != self.is_cold(other);
        let is_likely = is_telling.then_some(self.is_cold(other));
        if !self.is_inline(from, taken) {
            self.code.push(Item::BranchIf(self.label(from, taken), is_likely));
            return self.go(from, other, next);
        }
        self.code.push(Item::If(is_likely));
        let targets = self.graph.function.blocks[taken].term.targets();
        let rejoins = next.is_some_and(|next| {
            !self.is_cold(taken) || !self.is_cold(next) && targets.iter().any(|target| target.block == next)
        });
        if next == Some(other) {
            self.then.extend([Task::Tree(taken, next), Task::Write(Item::End)]);
        } else if rejoins {
            self.then.extend([Task::Tree(taken, next), Task::Write(Item::Else)]);
            self.go(from, other, next);
            self.then.push(Task::Write(Item::End));
        } else {
            self.then.extend([Task::Tree(taken, None), Task::Write(Item::End)]);
            self.go(from, other, next);
        }
    }
}
