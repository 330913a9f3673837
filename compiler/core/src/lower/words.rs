//! Ints as raw words: whether a result stays small, and ints as 64 bits.

use pydm_wasm_runtime::abi::variant::{SMALL_MAX, SMALL_MIN};
use pydm_wasm_runtime::abi::{big, header};

use super::builder::Builder;
use super::convert::{Operand, Repr};
use super::ints::SAFE_PRODUCT;
use crate::ir::{Const, Kinds, Op, Predicate, Type, Value};

impl Builder<'_> {
    fn is_within(&mut self, value: Value, limit: i64) -> Value {
        let shifted = self.with(Op::AddI, value, limit);
        self.compare_with(Predicate::Ule, shifted, 2 * limit)
    }

    pub fn fits(&mut self, op: Op, left: Operand, right: Operand) -> Operand {
        let (a, b) = (self.raw(left), self.raw(right));
        let limit = |factor: i64| SMALL_MAX / factor.saturating_abs().max(1);
        Operand::bool(match (op, left.as_int(), right.as_int()) {
            (Op::MulFits, _, Some(factor)) => self.is_within(a, limit(factor)),
            (Op::MulFits, Some(factor), _) => self.is_within(b, limit(factor)),
            (Op::MulFits, ..) => {
                let [x, y] = [a, b].map(|word| self.op(Op::IntToFloat, &[word], Type::F64));
                let product = self.binary(Op::MulF, x, y);
                let magnitude = self.op(Op::AbsF, &[product], Type::F64);
                let limit = self.constant(Const::float(SAFE_PRODUCT), Type::F64);
                self.compare(Predicate::Slt, magnitude, limit)
            }
            (Op::ShlFits, _, Some(count)) => self.is_within(a, SMALL_MAX >> count.clamp(0, 62)),
            (Op::ShlFits, ..) => {
                let sign = self.with(Op::ShrS, a, 63);
                let magnitude = self.binary(Op::Xor, a, sign);
                let zeros = self.op(Op::Clz, &[magnitude], Type::I64);
                let room = self.with(Op::SubI, zeros, 2);
                self.compare(Predicate::Sle, b, room)
            }
            _ => {
                let result = self.binary(if op == Op::AddFits { Op::AddI } else { Op::SubI }, a, b);
                let shifted = self.with(Op::SubI, result, SMALL_MIN);
                self.compare_with(Predicate::Sge, shifted, 0)
            }
        })
    }

    pub fn low_bits(&mut self, int: Operand) -> Operand {
        if !int.kinds.intersects(Kinds::BIG) {
            return Operand::typed(self.raw(int), Type::I64);
        }
        let (word, (done, bits), large) = (self.variant(int), self.join(Type::I64), self.new_block());
        let is_big = self.has_bits(word, 1);
        self.leave_if(is_big, large);
        self.within(large, |b| {
            let address = b.payload(word);
            let (magnitude, sign) = (b.load(address, big::LIMBS, Type::I64), b.load_byte(address, header::EXTRA));
            let zero = b.int(Type::I64, 0);
            let negated = b.binary(Op::SubI, zero, magnitude);
            let signed = b.op(Op::Select, &[sign, negated, magnitude], Type::I64);
            b.jump(done, &[signed]);
        });
        let small = self.with(Op::ShrS, word, 1);
        self.enter(done, &[small]);
        Operand::typed(bits, Type::I64)
    }

    pub fn int_of_bits(&mut self, bits: Operand, result: Kinds) -> Operand {
        let bits = self.convert(bits, Repr::I64);
        if result == Kinds::SMALL {
            return Operand::small(bits);
        }
        Operand::variant(self.allocate("int_from_bits", &[bits], &[Type::Variant])[0], Kinds::INT)
    }
}
