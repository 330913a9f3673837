//! The call stack that `sys._getframe` sees.
//!
//! Frames are not objects. Instead, a call that may lead to the primitive `call_sites` pushes its traceback site
//! for as long as it runs. A program that does not reach the primitive has no such calls.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};

use super::translate::Translator;
use crate::ir::{FuncId, Function, Heap, Inst, Op, Text};

#[derive(Default)]
pub struct Observers {
    /// `None` if the program does not call it.
    primitive: Option<Text>,
    /// The functions whose calls may lead to the primitive.
    funcs: EntitySet<FuncId>,
}

pub fn calls_primitive(sources: &PrimaryMap<FuncId, Function>, name: Text) -> bool {
    sources.values().flat_map(Function::insts).any(|inst| inst.op == Op::Runtime && inst.name() == Some(name))
}

impl Observers {
    pub fn find(sources: &PrimaryMap<FuncId, Function>, heap: &mut Heap) -> Self {
        let primitive = Some(heap.intern("call_sites")).filter(|&name| calls_primitive(sources, name));
        let mut observers = Self { primitive, funcs: EntitySet::new() };
        let (mut callers, mut pending) = (SecondaryMap::<FuncId, Vec<FuncId>>::new(), Vec::new());
        for (func, function) in sources.iter().filter(|_| primitive.is_some()) {
            function.insts().filter_map(callee).for_each(|callee| callers[callee].push(func));
            pending.extend(function.insts().any(|inst| observers.include(inst)).then_some(func));
        }
        while let Some(func) = pending.pop() {
            if observers.funcs.insert(func) {
                pending.extend(&callers[func]);
            }
        }
        observers
    }

    /// Whether the instruction may lead to the primitive.
    pub fn include(&self, inst: &Inst) -> bool {
        self.primitive.is_some()
            && match (inst.op, callee(inst)) {
                (_, Some(callee)) => self.funcs.contains(callee),
                (Op::Invoke | Op::InvokeMethod | Op::InvokeUnpacked | Op::GeneratorResume, _) => true,
                (Op::Runtime, _) => inst.name() == self.primitive,
                _ => false,
            }
    }
}

fn callee(inst: &Inst) -> Option<FuncId> {
    inst.func().filter(|_| matches!(inst.op, Op::Call | Op::GeneratorResume))
}

impl Translator<'_> {
    /// Emits a call, with the current site on the call stack if anything may look for it there.
    pub fn with_site<T>(&mut self, call: impl FnOnce(&mut Self) -> T) -> T {
        if !self.is_observed || self.b.cx.module.locations.chain(self.b.loc).all(|span| span.frame.is_none()) {
            return call(self);
        }
        let site = self.site();
        self.b.runtime("call_push", &[site], &[]);
        let results = call(self);
        self.b.runtime("call_pop", &[], &[]);
        results
    }
}
