//! Folds constants and tests, numbers values, narrows types and removes dead code, until nothing changes.
//!
//! Needs: SSA form. Guarantees: every effect still happens, in order; constants stand in the entry block.

use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::smallvec;

use super::fold::{self, Folded, Knowledge};
use super::{Context, blocks, dead, narrow};
use crate::ir::cfg::{self, Cfg};
use crate::ir::ssa::Aliases;
use crate::ir::{Attr, BlockId, Const, Effects, Function, Inst, Kinds, Loc, Module, Op, Term, Type, Value, Values};

const MAX_ROUNDS: usize = 12;

pub fn run(function: &mut Function, module: &mut Module, context: &Context) {
    let mut cfg = cfg::compact_by(function, Cfg::new(function));
    for _ in 0..MAX_ROUNDS {
        let mut changed = narrow::run(function);
        changed |= number(function, &cfg, module, context);
        let joined;
        (joined, cfg) = blocks::join(function, |inst| module.effects(inst));
        changed |= joined | dead::run(function, module);
        if !changed {
            break;
        }
    }
}

#[derive(Default)]
struct Numbering {
    constants: IndexMap<(Const, Type), (Value, Loc), FxBuildHasher>,
    known: SecondaryMap<Value, Option<Const>>,
    definitions: SecondaryMap<Value, Option<(Op, Values)>>,
    /// Each computation, with the blocks that have done it.
    computed: FxHashMap<(Op, Attr, Values), Vec<(BlockId, Value)>>,
    /// Conditions, with the blocks that only one outcome leads to.
    outcomes: FxHashMap<Value, Vec<(BlockId, bool)>>,
    characters: FxHashMap<Value, Value>,
    aliases: Aliases,
}

struct View<'a>(&'a Numbering, &'a Function);

impl Knowledge for View<'_> {
    fn kinds(&self, value: Value) -> Kinds {
        self.1.values[value].kinds()
    }

    fn character(&self, value: Value) -> Option<Value> {
        self.0.characters.get(&value).copied()
    }

    fn constant(&self, value: Value) -> Option<Const> {
        self.0.known[value]
    }

    fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        self.0.definitions[value].as_ref().map(|(op, args)| (*op, &args[..]))
    }
}

impl Numbering {
    fn constant(&mut self, function: &mut Function, value: Const, ty: Type, loc: Loc) -> Value {
        let made = self.constants.entry((value, ty)).or_insert_with(|| (function.values.push(ty), loc)).0;
        self.known[made] = ty.is_python().then_some(value);
        made
    }

    fn python_constant(&mut self, function: &mut Function, module: &Module, value: Const, loc: Loc) -> Value {
        self.constant(function, value, Type::Py(module.heap.kinds(value)), loc)
    }
}

fn only_value(ty: Type) -> Option<Const> {
    [(Kinds::NONE, Const::None), (Kinds::UNBOUND, Const::Unbound)]
        .into_iter()
        .find(|only| ty == Type::Py(only.0))
        .map(|only| only.1)
}

fn number(function: &mut Function, cfg: &Cfg, module: &mut Module, context: &Context) -> bool {
    let dominators = cfg.dominators();
    let (mut state, from_char) = (Numbering::default(), module.heap.intern("str_from_char"));
    let mut changed = false;
    for &id in &dominators.preorder {
        let mut block = std::mem::take(&mut function.blocks[id]);
        for &param in &block.params {
            if let Some(only) = only_value(function.values[param]) {
                let constant = state.python_constant(function, module, only, block.term_loc);
                state.aliases.set(param, constant);
            }
        }
        block.insts.retain_mut(|inst| {
            inst.args.iter_mut().for_each(|arg| *arg = state.aliases.resolve(*arg));
            let &[result] = &inst.results[..] else { return true };
            let ty = function.values[result];
            if let Some(value) = inst.constant() {
                let ty = if ty.is_python() { Type::Py(module.heap.kinds(value)) } else { ty };
                let pooled = state.constant(function, value, ty, inst.loc);
                state.aliases.set(result, pooled);
                return false;
            }
            let is_pure = module.effects(inst).without(Effects::GUARDED) == Effects::PURE;
            let key = is_pure.then(|| (inst.op, inst.attr.clone(), inst.args.clone()));
            let earlier = key.as_ref().and_then(|key| {
                let earlier = state.computed.get_mut(key)?;
                // In preorder, a block that does not dominate this one dominates no later one.
                while earlier.pop_if(|&mut (block, _)| !dominators.dominates(block, id)).is_some() {}
                let fits = |other: Type| {
                    other == ty || other.is_python() && ty.is_python() && other.kinds().within(ty.kinds())
                };
                earlier.iter().rev().find(|&&(_, value)| fits(function.values[value])).copied()
            });
            let folded = earlier.map(|earlier| Folded::Same(earlier.1));
            let folded =
                folded.or_else(|| fold::inst(inst, ty, &View(&state, function), &mut module.heap, &context.known));
            let replacement = match folded.or(only_value(ty).map(Folded::Constant)) {
                Some(Folded::Constant(value)) => state.python_constant(function, module, value, inst.loc),
                Some(Folded::Same(value)) if function.values[value].kinds().within(ty.kinds()) => value,
                Some(Folded::Same(value)) => {
                    changed |= inst.op != Op::Cast || inst.args[0] != value;
                    (inst.op, inst.attr, inst.args) = (Op::Cast, Attr::None, smallvec![value]);
                    state.definitions[result] = Some((inst.op, inst.args.clone()));
                    return true;
                }
                None => {
                    if inst.name() == Some(from_char) && inst.op == Op::Runtime {
                        state.characters.insert(result, inst.args[0]);
                    }
                    state.definitions[result] = Some((inst.op, inst.args.clone()));
                    key.into_iter().for_each(|key| state.computed.entry(key).or_default().push((id, result)));
                    return true;
                }
            };
            state.aliases.set(result, replacement);
            let stays = folded.is_none();
            changed |= !stays;
            stays
        });
        if let Term::Branch(condition, targets) = &mut block.term {
            *condition = state.aliases.resolve(*condition);
            while let Some((Op::Not, args)) = &state.definitions[*condition] {
                *condition = args[0];
                targets.swap(0, 1);
            }
            let mut earlier = state.outcomes.get(condition).into_iter().flatten();
            let earlier = earlier.find(|earlier| dominators.dominates(earlier.0, id)).map(|earlier| earlier.1);
            if let Some(holds) = earlier.or(state.known[*condition].map(|known| known == Const::Bool(true))) {
                block.term = Term::Jump(targets[usize::from(!holds)].clone());
                changed = true;
            } else {
                let sole = targets.iter().zip([true, false]).filter(|side| cfg.preds[side.0.block].len() == 1);
                state.outcomes.entry(*condition).or_default().extend(sole.map(|(target, holds)| (target.block, holds)));
            }
        }
        function.blocks[id] = block;
    }
    let pool = state.constants.into_iter().map(|((value, _), (result, loc))| Inst {
        op: Op::Constant,
        attr: Attr::Const(value),
        args: smallvec![],
        results: smallvec![result],
        loc,
    });
    function.blocks[Function::ENTRY].insts.splice(0..0, pool);
    state.aliases.apply(function);
    changed
}
