//! The rules of SSA form and of control flow.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::{Fault, Problem, require};
use crate::ir::cfg::{Cfg, Dominators};
use crate::ir::{BlockId, Effects, Function, Inst, Module, Op, Phase, Term, Value};

/// Checks that the reachable code names only blocks and values that exist, as all else assumes.
pub fn check_indices(function: &Function) -> Result<(), String> {
    let mut pending: Vec<BlockId> = function.blocks.keys().take(1).collect();
    let mut seen = EntitySet::new();
    while let Some(id) = pending.pop() {
        let block = function.blocks.get(id).ok_or("a branch goes to a block that does not exist")?;
        if seen.insert(id) {
            let exist = block.uses().chain(block.definitions()).all(|value| function.values.is_valid(value));
            require(exist, "a value does not belong to this function")?;
            pending.extend(block.term.targets().iter().map(|target| target.block));
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Definition {
    block: BlockId,
    /// The index of the first instruction that may use the value.
    from: usize,
    /// The value is a result of the instruction that the block's `try` guards.
    is_tried: bool,
}

struct Scopes<'a> {
    function: &'a Function,
    dominators: Dominators,
    definitions: SecondaryMap<Value, Option<Definition>>,
    /// The blocks that only one edge enters from outside what they dominate.
    entered_once: EntitySet<BlockId>,
}

pub fn check(module: &Module, function: &Function, cfg: &Cfg) -> Result<(), Fault> {
    let dominators = cfg.dominators();
    let entries = |block: BlockId| cfg.preds[block].iter().filter(|&&pred| !dominators.dominates(block, pred)).count();
    let mut entered_once = EntitySet::new();
    entered_once.extend(cfg.order.iter().copied().filter(|&block| entries(block) == 1));
    let mut scopes = Scopes { function, dominators, definitions: SecondaryMap::new(), entered_once };
    for &block in &cfg.order {
        scopes.define_all(module, block)?;
    }
    for &id in &cfg.order {
        let block = &function.blocks[id];
        for (index, inst) in block.insts.iter().enumerate() {
            inst.args.iter().try_for_each(|&arg| scopes.check_use(arg, id, index).map_err(|it| it.at(id, index)))?;
        }
        scopes.check_term(module, id).map_err(|problem| problem.at(id, block.insts.len()))?;
    }
    Ok(())
}

/// A callee that does not exist is reported with the other faults of attributes.
fn raises(module: &Module, inst: &Inst) -> bool {
    inst.func().is_none_or(|func| module.funcs.is_valid(func)) && module.effects(inst).has(Effects::RAISES)
}

impl Scopes<'_> {
    fn define_all(&mut self, module: &Module, id: BlockId) -> Result<(), Fault> {
        let block = &self.function.blocks[id];
        self.define(&block.params, Definition { block: id, from: 0, is_tried: false }).map_err(|it| it.at(id, 0))?;
        for (index, inst) in block.insts.iter().enumerate() {
            let is_tried = matches!(block.term, Term::Try(_)) && raises(module, inst);
            if is_tried && index + 1 < block.insts.len() {
                return Err(Problem::from("only the last op of a block that ends in `try` may raise").at(id, index));
            }
            if inst.op == Op::AllocVar && id != Function::ENTRY {
                return Err(Problem::from("a variable must be declared in the entry block").at(id, index));
            }
            let definition = Definition { block: id, from: index + 1, is_tried };
            self.define(&inst.results, definition).map_err(|problem| problem.at(id, index))?;
        }
        Ok(())
    }

    fn define(&mut self, values: &[Value], definition: Definition) -> Result<(), Problem> {
        match values.iter().find(|&&value| self.definitions[value].replace(definition).is_some()) {
            Some(&value) => Err(Problem::about(value, "% is defined twice")),
            None => Ok(()),
        }
    }

    fn check_use(&self, value: Value, block: BlockId, index: usize) -> Result<(), Problem> {
        let Some(definition) = self.definitions[value] else {
            return Err(format!("an operand (value {}) has no reachable definition", value.as_u32()).into());
        };
        let is_local = definition.block == block;
        if if is_local { index < definition.from } else { !self.dominators.dominates(definition.block, block) } {
            return Err(Problem::about(value, "the definition of % does not dominate this use"));
        }
        if definition.is_tried && !is_local {
            let success = self.function.blocks[definition.block].term.targets()[0].block;
            let is_after_success = self.entered_once.contains(success)
                && self.dominators.parent(success) == Some(definition.block)
                && self.dominators.dominates(success, block);
            if !is_after_success {
                return Err(Problem::about(value, "% has no value if the op that defines it raises"));
            }
        }
        Ok(())
    }

    fn check_term(&self, module: &Module, id: BlockId) -> Result<(), Problem> {
        let block = &self.function.blocks[id];
        block.term.uses().try_for_each(|value| self.check_use(value, id, block.insts.len()))?;
        let targets = block.term.targets();
        require(targets.iter().all(|target| target.block != Function::ENTRY), "nothing may branch to the entry block")?;
        match &block.term {
            Term::Switch(..) => require(!targets.is_empty(), "a switch needs a target")?,
            Term::Try([_, handler]) => {
                require(module.phase != Phase::Lowered, "`try` cannot stand in `lowered`")?;
                let is_lost = |&&arg: &&Value| self.definitions[arg].is_some_and(|it| it.is_tried && it.block == id);
                if let Some(&arg) = handler.args.iter().find(is_lost) {
                    return Err(Problem::about(arg, "% has no value if the op that defines it raises"));
                }
            }
            _ => {}
        }
        Ok(())
    }
}
