//! Keeps the polls that memory use depends on.
//!
//! Guarantees: every cycle that allocates passes a poll, if it did before. A loop that does not allocate
//! loses its poll, even inside one that does.

use cranelift_entity::EntitySet;
use pydm_wasm_runtime::abi::address::COLLECT_FLAG;

use super::Context;
use super::builder::Builder;
use super::convert::Operand;
use super::summary::{Activity, Draft, When};
use super::translate::Translator;
use crate::ir::cfg::{self, loops};
use crate::ir::{Attr, BlockId, Op, Term, Type, Value};

impl Translator<'_> {
    /// Until `prune` decides, the op stays, and gives the flag that its block branches on.
    pub fn poll(&mut self) -> Option<Operand> {
        let zero = self.b.i32(0);
        let flag = self.b.op(Op::Poll, &[zero], Type::I32);
        let next = self.b.branch_to_collect(flag);
        let status = self.b.collect();
        self.check(status);
        self.b.enter(next, &[]);
        None
    }
}

impl Builder<'_> {
    /// Goes on in the cold block for a set flag, and gives the other block.
    fn branch_to_collect(&mut self, flag: Value) -> BlockId {
        let (collect, next) = (self.cold_block(), self.new_block());
        self.end(Term::Branch(flag, [collect.into(), next.into()]));
        self.block = collect;
        next
    }
}

/// A poll that is always kept, and whose failure leaves the function.
pub fn poll_or_return(b: &mut Builder) {
    let zero = b.i32(0);
    let flag = b.load(zero, COLLECT_FLAG, Type::I32);
    let next = b.branch_to_collect(flag);
    let status = b.collect();
    b.return_if_failed(status);
    b.enter(next, &[]);
}

pub fn add_at_entry(cx: &mut Context, draft: &mut Draft) {
    Builder::edit(cx, &mut draft.function, |b| b.prologue(|b| poll_or_return(b)));
}

pub fn prune(cx: &Context, draft: &mut Draft) {
    if !draft.function.insts().any(|inst| inst.op == Op::Poll) {
        return;
    }
    cfg::compact(&mut draft.function);
    let needed = needed(cx, draft);
    for (id, block) in draft.function.blocks.iter_mut() {
        let Some(poll) = block.insts.last_mut().filter(|inst| inst.op == Op::Poll) else { continue };
        if needed.contains(id) {
            (poll.op, poll.attr) = (Op::Load, Attr::Memory { bytes: 4, offset: COLLECT_FLAG });
        } else {
            block.insts.pop();
            block.term = Term::Jump(block.term.targets()[1].clone());
        }
    }
}

/// The blocks whose polls stay. Blocks must be numbered in reverse postorder.
fn needed(cx: &Context, draft: &Draft) -> EntitySet<BlockId> {
    let function = &draft.function;
    let mut allocating = EntitySet::new();
    for (id, block) in function.blocks.iter() {
        if block.insts.iter().any(|inst| draft.does(cx, inst, Activity::Allocating) == When::Always) {
            allocating.insert(id);
        }
    }
    let allocates = |blocks: &Vec<BlockId>| blocks.iter().any(|&block| allocating.contains(block));
    let polls = |block: &BlockId| function.blocks[*block].insts.last().is_some_and(|inst| inst.op == Op::Poll);

    let mut needed = EntitySet::new();
    let mut open = loops(function, &function.blocks.keys().collect::<Vec<_>>());
    while let Some(blocks) = open.pop() {
        if allocates(&blocks) {
            let inner = loops(function, &blocks[1..]);
            let mut nested: Vec<BlockId> = inner.concat();
            nested.sort_unstable();
            needed.extend(blocks.iter().copied().filter(|block| polls(block) && nested.binary_search(block).is_err()));
            open.extend(inner);
        }
    }
    // A loop may have relied on the poll of a loop inside it.
    let rest: Vec<BlockId> = function.blocks.keys().filter(|&block| !needed.contains(block)).collect();
    needed.extend(loops(function, &rest).into_iter().filter(allocates).flatten().filter(polls));
    needed
}
