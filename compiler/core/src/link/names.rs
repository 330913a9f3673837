//! Notes where a program may look up names that it does not spell.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;

use crate::ir::{Const, Function, Heap, Inst, Op, Value};

/// Built-ins that take a name as their second argument.
const TAKING_NAMES: [&str; 2] = ["getattr", "hasattr"];
const LISTING_NAMES: [&str; 3] = ["dir", "vars", "globals"];

#[derive(Default)]
pub(super) struct Names {
    /// The user's code computes the name of an attribute.
    pub are_computed: bool,
    /// The packages of the user's modules, and of those that they import.
    in_sight: FxHashSet<String>,
    /// The packages of CPython's files that compute names. Ours spell every name that they need.
    computing: FxHashSet<String>,
    pub cpythons: FxHashSet<String>,
}

/// `_io` serves `io`.
fn package(module: &str) -> &str {
    module.split('.').next().unwrap_or(module).trim_start_matches('_')
}

impl Names {
    pub fn see(&mut self, module: &str) {
        self.in_sight.insert(package(module).into());
    }

    pub fn is_in_sight(&self, module: &str) -> bool {
        self.in_sight.contains(package(module))
    }

    pub fn computes_own(&self, module: &str) -> bool {
        self.computing.contains(package(module))
    }

    /// Looks through a function that is not linked yet.
    pub fn note(&mut self, function: &Function, heap: &Heap) {
        if !function.traits.library {
            let imports = function.insts().filter(|inst| inst.op == Op::Import).filter_map(Inst::name);
            imports.for_each(|name| self.see(&heap.string(name)));
            self.are_computed = self.are_computed || computes_names(function, heap);
        } else if let Some(unit) = function.unit.as_ref().filter(|unit| self.cpythons.contains(*unit))
            && computes_names(function, heap)
        {
            self.computing.insert(package(unit).into());
        }
    }
}

fn computes_names(function: &Function, heap: &Heap) -> bool {
    let (mut literals, mut lookups): (EntitySet<Value>, Vec<Value>) = Default::default();
    let mut other_uses: SecondaryMap<Value, i32> = SecondaryMap::new();
    function.blocks.values().flat_map(|block| block.uses()).for_each(|value| other_uses[value] += 1);
    for inst in function.insts() {
        let is_named = |names: &[&str]| inst.name().is_some_and(|name| names.contains(&&*heap.string(name)));
        match (inst.op, &inst.args[..]) {
            (Op::Constant, _) if matches!(inst.constant(), Some(Const::Str(_))) => _ = literals.insert(inst.result()),
            (Op::Box, &[value]) if literals.contains(value) => _ = literals.insert(inst.result()),
            (Op::CallObject, &[callee, _, name, ..]) if literals.contains(name) => other_uses[callee] -= 1,
            (Op::LoadGlobal, _) if is_named(&TAKING_NAMES) => lookups.push(inst.result()),
            (Op::LoadGlobal, _) if is_named(&LISTING_NAMES) => return true,
            (Op::GetAttr | Op::LoadMethod, _) if is_named(&["__getattribute__"]) => return true,
            _ => {}
        }
    }
    lookups.into_iter().any(|lookup| other_uses[lookup] > 0)
}
