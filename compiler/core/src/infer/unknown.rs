//! What inference does with unknown values, and with the library code that it leaves as it is.
//!
//! An op on an unknown value gives an unknown one, and its other operands escape. A library function that may be
//! called with anything stays generic: it is not analysed, and every object that it names escapes.

use cranelift_entity::SecondaryMap;

use super::lattice::{Atom, Ty};
use super::store::Key;
use super::transfer::{done, of_type};
use super::{Facts, Inference, Plan, Role, SpecId};
use crate::ir::classes::Parameters;
use crate::ir::primitives::{self, Annotation};
use crate::ir::{Const, FuncId, Inst, Kinds, Op, Type, Value};

/// Everything that a value of this type can be.
fn anything(ty: Type) -> Ty {
    if ty.kinds().intersects(Kinds::OBJECTS) { Ty::unknown(ty.kinds().intersects(Kinds::UNBOUND)) } else { of_type(ty) }
}

impl Inference<'_> {
    pub(super) fn allows_unknown(&self) -> bool {
        self.store.escapes.max_width.is_some()
    }

    /// The result of an op that looks into an unknown value. `None` if it only passes such values on.
    pub(super) fn unknown_op(&mut self, inst: &Inst, args: &[&Ty], declared: Option<Type>) -> Option<Ty> {
        let is_unknown = |index: usize| args.get(index).is_some_and(|arg| arg.is_unknown());
        let mut result = declared.map_or_else(done, anything);
        let looks = match inst.op {
            Op::Call | Op::GeneratorNew | Op::Invoke | Op::InvokeMethod | Op::InvokeUnpacked => false,
            Op::Is | Op::Refine | Op::Box | Op::Cast | Op::IsConstant | Op::Fail => false,
            Op::MakeTuple | Op::MakeList | Op::Yield => false,
            // The class is only compared with others.
            Op::HasType | Op::IsInstance | Op::IsSubtype if is_unknown(0) => return Some(result),
            Op::HasType | Op::IsInstance | Op::IsSubtype | Op::TypeLookupAfter => is_unknown(0) || is_unknown(1),
            Op::ObjectNew => {
                result = Ty::unknown(false);
                let known = self.store.known;
                let makes = |base| {
                    let mut classes = args[0].atoms().iter().filter_map(|&atom| self.as_class(atom)?.as_static());
                    classes.any(|class| self.store.heap.is_subtype(class, base))
                };
                is_unknown(0) || makes(known.type_) || is_unknown(1) && makes(known.function)
            }
            Op::Runtime => {
                let primitive = primitives::find(&self.store.heap, inst.name()?)?;
                result = if primitive.never_returns { Ty::default() } else { result };
                let mut parameters = primitive.parameters.iter().enumerate();
                parameters.any(|(index, parameter)| matches!(parameter, Annotation::Holds(..)) && is_unknown(index))
            }
            op => {
                if op == Op::TypeOf {
                    result = Ty::unknown(false);
                }
                is_unknown(0)
            }
        };
        looks.then(|| self.give_up(args, result))
    }

    pub(super) fn give_up(&mut self, args: &[&Ty], result: Ty) -> Ty {
        args.iter().for_each(|arg| self.store.escape(arg));
        result
    }

    /// The clone of a function that takes anything, and whose result escapes.
    pub(super) fn generic(&mut self, func: FuncId) -> SpecId {
        let function = &self.functions[func];
        let spec = if function.traits.library {
            self.spec(None, func, Role::Generic, &[])
        } else {
            self.spec(None, func, Role::Entry, &vec![Ty::unknown(false); function.params().len()])
        };
        self.store.expose(self.specs[spec].site);
        spec
    }

    /// Gives each code object that has escaped its entry.
    pub(super) fn add_entries(&mut self) {
        while let Some(code) = self.store.escapes.codes.pop() {
            if let Some(parameters) = Parameters::of(&self.store.heap, code) {
                let entry = self.generic(parameters.func);
                self.entries.push((code, entry));
            }
        }
    }

    /// Stands in for the analysis of a generic function.
    pub(super) fn scan(&mut self, spec: SpecId) -> Facts {
        let function = &self.functions[self.specs[spec].func];
        let own = self.specs[spec].site;
        self.store.initialize(own, Key::Returned, &function.results.first().map_or_else(done, |&ty| anything(ty)));
        if function.traits.generator {
            self.store.initialize(own, Key::Yielded, &Ty::unknown(false));
        }
        let mut constants: SecondaryMap<Value, Option<Const>> = SecondaryMap::new();
        for inst in function.insts().filter(|inst| inst.op == Op::Constant) {
            constants[inst.result()] = inst.constant();
        }
        let mut facts = Facts::default();
        for (number, inst) in (0..).zip(function.insts()) {
            facts.plans.extend(inst.func().map(|callee| (number, Plan::Call(self.generic(callee)))));
            // A variable that is only read here keeps its type elsewhere.
            let only_reads = inst.op == Op::FieldGet || inst.func().is_some_and(|func| Some(func) == self.load_global);
            for (index, value) in inst.args.iter().enumerate().filter_map(|(at, &arg)| Some((at, constants[arg]?))) {
                match self.store.atom(value) {
                    Atom::Obj(_, site) if only_reads && index == 0 => self.store.expose(site),
                    atom => self.store.escape(&atom.into()),
                }
            }
        }
        let passed = function.blocks.values().flat_map(|block| block.term.uses());
        passed.filter_map(|value| constants[value]).for_each(|value| self.escape_constant(value));
        facts
    }

    pub(super) fn escape_constant(&mut self, value: Const) {
        let atom = self.store.atom(value);
        self.store.escape(&atom.into());
    }
}
