//! What the optimiser proved on each line, and what it left for run time.
//!
//! An operation of the source is matched, by its span, with the ops that are left of it in any clone.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Variable;
use crate::ir::{Function, Inst, Kinds, Loc, Module, Op, Span, Type};

/// Calling these makes no instance that could be kept in variables.
const VALUE_CLASSES: [&str; 11] =
    ["bool", "bytes", "dict", "float", "frozenset", "int", "list", "set", "str", "tuple", "type"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Remark {
    pub file: String,
    pub line: u32,
    /// False for work that stays.
    pub is_proof: bool,
    pub text: &'static str,
}

/// The ops that are left of one operation, apart from those on its way to an error.
type Remains<'a> = Vec<(&'a Function, &'a Inst)>;

fn own_span(module: &Module, loc: Loc) -> Option<Span> {
    module.locations.chain(loc).find(|span| span.frame.is_some()).map(|span| Span { caller: Loc::UNKNOWN, ..span })
}

pub(super) fn find(parsed: &Module, optimized: &Module, variables: &[Variable]) -> Vec<Remark> {
    let mut remains: FxHashMap<Span, Remains> = FxHashMap::default();
    for function in optimized.funcs.values() {
        for inst in function.blocks.values().filter(|block| !block.cold).flat_map(|block| &block.insts) {
            own_span(optimized, inst.loc)
                .into_iter()
                .for_each(|span| remains.entry(span).or_default().push((function, inst)));
        }
    }
    let typed = variables.iter().filter(|variable| !variable.inferred.is_empty());
    let reached: FxHashSet<(&str, u32)> =
        typed.clone().map(|variable| (&*variable.file, *variable.lines.start())).collect();
    let classes = typed.filter(|variable| variable.inferred == "type").map(|variable| &*variable.name);
    let classes: FxHashSet<&str> = classes.filter(|name| !VALUE_CLASSES.contains(name)).collect();
    let mut remarks = BTreeSet::new();
    for function in parsed.funcs.values() {
        let is_class = |inst: &&Inst| {
            inst.op == Op::LoadGlobal && inst.name().is_some_and(|name| classes.contains(&*parsed.heap.string(name)))
        };
        let class_values: FxHashSet<_> = function.insts().filter(is_class).map(Inst::result).collect();
        let raises = |block: &&crate::ir::Block| matches!(block.term, crate::ir::Term::Unreachable);
        for inst in function.blocks.values().filter(|block| !raises(block)).flat_map(|block| &block.insts) {
            let Some(span) = own_span(parsed, inst.loc) else { continue };
            let (file, left) =
                (&parsed.locations.files[span.file].name, remains.get(&span).map_or(&[][..], |left| left));
            let own = match inst.op {
                Op::GetItem | Op::SetItem => indexing(left),
                Op::ApplyBinary | Op::ApplyInplace => arithmetic(left),
                Op::MakeTuple | Op::CallObject if reached.contains(&(&**file, span.line)) => {
                    (inst.op == Op::MakeTuple || class_values.contains(&inst.args[0])).then(|| allocation(left))
                }
                _ => None,
            };
            let dynamic = left.iter().filter_map(|&(_, inst)| dynamism(optimized, inst)).map(|text| (false, text));
            let remark = |(is_proof, text)| Remark { file: file.clone(), line: span.line, is_proof, text };
            remarks.extend(own.into_iter().chain(dynamic).map(remark));
        }
    }
    remarks.into_iter().collect()
}

fn has(left: &[(&Function, &Inst)], ops: &[Op]) -> bool {
    left.iter().any(|(_, inst)| ops.contains(&inst.op))
}

fn indexing(left: &[(&Function, &Inst)]) -> Option<(bool, &'static str)> {
    if has(left, &[Op::InBounds]) {
        return Some((false, "index checked: nothing before it bounds the index by the length"));
    }
    has(left, &[Op::ListGet, Op::ListSet, Op::TupleGet, Op::TextAt, Op::BufferGet, Op::BufferSet])
        .then_some((true, "index in bounds"))
}

fn arithmetic(left: &[(&Function, &Inst)]) -> Option<(bool, &'static str)> {
    let can_grow = left.iter().filter(|(_, inst)| matches!(inst.op, Op::IntAdd | Op::IntSub | Op::IntMul | Op::IntShl));
    let results: Vec<Type> = can_grow.map(|(function, inst)| function.values[inst.result()]).collect();
    if results.iter().any(|ty| ty.kinds().intersects(Kinds::BIG)) {
        return Some((false, "overflow checked: the result may need a big int"));
    }
    (!results.is_empty()).then_some((true, "fits in 64 bits"))
}

fn allocation(left: &[(&Function, &Inst)]) -> (bool, &'static str) {
    if has(left, &[Op::MakeTuple, Op::ObjectNew, Op::Call, Op::Invoke, Op::InvokeMethod, Op::InvokeUnpacked]) {
        (false, "allocated: the object is stored, returned or passed to a call")
    } else {
        (true, "not allocated")
    }
}

fn dynamism(module: &Module, inst: &Inst) -> Option<&'static str> {
    const SWITCH: &str = "type tested: an operand has more than one type";
    const HIDDEN: &str = "dynamic: reflection hides the type of an operand";
    match inst.op {
        Op::Invoke | Op::InvokeMethod | Op::InvokeUnpacked => {
            Some("dynamic call: it has many targets, or an unknown number of arguments")
        }
        Op::TypeLookup | Op::SlotIndex => Some("dynamic lookup: the value has many classes, or the class can change"),
        Op::HasType => Some(SWITCH),
        Op::Call => {
            let callee = &module.funcs[inst.func()?];
            let takes_anything =
                callee.params().iter().any(|&param| (Kinds::ANY - Kinds::UNBOUND).within(callee.values[param].kinds()));
            (callee.traits.generic || takes_anything)
                .then_some(HIDDEN)
                .or(callee.name.contains("$switch").then_some(SWITCH))
        }
        _ => None,
    }
}
