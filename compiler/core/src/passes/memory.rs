//! Which loads a store or a call can change.
//!
//! Memory is split into regions: each index of a field, lists' lengths, their items, and so on. Within a region,
//! a store can change only a load whose type admits the stored value.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::ir::cfg::Cfg;
use crate::ir::primitives::{self, Annotation, Container};
use crate::ir::{BlockId, Effects, FuncId, Function, Inst, Kinds, Module, Op, Term};

const LENGTHS: usize = 0;
const ITEMS: usize = 1;
/// Dicts, and so the members of classes.
const TABLES: usize = 2;
const BUFFERS: usize = 3;
const FIELDS: usize = 4;
const REGIONS: usize = 24;

/// A region, and what is read from it or written to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Access(usize, Kinds);

/// What may be written to each region.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Writes([Kinds; REGIONS]);

impl Writes {
    pub const NONE: Self = Self([Kinds::EMPTY; REGIONS]);
    pub const ALL: Self = Self([Kinds::ANY; REGIONS]);

    fn with(mut self, region: usize, kinds: Kinds) -> Self {
        self.0[region] = kinds;
        self
    }

    pub fn join(self, other: Self) -> Self {
        Self(std::array::from_fn(|region| self.0[region] | other.0[region]))
    }

    pub fn hit(&self, Access(region, kinds): Access) -> bool {
        self.0[region].intersects(kinds)
    }
}

fn field(inst: &Inst) -> usize {
    FIELDS + inst.index().unwrap_or(0) as usize % (REGIONS - FIELDS)
}

/// `None` if the instruction is no load.
pub fn load(function: &Function, inst: &Inst) -> Option<Access> {
    let region = match inst.op {
        Op::ListLen => LENGTHS,
        Op::ListGet => ITEMS,
        Op::FieldGet => field(inst),
        Op::DictLen | Op::DictUsed | Op::DictKeyAt | Op::DictValueAt | Op::NameGet | Op::TypeLookup => TABLES,
        Op::BufferGet => BUFFERS,
        _ => return None,
    };
    Some(Access(region, function.values[inst.result()].kinds()))
}

/// What each function writes in a call that returns.
pub struct Memory(SecondaryMap<FuncId, Writes>);

impl Memory {
    /// Takes the cycles of calls, callees first.
    pub fn new(module: &Module, components: &[Vec<FuncId>]) -> Self {
        let mut memory = Self(SecondaryMap::with_default(Writes::ALL));
        for cycle in components {
            if cycle.iter().any(|&func| module.funcs[func].traits.generic) {
                continue;
            }
            let mut known = Writes::NONE;
            loop {
                cycle.iter().for_each(|&func| memory.0[func] = known);
                let each = cycle.iter().map(|&func| memory.in_function(module, &module.funcs[func]));
                let found = each.fold(known, Writes::join);
                if std::mem::replace(&mut known, found) == found {
                    break;
                }
            }
        }
        memory
    }

    fn in_function(&self, module: &Module, function: &Function) -> Writes {
        let cfg = Cfg::new(function);
        let returns = |block: &BlockId| matches!(function.blocks[*block].term, Term::Return(_));
        let (mut open, mut returning) = (Vec::from_iter(cfg.order.iter().copied().filter(returns)), EntitySet::new());
        while let Some(block) = open.pop() {
            if returning.insert(block) {
                open.extend(&cfg.preds[block]);
            }
        }
        self.in_blocks(module, function, &returning)
    }

    /// A handler among the blocks runs after a call that failed, which may have written anything.
    pub fn in_blocks(&self, module: &Module, function: &Function, blocks: &EntitySet<BlockId>) -> Writes {
        let mut writes = Writes::NONE;
        for block in blocks.iter().map(|block| &function.blocks[block]) {
            if matches!(&block.term, Term::Try([_, handler]) if blocks.contains(handler.block)) {
                return Writes::ALL;
            }
            writes = block.insts.iter().filter_map(|inst| self.of(module, function, inst)).fold(writes, Writes::join);
        }
        writes
    }

    /// What an instruction that completes has written, if anything.
    pub fn of(&self, module: &Module, function: &Function, inst: &Inst) -> Option<Writes> {
        if !module.effects(inst).has(Effects::WRITES) {
            return None;
        }
        let stored = inst.args.last().map(|&value| function.values[value]).filter(|ty| ty.is_python());
        let (stored, only) =
            (stored.map_or(Kinds::ANY, |ty| ty.kinds()), |region| Writes::NONE.with(region, Kinds::ANY));
        Some(match inst.op {
            Op::Poll => return None,
            Op::FieldSet | Op::FieldBind => Writes::NONE.with(field(inst), stored),
            Op::ListSet => Writes::NONE.with(ITEMS, stored),
            Op::ListAppend => only(LENGTHS).with(ITEMS, stored),
            Op::ListTruncate => only(LENGTHS),
            Op::DictSetAt | Op::NameSet => only(TABLES),
            Op::BufferSet => only(BUFFERS),
            Op::Call => inst.func().map_or(Writes::ALL, |callee| self.0[callee]),
            Op::Runtime => {
                let primitive = inst.name().and_then(|name| primitives::find(&module.heap, name));
                match primitive.and_then(|primitive| primitive.parameters.first()) {
                    Some(Annotation::Holds(Container::List, _)) => only(LENGTHS).with(ITEMS, Kinds::ANY),
                    Some(Annotation::Holds(Container::Dict, _)) => only(TABLES),
                    Some(Annotation::Holds(Container::Set, _)) => return None,
                    _ => Writes::ALL,
                }
            }
            _ => Writes::ALL,
        })
    }
}
