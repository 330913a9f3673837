//! Replaces a load with what an earlier load gave or an earlier store wrote.
//!
//! Each kind of access has a version, which changes at whatever may write it and where two versions meet.
//!
//! Guarantees: no load moves, so each stays under its checks. `peel` makes the earlier load for a loop.
//! Gives up: across a handler, a yield or an indirect call.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::memory::{self, Access, Memory};
use crate::ir::cfg::Cfg;
use crate::ir::ssa::Aliases;
use crate::ir::{Attr, BlockId, Function, Module, Op, Term, Value, Values};

/// The work grows with this many times the blocks.
const MAX_ACCESSES: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Version {
    Entering(BlockId),
    After(BlockId, usize),
}

/// What decides the result of a load: its op, field, operands and version.
type Load = (Op, Option<u32>, Values, Version);

/// The version of each access where each block starts.
fn versions(
    function: &Function,
    module: &Module,
    memory: &Memory,
    cfg: &Cfg,
    accesses: &[Access],
) -> SecondaryMap<BlockId, Vec<Version>> {
    let mut written: SecondaryMap<BlockId, Vec<Option<Version>>> = SecondaryMap::new();
    for &id in &cfg.order {
        written[id] = vec![None; accesses.len()];
        for (index, inst) in function.blocks[id].insts.iter().enumerate() {
            let Some(writes) = memory.of(module, function, inst) else { continue };
            let hit = written[id].iter_mut().zip(accesses).filter(|found| writes.hit(*found.1));
            hit.for_each(|(version, _)| *version = Some(Version::After(id, index)));
        }
    }
    // A loop is taken to change nothing until its back edge shows otherwise.
    let mut carried: FxHashSet<(BlockId, usize)> = FxHashSet::default();
    let mut starts: SecondaryMap<BlockId, Vec<Version>> = SecondaryMap::new();
    loop {
        for &id in &cfg.order {
            let fails_here =
                |pred: &BlockId| matches!(&function.blocks[*pred].term, Term::Try([_, handler]) if handler.block == id);
            let is_handler = cfg.preds[id].iter().any(fails_here);
            let version = |access: usize| {
                let earlier = cfg.preds[id].iter().filter(|&&pred| cfg.position(pred) < cfg.position(id));
                let mut arriving = earlier.map(|&pred| written[pred][access].unwrap_or(starts[pred][access]));
                let first = arriving.next().filter(|_| !is_handler && !carried.contains(&(id, access)));
                first.filter(|&first| arriving.all(|other| other == first)).unwrap_or(Version::Entering(id))
            };
            starts[id] = (0..accesses.len()).map(version).collect();
        }
        let before = carried.len();
        for &id in cfg.order.iter().filter(|&&id| cfg.is_loop_header(id)) {
            let differs = |access: &usize| {
                let mut arriving =
                    cfg.preds[id].iter().map(|&pred| written[pred][*access].unwrap_or(starts[pred][*access]));
                arriving.any(|version| version != starts[id][*access])
            };
            carried.extend((0..accesses.len()).filter(differs).map(|access| (id, access)));
        }
        if carried.len() == before {
            return starts;
        }
    }
}

pub fn run(function: &mut Function, module: &Module, memory: &Memory) -> bool {
    let mut accesses = Vec::new();
    for access in function.insts().filter_map(|inst| memory::load(function, inst)) {
        accesses.extend((!accesses.contains(&access) && accesses.len() < MAX_ACCESSES).then_some(access));
    }
    if accesses.is_empty() {
        return false;
    }
    let cfg = Cfg::new(function);
    let (dominators, mut starts) = (cfg.dominators(), versions(function, module, memory, &cfg, &accesses));
    let mut known: FxHashMap<Load, Vec<(BlockId, Value)>> = FxHashMap::default();
    let (mut originals, mut changed) = (Aliases::default(), false);
    for &id in &dominators.preorder {
        let (mut insts, mut current) =
            (std::mem::take(&mut function.blocks[id].insts), std::mem::take(&mut starts[id]));
        for (index, inst) in insts.iter_mut().enumerate() {
            let mut args: Values = inst.args.iter().map(|&arg| originals.resolve(arg)).collect();
            let access =
                memory::load(function, inst).and_then(|access| accesses.iter().position(|&other| other == access));
            if let Some(access) = access {
                let earlier = known.entry((inst.op, inst.index(), args, current[access])).or_default();
                let fits =
                    |value: Value| function.values[value].kinds().intersects(function.values[inst.result()].kinds());
                match earlier.iter().rfind(|found| dominators.dominates(found.0, id) && fits(found.1)) {
                    Some(&(_, value)) => {
                        (inst.op, inst.attr, inst.args) = (Op::Cast, Attr::None, smallvec![value]);
                        changed = true;
                    }
                    None => earlier.push((id, inst.result())),
                }
            } else if let Some(writes) = memory.of(module, function, inst) {
                let version = Version::After(id, index);
                current
                    .iter_mut()
                    .zip(&accesses)
                    .filter(|found| writes.hit(*found.1))
                    .for_each(|found| *found.0 = version);
                let load = [(Op::FieldSet, Op::FieldGet), (Op::ListSet, Op::ListGet)]
                    .into_iter()
                    .find(|pair| pair.0 == inst.op);
                if let Some(((_, load), &stored)) = load.zip(inst.args.last()) {
                    args.pop();
                    known.insert((load, inst.index(), args, version), vec![(id, stored)]);
                }
            }
            if inst.op == Op::Cast
                && [inst.args[0], inst.result()].iter().all(|&value| function.values[value].is_python())
            {
                originals.set(inst.result(), inst.args[0]);
            }
        }
        function.blocks[id].insts = insts;
    }
    changed
}
