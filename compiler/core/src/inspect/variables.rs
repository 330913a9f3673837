//! The inferred types of the user's variables.
//!
//! SSA form forgets variables, so a copy of the program gets a `box` beside each read and write, with a
//! location of its own. Inference passes values through `box`, and reports what it saw there.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use crate::front::Library;
use crate::ir::{Attr, Function, Inst, Loc, Module, Op, Span, Term, Text, Type, Value};
use crate::{Diagnostic, Options, link, passes};

/// A read or write. Its lines may be those of a whole statement or, for a parameter, of the function.
#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub file: String,
    pub lines: RangeInclusive<u32>,
    /// Such as `int | list[str]`. Empty if the code is never reached, or has run at build time.
    pub inferred: String,
}

pub(super) fn infer(mut module: Module, library: Library) -> Result<Vec<Variable>, Diagnostic> {
    let mut probes = Vec::new();
    for func in module.funcs.keys() {
        module.edit(func, |function, module| add_probes(function, module, &mut probes));
    }
    let mut linked = link::link(module, library, false)?;
    linked.probes = probes.iter().map(|probe| (probe.0, Vec::new())).collect();
    let later = passes::optional_passes().skip_while(|&name| name != "specialize").skip(1);
    let options = Options { disabled_passes: later.map(String::from).collect(), ..Options::default() };
    let mut found = passes::optimize(linked, &options)?.probes;
    let finish = |(loc, variable): (Loc, Variable)| {
        let mut types = found.remove(&loc)?;
        types.sort_by_key(|name| (name == "None", name.clone()));
        types.dedup();
        Some(Variable { inferred: types.join(" | "), ..variable })
    };
    Ok(probes.into_iter().filter_map(finish).collect())
}

fn add_probes(function: &mut Function, module: &mut Module, probes: &mut Vec<(Loc, Variable)>) {
    let declared = function.insts().filter(|inst| inst.op == Op::AllocVar);
    let names: FxHashMap<Value, Text> = declared.filter_map(|inst| Some((inst.result(), inst.name()?))).collect();
    let Function { blocks, values, .. } = function;
    for block in blocks.values_mut() {
        let mut insts = std::mem::take(&mut block.insts).into_iter().peekable();
        while let Some(inst) = insts.next() {
            // The op that a `try` guards has to stay last.
            let is_last = insts.peek().is_none() && matches!(block.term, Term::Try(_));
            let is_write = matches!(inst.op, Op::StoreVar | Op::StoreGlobal | Op::CellSet);
            let value = if is_write { inst.args.last() } else { inst.results.first().filter(|_| !is_last) };
            let probe = value.filter(|&&value| values[value].is_python()).copied().and_then(|value| {
                let span = module.locations.get(inst.loc)?;
                let name = variable_name(&inst, span, &names, module)?;
                let frame = Some(module.heap.intern(&name));
                let loc = module.locations.add(Span { frame, caller: inst.loc, ..span });
                let file = module.locations.files[span.file].name.clone();
                probes.push((loc, Variable { name, file, lines: span.line..=span.end_line, inferred: String::new() }));
                let results = smallvec![values.push(Type::OBJECT)];
                Some(Inst { op: Op::Box, attr: Attr::None, args: smallvec![value], results, loc })
            });
            block.insts.extend(if is_write { [probe, Some(inst)] } else { [Some(inst), probe] }.into_iter().flatten());
        }
    }
}

fn variable_name(inst: &Inst, span: Span, locals: &FxHashMap<Value, Text>, module: &Module) -> Option<String> {
    match inst.op {
        Op::LoadVar | Op::StoreVar => Some(module.heap.string(*locals.get(&inst.args[0])?)),
        Op::LoadGlobal | Op::StoreGlobal => Some(module.heap.string(inst.name()?)),
        // A cell has no name but the one in the source.
        Op::CellGet | Op::CellSet if span.line == span.end_line => {
            let source = module.locations.files[span.file].source.as_ref()?;
            let line = source.lines().nth(span.line.checked_sub(1)? as usize)?;
            Some(line.chars().take(span.end_column as usize).skip(span.column as usize).collect())
        }
        _ => None,
    }
}
