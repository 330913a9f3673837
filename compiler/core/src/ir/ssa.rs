//! Turns variables into SSA values, and SSA values back into variables.
//!
//! A pass that would break dominance demotes the values at risk, changes the graph, and promotes again.
//! Promotion follows Braun et al., "Simple and Efficient Construction of SSA Form", with a worklist.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::cfg::{self, Cfg};
use super::{Attr, BlockId, Const, Function, Inst, Kinds, Loc, Op, Type, Value};

/// Values that stand for other values.
#[derive(Default)]
pub struct Aliases(SecondaryMap<Value, Option<Value>>);

impl Aliases {
    pub fn set(&mut self, value: Value, replacement: Value) {
        let replacement = self.resolve(replacement);
        if replacement != value {
            self.0[value] = Some(replacement);
        }
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(next) = self.0[value] {
            value = next;
        }
        value
    }

    pub fn apply(&self, function: &mut Function) {
        if self.0.is_empty() {
            return;
        }
        for value in function.blocks.values_mut().flat_map(|block| block.uses_mut()) {
            *value = self.resolve(*value);
        }
    }
}

/// A new variable. It needs no `alloc_free_var` if `promote` runs before the pass ends.
pub fn new_variable(function: &mut Function) -> Value {
    function.values.push(Type::Var)
}

pub fn load(variable: Value, result: Value, loc: Loc) -> Inst {
    Inst { op: Op::LoadVar, attr: Attr::None, args: smallvec![variable], results: smallvec![result], loc }
}

pub fn store(variable: Value, value: Value, loc: Loc) -> Inst {
    Inst { op: Op::StoreVar, attr: Attr::None, args: smallvec![variable, value], results: smallvec![], loc }
}

/// Gives each of these values a variable, stored at its definition and loaded in every other block that
/// uses it. Returns the variables.
pub fn demote(function: &mut Function, values: impl IntoIterator<Item = Value>) -> FxHashMap<Value, Value> {
    let variables: FxHashMap<Value, Value> = values.into_iter().map(|value| (value, new_variable(function))).collect();
    let Function { blocks, values: types, .. } = function;
    for block in blocks.values_mut() {
        let loc = block.term_loc;
        let mut local: FxHashMap<Value, Value> = FxHashMap::default();
        let mut stores = Vec::new();
        for value in block.definitions() {
            if let Some(&variable) = variables.get(&value) {
                local.insert(value, value);
                stores.push(store(variable, value, loc));
            }
        }
        let mut loads = Vec::new();
        for value in block.uses_mut() {
            if let Some(&variable) = variables.get(value) {
                let ty = types[*value];
                *value = *local.entry(*value).or_insert_with(|| {
                    let loaded = types.push(ty);
                    loads.push(load(variable, loaded, loc));
                    loaded
                });
            }
        }
        block.insts.splice(0..0, loads);
        block.insts.append(&mut stores);
    }
    variables
}

/// Removes every variable op, and all unreachable blocks.
pub fn promote(function: &mut Function) {
    cfg::compact(function);
    promote_in_place(function);
}

/// Like `promote`, but keeps the blocks' numbers. All blocks must be reachable.
pub fn promote_in_place(function: &mut Function) {
    let mut aliases = Aliases::default();
    let mut at_end: FxHashMap<(BlockId, Value), Value> = FxHashMap::default();
    let mut types: FxHashMap<Value, Type> = FxHashMap::default();
    let mut open_loads = Vec::new();
    for (id, block) in function.blocks.iter_mut() {
        block.insts.retain(|inst| {
            match inst.op {
                Op::StoreVar => drop(at_end.insert((id, inst.args[0]), inst.args[1])),
                Op::LoadVar => match at_end.get(&(id, inst.args[0])) {
                    Some(&value) => aliases.set(inst.result(), value),
                    None => {
                        let ty = function.values[inst.result()];
                        types.insert(inst.args[0], if ty.is_python() { Type::OBJECT } else { ty });
                        open_loads.push((id, inst.args[0], inst.result()));
                    }
                },
                Op::AllocVar => {}
                _ => return true,
            }
            false
        });
    }
    let cfg = Cfg::new(function);
    let mut promotion =
        Promotion { function, cfg: &cfg, at_end, at_start: FxHashMap::default(), phis: Vec::new(), types };
    for (block, variable, loaded) in open_loads {
        aliases.set(loaded, promotion.value_at_start(block, variable));
    }
    let mut next = 0;
    while let Some(&(block, variable, index)) = promotion.phis.get(next) {
        next += 1;
        promotion.fill(block, variable, index);
    }
    aliases.apply(function);
    remove_trivial_params(function);
}

struct Promotion<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    at_end: FxHashMap<(BlockId, Value), Value>,
    at_start: FxHashMap<(BlockId, Value), Value>,
    /// New block parameters with their indices, in the order in which their arguments must be appended.
    phis: Vec<(BlockId, Value, usize)>,
    types: FxHashMap<Value, Type>,
}

impl Promotion<'_> {
    fn value_at_start(&mut self, start: BlockId, variable: Value) -> Value {
        let mut path = Vec::new();
        let mut block = start;
        let value = loop {
            if let Some(&value) = self.at_start.get(&(block, variable)) {
                break value;
            }
            path.push(block);
            match self.cfg.preds[block][..] {
                [] => break self.initial(variable),
                [pred] => match self.at_end.get(&(pred, variable)) {
                    Some(&value) => break value,
                    None => block = pred,
                },
                _ => {
                    self.phis.push((block, variable, self.function.blocks[block].params.len()));
                    break self.function.add_param(block, self.types[&variable]);
                }
            }
        };
        self.at_start.extend(path.into_iter().map(|block| ((block, variable), value)));
        value
    }

    fn initial(&mut self, variable: Value) -> Value {
        let (constant, ty) = match self.types[&variable] {
            Type::Py(_) => (Const::Unbound, Type::Py(Kinds::UNBOUND)),
            ty @ (Type::F32 | Type::F64) => (Const::float(0.0), ty),
            ty => (Const::Int(0), ty),
        };
        let value = self.function.push1(Function::ENTRY, Op::Constant, Attr::Const(constant), &[], ty, Loc::UNKNOWN);
        self.function.blocks[Function::ENTRY].insts.rotate_right(1);
        value
    }

    fn fill(&mut self, block: BlockId, variable: Value, index: usize) {
        for &pred in &self.cfg.preds[block] {
            let stored = self.at_end.get(&(pred, variable)).copied();
            let value = stored.unwrap_or_else(|| self.value_at_start(pred, variable));
            for target in self.function.blocks[pred].term.targets_mut() {
                if target.block == block && target.args.len() == index {
                    target.args.push(value);
                }
            }
        }
    }
}

/// Removes block parameters that always receive the same value. All blocks must be reachable.
pub fn remove_trivial_params(function: &mut Function) -> bool {
    #[derive(Clone, Copy, Default, PartialEq)]
    enum Incoming {
        #[default]
        Nothing,
        One(Value),
        Many,
    }
    let mut aliases = Aliases::default();
    let mut removed = EntitySet::new();
    let cfg = Cfg::new(function);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in cfg.order.iter().skip(1) {
            for (index, &param) in function.blocks[block].params.iter().enumerate() {
                if removed.contains(param) {
                    continue;
                }
                let edges = cfg.preds[block].iter().flat_map(|&pred| function.blocks[pred].term.targets());
                let mut incoming = Incoming::Nothing;
                for target in edges.filter(|target| target.block == block) {
                    let value = aliases.resolve(target.args[index]);
                    if value != param && incoming != Incoming::One(value) {
                        incoming = if incoming == Incoming::Nothing { Incoming::One(value) } else { Incoming::Many };
                        if incoming == Incoming::Many {
                            break;
                        }
                    }
                }
                if let Incoming::One(value) = incoming {
                    aliases.set(param, value);
                    removed.insert(param);
                    changed = true;
                }
            }
        }
    }
    if removed.is_empty() {
        return false;
    }
    remove_params(function, |param| removed.contains(param));
    aliases.apply(function);
    true
}

/// Removes these parameters of blocks other than the entry, with their arguments.
pub fn remove_params(function: &mut Function, remove: impl Fn(Value) -> bool) {
    for id in function.blocks.keys() {
        let mut term = std::mem::take(&mut function.blocks[id].term);
        for target in term.targets_mut() {
            let mut params = function.blocks[target.block].params.iter();
            target.args.retain(|_| params.next().is_some_and(|&param| !remove(param)));
        }
        function.blocks[id].term = term;
    }
    for block in function.blocks.values_mut().skip(1) {
        block.params.retain(|param| !remove(*param));
    }
}
