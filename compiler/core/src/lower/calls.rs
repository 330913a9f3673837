//! Calls of functions, of primitives and of function objects.

use super::builder::target;
use super::convert::{Operand, machine_type};
use super::shared;
use super::translate::Translator;
use crate::Diagnostic;
use crate::ir::primitives::{self, Annotation};
use crate::ir::{FuncId, Inst, Op, Term, Type, Value, Values};

impl Translator<'_> {
    pub fn call(&mut self, inst: &Inst) -> Result<(), Diagnostic> {
        let func = inst.func().filter(|&func| !self.sources[func].traits.generator);
        let func = func.ok_or_else(|| self.misplaced(inst))?;
        let (plan, callee) = (&self.b.cx.plan, &self.sources[func]);
        let (output, parameters, results) =
            (plan.output(func), plan.parameters(func, callee), plan.results(func, callee));
        if parameters.len() != inst.args.len() {
            return Err(self.misplaced(inst));
        }
        let args = self.convert_all(&inst.args, parameters);
        let types: Vec<Type> = results.iter().map(|&ty| machine_type(ty)).collect();
        let values = self.checked_call(output, &args, &types);
        for ((&result, value), &ty) in inst.results.iter().zip(values).zip(results) {
            self.define(result, Operand::typed(value, ty));
        }
        Ok(())
    }

    /// Calls an output function and handles its status, if it has one. Gives the other results.
    pub fn checked_call(&mut self, func: FuncId, args: &[Value], results: &[Type]) -> Values {
        if !self.b.cx.summaries[func].status {
            return self.with_site(|this| this.b.call(func, args, results));
        }
        let mut values = self.with_site(|this| this.b.call(func, args, &[&[Type::I32], results].concat()));
        self.check(values.remove(0));
        values
    }

    pub fn runtime(&mut self, inst: &Inst) -> Option<Operand> {
        let Some(primitive) = primitives::find(&self.b.cx.module.heap, inst.name()?) else {
            return self.machine(inst);
        };
        let args = self.convert_all(&inst.args, primitive.parameters.iter().map(Annotation::ty));
        let result = match primitive.result.ty() {
            _ if primitive.may_be_unbound => Some(Type::OBJECT),
            ty => Some(ty).filter(|&ty| ty != Type::NONE && !primitive.never_returns),
        };
        let types: Vec<Type> = result.into_iter().map(machine_type).collect();
        let value = if primitive.fallible {
            self.fallible(&primitive.name, &args, result.is_some())
        } else if primitive.allocates {
            self.b.allocate(&primitive.name, &args, &types).pop()
        } else {
            self.b.runtime(&primitive.name, &args, &types).pop()
        };
        if primitive.never_returns {
            self.stop(Term::Unreachable);
        }
        value.zip(result).map(|(value, ty)| Operand::typed(value, ty))
    }

    /// Calls a primitive that may find no memory, and gives its variant if it has one.
    pub fn fallible(&mut self, primitive: &str, args: &[Value], has_result: bool) -> Option<Value> {
        let params: Vec<Type> = args.iter().map(|&arg| self.b.ty(arg)).collect();
        let results: &[Type] = if has_result { &[Type::Variant] } else { &[] };
        let retry = shared::retry(self.b.cx, primitive, &params, has_result);
        if self.b.is_cold() || self.source.traits.library || self.is_observed {
            return self.checked_call(retry, args, results).pop();
        }
        // A first attempt in line leaves the rooting to the cold path.
        let (done, again) = (self.b.new_block(), self.b.cold_block());
        let result = has_result.then(|| self.b.function.add_param(done, Type::Variant));
        let (succeeded, values) = shared::attempt(&mut self.b, primitive, args, has_result);
        self.b.end(Term::Branch(succeeded, [target(done, &values), again.into()]));
        self.b.block = again;
        let values = self.checked_call(retry, args, results);
        self.b.enter(done, &values);
        result
    }

    pub fn invoke(&mut self, inst: &Inst) -> Operand {
        let mut args = self.variants(inst);
        let func = if inst.op == Op::InvokeUnpacked {
            shared::invoke_unpacked(self.b.cx)
        } else {
            let (count, keywords) = (args.len() - 1, inst.keywords());
            if !keywords.is_empty() {
                let names = self.b.cx.data.keywords(&self.b.cx.module.heap, keywords);
                args.push(self.b.word(names));
            }
            shared::invoke(self.b.cx, count, !keywords.is_empty())
        };
        Operand::object(self.checked_call(func, &args, &[Type::Variant])[0])
    }
}
