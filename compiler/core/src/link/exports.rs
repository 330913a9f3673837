//! Builds `_start` and the entry points.

use pydm_wasm_runtime::abi;

use super::{Linker, Result};
use crate::Diagnostic;
use crate::ir::{
    Attr, BlockId, Const, Effects, Entry, FuncId, Function, Kinds, Loc, Module, Op, Predicate, Target, Term, Type,
    Unit, Value,
};

struct Builder<'a, 'b> {
    linker: &'a mut Linker<'b>,
    module: &'a mut Module,
    function: Function,
    block: BlockId,
}

pub(super) fn add(linker: &mut Linker, module: &mut Module, main: Option<&Unit>) -> Result<()> {
    let entries = std::mem::take(&mut module.entries);
    let body = main.map(|unit| unit.body);
    if let Some(body) = body.filter(|_| entries.first().is_some_and(|entry| entry.name.ends_with(')'))) {
        add_library(linker, module, body, entries);
        return Ok(());
    }
    let start = guard(linker, module, "_start", body.into_iter());
    module.exports.push(("_start".into(), start));
    for entry in entries {
        let mut builder = Builder::new(linker, module, format!("invoke${}", entry.name));
        builder.function.unit = main.map(|unit| unit.name.clone());
        builder.invoke(&entry)?;
        let invoke = builder.finish();
        let name = format!("{}{}", abi::INVOKE_PREFIX, entry.name);
        let export = guard(linker, module, &name, body.into_iter().chain([invoke]));
        module.exports.push((name, export));
    }
    Ok(())
}

/// Each export of a library calls its function in the generated `_exports`. The first runs the top level before that.
fn add_library(linker: &mut Linker, module: &mut Module, body: FuncId, entries: Vec<Entry>) {
    for (index, Entry { name, .. }) in entries.into_iter().enumerate() {
        let mut builder = Builder::new(linker, module, format!("enter${index}"));
        if index == 0 {
            let [started, failed] = [(); 2].map(|()| builder.function.add_block());
            builder.push(Op::Call, Attr::Func(body), &[], Type::OBJECT);
            builder.end(Term::Try([started.into(), failed.into()]), failed);
            builder.call_generated("start_failed");
            builder.give_none(started);
        }
        builder.call_generated(&format!("entry_{index}"));
        builder.give_none(builder.block);
        let export = builder.finish();
        module.exports.push((name, export));
    }
}

/// A function that calls these in turn, and reports an exception that leaves one.
fn guard(linker: &mut Linker, module: &mut Module, name: &str, steps: impl Iterator<Item = FuncId>) -> FuncId {
    let mut builder = Builder::new(linker, module, name.into());
    let [report, abandon, end] = [(); 3].map(|()| builder.function.add_block());
    let finish = builder.linker.core(builder.module, "finish_program");
    for step in steps.chain([finish]) {
        builder.push(Op::Call, Attr::Func(step), &[], Type::OBJECT);
        let next = builder.function.add_block();
        builder.end(Term::Try([next.into(), report.into()]), next);
    }
    builder.give_none(report);
    builder.call("report_uncaught", &[]);
    builder.end(Term::Try([end.into(), abandon.into()]), abandon);
    builder.call("abandon_program", &[]);
    builder.finish()
}

/// The built-in class that an annotation such as `list[int]` names.
fn annotated_class(annotation: &str) -> Option<&str> {
    let name = annotation.split_once('[').filter(|_| annotation.ends_with(']')).map_or(annotation, |parts| parts.0);
    let is_union = annotation.contains("] |") || annotation.contains("]|");
    ["int", "float", "bool", "str", "bytes", "list", "tuple", "dict", "set"]
        .into_iter()
        .find(|&known| known == name && !is_union)
}

impl<'a, 'b> Builder<'a, 'b> {
    fn new(linker: &'a mut Linker<'b>, module: &'a mut Module, name: String) -> Self {
        let mut function = Function::new(name);
        function.traits.library = true;
        let block = function.add_block();
        Self { linker, module, function, block }
    }

    fn finish(self) -> FuncId {
        self.module.add(self.function)
    }

    fn push(&mut self, op: Op, attr: Attr, args: &[Value], ty: Type) -> Value {
        self.function.push1(self.block, op, attr, args, ty, Loc::UNKNOWN)
    }

    fn end(&mut self, term: Term, next: BlockId) {
        self.function.blocks[self.block].term = term;
        self.block = next;
    }

    fn give_none(&mut self, next: BlockId) {
        let none = self.constant(Const::None);
        self.end(Term::Return([none][..].into()), next);
    }

    fn constant(&mut self, value: Const) -> Value {
        self.push(Op::Constant, Attr::Const(value), &[], Type::Py(self.module.heap.kinds(value)))
    }

    fn text(&mut self, text: &str) -> Value {
        let text = self.module.heap.str(text);
        self.constant(text)
    }

    fn call(&mut self, name: &str, args: &[Value]) -> Value {
        let callee = self.linker.core(self.module, name);
        self.push(Op::Call, Attr::Func(callee), args, Type::OBJECT)
    }

    fn call_generated(&mut self, function: &str) {
        let unit = Attr::Name(self.module.heap.intern("_exports"));
        let args = [self.push(Op::Import, unit, &[], Type::OBJECT), self.text(function)];
        let function = self.call("import_from", &args);
        self.push(Op::CallObject, Attr::Shape([].into()), &[function], Type::OBJECT);
    }

    fn argument(&mut self, entry: &Entry, index: usize, class: Option<&str>) -> Value {
        let class = class.and_then(|name| self.linker.library.public(self.module, name)).unwrap_or(Const::None);
        let description = format!("{}() argument '{}'", entry.name, entry.parameters[index].0);
        let args = [self.constant(Const::Int(index as i64)), self.constant(class), self.text(&description)];
        self.call("entry_argument", &args)
    }

    fn invoke(&mut self, entry: &Entry) -> Result<()> {
        let (least, most) = (entry.required as usize, entry.parameters.len());
        let args =
            [self.text(&entry.name), self.constant(Const::Int(least as i64)), self.constant(Const::Int(most as i64))];
        let given = self.call("entry_argument_count", &args);
        if self.function.unit.is_none() {
            return self.invoke_ir(entry);
        }
        let name = self.module.heap.intern(&entry.name);
        let mut operands = vec![self.push(Op::LoadGlobal, Attr::Name(name), &[], Type::OBJECT)];
        for count in 0..=most {
            let more = self.function.add_block();
            if (least..most).contains(&count) {
                let (enough, count) = (self.function.add_block(), self.constant(Const::Int(count as i64)));
                let is_all = self.push(Op::IntEq, Attr::None, &[given, count], Type::BOOL);
                self.end(Term::Branch(is_all, [enough.into(), more.into()]), enough);
            }
            if count >= least {
                let result = self.push(Op::CallObject, Attr::Shape([].into()), &operands, Type::OBJECT);
                self.call("print_result", &[result]);
                self.give_none(more);
            }
            if count < most {
                operands.push(self.argument(entry, count, annotated_class(&entry.parameters[count].1)));
            }
        }
        Ok(())
    }

    /// Calls a function of one of PyDM's dumps, which has typed parameters and no module.
    fn invoke_ir(&mut self, entry: &Entry) -> Result<()> {
        let refuse =
            || Diagnostic::unsupported(format!("`@{}` takes or gives a type that cannot be invoked", entry.name));
        let callee = self.module.find(&entry.name).ok_or_else(refuse)?;
        let target = &self.module.funcs[callee];
        let types: Vec<Type> = target.params().iter().map(|&param| target.values[param]).collect();
        let (results, raises) = (target.results.clone(), target.effects.has(Effects::RAISES));
        if types.len() != entry.parameters.len() {
            return Err(refuse());
        }
        let mut args = Vec::new();
        for (index, ty) in types.into_iter().enumerate() {
            args.push(match ty {
                Type::I32 | Type::I64 => {
                    let value = self.argument(entry, index, Some("int"));
                    self.int_to_machine(value, ty)
                }
                Type::Py(Kinds::INT) => self.argument(entry, index, Some("int")),
                Type::Py(Kinds::BOOL) => self.argument(entry, index, Some("bool")),
                Type::Py(Kinds::REAL) => {
                    let value = self.argument(entry, index, Some("float"));
                    self.call("to_float", &[value])
                }
                Type::Py(Kinds::ANY) => self.argument(entry, index, None),
                _ => return Err(refuse()),
            });
        }
        let values = self.function.push(self.block, Op::Call, Attr::Func(callee), &args, &results, Loc::UNKNOWN);
        let value = match (&values[..], &results[..]) {
            (&[value], _) => value,
            (&[status, value], [Type::I32, _]) if !raises => {
                let [failed, succeeded] = [(); 2].map(|()| self.function.add_block());
                let zero = self.push(Op::Constant, Attr::Const(Const::Int(0)), &[], Type::I32);
                let is_ok = self.push(Op::CmpI, Attr::Predicate(Predicate::Eq), &[status, zero], Type::I32);
                self.end(Term::Branch(is_ok, [Target::from(succeeded), failed.into()]), failed);
                let status = self.machine_to_int(status);
                self.call("raise_status", &[status]);
                self.block = succeeded;
                value
            }
            _ => return Err(refuse()),
        };
        let value = match self.function.values[value] {
            Type::Py(_) => value,
            Type::I32 | Type::I64 => self.machine_to_int(value),
            _ => return Err(refuse()),
        };
        self.call("print_result", &[value]);
        self.give_none(self.block);
        Ok(())
    }

    fn shift(&mut self, op: Op, value: Value, count: i64, ty: Type) -> Value {
        let count = self.push(Op::Constant, Attr::Const(Const::Int(count)), &[], Type::I64);
        self.push(op, Attr::None, &[value, count], ty)
    }

    fn int_to_machine(&mut self, value: Value, ty: Type) -> Value {
        let bits = self.constant(Const::Int(if ty == Type::I32 { 32 } else { 63 }));
        let small = self.call("fit_width", &[value, bits]);
        let word = self.push(Op::Cast, Attr::None, &[small], Type::Variant);
        let wide = self.shift(Op::ShrS, word, 1, Type::I64);
        if ty == Type::I32 { self.push(Op::Wrap, Attr::None, &[wide], ty) } else { wide }
    }

    fn machine_to_int(&mut self, mut value: Value) -> Value {
        if self.function.values[value] == Type::I32 {
            value = self.push(Op::ExtendS, Attr::None, &[value], Type::I64);
        }
        // A small int has no room for 64 bits, so the halves travel apart.
        let (high, low) = (self.shift(Op::ShrS, value, 32, Type::I64), self.shift(Op::Shl, value, 32, Type::I64));
        let halves = [self.shift(Op::Shl, high, 1, Type::Variant), self.shift(Op::ShrU, low, 31, Type::Variant)];
        let halves = halves.map(|word| self.push(Op::Box, Attr::None, &[word], Type::OBJECT));
        self.call("join_halves", &halves)
    }
}
