//! Replaces each dynamic op with a call of the core library, or with an op on the objects that it stands for.

use pydm_wasm_runtime::abi::{code, function as function_word, variant};
use smallvec::smallvec;

use super::{Linker, Result, variadic};
use crate::ir::ssa::Aliases;
use crate::ir::{
    Attr, BlockId, CORE_PREFIX, Const, Function, Inst, Kinds, Level, Loc, Module, Op, Predicate, Term, Text, Type,
    Value, cfg,
};
use crate::{Diagnostic, front};

struct Rewriter<'a, 'b> {
    linker: &'a mut Linker<'b>,
    module: &'a mut Module,
    function: &'a mut Function,
    block: BlockId,
    loc: Loc,
    aliases: Aliases,
    /// What must follow the instruction that was last rewritten, if that does not raise.
    after: Vec<Inst>,
}

pub(super) fn replace(linker: &mut Linker, module: &mut Module, function: &mut Function) -> Result<()> {
    let (block, loc, aliases, after) = (Function::ENTRY, Loc::UNKNOWN, Aliases::default(), Vec::new());
    let mut rewriter = Rewriter { linker, module, function, block, loc, aliases, after };
    for block in rewriter.function.blocks.keys() {
        rewriter.block = block;
        for inst in std::mem::take(&mut rewriter.function.blocks[block].insts) {
            rewriter.function.blocks[block].insts.append(&mut rewriter.after);
            rewriter.loc = inst.loc;
            rewriter.rewrite(inst)?;
        }
        let guarded = matches!(rewriter.function.blocks[block].term, Term::Try(_)) && !rewriter.after.is_empty();
        let end = if guarded { cfg::split_edge(rewriter.function, block, 0) } else { block };
        rewriter.function.blocks[end].insts.append(&mut rewriter.after);
    }
    rewriter.aliases.apply(rewriter.function);
    Ok(())
}

impl Rewriter<'_, '_> {
    fn push(&mut self, op: Op, attr: Attr, args: &[Value], ty: Type) -> Value {
        self.function.push1(self.block, op, attr, args, ty, self.loc)
    }

    fn constant(&mut self, value: Const) -> Value {
        self.push(Op::Constant, Attr::Const(value), &[], Type::Py(self.module.heap.kinds(value)))
    }

    fn keep(&mut self, inst: Inst) {
        self.function.blocks[self.block].insts.push(inst);
    }

    fn become_op(&mut self, inst: &Inst, op: Op, attr: Attr, args: &[Value]) {
        self.keep(Inst { op, attr, args: args.into(), results: inst.results.clone(), loc: inst.loc });
    }

    fn call(&mut self, inst: &Inst, name: &str, args: &[Value]) -> Result<()> {
        let own = self.linker.own.get(&format!("{CORE_PREFIX}{name}")).filter(|_| !self.function.traits.library);
        let callee = own.copied().unwrap_or_else(|| self.linker.core(self.module, name));
        let callee = variadic::for_call(self.linker, self.module, callee, args.len(), inst.keywords())?;
        let mut call = Inst { op: Op::Call, attr: Attr::Func(callee), args: args.into(), ..inst.clone() };
        if call.results.is_empty() {
            call.results.push(self.function.values.push(Type::OBJECT));
        }
        self.keep(call);
        Ok(())
    }

    fn field(&mut self, index: u32, name: &str) -> Attr {
        Attr::Field { index, name: self.module.heap.intern(name) }
    }

    fn global(&mut self, name: Text) -> Result<Value> {
        self.global_cell(name).map(|cell| self.constant(cell))
    }

    fn global_cell(&mut self, name: Text) -> Result<Const> {
        let Some(unit) = &self.function.unit else {
            return Err(Diagnostic::invalid(format!("`@{}` uses a global but has no module", self.function.name)));
        };
        Ok(self.linker.global(self.module, unit, name, Const::Unbound))
    }

    /// The function as a method of the module that the current code belongs to.
    fn bound_to_module(&mut self, function: Const) -> Option<Const> {
        let owner = *self.linker.modules.get(self.function.unit.as_ref()?)?;
        let method = self.linker.library.resolve(self.module, "Method")?.as_obj()?;
        Some(self.module.heap.instance(method, &[function, Const::Obj(owner)]))
    }

    fn rewrite(&mut self, inst: Inst) -> Result<()> {
        if let (Op::Call, Some(callee)) = (inst.op, inst.func()) {
            let callee = variadic::for_call(self.linker, self.module, callee, inst.args.len(), &[])?;
            self.keep(Inst { attr: Attr::Func(callee), ..inst });
            return Ok(());
        }
        if inst.op.info().level != Level::Dynamic {
            self.keep(inst);
            return Ok(());
        }
        let args = &inst.args[..];
        match (inst.op, inst.name()) {
            (Op::Promote | Op::BoolToPred, _) => {
                inst.results.iter().zip(args).for_each(|(&result, &arg)| self.aliases.set(result, arg));
            }
            (Op::AsBool, _) => self.call(&inst, "object_as_bool", args)?,
            (Op::CallObject, _) => self.call(&inst, "call", args)?,
            (Op::GetItem | Op::SetItem | Op::DelItem | Op::GetIter | Op::IterNext | Op::CallMethod, _) => {
                self.call(&inst, inst.op.name(), args)?;
            }
            (Op::Unpack, _) => self.unpack(&inst)?,
            (Op::Unbox, _) => self.unbox(&inst)?,
            (Op::MakeFunction, _) => self.make_function(&inst)?,
            (Op::ClosureGet, _) => {
                let field = self.field(function_word::CELLS + inst.index().unwrap_or(0), "cell");
                self.become_op(&inst, Op::FieldGet, field, args);
            }
            (Op::CellNew, _) => {
                let class = self.constant(Const::Obj(self.linker.known.cell));
                self.become_op(&inst, Op::ObjectNew, Attr::None, &[class, args[0]]);
            }
            (Op::CellGet | Op::CellSet, _) => {
                let field = self.field(0, "contents");
                self.become_op(&inst, if inst.op == Op::CellGet { Op::FieldGet } else { Op::FieldSet }, field, args);
            }
            (_, Some(name)) => self.named(&inst, name)?,
            (op, None) => return Err(Diagnostic::invalid(format!("`{}` needs a name", op.name()))),
        }
        Ok(())
    }

    fn named(&mut self, inst: &Inst, name: Text) -> Result<()> {
        let (args, spelled) = (&inst.args[..], self.module.heap.string(name));
        let is_users = !self.function.traits.library;
        match inst.op {
            Op::ApplyBinary | Op::ApplyInplace | Op::ApplyUnary | Op::ApplyCompare => {
                self.call(inst, &format!("{}_{spelled}", inst.op.name()), args)?;
            }
            Op::StoreGlobal => {
                let cell = self.global(name)?;
                self.become_op(inst, Op::FieldSet, Attr::Field { index: 0, name }, &[cell, args[0]]);
            }
            Op::LoadGlobal => {
                let mut builtin = self.linker.library.public(self.module, &spelled).unwrap_or(Const::Unbound);
                if spelled == "globals" {
                    builtin = self.bound_to_module(builtin).unwrap_or(Const::Unbound);
                }
                let cell = self.global_cell(name)?;
                let may_be_patched = is_users && spelled != "globals";
                let builtin = match may_be_patched.then(|| self.linker.builtins_variable(self.module, cell, name)) {
                    Some(Some(variable)) => {
                        let variable = self.constant(variable);
                        self.push(Op::FieldGet, Attr::Field { index: 0, name }, &[variable], Type::OBJECT)
                    }
                    _ => self.constant(builtin),
                };
                let args = [self.constant(cell), builtin, self.constant(Const::Str(name))];
                self.call(inst, "load_global", &args)?;
            }
            Op::DelGlobal => {
                let args = [self.global(name)?, self.constant(Const::Str(name))];
                self.call(inst, "del_global", &args)?;
            }
            Op::Builtin => {
                let library = &mut self.linker.library;
                let found = library.resolve(self.module, &spelled).or_else(|| library.public(self.module, &spelled));
                let value = found.ok_or_else(|| Diagnostic::invalid(format!("the core library has no `{spelled}`")))?;
                self.become_op(inst, Op::Constant, Attr::Const(value), &[]);
            }
            Op::ModuleRef => {
                let found = self.linker.find_module(self.module, &spelled)?;
                self.become_op(inst, Op::Constant, Attr::Const(found.map_or(Const::None, Const::Obj)), &[]);
            }
            Op::Import => {
                let found = self.linker.find_module(self.module, &spelled)?;
                let argument = self.constant(found.map_or(Const::Str(name), Const::Obj));
                self.call(inst, if found.is_some() { "import_module" } else { "import_failed" }, &[argument])?;
            }
            op => {
                let mut args = args.to_vec();
                args.insert(1, self.constant(Const::Str(name)));
                self.call(inst, op.name(), &args)?;
            }
        }
        Ok(())
    }

    fn unpack(&mut self, inst: &Inst) -> Result<()> {
        let count = self.constant(Const::Int(inst.results.len() as i64));
        let tuple = self.function.values.push(Type::TUPLE);
        self.call(&Inst { results: smallvec![tuple], ..inst.clone() }, "unpack_exactly", &[inst.args[0], count])?;
        let end = self.function.blocks[self.block].insts.len();
        for (index, &result) in (0..).zip(&inst.results) {
            let args = smallvec![tuple, self.constant(Const::Int(index))];
            self.keep(Inst { op: Op::TupleGet, attr: Attr::None, args, results: smallvec![result], loc: inst.loc });
        }
        self.after = self.function.blocks[self.block].insts.split_off(end);
        Ok(())
    }

    fn unbox(&mut self, inst: &Inst) -> Result<()> {
        let (known, boxed) = (self.linker.known, inst.args[0]);
        let fits = match self.function.values[inst.result()] {
            Type::Py(kinds) => {
                let classes = [(Kinds::INT, known.int), (Kinds::BOOL, known.bool), (Kinds::REAL, known.float)];
                let Some((_, class)) = classes.into_iter().find(|found| found.0 == kinds) else {
                    return Err(Diagnostic::unsupported("`unbox` gives only an integer, a real or a bool"));
                };
                let class = self.constant(Const::Obj(class));
                self.push(Op::HasType, Attr::None, &[boxed, class], Type::BOOL)
            }
            ty => {
                let expected = [(Type::I32, code::I32), (Type::I64, code::I64)].into_iter().find(|found| found.0 == ty);
                let mut word = |value: u64, ty| self.push(Op::Constant, Attr::Const(Const::Int(value as i64)), &[], ty);
                let expected = word(expected.map_or(code::F32, |found| found.1).into(), Type::I32);
                let (yes, no) = (word(variant::TRUE, Type::Variant), word(variant::FALSE, Type::Variant));
                let actual = self.push(Op::TypeCode, Attr::None, &[boxed], Type::I32);
                let equal = self.push(Op::CmpI, Attr::Predicate(Predicate::Eq), &[actual, expected], Type::I32);
                let flag = self.push(Op::Select, Attr::None, &[equal, yes, no], Type::Variant);
                self.push(Op::Box, Attr::None, &[flag], Type::OBJECT)
            }
        };
        self.call(&Inst { results: smallvec![], ..inst.clone() }, "check_unboxed", &[fits])?;
        self.after.push(Inst { op: Op::Cast, ..inst.clone() });
        Ok(())
    }

    fn make_function(&mut self, inst: &Inst) -> Result<()> {
        let made = inst.func().map(|func| (func, &self.module.funcs[func]));
        let Some((func, Function { signature: Some(signature), unit, .. })) = made else {
            return Err(Diagnostic::invalid("`make_function` needs another function, with a signature"));
        };
        let (signature, unit) = (signature.clone(), unit.clone().unwrap_or_else(|| "builtins".into()));
        // Nothing can tell one annotation function from another, so closures need not each make one.
        if signature.name == "__annotate__" && !signature.captures {
            let function = self.linker.function_object(self.module, func, &signature, &unit);
            self.become_op(inst, Op::Constant, Attr::Const(function), &[]);
            return Ok(());
        }
        let code = front::code_object(self.module, func, &signature, &unit);
        let mut words = vec![self.constant(Const::Obj(self.linker.known.function)), self.constant(code)];
        let (defaults, cells) = inst.args.split_at(3);
        let unbound = self.constant(Const::Unbound);
        words.extend(defaults.iter().chain(&[unbound, unbound]).chain(cells));
        self.become_op(inst, Op::ObjectNew, Attr::None, &words);
        Ok(())
    }
}
