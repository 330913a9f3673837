//! Copies a `variadic` function for each shape of call, so that passing arguments on needs no tuple.

use smallvec::smallvec;

use super::{Linker, Result};
use crate::Diagnostic;
use crate::ir::{Attr, CORE_PREFIX, Const, FuncId, Function, Inst, Module, Op, Text, Type, Values};

/// The function to call with `count` arguments, of which the last have these keywords.
pub(super) fn for_call(
    linker: &mut Linker,
    module: &mut Module,
    callee: FuncId,
    count: usize,
    keywords: &[Text],
) -> Result<FuncId> {
    // While a function is being linked it has no name here, and only an instance is ever linked.
    if module.funcs[callee].name.is_empty() {
        return Ok(callee);
    }
    linker.define(module, callee)?;
    let template = &module.funcs[callee];
    if !template.traits.variadic {
        return Ok(callee);
    }
    let packed = (count + 1).checked_sub(template.params().len()).filter(|&packed| packed >= keywords.len());
    let packed = packed.ok_or_else(|| Diagnostic::invalid(format!("too few arguments for `@{}`", template.name)))?;
    let mut name = format!("{}${}", template.name, packed - keywords.len());
    for &keyword in keywords {
        name = format!("{name}${}", module.heap.string(keyword));
    }
    if let Some(instance) = module.find(&name) {
        return Ok(instance);
    }
    let mut function = Function { name: name.clone(), ..template.clone() };
    function.traits.variadic = false;
    let instance = module.declare(&name);
    // A cycle of variadic functions finds this stand-in.
    module.funcs[instance] = function.clone();
    expand(linker, module, &mut function, packed, keywords)?;
    module.funcs[instance] = function;
    Ok(instance)
}

fn expand(
    linker: &mut Linker,
    module: &mut Module,
    function: &mut Function,
    packed: usize,
    keywords: &[Text],
) -> Result<()> {
    crate::ir::ssa::promote(function);
    let Some(pack) = function.blocks[Function::ENTRY].params.pop() else { return Ok(()) };
    let arguments: Values = (0..packed).map(|_| function.add_param(Function::ENTRY, Type::OBJECT)).collect();
    let (positional, named) = arguments.split_at(packed - keywords.len());
    let keywords_of = module.find(&format!("{CORE_PREFIX}keywords"));
    for block in function.blocks.keys() {
        for mut inst in std::mem::take(&mut function.blocks[block].insts) {
            if inst.args.last() != Some(&pack) {
                function.blocks[block].insts.push(inst);
                continue;
            }
            inst.args.pop();
            match inst.func() {
                None if inst.op == Op::MakeTuple => inst.args.extend_from_slice(positional),
                None => {
                    inst.args.extend_from_slice(&arguments);
                    inst.attr = Attr::Shape(keywords.into());
                }
                Some(callee) if Some(callee) != keywords_of => {
                    inst.args.extend_from_slice(&arguments);
                    inst.attr = Attr::Func(for_call(linker, module, callee, inst.args.len(), keywords)?);
                }
                Some(_) if named.is_empty() => (inst.op, inst.attr) = (Op::Constant, Attr::Const(Const::None)),
                Some(_) => {
                    let table = function.push1(block, Op::MakeDict, Attr::None, &[], Type::DICT, inst.loc);
                    for (&keyword, &value) in keywords.iter().zip(named) {
                        let name = Attr::Const(Const::Str(keyword));
                        let name = function.push1(block, Op::Constant, name, &[], Type::STR, inst.loc);
                        function.push(block, Op::NameSet, Attr::None, &[table, name, value], &[], inst.loc);
                    }
                    inst = Inst { op: Op::Box, attr: Attr::None, args: smallvec![table], ..inst };
                }
            }
            function.blocks[block].insts.push(inst);
        }
    }
    Ok(())
}
