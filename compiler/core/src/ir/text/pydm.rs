//! Brings PyDM's own dialect into this IR.
//!
//! PyDM spells out statuses, applies Python's operators to fixed-width numbers, and lets lists hold
//! bare scalars. Here raising is implicit, and those are machine ops, `box` and `cast`.

use std::ops::Range;

use cranelift_entity::{EntitySet, SecondaryMap};
use pydm_wasm_runtime::abi;
use smallvec::smallvec;

use super::body::{Body, Line};
use super::cursor::Parsed;
use super::literals::Results;
use super::parse::Parser;
use super::words;
use crate::Diagnostic;
use crate::ir::ssa::Aliases;
use crate::ir::{Attr, BlockId, CORE_PREFIX, Const, Function, Inst, Loc, Op, Predicate, Type, Value, cfg};

const INTEGER_OPERATORS: words::Words<Op> = &[
    ("add", Op::AddI),
    ("sub", Op::SubI),
    ("mul", Op::MulI),
    ("and", Op::And),
    ("or", Op::Or),
    ("xor", Op::Xor),
    ("lshift", Op::Shl),
    ("rshift", Op::ShrS),
];

const FLOAT_OPERATORS: words::Words<Op> =
    &[("add", Op::AddF), ("sub", Op::SubF), ("mul", Op::MulF), ("truediv", Op::DivF)];

const COMPARISONS: words::Words<Predicate> = &[
    ("eq", Predicate::Eq),
    ("ne", Predicate::Ne),
    ("lt", Predicate::Slt),
    ("le", Predicate::Sle),
    ("gt", Predicate::Sgt),
    ("ge", Predicate::Sge),
];

impl<'a> Parser<'a> {
    /// What stands for an op that is not in the table.
    pub fn pydm_op(&self, name: &str, span: Range<usize>) -> Parsed<(Op, Attr)> {
        match name {
            "none" if self.is_pydm => Ok((Op::Constant, Attr::Const(Const::None))),
            "failure" if self.is_pydm => Ok((Op::Fail, Attr::None)),
            "raise_on_failure" if self.is_pydm => Err(self.unchecked_status(span)),
            _ => Err(self.cursor.error(span, format!("unknown op `{name}`"))),
        }
    }

    fn unchecked_status(&self, span: Range<usize>) -> Diagnostic {
        let title = "a status must go to a `raise_on_failure` right after the op that gives it";
        self.cursor.locate(Diagnostic::unsupported(title), span)
    }

    /// Reads a `raise_on_failure` of this status, if one comes next.
    fn eat_status_check(&mut self, status: &str) -> Parsed<bool> {
        let mut ahead = self.cursor.clone();
        if !ahead.eat_word("raise_on_failure") || ahead.name(b'%', "a status")? != status {
            return Ok(false);
        }
        self.cursor = ahead;
        if self.cursor.eat(":") {
            self.cursor.expect(words::STATUS_TYPE)?;
        }
        if self.cursor.continues_with(b'l') {
            self.location()?;
        }
        Ok(true)
    }

    /// Makes the changes that need no more than the op's own line.
    pub fn adapt(&mut self, line: &mut Line<'a>, body: &mut Body, insts: &mut Vec<Inst>) -> Parsed<()> {
        let has_status = line.results.as_mut().is_some_and(|results| std::mem::take(&mut results.has_status));
        if (has_status || line.op == Op::Unbox) && !line.names.is_empty() {
            let (status, _) = line.names.remove(0);
            match (self.eat_status_check(status)?, line.op) {
                (true, _) => {}
                (false, Op::Unbox) => line.op = Op::Cast,
                (false, _) => return Err(self.unchecked_status(line.span.clone())),
            }
        }
        match (line.op, line.attr.clone()) {
            (Op::Constant, Attr::Const(Const::None)) => line.written = vec![Type::NONE],
            (Op::Constant, Attr::Const(Const::Bool(truth))) if line.results.is_none() => {
                (line.attr, line.written) = (Attr::Const(Const::Int(truth.into())), vec![Type::I32]);
            }
            (Op::VariantListCreate, _) => line.args.clear(),
            (Op::ApplyBinary | Op::ApplyCompare, Attr::Name(name)) => {
                self.use_machine_op(line, &self.module.heap.string(name))?
            }
            (Op::Fail, _) if has_status => {
                let (status, ignored) = (body.temporary(Type::SMALL), body.temporary(Type::OBJECT));
                let code = Attr::Const(Const::Int(abi::status::RUNTIME_ERROR.into()));
                let raise = Attr::Func(self.module.declare(&format!("{CORE_PREFIX}raise_status")));
                let loc = line.loc;
                insts.push(Inst { op: Op::Constant, attr: code, args: smallvec![], results: smallvec![status], loc });
                (line.op, line.attr, line.args, line.unnamed) = (Op::Call, raise, smallvec![status], Some(ignored));
            }
            _ => {}
        }
        Ok(())
    }

    fn use_machine_op(&self, line: &mut Line, operator: &str) -> Parsed<()> {
        let (operators, compare) = match line.written.first() {
            Some(Type::I32 | Type::I64) => (INTEGER_OPERATORS, Op::CmpI),
            Some(Type::F32 | Type::F64) => (FLOAT_OPERATORS, Op::CmpF),
            _ => return Ok(()),
        };
        let replacement = if line.op == Op::ApplyCompare {
            line.results.get_or_insert(Results { has_status: false, types: vec![Type::BOOL] });
            words::meaning(COMPARISONS, operator).map(|predicate| (compare, Attr::Predicate(predicate)))
        } else {
            words::meaning(operators, operator).map(|op| (op, Attr::None))
        };
        (line.op, line.attr) = replacement.ok_or_else(|| {
            let error = Diagnostic::unsupported(format!("`{operator}` is not supported on this fixed-width type"));
            self.cursor.locate(error, line.span.clone())
        })?;
        Ok(())
    }
}

/// Makes the changes that need the types and uses of all values.
pub fn normalize(function: &mut Function) {
    cfg::compact(function);
    let mut used_as_bool = EntitySet::new();
    for block in function.blocks.values() {
        let insts = block.insts.iter().filter(|inst| inst.op != Op::BoolToPred);
        used_as_bool.extend(insts.flat_map(|inst| inst.args.iter().copied()).chain(block.term.uses()));
    }
    let mut conditions: SecondaryMap<Value, Option<Value>> = SecondaryMap::new();
    let mut aliases = Aliases::default();
    for block in function.blocks.keys() {
        for mut inst in std::mem::take(&mut function.blocks[block].insts) {
            let types = &function.values;
            match (inst.op, &inst.args[..], &inst.results[..]) {
                (Op::CmpI | Op::CmpF, _, &[truth]) if types[truth] == Type::BOOL => {
                    let loc = inst.loc;
                    let condition = function.push1(block, inst.op, inst.attr, &inst.args, Type::I32, loc);
                    conditions[truth] = Some(condition);
                    if used_as_bool.contains(truth) {
                        let [yes, no] = [abi::variant::TRUE, abi::variant::FALSE].map(|word| {
                            let word = Attr::Const(Const::Int(word as i64));
                            function.push1(block, Op::Constant, word, &[], Type::Variant, loc)
                        });
                        let word =
                            function.push1(block, Op::Select, Attr::None, &[condition, yes, no], Type::Variant, loc);
                        convert(function, block, Op::Box, word, truth, loc);
                    }
                }
                (Op::BoolToPred, &[truth], &[result]) if conditions[truth].is_some() => {
                    aliases.set(result, conditions[truth].unwrap_or(truth));
                }
                (Op::VariantListGet, _, &[scalar]) if types[scalar] != Type::Variant => {
                    let item = function.push1(block, inst.op, inst.attr, &inst.args, Type::Variant, inst.loc);
                    convert(function, block, Op::Cast, item, scalar, inst.loc);
                }
                (Op::VariantListSet, &[_, _, scalar], _) if types[scalar] != Type::Variant => {
                    inst.args[2] = function.push1(block, Op::Box, Attr::None, &[scalar], Type::Variant, inst.loc);
                    function.blocks[block].insts.push(inst);
                }
                _ => function.blocks[block].insts.push(inst),
            }
        }
    }
    aliases.apply(function);
}

fn convert(function: &mut Function, block: BlockId, op: Op, from: Value, to: Value, loc: Loc) {
    let inst = Inst { op, attr: Attr::None, args: smallvec![from], results: smallvec![to], loc };
    function.blocks[block].insts.push(inst);
}
