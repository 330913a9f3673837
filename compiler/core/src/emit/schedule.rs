//! Orders each block for a stack machine, as LLVM's `WebAssemblyRegStackify` does.
//!
//! Walking backward, an instruction sinks to the first use of its result in the block, unless it would
//! pass one whose effects clash with its own. A value with no other use then needs no local.
//! Constants are written out at each use. The cost is O(n log n).

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;

use super::prepare::writes;
use crate::ir::{Block, BlockId, Const, Effects, Function, Op, Term, Value, Values};

#[derive(Clone, Copy)]
pub enum Step {
    /// Runs the block's instruction at this index on the stack.
    Run(usize),
    Read(Value),
    Write(Value),
    Drop,
    /// Reads a block argument. All are read before any is received, so the moves are parallel.
    /// Both steps vanish if the two values share a local.
    Pass {
        arg: Value,
        param: Value,
    },
    Receive {
        arg: Value,
        param: Value,
    },
}

pub struct Schedule {
    /// They leave the terminator's operands on the stack.
    pub steps: SecondaryMap<BlockId, Vec<Step>>,
    pub constants: SecondaryMap<Value, Option<Const>>,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    total: u32,
    /// The uses in the defining block that the backward walk has yet to meet.
    ahead: u32,
    definition: Option<(BlockId, usize)>,
}

pub fn schedule(function: &Function) -> Schedule {
    let mut usage: SecondaryMap<Value, Usage> = SecondaryMap::with_capacity(function.values.len());
    let mut constants = SecondaryMap::with_capacity(function.values.len());
    for (id, block) in &function.blocks {
        for (index, inst) in block.insts.iter().enumerate() {
            match (inst.op, &inst.results[..]) {
                (Op::Constant, &[result]) => constants[result] = inst.constant(),
                (_, &[result]) => usage[result].definition = Some((id, index)),
                _ => {}
            }
        }
        for value in block.uses() {
            usage[value].total += 1;
            usage[value].ahead += u32::from(usage[value].definition.is_some_and(|(home, _)| home == id));
        }
    }
    let mut steps = SecondaryMap::with_capacity(function.blocks.len());
    for (id, block) in &function.blocks {
        steps[id] = Walk::new(id, block, &mut usage).run(function);
    }
    Schedule { steps, constants }
}

struct Walk<'a> {
    id: BlockId,
    block: &'a Block,
    usage: &'a mut SecondaryMap<Value, Usage>,
    /// Last step first.
    steps: Vec<Step>,
    is_placed: Vec<bool>,
    /// The instructions with these effects that are not placed yet.
    readers: BTreeSet<usize>,
    writers: BTreeSet<usize>,
}

impl<'a> Walk<'a> {
    fn new(id: BlockId, block: &'a Block, usage: &'a mut SecondaryMap<Value, Usage>) -> Self {
        let indices = 0..block.insts.len();
        Self {
            id,
            block,
            usage,
            steps: Vec::new(),
            is_placed: block.insts.iter().map(|inst| inst.op == Op::Constant).collect(),
            readers: indices.clone().filter(|&index| block.insts[index].op.effects().has(Effects::READS)).collect(),
            writers: indices.filter(|&index| writes(&block.insts[index])).collect(),
        }
    }

    fn run(mut self, function: &Function) -> Vec<Step> {
        let block = self.block;
        if let Term::Jump(target) = &block.term {
            self.moves(&target.args, &function.blocks[target.block].params);
        }
        self.operands(block.term.operands());
        for (index, inst) in block.insts.iter().enumerate().rev() {
            if !self.is_placed[index] {
                let keep =
                    |&result: &Value| if self.usage[result].total == 0 { Step::Drop } else { Step::Write(result) };
                self.steps.extend(inst.results.iter().map(keep));
                self.place(index);
                self.operands(&inst.args);
            }
        }
        self.steps.reverse();
        self.steps
    }

    fn moves(&mut self, args: &[Value], params: &[Value]) {
        let pairs = args.iter().copied().zip(params.iter().copied());
        self.steps.extend(pairs.clone().map(|(arg, param)| Step::Receive { arg, param }));
        for (arg, param) in pairs.rev() {
            // An argument with a local stays where it is, in the hope that the parameter shares it.
            match self.meet(arg).filter(|_| self.usage[arg].total == 1) {
                Some(index) => {
                    self.place(index);
                    self.operands(&self.block.insts[index].args);
                }
                None => self.steps.push(Step::Pass { arg, param }),
            }
        }
    }

    fn operands(&mut self, values: &[Value]) {
        let mut pending = Values::from(values);
        while let Some(value) = pending.pop() {
            let Some(index) = self.meet(value) else {
                self.steps.push(Step::Read(value));
                continue;
            };
            if self.usage[value].total > 1 {
                self.steps.extend([Step::Read(value), Step::Write(value)]);
            }
            self.place(index);
            pending.extend_from_slice(&self.block.insts[index].args);
        }
    }

    /// Counts a use. Returns the index of the value's instruction if that can sink to here.
    fn meet(&mut self, value: Value) -> Option<usize> {
        let usage = &mut self.usage[value];
        let (_, index) = usage.definition.filter(|&(home, _)| home == self.id)?;
        usage.ahead -= 1;
        let passes = |others: &BTreeSet<usize>| others.last().is_some_and(|&last| last > index);
        let clashes = match (self.writers.contains(&index), self.readers.contains(&index)) {
            (true, _) => passes(&self.writers) || passes(&self.readers),
            (false, true) => passes(&self.writers),
            (false, false) => false,
        };
        (usage.ahead == 0 && !clashes).then_some(index)
    }

    fn place(&mut self, index: usize) {
        self.is_placed[index] = true;
        self.readers.remove(&index);
        self.writers.remove(&index);
        self.steps.push(Step::Run(index));
    }
}
