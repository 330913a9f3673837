//! Does masked arithmetic in 64-bit words, so that a hash or a random generator makes no big ints.
//!
//! The low 64 bits of a sum, product or bitwise result depend only on the low 64 bits of the operands. So an
//! int that is proved to lie in `0..2^64` is computed by wrapping ops, however large the steps to it are:
//!
//! ```text
//! (x * K + 1) & 0xffff_ffff_ffff_ffff    =>    int.from_bits (addi (muli (int.low_bits x), K), 1)
//! ```
//!
//! Every op gets such a twin; dead-code removal then drops whichever of the two is not needed.

use cranelift_entity::{EntitySet, SecondaryMap};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::ir::cfg::Cfg;
use crate::ir::{Attr, BlockId, Const, Function, Heap, Inst, Kinds, Loc, Op, Type, Value};

/// For each value, the number of bits that it needs if it is an int in `0..2^64`.
pub type Widths = SecondaryMap<Value, Option<u32>>;

struct Twins<'a> {
    function: &'a mut Function,
    widths: &'a Widths,
    constants: SecondaryMap<Value, Option<i64>>,
    words: SecondaryMap<Value, Option<Value>>,
    /// Ints that may be big, and are now made from their words where they are used.
    deferred: EntitySet<Value>,
}

fn low_bits(heap: &Heap, value: Const) -> Option<i64> {
    match value {
        Const::Big(big) => (heap.big(big) & BigInt::from(u64::MAX)).to_u64().map(|bits| bits as i64),
        _ => value.as_int(),
    }
}

pub fn run(function: &mut Function, heap: &Heap, widths: &Widths) {
    let is_wide = |value: Value| function.values[value].kinds().intersects(Kinds::BIG);
    let masks = |inst: &Inst| {
        inst.op == Op::IntAnd && widths[inst.result()].is_some() && inst.args.iter().any(|&arg| is_wide(arg))
    };
    if !function.insts().any(masks) {
        return;
    }
    let order = Cfg::new(function).order;
    let mut twins = Twins {
        function,
        widths,
        constants: SecondaryMap::new(),
        words: SecondaryMap::new(),
        deferred: EntitySet::new(),
    };
    let mut widened: SecondaryMap<BlockId, Vec<usize>> = SecondaryMap::new();
    for &block in &order[1..] {
        for (index, param) in twins.function.blocks[block].params.clone().into_iter().enumerate() {
            if twins.function.values[param] == Type::INT && widths[param].is_some() {
                twins.words[param] = Some(twins.function.add_param(block, Type::I64));
                twins.deferred.insert(param);
                widened[block].push(index);
            }
        }
    }
    for &block in &order {
        let mut term = std::mem::take(&mut twins.function.blocks[block].term);
        let mut insts = std::mem::take(&mut twins.function.blocks[block].insts);
        // Nothing may follow an instruction whose failure is handled, so its successor's words come later.
        let guarded = insts.pop_if(|_| matches!(term, crate::ir::Term::Try(_)));
        for inst in insts {
            twins.rewrite(block, inst, heap);
        }
        let loc = twins.function.blocks[block].term_loc;
        let is_ready = |value: &Value| guarded.as_ref().is_none_or(|inst| !inst.results.contains(value));
        let mut late = Vec::new();
        for (edge, target) in term.targets_mut().iter_mut().enumerate() {
            if !widened[target.block].iter().all(|&index| is_ready(&target.args[index])) {
                late.push(edge);
                continue;
            }
            let words: Vec<Value> =
                widened[target.block].iter().map(|&index| twins.word(block, target.args[index], loc)).collect();
            target.args.extend(words);
        }
        term.uses_mut().for_each(|value| *value = twins.int(block, *value, loc));
        if let Some(mut inst) = guarded {
            inst.args.iter_mut().for_each(|arg| *arg = twins.int(block, *arg, loc));
            twins.function.blocks[block].insts.push(inst);
        }
        twins.function.blocks[block].term = term;
        for edge in late {
            let middle = crate::ir::cfg::split_edge(twins.function, block, edge);
            let target = twins.function.blocks[middle].term.targets()[0].clone();
            let words: Vec<Value> =
                widened[target.block].iter().map(|&index| twins.word(middle, target.args[index], loc)).collect();
            twins.function.blocks[middle].term.targets_mut()[0].args.extend(words);
        }
    }
}

impl Twins<'_> {
    fn number(&mut self, block: BlockId, value: i64, ty: Type, loc: Loc) -> Value {
        self.function.push1(block, Op::Constant, Attr::Const(Const::Int(value)), &[], ty, loc)
    }

    fn word(&mut self, block: BlockId, value: Value, loc: Loc) -> Value {
        match (self.words[value], self.constants[value]) {
            (Some(word), _) => word,
            (_, Some(bits)) => self.number(block, bits, Type::I64, loc),
            _ => self.function.push1(block, Op::IntLowBits, Attr::None, &[value], Type::I64, loc),
        }
    }

    fn int(&mut self, block: BlockId, value: Value, loc: Loc) -> Value {
        match self.words[value].filter(|_| self.deferred.contains(value)) {
            Some(word) => self.function.push1(block, Op::IntFromBits, Attr::None, &[word], Type::INT, loc),
            None => value,
        }
    }

    fn wrapping(&self, inst: &Inst) -> Option<Op> {
        let count = inst.args.last().and_then(|&count| self.widths[count]);
        Some(match inst.op {
            Op::IntAdd => Op::AddI,
            Op::IntSub => Op::SubI,
            Op::IntMul => Op::MulI,
            Op::IntAnd => Op::And,
            Op::IntOr => Op::Or,
            Op::IntXor => Op::Xor,
            Op::IntShl if count? <= 6 => Op::Shl,
            Op::IntShr if count? <= 6 && self.widths[inst.args[0]].is_some() => Op::ShrU,
            Op::IntMod if count.is_some() && self.widths[inst.args[0]].is_some() => Op::RemU,
            Op::IntFloorDiv if count.is_some() && self.widths[inst.args[0]].is_some() => Op::DivU,
            _ => return None,
        })
    }

    fn rewrite(&mut self, block: BlockId, mut inst: Inst, heap: &Heap) {
        let loc = inst.loc;
        if let Some(value) = inst.constant() {
            self.constants[inst.result()] = low_bits(heap, value);
        }
        let is_wide = |value: &Value| self.function.values[*value].kinds().intersects(Kinds::BIG);
        if let Some(op) = self.wrapping(&inst).filter(|_| inst.args.iter().chain(&inst.results).any(is_wide)) {
            let (result, args) = (inst.result(), [inst.args[0], inst.args[1]].map(|arg| self.word(block, arg, loc)));
            let word = self.function.push1(block, op, Attr::None, &args, Type::I64, loc);
            self.words[result] = Some(word);
            match self.widths[result] {
                Some(bits) if self.function.values[result] == Type::SMALL => {
                    // The mask changes nothing, but tells later passes the range.
                    let small = self.function.push1(block, Op::IntFromBits, Attr::None, &[word], Type::SMALL, loc);
                    let mask = self.number(block, (1 << bits) - 1, Type::SMALL, loc);
                    return self.function.blocks[block].insts.push(Inst {
                        op: Op::IntAnd,
                        args: [small, mask][..].into(),
                        ..inst
                    });
                }
                Some(_) => drop(self.deferred.insert(result)),
                None => {}
            }
        }
        inst.args.iter_mut().for_each(|arg| *arg = self.int(block, *arg, loc));
        self.function.blocks[block].insts.push(inst);
    }
}
