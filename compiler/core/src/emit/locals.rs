//! Gives values Wasm locals.
//!
//! A value's life is an exact set of ranges over the scheduled steps. A block parameter and its arguments
//! join one group where their lives do not overlap, which removes the move. Groups then share locals,
//! first fit. The cost follows the sum, over values, of the blocks in which they are live.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use wasm_encoder::ValType;

use super::schedule::{Schedule, Step};
use super::wasm_type;
use crate::ir::cfg::Cfg;
use crate::ir::{BlockId, Function, Term, Value};

const TYPES: [ValType; 4] = [ValType::I32, ValType::I64, ValType::F32, ValType::F64];
/// A group tries only this many of the first and of the last locals, so that the work stays linear.
const PROBES: usize = 64;

pub struct Locals {
    /// `None` for constants, and for values that never leave the stack.
    pub of: SecondaryMap<Value, Option<u32>>,
    /// Runs of one type, after the parameters.
    pub declared: Vec<(u32, ValType)>,
    pub count: u32,
}

impl Locals {
    pub fn add(&mut self, ty: ValType) -> u32 {
        self.declared.push((1, ty));
        self.count += 1;
        self.count - 1
    }
}

/// Disjoint half-open ranges, from start to end.
#[derive(Clone, Default)]
struct Life(BTreeMap<u32, u32>);

impl Life {
    fn overlaps(&self, other: &Self) -> bool {
        let (few, many) = if self.0.len() <= other.0.len() { (self, other) } else { (other, self) };
        few.0.iter().any(|(&start, &end)| many.0.range(..end).next_back().is_some_and(|(_, &until)| until > start))
    }

    fn absorb(&mut self, mut other: Self) {
        if self.0.len() < other.0.len() {
            std::mem::swap(self, &mut other);
        }
        self.0.extend(other.0);
    }
}

/// Union-find over values. Only a group's leader holds its life.
struct Groups {
    lives: SecondaryMap<Value, Life>,
    leaders: SecondaryMap<Value, Option<Value>>,
}

impl Groups {
    fn leader(&mut self, mut value: Value) -> Value {
        while let Some(above) = self.leaders[value] {
            self.leaders[value] = self.leaders[above].or(Some(above));
            value = above;
        }
        value
    }

    fn join_if_disjoint(&mut self, param: Value, arg: Value) {
        let (param, arg) = (self.leader(param), self.leader(arg));
        if param != arg && !self.lives[arg].0.is_empty() && !self.lives[param].overlaps(&self.lives[arg]) {
            let life = std::mem::take(&mut self.lives[arg]);
            self.lives[param].absorb(life);
            self.leaders[arg] = Some(param);
        }
    }
}

pub fn allocate(function: &Function, schedule: &Schedule) -> Locals {
    let cfg = Cfg::new(function);
    let mut groups = Groups { lives: lives(function, &cfg, schedule), leaders: SecondaryMap::new() };
    let mut jumps: Vec<_> = (cfg.order.iter())
        .filter_map(|&id| if let Term::Jump(target) = &function.blocks[id].term { Some((id, target)) } else { None })
        .collect();
    // The moves that run most get the first chance: hot ones, and among them those that close a loop.
    jumps.sort_by_key(|&(id, target)| (function.blocks[id].cold, cfg.position(target.block) > cfg.position(id)));
    for (_, target) in jumps {
        for (&param, &arg) in function.blocks[target.block].params.iter().zip(&target.args) {
            groups.join_if_disjoint(param, arg);
        }
    }
    let mut locals = Locals { of: SecondaryMap::new(), declared: Vec::new(), count: function.params().len() as u32 };
    for ty in TYPES {
        assign(function, ty, &mut groups, &mut locals);
    }
    for value in function.values.keys() {
        locals.of[value] = locals.of[groups.leader(value)];
    }
    locals
}

fn assign(function: &Function, ty: ValType, groups: &mut Groups, locals: &mut Locals) {
    let has_type = |value: Value| wasm_type(function.values[value]) == ty;
    let mut pool: Vec<(u32, Life)> = Vec::new();
    for (&param, local) in function.params().iter().zip(0..).filter(|&(&param, _)| has_type(param)) {
        let leader = groups.leader(param);
        locals.of[leader] = Some(local);
        pool.push((local, std::mem::take(&mut groups.lives[leader])));
    }
    let start_of = |(value, life): (Value, &Life)| Some((*life.0.first_key_value()?.0, value));
    let mut waiting: Vec<_> = groups.lives.iter().filter_map(start_of).filter(|&(_, value)| has_type(value)).collect();
    waiting.sort_unstable();
    let before = locals.count;
    for (_, leader) in waiting {
        let life = std::mem::take(&mut groups.lives[leader]);
        let first = pool.len().min(PROBES);
        let mut probes = (0..first).chain(pool.len().saturating_sub(PROBES).max(first)..pool.len());
        let free = probes.find(|&index| !pool[index].1.overlaps(&life)).unwrap_or_else(|| {
            pool.push((locals.count, Life::default()));
            locals.count += 1;
            pool.len() - 1
        });
        locals.of[leader] = Some(pool[free].0);
        pool[free].1.absorb(life);
    }
    if locals.count > before {
        locals.declared.push((locals.count - before, ty));
    }
}

/// Walks back from each use to the definition.
fn lives(function: &Function, cfg: &Cfg, schedule: &Schedule) -> SecondaryMap<Value, Life> {
    let mut extents: SecondaryMap<BlockId, (u32, u32)> = SecondaryMap::new();
    let mut definitions: SecondaryMap<Value, Option<(BlockId, u32)>> = SecondaryMap::new();
    let mut uses: Vec<(Value, BlockId, u32)> = Vec::new();
    let mut end = 0;
    for &block in &cfg.order {
        // The first position is the parameters'.
        let start = end;
        end += schedule.steps[block].len() as u32 + 1;
        extents[block] = (start, end);
        for &param in &function.blocks[block].params {
            definitions[param] = Some((block, start));
            uses.push((param, block, start + 1));
        }
        for (step, position) in schedule.steps[block].iter().zip(start + 1..) {
            match *step {
                Step::Write(value) => definitions[value] = Some((block, position)),
                Step::Read(value) => uses.push((value, block, position + 1)),
                // If the move vanishes, the local must keep the argument until the jump.
                Step::Pass { arg, .. } => uses.push((arg, block, end)),
                Step::Run(_) | Step::Drop | Step::Receive { .. } => {}
            }
        }
    }
    uses.sort_unstable();
    let mut lives = SecondaryMap::with_capacity(function.values.len());
    let mut entered_for: SecondaryMap<BlockId, Option<Value>> = SecondaryMap::new();
    let (mut pending, mut ranges) = (Vec::new(), Vec::new());
    for uses in uses.chunk_by(|a, b| a.0 == b.0) {
        let value = uses[0].0;
        let Some((home, birth)) = definitions[value] else { continue };
        pending.extend(uses.iter().map(|&(_, block, until)| (block, until)));
        while let Some((block, until)) = pending.pop() {
            ranges.push((if block == home { birth } else { extents[block].0 }, until));
            if block != home && entered_for[block].replace(value) != Some(value) {
                pending.extend(cfg.preds[block].iter().map(|&pred| (pred, extents[pred].1)));
            }
        }
        ranges.sort_unstable();
        ranges.dedup_by(|later, earlier| {
            let touches = later.0 <= earlier.1;
            earlier.1 = if touches { earlier.1.max(later.1) } else { earlier.1 };
            touches
        });
        lives[value] = Life(ranges.drain(..).collect());
    }
    lives
}
