//! The type of an instruction's result, from those of its operands.

use pydm_wasm_runtime::abi::generator;

use super::lattice::{Atom, Class, Form, Ty};
use super::store::Key;
use super::{Inference, Place, Plan, Role};
use crate::eval::fold;
use crate::ir::{Attr, Const, Inst, Kinds, Op, Text, Type};

/// What an instruction without results gives if it completes.
pub(super) fn done() -> Ty {
    Atom::NONE.into()
}

/// All values of a type of number or text.
pub(super) fn of_type(ty: Type) -> Ty {
    let all = [
        (Kinds::UNBOUND, Atom::UNBOUND),
        (Kinds::NONE, Atom::NONE),
        (Kinds::BOOL, Atom::Const(Const::Bool(false))),
        (Kinds::BOOL, Atom::Const(Const::Bool(true))),
        (Kinds::INT, Atom::Int),
        (Kinds::REAL, Atom::Float),
        (Kinds::STR, Atom::Str),
        (Kinds::BYTES, Atom::Bytes),
    ];
    let mut result = Ty::default();
    for (_, atom) in all.into_iter().filter(|found| ty.kinds().intersects(found.0)) {
        result.insert(atom, &mut Vec::new());
    }
    result
}

impl Inference<'_> {
    /// An empty type says that the instruction never completes.
    pub(super) fn transfer(
        &mut self,
        place: Place,
        inst: &Inst,
        args: &[&Ty],
        declared: Option<Type>,
    ) -> (Ty, Option<Plan>) {
        if let Some(value) = inst.constant() {
            return (self.store.atom(value).into(), None);
        }
        if let Some(ty) = self.allows_unknown().then(|| self.unknown_op(inst, args, declared)).flatten() {
            return (ty, None);
        }
        let owned = |args: &[&Ty]| args.iter().map(|&arg| arg.clone()).collect::<Vec<_>>();
        let own = self.specs[place.0].site;
        let ty = match (inst.op, inst.func()) {
            (Op::Call, Some(func)) => {
                let (ty, callee) = self.call(place, func, &owned(args));
                let is_text = |ty: &Ty| self.store.kinds(ty) == Kinds::STR;
                let joins_text = Some(func) == self.add && args.iter().all(|arg| is_text(arg));
                return (if joins_text { self.prefixed(args[0], ty) } else { ty }, Some(Plan::Call(callee)));
            }
            (Op::Invoke | Op::InvokeMethod | Op::InvokeUnpacked, _) => {
                let (ty, plan) = self.invoke(place, inst, args);
                return (ty, Some(plan));
            }
            (Op::GeneratorNew, Some(func)) => {
                let Some(Class::Static(class)) = args[0].only().and_then(|atom| self.as_class(atom)) else {
                    return (Ty::default(), None);
                };
                let body = self.spec(Some(place), func, Role::Body, &owned(&args[2..]));
                let (atom, site) = self.allocate(place, Class::Static(class), Form::Generator(func));
                self.store.add_body(site, (body, self.specs[body].site));
                let fields =
                    [(generator::STATE, Atom::Int), (generator::RESULT, Atom::NONE), (generator::EXTRA, Atom::UNBOUND)];
                for (index, value) in fields {
                    self.store.initialize(site, Key::Field(index), &value.into());
                }
                self.store.initialize(site, Key::Field(generator::QUALNAME), args[1]);
                return (atom.into(), Some(Plan::Call(body)));
            }
            (Op::GeneratorResume, _) => self.resume(args[0], args[1]),
            (Op::Yield, _) => {
                self.store.initialize(own, Key::Yielded, args[0]);
                self.store.peek(own, Key::Sent)
            }
            (Op::Box | Op::Cast, _) => args[0].clone(),
            (Op::Fail, _) => Ty::default(),
            (Op::IsConstant, _) => Atom::Const(Const::Bool(args[0].scalar().is_some())).into(),
            (Op::Refine, _) => match inst.attr {
                Attr::Refinement(test, outcome) => self.refine(test, outcome, args),
                _ => args[0].clone(),
            },
            (Op::IsInstance, _) => return self.is_instance(args[0], args[1]),
            (Op::Runtime, _) => self.primitive(place, inst, args),
            _ => {
                let known = self.object_op(place, inst, args).or_else(|| self.container_op(place, inst.op, args));
                known.or_else(|| self.fold(inst.op, args)).unwrap_or_else(|| declared.map_or_else(done, of_type))
            }
        };
        (ty, None)
    }

    /// What is known of a `str` that was joined from `first` and others. Only what could be a name matters.
    pub(super) fn prefixed(&self, first: &Ty, joined: Ty) -> Ty {
        let is_letter = |&unit: &u32| char::from_u32(unit).is_some_and(|unit| unit == '_' || unit.is_alphanumeric());
        let is_name =
            |&text: &Text| self.store.heap.units(text).len() > 1 && self.store.heap.units(text).iter().all(is_letter);
        match first.scalar().and_then(Const::as_str).filter(is_name) {
            Some(prefix) if joined.only() == Some(Atom::Str) => Atom::Prefixed(prefix).into(),
            _ => joined,
        }
    }

    fn fold(&mut self, op: Op, args: &[&Ty]) -> Option<Ty> {
        let values: smallvec::SmallVec<[Const; 2]> = args.iter().map(|arg| arg.scalar()).collect::<Option<_>>()?;
        Some(Atom::Const(fold::op(&mut self.store.heap, op, &values)?).into())
    }

    fn resume(&mut self, generators: &Ty, sent: &Ty) -> Ty {
        let mut yielded = Ty::default();
        for (_, site) in generators.objects() {
            self.store.peek(site, Key::Parts);
            for (body, own) in self.store.bodies(site).to_vec() {
                self.store.initialize(own, Key::Sent, sent);
                self.refresh(body);
                let (values, returned) = (self.store.peek(own, Key::Yielded), self.store.peek(own, Key::Returned));
                self.store.join(&mut yielded, &values);
                self.store.initialize(site, Key::Field(generator::RESULT), &returned);
                if !returned.is_empty() {
                    self.store.add(&mut yielded, Atom::UNBOUND);
                }
            }
        }
        yielded
    }
}
