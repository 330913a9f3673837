//! Prints a function's blocks. Unreachable ones are left out, since passes let them go stale.

use std::fmt::Write;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::print::{Printer, put};
use super::words::{self, spell};
use crate::ir::cfg::Cfg;
use crate::ir::{Attr, BlockId, Const, Function, Inst, Level, Module, Op, Phase, Target, Term, Value};

/// Names that depend only on the order of a function's text, so that they survive parsing.
pub struct Names<'a> {
    function: &'a Function,
    order: Vec<BlockId>,
    blocks: SecondaryMap<BlockId, usize>,
    values: SecondaryMap<Value, String>,
}

impl<'a> Names<'a> {
    pub fn new(module: &Module, function: &'a Function) -> Self {
        let mut order = Cfg::new(function).order;
        order.sort_unstable();
        let mut blocks = SecondaryMap::new();
        let mut values: SecondaryMap<Value, String> = SecondaryMap::with_capacity(function.values.len());
        let mut taken = FxHashSet::default();
        let (mut numbers, mut suffixes) = (0.., 0..);
        let mut name = |hint: Option<String>| {
            let Some(hint) = hint else { return numbers.next().unwrap_or(0_u32).to_string() };
            let mut name = hint.clone();
            while !taken.insert(name.clone()) {
                name = format!("{hint}_{}", suffixes.next().unwrap_or(0_u32));
            }
            name
        };
        for (number, &block) in order.iter().enumerate() {
            blocks[block] = number;
            for (index, &param) in function.blocks[block].params.iter().enumerate() {
                values[param] = name((number == 0).then(|| format!("arg{index}")));
            }
            for inst in &function.blocks[block].insts {
                for (index, &result) in inst.results.iter().enumerate() {
                    values[result] = name(hint(module, inst, index));
                }
            }
        }
        Self { function, order, blocks, values }
    }

    fn value(&self, value: Value) -> &str {
        Some(self.values[value].as_str()).filter(|name| !name.is_empty()).unwrap_or("<undefined>")
    }
}

fn hint(module: &Module, inst: &Inst, result: usize) -> Option<String> {
    match inst.op {
        Op::Promote => Some(if result == 0 { "left_prime" } else { "right_prime" }.into()),
        Op::AllocVar => Some(module.heap.string(inst.name()?)).filter(|name| {
            name.bytes().all(words::is_name_byte) && name.starts_with(|first: char| !first.is_numeric())
        }),
        _ => None,
    }
}

/// Quotes parts of a function in a message, under the names that printing gives them.
pub struct Quoter<'a> {
    module: &'a Module,
    names: Names<'a>,
}

impl<'a> Quoter<'a> {
    pub fn new(module: &'a Module, function: &'a Function) -> Self {
        Self { module, names: Names::new(module, function) }
    }

    pub fn value(&self, value: Value) -> String {
        format!("%{}", self.names.value(value))
    }

    pub fn block(&self, block: BlockId) -> String {
        format!("^bb{}", self.names.blocks[block])
    }

    /// The block's instruction at this index, or its terminator if there is none.
    pub fn line(&self, block: BlockId, index: usize) -> String {
        let block = &self.names.function.blocks[block];
        let mut printer = Printer::new(self.module);
        match block.insts.get(index) {
            Some(inst) => printer.inst(&self.names, inst),
            None => printer.term(&self.names, &block.term),
        }
        printer.out
    }
}

impl Printer<'_> {
    fn value(&mut self, names: &Names, value: Value) {
        self.out.push('%');
        self.out.push_str(names.value(value));
    }

    fn values(&mut self, names: &Names, values: &[Value]) {
        self.list(values, |printer, &value| printer.value(names, value));
    }

    fn types(&mut self, names: &Names, values: &[Value]) {
        self.list(values, |printer, &value| printer.out.push_str(&words::type_name(names.function.values[value])));
    }

    fn typed_values(&mut self, names: &Names, values: &[Value]) {
        self.values(names, values);
        self.out.push_str(" : ");
        self.types(names, values);
    }

    pub fn parameters(&mut self, names: &Names, params: &[Value]) {
        self.out.push('(');
        self.list(params, |printer, &param| {
            printer.value(names, param);
            printer.out.push_str(": ");
            printer.types(names, &[param]);
        });
        self.out.push(')');
    }

    pub fn body(&mut self, names: &Names) {
        for (number, &id) in names.order.iter().enumerate() {
            let block = &names.function.blocks[id];
            if number > 0 || block.cold {
                put!(self, "  ^bb{number}");
                if number > 0 && !block.params.is_empty() {
                    self.parameters(names, &block.params);
                }
                self.out.push_str(if block.cold { " cold:\n" } else { ":\n" });
            }
            for inst in &block.insts {
                self.out.push_str("    ");
                self.inst(names, inst);
                self.location(inst.loc);
                if let Some(label) = inst.constant().and_then(Const::as_obj).and_then(|id| self.labels.get(&id)) {
                    put!(self, " // {}", label.escape_debug());
                }
                self.out.push('\n');
            }
            self.out.push_str("    ");
            self.term(names, &block.term);
            self.location(block.term_loc);
            self.out.push('\n');
        }
    }

    fn inst(&mut self, names: &Names, inst: &Inst) {
        if !inst.results.is_empty() {
            self.values(names, &inst.results);
            self.out.push_str(" = ");
        }
        self.out.push_str(inst.op.name());
        let bare = self.out.len();
        self.attr(&inst.attr);
        if inst.func().is_some() {
            return self.call(names, inst);
        }
        if !inst.args.is_empty() {
            self.out.push_str(if self.out.len() == bare { " " } else { ", " });
        }
        match (inst.op, &inst.args[..]) {
            (Op::StoreVar, &[variable, value]) => put!(self, "%{} = %{}", names.value(variable), names.value(value)),
            (Op::VariantListGet | Op::VariantListSet, &[list, index, ref rest @ ..]) => {
                put!(self, "%{}[%{}]", names.value(list), names.value(index));
                for &value in rest {
                    put!(self, ", %{}", names.value(value));
                }
            }
            (_, args) => self.values(names, args),
        }
        self.inst_types(names, inst);
    }

    /// Machine ops leave out the types that repeat, as MLIR's do: `addi %0, %1 : i32`.
    fn inst_types(&mut self, names: &Names, inst: &Inst) {
        let types = &names.function.values;
        let is_machine_constant = inst.op == Op::Constant && inst.results.iter().all(|&r| !types[r].is_python());
        let is_terse = is_machine_constant || inst.op.info().level == Level::Machine;
        let written = match &inst.args[..] {
            [] if is_terse && inst.results.len() == 1 && inst.op != Op::CallIndirect => &inst.results[..],
            [first, rest @ ..] if is_terse && rest.iter().all(|&arg| types[arg] == types[*first]) => &inst.args[..1],
            args => args,
        };
        if !written.is_empty() {
            self.out.push_str(" : ");
            self.types(names, written);
        }
        let last = written.last().map(|&value| types[value]);
        let is_implied =
            |(index, &result)| is_terse && words::implied_type(inst.op, index, last) == Some(types[result]);
        if !inst.results.iter().enumerate().all(is_implied) {
            self.out.push_str(" -> ");
            self.types(names, &inst.results);
        }
    }

    fn call(&mut self, names: &Names, inst: &Inst) {
        self.out.push('(');
        self.values(names, &inst.args);
        self.out.push_str(") : (");
        self.types(names, &inst.args);
        self.out.push_str(") -> (");
        self.types(names, &inst.results);
        self.out.push(')');
    }

    fn attr(&mut self, attr: &Attr) {
        self.out.push(' ');
        match *attr {
            Attr::Const(value) => self.constant(value),
            Attr::Name(name) => self.text(name),
            Attr::Index(index) => put!(self, "{index}"),
            Attr::Field { index, name } => {
                put!(self, "{index} ");
                self.text(name);
            }
            Attr::Func(func) => self.func(func),
            Attr::Shape(ref keywords) if !keywords.is_empty() => {
                self.out.push('[');
                self.list(keywords.iter().copied(), Self::text);
                self.out.push(']');
            }
            Attr::Storage(storage) => self.out.push_str(spell(words::STORAGES, storage)),
            Attr::Predicate(predicate) => self.out.push_str(spell(words::PREDICATES, predicate)),
            Attr::Memory { bytes, offset } => put!(self, "<bytes = {bytes}, offset = {offset}>"),
            Attr::Refinement(test, outcome) => put!(self, "{} {outcome}", spell(words::TESTS, test)),
            Attr::None | Attr::Shape(_) => {
                self.out.pop();
            }
        }
    }

    fn term(&mut self, names: &Names, term: &Term) {
        if self.module.phase != Phase::Lowered && matches!(term, Term::Jump(_) | Term::Branch(..) | Term::Switch(..)) {
            self.out.push_str("std.");
        }
        match term {
            Term::Unreachable => self.out.push_str("unreachable"),
            Term::Return(values) if values.is_empty() => self.out.push_str("return"),
            Term::Return(values) => {
                self.out.push_str("return ");
                self.typed_values(names, values);
            }
            Term::Jump(_) => self.out.push_str("br "),
            Term::Branch(condition, _) => put!(self, "cond_br %{}, ", names.value(*condition)),
            Term::Switch(index, _) => put!(self, "switch %{}, ", names.value(*index)),
            Term::Try(_) => self.out.push_str("try "),
        }
        self.list(term.targets(), |printer, target| printer.target(names, target));
    }

    fn target(&mut self, names: &Names, target: &Target) {
        put!(self, "^bb{}", names.blocks[target.block]);
        if !target.args.is_empty() {
            self.out.push('(');
            self.typed_values(names, &target.args);
            self.out.push(')');
        }
    }
}
